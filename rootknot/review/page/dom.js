// Builds the page. Users' text goes into it only as text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function drawing(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const shown = new WeakMap();

/** Fills a node anew only if `content` differs, so that no click or focus on it is lost. */
export function fill(node, content, build) {
  const text = JSON.stringify(content);
  if (shown.get(node) === text) return;
  shown.set(node, text);
  node.replaceChildren(...build(content).filter(Boolean));
}

export const words = (name) => name.replaceAll("_", " ");

export const several = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
