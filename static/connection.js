// Says why a request got no result, and what to do about it.

const GATEWAY_ERRORS = [502, 503, 504];

/** For a reply without the site's own words. No reply at all has the status 0. */
export function cause(status = 0) {
  if (!status && !navigator.onLine) return "You are offline, so the site cannot be reached. Check your connection.";
  if (!status) return "The site cannot be reached. Your connection may be down, or the site may be restarting.";
  if (GATEWAY_ERRORS.includes(status)) return `The site is not answering (error ${status}). It may be restarting or busy.`;
  return `The site could not answer that (error ${status}). If this goes on, tell whoever runs it.`;
}

/** What to show in place of a result. `page` is the reply, if there was one. */
export function trouble(retry, isOutdated, response, page) {
  const words = document.createDocumentFragment();
  const paragraph = (...parts) => words.appendChild(document.createElement("p")).append(...parts);
  const said = [...(page?.querySelectorAll("[data-cause]") ?? [])]; // these keep their links
  for (const each of said) paragraph(...each.childNodes);
  if (!said.length) paragraph(cause(response?.status));
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: "Try again" });
  button.onclick = () => {
    button.textContent = "Trying…";
    retry();
  };
  addEventListener("online", () => button.isConnected && button.click(), { once: true });
  paragraph(isOutdated ? "The result below is out of date. What you typed is kept. " : "", button);
  return words;
}

/** The status with which the site fails to answer just now, or null if it answers. */
export async function outage() {
  const { status } = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => ({ status: 0 }));
  return !status || GATEWAY_ERRORS.includes(status) ? status : null;
}

/** Sends a form only once the site has answered, since a browser's own error page loses what was typed. */
export function sendWhenReachable(form, say) {
  let reached = false;
  form.addEventListener("submit", async (event) => {
    if (reached || event.defaultPrevented) return;
    event.preventDefault();
    const status = await outage();
    if (status !== null) return say(unsent(status));
    reached = true;
    form.requestSubmit(event.submitter?.isConnected ? event.submitter : twin(form, event.submitter));
    reached = false;
  });
}

/** The same button, in a form that was redrawn meanwhile. */
const twin = (form, button) => [...form.elements].find((each) => each.isEqualNode(button));

export const unsent = (status) => `${cause(status)} What you chose or typed is still here, so try again in a moment.`;
