// What the reader has changed and no reply has caught up with. A reply must not write over it.

const edited = new Map(); // each such control, and the number of its last edit
let editCount = 0;
let draft = null; // the box that is being typed in, and the number of its first edit
let matrix = null; // the grid that has the focus

export const editsSoFar = () => editCount;
export const editedControls = () => [...edited.keys()];

export function noteEdit(control) {
  edited.set(control, ++editCount);
  // Text that is typed after a builder was used has the last word.
  document.getElementById(`built_${control.name}`)?.querySelectorAll("[name]").forEach((part) => edited.delete(part));
}

export function forgetEdits(upTo) {
  for (const [control, edit] of edited) {
    if (edit <= upTo) edited.delete(control);
  }
}

/** A box is a draft from its first keystroke until it is left or Enter is pressed. */
export const currentDraft = () => draft;

export function startDraft(box) {
  if (draft?.box !== box) draft = { box, firstEdit: editCount };
}

export function endDraft() {
  draft = null;
}

/** A matrix is being filled in for as long as the focus stays among its cells and sizes. */
export const currentMatrix = () => matrix;

export function noteFocus(element) {
  matrix = element?.closest(".matrix-grid") ?? null;
}
