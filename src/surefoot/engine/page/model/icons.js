// Pictures that stand among words: what is only an icon, and what it stands for.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { isPaint, pseudosOf, shapeIn } from "../base/paint.js";
import { styleOf } from "../base/tree.js";
import { isFaded, isShown } from "../base/visibility.js";
import { isMaterialIcon, MATERIAL_MARKS } from "../quirks/material_icons.js";
import { attribute } from "./text.js";

const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|pi|mdi|ti|glyphicon|(?:[a-z]+-){0,2}icon|codicon|anticon|lucide|octicon)[-_]([a-z][a-z\d-]+)/g;
const ICON_STYLES = /^(solid|regular|light|brands|fw|lg|sm|xs|spin|only|button|btn|left|right|wrapper|container)$/;
const GLYPH = /^(?:[\p{So}\u2190-\u21ff\u25a0-\u25ff×‹›«»⌄˅⋮⋯][\ufe0f\u200d\p{Sk}]*)$/u;
/** These come in pairs, hollow and filled, and so tell a state. */
export const STATE_GLYPH = /^[★☆♥♡●○▶▷■□⚑⚐]$/;
const TOOLTIPS = ["data-tooltip", "data-tip", "data-title", "data-original-title", "data-bs-original-title"];

/** @param {Element} element */
const leafText = (element) => (dom.firstElementChild(element) ? "" : (dom.textContent(element)?.trim() ?? ""));

/** Whether an element holds a word that an icon font draws as a picture, such as "chevron_right". @param {Element} element */
export const isIconWord = (element) =>
  /^[a-z\d][a-z\d_]+$/.test(leafText(element)) &&
  (isMaterialIcon(element) || /^[^,]*(icons|symbols)/i.test(styleOf(element).fontFamily));

/** Whether all that it holds is such a word, or one symbol. @param {Element} element */
export const isIcon = (element) => GLYPH.test(leafText(element)) || isIconWord(element);

/** The symbol that an element shows, if that is all its text. @param {Element} element */
export function glyphOf(element) {
  const text = dom.textContent(element)?.trim() ?? "";
  return Object.hasOwn(MATERIAL_MARKS, text) ? MATERIAL_MARKS[text] : text;
}

/** Tooltip libraries take a title away while the pointer is on it. @type {WeakMap<Element, string>} */
const titles = new WeakMap();

/** What shows when the pointer rests on it. @param {Element} element */
export function tooltipOf(element) {
  const title = ["title", ...TOOLTIPS].map((name) => attribute(element, name)).find(Boolean);
  if (title) titles.set(element, title);
  const earlier = !title && titles.get(element);
  const kept = (/** @type {string} */ name) => attribute(element, name) === earlier;
  return earlier && (dom.matches(element, ":hover") || dom.getAttributeNames(element).some(kept))
    ? earlier
    : (title ?? "");
}

/** @param {Element} element */
const partsOf = (element) => [element, ...dom.querySelectorAll(element, "*")].slice(0, 8);

/** What the page says that a picture stands for. @param {Element} element */
export const captionOfPicture = (element) =>
  partsOf(element)
    .filter((each) => isShown(each))
    .map(
      (each) =>
        attribute(each, "alt") ||
        attribute(each, "aria-label") ||
        tooltipOf(each) ||
        squash(dom.localName(each) === "svg" ? dom.textContent(dom.querySelector(each, "title")) : ""),
    )
    .find(Boolean) ?? "";

/** Failing a caption, what its author called it: its word, its class or its file. @param {Element} element */
export function iconName(element) {
  for (const each of partsOf(element)) {
    const classes = [...(dom.getAttribute(each, "class") ?? "").matchAll(ICON_CLASS)].map((match) => match[1]);
    const file =
      dom.matches(each, "img, use, input") &&
      (dom.getAttribute(each, "src") ?? dom.getAttribute(each, "href") ?? "").match(
        /^(?!data:).*?([a-z][\w-]*)(\.\w+)?(\?.*)?$/i,
      )?.[1];
    const name =
      (isIconWord(each) && leafText(each)) ||
      classes.findLast((word) => !ICON_STYLES.test(word)) ||
      attribute(each, "data-icon") ||
      attribute(each, "data-testid") ||
      file;
    if (name) return squash(name.replace(/[-_]+/g, " "));
  }
  return "";
}

/** @param {Element} element */
function isPicture(element) {
  const box = dom.getBoundingClientRect(element);
  if (box.width < 4 || box.height < 4 || !isShown(element) || isFaded(element)) return false;
  if (dom.matches(element, "img, svg, canvas") || isIconWord(element)) return true;
  const shows = (/** @type {CSSStyleDeclaration} */ style) =>
    style.backgroundImage.includes("url(") ||
    style.maskImage !== "none" ||
    /^"\S|^url/.test(style.content.replace('""', ""));
  const style = styleOf(element);
  const isDot = box.width < 30 && !dom.matches(element, "td, th, [role]") && isPaint(style.backgroundColor);
  return isDot || shows(style) || pseudosOf(element).some(shows);
}

/** What a cell with no words shows. It is empty only if there is no picture. @param {Element} cell */
export function pictureIn(cell) {
  const picture = partsOf(cell).find((each) => isPicture(each) || dom.matches(each, "img[alt], [role=img]"));
  if (!picture) return "";
  const ticked = dom.localName(picture) === "svg" && shapeIn(picture) === "tick";
  return captionOfPicture(cell) || iconName(cell) || (ticked ? "✓" : "picture");
}
