// A control's value and state, as the view shows them.

import { aria } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { queryKnown } from "../base/shadow_roots.js";
import { closest, parentOf, perElement, styleOf } from "../base/tree.js";
import { codeEditors, editorText } from "../quirks/code_editors.js";
import { drawnToggle, roleOf } from "./controls.js";
import { hasCaret, waitingOptions } from "./drawn_controls.js";
import { isBoldRow, isChosen } from "./emphasis.js";
import { frameAround } from "./labels.js";
import { contentName, nameOf, withoutIcons } from "./names.js";
import { piecesOf } from "./pieces.js";
import {
  CHECKABLE_ROLES,
  declaredRole,
  FIELD_ROLES,
  isDisabled,
  isEditable,
  isOffered,
  isTextInput,
  markedRole,
  NATIVE_FIELDS,
  scrolls,
} from "./roles.js";
import { liesInSitePart } from "./site_parts.js";
import { attribute, clip, isStruck, visibleText } from "./text.js";

const LONGEST_VALUE = 300;
const OPTIONS_SHOWN = 12;
const LONGEST_CODE = 12;

/**
 * @typedef {{id: number, role: string, name: string, value?: string, states: string[], options?: string[], more?:
 *   number}} Control
 */

/** Fields that were ever seen masked. A "show password" switch must not show it to us. */
export const maskedFields = new WeakSet();
addEventListener("pointerdown", () => queryKnown("input[type=password]").forEach((each) => maskedFields.add(each)), {
  capture: true,
});

/** @param {Element} element */
export function isMasked(element) {
  if (!isTextInput(element)) return maskedFields.has(element);
  const disguised = styleOf(element).getPropertyValue("-webkit-text-security") !== "none";
  if (element.type === "password" || disguised || element.autocomplete === "current-password")
    maskedFields.add(element);
  return maskedFields.has(element);
}

/** Code and card fields into which something has been entered. */
export const concealedFields = new WeakSet();

/** Whether what a field holds is never shown. @param {Element} element */
export const isConcealed = (element) => isMasked(element) || concealedFields.has(element);

/** All that a field is called, on the page and in its form. @param {Element} field */
export const fieldNames = (field) => [nameOf(field, "textbox"), attribute(field, "name"), attribute(field, "id")];

/** As `words_of` in Python. @param {string} name */
const wordsOf = (name) =>
  (
    name
      .replace(/\([^()]*\)/g, " ")
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  ).join(" ");

/** Sites call any field a new password, to keep the browser from filling it. A real one has at most its repetition. @param {Element} field */
function onlyWardsOffAutofill(field) {
  const marked = "input[autocomplete=new-password]:not([type=password])";
  const suggests = dom.matches(field, "[role=combobox], [aria-autocomplete], [list]");
  return dom.matches(field, marked) && (suggests || dom.querySelectorAll(document.documentElement, marked).length > 2);
}

/** Whether a field is for a password, a code or a payment card's number. @param {Element} field @param {string} text */
export function takesSecret(field, text = "") {
  if (isConcealed(field)) return true;
  if (!isTextInput(field)) return false;
  const purpose = attribute(field, "autocomplete").toLowerCase();
  if (/(password|one-time-code|cc-number|cc-csc)\b/.test(purpose) && !onlyWardsOffAutofill(field)) return true;
  if (/postal-code|username|email/.test(purpose) || dom.matches(field, "textarea, [type=search], [type=email]"))
    return false;
  const rules = [SECRET_NAMES.typed, ...(/^(\d[ -]?){13,19}$/.test(text) ? [SECRET_NAMES.card] : [])];
  if (fieldNames(field).some((name) => rules.some((rule) => new RegExp(rule).test(wordsOf(name))))) return true;
  return codeBoxes(field).length >= 4;
}

/** The row of one-character boxes that a field is in. @param {Element} field */
export function codeBoxes(field) {
  const box = "input[maxlength='1']";
  const row = dom.matches(field, box) && closest(field, (each) => dom.querySelectorAll(each, box).length > 1);
  const boxes = /** @type {HTMLInputElement[]} */ (row ? [...dom.querySelectorAll(row, box)] : []);
  return boxes.length <= LONGEST_CODE && !dom.closest(field, "td") ? boxes : [];
}

/** @param {HTMLOptionElement} option */
export const optionName = (option) => squash(option.label || option.text);

