// What an action did to the document: whether anything changed, and what text showed itself, however briefly.

import { SCRIPTLESS } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { fold, labelKey, squash } from "../base/folding.js";
import { holding } from "../base/phrases.js";
import { allRoots, newRootListeners } from "../base/shadow_roots.js";
import { closest, hasMoreChildren, isElement, parentOf } from "../base/tree.js";
import { isFaded, isShown } from "../base/visibility.js";
import { isEditable, NATIVE_FIELDS, OPTION_ROLES } from "../model/roles.js";
import { visibleText } from "../model/text.js";
import { noteBusySigns } from "./busy.js";
import { watch } from "./caused_work.js";

/** "Saving…", or a stopwatch: "0.3s". */
const PROGRESS = /(…|\.\.\.)$|^loading$|(^|[|/] ?)\d+\.\ds$/i;
const LONGEST_MESSAGE = 240;
const MOST_MESSAGES = 60;
const MOST_RECORDS = 500;
const STATES = /^(hidden|open|src|value|checked|aria-(checked|selected|pressed|expanded|hidden|valuenow))$/;

export const changes = {
  /** Mutations that background work does not account for. */
  count: 0,
  last: 0,
  /** When the document last changed what it says, and not only how it looks. */
  said: 0,
  /** Whether several fields were put in at once. */
  redrew: false,
  /** Short texts that were visible at some moment, with the element that held each. @type {Map<string, Element>} */
  messages: new Map(),
  /** Those of the messages that were written, not just restyled. @type {Set<string>} */
  written: new Set(),
  /** The latest nodes that were put in or rewritten. @type {Node[]} */
  fresh: [],
  disregarded: new WeakSet(),
  /** @type {Set<() => void>} */
  waiters: new Set(),
};

/** For an element that came as one of several, all of them. If they all go again, they were a page and no message. @type {WeakMap<Element, Element[]>} */
const drawnWith = new WeakMap();

const changeObserver = new MutationObserver((records) => {
  for (const waiter of changes.waiters) waiter();
  if (!watch.open || watch.inBackground) return;
  changes.count += records.length;
  changes.last = performance.now();
  if (records.some(saysSomething)) changes.said = changes.last;
  records.slice(0, MOST_RECORDS).forEach(noteBusySigns);
  const written = (/** @type {MutationRecord} */ each) =>
    each.type === "characterData" ? [each.target] : [...each.addedNodes];
  changes.fresh = [...changes.fresh, ...records.slice(0, MOST_RECORDS).flatMap(written)].slice(-MOST_RECORDS);
  changes.redrew ||= watch.wrote && records.slice(0, MOST_RECORDS).flatMap(fieldsAddedBy).length > 1;
  for (const record of records.slice(0, MOST_MESSAGES)) {
    const added = [...record.addedNodes];
    const elements = added.filter(isElement);
    if (elements.length > 2) for (const each of elements.slice(0, 5)) drawnWith.set(each, elements);
    if (record.type === "childList") for (const node of added.slice(0, 5)) noteMessage(node, true);
    else noteMessage(record.target, record.type === "characterData");
  }
});

/** @param {MutationRecord} record */
function saysSomething({ type, attributeName, addedNodes, removedNodes }) {
  if (type !== "childList") return type === "characterData" || STATES.test(attributeName ?? "");
  const speaks = (/** @type {Node} */ node) => !(node instanceof HTMLStyleElement) && dom.textContent(node)?.trim();
  return [...addedNodes].some(speaks) || [...removedNodes].some(speaks);
}

/** @param {MutationRecord} record */
const fieldsAddedBy = ({ addedNodes }) =>
  [...addedNodes]
    .filter(isElement)
    .flatMap((each) => [each, ...dom.querySelectorAll(each, NATIVE_FIELDS)])
    .filter((each) => dom.matches(each, NATIVE_FIELDS));

let observing = false;
const EVERY_CHANGE = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };

