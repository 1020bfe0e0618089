// Getting a field ready for text, and reading back what it took.

import { listensFor } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { frameIndex } from "../base/frames.js";
import { overlaps } from "../base/geometry.js";
import { closest, focused, isFrame, isRendered, queryAll } from "../base/tree.js";
import { isFaded, isShown } from "../base/visibility.js";
import { roleOf } from "../model/controls.js";
import { toggleOf } from "../model/drawn_controls.js";
import { isChosen } from "../model/emphasis.js";
import { CHECKABLE_ROLES, isDisabled, isEditable, isTextInput, markedRole } from "../model/roles.js";
import { checkedState, isMasked, maskedFields, valueOf } from "../model/states.js";
import { controlBehind, secrecyOf, sectionsOf } from "../target/field_kinds.js";
import { afterInput, controlFor, entries, entryOf, followed, idOf, notePlace, onElement } from "../target/refs.js";
import { noteInput } from "../wait/caused_work.js";
import { mayBeMoving } from "./aim.js";
import { arm, holdsFocus } from "./guard.js";
import { spotOn } from "./hit_test.js";
/** @import { Entry } from "../target/refs.js" */

const PLAIN_FIELDS =
  "input:is(:not([type]), [type=text], [type=email], [type=tel], [type=url], [type=search]):not([readonly], [aria-readonly=true], [maxlength='1'], [role], [aria-autocomplete])";

/** Focus an element and arm the guard for keys. @param {"all" | "end" | null} selection */
export const focusAndArm = onElement(
  /** @returns {unknown} */
  (/** @type {HTMLElement} */ element, /** @type {"all" | "end" | null} */ selection) => {
    const id = /** @type {Entry} */ (entryOf.get(element)).id;
    const had = holdsFocus(element);
    notePlace(element);
    if (!had) dom.focus(element, { preventScroll: true });
    const handles = holdsFocus(element) ? [] : queryAll("[tabindex='0']", element); // A slider takes keys at its handle.
    if (handles.length === 1) dom.focus(/** @type {HTMLElement} */ (handles[0]), { preventScroll: true });
    // A piece of text takes keys through the cell or the row that it is in.
    const holder =
      !holdsFocus(element) && !markedRole(element) && closest(element, (each) => dom.matches(each, "[tabindex][role]"));
    if (holder && holder !== element) return focusAndArm(idOf(holder), null);
    if (!holdsFocus(element) || !isRendered(element)) return { problem: "unfocused" };
    if (isTextInput(element) && selection === "all") element.select();
    else if (selection === "end" && !had && (isTextInput(element) || dom.isContentEditable(element)))
      getSelection()?.modify("move", "forward", "documentboundary");
    arm("key", id, element);
    return null;
  },
);

/**
 * Most fields are plain, in sight and still. Those are aimed at and focused right away, which saves two round trips a
 * field. Says whether this was one.
 */
export const focusIfPlain = onElement((/** @type {Element} */ field) => {
  const plain = window === top && dom.matches(field, PLAIN_FIELDS) && !isMasked(field) && !isDisabled(field);
  if (!plain || dom.clientWidth(field) < 4 || isFaded(field) || mayBeMoving(field) || !("x" in spotOn(field)))
    return false;
  return focusAndArm(/** @type {Entry} */ (entryOf.get(field)).id, "all") === null;
});

/** The field that has taken the place of one that hid or left as it was entered. @param {number} id */
export function standIn(id) {
  const entry = entries.get(id);
  const [field, now] = [entry?.element.deref(), focused()];
  if (!entry?.place || !now || (field && isShown(field) && dom.isConnected(field))) return null;
  const heir =
    (isTextInput(now) || isEditable(now)) && overlaps(dom.getBoundingClientRect(now), entry.place.box)
      ? now
      : followed(id);
  return heir && heir !== field ? controlFor(heir) : null;
}

/** Whether keys would still go on where they left off. @param {number} id */
export function staysPut(id) {
  const field = followed(id);
  return field !== undefined && !entries.get(id)?.redrawn && holdsFocus(field);
}

