// What only the page's own world knows, asked of tracker.js: listeners and shadow roots.

/** Replaced with a random name when the script is assembled. */
const CHANNEL = "__CHANNEL__";

/** Whether the page had already run when we arrived, so that the tracker has missed some of it. */
const ARRIVED_LATE = document.documentElement !== null && location.href !== "about:blank";

/** In a sandboxed frame that may run no script, not even our own timers and listeners are called. */
const SCRIPTLESS = matchMedia("(scripting: none)").matches;

/**
 * Tell Python at once, since the document may be gone before it could ask.
 * @param {object} news
 */
const report = (news) => /** @type {any} */ (globalThis).surefootReport?.(JSON.stringify(news));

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
const listensFor = (element, kind) =>
  HANDLER_ATTRIBUTES[kind].some((name) => element.hasAttribute(name)) ||
  !element.dispatchEvent(new Event(`${CHANNEL}:${kind}`, { cancelable: true }));

/**
 * Observers and `getAnimations` stop at shadow roots, so each is kept on file.
 * @type {Set<WeakRef<ShadowRoot>>}
 */
const shadowRoots = new Set();
const filedRoots = new WeakSet();

/** @param {ShadowRoot} root */
function fileRoot(root) {
  if (filedRoots.has(root)) return;
  filedRoots.add(root);
  shadowRoots.add(new WeakRef(root));
  if (root.mode === "closed") closedRoots.set(root.host, root);
  observeChangesIn(root);
}

/** The document and every shadow root in it. */
function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const held of shadowRoots) {
    const root = held.deref();
    if (!root) shadowRoots.delete(held);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}

/**
 * Like `queryAll` on the document, at a cost that does not grow with the page.
 * @param {string} selector
 */
const queryKnown = (selector) => allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);

/**
 * Every element with one of these tags. The browser keeps the document's lists, so they cost nothing to ask for again.
 * @param {...string} tags
 */
function withTag(...tags) {
  const inRoots = allRoots()
    .slice(1)
    .flatMap((root) => [...root.querySelectorAll(tags.map(CSS.escape).join())]);
  return tags
    .map((tag) => /** @type {Element[]} */ (Array.prototype.slice.call(document.getElementsByTagName(tag))))
    .flat()
    .concat(inRoots);
}

/** @type {Element | undefined} */
let scout;
performance.addEventListener(`${CHANNEL}:scout`, (event) => {
  scout = /** @type {Element} */ (/** @type {FocusEvent} */ (event).relatedTarget);
});
performance.addEventListener(`${CHANNEL}:root`, (event) => {
  const root = scout?.parentNode;
  if (!(root instanceof ShadowRoot)) return;
  scout?.remove();
  event.preventDefault();
  fileRoot(root);
});

// Closed roots that the parser made, or that were made before we arrived, show only through CDP.
/** @type {Element[]} */
const suspectedHosts = [];
const everSuspected = new WeakSet();

/** @param {Element} element @param {DOMRect} box */
function noticeRoot(element, box) {
  const root = shadowOf(element);
  if (root) return fileRoot(root);
  const custom = element.localName.includes("-");
  const hollow =
    !element.firstElementChild && box.height > 8 && box.width > 30 && (custom || element.localName === "div");
  if (everSuspected.has(element) || !((custom && ARRIVED_LATE) || (hollow && !element.textContent?.trim()))) return;
  everSuspected.add(element);
  suspectedHosts.push(element);
}

api.suspectedHost = () => suspectedHosts.pop();
api.fileRoot = fileRoot;
