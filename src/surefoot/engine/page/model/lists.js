// Which table or list a page is mainly about.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { childrenOf, closest, contains, forThisPass, isElement, parentOf, queryAll } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { hasParts, isLoneRow, LIST_ROW, lookOf, shapeOfRow, TABLE_ROW, TABLES } from "./rows.js";
import { liesInSitePart } from "./site_parts.js";
import { DIALOGS } from "./overlays.js";
import { PAGE } from "./paging_words.js";
import { gridOf, tablesAbreast } from "./tables.js";
import { clip, UNSPOKEN, visibleText } from "./text.js";

/** A list is weighed by its text, of which a row counts for no more than this. */
const WEIGHT_OF_A_ROW = 150;

/** @param {Element} parent */
const elementsIn = (parent) => childrenOf(parent).filter(isElement);

/** @param {Element} parent */
const spokenIn = (parent) =>
  elementsIn(parent).filter((each) => !UNSPOKEN.has(dom.localName(each)) && dom.textContent(each)?.trim());

/** The largest group of an element's children that are built alike. @param {Element} parent */
function likeChildren(parent) {
  const [largest = []] = [...Map.groupBy(spokenIn(parent), shapeOfRow).values()].sort((a, b) => b.length - a.length);
  return largest.filter(isShown);
}

/** The row of each list that `listOfOne` has found. @type {WeakMap<Element, Element>} */
const loneRows = new WeakMap();

/** @param {Element} parent */
export function rowsOfList(parent) {
  const [alike, lone] = [likeChildren(parent), loneRows.get(parent)];
  return lone && alike.length < 2 && parentOf(lone) === parent ? [lone] : alike;
}

/** @param {Element[]} rows */
const weightOf = (rows) =>
  rows.reduce((sum, row) => sum + Math.min(dom.textContent(row)?.replace(/\s+/g, "").length ?? 0, WEIGHT_OF_A_ROW), 0);

/** @param {Element} parent */
function weightOfList(parent) {
  const rows = likeChildren(parent);
  const marked = rows.length > 0 && dom.matches(rows[0], LIST_ROW);
  if (rows.length < (marked ? 1 : 2) || rows.slice(0, 3).some((row) => dom.querySelector(row, `main, h1, ${TABLES}`)))
    return 0;
  const [first, last] = [rows[0], rows[rows.length - 1]].map((row) => dom.getBoundingClientRect(row));
  const strip = rows.length > 1 && first.top === last.top && first.height < 60;
  // Two halves of a layout look alike too, so it takes more rows than that to count in full.
  return strip ? 0 : weightOf(rows) * (marked ? 1 : Math.min(1, rows.length / 4)) * (hasParts(rows[0]) ? 1 : 0.3);
}

/** A header that stays in place is often a table of its own, just before. @param {Element} table @param {number} width */
export function headerBeside(table, width) {
  let depth = 0;
  const frame = closest(parentOf(table), (each) => depth++ < 4 && dom.querySelector(each, TABLES) !== table);
  const grid = frame && gridOf(/** @type {Element} */ (dom.querySelector(frame, TABLES)));
  // It may have one more cell, above the scroll bar.
  return grid && grid.head === grid.rows.length && [0, 1].includes(grid.rows[0].length - width) ? grid.rows : [];
}

/** One with named columns is what a page is about even when it is empty. @param {Element} table */
function weightOfTable(table) {
  const canvas = dom.closest(table, "canvas");
  const grid = !canvas && isShown(table) && gridOf(table);
  if (!grid && !(canvas && isShown(canvas))) return 0;
  const width = grid ? grid.rows[0].length : 0;
  const named = !grid || (width > 1 && (grid.head > 0 || headerBeside(table, width).length > 0));
  const weight = weightOf([...dom.querySelectorAll(table, TABLE_ROW)].slice(grid ? grid.head : 0));
  if (grid && laysOutAForm(grid.rows.slice(grid.head))) return weight / 50;
  return named ? 4 * weight + 500 : 2 * weight;
}

/** Whether its rows are mostly a label and its field. @param {(Element | undefined)[][]} rows */
function laysOutAForm(rows) {
  const isLine = (/** @type {(Element | undefined)[]} */ [label, field, ...more]) =>
    !more.length &&
    (dom.querySelector(label, "label") || /:\s*$/.test(dom.textContent(label) ?? "")) &&
    !dom.querySelector(label, "input") &&
    dom.querySelector(field, "input, select, textarea");
  return rows.length < 50 && 2 * rows.filter(isLine).length > rows.length;
}

