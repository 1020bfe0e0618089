// What an element can be found again by in a later run, and the elements that may be it. Python chooses among them.
//
// A fingerprint is taken before every step, so it looks only at the element's surroundings, never at the whole page.

import * as dom from "../base/dom.js";
import { bare, fold, squash } from "../base/folding.js";
import { frameMark, shownFrames } from "../base/frames.js";
import { queryKnown } from "../base/shadow_roots.js";
import { closest, contains, parentOf, rootOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { isChosen } from "../model/emphasis.js";
import {
  accessibleName,
  contentName,
  groupsCalled,
  lesserNames,
  LONGEST_NAME,
  nameOf,
  namingOf,
  placeholderOf,
} from "../model/names.js";
import { surveyLayers } from "../model/overlays.js";
import { roleByMarkup } from "../model/pressable.js";
import { withoutTimes } from "../model/relative_times.js";
import {
  CHECKABLE_ROLES,
  CONTROLS,
  destinationOf,
  isOffered,
  labelsOf,
  markedRole,
  NATIVE_FIELDS,
} from "../model/roles.js";
import { Scan } from "../model/scan.js";
import { holdersOfText, scanFor } from "../model/search.js";
import { liesInSitePart } from "../model/site_parts.js";
import { checkedState, isMasked } from "../model/states.js";
import { placeInTable } from "../model/table_names.js";
import { attribute, clip, visibleText } from "../model/text.js";
import { holderOf } from "./holders.js";
import { withoutCount } from "./identity.js";
import { isSelector } from "./locate.js";
import { onElement, register, resolve, sight } from "./refs.js";
import { recordHolding, rowFacts } from "./row_keys.js";
/** @import { Identity } from "./identity.js" */
/** @import { Seen, Sighting } from "../model/lines.js" */

const TEST_ATTRIBUTES = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const HEADINGS = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]";
const NAMED_REGIONS = ":is(form, section, nav, aside, table, dialog, [role]):is([aria-label], [aria-labelledby])";
const SUBMITS = "button:not([type=button], [type=reset]), input:is([type=submit], [type=image])";
const OPENERS = "summary, [aria-expanded], [aria-haspopup]:not([aria-haspopup=false])";
const MOST_FIELDS = 8;
/** How many elements are passed in search of a neighbour or a heading. */
const REACH = 120;
const MOST_LOOK_ALIKES = 30;
const MOST_CANDIDATES = 4000;

/**
 * A page may have two regions of one name, such as a bar above and below, and then their order is part of it.
 * @param {Element} region
 */
function regionName(region) {
  const name = clip(accessibleName(region, "frame"), 80);
  const siblings = dom.hasAttribute(region, "aria-label")
    ? [...(dom.children(dom.parentElement(region)) ?? [])].slice(0, REACH)
    : [];
  const namesakes = siblings.filter(
    (each) => dom.getAttribute(each, "aria-label") === dom.getAttribute(region, "aria-label"),
  );
  return namesakes.length > 1 ? `${name}, ${namesakes.indexOf(region) + 1} of ${namesakes.length}` : name;
}

/** The heading, legend, caption or region that an element stands under. @param {Element} element */
function sectionOf(element) {
  const said = (/** @type {Element} */ heading) => clip(squash(visibleText(heading, 80)), 80);
  let budget = REACH;
  for (let /** @type {Element | null} */ at = element; at && at !== document.body; at = parentOf(at)) {
    if (at !== element && dom.matches(at, NAMED_REGIONS) && !markedRole(at)) return regionName(at);
    for (
      let other = dom.previousElementSibling(at);
      other && budget > 0;
      other = dom.previousElementSibling(other), budget--
    ) {
      // A heading inside a block with fields or much text of its own is that block's, and not ours.
      const inner =
        dom.childElementCount(other) < 6 && !dom.matches(other, "tr, li, section, fieldset, article")
          ? dom.querySelector(other, `:scope > :is(${HEADINGS})`)
          : null;
      const heading = dom.matches(other, HEADINGS)
        ? other
        : inner && !dom.querySelector(other, `${NATIVE_FIELDS}, p`)
          ? inner
          : null;
      if (heading && isShown(heading)) return said(heading);
    }
    const first = budget <= 0 && dom.firstElementChild(dom.parentElement(at));
    if (first && dom.matches(first, HEADINGS)) return said(first);
  }
  return "";
}

