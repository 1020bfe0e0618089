// The flat tree: the page as it is drawn, through shadow roots and slots.

import * as dom from "./dom.js";

/** Closed shadow roots by host, as the tracker or Python hands them over. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

/** @type {WeakMap<Element, CSSStyleDeclaration>} */
const styles = new WeakMap();

/** An element's computed style. It is live, and making one costs as much as several reads of it. @param {Element} element */
export function styleOf(element) {
  let style = styles.get(element);
  if (!style) styles.set(element, (style = getComputedStyle(element)));
  return style;
}

/** @param {Node} node @returns {node is Element} */
export const isElement = (node) => dom.nodeType(node) === Node.ELEMENT_NODE;

/** @param {Node} node @returns {node is Text} */
export const isText = (node) => dom.nodeType(node) === Node.TEXT_NODE;

/** @param {Element} element */
export const isFrame = (element) => dom.localName(element) === "iframe" || dom.localName(element) === "frame";

/** @param {Element} element */
export const shadowOf = (element) => dom.shadowRoot(element) ?? closedRoots.get(element) ?? null;

/** @param {Node} node */
export const rootOf = (node) => /** @type {Document | ShadowRoot} */ (dom.getRootNode(node));

/**
 * The children that are drawn in `node`'s place.
 * @param {Node} node
 * @returns {Node[]}
 */
export function childrenOf(node) {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length) return assigned;
  }
  if (node instanceof HTMLDetailsElement && !node.open) return [...dom.querySelectorAll(node, ":scope > summary")];
  const children = [];
  const parent = (isElement(node) && shadowOf(node)) || node;
  for (let child = dom.firstChild(parent); child; child = dom.nextSibling(child)) children.push(child);
  return children;
}

/**
 * The element that `node` is drawn in.
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const parent = dom.parentNode(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!parent || !isElement(parent)) return null;
  const closed = closedRoots.get(parent); // `assignedSlot` keeps a closed root's slots to itself.
  const slot = closed
    ? [...closed.querySelectorAll("slot")].find((each) => each.assignedNodes().includes(node))
    : dom.assignedSlot(/** @type {Element} */ (node));
  return slot ?? parent;
}

/**
 * The nearest of `node` and its ancestors that passes `test`.
 * @param {Node | null} node
 * @param {(element: Element) => unknown} test
 */
export function closest(node, test) {
  for (let at = node && (isElement(node) ? node : parentOf(node)); at; at = parentOf(at)) if (test(at)) return at;
  return null;
}

/** @param {Element} outer @param {Node | null} inner */
export const contains = (outer, inner) => closest(inner, (element) => element === outer) !== null;

/**
 * Visit `root` and what is drawn in it, in reading order and without recursion, since pages nest without limit.
 * `enter` returns false to skip a node's children, or a function to be called after them. It may give them another order.
 * @param {Node} root
 * @param {(node: Node, reorder: (children: Node[] | null) => void) => boolean | void | (() => void)} enter
 * @param {() => boolean} [enough] Ends the walk early.
 */
export function walk(root, enter, enough) {
  /** @type {(Node | (() => void))[]} */
  const stack = [root];
  /** For each node on the stack, whether its next sibling follows it. A walk that ends early has not listed them all. */
  const chained = [false];
  const push = (/** @type {Node | (() => void) | null} */ item, chain = false) =>
    item && (stack.push(item), chained.push(chain));
  /** @type {Node[] | null} */
  let order;
  const reorder = (/** @type {Node[] | null} */ children) => void (order = children ?? order);
  for (let next; (next = stack.pop()) && !enough?.();) {
    const chain = chained.pop();
    if (!(next instanceof Node)) {
      next();
      continue;
    }
    if (chain) push(dom.nextSibling(next), true);
    order = next instanceof HTMLSlotElement || next instanceof HTMLDetailsElement ? childrenOf(next) : null;
    const after = enter(next, reorder);
    if (after === false) continue;
    if (typeof after === "function") push(after);
    if (order) order.toReversed().forEach((child) => push(child));
    else if (!isText(next)) push(dom.firstChild((isElement(next) && shadowOf(next)) || next), true);
  }
}

/**
 * `compute`, remembered until our code next yields, and so for as long as the page cannot change.
 * @template T @param {() => T} compute @returns {() => T}
 */