/** What is the same on each page of a list. @param {Element} list */
export function kindOfList(list) {
  if (!dom.matches(list, TABLES))
    return `${dom.localName(list)} ${shapeOfRow(rowsOfList(list)[0] ?? list).split(" ")[0]}`;
  const title = dom.querySelector(list, "thead :is(th, td):not(:empty), th:not(:empty), [role=columnheader]");
  return `table ${dom.hasAttribute(title, "aria-colindex") ? "" : squash(dom.textContent(title) ?? "").replace(/[^\p{L}]/gu, "")} ${steadyHeading(list)}`;
}

/** Its letters, without what tells one page from the next. @param {Element} list */
function steadyHeading(list) {
  const heading = headingOver(list);
  if (!heading || (dom.localName(heading.element) === "caption" && dom.querySelector(heading.element, "a"))) return "";
  return heading.text.replace(WHICH_PAGE, "").replace(/[^\p{L}]/gu, "");
}

const WHICH_PAGE = new RegExp(String.raw`(?:${PAGE.source})\p{L}{0,4} ?\d.*`, "iu");

const headings = forThisPass(() =>
  queryAll("h1, h2, h3, h4, caption").filter((each) => isShown(each) && !liesInSitePart(each)),
);

/** The heading that a list stands under. @param {Element} list */
export function headingOver(list) {
  const isBefore = (/** @type {Element} */ each) =>
    dom.localName(each) === "caption"
      ? dom.parentElement(each) === list
      : dom.compareDocumentPosition(each, list) === Node.DOCUMENT_POSITION_FOLLOWING;
  const element = headings().findLast(isBefore);
  return (
    element && {
      element,
      main: dom.localName(element) === "h1",
      text: clip(squash(dom.textContent(element) ?? ""), 60),
    }
  );
}

const NOTHING =
  /^(no|0|keine?|aucune?|geen|ingen|nessun\p{L}*|ning[uú]n\p{L}*|nenhum\p{L}*|нет)\s\p{L}|\b(nothing|is empty|are no|have no)\b|ありません|没有|暂无/imu;

/** Whether the page says under its main heading that it has nothing, before a lesser heading begins. @param {Element} lesser */
function saysEmptyBefore(lesser) {
  const before = headings()[headings().indexOf(lesser) - 1];
  if (dom.localName(before) !== "h1") return false;
  const range = new Range();
  range.setStartAfter(before);
  range.setEndBefore(lesser);
  const lines = [...range.cloneContents().querySelectorAll("p, div:not(:has(div)), td, li, span")].map((each) =>
    squash(dom.textContent(each) ?? ""),
  );
  const shown = visibleText(
    range.commonAncestorContainer instanceof Element ? range.commonAncestorContainer : document.body,
    2000,
  );
  return (
    squash(range.toString()).length < 400 &&
    lines.some((line) => NOTHING.test(line) && line.length < 120 && shown.includes(line))
  );
}

/** @typedef {{kind: string, place: string}} Likeness */
/** @typedef {{element: Element, weight: number, rival?: Element}} Weighed */

/** Of lists under different headings, the one under the page's own is meant. Where that does not tell, there is a `rival`. @param {Weighed[]} lists */
function meantAmong([best, ...others]) {
  const own = headingOver(best.element);
  const isNamed = (/** @type {Weighed} */ { element }) =>
    dom.matches(element, TABLES) && Boolean(gridOf(element)?.head);
  const sizeOf = (/** @type {Weighed} */ { element }) => dom.querySelectorAll(element, TABLE_ROW).length;
  const apart = others.filter(
    ({ element }) =>
      !contains(element, best.element) &&
      !contains(best.element, element) &&
      !liesInSitePart(element) &&
      !tablesAbreast(best.element).includes(element),
  );
  const tables = apart.filter(
    (each) => isNamed(each) && !headerBeside(best.element, gridOf(each.element)?.rows[0].length ?? 0).length,
  );
  if (own && !own.main) {
    const first = tables.find(({ element }) => headingOver(element)?.main);
    if (first && (first.weight < 700 || first.weight * 6 > best.weight)) return first;
    if (saysEmptyBefore(own.element)) return null;
  }
  const competes = (/** @type {Weighed} */ each) =>
    headingOver(each.element)?.element === own?.element
      ? sizeOf(each) > 2 && each.weight * 2 > best.weight
      : !own?.main && each.weight * 4 > best.weight;
  return { ...best, rival: isNamed(best) ? tables.find(competes)?.element : undefined };
}

/** Where the rows of a list stand, by the looks of the boxes around them. @param {Element} list @param {Element} [row] */
export function placeOfRows(list, row = rowsOfList(list)[0]) {
  let place = row ? shapeOfRow(row) : "";
  closest(list, (each) => each === document.body || void (place += ` in ${lookOf(each)}`));
  return place;
}

