// Scrolling the page or a panel in it.

import * as dom from "./dom.js";
import { frameIndex } from "./frames.js";
import { contentRange, shareOfViewport, viewportBox } from "./geometry.js";
import { surfacesOf } from "./hit_test.js";
import { isSeen } from "./lines.js";
import { changes } from "./mutations.js";
import { surveyLayers } from "./overlays.js";
import { resolve } from "./refs.js";
import { isListScroller, scrolls } from "./roles.js";
import { Scan } from "./scan.js";
import { drawn } from "./settle.js";
import { pageScroller } from "./states.js";
import { visibleText } from "./text.js";
import { closest, contains, isFrame, queryAll } from "./tree.js";

/** The visible scrollers, largest first. */
function scrollersInSight() {
  const { always, backdrop } = surveyLayers();
  const { lines } = new Scan(document.documentElement, { window: viewportBox(), always, backdrop });
  const seen = lines
    .flatMap((line) => line.parts.filter(isSeen))
    .filter(({ role, behind }) => role === "scroller" && !behind);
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
    scrolls(each, getComputedStyle(each)) || (each === target && isListScroller(each));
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

/**
 * The lists that a search is going through, and where each stood.
 * @type {{scroller: Element, top: number, height: number, started: boolean}[]}
 */
let sweep = [];

/**
 * Whether a scroller has room that holds nothing: it draws its rows as they come into sight.
 * @param {Element} scroller
 */
function isVirtual(scroller) {
  const page = scroller === pageScroller();
  const origin = page ? -scrollY : dom.getBoundingClientRect(scroller).top - dom.scrollTop(scroller);
  const walker = document.createTreeWalker(page ? document.body : scroller, NodeFilter.SHOW_TEXT);
  const bands = new Set();
  const height = Math.max(dom.clientHeight(scroller), 1);
  for (let node, count = 0; (node = walker.nextNode()); count++) {
    if (count > 4000) return false;
    const box = dom.textContent(node)?.trim() && contentRange(node).getBoundingClientRect();
    if (!box || !box.height) continue;
    for (let y = box.top; y < box.bottom; y += height) bands.add(Math.floor((y - origin) / height));
  }
  return bands.size < Math.floor(dom.scrollHeight(scroller) / height) - 1;
}

/**
 * Start a search through everything that scrolls. Says how many such things there are.
 * @param {number | null} within
 */
export function startSweep(within) {
  const scope = within === null ? null : resolve(within);
  const all =
    scope instanceof Element
      ? [scope, ...queryAll("*", scope)].filter((each) => scrolls(each, getComputedStyle(each)))
      : [...scrollersInSight(), pageScroller()];
  sweep = all
    .filter((each) => dom.scrollHeight(each) > dom.clientHeight(each) + 8 && visibleText(each, 1))
    .map((scroller) => ({
      scroller,
      top: dom.scrollTop(scroller),
      height: dom.scrollHeight(scroller),
      started: false,
    }));
  return sweep.length;
}

/**
 * Move every list on: a virtual one by what it has drawn, any other straight to its end, where more may load. `drawn`
 * says that the next rows came at once.
 */
export async function sweepOn() {
  let moved = false;
  let drawing = true;
  for (const list of sweep) {
    const { scroller } = list;
    const before = dom.scrollTop(scroller);
    const virtual = isVirtual(scroller);
    const restart = virtual && !list.started && before > 0;
    dom.scrollTo(scroller, {
      top: restart ? 0 : virtual ? before + 0.95 * dom.clientHeight(scroller) : dom.scrollHeight(scroller),
      behavior: "instant",
    });
    list.started = true;
    moved ||= dom.scrollTop(scroller) !== before;
    drawing &&=
      dom.scrollTop(scroller) === before ||
      (virtual && dom.scrollTop(scroller) + dom.clientHeight(scroller) < dom.scrollHeight(scroller) - 2);
  }
  if (moved) await drawn();
  return { moved, drawn: drawing && changes.count > 0 };
}

/**
 * Put the lists back where they stood, but for those that may have brought up what was `found`.
 * @param {boolean} found
 */
export function endSweep(found) {
  for (const { scroller, top, height } of sweep.splice(0)) {
    if (!found || (dom.scrollHeight(scroller) === height && !isVirtual(scroller)))
      dom.scrollTo(scroller, { top, behavior: "instant" });
  }
}
