// Before any input: is the element enabled, still and uncovered, and where can it be hit?

import * as dom from "../base/dom.js";
import { frameAt, pointInParent } from "../base/frames.js";
import { overlaps, plainBox, viewportBox } from "../base/geometry.js";
import { closest, contains, elementAt, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { roleOf } from "../model/controls.js";
import { describeBlocker, surveyLayers } from "../model/overlays.js";
import { isDisabled } from "../model/roles.js";
import { controlFor, onElement, resolve } from "../target/refs.js";
import { effectOf, isCosmetic, runningAnimations } from "../wait/animations.js";
import { watch } from "../wait/caused_work.js";
import { nextFrame } from "../wait/settle.js";
import { arm } from "./guard.js";
import { placeOf, spotOn, surfacesOf } from "./hit_test.js";
import { releasePointer } from "./prompts.js";

/** Tried in turn, to get out from under pinned headers, footers and columns. @type {ScrollLogicalPosition[][]} */
const ALIGNMENTS = [
  ["center", "nearest"],
  ["end", "nearest"],
  ["start", "nearest"],
  ["center", "center"],
  ["center", "end"],
  ["center", "start"],
];

/** What has come under the pointer since that last moved. @type {Element | null} */
let enteredAtRest = null;
addEventListener("mouseover", (event) => (enteredAtRest = event.target instanceof Element ? event.target : null), {
  capture: true,
});
addEventListener("mousemove", () => (enteredAtRest = null), { capture: true });

/** @param {Element} element */
export const mayBeMoving = (element) =>
  watch.looping ||
  runningAnimations().some(
    (each) => contains(/** @type {Element} */ (effectOf(each).target), element) && !isCosmetic(each),
  );

/** Whether the element moves from one frame to the next. @param {Element} element */
async function moves(element) {
  await nextFrame();
  const before = placeOf(element);
  await nextFrame();
  const after = placeOf(element);
  return Math.abs(before.x - after.x) + Math.abs(before.y - after.y) > 0.5;
}

/**
 * @param {Element} element
 * @param {{wary: boolean, recentre: boolean, disabledToo: boolean, along: number | null}} how `wary` after a miss: a script
 *   may be moving it.
 */
async function aim(element, { wary, recentre, disabledToo, along }) {
  if (!surfacesOf(element).length) return whyUnseen(element);
  if (!disabledToo && isDisabled(element)) return { problem: "disabled" };
  if ((wary || mayBeMoving(element)) && (await moves(element))) return { problem: "moving" };
  let spot = recentre ? { blocker: null } : spotOn(element, along);
  let scrolled = false;
  for (const [block, inline] of ALIGNMENTS) {
    if ("x" in spot || !surfacesOf(element).length) break;
    const before = placeOf(element);
    dom.scrollIntoView(surfacesOf(element)[0], { block, inline, behavior: "instant" });
    scrolled ||= recentre || placeOf(element).y !== before.y || placeOf(element).x !== before.x;
    spot = spotOn(element, along);
  }
  if ("x" in spot) return { ...spot, scrolled, unstirred: enteredAtRest !== null && !contains(element, enteredAtRest) };
  if (closest(element, (each) => dom.hasAttribute(each, "inert"))) return { problem: "inert" };
  const modal = surveyLayers().modal;
  const blocker = modal && !contains(modal, element) ? modal : spot.blocker;
  return blocker && !contains(blocker, element)
    ? { problem: "covered", blocker: describeBlocker(blocker, element) }
    : whyUnseen(element);
}

/** @param {Element} element */
function whyUnseen(element) {
  const [surface] = surfacesOf(element);
  const box = dom.getBoundingClientRect(surface ?? element);
  const why =
    !isShown(element) && !surface ? "hidden" : !surface || overlaps(box, viewportBox()) ? "clipped" : "off screen";
  return {
    problem: "hidden",
    why: why === "clipped" && surface && styleOf(surface).pointerEvents === "none" ? "untouchable" : why,
  };
}

/**
 * Aim, and arm the guard for the event that is to follow.
 * @param {number} id
 * @param {Parameters<typeof aim>[1] & {guard: string | null}} how
 */
export async function aimAndArm(id, how) {
  const element = resolve(id);
  if (!(element instanceof Element)) return element;
  if (document.pointerLockElement !== element) await releasePointer();
  const spot = await aim(element, how);
  if (how.guard && !("problem" in spot)) arm(how.guard, id, element);
  return spot;
}

/**
 * Carry a point in a frame out to this document, where the frame must be what is hit.
 * @param {number} index
 * @param {number} x
 * @param {number} y
 */
export function aimThrough(index, x, y) {
  const frame = frameAt(index);
  const point = pointInParent(frame, x, y);
  const hit = elementAt(point.x, point.y);
  if (hit === frame) return point;
  return hit && !contains(hit, frame)
    ? { problem: "covered", blocker: describeBlocker(hit, frame) }
    : { problem: "hidden" };
}

/**
 * What a coordinate points at.
 * @param {number} x
 * @param {number} y
 */
export function pointedAt(x, y) {
  const hit = elementAt(x, y);
  if (!hit) return { problem: "outside", width: innerWidth, height: innerHeight };
  const control = closest(hit, (each) => roleOf(each));
  return { control: control && controlFor(control) };
}

/** The number of the nearest box around an element that waits off screen. A hover there may bring it in. */
export const holderInSight = onElement((/** @type {Element} */ element) => {
  const across = (/** @type {Element} */ each) => dom.getBoundingClientRect(each).right > 0;
  const holder = across(element) ? null : closest(element, across);
  return holder && dom.closest(holder, "tr, li, [role=row]") ? controlFor(holder).id : null;
});

/** Scroll an element into view for a picture or a drop. */
export const reveal = onElement((/** @type {Element} */ element) => {
  const surface = surfacesOf(element)[0];
  if (!surface) return { problem: "hidden" };
  dom.scrollIntoView(surface, { block: "nearest", inline: "nearest", behavior: "instant" });
  return plainBox(dom.getBoundingClientRect(surface));
});
