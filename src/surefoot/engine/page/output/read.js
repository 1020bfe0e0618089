// What a page says, as a flat list of blocks. Python picks the main content and writes the Markdown.

import * as dom from "../base/dom.js";
import { INVISIBLE } from "../base/folding.js";
import { frameIndex } from "../base/frames.js";
import {
  closest,
  drawnOrder,
  isElement,
  isFrame,
  isRendered,
  isText,
  standsAbreast,
  styleOf,
  walk,
} from "../base/tree.js";
import { wordsAround } from "../model/generated_text.js";
import { isIconWord, pictureIn } from "../model/icons.js";
import { isEditable, NATIVE_FIELDS } from "../model/roles.js";
import { isConcealed } from "../model/states.js";
import { canvasRows, gridOf, isCanvasGrid, isGrid } from "../model/tables.js";
import { isStruck, UNSPOKEN, wordsIn } from "../model/text.js";
import { codeEditors, editorText, isMonospace, linesOfCode } from "../quirks/code_editors.js";

/**
 * @typedef {{text: string, style?: string, href?: string, link?: number}} ReadRun
 *   Text in one style. The runs of one link share its number.
 * @typedef {object} ReadPlace Where a block stands. What is unset is left out, since big pages have many blocks.
 * @property {string} [kind] "heading", "term", "paragraph" or "code".
 * @property {number} [level] Of a heading.
 * @property {number} [depth] How many definitions hold it.
 * @property {number} [indent] How many list items hold it.
 * @property {boolean} [quoted]
 * @property {string} [zone] "main", "menu" or "notice".
 * @property {number} [side] The number of the sidebar or header that holds it.
 */

const READ_SIDE_NAMES = /(^|[\s_-])(nav|navbar|navbox|navigation|menu|sidebar|footer|breadcrumbs?|toc)($|[\s_-])/i;

const READ_IN_PLAIN_SIGHT = { opacityProperty: true, visibilityProperty: true };

/** Elements whose children say nothing. */
const READ_LEAVES = new Set(["br", "iframe", "frame", "img", "input", "select", "textarea"]);

/** @type {Record<string, string>} */
const READ_STYLES = {
  code: "code",
  kbd: "code",
  samp: "code",
  tt: "code",
  b: "strong",
  strong: "strong",
  del: "struck",
  s: "struck",
};

/** What a form field shows, or null for any other element. @param {Element} element */
export function shownValueOf(element) {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return null;
  if (element.type === "hidden") return "";
  if (isConcealed(element)) return element.value && "••••";
  if (element instanceof HTMLInputElement && ["checkbox", "radio"].includes(element.type))
    return element.checked ? "x" : " ";
  return element.value;
}

/**
 * How an element stands among its neighbours: within their words, as a box on their line, as a cell, or as a block.
 * @param {string} display
 */
function flowOf(display) {
  if (display === "inline" || display === "contents" || display.startsWith("ruby")) return "words";
  if (display.startsWith("inline")) return "box";
  return display === "table-cell" ? "cell" : "block";
}

/** Content that fades in as the reader scrolls is transparent only until then. @param {CSSStyleDeclaration} style */
const staysTransparent = (style) =>
  style.opacity === "0" && style.transitionDuration === "0s" && style.animationName === "none";

