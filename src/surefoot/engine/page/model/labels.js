// The label that is drawn by a field, with no markup to tie them: the nearest short text above it or on its line.

import * as dom from "../base/dom.js";
import { contentRange, overlaps } from "../base/geometry.js";
import { isBoxed, isPaint } from "../base/paint.js";
import {
  closest,
  contains,
  floats,
  hasMoreChildren,
  isElement,
  isRendered,
  isText,
  parentOf,
  perElement,
  styleOf,
} from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { holdsDrawnField } from "./drawn_controls.js";
import { piecesOf } from "./pieces.js";
import {
  CHECKABLE_ROLES,
  CONTROLS,
  FIELD_ROLES,
  isOffered,
  isTextInput,
  markedRole,
  NATIVE_FIELDS,
  referredBy,
} from "./roles.js";
import { isTableRow, likeOf } from "./rows.js";

/** @import { Piece } from "./pieces.js" */

/**
 * @typedef {object} Label
 * @property {string} text
 * @property {Node[]} nodes Those that spell it.
 * @property {Node} block The field's neighbour that holds it.
 * @property {string} place "before" or "after" on the field's line, "above", "below" or "over".
 * @property {number} gap
 * @property {boolean} sure Whether it looks so much like a label that it beats a placeholder.
 */

const LONGEST_LABEL = 60;
const STATE_WORD = /^(on|off|yes|no|(en|dis)abled|(in)?active)$/i;
const NO_LABELS = "button, [type=submit], [type=button], a[href], h1, h2, table, [role=status], [role=alert]";
const SENTENCE = /\w+ \w+ \w+\.$|^required$/i;
/** Between two fields on a line, the first one's unit stands before the second one's label. */
const LEADING_UNIT = /^([a-z]{1,3}|%) (?=\p{Lu})/u;

/** The box that is drawn around a dropdown's input, its chips and its list. @param {Element} input */
export function frameAround(input) {
  const parent = parentOf(input);
  const framed = (/** @type {Element} */ each) => parseFloat(styleOf(each).borderLeftWidth) > 0;
  const holdsList = referredBy(input, "aria-controls").some((list) => parentOf(list) === parent);
  return parent && holdsList && framed(parent) && !framed(input) ? parent : null;
}

export const drawnLabel = perElement((field, /** @type {string} */ role) => {
  const frame = role === "combobox" && frameAround(field);
  const beside = (frame && labelFrom(frame, field, role)) || labelFrom(field, field, role);
  if (CHECKABLE_ROLES.has(role) || (beside && (beside.place !== "above" || standsOver(beside.block, field))))
    return beside;
  return labelOver(field) ?? beside;
});

/** @param {Node} block @param {Element} field */
function standsOver(block, field) {
  const [own, box] = [contentRange(block).getBoundingClientRect(), dom.getBoundingClientRect(field)];
  return own.left < box.right && own.right > box.left;
}

/** A line of labels over one line of fields, whatever the markup. Over several lines it is a header. @param {Element} field */
function labelOver(field) {
  const { top } = dom.getBoundingClientRect(field);
  const isOver = (/** @type {Element} */ each) =>
    Math.abs(top - dom.getBoundingClientRect(each).bottom - 8) < 16 && standsOver(each, field);
  for (let at = field, depth = 0, parent; depth < 3 && (parent = parentOf(at)); at = parent, depth++) {
    if (hasMoreChildren(parent, 24)) break;
    const [siblings, next] = [[...dom.children(parent)], dom.nextElementSibling(at)];
    const line = depth ? [...(dom.children(dom.previousElementSibling(at)) ?? [])] : siblings;
    const block = line.length > 1 && line.length < 25 && line.find(isOver);
    if (!block || holdsField(block) || dom.matches(block, `th, ${NO_LABELS}`) || piecesOf(block).length !== 1) continue;
    const abreast = (/** @type {Element} */ each) =>
      each !== block &&
      !holdsField(each) &&
      dom.getBoundingClientRect(each).top === dom.getBoundingClientRect(block).top;
    if (!line.some(abreast)) continue;
    const below = (depth ? [next] : siblings).filter((each) => each && dom.getBoundingClientRect(each).top > top + 8);
    if (below[0] && holdsField(below[0])) break;
    return labelOf(block, piecesOf(block)[0], field);
  }
  return undefined;
}

