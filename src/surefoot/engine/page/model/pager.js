// What stands around a list: the controls that may turn its pages, and the text that may say how long it is.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { otherLanguage } from "../base/language.js";
import { arrowIn } from "../base/paint.js";
import { closest, contains, isElement, isRendered, parentOf, styleOf, walk } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { roleOf } from "./controls.js";
import { isChosen } from "./emphasis.js";
import { glyphOf, isIcon } from "./icons.js";
import { nameOf } from "./names.js";
import * as words from "./paging_words.js";
import { destinationOf, isDisabled } from "./roles.js";
import { TABLES } from "./rows.js";
import { isPager, liesInSitePart } from "./site_parts.js";
import { UNSPOKEN, visibleText } from "./text.js";

/** @typedef {"next" | "previous" | "first" | "last" | "more" | ""} Way */
/** @typedef {{element: Element, way: Way, number: number, off: boolean, below: boolean, rank: number}} Turner */

const MOST_ELEMENTS = 6000;
const HEADERS = "th, [role=columnheader]";
const CURRENT = /(^|[\s_-])(active|current|selected)($|[\s_-])/i;
const IN_AN_ADDRESS = /[?&/;@_](page|p|pg|pageno|paged|offset|start\w*|skip)[=/]\d{1,7}(?![\d-])/i;
const ARROWS = /[[\]‹<«←⟨❮◀◂◄›>»→⟩❯▶▸►…]|\.\.\./g;

/** The part of the page that a list has to itself, and a test for what in there is neither a row nor another's. @param {Element} list @param {Element[]} rows */
function surroundings(list, rows) {
  const own = closest(list, (each) => dom.matches(each, "dialog, [role=dialog], main, [role=main], body")) ?? list;
  const root = dom.matches(own, "main, [role=main]") ? (dom.closest(own, "body") ?? own) : own;
  const box = dom.getBoundingClientRect(list);
  const inLine = (/** @type {DOMRect} */ other) => other.right > box.left - 40 && other.left < box.right + 40;
  const isRival = (/** @type {Element} */ table) => {
    const other = dom.getBoundingClientRect(table);
    const apart = other.top >= box.bottom + 8 || other.bottom <= box.top - 8;
    return apart && inLine(other) && dom.querySelectorAll(table, "tr, [role=row]").length > 1 && !isPager(table);
  };
  const rivals = [...dom.querySelectorAll(own, TABLES)]
    .slice(0, 20)
    .filter((each) => !contains(each, list) && isRival(each));
  const tops = rivals.map((each) => dom.getBoundingClientRect(each).top);
  const [floor, ceiling] = [
    Math.min(...tops.filter((top) => top > box.top)),
    Math.max(...tops.filter((top) => top < box.top)),
  ];
  const sharesABox = (/** @type {Element} */ element) => {
    const common = closest(element, (each) => contains(each, list));
    return !rivals.some((each) => common && contains(common, each));
  };
  const ofRows = new Set(rows);
  const isForeign = (/** @type {Element} */ element) => {
    if (ofRows.has(element) || rivals.includes(element) || UNSPOKEN.has(dom.localName(element))) return true;
    if (contains(element, list) || contains(list, element)) return false;
    const at = dom.getBoundingClientRect(element);
    if (!at.height) return false;
    if (root !== own && !contains(own, element) && at.top < dom.getBoundingClientRect(own).bottom - 8) return true;
    // Between two lists, a pager is that of the one above it.
    const others = at.top >= floor || (ceiling > -Infinity && at.top < box.top);
    const margin = at.right < box.left || (at.left > box.right && at.top < box.bottom && at.bottom > box.top);
    return (
      ((others || margin) && !(others && sharesABox(element))) || (liesInSitePart(element) && at.bottom < box.top - 150)
    );
  };
  return { root, isForeign };
}

