// The parts of a row that has no header over it, such as a mail's sender, subject and date.

import * as dom from "../base/dom.js";
import { childrenOf, isElement, isText } from "../base/tree.js";
import { isBadge } from "./pieces.js";
import { UNSPOKEN } from "./text.js";

/** Begins the key of a part that has no name of its own. The rest says where it is in its row. */
export const UNNAMED_PART = "\0";
const MOST_PARTS = 24;
const FIELD =
  /(?:^|[\s_-])(sender|from|subject|snippet|date|time|author|owner|price|amount|status|name|email|description|size)(?:$|\s)/;

/** The outermost elements in a row that have words of their own, each with a key that is the same in like rows. @param {Element} row */
export function partsOfCard(row) {
  /** @type {Map<string, Element[]>} */
  const parts = new Map();
  /** @param {Element} parent @param {string} path */
  const visit = (parent, path) => {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const child of childrenOf(parent).filter(isElement)) {
      if (UNSPOKEN.has(dom.localName(child)) || dom.matches(child, "button, select, svg") || parts.size >= MOST_PARTS)
        continue;
      const look = `${dom.localName(child)}.${dom.classList(child)[0] ?? ""}`;
      const speaks = childrenOf(child).some((each) => isText(each) && each.data.trim());
      const count = speaks && isBadge(child, row) ? 0 : (counts.get(look) ?? 0) + 1;
      counts.set(look, count);
      if (!speaks) {
        visit(child, `${path}/${look}${count}`);
        continue;
      }
      const name =
        FIELD.exec(dom.getAttribute(child, "class") ?? "")?.[1] ?? (dom.localName(child) === "time" && "time");
      const key = name || `${UNNAMED_PART}${path}/${look}${count}`;
      parts.set(key, [...(parts.get(key) ?? []), child]);
    }
  };
  visit(row, "");
  return parts;
}
