// What kind of field a target is or stands for, and which others belong with it.

import { aria, listensFor } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { labelKey, squash } from "../base/folding.js";
import { centreOf } from "../base/geometry.js";
import { dateParts } from "../base/language.js";
import { closest, contains, hasMoreChildren, parentOf, queryAll, styleOf } from "../base/tree.js";
import { isFaded, isShown } from "../base/visibility.js";
import { drawnToggle, roleOf } from "../model/controls.js";
import { isChosen } from "../model/emphasis.js";
import { drawnLabel } from "../model/labels.js";
import { contentName, nameOf, placeholderOf } from "../model/names.js";
import {
  CONTROLS,
  declaredRole,
  FIELD_ROLES,
  GROUPS,
  isClippedAway,
  isEditable,
  isOffered,
  isTextInput,
  labelledControl,
  labelsOf,
  markedRole,
  referredBy,
} from "../model/roles.js";
import { Scan } from "../model/scan.js";
import { fieldNames, isMasked, takesSecret, valueOf } from "../model/states.js";
import { attribute, visibleText } from "../model/text.js";
import { controlFor, idOf, onElement } from "./refs.js";
/** @import { Sighting } from "../model/lines.js" */

const SLIDERS = "[role=slider], input[type=range]";
const ITEMS =
  "[type=radio], [type=checkbox], [role=radio], [role=checkbox], [role=option], [role=tab], [role=treeitem], [role^=menuitem], [aria-pressed]";
const DATE_PARTS = Object.entries({
  period: /period|meridiem|am\/pm|^(aa|[ap]m)$/i,
  year: /year|^y+$|jahr|année|año/i,
  month: /month|monat|mois|mes\b/i,
  hour: /hour|^hh$|stunde|heure|hora/i,
  minute: /minut/i,
  second: /second|sekunde|segundo/i,
  day: /day|^dd$|\btag\b|jour|día/i,
});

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
  const scope = (control && parentOf(control)) ?? element;
  // What is drawn says more than an input that nobody sees, which the page may not keep up to date.
  const drawn = [...dom.querySelectorAll(scope, "div, span")]
    .slice(0, 12)
    .find((each) => drawnToggle(each) && wanted(each));
  const inner = [
    ...queryAll(CONTROLS, scope).filter((each) => usable(each) && (!drawn || isShown(each))),
    ...(drawn ? [drawn] : []),
  ];
  return oneOf(inner) ?? closest(element, wanted) ?? (markedRole(element) ? null : captioned(element, usable));
}

/** The one field that several controls make up, if they do. @param {Element[]} controls */
export function oneOf(controls) {
  const [first] = controls;
  if (controls.length < 2) return first ?? null;
  const parts = [...sectionsOf(first), ...thumbsOf(first)];
  if (controls.every((each) => parts.includes(each))) return first;
  // A slider and the number box beside it hold one value, and the box takes it exactly.
  const box = controls.find((each) => markedRole(each) === "spinbutton");
  const slider = controls.find((each) => markedRole(each) === "slider");
  return controls.length === 2 && box && slider && valueOf(box) === valueOf(slider) ? box : null;
}

/**
 * The one field that a piece of text heads, with no markup to tie them: the next thing after it, in a small block.
 * @param {Element} caption @param {(element: Element) => boolean} usable
 */
function captioned(caption, usable) {
  for (let at = caption, levels = 0, parent; levels < 3 && (parent = parentOf(at)); at = parent) {
    if (dom.querySelector(at, CONTROLS)) return null;
    levels += Number(dom.childElementCount(parent) > 1);
    for (let next = dom.nextElementSibling(at); next; next = dom.nextElementSibling(next)) {
      const fields = [next, ...queryAll(`${CONTROLS}, ${GROUPS}`, next), ...queryAll("div", next).slice(0, 4)].filter(
        usable,
      );
      const field = oneOf(
        [...new Set(fields)].filter((each) => !fields.some((other) => other !== each && contains(other, each))),
      );
      if (fields.length) return field && !hasAnotherLabel(field, caption, next) ? field : null;
      // A value or a hint may stand between them, and another caption may not.
      if (
        /\p{L}{3}/u.test(visibleText(next, 100)) &&
        !dom.matches(next, "small, [class*=hint], [class*=help], [class*=desc]")
      )
        return null;
    }
  }
  return null;
}

