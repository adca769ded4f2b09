// Updates results in place. Every page works without this script, and it does no mathematics.

const TYPING_PAUSE = 350;
const form = document.querySelector("#inputs");
const result = document.querySelector("#result");

const edited = new Map(); // the controls that no reply has caught up with, and each one's last edit
let edits = 0;
let sentEdits = 0;
let underWay = new AbortController(); // a later request ends it, and so the work on it
let lastSource = null; // one history entry serves a run of changes to one control
let sliding = null;
let shownSearch = location.search;
let typingTimer, speakingTimer;
const leftBehind = new Map(); // the form as it was when each choice of a menu was left
let isOwn = Boolean(location.search); // whether the present choice holds more than the page put there

/** Makes `old` match `fresh` while keeping its nodes, and so its focus, scroll and drags. */
function morph(old, fresh, keep) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("svg, math")) return old.isEqualNode(fresh) || old.replaceWith(fresh);
  // A paste or a file that is not sent yet belongs to another form.
  if (old.matches("[form=upload]:not([type=hidden])")) return;
  if (keep(old) && old.matches("[type=range], [data-builder]")) return;
  const value = fresh.value;
  // What the reader folded stays folded, unless it holds an error.
  const isOpenState = (name) => name === "open" && !fresh.querySelector(".error");
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !isOpenState(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !isOpenState(name)) old.setAttribute(name, value);
  }
  if (keep(old) && old.matches("select, textarea")) return;
  const typed = old.value;
  morphChildren(old, fresh, keep);
  if (old.matches("input, select, textarea")) {
    const wanted = keep(old) ? typed : value;
    if (old.value !== wanted) old.value = wanted;
    if (old.type === "checkbox" && !keep(old)) old.checked = fresh.checked;
  }
}

/** Pairs nodes by their id, or by the field inside them, and the rest in order. */
function morphChildren(parent, fresh, keep) {
  const name = (node) => node.id || node.querySelector?.("[id^=field-]")?.id || "";
  let next = parent.firstChild;
  for (const node of [...fresh.childNodes]) {
    const wanted = name(node);
    let old = next;
    while (old && name(old) !== wanted) old = wanted ? old.nextSibling : null;
    if (!old) {
      parent.insertBefore(node, next);
      continue;
    }
    while (next !== old) (next = next.nextSibling).previousSibling.remove();
    next = old.nextSibling;
    morph(old, node, keep);
  }
  while (next?.nextSibling) next.nextSibling.remove();
  next?.remove();
}

/** A node's text, with the words that keep 3/4 from being read out as 34. */
function spoken(node) {
  if (!node.firstElementChild) return node.textContent;
  const joint = { mfrac: " over ", msup: " to the power ", mtr: ", ", mtable: "; ", math: "", mrow: "" }[node.localName];
  return (node.localName === "msqrt" ? " root " : "") + [...node.childNodes].map(spoken).join(joint ?? " ");
}

/** Waits for a pause, so that a moving slider does not queue up every value on its way. */
function announce(message) {
  clearTimeout(speakingTimer);
  speakingTimer = setTimeout(() => (document.querySelector("#status").textContent = message), TYPING_PAUSE);
}

/** Shows the page at `url`, unless a later one is asked for. `source`, the control in use, is left as it is. */
async function load(url, { source = null, record = true } = {}) {
  underWay.abort();
  const { signal } = (underWay = new AbortController());
  const answered = sentEdits;
  let response, page;
  try {
    response = await fetch(url, { signal });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    if (!signal.aborted) showTrouble("The site cannot be reached, so this result is out of date.");
    return;
  }
  if (signal.aborted) return;
  if (!page.querySelector("#result")) {
    if (response.ok) return location.assign(response.url); // such as the page to sign in on
    return showTrouble(page.querySelector("main h1 + p") ?? `The site could not answer that (error ${response.status}).`);
  }
  edited.forEach((edit, control) => edit <= answered && edited.delete(control));
  show(page, response.ok, source);
  if (record && response.url !== location.href.split("#")[0]) {
    history[source && source === lastSource ? "replaceState" : "pushState"](null, "", response.url);
    lastSource = source;
  }
  shownSearch = location.search;
  return response.ok;
}

