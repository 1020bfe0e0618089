// What the markup declares: which elements are controls, of what kind, and whether they are on offer.

import { aria } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { withTag } from "../base/shadow_roots.js";
import { closest, forThisPass, parentOf, rootOf, styleOf } from "../base/tree.js";
import { isFaded, isShown } from "../base/visibility.js";
import { attribute, clip } from "./text.js";

export const CONTROL_ROLES = new Set([
  "button",
  "link",
  "checkbox",
  "radio",
  "switch",
  "textbox",
  "searchbox",
  "combobox",
  "listbox",
  "option",
  "slider",
  "spinbutton",
  "tab",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
  "treeitem",
]);
/** Roles that hold a value, and so are named by a label rather than by their content. */
export const FIELD_ROLES = new Set([
  "textbox",
  "searchbox",
  "combobox",
  "listbox",
  "slider",
  "spinbutton",
  "date",
  "time",
  "color",
  "file",
]);
export const CHECKABLE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);

/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  file: "file",
  color: "color",
  time: "time",
  date: "date",
  month: "date",
  week: "date",
  "datetime-local": "date",
  hidden: "",
};

export const OPTION_ROLES =
  "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]";
/** What holds options that show all the time. */
export const GROUPS =
  "fieldset, [role=radiogroup], [role=group], [role=listbox], [role=menu], [role=menubar], [role=tablist], [role=tree], [role=toolbar]";
export const NATIVE_FIELDS = "input:not([type=hidden]), select, textarea";
export const CONTROLS = `a[href], button, summary, ${NATIVE_FIELDS}, [contenteditable]:not([contenteditable=false]), ${[...CONTROL_ROLES].map((role) => `[role=${role}]`)}`;

/** @param {Element} element */
export const declaredRole = (element) => aria(element, "role")?.trim().split(/\s+/)[0] ?? "";

/** Whether the element is the root of a rich-text or code editor. @param {Element} element */
export const isEditable = (element) =>
  element instanceof HTMLElement &&
  ((dom.isContentEditable(element) && !dom.isContentEditable(dom.parentElement(element))) ||
    Boolean(dom.editContext(element)));

/** @param {Element} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
export const isTextInput = (element) =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement &&
    !["button", "checkbox", "radio", "file", ""].includes(INPUT_ROLES[element.type] ?? "text"));

/** The role that markup gives a control, or "" for anything else. @param {Element} element */
export function markedRole(element) {
  const declared = declaredRole(element);
  if (CONTROL_ROLES.has(declared)) return declared;
  if (declared === "separator" && dom.matches(element, "[tabindex][aria-valuenow]")) return "slider"; // A splitter.
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? (element.list ? "combobox" : "textbox");
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  switch (dom.localName(element)) {
    case "a":
    case "area":
      return dom.hasAttribute(element, "href") ? "link" : "";
    case "button":
    case "summary":
      return "button";
    case "textarea":
      return "textbox";
  }
  return isEditable(element) ? "textbox" : "";
}

/**
 * Whether a person can scroll the element.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function scrolls(element, style) {
  if (style.overflow === "visible" || element === document.documentElement || isViewportBody(element)) return false;
  const down = /auto|scroll/.test(style.overflowY) && dom.scrollHeight(element) > dom.clientHeight(element) + 8;
  return down || (/auto|scroll/.test(style.overflowX) && dom.scrollWidth(element) > dom.clientWidth(element) + 8);
}

/** The body's overflow belongs to the viewport, unless the root has one of its own. @param {Element} element */
export const isViewportBody = (element) =>
  element === document.body && styleOf(document.documentElement).overflow === "visible";

/** A field's own `labels` searches the whole document, which for every field of a long table takes seconds. */
const labelsByControl = forThisPass(() =>
  Map.groupBy(
    /** @type {HTMLLabelElement[]} */ (withTag("label")),
    (label) => /** @type {Element | null} */ (label.control),
  ),
);

