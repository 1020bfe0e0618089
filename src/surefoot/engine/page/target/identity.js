// Identity: what must stay the same for an element to be the one that the caller was shown.
//
// It is the role, the name, the destination, and the row or card that holds the element. A row is known by its key
// attributes, its first link and as much of its leading text as sets it apart from its neighbours.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { parentOf } from "../base/tree.js";
import { rowsOfList } from "../model/lists.js";
import { isBadge } from "../model/pieces.js";
import { steadyName } from "../model/relative_times.js";
import { destinationOf, FIELD_ROLES, referredBy } from "../model/roles.js";
import { keyAttributes, neighboursOf } from "../model/rows.js";
import { valueOf } from "../model/states.js";
import { attribute } from "../model/text.js";
import { distinguishingLead, holderOf, holdingOf, steadyText } from "./holders.js";

/** @import { Holding } from "./holders.js" */

/**
 * @typedef {{role: string, name: string, destination: string, row: string, keys: string, holding: Holding | null,
 *   distinct: boolean}} Identity
 */

const COUNT = /^\(?\d[\d.,]*[k+]?\)?$/i;
/** "Invoice 17", "#4021", "INV-17": a thing and its number, unlike "Qty 2" or "3 items". */
export const NUMBERED =
  /^(?!(?:qty|quantity|count|total|sum|clicks?|ticks?|score|stock|page|step|\p{L}+ed)\b)(?:\p{L}+[ -]#?|#)\d[\w-]*\b/iu;

/** A name without its count, as in "Inbox (3)" or a badge. A button's identity keeps it: it may be of the things acted on. @param {Element} element @param {string} role @param {string} name */
export function withoutCount(element, role, name) {
  if (
    !/\d/.test(name) ||
    !/\p{L}{2}/u.test(name) ||
    !/^(link|button|tab|menuitem|treeitem|checkbox|radio|option)$/.test(role)
  )
    return name;
  if (/ ?\(\d{1,3}\+?\)$/.test(name) && role !== "option") return name.replace(/ ?\(\d+\+?\)$/, "");
  const badge = [...dom.querySelectorAll(element, "*")].slice(0, 12).findLast(isCount);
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
const isCount = (element) =>
  COUNT.test(dom.textContent(element)?.trim() ?? "") &&
  (isBadge(element, document.body) || /badge|count|pill|unread/i.test(dom.getAttribute(element, "class") ?? ""));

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
    name: squash(steadyName(role === "button" ? name : withoutCount(element, role, withoutValue(element, role, name)))),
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

const DATES =
  /\b\d{4}-\d\d-\d\d\b|\b\d\d?[./]\d\d?[./]\d{2,4}\b|\b\p{Lu}\p{Ll}{2,8}\.? \d\d?(, \d{4})?\b|\b\d\d? \p{L}{3,9}\.? \d{4}\b|\b\d[\d.,]* ?[kMG]?B\b/gu;
const COUNTS = /\s*\(\d+\)|(?<=\p{L}) \d{1,3}(?= ·|$)| · \d{1,3}(?= ·|$)/gu;

/**
 * Whether an element is still what was shown. Under the pointer a row may swap one date for another, and a column's
 * heading counts its cards. Neither matters while the rest sets the row apart.
 * @param {Element} element @param {Identity} was @param {Identity} now
 */
export function isSameIdentity(element, was, now) {
  if (identityKey(was) === identityKey(now)) return true;
  const row = identityKey({ ...was, row: now.row }) === identityKey(now) && holderOf(element, was.holding)?.row;
  if (!row) return false;
  const column = [row, parentOf(row)].find((each) => each && isColumn(each, row));
  const loose = dom.matches(row, ":hover") && !column ? DATES : column && COUNTS;
  const rest = (/** @type {string} */ text) => squash(text.replace(loose || "", "").replace(/[·,]/g, " "));
  if (!loose || rest(was.row) !== rest(now.row) || !/\p{L}/u.test(rest(now.row))) return false;
  return !neighboursOf(column || row).some((other) => rest(steadyText(other).join(" · ")).startsWith(rest(now.row)));
}

/** A tall box that begins with a line of its own, beside its like or over a list. @param {Element} box @param {Element} row */
function isColumn(box, row) {
  const [head, ...body] = dom.children(box);
  const { top, height } = dom.getBoundingClientRect(box);
  const abreast = neighboursOf(box).some((each) => dom.getBoundingClientRect(each).top === top);
  const lists = [box, ...body].some((each) => dom.matches(each, "ul, ol") || rowsOfList(each).length > 1);
  return (
    head &&
    (box === row || head === row) &&
    ((abreast && height > 150) || (lists && (abreast || dom.matches(head, "h2, h3, h4, :has(h2, h3, h4)"))))
  );
}