/**
 * Whether a block is clipped to nothing, or parked off the page.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isTuckedAway(element, style) {
  const { overflowY, position } = style;
  const clips = overflowY === "hidden" || overflowY === "clip";
  const placed = position === "absolute" || position === "fixed";
  if ((!clips && !placed) || element === document.body || element === document.documentElement) return false;
  const box = dom.getBoundingClientRect(element);
  if (clips && (box.width <= 1 || box.height <= 1)) return true;
  return (
    placed &&
    (/^rect\((\dpx,? ?){4}\)$/.test(style.clip) ||
      (style.direction === "ltr" && parseFloat(style.left) < -900 && box.right < 0))
  );
}

/** The part of the page's layout that an element stands for, if any. @param {Element} element */
function layoutPartOf(element) {
  const name = dom.getAttribute(element, "role") || dom.localName(element);
  if (name === "main") return "main";
  if (["dialog", "alertdialog", "alert", "status"].includes(name)) return "notice";
  if (["nav", "navigation", "contentinfo", "menubar"].includes(name)) return "menu";
  if (
    name === "footer" &&
    !closest(element, (outer) =>
      dom.matches(outer, "main, article, section, aside, dialog, blockquote, form, li, [role]"),
    )
  )
    return "menu";
  if (["aside", "complementary", "header", "banner", "footer"].includes(name)) return "side";
  if (!["div", "ul", "table", "td"].includes(dom.localName(element))) return "";
  return READ_SIDE_NAMES.test(`${dom.getAttribute(element, "id")} ${dom.getAttribute(element, "class")}`) ? "side" : "";
}

/** Gathers blocks during one walk. Reading computed styles is most of its cost, so each is read once, or not at all. */
class BlockReader {
  /** @type {object[]} */
  blocks = [];
  /** The block or cell being read. @type {ReadRun[]} */
  runs = [];
  /** @type {ReadPlace} */
  place = {};
  /** @type {Omit<ReadRun, "text">} */
  inline = {};
  /** The cells of the table being read, each with its runs. @type {Map<Element, ReadRun[]>} */
  cells = new Map();
  /** The number of the last item of each list. @type {Map<Element | null, number>} */
  numbers = new Map();
  inCell = false;
  /** The style of the element being read, unless its text is invisible. @type {CSSStyleDeclaration | null} */
  textStyle = null;
  marker = "";
  /** What parts the next text from the last, if any more comes. */
  gap = "";
  /** Looking at the end of a run would copy it, which for a long run of many nodes takes quadratic time. */
  afterSpace = false;
  serial = 0;
  written = 0;

  /** @param {Element} root */
  read(root) {
    walk(root, (node, reorder) => {
      if (isElement(node)) return this.enter(node, node === root, reorder);
      const style = isText(node) && this.textStyle;
      if (style) this.add(wordsIn(node, style));
      return false;
    });
    this.endBlock();
    return this.blocks;
  }

  /** @param {string} text @param {string} [style] */
  add(text, style = this.inline.style) {
    const last = this.runs.at(-1);
    if (this.place.kind !== "code" || this.inCell) {
      const keepsLines =
        !this.inCell && text.includes("\n") && this.textStyle?.getPropertyValue("white-space-collapse") !== "collapse";
      text = text.replace(INVISIBLE, "").replace(keepsLines ? /[^\S\n]+/g : /\s+/g, " ");
      if (!last || this.gap || this.afterSpace) text = text.trimStart();
    }
    if (!text) return;
    if (last && this.gap) {
      last.text = last.text.trimEnd();
      this.runs.push({ ...(last.link === this.inline.link && this.inline), text: this.gap });
    }
    this.gap = "";
    this.afterSpace = /\s/.test(text.slice(-1));
    this.written += text.trim().length;
    const open = this.runs.at(-1);
    if (open && open.style === style && open.link === this.inline.link) open.text += text;
    else this.runs.push({ ...this.inline, style, text });
  }

  /** @param {boolean} [beside] Whether the block stands beside its neighbours, as in a flex row. */
  endBlock(beside = false) {
    this.gap = !this.inCell ? "" : beside ? this.gap || " " : "\n";
    if (this.inCell) return;
    if (this.runs.some((run) => run.text.trim())) {
      this.blocks.push({ ...this.place, marker: this.marker || undefined, runs: this.runs });
      this.marker = "";
    }
    this.runs = [];
  }

