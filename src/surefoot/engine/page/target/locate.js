// Finding the elements that a target means, in the whole document or in one row or region of it.

import * as dom from "../base/dom.js";
import { fold } from "../base/folding.js";
import { framesIn, shownFrames } from "../base/frames.js";
import { queryKnown, withTag } from "../base/shadow_roots.js";
import { closest, contains } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { headingBefore } from "../model/names.js";
import { isOnTop, surveyLayers } from "../model/overlays.js";
import { leadsBackHere } from "../model/pager.js";
import { piecesOf } from "../model/pieces.js";
import { roleByMarkup } from "../model/pressable.js";
import { withColumns } from "../model/records.js";
import { isDisabled, isTextInput } from "../model/roles.js";
import { Scan } from "../model/scan.js";
import { LARGE_DOCUMENT, scanFor } from "../model/search.js";
import { isPager } from "../model/site_parts.js";
import { distinctAmong, sayingWords, SUITS, waysForName, waysForSelector, waysForWords } from "./name_match.js";
import { controlsInSight, nearMisses } from "./near_misses.js";
import { aspectsOf, controlsFor, entries, entryOf, resolve, retired, sight } from "./refs.js";
import { regionOf } from "./regions.js";
import { matchRows } from "./row_match.js";
/** @import { Sighting } from "../model/lines.js" */
/** @import { Contender, Way } from "./name_match.js" */
/** @import { Fields } from "../model/records.js" */

const FIRST_PLACES = 300;
/** From this many elements on, a name is first looked for only where its words are. */
const WORTH_A_SEARCH = 400;
const MOST_CONTROLS = 5000;

/**
 * @typedef {object} Target
 * @property {string} [name] With no name, selector or id, it is any control of its role.
 * @property {string[]} [phrases] Any of which the name has. It is then only for messages.
 * @property {string} [css]
 * @property {number} [id]
 * @property {string | null} role
 * @property {string | null} suits
 * @property {boolean} every
 * @property {number | null} within
 * @property {string | Fields | null} row
 * @property {string[]} [aspects] Entry points to call for the match, if there is just one.
 */

/** @param {Sighting} control @param {string | null} role */
const hasRole = (control, role) =>
  !role ||
  control.role === role ||
  (role === "button" && roleByMarkup(control.element) === role) ||
  (role === "textbox" && isTextInput(control.element)) ||
  (role === "heading" && dom.closest(control.element, "h1, h2, h3, h4, h5, h6, [role=heading]") !== null);

/** A row's box is named after the row, so a click on that name is for the link that has it. @param {Contender[]} found */
function withoutRowBox(found) {
  const [box, other] = found.toSorted((a, b) => Number(b.role === "checkbox") - Number(a.role === "checkbox"));
  const pair = found.length === 2 && box.role === "checkbox" && other.role === "link";
  return pair && dom.contains(dom.closest(box.element, "tr, li, [role=row]"), other.element) ? [other] : found;
}

/** One scan of several roots. @param {Element[]} roots */
function scanOf(roots) {
  const { backdrop } = surveyLayers();
  const lifted = (/** @type {Element} */ root) => backdrop && (contains(backdrop, root) || isOnTop(root));
  const [first, ...others] = roots.map((root) => new Scan(root, { backdrop: lifted(root) ? null : backdrop }));
  for (const other of others)
    [first.lines, first.texts] = [first.lines.concat(other.lines), first.texts.concat(other.texts)];
  return first;
}

/**
 * The ways to match a target in some roots, or with none in the whole document.
 * @param {Target} target @param {Element[] | null} roots @param {number} most
 * @returns {{scan: Scan | null, ways: Way[]}}
 */
