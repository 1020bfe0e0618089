// The one walk that turns the page into lines of text and controls. The view, `find` and names all go through it, so
// they agree on what is there.

import * as dom from "../base/dom.js";
import { contentRange, intersect, isEmpty, overlaps, textWithin } from "../base/geometry.js";
import { noticeRoot } from "../base/shadow_roots.js";
import { flowsInline, isElement, isFrame, isRendered, isText, standsAbreast, walk } from "../base/tree.js";
import { areasOf, isShown } from "../base/visibility.js";
import { codeEditors, linesOfCode } from "../quirks/code_editors.js";
import { CELL_BREAK, CELLS, dropRepeatedLabels, isSeen, LINE_BREAK, shapeOf, tidy } from "./lines.js";
import { iconWords, isOffered, LONGEST_NAME, nameOf } from "./names.js";
import {
  actsAsButton,
  CHECKABLE_ROLES,
  CONTROLS,
  FIELD_ROLES,
  isEditable,
  isTextInput,
  labelsOf,
  markedRole,
  NATIVE_FIELDS,
  scrolls,
} from "./roles.js";
import { contextIn, outermostContext, spillsInto } from "./scan_context.js";
import { describe } from "./states.js";
import { canvasRows, isCanvasGrid } from "./tables.js";
import { attribute, clip, fold, isIconFont, struck, UNSPOKEN, visibleText, wordsIn } from "./text.js";
/** @import { Line, Part, Seen } from "./lines.js" */
/** @import { ScanOptions } from "./scan_context.js" */

const MOST_ELEMENTS_PER_BYTE = 3;
/** Measuring an element and probing its listeners cost as much as it is deep, so below this wrappers are spared. */
const DEEPEST_WRAPPER = 200;
/** A chart may listen on each of its hundreds of cells, which would crowd all else out of a view. */
const MOST_UNNAMED_SHAPES = 20;
const encoder = new TextEncoder();

export class Scan {
  /** @type {Line[]} */
  lines = [];
  /** Text nodes that were taken, for telling a dropdown's new options from what was there. @type {Text[]} */
  texts = [];
  size = 0;
  elements = 0;
  /** @type {Line | null} */
  #line = null;
  /** @type {Seen | null} */
  #latest = null;
  #unnamedShapes = 0;

  /** @param {Element} root @param {ScanOptions} options */
  constructor(root, options) {
    this.options = options;
    this.context = outermostContext(root, options);
    walk(
      root,
      (node) => (isElement(node) ? this.#enter(node) : isText(node) && this.#text(node)),
      () => this.overflowed,
    );
    for (const line of this.lines) if (line.kind !== "code") tidy(line);
    dropRepeatedLabels(this.lines);
    this.lines = this.lines.filter((line) => line.parts.length);
  }

  get controls() {
    return this.lines.flatMap((line) => line.parts.filter(isSeen));
  }

  get overflowed() {
    const limit = this.options.limit ?? Infinity;
    return this.size > limit || (!this.options.window && this.elements > limit * MOST_ELEMENTS_PER_BYTE);
  }

  /** @param {Part} part @param {number} size */
  #add(part, size) {
    if (!this.#line) {
      if (typeof part === "string" && !part.trim()) return;
      const { kind, level, behind, aside, element, layer } = this.context;
      this.lines.push((this.#line = { kind, level, parts: [], behind, aside, holder: element, layer }));
      this.size += 3;
    }
    const parts = this.#line.parts;
    if (typeof part === "string" && typeof parts.at(-1) === "string") parts[parts.length - 1] += part;
    else parts.push(part);
    if (!this.context.behind) this.size += size;
  }

  /** @param {Element} [block] What begins or ends a line. */
  #break(block) {
    const { joined, kind } = this.context;
    if (joined) this.#add(kind === "row" && !(block && standsAbreast(block)) ? LINE_BREAK : " ", 0);
    else this.#line = null;
  }

  /** @param {Text} node */
  #text(node) {
    const { visible, muted, faded, clip, straddles, preformatted } = this.context;
    if (!visible || faded || isEmpty(clip)) return;
    if (!node.data.trim() && !preformatted) return this.#add(" ", 0);
    const shown = straddles ? textWithin(node, clip) : node.data;
    const words = shown === node.data && !muted ? wordsIn(node) : shown;
    const text = this.context.struck ? struck(words) : words;
    if (text.trim()) this.texts.push(node);
    if (muted) return;
    const limit = this.options.limit ?? Infinity;
    (preformatted ? text.split("\n") : [text]).forEach((line, index) => {
      if (index) this.#break();
      if (this.size <= limit)
        this.#add(line, limit === Infinity ? 0 : encoder.encode(line.replace(/\s+/g, " ")).length);
    });
  }

