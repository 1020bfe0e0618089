// What a control is called: what its markup declares, or else what a person would read, or else what its author hinted.

import { aria } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { fold, squash } from "../base/folding.js";
import { queryKnown } from "../base/shadow_roots.js";
import {
  closest,
  contains,
  drawnOrder,
  floats,
  isElement,
  isRendered,
  isText,
  parentOf,
  perElement,
  styleOf,
  walk,
} from "../base/tree.js";
import { CARET } from "./drawn_controls.js";
import { generatedText, mayGenerate } from "./generated_text.js";
import { captionOfPicture, iconName, isIcon, isIconWord, STATE_GLYPH, tooltipOf } from "./icons.js";
import { drawnLabel, isChip } from "./labels.js";
import { isAvatar, isTooltip, ownText, piecesOf, titleOf } from "./pieces.js";
import {
  CHECKABLE_ROLES,
  declaredRole,
  destinationOf,
  FIELD_ROLES,
  GROUPS,
  isEditable,
  isOffered,
  isTextInput,
  labelsOf,
  markedRole,
  referredBy,
} from "./roles.js";
import { rowAround } from "./rows.js";
import { placeInTable, rowHeaderOf } from "./table_names.js";
import { attribute, clip, UNSPOKEN, visibleText, wordsIn } from "./text.js";

/** @import { Label } from "./labels.js" */

/** @typedef {"declared" | "words" | "title" | "label" | "row" | "tooltip" | "placeholder" | "icon" | "author"} Source */

export const LONGEST_NAME = 160;

/**
 * What an element contributes in place of its children, or null to read those.
 * @param {Element} element
 * @param {boolean} top
 */
function standIn(element, top) {
  if (!top && isTextInput(element)) return ""; // A name that followed a value would change as one types.
  const label = attribute(element, "aria-label");
  if (label) return label;
  if (dom.localName(element) === "img") return attribute(element, "alt") || attribute(element, "title");
  if (dom.localName(element) === "svg") return dom.textContent(dom.querySelector(element, ":scope > title")) ?? null;
  return dom.matches(element, "select, textarea") ? "" : null;
}

/**
 * The text that `root` gives to a name.
 * @param {Element} root
 * @param {Element} [named] The control being named, which adds nothing to its own label.
 * @param {(element: Element) => boolean} [without] More that is left out.
 */
export function contentName(root, named, without) {
  /** What stands in for an icon, or is there for screen readers alone. @type {string[]} */
  const echoes = [];
  const hiddenToo = !isRendered(root);
  let text = "";
  walk(
    root,
    (node, reorder) => {
      if (isText(node)) text += wordsIn(node);
      if (!isElement(node) || UNSPOKEN.has(dom.localName(node))) return false;
      const top = node === root;
      const style = styleOf(node);
      if (
        !top &&
        (node === named ||
          dom.getAttribute(node, "aria-hidden") === "true" ||
          /^(group|tooltip|menu|menuitem|listbox)$/.test(declaredRole(node)) ||
          (!hiddenToo && isTooltip(node, style)) ||
          without?.(node))
      )
        return false;
      if (!top && !hiddenToo && (style.display === "none" || style.visibility !== "visible")) return false;
      reorder(drawnOrder(node, style));
      const replacement = standIn(node, top);
      const gap =
        replacement !== null || dom.localName(node) === "br" || !/^(inline|contents)$/.test(style.display) ? " " : "";
      const [start, before] = [text.length, replacement ?? (mayGenerate(node) ? generatedText(node, "::before") : "")];
      text += gap + before;
      echoes.push(before);
      if (replacement === null)
        return () => {
          const after = mayGenerate(node) ? generatedText(node, "::after") : "";
          echoes.push(after, style.position === "absolute" ? text.slice(start) : "");
          text += after + gap;
        };
      text += gap;
      return false;
    },
    () => text.length > 20 * LONGEST_NAME,
  );
  const half = /^(.+?) ?\1$/i.exec(squash(text).slice(0, 2 * LONGEST_NAME))?.[1];
  return half && echoes.some((echo) => fold(echo) === fold(half)) ? half : squash(text);
}

