// The ways in which a name or a selector may match, closest first.

import { listensFor } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { bare, fold } from "../base/folding.js";
import { otherLanguage } from "../base/language.js";
import { queryKnown } from "../base/shadow_roots.js";
import { closest, contains, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { hasCaret } from "../model/drawn_controls.js";
import { isChosen } from "../model/emphasis.js";
import { tooltipOf } from "../model/icons.js";
import { drawnLabel, isOfARecord } from "../model/labels.js";
import {
  accessibleName,
  contentName,
  groupsCalled,
  LONGEST_NAME,
  nameOf,
  namingOf,
  placeholderOf,
} from "../model/names.js";
import { isOnTop } from "../model/overlays.js";
import { roleByMarkup } from "../model/pressable.js";
import {
  CHECKABLE_ROLES,
  CONTROLS,
  destinationOf,
  FIELD_ROLES,
  labelsOf,
  markedRole,
  referredBy,
} from "../model/roles.js";
import { holdersOfText } from "../model/search.js";
import { checkedState } from "../model/states.js";
import { placeInTable } from "../model/table_names.js";
import { attribute, literally, visibleText } from "../model/text.js";
import { fieldBehind, isGroup, oneOf } from "./field_kinds.js";
import { withoutCount } from "./identity.js";
import { sight } from "./refs.js";
/** @import { Seen, Sighting } from "../model/lines.js" */
/** @import { Scan } from "../model/scan.js" */

const MOST_CONTENDERS = 200;
/** The keys that a name ends with, as in "Link Ctrl + K". */
const SHORTCUT = /\s[([]?(?:(?:ctrl|cmd|alt|shift)\s?\+|[⌘⇧⌥])[^,]{1,16}$/i;
/** In a name that a caller gives, this is meant: "Delete (2)" is not "Delete (3)". */
const ASIDE = /\(\d+\)|\[.*\]$/;
/** Languages whose buttons end with their verb, as in "Kunde löschen". */
const VERB_LAST = /^(de|nl|hu|tr|fa|hi|ja|ko)$/;
const SECTION_TITLES = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]";

/** A tied label's own words, or else what stands by a control. @param {Seen} seen */
function labelsFor({ element, role }) {
  const sources = [...labelsOf(element), ...referredBy(element, "aria-labelledby")].filter(
    (each) => !dom.contains(element, each),
  );
  // A label may hold a link or a hint: "Password Forgot it?"
  const labels = sources.flatMap((label) => [
    contentName(label, element),
    contentName(label, element, (each) => dom.matches(each, CONTROLS)),
    visibleText(label, LONGEST_NAME).split("\n")[0],
  ]);
  if (!FIELD_ROLES.has(role) && !CHECKABLE_ROLES.has(role))
    return [
      ...labels,
      visibleText(element, LONGEST_NAME),
      tooltipOf(element),
      dom.firstElementChild(element) ? accessibleName(element, role) : "",
    ];
  const place = labels.length ? [] : placeInTable(element);
  const drawn = labels.length ? "" : (drawnLabel(element, role)?.text ?? "");
  return [...labels, ...place, place.join(" "), drawn, placeholderOf(element), tooltipOf(element)];
}

/** Whether a control has only borrowed these words, from a record or from something that takes a click of its own. @param {Seen} seen @param {string} name */
function hasBorrowed({ element, role }, name) {
  if (!FIELD_ROLES.has(role) && !CHECKABLE_ROLES.has(role)) return false;
  const { source, name: own } = namingOf(element, role);
  if (source === "declared" || source === "words" || (source === "placeholder" && fold(own) === fold(name)))
    return false;
  const label = source === "label" && drawnLabel(element, role);
  if (!label) return true;
  const pressed = closest(label.nodes[0], (each) => roleByMarkup(each));
  return isOfARecord(label, element) || (pressed !== null && dom.localName(pressed) !== "label");
}

const OPENS = "[aria-expanded], [aria-haspopup]:not([aria-haspopup=false])";

/** Which controls an op can mean when several share a name. @type {Record<string, (seen: Sighting) => boolean>} */
export const SUITS = {
  field: ({ role }) => FIELD_ROLES.has(role),
  choice: ({ element, role }) =>
    /^(combobox|listbox|textbox|searchbox)$/.test(role) || dom.matches(element, "[aria-haspopup=listbox]"),
  checkable: ({ element }) => checkedState(element) !== null || isChosen(element) !== null,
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

/** @typedef {[way: string, find: () => Contender[]]} Way */

/**
 * The ways to match a name, closest first. Each is tried only if those before it find nothing.
 * @param {Scan} scan
 * @param {string} name
 * @param {string | null} suits
 * @param {string | null} role
 * @returns {Way[]}
 */
export function waysForName(scan, name, suits, role) {
  const { controls } = scan;
  const isCalled = (/** @type {Seen} */ each) => {
    const plain = withoutCount(each.element, each.role, each.name);
    // A count in the caller's name may be out of date only where it is an ornament.
    const acts = each.role === "button" || (each.role === "link" && !destinationOf(each.element));
    const given = acts ? [name] : [name, name.replace(/\s*\(?\d+\)?$/, "")];
    if (ASIDE.test(name) && (acts || plain === each.name)) return false;
    if (plain !== each.name) return given.some((text) => bare(text) === bare(plain));
    if (bare(each.name.replace(SHORTCUT, "")) === bare(name) && SHORTCUT.test(each.name)) return true;
    // A filter's link leads with how many it will show: "6 Closed".
    if (each.role === "link" && !/\d/.test(name) && bare(each.name.replace(/^\d+\s/, "")) === bare(name)) return true;
    return bare(each.name) === bare(name);
  };
  const takesValue = suits === "field" || suits === "choice";
  /** @param {Seen[]} pool @param {(seen: Seen) => boolean} [stands] @returns {Way[]} */
  const byName = (pool, stands = () => true) => {
    const among = (/** @type {(seen: Seen) => boolean} */ test) => () => {
      const found = pool.filter((each) => test(each) && stands(each));
      return takesValue && !role ? ofKind(found, suits) : found;
    };
    return [
      ["name", among((each) => fold(each.name) === fold(name))],
      ["label", among((each) => labelsFor(each).some((text) => text && fold(text) === fold(name)))],
      ["name without ornaments", among((each) => bare(name) !== "" && isCalled(each))],
    ];
  };
  const byElement = new Map(controls.filter(({ role }) => role !== "scroller").map((each) => [each.element, each]));
  // A press goes to the words that were named, where they are one piece of a larger item.
  const controlOr = (/** @type {Element} */ holder) => {
    const control = byElement.get(closest(holder, (each) => byElement.has(each)) ?? holder);
    const isPiece =
      control && !role && suits === "clickable" && namingOf(control.element, control.role).source === "title";
    return control && !isPiece ? control : { ...sight(holder), behind: control?.behind };
  };
  /** @param {(text: string) => string} normal */
  const byText = (normal) => () => [
    ...new Map(
      holdersOfText(scan, name, normal)
        .map(controlOr)
        .map((each) => [each.element, each]),
    ).values(),
  ];
  const regions = () =>
    queryKnown("[aria-label], [aria-labelledby], iframe, img[alt]")
      .filter((each) => mayBeCalled(each, name) && isShown(each) && fold(nameOf(each, "frame")) === fold(name))
      .map(sight);
  const captions = () =>
    (takesValue ? holdersOfText(scan, name, fold) : [])
      .filter((holder) => !dom.closest(holder, "[role=treeitem], [role^=menuitem]")) // These open lists of their own.
      .flatMap((holder) => fieldBehind(holder) ?? [])
      .map(sight);
  const headings = () =>
    holdersOfText(scan, name, bare)
      .filter((each) => dom.closest(each, SECTION_TITLES))
      .map(sight);
  // An inferred name never takes a press from the words that it was inferred from.
  const stands = (/** @type {Seen} */ each) =>
    Boolean(role || (suits && suits !== "clickable")) || !hasBorrowed(each, name);
  const [exact, ...looser] = byName(suits ? controls.filter(SUITS[suits]) : controls, stands);
  /** @type {Way[]} */
  const sections = [
    ["region", () => regions().filter((each) => !markedRole(each.element))],
    ["heading", headings],
  ];
  return [
    ...(suits === "region" ? sections : []),
    exact,
    ["group", () => (takesValue ? groupsCalled(name) : []).map(sight)],
    ...looser,
    ["caption", captions],
    // A button that opens a menu offers a choice, and a link of the same name does not.
    ...byName(
      suits === "choice" ? controls.filter(({ element }) => dom.matches(element, OPENS) || hasCaret(element)) : [],
    ),
    ...byName(suits ? controls : [], stands),
    ["text", byText(fold)],
    ["text without ornaments", () => (ASIDE.test(name) ? [] : byText(bare)())],
    ...byName(controls).map(([, find]) => /** @type {Way} */ (["borrowed name", find])),
    ["region", regions],
  ];
}

/** A test for a name that has these words, and does not deny them. @param {string} words @param {boolean} whole Whether the last must end there. */
export function sayingWords(words, whole) {
  const [letter, denial] = [
    "[\\p{Script=Latin}\\p{Script=Greek}\\p{Script=Cyrillic}\\d]",
    "\\b(?:not|no|non|don't)[ -]",
  ];
  const pattern = new RegExp(`(?<!${letter}|${denial})${literally(fold(words))}${whole ? `(?!${letter})` : ""}`, "u");
  return (/** @type {Seen} */ { name }) => pattern.test(fold(name));
}

/** Whether some words stand where a name has its verb. @param {string} words @param {Seen} seen */
function namesDeed(words, { name }) {
  const [all, some] = [name, words].map((text) => bare(text).replace(/^[+\s]+/, ""));
  return VERB_LAST.test(otherLanguage()) ? all.endsWith(some) : all.startsWith(some);
}

/**
 * The ways to match a guess: a control that is called one of the phrases, or else has one among its words.
 * What a press does must be the caller's own word, so "Problem" finds a tab "Open problem", and never a button "Delete problem".
 * @param {Scan} scan @param {string[]} phrases @param {string | null} suits @param {string | null} role
 * @returns {Way[]}
 */
export function waysForWords(scan, phrases, suits, role) {
  const presses = suits === "clickable";
  const pool = scan.controls.filter(
    (each) => !each.behind && (!suits || SUITS[suits](each)) && !(presses && !role && hasBorrowed(each, each.name)),
  );
  const tests = phrases.map((words) => {
    const says = sayingWords(words, true);
    return (/** @type {Seen} */ each) => says(each) && (!presses || each.role === "tab" || namesDeed(words, each));
  });
  return [
    ["words", () => pool.filter((each) => phrases.some((words) => fold(words) === fold(each.name)))],
    ["words", () => pool.filter((each) => tests.some((says) => says(each)))],
  ];
}

/** A quick test, before a name is worked out. @param {Element} element @param {string} name */
const mayBeCalled = (element, name) =>
  !dom.matches(element, "[aria-label]:not([aria-labelledby])") || fold(attribute(element, "aria-label")) === fold(name);

/** @param {Element[]} all A selector's matches. @returns {Way[]} */
export const waysForSelector = (all) => [
  ["selector", () => all.filter(isShown).slice(0, MOST_CONTENDERS).map(sight)],
  ["selector", () => all.slice(0, MOST_CONTENDERS).map(sight)],
];

/** Whether it is an item of the menu or dropdown that is open and has the focus. @param {Contender} match */
function isOfferedNow({ element, role }) {
  const list = /^(option|menuitem)/.test(role) && dom.closest(element, "[role=listbox], [role=menu]");
  const focused = document.activeElement;
  if (!list || !focused) return false;
  const floats = closest(list, (each) => /absolute|fixed/.test(styleOf(each).position)) !== null;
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
