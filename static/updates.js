// Asks the site for a newer page, and decides how much of the reply to show.

import { trouble } from "./connection.js";
import { announceResult, hasSameControls, showForm, showResult, showTrouble, showWaiting, withoutNewErrors } from "./display.js";
import { currentDraft, currentMatrix, editedControls, editsSoFar, endDraft, forgetEdits } from "./edits.js";
import { addCutCells } from "./grids.js";
import { withRecalled } from "./menus.js";
import { form, result } from "./page.js";
import { pressEnded } from "./presses.js";

export { form, result };

const requests = {
  latest: new AbortController(), // a later request ends it, and so the work on it
  sentEdits: 0, // how many edits the site has been told of
  heldBack: null, // a reply that waits for the draft to end
};
const shown = {
  search: location.search,
  source: null, // one history entry serves a run of changes to one control
};

export function cancelRequest() {
  requests.latest.abort();
  requests.heldBack = null;
}

/** Shows the page at `url`, unless a later one is asked for. `source`, the control in use, is left as it is. */
export async function load(url, { source = null, record = true, byLink = false } = {}) {
  cancelRequest();
  const { signal } = (requests.latest = new AbortController());
  const edits = requests.sentEdits;
  const retry = () => load(url, { source, record, byLink });
  // A link that fails leaves the result true to the form.
  const fail = (...reply) => showTrouble(trouble(retry, !byLink, ...reply), !byLink);
  let response, page;
  try {
    response = await fetch(url, { signal });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    if (!signal.aborted) fail();
    return;
  }
  await pressEnded();
  if (signal.aborted) return;
  if (!page.querySelector("#result")) {
    if (response.ok) return location.assign(response.url); // such as the page to sign in on
    return fail(response, page);
  }
  show({ page, url: response.url, solved: response.ok, source, record, edits, isResultShown: false });
  return response.ok;
}

/** While a box is being typed in, nothing may move in the form, and no error may be raised about the box. */
function show(reply) {
  const { page, solved, source } = reply;
  const draft = currentDraft();
  const inUse = [source, draft?.box];
  // Half a matrix is bound to be wrong as a whole, so only a bad cell is an error yet.
  const isHalfFilled = !solved && currentMatrix()?.contains(source) && !page.querySelector(".matrix-cells [aria-invalid]");
  const isFormShown = !draft || ((solved || isHalfFilled) && hasSameControls(page));
  requests.heldBack = isFormShown && !isHalfFilled ? null : reply;
  if (isFormShown) {
    forgetEdits(reply.edits);
    showForm(isHalfFilled ? withoutNewErrors(page) : page, inUse);
  }
  if (reply.isResultShown) return;
  if (isHalfFilled || (!solved && draft && reply.edits >= draft.firstEdit)) return showWaiting();
  reply.isResultShown = true;
  showResult(page, solved, inUse);
  announceResult(!source);
  if (reply.record) addToHistory(reply);
  shown.search = location.search;
}

export async function showHeldBack() {
  await pressEnded();
  if (requests.heldBack) show(requests.heldBack);
}

function addToHistory({ url, source }) {
  if (url === location.href.split("#")[0]) return;
  history[source && source === shown.source ? "replaceState" : "pushState"](null, "", url);
  shown.source = source;
}

/** The form's entries, without those that would only cost a redirect. */
function entriesOf(source, submitter) {
  const data = new FormData(form, submitter);
  const leaveOut = (controls) => controls.forEach((control) => data.delete(control.name));
  for (const builder of form.querySelectorAll("[data-builder]")) {
    const isUsed = [source, ...editedControls()].some((control) => builder.contains(control));
    if (!isUsed) leaveOut(builder.querySelectorAll("[name]"));
    // Boxes in use are not redrawn, so their note of how they were drawn is out of date.
    else if (builder.dataset.builder === "boxes") leaveOut(builder.querySelectorAll("[type=hidden]"));
  }
  const isUnchanged = (was) => was.value === document.getElementById(was.dataset.was).value;
  leaveOut([...form.querySelectorAll("[data-was]")].filter(isUnchanged));
  const step = new URLSearchParams(location.search).get("step");
  if (step && source?.matches("[type=range], .grid input")) data.set("step", step);
  addCutCells(data);
  return withRecalled(data);
}

export const hasUnsentEdits = () => requests.sentEdits < editsSoFar();

export function submit(source, submitter = null) {
  requests.sentEdits = editsSoFar();
  return load(`${form.action.split("#")[0]}?${new URLSearchParams(entriesOf(source, submitter))}`, { source });
}

export function liveHistory() {
  addEventListener("popstate", () => {
    if (location.search === shown.search) return;
    Object.assign(shown, { search: location.search, source: null });
    requests.sentEdits = editsSoFar();
    endDraft();
    const mine = result.querySelector("#field-mine"); // what is not checked yet is in no history entry
    load(location.href, { record: false, source: mine?.value === mine?.defaultValue ? null : mine });
  });
}
