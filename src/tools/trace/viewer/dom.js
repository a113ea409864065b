// Builds elements. Strings only ever become text nodes, so nothing recorded is read as markup.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function html(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(className, action, ...children) {
  const element = html("button", className, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * Makes these the children, and leaves those that stay in place, so that they keep the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, i) => {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
}

/**
 * @param {Element} element
 * @param {string} from the transform that it starts with
 * @param {string} to the one that it has
 */
export function glide(element, from, to) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  element.animate({ transform: [from, to] }, { duration: 240, easing: "ease-out" });
}

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en-US");
}

/** @param {number} count */
export function upTo(count) {
  return Array.from({ length: count }, (_, i) => i);
}