/** Look beside `start`, and then beside each wrapper that holds no other field. @param {Element} start @param {Element} field @param {string} role */
function labelFrom(start, field, role) {
  const ticks = CHECKABLE_ROLES.has(role);
  /** What follows a text field is as often a unit or an error as a label. @type {Label | undefined} */
  let trailing;
  /** @type {Label | undefined} */
  let touching;
  let borrowed = false;
  for (
    let at = start, depth = 0, parent;
    depth < 7 && (parent = parentOf(at)) && !dom.matches(at, "body, tr");
    at = parent, depth++
  ) {
    const own = at;
    const shared =
      hasMoreChildren(parent, 6) ||
      dom.matches(parent, "body, form") ||
      [...dom.children(parent)].some((each) => each !== own && holdsField(each));
    const [before, after] = [dom.previousSibling, dom.nextSibling].map((side) => labelOnSide(field, own, side, shared));
    const onLine = [after, before].flatMap((each) =>
      each && !/above|below/.test(each.place) && (each.place !== "after" || each.gap < 80) ? each : [],
    );
    // Between two texts on its line, a box belongs to the next, and a switch that has the line to itself to the first.
    // Close between two words, it is on at the second.
    const leads = role === "switch" && (onLine.some(({ gap }) => gap > 24) || STATE_WORD.test(after?.text ?? ""));
    const nearer = onLine.length === 2 && (shared ? onLine[1].gap < onLine[0].gap - 4 : leads);
    const leading = before ?? (after && /before|above|over/.test(after.place) ? after : undefined);
    const label = ticks
      ? (onLine[Number(nearer)] ?? before ?? (!shared && after?.place === "below" ? after : undefined))
      : leading;
    // What touches an input with no frame of its own may be a part of its value. A real label further out says so.
    const touches = label?.place === "before" && label.gap < 12 && !ticks && !isBoxed(styleOf(field));
    if (label && touches && !dom.closest(parentOf(label.nodes[0]), "label")) touching ??= label;
    else if (label)
      return !touching || dom.closest(parentOf(label.nodes[0]), "label")
        ? { ...label, sure: label.sure && !borrowed }
        : touching;
    if (!shared && depth < 2 && dom.localName(parent) !== "tr" && /^\p{L}+( \p{L}+)?$/u.test(after?.text ?? ""))
      trailing ??= after && { ...after, sure: false };
    // The first of a few fields on one line, such as a number before its unit, has their label.
    const leadsLine =
      shared &&
      !ticks &&
      !before &&
      !dom.previousElementSibling(own) &&
      dom.getBoundingClientRect(parent).height < dom.getBoundingClientRect(own).height + 12;
    if (shared && !leadsLine) break;
    borrowed ||= shared;
  }
  return touching ?? trailing ?? null;
}

/**
 * The nearest text on one side of `start`, if it is as short and plain as a label.
 * @param {Element} field @param {Element} start @param {(node: Node) => Node | null} side @param {boolean} shared
 */
function labelOnSide(field, start, side, shared) {
  /** @type {Label | undefined} */
  let found;
  for (let node = side(start), steps = 0; node && steps < 8; node = side(node), steps++) {
    if (isElement(node) ? isOutOfTheWay(node, field) : !isText(node)) continue;
    if (isElement(node) && (holdsField(node) || hasMoreChildren(node, 5))) break;
    const [first, ...others] = piecesOf(node, true).filter(({ text }) => /[\p{L}\d]/u.test(text));
    const label = labelOf(node, first, start);
    if (isElement(node) && !mayLabel(node, label, shared)) break;
    if (!first) continue;
    const isHelp = first.text.length > LONGEST_LABEL || SENTENCE.test(first.text) || others.length > 2;
    // Help may stand between a field and its label, and is then in lesser type.
    const leads =
      !found || (!found.sure && dom.localName(first.holder) === "label") || (!shared && outranks(first.holder, found));
    if (!isHelp && leads && label) found = label;
    if (side === dom.nextSibling || (shared && !isHelp) || others.length || dom.closest(first.holder, "label")) break;
  }
  return found;
}

/** @param {Element} holder @param {Label} help */
function outranks(holder, help) {
  const [own, other] = [holder, /** @type {Element} */ (parentOf(help.nodes[0]))].map((each) => styleOf(each));
  const sizes = [own, other].map(({ fontSize }) => parseFloat(fontSize));
  return sizes[0] > sizes[1] && sizes[0] <= 16 && !dom.closest(holder, "h1, h2, h3, h4, legend");
}