/** What a field holds, or undefined for what holds nothing. @param {Element} element */
export function valueOf(element) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(optionName).join(", ");
  if (element instanceof HTMLInputElement && element.type === "file")
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  const worded = dom.matches(element, "[type=range]") && attribute(element, "aria-valuetext");
  if (worded) return worded;
  if (isTextInput(element))
    return element.value || (dom.getAttribute(element, "role") === "combobox" ? drawnValue(element) : "");
  if (isEditable(element)) return editorText(/** @type {HTMLElement} */ (element));
  const role = markedRole(element);
  if (role === "slider" || role === "spinbutton")
    return squash(aria(element, "valuetext") || (aria(element, "valuenow") ?? ""));
  if (isDrawnDropdown(element)) return withoutIcons(element, contentName(element));
  if (!/^(combobox|textbox|searchbox)$/.test(role)) return undefined;
  // Some dropdowns hold their own list, which is not what they show as chosen.
  const list = dom.querySelector(element, ":scope > :is([role=listbox], [role=menu])");
  const shown = list ? [...dom.childNodes(element)].filter((each) => each !== list) : [element];
  return squash(shown.map((each) => visibleText(each, LONGEST_VALUE)).join(" "));
}

/** @param {Element} element */
const isDrawnDropdown = (element) => markedRole(element) !== "combobox" && roleOf(element) === "combobox";

/** The choice that a custom select draws over its empty input. @param {Element} input */
function drawnValue(input) {
  const drawn = dom.querySelectorAll(
    wrapperOf(input),
    "[class*=selection-item]:not([class*=item-]), [class*=single-value], [class*=singleValue]",
  );
  const beside = [...(dom.children(frameAround(input)) ?? [])];
  const chips = drawn.length ? [...drawn] : beside.slice(0, beside.indexOf(input));
  return chips
    .map((each) => squash(visibleText(each)))
    .filter(Boolean)
    .join(", ");
}

/**
 * The widget that a field is the heart of: the largest ancestor that is hardly taller and holds no other field.
 * @param {Element} field
 */
export function wrapperOf(field) {
  const tallest = Math.max(dom.getBoundingClientRect(field).height, 24) + 32;
  let wrapper = field;
  for (
    let depth = 0, parent;
    depth < 4 && (parent = parentOf(wrapper)) && !dom.matches(parent, "body, form, tr");
    depth++
  ) {
    if (
      dom.getBoundingClientRect(parent).height > tallest ||
      [...dom.querySelectorAll(parent, NATIVE_FIELDS)].some((each) => each !== field && isOffered(each))
    )
      break;
    wrapper = parent;
  }
  return wrapper;
}

/** true, false, "mixed", or null for what cannot be ticked. @param {Element} element */
export function checkedState(element) {
  const native =
    CHECKABLE_ROLES.has(declaredRole(element)) &&
    dom.querySelector(element, ":scope > input:is([type=checkbox], [type=radio])");
  if (native && !dom.hasAttribute(element, "aria-checked")) element = native;
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio"))
    return element.indeterminate ? "mixed" : element.checked;
  const state = aria(element, "checked") ?? aria(element, "pressed");
  if (state === null)
    return CHECKABLE_ROLES.has(declaredRole(element)) ? false : (drawnToggle(element)?.checked ?? null);
  return state === "mixed" ? state : state === "true";
}

const statesOf = perElement((element, role) => {
  const is = (/** @type {string} */ name) => aria(element, name) === "true";
  const checked = checkedState(element);
  const expanded =
    dom.localName(element) === "summary"
      ? String(dom.hasAttribute(dom.parentElement(element), "open"))
      : aria(element, "expanded");
  const field = FIELD_ROLES.has(role);
  const order = dom.getAttribute(dom.closest(element, "[aria-sort]"), "aria-sort");
  const isItem =
    (role === "button" || role === "link") &&
    checked === null &&
    !dom.matches(element, "[aria-current], [aria-selected]");
  const bold = isItem && !markedRole(element) && piecesOf(element, true).length > 2 && isBoldRow(element);
  const chosen = isItem && !bold && isChosen(element);
  const leads = chosen && (role === "link" || liesInSitePart(element));
  const states = {
    [checked === "mixed" ? "mixed" : CHECKABLE_ROLES.has(role) ? "checked" : "pressed"]: checked,
    selected: is("selected") || (chosen && !leads),
    bold,
    [`sorted ${order}`]: /^(ascending|descending)$/.test(order ?? ""),
    struck: role === "link" && isStruck(styleOf(element)),
    current: leads || !/^(false|)$/.test(attribute(element, "aria-current")),
    expanded: expanded === "true",
    collapsed: expanded === "false" && role !== "combobox",
    "has menu": expanded === null && role === "menuitem" && !/^(false|)$/.test(attribute(element, "aria-haspopup")),
    disabled: isDisabled(element),
    readonly: field && role !== "combobox" && (dom.hasAttribute(element, "readonly") || is("readonly")),
    required: dom.hasAttribute(element, "required") || is("required"),
    invalid: is("invalid") || dom.matches(element, ":user-invalid"),
    multiple: dom.hasAttribute(element, "multiple") || is("multiselectable"),
  };
  return Object.entries(states).flatMap(([name, holds]) => (holds ? [name] : []));
});

