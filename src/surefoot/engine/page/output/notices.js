// What a page announces, known by its markup: errors, alerts and confirmations.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { shownFrames } from "../base/frames.js";
import { queryKnown } from "../base/shadow_roots.js";
import { contains } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { nameOf } from "../model/names.js";
import { markedRole, NATIVE_FIELDS, referredBy } from "../model/roles.js";
import { clip, visibleText } from "../model/text.js";

/** With more text than this, what has "error" in its class is a part of the layout. */
export const LONGEST_NOTICE = 600;
const MOST_NOTICES = 40;
const INVALID = "[aria-invalid=true], :user-invalid";
const ERRORS = "[class*=error i], [class*=danger i]:not(a, button, input), [class*=invalid-feedback], [id*=error i]";
const CONFIRMATIONS =
  "[role=status], :is([class*=success i], [class*=flash i], [class*=toast i], [class~=notice], [class*=positive]):not(a, button, input)";

/** The outermost that show some text. @param {string} selector */
export function speaking(selector) {
  const short = (/** @type {Element} */ each) =>
    (dom.textContent(each)?.replace(/\s+/g, " ").length ?? 0) < LONGEST_NOTICE;
  const found = queryKnown(selector)
    .filter((each) => (dom.role(each) === "alert" || short(each)) && isShown(each) && visibleText(each, 20).trim())
    .slice(0, MOST_NOTICES);
  return found.filter((each) => !found.some((other) => other !== each && contains(other, each)));
}

const invalidFields = () => queryKnown(INVALID).filter(isShown).slice(0, MOST_NOTICES);

/** What looks like bad news, which nobody would think of searching for. */
export function alarmElements() {
  const alerts = speaking(`[role=alert], ${ERRORS}`);
  return [...invalidFields().filter((field) => !alerts.some((each) => contains(each, field))), ...alerts];
}

export const showsAlarm = () => alarmElements().length > 0;

/** @param {Element} element */
export const wordsOf = (element) =>
  clip(visibleText(element, 300).split("\n").map(squash).filter(Boolean).join(" "), 300);

/** The browser's own objection, or the text that the page ties to a field. @param {Element} field */
export function objectionTo(field) {
  const tied = ["aria-errormessage", "aria-describedby"].flatMap((name) => referredBy(field, name)).map(wordsOf);
  const why = /** @type {HTMLInputElement} */ (field).validationMessage || tied.find(Boolean) || "invalid";
  return `${nameOf(field, markedRole(field))}: ${clip(why, 200)}`;
}

/** The elements that announce something, by what kind of news it is. */
export function announcements() {
  const errors = speaking(ERRORS);
  const apart = (/** @type {Element} */ each) =>
    !errors.some((error) => contains(error, each) || contains(each, error));
  // A label or a field's box may be marked as wrong too, and says nothing of why.
  const explaining = errors.filter((each) => !dom.matches(each, "label") && !dom.querySelector(each, NATIVE_FIELDS));
  const confirmations = speaking(CONFIRMATIONS).filter(apart);
  return {
    errors: explaining.length ? explaining : errors,
    invalid: invalidFields().filter(apart),
    alerts: speaking("[role=alert]").filter(
      (each) => apart(each) && !confirmations.some((other) => contains(other, each) || contains(each, other)),
    ),
    confirmations,
  };
}

export function notices() {
  const { errors, invalid, alerts, confirmations } = announcements();
  return {
    errors: [...errors.map(wordsOf), ...invalid.map(objectionTo)],
    alerts: alerts.map(wordsOf),
    confirmations: confirmations.map(wordsOf),
    frames: shownFrames(),
  };
}