function show(page, solved, source) {
  const focused = document.activeElement;
  const busy = [source, sliding?.control, ...edited.keys()];
  const kept = new Set([...busy, ...busy.map((control) => control?.closest("[data-builder]"))]);
  const keep = (element) => kept.has(element);
  // A grid drops empty rows, which would move the cells under the reader's cursor.
  const rows = (root) => root.querySelectorAll(".grid tr").length;
  if (!(busy.some((control) => control?.closest(".grid")) && rows(page) < rows(form))) {
    morphChildren(form, page.querySelector("#inputs"), keep);
  }
  if (solved) {
    result.classList.remove("stale");
    morphChildren(result, page.querySelector("#result"), keep);
  } else {
    showProblems(page.querySelector(".problems"));
  }
  // Tabs and examples carry settings in their links.
  morph(document.querySelector(".opening"), page.querySelector(".opening"), keep);
  // A menu can bring in the upload controls, which need their form, styles and script.
  if (!document.querySelector("#upload")) {
    for (const part of page.querySelectorAll("#upload, [href*='/stored.css'], [src*='/upload.js']")) {
      part.src ? import(part.src) : document.body.append(part);
    }
  }
  document.title = page.title;
  if (!focused.isConnected) (document.getElementById(focused.id) ?? result).focus({ preventScroll: true });
  const step = !source && ".steps [data-announce]";
  const news = [".problems", step, ".verdict", ".answer"].map((kind) => kind && result.querySelector(kind)).find(Boolean);
  announce(news ? spoken(news) : "The result is updated.");
}

/** Keeps the last good result, dimmed, so that the page does not jump while someone types. */
function showProblems(box) {
  result.querySelector(".problems")?.remove();
  result.prepend(box);
  result.classList.add("stale");
}

function showTrouble(message) {
  const box = Object.assign(document.createElement("div"), { className: "problems" });
  box.append(...(message.childNodes ?? [message])); // a page's own words keep their link
  showProblems(box);
  announce(box.textContent);
}

function noteEdit(control) {
  edited.set(control, ++edits);
  isOwn ||= control !== document.getElementById(form.querySelector("[data-was]")?.dataset.was);
  // Text that is typed after a builder was used has the last word.
  document.getElementById(`built_${control.name}`)?.querySelectorAll("[name]").forEach((part) => edited.delete(part));
}

/** On a page with a menu of calculations, going back to a choice brings back what was typed there. */
function recall(data) {
  const menus = [...form.querySelectorAll("[data-shared]")];
  const depth = menus.findIndex((old) => data.has(old.name));
  if (depth < 0 || !menus[0].dataset.shared) return data;
  const { name } = document.getElementById(menus[depth].dataset.was);
  const place = (value) => [...menus.slice(0, depth).map((old) => old.value), name, value].join();
  if (isOwn || depth) leftBehind.set(place(menus[depth].value), [...data].filter(([key]) => !key.startsWith("was_")));
  const left = leftBehind.get(place(data.get(name)));
  if (!depth) isOwn = Boolean(left);
  // A menu within a choice changes only some of the fields, and the rest stay as they are.
  const stays = (key) => key === name || (depth ? data.has(key) : menus[0].dataset.shared.split(" ").includes(key));
  return left ? [...[...data].filter(([key]) => stays(key)), ...left.filter(([key]) => !stays(key))] : data;
}

function submit(source, submitter = null) {
  clearTimeout(typingTimer);
  sentEdits = edits;
  const data = new FormData(form, submitter);
  // A builder's controls go only when they were used, which saves a redirect.
  for (const builder of form.querySelectorAll("[data-builder]")) {
    const used = [source, ...edited.keys()].some((control) => builder.contains(control));
    builder.querySelectorAll(used ? "[type=hidden]" : "[name]").forEach((control) => data.delete(control.name));
  }
  for (const old of form.querySelectorAll("[data-was]")) {
    if (old.value === document.getElementById(old.dataset.was).value) data.delete(old.name);
  }
  const step = new URLSearchParams(location.search).get("step");
  if (step && source?.matches("[type=range], .grid input")) data.set("step", step);
  return load(`${form.action.split("#")[0]}?${new URLSearchParams(recall(data))}`, { source });
}

