// What lies on top of the page: modal dialogs, backdrops, banners.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { centreOf, intersect, isEmpty, overlaps, shareOfViewport, viewportBox } from "../base/geometry.js";
import { isPaint } from "../base/paint.js";
import { markedElements, withTag } from "../base/shadow_roots.js";
import { closest, contains, elementAt, floats, parentOf, styleOf } from "../base/tree.js";
import { isFaded, isShown } from "../base/visibility.js";
import { accessibleName } from "./names.js";
import { CONTROLS, declaredRole } from "./roles.js";
import { attribute, clip, visibleText } from "./text.js";

export const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
const TOASTS = "[role=status], [role=alert], [aria-live]:not([aria-live=off]), [class*=toast i], [class*=snackbar i]";
const CONTROLS_PROBED = 60;

/** Whether a click on the element's visible middle would reach it. @param {Element} element */
export function isOnTop(element) {
  const box = intersect(dom.getBoundingClientRect(element), viewportBox());
  const { x, y } = centreOf(box);
  return !isEmpty(box) && contains(element, elementAt(x, y));
}

/** The topmost elements at a few points of the viewport. */
function sampleViewport() {
  const points = [
    [0.01, 0.01],
    [0.97, 0.95],
    [0.5, 0.99],
  ];
  return points.flatMap(([x, y]) => elementAt(x * innerWidth, y * innerHeight) ?? []);
}

/** The layers over the page, and the elements that a walk must enter to reach them. */
export function surveyLayers() {
  const samples = sampleViewport();
  const marked = markedElements();
  const dialogs = [...withTag("dialog"), ...marked].filter(
    (each) => dom.matches(each, DIALOGS) && isShown(each) && !isFaded(each) && shareOfViewport(each) > 0,
  );
  const onTop = dialogs.findLast(isOnTop) ?? null;
  const veil = samples.map((sample) => closest(sample, (element) => isVeil(element, onTop))).find(Boolean) ?? null;
  const blocked = onTop && (dom.matches(onTop, ":modal") || veil || styleOf(document.body).pointerEvents === "none");
  /** @type {Set<Element>} */
  const always = new Set();
  // What is fixed to the screen may sit anywhere in the markup, though seldom deep in a long page's middle.
  const groups = [...["a", "button", "input", "select", "textarea", "summary"].map((tag) => withTag(tag)), marked];
  const ends = groups.flatMap((group) =>
    group.length > 2 * CONTROLS_PROBED ? [...group.slice(0, CONTROLS_PROBED), ...group.slice(-CONTROLS_PROBED)] : group,
  );
  const floating = marked.filter((each) =>
    dom.matches(each, "[role=alert], [role=status], [role=listbox], [role=menu], :popover-open"),
  );
  for (const element of [
    ...samples,
    ...dialogs,
    ...floating,
    ...ends.filter((each) => overlaps(dom.getBoundingClientRect(each), viewportBox())),
  ]) {
    closest(element, (each) => always.has(each) || !always.add(each));
  }
  const modal = blocked ? onTop : veil && sheetOn(veil);
  return { groups, modal, backdrop: veil ?? modal, always };
}

/** What a veil with no dialog role holds up: its own content, or a layer that lies on it. @param {Element} veil */
function sheetOn(veil) {
  const offers = (/** @type {Element} */ each) =>
    dom.querySelector(each, CONTROLS) || visibleText(each, 80).length > 40;
  if (offers(veil)) return veil;
  const middles = [0.5, 0.95, 0.05].flatMap((across) => elementAt(across * innerWidth, innerHeight / 2) ?? []);
  const isSheet = (/** @type {Element} */ each) =>
    floats(each) && !contains(each, veil) && !contains(veil, each) && offers(each);
  return middles.map((hit) => closest(hit, isSheet)).find(Boolean) ?? null;
}

/**
 * Whether an element is spread over the page to keep clicks from it, unlike an application's own shell.
 * @param {Element} element
 * @param {Element | null} dialog
 */
function isVeil(element, dialog) {
  const { position, backgroundColor, opacity, backdropFilter } = styleOf(element);
  if ((position !== "fixed" && position !== "absolute") || shareOfViewport(element) < 0.95) return false;
  const words = (/** @type {Element} */ each) => dom.textContent(each)?.trim();
  if (dialog && (element === dialog || !words(element) || words(element) === words(dialog))) return true;
  if (/^rgba.*, 0\.\d+\)$|\/ 0\.\d+\)$/.test(backgroundColor) || Number(opacity) < 1 || backdropFilter !== "none")
    return true;
  const isUnder = (/** @type {Element} */ each) =>
    !contains(element, each) && isShown(each) && shareOfViewport(each) > 0 && !isOnTop(each);
  return (
    isPaint(backgroundColor) && withTag("a", "button", "input").slice(0, CONTROLS_PROBED).filter(isUnder).length > 1
  );
}

/**
 * A few words for something that is in the way. One that is `busy` is likely to leave by itself.
 * @param {Element} hit
 * @param {Element} target
 */
export function describeBlocker(hit, target) {
  // The layer as a whole says more than the piece of it that happened to be hit.
  let layer = hit;
  for (let at = /** @type {Element | null} */ (hit); at && !contains(at, target); at = parentOf(at)) {
    if (dom.matches(at, DIALOGS) || /fixed|absolute|sticky/.test(styleOf(at).position)) layer = at;
  }
  const speaker = squash(visibleText(layer, 80)) ? layer : (surveyLayers().modal ?? layer);
  const id = attribute(speaker, "id");
  const kind =
    declaredRole(speaker) ||
    dom.localName(speaker) + (id ? `#${id}` : dom.classList(speaker)[0] ? `.${dom.classList(speaker)[0]}` : "");
  const text = clip(accessibleName(speaker, "frame") || squash(visibleText(speaker, 100)), 100);
  const isToast = dom.closest(hit, TOASTS) !== null && !dom.closest(hit, DIALOGS);
  return {
    kind: clip(kind, 60),
    text,
    busy: isToast || (!dom.querySelector(speaker, CONTROLS) && /^$|loading|wait|saving|processing/i.test(text)),
  };
}
