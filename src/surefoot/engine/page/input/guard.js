// The last line against the wrong click: the real event is checked as it arrives, before any listener of the page.

import { report, SCRIPTLESS } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { closedRoots, closest, contains, elementAt, focused } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { describeBlocker } from "../model/overlays.js";
import { isDisabled, markedRole, NATIVE_FIELDS } from "../model/roles.js";
import { notePlace, resolve } from "../target/refs.js";
import { noteInput } from "../wait/caused_work.js";
import { nextFrame } from "../wait/settle.js";
import { placeOf, reaches } from "./hit_test.js";
/** @import { Problem } from "../target/refs.js" */

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const KEY_EVENTS = ["keydown", "keypress", "beforeinput", "keyup"];
/** A guard that Python could not disarm must not keep a person from using the page. */
const GUARD_LIFE = 10_000;

/**
 * @typedef {object} Guard
 * @property {string[]} events
 * @property {number} id
 * @property {Element | null} element null in a frame where no input at all is due.
 * @property {number} expires
 * @property {Problem | "hit" | null} verdict
 * @property {boolean} clicked
 * @property {boolean} strayed
 * @property {string | null | undefined} expanded
 * @property {{x: number, y: number} | null} place
 */

/** @type {Guard | null} */
let guard = null;

/**
 * @param {string} kind "press" or "key"
 * @param {number} id
 * @param {Element | null} element
 */
export function arm(kind, id, element) {
  if (element && kind === "press" && !/^(link|option)$/.test(markedRole(element))) notePlace(element);
  listenForInput(); // document.open() removes every listener.
  guard = {
    events: kind === "press" ? PRESS_EVENTS : KEY_EVENTS,
    id,
    element,
    expires: performance.now() + GUARD_LIFE,
    verdict: null,
    clicked: false,
    strayed: false,
    expanded: dom.getAttribute(element, "aria-expanded"),
    place: null,
  };
}

/** @param {Event} event @param {Guard} armed @returns {Problem | "hit"} */
function judge(event, armed) {
  if (!armed.element) return { problem: "moving" };
  const element = resolve(armed.id);
  if (!(element instanceof Element)) return element;
  armed.element = element;
  if (!(event instanceof MouseEvent)) return holdsFocus(element) ? "hit" : { problem: "unfocused" };
  if (isDisabled(element)) return { problem: "disabled" };
  const hit = elementAt(event.clientX, event.clientY);
  armed.place = placeOf(element);
  if (reaches(hit, element) && isBoundFor(event, element)) return "hit";
  return hit && !contains(hit, element)
    ? { problem: "covered", blocker: describeBlocker(hit, element) }
    : { problem: "moving" };
}

/**
 * Whether the browser itself is sending a press to the element. Its hit test may be older than ours.
 * @param {Event} event
 * @param {Element} element
 */
function isBoundFor(event, element) {
  const target = event.composedPath()[0];
  return (
    target instanceof Element && (reaches(target, element) || (closedRoots.has(target) && contains(target, element)))
  );
}

/** @param {Event} event */
function onInput(event) {
  // After a lost connection, this script runs again beside its earlier self, whose guard nobody disarmed.
  if (globalThis.surefoot?.disarm !== disarm) return;
  if (!guard || !event.isTrusted || !guard.events.includes(event.type) || performance.now() > guard.expires) return;
  if (!guard.verdict) report({ verdict: (guard.verdict = judge(event, guard)) });
  if (guard.verdict === "hit" && guard.events === KEY_EVENTS) return void (guard = null);
  if (guard.verdict !== "hit" || (event instanceof MouseEvent && strays(event, guard))) suppress(event);
}

/**
 * Whether a later event of a press that began well is about to activate something else.
 * @param {MouseEvent} event
 * @param {Guard} armed
 */
function strays(event, armed) {
  const { element } = armed;
  const { target } = event;
  // An option may act on the release, and leave before any click can follow.
  if (element && event.type === "mouseup") armed.clicked ||= isBoundFor(event, element);
  // A click with no count is one that a label passes on, or that the keyboard makes.
  if (!element || !(target instanceof Element) || event.type !== "click" || event.detail === 0) return false;
  // The first click of two may have put another record under the pointer.
  if (event.detail > 1)
    return (
      markedRole(target) !== "" &&
      !closest(target, (each) => dom.matches(each, NATIVE_FIELDS)) &&
      resolve(armed.id) !== element
    );
  const home = (armed.clicked = isBoundFor(event, element));
  const other = closest(target, (each) => markedRole(each));
  armed.strayed ||=
    !home && other !== null && !contains(other, element) && !contains(element, other) && dom.isConnected(element);
  return armed.strayed;
}

/** @param {Event} event */
function suppress(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function listenForInput() {
  for (const type of [...PRESS_EVENTS, ...KEY_EVENTS]) addEventListener(type, onInput, { capture: true });
}
listenForInput(); // After the listeners of caused_work.js, which must hear even the input that is suppressed.

/** @param {Element} element */
export const holdsFocus = (element) => contains(element, focused());

/** No press is meant for this document: it only lies around the frame that one is meant for. */
export const forbidPress = () => arm("press", 0, null);

/** Disarm, and say what arrived: "hit", "slipped", a problem, or null for nothing at all. */
export const disarm = () => ({ verdict: finalVerdict() });

function finalVerdict() {
  if (SCRIPTLESS) return "hit";
  if (!guard) return null;
  const { verdict, clicked, strayed, element, place, expanded } = guard;
  guard = null;
  if (strayed) return "slipped";
  if (verdict !== "hit" || clicked || !place || !element || !isShown(element)) return verdict;
  if (dom.getAttribute(element, "aria-expanded") !== expanded) return verdict; // It opens on the press alone.
  // Pressed, but gone from under the pointer by the release, as when leaving a field shows an error above the button.
  const box = dom.getBoundingClientRect(element);
  const now = placeOf(element);
  return Math.abs(now.y - place.y) > box.height / 2 || Math.abs(now.x - place.x) > box.width / 2 ? "slipped" : verdict;
}

/** The latest event of each kind that a drag is judged by. @type {Record<string, DragEvent | undefined>} */
const dragEvents = {};

/** @param {Event} event */
const noteDrag = (event) => void (dragEvents[event.type] = /** @type {DragEvent} */ (event));

let leftToThePage = false;
const noteUntaken = (/** @type {Event} */ event) => void (leftToThePage = !event.defaultPrevented);

export function watchDrag() {
  leftToThePage = false;
  EventTarget.prototype.addEventListener.call(document.documentElement, "dragover", noteUntaken);
  for (const type of ["dragstart", "dragover"]) {
    dragEvents[type] = undefined;
    addEventListener(type, noteDrag, { capture: true });
  }
}

/** Whether the page has started a native drag, which the browser then leaves to us to carry out. */
export const dragStarted = async () => (await nextFrame(), dragEvents.dragstart?.defaultPrevented === false);

/** Who offers to take a drop. Many pages refuse every drop in this way, only to keep the browser from opening the file. */
export function takesDrop() {
  noteInput();
  return !dragEvents.dragover?.defaultPrevented ? null : leftToThePage ? "page" : "zone";
}
