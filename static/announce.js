// Tells a screen reader what has changed.

const PAUSE = 350;
let speakingTimer;

/** A node's text, with the words that keep 3/4 from being read out as 34. */
export function spoken(node) {
  if (!node.firstElementChild) return node.textContent;
  const joint = { mfrac: " over ", msup: " to the power ", mtr: ", ", mtable: "; ", math: "", mrow: "" }[node.localName];
  return (node.localName === "msqrt" ? " root " : "") + [...node.childNodes].map(spoken).join(joint ?? " ");
}

/** Waits for a pause, so that a moving slider does not queue up every value on its way. */
export function announce(message) {
  clearTimeout(speakingTimer);
  speakingTimer = setTimeout(() => (document.querySelector("#status").textContent = message), PAUSE);
}
