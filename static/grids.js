// Grids of cells: a matrix that grows again gets its entries back, and a table always has a next row.

import { form } from "./page.js";

const beforeResizing = new Map(); // each row's name, and the cells that it has had

function noteCells() {
  const data = new FormData(form);
  for (const { name } of form.querySelectorAll(".matrix-cells input:not([type])")) {
    beforeResizing.set(name, Object.assign(beforeResizing.get(name) ?? [], data.getAll(name)));
  }
}

/** Adds the cells that a smaller size cut off. The site takes as many as the chosen size has room for. */
export function addCutCells(data) {
  for (const [name, cells] of beforeResizing) {
    if (!data.has(name.replace(/\d+$/, "1"))) continue; // the grid has gone
    cells.slice(data.getAll(name).length).forEach((cell) => data.append(name, cell));
  }
}

function onInput({ target }) {
  if (target.matches(".matrix-size select")) return noteCells();
  // A matrix that is typed afresh owes nothing to the last one.
  for (const name of beforeResizing.keys()) {
    if (name.startsWith(`${target.name}_row`)) beforeResizing.delete(name);
  }
}

/** The site adds an empty row too, but not in time for the Tab that leaves the last cell. */
function addRowOnTab({ target, key, shiftKey }) {
  if (key !== "Tab" || shiftKey || !target.matches(".grid tr:last-child td:last-child input") || !target.value) return;
  const last = target.closest("tr");
  const row = last.cloneNode(true);
  const renumbered = (text) => text.replace(/\d+$/, last.rowIndex + 1);
  row.id = renumbered(row.id); // by which the reply's row is matched to it
  row.cells[0].textContent = last.rowIndex + 1;
  for (const box of row.querySelectorAll("input")) {
    box.value = "";
    box.ariaLabel = renumbered(box.ariaLabel);
  }
  last.after(row);
}

export function liveGrids() {
  form.addEventListener("input", onInput);
  form.addEventListener("keydown", addRowOnTab);
  addEventListener("popstate", () => beforeResizing.clear());
}