export function forThisPass(compute) {
  /** @type {T | undefined} */
  let value;
  return () => {
    if (value === undefined) queueMicrotask(() => (value = undefined));
    return (value ??= compute());
  };
}

/**
 * The same for a fact about an element, which may take one word more.
 * @template T @param {(element: Element, word: string) => T} compute @returns {(element: Element, word?: string) => T}
 */
export function perElement(compute) {
  const known = forThisPass(() => /** @type {Map<string, Map<Element, T>>} */ (new Map()));
  return (element, word = "") => {
    const facts = known().get(word) ?? new Map();
    known().set(word, facts);
    if (!facts.has(element)) facts.set(element, compute(element, word));
    return /** @type {T} */ (facts.get(element));
  };
}

/** An element's children as they stand on screen, or null where that is as in the markup. @param {Element} element @param {CSSStyleDeclaration} style */
export function drawnOrder(element, style) {
  const grid = style.display.endsWith("grid");
  if ((!grid && !style.display.endsWith("flex")) || !hasMoreChildren(element, 1)) return null;
  const reversed = !grid && style.flexDirection.endsWith("reverse");
  if (hasMoreChildren(element, 30)) return reversed ? childrenOf(element).reverse() : null;
  const boxes = [...dom.children(element)];
  const places = new Map(boxes.map((each) => [/** @type {Node} */ (each), Number(styleOf(each).order)]));
  if (grid && boxes.some((each) => styleOf(each).gridColumnStart !== "auto")) {
    const rects = boxes.map((each) => dom.getBoundingClientRect(each));
    if (rects.every(({ top, bottom }) => top < rects[0].bottom && bottom > rects[0].top))
      boxes.forEach((each, at) => places.set(each, rects[at].left * (style.direction === "rtl" ? -1 : 1)));
  }
  if (!reversed && ![...places.values()].some(Boolean)) return null;
  const sorted = childrenOf(element).sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
  return reversed ? sorted.reverse() : sorted;
}

/**
 * Whether the element takes part in layout. Its own `visibility` may still hide it.
 * @param {Element} element
 * @returns {boolean}
 */
export function isRendered(element) {
  if (dom.checkVisibility(element)) return true;
  if (styleOf(element).display !== "contents") return false;
  const parent = parentOf(element);
  return parent !== null && isRendered(parent);
}

/** @param {CSSStyleDeclaration} style */
export const flowsInline = (style) =>
  style.display.startsWith("inline") || style.display === "contents" || style.display.startsWith("ruby");

/**
 * Every match of `selector` in `root` and the shadow roots below it.
 * @param {string} selector
 * @param {Document | Element} [root]
 */
export function queryAll(selector, root = document) {
  /** @type {Element[]} */
  const found = [];
  /** @type {(Document | Element | ShadowRoot)[]} */
  const roots = [root];
  const own = isElement(root) && shadowOf(root);
  if (own) roots.push(own);
  for (const each of roots) {
    const matches = isElement(each) ? dom.querySelectorAll(each, selector) : each.querySelectorAll(selector);
    for (const element of matches) found.push(element);
    const walker = document.createTreeWalker(each, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = shadowOf(/** @type {Element} */ (walker.currentNode));
      if (shadow) roots.push(shadow);
    }
  }
  return found;
}

/** The focused element, through shadow roots. */
export function focused() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element;
}

/**
 * The topmost element at a point, through shadow roots.
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element;) {
    if (rootOf(inner) !== shadowOf(element)) break;
    element = inner;
  }
  return element;
}

/** Whether an element is laid over the page, and not in its flow. @param {Element} element */
export const floats = (element) => /^(absolute|fixed)$/.test(styleOf(element).position);

/** Whether a block is laid out beside its siblings, and not on a line of its own. @param {Element} element */
export function standsAbreast(element) {
  const { display, flexDirection } = styleOf(parentOf(element) ?? element);
  const { float, position } = styleOf(element);
  const forScreenReaders = position === "absolute" && dom.clientWidth(element) <= 1;
  return (display.endsWith("flex") && flexDirection.startsWith("row")) || float !== "none" || forScreenReaders;
}

/** Counting children takes as long as there are, which for each of a long list's rows is too long. @param {Element} element @param {number} than */
export const hasMoreChildren = (element, than) => dom.children(element).item(than) !== null;
