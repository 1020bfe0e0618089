// What a row is known by in a later run: the least of its text that sets it apart, and never its place.

import * as dom from "../base/dom.js";
import { bare, fold, squash } from "../base/folding.js";
import { ownText } from "../model/pieces.js";
import { cellText } from "../model/records.js";
import { tellsAnAge } from "../model/relative_times.js";
import { cellsOfRow, keyAttributes, neighboursOf, TABLE_ROW, TABLES } from "../model/rows.js";
import { attribute, clip } from "../model/text.js";
import { holderOf, ROWS, steadyText } from "./holders.js";
import { NUMBERED } from "./identity.js";

const MENUS = "nav, [role=navigation]";
const COMMANDS = "a:is([class*=btn], [class*=button]), :scope :is(ul, ol, menu, [role=menu], [class*=dropdown]) a";
const MOST_RIVALS = 25;

/** @param {Element} element */
const wordsOf = (element) =>
  dom.matches(element, "input:is([type=submit], [type=button])")
    ? attribute(element, "value")
    : squash(dom.textContent(element) ?? "");

/**
 * Without a label that only repeats a cell, as "Select Ada" does beside "Ada".
 * @param {string[]} texts
 * @param {Element} row
 */
function withoutEchoes(texts, row) {
  const labels = [...dom.querySelectorAll(row, "label")].slice(0, 4).map(wordsOf);
  const echoes = (/** @type {string} */ text) =>
    labels.includes(text) && texts.some((other) => !labels.includes(other) && text.endsWith(` ${other}`));
  return texts.filter((text) => !echoes(text));
}

/** With the sums and times that `steadyText` leaves out. @param {Element} row */
const fullText = (row) =>
  ownText(row)
    .filter((text) => !tellsAnAge(text))
    .slice(0, 12)
    .map((text) => text.slice(0, 120));

/** @param {Element} row */
const rivalsOf = (row) =>
  neighboursOf(row, MOST_RIVALS).filter((each) => !dom.querySelector(each, ":scope > th:nth-child(2)"));

/** Whether the rows begin with 1, 2, 3, which says where each is and not which it is. @param {Element} row @param {Element[]} rivals */
function isNumberedByPlace(row, rivals) {
  const all = [row, ...rivals].sort((a, b) =>
    dom.compareDocumentPosition(a, b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
  );
  const numbers = all.map((each) => Number(steadyText(each)[0]?.match(/^\d+(?=\.?$)/)?.[0]));
  return numbers.every((each, index) => each === numbers[0] + index) && (numbers[0] === 1 || all.length > MOST_RIVALS);
}

/** The leading texts that no rival has in the same order, if there are such. @param {string[]} own @param {string[][]} others */
function leadAmong(own, others) {
  for (let lead = 1; lead <= own.length; lead++) {
    others = others.filter((other) => other[lead - 1] === own[lead - 1]);
    if (!others.length && (lead === own.length || /[\p{L}\p{Sc}:]/u.test(own.slice(0, lead).join(""))))
      return own.slice(0, lead);
  }
  return null;
}

/** @param {Element} row */
function keyOf(row) {
  const rivals = rivalsOf(row);
  const skipped = Number(isNumberedByPlace(row, rivals));
  const ways = [
    [steadyText, skipped],
    [fullText, skipped],
    [steadyText, 0],
  ];
  for (const [textOf, from] of /** @type {[(row: Element) => string[], number][]} */ (ways)) {
    const said = (/** @type {Element} */ each) => withoutEchoes(textOf(each), each).slice(from);
    const key = leadAmong(said(row), rivals.map(said));
    if (key && (from || !skipped || keyAttributes(row) || /^(id|no\.?|number)$/i.test(columnsOf(row)[0]?.[0] ?? "")))
      return key;
  }
  return null;
}

/** Each whole text of a row, after the name of its column if it has one. @param {Element} row @returns {[string, string][]} */
function columnsOf(row) {
  const cells = cellsOfRow(row);
  const first = dom.querySelector(dom.closest(row, TABLES), "tr, [role=row]");
  const titles = first && first !== row ? cellsOfRow(first) : [];
  const named = titles.length === cells.length && titles.some((each) => dom.matches(each, "th, [role=columnheader]"));
  return (cells.length ? cells : [row]).flatMap((cell, x) => {
    const title = named && cells.length ? clip(bare(cellText(titles[x]).split("\n")[0]), 40) : "";
    const texts = new Set([...steadyText(cell).filter((text) => steadyText(row).includes(text)), ...fullText(cell)]);
    return [...texts].map((text) => /** @type {[string, string]} */ ([title, text]));
  });
}

/**
 * Whether a list's item only lays out commands, as in a menu or a bar of buttons. A record says something of its own,
 * or stands among others that offer the same control.
 * @param {Element} item
 * @param {Element} element
 */
function holdsOnlyCommands(item, element) {
  if (!dom.matches(item, "li, [role=listitem]") || keyAttributes(item)) return false;
  const commands = [element, ...dom.querySelectorAll(item, COMMANDS)].slice(0, 40).flatMap(steadyText);
  const offersIt = (/** @type {Element} */ rival) =>
    [...dom.getElementsByTagName(rival, dom.localName(element))].some((each) => wordsOf(each) === wordsOf(element));
  return steadyText(item).every((text) => commands.includes(text)) && !rivalsOf(item).some(offersIt);
}

/**
 * The row or card that holds an element, past any menu in between.
 * @param {Element} element
 */
export function recordHolding(element) {
  const holder = holderOf(element);
  if (!holder || holder.lone || !holdsOnlyCommands(holder.row, element)) return holder;
  const row = dom.closest(holder.row, TABLE_ROW);
  return row && !dom.querySelector(row, "table") && rivalsOf(row).length ? { row, lone: false } : null;
}

/**
 * The row or card that an element belongs to: what it is known by, and all that it says.
 * @param {Element} element
 * @param {string} name
 */
export function rowFacts(element, name) {
  const [nearest, holder] = [holderOf(element), recordHolding(element)];
  // An older recipe may have a menu's item or a line of dropdowns for its row, and finds their words here.
  const former = nearest && !nearest.lone ? nearest.row : dom.closest(element, TABLE_ROW);
  const inMenu = former && former !== holder?.row && !dom.querySelector(former, "table") ? columnsOf(former) : [];
  if (!holder || dom.matches(holder.row, MENUS)) return { row: [], cells: [], columns: inMenu, key: "" };
  const others = (/** @type {string[]} */ texts) => [...new Set(texts)].filter((text) => fold(text) !== fold(name));
  const blocks = withoutEchoes(steadyText(holder.row), holder.row);
  const numbered = blocks.slice(0, 4).flatMap((text) => text.match(NUMBERED) ?? []);
  if (holder.lone) {
    // "Invoice 17" beside a button is its subject. In a list that happens to stand nearby, it is not.
    const listed = blocks.length > 4 || dom.querySelector(holder.row, `${ROWS}, ${MENUS}`);
    const subject = listed || dom.matches(element, "a[href]") ? [] : others(numbered);
    return { row: subject, cells: subject, columns: inMenu, key: "" };
  }
  const lead = keyOf(holder.row);
  const row = others([...(lead ?? blocks.slice(0, 1)), ...numbered]);
  return {
    row,
    cells: others([...blocks, ...row]),
    columns: [...columnsOf(holder.row), ...inMenu],
    key: keyAttributes(holder.row),
    setApart: lead !== null && row.length > 0,
  };
}
