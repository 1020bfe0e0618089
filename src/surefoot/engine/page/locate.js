// Finding the elements that a name or a selector means.

import { listensFor } from "./channel.js";
import * as dom from "./dom.js";
import { fieldBehind, isGroup, oneOf } from "./field_kinds.js";
import { shownFrames } from "./frames.js";
import { viewportBox } from "./geometry.js";
import { withoutCount } from "./identity.js";
import {
  contentName,
  groupsCalled,
  LONGEST_NAME,
  nameOf,
  neighbouringLabel,
  placeholderOf,
  referredBy,
} from "./names.js";
import { isOnTop, surveyLayers } from "./overlays.js";
import { controlsFor, entries, entryOf, retired, sight } from "./refs.js";
import {
  CHECKABLE_ROLES,
  CONTROLS,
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
import { placeInTable } from "./table_names.js";
import { attribute, bare, fold, visibleText } from "./text.js";
import { closest, contains } from "./tree.js";
/** @import { Seen, Sighting } from "./lines.js" */

const MOST_CONTENDERS = 200;
const FIRST_PLACES = 300;

/** The other names that a person would know a control by. @param {Seen} seen */
function aliasesOf({ element, role }) {
  const sources = [...labelsOf(element), ...referredBy(element, "aria-labelledby")].filter(
    (each) => !dom.contains(element, each),
  );
  // A label may hold a link or a hint: "Password Forgot it?"
  const labels = sources.flatMap((label) => [
    contentName(label, element),
    contentName(label, element, CONTROLS),
    visibleText(label, LONGEST_NAME).split("\n")[0],
  ]);
  if (!FIELD_ROLES.has(role) && !CHECKABLE_ROLES.has(role))
    return [...labels, visibleText(element, LONGEST_NAME), attribute(element, "title")];
  const place = labels.length ? [] : placeInTable(element);
  return [
    ...labels,
    placeholderOf(element),
    ...place,
    place.join(" "),
    labels.length ? "" : neighbouringLabel(element, role),
  ];
}

/** Which controls an op can mean when several share a name. @type {Record<string, (seen: Sighting) => boolean>} */
const SUITS = {
  field: ({ role }) => FIELD_ROLES.has(role),
  choice: ({ element, role }) =>
    /^(combobox|listbox|textbox|searchbox)$/.test(role) || dom.matches(element, "[aria-haspopup=listbox]"),
  checkable: ({ element }) => checkedState(element) !== null,
  clickable: ({ role }) => !/^(textbox|searchbox|spinbutton|slider|date|time|scroller)$/.test(role),
  scroller: ({ role }) => role === "scroller" || role === "listbox",
};

/** @typedef {Sighting & {behind?: boolean}} Contender */

/**
 * Of a text box and a native list that share a row's name, `fill` means the one and `select` the other.
 * @param {Contender[]} found @param {string | null} suits
 */
function ofKind(found, suits) {
  const fitting = found.filter(({ element }) => (dom.localName(element) === "select") === (suits === "choice"));
  const pair = found.length === 2 && dom.contains(dom.closest(found[0].element, "tr"), found[1].element);
  return pair && fitting.length === 1 ? fitting : found;
}

/**
 * Ways to match a name, closest first. Each is tried only if those before it find nothing.
 * @param {Scan} scan
 * @param {string} name
 * @param {string | null} suits
 * @param {string | null} role
 * @returns {(() => Contender[])[]}
 */
function tiersForName(scan, name, suits, role) {
  const { controls } = scan;
  // A count in the caller's name may be out of date only where it is an ornament.
  const isCalled = (/** @type {Seen} */ each) => {
    const plain = withoutCount(each.element, each.role, each.name);
    if (plain !== each.name)
      return [name, name.replace(/\s*\(?\d+\)?$/, "")].some((given) => bare(given) === bare(plain));
    return bare(each.name) === bare(name) && !/\(\d+\)/.test(name);
  };
  /** @param {Seen[]} pool */
  const byName = (pool) => [
    () => pool.filter((each) => fold(each.name) === fold(name)),
    () => pool.filter((each) => aliasesOf(each).some((alias) => alias && fold(alias) === fold(name))),
    () => pool.filter((each) => bare(name) !== "" && isCalled(each)),
  ];
  const byElement = new Map(controls.filter(({ role }) => role !== "scroller").map((each) => [each.element, each]));
  const controlOr = (/** @type {Element} */ holder) =>
    byElement.get(closest(holder, (each) => byElement.has(each)) ?? holder) ?? sight(holder);
  /** @param {(text: string) => string} normal */
  const byText = (normal) => () => [...new Set(holdersOfText(scan, name, normal).map(controlOr))];
  const regions = () =>
    queryKnown("[aria-label], [aria-labelledby], iframe, img[alt]")
      .filter((each) => mayBeCalled(each, name) && isShown(each) && fold(nameOf(each, "frame")) === fold(name))
      .map(sight);
  const takesValue = suits === "field" || suits === "choice";
  const groups = () => (takesValue ? groupsCalled(name) : []).map(sight);
  const captions = () =>
    (takesValue ? holdersOfText(scan, name, fold) : [])
      .filter((holder) => !dom.closest(holder, "[role=treeitem], [role^=menuitem]")) // These open lists of their own.
      .flatMap((holder) => fieldBehind(holder) ?? [])
      .map(sight);
  const suited = byName(suits ? controls.filter(SUITS[suits]) : controls).map(
    (tier) => () => (takesValue && !role ? ofKind(tier(), suits) : tier()),
  );
  return [
    suited[0],
    groups,
    ...suited.slice(1),
    captions,
    ...byName(suits ? controls : []),
    byText(fold),
    byText(bare),
    regions,
  ];
}

/** A quick test, before a name is worked out. @param {Element} element @param {string} name */
const mayBeCalled = (element, name) =>
  !dom.matches(element, "[aria-label]:not([aria-labelledby])") || fold(attribute(element, "aria-label")) === fold(name);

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
  const whole = oneOf(best.map(({ element }) => element));
  if (whole) return best.filter(({ element }) => element === whole);
  if (!name) return best;
  // A control and its wrapper are one thing, and so are a control and the icon in it.
  const yields = (/** @type {Element} */ one, /** @type {Element} */ other) =>
    one !== other &&
    (contains(one, other)
      ? markedRole(other) || isGroup(other)
      : contains(other, one) && !markedRole(one) && !isGroup(one));
  return best.filter((each) => !best.some((other) => yields(each.element, other.element)));
}

