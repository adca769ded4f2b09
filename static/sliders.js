// Sliders, and the handles on charts, which type their value into a field.

import { endDraft, noteEdit } from "./edits.js";
import { form } from "./page.js";
import { TYPING_PAUSE } from "./typing.js";
import { cancelRequest, submit } from "./updates.js";

let isSending = false;
let nextSource = null; // the control that has moved since the request under way was sent
let restTimer;

/** Sends the value, with one request under way at a time. */
export async function slide(control, value) {
  const field = document.getElementById(control.dataset.for);
  field.value = value;
  endDraft();
  noteEdit(field);
  noteEdit(control);
  nextSource = control.matches(".handle") ? field : control;
  if (isSending) {
    // Results keep coming while it moves. Once it rests, a slow one for an old value is given up.
    clearTimeout(restTimer);
    restTimer = setTimeout(cancelRequest, TYPING_PAUSE);
    return;
  }
  isSending = true;
  while (nextSource) {
    const source = nextSource;
    nextSource = null;
    clearTimeout(restTimer);
    await submit(source).catch(reportError);
  }
  isSending = false;
}

export function liveSliders() {
  form.addEventListener("input", ({ target }) => target.type === "range" && slide(target, target.value));
  addEventListener("popstate", () => (nextSource = null));
}
