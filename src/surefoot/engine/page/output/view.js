// The view of one document: all of it when that fits, or else what is on screen and an outline of the rest.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { frameIndex } from "../base/frames.js";
import { contentRange, EVERYWHERE, intersect, overlaps, shareOfViewport, viewportBox } from "../base/geometry.js";
import { queryKnown, suspectedHosts, withTag } from "../base/shadow_roots.js";
import { closest, contains, floats } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { isSeen } from "../model/lines.js";
import { accessibleName, nameOf } from "../model/names.js";
import { isOnTop, surveyLayers } from "../model/overlays.js";
import { piecesOf } from "../model/pieces.js";
import { CHECKABLE_ROLES, CONTROLS, isOffered, markedRole, NATIVE_FIELDS } from "../model/roles.js";
import { Scan } from "../model/scan.js";
import { liesInSitePart } from "../model/site_parts.js";
import { excessWidth, pageScroller, screenOf } from "../model/states.js";
import { clip, visibleText } from "../model/text.js";
import { awaitsSemantics, hasSemantics } from "../quirks/flutter.js";
import { controlsFor, resolve } from "../target/refs.js";
import { regionAround } from "../target/regions.js";
import { wallOf } from "./walls.js";
/** @import { Box } from "../base/geometry.js" */
/** @import { Line, Seen } from "../model/lines.js" */

const OUTLINE_HEADINGS = 8;
const MOST_FORM_NAMES = 30;
/** Beyond this many, controls off screen are counted without checking that each is shown. */
const CONTROLS_CHECKED = 250;
/** A view with no more room than this is asked for its heading alone. */
const NARROWEST = 100;

let lastShown = new WeakSet();
const raisedLayers = new WeakSet();

const NEAR = 40;
/** @type {{x: number, y: number, target: WeakRef<Element>} | undefined} */
let lastPress;
addEventListener(
  "pointerdown",
  (event) => {
    const [target] = event.composedPath();
    if (target instanceof Element) lastPress = { x: event.clientX, y: event.clientY, target: new WeakRef(target) };
  },
  { capture: true },
);

/** @param {{limit: number, whole: boolean, band: Box | null, within: number | null}} request */
export function view({ limit, whole, band, within }) {
  const root = within === null ? document.documentElement : resolve(within);
  if (!(root instanceof Element)) return root ?? { lines: [], complete: true, title: "", screen: 1, screens: 1 };
  awaitsSemantics();
  const { modal, backdrop, always, groups } = surveyLayers();
  const scope = within === null ? root : regionAround(root);
  const layered = within === null ? { backdrop } : {};
  // Thousands of elements over many screens will not fit, and finding that out costs more than the view itself.
  const vast =
    within === null &&
    document.getElementsByTagName("*").length > limit / 2 &&
    screenOf(pageScroller()).screens > limit / 500;
  const wordy = within === null && !backdrop && !vast && squash(dom.innerText(document.body)).length > 1.5 * limit;
  let scan = whole && !wordy && !(vast && !modal) ? new Scan(scope, { limit, ...layered }) : null;
  const complete = scan !== null && !scan.overflowed;
  if (!scan || (!complete && (within === null || shareOfViewport(scope) > 0))) {
    scan = new Scan(scope, {
      limit: 3 * limit,
      window: intersect(viewportBox(), band ?? EVERYWHERE),
      always,
      ...layered,
    });
  }
  const front = withNewLayersFirst(
    scan.lines.filter((line) => !line.behind),
    within === null && limit > NARROWEST,
  );
  const all = modal && within === null ? front : [...front, ...scan.lines.filter((line) => line.behind)];
  const lines = all.map((line) => withoutNeedless(line, complete)).filter(({ parts }) => parts.length);
  return {
    lines: exportLines(lines),
    complete,
    size: scan.size,
    title: clip(document.title, 120),
    ...screenOf(pageScroller()),
    modal: modal && within === null ? clip(accessibleName(modal, "frame"), 80) : null,
    outline: complete || modal ? null : outlineOf(scope, groups),
    canvas: hasSemantics() ? 0 : Math.max(0, ...withTag("canvas").slice(0, 20).map(shareOfViewport)),
    wall: wallOf(),
    tooWide: within === null && excessWidth() ? [dom.clientWidth(root) + excessWidth(), dom.clientWidth(root)] : [],
    suspects: suspectedHosts.length,
  };
}

