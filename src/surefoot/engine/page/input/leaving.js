// Leaving a field, and closing what it opened, without setting off anything else.

import * as dom from "../base/dom.js";
import { closest, contains, floats, focused, parentOf, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { OPTION_ROLES } from "../model/roles.js";
import { wrapperOf } from "../model/states.js";
import { visibleText } from "../model/text.js";
import { afterInput, entries } from "../target/refs.js";
import { noteInput } from "../wait/caused_work.js";
import { nextTask } from "../wait/settle.js";
import { readBack } from "./fields.js";
import { holdsFocus } from "./guard.js";

function blur() {
  const element = focused();
  if (element instanceof HTMLElement || element instanceof SVGElement) dom.blur(/** @type {HTMLElement} */ (element));
}

/** The focus may have gone on to another section of the same field. */
export const leave = afterInput((/** @type {Element} */ field) => {
  if (
    holdsFocus(field) ||
    contains(closest(field, (each) => dom.role(each) === "group") ?? wrapperOf(field), focused())
  )
    blur();
});

/** Return to a field that we left, unless the focus has found another place since. */
export const comeBack = afterInput((/** @type {HTMLElement} */ field) => {
  if (focused() === document.body) dom.focus(field, { preventScroll: true });
});

/**
 * What a field holds. With `leaving`, as it will when a click on the target has taken the focus from it.
 * @param {boolean} leaving @param {number | null} targetId
 */
export const heldBefore = afterInput(
  async (/** @type {HTMLElement} */ field, /** @type {boolean} */ leaving, /** @type {number | null} */ targetId) => {
    const target = entries.get(targetId ?? 0)?.element.deref();
    if (leaving && holdsFocus(field) && !(target && belongsWith(target, field))) {
      blur();
      await nextTask();
      if (target && !isShown(target)) dom.focus(field, { preventScroll: true }); // It was one of its suggestions.
    }
    if (!dom.isConnected(field) || !isShown(field)) return null;
    const held = readBack(field);
    return held.value ? held : { ...held, around: visibleText(parentOf(wrapperOf(field)) ?? field, 2000) };
  },
);

/** Whether a control is a part of a field's own widget, such as a suggestion. @param {Element} control @param {Element} field */
const belongsWith = (control, field) =>
  dom.matches(control, OPTION_ROLES) ||
  (closest(control, (each) => floats(each) && !contains(each, field)) !== null &&
    styleOf(closest(control, floats) ?? control).position === "absolute");

/** Keep the browser from acting on the next key, once the page has had it. */
export function withholdDefault() {
  const withhold = (/** @type {Event} */ event) => event.preventDefault();
  addEventListener("keydown", withhold, { once: true });
  addEventListener("keyup", () => removeEventListener("keydown", withhold), { once: true, capture: true });
}

/** What a popup takes for a press beside it. No click follows, so nothing that is there is activated. */
export const pressOutside = afterInput((/** @type {Element} */ field) => {
  const holds = (/** @type {Element} */ each) =>
    dom.matches(each, "form, dialog, main, body, [role=dialog]") || floats(each);
  const beside = closest(parentOf(wrapperOf(field)), holds) ?? document.body;
  const how = { bubbles: true, composed: true, cancelable: true, isPrimary: true, pointerType: "mouse" };
  noteInput();
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"])
    dom.dispatchEvent(beside, type.startsWith("pointer") ? new PointerEvent(type, how) : new MouseEvent(type, how));
  if (holdsFocus(field)) blur();
});
