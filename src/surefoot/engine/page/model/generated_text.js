// The text that a style sheet draws before or after an element, such as a minus or a status.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { allRoots } from "../base/shadow_roots.js";
import { forThisPass } from "../base/tree.js";

const PSEUDO = /::?(before|after)$/;
/** Bullets, separators and quotation marks say nothing. */
const TELLING = /[\p{L}\p{N}\p{Sc}%✓✔✗✘]|^\s*[-−–+]\s*$/u;
const BRACKET = /^[()]$/;

/** What `::before` or `::after` spells out. @param {Element} element @param {string} pseudo */
export function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  // An unseen copy in bold keeps a tab from growing when it is chosen.
  if (style.content === "none" || style.visibility !== "visible" || style.display === "none") return "";
  const isTooltip = style.position === "absolute" && dom.matches(element, ":hover");
  if (isTooltip || style.opacity === "0" || style.fontSize === "0px" || style.content.includes("counter")) return "";
  const strings = style.content
    .split('" / "')
    .at(-1)
    ?.replace(/url\(".*?"\)/g, "")
    .match(/"((?:[^"\\]|\\.)*)"/g);
  const unquoted = (/** @type {string} */ text) =>
    text
      .slice(1, -1)
      .replace(/\\[0-9a-f]+ ?/g, " ")
      .replace(/\\(.)/g, "$1");
  return /^[^,]*(icon|symbols)/i.test(style.fontFamily) ? "" : (strings?.map(unquoted).join("") ?? "");
}

/** @type {WeakMap<CSSStyleSheet, {length: number, selectors: string[]}>} */
const knownSheets = new WeakMap();

/** The selectors of the elements for which some rules may generate words. @param {CSSRuleList} rules @returns {string[]} */
const selectorsIn = (rules) =>
  [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsOf(rule.styleSheet) : [];
    const inner =
      "cssRules" in rule && !(rule instanceof CSSKeyframesRule) && /** @type {CSSRuleList} */ (rule.cssRules);
    const nested = inner && inner.length ? selectorsIn(inner) : [];
    if (!(rule instanceof CSSStyleRule) || !/:(before|after)/.test(rule.selectorText)) return nested;
    const content = rule.style.content.replace(/^(none|normal|url\(.*\))$|"/g, "");
    if (!squash(content)) return nested;
    const own = rule.selectorText.includes("&") ? ["*"] : rule.selectorText.split(/,\s*(?![^(]*\))/);
    return [...nested, ...own.map((each) => each.replace(PSEUDO, "").replace(/(^|\s)$/, "$1*"))];
  });

/** @param {CSSStyleSheet} sheet */
function selectorsOf(sheet) {
  try {
    const { length } = sheet.cssRules;
    if (knownSheets.get(sheet)?.length !== length)
      knownSheets.set(sheet, { length, selectors: selectorsIn(sheet.cssRules) });
    return knownSheets.get(sheet)?.selectors ?? [];
  } catch (error) {
    // Another origin's rules cannot be read, so each of the smallest elements is asked.
    if (error instanceof DOMException) return /font/i.test(sheet.href ?? "") ? [] : [":not(:has(> * + *))"];
    throw error;
  }
}

/** Asking each element for its `::before` would cost half as much again as the rest of a walk. */
const suspects = forThisPass(() => {
  const found = allRoots().flatMap((root) => {
    const selectors = new Set([...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsOf));
    return selectors.size ? [`:is(${[...selectors]})`] : [];
  });
  return [...new Set(found)].join();
});

/** @param {Element} element */
export const mayGenerate = (element) => suspects() !== "" && dom.matches(element, suspects());

/** What is drawn before and after an element's own content, where that tells something. @param {Element} element */
export function wordsAround(element) {
  if (!mayGenerate(element)) return null;
  const amount = /^\s*\p{Sc}?\d/u.test(dom.textContent(element) || (dom.textContent(dom.nextSibling(element)) ?? ""));
  const telling = (/** @type {string} */ text) =>
    TELLING.test(text) && (amount || /[^-−–+\s]/.test(text)) ? text : amount && BRACKET.test(text) ? text : "";
  const [before, after] = ["::before", "::after"].map((pseudo) => {
    const text = telling(generatedText(element, pseudo));
    return text && getComputedStyle(element, pseudo).display !== "inline" && /\p{L}/u.test(text) ? ` ${text} ` : text;
  });
  return before || after ? { before, after } : null;
}
