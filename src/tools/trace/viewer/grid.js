// Draws a grid: whole if it is small, and else as a map beside a close-up.

import { drawCell, partOf, tintFor } from "./cells.js";
import { button, html, upTo } from "./dom.js";
import { drawMarks } from "./marks.js";
import { brief, innerType, same } from "./values.js";

/** @import { Subject, Tint } from "./cells.js" */
/** @import { Frame, Mark } from "./marks.js" */

/**
 * What a drawing needs besides its value.
 * @typedef {{ marks: Mark[], redraw: () => void }} Scene
 */

const WHOLE_SIDE = 32;
const CLOSE_UP_SIDE = 12;
const MAP_PIXELS = 280;

/** The names of the variables whose marks are switched off. */
const hiddenMarks = new Set();
/** Where each large grid's close-up is, and the cell that it last followed. */
const closeUps = /** @type {Map<string, { row: number, column: number, followed: number }>} */ (
  new Map()
);

/**
 * @param {Subject} grid
 * @param {Scene} scene
 */
export function drawGrid(grid, scene) {
  const [rows, columns, cells] = grid.value;
  if (cells.length === 0) return html("div", "nothing", "empty");
  const tint = tintFor(innerType(grid.type), cells);
  // Positions that do not all fit are offsets, or belong to another grid.
  const fitting = scene.marks.filter(
    ({ spots }) =>
      spots.length > 0 &&
      spots.every(({ row, column }) => row >= 0 && row < rows && column >= 0 && column < columns),
  );
  const marks = fitting.filter((mark) => !hiddenMarks.has(mark.name));
  const drawing = html("div", "grid");
  if (Math.max(rows, columns) <= WHOLE_SIDE) {
    drawing.append(drawBoard(grid, tint, marks, { top: 0, left: 0, rows, columns }));
  } else {
    drawing.append(...drawLargeGrid(grid, tint, marks, scene.redraw));
  }
  const keys = fitting.map(({ name, shade, style }) => {
    const toggle = () => {
      if (!hiddenMarks.delete(name)) hiddenMarks.add(name);
      scene.redraw();
    };
    const key = button(
      `key shade-${shade}`,
      toggle,
      html("i", `key-${style}`, style === "line" ? "→" : ""),
      name,
    );
    key.ariaPressed = `${!hiddenMarks.has(name)}`;
    key.title = `Show or hide ${name} on grids`;
    key.dataset.control = `${grid.label} ${name}`;
    return key;
  });
  return html("div", "", drawing, html("div", "legend", ...keys));
}

/**
 * @param {Subject} grid
 * @param {Tint} tint
 * @param {Mark[]} marks
 * @param {Omit<Frame, "width" | "height">} part
 */
function drawBoard(grid, tint, marks, part) {
  const { top, left, rows, columns } = part;
  const type = innerType(grid.type);
  const cells = upTo(rows * columns).map((i) => {
    const [row, column] = [top + Math.floor(i / columns), left + (i % columns)];
    return partOf(grid, `[${row}, ${column}]`, type, ([height, width, all]) =>
      row < height && column < width ? all[row * width + column] : undefined,
    );
  });
  const side = Math.max(rows, columns);
  const [height, font] =
    side <= 7 ? [46, 15] : side <= 11 ? [34, 13] : side <= 20 ? [26, 12] : [21, 10];
  const longest = Math.max(...cells.map((cell) => brief(type, cell.value).length));
  const width = Math.max(height, Math.ceil(longest * font * 0.61) + font);

  const body = html("div", "cells", ...cells.map((cell) => drawCell(cell, tint)));
  const layers = drawMarks(marks, { ...part, width, height });
  const ruler = (
    /** @type {string} */ name,
    /** @type {number} */ from,
    /** @type {number} */ count,
  ) => html("div", name, ...upTo(count).map((i) => html("span", "", `${from + i}`)));
  const board = html(
    "div",
    "board",
    ruler("column-numbers", left, columns),
    ruler("row-numbers", top, rows),
    html("div", "field", body, ...layers),
  );
  board.style.cssText = `--columns: ${columns}; --width: ${width}px; --height: ${height}px; font-size: ${font}px`;
  return board;
}

/**
 * @param {Subject} grid
 * @param {Tint} tint
 * @param {Mark[]} marks
 * @param {() => void} redraw
 */