/** A search of a large document sees only where its words are, and a slip in them is what is looked for. @param {Scan} scan */
const controlsInSight = (scan) =>
  scan.options.enters ? new Scan(document.documentElement, { window: viewportBox() }).controls : [];

/** @param {string} text */
function pairsIn(text) {
  const letters = `^${fold(text).replace(/[^\p{L}\d]/gu, "")}$`;
  return new Set([...letters].slice(1).map((_, at) => letters.slice(at, at + 2)));
}

/**
 * The controls whose names are most like `name`, by their words or their spelling. Failing those, any that suit the op.
 * @param {Seen[]} controls @param {string} name @param {string | null} suits
 */
function nearMisses(controls, name, suits) {
  const words = bare(name)
    .split(" ")
    .filter((word) => word.length > 2);
  const pairs = pairsIn(name);
  const suited = (/** @type {Seen} */ each) => Boolean(suits && SUITS[suits](each));
  const scored = [...new Map(controls.map((each) => [each.element, each])).values()].slice(0, 2000).map((each) => {
    const own = pairsIn(each.name);
    const spelling = (2 * [...own].filter((pair) => pairs.has(pair)).length) / (own.size + pairs.size || 1);
    const likeness = words.filter((word) => fold(each.name).includes(word)).length + (spelling >= 0.4 ? spelling : 0);
    return { each, score: likeness && likeness + Number(suited(each)) / 2 };
  });
  const alike = scored.filter(({ score }) => score).sort((a, b) => b.score - a.score);
  const offered = alike.length || suits === "clickable" ? alike : scored.filter(({ each }) => suited(each));
  return offered.slice(0, 5).map(({ each }) => each);
}

/**
 * The candidates for a target, from the closest kind of match that has any. `tier` lets Python compare frames.
 * @param {{name?: string, css?: string, role: string | null, suits: string | null, every: boolean}} target
 * @param {number} most Among thousands of one name, the first few hundred show that it is ambiguous.
 * @returns {object}
 */
export function locate(target, most = target.every ? Infinity : FIRST_PLACES) {
  const { name = "", css, role, suits } = target;
  const none = { tier: 0, count: 0, matches: [], near: [], frames: shownFrames() };
  if (css !== undefined && !isSelector(css)) return { problem: "bad_selector" };
  if (!document.documentElement) return none;
  const scan = css === undefined ? scanFor(name, undefined, surveyLayers().backdrop, most) : null;
  const partial = scan?.options.partial;
  const tiers = scan ? tiersForName(scan, name, suits, role) : tiersForSelector(css ?? "");
  for (const [tier, match] of tiers.entries()) {
    const found = match().filter(
      (each) => !role || each.role === role || (role === "textbox" && isTextInput(each.element)),
    );
    if (!found.length) continue;
    const usable = found.filter((each) => !each.behind && !isDisabled(each.element));
    const distinct = distinctAmong(usable.length ? usable : found, name);
    if (partial && (tier > 0 || distinct.length < 2 || !usable.length)) break;
    return {
      ...none,
      partial,
      tier,
      usable: usable.length > 0,
      all: found.length,
      count: distinct.length,
      matches: candidatesFor(distinct),
    };
  }
  if (partial) return locate(target, Infinity);
  return {
    ...none,
    near: candidatesFor(nearMisses(scan ? [...scan.controls, ...controlsInSight(scan)] : [], name, suits)),
  };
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
