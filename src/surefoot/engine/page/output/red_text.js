// Complaints that no markup names: red words, beside a field or saying that something is wrong.

import * as dom from "../base/dom.js";
import { isRed } from "../base/paint.js";
import { closest, isElement, isText, parentOf, styleOf, walk } from "../base/tree.js";
import { isShown } from "../base/visibility.js";

const FIELDS = "input:not([type=hidden], [type=submit], [type=button]), select, textarea";
const NO_MESSAGE = "a, button, label, option, script, style";
const OBJECTS = /\b(must|required|invalid|already|cannot|not|errors?|failed|missing|wrong|incorrect|too|please)\b/i;
const MOST_NODES = 5000;

/** The elements that hold words in red. */
export function redTexts() {
  /** @type {Set<Element>} */
  const found = new Set();
  let seen = 0;
  const enter = (/** @type {Node} */ node) => {
    if (isElement(node)) return !dom.matches(node, NO_MESSAGE);
    const holder = isText(node) && /\p{L}{2}/u.test(node.data) && parentOf(node);
    if (holder && isRed(styleOf(holder).color) && isShown(holder)) found.add(holder);
  };
  if (document.body) walk(document.body, enter, () => ++seen > MOST_NODES);
  return [...found];
}

/** Some sites also confirm in red, so its colour is not enough. @param {Element} text @param {Element} form */
export function objects(text, form) {
  const line = closest(text, (each) => dom.querySelector(each, FIELDS) !== null);
  const ofOneField = line !== form && line !== null && dom.contains(form, line) && fieldsIn(line).length === 1;
  let before = dom.previousElementSibling(text);
  while (before && dom.localName(before) === "br") before = dom.previousElementSibling(before);
  return ofOneField || (before !== null && dom.matches(before, FIELDS)) || OBJECTS.test(dom.textContent(text) ?? "");
}

/** What tells a form from the next one of a wizard. @param {Element} form */
export const signatureOf = (form) => `form of ${fieldsIn(form).map((each) => dom.getAttribute(each, "name"))}`;

/** @param {Element} holder */
const fieldsIn = (holder) => [...dom.querySelectorAll(holder, FIELDS)];
