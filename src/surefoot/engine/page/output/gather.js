// Collecting a whole table or list, of which only a part may be drawn at a time.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { framesIn } from "../base/frames.js";
import { contentRange } from "../base/geometry.js";
import { closest, floats, parentOf, queryAll, styleOf } from "../base/tree.js";
import { sweepThrough } from "../input/sweep.js";
import { isBoldRow } from "../model/emphasis.js";
import { headingOver, kindOfList, mainList, placeOfRows } from "../model/lists.js";
import { surveyLayers } from "../model/overlays.js";
import { pagerOf } from "../model/pager.js";
import { forgetColumns, furnitureIn, GROUP, isPlaceholder, LOOK, rowsIn, widthSeen } from "../model/records.js";
import { scrolls } from "../model/roles.js";
import { TABLES } from "../model/rows.js";
import { pageScroller } from "../model/states.js";
import { despiteHover } from "../target/holders.js";
import { controlFor, resolve } from "../target/refs.js";
import { regionOf } from "../target/regions.js";
/** @import { Likeness } from "../model/lists.js" */
/** @import { Turner } from "../model/pager.js" */
/** @import { Fields, Row } from "../model/records.js" */

/** @type {Element[]} */
let scope = [];
/** @type {Element | undefined} */
let list;
/** @type {Likeness | null} */
let likeness = null;
/** By their places in the list. @type {Map<number, {row: Element, record: Fields}>} */
let gathered = new Map();
/** @type {{row: Element, record: Fields}[]} */
let drawnLast = [];
/** Whether a row that was gathered has since gone, or been given to another record. */
let recycles = false;

/**
 * Choose the main table or list, and say how much it has.
 * @param {number | null} within @param {Likeness | null} like Of the list that an earlier page had.
 */
export function chooseList(within, like) {
  const modal = surveyLayers().modal;
  const root = within === null ? (modal ?? document.body) : resolve(within);
  if (root && !(root instanceof Element)) return root;
  scope = !root ? [] : within === null ? [root] : regionOf(root);
  const main = mainList(scope, like);
  [list, gathered, drawnLast, recycles] = [main?.element, new Map(), [], false];
  likeness = list ? { kind: kindOfList(list), place: dom.matches(list, TABLES) ? "" : placeOfRows(list) } : null;
  forgetColumns();
  const rivals = within === null && main?.rival ? [main.element, main.rival] : [];
  return {
    weight: main?.weight ?? 0,
    kind: likeness?.kind ?? null,
    place: likeness?.place ?? "",
    covered: Boolean(modal),
    heading: squash(dom.textContent(document.querySelector("h1")) ?? ""),
    rivals: rivals.map((each) => ({ heading: headingOver(each)?.text ?? "", control: controlFor(each) })),
    frames: framesIn(scope),
  };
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
  const rows = rowsIn(list);
  const holdsRows = (/** @type {Element} */ each) =>
    rows.filter(({ cells, row }) => [row, ...cells().values()].some((part) => part && dom.contains(each, part)))
      .length > 1;
  const own = inner.filter((each) => dom.clientHeight(each) > 30 && (canvas || holdsRows(each)));
  const outer = closest(parentOf(list), (each) => canScroll(each) && goesDown(each)) ?? pageScroller();
  const stepwise = {
    top: fillsWhenSeen(),
    left: dom.querySelector(list, "[aria-colindex]") !== null && lacksColumns(),
  };
  return sweepThrough(own.some(goesDown) || canvas ? own : [...own, outer], Boolean(canvas), stepwise);
}

/** Whether a column has something in the first rows, and nothing in the last. */
function fillsWhenSeen() {
  const [head, tail] = [drawnLast.slice(0, 3), drawnLast.slice(-3)];
  const fades = (/** @type {string} */ name) =>
    [head, tail].some((some) => some.every(({ record }) => !record[name])) &&
    drawnLast.some(({ record }) => record[name]);
  return drawnLast.length > 8 && Object.keys(drawnLast[0].record).some(fades);
}

/** @param {string} name */
const counted = (name) =>
  Number(dom.getAttribute(list, name) ?? dom.getAttribute(dom.querySelector(list, `[${name}]`), name) ?? 0);

