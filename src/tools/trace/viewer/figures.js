// Draws the values that have a shape of their own: rings, dice and dirs.

import { drawCell, hasChanged, partOf, tintFor } from "./cells.js";
import { glide, html, svg } from "./dom.js";
import { innerType } from "./values.js";

/** @import { Subject } from "./cells.js" */

/** A longer ring is drawn as a list. */
export const MAX_TEETH = 48;
const TOOTH_PIXELS = 28;

/** Which of the nine places on a face have a pip, for one to six. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/** How far each wheel was turned when it was last drawn. @type {Map<string, number>} */
const drawnTurns = new Map();

/**
 * The shorter way round between two places of item 0, in items, clockwise.
 * @param {number} from
 * @param {number} to
 * @param {number} count
 */
function turnBetween(from, to, count) {
  const turn = (((from - to) % count) + count) % count;
  return turn > count / 2 ? turn - count : turn;
}

/** @param {Subject} ring */
export function drawRing(ring) {
  const [first, items] = ring.value;
  const [count, type] = [items.length, innerType(ring.type)];
  const radius = Math.max(42, (count * (TOOTH_PIXELS + 3)) / (2 * Math.PI));
  const tint = tintFor(type, items);
  const wasAsLong = ring.before?.[1].length === count;
  const turn = wasAsLong && hasChanged(ring) ? turnBetween(ring.before[0], first, count) : 0;
  const sweep = (360 / count) * turnBetween(drawnTurns.get(ring.label) ?? first, first, count);
  drawnTurns.set(ring.label, first);

  const rim = html("div", "rim");
  const wheel = html("div", turn ? "wheel turned" : "wheel", rim);
  const placed = (
    /** @type {HTMLElement} */ element,
    /** @type {number} */ index,
    /** @type {number} */ reach,
  ) => {
    const angle = (2 * Math.PI * index) / count;
    element.style.translate = `${reach * Math.sin(angle)}px ${-reach * Math.cos(angle)}px`;
    return element;
  };
  for (let index = 0; index < count; index++) {
    const tooth = partOf(ring, `[${index}]`, type, ([start, all]) =>
      index < all.length ? all[(start + index) % all.length] : undefined,
    );
    // An item that only went round with the wheel has not changed.
    if (turn) tooth.before = ring.before[1][(first + index) % count];
    const cell = placed(drawCell(tooth, tint), index, radius);
    if (sweep) glide(cell, `rotate(${sweep}deg)`, "rotate(0deg)");
    rim.append(cell);
    wheel.append(placed(html("span", "index", `${index}`), index, radius + TOOTH_PIXELS / 2 + 8));
  }
  if (sweep) glide(rim, `rotate(${-sweep}deg)`, "rotate(0deg)");
  wheel.append(html("span", "hub", turn ? `${turn > 0 ? "↻" : "↺"}${Math.abs(turn)}` : ""));
  wheel.style.cssText = `--radius: ${radius}px; --tooth: ${TOOTH_PIXELS}px`;
  return wheel;
}

/**
 * A die as its net, seen from above.
 * @param {Subject} die
 */
export function drawDie(die) {
  const type = innerType(die.type);
  const hasPips =
    type.form === "int" && die.value.every((/** @type {number} */ it) => PIPS[it - 1]);
  const tint = hasPips ? undefined : tintFor(type, die.value);
  const faces = die.type.fields.map((name, i) => {
    const face = partOf(die, `.${name}`, type, (value) => value[i]);
    const cell = drawCell(face, tint, hasPips ? drawPips(face.value) : undefined);
    const figure = html("div", `face ${name}`, cell, html("span", "index", name));
    figure.style.gridArea = name;
    return figure;
  });
  return html("div", "die", ...faces);
}

/** @param {number} count */
function drawPips(count) {
  const pips = [...PIPS[count - 1]]
    .map(Number)
    .map((place) => svg("circle", { cx: 1 + (place % 3), cy: 1 + Math.floor(place / 3), r: 0.36 }));
  return svg("svg", { viewBox: "0 0 4 4", role: "img", "aria-label": count }, ...pips);
}

/** @param {number} dir */
export function drawArrow(dir) {
  const arrow = svg("path", { d: "M0 7V-7M-5-2 0-7 5-2", transform: `rotate(${45 * dir})` });
  return svg("svg", { class: "arrow", viewBox: "-9 -9 18 18", "aria-hidden": "true" }, arrow);
}
