// Which animations are worth waiting for.

import { listensFor } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { allRoots } from "../base/shadow_roots.js";
import { closest, shadowOf, styleOf } from "../base/tree.js";
import { CONTROLS } from "../model/roles.js";
import { watch } from "./caused_work.js";

/** Properties whose change neither moves anything nor shows or hides it. */
const COSMETIC =
  /color|background|border|shadow|outline|fill|stroke|decoration|filter|^(offset|easing|composite|computedOffset)$/i;

/** Elements that were already being animated when the watch opened. @type {WeakSet<Element>} */
let restless = new WeakSet();

/** @param {Animation} animation */
export const effectOf = (animation) => /** @type {KeyframeEffect} */ (animation.effect);

export const runningAnimations = () =>
  allRoots()
    .flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === "running" && effectOf(animation)?.target);

/** @param {Animation} animation */
const propertiesOf = (animation) => effectOf(animation).getKeyframes().flatMap(Object.keys);

/** @param {Animation} animation */
export const isCosmetic = (animation) => propertiesOf(animation).every((property) => COSMETIC.test(property));

export function disregardRunningAnimations() {
  restless = new WeakSet(runningAnimations().map((animation) => /** @type {Element} */ (effectOf(animation).target)));
  watch.firstAnimations = new WeakMap();
}

export function pendingAnimations() {
  return runningAnimations().filter((animation) => {
    const target = /** @type {Element} */ (effectOf(animation).target);
    const left = Number(effectOf(animation).getComputedTiming().endTime) - Number(animation.currentTime);
    if (!(left <= LIMITS.LONGEST_ANIMATION) || restless.has(target) || animation.timeline !== document.timeline)
      return false;
    if (animation.constructor !== Animation && !matters(animation, target)) return false;
    const kind = kindOf(animation);
    const firsts = watch.firstAnimations.get(target) ?? new Map();
    watch.firstAnimations.set(target, firsts);
    if (!firsts.has(kind)) firsts.set(kind, animation);
    return firsts.get(kind) === animation || performance.now() - watch.since < LIMITS.REPEAT_WINDOW;
  });
}

/**
 * What two runs of one animation have in common. Sliding in and sliding out are different kinds.
 * @param {Animation} animation
 */
function kindOf(animation) {
  if (animation instanceof CSSAnimation) return animation.animationName;
  return animation instanceof CSSTransition ? JSON.stringify(effectOf(animation).getKeyframes().at(-1)) : "";
}

/**
 * Whether a CSS animation shows, hides or moves something that we report, or the page may act on its end.
 * @param {Animation} animation
 * @param {Element} target
 */
function matters(animation, target) {
  if (!isBlank(target) && !isCosmetic(animation)) return true;
  // What is blank, lets the pointer through and only fades is an ornament, which listens only to take itself away.
  const fades = propertiesOf(animation).every((property) => property === "opacity" || COSMETIC.test(property));
  if (fades && isBlank(target) && styleOf(target).pointerEvents === "none") return false;
  return closest(target, (element) => listensFor(element, "motion") && !isAppRoot(element)) !== null;
}

/**
 * A ripple, a caret or an underline: no text, no control or picture, and too small to be a backdrop.
 * @param {Element} element
 */
const isBlank = (element) =>
  dom.childElementCount(element) < 4 &&
  !dom.textContent(element)?.trim() &&
  !dom.querySelector(element, `:not(div, span), ${CONTROLS}`) &&
  !shadowOf(element) &&
  dom.clientHeight(element) < innerHeight / 2;

/**
 * Frameworks listen for every event at their root, which says nothing about any one element.
 * @param {Element} element
 */
const isAppRoot = (element) =>
  listensFor(element, "key") &&
  listensFor(element, "change") &&
  listensFor(element, "press") &&
  dom.childElementCount(element) > 0;
