// The projector view: fits each slide to the screen, and takes a clicker through its parts.

import { fit } from "./fit.js";
import { form } from "./page.js";
import { partsOf } from "./parts.js";
import { linkKeys } from "./steps.js";

const main = document.querySelector("main");
let panes = []; // each with its parts; they turn together, and one with fewer stays on its last
let part = 0;
let shownSlide;
let isGoingBack = false;

const partCount = () => Math.max(1, ...panes.map(({ parts }) => parts.length));
const presentPart = (parts) => parts[Math.min(part, parts.length - 1)];

function layOut() {
  const words = main.querySelector("#words, .sheet");
  if (!words) return;
  words.classList.add("pane");
  main.querySelectorAll(".in-parts").forEach((pane) => pane.classList.remove("in-parts"));
  fit(words);
  panes = [...main.querySelectorAll(".pane")].filter((pane) => pane.offsetHeight).map((pane) => ({ pane, parts: partsOf(pane) }));
  const slide = main.querySelector(".place").textContent;
  // A late font or a resize lays out the old slide again while the next is on its way.
  if (slide !== shownSlide) [part, shownSlide, isGoingBack] = [isGoingBack ? Infinity : 0, slide, false];
  turnTo(Math.min(part, partCount() - 1));
}

function turnTo(number) {
  part = number;
  for (const { pane, parts } of panes) {
    const { top, left, height } = presentPart(parts);
    pane.scrollTo(left, top);
    pane.style.maskImage = parts.length > 1 ? `linear-gradient(#000 ${height}px, transparent 0)` : "";
  }
  showPlace();
}

function showPlace() {
  main.querySelector("#part-count").textContent = partCount() > 1 ? `Part ${part + 1} of ${partCount()}` : "";
  for (const link of main.querySelectorAll("[data-end]")) link.hidden = part === (link.id === "steps-on" ? partCount() - 1 : 0);
}

/** The links to the slides on either side first go through the parts of this one. */
function turn(event) {
  if (event.target.closest("#slides a")) main.querySelector("#slides").hidePopover();
  const link = event.target.closest("#steps-on, #steps-back");
  if (event.target.closest("a")) isGoingBack = false;
  if (!link) return;
  main.querySelector(":popover-open")?.hidePopover();
  const wanted = part + (link.id === "steps-on" ? 1 : -1);
  const isHere = wanted >= 0 && wanted < partCount();
  isGoingBack = wanted < 0 && !link.matches("[data-end]");
  if (isHere) turnTo(wanted);
  if (isHere || link.matches("[data-end]")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/** After a wheel or the Tab key has moved a pane, all of it shows, and the clicker goes on from there. */
function followScroll({ target }) {
  const parts = panes.find(({ pane }) => pane === target)?.parts;
  if (!parts || Math.abs(presentPart(parts).top - target.scrollTop) < 2) return;
  target.style.maskImage = "";
  part = Math.max(0, parts.findLastIndex(({ top, left }) => !left && top <= target.scrollTop + 2));
  showPlace();
}

document.documentElement.classList.add("has-script");
if (!form) linkKeys();
main.addEventListener("click", turn, true);
main.addEventListener("scroll", followScroll, true);
main.addEventListener("toggle", ({ target }) => target.matches("#show-inputs, .hint") && layOut(), true);
main.addEventListener("updated", layOut);
addEventListener("resize", layOut);
document.fonts.addEventListener("loadingdone", layOut);
layOut();

// A checked answer leads back to its question.
const question = main.querySelector(".sheet li:target");
if (question) turnTo(panes[0].parts.findLastIndex(({ top }) => top <= question.offsetTop));