/** @param {Document | ShadowRoot} root */
function observeChangesIn(root) {
  if (observing) changeObserver.observe(root, EVERY_CHANGE);
}
newRootListeners.push(observeChangesIn);

export function startObserving() {
  if (observing) return;
  observing = true;
  allRoots().forEach(observeChangesIn);
}

export function stopObserving() {
  observing = false;
  changeObserver.disconnect();
}

/** @param {Node} node @param {boolean} written */
function noteMessage(node, written) {
  if (changes.messages.size >= MOST_MESSAGES) return;
  const element = isElement(node) ? node : parentOf(node);
  if (!element || !dom.isConnected(element) || hasMoreChildren(element, 8)) return;
  if (element === document.body || element === document.documentElement || closest(element, isEditable)) return;
  const lines = visibleText(element, LONGEST_MESSAGE);
  const text = squash(lines);
  if (
    !text ||
    text.length > LONGEST_MESSAGE ||
    lines.split("\n").length > 4 ||
    dom.querySelector(element, NATIVE_FIELDS)
  )
    return;
  changes.messages.set(text, element);
  if (written) changes.written.add(text);
}

/** The messages of this watch: those that have gone again, and those that were written and still stand. */
export function reportMessages() {
  const withoutDigits = (/** @type {string} */ text) => text.replace(/[\d.,:]+/g, "");
  /** @type {string[]} */
  const gone = [];
  /** @type {string[]} */
  const standing = [];
  for (const [text, element] of changes.messages) {
    if (dom.closest(element, "[role=option]") || changes.disregarded.has(dom.closest(element, OPTION_ROLES) ?? element))
      continue;
    const now = isShown(element) && !isFaded(element) ? squash(visibleText(element, 2 * LONGEST_MESSAGE)) : "";
    if (now.includes(text)) {
      if (changes.written.has(text)) standing.push(text);
    } else if (now && !changes.written.has(text)) continue;
    else if (!changes.written.has(text) && !dom.isConnected(element))
      continue; // It was restyled on its way out.
    else if (drawnWith.get(element)?.every((each) => !dom.isConnected(each))) continue;
    else if (withoutDigits(now) !== withoutDigits(text) && !PROGRESS.test(text)) gone.push(text);
  }
  // A page that is drawn anew says the same in other elements.
  const page = gone.length ? labelKey(dom.innerText(document.body) ?? "") : "";
  return { gone: gone.filter((text) => !page.includes(labelKey(text))), standing };
}

/** Whether this watch has put some text on the page, where it still is. @param {string} text */
export const showsAnew = (text) =>
  changes.fresh.some((node) => dom.isConnected(node) && fold(visibleText(node)).includes(fold(text)));

/** Whether the page has a text anywhere but in some earlier messages. @param {string} text @param {string[]} messages */
export const saysBesides = (text, messages) =>
  [
    ...changes.fresh.filter((node) => dom.isConnected(node)).map((node) => visibleText(node)),
    messages.reduce((rest, each) => rest.replaceAll(fold(each), "\n"), fold(visibleText(document.body))),
  ].some((each) => holding(each, fold(text)) === "whole");

/** Text that we brought up ourselves, such as a dropdown's options, is no message. @param {Element[]} elements */
export function disregard(elements) {
  for (const element of elements)
    closest(element, (each) => changes.disregarded.has(each) || !changes.disregarded.add(each));
}

/** Resolves at the next mutation, or after `limit` ms for the changes that no observer sees. @param {number} limit */
export const nextChange = (limit) =>
  new Promise((resolve) => {
    if (SCRIPTLESS) return resolve(null);
    const done = () => {
      changes.waiters.delete(done);
      clearTimeout(timer);
      if (!watch.open && !changes.waiters.size) stopObserving();
      resolve(null);
    };
    const timer = setTimeout(done, limit);
    changes.waiters.add(done);
    startObserving();
  });
