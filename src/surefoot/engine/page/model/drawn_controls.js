// Controls that are only drawn: a switch by its knob, a box by its tick, a dropdown by its caret.

import { listensFor } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { overlaps, plainBox } from "../base/geometry.js";
import { contrastOn, isBoxed, isFramed, pseudosOf, shapeIn } from "../base/paint.js";
import { closest, floats, hasMoreChildren, isElement, parentOf, perElement, styleOf } from "../base/tree.js";
import { isFaded, isShown } from "../base/visibility.js";
import { glyphOf, isIcon } from "./icons.js";
import { isOffered, labelledControl } from "./roles.js";

/** @typedef {{role: string, checked: boolean | "mixed"}} Toggle */

export const CARET = /[▾▼▿▽⌄˅∨⌵⏷▴▲⌃˄⇅↕]\ufe0e?$/;
/** @type {Record<string, boolean | "mixed">} */
const BOX_GLYPHS = { "☐": false, "☑": true, "☒": true, "⊟": "mixed" };

/** @param {Element} element */
const drawnParts = (element) =>
  [...dom.querySelectorAll(element, "*:not(svg *)")]
    .slice(0, 8)
    .filter((each) => dom.checkVisibility(each, { opacityProperty: true, visibilityProperty: true }));

/** The boxes that may be a knob, as their middles and sizes. A pseudo-element has only its style to say where it is. @param {Element} part */
function knobsAt(part) {
  const { left, width, height } = dom.getBoundingClientRect(part);
  const pseudos = pseudosOf(part).map((style) => {
    const shift = new DOMMatrix(style.transform).e + (parseFloat(style.translate) || 0);
    const [across, down] = [parseFloat(style.width), parseFloat(style.height)];
    const start = (parseFloat(style.left) || 0) + (parseFloat(style.marginLeft) || 0) + shift;
    return { middle: left + dom.clientLeft(part) + start + across / 2, width: across, height: down, style };
  });
  return [{ middle: left + width / 2, width, height, style: styleOf(part) }, ...pseudos];
}

/** A pill with a knob at one end. @param {Element} element @param {DOMRect} box @returns {Toggle | null} */
function switchIn(element, box) {
  const isTrack = box.width >= 1.35 * box.height && box.width >= 22 && box.width <= 90 && box.height >= 8;
  if (!isTrack || box.height > 44 || !/^(on|off|yes|no|\W)*$/i.test(dom.textContent(element) ?? "")) return null;
  const painted = [element, ...drawnParts(element)].flatMap(knobsAt).filter(({ style }) => isBoxed(style));
  const knob = painted.find(
    ({ width, height }) => height >= 0.45 * box.height && width > 0.75 * height && width < 1.35 * height,
  );
  const track = knob && painted.find(({ width }) => width > 1.4 * knob.width);
  if (!track || Math.abs(knob.middle - track.middle) < 0.1 * track.width) return null;
  return { role: "switch", checked: knob.middle > track.middle === (track.style.direction === "ltr") };
}

