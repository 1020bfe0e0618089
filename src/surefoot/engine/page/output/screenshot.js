// What is drawn over the page for a screenshot, and taken off again.

import * as dom from "../base/dom.js";
import { plainBox } from "../base/geometry.js";
import { surfacesOf } from "../input/hit_test.js";
import { pageScroller } from "../model/states.js";
import { entries } from "../target/refs.js";
/** @import { Box } from "../base/geometry.js" */

/** @type {HTMLDivElement | undefined} */
let marks;

/** Label boxes of the viewport. @param {{text: string, box: Box}[]} labels */
export function mark(labels) {
  marks = document.createElement("div");
  marks.popover = "manual"; // The top layer is above modal dialogs too.
  marks.style.cssText = "all:initial;position:absolute;left:0;top:0;pointer-events:none";
  for (const { text, box } of labels) {
    const outline = marks.appendChild(document.createElement("div"));
    outline.style.cssText = `all:initial;position:absolute;outline:1px solid #d0005f;left:${box.left + scrollX}px;top:${box.top + scrollY}px;width:${box.right - box.left}px;height:${box.bottom - box.top}px`;
    const tag = outline.appendChild(document.createElement("div"));
    tag.style.cssText = `all:initial;position:absolute;left:-1px;top:${box.top < 12 ? 0 : -12}px;padding:0 2px;background:#d0005f;color:#fff;font:bold 11px/12px sans-serif`;
    tag.textContent = text;
  }
  dom.append(document.documentElement, marks);
  marks.showPopover();
}

export const unmark = () => marks?.remove();

export function metrics() {
  const page = pageScroller();
  return {
    x: scrollX,
    y: scrollY,
    width: innerWidth,
    height: innerHeight,
    pageWidth: dom.scrollWidth(page),
    pageHeight: dom.scrollHeight(page),
    ratio: devicePixelRatio,
  };
}

/** Where numbered elements are drawn, or null for each that is out of sight. @param {number[]} ids */
export const boxes = (ids) =>
  ids.map((id) => {
    const element = entries.get(id)?.element.deref();
    const box = element && dom.isConnected(element) && dom.getBoundingClientRect(surfacesOf(element)[0]);
    return box ? plainBox(box) : null;
  });