/** The focused element, unless the focus is in a frame or nowhere. */
export function focusedControl() {
  const element = focused();
  if (!element || (element === document.body && !isEditable(element))) return {};
  return isFrame(element) ? { frame: frameIndex(element) } : { control: controlFor(element), ...secrecyOf(element) };
}

/** @param {Element} element @param {...string} types */
export function announce(element, ...types) {
  noteInput(); // As for any other input of ours.
  for (const type of types) dom.dispatchEvent(element, new Event(type, { bubbles: true, composed: type === "input" }));
}

/** Put a secret straight into its field or boxes: keys could be led astray by a change of focus. */
export const assignSecret = onElement((/** @type {HTMLInputElement} */ field, /** @type {string} */ secret) => {
  const segments = /** @type {HTMLInputElement[]} */ (sectionsOf(field));
  for (const [index, input] of (segments.length > 1 ? segments : [field]).entries()) {
    maskedFields.add(input);
    dom.focus(input, { preventScroll: true });
    input.value = segments.length > 1 ? (secret[index] ?? "") : secret;
    announce(input, "input", "change");
  }
  return { value: null, taken: readBack(field).value.replace(/\s/g, "") === secret.replace(/\s/g, "") };
});

/**
 * Offer an editor text as a paste, which it takes as it is: no auto-indent, no paired brackets. Says whether it did.
 */
export const paste = afterInput((/** @type {Element} */ editor, /** @type {string} */ text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return (
    holdsFocus(editor) &&
    !dom.dispatchEvent(
      focused(),
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
    )
  );
});

/** An editor's selected text, which it tells only to a copy when it draws just a part of it. */
export const copy = afterInput((/** @type {Element} */ editor) => {
  const clipboardData = new DataTransfer();
  dom.dispatchEvent(
    focused(),
    new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
  return { value: clipboardData.getData("text/plain") || valueOf(editor) };
});

/** @param {Element} field */
export function readBack(field) {
  const segments = sectionsOf(field);
  const pieces = segments.map((each) => (isTextInput(each) ? each.value : squash(dom.textContent(each) ?? "")));
  if (pieces.length > 1) return { value: pieces.join(""), pieces };
  return {
    value: isTextInput(field)
      ? field.value
      : dom.matches(field, "[role=spinbutton][contenteditable]")
        ? squash(dom.textContent(field) ?? "")
        : (valueOf(field) ?? ""),
  };
}
export const readBackField = afterInput(readBack);

/**
 * Read a field back. One that waits for `change` alone hears it only when the focus leaves, so it leaves and returns.
 */
export const commit = afterInput((/** @type {HTMLElement} */ field) => {
  if (
    holdsFocus(field) &&
    listensFor(field, "change") &&
    !listensFor(field, "input") &&
    !listensFor(field, "key") &&
    markedRole(field) !== "combobox"
  ) {
    dom.blur(field);
    dom.focus(field, { preventScroll: true });
  }
  return readBack(field);
});

/** The box that a target stands for, and whether it is ticked. */
export const tickable = onElement((/** @type {Element} */ target) => {
  const box =
    controlBehind(target, (each) => checkedState(each) !== null) ?? (isChosen(target) === null ? null : target);
  return box
    ? {
        control: box === target ? null : controlFor(box),
        checked: checkedState(box) ?? isChosen(box),
        radio: roleOf(box).endsWith("radio"),
      }
    : { checked: null };
});
export const ticked = afterInput((/** @type {Element} */ box) => {
  const wasSegment = !CHECKABLE_ROLES.has(entryOf.get(box)?.identity.role ?? "");
  return {
    checked: checkedState(box) ?? (wasSegment ? Boolean(isChosen(box)) : null),
    underPointer: !markedRole(box) && dom.matches(box, ":hover") && toggleOf(box)?.role === "checkbox",
  };
});

/** The file input that a target is or holds. */
export const fileInput = onElement((/** @type {Element} */ target) => {
  const input = controlBehind(target, (each) => dom.matches(each, "input[type=file]"));
  return input
    ? { id: idOf(input), multiple: dom.hasAttribute(input, "multiple"), disabled: dom.matches(input, ":disabled") }
    : { id: null };
});
