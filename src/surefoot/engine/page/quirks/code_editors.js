// Code editors draw their lines and their numbers in separate columns, in any order. Here they are put together again.

import * as dom from "../base/dom.js";
import { contentRange } from "../base/geometry.js";
import { markedElements, withTag } from "../base/shadow_roots.js";
import { closest, flowsInline, forThisPass, isElement, isText, parentOf, styleOf, walk } from "../base/tree.js";
import { isShown } from "../base/visibility.js";

/** @typedef {{text: string, box: DOMRect}} Piece */
/** @typedef {{number: string, text: string}} CodeLine */

const EDITORS = "[contenteditable=true], [contenteditable=plaintext-only], div[role=textbox], textarea";
const MOST_EDITORS = 20;

/** @param {Element} element */
export const isMonospace = (element) => /mono|courier|consolas|menlo|monaco/i.test(styleOf(element).fontFamily);

/** @param {Element} root @param {number} most */
function piecesIn(root, most) {
  /** @type {Piece[]} */
  const pieces = [];
  walk(
    root,
    (node) => {
      if (isElement(node))
        return (
          isShown(node) && !dom.matches(node, "textarea, [role=alert], [aria-live], [role=tooltip], [role=listbox]")
        );
      const box = isText(node) && node.data && contentRange(node).getClientRects()[0];
      if (box && box.height > 4) pieces.push({ text: /** @type {Text} */ (node).data.replaceAll("\u00a0", " "), box });
    },
    () => pieces.length >= most,
  );
  return pieces;
}

/** The column of rising numbers at the left of some text, if there is one. @param {Piece[]} pieces */
function gutterIn(pieces) {
  const edge = Math.min(
    ...pieces.filter(({ text }) => /[^\d\s]/.test(text) && /[\p{L}\p{P}]/u.test(text)).map(({ box }) => box.left),
  );
  const numbers = pieces
    .filter(({ text, box }) => /^\d+$/.test(text) && box.right < edge)
    .sort((a, b) => a.box.top - b.box.top);
  return numbers.every((each, index) => !index || Number(each.text) > Number(numbers[index - 1].text)) ? numbers : [];
}

/** For each editor with line numbers, the element around both, and the field that takes its keys. */
export const codeEditors = forThisPass(() => {
  /** @type {Map<Element, Element>} */
  const found = new Map();
  const fields = [...markedElements(), ...withTag("textarea")].filter((each) => dom.matches(each, EDITORS));
  for (const field of fields.slice(0, MOST_EDITORS)) {
    const plain = field instanceof HTMLTextAreaElement && dom.clientWidth(field) > 40 && dom.clientHeight(field) > 30;
    if (plain || !isShown(field) || dom.getAttribute(field, "aria-hidden") === "true") continue;
    let depth = 0;
    const frame = closest(
      parentOf(field),
      (each) => depth++ < 3 && [...dom.querySelectorAll(each, "div")].slice(0, 40).some(isLineNumber),
    );
    if (frame && !found.has(frame) && dom.querySelectorAll(frame, "input:not([type=hidden]), select").length === 0)
      found.set(frame, field);
  }
  return found;
});

/** @param {Element} element */
const isLineNumber = (element) =>
  !dom.firstElementChild(element) &&
  /^\d+$/.test(dom.textContent(element) ?? "") &&
  isMonospace(element) &&
  !dom.isContentEditable(element);

/** The lines that an editor has drawn. A wrapped line is one. @param {Element} frame @returns {CodeLine[]} */
export function linesOfCode(frame) {
  const pieces = piecesIn(frame, 20_000);
  const gutter = gutterIn(pieces);
  const edge = Math.max(...gutter.map(({ box }) => box.right));
  const middle = (/** @type {Piece} */ { box }) => box.top + box.height / 2;
  const code = pieces.filter((each) => each.box.left >= edge && !gutter.includes(each) && !/^[⌄›▾▸]$/.test(each.text));
  const byLine = Map.groupBy(code, (piece) => gutter.findLast(({ box }) => box.top <= middle(piece)));
  return gutter.map((number) => ({
    number: number.text,
    text: (byLine.get(number) ?? []).map(({ text }) => text).join(""),
  }));
}

/** What an editor holds, with a line for each block. @param {HTMLElement} editor */
export function editorText(editor) {
  const frame = !dom.isContentEditable(editor) && [...codeEditors()].find(([, field]) => field === editor)?.[0];
  if (frame)
    return linesOfCode(frame)
      .map(({ text }) => text)
      .join("\n");
  const blocks = [...dom.childNodes(editor)].filter((node) => isElement(node) || dom.textContent(node)?.trim());
  const lined =
    blocks.length > 0 &&
    blocks.length < 2000 &&
    blocks.every((node) => node instanceof HTMLElement && !flowsInline(styleOf(node)));
  const lines = lined
    ? blocks.map((node) => dom.innerText(/** @type {HTMLElement} */ (node)).replace(/\n$/, ""))
    : [dom.innerText(editor)];
  return dom.editContext(editor)?.text ?? lines.join("\n").replace(/\n+$/, "");
}
