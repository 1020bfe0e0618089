// Finding things anywhere in the document: lines by their words, and elements by their name.

/** Smaller documents are simply walked whole. */
const LARGE_DOCUMENT = 2500;
const NAMING_ATTRIBUTES = ["aria-label", "title", "placeholder", "alt", "value", "name", "id", "data-testid"];
const MATCH_CONTEXT = 100;

/** Scan the parts of the document where `text` may be, so that a search costs little more than reading its text. @param {string} text @param {Element} [root] @param {Element | null} [backdrop] */
function scanFor(text, root = document.documentElement, backdrop = null) {
  const word = (fold(text).match(/[\p{L}\d]+/gu) ?? []).reduce((a, b) => (b.length > a.length ? b : a), "");
  if (!word || document.getElementsByTagName("*").length < LARGE_DOCUMENT) return new Scan(root, { backdrop });
  const seeds = queryKnown(`${NAMING_ATTRIBUTES.map((name) => `[${name}*="${word}" i]`)}, i[class*="${word}" i], iframe, ${NATIVE_FIELDS}, [aria-labelledby]`);
  for (const each of allRoots()) {
    const walker = document.createTreeWalker(each, NodeFilter.SHOW_TEXT);
    for (let node; (node = /** @type {Text} */ (walker.nextNode())); ) {
      const parent = node.data.normalize("NFKC").toLowerCase().includes(word) && parentOf(node);
      if (parent) seeds.push(parent);
    }
  }
  const zones = new Set(seeds.map((seed) => seed.closest("tr, [role=row]") ?? closest(seed.closest(CONTROLS) ?? seed, (each) => !flowsInline(getComputedStyle(each))) ?? seed));
  const paths = new Set();
  for (const zone of zones) closest(zone, (each) => paths.has(each) || !paths.add(each));
  /** @param {Element} element */
  const enters = (element) => {
    const parent = parentOf(element);
    if (parent && zones.has(parent) && (parent.childElementCount < 200 || flowsInline(getComputedStyle(element)))) zones.add(element);
    return zones.has(element) || paths.has(element);
  };
  return new Scan(root, { enters, backdrop });
}

/** @param {Part} part */
const wordsOf = (part) => (typeof part === "string" ? part : isSeen(part) ? `${part.name} ${isMasked(part.element) ? "" : (valueOf(part.element) ?? "")}` : "");

/** The lines that hold `query`, best first. @param {string} query @param {number | null} within @param {number} most */
api.find = (query, within, most) => {
  const scope = within === null ? document.documentElement : resolve(within);
  if (!(scope instanceof Element)) return scope ?? { matches: [], total: 0, frames: [] };
  const root = within === null ? scope : regionAround(scope);
  const phrase = fold(query);
  const words = phrase.split(" ");
  const roles = words.filter((word) => CONTROL_ROLES.has(word));
  const whole = new RegExp(`(?<![\\p{L}\\d])${literally(phrase)}(?![\\p{L}\\d])`, "u");
  /** @param {Line} line */
  const rank = (line) => {
    const texts = line.parts.map((part) => fold(wordsOf(part)));
    const text = squash(texts.join(" "));
    const named = line.parts.some((part, index) => (isSeen(part) ? fold(part.name) === phrase : line.kind === "heading" && texts[index] === phrase));
    if (named) return 0;
    if (text.includes(phrase) || text.replaceAll(" ", "").includes(phrase.replaceAll(" ", ""))) return whole.test(text) ? 1 : 2;
    const controls = line.parts.filter(isSeen);
    return words.every((word) => text.includes(word) || controls.some(({ role }) => role === word)) ? 3 : Infinity;
  };
  const { lines } = scanFor(words.filter((word) => !roles.includes(word)).join(" "), root);
  const ranked = lines.map((line) => ({ line, rank: rank(line) })).filter((match) => match.rank < Infinity);
  const best = ranked.sort((a, b) => a.rank - b.rank).slice(0, most);
  const exported = exportLines(best.map(({ line }) => around(withItsControls(line), words.find((word) => !roles.includes(word)) ?? phrase, phrase)));
  const headings = queryKnown("h1, h2, h3, h4");
  return {
    matches: best.map(({ line, rank }, index) => ({ line: exported[index], rank, under: line.kind === "heading" ? "" : headingBefore(line.holder, headings) })),
    total: ranked.length,
    frames: lines.flatMap((line) => line.parts.flatMap((part) => (typeof part === "object" && !isSeen(part) ? [frameIndex(part.frame)] : []))),
  };
};