/** @param {Element} element @returns {HTMLLabelElement[]} */
export function labelsOf(element) {
  const root = rootOf(element);
  // A root that has not been walked yet is not on file.
  if (root instanceof ShadowRoot)
    return [...root.querySelectorAll("label")].filter((label) => label.control === element);
  return labelsByControl().get(element) ?? [];
}

/** The control of the label that an element is in. */
export const labelledControl = (/** @type {Element} */ element) =>
  /** @type {HTMLLabelElement | null} */ (dom.closest(element, "label"))?.control;

/** Older widget sets show that a control is off only by a class, such as `ui-state-disabled`. @param {Element} element */
function hasDisabledClass(element) {
  const classes = [...dom.classList(element)];
  return classes.some((name) => {
    const [, subject] = /^(.*?)[-_]*disabled$/i.exec(name) ?? [];
    if (subject === undefined || /(not|non)$/i.test(subject)) return false;
    if (/^(|is|aspNet|Mui|\w{1,2}|.*-(state|is))$/.test(subject) || classes.includes(subject)) return true;
    // It may be about anything, as in `ripple-disabled`, so the control must look the part too.
    const { pointerEvents, cursor, opacity } = styleOf(element);
    return pointerEvents === "none" || cursor === "not-allowed" || Number(opacity) < 0.7;
  });
}

/** @param {Element} element */
export function isDisabled(element) {
  if (dom.matches(element, ":disabled") || aria(element, "disabled") === "true") return true;
  if (closest(element, (each) => dom.getAttribute(each, "aria-disabled") === "true")) return true;
  if (dom.getAttribute(element, "aria-disabled") === "false") return false;
  const item = dom.localName(element) === "a" && dom.closest(dom.parentElement(element), "li");
  if (hasDisabledClass(element) || (item && hasDisabledClass(item))) return true;
  return (dom.getAttribute(element, "disabled") ?? "false") !== "false" && !("disabled" in element);
}

/** Where a link really leads, or "" when a script decides. @param {Element} element */
export function destinationOf(element) {
  const href = dom.getAttribute(element, "href")?.trim() ?? "";
  if (href === "" || href === "#" || /^javascript:/i.test(href)) return "";
  return clip(href.length > 2000 ? href : (URL.parse(href, document.baseURI)?.href ?? href), 2000);
}

/** Virtual lists often hide their overflow and draw a scroll bar of their own. @param {Element} element */
export const isListScroller = (element) =>
  styleOf(element).overflowY !== "visible" &&
  dom.scrollHeight(element) > dom.clientHeight(element) + 8 &&
  dom.clientHeight(element) > 20 &&
  !dom.matches(element, "body, html");

/**
 * The elements that an attribute such as `aria-labelledby` points to.
 * @param {Element} element
 * @param {string} name
 */
export const referredBy = (element, name) =>
  attribute(element, name)
    .split(" ")
    .flatMap((id) => (id && rootOf(element).getElementById?.(id)) || []);

/**
 * Whether a field is there for people, unlike the hidden twin that a widget keeps its value in.
 * @param {Element} field
 */
export const isOffered = (field) =>
  isShown(field) &&
  dom.getAttribute(field, "aria-hidden") !== "true" &&
  // Of a group of radio buttons, only one is reached by Tab.
  !(dom.matches(field, "[tabindex='-1']:not([type=radio])") && isClippedAway(field)) &&
  !(dom.matches(field, "[tabindex='-1']") && isUntouchable(field) && !dom.closest(field, "label"));

/** @param {Element} field */
function isUntouchable(field) {
  const { pointerEvents, clip, clipPath } = styleOf(field);
  const clipped = dom.clientWidth(field) <= 1 && (clip !== "auto" || clipPath !== "none");
  return (clipped || (pointerEvents === "none" && isFaded(field))) && !labelsOf(field).length;
}

/** Whether a field sits in the one-pixel box that keeps it for screen readers alone. @param {Element} field */
export function isClippedAway(field) {
  const box = parentOf(field);
  return box !== null && dom.clientWidth(box) === 1 && styleOf(box).overflow !== "visible";
}
