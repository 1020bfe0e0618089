// Finding the elements that a name or a selector means.

import { listensFor } from "./channel.js";
import * as dom from "./dom.js";
import { segmentsOf } from "./fields.js";
import { shownFrames } from "./frames.js";
import { contentName, LONGEST_NAME, nameOf, neighbouringLabel, placeholderOf, referredBy } from "./names.js";
import { isOnTop, surveyLayers } from "./overlays.js";
import { controlsFor, entries, entryOf, retired, sight } from "./refs.js";
import {
  CHECKABLE_ROLES,
  destinationOf,
  FIELD_ROLES,
  isDisabled,
  isShown,
  isTextInput,
  labelsOf,
  markedRole,
} from "./roles.js";
import { Scan } from "./scan.js";
import { holdersOfText, scanFor } from "./search.js";
import { queryKnown } from "./shadow_roots.js";
import { checkedState } from "./states.js";
import { attribute, bare, fold, visibleText } from "./text.js";
import { contains } from "./tree.js";
/** @import { Seen, Sighting } from "./lines.js" */

const MOST_CONTENDERS = 200;

/** The other names that a person would know a field by. @param {Seen} seen */
function aliasesOf({ element, role }) {
  if (!FIELD_ROLES.has(role) && !CHECKABLE_ROLES.has(role))
    return [visibleText(element, LONGEST_NAME), attribute(element, "title")];
  const labels = [...labelsOf(element), ...referredBy(element, "aria-labelledby").slice(0, 1)].map((label) =>
    contentName(label, element),
  );
  return [...labels, placeholderOf(element), labels.length ? "" : neighbouringLabel(element, role)];
}

/** Which controls an op can mean when several share a name. @type {Record<string, (seen: Sighting) => boolean>} */
const SUITS = {
  field: ({ role }) => FIELD_ROLES.has(role),
  checkable: ({ element }) => checkedState(element) !== null,
  scroller: ({ role }) => role === "scroller",
};

/** @typedef {Sighting & {behind?: boolean}} Contender */

/**
 * Ways to match a name, closest first. Each is tried only if those before it find nothing.
 * @param {Scan} scan
 * @param {string} name
 * @param {string | null} suits
 * @returns {(() => Contender[])[]}
 */
function tiersForName(scan, name, suits) {
  const { controls } = scan;
  /** @param {Seen[]} pool */
  const byName = (pool) => [
    () => pool.filter((each) => fold(each.name) === fold(name)),
    () => pool.filter((each) => aliasesOf(each).some((alias) => alias && fold(alias) === fold(name))),
    () => pool.filter((each) => bare(name) !== "" && bare(each.name) === bare(name)),
  ];
  /** @param {Element} holder */
  const controlOr = (holder) =>
    controls.findLast(({ element, role }) => role !== "scroller" && contains(element, holder)) ?? sight(holder);
  /** @param {(text: string) => string} normal */
  const byText = (normal) => () => [...new Set(holdersOfText(scan, name, normal).map(controlOr))];
  const regions = () =>
    queryKnown("[aria-label], [aria-labelledby], iframe, img[alt]")
      .filter((each) => isShown(each) && fold(nameOf(each, "frame")) === fold(name))
      .map(sight);
  return [
    ...byName(suits ? controls.filter(SUITS[suits]) : controls),
    ...byName(suits ? controls : []),
    byText(fold),
    byText(bare),
    regions,
  ];
}

/** @param {string} css @returns {(() => Contender[])[]} */
function tiersForSelector(css) {
  const all = queryKnown(css);
  return [
    () => all.filter(isShown).slice(0, MOST_CONTENDERS).map(sight),
    () => all.slice(0, MOST_CONTENDERS).map(sight),
  ];
}

/**
 * The matches that a person would take for different things.
 * @param {Contender[]} found
 * @param {string} name
 */
function distinctAmong(found, name) {
  const exact = found.filter((each) => each.name === name);
  const best = exact.length ? exact : found;
  if (best.length > MOST_CONTENDERS) return best;
  const places = new Set(
    best.map(
      ({ element, role }) => (role === "link" && !listensFor(element, "press") && destinationOf(element)) || element,
    ),
  );
  if (places.size === 1) return [best.find(({ element }) => best.length === 1 || isOnTop(element)) ?? best[0]];
  const segments = segmentsOf(best[0].element);
  if (best.every(({ element }) => segments.includes(element))) return [best[0]];
  // A clickable wrapper and the icon in it are one thing.
  return name
    ? best.filter(
        (each) =>
          markedRole(each.element) ||
          !best.some((other) => other !== each && dom.contains(other.element, each.element)),
      )
    : best;
}

/**
 * The controls whose names share the most words with `name`.
 * @param {Seen[]} controls
 * @param {string} name
 */
function nearMisses(controls, name) {
  const words = bare(name)
    .split(" ")
    .filter((word) => word.length > 2);
  const shared = (/** @type {Seen} */ each) => words.filter((word) => fold(each.name).includes(word)).length;
  return controls
    .filter(shared)
    .sort((a, b) => shared(b) - shared(a))
    .slice(0, 5);
}

/**
 * The candidates for a target, from the closest kind of match that has any. `tier` lets Python compare frames.
 * @param {{name?: string, css?: string, role: string | null, suits: string | null}} target
 */
export function locate({ name = "", css, role, suits }) {
  const none = { tier: 0, count: 0, matches: [], near: [], frames: shownFrames() };
  if (css !== undefined && !isSelector(css)) return { problem: "bad_selector" };
  if (!document.documentElement) return none;
  const scan = css === undefined ? scanFor(name, undefined, surveyLayers().backdrop) : null;
  const tiers = scan ? tiersForName(scan, name, suits) : tiersForSelector(css ?? "");
  for (const [tier, match] of tiers.entries()) {
    const found = match().filter(
      (each) => !role || each.role === role || (role === "textbox" && isTextInput(each.element)),
    );
    if (!found.length) continue;
    const usable = found.filter((each) => !each.behind && !isDisabled(each.element));
    const distinct = distinctAmong(usable.length ? usable : found, name);
    return {
      ...none,
      tier,
      usable: usable.length > 0,
      all: found.length,
      count: distinct.length,
      matches: candidatesFor(distinct),
    };
  }
  return { ...none, near: candidatesFor(nearMisses(scan?.controls ?? [], name)) };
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

/** @param {Sighting[]} sightings */
function candidatesFor(sightings) {
  const shownAs = sightings.slice(0, 8).map(({ element }) => entryOf.get(element)?.id ?? 0);
  return controlsFor(sightings.slice(0, 8)).map((control, index) => ({
    ...control,
    row: entries.get(control.id)?.identity.row,
    retired: retired.get(shownAs[index]),
  }));
}
