// Buttons that copy a link or some code.

import { announce } from "./announce.js";
import { result } from "./updates.js";

export function copyButtons() {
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
