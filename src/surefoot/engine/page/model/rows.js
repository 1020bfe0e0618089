// What a row is: one of several siblings that are built alike and hold different data. A bar of buttons is not.

import * as dom from "../base/dom.js";
import { isBoxed } from "../base/paint.js";
import { closest, isElement, isText, perElement, styleOf, walk } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { piecesOf } from "./pieces.js";
import { roleByMarkup } from "./pressable.js";
import { CONTROLS, destinationOf } from "./roles.js";
import { tablesAbreast } from "./tables.js";
import { UNSPOKEN } from "./text.js";

/** @import { Piece } from "./pieces.js" */

export const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
export const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
export const TABLE_ROW = "tr, [role=row]";
export const LIST_ROW = "li, article, [role=listitem], [role=article], [role=option], [role=treeitem]";
const NEIGHBOURS = 8;
const ROW_CLASS = /^(?!form|flex|head|title|tool|filter|nav)(.+row|.*(item|entry|record|result))$/i;
const KEY_ATTRIBUTE =
  /^(row-id|data-(?!test|select2|react|v-|radix|focus|tooltip|popper)([\w-]+[-_])?(id|key|rk|pk|uid|uuid|sku))$/;
const DISMISSES = /^(cancel|close|back|discard|reset|abbrechen|annuler|cancelar)\b/i;

/** The attributes by which a page knows a record. @param {Element} element */
export const keyAttributes = (element) =>
  dom
    .getAttributeNames(element)
    .filter((name) => KEY_ATTRIBUTE.test(name))
    .map((name) => `${name}=${dom.getAttribute(element, name)}`)
    .join(" ");

/** A row that holds a table or a section is there for layout. @param {Element} element */
export const isTableRow = (element) =>
  dom.matches(element, TABLE_ROW) && !dom.querySelector(element, "table, h1, h2, h3, iframe");

/** A table row's cells, which a grid may have wrapped in groups. @param {Element} row */
export const cellsOfRow = (row) =>
  isTableRow(row) ? [...dom.querySelectorAll(row, CELLS)].filter((cell) => dom.closest(cell, TABLE_ROW) === row) : [];

/** Whether it has several texts, or a text and a box. A menu's item has one. @param {Element} element */
export function hasParts(element) {
  let parts = 0;
  walk(
    element,
    (node) => {
      if (isText(node)) parts += Number(node.data.trim() !== "");
      if (!isElement(node) || UNSPOKEN.has(dom.localName(node))) return false;
      parts += Number(node !== element && dom.matches(node, CONTROLS) && !dom.textContent(node)?.trim());
    },
    () => parts > 1,
  );
  return parts > 1;
}

/** What rows of one list have in common. A stripe or a state may change all of a class but its first word. @param {Element | null} element */
export const lookOf = (element) =>
  element ? `${dom.localName(element)}.${(dom.classList(element)[0] ?? "").replace(/odd|even|\d+/g, "")}` : "";

/** @param {Element} element */
export const shapeOfRow = (element) =>
  dom.matches(element, LIST_ROW)
    ? dom.localName(element)
    : `${lookOf(element)} ${lookOf(dom.firstElementChild(element))}`;

/** The nearest siblings that are built like it. @param {Element} element */
export function likeOf(element) {
  const found = [];
  for (const step of [dom.previousElementSibling, dom.nextElementSibling])
    for (let at = step(element), count = 0; at && count < NEIGHBOURS; at = step(at), count++)
      if (shapeOfRow(at) === shapeOfRow(element) && isShown(at) && hasParts(at)) found.push(at);
  return found;
}

/** @param {Element} element */
const isListRow = (element) =>
  (dom.matches(element, LIST_ROW) || likeOf(element).length > 0) &&
  hasParts(element) &&
  !isBar(element) &&
  !dom.querySelector(element, `main, h1, ${TABLES}`);

/**
 * Whether something with no like beside it is a record all the same: it is wide, says several things of its own, and
 * has a key, takes a press, leads to a numbered page, or is called a row.
 * @param {Element} element @param {boolean} counted Whether the page says that it has one, which is proof enough.
 * @returns {boolean}
 */
