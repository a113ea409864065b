// Finds the positions that variables hold, and draws them on a grid.

import { glide, html, svg } from "./dom.js";
import { innerType, isCollection, storedItems } from "./values.js";

/** @import { Type, Value } from "./recording.js" */
/** @import { Subject } from "./cells.js" */

/** @typedef {{ row: number, column: number, heading: number | undefined }} Spot */

/**
 * @typedef {object} Mark
 * @property {string} name
 * @property {"pin" | "line" | "dots"} style
 * @property {number} shade which of the marks' colours and corners it has
 * @property {Spot[]} spots
 * @property {Spot | undefined} cameFrom
 */

/**
 * The part of a grid that is drawn, and a cell's size in pixels.
 * @typedef {{ top: number, left: number, rows: number, columns: number, width: number, height: number }} Frame
 */

const SHADES = 4;

/**
 * Reads the place of a pos, or of a tuple or struct that has one, with its dir if it has that too.
 * @param {Type} type
 * @returns {((value: Value) => Spot) | undefined}
 */
function spotReader(type) {
  if (type.form === "pos") return ([row, column]) => ({ row, column, heading: undefined });
  if (type.form !== "tuple" && type.form !== "struct") return undefined;
  const forms = type.inner.map((_, part) => innerType(type, part).form);
  const [at, heading] = [forms.indexOf("pos"), forms.indexOf("dir")];
  if (at < 0) return undefined;
  return (value) => ({ row: value[at][0], column: value[at][1], heading: value[heading] });
}

/**
 * @param {Subject[]} variables
 * @returns {Mark[]}
 */
export function marksOf(variables) {
  /** @type {Mark[]} */
  const marks = [];
  for (const { label: name, type, value, before } of variables) {
    const isMany = isCollection(type);
    const read = type.form === "grid" ? undefined : spotReader(isMany ? innerType(type) : type);
    if (!read || value.large) continue;
    const spots = isMany ? storedItems(type, value).map(read) : [read(value)];
    const isLine = type.form === "list" && innerType(type).form === "pos" && isUnbroken(spots);
    const style = isLine ? "line" : isMany ? "dots" : "pin";
    const cameFrom = isMany || before === undefined ? undefined : read(before);
    marks.push({ name, style, shade: marks.length % SHADES, spots, cameFrom });
  }
  return marks;
}

/** @param {Spot[]} spots */
function isUnbroken(spots) {
  const gap = (/** @type {Spot} */ a, /** @type {Spot} */ b) =>
    Math.max(Math.abs(a.row - b.row), Math.abs(a.column - b.column));
  return spots.length > 1 && spots.every((spot, i) => i === 0 || gap(spot, spots[i - 1]) === 1);
}

/**
 * The layers that go over a grid's cells.
 * @param {Mark[]} marks
 * @param {Frame} frame
 */
export function drawMarks(marks, frame) {
  const size = { width: frame.columns * frame.width, height: frame.rows * frame.height };
  const [shapes, pins] = [svg("svg", { class: "layer", ...size }), html("div", "layer")];
  for (const mark of marks) {
    const drawn = mark.style === "line" ? drawLinks(mark, frame) : drawDots(mark, frame);
    shapes.append(svg("g", { class: `shade-${mark.shade}` }, ...drawn));
    if (mark.style === "pin" && isInFrame(mark.spots[0], frame)) addPin(pins, mark, frame);
  }
  return [shapes, pins];
}

/**
 * @param {Spot} spot
 * @param {Frame} frame
 */
function isInFrame({ row, column }, { top, left, rows, columns }) {
  return row >= top && row < top + rows && column >= left && column < left + columns;
}

/**
 * The move from the frame's corner to a cell's centre.
 * @param {{ row: number, column: number }} spot
 * @param {Frame} frame
 */
function shiftTo({ row, column }, { top, left, width, height }) {
  return `translate(${(column - left + 0.5) * width}px, ${(row - top + 0.5) * height}px)`;
}

/**
 * An arrow on each border that a path crosses, which leaves the cells' values clear.
 * @param {Mark} mark
 * @param {Frame} frame
 */
function drawLinks({ spots }, frame) {
  const transforms = new Set();
  spots.forEach((to, i) => {
    const from = spots[i - 1];
    if (!from || !(isInFrame(from, frame) || isInFrame(to, frame))) return;
    const border = { row: (from.row + to.row) / 2, column: (from.column + to.column) / 2 };
    const angle = Math.atan2(to.row - from.row, to.column - from.column);
    transforms.add(`${shiftTo(border, frame)} rotate(${angle}rad) scale(${frame.height / 44})`);
  });
  return [...transforms].map((it) =>
    svg("path", { class: "link", d: "M-7 0H6M2-4 6 0 2 4", style: `transform: ${it}` }),
  );
}

/**
 * A dot in a corner of each cell; for what has a heading, a disc with an arrowhead.
 * @param {Mark} mark
 * @param {Frame} frame
 */
function drawDots({ style, shade, spots }, frame) {
  const { width, height } = frame;
  const shown = spots.filter((spot) => isInFrame(spot, frame));
  const distinct = new Map(shown.map((spot) => [Object.values(spot).join(), spot]));
  return [...distinct.values()].flatMap((spot) => {
    const at = `transform: ${shiftTo(spot, frame)}`;
    if (spot.heading !== undefined) {
      const turned = `${at} rotate(${spot.heading * 45}deg) scale(${height / 44})`;
      const arrowhead = svg("path", { class: "dot", d: "M0-22 6-12H-6Z", style: turned });
      return [svg("circle", { class: "body", r: 11, style: turned }), arrowhead];
    }
    const r = Math.max(2.5, height / 12);
    const cx = (shade % 2 ? -1 : 1) * (width / 2 - r - 3);
    const cy = (shade < 2 ? 1 : -1) * (height / 2 - r - 3);
    return style === "pin" ? [] : [svg("circle", { class: "dot", cx, cy, r, style: at })];
  });
}

/**
 * A frame round one cell, with the names of all the variables that are there.
 * @param {HTMLElement} pins
 * @param {Mark} mark
 * @param {Frame} frame
 */
function addPin(pins, { name, shade, spots: [spot], cameFrom }, frame) {
  const at = `${spot.row},${spot.column}`;
  if (!pins.querySelector(`[data-at="${at}"]`)) {
    const pin = pins.appendChild(html("div", `pin shade-${shade}`, html("span", "tags")));
    pin.style.transform = shiftTo(spot, frame);
    pin.dataset.at = at;
    if (cameFrom && isInFrame(cameFrom, frame))
      glide(pin, shiftTo(cameFrom, frame), pin.style.transform);
  }
  pins.querySelector(`[data-at="${at}"] .tags`)?.append(html("span", `tag shade-${shade}`, name));
}