  /** @param {Element} element */
  #enter(element) {
    const outer = this.context;
    const { window, always, enters } = this.options;
    if (UNSPOKEN.has(dom.localName(element)) || enters?.(element) === false) return false;
    this.elements++;
    if (outer.depth >= DEEPEST_WRAPPER && wrapsAnotherOfItsKind(element)) return true;
    const box = dom.getBoundingClientRect(element);
    const sized = box.width > 0 && box.height > 0;
    // The cheapest test comes first: on a long page nearly every element ends here.
    if (window && sized && !overlaps(box, window) && !always?.has(element) && !spillsInto(element, box, window))
      return false;
    if (dom.hasAttribute(element, "inert") || (!sized && !isRendered(element))) return false;
    const style = getComputedStyle(element);
    if (style.contentVisibility === "hidden") return false;
    const context = contextIn(element, style, box, outer, this.options);
    if (!context) return false;
    noticeRoot(element, box);

    const cell = outer.joined && outer.kind === "row" && dom.matches(element, CELLS);
    const block = !flowsInline(style) || dom.localName(element) === "br";
    if (cell && this.#line) this.#add(CELL_BREAK, 3);
    else if (block) this.#break(element);
    if (!outer.joined) Object.assign(context, shapeOf(element, style, box));
    this.context = context;
    const inSight =
      context.visible && !isEmpty(context.clip) && (!sized || overlaps(box, outer.clip) || style.position !== "static");
    const descends = !inSight || this.#take(element, style, box);
    const leave = () => {
      this.context = outer;
      if (block && !cell) this.#break(element);
      else if (style.display !== "inline" && style.display !== "contents") this.#add(" ", 0);
    };
    if (descends) return leave;
    leave();
    return false;
  }

