// Scrolling the page or a panel in it.

import * as dom from "../base/dom.js";
import { frameIndex } from "../base/frames.js";
import { shareOfViewport, viewportBox } from "../base/geometry.js";
import { closest, contains, isFrame, styleOf } from "../base/tree.js";
import { isSeen } from "../model/lines.js";
import { surveyLayers } from "../model/overlays.js";
import { isListScroller, scrolls } from "../model/roles.js";
import { Scan } from "../model/scan.js";
import { pageScroller } from "../model/states.js";
import { resolve } from "../target/refs.js";
import { surfacesOf } from "./hit_test.js";

/** The visible scrollers, largest first. */
export function scrollersInSight() {
  const { always, backdrop } = surveyLayers();
  const { lines } = new Scan(document.documentElement, { window: viewportBox(), always, backdrop });
  const seen = lines
    .flatMap((line) => line.parts.filter(isSeen))
    .filter(({ role, behind }) => /^(scroller|listbox)$/.test(role) && !behind);
  return seen.map(({ element }) => element).sort((a, b) => shareOfViewport(b) - shareOfViewport(a));
}

/** What "scroll down" means with no target: the page, or in an application or a modal its largest panel. */
function mainScroller() {
  const page = pageScroller();
  return dom.scrollHeight(page) > dom.clientHeight(page) + 8 && !surveyLayers().modal
    ? page
    : (scrollersInSight()[0] ?? page);
}

/** @param {Element} scroller @param {string} direction @param {number | null} pixels */
function scrollOne(scroller, direction, pixels) {
  const before = [dom.scrollLeft(scroller), dom.scrollTop(scroller)];
  const sideways = direction === "left" || direction === "right";
  const sign = /^(up|top|left)$/.test(direction) ? -1 : 1;
  // A little of the last screen stays in sight, since a sticky header may hide the start of the next.
  const distance = /^(top|bottom)$/.test(direction)
    ? dom.scrollHeight(scroller)
    : (pixels ?? 0.9 * (sideways ? dom.clientWidth(scroller) : dom.clientHeight(scroller)));
  dom.scrollBy(scroller, { [sideways ? "left" : "top"]: sign * distance, behavior: "instant" });
  const left = sideways
    ? dom.scrollWidth(scroller) - dom.clientWidth(scroller) - dom.scrollLeft(scroller)
    : dom.scrollHeight(scroller) - dom.clientHeight(scroller) - dom.scrollTop(scroller);
  const atEnd = sign < 0 ? (sideways ? dom.scrollLeft(scroller) : dom.scrollTop(scroller)) === 0 : left < 2;
  return { moved: before[0] !== dom.scrollLeft(scroller) || before[1] !== dom.scrollTop(scroller), atEnd };
}

/**
 * Scroll a panel, or with no direction bring an element into view.
 * @param {number | null} id
 * @param {string | null} direction
 * @param {number | null} pixels
 */
export function scrollTarget(id, direction, pixels) {
  const target = id === null ? mainScroller() : resolve(id);
  if (!(target instanceof Element)) return target;
  if (isFrame(target) && direction) return { frame: frameIndex(target) };
  const canScroll = (/** @type {Element} */ each) =>
    scrolls(each, styleOf(each)) || (each === target && isListScroller(each));
  if (id !== null && !direction && !canScroll(target)) {
    dom.scrollIntoView(surfacesOf(target)[0] ?? target, { block: "center", inline: "nearest", behavior: "instant" });
    return { moved: true, atEnd: false };
  }
  const inside = id !== null && !canScroll(target) ? scrollersInSight().find((each) => contains(target, each)) : null;
  return scrollOne(
    inside ?? (id === null ? target : closest(target, canScroll)) ?? pageScroller(),
    direction ?? "down",
    pixels,
  );
}
