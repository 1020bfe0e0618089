// Tables as grids, whether they are built from <table> or from ARIA roles.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { isBold } from "../base/paint.js";
import { closest, contains, isElement, isRendered, parentOf, perElement, styleOf, walk } from "../base/tree.js";

const GRID_ROLES = new Set(["table", "grid", "treegrid"]);
const GRID_CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);

/** A span can claim 1,000 columns in a few bytes of markup, so spans stop widening a row here. */
const GRID_SPAN_LIMIT = 100;

/**
 * @typedef {object} Grid
 * @property {(Element | undefined)[][]} rows A cell that spans stands in every place that it covers.
 * @property {number} head How many of the first rows name the columns.
 */

/** @param {Element} element */
export const isGrid = (element) =>
  dom.localName(element) === "table" || GRID_ROLES.has(dom.getAttribute(element, "role") ?? "");

/** @param {Element} element */
export const isGridRow = (element) => dom.localName(element) === "tr" || dom.getAttribute(element, "role") === "row";

/** @param {Element} element */
export const isGridCell = (element) =>
  element instanceof HTMLTableCellElement || GRID_CELL_ROLES.has(dom.getAttribute(element, "role") ?? "");

/** @param {Element} cell */
const namesColumn = (cell) =>
  dom.getAttribute(cell, "role") === "columnheader" ||
  (dom.localName(cell) === "th" && dom.getAttribute(cell, "scope") !== "row") ||
  dom.localName(dom.parentElement(dom.parentElement(cell))) === "thead";

/** The visible cells of each of a table's own rows. @param {Element} table */
function gridCells(table) {
  /** @type {Map<Element | string, Element[]>} */
  const rows = new Map();
  /** @type {Element[]} */
  let row = [];
  walk(table, (node) => {
    if (!isElement(node) || !isRendered(node)) return false;
    if (isGridCell(node)) {
      row.push(node);
      return false;
    }
    if (!isGridRow(node)) return true;
    // A grid with pinned columns draws one row in several parts.
    const key = dom.getAttribute(node, "aria-rowindex") ?? node;
    rows.set(key, (row = rows.get(key) ?? []));
  });
  const entries = [...rows].filter(([, cells]) => cells.length);
  // A virtual grid recycles its nodes, so their order in the document means nothing.
  if (entries.every(([key]) => typeof key === "string")) entries.sort(([one], [other]) => Number(one) - Number(other));
  return entries.map(([, cells]) =>
    cells.every((cell) => dom.ariaColIndex(cell))
      ? cells.sort((one, other) => Number(dom.ariaColIndex(one)) - Number(dom.ariaColIndex(other)))
      : cells,
  );
}

/** Leave out the rows that only set the columns' widths, and those that repeat the header. @param {Element[][]} rows */
function withoutFurniture(rows) {
  const words = (/** @type {Element[]} */ row) => row.map((cell) => squash(dom.textContent(cell) ?? "")).join("|");
  const sizing = (/** @type {Element[]} */ row) =>
    dom.getAttribute(dom.parentElement(row[0]), "aria-hidden") === "true" ||
    ((row.length > 1 || !words(row)) &&
      dom.getBoundingClientRect(row[0]).height < 2 &&
      !dom.innerText(/** @type {HTMLElement} */ (row[0]))?.trim());
  const kept = rows.filter((row) => !(row[0] instanceof HTMLElement && sizing(row)));
  const header = kept.find((row) => row.every(namesColumn) && /\p{L}/u.test(words(row)));
  const repeats = (/** @type {Element[]} */ row) =>
    header && row !== header && row.length === header.length && row.length > 1 && words(row) === words(header);
  return kept.filter((row) => !repeats(row));
}

/**
 * The table with its spans resolved, or null when it only lays out the page.
 * @param {Element} table
 * @param {boolean} [sparse] Whether it is wanted for its records, with room for the columns that are not drawn.
 * @returns {Grid | null}
 */
