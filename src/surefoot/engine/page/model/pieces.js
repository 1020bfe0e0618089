// The pieces of text that a row, a card or an item is made of, and which of them is its title.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { overlaps } from "../base/geometry.js";
import { isBold, isPaint } from "../base/paint.js";
import { closest, contains, isElement, isText, parentOf, perElement, styleOf, walk } from "../base/tree.js";
import { isIcon } from "./icons.js";
import { declaredRole, destinationOf, markedRole } from "./roles.js";
import { UNSPOKEN, wordsIn } from "./text.js";

/** @typedef {{text: string, nodes: Text[], holder: Element}} Piece `holder` is the element around its first words. */

const AMOUNT = /^[^\p{L}]*\d[^\p{L}]*\p{L}{0,4}[^\p{L}]*$|^\P{L}*$/u;

/**
 * The blocks of text in a node that are no button's or field's, in order.
 * @param {Node} root @param {boolean} [asRead] Without icons, and with the words of buttons.
 */
export const piecesOf = (root, asRead = false) => knownPieces(/** @type {Element} */ (root), asRead ? "read" : "");

const knownPieces = perElement((root, asRead) => {
  /** @type {Text[][]} */
  const blocks = [[]];
  let length = 0;
  walk(
    root,
    (node) => {
      if (isText(node)) {
        blocks[blocks.length - 1].push(node);
        length += node.data.trim().length;
      }
      if (!isElement(node) || UNSPOKEN.has(dom.localName(node)) || (asRead && isIcon(node))) return false;
      if (node instanceof SVGSVGElement && !dom.textContent(node)?.trim()) return false;
      const [name, style] = [dom.localName(node), styleOf(node)];
      const role = node === root || (asRead && name === "button") ? "" : markedRole(node);
      if (style.display === "none" || (node !== root && isTooltip(node, style))) return false;
      if (style.display === "inline" && name !== "br" && !role && name !== "time") return true;
      blocks.push([]);
      if (name === "time" || (role && !(role === "link" && destinationOf(node)))) return false;
      return () => void blocks.push([]);
    },
    () => length > 400,
  );
  return blocks.flatMap((all) => {
    const drawn = all.filter((node) => wordsIn(node));
    const [text, nodes] = [squash(drawn.map(({ data }) => data).join("")), drawn.filter(({ data }) => data.trim())];
    return text ? { text, nodes, holder: /** @type {Element} */ (parentOf(nodes[0])) } : [];
  });
});

/** @param {Element} element */
export const ownText = (element) => piecesOf(element).map(({ text }) => text);

/** Whether an element floats clear of the one that it is in, as a tooltip or a menu does. @param {Element} element @param {CSSStyleDeclaration} style */
export function isTooltip(element, style) {
  if (declaredRole(element) === "tooltip") return true;
  const parent = (style.position === "absolute" || style.position === "fixed") && parentOf(element);
  const [box, around] = parent ? [element, parent].map((each) => dom.getBoundingClientRect(each)) : [];
  return Boolean(parent) && box.width > 16 && box.right > 0 && around.height > 0 && !overlaps(box, around);
}

/** A few letters that stand for a person or a kind: in a disc, in capitals, or where like items have an icon. @param {Piece} piece @param {Element} item */
export function isAvatar({ text, holder }, item) {
  if (!/^\p{L}{1,3}$/u.test(text) || holder === item) return false;
  if (holder instanceof SVGElement) return !(item instanceof SVGElement);
  const { width, height } = dom.getBoundingClientRect(holder);
  if (width > 2 * height) return false;
  const like = [dom.previousElementSibling(item), dom.nextElementSibling(item)].map((each) =>
    dom.firstElementChild(each),
  );
  const inPlaceOfIcon = like.some((each) => each && (isIcon(each) || !dom.textContent(each)?.trim()));
  return (
    /^\p{Lu}+$/u.test(text) ||
    isPaint(styleOf(holder).backgroundColor) ||
    (inPlaceOfIcon && dom.firstElementChild(item) === holder)
  );
}

/** Whether some words of an item stand in a rounded box of their own. @param {Element} holder @param {Element} item */
export function isBadge(holder, item) {
  const { backgroundColor, borderTopLeftRadius, borderTopRightRadius } = styleOf(holder);
  return (
    holder !== item &&
    isPaint(backgroundColor) &&
    (borderTopLeftRadius !== "0px" ||
      borderTopRightRadius !== "0px" ||
      dom.offsetWidth(/** @type {HTMLElement} */ (holder)) < 100)
  );
}

/** An item's most prominent words, which are never its icon, its avatar or its number if it has any others. */
export const titleOf = perElement((item) => {
  const all = piecesOf(item, true).filter(
    ({ holder }) =>
      !closest(holder, (each) => dom.localName(each) === "button" && each !== item && contains(item, each)),
  );
  const wordy = all.filter((piece) => !AMOUNT.test(piece.text) && !isAvatar(piece, item));
  const prominence = (/** @type {Piece} */ { holder }) => {
    const style = styleOf(holder);
    const inRow = dom.localName(item) === "tr" ? 1 : parseFloat(style.fontSize) * (isBold(holder) ? 1.15 : 1);
    return dom.clientWidth(holder) === 1 || style.visibility !== "visible"
      ? 0
      : isBadge(holder, item)
        ? inRow / 2
        : inRow;
  };
  const best = wordy
    .slice(0, 8)
    .reduce((lead, each) => (prominence(each) > 1.1 * prominence(lead) ? each : lead), wordy[0]);
  return best ?? all.find((piece) => !isAvatar(piece, item)) ?? all.at(0);
});
