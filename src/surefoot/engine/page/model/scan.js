// The one walk that turns the page into lines of text and controls. The view, `find` and names all go through it, so
// they agree on what is there.

import * as dom from "../base/dom.js";
import { fold, labelKey } from "../base/folding.js";
import { contentRange, intersect, isEmpty, overlaps, textWithin } from "../base/geometry.js";
import { noticeRoot } from "../base/shadow_roots.js";
import {
  closest,
  drawnOrder,
  flowsInline,
  isElement,
  isFrame,
  isRendered,
  isText,
  standsAbreast,
  styleOf,
  walk,
} from "../base/tree.js";
import { areasOf, isShown } from "../base/visibility.js";
import { codeEditors, linesOfCode } from "../quirks/code_editors.js";
import { roleOf } from "./controls.js";
import { isBoldRow } from "./emphasis.js";
import { wordsAround } from "./generated_text.js";
import { captionOfPicture, isIcon, isIconWord, pictureIn, STATE_GLYPH } from "./icons.js";
import { drawnLabel, isOfARecord } from "./labels.js";
import { CELL_BREAK, dropRepeatedLabels, isSeen, LINE_BREAK, PIECE_BREAK, shapeOf, tidy } from "./lines.js";
import { LONGEST_NAME, nameOf, namingOf } from "./names.js";
import { isAvatar, isTooltip, piecesOf, titleOf } from "./pieces.js";
import {
  CHECKABLE_ROLES,
  CONTROLS,
  FIELD_ROLES,
  isEditable,
  isOffered,
  isTextInput,
  labelsOf,
  markedRole,
  NATIVE_FIELDS,
  scrolls,
} from "./roles.js";
import { CELLS } from "./rows.js";
import { contextIn, outermostContext, spillsInto } from "./scan_context.js";
import { describe } from "./states.js";
import { canvasRows, isCanvasGrid } from "./tables.js";
import { attribute, clip, literally, struck, UNSPOKEN, visibleText, wordsIn } from "./text.js";
/** @import { Line, Part, Seen } from "./lines.js" */
/** @import { ScanOptions } from "./scan_context.js" */