function drawLargeGrid(grid, tint, marks, redraw) {
  const [height, width, cells] = grid.value;
  const type = innerType(grid.type);
  const old = grid.before?.[0] === height && grid.before[1] === width ? grid.before[2] : cells;
  const isChanged = (/** @type {number} */ i) => old !== cells && !same(type, cells[i], old[i]);

  const view = closeUps.get(grid.label) ?? { row: 0, column: 0, followed: -1 };
  closeUps.set(grid.label, view);
  const [rows, columns] = [height, width].map((side) => Math.min(side, CLOSE_UP_SIDE));
  const centre = (/** @type {number} */ row, /** @type {number} */ column) =>
    Object.assign(view, { row: row - (rows >> 1), column: column - (columns >> 1) });
  const change = cells.findIndex((/** @type {unknown} */ _, /** @type {number} */ i) =>
    isChanged(i),
  );
  const pin = marks.findLast((mark) => mark.style === "pin")?.spots[0];
  const action = change < 0 && pin ? pin.row * width + pin.column : change;
  if (action >= 0 && action !== view.followed) {
    const [row, column] = [Math.floor(action / width), action % width];
    const isInView =
      row >= view.row &&
      row < view.row + rows &&
      column >= view.column &&
      column < view.column + columns;
    if (!isInView) centre(row, column);
  }
  view.followed = action;
  view.row = Math.max(0, Math.min(view.row, height - rows));
  view.column = Math.max(0, Math.min(view.column, width - columns));

  const canvas = paintMap(grid, tint, marks, isChanged);
  const lens = html("div", "lens");
  const percent = (/** @type {number} */ share) => `${100 * share}%`;
  Object.assign(lens.style, {
    top: percent(view.row / height),
    left: percent(view.column / width),
    height: percent(rows / height),
    width: percent(columns / width),
  });
  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    const row = Math.floor((offsetY / canvas.clientHeight) * height);
    centre(row, Math.floor((offsetX / canvas.clientWidth) * width));
    redraw();
  });
  const fields = /** @type {const} */ (["row", "column"]).map((axis) => {
    const input = Object.assign(html("input"), { type: "number", min: "0", value: view[axis] });
    input.dataset.control = `${grid.label} ${axis}`;
    input.addEventListener("change", () => {
      view[axis] = Math.trunc(Number(input.value));
      // Redrawing removes the field, which must not happen while it is losing the focus.
      setTimeout(redraw);
    });
    return html("label", "", `${axis} `, input);
  });
  return [
    html("div", "", html("div", "map", canvas, lens), html("div", "corner", ...fields)),
    drawBoard(grid, tint, marks, { top: view.row, left: view.column, rows, columns }),
  ];
}

/**
 * A pixel for each cell; of a very long side, for every few.
 * @param {Subject} grid
 * @param {Tint} tint
 * @param {Mark[]} marks
 * @param {(index: number) => boolean} isChanged
 */
function paintMap(grid, tint, marks, isChanged) {
  const [height, width, cells] = grid.value;
  const [down, across] = [height, width].map((side) => Math.ceil(side / 1024));
  const image = new ImageData(Math.ceil(width / across), Math.ceil(height / down));
  const paint = (
    /** @type {number} */ row,
    /** @type {number} */ column,
    /** @type {number[]} */ color,
  ) => {
    const at = 4 * (Math.floor(row / down) * image.width + Math.floor(column / across));
    for (let i = 0; i < 3; i++) image.data[at + i] = color[i];
    image.data[at + 3] = 1.6 * color[3];
  };
  const [changed, marked] = [
    [230, 159, 0, 255],
    [204, 80, 150, 110],
  ];
  for (let i = 0; i < cells.length; i++) {
    const color = isChanged(i) ? changed : tint(cells[i]);
    if (color) paint(Math.floor(i / width), i % width, color);
  }
  for (const { spots } of marks) for (const { row, column } of spots) paint(row, column, marked);

  const canvas = Object.assign(html("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  const scale = MAP_PIXELS / Math.max(height, width);
  const [tall, wide] = [height, width].map((side) => `${Math.max(12, side * scale)}px`);
  Object.assign(canvas.style, { height: tall, width: wide });
  canvas.title = "Click to look closer";
  return canvas;
}
