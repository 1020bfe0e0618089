// A row as a record: the name and the text of each of its columns.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { isPaint } from "../base/paint.js";
import { closest, forThisPass, parentOf, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { partsOfCard } from "./card_parts.js";
import { drawnToggle } from "./controls.js";
import { isIconWord, pictureIn } from "./icons.js";
import { headerBeside, headingOver, rowsOfList } from "./lists.js";
import { nameOf } from "./names.js";
import { titleOf } from "./pieces.js";
import { destinationOf, NATIVE_FIELDS } from "./roles.js";
import { CELLS, isTableRow, TABLES } from "./rows.js";
import { checkedState, isConcealed, valueOf } from "./states.js";
import { canvasRows, gridOf, isBoldCell, isGridRow, tablesAbreast } from "./tables.js";
import { visibleText } from "./text.js";

/** @typedef {Record<string, string>} Fields */
/** @typedef {{row: Element, cells: () => Map<string, Element | undefined>, record: () => Fields}} Row */

/** The field that says how a row is drawn, in a list where some stand out. */
export const LOOK = "drawn as";
export const GROUP = "group";
const LONGEST_CELL = 20_000;

/** The classes of the boxes of links that have been seen off screen. A hover must not change what their row says. */
const parked = new Set();

/** @param {Element} element @param {CSSStyleDeclaration} style */
function waitsForHover(element, style) {
  if (!dom.querySelector(element, "a, button")) return false;
  const kind = `${dom.localName(element)} ${(dom.getAttribute(element, "class") ?? "").split(" ")[0]}`;
  if (parseFloat(style.left) < -5000) parked.add(kind);
  return parked.has(kind);
}

/** Words for screen readers alone or for nobody, links that wait off screen for a hover, and the word that an icon font draws as a picture. @param {Element} element @param {CSSStyleDeclaration} style */
const isUnseen = (element, style) =>
  (style.opacity === "0" && !dom.matches(element, `${CELLS}, li`) && !dom.getAnimations(element).length) ||
  ((style.position === "absolute" || (style.overflowX === "hidden" && style.display === "inline-block")) &&
    dom.clientWidth(element) <= 1) ||
  (style.position !== "static" && waitsForHover(element, style)) ||
  isIconWord(element);

/** What a cell shows: its text and what its fields hold, or else what its picture stands for. @param {Element} cell */
export function cellText(cell) {
  const drawn = [...dom.querySelectorAll(cell, "div, span, button")].slice(0, 12).filter(drawnToggle).slice(0, 1);
  const fields = [...dom.querySelectorAll(cell, `${NATIVE_FIELDS}, [aria-checked]`), ...drawn].filter(
    (each) => isShown(each) && !dom.matches(each, "[type=button]:not(button), [type=submit]:not(button), [type=image]"),
  );
  const held = fields.map((each) => {
    const checked = checkedState(each);
    return isConcealed(each) ? "" : checked === null ? valueOf(each) : checked === true ? "checked" : checked;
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

/** @param {Element} row @param {string[]} columns @param {(Element | undefined)[]} cells @param {Fields} [more] @returns {Row} */
const rowOf = (row, columns, cells, more = {}) => ({
  row,
  cells: () => new Map(columns.map((name, x) => /** @type {const} */ ([name, cells[x]])).filter(Boolean)),
  record: () => ({
    ...Object.fromEntries(columns.map((name, x) => [name, cells[x] ? cellText(cells[x]) : ""]).filter(Boolean)),
    ...more,
  }),
});

/** A header may also hold a filter, or say how many rows there are, which differs from page to page. @param {Element} cell */
function titleIn(cell) {
  const isFilter = (/** @type {Element} */ each) =>
    each !== cell && dom.matches(each, `${NATIVE_FIELDS}, [role=combobox]`);
  const filtered = dom.querySelector(cell, `${NATIVE_FIELDS}, [role=combobox]`);
  const text = filtered
    ? visibleText(cell, 200, false, (each, style) => isUnseen(each, style) || isFilter(each))
    : cellText(cell);
  const sorter = dom.querySelector(cell, "a, button");
  const own = sorter ? cellText(sorter) : "";
  const counts = own && text.startsWith(own) && /\d+\s*[-–]\s*\d+\D+\d/.test(text.slice(own.length));
  return counts ? own : text.replace(/^checked$/, "");
}

/** The titles that each grid has shown so far, since it may draw only some at a time. @type {WeakMap<Element, string[]>} */
let knownTitles = new WeakMap();
export const forgetColumns = () => void (knownTitles = new WeakMap());
export const widthSeen = (/** @type {Element} */ table) => knownTitles.get(table)?.length ?? 0;

/** How many of a table's rows are no records. @type {WeakMap<Element, number>} */
const furniture = new WeakMap();
export const furnitureIn = (/** @type {Element} */ table) => furniture.get(table) ?? 0;

/** A table's grid, joined to those of its frozen columns. @param {Element} table */
function wholeGrid(table) {
  const grids = tablesAbreast(table).flatMap((each) => gridOf(each, true) ?? []);
  if (grids.length < 2 || grids.some(({ rows }) => rows.length !== grids[0].rows.length)) return gridOf(table, true);
  return { head: grids[0].head, rows: grids[0].rows.map((_, y) => grids.flatMap(({ rows }) => rows[y])) };
}

/** A band across a table heads a group, or says that there is nothing. @param {(Element | undefined)[]} cells @param {number} width */
const isBand = (cells, width) =>
  width > 1 &&
  new Set(cells.filter((cell) => cell && dom.textContent(cell)?.trim())).size <= 1 &&
  new Set(cells.filter(Boolean)).size <
    Math.min(cells.filter(Boolean).length + Number(!dom.ariaColIndex(cells.find(Boolean))) * width, width) -
      Number(width > 2);

/** A line of empty filters under the header. @param {(Element | undefined)[]} cells @param {(Element | undefined)[] | undefined} below */
const isFilters = (cells, below) => {
  const bare = (/** @type {Element | undefined} */ cell) => !cell || !visibleText(cell, 10);
  const inputs = cells.flatMap((cell) => [
    ...(dom.querySelectorAll(cell, "input:not([type=checkbox], [type=hidden])") ?? []),
  ]);
  return (
    inputs.length > 0 &&
    inputs.every((each) => !valueOf(each)) &&
    cells.every(bare) &&
    below !== undefined &&
    !below.every(bare)
  );
};

const TOTAL =
  /^((sub|grand|page)[ -]?)?(totals?|sum|summe|gesamt\p{L}*|zwischensumme|totale|totaal|totalt|summa|razem|celkem|итого|всего|合計|合计|小計|总计|합계)(?!\p{L}).{0,24}$/iu;

/** Whether the last row of a group sums it up: it says so or adds up, and is set apart. @param {(Element | undefined)[][]} group */
function endsInTotal(group) {
  const [cells, others] = [group[group.length - 1], group.slice(0, -1)];
  const said = (/** @type {Element | undefined} */ cell) => squash(dom.textContent(cell) ?? "");
  const filled = /** @type {Element[]} */ (cells.filter(said));
  if (!others.length || !filled.some((cell) => /\d/.test(said(cell)))) return false;
  const named = TOTAL.test(said(filled[0]));
  const worth = (/** @type {Element | undefined} */ cell) => Number(said(cell).replace(/[^\d-]/g, ""));
  const addsUp =
    others.length > 1 &&
    cells.some(
      (cell, x) =>
        worth(cell) > 0 &&
        worth(cell) === others.reduce((sum, row) => sum + worth(row[x]), 0) &&
        others.every((row) => row[x] !== cell),
    );
  const bold = filled.every(isBoldCell) && !others.some((row) => row.every((cell) => !cell || isBoldCell(cell)));
  const apart = bold || new Set(filled).size < Math.min(...others.map((row) => row.filter(said).length));
  return named ? apart || addsUp : addsUp && bold;
}

/**
 * Take out each line that only adds a labelled text to the row above it, and give those texts by row.
 * @param {(Element | undefined)[][]} body
 */
function takeDetails(body) {
  /** @type {Map<(Element | undefined)[], Fields>} */
  const details = new Map();
  const isLabel = (/** @type {Element | undefined} */ cell) => dom.localName(cell) === "th";
  let kept = 0;
  for (const cells of body) {
    const [label, text] = cells;
    const above = body[kept - 1];
    const adds = above && cells.length > 2 && label !== text && text === cells.at(-1) && isLabel(label);
    if (adds && label && text && !isLabel(above[0]) && new Set(above).size > 2)
      details.set(above, { ...details.get(above), [cellText(label)]: cellText(text) });
    else body[kept++] = cells;
  }
  body.length = kept;
  return details;
}

/** The first group's heading may stand above the table, in the style of the later ones. @param {Element} table @param {(Element | undefined)[]} band */
function headingLike(table, band) {
  const [later, over] = [dom.querySelector(band[0], "h2, h3, h4"), headingOver(table)];
  const own = over && (dom.querySelector(over.element, "h2, h3, h4") ?? over.element);
  const styleName = (/** @type {Element} */ each) => `${dom.localName(each)} ${dom.getAttribute(each, "class")}`;
  return later && own && styleName(later) === styleName(own) ? over.text : "";
}

/** @param {Element} table @returns {Row[]} */
function rowsOfTable(table) {
  const grid = wholeGrid(table);
  if (!grid) return [];
  const width = Math.max(...grid.rows.map((cells) => cells.length));
  const head = grid.head ? grid.rows.slice(0, grid.head) : headerBeside(table, width);
  const titles = knownTitles.get(table) ?? [];
  knownTitles.set(table, titles);
  // A heading over several columns also spans those that are not drawn.
  const lower = grid.rows.slice(Math.max(grid.head - 1, 0));
  const drawn = Array.from({ length: width }, (_, x) => lower.some((cells) => cells[x]));
  drawn.forEach((there, x) => {
    if (there)
      titles[x] = [...new Set(head.map((cells) => cells[x]))]
        .flatMap((cell) => (cell && titleIn(cell)) || [])
        .join(" / ");
  });
  const columns = columnNames(Array.from(titles, (each) => each ?? "")).slice(0, width);
  drawn.forEach((there, x) => there || delete columns[x]);
  const rowAt = (/** @type {(Element | undefined)[]} */ cells) => closest(cells.findLast(Boolean) ?? null, isGridRow);
  const body = grid.rows
    .slice(grid.head)
    .filter((cells) => rowAt(cells) && dom.localName(dom.parentElement(rowAt(cells))) !== "tfoot");
  if (body.length && isFilters(body[0], body[1])) body.shift();
  const details = takeDetails(body);
  const bands = body.filter((cells) => isBand(cells, width));
  const first = bands.length > 0 && bands[0] !== body[0] ? headingLike(table, bands[0]) : "";
  const grouped = bands.length > 0 && (bands[0] === body[0] || first !== "");
  /** @type {{name: string, rows: typeof body}[]} */
  const groups = [{ name: first, rows: [] }];
  for (const cells of body) {
    const heading = isBand(cells, width) && cells.find((cell) => dom.textContent(cell)?.trim());
    if (heading && grouped) groups.push({ name: cellText(heading).split("\n")[0], rows: [] });
    else if (!isBand(cells, width)) groups[groups.length - 1].rows.push(cells);
  }
  const rows = groups.flatMap(({ name, rows: all }) => {
    while (
      all.length > 1 &&
      (endsInTotal(all) ||
        (all.length > 2 && endsInTotal(all.slice(0, -1)) && TOTAL.test(squash(dom.textContent(all.at(-1)?.[0]) ?? ""))))
    )
      all.pop();
    const more = grouped ? { [columns.includes(GROUP) ? `${GROUP} heading` : GROUP]: name } : {};
    return all.map((cells) =>
      rowOf(/** @type {Element} */ (rowAt(cells)), columns, cells, { ...details.get(cells), ...more }),
    );
  });
  furniture.set(table, dom.querySelectorAll(table, "thead > tr").length + Math.max(grid.rows.length - rows.length, 1));
  return rows;
}

/** Whether a blank row stands in for one that is still loading. @param {Element} row */
export const isPlaceholder = (row) =>
  dom.matches(row, "[aria-busy=true]") ||
  [...dom.querySelectorAll(row, "div, span")].slice(0, 12).some((each) => {
    const style = styleOf(each);
    return (
      !dom.matches(each, CELLS) &&
      dom.clientWidth(each) > 24 &&
      (isPaint(style.backgroundColor) || style.backgroundImage !== "none")
    );
  });

/** @param {Element} canvas @param {Element} table What it holds for screen readers. @returns {Row[]} */
function rowsOnCanvas(canvas, table) {
  const all = canvasRows(canvas);
  const columns = columnNames(all[0].head ? all[0].cells : all[0].cells.map(() => ""));
  furniture.set(table, all.filter(({ head }) => head).length);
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

/** @param {Element} box */
const columnAt = (box) => Math.round(dom.getBoundingClientRect(box).left / 20);

/** The header of a table that is built from plain boxes: a line just above, whose boxes stand over theirs. @param {Element[]} rows */
function headerOver([first]) {
  const lefts = (/** @type {Element} */ row) => boxesOf(row).map(columnAt);
  const heads = (/** @type {Element} */ each) =>
    /head/i.test(dom.getAttribute(each, "class") ?? "") ||
    boxesOf(each).every((box) => Number(styleOf(box).fontWeight) > 500);
  const near = [first];
  for (let at = /** @type {Element | null} */ (first); at && near.length < 5; at = parentOf(at))
    near.push(dom.previousElementSibling(at) ?? first);
  const standsOver = (/** @type {number[]} */ own) =>
    new Set(own).size > 1 &&
    new Set(lefts(first)).size > 1 &&
    lefts(first).every((x) => own.includes(x)) &&
    (own.length === lefts(first).length || new Set(lefts(first)).size === lefts(first).length);
  return near.find((each) => standsOver(lefts(each)) && heads(each));
}

/** A row's boxes in the order of a header's, where some are left out. @param {Element} row @param {Element[]} titles */
function boxesUnder(row, titles) {
  const boxes = boxesOf(row);
  const placed = titles.map((title) => boxes.find((box) => columnAt(box) === columnAt(title)));
  return boxes.length < titles.length && boxes.every((box) => placed.includes(box)) ? placed : boxes;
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
      ...Object.fromEntries(
        [...partsOfCard(row)].map(([key, parts]) => [key, parts.map(cellText).filter(Boolean).join(", ")]),
      ),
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
  if (dom.matches(list, TABLES)) return canvas ? rowsOnCanvas(canvas, list) : rowsOfTable(list);
  const rows = rowsOfList(list);
  const header = rows.length > 0 && headerOver(rows);
  if (!header) return rows.map(cardOf);
  const columns = columnNames(boxesOf(header).map(cellText));
  return rows.filter((row) => row !== header).map((row) => rowOf(row, columns, boxesUnder(row, boxesOf(header))));
}

/** A row with its columns, as the list around it names them. @param {Element[]} parts Those of one row. */
export function withColumns(parts) {
  const list = isTableRow(parts[0]) ? closest(parts[0], (each) => dom.matches(each, TABLES)) : parentOf(parts[0]);
  return (list && rowsIn(list).find(({ row }) => parts.includes(row))) ?? cardOf(parts[0]);
}
