// The signs by which a person sees that the outcome is not here yet. Only those that the action brought on count.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { shareOfViewport } from "../base/geometry.js";
import { otherLanguage } from "../base/language.js";
import { queryKnown } from "../base/shadow_roots.js";
import { closest, contains, isElement, parentOf } from "../base/tree.js";
import { isFaded, isShown } from "../base/visibility.js";
import { nameOf } from "../model/names.js";
import { CONTROLS, isDisabled, markedRole } from "../model/roles.js";
import { visibleText } from "../model/text.js";
import { effectOf, runningAnimations } from "./animations.js";
import { watch } from "./caused_work.js";

/** @typedef {{sign: string, sure: boolean}} Busy */

const DECLARED = "[aria-busy=true], [role=progressbar], progress";
const WORKING = "loading|running|busy|generating|streaming|submitting|processing|saving|fetching";
const WORKING_VALUE = new RegExp(`^(${WORKING})$`, "i");
const WORKING_NAME = new RegExp(`^data-(is-?)?(${WORKING}|stale|pending)$`);
const WORKING_CLASS = new RegExp(`(?:^|\\s)(?:\\S*[-_])?(?:${WORKING}|request)(?=\\s|$)`, "gi");
const INDICATOR = /spin|load|skeleton|shimmer|progress|pending|generating|thinking|typing/i;
const WORKING_TEXT =
  /^(\p{L}+ing\b.{0,40}|please wait\b.{0,30}|(one|just a) moment)(…|\.\.\.)$|^(loading|please wait)$/iu;
const STEPPER =
  /^((go to )?(the )?(next|prev(ious)?|first|last) page|prev(ious)?|first|last|(in|de)cre(ment|ase)\b.*|undo|redo|[-+−<>‹›«»←→]+|\d+)$/i;
const MOST_SUSPECTS = 300;

/** What has changed, each with the attributes of it that turned to a working state. @type {Map<Element, Set<string>>} */
const suspects = new Map();
/** @type {WeakMap<Element, number>} */
const barMoved = new WeakMap();
/** @type {Set<Animation>} */
let earlierAnimations = new Set();
/** The control that the latest input pressed, if a person expects an answer to that. @type {Element | null} */
let pressed = null;
let wasBusy = false;

export function forgetBusy() {
  suspects.clear();
  earlierAnimations = new Set(runningAnimations());
  [pressed, wasBusy] = [null, false];
}

/** @param {Event} event */
function notePress(event) {
  const target = event.composedPath()[0];
  if (!event.isTrusted || !(target instanceof Element)) return;
  wasBusy = false;
  if (event instanceof KeyboardEvent) return void (pressed = event.key === "Enter" ? target : null);
  const control = closest(target, markedRole) ?? target;
  const opens = dom.matches(control, "[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded], summary, label");
  pressed = /^(button|link|menuitem|)$/.test(markedRole(control)) && !opens ? control : null;
}
for (const type of ["pointerdown", "keydown", "beforeinput"]) {
  addEventListener(type, type === "beforeinput" ? noteTyping : notePress, { capture: true });
}

/** @param {Event} event */
function noteTyping(event) {
  if (!/LineBreak|Paragraph/.test(/** @type {InputEvent} */ (event).inputType)) [pressed, wasBusy] = [null, false];
}

/** @param {string} name @param {string | null} value */
function workingMarks(name, value) {
  if (value === null) return [];
  if (name === "class") return value.match(WORKING_CLASS) ?? [];
  const works = WORKING_NAME.test(name)
    ? value !== "false"
    : /^data-.*(state|status)$/.test(name) && WORKING_VALUE.test(value);
  return works ? [value] : [];
}

/** @param {Element} element */
const suspect = (element) =>
  suspects.get(element) ?? (suspects.size < MOST_SUSPECTS ? suspects.set(element, new Set()).get(element) : undefined);

/** @param {MutationRecord} record */
export function noteBusySigns({ target, attributeName: name, oldValue, addedNodes }) {
  if (name && isElement(target)) {
    if (name === "aria-valuenow" || name === "value") barMoved.set(target, performance.now());
    if (workingMarks(name, dom.getAttribute(target, name)).length > workingMarks(name, oldValue).length) {
      suspect(target)?.add(name);
      wasBusy = true;
    } else if (/^(aria-busy|aria-valuenow|value|hidden|style|class)$/.test(name)) noteShown(target);
    return;
  }
  for (const node of addedNodes.length ? addedNodes : [target]) noteShown(isElement(node) ? node : parentOf(node));
}

/** @param {Element | null} element */
function noteShown(element) {
  if (!element || element === document.body || element === document.documentElement) return;
  if (dom.matches(element, DECLARED) || isShort(element)) suspect(element);
  for (const each of [...dom.querySelectorAll(element, `${DECLARED}, [role=status], [role=alert]`)].slice(0, 10))
    suspect(each);
}