/** A cell that spans the list, or lies in a table of its own, may be a header only in its markup. @param {Element} element @param {Element} list */
function headsAColumn(element, list) {
  const cell = dom.closest(element, HEADERS);
  if (!cell || dom.querySelector(cell, "table") || Number(dom.getAttribute(cell, "colspan")) > 1) return false;
  const table = dom.closest(cell, "table");
  return !table || contains(table, list) || dom.closest(cell, "thead") !== null;
}

/** @param {Element} element @returns {Way} */
function wayOf(element) {
  const rel = dom.getAttribute(element, "rel") ?? "";
  if (/\b(next|prev)/.test(rel)) return /next/.test(rel) ? "next" : "previous";
  const said = squash(visibleText(element, 80, false, isIcon).replace(ARROWS, " "));
  const names = [said, nameOf(element, "button")].map((each) =>
    squash(each.replace(ARROWS, " ").replace(/[-_]/g, " ")),
  );
  if (names.some((each) => words.OTHER_SEQUENCES.test(each))) return "";
  const patterns = {
    more: words.MORE,
    first: words.FIRST,
    last: words.LAST,
    next: words.FORWARD,
    previous: words.BACK,
  };
  const named = Object.entries(patterns).find(([, pattern]) => names.some((each) => pattern.test(each)));
  if (named || /\p{L}/u.test(said)) return /** @type {Way} */ (named?.[0] ?? "");
  const parts = [element, ...dom.querySelectorAll(element, "*")].slice(0, 6);
  const signs = parts.flatMap((each) => [
    each instanceof HTMLInputElement ? each.value : glyphOf(each),
    ...["class", "href", "data-icon", "data-testid"].map((name) => dom.getAttribute(each, name) ?? ""),
  ]);
  const hinted = signs.map((each) => /(?:^|[\s_-])(next|prev|first|last)/i.exec(each)?.[1].toLowerCase()).find(Boolean);
  if (hinted) return /** @type {Way} */ (hinted.replace("prev", "previous"));
  if (signs.some((each) => words.POINTS_FORWARD.test(each))) return "next";
  if (signs.some((each) => words.POINTS_BACK.test(each))) return "previous";
  const arrow = arrowIn(element) * (styleOf(element).direction === "rtl" ? -1 : 1);
  return arrow > 0 ? "next" : arrow < 0 ? "previous" : "";
}

/** @param {string} text */
const pageNumber = (text) => (/^\[?\d{1,3}([,.]?\d{3})?\]?$/.test(text) ? Number(text.replace(/\D/g, "")) : 0);

/** A link to the page that it is on leads nowhere. @param {Element} element */
export const leadsBackHere = (element) =>
  destinationOf(element) === location.href && !location.hash && wayOf(element) === "next";

/** @param {Element} list @param {Element[]} rows @param {ReturnType<typeof surroundings>} around */
function controlsAround(list, rows, { root, isForeign }) {
  /** @type {Turner[]} */
  const found = [];
  const [last, first] = [rows.at(-1) ?? list, rows[0] ?? list];
  let count = 0;
  const enter = (/** @type {Node} */ node) => {
    if (!isElement(node) || count++ > MOST_ELEMENTS || isForeign(node) || !isRendered(node)) return false;
    const small = (dom.textContent(node)?.length ?? 0) < 400 && dom.getBoundingClientRect(node).height < 100;
    const holdsOthers = dom.querySelector(node, "a, button, input");
    if (!small || holdsOthers || !(/^(link|button|menuitem)$/.test(roleOf(node)) || dom.localName(node) === "a"))
      return true;
    if (!isShown(node) || dom.closest(node, "[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded]"))
      return false;
    if (headsAColumn(node, list)) return false;
    const number = pageNumber(
      squash(visibleText(node, 40)).replace(/^page | ?\(current\)$/gi, "") || nameOf(node, "button"),
    );
    const below = dom.compareDocumentPosition(last, node) & Node.DOCUMENT_POSITION_FOLLOWING && node !== first;
    let rank = 0;
    closest(node, (each) => contains(each, list) && (closest(list, (up) => up === each || void rank++), true));
    const off = isDisabled(node) || (dom.localName(node) === "a" && !roleOf(node)) || leadsBackHere(node);
    found.push({ element: node, way: number ? "" : wayOf(node), number, off, below: Boolean(below), rank });
    return false;
  };
  walk(root, enter);
  return found.sort((one, other) => one.rank - other.rank || Number(other.below) - Number(one.below));
}

