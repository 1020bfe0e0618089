// The numbers by which Python knows this document's elements. A number stands for one element with one identity.

import * as dom from "../base/dom.js";
import { frameAt } from "../base/frames.js";
import { withTag } from "../base/shadow_roots.js";
import { childrenOf, hasMoreChildren, isElement, isFrame, parentOf, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { roleOf } from "../model/controls.js";
import { hasCaret } from "../model/drawn_controls.js";
import { nameOf, placeholderOf } from "../model/names.js";
import { GROUPS, isTextInput, labelsOf, markedRole, NATIVE_FIELDS, scrolls } from "../model/roles.js";
import { keyAttributes } from "../model/rows.js";
import { named } from "../model/search.js";
import { describe } from "../model/states.js";
import { attribute } from "../model/text.js";
import { lookAfresh } from "./holders.js";
import { identityKey, identityOf, isSameIdentity } from "./identity.js";
/** @import { Sighting } from "../model/lines.js" */
/** @import { Box } from "../base/geometry.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Control } from "../model/states.js" */

/** @typedef {{id: number, element: WeakRef<Element>, identity: Identity, unique: boolean, declared: boolean, place?: {path: number[], box: Box}, redrawn?: boolean}} Entry */
/** @typedef {{problem: string, [fact: string]: unknown}} Problem */

const MOST_ENTRIES = 20_000;

/** @type {Map<number, Entry>} */
export const entries = new Map();
/** @type {WeakMap<Element, Entry>} */
export const entryOf = new WeakMap();
/** The latest entry of each identity, for a re-rendered twin to take over. @type {Map<string, Entry>} */
const entryByIdentity = new Map();
/** Why a number was retired. @type {Map<number, Problem>} */
export const retired = new Map();
let lastId = 0;
/** Within one call, an identity is checked once. @type {{id: number, element: Element} | null} */
let justResolved = null;

/** @param {Element} element @returns {Sighting} */
export function sight(element) {
  const style = styleOf(element);
  // The view's roles come first: under any other, the ref that the view gave would be retired.
  const plain = () => (scrolls(element, style) ? "scroller" : dom.matches(element, GROUPS) ? "group" : "text");
  const role = isFrame(element) ? "frame" : roleOf(element, style) || plain();
  return { element, role, name: nameOf(element, role) };
}

/**
 * The element's identity now, read the way that the entry's was.
 * @param {Element} element
 * @param {Entry} entry
 */
function identityNow(element, entry) {
  // Whether something scrolls or invites a click comes and goes with its content and the pointer.
  const [marked, shown] = [markedRole(element), entry.identity.role];
  const role = !marked || (marked === "button" && !entry.declared) ? (entry.declared ? "text" : shown) : marked;
  return identityOf(element, role, nameOf(element, role), entry.identity);
}

/** @param {Entry} entry @param {Identity} now */
function retire(entry, now) {
  const { role, name, row, destination } = entry.identity;
  const problem = { problem: "changed", was: { role, name, row, destination }, now };
  forget(entry);
  retired.set(entry.id, problem);
  if (retired.size > 1000) retired.delete(/** @type {number} */ (retired.keys().next().value));
  return problem;
}

/** @param {Entry} entry */
function forget(entry) {
  entries.delete(entry.id);
  const key = identityKey(entry.identity);
  if (entryByIdentity.get(key) === entry) entryByIdentity.delete(key);
}

/** @param {Entry} entry @param {Element} element */
function bind(entry, element) {
  entry.element = new WeakRef(element);
  entryOf.set(element, entry);
  entries.delete(entry.id); // The map's order is the order of forgetting.
  entries.set(entry.id, entry);
  entryByIdentity.set(identityKey(entry.identity), entry);
  if (entries.size > MOST_ENTRIES) forget(/** @type {Entry} */ (entries.values().next().value));
}

/** Give numbers to elements that are shown together. @param {Sighting[]} sightings */
export function register(sightings) {
  lookAfresh();
  const distinct = new Map(sightings.map((each) => [each.element, each]));
  const seen = [...distinct.values()].map(({ element, role, name }) => {
    let entry = entryOf.get(element);
    if (entry && (!entries.has(entry.id) || entry.element.deref() !== element)) entry = undefined;
    if (entry) {
      const now = identityOf(element, role, name, entry.identity);
      if (isSameIdentity(element, entry.identity, now)) return { element, entry, identity: entry.identity };
      retire(entry, now);
    }
    return { element, entry: undefined, identity: identityOf(element, role, name) };
  });
  const twins = Map.groupBy(seen, ({ identity }) => identityKey(identity));
  const looksUnique = lookAlikeCounter();
  for (let { element, entry, identity } of seen) {
    const key = identityKey(identity);
    const alone = twins.get(key)?.length === 1;
    const keyed = keyAttributes(element) !== "" || (identity.role === "link" && identity.destination !== "");
    const unique = alone && (identity.distinct || keyed || looksUnique(element));
    const former = entryByIdentity.get(key);
    entry ??= unique && former?.unique && !dom.isConnected(former.element.deref()) ? former : undefined;
    entry ??= {
      id: ++lastId,
      element: new WeakRef(element),
      identity,
      unique,
      declared: markedRole(element) === identity.role,
    };
    entry.unique = unique;
    bind(entry, element);
  }
  return sightings.map(({ element }) => /** @type {Entry} */ (entryOf.get(element)).id);
}

/** A cheap test that no look-alike stands in a part of the page that is not being shown. */
function lookAlikeCounter() {
  /** @type {Map<string, Map<string, Element[]>>} */
  const byTag = new Map();
  const looks = (/** @type {Element} */ element) =>
    `${hasMoreChildren(element, 3) ? "" : dom.textContent(element)} ${dom.getAttribute(element, "aria-label")} ${dom.matches(element, NATIVE_FIELDS) ? attribute(element, "name") + attribute(element, "id") + placeholderOf(element) + (dom.textContent(dom.closest(dom.parentElement(element), "label")) ?? "") : ""}`;
  return (/** @type {Element} */ element) => {
    const tag = dom.localName(element);
    if (!byTag.has(tag)) {
      const all = withTag(tag);
      byTag.set(tag, all.length > 3000 ? new Map() : Map.groupBy(all, looks));
    }
    const alike = byTag.get(tag)?.get(looks(element));
    return (
      alike !== undefined &&
      !alike.some(
        (other) =>
          other !== element && !dom.contains(other, element) && !dom.contains(element, other) && isShown(other),
      )
    );
  };
}

/** @param {Element} element */
export const idOf = (element) => register([sight(element)])[0];

/** @param {Sighting[]} sightings @returns {Control[]} */
export const controlsFor = (sightings) =>
  register(sightings).map((id, index) => ({
    id,
    ...describe(sightings[index].element, sightings[index].role, sightings[index].name),
  }));

/** @param {Element} element */
export const controlFor = (element) => controlsFor([sight(element)])[0];

/**
 * The element behind a number, if it still has the identity that was shown.
 * @param {number} id
 * @returns {Element | Problem}
 */
export function resolve(id) {
  if (justResolved?.id === id) return justResolved.element;
  const entry = entries.get(id);
  if (!entry) return retired.get(id) ?? { problem: "gone" };
  lookAfresh();
  const key = identityKey(entry.identity);
  const element = entry.element.deref();
  if (element && dom.isConnected(element)) {
    // What is out of sight has no text to be known by, and takes no input either.
    if (!isShown(element) && !labelsOf(element).some(isShown)) return element;
    const now = identityNow(element, entry);
    return isSameIdentity(element, entry.identity, now) ? element : retire(entry, now);
  }
  const twins = entry.unique
    ? named(entry.identity.name).filter((each) => identityKey(identityNow(each, entry)) === key)
    : [];
  // A twin that has a number of its own was there beside this one: it is another element, not a re-rendering.
  if (twins.length !== 1 || entries.has(entryOf.get(twins[0])?.id ?? 0))
    return { problem: "gone", was: entry.identity };
  bind(entry, twins[0]);
  return twins[0];
}

/**
 * Wrap an entry point that takes an element, so that Python passes its number and hears why it no longer holds.
 * @param {(element: any, ...args: any[]) => unknown} action
 */
export const onElement =
  (action) =>
  (/** @type {number} */ id, /** @type {unknown[]} */ ...args) => {
    const element = resolve(id);
    return element instanceof Element ? action(element, ...args) : element;
  };

/**
 * Like `onElement`, for reading back after our own input, which may rightly have changed the identity.
 * @param {(element: any, ...args: any[]) => unknown} action
 */
export const afterInput =
  (action) =>
  (/** @type {number} */ id, /** @type {unknown[]} */ ...args) => {
    const element = followed(id);
    return element ? action(element, ...args) : onElement(action)(id, ...args);
  };

/** Note where an element stands in the document, before input that may make the page draw it anew. @param {Element} element */
export function notePlace(element) {
  const path = [];
  for (let at = element, parent; (parent = parentOf(at)); at = parent)
    path.unshift(childrenOf(parent).filter(isElement).indexOf(at));
  const entry = entryOf.get(element);
  if (entry && isShown(element)) entry.place = { path, box: dom.getBoundingClientRect(element) };
}

/** An element that has had our input, or the one that has been drawn in its place. @param {number} id */
export function followed(id) {
  const entry = entries.get(id);
  const element = entry?.element.deref();
  if (!entry?.place || dom.isConnected(element)) return dom.isConnected(element) ? element : undefined;
  /** @type {Element | undefined} */
  let heir = document.documentElement;
  for (const index of entry.place.path) heir = heir && childrenOf(heir).filter(isElement)[index];
  if (!heir || entries.has(entryOf.get(heir)?.id ?? 0) || (element && dom.localName(heir) !== dom.localName(element)))
    return undefined;
  lookAfresh();
  const now = identityNow(heir, entry);
  // A dropdown with no label is called by its value, and a field's row may show what was typed.
  const { name, row } = entry.identity;
  if (
    identityKey({ ...now, ...(hasCaret(heir) && { name }), ...(isTextInput(heir) && { row }) }) !==
    identityKey(entry.identity)
  )
    return undefined;
  entry.redrawn = true;
  bind(entry, heir);
  return heir;
}

export const elementOf = onElement((element) => element);
export const describeElement = onElement(controlFor);

export const retireAll = () => void [...entries.values()].forEach(forget);
export const describeFrame = (/** @type {number} */ index) => controlFor(frameAt(index));

/**
 * Run `action`, in which `id` stands for `element` without another check.
 * @param {number} id @param {Element} element @param {() => unknown} action
 */
function whileResolved(id, element, action) {
  justResolved = { id, element };
  try {
    return action();
  } finally {
    justResolved = null;
  }
}

/** What several entry points say of one element. @param {number} id @param {Element} element @param {string[]} names */
export const aspectsOf = (id, element, names) =>
  whileResolved(id, element, () => Object.fromEntries(names.map((name) => [name, surefoot[name](id)])));