export function isLoneRow(element, counted) {
  const { width, height } = dom.getBoundingClientRect(element);
  if (width < 120 || height > 400 || !isShown(element) || !hasParts(element)) return false;
  if (dom.querySelector(element, `main, h1, form, textarea, ${TABLES}`)) return false;
  const pieces = piecesOf(element);
  const pressed = (/** @type {Piece} */ { holder }) =>
    closest(holder, (each) => each === element || roleByMarkup(each));
  const plain = pieces.filter((each) => pressed(each) === element);
  const link = pieces.length > 0 && dom.closest(pieces[0].holder, "a[href]");
  const leads = link && dom.contains(element, link) && /\d/.test(destinationOf(link).replace(location.origin, ""));
  const marked = keyAttributes(element) || roleByMarkup(element) || ROW_CLASS.test(dom.classList(element)[0] ?? "");
  const holdsLoneRow = counted && [...dom.children(element)].some((each) => isLoneRow(each, true));
  return leads ? plain.length > 0 : Boolean(marked || (counted && !holdsLoneRow)) && plain.length > 1;
}

/** The row that holds an element: a table's, or else the nearest that is one of several. @param {Element | null} element */
export const rowAround = (element) => closest(element, isTableRow) ?? closest(element, isListRow);

/** A grid with pinned columns draws one row in several parts. @param {Element} row */
export function partsOfRow(row) {
  const index = dom.getAttribute(row, "aria-rowindex");
  const table = index && dom.closest(row, TABLES);
  const own = row instanceof HTMLTableRowElement && !index && dom.closest(row, "table");
  if (own && tablesAbreast(own).length > 1)
    return tablesAbreast(own).map((each) => /** @type {HTMLTableElement} */ (each).rows[row.rowIndex]);
  return table ? [...dom.querySelectorAll(table, `[aria-rowindex="${CSS.escape(index)}"]:is(${TABLE_ROW})`)] : [row];
}

/** @param {Element} row */
export function neighboursOf(row, most = NEIGHBOURS) {
  const found = [];
  for (const step of [dom.previousElementSibling, dom.nextElementSibling])
    for (let at = step(row), count = 0; at && count < most; at = step(at), count++)
      if (dom.localName(at) === dom.localName(row)) found.push(at);
  return found;
}

/** Whether it says nothing but commands, and nothing that its like do not. A record says something of its own. */
export const isBar = perElement((row) => {
  const isCommand = (/** @type {Piece} */ { text, holder }) => {
    const control = closest(holder, (each) => each === row || roleByMarkup(each));
    return control && control !== row && (DISMISSES.test(text) || isBoxed(styleOf(control)));
  };
  const pieces = piecesOf(row);
  const says = (/** @type {Element} */ each) => dom.textContent(each)?.trim();
  const [button] = dom.querySelectorAll(row, "button, [type=submit]");
  const isRival = (/** @type {Element} */ other) =>
    says(other) !== says(row) && says(dom.querySelector(other, "button, [type=submit]") ?? row) === says(button);
  return Boolean(button) && pieces.length > 0 && pieces.every(isCommand) && !neighboursOf(row).some(isRival);
});

/** Whether an element is a card, which takes one line: a small block among several of its like. @param {Element} element @param {DOMRect} box */
export const isCard = (element, box) =>
  box.height > 24 &&
  box.height < 160 &&
  !dom.matches(element, "p, dl, dd, tr, td, tbody, section") &&
  likeCounts(/** @type {Element} */ (dom.parentElement(element) ?? element), shapeOfRow(element)) > 2 &&
  !dom.querySelector(element, "h1, h2, table, ul, ol, dl, pre, iframe, textarea, p ~ p") &&
  (dom.querySelector(element, "h3, h4, h5, legend") ? piecesOf(element).length > 2 : hasParts(element));

const likeCounts = perElement((parent, shape) => {
  let count = 0;
  for (
    let at = dom.firstElementChild(parent), steps = 0;
    at && count < 3 && steps < 40;
    at = dom.nextElementSibling(at), steps++
  )
    count += Number(shapeOfRow(at) === shape && hasParts(at));
  return count;
});