/** Types a slider's or a handle's value into its field, with one request under way at a time. */
async function slide(control, value) {
  const field = document.getElementById(control.dataset.for);
  field.value = value;
  noteEdit(field);
  if (sliding) {
    // Results keep coming while it moves. Once it rests, a slow one for an old value is given up.
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => underWay.abort(), TYPING_PAUSE);
    return (sliding = { control, field });
  }
  for (let next = (sliding = { control, field }), sent; next && next !== sent; next = sliding) {
    sent = next;
    await submit(next.control.matches(".handle") ? next.field : next.control).catch(reportError);
  }
  sliding = null;
}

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

function liveForm() {
  // Above the result, a short form keeps the answer near the sliders.
  if (getComputedStyle(form).position !== "sticky") {
    form.querySelectorAll("details:not(:has(.error))").forEach((group) => (group.open = false));
  }
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const focused = document.activeElement;
    await submit(focused.closest("[data-builder]") ? focused : null, event.submitter);
    const belowForm = result.getBoundingClientRect().top > innerHeight * 0.8;
    if (belowForm && !event.submitter?.name) result.scrollIntoView();
    result.querySelector(".problems")?.scrollIntoView({ block: "nearest" });
  });
  result.addEventListener("input", ({ target }) => noteEdit(target));
  form.addEventListener("input", ({ target }) => {
    if (target.type === "range") return slide(target, target.value);
    noteEdit(target);
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => submit(target), target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE);
  });
  addEventListener("popstate", () => {
    if (location.search === shownSearch) return;
    shownSearch = location.search;
    lastSource = sliding = null;
    clearTimeout(typingTimer);
    edited.clear();
    load(location.href, { record: false });
  });
}

function liveLinks() {
  let stepping = false;
  result.addEventListener("click", async (event) => {
    const link = event.target.closest("a:not([download], [data-reload])");
    const plainClick = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (!link || !plainClick || link.pathname !== location.pathname || link.search === location.search) return;
    event.preventDefault();
    const { href, hash } = link;
    stepping = true;
    const solved = await load(href).finally(() => (stepping = false));
    const target = (solved && document.getElementById(hash.slice(1))) || result.firstElementChild;
    target.scrollIntoView({ block: target.offsetHeight > innerHeight ? "start" : "nearest" });
  });
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    // A clicker sends the page keys, which must work even while a slider has the focus.
    const key = event.key === " " ? "Space" : event.key;
    const { target } = event;
    const needsKeys = target.closest("input, select, textarea, button, summary, .scroll") || target.scrollWidth > target.clientWidth;
    if (needsKeys && !key.startsWith("Page")) return;
    const link = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key.split(" ").includes(key));
    if (!link) return;
    event.preventDefault();
    if (!stepping) link.click();
  });
}

function liveCharts() {
  let dragged = null;
  form.addEventListener("paste", markColumn);
  form.addEventListener("paste", fillGrid);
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
    const from = edited.has(field) && isFinite(field.value) ? field.value : handle.getAttribute("aria-valuenow");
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

function copyButtons() {
  result.addEventListener("click", async ({ target }) => {
    const { copy, copyLink } = target.dataset ?? {};
    if (!copy && !copyLink) return;
    const text = copy ?? new URL(copyLink, location).href;
    // Browsers give the clipboard only to HTTPS and to this machine.
    if (!navigator.clipboard) return prompt("Copy this:", text);
    await navigator.clipboard.writeText(text);
    target.dataset.label ??= target.textContent;
    target.textContent = "Copied";
    announce("Copied");
    setTimeout(() => (target.textContent = target.dataset.label ?? target.textContent), 1500);
  });
}

if (form) {
  document.documentElement.classList.add("has-script");
  [liveForm, liveLinks, liveCharts, copyButtons].forEach((start) => start());
}
