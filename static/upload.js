// Shows how far an upload has got, and refreshes the preview and the import’s progress. All work without this.

import { cause, outage, sendWhenReachable, unsent } from "./connection.js";

const upload = document.querySelector("#upload");
const preview = document.querySelector("#preview");

function say(text, share = null) {
  const words = Object.assign(document.createElement("p"), { textContent: text, className: share === null ? "error" : "hint" });
  const bar = Object.assign(document.createElement("progress"), { value: share ?? 0, ariaLabel: "Upload" });
  document.querySelector("#upload-status").replaceChildren(...(share === null ? [words] : [bar, words]));
}

function send(event) {
  const chooser = upload.elements.file;
  const file = chooser.files[0];
  if (!file) return;
  event.preventDefault();
  const most = +chooser.dataset.mostMb;
  if (file.size > most * 1e6) return say(`This file has ${Math.ceil(file.size / 1e6)} MB. The limit is ${most} MB.`);
  const button = event.submitter;
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) =>
    say(loaded < total ? `Sending: ${Math.floor((100 * loaded) / total)}%` : "Reading the file…", loaded / total);
  request.onloadend = () => {
    button.disabled = false;
    if (request.status === 200) return location.assign(request.response.address);
    say(request.response?.errors.file ?? request.response?.errors.page ?? unsent(request.status));
  };
  request.open("POST", upload.action);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.send(new FormData(upload));
  button.disabled = true;
}

/** Someone who pastes a table and presses Calculate means to calculate with that table. */
function sendFirst(event) {
  const { file, paste } = upload.elements;
  if (event.target.id !== "inputs" || !paste?.closest("[open]") || !(file.value || paste.value.trim())) return;
  event.preventDefault();
  event.stopPropagation();
  upload.requestSubmit(document.querySelector("#chooser button"));
}

if (upload) {
  upload.addEventListener("submit", send);
  sendWhenReachable(upload, say);
  // In a lesson these controls sit among the inputs, where typing would start a calculation.
  addEventListener("input", (event) => event.target.form === upload && event.stopPropagation(), true);
  addEventListener("submit", sendFirst, true);
}

function sayInPreview(text) {
  document.querySelector("#unsent")?.remove();
  const words = Object.assign(document.createElement("p"), { id: "unsent", className: "problems", role: "alert", textContent: text });
  preview.prepend(words);
  words.scrollIntoView({ block: "nearest" });
}

/** Redraws the preview in place, so that the page keeps its scroll and focus. */
async function refresh() {
  const ticket = (refresh.latest = Symbol());
  const body = new URLSearchParams(new FormData(preview));
  const response = await fetch(preview.action, { method: "POST", body }).catch(() => null);
  if (!response) return sayInPreview(unsent());
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#preview");
  const unchanged = `${body}` === `${new URLSearchParams(new FormData(preview))}`;
  if (!fresh && !response.ok) return preview.requestSubmit(); // its reply says why, and keeps the choices
  if (!fresh || ticket !== refresh.latest || !unchanged) return;
  const focused = document.activeElement.id;
  preview.replaceChildren(...fresh.childNodes);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

if (preview) sendWhenReachable(preview, sayInPreview);
// Questions wait for a button, since answering one removes it from under the pointer.
preview?.addEventListener("change", ({ target }) => target.matches(".choices select") && refresh());

/** Reloads the page of an import under way, but never onto the browser's own error page. */
async function followImport(words) {
  const status = await outage();
  if (status === null) return location.reload();
  words.textContent = `${cause(status)} Your upload is kept there, and this page goes on when the site answers.`;
  words.hidden = false;
  setTimeout(followImport, 2000, words);
}

const importTrouble = document.querySelector("#import-trouble");
if (importTrouble) setTimeout(followImport, 1000, importTrouble);
