/** @file Making elements. Text only ever goes in as text, never as markup. */

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {Node | string | undefined | false} Child */

/**
 * Sets attributes, and removes those that are `undefined` or `false`.
 * @param {Element} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
}

/**
 * Replaces an element's children, leaving out those that are `undefined` or `false`.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const fragment = new DocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  element.replaceChildren(fragment);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  set(element, attributes);
  fill(element, children.flat());
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  fill(element, children.flat());
  return element;
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {...Child} children
 * @returns {HTMLButtonElement}
 */
export function button(attributes, action, ...children) {
  const element = html("button", { type: "button", ...attributes }, children);
  element.addEventListener("click", action);
  return element;
}
