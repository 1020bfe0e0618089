// Scanning only the parts of the document that may hold some words.

import * as dom from "./dom.js";
import { CONTROLS, NATIVE_FIELDS } from "./roles.js";
import { Scan } from "./scan.js";
import { allRoots, queryKnown } from "./shadow_roots.js";
import { fold, visibleText } from "./text.js";
import { closest, contains, flowsInline, parentOf } from "./tree.js";

/** Smaller documents are simply walked whole. */
const LARGE_DOCUMENT = 2500;
const NAMING_ATTRIBUTES = ["aria-label", "title", "placeholder", "alt", "value", "name", "id", "data-testid"];

/**
 * Scan the parts of the document where any of `texts` may be, so that a search costs little more than reading its text.
 * @param {string | string[]} texts
 * @param {Element} [root]
 * @param {Element | null} [backdrop]
 */
export function scanFor(texts, root = document.documentElement, backdrop = null) {
  const words = [texts].flat().map(longestWord);
  if (words.includes("") || document.getElementsByTagName("*").length < LARGE_DOCUMENT)
    return new Scan(root, { backdrop });
  const naming = words.map(
    (word) => `${NAMING_ATTRIBUTES.map((name) => `[${name}*="${word}" i]`)}, i[class*="${word}" i]`,
  );
  const seeds = queryKnown(`${naming}, iframe, ${NATIVE_FIELDS}, [aria-labelledby]`);
  for (const each of allRoots()) {
    const walker = document.createTreeWalker(each, NodeFilter.SHOW_TEXT);
    for (let node; (node = /** @type {Text} */ (walker.nextNode()));) {
      const text = node.data.normalize("NFKC").toLowerCase();
      const parent = words.some((word) => text.includes(word)) && parentOf(node);
      if (parent) seeds.push(parent);
    }
  }
  const zones = new Set(
    seeds.map(
      (seed) =>
        dom.closest(seed, "tr, [role=row]") ??
        closest(dom.closest(seed, CONTROLS) ?? seed, (each) => !flowsInline(getComputedStyle(each))) ??
        seed,
    ),
  );
  const paths = new Set();
  for (const zone of zones) closest(zone, (each) => paths.has(each) || !paths.add(each));
  /** @param {Element} element */
  const enters = (element) => {
    const parent = parentOf(element);
    if (parent && zones.has(parent) && (dom.childElementCount(parent) < 200 || flowsInline(getComputedStyle(element))))
      zones.add(element);
    return zones.has(element) || paths.has(element);
  };
  return new Scan(root, { enters, backdrop });
}

/** @param {string} text */
const longestWord = (text) =>
  (fold(text).match(/[\p{L}\d]+/gu) ?? []).reduce((a, b) => (b.length > a.length ? b : a), "");

/**
 * The innermost elements whose whole visible text is `text`, once both are put through `normal`.
 * @param {Scan} scan
 * @param {string} text
 * @param {(text: string) => string} normal
 */
export function holdersOfText(scan, text, normal) {
  const wanted = normal(text);
  if (!wanted) return [];
  /** @type {Set<Element>} */
  const found = new Set();
  for (const node of scan.texts) {
    const piece = normal(node.data);
    if (!piece || !wanted.includes(piece)) continue;
    const holder = closest(
      node,
      (element) => normal(visibleText(element, 2 * text.length + 20)).length >= wanted.length,
    );
    if (holder && (piece === wanted || normal(visibleText(holder, 2 * text.length + 20)) === wanted)) found.add(holder);
  }
  return [...found];
}

/** Everything that might be called `name`: the controls, and whatever holds just that text. @param {string} name */
export function named(name) {
  const scan = scanFor(name);
  const controls = scan.controls.map(({ element }) => element);
  return [
    ...new Set([
      ...controls,
      ...holdersOfText(scan, name, fold).filter((holder) => !controls.some((control) => contains(control, holder))),
    ]),
  ];
}
