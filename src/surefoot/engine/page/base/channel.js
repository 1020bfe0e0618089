// How the isolated world talks to the tracker and to Python, and what kind of document it has come into.

import * as dom from "./dom.js";

/** Whether the page had already run when we arrived, so that the tracker has missed some of it. */
export const ARRIVED_LATE = document.documentElement !== null && location.href !== "about:blank";

/** In a sandboxed frame that may run no script, not even our own timers and listeners are called. */
export const SCRIPTLESS = matchMedia("(scripting: none)").matches;

/** Tell Python at once, since the document may be gone before it could ask. @param {object} news */
export const report = (news) => globalThis.surefootReport?.(JSON.stringify(news));

const HANDLER_ATTRIBUTES = {
  press: ["onclick", "ondblclick", "onmousedown", "onmouseup"],
  change: ["onchange"],
  input: ["oninput"],
  key: ["onkeyup", "onkeypress"],
  motion: ["ontransitionend", "onanimationend"],
};

/**
 * Whether the element itself has a listener of this kind.
 * @param {Element} element
 * @param {keyof typeof HANDLER_ATTRIBUTES} kind
 */
export const listensFor = (element, kind) =>
  HANDLER_ATTRIBUTES[kind].some((name) => dom.hasAttribute(element, name)) ||
  !dom.dispatchEvent(element, new Event(`${CHANNEL}:${kind}`, { cancelable: true }));

/** @type {string | null} */
let internal = null;
performance.addEventListener(
  `${CHANNEL}:internal`,
  (event) => (internal = String(/** @type {CustomEvent} */ (event).detail)),
);

/**
 * An ARIA property such as "checked", or the "role": from its attribute, or else from a custom element's internals.
 * @param {Element} element @param {string} name
 */
export function aria(element, name) {
  const given = dom.getAttribute(element, name === "role" ? name : `aria-${name}`);
  if (given !== null || !dom.localName(element).includes("-")) return given;
  const property = name.replace(/^value(.)/, (_, first) => `value${first.toUpperCase()}`);
  const detail = name === "role" ? name : `aria${property[0].toUpperCase()}${property.slice(1)}`;
  internal = null;
  dom.dispatchEvent(element, new CustomEvent(`${CHANNEL}:aria`, { detail }));
  return /** @type {string | null} */ (internal);
}

/** In how many ms each of the page's timers of up to `limit` will have run once. @param {number} limit */
export function roundOfTimers(limit) {
  internal = null;
  performance.dispatchEvent(new CustomEvent(`${CHANNEL}:round`, { detail: limit }));
  return Number(internal);
}
