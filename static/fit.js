// Makes wide formulas and tables fit the panes of a slide.

const SIZES = [0.92, 0.84, 0.76, 0.68]; // of the prose; the stylesheet keeps to the least size
const NARROWEST = 150; // of a diagram, in its own units
const PER_LETTER = 5.5; // in those units, for a caption of two lines
const MATHML = "http://www.w3.org/1998/Math/MathML";

const widthOf = (element) => element.getBoundingClientRect().width;
const bottomOf = (element) => element.getBoundingClientRect().bottom;
const holdsTooTall = (box, pane) => [...box.querySelectorAll("math, .invitation svg")].some((each) => each.getBoundingClientRect().height > pane.clientHeight - 40);
const leaveOut = (element) => element.classList.add("out-of-band");
const isTooWide = (box) => box.scrollWidth > box.clientWidth + 1;
const boxesOf = (pane) => [...pane.querySelectorAll(".formula, .scroll")].filter((box) => box.offsetWidth);
const tooWide = (pane) => boxesOf(pane).filter(isTooWide);

/** Takes the first arrangement that shows everything whole, and failing that the first that does so in bands of columns. */
export function fit(words) {
  const slide = words.closest(".slide");
  const picture = slide?.querySelector(".drawn");
  if (!picture) return squeeze(words) || divide(words);
  const diagrams = picture.querySelectorAll(".diagram");
  diagrams.forEach(crop);
  const fits = (arrangement, inBands) => {
    arrange(slide, picture, words, arrangement);
    if (arrangement !== "stacked" && isTooWide(picture)) return false;
    if (!squeeze(words) && !(inBands && divide(words))) return false;
    if (arrangement === "inset") return shrinkToOnePart(words);
    return arrangement !== "stacked" || !(holdsTooTall(words, words) || picture.scrollHeight > picture.clientHeight + 2);
  };
  const arrangements = [...(diagrams.length > 1 ? ["abreast"] : []), "beside", "inset", "stacked"];
  if ([false, true].some((inBands) => arrangements.some((each) => fits(each, inBands)))) return;
  arrange(slide, picture, words, "beside");
  if (isTooWide(picture)) arrange(slide, picture, words, "stacked");
  return squeeze(words) || divide(words);
}

/** An inset picture has prose beside it and the mathematics beneath. A stacked one is above all the words. */
function arrange(slide, picture, words, arrangement) {
  slide.dataset.arrangement = arrangement;
  picture.classList.toggle("pane", arrangement !== "inset");
  picture.style.maskImage = "";
  if (arrangement === "inset") words.prepend(picture);
  else if (picture.nextElementSibling !== words) words.before(picture);
}

/** Tries smaller type, then more lines within cells and sums, and tells whether all fits. */
function squeeze(pane) {
  pane.querySelectorAll(".band").forEach((band) => band.remove());
  pane.querySelectorAll(".out-of-band, .wrapped").forEach((each) => each.classList.remove("out-of-band", "wrapped"));
  shrink(pane);
  tooWide(pane).forEach((box) => box.classList.add("wrapped"));
  return !tooWide(pane).length;
}

/** Sets what is too wide in bands, and tells whether all then fits. */
function divide(pane) {
  for (const box of tooWide(pane)) {
    box.querySelectorAll("table").forEach((table) => splitTable(table, box.clientWidth));
    box.querySelectorAll("math:not(table *)").forEach((line) => splitMatrix(line, box.clientWidth));
  }
  return !tooWide(pane).length;
}

/** A narrow tree gives up its empty margins, so that a parent and its child can stand side by side. */
function crop(figure) {
  const svg = figure.querySelector("svg");
  const { x, width } = svg.getBBox();
  const kept = Math.min(Math.max(width + 12, NARROWEST, PER_LETTER * figure.querySelector("figcaption").textContent.length), svg.viewBox.baseVal.width);
  Object.assign(svg.viewBox.baseVal, { x: x + (width - kept) / 2, width: kept });
  figure.style.setProperty("--width", kept);
}

/** Tells whether all but the QR code is then in view at once. */
function shrinkToOnePart(pane) {
  const isInView = () => [...pane.children].every((each) => each.matches(".invitation") || bottomOf(each) <= bottomOf(pane));
  for (const size of SIZES) {
    if (isInView()) break;
    boxesOf(pane).forEach((box) => box.style.setProperty("--size", Math.min(size, box.style.getPropertyValue("--size") || 1)));
  }
  return isInView();
}

function shrink(pane) {
  let boxes = boxesOf(pane);
  boxes.forEach((box) => box.style.removeProperty("--size"));
  for (const size of SIZES) {
    boxes = boxes.filter((box) => isTooWide(box) || holdsTooTall(box, pane));
    boxes.forEach((box) => box.style.setProperty("--size", size));
  }
}

/** The columns of each band that fits in `room`. The first `repeated` columns are in all of them. */
function bandsOf(row, room, repeated) {
  const widths = [...row.children].map(widthOf);
  const fresh = () => [...widths.keys()].slice(0, repeated);
  const bands = [fresh()];
  for (let column = repeated; column < widths.length; column++) {
    const needed = [...bands.at(-1), column].reduce((sum, each) => sum + widths[each], 0);
    if (needed > room && bands.at(-1).length > repeated) bands.push(fresh());
    bands.at(-1).push(column);
  }
  return bands;
}

/** Repeats `whole` below itself with further columns, as a book does, and returns it with its copies. */
function showInBands(whole, bands) {
  const copies = bands.slice(1).map(() => whole.cloneNode(true));
  copies.forEach((copy) => copy.classList.add("band"));
  whole.after(...copies);
  return [whole, ...copies].map((copy, band) => {
    for (const row of copy.querySelectorAll("tr, mtr:not(mtr *, tr *)")) {
      [...row.children].forEach((cell, column) => bands[band].includes(column) || leaveOut(cell));
    }
    return copy;
  });
}

function splitTable(table, room) {
  showInBands(table, bandsOf(table.rows[0], room, 1));
}

/** A matrix wraps as a line does: its bracket opens in the first band and closes in the last. */
function splitMatrix(line, room) {
  const [matrix, another] = line.querySelectorAll("mtable");
  if (!matrix?.matches(".matrix") || another || widthOf(line) <= room) return;
  const dots = () => Object.assign(document.createElementNS(MATHML, "mo"), { textContent: "⋯" });
  const spare = 2.5 * parseFloat(getComputedStyle(line).fontSize); // for the dots
  showInBands(line, bandsOf(matrix.firstElementChild, room - spare - widthOf(line) + widthOf(matrix), 0)).forEach((copy, band, { length }) => {
    for (let inner = copy.querySelector("mtable"); inner !== copy; inner = inner.parentElement) {
      const siblings = [...inner.parentElement.children];
      if (band > 0) siblings.slice(0, siblings.indexOf(inner)).forEach(leaveOut);
      if (band < length - 1) siblings.slice(siblings.indexOf(inner) + 1).forEach(leaveOut);
    }
    if (band > 0) copy.prepend(dots());
    if (band < length - 1) copy.appendChild(dots()).classList.add("band");
  });
}