/** @param {Element} scroller */
export function screenOf(scroller) {
  const sideways = dom.scrollHeight(scroller) <= dom.clientHeight(scroller) + 8 && scroller !== pageScroller();
  const [at, size, whole] = sideways
    ? [Math.abs(dom.scrollLeft(scroller)), dom.clientWidth(scroller), dom.scrollWidth(scroller)]
    : [Math.abs(dom.scrollTop(scroller)), dom.clientHeight(scroller), dom.scrollHeight(scroller)];
  const screens = Math.max(1, Math.ceil((whole - 8) / Math.max(size, 1)));
  return {
    sideways,
    screens,
    screen: at + size >= whole - 8 ? screens : Math.min(screens - 1, Math.round(at / size) + 1),
  };
}

export function pageScroller() {
  if (!document.documentElement) throw new Error("The document is empty.");
  return document.scrollingElement ?? document.documentElement;
}

/** @param {Element} element @param {string} role @param {string} name @returns {Omit<Control, "id">} */
export function describe(element, role, name) {
  /** @type {Omit<Control, "id">} */
  const control = { role, name, states: role === "scroller" ? [] : [...statesOf(element, role)] };
  if (
    role === "scroller" ||
    (role === "listbox" && !(element instanceof HTMLSelectElement) && scrolls(element, styleOf(element)))
  ) {
    const { screen, screens, sideways } = screenOf(element);
    control.states.push(`${sideways ? "sideways " : ""}screen ${screen} of ${screens}`);
  }
  // The lines of a code editor follow it in the view.
  const listed =
    role === "textbox" && !(element instanceof HTMLInputElement) && [...codeEditors().values()].includes(element);
  const value = FIELD_ROLES.has(role) && !listed ? valueOf(element) : undefined;
  if (isConcealed(element))
    control.states.unshift(isMasked(element) ? "password" : "concealed", value ? "filled" : "empty");
  else if (value) control.value = clip(value, LONGEST_VALUE);
  if (dom.matches(element, ":user-invalid"))
    control.states[control.states.indexOf("invalid")] = `invalid (${validityOf(element)})`;
  const drawn = /^(combobox|button)$/.test(role) && !dom.matches(element, "input, select, [role]") && hasCaret(element);
  const options = element instanceof HTMLSelectElement ? [...element.options] : drawn ? waitingOptions(element) : [];
  if (options.length || element instanceof HTMLSelectElement) {
    control.options = options
      .slice(0, OPTIONS_SHOWN)
      .map((each) => clip(typeof each === "string" ? each : optionName(each), 60));
    control.more = options.length - control.options.length;
  }
  return control;
}

/**
 * Why the browser will not submit a field, in our words: a page can set the browser's own message.
 * @param {Element} field
 */
function validityOf(field) {
  const { validity } = /** @type {HTMLInputElement} */ (field);
  if (validity.valueMissing) return "needs a value";
  if (validity.rangeOverflow || validity.rangeUnderflow) return "out of range";
  if (validity.stepMismatch) return "between two steps";
  return validity.tooShort || validity.tooLong ? "wrong length" : validity.customError ? "rejected" : "wrong format";
}

/** By how many pixels the page scrolls sideways. */
export function excessWidth() {
  const root = document.documentElement;
  const excess = dom.scrollWidth(pageScroller()) - dom.clientWidth(root);
  const held = (/** @type {Element | null} */ each) => each && /hidden|clip/.test(styleOf(each).overflowX);
  return excess > 1 && !held(root) && !held(document.body) ? excess : 0;
}