/** @typedef {{element: Element, role: string, listed: boolean}} Item */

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
  #controls = 0;
  /** Text that a control's name says. An item is listed in the place of its title. @type {Map<Node, Item | null>} */
  #said = new Map();

  /** @param {Element} root @param {ScanOptions} options */
  constructor(root, options) {
    this.options = options;
    this.context = outermostContext(root, options);
    walk(
      root,
      (node, reorder) => (isElement(node) ? this.#enter(node, reorder) : isText(node) && this.#text(node)),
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
    if (kind === "card") this.#add(PIECE_BREAK, 0);
    else if (joined) this.#add(kind === "row" && !(block && standsAbreast(block)) ? LINE_BREAK : " ", 0);
    else this.#line = null;
  }

  /** @param {Text} node */
  #text(node) {
    const { visible, muted, faded, clip, straddles, preformatted } = this.context;
    if (!visible || faded || isEmpty(clip)) return;
    if (!node.data.trim() && !preformatted) return this.#add(" ", 0);
    const shown = straddles ? textWithin(node, clip) : node.data;
    const words = shown === node.data && !muted ? wordsIn(node, this.context.style) : shown;
    const text = this.context.struck ? struck(words) : words;
    if (text.trim()) this.texts.push(node);
    this.#list(this.#said.get(node));
    if (muted || this.#said.has(node)) return;
    const limit = this.options.limit ?? Infinity;
    (preformatted ? text.split("\n") : [text]).forEach((line, index) => {
      if (index) this.#break();
      if (this.size <= limit)
        this.#add(line, limit === Infinity ? 0 : encoder.encode(line.replace(/\s+/g, " ")).length);
    });
  }

  /** @param {Item | null | undefined} item */
  #list(item) {
    if (item?.listed !== false) return;
    item.listed = true;
    this.#control(item.element, item.role);
  }

  /** @param {string | undefined} words What a style sheet draws. */
  #generated(words) {
    const { visible, muted, faded, clip } = this.context;
    if (words && visible && !muted && !faded && !isEmpty(clip)) this.#add(words, words.length);
  }

  /** @param {Element} element @param {(children: Node[] | null) => void} reorder */
  #enter(element, reorder) {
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
    const style = styleOf(element);
    if (style.contentVisibility === "hidden") return false;
    const context = contextIn(element, style, box, outer, this.options);
    if (!context) return false;
    noticeRoot(element, box);

    const cell = outer.joined && outer.kind === "row" && dom.matches(element, CELLS);
    const block = !flowsInline(style) || dom.localName(element) === "br";
    if (cell && this.#line) this.#add(CELL_BREAK, 3);
    else if (block) this.#break(element);
    if (!outer.joined) Object.assign(context, shapeOf(element, style, box), { row: null });
    if (!outer.joined && /row|card/.test(context.kind)) context.row = element;
    this.context = context;
    const inSight =
      context.visible && !isEmpty(context.clip) && (!sized || overlaps(box, outer.clip) || style.position !== "static");
    const descends = !inSight || this.#take(element, style, box);
    const around = descends && inSight ? wordsAround(element) : null;
    const length = this.texts.length + this.#controls;
    if (descends) reorder(drawnOrder(element, style));
    this.#generated(around?.before);
    const leave = () => {
      this.#generated(around?.after);
      if (context.item !== outer.item) this.#list(context.item);
      if (inSight && this.options.limit && !context.muted)
        this.#addDrawn(element, cell && !around && this.texts.length + this.#controls === length);
      this.context = outer;
      if (block && !cell) this.#break(element);
      else if (style.display !== "inline" && style.display !== "contents") this.#add(" ", 0);
    };
    if (descends) return leave;
    leave();
    return false;
  }

  /** Add what a row or a cell shows by other means than words. @param {Element} element @param {boolean} emptyCell */
  #addDrawn(element, emptyCell) {
    const picture = emptyCell && !dom.querySelector(element, "img[alt]:not([alt=''])") && pictureIn(element);
    if (picture) this.#add(` [image: ${clip(picture, 80)}] `, 30);
    const { row, item } = this.context;
    if (row === element && item?.element !== element && this.#line && isBoldRow(element)) this.#add(" [bold]", 7);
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
    const spared =
      context.inControl === "declared" || (context.depth >= DEEPEST_WRAPPER && dom.firstElementChild(element));
    const role = spared ? markedRole(element) : roleOf(element, style, Boolean(context.inControl));
    if (
      role &&
      !this.#repeats(element, role, box) &&
      isWithinReach(element, box) &&
      !(role === "listbox" && dom.localName(element) !== "select" && dom.querySelector(element, "[role=option]"))
    ) {
      if (namingOf(element, role).source === "title") return this.#takeItem(element, role, box);
      const name = this.#control(element, role);
      if (dom.matches(element, "select, textarea") || isEditable(element)) return false;
      // The children of a control are read on, for the controls among them and for text that its name leaves out.
      const text = visibleText(element, 2 * LONGEST_NAME, false, isIcon);
      context.muted =
        (FIELD_ROLES.has(role) && role !== "listbox") ||
        role === "treeitem" ||
        labelKey(name).includes(labelKey(text)) ||
        !/\d|\p{L}.*\p{L}/u.test(text);
      const plain = role === "button" && !markedRole(element);
      context.inControl = !context.muted ? "" : plain ? "drawn" : "declared";
      if (role === "combobox" && markedRole(element) !== role) context.face = element;
    } else if (context.face && isTooltip(element, style)) {
      Object.assign(context, { muted: false, inControl: "", face: null }); // It is the dropdown's list.
    } else if (scrolls(element, style) && box.height > 40 && box.width > 40 && dom.localName(element) !== "pre") {
      this.#control(element, role === "listbox" ? role : "scroller");
      this.#break();
    } else if (isIconWord(element) || (context.item?.listed === false && isOrnament(element, context.item.element))) {
      return false;
    } else if (
      !context.muted &&
      dom.matches(element, "svg, i, [role=img]:not(img)") &&
      this.options.limit &&
      !dom.textContent(element)?.trim().replace(captionOfPicture(element), "")
    ) {
      if (captionOfPicture(element)) this.#add(` [image: ${clip(captionOfPicture(element), 80)}] `, 50);
    } else if (element instanceof HTMLImageElement && element.useMap) {
      for (const area of areasOf(element)) this.#control(area, "link");
    } else if (dom.localName(element) === "img" && !context.muted && attribute(element, "alt") && box.width > 1) {
      this.#add(` [image: ${clip(attribute(element, "alt"), 80)}] `, 50);
    }
    return !dom.matches(element, "select, textarea, video, audio");
  }

  /** An item or a card is one control, called by its title, on one line. @param {Element} element @param {string} role @param {DOMRect} box */
  #takeItem(element, role, box) {
    const item = (this.context.item = { element, role, listed: false });
    const title = titleOf(element);
    if (title && title.text.length <= LONGEST_NAME) for (const node of title.nodes) this.#said.set(node, item);
    else this.#list(item);
    if (!this.context.joined && box.height < 200) Object.assign(this.context, { kind: "card", joined: true });
    return true;
  }

  /** A drawn label is said once, by its control. Gives the line and the place that it had. @param {Element} element @param {string} role */
  #takeLabel(element, role) {
    const label = namingOf(element, role).source === "label" && drawnLabel(element, role);
    if (!label || isOfARecord(label, element) || closest(label.nodes[0], markedRole)) return null;
    for (const node of label.nodes) this.#said.set(node, this.#said.get(node) ?? null);
    const pattern = new RegExp(
      `(?<![\\p{L}\\d])${literally(label.text).replaceAll(" ", "\\s+")}(\\s*:|(?![\\p{L}\\d]))`,
      "u",
    );
    for (const line of this.texts.slice(-6).includes(/** @type {Text} */ (label.nodes[0]))
      ? this.lines.slice(-3).reverse()
      : []) {
      const part = line.parts.at(-1);
      const found = typeof part === "string" && line.kind !== "heading" && pattern.exec(part);
      if (found) {
        line.parts.splice(-1, 1, part.slice(0, found.index), part.slice(found.index + found[0].length));
        return line;
      }
      if (line.parts.some(isSeen)) break;
    }
    return null;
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
    const labelled = this.#takeLabel(element, role);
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
    const size = encoder.encode(name + extra).length + role.length + 10;
    this.#latest = { element, role, name, behind };
    this.#controls++;
    if (labelled) (labelled.parts.splice(-1, 0, this.#latest), (this.size += behind ? 0 : size - name.length));
    else this.#add(this.#latest, size);
    return name;
  }
}

/** The icon or the initials that stand before an item's title. @param {Element} element @param {Element} item */
function isOrnament(element, item) {
  const [piece] = dom.firstElementChild(element) ? [] : piecesOf(element);
  if (!piece || isIcon(element)) return Boolean(piece) && !STATE_GLYPH.test(piece.text);
  return (
    isAvatar(piece, item) &&
    (piece.text.length < 2 || piecesOf(item, true).length < 3 || titleOf(item)?.text.includes(piece.text[0]))
  );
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
  return styleOf(element).overflow === "visible" && !isEmpty(contentRange(element).getBoundingClientRect());
}