/** A match in a card comes with the card's controls, which is what the caller wants next. @param {Line} line @returns {Line} */
function withItsControls(line) {
  if (line.parts.some(isSeen)) return line;
  for (let at = line.holder, depth = 0; depth < 3 && at !== document.body && (at.textContent?.length ?? 0) < 400; depth++) {
    const controls = new Scan(at, {}).lines.flatMap((each) => each.parts.filter(isSeen));
    if (controls.length) return controls.length > 4 ? line : { ...line, parts: [...line.parts, ...controls] };
    at = parentOf(at) ?? document.body;
  }
  return line;
}

/** Cut a long line down to the surroundings of its match. @param {Line} line @param {string} word @param {string} phrase @returns {Line} */
function around(line, word, phrase) {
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
    return [typeof part === "string" ? (start < from ? "…" : "") + part.slice(Math.max(0, from - start), to - start) + (end > to ? "…" : "") : part];
  });
  return { ...line, parts };
}

/** @param {Element} element @param {Element[]} headings */
function headingBefore(element, headings) {
  const heading = headings.findLast((each) => each.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING && each.checkVisibility());
  return heading ? clip(squash(visibleText(heading, 60)), 50) : "";
}

/** The innermost elements whose whole visible text is `text`, once both are put through `normal`. @param {Scan} scan @param {string} text @param {(text: string) => string} normal */
function holdersOfText(scan, text, normal) {
  const wanted = normal(text);
  if (!wanted) return [];
  /** @type {Set<Element>} */
  const found = new Set();
  for (const node of scan.texts) {
    const piece = normal(node.data);
    if (!piece || !wanted.includes(piece)) continue;
    const holder = closest(node, (element) => normal(visibleText(element, 2 * text.length + 20)).length >= wanted.length);
    if (holder && (piece === wanted || normal(visibleText(holder, 2 * text.length + 20)) === wanted)) found.add(holder);
  }
  return [...found];
}

/** Everything that might be called `name`: the controls, and whatever holds just that text. @param {string} name */
function named(name) {
  const scan = scanFor(name);
  const controls = scan.lines.flatMap((line) => line.parts.filter(isSeen)).map(({ element }) => element);
  return [...new Set([...controls, ...holdersOfText(scan, name, fold).filter((holder) => !controls.some((control) => contains(control, holder)))])];
}

/** The other names that a person would know a field by. @param {Seen} seen */
function aliasesOf({ element, role }) {
  if (!FIELD_ROLES.has(role) && !CHECKABLE_ROLES.has(role)) return [visibleText(element, LONGEST_NAME), attribute(element, "title")];
  const labels = [...labelsOf(element), ...referredBy(element, "aria-labelledby").slice(0, 1)].map((label) => contentName(label, element));
  return [...labels, placeholderOf(element), labels.length ? "" : neighbouringLabel(element, role)];
}

/** Which controls an op can mean when several share a name. @type {Record<string, (seen: Sighting) => boolean>} */
const SUITS = {
  field: ({ role }) => FIELD_ROLES.has(role),
  checkable: ({ element }) => checkedState(element) !== null,
  scroller: ({ role }) => role === "scroller",
};

/**
 * The candidates for a target, from the closest kind of match that has any. `tier` lets Python compare frames.
 * @param {{name?: string, css?: string, role: string | null, suits: string | null}} target
 */
