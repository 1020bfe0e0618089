// The parts that a site puts around each of its pages: menus, header, margins and footer.

import * as dom from "../base/dom.js";
import { shareOfViewport } from "../base/geometry.js";
import { forThisPass, parentOf } from "../base/tree.js";

const LANDMARKS =
  "nav, aside, [role=navigation], [role=menubar], [role=banner], [role=contentinfo], [role=complementary]";
const NAMED_SO = /(^|[\s_-])(nav|navbar|navigation|menu|menubar|topbar|sidebar|masthead)($|[\s_-])/i;
const AN_END = /(^|\s)((site|page|main|global|app)[_-])?(header|footer)($|\s)/i;
/** What lies in one of these is the page's own, though it is called a header or a footer. */
const CONTENT = "main, article, section, form, dialog, li, table, [role=main], [role=dialog]";
const PAGER = /pagina|pager|\bpages\b/i;
const NEWS =
  "dialog, [role=dialog], [role=alert], [role=status], [aria-live], [class*=flash i], [class*=alert i], [class*=error i], [class*=message i], [class*=toast i]";

/** @param {Element} element */
const namesOf = (element) =>
  `${dom.getAttribute(element, "id") ?? ""} ${dom.getAttribute(element, "class") ?? ""} ${dom.getAttribute(element, "aria-label") ?? ""}`;

/** The links to a list's other pages. @param {Element} element */
export const isPager = (element) => PAGER.test(namesOf(element)) && shareOfViewport(element) < 0.2;

/** @param {Element} element */
function isSitePart(element) {
  const names = dom.matches(element, "div, ul, ol") ? namesOf(element) : "";
  const marked =
    dom.matches(element, LANDMARKS) ||
    NAMED_SO.test(names) ||
    ((dom.matches(element, "header, footer") || AN_END.test(names)) && !dom.closest(element, CONTENT));
  // A wrapper named "has-sidebar" holds the whole page.
  return marked && shareOfViewport(element) < 0.45 && !dom.querySelector(element, "main, [role=main]");
}

const known = forThisPass(() => /** @type {Map<Element, boolean>} */ (new Map()));

/** Whether an element lies in one of those parts, and is no news or pager there. @param {Element} element */
export function liesInSitePart(element) {
  const path = [];
  let inside;
  for (let at = /** @type {Element | null} */ (element); at && inside === undefined; at = parentOf(at)) {
    path.push(at);
    inside = known().get(at) ?? (dom.matches(at, NEWS) || isPager(at) ? false : isSitePart(at) || undefined);
  }
  for (const each of path) known().set(each, inside ?? false);
  return inside ?? false;
}
