// Scanning only the parts of the document that may hold some words.

import * as dom from "../base/dom.js";
import { fold } from "../base/folding.js";
import { allRoots, queryKnown, withTag } from "../base/shadow_roots.js";
import { closest, flowsInline, hasMoreChildren, parentOf, styleOf } from "../base/tree.js";
import { CONTROLS, NATIVE_FIELDS } from "./roles.js";
import { Scan } from "./scan.js";
import { visibleText } from "./text.js";

export const LARGE_DOCUMENT = 2500;
const MANY_FIELDS = 300;
const SMALL_BLOCK = 60;
/** Of a long phrase, only so many of the longest words are looked for. */
const MOST_WORDS = 4;
const NAMING_ATTRIBUTES = ["aria-label", "title", "placeholder", "alt", "value", "name", "id", "data-testid"];

/**
 * Scan the parts of the document where any of `texts` may be, so that a search costs little more than reading its text.
 * @param {string | string[]} texts
 * @param {Element} [root]
 * @param {Element | null} [backdrop]
 * @param {number} [most] Look at only so many of the places. The scan's `partial` then says whether there are more.
 * @param {number} [large] From how many elements on a document is not simply walked whole.
 */
export function scanFor(
  texts,
  root = document.documentElement,
  backdrop = null,
  most = Infinity,
  large = LARGE_DOCUMENT,
) {
  const phrases = [texts].flat().map((text) => fold(text).match(/[\p{L}\d]+/gu) ?? []);
  if (phrases.some((words) => !words.length) || document.getElementsByTagName("*").length < large)
    return new Scan(root, { backdrop });
  const holders = holdersOfWords(
    phrases.flatMap((words) => words.toSorted((a, b) => b.length - a.length).slice(0, MOST_WORDS)),
  );
  // Whatever holds a phrase holds each of its words, so the rarest is enough.
  const rarest = phrases.flatMap(
    (words) =>
      words
        .map((word) => holders.get(word) ?? [])
        .filter((each) => each.length)
        .sort((a, b) => a.length - b.length)[0] ?? [],
  );
  const first = rarest.slice(0, most);
  const seeds = [...first, ...first.slice(0, 20).map(blockAround), ...withTag("iframe"), ...controlsNamedBy(first)];
  const zones = new Set(
    seeds.map(
      (seed) =>
        dom.closest(seed, "tr, [role=row]") ??
        closest(dom.closest(seed, CONTROLS) ?? seed, (each) => !flowsInline(styleOf(each))) ??
        seed,
    ),
  );
  const paths = new Set();
  for (const zone of zones) closest(zone, (each) => paths.has(each) || !paths.add(each));
  /** @param {Element} element */
  const enters = (element) => {
    const parent = parentOf(element);
    if (parent && zones.has(parent) && (!hasMoreChildren(parent, 200) || flowsInline(styleOf(element))))
      zones.add(element);
    return zones.has(element) || paths.has(element);
  };
  return new Scan(root, { enters, backdrop, partial: first.length < rarest.length });
}

/** The small block that some words stand in, with whatever they may be the drawn label of. @param {Element} holder */
function blockAround(holder) {
  let [block, depth] = [holder, 0];
  for (let outer; depth++ < 4 && (outer = parentOf(block)) && !dom.getElementsByTagName(outer, "*").item(SMALL_BLOCK);)
    block = outer;
  return block;
}

/** For each word, the elements that have it in their own text or in an attribute that may name them. @param {string[]} words */
export function holdersOfWords(words) {
  const holders = new Map(
    [...new Set(words)].map((word) => {
      const naming = NAMING_ATTRIBUTES.map((name) => `[${name}*="${word}" i]`);
      return [word, queryKnown(`${naming}, i[class*="${word}" i]`)];
    }),
  );
  for (const each of allRoots()) {
    const walker = document.createTreeWalker(each, NodeFilter.SHOW_TEXT);
    for (let node; (node = /** @type {Text} */ (walker.nextNode()));) {
      const text = node.data.normalize("NFKC").toLowerCase();
      for (const [word, found] of holders) {
        const parent = text.includes(word) && parentOf(node);
        if (parent) found.push(parent);
      }
    }
  }
  return holders;
}

/** The controls that may take their names from these elements: by a label, an id, a column, or by standing near. @param {Element[]} holders */
function controlsNamedBy(holders) {
  const all = queryKnown(`${NATIVE_FIELDS}, [aria-labelledby]`);
  if (all.length < MANY_FIELDS) return all;
  const ids = new Set();
  const near = new Set();
  for (const holder of holders) {
    let depth = 0;
    closest(holder, (each) => {
      ids.add(dom.id(each)).add(each instanceof HTMLLabelElement && each.htmlFor);
      const small = !dom.getElementsByTagName(each, "*").item(SMALL_BLOCK);
      if (small) near.add(each);
      return !small || ++depth > 3;
    });
    near.add(dom.nextElementSibling(holder)).add(dom.closest(dom.closest(holder, "thead, th[scope=col]"), "table"));
  }
  ids.delete("");
  const named = (/** @type {Element} */ control) =>
    ids.has(dom.id(control)) ||
    dom
      .getAttribute(control, "aria-labelledby")
      ?.split(" ")
      .some((id) => ids.has(id));
  const beside = [...near].flatMap((each) => (each ? [each, ...dom.querySelectorAll(each, NATIVE_FIELDS)] : []));
  return [...all.filter(named), ...beside.filter((each) => dom.matches(each, NATIVE_FIELDS))];
}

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
  const isControl = new Set(controls);
  const holders = holdersOfText(scan, name, fold).filter((holder) => !closest(holder, (each) => isControl.has(each)));
  return [...new Set([...controls, ...holders])];
}
