// The row or card that holds a control, and the words that it is known by.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { closest, hasMoreChildren, parentOf, perElement, styleOf } from "../base/tree.js";
import { roleOf } from "../model/controls.js";
import { ownText, piecesOf } from "../model/pieces.js";
import { SPAN, withoutTimes } from "../model/relative_times.js";
import { NATIVE_FIELDS } from "../model/roles.js";
import { isBar, keyAttributes, neighboursOf } from "../model/rows.js";
import { checkedState, valueOf } from "../model/states.js";

/** @import { Piece } from "../model/pieces.js" */

/**
 * Where an element's row was found, and how much of its text counted. Both depend on the neighbours, which come and
 * go, so they are settled when the element is shown. A `lone` row has no markup or twin to say that it is one.
 * @typedef {{depth: number, lone: boolean, lead: number}} Holding
 */

export const ROWS =
  "tr, li, article, dialog, [role=row], [role=listitem], [role=article], [role=dialog], [role=alertdialog]";
const TIMES_AND_SUMS = new RegExp(
  String.raw`\b${SPAN}|\d\d?:\d\d(?:\s?[ap]m)?|\p{Sc}\s?\d[\d.,]*|\d[\d.,]*\s?(?:\p{Sc}|%|(?:kr|usd|eur|gbp)\b)`,
  "giu",
);
/** How many rows are ticked, which the caller's own steps change on the way to a bulk action. */
const SELECTED = /\b(?:\d+ of )?\d+ (?:\p{L}+(?:\(s\))? )?selected\b|\bselected:? \(?\d+\)?$/giu;

/** One pass's view of the rows, which neighbours share. @type {Map<Element, string[]>} */
const rowTexts = new Map();

/** Forget what was read of the page: it may have changed since. */
export const lookAfresh = () => rowTexts.clear();

/** @type {WeakMap<Element, {content: string | null, hovered: boolean, facts: Map<string, unknown>}>} */
const restingRows = new WeakMap();

/**
 * What `read` gave of a row before, if the row holds the same and only the pointer has come or gone.
 * @template T @param {Element} row @param {string} what @param {() => T} read @returns {T}
 */
export function despiteHover(row, what, read) {
  const values = [...dom.querySelectorAll(row, NATIVE_FIELDS)]
    .slice(0, 20)
    .map((each) => `${valueOf(each)}${checkedState(each)}`);
  const [content, hovered, known] = [
    dom.textContent(row) + values.join(),
    dom.matches(row, ":hover"),
    restingRows.get(row),
  ];
  const same = known?.content === content && (hovered || known.hovered);
  const facts = same ? known.facts : new Map();
  restingRows.set(row, { content, hovered: same ? known.hovered : hovered, facts });
  if (!facts.has(what)) facts.set(what, read());
  return facts.get(what);
}

const holdsRows = perElement((card) => dom.querySelector(card, ROWS) !== null);

/** What a row says, apart from the values of its drawn dropdowns. @param {Element} row */
function wordsOfRow(row) {
  const isFace = (/** @type {Element} */ each) => styleOf(each).cursor === "pointer" && roleOf(each) === "combobox";
  const isValue = (/** @type {Piece} */ { holder }) =>
    [holder, parentOf(holder)].some((each) => each && each !== row && isFace(each));
  return piecesOf(row)
    .filter((piece) => !isValue(piece))
    .map(({ text }) => text);
}

/** Custom dropdowns draw their value as text beside their input. @param {string[]} texts @param {Element} row */
function withoutChoices(texts, row) {
  for (const input of [...dom.querySelectorAll(row, "input[role=combobox]")].slice(0, 8)) {
    const widget = closest(input, (each) => each !== input && ownText(each).length > 0);
    const drawn = widget && widget !== row && dom.contains(row, widget) ? ownText(widget) : [];
    const value = drawn.length ? (valueOf(input) ?? "") : "";
    for (const text of [...new Set([value, ...value.split(", ")])].filter((each) => drawn.includes(each)))
      texts = texts.filter((_, index, all) => index !== all.lastIndexOf(text));
  }
  return texts;
}

/** @param {Element} row */
export function steadyText(row) {
  let blocks = rowTexts.get(row);
  if (!blocks) {
    const without = (/** @type {string[]} */ texts, /** @type {RegExp} */ pattern) =>
      texts.map((text) => squash(text.replace(pattern, ""))).filter((text) => /[\p{L}\d]/u.test(text));
    const timeless = without(
      withoutChoices(
        despiteHover(row, "text", () => wordsOfRow(row)),
        row,
      ).map(withoutTimes),
      SELECTED,
    );
    const steady = without(timeless, TIMES_AND_SUMS);
    // A row that says nothing but "10:30" or "$50" is a slot or an amount, and is known by just that.
    blocks = (steady.length ? steady : timeless).slice(0, 8).map((text) => text.slice(0, 120));
    rowTexts.set(row, blocks);
  }
  return blocks;
}

/** @param {Element} element @returns {Holding | null} */
export function holdingOf(element) {
  const label = dom.textContent(element);
  /** @type {Holding | null} */
  let lone = null;
  for (
    let at = parentOf(element), depth = 1;
    at && at !== document.documentElement && depth <= 12;
    at = parentOf(at), depth++
  ) {
    const card = at;
    const hasTwin = (/** @type {Element} */ other) =>
      dom.classList(other)[0] === dom.classList(card)[0] &&
      !hasMoreChildren(other, 29) &&
      [...dom.getElementsByTagName(other, dom.localName(element))]
        .slice(0, 20)
        .some((each) => dom.textContent(each) === label);
    const longer = (/** @type {number} */ than) => (dom.textContent(card)?.length ?? 0) > than;
    const layout =
      dom.matches(card, "td, th, [role=cell], [role=gridcell], body, main") ||
      (dom.localName(card) === "tr" && dom.querySelector(card, "table") && longer(300));
    const keyed = keyAttributes(card) !== "" && !longer(2000);
    if (
      !layout &&
      (keyed || !isBar(card)) &&
      (keyed ||
        ((dom.matches(card, ROWS) || (depth <= 5 && neighboursOf(card).some(hasTwin))) && steadyText(card).length))
    ) {
      return { depth, lone: false, lead: distinguishingLead(card) || 1 };
    }
    if (
      !lone &&
      depth <= 4 &&
      !hasMoreChildren(card, 11) &&
      !holdsRows(card) &&
      steadyText(card).length &&
      !isBar(card)
    )
      lone = { depth, lone: true, lead: 0 };
  }
  return lone;
}

/**
 * The row or card that holds an element.
 * @param {Element} element
 * @param {Holding | null} [holding]
 */
export function holderOf(element, holding = holdingOf(element)) {
  let depth = holding?.depth ?? 0;
  const row = holding && closest(element, () => depth-- === 0);
  return holding && row && { row, lone: holding.lone };
}

/** How many leading blocks it takes to tell a row from its neighbours, or 0 when none do. @param {Element} row */
export function distinguishingLead(row) {
  const blocks = steadyText(row);
  let rivals = neighboursOf(row).map(steadyText);
  for (let lead = 1; lead <= blocks.length; lead++) {
    rivals = rivals.filter((other) => other[lead - 1] === blocks[lead - 1]);
    if (!rivals.length && (lead === blocks.length || /\p{L}/u.test(blocks.slice(0, lead).join("")))) return lead;
  }
  return 0;
}