/** Whether a short line in a box says something. @param {RegExp} words @param {Element} box @param {Element} [except] */
const says = (words, box, except) =>
  visibleText(box, 4000, false, (each) => each === except || liesInSitePart(each))
    .split("\n")
    .some((line) => line.length < 120 && words.test(line));

const JUST_ONE = /\b1 ?(?:[-–]|to) ?1 \p{L}+ 1\b|(?<![\d.,])1 (?:result|record|entry|match)\b/iu;

/** @param {Element} element */
const pageAround = (element) => dom.closest(element, `main, [role=main], ${DIALOGS}`) ?? document.body;

/**
 * A last page, or a search with one result, has a row with no like. It is known by the place where an earlier page
 * had its rows, or else by its own looks.
 * @param {Element[]} boxes @param {string | null} place @returns {Weighed | undefined}
 */
function listOfOne(boxes, place, counted = false) {
  const fits = (/** @type {Element} */ list, /** @type {Element} */ row) =>
    place
      ? placeOfRows(list, row) === place && isShown(row) && (hasParts(row) || !says(NOTHING, row))
      : isLoneRow(row, counted);
  const [best] = boxes
    .filter((each) => !dom.closest(each, TABLES) && !liesInSitePart(each) && likeChildren(each).length < 2)
    .flatMap((element) => spokenIn(element).map((row) => ({ element, row })))
    .filter(({ element, row }) => fits(element, row))
    .map((each) => ({ ...each, weight: weightOf([each.row]) }))
    .sort((a, b) => b.weight - a.weight);
  if (!best && !place && !counted && boxes.length && says(JUST_ONE, boxes[0])) return listOfOne(boxes, null, true);
  if (!best || (!place && says(NOTHING, pageAround(best.row), best.row))) return undefined;
  loneRows.set(best.element, best.row);
  return best;
}

/**
 * The table, or the parent of the rows, that a scope is about.
 * @param {Element[]} roots @param {Likeness | null} [like] Of the list that an earlier page had.
 * @returns {Weighed | null}
 */
export function mainList(roots, like = null) {
  // Folders in a margin are not the page's list, also when that is empty.
  const whole = roots.includes(document.body);
  const main = whole ? document.querySelector("main, [role=main]") : null;
  const isMenu = (/** @type {Element} */ element) =>
    main &&
    !dom.closest(element, `main, [role=main], ${DIALOGS}`) &&
    likeChildren(element).every((row) => !hasParts(row) && (dom.matches(row, "a") || dom.querySelector(row, "a")));
  const shareOf = (/** @type {Element} */ element) => {
    if (!liesInSitePart(element)) return !dom.matches(element, TABLES) && isMenu(element) ? 0 : 1;
    return whole && (dom.closest(element, "nav, aside, header, footer") || isMenu(element)) ? 0 : 0.02;
  };
  const boxes = roots
    .flatMap((root) => [root, ...queryAll(`*:not(td *, svg *, select, select *, tr, td, tbody)`, root)])
    .filter((each) => dom.firstElementChild(each) || dom.shadowRoot(each));
  const weighed = boxes.map((element) => {
    const table = dom.matches(element, TABLES);
    const weight = table ? weightOfTable(element) : dom.closest(element, TABLES) ? 0 : weightOfList(element);
    return { element, weight: weight && weight * shareOf(element) };
  });
  const inLayout = roots.flatMap((root) => queryAll(`td :is(${TABLES})`, root));
  weighed.push(...inLayout.map((element) => ({ element, weight: weightOfTable(element) })));
  const lists = weighed.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight);
  const same = like && lists.find(({ element }) => kindOfList(element) === like.kind);
  if (same && (dom.matches(same.element, TABLES) || placeOfRows(same.element) === like.place)) return same;
  const isPlain = (/** @type {Weighed} */ { element }) =>
    !dom.matches(element, TABLES) && !hasParts(likeChildren(element)[0]);
  const lesser = lists.every(
    (each) => isPlain(each) || (!dom.matches(each.element, TABLES) && liesInSitePart(each.element)),
  );
  const found = (like ? like.place && listOfOne(boxes, like.place) : lesser && listOfOne(boxes, null)) || same;
  if (found) return found;
  // The two or three lines of a notice that there is nothing are built alike too.
  const isNotice = (/** @type {Weighed} */ each) =>
    isPlain(each) &&
    likeChildren(each.element).length < 4 &&
    !dom.matches(each.element, "ul, ol") &&
    says(NOTHING, each.element);
  const rest = lists.filter((each, index) => index > 12 || !isNotice(each));
  return rest.length && whole ? meantAmong(rest.slice(0, 12)) : (rest[0] ?? null);
}
