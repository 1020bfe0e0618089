// What kind of control an element is: as its markup declares, or else as it is drawn.

import { listensFor } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { isBoxed } from "../base/paint.js";
import { closest, hasMoreChildren, parentOf, styleOf } from "../base/tree.js";
import { CARET, hasCaret, toggleOf, waitingOptions } from "./drawn_controls.js";
import { glyphOf } from "./icons.js";
import { drawnLabel } from "./labels.js";
import { titleOf } from "./pieces.js";
import { roleByMarkup } from "./pressable.js";
import { labelsOf, markedRole } from "./roles.js";
import { placeInTable } from "./table_names.js";
/** @import { Label } from "./labels.js" */

/** With one of these, a button has said what it is. */
const DECLARED = "[role], [aria-pressed], [aria-checked], [aria-haspopup], [aria-expanded], [aria-labelledby]";

/** The switch or box that an element is drawn as, if it has declared no state. @param {Element} element */
export function drawnToggle(element) {
  const isPlainButton = dom.localName(element) === "button" && !dom.matches(element, DECLARED);
  if (markedRole(element) && !isPlainButton) return null;
  // In a row that is pressed as a whole, its box has only the row's cursor.
  const pressed = isPlainButton || styleOf(element).cursor === "pointer" || listensFor(element, "press");
  return pressed ? toggleOf(element) : null;
}

/** A box with a caret and a label shows a value that was chosen. Without a label it is the button of a menu. @param {Element} element */
function isDropdown(element) {
  if (dom.matches(element, `${DECLARED}, [aria-label], input, summary`)) return false;
  const [parent, { width, height }] = [parentOf(element) ?? element, dom.getBoundingClientRect(element)];
  if (width <= 40 || height > 72 || hasMoreChildren(element, 5)) return false;
  // Its caret and its frame may be drawn by a wrapper that it nearly fills.
  const wrapped = width > 60 && dom.getBoundingClientRect(parent).width < width + 50 && !hasMoreChildren(parent, 4);
  const skins = [element, dom.firstElementChild(element), ...(wrapped ? [parent, ...dom.children(parent)] : [])];
  const [boxed, options] = [skins.some((each) => each && isBoxed(styleOf(each))), waitingOptions(element)];
  if ((!boxed && !options.length) || !(hasCaret(element) || (wrapped && hasCaret(parent)))) return false;
  const value = squash(titleOf(element)?.text.replace(CARET, ""));
  if (boxed && options.includes(value) && placeInTable(element).length) return true;
  if (labelsOf(element).length) return true;
  const label = drawnLabel(element, "combobox");
  return label?.sure && (options.includes(value) || !isFellow(label, element));
}

/** Whether the label is only the item before it in a menu or an accordion. @param {Label} label @param {Element} element */
function isFellow({ nodes }, element) {
  const kindOf = (/** @type {Element} */ each) => `${dom.localName(each)}.${dom.classList(each)[0]}`;
  const pressed = closest(nodes[0], (each) => roleByMarkup(each));
  return (
    pressed !== null && kindOf(pressed) === kindOf(element) && (dom.classList(pressed).length > 0 || hasCaret(pressed))
  );
}

/** @param {Element} element @param {CSSStyleDeclaration} [style] @param {boolean} [togglesOnly] In a control, little else counts. */
export function roleOf(element, style = styleOf(element), togglesOnly = false) {
  const role = togglesOnly ? markedRole(element) : roleByMarkup(element);
  if (
    role
      ? role !== "button"
      : style.cursor !== "pointer" || /\p{L}{4}/u.test(dom.firstElementChild(element) ? "" : glyphOf(element))
  )
    return role;
  return drawnToggle(element)?.role ?? (role && isDropdown(element) ? "combobox" : role);
}
