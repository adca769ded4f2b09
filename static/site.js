// Updates results in place. Every page works without this script, and it does no mathematics.

const TYPING_PAUSE = 350;
const form = document.querySelector("#inputs");
const result = document.querySelector("#result");

let latest = 0; // replies to any earlier request are dropped
let edits = 0; // counts keystrokes, so that a reply cannot undo newer typing
let lastSource = null; // one history entry serves a run of changes to one control
let typingTimer;
let sliding = null;
let shownSearch = location.search;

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

function morphChildren(old, fresh, keep) {
  const olds = [...old.childNodes];
  const freshes = [...fresh.childNodes];
  freshes.forEach((node, index) => (olds[index] ? morph(olds[index], node, keep) : old.append(node)));
  olds.slice(freshes.length).forEach((node) => node.remove());
}

function announce(message) {
  document.querySelector("#status").textContent = message;
}

/** Shows the page at `url`. `source` is the control being edited, which is left as it is. */
async function load(url, { source = null, record = true } = {}) {
  const ticket = ++latest;
  const editsBefore = edits;
  let response, page;
  try {
    response = await fetch(url);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    if (ticket === latest) showTrouble("The site cannot be reached, so this result is out of date.");
    return;
  }
  if (ticket !== latest) return;
  const freshResult = page.querySelector("#result");
  if (!freshResult) return showTrouble(`The site could not answer that (error ${response.status}).`);

  const builder = source?.closest("[data-builder]");
  const focused = document.activeElement;
  const keep = (element) =>
    element === source || element === builder || element === sliding?.control ||
    (edits !== editsBefore && element.matches("input:not([type=hidden]), select, textarea, [data-builder]"));
  // A grid drops empty rows, which would move the cells under the reader's cursor.
  if (!(source?.closest(".grid") && page.querySelectorAll(".grid tr").length < form.querySelectorAll(".grid tr").length)) {
    morphChildren(form, page.querySelector("#inputs"), keep);
  }
  if (response.ok) {
    result.classList.remove("stale");
    morphChildren(result, freshResult, keep);
  } else {
    showProblems(freshResult.firstElementChild);
  }
  if (!focused.isConnected) document.getElementById(focused.id)?.focus();
  document.title = page.title;
  // Tabs and examples carry settings in their links.
  morph(document.querySelector(".opening"), page.querySelector(".opening"), keep);
  announce((result.querySelector(".problems") ?? result.querySelector(".verdict") ?? result.querySelector("[data-announce]"))?.textContent ?? "The result is updated.");
  if (record && response.url !== location.href.split("#")[0]) {
    history[source && source === lastSource ? "replaceState" : "pushState"](null, "", response.url);
    lastSource = source;
  }
  shownSearch = location.search;
}

/** Keeps the last good result, dimmed, so that the page does not jump while someone types. */
function showProblems(box) {
  result.querySelector(".problems")?.remove();
  result.prepend(box);
  result.classList.add("stale");
}

function showTrouble(message) {
  showProblems(Object.assign(document.createElement("div"), { className: "problems", textContent: message }));
  announce(message);
}

function submit(source, submitter = null) {
  clearTimeout(typingTimer);
  const data = new FormData(form, submitter);
  // A builder's controls go only when they were used, which saves a redirect.
  for (const builder of form.querySelectorAll("[data-builder]")) {
    const controls = builder.querySelectorAll(builder.contains(source) ? "[type=hidden]" : "[name]");
    controls.forEach((control) => data.delete(control.name));
  }
  for (const old of form.querySelectorAll("[data-was]")) {
    if (old.value === document.getElementById(old.dataset.was).value) data.delete(old.name);
  }
  const step = new URLSearchParams(location.search).get("step");
  if (step && source?.matches("[type=range], .grid input")) data.set("step", step);
  return load(`${form.action.split("#")[0]}?${new URLSearchParams(data)}`, { source });
}

