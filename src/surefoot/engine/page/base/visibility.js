// Whether the browser draws an element at all.

import * as dom from "./dom.js";
import { isRendered, rootOf, styleOf } from "./tree.js";

/** @param {Element} element */
export function isShown(element) {
  const drawn = element instanceof HTMLAreaElement ? imageOf(element) : element;
  return !!drawn && dom.isConnected(drawn) && isRendered(drawn) && styleOf(drawn).visibility === "visible";
}

/** The picture that an area of an image map lies on. @param {HTMLAreaElement} area */
export const imageOf = (area) =>
  rootOf(area).querySelector?.(
    `img[usemap="#${CSS.escape(dom.getAttribute(dom.closest(area, "map"), "name") ?? "")}"]`,
  );

/** @param {HTMLImageElement} image */
export const areasOf = (image) =>
  rootOf(image).querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`);

/** @param {Element} element */
export const isFaded = (element) =>
  dom.checkVisibility(element) && !dom.checkVisibility(element, { opacityProperty: true });