/** The mark in a small box: "tick", "bar", "dot", "other", or "" for none. @param {Element} element @param {DOMRect} box */
function markIn(element, box) {
  const seen = (/** @type {string} */ colour) => contrastOn(colour, element) > 40;
  const ofGlyph = (/** @type {string} */ text) =>
    /^[✓✔]/.test(text) ? "tick" : /^[-–−—]$/.test(text) ? "bar" : "other";
  /** @param {CSSStyleDeclaration} style @param {number} width @param {number} height */
  const ofBox = (style, width, height) => {
    if (new DOMMatrix(style.transform).b || style.rotate !== "none") return seen(style.borderBottomColor) ? "tick" : "";
    if (style.backgroundImage !== "none" || style.maskImage !== "none") return "other";
    return !(width > 2 && width < box.width - 2 && seen(style.backgroundColor))
      ? ""
      : width > 2.5 * height
        ? "bar"
        : "dot";
  };
  for (const part of [element, ...drawnParts(element)]) {
    const [style, { width, height }] = [styleOf(part), dom.getBoundingClientRect(part)];
    const glyph = !dom.firstElementChild(part) && style.fontSize !== "0px" && glyphOf(part);
    /** @type {(string | false)[]} */
    const marks = pseudosOf(part).map((each) =>
      each.content.length > 2
        ? seen(each.color) && ofGlyph(each.content.slice(1, -1))
        : ofBox(each, parseFloat(each.width), parseFloat(each.height)),
    );
    if (dom.matches(part, "svg, img"))
      marks.push(
        width > 2 &&
          (dom.querySelector(part, "path, polyline")
            ? shapeIn(part, seen)
            : seen(style.color) && (shapeIn(part) || "other")),
      );
    else marks.push(glyph ? seen(style.color) && ofGlyph(glyph) : ofBox(style, width, height));
    if (marks.some(Boolean)) return marks.find(Boolean) || "";
  }
  return "";
}

/** @param {Element} element */
function squareOf(element) {
  const [box, style] = [dom.getBoundingClientRect(element), styleOf(element)];
  if (box.width < 11 || box.width > 28 || Math.abs(box.width - box.height) > 2 || !isBoxed(style)) return null;
  if (style.borderTopStyle === "outset" || dom.matches(element, "button[title]")) return null;
  const thick = parseFloat(style.borderTopWidth) >= box.width / 4;
  return {
    round: parseFloat(style.borderTopLeftRadius) >= (style.borderTopLeftRadius.endsWith("%") ? 45 : box.width / 2 - 1),
    filled: thick || contrastOn(style.backgroundColor, parentOf(element)) > 70,
    framed: isFramed(style),
    mark: markIn(element, box),
  };
}

const isEmptyBox = perElement((element) => {
  const square = squareOf(element);
  return Boolean(square?.framed && !square.filled && !square.mark);
});

/** Those that have been seen empty, and so are ticked whatever they are filled with. */
const knownBoxes = new WeakSet();

/** Whether one that is built alike stands empty in a row nearby. Swatches differ in colour too. @param {Element} element */
function hasEmptyPeer(element) {
  let depth = 0;
  const selector = [dom.localName(element), ...[...dom.classList(element)].slice(0, 1).map(CSS.escape)].join(".");
  const isPeer = (/** @type {Element} */ each) =>
    dom.parentElement(each) !== dom.parentElement(element) &&
    dom.offsetWidth(/** @type {HTMLElement} */ (each)) < 30 &&
    isEmptyBox(each);
  const likeIn = (/** @type {Element} */ each) =>
    Array.prototype.slice.call(dom.querySelectorAll(each, selector), 0, 12);
  const list = closest(element, (each) => depth++ < 5 && likeIn(each).some(isPeer));
  const filled = list ? likeIn(list).filter((each) => squareOf(each)?.filled && !dom.matches(each, ":hover")) : [];
  return list && new Set(filled.map((each) => styleOf(each).backgroundColor)).size < 2;
}

/** A small square or circle that is empty, or has a mark. @param {Element} element @returns {Toggle | null} */
function tickBoxIn(element) {
  const glyph = glyphOf(element);
  if (Object.hasOwn(BOX_GLYPHS, glyph)) return { role: "checkbox", checked: BOX_GLYPHS[glyph] };
  const square = /^[✓✔–−—-]?$/.test(glyph) && squareOf(element);
  if (!square) return null;
  const { round, filled, framed, mark } = square;
  if (round && !framed && !mark && !knownBoxes.has(element)) return null; // It is a dot.
  const role = round && mark !== "tick" ? "radio" : "checkbox";
  if (!filled && !mark) return framed ? (knownBoxes.add(element), { role, checked: false }) : null;
  const plain = mark === "tick" || (mark === "dot" && framed) || (mark === "bar" && filled && !round);
  if (!plain && !knownBoxes.has(element) && !hasEmptyPeer(element)) return null;
  return { role: round && !plain ? "radio" : role, checked: mark === "bar" ? "mixed" : true };
}

