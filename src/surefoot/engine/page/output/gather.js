// Collecting a whole table or list, of which only a part may be drawn at a time.

import * as dom from "../base/dom.js";
import { framesIn } from "../base/frames.js";
import { contentRange } from "../base/geometry.js";
import { closest, parentOf, queryAll, styleOf } from "../base/tree.js";
import { sweepThrough } from "../input/sweep.js";
import { isBoldRow } from "../model/emphasis.js";
import { mainList } from "../model/lists.js";
import { surveyLayers } from "../model/overlays.js";
import { LOOK, rowsIn } from "../model/records.js";
import { scrolls } from "../model/roles.js";
import { pageScroller } from "../model/states.js";
import { despiteHover } from "../target/holders.js";
import { resolve } from "../target/refs.js";
import { regionOf } from "../target/regions.js";
/** @import { Fields, Row } from "../model/records.js" */

/** @type {Element[]} */
let scope = [];
/** @type {Element | undefined} */
let list;
/** By their places in the list. @type {Map<number, {row: Element, record: Fields}>} */
let gathered = new Map();
/** @type {{row: Element, record: Fields}[]} */
let drawnLast = [];
/** Whether a row that was gathered has since gone, or been given to another record. */
let recycles = false;

/** Choose the main table or list, and say how much it has. @param {number | null} within */
export function chooseList(within) {
  const root = within === null ? (surveyLayers().modal ?? document.body) : resolve(within);
  if (root && !(root instanceof Element)) return root;
  scope = !root ? [] : within === null ? [root] : regionOf(root);
  const main = mainList(scope);
  [list, gathered, drawnLast, recycles] = [main?.element, new Map(), [], false];
  return { weight: main?.weight ?? 0, frames: framesIn(scope) };
}

/** What scrolls the chosen list: in it, over it as for a canvas, or around it. */
export function sweepList() {
  if (!list) return 0;
  const canScroll = (/** @type {Element} */ each) => scrolls(each, styleOf(each));
  const canvas = dom.closest(list, "canvas");
  let depth = 0;
  const frame = canvas ? closest(canvas, (each) => depth++ < 5 && queryAll("div", each).some(canScroll)) : list;
  const inner = frame ? [frame, ...queryAll("div, ul, tbody", frame)].filter(canScroll) : [];
  const goesDown = (/** @type {Element} */ each) => dom.scrollHeight(each) > dom.clientHeight(each) + 8;
  const own = inner.filter(
    (each) =>
      dom.clientHeight(each) > 30 &&
      (canvas || rowsIn(/** @type {Element} */ (list)).filter(({ row }) => dom.contains(each, row)).length > 1),
  );
  const outer = closest(parentOf(list), (each) => canScroll(each) && goesDown(each)) ?? pageScroller();
  return sweepThrough(own.some(goesDown) || canvas ? own : [...own, outer], Boolean(canvas));
}

/** @param {Fields} record */
const wordsOf = (record) => Object.values(record).join("\n");

/** @param {Element} row */
const indexOf = (row) =>
  ["aria-rowindex", "aria-posinset", "data-index"]
    .map((name) => dom.getAttribute(row, name) ?? "")
    .find((each) => /^\d+$/.test(each));

/** A row's own number, or else how far down it is in all that scrolls. @param {Element} row */
function placeInList(row) {
  if (indexOf(row)) return Number(indexOf(row));
  const boxless = styleOf(row).display === "contents";
  const { top, left } = boxless
    ? { top: contentRange(row).getBoundingClientRect().top, left: 0 }
    : dom.getBoundingClientRect(row);
  let scrolled = 0;
  closest(parentOf(row), (each) => void (scrolled += dom.scrollTop(each)));
  return Math.round(top + scrolled) + Math.round(left) / 1e5;
}

function drawnRows() {
  if (!dom.isConnected(list)) list = mainList(scope.filter(dom.isConnected))?.element;
  const read = (/** @type {Row} */ { row, record }) => despiteHover(row, "record", record);
  return (list ? rowsIn(list) : []).map((each) => ({
    row: each.row,
    record: { ...read(each), ...(isBoldRow(each.row) && { [LOOK]: "bold" }) },
  }));
}

/** Add the rows that are drawn now. A grid that draws only some columns gives a row in several passes. */
export function gatherRows() {
  const drawn = drawnRows();
  const now = new Map(drawn.map(({ row, record }) => [row, wordsOf(record)]));
  const same = (/** @type {{row: Element, record: Fields}} */ { row, record }) => now.get(row) === wordsOf(record);
  recycles ||= !drawnLast.every(same);
  if (!recycles) gathered.clear();
  for (const { row, record } of drawn) {
    const place = placeInList(row);
    // A list that measures its rows as it draws them moves them a little.
    const moved = (/** @type {number} */ from) => !indexOf(row) && Math.abs(from - place) < dom.clientHeight(row) / 2;
    const earlier =
      recycles && [...gathered].find(([from, each]) => moved(from) && wordsOf(each.record) === now.get(row));
    if (earlier) gathered.delete(earlier[0]);
    gathered.set(place, { row, record: { ...gathered.get(place)?.record, ...record } });
  }
  drawnLast = drawn;
}

/** All the records, in order. */
export function gatheredRows() {
  const rows = recycles ? [...gathered].sort(([a], [b]) => a - b).map(([, each]) => each) : drawnLast;
  [gathered, drawnLast] = [new Map(), []];
  const anyBold = rows.some(({ record }) => LOOK in record);
  return rows.map(({ record }) => (anyBold ? { ...record, [LOOK]: record[LOOK] ?? "" } : record));
}