/** @param {Element} field @param {Element} caption @param {Element} block The field's own. */
function hasAnotherLabel(field, caption, block) {
  const label = FIELD_ROLES.has(roleOf(field)) && drawnLabel(field, roleOf(field));
  const own =
    labelsOf(field)[0] ?? (label && label.sure && contains(block, label.nodes[0]) ? parentOf(label.nodes[0]) : null);
  return (
    own &&
    !contains(own, caption) &&
    !contains(caption, own) &&
    /\p{L}{3}/u.test(contentName(own, field)) &&
    !labelKey(contentName(own, field)).includes(labelKey(visibleText(caption, 100)))
  );
}

/** @param {Element} element */
const takesText = (element) =>
  isTextInput(element) ||
  isEditable(element) ||
  dom.localName(element) === "select" ||
  /^(slider|spinbutton|textbox|combobox)$/.test(roleOf(element));

/** Whether it holds options that show all the time. @param {Element} element */
export const isGroup = (element) =>
  !(element instanceof HTMLSelectElement) &&
  (dom.matches(element, GROUPS) ? dom.querySelector(element, ITEMS) !== null : isDrawnGroup(element)) &&
  !dom.matches(element, "[aria-haspopup][aria-expanded]") && // A dropdown that has its own menu's role.
  !dom.querySelector(element, "[role=combobox], [aria-haspopup=listbox], select");

/** A small block with nothing in it but radio buttons, boxes or segments. @param {Element} element */
function isDrawnGroup(element) {
  if (!hasMoreChildren(element, 1) || dom.getElementsByTagName(element, "*").item(150) || markedRole(element))
    return false;
  const { controls, lines } = new Scan(element, {});
  const captions = lines.filter(({ parts }) => typeof parts[0] === "string");
  const isOption = (/** @type {Sighting} */ each) =>
    /^(radio|checkbox)$/.test(each.role) || isChosen(each.element) !== null;
  const options = controls.filter((each, at) => at > 0 || isOption(each)); // Its caption may take a click.
  return options.length > 1 && options.every(isOption) && captions.length + controls.length - options.length < 2;
}

/** One part of a date or a time, which is typed into by itself. @param {Element} element */
const isSection = (element) =>
  dom.matches(element, "[role=spinbutton][contenteditable]") ||
  (dom.matches(element, "[contenteditable=true]:not([role])") &&
    dom.getBoundingClientRect(element).width < 60 &&
    /^\S{1,5}$/.test(squash(dom.textContent(element))));

/** The boxes of a code, or the sections of a date, from `field` on. @param {Element} field */
export function sectionsOf(field) {
  const kind = dom.matches(field, "[role]") ? "[role=spinbutton]" : "[contenteditable=true]";
  const selector = dom.matches(field, "input[maxlength='1']") ? "input[maxlength='1']" : isSection(field) ? kind : "";
  const group = selector && closest(parentOf(field), (each) => dom.querySelectorAll(each, selector).length > 1);
  const all = group ? [...dom.querySelectorAll(group, selector)].filter(isShown) : [];
  return all.slice(all.indexOf(field));
}

/** An empty section may say what it takes, as "dd" does. @param {Element} section @param {Element[]} all */
function partOf(section, all) {
  const words = (/** @type {Element} */ each) => squash(dom.textContent(each));
  const own = attribute(section, "data-type") || attribute(section, "aria-label").split(",")[0] || words(section);
  if (/^mm$/i.test(own)) return all.some((each) => /^hh$/i.test(words(each))) ? "minute" : "month";
  return dateParts().get(own.trim().toLowerCase()) ?? DATE_PARTS.find(([, pattern]) => pattern.test(own))?.[0] ?? "";
}

/** Both handles of a slider that has two on one track, lower first. @param {Element} slider */
export function thumbsOf(slider) {
  if (!dom.matches(slider, SLIDERS)) return [];
  const handles = queryAll("[tabindex='0']", slider);
  if (handles.length === 2) return handles;
  let depth = 0;
  const track = closest(parentOf(slider), (each) => depth++ < 4 && dom.querySelectorAll(each, SLIDERS).length > 1);
  const thumbs = track ? [...dom.querySelectorAll(track, SLIDERS)].filter(isShown) : [];
  const [one, other] = thumbs.map((each) => centreOf(dom.getBoundingClientRect(each)));
  return thumbs.length === 2 && Math.abs(one.y - other.y) < 12 ? thumbs : [];
}

