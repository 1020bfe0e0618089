// The flat tree: the page as it is drawn, through shadow roots and slots.
//
// The files in this folder, but for tracker.js, are joined into one script that runs in an isolated world, so they
// share one scope. What Python may call is registered on `api`.

/** @type {Record<string, (...args: any[]) => unknown>} */
const api = {};

/**
 * Closed shadow roots by host, as the tracker or Python hands them over.
 * @type {WeakMap<Element, ShadowRoot>}
 */
const closedRoots = new WeakMap();

/** Elements whose content is never part of what the page says. */
const UNSPOKEN = new Set(["script", "style", "noscript", "template", "head", "datalist", "defs", "title", "desc"]);

/** @param {Node} node @returns {node is Element} */
const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;

/** @param {Node} node @returns {node is Text} */
const isText = (node) => node.nodeType === Node.TEXT_NODE;

/** @param {Element} element */
const isFrame = (element) => element.localName === "iframe" || element.localName === "frame";

/** @param {Element} element */
const shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element) ?? null;

/** @param {Node} node */
const rootOf = (node) => /** @type {Document | ShadowRoot} */ (node.getRootNode());

/**
 * The children that are drawn in `node`'s place.
 * @param {Node} node
 * @returns {Node[]}
 */
function childrenOf(node) {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length) return assigned;
  }
  if (node instanceof HTMLDetailsElement && !node.open) return [...node.querySelectorAll(":scope > summary")];
  const children = [];
  const parent = (isElement(node) && shadowOf(node)) || node;
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/**
 * The element that `node` is drawn in.
 * @param {Node} node
 * @returns {Element | null}
 */
function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!parent || !isElement(parent)) return null;
  const closed = closedRoots.get(parent); // `assignedSlot` keeps a closed root's slots to itself.
  const slot = closed
    ? [...closed.querySelectorAll("slot")].find((each) => each.assignedNodes().includes(node))
    : /** @type {Element} */ (node).assignedSlot;
  return slot ?? parent;
}

/**
 * The nearest of `node` and its ancestors that passes `test`.
 * @param {Node | null} node
 * @param {(element: Element) => unknown} test
 */
function closest(node, test) {
  for (let at = node && (isElement(node) ? node : parentOf(node)); at; at = parentOf(at)) if (test(at)) return at;
  return null;
}

/** @param {Element} outer @param {Node | null} inner */
const contains = (outer, inner) => closest(inner, (element) => element === outer) !== null;

/**
 * Visit `root` and what is drawn in it, in reading order and without recursion, since pages nest without limit.
 * `enter` returns false to skip a node's children, or a function to be called after them.
 * @param {Node} root
 * @param {(node: Node) => boolean | void | (() => void)} enter
 * @param {() => boolean} [enough] Ends the walk early.
 */
function walk(root, enter, enough) {
  /** @type {(Node | (() => void))[]} */
  const stack = [root];
  for (let next; (next = stack.pop()) && !enough?.();) {
    if (!(next instanceof Node)) {
      next();
      continue;
    }
    const after = enter(next);
    if (after === false) continue;
    if (typeof after === "function") stack.push(after);
    if (isText(next)) continue;
    const children = childrenOf(next);
    for (let index = children.length - 1; index >= 0; index--) stack.push(children[index]);
  }
}

/**
 * Whether the element takes part in layout. Its own `visibility` may still hide it.
 * @param {Element} element
 * @returns {boolean}
 */
function isRendered(element) {
  if (element.checkVisibility()) return true;
  if (getComputedStyle(element).display !== "contents") return false;
  const parent = parentOf(element);
  return parent !== null && isRendered(parent);
}

/** @param {CSSStyleDeclaration} style */
const flowsInline = (style) =>
  style.display.startsWith("inline") || style.display === "contents" || style.display.startsWith("ruby");

/**
 * Collapse white space, and drop the invisible characters and icon-font glyphs that say nothing.
 * @param {string} text
 */
const squash = (text) =>
  text
    .replace(/[\u200b\u00ad\ufeff\ue000-\uf8ff]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/**
 * Cut to `length`. The ellipsis also tells Python's redaction where a secret may have been cut.
 * @param {string} text
 * @param {number} length
 */
const clip = (text, length) => (text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text);

/**
 * The text that a person sees in `root`, leaving out field values, with a line for each block.
 * @param {Node} root
 * @param {number} [limit]
 */
function visibleText(root, limit = Infinity) {
  let text = "";
  let shown = true;
  let lineIsEmpty = true;
  const endLine = () => {
    if (!lineIsEmpty) text += "\n";
    lineIsEmpty = true;
  };
  walk(
    root,
    (node) => {
      if (isText(node) && shown && !(lineIsEmpty && !node.data.trim())) {
        text += node.data.replace(/\s+/g, " ");
        lineIsEmpty = false;
      }
      if (!isElement(node) || UNSPOKEN.has(node.localName) || !isRendered(node)) return false;
      if (node.localName === "textarea" || node.localName === "select" || isFrame(node)) return false;
      const style = getComputedStyle(node);
      const block = !flowsInline(style) || node.localName === "br";
      const outer = shown;
      shown = style.visibility === "visible";
      if (block) endLine();
      return () => {
        shown = outer;
        if (block) endLine();
      };
    },
    () => text.length > limit,
  );
  return text.replace(/ *\n\s*/g, "\n").trim();
}

/**
 * Every match of `selector` in `root` and the shadow roots below it.
 * @param {string} selector
 * @param {Document | Element} [root]
 */
function queryAll(selector, root = document) {
  /** @type {Element[]} */
  const found = [];
  /** @type {(Document | Element | ShadowRoot)[]} */
  const roots = [root];
  const own = isElement(root) && shadowOf(root);
  if (own) roots.push(own);
  for (const each of roots) {
    for (const element of each.querySelectorAll(selector)) found.push(element);
    const walker = document.createTreeWalker(each, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = shadowOf(/** @type {Element} */ (walker.currentNode));
      if (shadow) roots.push(shadow);
    }
  }
  return found;
}

/** The focused element, through shadow roots. */
function focused() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element;
}

/**
 * The topmost element at a point, through shadow roots.
 * @param {number} x
 * @param {number} y
 */
function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element;) {
    if (rootOf(inner) !== shadowOf(element)) break;
    element = inner;
  }
  return element;
}
