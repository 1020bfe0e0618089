// What a field in a table is called when it has no label: its row's and its column's names.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { isRendered } from "../base/tree.js";
import { holdsDrawnField } from "./drawn_controls.js";
import { ownText } from "./pieces.js";
import { CONTROLS, NATIVE_FIELDS } from "./roles.js";
import { clip, visibleText } from "./text.js";

const ROW = "tr, [role=row]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const HEADER = "thead td, th:not([scope=row]), [role=columnheader]";
const LONGEST = 40;

/** @param {Element} row */
const cellsOf = (row) => [...dom.children(row)].filter((each) => dom.matches(each, CELL));

/** @param {Element} row */
const isHeaderRow = (row) => cellsOf(row).filter((cell) => dom.matches(cell, HEADER)).length > cellsOf(row).length / 2;

/** Whether a cell has words of its own, which label the field in it better. @param {Element} cell @param {Element} field */
function hasWords(cell, field) {
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    const parent = /** @type {Element} */ (dom.parentElement(node));
    if (
      /\p{L}{2}/u.test(dom.textContent(node) ?? "") &&
      !dom.closest(parent, CONTROLS) &&
      !dom.contains(field, parent) &&
      isRendered(parent)
    )
      return true;
  }
  return false;
}

/** A row's first words. A bare number comes with the words after it. @param {Element[]} cells */
function leadOf(cells) {
  const texts = [];
  for (const cell of cells.slice(0, 5)) {
    if (!holdsDrawnField(cell)) texts.push(...ownText(cell).slice(0, 1));
    if (texts.length > 1 || /\p{L}/u.test(texts.join())) break;
  }
  return clip(texts.join(" "), LONGEST);
}

/** The names of a field's row and column, or nothing outside a table with column headers. @param {Element} field */
export function placeInTable(field) {
  const cell = dom.closest(field, CELL);
  const row = dom.closest(cell, ROW);
  const first = dom.querySelector(dom.closest(row, "table, [role=table], [role=grid], [role=treegrid]"), ROW);
  if (!cell || !row || !first || !isHeaderRow(first) || hasWords(cell, field)) return [];
  if (isHeaderRow(row)) return dom.matches(field, "[type=checkbox], [role=checkbox]") ? ["all rows"] : [];
  const [cells, headers] = [cellsOf(row), cellsOf(first)];
  const header = headers.length === cells.length && headers[cells.indexOf(cell)];
  const column =
    header && !dom.querySelector(header, NATIVE_FIELDS) ? clip(squash(visibleText(header, LONGEST)), LONGEST) : "";
  return [leadOf(cells.filter((each) => each !== cell)), column].filter(Boolean);
}

/** The header that begins a field's row, in a form that is laid out as a table. @param {Element} field */
export function rowHeaderOf(field) {
  const header = dom.querySelector(dom.closest(field, ROW), ":scope > :is(th, [role=rowheader]):first-child");
  return header && !dom.contains(header, field) ? clip(squash(visibleText(header, LONGEST)), LONGEST) : "";
}
