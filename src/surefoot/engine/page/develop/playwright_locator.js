// The locator that a person would write for an element, taken only where it can match no other.

import * as dom from "../base/dom.js";
import { fold, squash } from "../base/folding.js";
import { frameAt } from "../base/frames.js";
import { closest, contains, parentOf, queryAll } from "../base/tree.js";
import { accessibleName } from "../model/names.js";
import { ownText } from "../model/pieces.js";
import { CONTROLS, labelsOf, markedRole } from "../model/roles.js";
import { attribute } from "../model/text.js";
import { onElement } from "../target/refs.js";

/** @typedef {[string, string, object]} Call */

const HEADINGS = "h1, h2, h3, h4, h5, h6";
const SCOPES = "tr, li, article, section, form, fieldset, dialog, nav, [role=row], [role=listitem], [role=dialog]";
/** Those that the view gives just as ARIA does. */
const ROLES =
  /^(button|link|checkbox|radio|switch|tab|menuitem|option|textbox|searchbox|combobox|slider|spinbutton|heading)$/;

const everywhere = (/** @type {string} */ selector) => queryAll(selector, document.documentElement);
const quoted = (/** @type {string} */ text) => `"${text.replace(/["\\]/g, "\\$&").replace(/\n/g, "\\a ")}"`;
const roleOf = (/** @type {Element} */ element) => (dom.matches(element, HEADINGS) ? "heading" : markedRole(element));

/** Each way to name an element, with all the elements that it may match. @param {Element} element @returns {[Call, Element[]][]} */
function waysTo(element) {
  /** @type {[Call, Element[]][]} */
  const ways = [];
  const role = roleOf(element);
  const name = accessibleName(element, role);
  const differs = dom.matches(
    element,
    "a:not([href], [role]), summary, [type=password], [type=file], [contenteditable]:not([role]), select:is([multiple], [size])",
  );
  const written = [element, ...labelsOf(element)].some((each) =>
    [dom.textContent(each) ?? "", ...["aria-label", "placeholder", "value"].map((key) => attribute(each, key))].some(
      (text) => text.replace(/\s+/g, " ").trim() === name,
    ),
  );
  if (ROLES.test(role) && name && written && !differs && !dom.closest(element, "[aria-hidden=true]")) {
    const alike = everywhere(`${CONTROLS}, ${HEADINGS}`).filter(
      (each) => roleOf(each) === role && accessibleName(each, role) === name,
    );
    ways.push([["get_by_role", role, { name, exact: true }], alike]);
  }
  const testId = dom.getAttribute(element, "data-testid");
  if (testId) ways.push([["get_by_test_id", testId, {}], everywhere(`[data-testid=${quoted(testId)}]`)]);
  const text =
    dom.childElementCount(element) || role ? "" : (dom.textContent(element) ?? "").replace(/\s+/g, " ").trim();
  if (text && text.length <= 60) {
    const alike = everywhere("body *").filter(
      (each) => !contains(each, element) && squash(dom.textContent(each) ?? "") === squash(text),
    );
    ways.push([
      ["get_by_text", text, { exact: true }],
      [element, ...alike],
    ]);
  }
  return [
    ...ways,
    ...selectorsOf(element).map((css) => /** @type {[Call, Element[]]} */ ([["locator", css, {}], everywhere(css)])),
  ];
}

/** @param {Element} element */
function selectorsOf(element) {
  const [tag, id] = [CSS.escape(dom.localName(element)), attribute(element, "id")];
  const byAttribute = ["name", "title"]
    .filter((key) => attribute(element, key))
    .map((key) => `${tag}[${key}=${quoted(dom.getAttribute(element, key) ?? "")}]`);
  const byClass = [...dom.classList(element)]
    .filter((each) => /^[a-z][a-z_-]+$/i.test(each))
    .slice(0, 3)
    .map((each) => `${tag}.${each}`);
  return [...(/^[a-z][a-z_-]+\d?$/i.test(id) ? [`#${id}`] : []), ...byAttribute, ...byClass];
}

/** By its place, from the nearest element that has a selector of its own. @param {Element} element @returns {string} */
function pathTo(element) {
  const parent = parentOf(element);
  const own = selectorsOf(element).find((css) => everywhere(css).length === 1);
  if (own || !parent) return own ?? ":root";
  let nth = 1;
  for (let at = dom.previousElementSibling(element); at; at = dom.previousElementSibling(at)) nth++;
  return `${pathTo(parent)} > ${CSS.escape(dom.localName(element))}:nth-child(${nth})`;
}

/** The row, card or section around an element, by words that no other of its kind has. @param {Element} scope @returns {Call | undefined} */
function scopeCall(scope) {
  const [first] = dom.classList(scope);
  const css = CSS.escape(dom.localName(scope)) + (first && !dom.matches(scope, SCOPES) ? `.${CSS.escape(first)}` : "");
  const others = everywhere(css)
    .filter((each) => each !== scope)
    .map((each) => fold(dom.textContent(each) ?? ""));
  const own = fold(dom.textContent(scope) ?? "");
  const words = ownText(scope)
    .slice(0, 8)
    .find(
      (text) => text.length <= 60 && own.includes(fold(text)) && !others.some((other) => other.includes(fold(text))),
    );
  return words === undefined ? undefined : ["locator", css, { has_text: words }];
}

export const locator = onElement((/** @type {Element} */ element) => {
  const ways = waysTo(element).filter(([, matches]) => matches.includes(element));
  /** @type {Call[] | undefined} */
  let found;
  for (const [call, matches] of ways) {
    if (matches.length === 1) return [call];
    const rivals = matches.filter((each) => each !== element);
    closest(element, (each) => {
      if (rivals.some((rival) => contains(each, rival))) return true;
      const scope =
        each !== element && !found && (dom.matches(each, SCOPES) || dom.classList(each).length) && scopeCall(each);
      if (scope) found = [scope, call];
      return false;
    });
  }
  return found ?? [["locator", pathTo(element), {}]];
});

export const frameSelector = (/** @type {number} */ index) => pathTo(frameAt(index));
