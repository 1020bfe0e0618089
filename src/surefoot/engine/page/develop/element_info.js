// How an audit names an element: by a ref, and as the site's own code would.

import * as dom from "../base/dom.js";
import { parentOf } from "../base/tree.js";
import { attribute, clip } from "../model/text.js";
import { controlFor } from "../target/refs.js";

/** @typedef {{rule: string, severity: string, problem: string, detail: string, element: object | null}} Fault */

/** @param {Element} element */
export function selectorOf(element) {
  const [id, name] = [attribute(element, "id"), attribute(element, "name")];
  const classes = [...dom.classList(element)].slice(0, 2).map((each) => `.${each}`);
  return clip(dom.localName(element) + (id ? `#${id}` : classes.join("") || (name && `[name=${name}]`)), 60);
}

/** Its path from the root, which a change of classes leaves as it is. @param {Element} element @returns {string} */
export function placeOf(element) {
  let nth = 0;
  for (let at = dom.previousElementSibling(element); at; at = dom.previousElementSibling(at))
    nth += Number(dom.localName(at) === dom.localName(element));
  const parent = parentOf(element);
  return `${parent ? placeOf(parent) : ""}/${dom.localName(element)}${nth || ""}`;
}

/** @param {Node | null | undefined} node */
export function elementInfo(node) {
  const element = node instanceof Element ? node : node && parentOf(node);
  if (!element || !dom.isConnected(element)) return null;
  return { control: controlFor(element), selector: selectorOf(element), place: placeOf(element) };
}