/** The name that markup gives apart from the content. A tooltip that is tied on as it opens does not count. @param {Element} element */
function declaredName(element) {
  // A label that wraps a whole dropdown holds its icons and its chosen values too.
  const wordsOf = (/** @type {Element} */ source) =>
    contentName(
      source,
      element,
      (each) => isIconWord(each) || (isTextInput(element) && dom.contains(source, element) && isChip(each)),
    );
  const join = (/** @type {Element[]} */ sources) => squash([...new Set(sources.map(wordsOf))].join(" "));
  const tied = referredBy(element, "aria-labelledby");
  const tooltips = tied.filter((each) => dom.closest(each, "[role=tooltip]"));
  const lasting = join(tied.filter((each) => !tooltips.includes(each)));
  return (
    lasting ||
    squash(aria(element, "label")) ||
    join(labelsOf(element)) ||
    (tooltips.length ? contentName(element) || join(tooltips) : "")
  );
}

/** @param {Element} element @param {string} role */
function ownWords(element, role) {
  if (element instanceof HTMLInputElement && role === "button") {
    const fallback = { submit: "Submit", reset: "Reset" }[element.type];
    return attribute(element, "alt") || squash(element.value) || attribute(element, "title") || fallback || "";
  }
  return FIELD_ROLES.has(role) || role === "scroller" || role === "frame" ? "" : contentName(element);
}

/** The name as Chromium computes it. @param {Element} element @param {string} role */
export const accessibleName = (element, role) =>
  declaredName(element) ||
  ownWords(element, role) ||
  attribute(element, "alt") ||
  tooltipOf(element) ||
  placeholderOf(element);

/** @param {Element} element */
export const placeholderOf = (element) =>
  attribute(element, "placeholder") ||
  attribute(element, "aria-placeholder") ||
  attribute(element, "data-placeholder").replace(/^true$/, "");

/** The last resort: what the author called it, less the generated parts. @param {Element} element */
function authorsName(element) {
  const given = attribute(element, "name") || attribute(element, "id");
  const tail = given.split(/[:$]/).at(-1) ?? "";
  if (/^[a-z][a-z_-]+\d{0,2}$/i.test(tail) && !/^j_id|-node-\d/.test(tail)) return tail;
  const classes = attribute(element, "class")
    .split(" ")
    .filter(
      (word) =>
        /^[a-z]+(-[a-z]+){0,2}$/.test(word) &&
        !/^(btn|button|icon|active|hover|focus|selected)\b|-(active|selected)$/.test(word),
    );
  return FIELD_ROLES.has(markedRole(element)) || classes.length > 2 || dom.clientHeight(element) > 64
    ? ""
    : (classes[0] ?? "");
}

/**
 * Where a name may come from, best first. Each gives nothing where it does not apply.
 * @param {Element} element @param {string} role @returns {[Source, () => string | undefined | false][]}
 */
function sourcesOfName(element, role) {
  const label = () => drawnLabel(element, role);
  const inTable = () => placeInTable(element).join(": ");
  if (role === "group") {
    const legend = dom.querySelector(element, ":scope > legend");
    return [["declared", () => accessibleName(element, "frame") || (legend ? contentName(legend) : "")]];
  }
  if (FIELD_ROLES.has(role) || CHECKABLE_ROLES.has(role)) {
    // Some dropdowns are labelled by their own value, which would make each choice a new control.
    const selfLabelled = referredBy(element, "aria-labelledby").every(
      (each, _, all) => all.length === 1 && dom.contains(element, each),
    );
    const searches = /^(search|filter|find)\b/i.test(placeholderOf(element));
    const beatsHint = (/** @type {Label | null} */ found) =>
      found?.sure && (!searches || dom.closest(parentOf(found.nodes[0]), "label"));
    return [
      ["label", () => selfLabelled && dom.hasAttribute(element, "aria-labelledby") && label()?.text],
      ["declared", () => declaredName(element)],
      ["words", () => markedRole(element) === role && withoutIcons(element, ownWords(element, role))],
      ["label", () => !inTable() && Boolean(beatsHint(label())) && label()?.text],
      ["tooltip", () => tooltipOf(element)],
      ["placeholder", () => placeholderOf(element)],
      ["row", inTable],
      ["label", () => label()?.text],
      ["row", () => rowHeaderOf(element)],
      ["row", () => CHECKABLE_ROLES.has(role) && titleOf(rowAround(element) ?? element)?.text],
      ["label", () => isEditable(element) && headingBefore(element, queryKnown("h1, h2, h3, h4"))],
      ["author", () => dom.matches(element, "input[type=password]") && "Password"],
    ];
  }
  const isItem = (role === "text" || role === "button") && !markedRole(element);
  /** @type {string | undefined} */
  let said;
  const words = () => (said ??= withoutIcons(element, ownWords(element, role)));
  const pictured = role !== "scroller" && role !== "frame";
  // The letters of an icon, such as an underlined "Ab" or a person's initials, yield to its tooltip.
  const isLettering = () =>
    words().length < 3 &&
    (words() === squash(dom.textContent(dom.querySelector(element, "svg"))) ||
      (isItem && piecesOf(element, true).some((piece) => isAvatar(piece, element))));
  return [
    ["declared", () => declaredName(element)],
    [
      "title",
      () => isItem && hasParts(element) && (role === "text" ? piecesOf(element, true)[0] : titleOf(element))?.text,
    ],
    ["words", () => (/[\p{L}\p{N}]/u.test(words()) || STATE_GLYPH.test(words())) && !isLettering() && words()],
    ["tooltip", () => attribute(element, "alt") || tooltipOf(element) || (pictured && captionOfPicture(element))],
    ["words", () => pictured && (words() || withoutIcons(element, squash(visibleText(element, LONGEST_NAME))))],
    ["tooltip", () => pictured && unseenTooltip(element)],
    ["icon", () => pictured && iconName(element)],
  ];
}

