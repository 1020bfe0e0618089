// Where an element can be pressed, and whether a press at a point reaches it.

import * as dom from "./dom.js";
import { centreOf, contentRange, intersect, isEmpty, viewportBox } from "./geometry.js";
import { isClippedAway, isOffered } from "./names.js";
import {
  CONTROLS,
  FIELD_ROLES,
  isEditable,
  isShown,
  isTextInput,
  labelsOf,
  markedRole,
  NATIVE_FIELDS,
} from "./roles.js";
import { wrapperOf } from "./states.js";
import { squash, visibleText } from "./text.js";
import { closest, contains, elementAt, parentOf, queryAll } from "./tree.js";

const SPOTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.05, 0.1],
  [0.95, 0.9],
];

/**
 * What can be clicked to reach an element: itself, its labels, or the widget around a tiny input.
 * @param {Element} element
 */
export function surfacesOf(element) {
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
  if (!hit) return false;
  const surfaces = [element, ...surfacesOf(element)];
  const owner = closest(
    hit,
    (each) => surfaces.includes(each) || (markedRole(each) !== "" && !contains(each, element)),
  );
  if (owner && surfaces.includes(owner)) return true;
  if (owner) return contains(element, owner) && onlyControlIn(element) === owner;
  // Text and icons often let presses through to the control or the label around them.
  if (contains(hit, element) && getComputedStyle(element).pointerEvents === "none")
    return !markedRole(element) || hit === parentOf(element);
  // Floating labels, placeholders and a custom select's value lie over the input that they belong to.
  return (
    (isTextInput(element) || dom.localName(element) === "select") &&
    contains(wrapperOf(element), hit) &&
    !/fixed/.test(getComputedStyle(hit).position)
  );
}

/** The one control that a wrapper stands for, if it has nothing else to say. @param {Element} wrapper */
function onlyControlIn(wrapper) {
  const inner = queryAll(CONTROLS, wrapper).filter(isOffered);
  return inner.length === 1 &&
    (FIELD_ROLES.has(markedRole(inner[0])) || squash(visibleText(inner[0], 200)) === squash(visibleText(wrapper, 200)))
    ? inner[0]
    : null;
}

/**
 * A point in the viewport where a press reaches the element, or else what was hit in its place.
 * @param {Element} element
 */
export function spotOn(element) {
  /** @type {Element | null} */
  let blocker = null;
  for (const surface of surfacesOf(element)) {
    for (const fragment of fragmentsOf(surface).slice(0, 4)) {
      const box = intersect(fragment, viewportBox());
      if (isEmpty(box)) continue;
      for (const [across, down] of SPOTS) {
        const [x, y] = [box.left + (box.right - box.left) * across, box.top + (box.bottom - box.top) * down];
        const hit = elementAt(x, y);
        if (reaches(hit, element)) return { x, y };
        blocker ??= hit;
      }
    }
  }
  return { blocker };
}

/** @param {Element} element */
export const placeOf = (element) => centreOf(dom.getBoundingClientRect(surfacesOf(element)[0] ?? element));