/**
 * The name of the nearest control on one side.
 * @param {Element} element
 * @param {"previousNode" | "nextNode"} direction
 */
function controlBeside(element, direction) {
  const walker = document.createTreeWalker(rootOf(element), NodeFilter.SHOW_ELEMENT);
  walker.currentNode = element;
  for (let steps = 0; steps < REACH && walker[direction](); steps++) {
    const other = /** @type {Element} */ (walker.currentNode);
    if (dom.localName(other) === "option")
      walker.currentNode =
        (direction === "nextNode"
          ? dom.lastElementChild(dom.parentElement(other))
          : dom.firstElementChild(dom.parentElement(other))) ?? other;
    else if (
      dom.matches(other, CONTROLS) &&
      !dom.contains(element, other) &&
      !dom.contains(other, element) &&
      isOffered(other)
    )
      return clip(withoutCount(other, markedRole(other), nameOf(other, markedRole(other))), 60);
  }
  return "";
}

/** @param {Element} element */
function positionOf(element) {
  const parts = [];
  for (
    let /** @type {Element | null} */ at = element;
    at && at !== document.documentElement;
    at = dom.parentElement(at)
  ) {
    let nth = 1;
    for (let other = dom.previousElementSibling(at); other; other = dom.previousElementSibling(other))
      nth += Number(dom.localName(other) === dom.localName(at));
    parts.unshift(
      CSS.escape(dom.localName(at)) + (nth > 1 || dom.nextElementSibling(at) ? `:nth-of-type(${nth})` : ""),
    );
  }
  return parts.join(" > ");
}

/**
 * Where an element's form goes, without what differs from one record to the next. Of a button that sends the form, also
 * what it sends.
 * @param {Element} element
 */
function formFacts(element) {
  const owner = /** @type {HTMLButtonElement} */ (element).form;
  const form = owner instanceof HTMLFormElement ? owner : dom.closest(element, "form");
  if (!form) return {};
  const setting = (/** @type {string} */ name) => attribute(element, `form${name}`) || attribute(form, name);
  const path = (URL.parse(setting("action"), document.baseURI)?.pathname ?? "").replace(/[^/]*\d[^/]*/g, "0");
  const facts = { form: clip(`${setting("method").toUpperCase() || "GET"} ${path}`, 200) };
  if (!dom.matches(element, SUBMITS) || dom.closest(element, "td")) return facts;
  const fields = [...dom.querySelectorAll(form, `:is(${NATIVE_FIELDS})[name]:not([type=hidden], ${SUBMITS})`)];
  const names = fields.slice(0, REACH).map((each) => attribute(each, "name").replace(/\d+/g, "0"));
  return {
    ...facts,
    sends: [...new Set(names)].slice(0, MOST_FIELDS),
    only_submit: ![...dom.querySelectorAll(form, SUBMITS)].some((each) => each !== element && isShown(each)),
  };
}

/** A button's count may be of the things that it acts on, unless it is a tab or a menu's item. @param {Element} element @param {string} role @param {string} name */
const recordedName = (element, role, name) =>
  role === "button" && isChosen(element) === null && !liesInSitePart(element)
    ? name
    : withoutCount(element, role, name);

