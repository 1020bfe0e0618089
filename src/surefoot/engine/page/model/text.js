// The text that a person sees.

import * as dom from "../base/dom.js";
import { flowsInline, isElement, isFrame, isRendered, isText, walk } from "../base/tree.js";
import { squash } from "../base/folding.js";

export * from "../base/folding.js";

/** Elements whose content is never part of what the page says. */
export const UNSPOKEN = new Set([
  "script",
  "style",
  "noscript",
  "template",
  "head",
  "datalist",
  "defs",
  "title",
  "desc",
]);

/**
 * Cut to `length`. The ellipsis also tells Python's redaction where a secret may have been cut.
 * @param {string} text
 * @param {number} length
 */
export const clip = (text, length) => (text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text);

const SHIFTED = { raised: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", lowered: "₀₁₂₃₄₅₆₇₈₉₊₋₋" };
const SHIFTABLE = "0123456789+-−";
/** Stands on both sides of text that is struck through. */
export const STRUCK = "~~";

/** @param {Element} element @param {boolean} styledToo */
function shiftOf(element, styledToo) {
  const name = dom.localName(element);
  if (name === "sup" || name === "sub") return name === "sup" ? "raised" : "lowered";
  if (!styledToo || !dom.previousSibling(element)) return null;
  const { verticalAlign, position, top, fontSize, display } = getComputedStyle(element);
  if (!display.startsWith("inline")) return null;
  if (verticalAlign === "super" || verticalAlign === "sub") return verticalAlign === "sub" ? "lowered" : "raised";
  const lifted = /top$|^[1-9]/.test(verticalAlign) || (position === "relative" && parseFloat(top) < -2);
  const before = lifted && (dom.previousElementSibling(element) ?? dom.parentElement(element));
  return before && parseFloat(fontSize) < 0.85 * parseFloat(getComputedStyle(before).fontSize) ? "raised" : null;
}

/** A text node's words, which if raised or lowered stay apart from those before: "24⁹⁵", "x^n". @param {Text} node */
export function wordsIn(node) {
  const text = node.data;
  const parent = text.length <= 16 && dom.parentElement(node);
  const core = parent ? text.trim() : "";
  if (!parent || !/^[-+−]?[\p{L}\d]/u.test(core) || /^(st|nd|rd|th|er|e|o|a|TM)$/.test(core)) return text;
  const outer = dom.childNodes(parent).length === 1 && dom.parentElement(parent);
  const shift = shiftOf(parent, core.length <= 3) ?? (outer && shiftOf(outer, false));
  if (!shift) return text;
  if ([...core].every((each) => SHIFTABLE.includes(each)))
    return text.replace(/\S/g, (each) => SHIFTED[shift][SHIFTABLE.indexOf(each)]);
  return text.replace(core, () => (shift === "raised" ? "^" : "_") + (core.length > 1 ? `(${core})` : core));
}

/** @param {CSSStyleDeclaration} style */
export const isStruck = (style) => style.textDecorationLine.includes("line-through");

/** @param {CSSStyleDeclaration} style */
export const isIconFont = (style) => /^[^,]*(icons|symbols)/i.test(style.fontFamily);

/** A word that an icon font draws as a picture, and that the page keeps from screen readers. @param {Text} node @param {CSSStyleDeclaration} style */
export const isIconWord = (node, style) =>
  /^[a-z\d_]+$/.test(node.data) &&
  isIconFont(style) &&
  dom.getAttribute(dom.parentElement(node), "aria-hidden") === "true";

/** @param {string} text */
export const struck = (text) => text.replace(/\S(.*\S)?/s, (core) => STRUCK + core + STRUCK);

/**
 * The text that a person sees in `root`, leaving out field values, with a line for each block.
 * @param {Node} root
 * @param {number} [limit]
 * @param {boolean} [marked] Whether to mark what is struck through.
 * @param {(element: Element, style: CSSStyleDeclaration) => boolean} [skips]
 */
export function visibleText(root, limit = Infinity, marked = false, skips = undefined) {
  let striking = false;
  let text = "";
  let shown = true;
  let lineIsEmpty = true;
  const endLine = () => {
    if (!lineIsEmpty) text += "\n";
    lineIsEmpty = true;
  };
  walk(
    root,
    (node) => {
      if (isText(node) && shown && !(lineIsEmpty && !node.data.trim())) {
        text += (striking ? struck(wordsIn(node)) : wordsIn(node)).replace(/\s+/g, " ");
        lineIsEmpty = false;
      }
      if (!isElement(node) || UNSPOKEN.has(dom.localName(node)) || !isRendered(node)) return false;
      if (dom.localName(node) === "textarea" || dom.localName(node) === "select" || isFrame(node)) return false;
      const style = getComputedStyle(node);
      if (skips?.(node, style)) return false;
      const block = !flowsInline(style) || dom.localName(node) === "br";
      const outer = [shown, striking];
      striking ||= marked && isStruck(style);
      shown = style.visibility === "visible";
      if (block) endLine();
      return () => {
        [shown, striking] = outer;
        if (block) endLine();
      };
    },
    () => text.length > limit,
  );
  return text.replace(/ *\n\s*/g, "\n").trim();
}

/** @param {Element} element @param {string} name */
export const attribute = (element, name) => squash(dom.getAttribute(element, name));

/** `text` as a regular expression. @param {string} text */
export const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
