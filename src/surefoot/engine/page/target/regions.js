// The part of the page that a target stands for, where a caller says "within" it.

import * as dom from "../base/dom.js";
import { closest, isFrame, parentOf } from "../base/tree.js";
import { markedRole, NATIVE_FIELDS } from "../model/roles.js";

const HEADINGS = "h1, h2, h3, h4, h5, h6";

/** A heading stands for its section, and a plain piece of text for the block that it is in. @param {Element} element */
export function regionAround(element) {
  const heading = dom.closest(element, "h1, h2, h3, h4, h5, h6, legend, caption, summary");
  const start = heading ?? element;
  const length = dom.textContent(start)?.trim().length ?? 0;
  if (!heading && (dom.childElementCount(element) > 0 || markedRole(element) || isFrame(element))) return element;
  return (
    closest(
      start,
      (each) => dom.childElementCount(each) > 1 || (dom.textContent(each)?.trim().length ?? 0) > length + 10,
    ) ?? element
  );
}

/** What a box holds before something inside it. @param {Element} box @param {Element | null} inner */
function partsBefore(box, inner) {
  const parts = [];
  for (let at = inner; at && at !== box; at = dom.parentElement(at))
    for (let each = dom.previousElementSibling(at); each; each = dom.previousElementSibling(each)) parts.unshift(each);
  return parts;
}

/** The same, where several sections may share one parent: a heading then has what follows it, up to its next peer. @param {Element} element */
export function regionOf(element) {
  const [region, heading] = [regionAround(element), dom.closest(element, HEADINGS)];
  const start = heading && closest(heading, (each) => parentOf(each) === region);
  if (!heading || !start) return [region];
  const peers = HEADINGS.split(", ")
    .slice(0, Number(dom.localName(heading)[1]))
    .join();
  const parts = [start];
  for (let at = dom.nextElementSibling(start); at && !dom.matches(at, peers); at = dom.nextElementSibling(at)) {
    const before = partsBefore(at, dom.querySelector(at, peers));
    const ends = before.some((each) => dom.matches(each, "table") || dom.querySelector(each, "table"));
    parts.push(...(ends ? before : [at]));
    if (ends) break;
  }
  // A card's title shares a bar with its buttons, and the rest of the card lies below that.
  const bar =
    dom.getBoundingClientRect(region).height < 2 * dom.getBoundingClientRect(heading).height + 40 &&
    !dom.querySelector(region, NATIVE_FIELDS);
  const card = bar && parentOf(region);
  if (card && dom.querySelectorAll(card, peers).length === 1) return [card];
  return dom.querySelectorAll(region, peers).length > 1 ? parts : [region];
}
