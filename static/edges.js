// A number that lies across the edge of a scrolling box gives way to dots, since its visible part
// would pass for the whole: 1.64 for 1.64 × 10⁻⁵.

const BOXES = ".scroll, .formula, .chart.wide, .matrix-cells";
const NUMBERS = "td:not(:has(math)), th, .matrix mtd, mfrac, msup, mn, mi, mtext, .scientific, svg text, input";
const SLACK = 1; // pixels

const scrolls = (box) => box.scrollWidth > box.clientWidth + SLACK && getComputedStyle(box).overflowX !== "visible";

function extent(element) {
  if (!element.matches("td, th, mtd")) return element.getBoundingClientRect();
  const contents = new Range();
  contents.selectNodeContents(element);
  return contents.getBoundingClientRect();
}

/** The side on which each number is cut. One too wide ever to be seen whole is left alone. */
function cutNumbers(box) {
  const cut = new Map();
  if (!scrolls(box)) return cut;
  const left = box.getBoundingClientRect().left + box.clientLeft;
  const right = left + box.clientWidth;
  for (const number of box.querySelectorAll(NUMBERS)) {
    const at = extent(number);
    const crosses = (edge) => at.left < edge - SLACK && at.right > edge + SLACK;
    const side = crosses(right) ? "right" : crosses(left) && "left";
    const room = box.clientWidth * (number.matches("mfrac, msup") ? 0.4 : 1);
    if (side && at.width < room && /\d/.test(number.value ?? number.textContent)) cut.set(number, side);
  }
  return cut;
}

/** Text that is nearly as wide as its box is given several lines. */
function wrapLongCells(boxes) {
  const longCells = (box) => [...box.querySelectorAll("td:not(.n)")].filter((cell) => extent(cell).width > 0.75 * box.clientWidth);
  const cells = boxes.filter(scrolls).flatMap(longCells);
  for (const cell of cells) cell.dataset.long = "";
  return cells.length > 0;
}

function mark(boxes) {
  // All are measured before any is changed, so that the page is laid out once.
  for (const [box, cut] of boxes.map((box) => [box, cutNumbers(box)])) {
    for (const number of box.querySelectorAll("[data-cut]")) if (!cut.has(number)) delete number.dataset.cut;
    for (const [number, side] of cut) number.dataset.cut = side;
  }
}

export function markCutNumbers() {
  const sizes = new ResizeObserver((entries) => {
    const boxes = entries.map(({ target }) => target);
    mark(boxes);
    // Not now, since it resizes the boxes.
    requestAnimationFrame(() => wrapLongCells(boxes) && mark(boxes));
  });
  const watch = () => {
    sizes.disconnect();
    document.querySelectorAll(BOXES).forEach((box) => sizes.observe(box));
  };
  watch();
  document.fonts.addEventListener("loadingdone", watch);
  new MutationObserver((changes) => {
    const isReadout = ({ target }) => target.matches?.(".readout");
    if (!changes.every(isReadout)) watch();
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
  document.addEventListener("scroll", ({ target }) => target.matches?.(BOXES) && mark([target]), true);
}
