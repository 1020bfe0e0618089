// The members of nodes, as functions: `dom.children(form)` where one would write `form.children`.
//
// A form's fields hide its members ("DOM clobbering"): with <input name="children"> in it, `form.children` is that
// input, in every world. These go to the prototype, where no field reaches. Use them on every node of the page that
// may be an element. `document` needs none, since named elements hide its members only in the page's own world.

/**
 * Like `?.`, an accessor gives undefined for a node that is missing.
 * @template Self, Result
 * @template {unknown[]} [Args=[]]
 * @typedef {((node: Self, ...args: Args) => Result) &
 *   ((node: Self | null | undefined, ...args: Args) => Result | undefined)} Accessor
 */
/** @template Self, F @typedef {F extends (...args: infer A) => infer R ? Accessor<Self, R, A> : never} Method */

/** @type {<T, K extends keyof T>(owner: {prototype: T}, name: K) => Accessor<T, T[K]>} */
const getter = ({ prototype }, name) => callable(Object.getOwnPropertyDescriptor(prototype, name)?.get);

/** @type {<T, K extends keyof T>(owner: {prototype: T}, name: K) => Method<T, T[K]>} */
const method = ({ prototype }, name) => callable(prototype[name]);

/** @param {any} native A getter, or a method that needs one argument at most. @returns {any} */
const callable = (native) => (/** @type {unknown} */ node, /** @type {unknown} */ argument) =>
  node ? native.call(node, argument) : undefined;

/**
 * A member that several interfaces define, each for its own nodes. Finding the right one takes five times as long.
 * @type {<T extends Node, K extends keyof T>(node: T, name: K) => T[K]}
 */
const inherited = (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node);

export const baseURI = getter(Node, "baseURI");
export const childNodes = getter(Node, "childNodes");
export const firstChild = getter(Node, "firstChild");
export const isConnected = getter(Node, "isConnected");
export const nextSibling = getter(Node, "nextSibling");
export const nodeType = getter(Node, "nodeType");
export const parentElement = getter(Node, "parentElement");
export const parentNode = getter(Node, "parentNode");
export const previousSibling = getter(Node, "previousSibling");
export const textContent = getter(Node, "textContent");
export const cloneNode = method(Node, "cloneNode");
export const compareDocumentPosition = method(Node, "compareDocumentPosition");
export const contains = method(Node, "contains");
export const getRootNode = method(Node, "getRootNode");
export const dispatchEvent = method(EventTarget, "dispatchEvent");

export const ariaChecked = getter(Element, "ariaChecked");
export const ariaColIndex = getter(Element, "ariaColIndex");
export const ariaColSpan = getter(Element, "ariaColSpan");
export const ariaLevel = getter(Element, "ariaLevel");
export const ariaRowCount = getter(Element, "ariaRowCount");
export const ariaRowSpan = getter(Element, "ariaRowSpan");
export const childElementCount = getter(Element, "childElementCount");
export const children = getter(Element, "children");
export const classList = getter(Element, "classList");
export const className = getter(Element, "className");
export const clientHeight = getter(Element, "clientHeight");
export const clientLeft = getter(Element, "clientLeft");
export const clientTop = getter(Element, "clientTop");
export const clientWidth = getter(Element, "clientWidth");
export const currentCSSZoom = getter(Element, "currentCSSZoom");
export const firstElementChild = getter(Element, "firstElementChild");
export const id = getter(Element, "id");
export const lastElementChild = getter(Element, "lastElementChild");
export const localName = getter(Element, "localName");
export const nextElementSibling = getter(Element, "nextElementSibling");
export const previousElementSibling = getter(Element, "previousElementSibling");
export const role = getter(Element, "role");
export const scrollHeight = getter(Element, "scrollHeight");
export const scrollLeft = getter(Element, "scrollLeft");
export const scrollTop = getter(Element, "scrollTop");
export const scrollWidth = getter(Element, "scrollWidth");
export const shadowRoot = getter(Element, "shadowRoot");
export const append = method(Element, "append");
export const checkVisibility = method(Element, "checkVisibility");
export const closest = method(Element, "closest");
export const getAnimations = method(Element, "getAnimations");
export const getAttribute = method(Element, "getAttribute");
export const getAttributeNames = method(Element, "getAttributeNames");
export const getBoundingClientRect = method(Element, "getBoundingClientRect");
export const getClientRects = method(Element, "getClientRects");
export const computedStyleMap = method(Element, "computedStyleMap");
export const getElementsByTagName = method(Element, "getElementsByTagName");
export const hasAttribute = method(Element, "hasAttribute");
export const matches = method(Element, "matches");
export const querySelector = method(Element, "querySelector");
export const querySelectorAll = method(Element, "querySelectorAll");
export const remove = method(Element, "remove");
export const scrollIntoView = method(Element, "scrollIntoView");
/** @type {(element: Element, options: ScrollToOptions) => void} */
export const scrollBy = callable(Element.prototype.scrollBy);
/** @type {typeof scrollBy} */
export const scrollTo = callable(Element.prototype.scrollTo);

export const editContext = getter(HTMLElement, "editContext");
export const hidden = getter(HTMLElement, "hidden");
export const innerText = getter(HTMLElement, "innerText");
export const offsetHeight = getter(HTMLElement, "offsetHeight");
export const offsetWidth = getter(HTMLElement, "offsetWidth");
const editable = getter(HTMLElement, "isContentEditable");
export const isContentEditable = (/** @type {Element | null} */ node) => node instanceof HTMLElement && editable(node);

export const assignedSlot = (/** @type {Element | Text} */ node) => inherited(node, "assignedSlot");
export const blur = (/** @type {HTMLElement} */ element) => inherited(element, "blur").call(element);
/** @param {HTMLElement} element @param {FocusOptions} options */
export const focus = (element, options) => inherited(element, "focus").call(element, options);
