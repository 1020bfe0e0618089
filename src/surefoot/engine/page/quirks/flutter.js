// Flutter draws on a canvas. It lays elements for its controls over that, but only once a screen reader has asked.

import * as dom from "../base/dom.js";

const withName = (/** @type {string} */ name) => document.getElementsByTagName(name)[0];

/** Ask for them. Says whether they have yet to come. */
export function awaitsSemantics() {
  const placeholder = withName("flt-semantics-placeholder");
  if (placeholder && !withName("flt-semantics"))
    dom.dispatchEvent(placeholder, new MouseEvent("click", { bubbles: true }));
  return Boolean(withName("flt-glass-pane")) && !withName("flt-semantics");
}

export const hasSemantics = () => Boolean(withName("flt-semantics"));

/**
 * Whether `hit` only groups other nodes. Flutter routes a press by its place, so such a node is in nobody's way.
 * @param {Element} hit @param {Element} target
 */
export const isOnlyAGroup = (hit, target) =>
  dom.matches(hit, "flt-semantics:not([role], [aria-label], [flt-tappable])") &&
  dom.closest(target, "flt-semantics") !== null;

/** The node of a box or a switch may span its whole line, of which only the start takes a tap. @param {Element} element */
export const isTappedAtItsStart = (element) => dom.matches(element, "flt-semantics[aria-checked]");
