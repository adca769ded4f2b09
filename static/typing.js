// When the form is sent: at a pause in typing, on leaving a box, and on Enter.

import { showWaiting } from "./display.js";
import { currentDraft, currentMatrix, endDraft, noteEdit, noteFocus, startDraft } from "./edits.js";
import { form, result } from "./page.js";
import { cancelRequest, hasUnsentEdits, showHeldBack, submit } from "./updates.js";

export const TYPING_PAUSE = 350;
const BOX = "input:not([type]), textarea";
// The site would answer these, but not as they are meant: an emptied box, and 1e on its way to 1e-5.
const UNFINISHED = /^\s*$|(?<![\p{L}\d_])[\d.]+e$/iu;
let timer;

function sendAfter(pause, control) {
  clearTimeout(timer);
  timer = setTimeout(() => hasUnsentEdits() && submit(control), pause);
}

function onEdit({ target, inputType, isComposing }) {
  noteEdit(target);
  const isPastedData = inputType === "insertFromPaste" && target.matches("textarea");
  if (isPastedData || !target.matches(BOX)) {
    endDraft();
    return sendAfter(0, target);
  }
  startDraft(target);
  if (!isComposing && !UNFINISHED.test(target.value)) return sendAfter(TYPING_PAUSE, target);
  clearTimeout(timer);
  cancelRequest();
  timer = setTimeout(showWaiting, TYPING_PAUSE);
}

/** A row of a grid that still has empty cells is not finished by moving along it. */
function staysInOpenRow(box, next) {
  const row = box.closest(".grid tr");
  return row?.contains(next) && [...row.querySelectorAll("input")].some((cell) => !cell.value.trim());
}

function onLeave({ target, relatedTarget }) {
  // A box is still the active element when the reader only turns to another window.
  if (document.activeElement === target) return;
  const matrix = currentMatrix();
  noteFocus(relatedTarget);
  if (currentDraft()?.box !== target) return matrix !== currentMatrix() && showHeldBack();
  if (staysInOpenRow(target, relatedTarget)) return startDraft(relatedTarget);
  endDraft();
  clearTimeout(timer);
  if (hasUnsentEdits()) submit(target);
  else showHeldBack();
}

async function onSubmit(event) {
  event.preventDefault();
  endDraft();
  clearTimeout(timer);
  const focused = document.activeElement;
  await submit(focused.closest("[data-builder]") ? focused : null, event.submitter);
  if (currentDraft()) return; // the reader has gone on typing, and must not be scrolled away
  const isBelowForm = result.getBoundingClientRect().top > innerHeight * 0.8;
  if (isBelowForm && !event.submitter?.name) result.scrollIntoView();
  result.querySelector(".problems")?.scrollIntoView({ block: "nearest" });
}

export function liveForm() {
  // Above the result, a short form keeps the answer near the sliders.
  if (getComputedStyle(form).position !== "sticky") {
    form.querySelectorAll("details:not(:has(.error))").forEach((group) => (group.open = false));
  }
  form.addEventListener("input", (event) => event.target.type !== "range" && onEdit(event));
  form.addEventListener("compositionend", (event) => event.target.form === form && onEdit(event));
  form.addEventListener("focusin", ({ target }) => noteFocus(target));
  form.addEventListener("focusout", onLeave);
  form.addEventListener("submit", onSubmit);
  result.addEventListener("input", ({ target }) => noteEdit(target));
}
