// Links to other steps, and the keys that follow them.

import { load, result } from "./updates.js";

export function liveLinks() {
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
