// The panel of variables: small ones in a row, and the others as drawings.

import { hasChanged } from "./cells.js";
import { arrange, byId, grouped, html } from "./dom.js";
import { drawValue } from "./draw.js";
import { marksOf } from "./marks.js";
import { recording } from "./recording.js";
import { calls, isLive, siteAt, topLevelSteps, values } from "./replay.js";
import { isCollection, isSmall, storedItems, typeName } from "./values.js";

/** @import { Value } from "./recording.js" */
/** @import { Subject } from "./cells.js" */
/** @import { Scene } from "./grid.js" */

/** The most variables that one scope shows; the newest are kept. */
const MAX_SHOWN = 120;

/** Cards outlive a step, so that one can keep the focus. @type {Map<number, HTMLElement>} */
const cards = new Map();
const callTitle = html("h2", "call");

/** For each variable, the outermost loop around its declaration. @type {(number | null)[]} */
const homeLoops = [];
for (const { scope, loop } of recording.sites) {
  for (
    let id = scope;
    id !== null && homeLoops[id] === undefined;
    id = recording.variables[id].outer
  ) {
    homeLoops[id] = outermost(loop);
  }
}

/** @param {number | null} loop */
function outermost(loop) {
  while (loop !== null && recording.loops[loop] !== null) loop = recording.loops[loop];
  return loop;
}

/**
 * Boards come first: they are what the eye wants, and they keep their size from step to step.
 * @param {Subject} subject
 */
function rankOf({ type }) {
  return /^(grid|die)|ring\[/.test(typeName(type)) ? 0 : 1;
}

/**
 * @param {number} step
 * @param {Map<number, Value>} before
 * @param {() => void} redraw
 */
export function drawVariables(step, before, redraw) {
  const owner = siteAt(step).function;
  const top = variablesOf(0, step, before);
  const locals = owner > 0 ? variablesOf(owner, step, before) : [];
  const live = [...top, ...locals].filter((it) => isLive(it.variable, step));
  const scene = { marks: marksOf(live), redraw };
  const draw = (/** @type {Subject} */ it) => drawCard(it, isLive(it.variable, step), scene);
  const focused = document.activeElement?.getAttribute("data-control");

  const [topChips, localChips] = [top, locals].map((all) =>
    all.filter((it) => isSmall(it.type)).map(draw),
  );
  const drawings = [...locals, ...top].filter((it) => !isSmall(it.type));
  callTitle.textContent = calls[step].label;
  const chips = byId("chips");
  arrange(chips, [...topChips, ...(owner > 0 ? [callTitle] : []), ...localChips]);
  arrange(byId("shelf"), drawings.sort((a, b) => rankOf(a) - rankOf(b)).map(draw));
  // The drawings below would jump up and down as variables come and go.
  chips.style.minHeight = `${Math.min(chips.offsetHeight, innerHeight / 5)}px`;

  for (const control of byId("shelf").querySelectorAll("[data-control]")) {
    if (control instanceof HTMLElement && control.dataset.control === focused) control.focus();
  }
}

/**
 * The variables in scope. A drawing also stays from one round of a loop to the next, when its
 * variable has gone, so that the panel does not jump.
 * @param {number} owner
 * @param {number} step
 * @param {Map<number, Value>} before
 * @returns {Subject[]}
 */
function variablesOf(owner, step, before) {
  const seenFrom = owner > 0 ? step : topLevelSteps[step];
  const loop = seenFrom < 0 ? null : outermost(siteAt(seenFrom).loop);
  /** @type {Map<string, Subject>} */
  const byName = new Map();
  recording.variables.forEach(({ name, type: typeId, function: ownedBy }, variable) => {
    if (ownedBy !== owner || values[variable] === null) return;
    const [type, value, namesake] = [recording.types[typeId], values[variable], byName.get(name)];
    const isHidden = namesake && isLive(namesake.variable, step);
    const lingers = !isSmall(type) && loop !== null && homeLoops[variable] === loop && !isHidden;
    if (!isLive(variable, step) && !lingers) return;
    const earlier = before.get(variable)?.large ? undefined : before.get(variable);
    const whole = { variable, label: name, type, value, before: earlier };
    byName.set(name, { ...whole, isCompared: earlier !== undefined, pick: (it) => it });
  });
  return [...byName.values()].slice(-MAX_SHOWN);
}

/**
 * @param {Subject} subject
 * @param {boolean} isInScope
 * @param {Scene} scene
 */
function drawCard(subject, isInScope, scene) {
  const { variable, label, type, value } = subject;
  const card = cards.get(variable) ?? Object.assign(html("div"), { tabIndex: 0, role: "group" });
  cards.set(variable, card);
  card.className = isSmall(type) ? "variable chip" : "variable card";
  card.classList.toggle("gone", !isInScope);
  card.classList.toggle(
    "fresh",
    isInScope && !value.large && (!subject.isCompared || hasChanged(subject)),
  );
  card.dataset.name = card.ariaLabel = label;

  const heading = html("div", "heading", html("b", "", label));
  if (!isSmall(type))
    heading.append(html("span", "", isInScope ? summary(subject) : "out of scope"));
  const owner = recording.variables[variable].function;
  if (!isSmall(type) && owner > 0)
    heading.append(html("span", "owner", `in ${recording.functions[owner]}`));
  const drawing = value.large
    ? html("div", "nothing", `too large to record: ${value.large}`)
    : drawValue(subject, isInScope ? scene : { ...scene, marks: [] });
  card.replaceChildren(heading, drawing);
  return card;
}

/** @param {Subject} subject */
function summary({ type, value }) {
  if (value.large || !isCollection(type)) return typeName(type);
  const size =
    type.form === "grid" ? `${value[0]} × ${value[1]}` : grouped(storedItems(type, value).length);
  return `${typeName(type)} · ${size}`;
}
