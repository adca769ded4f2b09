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

const REACH = 24; // pixels from the pointer to a point that it names
let parsed = { text: "", places: [] };

/** Reads out the name of the nearest point, and rings it. */
function namePoint(event) {
  const canvas = event.target.closest("[data-named]");
  if (!canvas) return;
  if (parsed.text !== canvas.dataset.named) parsed = { text: canvas.dataset.named, places: JSON.parse(canvas.dataset.named) };
  const picture = canvas.querySelector("svg");
  const box = picture.getBoundingClientRect();
  const scale = box.width / picture.viewBox.baseVal.width;
  const distance = ([x, y]) => Math.hypot(box.left + x * scale - event.clientX, box.top + y * scale - event.clientY);
  const nearest = parsed.places.reduce((best, place) => (distance(place) < distance(best) ? place : best));
  clearReadout(canvas);
  if (distance(nearest) > REACH) return;
  canvas.querySelector(".readout").textContent = nearest[2];
  const ring = picture.appendChild(document.createElementNS(picture.namespaceURI, "circle"));
  const look = { class: "ring", cx: nearest[0], cy: nearest[1], r: 6, fill: "none", stroke: "currentColor", "pointer-events": "none" };
  for (const [name, value] of Object.entries(look)) ring.setAttribute(name, value);
}

function clearReadout(canvas) {
  canvas?.querySelector(".readout").replaceChildren();
  canvas?.querySelector(".ring")?.remove();
}

const opened = new WeakSet(); // pictures, which an update replaces only if they change

/** Scrolls each new diagram that is wider than its box to its root. */
function showRoots() {
  for (const canvas of result.querySelectorAll("[data-opens-at]")) {
    const [picture, figure] = [canvas.querySelector("svg"), canvas.parentElement];
    if (opened.has(picture)) continue;
    opened.add(picture);
    const [box, frame] = [picture, figure].map((each) => each.getBoundingClientRect());
    figure.scrollLeft += box.left + box.width * canvas.dataset.opensAt - (frame.left + frame.width / 2);
  }
}

export function liveCharts() {
  let dragged = null;
  showRoots();
  result.addEventListener("updated", showRoots);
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
  for (const name of ["pointermove", "pointerdown"]) result.addEventListener(name, namePoint);
  // A finger leaves as soon as it has tapped.
  result.addEventListener("pointerout", (event) => event.pointerType === "touch" || clearReadout(event.target.closest(".canvas")));
}
