// Swaps in each page's content, and lists what is wrong with how its numbers show.
async (addresses) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const NUMBER = /[−-]?\d[\d.,/]*(?:e[-+−]?\d+| × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?/g;
  const faults = [];

  function* numbers(box) {
    const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode, parent = text.parentElement;
      if (parent.closest(".scroll, .formula, .chart.wide") !== box && box.matches(".chart")) continue;
      if (parent.closest("textarea, option, title")) continue;
      const whole = parent.closest("math .scientific");
      if (whole) yield [parent, whole.textContent, whole.getBoundingClientRect()];
      else for (const { 0: number, index } of text.data.matchAll(NUMBER)) {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + number.length);
        yield [parent, number, range.getBoundingClientRect()];
      }
    }
  }

  function partlyShown(box, report) {
    const left = box.getBoundingClientRect().left + box.clientLeft, right = left + box.clientWidth;
    for (const [element, number, at] of numbers(box)) {
      if (![left, right].some((edge) => at.left < edge - 1.5 && at.right > edge + 1.5)) continue;
      const ink = getComputedStyle(element)[element instanceof SVGElement ? "fill" : "color"];
      if (ink !== "rgba(0, 0, 0, 0)" && ink !== "transparent") report(`${number} in ${element.localName} is shown in part`);
    }
  }

  for (const address of addresses) {
    const report = (fault) => faults.push(`${address.slice(0, 90)}: ${fault}`);
    const reply = await fetch(address);
    if (!reply.ok) report(`status ${reply.status}`);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    fresh.querySelectorAll("details").forEach((each) => (each.removeAttribute("name"), (each.open = true)));
    document.querySelector("main").replaceWith(fresh.querySelector("main"));
    await frame();
    if (document.querySelector("[data-cut], td:not(.n)")) await frame();
    if (document.documentElement.scrollWidth > innerWidth) report("the page is too wide");

    for (const label of document.querySelectorAll("main svg.plot text")) {
      const at = label.getBoundingClientRect(), chart = label.ownerSVGElement.getBoundingClientRect();
      const isOut = at.left < chart.left - 1.5 || at.right > chart.right + 1.5;
      if (isOut && at.width && /\d/.test(label.textContent)) report(`the label ${label.textContent} is cut`);
    }
    for (const field of document.querySelectorAll("main input:not([type])")) {
      const isCut = field.scrollWidth > field.clientWidth + 1;
      const mustFit = /^[-\d.e/]{1,12}$/.test(field.value);
      if (isCut && (mustFit || getComputedStyle(field).textOverflow !== "ellipsis")) report(`the field with ${field.value} is cut`);
    }
    const boxes = [...document.querySelectorAll("main :is(div, figure, pre, section, form, p, dd)")].filter(
      (box) => box.scrollWidth > box.clientWidth + 1 && box.clientWidth > 1 && getComputedStyle(box).overflowX !== "visible",
    );
    for (const box of boxes) {
      if (box.matches(".formula") && !box.querySelector("mtable:not(.lines)")) report(`${box.textContent.slice(0, 150)} does not wrap`);
      if (!getComputedStyle(box).backgroundImage.includes("gradient")) report(`no shade on .${box.className}`);
      partlyShown(box, report);
    }
    if (!boxes.length) continue;
    boxes.forEach((box) => (box.scrollLeft = (box.scrollWidth - box.clientWidth) / 2));
    await frame();
    boxes.forEach((box) => partlyShown(box, report));
  }
  return [...new Set(faults)];
}
