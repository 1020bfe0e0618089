// The options of a dropdown, native or built from anything else.

import * as dom from "../base/dom.js";
import { matching, squash } from "../base/folding.js";
import { contentRange, overlaps } from "../base/geometry.js";
import { closest, contains, floats, flowsInline, focused, parentOf, queryAll, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { roleOf } from "../model/controls.js";
import { hasCaret } from "../model/drawn_controls.js";
import { isIcon } from "../model/icons.js";
import { contentName, LONGEST_NAME, nameOf, withoutIcons } from "../model/names.js";
import { surveyLayers } from "../model/overlays.js";
import { isTooltip, titleOf } from "../model/pieces.js";
import { roleByMarkup } from "../model/pressable.js";
import { isListScroller, isTextInput, markedRole, OPTION_ROLES, referredBy } from "../model/roles.js";
import { Scan } from "../model/scan.js";
import { optionName, valueOf, wrapperOf } from "../model/states.js";
import { attribute, visibleText } from "../model/text.js";
import { isGroup } from "../target/field_kinds.js";
import { afterInput, controlFor, entries, followed, idOf, onElement } from "../target/refs.js";
import { disregard } from "../wait/mutations.js";
import { announce } from "./fields.js";
import { isPerceptible } from "./hit_test.js";

const NEAR = 40;

/**
 * An option may be given by its head: "Level 3" for "Level 3: Clinical profile", and "Oslo" for "Oslo (OSL)".
 * @template T @param {T[]} options @param {string} text @param {(option: T) => string[]} namesOf
 */
function optionsCalled(options, text, namesOf) {
  const whole = matching(options, text, namesOf);
  return whole.length ? whole : matching(options, text, (option) => [namesOf(option)[0].split(/:\s|\s[-–—·(]/)[0]]);
}

/** Choose in a `<select>`. Its list is the browser's own window, which takes no input from CDP. */
export const choose = onElement((/** @type {HTMLSelectElement} */ select, /** @type {string[]} */ texts) => {
  const options = [...select.options].filter((option) => !dom.hidden(option));
  const find = (/** @type {string} */ text) =>
    optionsCalled(options, text, (option) => [optionName(option), option.value]);
  const wanted = select.multiple && texts.length === 1 && !find(texts[0]).length ? texts[0].split(",") : texts;
  if (wanted.length > 1 && !select.multiple) return { single: true };
  const chosen = [];
  for (const text of wanted) {
    const found = find(text);
    const option = found.find((each) => !dom.matches(each, ":disabled"));
    if (!option || new Set(found.map((each) => each.value)).size > 1) {
      return {
        missing: text,
        disabled: found.length > 0 && !option,
        several: Boolean(option),
        choices: options.filter((each) => !dom.matches(each, ":disabled")).map(optionName),
      };
    }
    chosen.push(option);
  }
  const prompt = select.selectedIndex === 0 && !select.multiple ? valueOf(select) : null;
  dom.focus(select, { preventScroll: true });
  for (const option of select.options) option.selected = false;
  for (const option of chosen) option.selected = true;
  const value = valueOf(select);
  announce(select, "input", "change");
  return { value, prompt };
});

/** What showed before a dropdown opened. A page may be drawn anew as it opens, so texts are also known by their places. */
let before = { holders: new WeakSet(), places: /** @type {string[]} */ ([]) };

/** @param {Text} node */
const placeOfText = (node) => `${node.data} ${Math.round(contentRange(node).getBoundingClientRect().left)}`;

/** @param {Text[]} texts */
function newAmong(texts) {
  const unmatched = Map.groupBy(before.places, (place) => place);
  const isKnown = (/** @type {Text} */ node) =>
    unmatched.get(placeOfText(node))?.pop() || before.holders.has(parentOf(node) ?? node);
  return texts.filter(
    (node) => !isKnown(node) && !closest(node, (each) => dom.matches(each, "[aria-live], [role=status], [role=alert]")),
  );
}

function textsNearby() {
  const window = { left: 0, right: innerWidth, top: -innerHeight, bottom: 2 * innerHeight };
  return new Scan(document.documentElement, { window, always: surveyLayers().always }).texts;
}

/**
 * Say whether the dropdown is open already, and if it is not, remember what is showing.
 * @param {boolean} again After an earlier pick.
 */
export const beforeOpening = afterInput((/** @type {Element} */ trigger, /** @type {boolean} */ again) => {
  const declared = declaredOptions(trigger).length > 0 && dom.getAttribute(trigger, "aria-expanded") !== "false";
  const isListed = (/** @type {Element} */ option) => dom.matches(option, OPTION_ROLES) || layerOf(option, trigger);
  if (declared || (again && shownOptions(trigger).some(isListed))) return { open: true };
  const texts = textsNearby();
  before = { holders: new WeakSet(texts.map((node) => parentOf(node) ?? node)), places: texts.map(placeOfText) };
  return { open: false };
});

/** The options that markup ties to a control. @param {Element} trigger */
function declaredOptions(trigger) {
  if (isGroup(trigger))
    return new Scan(trigger, {}).controls
      .map(({ element }) => element)
      .filter((each) => each !== trigger && !isGroup(each));
  const lists = [trigger, ...referredBy(trigger, "aria-controls"), ...referredBy(trigger, "aria-owns")];
  const submenu = dom.matches(trigger, "[role=menuitem][aria-haspopup]") && dom.nextElementSibling(trigger);
  if (submenu && dom.role(submenu) === "menu") lists.push(submenu);
  const marked = lists.flatMap((list) => queryAll(`${OPTION_ROLES}, [role=radio]`, list)).filter(isPerceptible);
  const beside = dom.nextElementSibling(trigger);
  if (!marked.length && beside && hasCaret(trigger) && isTooltip(beside, styleOf(beside)) && isPerceptible(beside))
    return itemsOf(new Scan(beside, {}).texts, beside);
  if (marked.length || dom.getAttribute(trigger, "aria-expanded") !== "true") return marked;
  // A virtual list keeps a hidden one for screen readers, beside the rows that it draws.
  const popup = closest(
    lists[1] ?? null,
    (each) => /absolute|fixed/.test(styleOf(each).position) && !contains(each, trigger),
  );
  return popup && isShown(popup) ? itemsOf(new Scan(popup, {}).texts, popup) : [];
}

/** The items that hold some texts: what takes a press, or where nothing says so, their blocks. @param {Text[]} texts @param {Element | null} list */
function itemsOf(texts, list) {
  const isItem = (/** @type {Element} */ each) =>
    each === list || (roleByMarkup(each) && dom.getBoundingClientRect(each).height < 120);
  const pressed = new Set(texts.flatMap((node) => closest(node, isItem) ?? []).filter((each) => each !== list));
  const isBlock = (/** @type {Element} */ each) => markedRole(each) || dom.role(each) || !flowsInline(styleOf(each));
  const blocks = new Set(texts.flatMap((node) => closest(node, isBlock) ?? []));
  const whole = pressed.size === 1 && blocks.size > 1; // The list itself listens.
  return [...(pressed.size && !whole ? pressed : blocks)];
}

/** The outermost layer around a node that floats apart from a control. @param {Node} node @param {Element} trigger */
function layerOf(node, trigger) {
  let layer = null;
  for (let at = parentOf(node); at && !contains(at, trigger); at = parentOf(at)) if (floats(at)) layer = at;
  return layer;
}

/** The items of the layer that opening drew, or with no layer whatever is new. @param {Element} trigger */
function shownOptions(trigger) {
  const declared = declaredOptions(trigger);
  if (declared.length) return [...new Set(declared)];
  const fresh = newAmong(textsNearby());
  const marked = fresh.flatMap((node) => closest(node, (each) => dom.matches(each, OPTION_ROLES)) ?? []);
  if (marked.length) return [...new Set(marked)];
  const layers = [...Map.groupBy(fresh, (node) => layerOf(node, trigger))].sort(([, a], [, b]) => b.length - a.length);
  const floating = layers.flatMap(([layer]) => layer ?? []);
  const layer = floating.find((each) => isNear(each, trigger)) ?? floating[0] ?? null;
  const texts = layer ? newAmong(new Scan(layer, {}).texts) : fresh.filter((node) => !contains(trigger, node));
  return itemsOf(
    layer && texts.length ? [...new Set([...texts, ...fresh.filter((node) => contains(layer, node))])] : texts,
    layer,
  ).filter((each) => !contains(each, trigger));
}

/** The control whose options are being looked for. Opening may relabel or replace it. @type {Element | undefined} */
let openTrigger;

/**
 * Look among the open dropdown's options for `text`.
 * @param {number} id
 * @param {string} text
 */
export function findOption(id, text) {
  openTrigger = followed(id) ?? entries.get(id)?.element.deref() ?? openTrigger;
  const options = openTrigger ? shownOptions(openTrigger) : [];
  const names = new Map(
    options.map((option) => [
      option,
      [
        markedRole(option) === "treeitem"
          ? nameOf(option, "treeitem")
          : squash(visibleText(option, LONGEST_NAME, false, isIcon)),
        visibleText(option, LONGEST_NAME).split("\n")[0],
        titleOf(option)?.text ?? "",
        markedRole(option)
          ? nameOf(option, markedRole(option))
          : attribute(option, "aria-label") || nameOf(option, roleOf(option)),
      ],
    ]),
  );
  disregard(options);
  const found = optionsCalled(options, text, (option) => names.get(option) ?? []);
  const search = focused();
  const list = options.length
    ? closest(
        options[0],
        (each) => isListScroller(each) && !(openTrigger && contains(each, openTrigger) && each !== openTrigger),
      )
    : null;
  return {
    matches: found.slice(0, 8).map((option) => ({
      ...controlFor(option),
      text: names.get(option)?.[0],
      chosen:
        dom.getAttribute(option, "aria-selected") === "true" &&
        dom.closest(option, "[aria-multiselectable=true]") !== null,
    })),
    choices: [...names.values()].map(([text, , , name]) => text || name).filter(Boolean),
    search: search && isTextInput(search) && !search.readOnly ? controlFor(search) : null,
    list: list && idOf(list),
  };
}

/** Whether a list or a calendar that the control opened still lies over the page. */
export const listOpen = afterInput((/** @type {Element} */ trigger) => {
  const options = shownOptions(trigger);
  const overlies = (/** @type {Element} */ option) =>
    closest(option, (each) => floats(each) && !contains(each, trigger) && isNear(each, trigger)) ||
    dom.matches(option, "[role=option]");
  disregard(options);
  return options.slice(0, 5).some(overlies);
});

/** @param {Element} popup @param {Element} trigger */
function isNear(popup, trigger) {
  const { left, top, right, bottom } = dom.getBoundingClientRect(wrapperOf(trigger));
  const box = dom.getBoundingClientRect(popup);
  return box.height > 30 && overlaps(box, { left, right, top: top - NEAR, bottom: bottom + NEAR });
}

/** What a dropdown that takes no typing shows as chosen, or null for any other control. */
export const shownChoice = afterInput((/** @type {Element} */ trigger) => {
  const fixed = isTextInput(trigger) ? trigger.readOnly : roleOf(trigger) === "combobox";
  return {
    shown: fixed ? squash(`${valueOf(trigger)} ${visibleText(wrapperOf(trigger), 1000)}`) : null,
    face: valueOf(trigger) ?? withoutIcons(trigger, contentName(trigger)),
    chosen: [valueOf(trigger) ?? "", ...visibleText(wrapperOf(trigger), 1000).split("\n")],
    expanded: dom.getAttribute(trigger, "aria-expanded") === "true",
  };
});