/** @param {Sighting & {counted?: boolean, actual?: Sighting}} sighting `counted` keeps the count that an older recipe has in the name. */
function fingerprintOf({ element, role, name, counted, actual }) {
  const test = TEST_ATTRIBUTES.find((each) => dom.hasAttribute(element, each));
  const label = labelsOf(element)[0];
  const destination = destinationOf(element);
  // Playwright and earlier recipes know a control by all of its words, icons and all.
  if (!actual && namingOf(element, role).source === "words")
    name = clip(accessibleName(element, role), LONGEST_NAME) || name;
  return {
    role,
    name: squash(withoutTimes(counted ? name : recordedName(element, role, name))) || name,
    test_id: test ? attribute(element, test) : "",
    test_attribute: test ?? TEST_ATTRIBUTES[0],
    label: label ? clip(contentName(label, element), LONGEST_NAME) : "",
    field: attribute(element, "name"),
    id: dom.getAttribute(element, "id") ?? "",
    ...rowFacts(element, name),
    section: sectionOf(element),
    before: controlBeside(element, "previousNode"),
    after: controlBeside(element, "nextNode"),
    tag: dom.localName(element),
    type: element instanceof HTMLInputElement ? element.type : "",
    choice: dom.matches(element, "button, [type=checkbox], [type=radio]") ? clip(attribute(element, "value"), 80) : "",
    placeholder: clip(placeholderOf(element), 80),
    href: clip(
      destination.startsWith(`${location.origin}/`) ? destination.slice(location.origin.length) : destination,
      300,
    ),
    ...formFacts(element),
    opens: role === "button" && dom.matches(element, OPENERS),
    classes: clip(attribute(element, "class"), 120),
    path: role === "text" || role === "scroller" || !name ? positionOf(element) : "",
    accessible: markedRole(element) === role && accessibleName(element, role) === name,
    drawn:
      role === "button"
        ? checkedState(element) === null && isChosen(element) !== null
        : role !== markedRole(element) && (CHECKABLE_ROLES.has(role) || role === "combobox"),
    masked: isMasked(element),
  };
}

/** The elements that look just like this one, in as much of the page as is quick to search. @param {Element} element */
function lookAlikesOf(element) {
  const shown = labelsOf(element)[0] ?? element;
  const tag = CSS.escape(dom.localName(shown));
  const isSmall = (/** @type {Element} */ each) =>
    !dom.querySelector(each, `:scope > :nth-child(${REACH})`) && !dom.getElementsByTagName(each, tag).item(300);
  let scope = dom.parentElement(shown);
  for (let outer; (outer = dom.parentElement(scope)) && isSmall(outer);) scope = outer;
  const looks = (/** @type {Element} */ each) =>
    [
      dom.childElementCount(each) > 5 ? "" : dom.textContent(each)?.trim(),
      ...["aria-label", "type", "placeholder"].map((name) => dom.getAttribute(each, name)),
      dom.textContent(each)?.trim() ? "" : dom.getAttribute(each, "title"),
      dom.matches(each, "[type=submit], [type=button]") && dom.getAttribute(each, "value"),
    ].join();
  const own = looks(shown);
  const alike = Array.prototype.slice
    .call(dom.getElementsByTagName(scope, tag) ?? [], 0, 300)
    .filter(
      (each) =>
        dom.childElementCount(each) === dom.childElementCount(shown) &&
        looks(each) === own &&
        !dom.contains(each, shown) &&
        !dom.contains(shown, each),
    );
  return alike
    .slice(0, MOST_LOOK_ALIKES)
    .map((each) => (each instanceof HTMLLabelElement && each.control) || each)
    .filter((each) => isShown(each) && !dom.closest(each, "[aria-hidden=true]"));
}

/**
 * A fingerprint that also says whether the name alone was enough, so that a look-alike cannot later pass for it.
 * @param {Element} element
 */
