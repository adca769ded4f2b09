// Links to other steps, and the keys that follow them.

import { load, result } from "./updates.js";

let stepping = false;

export function liveLinks() {
  document.querySelector("main").addEventListener("click", async (event) => {
    const link = event.target.closest(":is(#result, .bar-links) a:not([download], [data-reload])");
    const plainClick = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (!link || !plainClick || link.pathname !== location.pathname || link.search === location.search) return;
    event.preventDefault();
    const { href, hash } = link;
    stepping = true;
    const solved = await load(href, { byLink: true }).finally(() => (stepping = false));
    const target = (solved && document.getElementById(hash.slice(1))) || result.firstElementChild;
    target.scrollIntoView({ block: target.offsetHeight > innerHeight ? "start" : "nearest" });
  });
  linkKeys();
}

/** A key presses the link or button that names it in `data-key`. */
export function linkKeys() {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    const key = event.key === " " ? "Space" : event.key;
    if (needsKey(event.target, key)) return;
    const link = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key.split(" ").includes(key));
    if (!link) return;
    event.preventDefault();
    if (!stepping) link.click();
  });
}

function needsKey(target, key) {
  // A clicker sends the page keys, which must work even while a slider has the focus.
  if (key.startsWith("Page")) return false;
  if (key === "Escape" && document.querySelector(":popover-open")) return true;
  if (target.closest(key === "Space" ? "input, select, textarea, button, summary" : "input, select, textarea")) return true;
  return target.scrollWidth > target.clientWidth && !target.closest(".pane");
}