export function gridOf(table, sparse = false) {
  if (["presentation", "none"].includes(dom.getAttribute(table, "role") ?? "")) return null;
  const cells = withoutFurniture(gridCells(table));
  // A title or a pager may span the table above its header.
  const top = cells.findIndex((row) => row.length > 1);
  if (
    sparse &&
    top > 0 &&
    cells[top].every(namesColumn) &&
    cells.slice(0, top).every(([cell]) => !namesColumn(cell) || dom.querySelector(cell, "a"))
  )
    cells.splice(0, top);
  const headed = cells.some((row) => row.some(namesColumn));
  if (!headed) {
    const tabular = cells.length > 1 && cells.some((row) => row.length > 1);
    if (!tabular || dom.querySelector(table, "td :is(table, h1, h2, h3, pre, iframe, main, nav, p ~ p)")) return null;
  }
  /** @type {Grid["rows"]} */
  const rows = cells.map(() => []);
  // A grid that draws only some columns numbers them.
  const indexed =
    sparse &&
    cells.every((row) =>
      row.every((cell) => Number(dom.ariaColIndex(cell)) > 0 && Number(dom.ariaColIndex(cell)) < 2000),
    );
  /** @param {number} y */
  const sectionOf = (y) => dom.parentElement(dom.parentElement(cells[y][0]));
  cells.forEach((row, y) => {
    let x = 0;
    for (const cell of row) {
      if (indexed) x = Number(dom.ariaColIndex(cell)) - 1;
      while (rows[y][x]) x++;
      const native = cell instanceof HTMLTableCellElement;
      const across = Math.max(
        1,
        Math.min(native ? cell.colSpan : Number(dom.ariaColSpan(cell)) || 1, GRID_SPAN_LIMIT - x),
      );
      const down = native ? cell.rowSpan || Infinity : Number(dom.ariaRowSpan(cell)) || 1;
      for (let at = y; at < Math.min(y + down, rows.length) && sectionOf(at) === sectionOf(y); at++) {
        for (let step = 0; step < across; step++) rows[at][x + step] = cell;
      }
      x += across;
    }
  });
  // A span of 100 only means "to the end".
  const ends = rows.map((row) => row.findLastIndex((cell, x) => cell !== row[x - 1]) + 1);
  const width = ends.reduce((most, each) => Math.max(most, each), 0);
  if (!indexed && width > 1 && rows.length > 1) rows.forEach((row) => row.splice(width));
  // The corner above a column of row headers is often an empty <td>, and so is the cell above a column of buttons.
  const isBlank = (/** @type {Element} */ cell) =>
    !dom.textContent(cell)?.trim() && !dom.querySelector(cell, "input, select, textarea, img");
  const body = cells.findIndex((row, y) => {
    if (y > 0 && row.length === 1 && cells[y - 1].length > 1 && !dom.closest(row[0], "thead")) return true; // It heads a group.
    const others = row.filter((cell) => !namesColumn(cell));
    return (
      row.length - others.length < (others.length ? 2 : 1) ||
      !others.every((cell) => isBlank(cell) || (cell === row[0] && !dom.textContent(cell)?.trim()))
    );
  });
  return {
    rows,
    head: body < 0 ? Math.min(1, rows.length) : body || Number(!headed && standsOut(cells[0], cells.slice(1, 4))),
  };
}

/** Whether all that a cell says is in bold. @param {Element} cell */
export function isBoldCell(cell) {
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());)
    if (dom.textContent(node)?.trim()) return isBold(dom.parentElement(node) ?? cell);
  return true;
}

/** Whether a row of plain cells is a header: words in bold, over rows that are not. @param {Element[]} row @param {Element[][]} below */
const standsOut = (row, below) =>
  row.length > 1 &&
  row.every(
    (cell) =>
      isBoldCell(cell) &&
      !/\d\d|^\d|@/.test(dom.textContent(cell) ?? "") &&
      !dom.querySelector(cell, "input[type=checkbox] ~ *"),
  ) &&
  row.filter((cell) => dom.textContent(cell)?.trim()).length > 1 &&
  below.every((cells) => !cells.every(isBoldCell));

/** A table with those that touch it side by side, row for row, as frozen columns do. @param {Element} table */
export const tablesAbreast = perElement((table) => {
  let depth = 0;
  const frame = closest(parentOf(table), (each) => depth++ < 3 && dom.querySelectorAll(each, "table").length > 1);
  const rowsOf = (/** @type {Element} */ each) => /** @type {HTMLTableElement} */ (each).rows ?? [];
  const paneOf = (/** @type {Element} */ each) => closest(each, (at) => parentOf(at) === frame) ?? each;
  const lastTop = (/** @type {Element} */ each) => dom.getBoundingClientRect(rowsOf(each)[rowsOf(each).length - 1]).top;
  const like = [...(dom.querySelectorAll(frame, "table") ?? [])]
    .slice(0, 6)
    .filter(
      (each) =>
        rowsOf(table).length > 1 &&
        rowsOf(each).length === rowsOf(table).length &&
        Math.abs(lastTop(each) - lastTop(table)) < 6,
    );
  const panes = like.map(paneOf);
  const touch = panes
    .slice(1)
    .every(
      (pane, at) => Math.abs(dom.getBoundingClientRect(pane).left - dom.getBoundingClientRect(panes[at]).right) < 8,
    );
  const scrolls = like.some((each) =>
    closest(
      parentOf(each),
      (at) => at !== frame && frame && contains(frame, at) && styleOf(at).overflowX !== "visible",
    ),
  );
  return like.length > 1 && touch && scrolls ? like : [table];
});

/** A grid that is drawn on a canvas keeps the rows in sight inside it, for screen readers. @param {Element} element */
export const isCanvasGrid = (element) =>
  dom.localName(element) === "canvas" && dom.querySelector(element, "tr") !== null;

/** @param {Element} canvas */
export const canvasRows = (canvas) =>
  [...dom.querySelectorAll(canvas, "tr")].map((row) => ({
    row,
    head: [...dom.children(row)].every(namesColumn),
    cells: [...dom.children(row)].map((cell) => squash(dom.textContent(cell) ?? "")),
  }));
