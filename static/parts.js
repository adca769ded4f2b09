// Divides a pane into the screenfuls that a clicker goes through.

const SLACK = 2; // pixels
const LINE = 64; // repeated in the next part, where there is no gap to end this one at

/** Each part's scroll position, and how much of the pane's height it fills. */
export function partsOf(pane) {
  pane.classList.remove("in-parts");
  pane.scrollTo(0, 0);
  const { clientHeight: room, clientWidth, scrollHeight, scrollWidth } = pane;
  const origin = pane.getBoundingClientRect();
  const place = (element) => {
    const { top, bottom, right } = element.getBoundingClientRect();
    return { top: top - origin.top, bottom: bottom - origin.top, right: right - origin.left };
  };
  const parts = [];
  for (let top = 0, start = 0; ; ) {
    const isLast = top + room + SLACK >= scrollHeight;
    const end = isLast ? top + room : breakAbove(top + room, start, pane, place, room);
    // What is wider than the pane even in the least type, such as a large tree, is crossed from left to right.
    const wide = scrollWidth > clientWidth + SLACK ? [...pane.querySelectorAll("math, table, svg")].map(place) : [];
    const right = Math.max(0, ...wide.filter((box) => box.bottom > start && box.top < (end ?? top + room)).map((box) => box.right));
    for (let left = 0; ; left += clientWidth * 0.7) {
      parts.push({ top, left: Math.min(left, scrollWidth - clientWidth), height: end ? end - top : room });
      if (left + clientWidth + SLACK >= right) break;
    }
    if (isLast || room < 2 * LINE) break;
    start = end ?? top + room - LINE;
    // A table's heading stays above its later rows.
    const table = [...pane.querySelectorAll("table")].find((each) => place(each).top < start - SLACK && place(each).bottom > start + SLACK);
    top = start - Math.min(table?.tHead.offsetHeight ?? 0, room / 3);
    if (top <= parts.at(-1).top) top = start;
  }
  pane.classList.toggle("in-parts", parts.at(-1).top > 0);
  return parts;
}

/** The lowest gap between `start` and `limit`. What can fit in one part is kept whole, unless it is a table that would leave this one half empty. */
function breakAbove(limit, start, pane, place, room) {
  const highest = (element) => {
    const { top, bottom } = place(element);
    if (top >= limit - SLACK / 2 || bottom <= limit + SLACK / 2) return limit;
    const isLeaf = element.matches("svg, tr, mtr") || !element.firstElementChild;
    const wouldWaste = element.matches("tbody, table, :has(table)") && limit - top > room / 2;
    if (top > start + SLACK && bottom - top <= room && !wouldWaste) {
      const heading = element.previousElementSibling?.closest("h2, figcaption");
      return heading && place(heading).top > start + SLACK ? place(heading).top : top;
    }
    if (element.matches("p, pre")) return lineAbove(limit, element, place);
    return isLeaf ? -Infinity : Math.min(limit, ...[...element.children].map(highest));
  };
  for (let before; before !== limit && limit > start; ) {
    before = limit;
    limit = Math.min(limit, ...[...pane.children].map(highest));
  }
  return limit > start ? limit : null;
}

/** The top of the line of text that `limit` would cut. */
function lineAbove(limit, text, place) {
  const range = new Range();
  range.selectNodeContents(text);
  const offset = place(text).top - text.getBoundingClientRect().top;
  const cut = [...range.getClientRects()].filter(({ top, bottom }) => top + offset < limit - SLACK && bottom + offset > limit + SLACK);
  return Math.min(limit, ...cut.map(({ top }) => top + offset));
}