const lacksColumns = () =>
  !(
    counted("aria-colcount") > 0 &&
    drawnLast.every(({ record }) => Object.keys(record).length >= counted("aria-colcount"))
  );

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
  if (!dom.isConnected(list)) list = mainList(scope.filter(dom.isConnected), likeness)?.element;
  const read = (/** @type {Row} */ { row, record }) => despiteHover(row, "record", record);
  return (list ? rowsIn(list) : []).map((each) => ({
    row: each.row,
    record: { ...read(each), ...(isBoldRow(each.row) && { [LOOK]: "bold" }) },
  }));
}

/** Add the rows that are drawn now. A grid that draws only some columns gives a row in several passes. Says how many there are. */
export function gatherRows() {
  const drawn = drawnRows();
  const now = new Map(drawn.map(({ row, record }) => [row, wordsOf(record)]));
  const same = (/** @type {{row: Element, record: Fields}} */ { row, record }) => now.get(row) === wordsOf(record);
  recycles ||= !drawnLast.every(same);
  if (!recycles) gathered.clear();
  for (const { row, record } of drawn) {
    const place = placeInList(row);
    // A list that measures its rows as it draws them moves them a little.
    const moved = (/** @type {number} */ from) => Math.abs(from - place) < dom.clientHeight(row) / 2;
    const earlier =
      recycles &&
      !indexOf(row) &&
      [...gathered].find(([from, each]) => moved(from) && wordsOf(each.record) === now.get(row));
    if (earlier) gathered.delete(earlier[0]);
    // A cell may be emptied as it leaves the screen.
    const known = gathered.get(place)?.record ?? {};
    const told = Object.entries(record).filter(([name, text]) => text || !(name in known));
    gathered.set(place, { row, record: { ...known, ...Object.fromEntries(told) } });
  }
  drawnLast = drawn;
  return gathered.size;
}

/** @param {Turner | undefined} turner */
const offered = (turner) =>
  turner ? { control: turner.off ? null : controlFor(turner.element), number: turner.number } : null;

const isColumn = (/** @type {string} */ name) => name !== LOOK && name !== GROUP;

/** All the records in order, with what the page says of their number, and what may lead to more. */
export function gatheredRows() {
  const placed = recycles || drawnLast.some(({ row }) => floats(row));
  const all = placed ? [...gathered].sort(([a], [b]) => a - b).map(([, each]) => each) : drawnLast;
  const isBlank = (/** @type {{record: Fields}} */ { record }) => !Object.values(record).some(Boolean);
  const rows = all.filter((each) => !isBlank(each));
  const anyBold = rows.some(({ record }) => LOOK in record);
  const drawn = drawnLast.map(({ row }) => row);
  const pager = list && pagerOf(list, drawn);
  const filled = (/** @type {Fields} */ record) => Object.keys(record).filter(isColumn).length;
  const width = new Set(rows.flatMap(({ record }) => Object.keys(record).filter(isColumn))).size;
  const setSize = Number(dom.getAttribute(drawn[0], "aria-setsize") ?? 0);
  return {
    records: rows.map(({ record }) => (anyBold ? { ...record, [LOOK]: record[LOOK] ?? "" } : record)),
    loading:
      all.some((each) => isBlank(each) && isPlaceholder(each.row)) ||
      drawnLast.some((each) => isBlank(each) && !dom.isConnected(each.row)) || // It was replaced a moment ago.
      Boolean(list && dom.matches(list, "[aria-busy=true]")),
    rowCount: Math.max(counted("aria-rowcount"), dom.hasAttribute(drawn[0], "aria-level") ? 0 : setSize),
    spare: all.length - rows.length + (list && !setSize ? furnitureIn(list) : 0),
    partial: recycles && dom.matches(list, TABLES) ? rows.filter(({ record }) => filled(record) < width).length : 0,
    // A grid also counts the columns that are switched off. They leave gaps before its last one.
    columnCount: list && widthSeen(list) >= counted("aria-colcount") ? 0 : counted("aria-colcount"),
    text: pager?.text ?? "",
    current: pager?.current ?? 0,
    numbers: pager?.numbers.map(offered) ?? [],
    pair: pager?.pair?.map(offered) ?? null,
    foreign: pager?.foreign ?? false,
    ways: Object.fromEntries(
      /** @type {const} */ (["next", "more", "previous", "first", "lone"]).map((way) => [way, offered(pager?.[way])]),
    ),
  };
}
