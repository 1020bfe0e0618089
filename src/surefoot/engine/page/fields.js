// Getting a field ready for text, and reading back what it took.

import { mayBeMoving } from "./aim.js";
import { watch } from "./caused_work.js";
import { listensFor } from "./channel.js";
import * as dom from "./dom.js";
import { frameIndex } from "./frames.js";
import { arm, holdsFocus } from "./guard.js";
import { spotOn } from "./hit_test.js";
import { isOffered } from "./names.js";
import { afterInput, controlFor, entryOf, idOf, onElement } from "./refs.js";
import {
  CONTROLS,
  declaredRole,
  isDisabled,
  isEditable,
  isFaded,
  isShown,
  isTextInput,
  labelledControl,
  markedRole,
} from "./roles.js";
import { checkedState, isMasked, maskedFields, valueOf } from "./states.js";
import { attribute, squash } from "./text.js";
import { closest, focused, isFrame, parentOf, queryAll } from "./tree.js";
/** @import { Entry } from "./refs.js" */

/** Inputs whose value cannot be typed as it is written, with an example of how it is. @type {Record<string, string>} */
const ASSIGNED_INPUTS = {
  date: "2026-03-31",
  time: "14:30",
  month: "2026-03",
  week: "2026-W14",
  "datetime-local": "2026-03-31T14:30",
  color: "#336699",
  range: "a number",
};

const PLAIN_FIELDS =
  "input:is(:not([type]), [type=text], [type=email], [type=tel], [type=url], [type=search]):not([readonly], [aria-readonly=true], [maxlength='1'])";

/**
 * The control that a label, a wrapper or a piece of text stands for.
 * @param {Element} element
 * @param {(element: Element) => boolean} wanted
 */
export function controlBehind(element, wanted) {
  if (wanted(element)) return element;
  const usable = (/** @type {Element} */ each) =>
    wanted(each) && (isOffered(each) || dom.matches(each, "[type=file], [type=checkbox], [type=radio]"));
  const control = labelledControl(element);
  if (control && usable(control)) return control;
  // A label may be tied to the hidden input that a widget keeps its value in.
  const inner = queryAll(CONTROLS, (control && parentOf(control)) ?? element).filter(usable);
  return inner.length === 1 || (inner.length > 1 && segmentsOf(inner[0]).length === inner.length)
    ? inner[0]
    : closest(element, wanted);
}

/** @param {Element} element */
const takesText = (element) =>
  isTextInput(element) ||
  isEditable(element) ||
  dom.localName(element) === "select" ||
  /^(slider|spinbutton|textbox|combobox)$/.test(declaredRole(element));

/** The boxes of a code, or the sections of a date, that `field` is the first of. @param {Element} field */
export function segmentsOf(field) {
  const selector = dom.matches(field, "input[maxlength='1']")
    ? "input[maxlength='1']"
    : dom.matches(field, "[role=spinbutton][contenteditable]")
      ? "[role=spinbutton]"
      : "";
  const group = selector && closest(parentOf(field), (each) => dom.querySelectorAll(each, selector).length > 1);
  const all = group ? [...dom.querySelectorAll(group, selector)].filter(isShown) : [];
  return all.slice(all.indexOf(field));
}

/** What kind of field a target is, for Python to choose how to fill it. */
export const fieldFacts = onElement((/** @type {Element} */ target) => {
  const element = controlBehind(target, takesText);
  if (!element) return { kind: "none" };
  const type = element instanceof HTMLInputElement ? element.type : "";
  const segments = segmentsOf(element);
  // Code editors keep a hidden input that holds only a part of their text.
  const hidden =
    dom.localName(element) === "textarea" &&
    (dom.clientWidth(element) < 4 ||
      dom.clientHeight(element) < 4 ||
      isFaded(element) ||
      dom.matches(element, ".inputarea"));
  let kind = "choice";
  if (segments.length > 1) kind = "segments";
  else if (type in ASSIGNED_INPUTS) kind = "assigned";
  else if (isEditable(element) || hidden) kind = "editor";
  else if (isTextInput(element)) kind = "text";
  else if (/^(slider|spinbutton)$/.test(declaredRole(element))) kind = "stepped";
  return {
    kind,
    type,
    control: element === target ? null : controlFor(element),
    segments: segments.length > 1 ? segments.map(idOf) : [],
    masked: isMasked(element),
    filled: readBack(element).value !== "",
    readonly: dom.hasAttribute(element, "readonly") || dom.getAttribute(element, "aria-readonly") === "true",
    hearsKeys: listensFor(element, "key"),
    nativeSelect: dom.localName(element) === "select",
  };
});

