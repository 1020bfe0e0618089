// An element's markup and styles. The markup goes as tokens, so that Python can redact it before it is escaped.

import * as dom from "../base/dom.js";
import { isElement, isFrame, isText, parentOf, styleOf, walk } from "../base/tree.js";
import { isConcealed } from "../model/states.js";
import { clip, UNSPOKEN } from "../model/text.js";

/** The computed styles worth reporting, each with the value that goes without saying. */
const REPORTED_STYLES = {
  display: "",
  position: "static",
  "z-index": "auto",
  visibility: "visible",
  opacity: "1",
  overflow: "visible",
  width: "",
  height: "",
  margin: "0px",
  padding: "0px",
  "box-sizing": "content-box",
  "border-width": "0px",
  "border-style": "none",
  "border-radius": "0px",
  "box-shadow": "none",
  color: "",
  "background-color": "rgba(0, 0, 0, 0)",
  "background-image": "none",
  "font-family": "",
  "font-size": "",
  "font-weight": "400",
  "font-style": "normal",
  "line-height": "normal",
  "text-align": "start",
  "text-decoration-line": "none",
  "text-transform": "none",
  "flex-direction": "row",
  "justify-content": "normal",
  "align-items": "normal",
  gap: "normal",
  "grid-template-columns": "none",
  transform: "none",
  cursor: "auto",
  "pointer-events": "auto",
};

/** @param {string} text */
export const clipDataUrls = (text) => text.replace(/\b(data:[\w/+.;=-]*,)(?:[^\s"')]{40,}|[<%][^]{40,})/gi, "$1…");

/** The coordinates of an icon say nothing, and are often most of the markup. @param {Element} element @param {string} name */
const isOutline = (element, name) => element instanceof SVGElement && (name === "d" || name === "points");

/** @param {Element} element */
function reportedAttributes(element) {
  const concealed = isConcealed(element) || dom.matches(element, "input[type=hidden i]");
  const secret = concealed ? /** @type {HTMLInputElement} */ (element).value : "";
  // Scripts mirror a field's value into other attributes, and `srcdoc` is a whole document, fields and all.
  return dom
    .getAttributeNames(element)
    .map((name) => ({ name, value: dom.getAttribute(element, name) ?? "" }))
    .filter(
      ({ name, value }) =>
        name !== "srcdoc" &&
        !(concealed && name !== "type" && (name === "value" || (secret && value.includes(secret)))),
    )
    .map(({ name, value }) => [name, isOutline(element, name) ? clip(value, 12) : clipDataUrls(value)]);
}

export function readHtml(/** @type {Element | null} */ root) {
  const start = root ?? document.body ?? document.documentElement;
  /** @type {({text: string} | {open: string, attributes: string[][]} | {close: string})[]} */
  const tokens = [];
  walk(start, (node) => {
    if (isText(node))
      tokens.push({
        text: dom.closest(parentOf(node), "pre, textarea") ? node.data : node.data.replace(/\s*\n\s*/g, "\n"),
      });
    if (
      !isElement(node) ||
      UNSPOKEN.has(dom.localName(node)) ||
      (node !== start && dom.matches(node, "input[type=hidden i]"))
    )
      return false;
    tokens.push({ open: dom.localName(node), attributes: reportedAttributes(node) });
    const close = () => void tokens.push({ close: dom.localName(node) });
    if (!isConcealed(node) && !isFrame(node)) return close;
    close();
    return false;
  });
  const style = styleOf(start);
  const styles = Object.entries(REPORTED_STYLES)
    .filter(([name, usual]) => root && style.getPropertyValue(name) !== usual)
    .map(([name]) => [name, clipDataUrls(style.getPropertyValue(name))]);
  return { tokens, styles };
}
