// Identity: what must stay the same for an element to be the one that the caller was shown.
//
// It is the role, the name, the destination, and the row or card that holds the element. A row is known by its key
// attributes, its first link and as much of its leading text as sets it apart from its neighbours.

import * as dom from "../base/dom.js";
import { otherLanguage } from "../base/language.js";
import { closest, hasMoreChildren, parentOf } from "../base/tree.js";
import { referredBy } from "../model/names.js";
import { SPAN, steadyName, withoutTimes } from "../model/relative_times.js";
import { destinationOf, FIELD_ROLES, ownText } from "../model/roles.js";
import { valueOf } from "../model/states.js";
import { attribute, squash } from "../model/text.js";

/**
 * Where an element's row was found, and how much of its text counted. Both depend on the neighbours, which come and
 * go, so they are settled when the element is shown. A `lone` row has no markup or twin to say that it is one.
 * @typedef {{depth: number, lone: boolean, lead: number}} Holding
 */
/**
 * @typedef {{role: string, name: string, destination: string, row: string, keys: string, holding: Holding | null,
 *   distinct: boolean}} Identity
 */

export const ROWS =
  "tr, li, article, dialog, [role=row], [role=listitem], [role=article], [role=dialog], [role=alertdialog]";
const KEY_ATTRIBUTE =
  /^(row-id|data-(?!test|select2|react|v-|radix|focus|tooltip|popper)([\w-]+[-_])?(id|key|rk|pk|uid|uuid|sku))$/;
const NEIGHBOURS = 8;

/** Where a name starts like this, a count in it says how many things a click acts on. */
const ACTS_ON_MANY =
  /^(delete|remove|pay|buy|order|send|approve|reject|archive|move|close|submit|confirm|apply|add|book|cancel|merge|publish|transfer|refund|update)\b/i;
const COUNT = /^\(?\d[\d.,]*[k+]?\)?$/i;
const TIMES_AND_SUMS = new RegExp(
  String.raw`\b${SPAN}|\d\d?:\d\d(?:\s?[ap]m)?|\p{Sc}\s?\d[\d.,]*|\d[\d.,]*\s?(?:\p{Sc}|%|(?:kr|usd|eur|gbp)\b)`,
  "giu",
);
/** How many rows are ticked, which the caller's own steps change on the way to a bulk action. */
const SELECTED = /\b(?:\d+ of )?\d+ (?:\p{L}+(?:\(s\))? )?selected\b|\bselected:? \(?\d+\)?$/giu;
/** "Invoice 17", "#4021", "INV-17": a thing and its number, unlike "Qty 2" or "3 items". */
export const NUMBERED =
  /^(?!(?:qty|quantity|count|total|sum|clicks?|ticks?|score|stock|page|step|\p{L}+ed)\b)(?:\p{L}+[ -]#?|#)\d[\w-]*\b/iu;

/** One pass's view of the rows, which neighbours share. @type {Map<Element, string[]>} */
const rowTexts = new Map();
/** @type {Map<Element, boolean>} */
const rowHolders = new Map();

/** Forget what was read of the page: it may have changed since. */
export function lookAfresh() {
  rowTexts.clear();
  rowHolders.clear();
}

/** A name without the count that only adorns it, as in "Inbox (3)" or a badge. @param {Element} element @param {string} role @param {string} name */
export function withoutCount(element, role, name) {
  if (
    !/\d/.test(name) ||
    !/\p{L}{2}/u.test(name) ||
    !/^(link|button|tab|menuitem|treeitem|checkbox|radio|option)$/.test(role)
  )
    return name;
  // In another language we cannot tell what a button does, so its count may be that of the things it acts on.
  if (role === "button" && (otherLanguage() || ACTS_ON_MANY.test(name))) return name;
  if (/ ?\(\d{1,3}\+?\)$/.test(name) && role !== "option") return name.replace(/ ?\(\d+\+?\)$/, "");
  const badge = [...dom.querySelectorAll(element, "*")].slice(0, 12).findLast(isBadge);
  const count = dom.textContent(badge)?.trim();
  if (count && name.endsWith(count)) return name.slice(0, -count.length).trim();
  return count && name.startsWith(count) ? name.slice(count.length).trim() : name;
}

/** Some dropdowns end their name with what is chosen. @param {Element} element @param {string} role @param {string} name */
function withoutValue(element, role, name) {
  const value = role === "combobox" && !dom.matches(element, "input, select") ? valueOf(element) : "";
  const labelledByIt = value && referredBy(element, "aria-labelledby").some((label) => dom.contains(element, label));
  return labelledByIt && name.endsWith(value) ? name.slice(0, -value.length) : name;
}

/** @param {Element} element */
function isBadge(element) {
  if (!COUNT.test(dom.textContent(element)?.trim() ?? "")) return false;
  const { borderTopLeftRadius, backgroundColor } = getComputedStyle(element);
  const pill = parseFloat(borderTopLeftRadius) > 2 && backgroundColor !== "rgba(0, 0, 0, 0)";
  return pill || /badge|count|pill|unread/i.test(dom.getAttribute(element, "class") ?? "");
}

/** @param {Element} card */
function holdsRows(card) {
  if (!rowHolders.has(card)) rowHolders.set(card, dom.querySelector(card, ROWS) !== null);
  return rowHolders.get(card);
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
    const timeless = without(withoutChoices(ownText(row), row).map(withoutTimes), SELECTED);
    const steady = without(timeless, TIMES_AND_SUMS);
    // A row that says nothing but "10:30" or "$50" is a slot or an amount, and is known by just that.
    blocks = (steady.length ? steady : timeless).slice(0, 8).map((text) => text.slice(0, 120));
    rowTexts.set(row, blocks);
  }
  return blocks;
}