/** @param {Element} element */
function kindOf(element) {
  const type = element instanceof HTMLInputElement ? element.type : "";
  // Code editors keep a hidden input that holds only a part of their text.
  const hidden =
    dom.localName(element) === "textarea" &&
    (dom.clientWidth(element) < 4 ||
      dom.clientHeight(element) < 4 ||
      isFaded(element) ||
      dom.matches(element, ".inputarea"));
  if (sectionsOf(element).length > 1 || dom.matches(element, "[role=spinbutton][contenteditable]")) return "sections";
  if (markedRole(element) === "slider") return "slider";
  if (/^(date|time|month|week|datetime-local|color)$/.test(type)) return "native";
  if (isEditable(element) || hidden) return "editor";
  if (isTextInput(element)) return "text";
  if (declaredRole(element) === "spinbutton") return "slider";
  return isGroup(element) ? "group" : "choice";
}

/** What Python needs to tell whether text for this field is a secret. @param {Element} field */
export const secrecyOf = (field) => ({
  masked: isMasked(field),
  secret: takesSecret(field),
  names: isTextInput(field) ? fieldNames(field) : [],
});

/** @param {Element} target @param {Element | null} element The field that it stands for. */
function factsOf(target, element) {
  if (!element) return { kind: "none" };
  const kind = kindOf(element);
  const thumbs = thumbsOf(element);
  const sections = kind === "sections" ? sectionsOf(element) : [];
  return {
    kind,
    type: element instanceof HTMLInputElement ? element.type : "",
    control: element === target ? null : controlFor(element),
    sections: (kind === "sections" && !sections.length ? [element] : sections).map((each) => ({
      id: idOf(each),
      part: partOf(each, sections),
    })),
    thumbs: thumbs.map(idOf),
    namesakes: new Set(thumbs.map((each) => nameOf(each, "slider"))).size === 1,
    single:
      kind === "group" &&
      !dom.querySelector(element, "[type=checkbox], [role$=checkbox], [aria-pressed], [role=menuitem]") &&
      aria(element, "multiselectable") !== "true",
    listed:
      element instanceof HTMLInputElement &&
      element.list &&
      [...element.list.options].map((each) => [each.value, each.label]),
    numeric:
      markedRole(element) === "spinbutton" ||
      dom.matches(element, "[inputmode=decimal], [aria-roledescription*=number i]"),
    suggests:
      dom.matches(
        element,
        "[role=combobox], [role=listbox], [aria-autocomplete=list], [aria-autocomplete=both], [aria-haspopup=listbox]",
      ) && !dom.matches(element, "[type=search], textarea"),
    ...secrecyOf(element),
    filled: isTextInput(element) ? element.value !== "" : Boolean(valueOf(element)),
    readonly: dom.hasAttribute(element, "readonly") || dom.getAttribute(element, "aria-readonly") === "true",
    hearsKeys: listensFor(element, "key"),
    nativeSelect: dom.localName(element) === "select",
  };
}

/** The field or the group of options that a piece of text labels. @param {Element} caption */
export const fieldBehind = (caption) =>
  controlBehind(
    caption,
    (each) => takesText(each) || isGroup(each) || dom.matches(each, "[type=file], [aria-haspopup=listbox]"),
  );

/** What kind of field a target is, for Python to choose how to fill it. */
export const fieldFacts = onElement((/** @type {Element} */ target) =>
  factsOf(target, controlBehind(target, takesText) ?? (isGroup(target) ? target : null)),
);

/** The same, for choosing. A button that opens a list is a dropdown as it stands. */
export const choiceFacts = onElement((/** @type {Element} */ target) => {
  const offersChoice = (/** @type {Element} */ each) =>
    takesText(each) || isGroup(each) || dom.matches(each, "[aria-haspopup=listbox]");
  return factsOf(
    target,
    markedRole(target) && !offersChoice(target) && !dom.querySelector(target, "input, select")
      ? null
      : controlBehind(target, offersChoice),
  );
});

/** Whether a range input is pressed itself, and not through something drawn in its place. @param {Element} input */
export const isBareRange = (input) =>
  dom.matches(input, "input[type=range]") &&
  dom.getBoundingClientRect(input).width > 48 &&
  !isClippedAway(input) &&
  !isFaded(input) &&
  styleOf(input).pointerEvents !== "none" &&
  styleOf(input).clip === "auto";

/** A field's placeholder, description and name, on a line each. Any of them may give a format. */
export const hints = onElement((/** @type {Element} */ field) =>
  [
    placeholderOf(field),
    ...referredBy(field, "aria-describedby").map((each) => dom.textContent(each)),
    nameOf(field, "textbox"),
  ]
    .join("\n")
    .slice(0, 300),
);