  /** @param {Element} element @param {boolean} isRoot @param {(children: Node[] | null) => void} reorder */
  enter(element, isRoot, reorder) {
    const name = dom.localName(element);
    if (UNSPOKEN.has(name) || isIconWord(element)) return false;
    const inPlainSight = dom.checkVisibility(element, READ_IN_PLAIN_SIGHT);
    if (!inPlainSight && !isRendered(element)) return false;
    const style = styleOf(element);
    const flow = flowOf(style.display);
    const onItsLine = flow === "words" || flow === "box";
    if (!isRoot && ((!inPlainSight && staysTransparent(style)) || (!onItsLine && isTuckedAway(element, style))))
      return false;
    const visible = inPlainSight || style.visibility === "visible";
    if (this.readLeaf(element, name, visible) || (!this.inCell && this.readCode(element))) return false;
    if (isCanvasGrid(element)) return this.readCanvasGrid(element);

    const { place, inline, textStyle, inCell, cells, written } = this;
    const cell = cells.get(element);
    const beside = !cell && flow === "cell";
    const block = (flow === "block" || Boolean(cell)) && place.kind !== "heading" && place.kind !== "term";
    const spaced = !block && flow !== "words";
    const abreast = block && inCell && standsAbreast(element);
    if (block) this.endBlock(abreast);
    else if (beside && !inCell) this.gap = " | ";
    else if (spaced) this.gap ||= " ";
    if (cell) [this.runs, this.inCell] = [cell, true];
    if (!this.inCell && (block || beside)) this.place = this.placeIn(element, name);
    if (!this.inCell && !cells.size && isGrid(element)) this.startTable(element);
    this.inline = this.inlineIn(element, name, style);
    this.textStyle = visible ? style : null;

    reorder(drawnOrder(element, style));
    const around = visible && place.kind !== "code" ? wordsAround(element) : null;
    if (around) this.add(around.before);

    return () => {
      if (around) this.add(around.after);
      if (cell && visible && this.written === written && !dom.querySelector(element, NATIVE_FIELDS))
        this.add(pictureIn(element), "image");
      const unsaid = visible && this.written === written && dom.matches(element, "a, button, [role=img]");
      if (unsaid) this.add(dom.getAttribute(element, "aria-label") ?? dom.getAttribute(element, "title") ?? "");
      if (name === "summary" && dom.matches(dom.parentElement(element), "details:not([open])"))
        this.add(" (collapsed)");
      if (cell) [this.runs, this.inCell] = [[], false];
      if (block || this.place !== place) this.endBlock(abreast);
      else if (spaced) this.gap ||= " ";
      if (name === "li" && !inCell) this.marker = "";
      this.place = place;
      this.inline = inline;
      this.textStyle = textStyle;
      this.cells = cells;
    };
  }

  /** @param {Element} element @param {string} name @param {CSSStyleDeclaration} style */
  inlineIn(element, name, style) {
    const href = name === "a" && element instanceof HTMLAnchorElement ? element.href : "";
    if (/^(https?|mailto|tel|ftp|file):/.test(href))
      return { ...this.inline, href, link: ++this.serial, ...(isStruck(style) && { style: "struck" }) };
    if (Object.hasOwn(READ_STYLES, name) && this.inline.style !== "struck")
      return { ...this.inline, style: READ_STYLES[name] };
    return isStruck(style) ? { ...this.inline, style: "struck" } : this.inline;
  }

  /** Read a code editor, and tell whether it was one. @param {Element} element */
  readCode(element) {
    const numbered = codeEditors().has(element);
    if (!numbered && !(dom.hasAttribute(element, "contenteditable") && isEditable(element) && isMonospace(element)))
      return false;
    const text = numbered
      ? linesOfCode(element)
          .map((line) => line.text)
          .join("\n")
      : editorText(/** @type {HTMLElement} */ (element));
    this.endBlock();
    if (text.trim()) this.blocks.push({ ...this.place, kind: "code", runs: [{ text }] });
    return true;
  }