function waysToMatch({ name = "", phrases, css, id, role, suits, row }, roots, most) {
  const inside = (/** @type {Element} */ element) => !roots || roots.some((root) => contains(root, element));
  if (css !== undefined) return { scan: null, ways: waysForSelector(queryKnown(css).filter(inside)) };
  const given = id === undefined ? null : resolve(id);
  if (given)
    return { scan: null, ways: waysForSelector([given].filter((each) => each instanceof Element).filter(inside)) };
  const scan = roots
    ? scanOf(roots)
    : scanFor(
        phrases ?? name,
        undefined,
        surveyLayers().backdrop,
        most,
        most === Infinity ? undefined : WORTH_A_SEARCH,
      );
  if (!name)
    return { scan, ways: [["role", () => scan.controls.filter((each) => role || !suits || SUITS[suits](each))]] };
  /** @type {Way[]} */
  const ways = (phrases ? waysForWords(scan, phrases, suits, role) : waysForName(scan, name, suits, role)).map(
    ([way, find]) => [way, () => find().filter(({ element }) => inside(element))],
  );
  return { scan, ways: roots && row ? [...ways, ["column", () => inColumn(roots, name, scan, suits)]] : ways };
}

/** What a row has under the column of this name. @param {Element[]} parts @param {string} name @param {Scan} scan @param {string | null} suits */
function inColumn(parts, name, scan, suits) {
  const [, cell] = [...withColumns(parts).cells()].find(([column]) => fold(column) === fold(name)) ?? [];
  const controls = scan.controls.filter(
    (each) => cell && contains(cell, each.element) && (!suits || SUITS[suits](each)),
  );
  return controls.length || !cell ? controls : [sight(cell)];
}

/** Where a target is to be looked for: null for everywhere, and no roots if its row is not one. @param {Target} target */
function scopeOf(target) {
  const within = target.within === null ? null : resolve(target.within);
  if (within && !(within instanceof Element)) return { problem: within };
  const region = within && regionOf(within);
  const frames = region ? framesIn(region) : shownFrames();
  if (target.row === null) return { roots: region, frames };
  const targetsIn = (/** @type {Element[]} */ roots) => {
    for (const [, find] of waysToMatch({ ...target, row: null }, roots, Infinity).ways) {
      const found = find().filter((each) => hasRole(each, target.role));
      if (found.length) return found.map(({ element }) => element);
    }
    return [];
  };
  const { found, facts } = matchRows(target.row, region ?? [document.documentElement], targetsIn);
  return { roots: found.length === 1 ? found[0] : [], frames, rows: facts };
}

/**
 * The candidates for a target, from the closest kind of match that has any. `tier` lets Python compare frames.
 * @param {Target} target
 * @param {number} most Among thousands of one name, the first few hundred show that it is ambiguous.
 * @returns {object}
 */
export function locate(target, most = target.every ? Infinity : FIRST_PLACES) {
  const { name = "", css, role, suits } = target;
  const nothing = { tier: 0, count: 0, matches: [], near: [], frames: [] };
  if (css !== undefined && !isSelector(css)) return { problem: "bad_selector" };
  if (!document.documentElement) return nothing;
  const { problem, roots = null, frames = [], rows } = scopeOf(target);
  const none = { ...nothing, frames, rows };
  if (problem || roots?.length === 0) return problem ?? none;
  const { scan, ways } = waysToMatch(target, roots, most);
  const partial = scan?.options.partial;
  const hasty = scan?.options.enters && document.getElementsByTagName("*").length < LARGE_DOCUMENT;
  for (const [tier, [way, match]] of ways.entries()) {
    const found = match().filter((each) => hasRole(each, role));
    if (hasty && (tier > 0 || !found.length)) break;
    if (!found.length) continue;
    const usable = found.filter((each) => !each.behind && !isDisabled(each.element));
    const different = distinctAmong(usable.length ? usable : found, name);
    const distinct = suits === "clickable" && name ? withoutRowBox(different) : different;
    if (partial && (tier > 0 || distinct.length < 2 || !usable.length)) break;
    const matches = toldApart(candidatesFor(distinct), distinct);
    // With no frame to compare with, what Python would ask next saves it a round trip.
    const settled = target.aspects && window === top && !frames.length && matches.length === 1 && !matches[0].retired;
    return {
      ...none,
      partial,
      tier,
      way,
      usable: usable.length > 0,
      dead: distinct.every((each) => isDeadPageLink(each) || (!scan && !isShown(each.element))),
      all: found.length,
      count: distinct.length,
      matches,
      aspects: settled ? aspectsOf(matches[0].id, distinct[0].element, target.aspects ?? []) : undefined,
    };
  }
  if (partial || hasty) return locate(target, Infinity);
  const controls = scan ? [...scan.controls, ...controlsInSight(scan)].filter(({ behind }) => !behind) : [];
  const near = nearMisses(controls, name, suits);
  const isUnseen = (/** @type {Element} */ each) => fold(dom.textContent(each) ?? "") === fold(name) && !isShown(each);
  const hidden = !roots && name !== "" && withTag("button", "a").slice(0, FIRST_PLACES).some(isUnseen);
  return { ...none, hidden, near: candidatesFor(near.length || !rows ? near : controls) };
}

