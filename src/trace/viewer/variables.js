// The panel of variables: the running function's, and then the top level's.

import { hasChanged } from "./cells.js";
import { arrange, byId, grouped, html } from "./dom.js";
import { drawValue } from "./draw.js";
import { marksOf } from "./marks.js";
import { recording } from "./recording.js";
import { calls, isLive, siteAt, values } from "./replay.js";
import { isCollection, isSmall, storedItems, typeName } from "./values.js";

/** @import { Value } from "./recording.js" */
/** @import { Subject } from "./cells.js" */
/** @import { Scene } from "./grid.js" */

/** The most variables that one scope shows; the newest are kept. */
const MAX_SHOWN = 120;

/** Cards outlive a step, so that one can keep the focus. @type {Map<number, HTMLElement>} */
const cards = new Map();
const [localScope, topScope] = [0, 1].map(() => {
  const [title, chips, shelf] = [html("h2"), html("div", "chips"), html("div", "shelf")];
  return { section: html("section", "scope", title, chips, shelf), title, chips, shelf };
});

/**
 * @param {number} step
 * @param {Map<number, Value>} before
 * @param {() => void} redraw
 */
export function drawVariables(step, before, redraw) {
  const owner = siteAt(step).function;
  const scopes = [{ ...topScope, name: "Variables", shown: variablesOf(0, step, before) }];
  if (owner > 0) {
    scopes[0].name = "Top level";
    scopes.unshift({
      ...localScope,
      name: calls[step].label,
      shown: variablesOf(owner, step, before),
    });
  }
  const live = scopes.flatMap((scope) => scope.shown).filter((it) => isLive(it.variable, step));
  const scene = { marks: marksOf(live.sort((a, b) => a.variable - b.variable)), redraw };
  const focused = document.activeElement?.getAttribute("data-control");

  for (const { title, chips, shelf, name, shown } of scopes) {
    title.textContent = name;
    const draw = (/** @type {Subject} */ it) => drawCard(it, isLive(it.variable, step), scene);
    // Boards first: they are what the eye wants, and they keep their size from step to step.
    const rank = (/** @type {Subject} */ it) =>
      Number(!/^(grid|die)|ring\[/.test(typeName(it.type)));
    arrange(chips, shown.filter((it) => isSmall(it.type)).map(draw));
    arrange(
      shelf,
      shown
        .filter((it) => !isSmall(it.type))
        .sort((a, b) => rank(a) - rank(b))
        .map(draw),
    );
  }
  localScope.title.className = "call";
  arrange(
    byId("variables"),
    scopes.map((scope) => scope.section),
  );
  for (const control of byId("variables").querySelectorAll("[data-control]")) {
    if (control instanceof HTMLElement && control.dataset.control === focused) control.focus();
  }
}

/**
 * The variables in scope. A drawing also stays when its variable has gone, until another takes
 * its name, so that the panel does not jump in every round of a loop.
 * @param {number} owner
 * @param {number} step
 * @param {Map<number, Value>} before
 * @returns {Subject[]}
 */
function variablesOf(owner, step, before) {
  /** @type {Map<string, Subject>} */
  const byName = new Map();
  recording.variables.forEach(({ name, type: typeId, function: ownedBy }, variable) => {
    if (ownedBy !== owner || values[variable] === null) return;
    const [type, value, namesake] = [recording.types[typeId], values[variable], byName.get(name)];
    if (!isLive(variable, step) && (isSmall(type) || (namesake && isLive(namesake.variable, step))))
      return;
    const earlier = before.get(variable)?.large ? undefined : before.get(variable);
    const isCompared = earlier !== undefined;
    byName.set(name, {
      variable,
      label: name,
      type,
      value,
      before: earlier,
      isCompared,
      pick: (it) => it,
    });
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
