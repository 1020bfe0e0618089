// The Web Vitals of this document, observed from before it began to load.

import * as dom from "../base/dom.js";
import { parentOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { watch } from "../wait/caused_work.js";
import { nextFrame } from "../wait/settle.js";
import { elementInfo, selectorOf } from "./element_info.js";

/** Shifts count together while they follow within a second, for five at most. */
const [SHIFT_GAP, SHIFT_WINDOW] = [1000, 5000];
const [LONG_TASK, SLOW_FILE] = [50, 50];
const [SLOW_INPUT, INPUT_NOTED_WITHIN] = [104, 1000];

/** @param {string} type @returns {any[]} */
function noted(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

const pathOf = (/** @type {string} */ url) => url.replace(location.origin, "").slice(0, 100);
const ms = (/** @type {number} */ value) => `${Math.round(value)} ms`;

const LOAD_ENTRIES = ["largest-contentful-paint", "layout-shift", "longtask", "resource"];

/** @type {{observer: PerformanceObserver, entries: any[]} | null} */
let load = null;
let firstInputAt = Infinity;

export const scrollToStart = () => scrollTo({ top: 0, left: 0, behavior: "instant" });

export function watchLoad() {
  if (load || window !== top) return;
  /** @type {any[]} */
  const entries = [];
  const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
  for (const type of LOAD_ENTRIES) observer.observe({ type, buffered: true });
  load = { observer, entries };
  for (const type of ["pointerdown", "keydown"])
    addEventListener(
      type,
      (event) => event.isTrusted && (firstInputAt = Math.min(firstInputAt, event.timeStamp)),
      true,
    );
}

/** A document that may run no script has not been watched, and has only what the browser has kept. */
function entriesOfLoad() {
  watchLoad();
  const { observer, entries } = /** @type {NonNullable<typeof load>} */ (load);
  entries.push(...observer.takeRecords());
  return LOAD_ENTRIES.map((type) => entries.filter((each) => each.entryType === type));
}

export function loadQuietFor() {
  const [paints, shifts, tasks] = entriesOfLoad();
  const since = (/** @type {any[]} */ entries) =>
    performance.now() - entries.reduce((latest, each) => Math.max(latest, each.startTime + each.duration), 0);
  return { paints: since(paints), all: since([...paints, ...shifts, ...tasks]) };
}

/** This ends the watch. */
export function loadVitals() {
  const [paints, shifts, tasks, files] = entriesOfLoad();
  load?.observer.disconnect();
  const [arrival] = noted("navigation");
  // The browser takes the resizing for an emulated phone for input, and would excuse the shifts that follow.
  const unexpected = shifts.filter((each) => !each.hadRecentInput || each.startTime < firstInputAt);
  return {
    LCP: paints.length ? largestPaint(paints.at(-1), files) : undefined,
    CLS: worstShifts(unexpected),
    TTFB: { value: arrival.responseStart, detail: pathOf(location.href), element: null },
    "Long tasks": tasks.length ? longTasks(tasks) : undefined,
  };
}

/** @param {any} paint @param {any[]} files */
function largestPaint(paint, files) {
  const before = files.filter((each) => each.responseEnd <= paint.startTime && each.duration >= SLOW_FILE);
  const own = files.find((each) => each.name === paint.url);
  const slowest = own ?? before.sort((a, b) => b.duration - a.duration)[0];
  const detail = slowest ? `after ${pathOf(slowest.name)}, which took ${ms(slowest.duration)}` : "";
  return { value: paint.startTime, detail, element: elementInfo(paint.element) };
}

/** @param {any[]} shifts */
function worstShifts(shifts) {
  /** @type {any[][]} */
  const windows = [];
  for (const shift of shifts) {
    const open = windows.at(-1);
    const joins =
      open &&
      shift.startTime - open[open.length - 1].startTime < SHIFT_GAP &&
      shift.startTime - open[0].startTime < SHIFT_WINDOW;
    if (joins) open.push(shift);
    else windows.push([shift]);
  }
  const sum = (/** @type {any[]} */ some) => some.reduce((total, each) => total + each.value, 0);
  const worst = windows.sort((a, b) => sum(b) - sum(a))[0] ?? [];
  const largest = worst.toSorted((a, b) => b.value - a.value)[0];
  /** @type {any[]} */
  const sources =
    largest?.sources.filter((/** @type {any} */ each) => each.node instanceof Element && dom.isConnected(each.node)) ??
    [];
  const [moved] = sources.sort(
    (a, b) => Number(dropOf(b) > 0) - Number(dropOf(a) > 0) || a.previousRect.top - b.previousRect.top,
  );
  if (!moved) return { value: sum(worst), detail: "", element: null };
  const distance = dropOf(moved);
  const when = `at ${ms(largest.startTime)}`;
  const above = distance > 0 && elementAbove(moved.node, distance);
  return above
    ? {
        value: sum(worst),
        detail: `came or grew ${when}, and pushed ${selectorOf(moved.node)} down ${distance} px${moved.currentRect.height ? "" : " or more"}`,
        element: elementInfo(above),
      }
    : { value: sum(worst), detail: `moved ${when}`, element: elementInfo(moved.node) };
}

/** How far down it went. What left the screen has no place any more. @param {any} source */
const dropOf = ({ previousRect, currentRect }) =>
  previousRect.height ? Math.round((currentRect.height ? currentRect.top : innerHeight) - previousRect.top) : 0;

/** Of all that stands before it, the one whose height best accounts for the drop. @param {Element} element @param {number} drop */
function elementAbove(element, drop) {
  const heightOf = (/** @type {Element} */ each) => dom.getBoundingClientRect(each).height;
  const before = [];
  for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at))
    for (
      let other = dom.previousElementSibling(at);
      other && before.length < 200;
      other = dom.previousElementSibling(other)
    )
      if (isShown(other) && heightOf(other) && dom.getBoundingClientRect(other).top < dom.getBoundingClientRect(at).top)
        before.push(other);
  const misfit = (/** @type {Element} */ each) => Math.abs(heightOf(each) - drop);
  return before.filter((each) => heightOf(each) > drop * 0.75).sort((a, b) => misfit(a) - misfit(b))[0] ?? before[0];
}

/** @param {any[]} tasks */
function longTasks(tasks) {
  const detail = `${tasks.length} of them, the longest ${ms(Math.max(...tasks.map((each) => each.duration)))}`;
  return { value: tasks.reduce((total, each) => total + each.duration - LONG_TASK, 0), detail, element: null };
}

const notedInputs = () =>
  [...noted("event"), ...noted("first-input")].filter(
    (each) => each.startTime >= watch.since && (each.interactionId || each.entryType === "first-input"),
  );

/** The browser notes only slow inputs and the first, and not before the frame that follows one has been shown. */
export async function slowestInput() {
  const until = performance.now() + (navigator.userActivation.hasBeenActive ? INPUT_NOTED_WITHIN : 0);
  while (performance.now() < until && !notedInputs().some((each) => each.duration >= SLOW_INPUT)) await nextFrame();
  const [slowest] = notedInputs().sort(
    (a, b) => b.duration - a.duration || b.processingEnd - b.processingStart - (a.processingEnd - a.processingStart),
  );
  if (!slowest) return null;
  const detail = `its ${slowest.name} handlers took ${ms(slowest.processingEnd - slowest.processingStart)}`;
  return { value: slowest.duration, detail, element: elementInfo(slowest.target) };
}
