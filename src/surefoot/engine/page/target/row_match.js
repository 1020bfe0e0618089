// Which row a caller means, by some of its text or by some of its columns.

import * as dom from "../base/dom.js";
import { fold, squash } from "../base/folding.js";
import { withTag } from "../base/shadow_roots.js";
import { contains, parentOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { surveyLayers } from "../model/overlays.js";
import { cellText, GROUP, LOOK, withColumns } from "../model/records.js";
import { showsTimeSince, tellsAnAge, withoutTimes } from "../model/relative_times.js";
import { NATIVE_FIELDS } from "../model/roles.js";
import { cellsOfRow, isTableRow, likeOf, partsOfRow, rowAround } from "../model/rows.js";
import { holdersOfWords } from "../model/search.js";
import { liesInSitePart } from "../model/site_parts.js";
import { clip, literally, STRUCK } from "../model/text.js";
import { despiteHover, holderOf } from "./holders.js";
/** @import { Fields } from "../model/records.js" */

/** How closely a row matches, best first. */
const [WHOLE_CELL, WHOLE_PIECE, WHOLE_WORDS, NO_MATCH] = [0, 1, 2, Infinity];
/** Added for a row in a menu or a header, and for one behind a modal dialog. */
const [APART, BEHIND] = [3, 6];
const MOST_LISTED = 6;
/** These join the parts of one key, as in "INV-20", "v2.1" and "bo@example.com". */
const JOINT = "[-–_./@:,'+]";

/** The fields that have had input. @type {WeakSet<EventTarget>} */
const edited = new WeakSet();
for (const type of ["input", "click"])
  addEventListener(
    type,
    (event) =>
      event
        .composedPath()
        .filter(isField)
        .forEach((each) => edited.add(each)),
    { capture: true },
  );

/** @param {EventTarget} target */
function isField(target) {
  return target instanceof Element && dom.matches(target, `${NATIVE_FIELDS}, [aria-checked]`);
}

/** @param {string} text */
const plain = (text) => fold(text.replaceAll(STRUCK, ""));

/** @param {Element[]} parts */
const cellsIn = (parts) => parts.flatMap((part) => (cellsOfRow(part).length ? cellsOfRow(part) : [part]));

/** @param {Element[]} parts @param {string} wanted */
function rankByText(parts, wanted) {
  const texts = cellsIn(parts).map(cellText);
  const cells = isTableRow(parts[0]) ? texts.map(plain) : [];
  const pieces = texts.flatMap((text) => text.split("\n")).map(plain);
  const whole = plain(texts.join(" "));
  /** @param {string} text */
  const rank = (text) => {
    if (cells.includes(text)) return WHOLE_CELL;
    const words = new RegExp(`(?<![\\p{L}\\d]${JOINT}?)${literally(text)}(?!${JOINT}?[\\p{L}\\d])`, "u");
    // A search's highlight, or any other plain span, may be a part of a longer key.
    const holders = words.test(whole) ? "*" : "a, label";
    if (pieces.includes(text) || parts.some((part) => hasElementSaying(part, holders, text))) return WHOLE_PIECE;
    return words.test(whole) ? WHOLE_WORDS : NO_MATCH;
  };
  // A row may be given as the view shows it.
  return Math.min(rank(plain(wanted)), Math.max(...wanted.split("|").map(plain).filter(Boolean).map(rank)));
}

/** @param {Element} row @param {string} selector @param {string} text */
const hasElementSaying = (row, selector, text) =>
  [...dom.querySelectorAll(row, selector)].some((each) => plain(dom.textContent(each) ?? "") === text && isShown(each));

/** A record without what changes by itself. @param {string} text */
const steady = (text) => plain(withoutTimes(text));

/** The columns in which a row is not as `wanted` says. `fixed` leaves out the fields that were edited since. @param {Element[]} parts @param {Fields} wanted */
function differences(parts, wanted) {
  const row = withColumns(parts);
  const [record, cells] = [despiteHover(row.row, "record", row.record), row.cells()];
  const differs = (/** @type {string} */ column) => {
    const name = column in record ? column : Object.keys(record).find((each) => fold(each) === fold(column));
    // The numbers of a card's parts are given to a whole list at once.
    if (name === undefined && /^part \d+$/.test(column))
      return !(wanted[column] === "" || Object.values(record).some((each) => plain(each) === plain(wanted[column])));
    if (name === undefined) return wanted[column] !== "" && column !== GROUP;
    const [now, was] = [record[name], wanted[column]];
    if (plain(now) === plain(was) || (tellsAnAge(was) && steady(now) === steady(was))) return false;
    return !showsTimeSince(cells.get(name), was, now);
  };
  const all = Object.keys(wanted).filter(differs);
  const wasEdited = (/** @type {string} */ column) =>
    [...(dom.querySelectorAll(cells.get(column), "*") ?? [])].some((each) => edited.has(each));
  return { all, fixed: all.length < Object.keys(wanted).length ? all.filter((column) => !wasEdited(column)) : all };
}

/** The elements that may hold some words, by the rarest few of them. @param {string} text */
function holdersOfAny(text) {
  const words = [...new Set(plain(text).match(/[\p{L}\d]+/gu))].slice(0, 24);
  const lists = [...holdersOfWords(words).values()].filter((each) => each.length).sort((a, b) => a.length - b.length);
  const fields = withTag("input", "textarea").filter((each) => {
    const value = plain(/** @type {HTMLInputElement} */ (each).value);
    return value && words.some((word) => value.includes(word));
  });
  return [...new Set([...lists.slice(0, 3).flat(), ...fields])];
}

/**
 * A line in a card is one of several too. The card is meant if no such line has the target.
 * @param {Element} row @param {(parts: Element[]) => Element[]} targetsIn @returns {Element}
 */
function widened(row, targetsIn) {
  if (isTableRow(row) || [row, ...likeOf(row)].some((each) => targetsIn([each]).length)) return row;
  const outer = rowAround(parentOf(row));
  return outer ? widened(outer, targetsIn) : row;
}

/** A card's address is not among what it says. @param {Fields} record */
const wordsOfRecord = ({ url = "", ...said }) => Object.values(said).join(" ") || url;

/** @param {Element | null} element @returns {Element[]} */
function rowsAround(element, most = 3) {
  const row = most > 0 && element && rowAround(element);
  return !row ? [] : isTableRow(row) ? [row] : [row, ...rowsAround(parentOf(row), most - 1)];
}

/**
 * The rows that match best.
 * @param {string | Fields} wanted
 * @param {Element[]} roots Where to look.
 * @param {(roots: Element[]) => Element[]} targetsIn What the step could mean there.
 */
export function matchRows(wanted, roots, targetsIn) {
  if (typeof wanted !== "string") wanted = Object.fromEntries(Object.entries(wanted).filter(([name]) => name !== LOOK));
  const text = typeof wanted === "string" ? wanted : wordsOfRecord(wanted);
  const holders = holdersOfAny(text).filter((each) => roots.some((root) => contains(root, each)));
  // A record is of a whole card, whose lines may pass for rows too.
  const around = (/** @type {Element} */ holder) =>
    typeof wanted === "string" ? (rowAround(holder) ?? []) : rowsAround(holder);
  const rows = [...new Set(holders.flatMap(around))].filter(isShown);
  const all = [...new Map(rows.map(partsOfRow).map((parts) => [parts[0], parts])).values()];
  const compared = typeof wanted === "string" ? [] : all.map((parts) => differences(parts, wanted));
  const modal = surveyLayers().modal;
  let ranked = all.map((parts, index) => {
    const { all: differing, fixed } = compared[index] ?? {};
    const rank =
      typeof wanted === "string"
        ? rankByText(parts, wanted)
        : !differing.length
          ? WHOLE_CELL
          : !fixed.length
            ? WHOLE_PIECE
            : NO_MATCH;
    const apart = rank < NO_MATCH && (dom.closest(parts[0], "thead") || liesInSitePart(parts[0]));
    return { parts, rank: rank + (apart ? APART : 0) + (modal && !contains(modal, parts[0]) ? BEHIND : 0) };
  });
  if (typeof wanted === "string" && ranked.every(({ rank }) => rank === NO_MATCH))
    ranked = loneRows(wanted, holders, targetsIn(roots));
  const rank = Math.min(...ranked.map((each) => each.rank));
  const best = ranked.filter((each) => each.rank === rank && rank < NO_MATCH).map(({ parts }) => parts);
  const whole =
    best.length > MOST_LISTED ? best : best.map((parts) => (parts.length > 1 ? parts : [widened(parts[0], targetsIn)]));
  const found = meantAmong([...new Map(whole.map((parts) => [parts[0], parts])).values()], targetsIn);
  const fewest = Math.min(...compared.map(({ fixed }) => fixed.length));
  const near = all.filter((_, index) => !compared.length || compared[index].fixed.length === fewest);
  return {
    found,
    facts: {
      rank: found.length ? rank : null,
      count: found.length,
      texts: (found.length ? found : near).slice(0, MOST_LISTED).map(rowText),
    },
  };
}

/**
 * A section is not meant beside a row in it, nor a row of a list that has no such target at all.
 * @param {Element[][]} rows @param {(roots: Element[]) => Element[]} targetsIn
 */
function meantAmong(rows, targetsIn) {
  if (rows.length < 2 || rows.length > MOST_LISTED) return rows;
  const offering = rows.filter((parts) =>
    [parts, ...likeOf(parts[0]).map((each) => [each])].some((each) => targetsIn(each).length),
  );
  const pool = offering.length && !rows.some(([row]) => isTableRow(row)) ? offering : rows;
  return pool.filter(([row]) => !pool.some(([other]) => other !== row && contains(row, other)));
}

/** The only item of a list has no like to show that it is a row. @param {string} wanted @param {Element[]} holders @param {Element[]} targets */
function loneRows(wanted, holders, targets) {
  return targets
    .slice(0, 20)
    .flatMap((target) => holderOf(target)?.row ?? [])
    .filter((row) => row !== document.body && holders.some((holder) => contains(row, holder)))
    .map((row) => ({ parts: [row], rank: rankByText([row], wanted) }));
}

/** @param {Element[]} parts */
const rowText = (parts) => clip(cellsIn(parts).map(cellText).map(squash).filter(Boolean).join(" | "), 120);
