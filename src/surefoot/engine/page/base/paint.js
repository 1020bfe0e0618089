// How things are painted: colours, frames, and the shapes that small marks have.

import * as dom from "./dom.js";
import { closest, styleOf } from "./tree.js";

/** @type {Map<string, number[]>} */
const colours = new Map();

/** Red, green, blue and alpha from 0 to 255, in whatever space the page gave a colour. @param {string} colour */
function channelsOf(colour) {
  if (!colours.has(colour)) {
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
    );
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    colours.set(colour, [...canvas.getImageData(0, 0, 1, 1).data]);
  }
  return colours.get(colour) ?? [];
}

/** @param {string} colour */
export const isPaint = (colour) => colour !== "rgba(0, 0, 0, 0)" && channelsOf(colour)[3] > 8;

/** @param {string} colour */
export function isRed(colour) {
  const [red, green, blue] = channelsOf(colour);
  return red > 120 && green < red / 2 && blue < red * 0.6;
}

/** How far a colour stands out from what lies under an element, from 0 to 255. @param {string} colour @param {Element | null} element */
export function contrastOn(colour, element) {
  const ground = closest(element, (each) => channelsOf(styleOf(each).backgroundColor)[3] > 200);
  const [own, under] = [colour, ground ? styleOf(ground).backgroundColor : "white"].map(channelsOf);
  return (Math.max(...[0, 1, 2].map((at) => Math.abs(own[at] - under[at]))) * own[3]) / 255;
}

/** Whether a line goes all around it. @param {CSSStyleDeclaration} style */
export const isFramed = (style) =>
  (parseFloat(style.borderTopWidth) > 0 && parseFloat(style.borderLeftWidth) > 0 && isPaint(style.borderTopColor)) ||
  / 0px 0px 0px [1-9]/.test(style.boxShadow);

/** Whether it has a box that can be seen. @param {CSSStyleDeclaration} style */
export const isBoxed = (style) => isPaint(style.backgroundColor) || isFramed(style);

/** @param {Element} element */
export const isBold = (element) => Number(styleOf(element).fontWeight) >= 600;

/** The styles of what is drawn before and after an element's content. @param {Element} element */
export const pseudosOf = (element) =>
  ["::before", "::after"]
    .map((pseudo) => getComputedStyle(element, pseudo))
    .filter((style) => style.content !== "none" && style.display !== "none" && style.visibility === "visible")
    .filter((style) => style.opacity !== "0" && new DOMMatrix(style.transform).inverse().is2D);

const SAMPLES = 24;

/** Following an outline is slow, and a page draws the same few many times. @type {Map<string, string>} */
const shapes = new Map();

/**
 * The shape of a small drawing: "tick", "caret", "bar", "other", or "" for none.
 * @param {Element} svg @param {(colour: string) => boolean} seen
 */
export function shapeIn(svg, seen = () => true) {
  const painted = (/** @type {CSSStyleDeclaration} */ { fill, stroke, strokeDashoffset }) =>
    (fill !== "none" && seen(fill)) || (stroke !== "none" && seen(stroke) && !parseFloat(strokeDashoffset));
  const path = [...dom.querySelectorAll(svg, "path, polyline, polygon, line, rect")].find(
    (each) => dom.checkVisibility(each, { opacityProperty: true }) && painted(styleOf(each)),
  );
  if (!(path instanceof SVGGeometryElement)) return "";
  const outline = dom.getAttribute(path, "d") ?? dom.getAttribute(path, "points") ?? "";
  if (!outline || !shapes.has(outline)) shapes.set(outline, outline.length > 400 ? "other" : shapeOf(path));
  return shapes.get(outline) ?? "";
}

/** By where the outline is highest and lowest. @param {SVGGeometryElement} path */
function shapeOf(path) {
  const length = path.getTotalLength();
  if (!length) return "";
  const { x, y, width, height } = path.getBBox();
  if (width > 3.5 * height) return "bar";
  const points = Array.from({ length: SAMPLES + 1 }, (_, at) => path.getPointAtLength((length * at) / SAMPLES))
    .map((point) => ({ across: (point.x - x) / width, down: (point.y - y) / height }))
    .sort((a, b) => a.down - b.down);
  const [top, bottom] = [points.filter(({ down }) => down < 0.12), points.filter(({ down }) => down > 0.88)];
  const lieIn = (/** @type {typeof points} */ some, /** @type {number} */ from, /** @type {number} */ to) =>
    some.length > 0 && some.every(({ across }) => across >= from && across <= to);
  if (lieIn(top, 0.7, 1.01) && lieIn(bottom, 0.15, 0.55)) return "tick";
  const pointed = [top, bottom].filter((some) => lieIn(some, 0.3, 0.7)).length;
  return (pointed === 1 && width > 1.2 * height) || (pointed === 2 && height > 1.2 * width) ? "caret" : "other";
}

/** Which way a drawn chevron points on screen: 1 for right, -1 for left, and 0 for anything else. @param {Element} holder */
export function arrowIn(holder) {
  const path = dom.querySelector(holder, "svg :is(path, polyline, polygon):not([fill=none][d^='M0 0'])");
  const length = path instanceof SVGGeometryElement && path.getTotalLength();
  if (!length) return 0;
  const points = Array.from({ length: SAMPLES + 1 }, (_, at) =>
    path.getPointAtLength((length * at) / SAMPLES).matrixTransform(path.getScreenCTM() ?? undefined),
  );
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [width, height, top] = [Math.max(...xs) - Math.min(...xs), Math.max(...ys) - Math.min(...ys), Math.min(...ys)];
  const middleOf = (/** @type {number} */ from, /** @type {number} */ to) => {
    const band = xs.filter((_, at) => (ys[at] - top) / height >= from && (ys[at] - top) / height <= to);
    return band.reduce((sum, x) => sum + x, 0) / band.length / width;
  };
  const [upper, tip, lower] = [middleOf(0, 0.2), middleOf(0.38, 0.62), middleOf(0.8, 1)];
  return height > 1.2 * width && Math.abs(upper - lower) < 0.2 && Math.abs(tip - upper) > 0.3
    ? Math.sign(tip - upper)
    : 0;
}