/** Without a scroller that hides nothing, or an item whose title is a control of its own. @param {Line} line @param {boolean} complete */
function withoutNeedless(line, complete) {
  const controls = line.parts.filter(isSeen);
  const echoes = (/** @type {Seen} */ one, /** @type {Seen} */ other) =>
    one.name === other.name &&
    one.role === "button" &&
    !markedRole(one.element) &&
    (other.role === "button" && !markedRole(other.element)
      ? contains(other.element, one.element)
      : contains(one.element, other.element) &&
        (!CHECKABLE_ROLES.has(other.role) || piecesOf(one.element, true).length < 2));
  const isNeedless = (/** @type {Seen} */ each) =>
    each.role === "scroller"
      ? !hidesSomething(each.element, complete)
      : controls.some((other) => other !== each && echoes(each, other));
  return { ...line, parts: line.parts.filter((part) => !isSeen(part) || !isNeedless(part)) };
}

/** A complete view has all that a page's pane holds, unless that draws only a part of it. @param {Element} scroller @param {boolean} complete */
function hidesSomething(scroller, complete) {
  const { screens, sideways } = screenOf(scroller);
  const isPane = dom.clientHeight(scroller) > 0.6 * innerHeight;
  if (sideways) return dom.scrollWidth(scroller) > dom.clientWidth(scroller) + 40 && !(complete && isPane);
  const box = dom.getBoundingClientRect(scroller);
  const [start, end] = [
    box.top - dom.scrollTop(scroller),
    box.top - dom.scrollTop(scroller) + dom.scrollHeight(scroller),
  ];
  const all = dom.getElementsByTagName(scroller, "*");
  const ends = [...Array.prototype.slice.call(all, 0, 60), ...Array.prototype.slice.call(all, -60)];
  const leaves = ends.filter(
    (each) => !dom.firstElementChild(each) && (dom.textContent(each)?.trim() || dom.matches(each, CONTROLS)),
  );
  const drawn = leaves
    .map((each) =>
      dom.matches(each, CONTROLS) ? dom.getBoundingClientRect(each) : contentRange(each).getBoundingClientRect(),
    )
    .filter(({ height }) => height);
  const [top, bottom] = [Math.min(...drawn.map((each) => each.top)), Math.max(...drawn.map((each) => each.bottom))];
  const isVirtual = !drawn.length || Math.max(top - start, end - bottom) > box.height / 2;
  return screens > 1 && (isVirtual || (!(complete && isPane) && (top < box.top || bottom > box.bottom)));
}

/**
 * A menu that has just opened is what the caller wants next, wherever it is in the markup.
 * @param {Line[]} lines @param {boolean} whole Whether this is a view that the next is to be compared with.
 */
function withNewLayersFirst(lines, whole) {
  const controlsIn = (/** @type {Line[]} */ some) =>
    some.flatMap((line) => line.parts.filter(isSeen)).map(({ element }) => element);
  const all = controlsIn(lines);
  if (!whole) return lines;
  const compared = all.some((each) => lastShown.has(each));
  for (const [layer, own] of Map.groupBy(lines, (line) => line.layer)) {
    const controls = controlsIn(own);
    const fresh =
      controls.length > 0 && (compared ? !controls.some((each) => lastShown.has(each)) : isAtLastPress(layer));
    if (layer && fresh && shareOfViewport(layer) < 0.6 && !isRowOfAList(layer) && isOnTop(layer))
      raisedLayers.add(layer);
  }
  lastShown = new WeakSet(all);
  const raised = (/** @type {Line} */ line) => line.layer !== null && raisedLayers.has(line.layer);
  return [...lines.filter(raised).map((line) => ({ ...line, aside: false })), ...lines.filter((line) => !raised(line))];
}

/** With no earlier view to compare with, a menu is known by its place. @param {Element | null} layer */
function isAtLastPress(layer) {
  const pressed = lastPress?.target.deref();
  if (!layer || !lastPress || !pressed || contains(layer, pressed)) return false;
  const { x, y } = lastPress;
  return overlaps(dom.getBoundingClientRect(layer), {
    left: x - NEAR,
    right: x + NEAR,
    top: y - NEAR,
    bottom: y + NEAR,
  });
}

/** Virtual lists lay their rows over the page too, and a row may so place its buttons. @param {Element} layer */
function isRowOfAList(layer) {
  const neighbour = dom.previousElementSibling(layer) ?? dom.nextElementSibling(layer);
  const alike =
    neighbour && dom.classList(neighbour)[0] === dom.classList(layer)[0] && isShown(neighbour) && floats(neighbour);
  const [row, kind] = [dom.parentElement(layer), dom.classList(layer)[0]];
  const next = row && (dom.nextElementSibling(row) ?? dom.previousElementSibling(row));
  const inEachRow =
    kind && next && [...dom.children(next)].some((each) => dom.classList(each)[0] === kind && isShown(each));
  return alike || inEachRow || dom.matches(layer, "tr, li, [role=row], [role=gridcell]");
}