  /**
   * Add what the element itself stands for, and say whether its children have more.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {DOMRect} box
   */
  #take(element, style, box) {
    const context = this.context;
    if (isFrame(element)) {
      if (box.width < 2 || box.height < 2) return false;
      this.#line = null;
      const band = intersect(box, context.clip);
      this.#add(
        {
          frame: element,
          band: {
            left: 0,
            right: 1e6,
            top: band.top - box.top,
            bottom: band.bottom < box.bottom ? band.bottom - box.top : 1e6,
          },
        },
        30,
      );
      this.#line = null;
      return false;
    }
    if (isCanvasGrid(element))
      return this.#drawn(
        "row",
        canvasRows(element).map(({ cells }) => cells.join(CELL_BREAK)),
      );
    const editor = codeEditors().get(element);
    if (editor) {
      this.#line = null;
      this.#control(editor, markedRole(editor));
      return this.#drawn(
        "code",
        linesOfCode(element).map(({ number, text }) => `${number}| ${text}`.trimEnd()),
      );
    }
    if (element instanceof HTMLLabelElement && element.control) {
      // A styled label often stands in for a box or a file input that is not drawn at all.
      const control = element.control;
      const drawn = isShown(control);
      if (
        !drawn &&
        dom.matches(control, "[type=checkbox], [type=radio], [type=file]") &&
        labelsOf(control).find(isShown) === element
      )
        this.#control(control, markedRole(control));
      else if (!drawn || dom.matches(control, "[aria-label], [aria-labelledby], [aria-hidden=true]")) return true;
      context.muted = true;
      return true;
    }
    const role =
      markedRole(element) ||
      (!context.inControl &&
      (context.depth < DEEPEST_WRAPPER || !dom.firstElementChild(element)) &&
      actsAsButton(element, style)
        ? "button"
        : "");
    if (
      role &&
      !this.#repeats(element, role, box) &&
      isWithinReach(element, box) &&
      !(role === "listbox" && dom.localName(element) !== "select" && dom.querySelector(element, "[role=option]"))
    ) {
      const name = this.#control(element, role);
      if (dom.matches(element, "select, textarea") || isEditable(element)) return false;
      // The children of a control are read on, for the controls among them and for text that its name leaves out.
      const solid = (/** @type {string} */ words) => fold(words).replaceAll(" ", "");
      let text = solid(visibleText(element, 2 * LONGEST_NAME));
      if (!solid(name).includes(text)) for (const word of iconWords(element)) text = text.replace(word, "");
      context.muted =
        (FIELD_ROLES.has(role) && role !== "listbox") ||
        role === "treeitem" ||
        solid(name).includes(text) ||
        !/\d|\p{L}.*\p{L}/u.test(text);
      context.inControl = context.muted;
    } else if (scrolls(element, style) && box.height > 40 && box.width > 40 && dom.localName(element) !== "pre") {
      this.#control(element, role === "listbox" ? role : "scroller");
      this.#break();
    } else if (dom.getAttribute(element, "aria-hidden") === "true" && isIconFont(style)) {
      context.muted = true; // Its word is drawn as a picture, and the page says that it only adorns.
    } else if (element instanceof HTMLImageElement && element.useMap) {
      for (const area of areasOf(element)) this.#control(area, "link");
    } else if (dom.localName(element) === "img" && !context.muted && attribute(element, "alt") && box.width > 1) {
      this.#add(` [image: ${clip(attribute(element, "alt"), 80)}] `, 50);
    }
    return !dom.matches(element, "select, textarea, video, audio");
  }

  /**
   * Add lines that a widget draws in its own way, in place of its children.
   * @param {"row" | "code"} kind @param {string[]} texts
   */
  #drawn(kind, texts) {
    const outer = this.context;
    this.context = { ...outer, kind };
    for (const text of texts) {
      if (this.overflowed) break;
      this.#line = null;
      this.#add(text, encoder.encode(text).length);
    }
    [this.#line, this.context] = [null, outer];
    return false;
  }

  /**
   * Widgets often dress one control as two: a role around a native input, or a value's box inside a dropdown.
   * @param {Element} element
   * @param {string} role
   * @param {DOMRect} box
   */
  #repeats(element, role, box) {
    const last = this.#latest;
    if (last && role === "link" && /^(tab|menuitem|option)$/.test(last.role) && dom.contains(last.element, element))
      return fold(last.name) === fold(nameOf(element, role));
    if (last && CHECKABLE_ROLES.has(last.role) && !markedRole(element) && !dom.textContent(element)?.trim())
      return overlaps(box, dom.getBoundingClientRect(last.element)) && box.width < 40; // The box as it is drawn.
    if (!last || !(CHECKABLE_ROLES.has(role) || role === "textbox")) return false;
    if (role === "textbox")
      return (
        last.role === "combobox" && !isTextInput(element) && !isEditable(element) && dom.contains(last.element, element)
      );
    return (
      last.role === role &&
      overlaps(box, dom.getBoundingClientRect(last.element)) &&
      last.name === nameOf(element, role)
    );
  }

  /** @param {Element} element @param {string} role */
  #control(element, role) {
    const name = nameOf(element, role);
    if (!name && element instanceof SVGElement && this.options.limit && ++this.#unnamedShapes > MOST_UNNAMED_SHAPES) {
      if (this.#unnamedShapes === MOST_UNNAMED_SHAPES + 1) this.#add(" [more shapes without names] ", 30);
      return name;
    }
    const { joined, behind, kind } = this.context;
    const previous = this.#line?.parts.findLast((part) => typeof part !== "string" || part.trim());
    if (
      kind === "text" &&
      !joined &&
      previous &&
      isSeen(previous) &&
      (role !== "link" || previous.role !== "link") &&
      this.#line?.parts.every((part) => typeof part !== "string" || !part.trim() || FIELD_ROLES.has(role))
    )
      this.#line = null;
    const extra =
      role === "link" || this.options.limit === undefined
        ? ""
        : JSON.stringify(Object.values(describe(element, role, "")).slice(2));
    this.#add((this.#latest = { element, role, name, behind }), encoder.encode(name + extra).length + role.length + 10);
    return name;
  }
}

/** @param {Element} element */
const wrapsAnotherOfItsKind = (element) =>
  dom.childNodes(element).length === 1 &&
  dom.localName(dom.firstElementChild(element)) === dom.localName(element) &&
  !dom.matches(element, `${CONTROLS}, [inert]`);

/**
 * Whether a person could hit a control. Text for screen readers, and the hidden twins of widgets, are out of reach.
 * @param {Element} element
 * @param {DOMRect} box
 */
function isWithinReach(element, box) {
  if (dom.matches(element, NATIVE_FIELDS) || isEditable(element))
    return isOffered(element) || (box.width > 1 && dom.getAttribute(element, "tabindex") !== "-1");
  if (box.width > 1 && box.height > 1) return true;
  return getComputedStyle(element).overflow === "visible" && !isEmpty(contentRange(element).getBoundingClientRect());
}
