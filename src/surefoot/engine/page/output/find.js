// Finding lines by their words, anywhere in the document.

import * as dom from "../base/dom.js";
import { fold, squash } from "../base/folding.js";
import { frameIndex } from "../base/frames.js";
import { queryKnown } from "../base/shadow_roots.js";
import { parentOf } from "../base/tree.js";
import { isSeen } from "../model/lines.js";
import { headingBefore } from "../model/names.js";
import { surveyLayers } from "../model/overlays.js";
import { CONTROL_ROLES } from "../model/roles.js";
import { Scan } from "../model/scan.js";
import { scanFor } from "../model/search.js";
import { isConcealed, valueOf } from "../model/states.js";
import { literally, STRUCK } from "../model/text.js";
import { resolve } from "../target/refs.js";
import { regionAround } from "../target/regions.js";
import { alarmElements, LONGEST_NOTICE } from "./notices.js";
import { exportLines } from "./view.js";
/** @import { Line, Part } from "../model/lines.js" */

const MATCH_CONTEXT = 100;

/** @param {Part} part */
const wordsOf = (part) =>
  typeof part === "string"
    ? part.replaceAll(STRUCK, "")
    : isSeen(part)
      ? `${part.name} ${isConcealed(part.element) ? "" : (valueOf(part.element) ?? "")}`
      : "";

/** Some words to look for. Those that are roles, as in "Save button", may stand for a control of that role. */
class Phrase {
  /** @param {string} given */
  constructor(given) {
    this.text = fold(given) || given;
    this.words = this.text.split(" ");
    this.written = this.words.filter((word) => !CONTROL_ROLES.has(word));
    this.whole = new RegExp(`(?<![\\p{L}\\d])${literally(this.text)}(?![\\p{L}\\d])`, "u");
  }

  /**
   * How well a line matches: 0 by a control's name, 1 by a heading or a row's first cell, 2 by whole words, 3 by a part
   * of a word that is over two letters long, 4 by scattered words.
   * @param {Line} line
   * @param {string[]} texts The words of each of its parts, folded.
   */
  rank(line, texts) {
    const text = squash(texts.join(" "));
    const controls = line.parts.filter(isSeen);
    if (text.replaceAll(" ", "").includes(this.words.join(""))) {
      if (controls.some(({ name }) => fold(name) === this.text)) return 0;
      if (line.kind !== "text" && fold(text.split("|")[0]) === this.text) return 1;
      return this.whole.test(text) ? 2 : /^[a-z]{1,2}$/.test(this.text) ? Infinity : 3;
    }
    return this.words.every((word) => text.includes(word) || controls.some(({ role }) => role === word)) ? 4 : Infinity;
  }
}

/**
 * For each phrase, the lines that hold it, best first.
 * @param {string[]} given
 * @param {number | null} within
 * @param {number} most
 * @param {boolean} alarms Whether to look for bad news too.
 */
export function find(given, within, most, alarms) {
  const scope = within === null ? document.documentElement : resolve(within);
  if (!(scope instanceof Element)) return scope ?? { matches: given.map(() => []), total: 0, frames: [] };
  const phrases = given.map((text) => new Phrase(text));
  const { modal, backdrop } = within === null ? surveyLayers() : {};
  const scan = scanFor(
    phrases.map(({ written }) => written.join(" ")),
    within === null ? scope : regionAround(scope),
    modal && backdrop,
  );
  const lines = scan.lines.filter(({ behind }) => !behind);
  const texts = lines.map((line) => line.parts.map((part) => fold(wordsOf(part))));
  const headings = queryKnown("h1, h2, h3, h4");
  const matched = new Set();
  let cut = 0;
  const matches = phrases.map((phrase) => {
    const ranked = lines
      .map((line, index) => ({ line, next: lines[index + 1], rank: phrase.rank(line, texts[index]) }))
      .filter(({ rank }) => rank < Infinity);
    for (const { line } of ranked) matched.add(line);
    const best = ranked.sort((a, b) => a.rank - b.rank).slice(0, most);
    const listed = new Set(best.flatMap(({ line }) => line.parts.filter(isSeen).map(({ element }) => element)));
    const exported = exportLines(
      best.map(({ line, next }) => around(withItsValue(line, next) ?? withItsControls(line, listed), phrase)),
    );
    cut += ranked.slice(most).filter(({ rank }) => rank <= Math.max(best[0].rank, 1)).length;
    return best.map(({ line, rank }, index) => ({
      line: exported[index],
      rank,
      under: line.kind === "heading" ? "" : headingBefore(line.holder, headings),
    }));
  });
  return {
    matches,
    total: matched.size,
    cut,
    alarms: alarms ? exportLines(alarmLines()) : [],
    frames: lines.flatMap((line) =>
      line.parts.flatMap((part) => (typeof part === "object" && !isSeen(part) ? [frameIndex(part.frame)] : [])),
    ),
  };
}

/** A label on a line of its own comes with what follows it. @param {Line} line @param {Line | undefined} next */
function withItsValue(line, next) {
  const isLabel = (/** @type {Line} */ { parts }) =>
    parts.length === 1 && typeof parts[0] === "string" && /:\s*$/.test(parts[0]);
  if (!isLabel(line)) return null;
  const follows =
    next &&
    !isLabel(next) &&
    next.kind !== "heading" &&
    next.parts.every((part) => typeof part === "string" || isSeen(part));
  return follows ? { ...line, parts: [...line.parts, ...next.parts] } : line;
}

/**
 * A match in a card comes with the card's controls, which is what the caller wants next.
 * @param {Line} line
 * @param {Set<Element>} listed The controls that stand in matches of their own.
 * @returns {Line}
 */
function withItsControls(line, listed) {
  if (line.parts.some(isSeen)) return line;
  for (
    let at = line.holder, depth = 0;
    depth < 3 && at !== document.body && (dom.textContent(at)?.length ?? 0) < 400;
    depth++
  ) {
    const controls = new Scan(at, {}).controls;
    if (controls.length > 4) break;
    if (controls.length)
      return { ...line, parts: [...line.parts, ...controls.filter(({ element }) => !listed.has(element))] };
    at = parentOf(at) ?? document.body;
  }
  return line;
}

/**
 * Cut a long line down to the surroundings of its match.
 * @param {Line} line
 * @param {Phrase} phrase
 * @returns {Line}
 */
function around(line, { text: phrase, written: [word = phrase] }) {
  const texts = line.parts.map((part) => (typeof part === "string" ? part : wordsOf(part)).toLowerCase());
  if (texts.join("").length < 3 * MATCH_CONTEXT) return line;
  const joined = texts.join(" ");
  const at = Math.max(0, joined.includes(phrase) ? joined.indexOf(phrase) : joined.indexOf(word));
  const [from, to] = [at - MATCH_CONTEXT, at + phrase.length + MATCH_CONTEXT];
  let end = -1;
  const parts = line.parts.flatMap((part, index) => {
    const start = end + 1;
    end = start + texts[index].length;
    if (end <= from || start >= to) return line.kind === "row" && isSeen(part) ? [part] : [];
    return [
      typeof part === "string"
        ? (start < from ? "…" : "") + part.slice(Math.max(0, from - start), to - start) + (end > to ? "…" : "")
        : part,
    ];
  });
  return { ...line, parts };
}

const alarmLines = () =>
  alarmElements()
    .flatMap((each) => new Scan(each, { limit: 2 * LONGEST_NOTICE }).lines)
    .filter((line) => line.parts.every((part) => typeof part === "string" || isSeen(part)));
