// Presses the clicker's key through the slide on show, and returns what a room could not read.
// It knows nothing of how parts are found: it only asks what is on the screen after each press.
async (key) => {
  await document.fonts.ready;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter((each) => each.getClientRects().length);
  const box = (element) => element.getBoundingClientRect();
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  const place = () => (document.querySelector("#part-count").textContent.match(/\d+/g) ?? [1, 1]).map(Number);
  const foot = box(document.querySelector(".bar-links")).top;
  const faults = new Set();
  const name = (element) => `${element.localName ?? "word"} “${(element.textContent ?? `${element}`).trim().slice(0, 30)}”`;

  function* wordsOf(element) {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/\w+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + word.length);
        yield range;
      }
    }
  }

  function isShown(element) {
    const owner = element.commonAncestorContainer?.parentElement ?? element; // of a word, or itself
    const pane = owner.closest(".pane");
    const [inner, outer] = [box(element), pane ? box(pane) : new DOMRect(0, 0, innerWidth, foot)];
    const unmasked = +(pane?.style.maskImage.match(/([\d.]+)px/)?.[1] ?? outer.height);
    const heading = owner.closest("tbody")?.parentElement.tHead.rows[0].cells[0];
    const top = Math.max(outer.top, heading ? box(heading).bottom : 0);
    const bottom = Math.min(outer.top + unmasked, outer.bottom, foot);
    return inner.top > top - 3 && inner.bottom < bottom + 3 && inner.left > outer.left - 3 && inner.right < Math.min(outer.right, innerWidth) + 3;
  }

  const pictures = all(".drawn .plot");
  const unseen = new Set(all(".pane :is(p, pre, td, th, dt, dd:not(:has(math)), math:not(td *, th *, p *), figcaption, .plot, .invitation svg, input)"));
  // What is larger than a pane is looked at piece by piece.
  const oversize = [...unseen].filter((each) => box(each).height > each.closest(".pane").clientHeight || box(each).width > each.closest(".pane").clientWidth + 2);
  for (const whole of oversize) {
    unseen.delete(whole);
    for (const piece of whole.matches("p, pre") ? wordsOf(whole) : all("text:not(:empty), mn, mi, mtext", whole)) unseen.add(piece);
  }
  const parts = place()[1];
  for (let turn = 1; turn <= parts; turn++) {
    const part = key === "PageDown" ? turn : parts + 1 - turn;
    if (place()[0] !== part) faults.add(`part ${part} was not reached`);
    unseen.forEach((element) => isShown(element) && unseen.delete(element));
    const isInviting = all(".invitation svg").some(isShown);
    if (pictures.length && !isInviting && !pictures.some((each) => isShown(each) || oversize.includes(each))) faults.add("no picture is in view");
    if (!all(".slide > h2").every(isShown)) faults.add("the title is not in view");
    if (turn < parts) press(key);
  }
  [...unseen].slice(0, 3).forEach((element) => faults.add(`never wholly in view: ${name(element)}`));
  // Only running text may go on from one part to the next.
  oversize.filter((each) => !each.matches("p, pre")).forEach((element) => faults.add(`larger than its pane: ${name(element)}`));
  if (pictures.length < document.querySelectorAll(".drawn .plot").length) faults.add("a picture is hidden");

  for (const element of all(".pane :is(p, pre, td, th, dt, dd, math, mtd, figcaption, label), .bar-links > *")) {
    if (parseFloat(getComputedStyle(element).fontSize) < 17.99 && !element.closest("msub, msup, mfrac, munder")) faults.add(`small type: ${name(element)}`);
  }
  for (const plot of all(".pane .plot")) {
    const least = box(plot).height > 0.7 * innerHeight ? 13.95 : 15.95;
    if (parseFloat(getComputedStyle(plot).fontSize) * plot.getScreenCTM().a < least) faults.add("small labels on a chart");
  }
  const page = document.documentElement;
  if (page.scrollHeight > innerHeight || page.scrollWidth > innerWidth) faults.add("the page scrolls");
  return { faults: [...faults], parts, pictures: pictures.length };
}