export function recordOf(element) {
  const facts = fingerprintOf(sight(element));
  const isNamesake = (/** @type {Element} */ each) =>
    !(facts.href && destinationOf(each) === destinationOf(element)) &&
    (nameOf(each, facts.role) === nameOf(element, facts.role) ||
      recordedName(each, facts.role, nameOf(each, facts.role)) === facts.name) &&
    (!facts.row.length || rowFacts(each, facts.name).row.join() === facts.row.join());
  const alike = facts.setApart ? [] : lookAlikesOf(element);
  const shared = Object.entries({ test_id: facts.test_attribute, field: "name", id: "id" }).filter(
    ([, name]) =>
      dom.hasAttribute(element, name) &&
      alike.some((each) => dom.getAttribute(each, name) === dom.getAttribute(element, name)),
  );
  const twins = alike.filter((each) => sectionOf(each) === facts.section && isNamesake(each));
  const nth = twins.filter(
    (each) => dom.compareDocumentPosition(each, element) & Node.DOCUMENT_POSITION_FOLLOWING,
  ).length;
  return {
    ...facts,
    unique: !twins.length && !alike.some(isNamesake),
    twins: twins.length,
    nth,
    shared: shared.map(([key]) => key),
  };
}

export const fingerprint = onElement(recordOf);

/** As much as is still known of an element that may have left the page. @param {number} id */
export function lastFingerprint(id) {
  const element = resolve(id);
  if (element instanceof Element) return recordOf(element);
  const was = /** @type {Identity | undefined} */ (element.was);
  return was
    ? { role: was.role, name: was.name, row: was.row.split(" · ").filter((text) => text && text !== was.name) }
    : null;
}

/** @param {(Sighting & {actual?: Sighting})[]} sightings @param {string} section */
function offer(sightings, section) {
  const kept = sightings.slice(0, MOST_CANDIDATES);
  // A ref holds only for the name that the element really has.
  const ids = register(kept.map((each) => each.actual ?? each));
  const holders = kept.map(({ element }) => recordHolding(element)?.row);
  const candidates = kept.map((each, index) => ({
    number: ids[index],
    behind: Boolean(/** @type {Seen} */ (each).behind),
    holder: holders.indexOf(holders[index]),
    ...fingerprintOf(each),
  }));
  const moved = section !== "" && candidates.some((each) => each.section !== section);
  const says = (/** @type {Element} */ each) =>
    fold(dom.getAttribute(each, "aria-label") ?? dom.textContent(each) ?? "").replace(/\W+$/, "") === fold(section) &&
    isShown(each);
  return {
    candidates,
    hasSection: moved && queryKnown(`${HEADINGS}, ${NAMED_REGIONS}`).some(says),
    mark: frameMark(),
    frames: shownFrames(),
  };
}

/**
 * Of very many twins, only those near the row's text are worth a fingerprint.
 * @param {Sighting[]} sightings
 * @param {string[]} row
 */
function nearRow(sightings, row) {
  if (sightings.length < 20 || !row.length) return sightings;
  const words = fold(row[0]).match(/[\p{L}\d]+/gu) ?? [];
  return sightings.filter(({ element }) => {
    const text = fold(dom.textContent(dom.closest(element, "tr, [role=row]") ?? holderOf(element)?.row) ?? "");
    return !text || words.every((word) => text.includes(word));
  });
}

/**
 * A control under the name that a recipe may have for it: without its place in a table, said twice, or with another count.
 * Where the `row` is given apart, a field that its row and column name needs only the column: a variable may choose the row.
 * @template {Sighting} T @param {T} seen @param {string} recorded @param {string[]} row @returns {T}
 */
function asRecorded(seen, recorded, row) {
  const { element, role, name } = seen;
  if (name === recorded || !recorded) return seen;
  const place = row.length && name.includes(": ") ? placeInTable(element) : [];
  const renamed = { ...seen, name: recorded, actual: seen };
  if (place.length === 2 && name === place.join(": ") && recorded.endsWith(`: ${place[1]}`)) return renamed;
  const doubled = recorded === name + name || recorded === `${name} ${name}`;
  const uncounted = withoutCount(element, role, name);
  const loose =
    recordedName(element, role, name) === name
      ? recorded
      : recorded.replace(/^\d[\d.,]*k? | ?\(?\d[\d.,]*[k+]?\)?$/, "");
  if (uncounted !== name && uncounted === loose) return { ...renamed, counted: true };
  const whole =
    namingOf(element, role).source === "words" && clip(accessibleName(element, role), LONGEST_NAME) === recorded;
  return doubled || whole || name.normalize("NFKC") === recorded ? renamed : seen;
}

