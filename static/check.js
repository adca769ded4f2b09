// While "Why is my answer different?" is open, any number or matrix can be picked for checking.
// The page holds no keys: this sends what it sees, and the site finds the value behind it.

import { announce } from "./announce.js";
import { result } from "./page.js";
import { submit } from "./updates.js";

const OWN_PLACE = "li[id^=step-], figure.listing, figure.chart";
const ANSWER = ".as-read, .answer, .facts, #result > p:not([class])";
const PASSED_OVER = "h3, thead, figcaption, summary, svg, .canvas, .about, .exports, .slip, .code";
const IN_TEXT = /(?<![\p{L}\d.])−?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?: × 10[⁻⁰¹²³⁴-⁹]+|\/\d+)?/gu;
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const REACH = { mouse: 3, touch: 14 }; // in pixels
let panelGrowth;

const isOpen = () => Boolean(result.querySelector(".check[open] #field-check"));
const spelt = (text) => text.replace(" × 10", "e").replace(/[⁻⁰¹²³⁴-⁹]/g, (raised) => "0123456789-"[RAISED.indexOf(raised)]).replace(/[,\s]/g, "").replaceAll("−", "-");

function rangeOf(node, start, end) {
  const range = new Range();
  range.selectNodeContents(node);
  if (end) range.setStart(node, start), range.setEnd(node, end);
  return range;
}

/** The number that an element is, if it is just one: plain, a fraction, or with a power of ten. */
function numberOf(element) {
  const parts = [...element.children];
  const [first, second, third] = parts;
  if (element.matches("mn")) return /^−?[\d.]+$/.test(element.textContent) ? element.textContent : null;
  const isWhole = (part) => /^\d+$/.test(numberOf(part));
  if (element.matches("mfrac:not([linethickness])")) return parts.every(isWhole) ? parts.map(numberOf).join("/") : null;
  if (!element.matches("mrow, mtd")) return null;
  if (parts.length === 1) return numberOf(first);
  if (parts.length === 2 && first.textContent === "−") return numberOf(second)?.replace(/^/, "-");
  const isScientific = parts.length === 3 && first.matches("mn") && second.textContent === "×" && third.matches("msup") && third.firstChild.textContent === "10";
  return isScientific ? `${first.textContent}e${third.lastChild.textContent}` : null;
}

/** Each number and matrix inside `node`, in order. An entry knows its matrix's `table`. */
function* shownIn(node, table = null) {
  if (node.nodeType === Node.TEXT_NODE) {
    for (const { 0: text, index } of node.data.matchAll(IN_TEXT)) yield { text: spelt(text), range: rangeOf(node, index, index + text.length) };
    return;
  }
  if (node.nodeType !== Node.ELEMENT_NODE || node.matches(PASSED_OVER)) return;
  const text = numberOf(node);
  if (text) return yield { text: spelt(text), range: rangeOf(node), table };
  const isMatrix = node.matches("mtable.matrix");
  const children = node.matches("msub, msup, msubsup") ? [node.firstChild] : node.childNodes;
  for (const child of children) yield* shownIn(child, isMatrix ? node : table);
  if (isMatrix) yield { range: rangeOf(node.parentNode), table: node, box: node.parentNode };
}

/** What can be picked in the step, table or answer that holds `element`, each with its key. */
function choicesAround(element) {
  const own = element.closest(OWN_PLACE);
  const roots = own ? [own] : element.closest(ANSWER) ? [...result.querySelectorAll(ANSWER)] : [];
  const tables = roots.flatMap((root) => [...root.querySelectorAll("mtable.matrix")]);
  const seen = new Map();
  return roots.flatMap((root) => [...shownIn(root)]).map((each) => {
    let key = (own?.id ?? "answer") + (each.table ? `@[${tables.indexOf(each.table) + 1}]` : "");
    if (each.text) {
      key += `@${each.text}`;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      key += `@${seen.get(key)}`;
    }
    return { ...each, key };
  });
}

