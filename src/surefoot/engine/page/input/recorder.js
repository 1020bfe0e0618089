// Reporting what a person does. Each target is fingerprinted before the page has had the event.

import { report } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { frameMark } from "../base/frames.js";
import { closest, contains, parentOf, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { roleOf } from "../model/controls.js";
import { CHECKABLE_ROLES, declaredRole, isEditable, isTextInput, markedRole, NATIVE_FIELDS } from "../model/roles.js";
import { checkedState, optionName, takesSecret, valueOf } from "../model/states.js";
import { recordOf } from "../target/fingerprint.js";
import { lookAfresh } from "../target/holders.js";
import { sight } from "../target/refs.js";

/** A press that travels further than this, in pixels, is a drag. */
const CLICK_TRAVEL = 8;

let recording = false;

/** @param {Element} element */
const takesTyping = (element) => isTextInput(element) || isEditable(element);

/** @param {MouseEvent | KeyboardEvent} event */
const heldKeys = (event) => ["Alt", "Control", "Meta", "Shift"].filter((key) => event.getModifierState(key));

/** The control that an event was meant for, or else the element that it hit. @param {Event} event */
function meantBy(event) {
  const hit = /** @type {Element} */ (event.composedPath().find((each) => each instanceof Element));
  const marked = closest(hit, (each) => markedRole(each) || (each instanceof HTMLLabelElement && each.control));
  if (marked && !(dom.matches(marked, "[role=listbox]") && marked !== hit))
    return marked instanceof HTMLLabelElement && marked.control ? marked.control : marked;
  return closest(hit, (each) => roleOf(each)) ?? hit;
}

/** What opened the menu that holds `element`, if it floats beside a control. @param {Element} element */
function menuOpener(element) {
  const menu = closest(parentOf(element), (each) => styleOf(each).position === "absolute");
  const opener = dom.previousElementSibling(menu);
  return opener &&
    isShown(opener) &&
    dom.matches(dom.parentElement(opener), ":hover") &&
    !dom.matches(opener, NATIVE_FIELDS)
    ? opener
    : null;
}

export function record() {
  if (recording) return;
  recording = true;
  /** @type {WeakMap<Element, number>} */
  const numbers = new WeakMap();
  let count = 0;
  /** @type {Element | null} */
  let latest = null;
  /** @param {Element} element */
  const seen = (element) => {
    lookAfresh();
    if (!numbers.has(element)) numbers.set(element, ++count);
    return { element: numbers.get(element), target: recordOf(element) };
  };
  const tell = (/** @type {object} */ action) => report({ action: { ...action, mark: frameMark() } });
  /** @param {string} type @param {(event: any) => void} handler */
  const on = (type, handler) => addEventListener(type, (event) => event.isTrusted && handler(event), true);
  /** Native boxes, lists and file inputs are recorded by their change, however it was made. @param {Element} element */
  const reportsItself = (element) =>
    dom.matches(
      element,
      "select, option, input:is([type=checkbox], [type=radio], [type=file], [type=range], [type=color])",
    );

  /** @param {Element} element @param {MouseEvent | KeyboardEvent} event */
  const clickOn = (element, event) => {
    const state = CHECKABLE_ROLES.has(declaredRole(element)) ? checkedState(element) : null;
    const button = event instanceof MouseEvent ? ["left", "middle", "right"][event.button] : "left";
    return state === null
      ? { op: "click", button, modifiers: heldKeys(event), ...seen(element) }
      : { op: state === true ? "uncheck" : "check", ...seen(element) };
  };

  /** @type {{x: number, y: number, element: Element, actions: object[]} | null} */
  let press = null;
  on("pointerdown", (/** @type {PointerEvent} */ event) => {
    const element = meantBy(event);
    const opener = menuOpener(element);
    const hover =
      opener && !(latest && dom.contains(dom.parentElement(opener), latest)) ? [{ op: "hover", ...seen(opener) }] : [];
    const background = dom.matches(element, "html, body") || sight(element).role === "scroller";
    press =
      reportsItself(element) || background || event.button > 2
        ? null
        : { x: event.clientX, y: event.clientY, element, actions: [...hover, clickOn(element, event)] };
  });
  /** @param {MouseEvent} event */
  const release = (event) => {
    if (!press) return;
    const { x, y, element, actions } = press;
    [press, latest] = [null, element];
    const under = document
      .elementsFromPoint(event.clientX, event.clientY)
      .find((each) => !contains(element, each) && styleOf(each).position !== "fixed");
    const travelled = Math.hypot(event.clientX - x, event.clientY - y) > CLICK_TRAVEL;
    if (!travelled || (under && contains(under, element) && contains(element, meantBy(event)))) actions.forEach(tell);
    else if (under && !takesTyping(element) && !getSelection()?.toString())
      tell({
        ...actions.at(-1),
        op: "drag",
        destination: seen(closest(under, (each) => roleOf(each)) ?? under).target,
      });
  };
  on("pointerup", release);
  on("drop", release);
  on("dblclick", (event) => takesTyping(meantBy(event)) || tell({ op: "double" }));

  on("input", (/** @type {InputEvent} */ event) => {
    const element = (latest = meantBy(event));
    if (element instanceof HTMLSelectElement)
      tell({ op: "select", options: [...element.selectedOptions].map(optionName), ...seen(element) });
    else if (element instanceof HTMLInputElement && element.files)
      tell({ op: "upload", files: [...element.files].map((file) => file.name), ...seen(element) });
    else if (checkedState(element) !== null)
      tell({ op: checkedState(element) ? "check" : "uncheck", ...seen(element) });
    // A password is no part of a recording.
    else if (takesTyping(element))
      tell({
        op: "fill",
        text: takesSecret(element, valueOf(element)) ? null : valueOf(element),
        newline: /^insert(LineBreak|Paragraph)/.test(event.inputType),
        ...seen(element),
      });
  });

  on("keydown", (/** @type {KeyboardEvent} */ event) => {
    const element = meantBy(event);
    const { key } = event;
    if (
      event.isComposing ||
      /^(Control|Meta|Alt|AltGraph|Shift|Dead|CapsLock)$/.test(key) ||
      (reportsItself(element) && key !== "Enter")
    )
      return;
    const role = markedRole(element);
    if ((key === "Enter" && /^(button|link)$/.test(role)) || (key === " " && role === "button"))
      return tell(clickOn((latest = element), event));
    const lists = role === "combobox" || dom.matches(element, "[aria-autocomplete], [autocomplete=off]");
    const matters = takesTyping(element)
      ? /^(Enter|Escape)$/.test(key) ||
        (lists && /^Arrow(Up|Down)$/.test(key)) ||
        (key === "Tab" && dom.matches(element, "[aria-expanded=true]"))
      : key === "Escape" || (role !== "" && /^(Enter|Arrow\w+|Home|End|Delete| )$/.test(key));
    if (matters) tell({ op: "press", text: [...heldKeys(event), key === " " ? "Space" : key].join("+") });
  });
}
