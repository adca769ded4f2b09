// Several cells pasted at once. The site reads them, by the rules of any other typed data.

import { endDraft } from "./edits.js";
import { submit } from "./updates.js";

const SEVERAL_CELLS = /[\s;]|,.*,/;

/** One column of spreadsheet cells has no tabs to show that its commas are decimal marks, so it is given some. */
function pastedText({ clipboardData }) {
  const text = clipboardData.getData("text/plain");
  const isColumn = /<table/i.test(clipboardData.getData("text/html")) && !text.includes("\t");
  return isColumn && text.includes(",") ? text.trim().replace(/\r?\n/g, "\t\n") : text;
}

function insertInstead(event, text) {
  if (text === event.clipboardData.getData("text/plain")) return;
  event.preventDefault();
  document.execCommand("insertText", false, text); // unlike setting the value, this can be undone
}

/** A one-line box would turn breaks into spaces, and 120 250 is one number. Other text only loses its breaks. */
function onOneLine(text) {
  if (!/[\t\r\n]/.test(text)) return text;
  const [first, ...rest] = text.trim().split(/ *([\t\r\n]\s*)/);
  let line = first;
  for (let at = 0; at < rest.length; at += 2) {
    const [gap, piece] = rest.slice(at);
    const areNumbers = /\d/.test(piece) && /\d/.test(at ? rest[at - 1] : first) && !/[-+*/^=<>~,;([{]$/.test(line);
    line += (areNumbers ? (/[\r\n]/.test(gap) ? "; " : ", ") : " ") + piece;
  }
  return line;
}

/** The cells wait in a hidden field, which names their box, until a reply has spread them. */
function pasteIntoCell(event, grid) {
  const { target } = event;
  const place = [...document.getElementsByName(target.name)].indexOf(target);
  const value = `${target.name} ${place}\n${pastedText(event)}`;
  event.preventDefault();
  grid.append(Object.assign(document.createElement("input"), { type: "hidden", name: "paste", value }));
  endDraft();
  submit(null);
}

export function livePaste() {
  addEventListener("paste", (event) => {
    const { target } = event;
    const text = event.clipboardData.getData("text/plain");
    const grid = target.closest(".matrix-cells, .field:has(> .grid)");
    if (grid && SEVERAL_CELLS.test(text.trim())) pasteIntoCell(event, grid);
    else if (target.matches("input:is(:not([type]), [type=text])")) insertInstead(event, onOneLine(text));
    else if (document.getElementById(`built_${target.name}`)?.matches(".matrix-grid")) insertInstead(event, pastedText(event));
  });
}
