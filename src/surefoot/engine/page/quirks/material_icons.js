// Material's icons are words that a font draws as pictures. Where that font has not loaded, only the class says so.

import * as dom from "../base/dom.js";

/** @param {Element} element */
export const isMaterialIcon = (element) => /\bmaterial-(icons|symbols)/.test(dom.getAttribute(element, "class") ?? "");

/** The marks that its words draw. @type {Record<string, string>} */
export const MATERIAL_MARKS = {
  check: "✓",
  done: "✓",
  check_box: "☑",
  check_box_outline_blank: "☐",
  indeterminate_check_box: "⊟",
  expand_more: "▾",
  expand_less: "▴",
  arrow_drop_down: "▾",
  arrow_drop_up: "▴",
  keyboard_arrow_down: "▾",
  keyboard_arrow_up: "▴",
  unfold_more: "▾",
};