function choiceAt({ target, clientX: x, clientY: y, pointerType }, choices = choicesAround(target)) {
  const gap = (rect) => Math.hypot(Math.max(rect.left - x, x - rect.right, 0), Math.max(rect.top - y, y - rect.bottom, 0));
  let [nearest, least] = [null, REACH[pointerType] ?? REACH.touch];
  for (const each of choices.filter(({ text }) => text)) {
    const distance = Math.min(...[...each.range.getClientRects()].map(gap));
    if (distance < least) [nearest, least] = [each, distance];
  }
  const cell = target.closest("mtd, td");
  const inCell = choices.filter(({ range }) => cell?.contains(range.startContainer));
  return nearest ?? (inCell.length === 1 ? inCell[0] : null) ?? choices.find(({ box }) => box?.contains(target));
}

function highlight(name, choice) {
  if (choice) CSS.highlights?.set(name, new Highlight(choice.range));
  else CSS.highlights?.delete(name);
}

/** The check stays at the top of the screen, where a verdict may make it grow over what was picked. */
function uncover({ range, table }) {
  const panel = result.querySelector(".check")?.getBoundingClientRect();
  const picked = (table ?? range).getBoundingClientRect();
  if (panel && picked.height && picked.top < panel.bottom && picked.bottom > panel.top) scrollBy(0, picked.top - panel.bottom - 16);
}

async function pick(choice) {
  const [menu, box] = ["#field-check", "#field-mine"].map((id) => result.querySelector(id));
  menu.add(new Option(choice.text ?? "matrix", choice.key, true, true));
  menu.value = choice.key;
  if (result.querySelector(".verdict.right")) box.value = ""; // that answer was for something else
  document.documentElement.classList.add("has-pick");
  highlight("picked", choice);
  box.focus({ preventScroll: true });
  box.select();
  if (!(await submit(null, result.querySelector("#check-now")))) return;
  uncover(choice);
  panelGrowth?.disconnect();
  (panelGrowth = new ResizeObserver(() => uncover(choice))).observe(result.querySelector(".check"));
  if (!box.value) announce(`Type your answer for the ${menu.selectedOptions[0].text}.`);
}

function dropPick() {
  document.documentElement.classList.remove("has-pick");
  panelGrowth?.disconnect();
  highlight("picked", null);
}

/** Enter on a formula or a table starts at its first number, and the arrow keys go on from there. */
function liveKeys() {
  let choices = [];
  let at = -1;
  const moveTo = (index) => {
    highlight("pointed", choices[(at = index)]);
    if (at >= 0) announce(`${choices[at].text ?? "The whole matrix"}. Press Enter to check it.`);
  };
  result.addEventListener("focusout", () => moveTo(-1));
  result.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const move = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
    if (key === "Enter" && target.id === "field-mine") target.form.requestSubmit(result.querySelector("#check-now"));
    else if (!isOpen() || !target.matches(".formula, .scroll")) return;
    else if (key === "Enter" && at >= 0) pick(choices[at]);
    else if (key === "Enter") {
      choices = choicesAround(target).filter(({ range }) => target.contains(range.startContainer));
      moveTo(choices.length ? 0 : -1);
    } else if (at >= 0 && move) moveTo((at + move + choices.length) % choices.length);
    else if (at >= 0 && key === "Escape") moveTo(-1);
    else return;
    event.preventDefault();
  });
}

export function liveCheck() {
  let under = { target: null, choices: [] };
  result.addEventListener("pointermove", (event) => {
    if (!isOpen() || event.pointerType !== "mouse") return;
    if (under.target !== event.target) under = { target: event.target, choices: choicesAround(event.target) };
    const choice = choiceAt(event, under.choices);
    highlight("pointed", choice);
    result.style.cursor = choice ? "pointer" : "";
  });
  const onClick = (event) => {
    // A link that is only a number, such as a p-value, is picked. Other links and controls work as ever.
    const control = event.target.closest("a, button, summary");
    const isPlain = event.detail && !(event.ctrlKey || event.metaKey || event.shiftKey) && getSelection().type !== "Range";
    const choice = isOpen() && isPlain && !/\p{L}/u.test(control?.textContent ?? "") && choiceAt(event);
    if (!choice) return;
    event.preventDefault();
    event.stopPropagation();
    pick(choice);
  };
  result.addEventListener("click", onClick, { capture: true });
  result.addEventListener("toggle", ({ target }) => target.id === "check" && !target.open && dropPick(), { capture: true });
  result.addEventListener("change", ({ target }) => target.id === "field-check" && highlight("picked", null));
  liveKeys();
}
