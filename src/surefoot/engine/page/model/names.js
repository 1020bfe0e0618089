// What a control is called: its accessible name as Chromium computes it, or else the best that a person would read.

import { aria } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { overlaps } from "../base/geometry.js";
import { queryKnown } from "../base/shadow_roots.js";
import { hasMoreChildren, isElement, isRendered, isText, parentOf, rootOf, walk } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import {
  CHECKABLE_ROLES,
  CONTROLS,
  declaredRole,
  destinationOf,
  FIELD_ROLES,
  GROUPS,
  isEditable,
  isTextInput,
  labelsOf,
  markedRole,
  NATIVE_FIELDS,
  ownText,
} from "./roles.js";
import { placeInTable, rowHeaderOf } from "./table_names.js";
import { attribute, clip, fold, isIconFont, squash, UNSPOKEN, visibleText, wordsIn } from "./text.js";

export const LONGEST_NAME = 160;
const LONGEST_LABEL = 60;
const NO_LABELS = "button, [type=submit], [type=button], a[href], h1, h2, table, [role=status], [role=alert]";
const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|pi|mdi|ti|glyphicon|(?:[a-z]+-){0,2}icon|codicon|anticon|lucide|octicon)[-_]([a-z][a-z\d-]+)/g;
const ICON_STYLES = /^(solid|regular|light|brands|fw|lg|sm|xs|spin|only|button|btn|left|right|wrapper|container)$/;

/**
 * The elements that an attribute such as `aria-labelledby` points to.
 * @param {Element} element
 * @param {string} name
 */
export const referredBy = (element, name) =>
  attribute(element, name)
    .split(" ")
    .flatMap((id) => (id && rootOf(element).getElementById?.(id)) || []);

/** @param {Element} element @param {string} pseudo */
function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  // An unseen copy in bold keeps a tab from growing when it is chosen.
  if (content === "none" || style.visibility !== "visible" || style.display === "none") return "";
  const strings = content
    .split('" / "')
    .at(-1)
    ?.replace(/url\(".*?"\)/g, "")
    .match(/"((?:[^"\\]|\\.)*)"/g);
  return (
    strings
      ?.map((quoted) =>
        quoted
          .slice(1, -1)
          .replace(/\\[0-9a-f]+ ?/g, " ")
          .replace(/\\(.)/g, "$1"),
      )
      .join("") ?? ""
  );
}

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
 * @param {string} [without] A selector for more that is left out.
 */