api.locate = ({ name = "", css, role, suits }) => {
  if (!document.documentElement) return { tier: 0, count: 0, matches: [], near: [], frames: [] };
  
  const fits = (/** @type {Sighting} */ each) => !role || each.role === role || (role === "textbox" && isTextInput(each.element));
  /** @type {(() => (Sighting & {behind?: boolean})[])[]} */
  let tiers;
  /** @type {Seen[]} */
  let controls = [];
  if (css !== undefined) {
    if (!isSelector(css)) return { problem: "bad_selector" };
    const all = queryKnown(css);
    tiers = [() => all.filter(isShown).slice(0, 200).map(sight), () => all.slice(0, 200).map(sight)];
  } else {
    const scan = scanFor(name, undefined, surveyLayers().backdrop);
    controls = scan.lines.flatMap((line) => line.parts.filter(isSeen));
    const suited = suits ? controls.filter(SUITS[suits]) : controls;
    /** @param {Seen[]} pool */
    const byName = (pool) => [
      () => pool.filter((each) => fold(each.name) === fold(name)),
      () => pool.filter((each) => aliasesOf(each).some((alias) => alias && fold(alias) === fold(name))),
      () => pool.filter((each) => bare(name) !== "" && bare(each.name) === bare(name)),
    ];
    /** @param {(text: string) => string} normal */
    const asText = (normal) => () => [...new Set(holdersOfText(scan, name, normal).map((holder) => controls.findLast(({ element, role }) => role !== "scroller" && contains(element, holder)) ?? sight(holder)))];
    const regions = () => queryKnown("[aria-label], [aria-labelledby], iframe, img[alt]").filter((each) => isShown(each) && fold(nameOf(each, "frame")) === fold(name)).map(sight);
    tiers = [...byName(suited), ...byName(suits ? controls : []), asText(fold), asText(bare), regions];
  }
  for (const [tier, candidates] of tiers.entries()) {
    // A clickable wrapper and the icon in it are one thing.
    const found = candidates().filter(fits).filter((each, _, all) => all.length > 50 || css !== undefined || markedRole(each.element) || !all.some((other) => other !== each && other.element.contains(each.element)));
    if (!found.length) continue;
    const usable = found.filter((each) => !each.behind && !isDisabled(each.element));
    const pool = usable.length ? usable : found;
    const exact = pool.filter((each) => each.name === name);
    const best = exact.length ? exact : pool;
    // Links that lead to the same place are one choice, and so are the boxes of one code.
    const places = new Set(best.map(({ element, role }) => (role === "link" && !listensFor(element, "press") && destinationOf(element)) || element));
    let distinct = places.size === 1 ? [best.find(({ element }) => isOnTop(element)) ?? best[0]] : best;
    if (best.every(({ element }) => segmentsOf(best[0].element).includes(element))) distinct = [best[0]];
    return { tier, usable: usable.length > 0, all: found.length, count: distinct.length, matches: candidatesFor(distinct), near: [], frames: api.frames() };
  }
  const words = bare(name).split(" ").filter((word) => word.length > 2);
  const near = controls.map((each) => ({ each, shared: words.filter((word) => fold(each.name).includes(word)).length })).filter(({ shared }) => shared);
  return { tier: 0, count: 0, matches: [], near: candidatesFor(near.sort((a, b) => b.shared - a.shared).slice(0, 5).map(({ each }) => each)), frames: api.frames() };
};

/** @param {string} css */
function isSelector(css) {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch (error) {
    if (error instanceof DOMException) return false;
    throw error;
  }
}

/** @param {Sighting[]} sightings */
function candidatesFor(sightings) {
  const shownAs = sightings.slice(0, 8).map(({ element }) => entryOf.get(element)?.id ?? 0);
  return controlsFor(sightings.slice(0, 8)).map((control, index) => ({ ...control, row: entries.get(control.id)?.identity.row, retired: retired.get(shownAs[index]) }));
}