/** The switch or box that an element is drawn as, unless it only dresses a real one. */
export const toggleOf = perElement((element) => {
  const box = dom.getBoundingClientRect(element);
  const toggle =
    box.width <= 90 &&
    box.height <= 44 &&
    element instanceof HTMLElement &&
    (switchIn(element, box) ?? tickBoxIn(element));
  if (!toggle) return null;
  const outer = closest(
    element,
    (each) => dom.getBoundingClientRect(each).width > 90 || dom.localName(each) === "label",
  );
  const around = dom.localName(outer) === "label" ? outer : parentOf(element);
  const isOver = (/** @type {Element} */ input) => {
    const own = dom.getBoundingClientRect(input);
    return (
      dom.contains(element, input) ||
      (isOffered(input) && overlaps({ ...plainBox(own), right: own.right + 2, bottom: own.bottom + 2 }, box))
    );
  };
  const natives = [...(dom.querySelectorAll(around, "[type=checkbox], [type=radio]") ?? [])].slice(0, 8);
  if (labelledControl(element) || natives.some((each) => isOver(each) && isOffered(each))) return null;
  return toggle;
});

/** Whether a line of text ends with the small arrow of something that opens. */
export const hasCaret = perElement((element) => {
  const box = dom.getBoundingClientRect(element);
  if (box.height > 72 || box.width < 30 || hasMoreChildren(element, 5)) return false;
  const atEnd = (/** @type {Element} */ part) => {
    const own = dom.getBoundingClientRect(part);
    return own.width < 130 && own.top < box.bottom && Math.min(box.right - own.right, own.left - box.left) < 40;
  };
  const isArrow = (/** @type {CSSStyleDeclaration} */ style) =>
    CARET.test(style.content.slice(1, -1)) ||
    (parseFloat(style.width) < 16 && (new DOMMatrix(style.transform).b !== 0 || parseFloat(style.borderTopWidth) > 2));
  const isCaret = (/** @type {Element} */ part) =>
    dom.localName(part) === "svg"
      ? shapeIn(part) === "caret"
      : CARET.test(glyphOf(part)) ||
        (!glyphOf(part) && /chevron-(down|up)|caret|angle-down/.test(dom.getAttribute(part, "class") ?? ""));
  const last = drawnParts(element).filter(atEnd);
  return (
    CARET.test(glyphOf(element)) || last.some(isCaret) || [element, ...last.slice(-2)].flatMap(pseudosOf).some(isArrow)
  );
});

/** The items of the list that waits, unseen, beside a dropdown's face. @param {Element} face */
export function waitingOptions(face) {
  const isClosed = (/** @type {Element} */ each) => floats(each) && (!isShown(each) || isFaded(each));
  let list = [dom.nextElementSibling(face), dom.lastElementChild(face)].find((each) => each && isClosed(each));
  const worded = () => [...(dom.children(list) ?? [])].filter((each) => dom.textContent(each)?.trim());
  while (worded().length === 1) list = worded()[0];
  const wordsOf = (/** @type {Element} */ item) =>
    squash(
      [...dom.childNodes(item)].map((each) => (isElement(each) && isIcon(each) ? "" : dom.textContent(each))).join(" "),
    );
  return worded().map(wordsOf);
}

/** @param {Element} element */
const isDrawnField = (element) =>
  (dom.localName(element) === "button" || styleOf(element).cursor === "pointer" || listensFor(element, "press")) &&
  (toggleOf(element) !== null || (isBoxed(styleOf(element)) && hasCaret(element)));

/** @param {Element} element */
export const holdsDrawnField = (element) =>
  [element, ...dom.querySelectorAll(element, "div, span, button")].slice(0, 8).some(isDrawnField);
