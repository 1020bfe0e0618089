// A row as a record: the name and the text of each of its columns.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { closest, forThisPass, parentOf, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { drawnToggle } from "./controls.js";
import { isIconWord, pictureIn } from "./icons.js";
import { headerBeside, rowsOfList } from "./lists.js";
import { nameOf } from "./names.js";
import { titleOf } from "./pieces.js";
import { destinationOf, NATIVE_FIELDS } from "./roles.js";
import { CELLS, isTableRow, TABLES } from "./rows.js";
import { checkedState, isMasked, valueOf } from "./states.js";
import { canvasRows, gridOf, isGridRow } from "./tables.js";
import { visibleText } from "./text.js";

/** @typedef {Record<string, string>} Fields */
/** @typedef {{row: Element, cells: () => Map<string, Element | undefined>, record: () => Fields}} Row */

/** The field that says how a row is drawn, in a list where some stand out. */
export const LOOK = "drawn as";
const LONGEST_CELL = 20_000;

/** Words for screen readers alone or for nobody, and the word that an icon font draws as a picture. @param {Element} element @param {CSSStyleDeclaration} style */
const isUnseen = (element, style) =>
  (style.opacity === "0" && !dom.matches(element, `${CELLS}, li`) && !element.getAnimations().length) ||
  ((style.position === "absolute" || (style.overflowX === "hidden" && style.display === "inline-block")) &&
    dom.clientWidth(element) <= 1) ||
  isIconWord(element);

/** What a cell shows: its text and what its fields hold, or else what its picture stands for. @param {Element} cell */
export function cellText(cell) {
  const drawn = [...dom.querySelectorAll(cell, "div, span, button")].slice(0, 12).filter(drawnToggle).slice(0, 1);
  const fields = [...dom.querySelectorAll(cell, `${NATIVE_FIELDS}, [aria-checked]`), ...drawn].filter(
    (each) => isShown(each) && !dom.matches(each, "[type=button]:not(button), [type=submit]:not(button), [type=image]"),
  );
  const held = fields.map((each) => {
    const checked = checkedState(each);
    return isMasked(each) ? "" : checked === null ? valueOf(each) : checked === true ? "checked" : checked;
  });
  const words = visibleText(cell, LONGEST_CELL, true, (each, style) => isUnseen(each, style) || drawn.includes(each));
  const text = [words, ...new Set(held)].filter(Boolean).join(" ");
  return text || fields.length ? text.split("\n").map(squash).join("\n") : pictureIn(cell);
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
    boxesOf(each).every((box) => Number(styleOf(box).fontWeight) > 500);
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
    const links = [...dom.querySelectorAll(row, "a[href]")].filter(
      (each) => destinationOf(each) && visibleText(each, 10),
    );
    const lead = dom.querySelector(row, "h2, h3, h4, h5, h6, [role=heading]") ?? links[0];
    const link = links.find((each) => dom.contains(lead, each) || dom.contains(each, lead)) ?? links[0];
    const url = link instanceof HTMLAnchorElement ? link.href : "";
    return {
      title: squash(
        lead ? cellText(lead) : (lines.find((line) => line.includes(titleOf(row)?.text ?? "")) ?? lines[0]),
      ),
      text: lines.join(" | "),
      url,
    };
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