export function contentName(root, named, without) {
  /** What stands in for an icon, or is there for screen readers alone. @type {string[]} */
  const echoes = [];
  const hiddenToo = !isRendered(root);
  let text = "";
  walk(
    root,
    (node) => {
      if (isText(node)) text += wordsIn(node);
      if (!isElement(node) || UNSPOKEN.has(dom.localName(node))) return false;
      const top = node === root;
      const style = getComputedStyle(node);
      if (
        !top &&
        (node === named ||
          dom.getAttribute(node, "aria-hidden") === "true" ||
          /^(group|tooltip|menu|menuitem|listbox)$/.test(declaredRole(node)) ||
          (without && dom.matches(node, without)))
      )
        return false;
      if (!top && !hiddenToo && (style.display === "none" || style.visibility !== "visible")) return false;
      const replacement = standIn(node, top);
      const gap =
        replacement !== null || dom.localName(node) === "br" || !/^(inline|contents)$/.test(style.display) ? " " : "";
      const [start, before] = [text.length, replacement ?? generatedText(node, "::before")];
      text += gap + before;
      echoes.push(before);
      if (replacement === null)
        return () => {
          const after = generatedText(node, "::after");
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

/** Tooltip libraries take a title away while the pointer is on it. @type {WeakMap<Element, string>} */
const titles = new WeakMap();

/** @param {Element} element */
function titleOf(element) {
  const title = attribute(element, "title");
  if (title) titles.set(element, title);
  const earlier = !title && titles.get(element);
  const kept = (/** @type {string} */ name) => attribute(element, name) === earlier;
  return earlier && (dom.matches(element, ":hover") || dom.getAttributeNames(element).some(kept)) ? earlier : title;
}

/** @param {Element} element @param {string} role */
export function accessibleName(element, role) {
  const join = (/** @type {Element[]} */ sources) =>
    squash([...new Set(sources.map((source) => contentName(source, element)))].join(" "));
  const given =
    join(referredBy(element, "aria-labelledby")) || squash(aria(element, "label") ?? "") || join(labelsOf(element));
  if (given) return given;
  if (element instanceof HTMLInputElement && role === "button") {
    const fallback = { submit: "Submit", reset: "Reset" }[element.type];
    return attribute(element, "alt") || squash(element.value) || attribute(element, "title") || fallback || "";
  }
  const content = FIELD_ROLES.has(role) || role === "scroller" || role === "frame" ? "" : contentName(element);
  return content || attribute(element, "alt") || titleOf(element) || placeholderOf(element);
}

/** @param {Element} element */
export const placeholderOf = (element) =>
  attribute(element, "placeholder") || attribute(element, "aria-placeholder") || attribute(element, "data-placeholder");

/**
 * The text beside a field that has no label: in the cell before it, or next to it in a wrapper of its own.
 * @param {Element} element
 * @param {string} role
 */
export function neighbouringLabel(element, role) {
  const frame = role === "combobox" && frameAround(element);
  return (frame && labelBeside(element, role, frame)) || labelBeside(element, role, element);
}

/** The box that is drawn around a dropdown's input, its chips and its list. @param {Element} input */
export function frameAround(input) {
  const parent = parentOf(input);
  const framed = (/** @type {Element} */ each) => parseFloat(getComputedStyle(each).borderLeftWidth) > 0;
  const holdsList = referredBy(input, "aria-controls").some((list) => parentOf(list) === parent);
  return parent && holdsList && framed(parent) && !framed(input) ? parent : null;
}

/** @param {Element} element @param {string} role @param {Element} start */
function labelBeside(element, role, start) {
  const ticks = CHECKABLE_ROLES.has(role);
  for (
    let at = start, depth = 0, parent;
    depth < 5 && (parent = parentOf(at)) && !dom.matches(at, "body, tr");
    at = parent, depth++
  ) {
    const own = at;
    const shared =
      hasMoreChildren(parent, 6) ||
      dom.matches(parent, "body, form") ||
      [...dom.children(parent)].some((each) => each !== own && holdsField(each));
    const before = textBeside(element, at, dom.previousSibling);
    const after = ticks || (!shared && dom.localName(parent) !== "tr") ? textBeside(element, at, dom.nextSibling) : "";
    // What follows a text field is as often a unit or an error as a label.
    const trails = /^\p{L}+( \p{L}+)?$/u.test(after) && depth < 2 && dom.matches(element, NATIVE_FIELDS);
    const text = ticks ? after || before : before || (trails ? after : "");
    if (text || shared) return text;
  }
  return "";
}

/**
 * The nearest text on one side of `start`, if it is as short and plain as a label.
 * @param {Element} field
 * @param {Element} start
 * @param {(node: Node) => Node | null} beside
 */
function textBeside(field, start, beside) {
  for (let node = beside(start), steps = 0; node && steps < 6; node = beside(node), steps++) {
    if (
      isElement(node) &&
      (dom.matches(node, NATIVE_FIELDS) ? !isOffered(node) : !isRendered(node) || isOwnValue(node, field))
    )
      continue;
    if (
      isElement(node) &&
      (dom.matches(node, NO_LABELS) ||
        dom.querySelector(node, NO_LABELS) ||
        hasMoreChildren(node, 3) ||
        holdsField(node))
    )
      break;
    const text = visibleText(node, LONGEST_LABEL);
    if (text.length > LONGEST_LABEL || /\n|\w+ \w+ \w+\.$/.test(text)) break;
    if (/[\p{L}\d]/u.test(text)) return squash(text).replace(/\s*:$/, "");
  }
  return "";
}

/** @param {Element} element */
const holdsField = (element) =>
  [element, ...dom.querySelectorAll(element, CONTROLS)].some(
    (each) => (FIELD_ROLES.has(markedRole(each)) || CHECKABLE_ROLES.has(markedRole(each))) && isOffered(each),
  );

/**
 * Custom selects draw their value or placeholder right over the input.
 * @param {Node} node
 * @param {Element} field
 */
function isOwnValue(node, field) {
  if (!isElement(node) || dom.localName(node) === "label") return false;
  const [one, other] = [dom.getBoundingClientRect(node), dom.getBoundingClientRect(field)];
  return (
    overlaps(one, other) ||
    (one.width > 0 && /value|placeholder|selection/i.test(dom.getAttribute(node, "class") ?? ""))
  );
}

/**
 * Whether a field is there for people, unlike the hidden twin that a widget keeps its value in.
 * @param {Element} field
 */
export const isOffered = (field) =>
  isShown(field) &&
  dom.getAttribute(field, "aria-hidden") !== "true" &&
  // Of a group of radio buttons, only one is reached by Tab.
  !(dom.matches(field, "[tabindex='-1']:not([type=radio])") && isClippedAway(field));

/** Whether a field sits in the one-pixel box that keeps it for screen readers alone. @param {Element} field */
export function isClippedAway(field) {
  const box = parentOf(field);
  return box !== null && dom.clientWidth(box) === 1 && getComputedStyle(box).overflow !== "visible";
}

/** The words in an element that an icon font draws as pictures, such as "chevron_right". @param {Element} element */
export const iconWords = (element) =>
  [...dom.querySelectorAll(element, "i, span")]
    .slice(0, 8)
    .filter((each) => isIconFont(getComputedStyle(each)))
    .flatMap(
      (each) =>
        dom
          .textContent(each)
          ?.trim()
          .match(/^[a-z\d_]+$/) ?? [],
    );

/** @param {Element} element */
function firstWords(element) {
  const [blocks, icons] = [ownText(element), iconWords(element)];
  return blocks.find((each) => !icons.includes(each)) ?? blocks[0];
}

/** @param {Element} element */
function iconName(element) {
  for (const each of [element, ...dom.querySelectorAll(element, "*")].slice(0, 8)) {
    const classes = [...(dom.getAttribute(each, "class") ?? "").matchAll(ICON_CLASS)].map((match) => match[1]);
    const file =
      dom.matches(each, "img, use, input") &&
      (dom.getAttribute(each, "src") ?? dom.getAttribute(each, "href") ?? "").match(
        /^(?!data:).*?([a-z][\w-]*)(\.\w+)?(\?.*)?$/i,
      )?.[1];
    const name =
      titleOf(each) ||
      classes.findLast((word) => !ICON_STYLES.test(word)) ||
      attribute(each, "data-icon") ||
      attribute(each, "data-testid") ||
      file;
    if (name) return squash(name.replace(/[-_]+/g, " "));
  }
  return "";
}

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

/** @param {Element} element @param {string} role @param {boolean} [placed] Whether a table's row and column name it. */
export function nameOf(element, role, placed = true) {
  if (role === "group") {
    const legend = dom.querySelector(element, ":scope > legend");
    return clip(accessibleName(element, "frame") || (legend ? contentName(legend) : ""), LONGEST_NAME);
  }
  const takesLabel = FIELD_ROLES.has(role) || CHECKABLE_ROLES.has(role);
  let name =
    role === "text" || (role === "button" && !markedRole(element) && ownText(element).length > 1)
      ? firstWords(element)
      : "";
  // Some dropdowns are labelled by their own value, which would make each choice a new control.
  if (
    takesLabel &&
    referredBy(element, "aria-labelledby").some((label, _, all) => all.length === 1 && dom.contains(element, label))
  )
    name = neighbouringLabel(element, role);
  name ||= accessibleName(element, role);
  if (!name && takesLabel && placed) name = placeInTable(element).join(": ");
  if (!name && takesLabel) name = neighbouringLabel(element, role);
  if (!name && takesLabel && placed) name = rowHeaderOf(element);
  if (!name && isEditable(element)) name = headingBefore(element, queryKnown("h1, h2, h3, h4"));
  if (!name && !takesLabel && role !== "scroller" && role !== "frame")
    name = squash(visibleText(element, LONGEST_NAME)) || iconName(element);
  return clip(
    name || authorsName(element) || destinationOf(element).replace(location.origin, "").slice(0, 60),
    LONGEST_NAME,
  );
}

/** @param {Element} element @param {Element[]} headings */
export function headingBefore(element, headings) {
  const heading = headings.findLast(
    (each) =>
      dom.compareDocumentPosition(each, element) === Node.DOCUMENT_POSITION_FOLLOWING && dom.checkVisibility(each),
  );
  return heading ? clip(squash(visibleText(heading, 60)), 50) : "";
}

/** The groups of controls, such as of radio buttons, that have this label. @param {string} name */
export const groupsCalled = (name) =>
  queryKnown(GROUPS).filter((each) => fold(nameOf(each, "group")) === fold(name) && isOffered(each));