/**
 * Count the controls and name the headings that lie above and below the screen.
 * @param {Element} scope
 * @param {Element[][]} groups Between them they hold every control of the document.
 */
function outlineOf(scope, groups) {
  const inScope = (/** @type {string} */ selector) =>
    scope === document.documentElement ? queryKnown(selector) : [...dom.querySelectorAll(scope, selector)];
  const sideOf = (/** @type {Element} */ element) => {
    const { top, bottom, height } = dom.getBoundingClientRect(element);
    return !height ? "hidden" : bottom <= 0 ? "above" : top >= innerHeight ? "below" : "shown";
  };
  const controls = scope === document.documentElement ? groups.flat() : inScope(CONTROLS);
  const stride = Math.ceil(controls.length / CONTROLS_CHECKED);
  const sample = Object.groupBy(
    new Set(controls.filter((each, index) => index % stride === 0 && dom.matches(each, CONTROLS))),
    sideOf,
  );
  const headings = Object.groupBy(inScope("h1, h2, h3").slice(0, 400), sideOf);
  /** @param {"above" | "below"} side */
  const summary = (side) => {
    const all = headings[side] ?? [];
    const major = all.filter((heading) => dom.localName(heading) !== "h3");
    const chosen = all.length > OUTLINE_HEADINGS && major.length > 1 ? major : all;
    const nearest = side === "above" ? chosen.slice(-OUTLINE_HEADINGS / 2) : chosen.slice(0, OUTLINE_HEADINGS);
    const sections = Map.groupBy(all, sectionOf);
    const isHeaded = (/** @type {Element} */ control) =>
      closest(control, (each) => {
        const [heading] = sections.get(each) ?? [];
        return heading && dom.compareDocumentPosition(heading, control) & Node.DOCUMENT_POSITION_FOLLOWING;
      });
    return {
      controls: (sample[side]?.length ?? 0) * stride,
      unheaded: (sample[side]?.filter((control) => !isHeaded(control)).length ?? 0) * stride,
      estimated: stride > 1,
      headings: nearest.map((heading) => clip(squash(visibleText(heading, 60)), 40)).filter(Boolean),
      more: chosen.length - nearest.length,
    };
  };
  return { above: summary("above"), below: { ...summary("below"), fields: restOfForm(sideOf) } };
}

/** The names of the fields and buttons below that belong to the form on screen. @param {(element: Element) => string} sideOf */
function restOfForm(sideOf) {
  const partsOf = (/** @type {Element} */ form) =>
    [...dom.querySelectorAll(form, `${NATIVE_FIELDS}, button`)]
      .slice(0, 200)
      .filter((each) => !dom.closest(each, "tr"));
  const forms = withTag("form")
    .slice(0, 10)
    .map((form) => Object.groupBy(partsOf(form), sideOf));
  const rest = forms.find(({ shown = [] }) => shown.length > 1)?.below ?? [];
  const names = rest
    .filter(isOffered)
    .slice(0, MOST_FORM_NAMES)
    .map((each) => nameOf(each, markedRole(each)));
  return [...new Set(names.filter(Boolean))];
}

/** What a heading heads: the nearest thing around it that holds much more than it. @param {Element} heading */
function sectionOf(heading) {
  const height = dom.getBoundingClientRect(heading).height;
  return closest(heading, (each) => dom.getBoundingClientRect(each).height > 1.5 * height + 12) ?? heading;
}

/** Number the controls in `lines`, and put them as JSON. @param {Line[]} lines */
export function exportLines(lines) {
  const seen = lines.flatMap((line) => line.parts.filter(isSeen));
  const controls = new Map(controlsFor(seen).map((control, index) => [seen[index], control]));
  for (const [{ behind }, control] of controls) if (behind) control.states.push("covered");
  return lines.map(({ kind, level, aside, parts, holder, layer, behind }) => ({
    kind,
    level,
    aside,
    onTop: layer !== null && !behind,
    sitePart: liesInSitePart(parts.find(isSeen)?.element ?? holder),
    parts: parts.map((part) => {
      if (typeof part === "string") return part.toWellFormed();
      return isSeen(part)
        ? controls.get(part)
        : { frame: frameIndex(part.frame), name: nameOf(part.frame, "frame"), band: part.band };
    }),
  }));
}
