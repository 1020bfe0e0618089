// The document's shadow roots, open and closed, and queries that go through them.

import { ARRIVED_LATE } from "./channel.js";
import * as dom from "./dom.js";
import { closedRoots, forThisPass, shadowOf } from "./tree.js";

/** Observers and `getAnimations` stop at shadow roots, so each is kept on file. @type {Set<WeakRef<ShadowRoot>>} */
const shadowRoots = new Set();
const filedRoots = new WeakSet();
/** @type {((root: ShadowRoot) => void)[]} */
export const newRootListeners = [];

/** @param {ShadowRoot} root */
export function fileRoot(root) {
  if (filedRoots.has(root)) return;
  filedRoots.add(root);
  shadowRoots.add(new WeakRef(root));
  if (root.mode === "closed") closedRoots.set(root.host, root);
  for (const listener of newRootListeners) listener(root);
}

/** The document and every shadow root in it. */
export function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const held of shadowRoots) {
    const root = held.deref();
    if (!root) shadowRoots.delete(held);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}

/** Like `queryAll` on the document, at a cost that does not grow with the page. @param {string} selector */
export const queryKnown = (selector) => allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);

const markedByRoot = forThisPass(() => /** @type {Map<ParentNode, Element[]>} */ (new Map()));

/** The elements whose attributes may make them more than their tags. Finding them means a walk of the whole page. */
export const markedElements = () =>
  allRoots().flatMap((root) => {
    const found = markedByRoot().get(root) ?? [
      ...root.querySelectorAll("[role], [aria-modal], [popover], [contenteditable]"),
    ];
    markedByRoot().set(root, found);
    return found;
  });

/**
 * Every element with one of these tags. The browser keeps the document's lists, so they cost nothing to ask for again.
 * @param {...string} tags
 */
export function withTag(...tags) {
  const inRoots = allRoots()
    .slice(1)
    .flatMap((root) => [...root.querySelectorAll(tags.map(CSS.escape).join())]);
  return tags
    .map((tag) => /** @type {Element[]} */ (Array.prototype.slice.call(document.getElementsByTagName(tag))))
    .flat()
    .concat(inRoots);
}

/** @type {Element | undefined} */
let scout;
performance.addEventListener(`${CHANNEL}:scout`, (event) => {
  scout = /** @type {Element} */ (/** @type {FocusEvent} */ (event).relatedTarget);
});
performance.addEventListener(`${CHANNEL}:root`, (event) => {
  const root = dom.parentNode(scout);
  if (!(root instanceof ShadowRoot)) return;
  dom.remove(scout);
  event.preventDefault();
  fileRoot(root);
});

// Closed roots that the parser made, or that were made before we arrived, show only through CDP.
/** @type {Element[]} */
export const suspectedHosts = [];
const everSuspected = new WeakSet();

/** @param {Element} element @param {DOMRect} box */
export function noticeRoot(element, box) {
  const root = shadowOf(element);
  if (root) return fileRoot(root);
  const custom = dom.localName(element).includes("-");
  const hollow =
    !dom.firstElementChild(element) && box.height > 8 && box.width > 30 && (custom || dom.localName(element) === "div");
  if (everSuspected.has(element) || !((custom && ARRIVED_LATE) || (hollow && !dom.textContent(element)?.trim())))
    return;
  everSuspected.add(element);
  suspectedHosts.push(element);
}

export const suspectedHost = () => suspectedHosts.pop();
