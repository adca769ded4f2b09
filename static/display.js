// Puts the parts of a fetched page in place of those on show.

import { announce, spoken } from "./announce.js";
import { editedControls } from "./edits.js";
import { morph, morphChildren } from "./morph.js";
import { form, result } from "./page.js";

/** A test for the elements that a reply must leave as they are: `inUse`, and those edited since it was asked for. */
function keeping(inUse) {
  const controls = [...inUse, ...editedControls()].filter(Boolean);
  // A builder's boxes can hold more than its text spells, such as a bound that the event has no use for.
  const builders = controls.map((control) => control.closest("[data-builder=boxes]"));
  const kept = new Set([...controls, ...builders]);
  return (element) => kept.has(element);
}

/** If `change` removes the focused control, the focus goes to its successor, or else to the result. */
function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  if (focused.isConnected) return;
  (document.getElementById(focused.id) ?? result).focus({ preventScroll: true });
}

/** Whether the page's form has the controls that are on show, so that taking it over would move nothing. A table only gains rows. */
export function hasSameControls(page) {
  const names = (root) => [...root.querySelectorAll("input:not([type=hidden], .grid *), select, textarea")].map((each) => each.name);
  return names(form).join() === names(page.querySelector("#inputs")).join();
}

/** A copy of the page with only those errors that are on show already. */
export function withoutNewErrors(page) {
  const copy = page.cloneNode(true);
  for (const error of copy.querySelectorAll("#inputs .error")) {
    if (document.getElementById(error.id)) continue;
    copy.querySelector(`[aria-describedby="${CSS.escape(error.id)}"]`)?.removeAttribute("aria-invalid");
    error.remove();
  }
  return copy;
}

export function showForm(page, inUse) {
  keepingFocus(() => morphChildren(form, page.querySelector("#inputs"), keeping(inUse)));
  // A menu can bring in the upload controls, which need their form, styles and script.
  if (document.querySelector("#upload")) return;
  for (const part of page.querySelectorAll("#upload, [href*='/stored.css'], [src*='/upload.js']")) {
    if (part.src) import(part.src);
    else document.body.append(part);
  }
}

export function showResult(page, solved, inUse) {
  const keep = keeping(inUse);
  keepingFocus(() => {
    if (solved) {
      result.classList.remove("stale", "waiting");
      morphChildren(result, page.querySelector("#result"), keep);
    } else {
      showProblems(page.querySelector(".problems"));
    }
    // Tabs and examples carry settings in their links.
    morph(document.querySelector(".opening"), page.querySelector(".opening"), keep);
  });
  document.title = page.title;
  result.dispatchEvent(new Event("updated", { bubbles: true }));
}

/** Reads out the first there is of a problem, the step that a link led to, a verdict and the answer. */
export function announceResult(withStep) {
  const kinds = [".problems", ...(withStep ? ["[data-announce]"] : []), ".verdict", ".answer"];
  const news = kinds.map((kind) => result.querySelector(kind)).find(Boolean);
  announce(news ? spoken(news) : "The result is updated.");
}

/** Marks the result as out of date, with no word on why, while a box is half typed. */
export function showWaiting() {
  result.classList.add("waiting");
}

/** Keeps the last good result, dimmed, so that the page does not jump. */
function showProblems(box, isOutdated = true) {
  result.querySelector(".problems")?.remove();
  result.prepend(box);
  result.classList.remove("waiting");
  if (isOutdated) result.classList.add("stale");
}

/** A problem that is not the fault of any field. `message` is text, or an element whose words and links are used. */
export function showTrouble(message, isOutdated) {
  const box = Object.assign(document.createElement("div"), { className: "problems trouble" });
  box.append(...(message.childNodes ?? [message]));
  showProblems(box, isOutdated);
  announce(box.textContent);
}
