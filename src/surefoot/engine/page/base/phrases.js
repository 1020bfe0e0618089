// When a page says a check's text. Exported tests carry these definitions too, so they have no backquote.

import { asTyped, squash } from "./folding.js";

/** Stands where two things are drawn apart, and the markup may have no space. */
export const SEAM = "\u0001";

/** A space that groups a number's digits. */
const GROUP = "\u0002";

const SPACED_GROUP = /(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))/g;

/** Writing that has no spaces between its words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;

/** The un- of Chinese and Japanese, which the browser's dictionary often takes for a word of its own. */
const NEGATING = /[未不非無无没沒]/;

/** How many characters on each side tell whether a place is inside a word or a number. */
const CONTEXT = 30;

/** Narrower than a space, and wider than kerning. In pixels. */
const GAP = 2;

const asPattern = (/** @type {string} */ text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** @param {string} before @param {string} after */
const splitsNumber = (before, after) =>
  (/\p{Nd}$/u.test(before) && /^[.,'٫٬\u0002]?\p{Nd}/u.test(after)) ||
  (/\p{Nd}[.,'٫٬]$/u.test(before) && /^\p{Nd}/u.test(after)) ||
  (/\u0002$/.test(before) && /^\d/.test(after));

/** @param {string} before @param {string} after */
const dropsSign = (before, after) =>
  /(?<![\p{L}\p{N}%)-])(?:[-−]\p{Sc}?\.?|(?<![^\s\p{Sc}])\.)$/u.test(before) && /^\p{Sc}?\p{Nd}/u.test(after);

/** @param {string} before @param {string} after */
function splitsWord(before, after) {
  const [, last, link] = /([\p{L}\p{N}])\p{M}*([-‐_]?)$/u.exec(before) ?? [];
  const [first] = /^[\p{L}\p{M}\p{N}]/u.exec(after) ?? [];
  if (!last || !first) return false;
  if (/\p{M}/u.test(first)) return true;
  if (!UNSPACED.test(last) && !UNSPACED.test(first)) return !link || /^\p{L}+$/u.test(last + first);
  if (link || !UNSPACED.test(last) || !UNSPACED.test(first)) return false;
  const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(before + after);
  return NEGATING.test(last) || words.containing(before.length)?.index !== before.length;
}

/** @param {Text} one @param {Text} next */
function drawnApart(one, next) {
  const boxesOf = (/** @type {Text} */ node) => {
    const range = new Range();
    range.selectNodeContents(node);
    return [...range.getClientRects()];
  };
  const [a, b] = [boxesOf(one).at(-1), boxesOf(next)[0]];
  if (!a || !b) return true;
  const offTheLine = Math.abs(a.bottom - b.bottom) > Math.min(a.height, b.height) / 3;
  return offTheLine || Math.max(b.left - a.right, a.left - b.right) >= GAP;
}

/**
 * In lower case, and with what only the nodes tell: which spaces group digits, and where the edges of a phrase are
 * drawn apart from their neighbours.
 * @param {string} shown @param {string} phrase @param {Text[]} nodes
 */
function asDrawn(shown, phrase, nodes) {
  const edges = squash(phrase).toLowerCase();
  /** @type {Map<string, string>} */
  const drawn = new Map();
  const pieces = nodes.map((node, index) => {
    const [before, own] = [nodes[index - 1]?.data.slice(-CONTEXT).toLowerCase() ?? "", node.data.toLowerCase()];
    for (const [number] of own.matchAll(/\d+(?:[\u00a0\u2009\u202f]\d{3})+/g)) drawn.set(squash(number), number);
    const [tail, head] = [/\S+$/.exec(before)?.[0], /^\S+/.exec(own)?.[0]];
    const atEdge = tail && head && (edges.startsWith(head[0]) || edges.endsWith(tail.slice(-1)));
    if (!atEdge || !drawnApart(nodes[index - 1], node)) return own;
    drawn.set(tail + head, tail + SEAM + head);
    return SEAM + own;
  });
  // What also stands somewhere in one piece cannot be told from that.
  const whole = pieces.join("");
  const marks = [...drawn].filter(([plain]) => !whole.includes(plain));
  return marks.reduce((text, [plain, marked]) => text.split(plain).join(marked), shown.toLowerCase());
}

/**
 * How some text holds a phrase, in any case and across lines and cells. It is only a part if it begins inside a word
 * or a number, or ends inside a number: "Paid" in "Unpaid", or "12" in "12.50". "Save" is whole in "Saved".
 * @param {string} shown
 * @param {string} phrase
 * @param {Text[]} [nodes] Those that the text came from, in order.
 * @returns {"whole" | "part" | null}
 */
export function holding(shown, phrase, nodes = []) {
  const words = squash(asTyped(phrase.toLowerCase()).replaceAll(" | ", " ")).split(" ");
  const letters = words.map((word) => [...word].map(asPattern).join(SEAM + "*"));
  const pattern = new RegExp(letters.join("[\\s|" + SEAM + GROUP + "]+"), "giu");
  if (!pattern.test(asTyped(squash(shown.toLowerCase())))) return null;
  const marked = asDrawn(shown, phrase, nodes).replace(SPACED_GROUP, GROUP);
  const text = asTyped(squash(marked.replace(/[²³¹⁰-⁹]+/g, SEAM + "$&" + SEAM)));
  const around = (/** @type {number} */ at) =>
    /** @type {const} */ ([text.slice(Math.max(0, at - CONTEXT), at), text.slice(at, at + CONTEXT)]);
  pattern.lastIndex = 0;
  for (let found; (found = pattern.exec(text));) {
    const [start, end] = [around(found.index), around(found.index + found[0].length)];
    if (!(splitsWord(...start) || splitsNumber(...start) || dropsSign(...start) || splitsNumber(...end)))
      return "whole";
    pattern.lastIndex = found.index + ([...found[0]][0] ?? " ").length;
  }
  return "part";
}