/** A button heads a field only from a line of its own, in a wrapper that the two share. @param {Element} node @param {Label | undefined} label @param {boolean} shared */
function mayLabel(node, label, shared) {
  const [other, ...more] = [node, ...dom.querySelectorAll(node, NO_LABELS)].filter((each) =>
    dom.matches(each, NO_LABELS),
  );
  if (!other || dom.querySelector(node, "label") || dom.localName(node) === "label") return true;
  if (label && !dom.contains(other, label.nodes[0])) return dom.matches(other, "button, a") && !shared;
  return dom.localName(other) === "button" && !more.length && !shared && label?.place === "above" && label.gap < 16;
}

/** @param {Node} block @param {Piece | undefined} piece @param {Element} field @returns {Label | undefined} */
function labelOf(block, piece, field) {
  if (!piece) return undefined;
  const [words, box] = [contentRange(piece.nodes[0]).getBoundingClientRect(), dom.getBoundingClientRect(field)];
  const whole = isElement(block) ? dom.getBoundingClientRect(block) : words;
  const rtl = styleOf(field).direction === "rtl";
  const gaps = {
    above: box.top - whole.bottom,
    below: whole.top - box.bottom,
    before: box.left - words.right,
    after: words.left - box.right,
  };
  const [side, gap] = Object.entries(gaps).find(([, each]) => each > -3) ?? ["over", 0];
  const place = rtl ? ({ before: "after", after: "before" }[side] ?? side) : side;
  const afterField = dom.previousSibling(block) instanceof HTMLInputElement;
  const text = piece.text.replace(/\s*:$/, "").replace(afterField ? LEADING_UNIT : "", "");
  const plain =
    /^\D/.test(text) && text.split(" ").length < 7 && !dom.closest(piece.holder, "p, h3, h4, [role=heading]");
  const sure =
    dom.closest(piece.holder, "label") !== null || (plain && (place === "before" || (place === "above" && gap < 24)));
  return { text, nodes: piece.nodes, block, place, gap, sure };
}

/** @param {Element} element */
const holdsField = (element) =>
  [element, ...dom.querySelectorAll(element, CONTROLS)].some(
    (each) => (FIELD_ROLES.has(markedRole(each)) || CHECKABLE_ROLES.has(markedRole(each))) && isOffered(each),
  ) || holdsDrawnField(element);

/** A small rounded box, such as one of a dropdown's chosen values. @param {Element} element */
export function isChip(element) {
  const style = styleOf(element);
  const rounded = ![style.borderTopLeftRadius, style.borderBottomRightRadius].includes("0px");
  const painted = [element, ...dom.children(element)].some((each) => isPaint(styleOf(each).backgroundColor));
  return (
    rounded && painted && dom.getBoundingClientRect(element).height < 40 && !dom.querySelector(element, NATIVE_FIELDS)
  );
}

/** What is not drawn, and the value or placeholder that a custom select draws right over its input. @param {Element} node @param {Element} field */
function isOutOfTheWay(node, field) {
  if (dom.matches(node, NATIVE_FIELDS)) return !isOffered(node);
  if (!isRendered(node) || !isShown(node) || dom.matches(node, "[role=listbox], [role=menu]")) return true;
  if (dom.localName(node) === "label") return false;
  if (
    isTextInput(field) &&
    piecesOf(node).length > 0 &&
    piecesOf(node).every(({ holder }) => closest(holder, (each) => contains(node, each) && isChip(each)))
  )
    return true;
  const [one, other] = [dom.getBoundingClientRect(node), dom.getBoundingClientRect(field)];
  const hinted = one.width > 0 && /value|placeholder|selection/i.test(dom.getAttribute(node, "class") ?? "");
  return hinted || overlaps(one, other) || (floats(node) && one.top >= other.bottom - 2);
}

/** Whether a label is only borrowed from a record, whose other data stand on the same line. @param {Label} label @param {Element} field */
export function isOfARecord(label, field) {
  const row = closest(field, (each) => contains(each, label.nodes[0]));
  if (!row || !(isTableRow(row) || likeOf(row).length) || dom.closest(parentOf(label.nodes[0]), "label")) return false;
  const { top, bottom } = contentRange(label.nodes[0]).getBoundingClientRect();
  const isData = (/** @type {Piece} */ { text, nodes, holder }) => {
    const box = contentRange(nodes[0]).getBoundingClientRect();
    return (
      /[\p{L}\d]/u.test(text) &&
      !contains(field, holder) &&
      !dom.contains(label.block, nodes[0]) &&
      box.top < bottom &&
      box.bottom > top
    );
  };
  return (
    piecesOf(row, true)
      .filter(({ holder }) => !dom.closest(holder, "button"))
      .some(isData) && !FIELD_ROLES.has(markedRole(field))
  );
}
