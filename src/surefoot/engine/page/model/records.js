// A row as a record: the name and the text of each of its columns.

import * as dom from "../base/dom.js";
import { closest, forThisPass, parentOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { headerBeside, isTableRow, rowsOfList, TABLES } from "./lists.js";
import { nameOf } from "./names.js";
import { destinationOf, NATIVE_FIELDS } from "./roles.js";
import { checkedState, isMasked, valueOf } from "./states.js";
import { canvasRows, gridOf, isGridRow } from "./tables.js";
import { attribute, isIconFont, squash, visibleText } from "./text.js";

/** @typedef {Record<string, string>} Fields */
/** @typedef {{row: Element, cells: () => Map<string, Element | undefined>, record: () => Fields}} Row */

const LONGEST_CELL = 20_000;

/** Words for screen readers alone, and the word that an icon font draws as a picture. @param {Element} element @param {CSSStyleDeclaration} style */
const isUnseen = (element, style) =>
  (style.position === "absolute" && dom.clientWidth(element) <= 1) || isIconFont(style);

/** What a cell shows: its text and what its fields hold, or else what its picture stands for. @param {Element} cell */
export function cellText(cell) {
  const fields = [...dom.querySelectorAll(cell, `${NATIVE_FIELDS}, [aria-checked]`)]
    .filter((each) => isShown(each) && !dom.matches(each, "[type=button], [type=submit], [type=image]"))
    .map((each) =>
      isMasked(each) ? "" : checkedState(each) === true ? "checked" : checkedState(each) === null && valueOf(each),
    );
  const text = [visibleText(cell, LONGEST_CELL, true, isUnseen), ...new Set(fields)].filter(Boolean).join(" ");
  const picture = !text && dom.querySelector(cell, "img[alt], [role=img][aria-label]");
  return picture
    ? attribute(picture, "alt") || attribute(picture, "aria-label")
    : text.split("\n").map(squash).join("\n");
}

/** A name for every column, and no two alike. @param {string[]} titles */
function columnNames(titles) {
  const taken = new Set();
  return titles.map((title, index) => {
    const plain = squash(title.replace(/[▲▼△▽▴▾↑↓↕⇅]/g, "")) || `column ${index + 1}`;
    const name = taken.has(plain) ? `${plain} ${index + 1}` : plain;
    taken.add(name);
    return name;
  });
}

/** @param {Element} row @param {string[]} columns @param {(Element | undefined)[]} cells @returns {Row} */
const rowOf = (row, columns, cells) => ({
  row,
  cells: () => new Map(columns.map((name, x) => [name, cells[x]])),
  record: () => Object.fromEntries(columns.map((name, x) => [name, cells[x] ? cellText(cells[x]) : ""])),
});

/** A header may also say how many rows there are, which differs from page to page. @param {Element} cell */
function titleIn(cell) {
  const [text, sorter] = [cellText(cell), dom.querySelector(cell, "a, button")];
  const own = sorter ? cellText(sorter) : "";
  const counts = own && text.startsWith(own) && /\d+\s*[-–]\s*\d+\D+\d/.test(text.slice(own.length));
  return counts ? own : text.replace(/^checked$/, "");
}

/** @param {Element} table @returns {Row[]} */
function rowsOfTable(table) {
  const grid = gridOf(table);
  if (!grid) return [];
  const width = Math.max(...grid.rows.map((cells) => cells.length));
  const head = grid.head ? grid.rows.slice(0, grid.head) : headerBeside(table, width);
  const titleAt = (/** @type {number} */ x) =>
    [...new Set(head.map((cells) => cells[x]))].flatMap((cell) => (cell && titleIn(cell)) || []);
  const columns = columnNames(Array.from({ length: width }, (_, x) => titleAt(x).join(" / ")));
  return grid.rows.slice(grid.head).flatMap((cells) => {
    const row = closest(cells.at(-1) ?? null, isGridRow);
    // A band across the table heads a group, or says that there is nothing. A footer holds sums.
    const band =
      width > 1 &&
      new Set(cells.filter((cell) => cell && dom.textContent(cell)?.trim())).size <= 1 &&
      new Set(cells).size < width - Number(width > 2);
    return row && !band && dom.localName(dom.parentElement(row)) !== "tfoot" ? rowOf(row, columns, cells) : [];
  });
}

/** @param {Element} canvas @returns {Row[]} */
function rowsOnCanvas(canvas) {
  const all = canvasRows(canvas);
  const columns = columnNames(all[0].head ? all[0].cells : all[0].cells.map(() => ""));
  return all
    .filter(({ head }) => !head)
    .map(({ row, cells }) => ({
      row,
      cells: () => new Map(),
      record: () => Object.fromEntries(columns.map((name, x) => [name, cells[x] ?? ""])),
    }));
}

/** A row's own boxes, inside any wrappers. @param {Element} row @returns {Element[]} */
const boxesOf = (row) =>
  dom.childElementCount(row) === 1
    ? boxesOf(/** @type {Element} */ (dom.firstElementChild(row)))
    : [...dom.children(row)];

/** The header of a table that is built from plain boxes: a line just above, whose boxes stand over theirs. @param {Element[]} rows */
function headerOver([first]) {
  const lefts = (/** @type {Element} */ row) =>
    boxesOf(row).map((box) => Math.round(dom.getBoundingClientRect(box).left / 20));
  const heads = (/** @type {Element} */ each) =>
    /head/i.test(dom.getAttribute(each, "class") ?? "") ||
    boxesOf(each).every((box) => Number(getComputedStyle(box).fontWeight) > 500);
  const near = [first];
  for (let at = /** @type {Element | null} */ (first); at && near.length < 5; at = parentOf(at))
    near.push(dom.previousElementSibling(at) ?? first);
  return near.find((each) => new Set(lefts(each)).size > 1 && `${lefts(each)}` === `${lefts(first)}` && heads(each));
}

/** @param {Element} row @returns {Row} */
export const cardOf = (row) => ({
  row,
  cells: () => new Map(),
  record() {
    // A link that is only a picture, such as an avatar, says whose it is.
    const pictured = [...dom.querySelectorAll(row, "a[href]:has(img)")].filter(
      (each) => isShown(each) && !visibleText(each, 10),
    );
    const said = cellText(row).split("\n");
    const lines = [...said, ...pictured.map((each) => nameOf(each, "link")).filter((name) => !said.includes(name))];
    const links = [...dom.querySelectorAll(row, "a[href]")].filter((each) => destinationOf(each) && cellText(each));
    const lead = dom.querySelector(row, "h2, h3, h4, h5, h6, [role=heading]") ?? links[0];
    const link = links.find((each) => dom.contains(lead, each) || dom.contains(each, lead)) ?? links[0];
    const url = link instanceof HTMLAnchorElement ? link.href : "";
    return { title: squash(lead ? cellText(lead) : lines[0]), text: lines.join(" | "), url };
  },
});

const rowsByList = forThisPass(() => /** @type {Map<Element, Row[]>} */ (new Map()));

/** The rows that a table or a list has drawn. @param {Element} list @returns {Row[]} */
export function rowsIn(list) {
  if (!rowsByList().has(list)) rowsByList().set(list, readRows(list));
  return rowsByList().get(list) ?? [];
}

/** @param {Element} list */
function readRows(list) {
  const canvas = dom.closest(list, "canvas");
  if (dom.matches(list, TABLES)) return canvas ? rowsOnCanvas(canvas) : rowsOfTable(list);
  const rows = rowsOfList(list);
  const header = rows.length > 0 && headerOver(rows);
  if (!header) return rows.map(cardOf);
  const columns = columnNames(boxesOf(header).map(cellText));
  return rows.filter((row) => row !== header).map((row) => rowOf(row, columns, boxesOf(row)));
}

/** A row with its columns, as the list around it names them. @param {Element[]} parts Those of one row. */
export function withColumns(parts) {
  const list = isTableRow(parts[0]) ? closest(parts[0], (each) => dom.matches(each, TABLES)) : parentOf(parts[0]);
  return (list && rowsIn(list).find(({ row }) => parts.includes(row))) ?? cardOf(parts[0]);
}
