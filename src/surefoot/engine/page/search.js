// Finding lines by their words, anywhere in the document.

/** Smaller documents are simply walked whole. */
const LARGE_DOCUMENT = 2500;
const NAMING_ATTRIBUTES = ["aria-label", "title", "placeholder", "alt", "value", "name", "id", "data-testid"];
const MATCH_CONTEXT = 100;
/** With more text than this, what has "error" in its class is a part of the layout. */
const LONGEST_ERROR = 600;

/**
 * Scan the parts of the document where any of `texts` may be, so that a search costs little more than reading its text.
 * @param {string | string[]} texts
 * @param {Element} [root]
 * @param {Element | null} [backdrop]
 */
function scanFor(texts, root = document.documentElement, backdrop = null) {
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
        seed.closest("tr, [role=row]") ??
        closest(seed.closest(CONTROLS) ?? seed, (each) => !flowsInline(getComputedStyle(each))) ??
        seed,
    ),
  );
  const paths = new Set();
  for (const zone of zones) closest(zone, (each) => paths.has(each) || !paths.add(each));
  /** @param {Element} element */
  const enters = (element) => {
    const parent = parentOf(element);
    if (parent && zones.has(parent) && (parent.childElementCount < 200 || flowsInline(getComputedStyle(element))))
      zones.add(element);
    return zones.has(element) || paths.has(element);
  };
  return new Scan(root, { enters, backdrop });
}

/** @param {string} text */
const longestWord = (text) =>
  (fold(text).match(/[\p{L}\d]+/gu) ?? []).reduce((a, b) => (b.length > a.length ? b : a), "");

/** @param {Part} part */
const wordsOf = (part) =>
  typeof part === "string"
    ? part
    : isSeen(part)
      ? `${part.name} ${isMasked(part.element) ? "" : (valueOf(part.element) ?? "")}`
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
   * of a word, 4 by scattered words.
   * @param {Line} line
   * @param {string[]} texts The words of each of its parts, folded.
   */
  rank(line, texts) {
    const text = squash(texts.join(" "));
    const controls = line.parts.filter(isSeen);
    if (text.replaceAll(" ", "").includes(this.words.join(""))) {
      if (controls.some(({ name }) => fold(name) === this.text)) return 0;
      if (line.kind !== "text" && fold(text.split("|")[0]) === this.text) return 1;
      return this.whole.test(text) ? 2 : 3;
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
api.find = (given, within, most, alarms) => {
  const scope = within === null ? document.documentElement : resolve(within);
  if (!(scope instanceof Element)) return scope ?? { matches: given.map(() => []), total: 0, frames: [] };
  const phrases = given.map((text) => new Phrase(text));
  const { lines } = scanFor(
    phrases.map(({ written }) => written.join(" ")),
    within === null ? scope : regionAround(scope),
  );
  const texts = lines.map((line) => line.parts.map((part) => fold(wordsOf(part))));
  const headings = queryKnown("h1, h2, h3, h4");
  const matched = new Set();
  const matches = phrases.map((phrase) => {
    const ranked = lines
      .map((line, index) => ({ line, rank: phrase.rank(line, texts[index]) }))
      .filter(({ rank }) => rank < Infinity);
    for (const { line } of ranked) matched.add(line);
    const best = ranked.sort((a, b) => a.rank - b.rank).slice(0, most);
    const listed = new Set(best.flatMap(({ line }) => line.parts.filter(isSeen).map(({ element }) => element)));
    const exported = exportLines(best.map(({ line }) => around(withItsControls(line, listed), phrase)));
    return best.map(({ line, rank }, index) => ({
      line: exported[index],
      rank,
      under: line.kind === "heading" ? "" : headingBefore(line.holder, headings),
    }));
  });
  return {
    matches,
    total: matched.size,
    alarmed: alarms && api.showsAlarm(),
    frames: lines.flatMap((line) =>
      line.parts.flatMap((part) => (typeof part === "object" && !isSeen(part) ? [frameIndex(part.frame)] : [])),
    ),
  };
};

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
    depth < 3 && at !== document.body && (at.textContent?.length ?? 0) < 400;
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
  const texts = line.parts.map((part) => wordsOf(part).toLowerCase());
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

/** @param {Element} element @param {Element[]} headings */
function headingBefore(element, headings) {
  const heading = headings.findLast(
    (each) => each.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING && each.checkVisibility(),
  );
  return heading ? clip(squash(visibleText(heading, 60)), 50) : "";
}

/** Whether the page shows what looks like bad news, which nobody would think of searching for. */
api.showsAlarm = () => {
  const speaks = (/** @type {Element} */ element) => visibleText(element, 20).trim() !== "";
  const short = (/** @type {Element} */ element) => (element.textContent?.length ?? 0) < LONGEST_ERROR;
  return (
    queryKnown("[aria-invalid=true], :user-invalid").some(isShown) ||
    queryKnown("[role=alert], [class*=error i], [class*=danger i]:not(a, button, input)").some(
      (each) => (each.role === "alert" || short(each)) && isShown(each) && speaks(each),
    )
  );
};
