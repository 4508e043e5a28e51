// Building elements. Strings only ever become text nodes, so nothing that a user typed can be markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The class names whose conditions hold. */
export const classes = (conditions) => Object.keys(conditions).filter((name) => conditions[name]).join(" ");

/**
 * Makes an element's children look like these. A node stays in the page if its tag and its data-key are the
 * same, because replacing it would drop its focus, and a click that had begun on it.
 */
export function redraw(parent, children) {
  const fresh = children.filter(Boolean).map((child) => (typeof child === "string" ? new Text(child) : child));
  const old = [...parent.childNodes];
  fresh.forEach((node, index) => {
    const kept = old[index];
    if (!kept) parent.append(node);
    else if (kept.nodeName !== node.nodeName || kept.dataset?.key !== node.dataset?.key) kept.replaceWith(node);
    else if (!kept.isEqualNode(node)) update(kept, node);
  });
  for (const node of old.slice(fresh.length)) node.remove();
}

function update(kept, node) {
  if (kept instanceof Text) return void (kept.data = node.data);
  for (const name of kept.getAttributeNames()) if (!node.hasAttribute(name)) kept.removeAttribute(name);
  for (const { name, value } of node.attributes) kept.setAttribute(name, value);
  redraw(kept, [...node.childNodes]);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}