/** @param {Element} item */
const hasParts = (item) => piecesOf(item, true).length > 1;

/** The words of a tooltip that waits inside an icon's button. @param {Element} element */
const unseenTooltip = (element) =>
  squash(dom.textContent([...dom.querySelectorAll(element, "span, div")].slice(0, 8).find(floats))).slice(0, 60);

/** Its words without an icon font's, and without a symbol that only adorns them. @param {Element} element @param {string} words */
export function withoutIcons(element, words) {
  const inner = dom.firstElementChild(element) ? dom.querySelectorAll(element, "i, span, div, em") : [];
  const icons = [element, ...inner].slice(0, 10).filter(isIcon);
  if (icons.includes(element) && isIconWord(element)) return "";
  const rest =
    icons.length && !icons.includes(element) ? contentName(element, undefined, (each) => icons.includes(each)) : words;
  const plain = /[\p{L}\p{N}]/u.test(rest) || icons.some(isIconWord) ? rest : words;
  return words && (squash(plain.replace(CARET, "")) || plain);
}

/** A control's name, and the kind of evidence that gave it. */
export const namingOf = perElement((element, role) => {
  for (const [source, read] of sourcesOfName(element, role)) {
    const name = read();
    if (name) return { name: clip(name, LONGEST_NAME), source };
  }
  const name = authorsName(element) || destinationOf(element).replace(location.origin, "").slice(0, 60);
  return { name, source: /** @type {Source} */ ("author") };
});

/** @param {Element} element @param {string} role */
export const nameOf = (element, role) => namingOf(element, role).name;

/** What a control may have been called by lesser evidence, as in a recipe that an earlier release saved. @param {Element} element @param {string} role */
export function lesserNames(element, role) {
  let depth = 0;
  const worded = closest(
    element,
    (each) => depth++ < 5 && each !== element && visibleText(each, 200).length > visibleText(element, 200).length,
  );
  const takesLabel = FIELD_ROLES.has(role) || CHECKABLE_ROLES.has(role);
  const beside = takesLabel ? piecesOf(worded ?? element) : [];
  const icons = [...dom.querySelectorAll(element, "i, span")]
    .slice(0, 8)
    .filter(isIconWord)
    .map((each) => dom.textContent(each)?.trim());
  const blocks = ownText(element);
  return [
    accessibleName(element, markedRole(element) || "button"),
    blocks[0],
    blocks.find((each) => !icons.includes(each)),
    squash(visibleText(element, LONGEST_NAME)),
    iconName(element),
    authorsName(element),
    ...(beside.length < 5 ? beside.map(({ text }) => text.replace(/\s*:$/, "")) : []),
    takesLabel && drawnLabel(element, role)?.text,
  ].flatMap((name) => (name ? clip(name, LONGEST_NAME) : []));
}

/** @param {Element} element @param {Element[]} headings */
export function headingBefore(element, headings) {
  const layer = closest(element, (each) => styleOf(each).position === "fixed");
  const heading = headings.findLast(
    (each) =>
      dom.compareDocumentPosition(each, element) === Node.DOCUMENT_POSITION_FOLLOWING &&
      dom.checkVisibility(each) &&
      (!layer || contains(layer, each)),
  );
  return heading ? clip(squash(visibleText(heading, 60)), 50) : "";
}

/** The groups of controls, such as of radio buttons, that have this label. @param {string} name */
export const groupsCalled = (name) =>
  queryKnown(GROUPS).filter(
    (each) =>
      fold(nameOf(each, "group")) === fold(name) &&
      isOffered(each) &&
      dom.querySelector(each, ":not(legend, legend *)"),
  );