/** Focus an element and arm the guard for keys. @param {"all" | "end" | null} selection */
export const focusAndArm = onElement(
  (/** @type {HTMLElement} */ element, /** @type {"all" | "end" | null} */ selection) => {
    const id = /** @type {Entry} */ (entryOf.get(element)).id;
    const had = holdsFocus(element);
    if (!had) dom.focus(element, { preventScroll: true });
    const handles = holdsFocus(element) ? [] : queryAll("[tabindex='0']", element); // A slider takes keys at its handle.
    if (handles.length === 1) dom.focus(/** @type {HTMLElement} */ (handles[0]), { preventScroll: true });
    if (!holdsFocus(element)) return { problem: "unfocused" };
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

/** The focused element, unless the focus is in a frame or nowhere. */
export function focusedControl() {
  const element = focused();
  if (!element || (element === document.body && !isEditable(element))) return {};
  return isFrame(element)
    ? { frame: frameIndex(element) }
    : { control: controlFor(element), masked: isMasked(element) };
}

/** @param {Element} element @param {...string} types */
export function announce(element, ...types) {
  watch.history.clear(); // As for any other input of ours.
  for (const type of types) dom.dispatchEvent(element, new Event(type, { bubbles: true, composed: type === "input" }));
}

/**
 * Set a date, time, colour or range input, if it would take the value. From this world the setter is the native one, so
 * frameworks see a person's edit.
 */
export const assign = onElement((/** @type {HTMLInputElement} */ input, /** @type {string} */ text) => {
  const trial = /** @type {HTMLInputElement} */ (dom.cloneNode(input));
  trial.value = text;
  const taken =
    input.type === "range"
      ? text !== "" && Number(trial.value) === Number(text)
      : input.type === "color"
        ? trial.value === text.toLowerCase()
        : trial.value !== "" || text === "";
  if (!taken)
    return {
      format:
        input.type === "range"
          ? `a number from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`
          : ASSIGNED_INPUTS[input.type],
    };
  dom.focus(input, { preventScroll: true });
  input.value = text;
  announce(input, "input", "change");
  return { value: trial.value };
});

/** Put a secret straight into its field or boxes: keys could be led astray by a change of focus. */
export const assignSecret = onElement((/** @type {HTMLInputElement} */ field, /** @type {string} */ secret) => {
  const segments = /** @type {HTMLInputElement[]} */ (segmentsOf(field));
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
function readBack(field) {
  const segments = segmentsOf(field);
  const pieces = segments.map((each) =>
    isTextInput(each) ? each.value : squash(dom.textContent(each) ?? "").replace(/[\u2066-\u2069\u200e]/g, ""),
  );
  if (pieces.length > 1) return { value: pieces.join(""), pieces };
  return {
    value: isTextInput(field)
      ? field.value
      : markedRole(field) === "slider"
        ? attribute(field, "aria-valuenow")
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
  const box = controlBehind(target, (each) => checkedState(each) !== null);
  return box
    ? {
        control: box === target ? null : controlFor(box),
        checked: checkedState(box),
        radio: markedRole(box).endsWith("radio"),
      }
    : { checked: null };
});
export const ticked = afterInput((/** @type {Element} */ box) => ({ checked: checkedState(box) }));

/** The file input that a target is or holds. */
export const fileInput = onElement((/** @type {Element} */ target) => {
  const input = controlBehind(target, (each) => dom.matches(each, "input[type=file]"));
  return input
    ? { id: idOf(input), multiple: dom.hasAttribute(input, "multiple"), disabled: dom.matches(input, ":disabled") }
    : { id: null };
});
