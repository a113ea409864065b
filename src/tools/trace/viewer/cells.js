// Cells: the parts of values that are coloured, marked when they change, and can be asked about.

import { html } from "./dom.js";
import { brief, innerType, isCollection, same, storedItems } from "./values.js";

/** @import { Type, Value } from "./recording.js" */

/**
 * A variable, or a part of one, to draw.
 * @typedef {object} Subject
 * @property {number} variable
 * @property {string} label how the program would name it
 * @property {Type} type
 * @property {Value} value
 * @property {Value} before its earlier value, or undefined if it had none
 * @property {boolean} isCompared false if the whole variable is new
 * @property {(whole: Value) => Value} pick finds it in the variable, at any step
 */

/** @typedef {(value: Value) => number[] | null} Tint red, green, blue and opacity, up to 255 */

/** @type {WeakMap<Element, Subject>} */
export const subjects = new WeakMap();

// Okabe and Ito's colours and two of Paul Tol's, which colour-blind people tell apart.
const HUES = [
  [86, 180, 233],
  [0, 158, 115],
  [204, 121, 167],
  [240, 228, 66],
  [0, 114, 178],
  [213, 94, 0],
  [153, 153, 51],
  [120, 94, 240],
  [68, 200, 190],
].map((hue) => [...hue, 92]);
const WALL = [120, 128, 140, 140];
const BLANKS = new Set([...". 0"].map((ch) => ch.charCodeAt(0)));

/**
 * @param {Subject} whole
 * @param {string} suffix
 * @param {Type} type
 * @param {(value: Value) => Value} pick
 * @returns {Subject}
 */
export function partOf(whole, suffix, type, pick) {
  const within = (/** @type {Value} */ value) => (value === undefined ? undefined : pick(value));
  return {
    ...whole,
    label: whole.label + suffix,
    type,
    value: pick(whole.value),
    before: within(whole.before),
    pick: (value) => within(whole.pick(value)),
  };
}

/** @param {Subject} subject */
export function hasChanged({ type, value, before, isCompared }) {
  return isCompared && !same(type, value, before);
}

/**
 * The number that a value is coloured by, where 0 is blank.
 * @param {Type} type
 * @returns {(value: Value) => number}
 */
function measure(type) {
  if (type.form === "int" || type.form === "bool") return Number;
  if (type.form === "dir") return (dir) => dir + 1;
  if (type.form === "pos" || type.form === "str" || type.inner.length === 0) return () => 0;
  if (isCollection(type)) return (value) => storedItems(type, value).length;
  const first = measure(innerType(type));
  return (value) => first(value[0]);
}

/**
 * Colours for these values: one each for chars and small numbers, and else a ramp.
 * @param {Type} type
 * @param {Value[]} all
 * @returns {Tint}
 */
export function tintFor(type, all) {
  if (type.form === "char") {
    return (code) => (BLANKS.has(code) ? null : code === 35 ? WALL : HUES[code % HUES.length]);
  }
  const numberOf = measure(type);
  let [least, most] = [Infinity, 0];
  for (const value of all) {
    const number = numberOf(value);
    if (number > 0) [least, most] = [Math.min(least, number), Math.max(most, number)];
  }
  return (value) => {
    const number = numberOf(value);
    if (number <= 0) return number < 0 ? WALL : null;
    if (most <= HUES.length) return HUES[number - 1];
    return [38, 140, 230, 28 + (140 * (number - least)) / (most - least || 1)];
  };
}

/**
 * @param {Subject} subject
 * @param {Tint} [tint]
 * @param {Node | string} content
 */
export function drawCell(subject, tint, content = brief(subject.type, subject.value)) {
  const cell = html("div", "cell", content);
  const color = tint?.(subject.value);
  if (color) cell.style.cssText = `--tint: rgb(${color.slice(0, 3).join(" ")} / ${color[3] / 255})`;
  cell.classList.toggle("blank", Boolean(tint) && !color && subject.type.form !== "pos");
  cell.classList.toggle("changed", hasChanged(subject));
  cell.dataset.place = subject.label;
  subjects.set(cell, subject);
  return cell;
}
