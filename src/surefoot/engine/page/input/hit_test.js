// Where an element can be pressed, and whether a press at a point reaches it.

import { listensFor } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { fold, squash } from "../base/folding.js";
import { centreOf, contentRange, intersect, isEmpty, shareOfViewport, viewportBox } from "../base/geometry.js";
import { closest, contains, elementAt, parentOf, queryAll, styleOf } from "../base/tree.js";
import { imageOf, isFaded, isShown } from "../base/visibility.js";
import { nameOf } from "../model/names.js";
import { titleOf } from "../model/pieces.js";
import {
  CONTROLS,
  FIELD_ROLES,
  isClippedAway,
  isEditable,
  isOffered,
  isTextInput,
  labelsOf,
  markedRole,
  NATIVE_FIELDS,
} from "../model/roles.js";
import { wrapperOf } from "../model/states.js";
import { visibleText } from "../model/text.js";
import { isOnlyAGroup, isTappedAtItsStart } from "../quirks/flutter.js";

const SPOTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.05, 0.1],
  [0.95, 0.9],
];
const GRID_SIDE = 11;
/** For a shape that is no box, or a box that is mostly taken by other controls. */
const GRID = Array.from({ length: GRID_SIDE ** 2 }, (_, index) =>
  [index % GRID_SIDE, Math.floor(index / GRID_SIDE)].map((place) => (place + 0.5) / GRID_SIDE),
);
/** About half of the handle of a range input. */
const THUMB_RADIUS = 8;

/**
 * What can be clicked to reach an element: itself, its labels, or the widget around a tiny input.
 * @param {Element} element
 */
export function surfacesOf(element) {
  if (element instanceof HTMLAreaElement) return isShown(element) ? [/** @type {Element} */ (imageOf(element))] : [];
  const sizeable = (/** @type {Element} */ each) => isShown(each) && fragmentsOf(each).length > 0;
  const surfaces = [element, ...labelsOf(element)].filter(sizeable);
  if (surfaces[0] !== element && isShown(element) && (dom.matches(element, NATIVE_FIELDS) || isEditable(element))) {
    const skin = closest(parentOf(element), sizeable);
    if (skin && (isEditable(element) || !surfaces.length || isTextInput(element))) surfaces.unshift(skin);
  }
  // A dropdown's input may be clipped away, leaving only the widget around it to be clicked.
  const skin =
    isClippedAway(element) &&
    isTextInput(element) &&
    closest(parentOf(element), (each) => dom.getBoundingClientRect(each).width > 2);
  return skin && isShown(element) ? [skin] : surfaces;
}

/** The boxes that an element is drawn in: several for a link that wraps. @param {Element} element */
function fragmentsOf(element) {
  const big = (/** @type {DOMRectList} */ boxes) => [...boxes].filter((box) => box.width > 1 && box.height > 1);
  const own = big(dom.getClientRects(element));
  return own.length || dom.matches(element, NATIVE_FIELDS) || isEditable(element)
    ? own
    : big(contentRange(element).getClientRects());
}

/**
 * Whether a press on `hit` goes to `element`, and not to another control or to something laid over it.
 * @param {Element | null} hit
 * @param {Element} element
 */
export function reaches(hit, element) {
  if (!hit || element instanceof HTMLAreaElement) return hit === element;
  if (isOnlyAGroup(hit, element)) return true;
  const surfaces = [element, ...surfacesOf(element)];
  const owner = closest(
    hit,
    (each) => surfaces.includes(each) || (markedRole(each) !== "" && !contains(each, element)),
  );
  if (owner && surfaces.includes(owner)) return true;
  if (owner) return contains(element, owner) && onlyControlIn(element) === owner;
  // Text and icons often let presses through to the control or the label around them.
  if (contains(hit, element) && styleOf(element).pointerEvents === "none")
    return !markedRole(element) || hit === parentOf(element);
  // Floating labels, placeholders and a custom select's value lie over the input that they belong to.
  return (
    (isTextInput(element) || dom.localName(element) === "select") &&
    contains(wrapperOf(element), hit) &&
    !/fixed/.test(styleOf(hit).position)
  );
}

/** The one control that a wrapper stands for, if it has nothing else to say. @param {Element} wrapper */
function onlyControlIn(wrapper) {
  const inner = queryAll(CONTROLS, wrapper).filter(isOffered);
  if (inner.length !== 1) return null;
  const [outer, role] = [markedRole(wrapper), markedRole(inner[0])];
  const sameThing = outer
    ? fold(nameOf(wrapper, outer)) === fold(nameOf(inner[0], role)) ||
      (dom.matches(inner[0], NATIVE_FIELDS) && !/^(link|button)$/.test(outer))
    : FIELD_ROLES.has(role) || squash(visibleText(inner[0], 200)) === squash(visibleText(wrapper, 200));
  return sameThing ? inner[0] : null;
}

