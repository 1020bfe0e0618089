// How the page's layout becomes lines of text and controls.

import * as dom from "../base/dom.js";
import { fold, squash } from "../base/folding.js";
import { flowsInline } from "../base/tree.js";
import { CHECKABLE_ROLES, declaredRole, FIELD_ROLES } from "./roles.js";
import { isCard } from "./rows.js";
import { STRUCK } from "./text.js";
/** @import { Box } from "../base/geometry.js" */

/** @typedef {{element: Element, role: string, name: string}} Sighting */
/** @typedef {Sighting & {behind: boolean}} Seen */
/** @typedef {{frame: Element, band: Box}} SeenFrame */
/** @typedef {string | Seen | SeenFrame} Part */
/** @typedef {{kind: string, level: number, parts: Part[], behind: boolean, aside: boolean, holder: Element, layer: Element | null}} Line */

/**
 * Stands between two cells until the line is finished. No text node is left holding it once white space is squashed.
 */
export const CELL_BREAK = "\u2029";
/** Likewise, between two lines of one cell. */
export const LINE_BREAK = "\u2028";

/** Likewise, between two pieces of a card. */
export const PIECE_BREAK = "\v";

/** @param {Part} part @returns {part is Seen} */
export const isSeen = (part) => typeof part === "object" && "element" in part;

/**
 * What kind of line an element makes, where that differs from its surroundings.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 */
export function shapeOf(element, style, box) {
  const role = declaredRole(element);
  if (/^h[1-6]$/.test(dom.localName(element)) || role === "heading") {
    return {
      kind: "heading",
      level: Number(dom.getAttribute(element, "aria-level") ?? dom.localName(element)[1]) || 2,
      joined: true,
    };
  }
  // A row that holds a table or a section is there for layout.
  if (dom.localName(element) === "tr" || role === "row")
    return box.height < 300 && !dom.querySelector(element, "table, h1, h2, h3, iframe")
      ? { kind: "row", joined: true }
      : {};
  if (!flowsInline(style) && isCard(element, box)) return { kind: "card", joined: true };
  const strip =
    style.display === "flex" &&
    style.flexDirection.startsWith("row") &&
    box.height < 72 &&
    dom.childElementCount(element) < 8;
  return strip && !dom.querySelector(element, "h1, h2, h3, h4") ? { joined: true } : {};
}

/** @param {Line} line */
export function tidy(line) {
  if (line.kind === "card") {
    const piecesIn = (/** @type {string} */ text) => text.split(PIECE_BREAK).map(squash).filter(Boolean).join(" | ");
    line.parts = line.parts.map((part) => (typeof part === "string" ? piecesIn(part) : part));
    line.kind = "row";
  }
  line.parts = line.parts
    .map((part) =>
      typeof part === "string"
        ? part
            .split(CELL_BREAK)
            .map((cell) => cell.replaceAll(`${STRUCK} ${STRUCK}`, " ").replaceAll(STRUCK + STRUCK, ""))
            .map((cell) => cell.split(LINE_BREAK).map(squash).filter(Boolean).join("\n"))
            .join(line.kind === "row" ? " | " : " ")
            .trim()
        : part,
    )
    .filter((part) => part !== "");
}

/** Text right beside a field that only repeats the field's name is left out. @param {Line[]} lines */
export function dropRepeatedLabels(lines) {
  const places = lines.flatMap((line) => line.parts.map((part, index) => ({ line, index, part })));
  places.forEach(({ part }, at) => {
    if (!isSeen(part) || !(FIELD_ROLES.has(part.role) || CHECKABLE_ROLES.has(part.role))) return;
    const repeat = [places[at - 1], places[at + 1]].find(
      (near) =>
        near &&
        near.line.kind !== "heading" &&
        typeof near.part === "string" &&
        fold(near.part.replace(/ \|$/, "")) === fold(part.name),
    );
    if (repeat) repeat.line.parts[repeat.index] = "";
  });
  for (const line of lines)
    line.parts = line.parts.filter(
      (part, index) => part !== "" && (part !== "|" || index < line.parts.length - 1 || !labelled(line)),
    );
}

/** Whether a line is only a field, whose label had the other cell. @param {Line} line */
const labelled = ({ parts }) => parts.length === 2 && isSeen(parts[0]) && FIELD_ROLES.has(parts[0].role);