/** @param {Element} row */
function neighboursOf(row) {
  const found = [];
  for (const step of [dom.previousElementSibling, dom.nextElementSibling]) {
    for (let at = step(row), count = 0; at && count < NEIGHBOURS; at = step(at), count++)
      if (dom.localName(at) === dom.localName(row)) found.push(at);
  }
  return found;
}

/** @param {Element} element */
export const keyAttributes = (element) =>
  dom
    .getAttributeNames(element)
    .filter((name) => KEY_ATTRIBUTE.test(name))
    .map((name) => `${name}=${dom.getAttribute(element, name)}`)
    .join(" ");

/** @param {Element} element @returns {Holding | null} */
function holdingOf(element) {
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
      (keyed ||
        ((dom.matches(card, ROWS) || (depth <= 5 && neighboursOf(card).some(hasTwin))) && steadyText(card).length))
    ) {
      return { depth, lone: false, lead: distinguishingLead(card) || 1 };
    }
    if (!lone && depth <= 4 && !hasMoreChildren(card, 11) && !holdsRows(card) && steadyText(card).length)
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

/**
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 * @param {Identity} [shown] To be compared with, and so read the same way.
 * @returns {Identity}
 */
export function identityOf(element, role, name, shown) {
  const { form, type } = /** @type {HTMLButtonElement} */ (element);
  const destination =
    form && type === "submit"
      ? (dom.getAttribute(element, "formaction") ?? dom.getAttribute(form, "action") ?? "")
      : destinationOf(element);
  const choice = dom.matches(element, "button, [type=checkbox], [type=radio]")
    ? attribute(element, "value").replace(/^(on|off|true|false)$/, "")
    : "";
  const holding = shown
    ? shown.holding
    : (role === "link" && destination) || role === "scroller"
      ? null
      : holdingOf(element);
  const identity = {
    role,
    name: squash(steadyName(withoutCount(element, role, withoutValue(element, role, name)))),
    destination,
    row: "",
    keys: `${keyAttributes(element)} ${choice}`,
    holding,
    distinct: false,
  };
  const row = holderOf(element, holding)?.row;
  if (!holding || !row) return identity;
  const blocks = steadyText(row);
  // Text beside a lone control is as often a status as a subject, so only a heading or a numbered thing counts there.
  const heading =
    holding.lone && !FIELD_ROLES.has(role) && row !== document.body
      ? dom.querySelector(row, ":scope > :is(h1, h2, h3, h4):first-child")
      : null;
  const numbered = blocks
    .slice(holding.lead, NUMBERED.test(name) ? 0 : 4)
    .flatMap((text) => text.match(NUMBERED) ?? []);
  // Several things of one kind are a list that stands nearby, and none of them is the subject.
  const listed = holding.lone && new Set(numbered.map((each) => each.replace(/\d.*/, ""))).size < numbered.length - 1;
  identity.row = [
    ...new Set([
      ...(heading ? steadyText(heading) : []),
      ...blocks.slice(0, holding.lead),
      ...(listed ? [] : numbered),
    ]),
  ].join(" · ");
  if (holding.lone) return identity;
  const link = [...dom.querySelectorAll(row, "a[href]")].find(
    (each) => dom.textContent(each)?.trim() && destinationOf(each),
  );
  identity.keys += ` ${keyAttributes(row)} ${link ? destinationOf(link) : ""}`;
  identity.distinct = shown?.distinct ?? (keyAttributes(row) !== "" || distinguishingLead(row) > 0);
  return identity;
}

/** @param {Identity} identity */
export const identityKey = ({ role, name, destination, row, keys }) => [role, name, destination, row, keys].join("\n");
