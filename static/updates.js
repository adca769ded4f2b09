// Sends the form as it is edited, and shows the reply in place.

import { announce, spoken } from "./announce.js";
import { morph, morphChildren } from "./morph.js";

const TYPING_PAUSE = 350;
export const form = document.querySelector("#inputs");
export const result = document.querySelector("#result");

export const edited = new Map(); // the controls that no reply has caught up with, and each one's last edit
let edits = 0;
let sentEdits = 0;
let underWay = new AbortController(); // a later request ends it, and so the work on it
let lastSource = null; // one history entry serves a run of changes to one control
let sliding = null;
let shownSearch = location.search;
let typingTimer;
const leftBehind = new Map(); // the form as it was when each choice of a menu was left
let isOwn = Boolean(location.search); // whether the present choice holds more than the page put there

/** Shows the page at `url`, unless a later one is asked for. `source`, the control in use, is left as it is. */
export async function load(url, { source = null, record = true } = {}) {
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

export function showTrouble(message) {
  const box = Object.assign(document.createElement("div"), { className: "problems" });
  box.append(...(message.childNodes ?? [message])); // a page's own words keep their link
  showProblems(box);
  announce(box.textContent);
}

export function noteEdit(control) {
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

export function submit(source, submitter = null) {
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
export async function slide(control, value) {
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

export function liveForm() {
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