/** @param {Element} element */
const isShort = (element) =>
  dom.childElementCount(element) < 5 && /^.{4,60}$/s.test(dom.textContent(element)?.trim() ?? "");

/** @param {Element} element */
const inSight = (element) => isShown(element) && !isFaded(element) && shareOfViewport(element) > 0;

/** @param {Element} element @returns {Busy | null} */
function declaredSign(element) {
  if (!dom.matches(element, DECLARED) || !inSight(element) || dom.closest(element, "[aria-hidden=true]")) return null;
  if (dom.getAttribute(element, "aria-busy") === "true") return { sign: "marked so", sure: true };
  const value = dom.getAttribute(element, "aria-valuenow") ?? dom.getAttribute(element, "value");
  if (value === null) return { sign: "a progress bar", sure: true };
  const end = dom.getAttribute(element, "aria-valuemax") ?? dom.getAttribute(element, "max") ?? 100;
  const moving = performance.now() - (barMoved.get(element) ?? -Infinity) < LIMITS.BAR_STILLNESS;
  return moving && Number(value) < Number(end) ? { sign: "a progress bar", sure: false } : null;
}

/** @param {Element} element @param {Iterable<string>} attributes */
function hintedSign(element, attributes) {
  if (!isShown(element)) return "";
  for (const name of attributes) if (workingMarks(name, dom.getAttribute(element, name)).length) return "marked so";
  if (!isShort(element) || !inSight(element)) return "";
  const text = squash(visibleText(element, 80));
  if (WORKING_TEXT.test(text) || (otherLanguage() && trailsOff(element, text))) return "it says so";
  return /^stop\b/i.test(text) && dom.querySelector(parentOf(element), "button") && !isDisabled(element)
    ? "a stop button"
    : "";
}

/** In any language "Wird gespeichert…" ends so. So does a command that asks for more, or a hint in a field. @param {Element} element @param {string} text */
function trailsOff(element, text) {
  if (!/^\p{L}[^.…]{2,30}(…|\.\.\.)$/u.test(text)) return false;
  if (dom.closest(element, "[role=status], [role=alert], [aria-live]") || (pressed && contains(pressed, element)))
    return true;
  return (
    !dom.closest(element, `${CONTROLS}, li, td, label, [class*=placeholder]`) && !dom.querySelector(element, CONTROLS)
  );
}

/** @param {Animation} animation */
function isIndicator(animation) {
  const effect = effectOf(animation);
  const target = /** @type {Element} */ (effect.target);
  if (earlierAnimations.has(animation) || effect.getTiming().iterations !== Infinity || !inSight(target)) return false;
  const turns = effect.getKeyframes().some((frame) => frame.rotate || /rotate/.test(String(frame.transform)));
  const names = [target, parentOf(target)].flatMap((each) => [
    dom.getAttribute(each, "class"),
    dom.getAttribute(each, "data-testid"),
  ]);
  return turns || INDICATOR.test(`${/** @type {CSSAnimation} */ (animation).animationName} ${names}`);
}

/** A document that is loading has no earlier state, so its shell is looked at, and what it declares. */
function suspectsAtLoad() {
  const found = new Map(
    queryKnown(`${DECLARED}, [role=status]`)
      .slice(0, 50)
      .map((each) => [each, new Set()]),
  );
  closest(document.elementFromPoint(innerWidth / 2, innerHeight / 2), (each) => {
    const states = dom.getAttributeNames(each).filter((name) => name !== "class");
    found.set(each, new Set(shareOfViewport(each) > 0.5 ? states : []));
  });
  return found;
}

/** A button that steps through pages or numbers is disabled at their end, for good. @param {Element} button */
const isHeldDown = (button) => isShown(button) && isDisabled(button) && !isStepper(button);

/** "Next" alone may send a step of a form, so it counts only beside its opposite. @param {Element} button */
function isStepper(button) {
  const name = nameOf(button, "button");
  return (
    STEPPER.test(name) ||
    dom.closest(button, "[rel=next], [rel=prev], [class*=pagina i], [class*=pager i]") !== null ||
    (/^next$/i.test(name) && /\bprev/i.test(dom.textContent(parentOf(button)) ?? "") && !dom.closest(button, "form"))
  );
}

/** @returns {Busy | null} */
function busySign() {
  const candidates = watch.loading ? suspectsAtLoad() : suspects;
  let sign = "";
  for (const [element, attributes] of candidates) {
    const declared = declaredSign(element);
    if (declared?.sure) return declared;
    sign ||= declared?.sign ?? hintedSign(element, attributes);
  }
  if (!sign && runningAnimations().some(isIndicator)) sign = "a spinner";
  if (!sign && pressed && !watch.loading && isHeldDown(pressed)) sign = "its button is disabled";
  return sign ? { sign, sure: false } : null;
}

export function busyFacts() {
  const busy = busySign();
  wasBusy ||= busy !== null;
  return { busy, wasBusy, pressed: pressed !== null };
}
