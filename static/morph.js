// Changes a part of the page to match a newer copy of it.

/** Makes `old` match `fresh` while keeping its nodes, and so its focus, scroll and drags. */
export function morph(old, fresh, keep) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("svg, math")) return old.isEqualNode(fresh) || old.replaceWith(fresh);
  // A paste or a file that is not sent yet belongs to another form.
  if (old.matches("[form=upload]:not([type=hidden])")) return;
  if (keep(old) && old.matches("[type=range], [data-builder]")) return;
  const value = fresh.value;
  // What the reader folded stays folded, unless it holds an error.
  const isOpenState = (name) => name === "open" && !fresh.querySelector(".error");
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !isOpenState(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !isOpenState(name)) old.setAttribute(name, value);
  }
  if (keep(old) && old.matches("select, textarea")) return;
  const typed = old.value;
  morphChildren(old, fresh, keep);
  if (old.matches("input, select, textarea")) {
    const wanted = keep(old) ? typed : value;
    if (old.value !== wanted) old.value = wanted;
    if (old.type === "checkbox" && !keep(old)) old.checked = fresh.checked;
  }
}

/** Pairs nodes by their id, or by the field inside them, and the rest in order. */
export function morphChildren(parent, fresh, keep) {
  const name = (node) => node.id || node.querySelector?.("[id^=field-]")?.id || "";
  let next = parent.firstChild;
  for (const node of [...fresh.childNodes]) {
    const wanted = name(node);
    let old = next;
    while (old && name(old) !== wanted) old = wanted ? old.nextSibling : null;
    if (!old) {
      parent.insertBefore(node, next);
      continue;
    }
    while (next !== old) (next = next.nextSibling).previousSibling.remove();
    next = old.nextSibling;
    morph(old, node, keep);
  }
  while (next?.nextSibling) next.nextSibling.remove();
  next?.remove();
}
