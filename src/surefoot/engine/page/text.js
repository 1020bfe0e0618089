// The text that a person sees, and how texts are cleaned and compared.

import * as dom from "./dom.js";
import { flowsInline, isElement, isFrame, isRendered, isText, walk } from "./tree.js";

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
 * Collapse white space, and drop the invisible characters and icon-font glyphs that say nothing.
 * @param {string} text
 */
export const squash = (text) =>
  text
    .replace(/[\u200b\u00ad\ufeff\ue000-\uf8ff]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/**
 * Cut to `length`. The ellipsis also tells Python's redaction where a secret may have been cut.
 * @param {string} text
 * @param {number} length
 */
export const clip = (text, length) => (text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text);

/**
 * The text that a person sees in `root`, leaving out field values, with a line for each block.
 * @param {Node} root
 * @param {number} [limit]
 */
export function visibleText(root, limit = Infinity) {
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
        text += node.data.replace(/\s+/g, " ");
        lineIsEmpty = false;
      }
      if (!isElement(node) || UNSPOKEN.has(dom.localName(node)) || !isRendered(node)) return false;
      if (dom.localName(node) === "textarea" || dom.localName(node) === "select" || isFrame(node)) return false;
      const style = getComputedStyle(node);
      const block = !flowsInline(style) || dom.localName(node) === "br";
      const outer = shown;
      shown = style.visibility === "visible";
      if (block) endLine();
      return () => {
        shown = outer;
        if (block) endLine();
      };
    },
    () => text.length > limit,
  );
  return text.replace(/ *\n\s*/g, "\n").trim();
}

/** @param {Element} element @param {string} name */
export const attribute = (element, name) => squash(dom.getAttribute(element, name) ?? "");

/** Fold away what does not tell two names apart: case, spacing, a label's colon or star. @param {string} text */
export const fold = (text) =>
  squash(text.normalize("NFKC").replace(/[‘’]/g, "'"))
    .toLowerCase()
    .replace(/^\*\s*|[\s:*]+$/g, "");

/** Fold further, past ornaments and asides: "Next »" and "Inbox (3)". @param {string} text */
export const bare = (text) =>
  squash(
    fold(text)
      .replace(/\((\d+|required|optional)\)|\[.*?\]$/g, "")
      .replace(/^[^\p{L}\d+$#-]+|[^\p{L}\d+#%)]+$/gu, ""),
  );

/** `text` as a regular expression. @param {string} text */
export const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