/** The smallest box around a control that holds something else. @param {Element} element */
function barOf(element) {
  const own = dom.textContent(element)?.trim();
  const holdsMore = (/** @type {Element} */ each) =>
    dom.childElementCount(each) > 1 || dom.textContent(each)?.trim() !== own;
  return closest(parentOf(element), holdsMore) ?? element;
}

/** A run of numbers of which one is the current page's. Sizes such as 25, 50 and 100 are no run. @param {Turner[]} controls @param {Element} list */
function numbered(controls, list) {
  for (const [bar, group] of Map.groupBy(
    controls.filter(({ number }) => number),
    ({ element }) => barOf(element),
  )) {
    const offered = group.map(({ number }) => number);
    const written = (
      visibleText(bar, 400, false, (each) => each === list || dom.matches(each, "select")).match(/\d+/g) ?? []
    ).map(Number);
    const isMarked = (/** @type {Turner} */ { element, off }) =>
      off ||
      destinationOf(element) === location.href ||
      [element, parentOf(element)].some(
        (each) =>
          each !== bar &&
          each &&
          (dom.matches(each, "[aria-current]:not([aria-current=false])") ||
            CURRENT.test(dom.getAttribute(each, "class") ?? "")),
      );
    const plain = written.find(
      (each) => !offered.includes(each) && (offered.includes(each + 1) || offered.includes(each - 1)),
    );
    const current =
      (group.find(isMarked) ?? (plain ? null : group.find(({ element }) => isChosen(element))))?.number ?? plain ?? 0;
    const all = [...offered, current];
    const runs = all.includes(1) && all.length === 2 ? current > 0 : all.some((each) => each && all.includes(each + 1));
    if (runs && group.length <= 60 && Math.min(...offered) < 1900) return { current, bar, group };
  }
  return { current: 0, bar: null, group: [] };
}

/** Such a button applies something to the list, and is never tried on a guess. @param {Element} element */
const sendsChoices = (element) =>
  (element instanceof HTMLInputElement || element instanceof HTMLButtonElement) &&
  element.type === "submit" &&
  Boolean(dom.querySelector(element.form, "select, textarea, input:not([type=hidden], [type=submit])"));

/** Two like controls side by side below a list, of which the first is off, are its way back and on. @param {Turner[]} controls */
function byPlace(controls) {
  const bars = Map.groupBy(
    controls.filter(({ element, below, number }) => below && !number && !sendsChoices(element)),
    ({ element }) => barOf(element),
  );
  for (const pair of bars.values())
    if (
      pair.length === 2 &&
      pair.every(({ way }) => !way) &&
      dom.localName(pair[0].element) === dom.localName(pair[1].element)
    )
      return pair;
  return null;
}

/** What a field or a dropdown says of the page that is shown, as a line of text. @param {ReturnType<typeof surroundings>} around @param {number} shown */
function pageInField({ root, isForeign }, shown) {
  const fields = [...dom.querySelectorAll(root, "select, input:is([type=text], [type=number], :not([type]))")];
  for (const field of /** @type {(HTMLSelectElement | HTMLInputElement)[]} */ (fields.slice(-200))) {
    const options = field instanceof HTMLSelectElement ? [...field.options].map((each) => squash(each.label)) : [];
    const value = field instanceof HTMLSelectElement ? options[field.selectedIndex] : field.value;
    if (!/^\D{0,8}\d+( ?[-–] ?\d+)?$/.test(value ?? "") || !isShown(field) || closest(field, isForeign)) continue;
    const ranges = options.map((each) => /^(\d+) ?[-–] ?(\d+)$/.exec(each)?.slice(1).map(Number) ?? []);
    const [before, after] = wordsBeside(field);
    const adjoin = ranges.length > 1 && ranges.every(([first], at) => first === (at ? ranges[at - 1][1] + 1 : 1));
    if (adjoin && ranges[0][1] >= shown && (ranges[0][1] === shown || value === options.at(-1)))
      return `${value} of ${ranges.at(-1)?.[1]}\n`;
    const called = `${before} ${value} ${after} ${nameOf(field, "textbox")} ${dom.getAttribute(field, "class")}`;
    if (!words.PAGE.test(called) || /\b(per|pro|par|por|size)\b/i.test(called)) continue;
    const runs = options.length > 1 && options.every((each, at) => each.replace(/\D/g, "") === String(at + 1));
    const last = runs ? options.length : /^(?:\/|\p{L}{1,4}) ?(\d+)/u.exec(after)?.[1];
    if (last) return `Page ${value.replace(/\D/g, "")} of ${last}\n`;
  }
  return "";
}