/** On a list's last page, "Next" is often left as plain text, or leads to the same page. @param {Sighting} match */
const isDeadPageLink = ({ element, role }) =>
  role === "text"
    ? closest(element, (each) => isPager(each) || dom.localName(each) === "nav") !== null
    : role === "link" && leadsBackHere(element);

/** Every control in a scope that has the role and the name, or failing that the words in its name. @param {Target} target */
export function controls(target) {
  const { problem, roots, frames = [], rows } = scopeOf({ ...target, name: "" });
  if (problem) return problem;
  if (roots?.length === 0 || !document.documentElement) return { frames, rows, count: 0, matches: [] };
  const { modal, backdrop } = surveyLayers();
  const scan = roots ? scanOf(roots) : new Scan(document.documentElement, { backdrop: modal && backdrop });
  const all = roots ? scan.controls : scan.controls.filter(({ behind }) => !behind);
  const says = sayingWords(target.name ?? "", false);
  const named = all.filter(
    (each) =>
      (!target.role || each.role === target.role || (target.role !== "button" && hasRole(each, target.role))) &&
      says(each),
  );
  const exact = named.filter((each) => target.name && fold(each.name) === fold(target.name));
  const wanted = exact.length ? exact : named;
  const distinct = [...new Map(wanted.map((each) => [each.element, each])).values()];
  return { frames, rows, count: distinct.length, matches: controlsFor(distinct.slice(0, MOST_CONTROLS)) };
}

/** @param {string} css */
export function isSelector(css) {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch (error) {
    if (error instanceof DOMException) return false;
    throw error;
  }
}

/**
 * Candidates that would be listed alike get the words beside each: the first of the nearest box that holds no other.
 * @param {ReturnType<typeof candidatesFor>} candidates @param {Sighting[]} sightings
 */
function toldApart(candidates, sightings) {
  return candidates.map((candidate, index) => {
    const { name, row } = candidate;
    if (candidates.length < 2 || (row && candidates.filter((each) => each.row === row).length < 2)) return candidate;
    const { element } = sightings[index];
    const shared = (/** @type {Element} */ box) =>
      sightings.some((other) => other.element !== element && contains(box, other.element));
    const words = (/** @type {Element} */ box) =>
      piecesOf(box).find(({ text, holder }) => !contains(element, holder) && ![name, row].includes(text))?.text;
    const box = closest(element, (each) => shared(each) || words(each) !== undefined);
    const beside = box && !shared(box) ? words(box) : headingBefore(element, queryKnown("h1, h2, h3, h4"));
    return { ...candidate, beside };
  });
}

/** @param {Sighting[]} sightings */
function candidatesFor(sightings) {
  const shownAs = sightings.slice(0, 8).map(({ element }) => entryOf.get(element)?.id ?? 0);
  return controlsFor(sightings.slice(0, 8)).map((control, index) => ({
    ...control,
    row: entries.get(control.id)?.identity.row,
    retired: retired.get(shownAs[index]),
  }));
}