  /**
   * Read one of `READ_LEAVES`, and tell whether it was one.
   * @param {Element} element
   * @param {string} name
   * @param {boolean} visible
   */
  readLeaf(element, name, visible) {
    if (!READ_LEAVES.has(name)) return false;
    if (name === "br") {
      if (this.place.kind === "code" && !this.inCell) this.add("\n");
      else this.gap = this.place.kind === "heading" ? " " : "\n";
    } else if (isFrame(element)) {
      this.endBlock();
      if (visible && dom.clientWidth(element) > 1 && dom.clientHeight(element) > 1)
        this.blocks.push({ ...this.place, frame: frameIndex(element) });
    } else {
      const value = shownValueOf(element);
      const text = value ?? dom.getAttribute(element, "alt") ?? "";
      if (visible && text) {
        this.gap ||= " ";
        this.add(value === null ? text : `[${text}]`, value === null ? "image" : "field");
        this.gap = " ";
      }
    }
    return true;
  }

  /** @param {Element} element @param {string} name @returns {ReadPlace} */
  placeIn(element, name) {
    let place = this.place;
    const part = layoutPartOf(element);
    if (part === "side") place = { ...place, side: ++this.serial };
    else if (part) place = { ...place, zone: part, side: undefined };
    if (/^h[1-6]$/.test(name) || dom.getAttribute(element, "role") === "heading") {
      return {
        ...place,
        kind: "heading",
        level: Math.max(1, Math.min(6, Number(dom.ariaLevel(element)) || Number(name[1]) || 2)),
      };
    }
    if (name === "p") return { ...place, kind: "paragraph" };
    if (name === "pre") return { ...place, kind: "code" };
    if (name === "dt") return { ...place, kind: "term" };
    if (name === "dd") return { ...place, depth: (place.depth ?? 0) + 1 };
    if (name === "blockquote") return { ...place, quoted: true };
    if (!(element instanceof HTMLLIElement)) return place;
    const list = dom.parentElement(element);
    this.marker = "-";
    if (list instanceof HTMLOListElement) {
      const next = (this.numbers.get(list) ?? list.start - 1) + 1;
      this.numbers.set(list, element.value || next);
      this.marker = `${element.value || next}.`;
    }
    return { ...place, indent: (place.indent ?? 0) + 1 };
  }

  /** @param {Element} canvas */
  readCanvasGrid(canvas) {
    const rows = canvasRows(canvas);
    let number = 0;
    this.endBlock();
    this.blocks.push({
      ...this.place,
      cells: rows.flatMap(({ cells }) => cells.map((text) => [{ text }])),
      rows: rows.map(({ cells }) => cells.map(() => number++)),
      head: Number(rows[0].head),
      claimed: Number(dom.ariaRowCount(dom.querySelector(canvas, "table"))) || undefined,
    });
    return false;
  }

  /** Add a table's block at once. Its cells are filled as the walk reaches them. @param {Element} table */
  startTable(table) {
    const grid = gridOf(table);
    if (!grid) return;
    const caption = table instanceof HTMLTableElement && table.caption;
    this.cells = new Map(grid.rows.flat().flatMap((cell) => (cell ? [[cell, []]] : [])));
    if (caption) this.cells.set(caption, []);
    const numbers = new Map([...this.cells.keys()].map((cell, number) => [cell, number]));
    this.endBlock();
    this.blocks.push({
      ...this.place,
      cells: [...this.cells.values()],
      rows: grid.rows.map((row) => Array.from(row, (cell) => (cell ? numbers.get(cell) : null))),
      head: grid.head,
      caption: caption ? numbers.get(caption) : undefined,
      claimed: Number(dom.ariaRowCount(table)) || undefined,
    });
  }
}

export const readBlocks = (/** @type {Element | null} */ root) => ({
  language: dom.getAttribute(document.documentElement, "lang") ?? "",
  blocks: document.documentElement ? new BlockReader().read(root ?? document.documentElement) : [],
});