/**
 * A control as a recipe has it that knew it by lesser evidence: by its placeholder, say, or a switch as a button.
 * @param {Sighting} seen @param {string} recorded @param {string} role
 */
function asOnceKnown(seen, recorded, role) {
  const drawn = role === "button" && seen.role !== "text" && roleByMarkup(seen.element) === role;
  const named =
    seen.name === recorded ||
    recorded.endsWith(`: ${seen.name}`) ||
    lesserNames(seen.element, seen.role).includes(recorded);
  return named && (drawn || role === seen.role) ? { ...seen, name: recorded, role, actual: seen, counted: true } : null;
}

/**
 * Every shown element that one of a target's locators matches.
 * @param {{name: string, label: string, role: string, selectors: string[], row: string[], section: string}} wanted
 */
export function seek({ name, label, role, selectors, row, section }) {
  const text = role === "text";
  if (!document.documentElement) return offer([], "");
  /** @type {Map<Element, Sighting>} */
  const found = new Map();
  const plain = (/** @type {string} */ words) => bare(withoutTimes(words)) || fold(words);
  for (const each of new Set([name, label].filter(Boolean))) {
    const { backdrop } = surveyLayers();
    /** @param {Scan} scan */
    const take = (scan) => {
      const controls = scan.controls;
      for (const seen of controls)
        if (plain(asRecorded(seen, each, row).name) === plain(each))
          found.set(seen.element, asRecorded(seen, each, row));
      return controls;
    };
    // A long table has thousands of controls of one name, and few rows with the words that set one apart.
    const rarest = (row[0]?.match(/\d+/g) ?? []).reduce((a, b) => (b.length > a.length ? b : a), "") || row[0];
    if (rarest && !text) take(scanFor(rarest, undefined, backdrop));
    if ([...found.keys()].some((element) => dom.closest(element, "tr, [role=row]"))) continue;
    const scan = scanFor(each, undefined, backdrop);
    const controls = take(scan);
    // Only where nothing of its kind has the name now.
    if (![...found.values()].some((seen) => seen.role === role))
      for (const known of controls.flatMap((seen) => asOnceKnown(seen, each, role) ?? []))
        found.set(known.element, known);
    for (const group of found.size ? [] : groupsCalled(each)) found.set(group, sight(group));
    if (!text && found.size) continue;
    for (const holder of holdersOfText(scan, each, fold))
      if (!controls.some(({ element }) => contains(element, holder)) && !dom.closest(holder, "label"))
        found.set(holder, sight(holder));
  }
  for (const element of selectors.filter(isSelector).flatMap(queryKnown)) {
    if (
      !found.has(element) &&
      (isShown(element) || labelsOf(element).some(isShown) || dom.matches(element, "[type=file]"))
    )
      found.set(element, asOnceKnown(sight(element), name, role) ?? asRecorded(sight(element), name, row));
  }
  const inOrder = nearRow([...found.values()], row).sort((a, b) =>
    dom.compareDocumentPosition(a.element, b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
  );
  return offer(inOrder, section);
}

/**
 * Every shown element of these roles, for healing.
 * @param {{roles: string[], row: string[], section: string}} wanted
 */
export function survey({ roles, row, section }) {
  if (!document.documentElement) return offer([], "");
  const scan = new Scan(document.documentElement, { backdrop: surveyLayers().backdrop });
  const controls = scan.controls;
  const taken = new Set(controls.map(({ element }) => element));
  const holders = roles.includes("text") ? [...new Set(scan.texts.flatMap((node) => parentOf(node) ?? []))] : [];
  const texts = holders
    .filter((holder) => !closest(holder, (each) => taken.has(each) || dom.localName(each) === "label"))
    .map(sight);
  return offer(
    nearRow(
      [...controls, ...texts].filter(({ role }) => roles.includes(role)),
      row,
    ),
    section,
  );
}
