// The ways in which a name or a selector may match, closest first.

import { listensFor } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { queryKnown } from "../base/shadow_roots.js";
import { closest, contains } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import {
  contentName,
  groupsCalled,
  LONGEST_NAME,
  nameOf,
  neighbouringLabel,
  placeholderOf,
  referredBy,
} from "../model/names.js";
import { isOnTop } from "../model/overlays.js";
import { CHECKABLE_ROLES, CONTROLS, destinationOf, FIELD_ROLES, labelsOf, markedRole } from "../model/roles.js";
import { holdersOfText } from "../model/search.js";
import { checkedState } from "../model/states.js";
import { placeInTable } from "../model/table_names.js";
import { attribute, bare, fold, visibleText } from "../model/text.js";
import { fieldBehind, isGroup, oneOf } from "./field_kinds.js";
import { withoutCount } from "./identity.js";
import { sight } from "./refs.js";
/** @import { Seen, Sighting } from "../model/lines.js" */
/** @import { Scan } from "../model/scan.js" */

const MOST_CONTENDERS = 200;
/** The keys that a name ends with, as in "Link Ctrl + K". */
const SHORTCUT = /\s[([]?(?:(?:ctrl|cmd|alt|shift)\s?\+|[⌘⇧⌥])[^,]{1,16}$/i;
const SECTION_TITLES = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]";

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

const OPENS = "[aria-expanded], [aria-haspopup]:not([aria-haspopup=false])";

/** Which controls an op can mean when several share a name. @type {Record<string, (seen: Sighting) => boolean>} */
export const SUITS = {
  field: ({ role }) => FIELD_ROLES.has(role),
  choice: ({ element, role }) =>
    /^(combobox|listbox|textbox|searchbox)$/.test(role) || dom.matches(element, "[aria-haspopup=listbox]"),
  checkable: ({ element }) => checkedState(element) !== null,
  clickable: ({ role }) => !/^(textbox|searchbox|spinbutton|slider|date|time|scroller)$/.test(role),
  region: () => true,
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
export function tiersForName(scan, name, suits, role) {
  const { controls } = scan;
  // A count in the caller's name may be out of date only where it is an ornament.
  const isCalled = (/** @type {Seen} */ each) => {
    const plain = withoutCount(each.element, each.role, each.name);
    if (plain !== each.name)
      return [name, name.replace(/\s*\(?\d+\)?$/, "")].some((given) => bare(given) === bare(plain));
    if (bare(each.name.replace(SHORTCUT, "")) === bare(name) && SHORTCUT.test(each.name)) return true;
    // A filter's link leads with how many it will show: "6 Closed".
    if (each.role === "link" && !/\d/.test(name) && bare(each.name.replace(/^\d+\s/, "")) === bare(name)) return true;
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
  const headings = () =>
    holdersOfText(scan, name, bare)
      .filter((each) => dom.closest(each, SECTION_TITLES))
      .map(sight);
  return [
    ...(suits === "region" ? [() => regions().filter((each) => !markedRole(each.element)), headings] : []),
    suited[0],
    groups,
    ...suited.slice(1),
    captions,
    // A button that opens a menu offers a choice, and a link of the same name does not.
    ...byName(suits === "choice" ? controls.filter(({ element }) => dom.matches(element, OPENS)) : []),
    ...byName(suits ? controls : []),
    byText(fold),
    byText(bare),
    regions,
  ];
}

/** A quick test, before a name is worked out. @param {Element} element @param {string} name */
const mayBeCalled = (element, name) =>
  !dom.matches(element, "[aria-label]:not([aria-labelledby])") || fold(attribute(element, "aria-label")) === fold(name);

/** @param {Element[]} all A selector's matches. @returns {(() => Contender[])[]} */
export function tiersForSelector(all) {
  return [
    () => all.filter(isShown).slice(0, MOST_CONTENDERS).map(sight),
    () => all.slice(0, MOST_CONTENDERS).map(sight),
  ];
}

/** Whether it is an item of the menu or dropdown that is open and has the focus. @param {Contender} match */
function isOfferedNow({ element, role }) {
  const list = /^(option|menuitem)/.test(role) && dom.closest(element, "[role=listbox], [role=menu]");
  const focused = document.activeElement;
  if (!list || !focused) return false;
  const floats = closest(list, (each) => /absolute|fixed/.test(getComputedStyle(each).position)) !== null;
  const opener = dom.closest(focused, "[aria-expanded=true]");
  const opensIt =
    opener && (contains(opener, list) || referredBy(opener, "aria-controls").some((each) => contains(each, list)));
  return floats && Boolean(opensIt || (contains(list, focused) && markedRole(list) === "menu"));
}

/**
 * The matches that a person would take for different things.
 * @param {Contender[]} found
 * @param {string} name
 */
export function distinctAmong(found, name) {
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
  const offered = best.filter(isOfferedNow);
  if (offered.length === 1) return offered;
  // A control and its wrapper are one thing, and so are a control and the icon in it.
  const yields = (/** @type {Element} */ one, /** @type {Element} */ other) =>
    one !== other &&
    (contains(one, other)
      ? markedRole(other) || isGroup(other)
      : contains(other, one) && !markedRole(one) && !isGroup(one));
  return best.filter((each) => !best.some((other) => yields(each.element, other.element)));
}
