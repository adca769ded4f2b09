// On a page with a menu of calculations, going back to a choice brings back what was typed there.

import { form } from "./page.js";

const leftBehind = new Map(); // the form's entries as they were when each choice was left
let isOwn = Boolean(location.search); // whether the present choice holds more than the page put there
let tableEdits = 0;

const menuOf = (was) => document.getElementById(was.dataset.was);

/** The outermost menu that has changed, if any. Each has a hidden `was_` field, which is sent only then. */
function changedMenu(data) {
  const fields = [...form.querySelectorAll("[data-shared]")];
  const depth = fields.findIndex((was) => data.has(was.name));
  if (depth < 0) return null;
  const { name, value } = menuOf(fields[depth]);
  const path = fields.slice(0, depth).map((was) => was.value);
  return {
    name,
    isInner: depth > 0,
    from: [...path, name, fields[depth].value].join(),
    to: [...path, name, value].join(),
    shared: fields[0].dataset.shared.split(" ").filter(Boolean), // the keys that all of a page's choices have in common
  };
}

/** What was left at the new choice, unless it would displace a table that the reader has brought since. */
function leftAt(menu, data) {
  const left = leftBehind.get(menu.to);
  const hasNewerTable = left?.tableEdits < tableEdits && (data.get("table") || data.get("data"));
  return hasNewerTable && !menu.isInner && !menu.shared.includes("table") ? undefined : left?.entries;
}

/** The entries to send for the form's `data`. */
export function withRecalled(data) {
  const menu = changedMenu(data);
  const entries = [...data];
  if (!menu) return entries;
  if (isOwn || menu.isInner) {
    leftBehind.set(menu.from, { entries: entries.filter(([key]) => !key.startsWith("was_")), tableEdits });
  }
  const left = menu.shared.length ? leftAt(menu, data) : undefined;
  if (!menu.isInner) isOwn = Boolean(left);
  if (!left) return entries;
  // A menu within a choice changes only some of the fields, and the rest stay as they are.
  const stays = ([key]) => key === menu.name || (menu.isInner ? data.has(key) : menu.shared.includes(key));
  return [...entries.filter(stays), ...left.filter((entry) => !stays(entry))];
}

export function liveMenus() {
  addEventListener("input", ({ target }) => {
    const outermost = form.querySelector("[data-was]");
    isOwn ||= !outermost || target !== menuOf(outermost);
    if (["table", "data", "where"].includes(target.name)) tableEdits++;
  });
}