/** Types a slider's or a handle's value into its field, with one request under way at a time. */
async function slide(control, value) {
  const field = document.getElementById(control.dataset.for);
  field.value = value;
  edits++;
  if (sliding) return (sliding = { control, field });
  for (let next = (sliding = { control, field }), sent; next !== sent; next = sliding) {
    sent = next;
    await submit(next.control.matches(".handle") ? next.field : next.control);
  }
  sliding = null;
}

/** The x value under the pointer, or the y value if `upright`, read off the chart's own axis. */
function positionOn(canvas, event, upright = false) {
  const [low, high, start, end] = ["low", "high", "start", "end"].map((key) => +canvas.dataset[key]);
  const box = canvas.getBoundingClientRect();
  const along = upright ? (box.bottom - event.clientY) / box.height : (event.clientX - box.left) / box.width;
  const share = (along - start) / (end - start);
  const x = low + Math.min(Math.max(share, 0), 1) * (high - low);
  const unit = 10 ** Math.floor(Math.log10((high - low) / 100));
  const step = "whole" in canvas.dataset ? Math.max(unit, 1) : unit;
  return +(Math.round(x / step) * step).toPrecision(15);
}

/** Types the clicked point into the chart's field, as a new line. */
function addPoint(event) {
  const canvas = event.target.closest("[data-adds-to]");
  if (!canvas) return;
  const { addsTo, tagFrom, up } = canvas.dataset;
  const [low, high, start, end] = up.split(" ");
  const axis = { dataset: { low, high, start, end }, getBoundingClientRect: () => canvas.getBoundingClientRect() };
  const words = [positionOn(canvas, event), positionOn(axis, event, true), document.getElementById(tagFrom)?.value];
  const field = document.getElementById(addsTo);
  field.value = `${field.value.trim()}\n${words.join(" ")}`.trim();
  field.scrollTop = field.scrollHeight;
  edits++;
  submit(field);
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
    if (belowForm && !event.submitter?.name) result.scrollIntoView({ behavior: "smooth" });
  });
  form.addEventListener("input", ({ target }) => {
    if (target.type === "range") return slide(target, target.value);
    edits++;
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => submit(target), target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE);
  });
  addEventListener("popstate", () => {
    lastSource = null;
    if (location.search !== shownSearch) load(location.href, { record: false });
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
    await load(href);
    stepping = false;
    const target = document.getElementById(hash.slice(1)) ?? result.firstElementChild;
    target.scrollIntoView({ block: target.offsetHeight > innerHeight ? "start" : "nearest" });
  });
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    // A clicker sends the page keys, which must work even while a slider has the focus.
    const key = event.key === " " ? "Space" : event.key;
    if (!key.startsWith("Page") && event.target.closest("input, select, textarea, button, summary, .scroll, pre")) return;
    const link = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key.split(" ").includes(key));
    if (!link) return;
    event.preventDefault();
    if (!stepping) link.click();
  });
}

function liveCharts() {
  let dragged = null;
  result.addEventListener("click", addPoint);
  result.addEventListener("pointerdown", (event) => {
    dragged = event.target.closest(".handle");
    if (!dragged) return;
    event.preventDefault();
    // The axis is noted now, since it may move under the pointer as results come in.
    const canvas = dragged.closest(".canvas");
    const box = canvas.getBoundingClientRect();
    const upright = dragged.matches(".upright");
    const axis = { dataset: { ...(upright ? dragged : canvas).dataset }, getBoundingClientRect: () => box };
    const handle = dragged.cloneNode();
    const stop = new AbortController();
    addEventListener("pointermove", (move) => slide(handle, positionOn(axis, move, upright)), stop);
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (stop.abort(), (dragged = null)), stop);
  });
  result.addEventListener("pointermove", (event) => {
    const canvas = event.target.closest(".canvas");
    const rows = canvas && !dragged ? [...canvas.parentElement.querySelectorAll("tr[data-x]")] : [];
    if (!rows.length) return;
    const distance = (row) => Math.abs(row.dataset.x - positionOn(canvas, event));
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
