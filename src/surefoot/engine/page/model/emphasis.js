// States that show only beside an element's like: the chosen tab or segment, and the row in bold.

import * as dom from "../base/dom.js";
import { contrastOn, isBold, isBoxed, pseudosOf } from "../base/paint.js";
import { hasMoreChildren, isRendered, parentOf, perElement, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { isBadge } from "./pieces.js";
import { roleByMarkup } from "./pressable.js";
import { isDisabled } from "./roles.js";

const MOST_PEERS = 40;
/** In a line of a form, bold marks what is required. */
const FORM_FIELDS = "label ~ * :is(input, select), label ~ :is(input, select, textarea)";
const STATE_VALUE = /^(true|false|(in)?active|on|off|(un)?checked)$/;
/** These only ever break a tie, between two looks that are seen to differ. */
const HINTS_CHOSEN = /(^|[\s_-])(active|selected|current|checked|chosen|on)($|[\s_-])/i;
const COMMAND =
  /^(save|submit|ok|cancel|close|delete|remove|create|add|new|send|apply|confirm|edit|continue|next|publish|export|import|share|upload|download)\b/i;

/** @typedef {{unit: Element, control: Element, markup: string}} Peer `unit` is the control, or its wrapper among the others. */

/** What a script would change to give an element another look. @param {Element} element */
const markupOf = (element) =>
  dom
    .getAttributeNames(element)
    .map((name) => [name, dom.getAttribute(element, name) ?? ""])
    .filter(([name, value]) => name === "class" || name === "style" || !value || STATE_VALUE.test(value))
    .join();

/** @param {Element} element */
function lookOf(element) {
  const style = styleOf(element);
  const line = (/** @type {string} */ side) =>
    style.getPropertyValue(`border-${side}-width`) === "0px" ? "" : style.getPropertyValue(`border-${side}-color`);
  const marker = pseudosOf(element).map((each) => each.backgroundColor);
  return [style.backgroundColor, style.fontWeight, line("bottom") || line("left"), style.boxShadow, marker].join();
}

/** The looks among some peers. Our own pointer or focus may restyle one, which then counts as its markup says. @param {Peer[]} peers */
function looksAmong(peers) {
  const touched = (/** @type {Peer} */ { unit }) => dom.matches(unit, ":hover, :focus-within");
  const atRest = (/** @type {Peer} */ peer) =>
    (touched(peer) && peers.find((each) => each.markup === peer.markup && !touched(each))) || peer;
  const look = (/** @type {Peer} */ { unit, control }) =>
    `${lookOf(unit)}${unit === control ? "" : lookOf(control)}|${styleOf(control).color}`;
  const looks = Map.groupBy(peers, (peer) => look(atRest(peer)));
  return looks.size > 2
    ? Map.groupBy(
        peers.filter((peer) => !touched(peer)),
        look,
      )
    : looks;
}

/** Which of an element's children stand out from the rest as chosen ones do. */
const chosenIn = perElement((parent, /** @type {string} */ tag) => {
  const peers = [...dom.children(parent)].flatMap((unit) => {
    const control =
      dom.localName(unit) === tag ? unit : dom.childElementCount(unit) === 1 && dom.firstElementChild(unit);
    return control && dom.localName(control) === tag
      ? { unit, control, markup: markupOf(unit) + (unit === control ? "" : markupOf(control)) }
      : [];
  });
  if (peers.every(({ markup }) => markup === peers[0].markup)) return [];
  const usable = peers.filter(
    ({ control }) =>
      isShown(control) && dom.localName(control) !== "input" && roleByMarkup(control) && !isDisabled(control),
  );
  const looks = [...looksAmong(usable)].sort(([, a], [, b]) => a.length - b.length);
  if (looks.length !== 2) return [];
  const isHinted = (/** @type {Peer} */ { markup }) => HINTS_CHOSEN.test(markup.replaceAll(",", " "));
  const hinted = looks.filter(([, some]) => some.every(isHinted));
  if (hinted.length === 1) return hinted[0][1].map(({ control }) => control);
  const [[look, few], [otherLook, many]] = looks;
  if (few.length > 1 || look.split("|")[0] === otherLook.split("|")[0]) return [];
  // A bar's main button stands out too.
  const commands = usable.some(({ control }) => COMMAND.test(dom.textContent(control)?.trim() ?? ""));
  if (commands && usable.length < 5) return [];
  if (many.length > 1) return [few[0].control];
  const [one, other] = usable.map(({ unit }) => dom.getBoundingClientRect(unit));
  const styles = usable.map(({ control }) => styleOf(control));
  if (Math.max(other.left - one.right, other.top - one.bottom) > 4 && styles.some(isBoxed)) return [];
  const [first, second] = styles.map(
    (style) =>
      contrastOn(style.backgroundColor, parent) +
      Number(style.fontWeight) / 10 +
      (style.borderBottomWidth === "0px" ? 0 : contrastOn(style.borderBottomColor, parent) / 2),
  );
  return first === second ? [] : [usable[Number(second > first)].control];
});

/** Whether it is a chosen one among its like, or null where none of them is. @param {Element} control */
export function isChosen(control) {
  const wrapper = dom.parentElement(control);
  const parent = wrapper && dom.childElementCount(wrapper) === 1 ? dom.parentElement(wrapper) : wrapper;
  if (
    !parent ||
    !hasMoreChildren(parent, 1) ||
    dom.matches(wrapper, "p, td, sup") ||
    hasMoreChildren(parent, MOST_PEERS) ||
    dom.getBoundingClientRect(control).height > 160
  )
    return null;
  if (dom.localName(control) === "a" && !dom.className(control) && !dom.className(wrapper)) return null;
  const chosen = chosenIn(parent, dom.localName(control));
  return chosen.length ? chosen.includes(control) : null;
}

/** Whether each of a row's first texts is bold, by where it stands in the row. Badges are bold for their own reasons. */
const weightsIn = perElement((row) => {
  /** @type {Map<string, boolean>} */
  const weights = new Map();
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node, count = 0; count < 2 && (node = walker.nextNode());) {
    const holder = /\p{L}{2}/u.test(/** @type {Text} */ (node).data) && dom.parentElement(node);
    if (!holder || dom.closest(holder, "button, label, th") || !isRendered(holder) || isBadge(holder, row)) continue;
    const part = [...dom.children(row)].findIndex((each) => dom.contains(each, holder));
    const place = `${part} ${styleOf(holder).fontSize}`;
    if (!weights.has(place)) weights.set(place, isBold(holder));
    count++;
  }
  return weights;
});

/** A few of a list's rows, from all along it. */
const sampleOf = perElement((list) => {
  const [rows, stride] = [dom.children(list), Math.ceil(dom.childElementCount(list) / MOST_PEERS)];
  return Array.from({ length: Math.floor(rows.length / stride) }, (_, at) => rows[at * stride]);
});

/** Whether a row is in bold, as an unread one is, while others of its list are not. @param {Element} row */
export function isBoldRow(row) {
  if (!dom.previousElementSibling(row) && !dom.nextElementSibling(row)) return false;
  const bold = [...weightsIn(row)].filter(([, heavy]) => heavy);
  if (!bold.length || dom.querySelector(row, `:scope > th:last-child, ${FORM_FIELDS}`)) return false;
  const isLighter = (/** @type {Element} */ each) =>
    dom.localName(each) === dom.localName(row) &&
    dom.childElementCount(each) === dom.childElementCount(row) &&
    bold.some(([place]) => weightsIn(each).get(place) === false);
  return sampleOf(/** @type {Element} */ (parentOf(row))).some(isLighter);
}
