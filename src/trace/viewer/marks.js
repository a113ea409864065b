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
 * What goes under a grid's cells, and what goes over them.
 * @param {Mark[]} marks
 * @param {Frame} frame
 */
export function drawMarks(marks, frame) {
  const { top, left, rows, columns, width, height } = frame;
  const size = { width: columns * width, height: rows * height };
  const [under, over] = [0, 1].map(() => svg("svg", { class: "layer", ...size }));
  const pins = html("div", "layer");
  const x = (/** @type {Spot} */ spot) => (spot.column - left + 0.5) * width;
  const y = (/** @type {Spot} */ spot) => (spot.row - top + 0.5) * height;
  const isNear = (/** @type {Spot} */ spot, margin = 0) =>
    Math.abs(x(spot) - size.width / 2) < size.width / 2 + margin * width &&
    Math.abs(y(spot) - size.height / 2) < size.height / 2 + margin * height;

  /** @type {Map<string, HTMLElement>} */
  const nameTags = new Map();
  for (const { name, style, shade, spots, cameFrom } of marks) {
    const group = svg("g", { class: `shade-${shade}`, "data-mark": name });
    const shown = spots.filter((spot) => isNear(spot));
    if (style === "line") {
      const d = spots.map((spot, i) => {
        if (!isNear(spot, 1)) return "";
        return `${i > 0 && isNear(spots[i - 1], 1) ? "L" : "M"}${x(spot)} ${y(spot)}`;
      });
      group.append(svg("path", { class: "track", d: d.join(""), "stroke-width": height / 7 }));
      const end = spots[spots.length - 1];
      group.append(svg("circle", { class: "track-end", cx: x(end), cy: y(end), r: height / 3.2 }));
      under.append(group);
      continue;
    }
    over.append(group);
    for (const spot of new Map(shown.map((it) => [Object.values(it).join(), it])).values()) {
      const at = `translate(${x(spot)} ${y(spot)})`;
      if (spot.heading !== undefined) {
        const transform = `${at} rotate(${spot.heading * 45}) scale(${height / 44})`;
        group.append(svg("path", { class: "dot", d: "M0-23 7-10 0-13-7-10Z", transform }));
      }
      if (style === "pin") continue;
      const [cx, cy] = [
        (shade % 2 ? -1 : 1) * (width / 2 - 6),
        (shade < 2 ? 1 : -1) * (height / 2 - 6),
      ];
      /** @type {Record<string, string | number>} */
      const shape =
        spot.heading === undefined
          ? { class: "dot", cx, cy, r: Math.max(2.5, height / 12) }
          : { class: "body", r: height / 4 };
      group.append(svg("circle", { ...shape, transform: at }));
    }
    if (style !== "pin" || shown.length === 0) continue;
    const place = (/** @type {Spot} */ spot) =>
      `translate(${x(spot) - width / 2}px, ${y(spot) - height / 2}px)`;
    let tags = nameTags.get(place(spots[0]));
    if (!tags) {
      tags = html("span", "tags");
      const pin = html("div", `pin shade-${shade}`, tags);
      Object.assign(pin.style, { width: `${width}px`, height: `${height}px` });
      pin.style.transform = place(spots[0]);
      pin.dataset.at = `${spots[0].row},${spots[0].column}`;
      pins.append(pin);
      if (cameFrom && isNear(cameFrom)) glide(pin, place(cameFrom), place(spots[0]));
      nameTags.set(place(spots[0]), tags);
    }
    tags.append(html("span", `tag shade-${shade}`, name));
  }
  return { under, over: [over, pins] };
}
