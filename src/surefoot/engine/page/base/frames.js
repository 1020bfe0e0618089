// The frames in this document, and how their coordinates map to ours.

import * as dom from "./dom.js";
import { centreOf } from "./geometry.js";
import { withTag } from "./shadow_roots.js";
import { contains, parentOf, styleOf } from "./tree.js";
import { isShown } from "./visibility.js";
/** @import { Box } from "./geometry.js" */

/**
 * Frames are numbered apart: Python needs the element itself to learn which frame it holds.
 * @type {WeakRef<Element>[]}
 */
const frameElements = [];
/** @type {WeakMap<Element, number>} */
const frameIndexes = new WeakMap();

/** @param {Element} element */
export function frameIndex(element) {
  if (!frameIndexes.has(element)) frameIndexes.set(element, frameElements.push(new WeakRef(element)) - 1);
  return /** @type {number} */ (frameIndexes.get(element));
}

/** @param {number} index */
export const frameAt = (index) => /** @type {HTMLElement} */ (frameElements[index].deref());

export const frameElement = (/** @type {number} */ index) => frameElements[index].deref();
export const shownFrames = () =>
  withTag("iframe", "frame")
    .filter((frame) => isShown(frame) && dom.clientWidth(frame) > 1 && dom.clientHeight(frame) > 1)
    .map(frameIndex);

export const frameMark = () => ({
  name: window.name,
  path: /^https?:/.test(location.protocol) ? location.pathname : "",
});

/**
 * Map a point in a frame's own viewport to ours, through borders, padding and transforms.
 * @param {HTMLElement} frame
 * @param {number} x
 * @param {number} y
 */
export function pointInParent(frame, x, y) {
  let matrix = new DOMMatrix();
  for (let at = /** @type {Element | null} */ (frame); at; at = parentOf(at)) {
    const { transform, rotate, scale } = styleOf(at);
    const own = [
      rotate !== "none" && !rotate.includes(" ") && `rotate(${rotate})`,
      scale !== "none" && `scale(${scale.split(" ").slice(0, 2)})`,
      transform !== "none" && transform,
    ];
    matrix = new DOMMatrix(own.filter(Boolean).join(" ")).multiply(matrix);
  }
  // A linear map keeps a box's centre at the centre of its bounding box, whatever the origins and translations.
  const style = styleOf(frame);
  const dx =
    (x + dom.clientLeft(frame) + parseFloat(style.paddingLeft) - dom.offsetWidth(frame) / 2) *
    dom.currentCSSZoom(frame);
  const dy =
    (y + dom.clientTop(frame) + parseFloat(style.paddingTop) - dom.offsetHeight(frame) / 2) * dom.currentCSSZoom(frame);
  const centre = centreOf(dom.getBoundingClientRect(frame));
  return { x: centre.x + matrix.a * dx + matrix.c * dy, y: centre.y + matrix.b * dx + matrix.d * dy };
}

/**
 * Map boxes in a frame's viewport to ours.
 * @param {number} index
 * @param {Box[]} boxes
 */
export const boxesInParent = (index, boxes) =>
  boxes.map((box) => {
    const [one, other] = [
      pointInParent(frameAt(index), box.left, box.top),
      pointInParent(frameAt(index), box.right, box.bottom),
    ];
    return {
      left: Math.min(one.x, other.x),
      top: Math.min(one.y, other.y),
      right: Math.max(one.x, other.x),
      bottom: Math.max(one.y, other.y),
    };
  });

/** The shown frames in some parts of the document. @param {Element[]} roots */
export const framesIn = (roots) =>
  shownFrames().filter((index) => roots.some((root) => contains(root, frameAt(index))));
