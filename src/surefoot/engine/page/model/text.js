// The text that a person sees.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import {
  drawnOrder,
  flowsInline,
  isElement,
  isFrame,
  isRendered,
  isText,
  parentOf,
  styleOf,
  walk,
} from "../base/tree.js";
import { wordsAround } from "./generated_text.js";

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
  const { verticalAlign, position, top, fontSize, display } = styleOf(element);
  if (!display.startsWith("inline")) return null;
  if (verticalAlign === "super" || verticalAlign === "sub") return verticalAlign === "sub" ? "lowered" : "raised";
  const lifted = /top$|^[1-9]/.test(verticalAlign) || (position === "relative" && parseFloat(top) < -2);
  const before = lifted && (dom.previousElementSibling(element) ?? dom.parentElement(element));
  return before && parseFloat(fontSize) < 0.85 * parseFloat(styleOf(before).fontSize) ? "raised" : null;
}

/**
 * A text node's words as they are drawn. If raised or lowered, they stay apart from those before: "24⁹⁵", "x^n".
 * @param {Text} node @param {CSSStyleDeclaration} [style] Its element's.
 */
export function wordsIn(node, style) {
  const text = node.data;
  if (!text.trim()) return text;
  style ??= styleOf(parentOf(node) ?? document.documentElement);
  const inkless = style.color === "rgba(0, 0, 0, 0)" && style.display === "inline" && style.backgroundClip !== "text";
  if (
    style.fontSize === "0px" ||
    (inkless && styleOf(parentOf(parentOf(node) ?? node) ?? document.body).color !== style.color)
  )
    return "";
  if (text.length < 60 && style.direction === "rtl" && style.unicodeBidi.endsWith("override") && /^[ -~]*$/.test(text))
    return [...text].reverse().join("");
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
    (node, reorder) => {
      if (isText(node) && shown && !(lineIsEmpty && !node.data.trim())) {
        text += (striking ? struck(wordsIn(node)) : wordsIn(node)).replace(/\s+/g, " ");
        lineIsEmpty = false;
      }
      if (!isElement(node) || UNSPOKEN.has(dom.localName(node)) || !isRendered(node)) return false;
      if (dom.localName(node) === "textarea" || dom.localName(node) === "select" || isFrame(node)) return false;
      const style = styleOf(node);
      if (skips?.(node, style)) return false;
      const block = !flowsInline(style) || dom.localName(node) === "br";
      const outer = [shown, striking];
      striking ||= marked && isStruck(style);
      shown = style.visibility === "visible";
      if (block) endLine();
      reorder(drawnOrder(node, style));
      const around = shown ? wordsAround(node) : null;
      if (around?.before) [text, lineIsEmpty] = [text + around.before, false];
      return () => {
        if (around?.after) [text, lineIsEmpty] = [text + around.after, false];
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
