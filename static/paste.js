// Cells pasted from a spreadsheet.

import { showTrouble } from "./display.js";
import { noteEdit } from "./edits.js";
import { form } from "./page.js";
import { submit } from "./updates.js";

/** One column of spreadsheet cells has no tabs to show that its commas are decimal marks, so it is given some. */
function markColumn(event) {
  const [text, html] = ["text/plain", "text/html"].map((kind) => event.clipboardData.getData(kind));
  const isMatrix = document.getElementById(`built_${event.target.name}`)?.matches(".matrix-grid");
  if (!isMatrix || !/<table/i.test(html) || text.includes("\t") || !text.includes(",")) return;
  event.preventDefault();
  document.execCommand("insertText", false, text.trim().replace(/\r?\n/g, "\t\n"));
}

/** Cells pasted into one box of a grid fill the boxes from there on, since one would run them together. */
function fillGrid(event) {
  const { target } = event;
  const text = event.clipboardData.getData("text/plain").replace(/[\r\n]+$/, "");
  const grid = target.closest(".grid, .matrix-cells");
  if (!grid || !/[\t\n]/.test(text)) return;
  event.preventDefault();
  const cells = text.split(/\r?\n/).map((line) => line.split("\t"));
  const isMatrix = grid.matches(".matrix-cells");
  const boxes = () => [...grid.querySelectorAll("input")];
  const width = isMatrix ? form.querySelectorAll(`[name=${target.name}]`).length : grid.querySelectorAll("thead th").length;
  const [top, left] = [Math.floor(boxes().indexOf(target) / width), boxes().indexOf(target) % width];
  // A grid of columns has room for more rows, and none for their headings.
  if (!isMatrix && cells.length > 1 && !/\d/.test(cells[0].at(-1))) cells.shift();
  for (let lacking = isMatrix ? 0 : top + cells.length - grid.tBodies[0].rows.length; lacking > 0; lacking--) {
    const row = grid.tBodies[0].appendChild(grid.rows[1].cloneNode(true));
    row.querySelectorAll("input").forEach((box) => (box.value = ""));
  }
  // Several rows and columns in the first cell are a whole matrix.
  const isWhole = top + left === 0 && cells.length > 1 && cells[0].length > 1;
  const fits = (top + cells.length) * width <= boxes().length && cells.every((row) => left + row.length <= width);
  if (isMatrix && !(fits && !isWhole && cells.flat().every((cell) => /^[^\s\p{L}]+$/u.test(cell)))) {
    // The site reads a larger or a labelled paste as a whole matrix.
    const whole = document.getElementById(grid.parentElement.id.replace("built_", "field-"));
    whole.value = text;
    noteEdit(whole);
    return submit(whole);
  }
  if (!fits) return showTrouble(`The paste has ${cells[0].length} columns, and there is room for ${width - left}.`);
  const all = boxes();
  cells.forEach((row, i) => row.forEach((cell, j) => noteEdit(Object.assign(all[(top + i) * width + left + j], { value: cell }))));
  submit(target);
}

export function livePaste() {
  form.addEventListener("paste", markColumn);
  form.addEventListener("paste", fillGrid);
}