/**
 * Whether a press lands on a part of a surface that has a click of its own, such as the cross of a chip.
 * @param {Element} hit @param {Element} surface
 */
function hitsInnerHandler(hit, surface) {
  const inner = closest(hit, (each) => each === surface || listensFor(each, "press"));
  if (!inner || inner === surface || !contains(surface, inner) || dom.matches(inner, NATIVE_FIELDS)) return false;
  return squash(visibleText(inner, 200)) !== squash(visibleText(surface, 200));
}

/** The box around an area of an image map. @param {HTMLAreaElement} area @param {Element} image */
function boxOfArea(area, image) {
  const box = dom.getBoundingClientRect(image);
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return box;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  return {
    left: box.left + Math.min(...xs),
    top: box.top + Math.min(...ys),
    right: box.left + Math.max(...xs),
    bottom: box.top + Math.max(...ys),
  };
}

/**
 * The points of a surface to try, likeliest first.
 * @param {Element} element @param {Element} surface @param {number[][]} spots Shares of the way across and down.
 */
function* pointsOn(element, surface, spots) {
  const fragments =
    element instanceof HTMLAreaElement ? [boxOfArea(element, surface)] : fragmentsOf(surface).slice(0, 4);
  for (const box of fragments.map((each) => intersect(each, viewportBox())).filter((each) => !isEmpty(each))) {
    for (const [across, down] of spots)
      yield { x: box.left + (box.right - box.left) * across, y: box.top + (box.bottom - box.top) * down };
  }
  if (spots !== GRID || !(surface instanceof SVGGeometryElement)) return;
  for (const [share] of GRID.slice(0, GRID_SIDE)) {
    const { x, y } = surface
      .getPointAtLength(share * surface.getTotalLength())
      .matrixTransform(surface.getScreenCTM() ?? undefined);
    yield { x, y };
  }
}

/**
 * A point in the viewport where a press reaches the element, or else what was hit in its place.
 * @param {Element} element
 * @param {number | null} [along] For a range input, a share of the way along its track.
 */
export function spotOn(element, along = null) {
  /** @type {Element | null} */
  let blocker = null;
  let lastResort = null;
  const { width, height } = dom.getBoundingClientRect(element);
  const inset = THUMB_RADIUS / width;
  if (isTappedAtItsStart(element)) along = Math.min(height / 2 / width, 0.5);
  const words = along === null && !markedRole(element) ? titleOf(element)?.nodes[0] : null;
  const line =
    words && intersect(contentRange(words).getClientRects()[0] ?? viewportBox(), dom.getBoundingClientRect(element));
  if (line && !isEmpty(line) && dom.matches(element, ":not(canvas, svg *)")) {
    const point = centreOf(line);
    const hit = elementAt(point.x, point.y);
    if (hit && contains(hit, words) && reaches(hit, element)) return point;
  }
  const first = along === null ? SPOTS : [[inset + along * (1 - 2 * inset), 0.5], ...SPOTS];
  for (const spots of [first, GRID]) {
    for (const surface of surfacesOf(element)) {
      for (const point of pointsOn(element, surface, spots)) {
        const hit = elementAt(point.x, point.y);
        if (!hit || !reaches(hit, element)) blocker ??= hit;
        else if (hitsInnerHandler(hit, surface)) lastResort ??= point;
        else return point;
      }
    }
    // What is covered from outside is scrolled clear or refused, and not searched for a gap.
    const foreign = blocker && !contains(element, blocker) && !contains(blocker, element);
    if (foreign && !lastResort && !(element instanceof SVGElement || element instanceof HTMLAreaElement)) break;
  }
  return lastResort ?? { blocker };
}

/** @param {Element} element */
export const placeOf = (element) => centreOf(dom.getBoundingClientRect(surfacesOf(element)[0] ?? element));

/** Whether a person would see the element, leaving aside that it may need scrolling to. @param {Element} element */
export function isPerceptible(element) {
  if (!isShown(element) || !surfacesOf(element).length) return false;
  if (isFaded(element) && !dom.matches(element, NATIVE_FIELDS) && shareOfViewport(element) > 0) return false;
  return !closest(
    parentOf(element),
    (each) =>
      !dom.matches(each, "body, html") &&
      styleOf(each).overflow !== "visible" &&
      isEmpty(dom.getBoundingClientRect(each)) &&
      styleOf(element).position !== "fixed",
  );
}
