// What a caller may have meant, when nothing has the name that it gave.

import { bare, fold } from "../base/folding.js";
import { viewportBox } from "../base/geometry.js";
import { Scan } from "../model/scan.js";
import { sayingWords, SUITS } from "./name_match.js";
/** @import { Seen } from "../model/lines.js" */

/** A search of a large document sees only where its words are, and a slip in them is what is looked for. @param {Scan} scan */
export const controlsInSight = (scan) =>
  scan.options.enters
    ? new Scan(document.documentElement, { window: viewportBox(), backdrop: scan.options.backdrop }).controls
    : [];

/** @param {string} text */
function pairsIn(text) {
  const letters = `^${fold(text).replace(/[^\p{L}\d]/gu, "")}$`;
  return new Set([...letters].slice(1).map((_, at) => letters.slice(at, at + 2)));
}

/**
 * The controls whose names are most like `name`, by their words or their spelling. Failing those, any that suit the op.
 * @param {Seen[]} controls @param {string} name @param {string | null} suits
 */
export function nearMisses(controls, name, suits) {
  const words = bare(name)
    .split(" ")
    .filter((word) => word.length > 2)
    .map((word) => sayingWords(word, false));
  const pairs = pairsIn(name);
  const suited = (/** @type {Seen} */ each) => Boolean(suits && SUITS[suits](each));
  const scored = [...new Map(controls.map((each) => [each.element, each])).values()].slice(0, 2000).map((each) => {
    const own = pairsIn(each.name);
    const spelling = (2 * [...own].filter((pair) => pairs.has(pair)).length) / (own.size + pairs.size || 1);
    const likeness = words.filter((says) => says(each)).length + (spelling >= 0.4 ? spelling : 0);
    return { each, score: likeness && likeness + Number(suited(each)) / 2 };
  });
  const alike = scored.filter(({ score }) => score).sort((a, b) => b.score - a.score);
  const offered = alike.length || suits === "clickable" ? alike : scored.filter(({ each }) => suited(each));
  return offered.slice(0, 5).map(({ each }) => each);
}
