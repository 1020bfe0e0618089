// What a control is set to before a step changes it, in full, so that the change can be told and undone.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { withTag } from "../base/shadow_roots.js";
import { queryAll } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { readBack } from "../input/fields.js";
import { roleOf } from "../model/controls.js";
import { isChosen } from "../model/emphasis.js";
import { headingBefore, nameOf } from "../model/names.js";
import { withColumns } from "../model/records.js";
import { TABLES } from "../model/rows.js";
import { isEditable, isTextInput } from "../model/roles.js";
import { checkedState, isConcealed, isMasked, valueOf } from "../model/states.js";
import { visibleText } from "../model/text.js";
import { controlBehind, isGroup } from "../target/field_kinds.js";
import { onElement } from "../target/refs.js";
import { wallOf } from "./walls.js";

const LONGEST_TITLE = 100;
const BOXES = "input[type=checkbox], [role=checkbox]:not(:has(input))";
const TEXTS = "input[type=text], input:not([type]), textarea[rows='1']";
const OPTIONS = "[type=radio], [type=checkbox], [aria-checked], [aria-pressed], [aria-selected]";

/** @param {Element[]} options */
const chosenAmong = (options) =>
  options
    .filter((each) => checkedState(each) === true || dom.getAttribute(each, "aria-selected") === "true")
    .map((each) => nameOf(each, roleOf(each)))
    .join(", ");

/** A radio button is one value of its group. @param {Element} radio */
function groupOf(radio) {
  const holder = dom.closest(radio, "[role=radiogroup], fieldset");
  const { name, form } = /** @type {HTMLInputElement} */ (radio);
  const among = name ? `input[type=radio][name="${CSS.escape(name)}"]` : "[role=radio]";
  const root = name ? (form ?? document.documentElement) : holder;
  const legend = holder && dom.querySelector(holder, ":scope > legend");
  const caption = legend ? dom.textContent(legend) : holder && nameOf(holder, "radiogroup");
  return { field: squash(caption || name || ""), value: root ? chosenAmong(queryAll(among, root)) : null };
}

/** @param {Element} target @returns {{value: string | null, field?: string, masked?: boolean, signIn?: boolean}} */
function settingOf(target) {
  if (isGroup(target)) return { value: chosenAmong(queryAll(OPTIONS, target)) };
  const holds = (/** @type {Element} */ each) => valueOf(each) !== undefined || checkedState(each) !== null;
  const control = controlBehind(target, holds) ?? target;
  if (roleOf(control).endsWith("radio")) return groupOf(control);
  if (isMasked(control) || isConcealed(control)) return { value: null, masked: true, signIn: wallOf() === "sign_in" };
  if (control instanceof HTMLSelectElement && !control.multiple && !control.value) return { value: "" };
  if (isTextInput(control) || isEditable(control))
    return { value: readBack(control).value || (valueOf(control) ?? "") };
  const checked = checkedState(control) ?? isChosen(control);
  return { value: valueOf(control) ?? (checked === null ? null : checked ? "checked" : "unchecked") };
}

/**
 * What a person would call the record that the page is about: the heading that has its number, and its first text.
 * @param {Element} target
 */
function titleAround(target) {
  const numbers = location.pathname.match(/\d+/g) ?? [];
  const titles = [document.title, ...withTag("h1", "h2").map((each) => visibleText(each, LONGEST_TITLE))].map(squash);
  const numbered = titles.find((each) => each.match(/\d+/g)?.some((number) => numbers.some((own) => own === number)));
  const form = dom.closest(target, "form, dialog, [role=dialog]");
  const own = headingBefore(
    target,
    withTag("h1", "h2").filter((each) => !dom.closest(each, "form")),
  );
  const title = numbered ?? (titles[0].includes(own) ? titles[0] : [own, titles[0]].filter(Boolean).join(" – "));
  const first = /** @type {HTMLInputElement | undefined} */ (
    form ? queryAll(TEXTS, form).find((each) => isShown(each) && !dom.matches(each, ":disabled")) : undefined
  );
  const lead = first && first !== target && !isMasked(first) && /\p{L}/u.test(first.value) ? squash(first.value) : "";
  return title.includes(lead) ? title : `${title}: ${lead}`;
}

/** The row that a box only picks out, as one in a table's first column does. @param {Element} box */
function rowPickedBy(box) {
  const cell = dom.closest(box, "td, th, [role$=cell], [role=columnheader]");
  const isFirst = cell && !dom.previousElementSibling(cell);
  return isFirst && dom.matches(box, BOXES) ? dom.parentElement(cell) : null;
}

/** The records that are picked out for whatever is pressed next. A table of filters has ticks too, and no header. */
function pickedRecords(boxes = queryAll(BOXES).filter((box) => checkedState(box) === true)) {
  const rows = boxes
    .filter((box) => !dom.closest(box, "thead, th[scope=col], [role=columnheader]"))
    .flatMap((box) => rowPickedBy(box) ?? [])
    .filter((row) => dom.querySelector(row, "td, [role$=cell]"));
  const headed = rows.filter((row) => dom.querySelector(dom.closest(row, TABLES), "th, [role=columnheader]"));
  return (headed.length ? headed : rows).map((row) => withColumns([row]).record());
}

export const setting = onElement((/** @type {Element} */ target) => {
  const box = controlBehind(target, (each) => checkedState(each) !== null) ?? target;
  const picks = rowPickedBy(box) !== null;
  return {
    ...settingOf(target),
    title: titleAround(target),
    picks,
    picked: picks ? pickedRecords([box]) : pickedRecords(),
  };
});
