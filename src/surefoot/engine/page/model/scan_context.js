// What an element passes on to those inside it during a scan: what clips them, what lies over them, and their kind of line.

import * as dom from "../base/dom.js";
import { EVERYWHERE, intersect, overlaps, plainBox, viewportBox } from "../base/geometry.js";
import { DIALOGS, isOnTop } from "./overlays.js";
import { isEditable, isTextInput, isViewportBody, NATIVE_FIELDS } from "./roles.js";
import { isStruck } from "./text.js";
/** @import { Box } from "../base/geometry.js" */

/**
 * @typedef {object} ScanOptions
 * @property {Box} [window] Keep to what is drawn here. Without it, everything that can be scrolled to is taken.
 * @property {Set<Element>} [always] Elements to enter even though their box is outside the window.
 * @property {(element: Element) => boolean} [enters] Prunes the walk further.
 * @property {number} [limit] Stop after about this many bytes.
 * @property {Element | null} [backdrop]
 * @property {boolean} [partial] Whether `enters` leaves out places that may match.
 */

/**
 * What an element inherits from those around it.
 * @typedef {object} Context
 * @property {Element} element
 * @property {Box} clip What can be seen through the ancestors' overflow.
 * @property {Box} anchor The same for an absolutely positioned element, which escapes ancestors that are not
 *   positioned.
 * @property {boolean} straddles Whether the element reaches out of the clip, so that its text needs measuring.
 * @property {boolean} visible
 * @property {boolean} muted Whether text here is already said by a control's name.
 * @property {boolean} faded
 * @property {boolean} struck
 * @property {Element | null} layer The nearest element that is laid over the page.
 * @property {boolean} joined Whether blocks here stay on one line, as in a table row.
 * @property {boolean} behind Whether a backdrop lies over this.
 * @property {boolean} aside
 * @property {boolean} preformatted
 * @property {"" | "drawn" | "declared"} inControl The kind of control whose name says all that is here.
 * @property {{element: Element, role: string, listed: boolean} | null} item The card or item that this is in.
 * @property {Element | null} row The row or card that makes this line.
 * @property {Element | null} face The drawn dropdown that this is in.
 * @property {CSSStyleDeclaration} [style]
 * @property {string} kind
 * @property {number} level
 * @property {number} depth
 */
/** @param {Element} root @param {ScanOptions} options @returns {Context} */
export function outermostContext(root, options) {
  const clip = options.window ?? EVERYWHERE;
  return {
    element: root,
    clip,
    anchor: clip,
    straddles: false,
    visible: true,
    muted: false,
    faded: false,
    struck: false,
    layer: null,
    joined: false,
    behind: Boolean(options.backdrop),
    aside: false,
    preformatted: false,
    inControl: "",
    item: null,
    row: null,
    face: null,
    kind: "text",
    level: 0,
    depth: 0,
  };
}

/**
 * The context inside an element, or null when nothing in it can be seen.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 * @param {Context} outer
 * @param {ScanOptions} options
 */
export function contextIn(element, style, box, outer, { window, backdrop, always }) {
  const { position } = style;
  const floats = position === "fixed" || position === "absolute";
  const sized = box.width > 0 && box.height > 0;
  let clip = position === "fixed" ? (window ?? EVERYWHERE) : position === "absolute" ? outer.anchor : outer.clip;
  if (
    floats &&
    sized &&
    (position === "fixed"
      ? !overlaps(box, viewportBox()) && !style.transform.startsWith("none")
      : box.right + scrollX <= 0 || box.bottom + scrollY < -999)
  ) {
    if (!dom.matches(element, NATIVE_FIELDS) && document.dir !== "rtl") return null; // Parked off the page.
  }
  if (floats && sized && position === "fixed" && (box.right <= 0 || box.left >= innerWidth)) return null;
  if (window && sized && !overlaps(box, clip) && !always?.has(element) && !spillsInto(element, box, clip)) return null;
  if (floats && box.height <= 1 && style.overflow === "hidden" && dom.getAttribute(element, "aria-hidden") === "true")
    return null; // A copy that is only there to be measured.
  const clips =
    style.overflow !== "visible" &&
    !isTextInput(element) &&
    !isEditable(element) &&
    !/^(inline|contents)$/.test(style.display) &&
    element !== document.documentElement &&
    !isViewportBody(element);
  if (clips && (window || !sized)) {
    clip = intersect(clip, {
      ...(style.overflowX === "visible" ? EVERYWHERE : plainBox(box)),
      ...(style.overflowY === "visible" ? { top: -Infinity, bottom: Infinity } : { top: box.top, bottom: box.bottom }),
    });
  }
  const transparent = style.opacity === "0" && overlaps(box, viewportBox());
  if (transparent && style.pointerEvents === "none" && box.height > 2 && !dom.matches(element, NATIVE_FIELDS))
    return null;
  return /** @type {Context} */ ({
    ...outer,
    element,
    style,
    depth: outer.depth + 1,
    clip,
    anchor: position === "static" && style.transform === "none" ? outer.anchor : clip,
    straddles: Boolean(window) && (box.top < clip.top || box.bottom > clip.bottom),
    visible: style.visibility === "visible",
    faded: outer.faded || transparent,
    struck: (outer.struck && !floats) || isStruck(style),
    layer: floats && box.height > 12 ? element : outer.layer,
    behind: outer.behind && !(element === backdrop || ((floats || dom.matches(element, DIALOGS)) && isOnTop(element))),
    aside: outer.aside || dom.matches(element, "nav, aside, footer, [role=navigation]"),
    preformatted: style.whiteSpaceCollapse !== "collapse",
  });
}

/**
 * Whether children hang out of an element into `window`: floats, or a page in a body of the viewport's height.
 * @param {Element} element
 * @param {DOMRect} box
 * @param {Box} window
 */
export const spillsInto = (element, box, window) =>
  box.bottom <= window.top &&
  dom.firstElementChild(element) !== null &&
  box.top + dom.scrollHeight(element) > window.top + 1;
