// What is drawn wrongly: too wide, clipped, overlapping, out of reach, too small or broken.

import * as dom from "../base/dom.js";
import { contentRange, intersect, isEmpty } from "../base/geometry.js";
import { childrenOf, closest, contains, isElement, isText, parentOf, queryAll, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { CONTROLS, isOffered, labelsOf } from "../model/roles.js";
import { excessWidth } from "../model/states.js";
import { elementInfo, selectorOf } from "./element_info.js";
/** @import { Fault } from "./element_info.js" */
/** @import { Box } from "../base/geometry.js" */

const MOST_ELEMENTS = 5000;
const MOST_CONTROLS = 400;
/** WCAG 2.2's least size of a target, in pixels. */
const LEAST_TARGET = 24;
const SLACK = 2;

const boxOf = (/** @type {Element} */ element) => dom.getBoundingClientRect(element);
const areaOf = (/** @type {Box} */ box) => (isEmpty(box) ? 0 : (box.right - box.left) * (box.bottom - box.top));
const pageWidth = () => dom.clientWidth(document.documentElement);
const isPage = (/** @type {Element} */ element) => element === document.body || element === document.documentElement;
/** @param {Element} element @param {RegExp} how */
const holderThat = (element, how) => closest(element, (each) => !isPage(each) && how.test(styleOf(each).overflow));
/** Text for screen readers alone is kept in a box of a pixel, or far away. @param {Element} element */
const isPutAway = (element) =>
  closest(element, (each) => {
    const { width, height, right, bottom } = boxOf(each);
    const style = styleOf(each);
    const tiny = Math.min(width, height) <= 1 && style.overflow !== "visible";
    return (
      tiny || style.opacity === "0" || (style.position !== "static" && (right + scrollX < -500 || bottom + scrollY < 0))
    );
  }) !== null;

/** @param {string} rule @param {string} severity @param {string} problem @param {Element} element @param {string} detail @returns {Fault} */
const fault = (rule, severity, problem, element, detail) => ({
  rule,
  severity,
  problem,
  detail,
  element: elementInfo(element),
});

/** @param {Element | null} root @returns {Fault[]} */
export function layoutFaults(root) {
  const scope = root ?? document.body;
  if (!scope) return [];
  const elements = [scope, ...queryAll("*", scope)].slice(0, MOST_ELEMENTS).filter(isShown);
  const controls = elements
    .filter((each) => dom.matches(each, CONTROLS) && !dom.querySelector(each, CONTROLS) && isOffered(each))
    .slice(0, MOST_CONTROLS)
    .filter((each) => areaOf(boxOf(each)) > 1 && !isPutAway(each));
  return [
    ...tooWide(scope),
    ...elements.flatMap(clipped),
    ...overlapping(controls),
    ...controls.flatMap(offScreen),
    ...controls.flatMap((each) => tooSmall(each, controls)),
    ...queryAll("img", scope).flatMap(broken),
  ];
}

/** How far an element, with what spills out of it, reaches past the side towards which the page scrolls. @param {Element} element */
function reachOf(element) {
  const [box, style] = [boxOf(element), styleOf(element)];
  if (style.position === "fixed" || style.display === "none") return 0;
  const spill =
    style.overflowX === "visible" || isPage(element) ? dom.scrollWidth(element) - dom.clientWidth(element) : 0;
  const backwards = styleOf(document.documentElement).direction === "rtl";
  return (backwards ? -(box.left + scrollX) : box.right + scrollX - pageWidth()) + spill;
}

/** Follows each part that sticks out inwards, to the element whose own size or text is the cause. @param {Element} element @returns {Element[]} */
function causesIn(element) {
  const style = dom.computedStyleMap(element);
  const sized = ["width", "min-width"].some((name) => {
    const value = style.get(name);
    return (
      value instanceof CSSUnitValue &&
      value.unit === "px" &&
      value.value >= boxOf(element).width * 0.8 &&
      value.value > 0
    );
  });
  const sticksOut = boxOf(element).width > pageWidth() || dom.scrollWidth(element) <= dom.clientWidth(element);
  if (
    (sized && sticksOut) ||
    dom.matches(element, "table, svg") ||
    holderThat(element, /hidden|clip|auto|scroll/) === element
  )
    return [element];
  const parts = [...childrenOf(element)].filter(isElement);
  const inner = parts.filter((each) => reachOf(each) > SLACK || styleOf(each).display === "contents");
  // Where things in a row only add up to too much, the row is the cause.
  const inARow =
    parts.length > 1 &&
    inner.every(
      (each) =>
        boxOf(each).width < pageWidth() &&
        styleOf(each).position === "static" &&
        dom.scrollWidth(each) <= dom.clientWidth(each),
    );
  const causes = inARow ? [] : inner.flatMap(causesIn);
  return causes.length || reachOf(element) <= SLACK ? causes : [element];
}

/** @param {Element} scope */
function tooWide(scope) {
  if (!excessWidth()) return [];
  const problem = `The page scrolls sideways: it is ${pageWidth() + excessWidth()} px wide in ${pageWidth()}`;
  return causesIn(scope)
    .sort((a, b) => reachOf(b) - reachOf(a))
    .slice(0, 20)
    .map((each) => {
      const asked = ["width", "min-width", "white-space-collapse", "text-wrap-mode", "grid-template-columns"]
        .map((name) => `${name}: ${dom.computedStyleMap(each).get(name)}`)
        .filter((text) => /\d\dpx|nowrap/.test(text));
      return fault(
        "overflow",
        "serious",
        problem,
        each,
        [`sticks out by ${Math.round(reachOf(each))} px`, ...asked].join("; "),
      );
    });
}

/** @param {Element} element */
function clipped(element) {
  const texts = [...childrenOf(element)].filter((node) => isText(node) && node.data.trim());
  const holder = texts.length ? holderThat(element, /hidden|clip|auto|scroll/) : null;
  if (!holder || dom.matches(element, "option, textarea")) return [];
  const [frame, style] = [boxOf(holder), styleOf(holder)];
  const boxes = texts.map((node) => contentRange(node).getBoundingClientRect());
  // What lies wholly outside is a slide or a panel that has been put away.
  const seen = boxes.filter((box) => !isEmpty(intersect(box, frame)));
  const lineSlack = parseFloat(styleOf(element).fontSize) / 3;
  const across = /hidden|clip/.test(style.overflowX)
    ? Math.max(0, ...seen.flatMap((box) => [box.right - frame.right, frame.left - box.left]))
    : 0;
  const down = /hidden|clip/.test(style.overflowY)
    ? Math.max(0, ...seen.map((box) => box.bottom - frame.bottom - lineSlack))
    : 0;
  if (Math.max(across, down) <= SLACK || isPutAway(element)) return [];
  const detail = `${Math.round(Math.max(across, down))} px hidden${holder === element ? "" : ` by ${selectorOf(holder)}`}`;
  const meant = style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none";
  return [
    meant
      ? fault("ellipsis", "minor", "Text is cut short with an ellipsis", element, detail)
      : fault("clipped", "moderate", "Text is clipped", element, detail),
  ];
}

/** A link that wraps is judged by its first line, and what has scrolled out of its panel is not drawn. @param {Element} control */
function drawnBox(control) {
  const holder = holderThat(parentOf(control) ?? control, /hidden|clip|auto|scroll/);
  const box = dom.getClientRects(control)[0] ?? boxOf(control);
  return holder ? intersect(box, boxOf(holder)) : box;
}

/** @param {Element[]} controls */
function overlapping(controls) {
  const layerOf = (/** @type {Element} */ element) =>
    closest(
      element,
      (each) =>
        /fixed|sticky/.test(styleOf(each).position) ||
        dom.matches(each, "dialog, [popover], [role=dialog], [role=menu], [role=listbox]"),
    );
  const drawn = controls.map((element) => ({ element, box: drawnBox(element), layer: layerOf(element) }));
  return drawn.flatMap((one, index) => {
    const other = drawn.slice(0, index).find((each) => {
      const shared = areaOf(intersect(one.box, each.box)) / Math.min(areaOf(one.box), areaOf(each.box));
      const [small, large] = [one, each].sort((a, b) => areaOf(a.box) - areaOf(b.box));
      // A field may hold a button, such as one that clears it.
      const adorns =
        shared > 0.8 &&
        areaOf(small.box) < areaOf(large.box) / 3 &&
        dom.matches(large.element, "input, textarea, a:has(img)");
      return one.layer === each.layer && shared > 0.15 && !adorns && !contains(each.element, one.element);
    });
    return other
      ? [
          fault(
            "overlap",
            "serious",
            "Controls overlap",
            one.element,
            `over ${selectorOf(other.element)}, ${elementInfo(other.element)?.control.name}`,
          ),
        ]
      : [];
  });
}

/** @param {Element} control */
function offScreen(control) {
  const { left, right, width } = boxOf(control);
  const outside = Math.max(right + scrollX - pageWidth(), -(left + scrollX));
  if (outside < width / 2 || holderThat(control, /auto|scroll/) || dom.closest(control, "[inert], [aria-hidden=true]"))
    return [];
  return [
    fault("off-screen", "moderate", "A control is off the side of the screen", control, `by ${Math.round(outside)} px`),
  ];
}

/** One that is short on only one side passes if it has room around it, as do links in a sentence. @param {Element} control @param {Element[]} controls */
function tooSmall(control, controls) {
  const box = boxOf(control);
  const inText = styleOf(control).display === "inline" && dom.textContent(control)?.trim();
  if (Math.min(box.width, box.height) >= LEAST_TARGET - 0.5 || inText || labelsOf(control).some(isShown)) return [];
  const margin = (LEAST_TARGET - Math.min(box.width, box.height)) / 2;
  const around =
    box.width < box.height
      ? { left: box.left - margin, right: box.right + margin, top: box.top, bottom: box.bottom }
      : { left: box.left, right: box.right, top: box.top - margin, bottom: box.bottom + margin };
  const crowded = () =>
    navigator.maxTouchPoints > 0 &&
    controls.some((each) => each !== control && !isEmpty(intersect(around, boxOf(each))));
  const tiny = Math.max(box.width, box.height) < LEAST_TARGET || Math.min(box.width, box.height) < LEAST_TARGET * 0.7;
  if (!tiny && !crowded()) return [];
  return [
    fault(
      "tap-size",
      "minor",
      `A control is under ${LEAST_TARGET} px, too small to tap`,
      control,
      `${Math.round(box.width)} × ${Math.round(box.height)} px`,
    ),
  ];
}

/** @param {Element} image */
function broken(image) {
  const { complete, naturalWidth, currentSrc, src } = /** @type {HTMLImageElement} */ (image);
  const failed = complete && naturalWidth === 0 && (currentSrc || src) && dom.checkVisibility(image);
  return failed
    ? [
        fault(
          "broken-image",
          "moderate",
          "An image did not load",
          image,
          (currentSrc || src).replace(location.origin, ""),
        ),
      ]
    : [];
}
