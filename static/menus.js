// Going back to a menu's choice brings back what was typed there.

import { form } from "./page.js";

const leftBehind = new Map(); // the form's entries as they were when each choice was left
let isOwn = Boolean(location.search); // whether the present calculation holds more than the page put there
let tableEdits = 0;

const menuOf = (was) => document.getElementById(was.dataset.was);

/** The outermost menu that has changed, if any. Each has a hidden `was_` field, which is sent only then. */
function changedMenu(data) {
  const fields = [...form.querySelectorAll("[data-was]")];
  const depth = fields.findIndex((was) => data.has(was.name));
  if (depth < 0) return null;
  const { name, value } = menuOf(fields[depth]);
  const path = fields.slice(0, depth).map((was) => was.value);
  return {
    name,
    from: [...path, name, fields[depth].value].join(),
    to: [...path, name, value].join(),
    // Only a menu of calculations has these: the keys that all of its choices have in common.
    shared: fields[depth].dataset.shared?.match(/\S+/g),
  };
}

/** The entries to send for the form's `data`. */
export function withRecalled(data) {
  const menu = changedMenu(data);
  const entries = [...data];
  if (!menu) return entries;
  if (isOwn || !menu.shared) {
    const others = entries.filter(([key]) => key !== menu.name && !/^was_|^paste$/.test(key));
    leftBehind.set(menu.from, { entries: [[menu.name, data.get(`was_${menu.name}`)], ...others], tableEdits });
  }
  const left = leftBehind.get(menu.to);
  const hasNewerTable = left?.tableEdits < tableEdits && (data.get("table") || data.get("data"));
  if (menu.shared) isOwn = Boolean(left);
  if (!left) return entries;
  // The site takes from `recall` only what the new form would otherwise lack.
  if (!menu.shared || hasNewerTable) return [...entries, ["recall", new URLSearchParams(left.entries)]];
  const stays = ([key]) => key === menu.name || menu.shared.includes(key);
  return [...entries.filter(stays), ...left.entries.filter((entry) => !stays(entry))];
}

export function liveMenus() {
  addEventListener("input", ({ target }) => {
    const outermost = form.querySelector("[data-was]");
    isOwn ||= !outermost || target !== menuOf(outermost);
    if (["table", "data", "where"].includes(target.name)) tableEdits++;
  });
}
