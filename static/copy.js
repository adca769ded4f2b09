// Buttons that copy a link or some code.

import { announce } from "./announce.js";

/** Browsers keep the clipboard from plain HTTP, and from a frame that was not granted it. */
function showToCopy(button, text) {
  const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  const label = Object.assign(document.createElement("label"), { id: "copy-by-hand" });
  label.append("This browser does not let the page copy. The text is selected, so copy it yourself:", box);
  button.parentElement.after(label);
  box.focus();
  box.select();
}

export function copyButtons() {
  addEventListener("click", async ({ target }) => {
    const text = target.dataset?.copy;
    if (!text) return;
    document.querySelector("#copy-by-hand")?.remove();
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      return showToCopy(target, text);
    }
    target.dataset.label ??= target.textContent;
    target.textContent = "Copied";
    announce("Copied");
    setTimeout(() => (target.textContent = target.dataset.label ?? target.textContent), 1500);
  });
}
