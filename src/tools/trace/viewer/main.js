// Starts the page, and handles the timeline, the keys and the link.

import { button, byId, grouped } from "./dom.js";
import { refreshInspector, startInspector } from "./inspector.js";
import { findRound, findStep } from "./moves.js";
import { drawCalls, drawError, drawOutput, startPanels } from "./panels.js";
import { recording } from "./recording.js";
import { lastStep, seekAndCompare, siteAt } from "./replay.js";
import { lightSource, startSource } from "./source.js";
import { drawVariables } from "./variables.js";

/** Marks that would lie closer than the timeline's length over this are drawn as one. */
const MARK_PLACES = 400;

const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const unit = /** @type {HTMLSelectElement} */ (byId("unit"));

let shownStep = 0;
let playTimer = 0;
let linkTimer = 0;

/**
 * @param {number} wanted
 * @param {number} [since] what has changed after this step stands out; by default, the step's own
 */
function showStep(wanted, since) {
  const step = Math.max(0, Math.min(wanted, lastStep));
  const from = Math.min(since ?? step, step - 1);
  shownStep = step;
  lightSource(step);
  drawVariables(step, seekAndCompare(step, from), () => showStep(step, from));
  drawCalls(step, jumpTo);
  drawOutput(step, from);
  drawError(step);
  refreshInspector();

  const number = recording.first + step;
  byId("step").textContent = grouped(number);
  slider.value = `${step}`;
  slider.ariaValueText = `step ${number}`;
  slider.style.setProperty("--done", `${(100 * step) / (lastStep || 1)}%`);
  // Browsers refuse a flood of changes to the address.
  clearTimeout(linkTimer);
  linkTimer = setTimeout(() => history.replaceState(null, "", `#step=${number}`), 150);
}

/**
 * @param {number} step
 * @param {number} [since]
 */
function jumpTo(step, since) {
  pause();
  showStep(step, since);
}

/** @param {number} way */
function moveByRound(way) {
  const step = findRound(shownStep, way);
  if (step !== shownStep) jumpTo(step, way > 0 ? shownStep : findRound(step, -1));
}

/** @param {number} step */
function isShow(step) {
  return siteAt(step).kind === "show";
}

function pause() {
  clearTimeout(playTimer);
  playTimer = 0;
  byId("play").ariaLabel = "Play";
}

function playOrPause() {
  if (playTimer) return pause();
  if (shownStep === lastStep) showStep(0);
  byId("play").ariaLabel = "Pause";
  const tick = () => {
    const started = performance.now();
    const moves = Math.ceil(Number(speed.value) / 25);
    let step = shownStep;
    for (let i = 0; i < moves; i++) step = unit.value === "round" ? findRound(step, 1) : step + 1;
    showStep(step, shownStep);
    if (shownStep === lastStep) return pause();
    playTimer = setTimeout(
      tick,
      started + (1000 * moves) / Number(speed.value) - performance.now(),
    );
  };
  playTimer = setTimeout(tick);
}

/** @param {number} by */
function changeSpeed(by) {
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + by, speed.length - 1));
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** Each action with the id of its button, and its keys. @type {[string, string[], () => void][]} */
const ACTIONS = [
  ["first", ["Home"], () => jumpTo(0)],
  ["round-back", ["ArrowUp", "Shift+ArrowLeft"], () => moveByRound(-1)],
  ["back", ["ArrowLeft"], () => jumpTo(shownStep - 1)],
  ["play", [" "], playOrPause],
  ["forward", ["ArrowRight"], () => jumpTo(shownStep + 1)],
  ["round-forward", ["ArrowDown", "Shift+ArrowRight"], () => moveByRound(1)],
  ["last", ["End"], () => jumpTo(lastStep)],
  ["", ["["], () => jumpTo(findStep(shownStep, -1, isShow) ?? shownStep)],
  ["", ["]"], () => jumpTo(findStep(shownStep, 1, isShow) ?? shownStep)],
  ["", ["-"], () => changeSpeed(-1)],
  ["", ["+", "="], () => changeSpeed(1)],
  ["", ["?"], () => byId("help").togglePopover()],
  ["theme", ["t"], switchTheme],
];

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const ownsKeys = event.key === " " ? "button, select" : "select, input[type=number]";
  if (event.target instanceof Element && event.target.matches(ownsKeys)) return;
  const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift+${event.key}` : event.key;
  const action = ACTIONS.find(([, keys]) => keys.includes(key));
  if (!action) return;
  event.preventDefault();
  action[2]();
}

function drawTimelineMarks() {
  const taken = new Set();
  for (let step = 0; step <= lastStep; step++) {
    const { kind } = siteAt(step);
    const place = `${kind} ${Math.round((MARK_PLACES * step) / (lastStep || 1))}`;
    if ((kind !== "show" && kind !== "error") || taken.has(place)) continue;
    taken.add(place);
    const mark = button(kind, () => jumpTo(step));
    mark.title = `${kind} at step ${grouped(recording.first + step)}`;
    mark.tabIndex = -1;
    mark.style.left = `${(100 * step) / (lastStep || 1)}%`;
    byId("marks").append(mark);
  }
}

function followLink() {
  const named = /^#step=(\d+)$/.exec(location.hash);
  jumpTo(named ? Number(named[1]) - recording.first : recording.error ? lastStep : 0);
}

for (const [id, , action] of ACTIONS) if (id) byId(id).addEventListener("click", action);
// After a click, the space bar and the arrows go back to the timeline.
document.addEventListener("click", ({ target, detail }) => {
  if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
});
document.addEventListener("keydown", onKey);
addEventListener("hashchange", followLink);
slider.max = `${lastStep}`;
slider.addEventListener("input", () => jumpTo(Number(slider.value)));
byId("step").style.minWidth = `${grouped(recording.first + lastStep).length}ch`;
byId("total").textContent = grouped(recording.total);
startPanels();
startSource(() => shownStep, jumpTo);
startInspector(jumpTo);
drawTimelineMarks();
followLink();
