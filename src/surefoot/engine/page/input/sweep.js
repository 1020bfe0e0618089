// Going through the lists that draw or load their rows only as one scrolls, in whichever direction they grow.

import * as dom from "../base/dom.js";
import { contentRange } from "../base/geometry.js";
import { queryAll, styleOf } from "../base/tree.js";
import { scrolls } from "../model/roles.js";
import { pageScroller } from "../model/states.js";
import { visibleText } from "../model/text.js";
import { resolve } from "../target/refs.js";
import { noteInput } from "../wait/caused_work.js";
import { changes } from "../wait/mutations.js";
import { drawn } from "../wait/settle.js";
import { scrollersInSight } from "./scroll.js";

const AXES = {
  top: { at: dom.scrollTop, size: dom.clientHeight, whole: dom.scrollHeight, end: /** @type {const} */ ("bottom") },
  left: { at: dom.scrollLeft, size: dom.clientWidth, whole: dom.scrollWidth, end: /** @type {const} */ ("right") },
};
/** @typedef {keyof typeof AXES} Axis */

/** @type {{scroller: Element, top: number, left: number, area: number, moves: Iterator<boolean>}[]} */
let lists = [];
let overCanvas = false;
/** The axes that are to be gone through a screen at a time, however full they look. */
let stepwise = { top: false, left: false };

/** @param {Element} scroller @param {Axis} axis */
const overflows = (scroller, axis) => AXES[axis].whole(scroller) > AXES[axis].size(scroller) + 8;

/** @param {Element} scroller */
const areaOf = (scroller) => dom.scrollHeight(scroller) * dom.scrollWidth(scroller);

/**
 * Whether a scroller has room that holds nothing: it draws its rows or columns as they come into sight.
 * @param {Element} scroller @param {Axis} axis
 */
function isVirtual(scroller, axis) {
  if (!overflows(scroller, axis)) return false;
  if (overCanvas || stepwise[axis]) return true;
  const { at, size, whole, end } = AXES[axis];
  const page = scroller === pageScroller();
  const origin = (page ? 0 : dom.getBoundingClientRect(scroller)[axis]) - at(scroller);
  const walker = document.createTreeWalker(page ? document.body : scroller, NodeFilter.SHOW_TEXT);
  const bands = new Set();
  const parts = axis === "left" ? 2 : 1; // A grid is seldom many screens wide.
  const band = Math.max(size(scroller) / parts, 1);
  for (let node, count = 0; (node = walker.nextNode()); count++) {
    if (count > 4000) return false;
    const box = dom.textContent(node)?.trim() && contentRange(node).getBoundingClientRect();
    if (!box || !box.height) continue;
    for (let place = box[axis]; place < box[end]; place += band) bands.add(Math.floor((place - origin) / band));
  }
  return bands.size < Math.floor(whole(scroller) / band) - parts;
}

/**
 * Scroll to both ends of one axis: a virtual list by what it has drawn, and any other straight to where more may load.
 * Yields after each move, whether the rows there are only drawn and need not be fetched.
 * @param {Element} scroller @param {Axis} axis @returns {Generator<boolean>}
 */
function* toBothEnds(scroller, axis) {
  const { at, size, whole } = AXES[axis];
  const start = at(scroller);
  // A list that opens at its end, as a chat does, grows toward its start.
  const atEnd = start > 0 && start + size(scroller) >= whole(scroller) - 2;
  for (const sign of atEnd ? [-1, 1] : [1, -1]) {
    for (;;) {
      const [before, virtual] = [at(scroller), isVirtual(scroller, axis)];
      const seen = virtual && (before - start) * sign < 0;
      dom.scrollBy(scroller, {
        [axis]: seen
          ? start - before
          : sign * (virtual ? (overCanvas ? 0.75 : 0.95) * size(scroller) : whole(scroller)),
        behavior: "instant",
      });
      if (at(scroller) === before) break;
      yield virtual && at(scroller) !== 0 && Math.abs(at(scroller)) + size(scroller) < whole(scroller) - 2;
    }
  }
}

/** @param {Element} scroller @param {Element[]} strips What moves its rows sideways, if it does not do so itself. */
function* everywhereIn(scroller, strips) {
  function* sideways() {
    if (isVirtual(scroller, "left") || !overflows(scroller, "top")) yield* toBothEnds(scroller, "left");
    for (const strip of strips) yield* toBothEnds(strip, "left");
  }
  yield* sideways();
  for (const drawnAtOnce of toBothEnds(scroller, "top")) {
    yield drawnAtOnce;
    yield* sideways();
  }
}

/** Start a search through everything that scrolls. Says how many such things there are. @param {number | null} within */
export function startSweep(within) {
  const scope = within === null ? null : resolve(within);
  const all =
    scope instanceof Element
      ? [scope, ...queryAll("*", scope)].filter((each) => scrolls(each, styleOf(each)))
      : [...scrollersInSight(), pageScroller()];
  return sweepThrough(all.filter((each) => visibleText(each, 1)));
}

/** @param {Element[]} scrollers @param {boolean} [painted] Whether they only move what is drawn on a canvas. */
export function sweepThrough(scrollers, painted = false, steps = { top: false, left: false }) {
  [overCanvas, stepwise] = [painted, steps];
  const tall = scrollers.filter((each) => overflows(each, "top"));
  const wide = scrollers.filter((each) => !tall.includes(each) && overflows(each, "left"));
  // A strip that draws only some columns has to be gone through at each stop of what scrolls around it.
  const around = new Map(
    wide.map((strip) => [strip, isVirtual(strip, "left") && tall.findLast((each) => dom.contains(each, strip))]),
  );
  const stripsIn = (/** @type {Element} */ scroller) => wide.filter((strip) => around.get(strip) === scroller);
  lists = [...tall, ...wide].map((scroller) => ({
    scroller,
    top: dom.scrollTop(scroller),
    left: dom.scrollLeft(scroller),
    area: areaOf(scroller),
    moves: around.get(scroller) ? [].values() : everywhereIn(scroller, stripsIn(scroller)),
  }));
  return lists.length;
}

/** Move every list on. `drawn` says that the next rows came at once. */
export async function sweepOn() {
  const count = changes.count;
  noteInput(); // What this move starts is no repeat of what the last one did.
  const moves = lists.map((list) => list.moves.next()).filter((move) => !move.done);
  if (moves.length) await drawn();
  return { moved: moves.length > 0, drawn: moves.every((move) => move.value) && changes.count > count && !overCanvas };
}

/** Put the lists back where they stood, but for those that may have brought up what was `found`. @param {boolean} found */
export function endSweep(found) {
  for (const { scroller, top, left, area } of lists.splice(0)) {
    const fixed = areaOf(scroller) === area && !isVirtual(scroller, "top") && !isVirtual(scroller, "left");
    if (!found || fixed) dom.scrollTo(scroller, { top, left, behavior: "instant" });
  }
}
