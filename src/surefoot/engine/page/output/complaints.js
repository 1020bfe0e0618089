// Complaints that no markup names as errors: red words beside a field, and messages that say that something is wrong.

import * as dom from "../base/dom.js";
import { isRed } from "../base/paint.js";
import { closest, isElement, isText, parentOf, styleOf, walk } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { speaking, wordsOf } from "./notices.js";

const FIELDS = "input:not([type=hidden], [type=submit], [type=button]), select, textarea";
const NO_MESSAGE = "a, button, label, option, script, style";
const OBJECTS = /\b(must|required|invalid|already|cannot|not|errors?|failed|missing|wrong|incorrect|too|please)\b/i;
const MESSAGES = "[role=alert], [id*=warn i], [class*=warn i], [class*=message i], [class*=alert i], [class*=notice i]";
const REFUSES =
  /\b(must|is required|invalid|already (exists|in use|taken)|cannot|could not|failed|not (been )?(saved|created|updated|added))\b/i;
const MOST_NODES = 5000;

/** Words in red, and messages that refuse in so many words. */
export const suspectTexts = () => [...refusals(), ...redTexts()];

export const refusals = () => speaking(MESSAGES).filter((each) => REFUSES.test(wordsOf(each)));

function redTexts() {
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
  const words = wordsOf(text);
  return ofOneField || (before !== null && dom.matches(before, FIELDS)) || OBJECTS.test(words) || REFUSES.test(words);
}

/** What tells a form from the next one of a wizard. @param {Element} form */
export const signatureOf = (form) => fieldsIn(form).map((each) => `field ${dom.getAttribute(each, "name")}`);

/** Whether most of a form's fields are among those that were sent. @param {Element} form @param {string[]} sent */
export function cameBack(form, sent) {
  const names = signatureOf(form);
  return names.filter((each) => sent.includes(each)).length > 0.7 * names.length;
}

/** @param {Element} holder */
const fieldsIn = (holder) => [...dom.querySelectorAll(holder, FIELDS)];
