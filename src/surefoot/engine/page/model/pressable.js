// What takes a press, though its markup does not say so.

import { listensFor } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { floats, isRendered, parentOf, perElement, shadowOf, styleOf } from "../base/tree.js";
import { piecesOf } from "./pieces.js";
import { CONTROLS, declaredRole, FIELD_ROLES, markedRole, NATIVE_FIELDS, scrolls } from "./roles.js";
import { visibleText } from "./text.js";

/**
 * Whether an element with no role acts as a button: through a listener, a cursor, or by being draggable.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function actsAsButton(element, style) {
  if (element === document.body || element === document.documentElement || dom.localName(element) === "slot")
    return false;
  if (
    element instanceof HTMLLabelElement &&
    (element.control || element.htmlFor || dom.id(element) || standsByAField(element))
  )
    return false;
  const parent = parentOf(element);
  const invites = /^(pointer|grab|move)$/.test(style.cursor) && (!parent || styleOf(parent).cursor !== style.cursor);
  const focusable =
    dom.getAttribute(element, "tabindex") === "0" &&
    /^(columnheader|img|)$/.test(declaredRole(element)) &&
    !dom.matches(element, "main, nav, aside, header, footer") &&
    !scrolls(element, style);
  const offered = invites || dom.getAttribute(element, "draggable") === "true";
  if (!offered && !focusable && !listensFor(element, "press")) return false;
  if (holdsOpenMenu(element)) return false;
  const inner = [dom.querySelector(element, CONTROLS), shadowOf(element)?.querySelector(CONTROLS)].filter(
    (each) => !!each,
  );
  // A wrapper says nothing that the control inside it does not say; a clickable row or card does.
  if (inner.length)
    return (
      offered &&
      !shadowOf(element) &&
      !inner.some((each) => FIELD_ROLES.has(markedRole(each))) &&
      piecesOf(element, true).length > 0 &&
      squash(dom.textContent(element) ?? "") !== squash(dom.textContent(inner[0]) ?? "")
    );
  const bar =
    dom.childElementCount(element) > 1 &&
    !listensFor(element, "press") &&
    [...dom.children(element)].slice(0, 2).every((child) => listensFor(child, "press"));
  if (offered || dom.hasAttribute(element, "onclick")) return !bar;
  // Grids listen on every cell, and a listener on a container of many things is there for its children.
  if (dom.matches(element, "td, [role=cell], [role=gridcell]")) return false;
  const text = visibleText(element, 200);
  if (!text)
    return (
      (dom.clientWidth(element) < 100 && dom.clientHeight(element) < 100) ||
      dom.matches(element, "img, canvas, [aria-label], [title]")
    );
  return (
    text.length < 200 &&
    (dom.localName(element) === "tr" || (text.split("\n").length < 3 && !dom.querySelector(element, "li, tr")))
  );
}

/** Its items are the controls, and their words are not its name. @param {Element} element */
const holdsOpenMenu = (element) =>
  [...dom.children(element)].some(
    (each) =>
      dom.localName(each) === "ul" &&
      floats(each) &&
      isRendered(each) &&
      listensFor(dom.firstElementChild(each) ?? each, "press"),
  );

/** @param {Element} label */
const standsByAField = (label) =>
  [dom.previousElementSibling(label), dom.nextElementSibling(label)].some(
    (each) => each && (dom.matches(each, NATIVE_FIELDS) || dom.querySelector(each, NATIVE_FIELDS)),
  );

/** "button" for whatever takes a press and declares nothing more. */
export const roleByMarkup = perElement(
  (element) => markedRole(element) || (actsAsButton(element, styleOf(element)) ? "button" : ""),
);