/** The text just before a field, and just after it. @param {Element} field */
const wordsBeside = (field) =>
  [dom.previousSibling, dom.nextSibling].map((sibling) => {
    let node = sibling(field);
    while (node && !dom.textContent(node)?.trim()) node = sibling(node);
    const text = node ? squash(dom.textContent(node) ?? "") : "";
    return text.length < 30 && !(node && isElement(node) && dom.matches(node, TABLES)) ? text : "";
  });

/**
 * The controls that may turn a list's pages, and the text around it.
 * @param {Element} list @param {Element[]} rows
 */
export function pagerOf(list, rows) {
  const around = surroundings(list, rows);
  const controls = controlsAround(list, rows, around);
  const { current, bar, group } = numbered(controls, list);
  const isInMenu = (/** @type {Element} */ element) =>
    controls.some((each) => !each.way && !each.number && contains(barOf(element), each.element));
  // Above a list, arrows as often turn a calendar or a carousel.
  const turns = (/** @type {Turner} */ { element, below, way }) =>
    (below && (!liesInSitePart(element) || (way !== "more" && !isInMenu(element)))) ||
    (way !== "more" &&
      (contains(list, element) ||
        IN_AN_ADDRESS.test(destinationOf(element) ?? "") ||
        words.PAGE.test(nameOf(element, "button")) ||
        closest(element, (each) => each === bar || isPager(each)) !== null ||
        [barOf(element), barOf(barOf(element))].some(
          (each) => !contains(each, list) && /\d+\s*[-–/]\s*\d|\d of \d|\b[1-9]0\b/.test(visibleText(each, 200)),
        )));
  const arrows = controls.filter((each) => each.way && turns(each));
  const along = (/** @type {Way[]} */ ...ways) => {
    const like = arrows.filter(({ way }) => ways.includes(way));
    return like.filter(({ element }) => barOf(element) === barOf(like[0].element));
  };
  const back = along("previous");
  const plainWords = !otherLanguage() && !/[^\P{L}a-z]/iu.test(visibleText(list, 300));
  const unnamed = controls.filter(
    ({ element, below, way, number, off }) => below && !way && !number && !off && !sendsChoices(element),
  );
  return {
    current,
    numbers: group,
    next: along("next")[0],
    more: along("more")[0],
    previous: back.at(-1),
    first: along("first")[0] ?? (back.length > 1 ? back[0] : undefined),
    pair: arrows.length || group.length ? null : byPlace(controls),
    lone: unnamed.find(
      ({ element, rank }) =>
        rank < 4 &&
        unnamed.every(
          (each) =>
            each.element === element || barOf(each.element) !== barOf(element) || contains(barOf(element), list),
        ) &&
        !dom.closest(element, "form[method=post i]"),
    ),
    foreign: !plainWords,
    text:
      pageInField(around, rows.length) +
      visibleText(
        around.root,
        6000,
        false,
        (each) =>
          around.isForeign(each) ||
          dom.matches(each, "select") ||
          (dom.matches(each, HEADERS) &&
            headsAColumn(each, list) &&
            !/\d\s*[-–]\s*\d/.test(dom.textContent(each) ?? "")),
      ),
  };
}
