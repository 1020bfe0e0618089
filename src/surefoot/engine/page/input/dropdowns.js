// The options of a dropdown, native or built from anything else.

import * as dom from "../base/dom.js";
import { overlaps } from "../base/geometry.js";
import { closest, contains, floats, flowsInline, focused, parentOf, queryAll } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { LONGEST_NAME, nameOf, referredBy } from "../model/names.js";
import { surveyLayers } from "../model/overlays.js";
import { isListScroller, isTextInput, markedRole, OPTION_ROLES } from "../model/roles.js";
import { Scan } from "../model/scan.js";
import { optionName, valueOf, wrapperOf } from "../model/states.js";
import { attribute, matching, squash, visibleText } from "../model/text.js";
import { isGroup } from "../target/field_kinds.js";
import { afterInput, controlFor, entries, idOf, onElement } from "../target/refs.js";
import { disregard } from "../wait/mutations.js";
import { announce } from "./fields.js";
import { isPerceptible } from "./hit_test.js";

const NEAR = 40;

/** Choose in a `<select>`. Its list is the browser's own window, which takes no input from CDP. */
export const choose = onElement((/** @type {HTMLSelectElement} */ select, /** @type {string[]} */ texts) => {
  const options = [...select.options].filter((option) => !dom.hidden(option));
  const find = (/** @type {string} */ text) => matching(options, text, (option) => [optionName(option), option.value]);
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

/**
 * What held text before a dropdown opened. What shows after and is not in here is its options.
 * @type {WeakSet<Node>}
 */
let textsBeforeOpening = new WeakSet();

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
  if (declared || (again && shownOptions(trigger).some((option) => dom.matches(option, OPTION_ROLES))))
    return { open: true };
  textsBeforeOpening = new WeakSet(textsNearby().map((node) => parentOf(node) ?? node));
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
  if (marked.length || dom.getAttribute(trigger, "aria-expanded") !== "true") return marked;
  // A virtual list keeps a hidden one for screen readers, beside the rows that it draws.
  const popup = closest(
    lists[1] ?? null,
    (each) => /absolute|fixed/.test(getComputedStyle(each).position) && !contains(each, trigger),
  );
  return popup && isShown(popup) ? blocksOf(new Scan(popup, {}).texts) : [];
}

/** @param {Text[]} texts */
const blocksOf = (texts) =>
  texts.flatMap(
    (node) => closest(node, (each) => markedRole(each) || dom.role(each) || !flowsInline(getComputedStyle(each))) ?? [],
  );

/** @param {Element} trigger */
function shownOptions(trigger) {
  const declared = declaredOptions(trigger);
  if (declared.length) return [...new Set(declared)];
  const fresh = textsNearby().filter(
    (node) =>
      !textsBeforeOpening.has(parentOf(node) ?? node) &&
      !closest(node, (each) => dom.matches(each, "[aria-live], [role=status], [role=alert]")),
  );
  const marked = fresh.flatMap((node) => closest(node, (each) => dom.matches(each, OPTION_ROLES)) ?? []);
  const plain = () => blocksOf(fresh).filter((each) => !contains(each, trigger) && !contains(trigger, each));
  return [...new Set(marked.length ? marked : plain())];
}

/** The control whose options are being looked for. Opening may relabel or replace it. @type {Element | undefined} */
let openTrigger;

/**
 * Look among the open dropdown's options for `text`.
 * @param {number} id
 * @param {string} text
 */
export function findOption(id, text) {
  openTrigger = entries.get(id)?.element.deref() ?? openTrigger;
  const options = openTrigger ? shownOptions(openTrigger) : [];
  const names = new Map(
    options.map((option) => [
      option,
      [
        markedRole(option) === "treeitem" ? nameOf(option, "treeitem") : squash(visibleText(option, LONGEST_NAME)),
        visibleText(option, LONGEST_NAME).split("\n")[0],
        markedRole(option) ? nameOf(option, markedRole(option)) : attribute(option, "aria-label"),
      ],
    ]),
  );
  disregard(options);
  // A suggestion often adds an aside to the words that were typed: "Oslo (OSL)".
  const found = matching(options, text, (option) =>
    (names.get(option) ?? []).concat(names.get(option)?.[0].replace(/ \(.*\)$/, "") ?? []),
  );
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
      chosen:
        dom.getAttribute(option, "aria-selected") === "true" &&
        dom.closest(option, "[aria-multiselectable=true]") !== null,
    })),
    choices: [...names.values()].map(([text, , name]) => text || name).filter(Boolean),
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
  const fixed = isTextInput(trigger) ? trigger.readOnly : markedRole(trigger) === "combobox";
  return {
    shown: fixed ? squash(`${valueOf(trigger)} ${visibleText(wrapperOf(trigger), 1000)}`) : null,
    chosen: [valueOf(trigger) ?? "", ...visibleText(wrapperOf(trigger), 1000).split("\n")],
    expanded: dom.getAttribute(trigger, "aria-expanded") === "true",
  };
});
