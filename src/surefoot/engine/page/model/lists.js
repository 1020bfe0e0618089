// Which table or list a page is mainly about.

import * as dom from "../base/dom.js";
import { childrenOf, closest, isElement, parentOf, queryAll } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { hasParts, LIST_ROW, shapeOfRow, TABLE_ROW, TABLES } from "./rows.js";
import { liesInSitePart } from "./site_parts.js";
import { gridOf } from "./tables.js";
import { UNSPOKEN } from "./text.js";

/** A list is weighed by its text, of which a row counts for no more than this. */
const WEIGHT_OF_A_ROW = 150;

/** @param {Element} parent */
const elementsIn = (parent) => childrenOf(parent).filter(isElement);

/** The largest group of an element's children that are built alike. @param {Element} parent */
export function rowsOfList(parent) {
  const spoken = elementsIn(parent).filter(
    (each) => !UNSPOKEN.has(dom.localName(each)) && dom.textContent(each)?.trim(),
  );
  const [largest = []] = [...Map.groupBy(spoken, shapeOfRow).values()].sort((a, b) => b.length - a.length);
  return largest.filter(isShown);
}

/** @param {Element[]} rows */
const weightOf = (rows) =>
  rows.reduce((sum, row) => sum + Math.min(dom.textContent(row)?.replace(/\s+/g, "").length ?? 0, WEIGHT_OF_A_ROW), 0);

/** @param {Element} parent */
function weightOfList(parent) {
  const rows = rowsOfList(parent);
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
  return named ? 4 * weight + 500 : 2 * weight;
}

/** The table, or the parent of the rows, that has most to say in a scope. @param {Element[]} roots */
export function mainList(roots) {
  // Folders in a margin are not the page's list, also when that is empty.
  const isBeside = (/** @type {Element} */ element) =>
    roots.some((root) => root === document.body) && dom.closest(element, "nav, aside");
  const weighed = roots
    .flatMap((root) => [root, ...queryAll(`*:not(td *, svg *, select, select *, tr, td, tbody)`, root)])
    .filter((each) => dom.firstElementChild(each) || dom.shadowRoot(each))
    .map((element) => {
      const table = dom.matches(element, TABLES);
      const weight = table ? weightOfTable(element) : dom.closest(element, TABLES) ? 0 : weightOfList(element);
      return { element, weight: weight && weight * (!liesInSitePart(element) ? 1 : isBeside(element) ? 0 : 0.02) };
    });
  const inLayout = roots.flatMap((root) => queryAll(`td :is(${TABLES})`, root));
  weighed.push(...inLayout.map((element) => ({ element, weight: weightOfTable(element) })));
  return weighed.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight)[0] ?? null;
}
