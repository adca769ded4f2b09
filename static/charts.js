// Dragging, clicking and pointing on charts.

import { editedControls, noteEdit } from "./edits.js";
import { result } from "./page.js";
import { slide } from "./sliders.js";
import { submit } from "./updates.js";

/** The round number nearest to `x` on an axis, moved on by some fiftieths of the axis. */
function snapped(axis, x, moves = 0) {
  const [low, high] = [+axis.low, +axis.high];
  const unit = Math.max(10 ** Math.floor(Math.log10((high - low) / 100)), "whole" in axis);
  const count = Math.round(x / unit) + moves * Math.max(Math.round((high - low) / 50 / unit), 1);
  return +(Math.min(Math.max(count, Math.ceil(low / unit)), Math.floor(high / unit)) * unit).toPrecision(15);
}

/** The x value under the pointer, or the y value if `upright`, on the axis of the chart in `box`. */
function positionOn(axis, box, event, upright = false) {
  const along = upright ? (box.bottom - event.clientY) / box.height : (event.clientX - box.left) / box.width;
  return snapped(axis, +axis.low + ((along - axis.start) / (axis.end - axis.start)) * (axis.high - axis.low));
}

const axisOf = (handle) => ({ ...handle.closest("[data-low]").dataset });

/** Types the clicked point into the chart's field, as a new line. */
function addPoint(event) {
  const canvas = event.target.closest("[data-adds-to]");
  if (!canvas) return;
  const { addsTo, tagFrom, up } = canvas.dataset;
  const [low, high, start, end] = up.split(" ");
  const box = canvas.getBoundingClientRect();
  const point = [positionOn(canvas.dataset, box, event), positionOn({ low, high, start, end }, box, event, true)];
  const field = document.getElementById(addsTo);
  const kept = field.dataset.lines > 1 ? field.value.trim() : "";
  field.value = `${kept}\n${point.join(" ")} ${document.getElementById(tagFrom)?.value ?? ""}`.trim();
  field.scrollTop = field.scrollHeight;
  noteEdit(field);
  submit(field);
}

export function liveCharts() {
  let dragged = null;
  result.addEventListener("click", addPoint);
  result.addEventListener("pointerdown", (event) => {
    dragged = event.target.closest(".handle");
    if (!dragged) return;
    event.preventDefault();
    // The axis is noted now, since it may move under the pointer as results come in.
    const [axis, box] = [axisOf(dragged), dragged.closest(".canvas").getBoundingClientRect()];
    const handle = dragged.cloneNode();
    const stop = new AbortController();
    addEventListener("pointermove", (move) => slide(handle, positionOn(axis, box, move, handle.matches(".upright"))), stop);
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (stop.abort(), (dragged = null)), stop);
  });
  result.addEventListener("keydown", (event) => {
    const handle = event.target;
    const moves = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!moves || event.altKey || event.metaKey || !handle.matches(".handle")) return;
    event.preventDefault();
    // The field is ahead of the handle while a reply is on its way.
    const field = document.getElementById(handle.dataset.for);
    const from = editedControls().includes(field) && isFinite(field.value) ? field.value : handle.getAttribute("aria-valuenow");
    slide(handle, snapped(axisOf(handle), from, moves));
  });
  result.addEventListener("pointermove", (event) => {
    const canvas = event.target.closest(".canvas");
    const rows = canvas && !dragged ? [...canvas.parentElement.querySelectorAll("tr[data-x]")] : [];
    if (!rows.length) return;
    const x = positionOn(canvas.dataset, canvas.getBoundingClientRect(), event);
    const distance = (row) => Math.abs(row.dataset.x - x);
    const nearest = rows.reduce((best, row) => (distance(row) < distance(best) ? row : best));
    const headings = nearest.closest("table").tHead.rows[0].cells;
    canvas.querySelector(".readout").textContent = [...nearest.cells]
      .map((cell, index) => `${headings[index].textContent}: ${cell.textContent}`)
      .join(" · ");
  });
  result.addEventListener("pointerout", (event) => event.target.closest(".canvas")?.querySelector(".readout").replaceChildren());
}
