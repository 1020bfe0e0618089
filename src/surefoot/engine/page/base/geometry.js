// Boxes, in the coordinates of this document's viewport.

import * as dom from "./dom.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

export const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

export const viewportBox = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** @param {Box} a @param {Box} b @returns {Box} */
export const intersect = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @param {Box} box */
export const isEmpty = (box) => box.right - box.left < 1 || box.bottom - box.top < 1;

/** @param {Box} a @param {Box} b */
export const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {Box} box */
export const centreOf = (box) => ({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });

/** @param {Box} box @returns {Box} */
export const plainBox = ({ left, top, right, bottom }) => ({ left, top, right, bottom });

/** How much of the viewport an element takes, from 0 to 1. @param {Element} element */
export function shareOfViewport(element) {
  const box = intersect(dom.getBoundingClientRect(element), viewportBox());
  return isEmpty(box) ? 0 : ((box.right - box.left) * (box.bottom - box.top)) / (innerWidth * innerHeight);
}

/** @param {Node} node */
export function contentRange(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range;
}

/**
 * The part of a long text that lies in `box`.
 * @param {Text} node
 * @param {Box} box
 */
export function textWithin(node, box) {
  const range = contentRange(node);
  const whole = range.getBoundingClientRect();
  if (whole.height && !overlaps(whole, box)) return "";
  if (node.length < 500) return node.data;
  /** The first offset whose line starts below `y`. @param {number} y */
  const offsetAt = (y) => {
    let [low, high] = [0, node.length];
    while (high - low > 8) {
      const middle = (low + high) >> 1;
      range.setStart(node, middle);
      range.setEnd(node, middle + 4);
      if (range.getBoundingClientRect().bottom > y) high = middle;
      else low = middle;
    }
    return low;
  };
  const start = whole.top < box.top ? offsetAt(box.top) : 0;
  const end = whole.bottom > box.bottom ? offsetAt(box.bottom) : node.length;
  return (start ? "…" : "") + node.data.slice(start, end).toWellFormed() + (end < node.length ? "…" : "");
}
