// The text on screen and where it is drawn, so that secrets can be covered in a picture. No secret is sent to the page.

import * as dom from "../base/dom.js";
import { frameAt, shownFrames } from "../base/frames.js";
import { centreOf, contentRange, intersect, isEmpty, overlaps, plainBox } from "../base/geometry.js";
import { closest, contains, isElement, isText, parentOf, styleOf, walk } from "../base/tree.js";
import { generatedText, mayGenerate } from "../model/generated_text.js";
/** @import { Box } from "../base/geometry.js" */

/** A secret that begins just out of sight has to be recognised too. */
const MARGIN = 200;

/** What the latest `shownTexts` gave the text of. @type {(Text | Element)[]} */
let sources = [];

/** @param {boolean} wholePage */
export function shownTexts(wholePage) {
  const near = { left: -MARGIN, top: -MARGIN, right: innerWidth + MARGIN, bottom: innerHeight + MARGIN };
  const shows = (/** @type {Box} */ box) => box.right > box.left && (wholePage || overlaps(box, near));
  /** @type {string[]} */
  const texts = [];
  sources = [];
  walk(document, (node) => {
    if (isText(node) && node.data.trim() && shows(contentRange(node).getBoundingClientRect())) {
      texts.push(node.data);
      sources.push(node);
    }
    if (!isElement(node)) return;
    const text = ownText(node);
    if (text && shows(dom.getBoundingClientRect(node))) {
      texts.push(text);
      sources.push(node);
    }
    return styleOf(node).display !== "none";
  });
  const frames = shownFrames();
  const frameBoxes = frames.map((index) => plainBox(dom.getBoundingClientRect(frameAt(index))));
  const { offsetLeft, offsetTop, scale } = /** @type {VisualViewport} */ (visualViewport);
  return { texts, frames, frameBoxes, lens: [offsetLeft, offsetTop, scale * devicePixelRatio] };
}

/** What an element draws that is in no text node. @param {Element} element */
function ownText(element) {
  if (element instanceof HTMLInputElement && /^(password|checkbox|radio)$/.test(element.type)) return "";
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
    return element.value || element.placeholder;
  if (element instanceof HTMLSelectElement) {
    const drawn = element.multiple || element.size > 1 ? element.options : element.selectedOptions;
    return [...drawn].map((each) => each.label).join("\n");
  }
  return mayGenerate(element) ? generatedText(element, "::before") + generatedText(element, "::after") : "";
}

/** Where parts of those texts can be seen. Each is a text's index, a start and an end. @param {number[][]} parts */
export const boxesOfTexts = (parts) =>
  parts.flatMap(([index, start, end]) => {
    const source = sources[index];
    if (!source) return [];
    if (!isText(source)) return inSight(dom.getBoundingClientRect(source), source);
    const range = contentRange(source);
    // Python counts characters, and a range counts UTF-16 units.
    const offset = (/** @type {number} */ count) => [...source.data].slice(0, count).join("").length;
    range.setStart(source, offset(start));
    range.setEnd(source, offset(end));
    return [...range.getClientRects()].flatMap((box) => inSight(box, parentOf(source)));
  });

/** A cover must not hide what lies over its secret, such as a CAPTCHA. @param {Box} whole @param {Element | null} holder */
function inSight(whole, holder) {
  let boxes = [plainBox(whole)];
  const { x, y } = centreOf(whole);
  for (const at of [whole.left + 1, x, whole.right - 1]) {
    const stack = document.elementsFromPoint(at, y);
    for (const over of stack.slice(0, Math.max(0, holder ? stack.indexOf(holder) : 0)))
      if (isOpaque(over) && !contains(/** @type {Element} */ (holder), over))
        boxes = boxes.flatMap((box) => without(box, dom.getBoundingClientRect(over)));
  }
  return boxes;
}

/** Whether nothing shows through any part of its box. @param {Element} element */
function isOpaque(element) {
  const { backgroundColor, display } = styleOf(element);
  const box = dom.getBoundingClientRect(element);
  const spoils = (/** @type {Element} */ each) => {
    const { opacity, overflow, clipPath } = styleOf(each);
    const clips = overflow !== "visible" && without(box, dom.getBoundingClientRect(each)).length > 0;
    return opacity !== "1" || clipPath !== "none" || (clips && !dom.matches(each, "html, body"));
  };
  return backgroundColor.startsWith("rgb(") && display !== "inline" && !closest(element, spoils);
}

/** @param {Box} box @param {Box} hole @returns {Box[]} */
function without(box, hole) {
  const common = intersect(box, hole);
  if (isEmpty(common)) return [plainBox(box)];
  const { left, top, right, bottom } = box;
  return [
    { left, top, right, bottom: common.top },
    { left, top: common.bottom, right, bottom },
    { ...common, left, right: common.left },
    { ...common, left: common.right, right },
  ].filter((each) => !isEmpty(each));
}
