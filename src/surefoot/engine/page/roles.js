// Which elements are controls, and of what kind.

const CONTROL_ROLES = new Set([
  "button",
  "link",
  "checkbox",
  "radio",
  "switch",
  "textbox",
  "searchbox",
  "combobox",
  "listbox",
  "option",
  "slider",
  "spinbutton",
  "tab",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
  "treeitem",
]);
/** Roles that hold a value, and so are named by a label rather than by their content. */
const FIELD_ROLES = new Set([
  "textbox",
  "searchbox",
  "combobox",
  "listbox",
  "slider",
  "spinbutton",
  "date",
  "time",
  "color",
  "file",
]);
const CHECKABLE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);

/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  file: "file",
  color: "color",
  time: "time",
  date: "date",
  month: "date",
  week: "date",
  "datetime-local": "date",
  hidden: "",
};

const NATIVE_FIELDS = "input:not([type=hidden]), select, textarea";
const CONTROLS = `a[href], button, summary, ${NATIVE_FIELDS}, [contenteditable]:not([contenteditable=false]), ${[...CONTROL_ROLES].map((role) => `[role=${role}]`)}`;

/** @param {Element} element */
const declaredRole = (element) => element.getAttribute("role")?.trim().split(/\s+/)[0] ?? "";

/**
 * Whether the element is the root of a rich-text or code editor.
 * @param {Element} element
 */
const isEditable = (element) =>
  element instanceof HTMLElement &&
  ((element.isContentEditable && !element.parentElement?.isContentEditable) ||
    Boolean(/** @type {any} */ (element).editContext));

/** @param {Element} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
const isTextInput = (element) =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement &&
    !["button", "checkbox", "radio", "file", ""].includes(INPUT_ROLES[element.type] ?? "text"));

/**
 * The role that markup gives a control, or "" for anything else.
 * @param {Element} element
 */
function markedRole(element) {
  const declared = declaredRole(element);
  if (CONTROL_ROLES.has(declared)) return declared;
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? (element.list ? "combobox" : "textbox");
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  switch (element.localName) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "";
    case "button":
    case "summary":
      return "button";
    case "textarea":
      return "textbox";
  }
  return isEditable(element) ? "textbox" : "";
}

/**
 * Whether an element with no role acts as a button: through a listener, a cursor, or by being draggable.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function actsAsButton(element, style) {
  if (element === document.body || element === document.documentElement || element.localName === "slot") return false;
  if (element instanceof HTMLLabelElement && (element.control || element.htmlFor || element.id)) return false;
  const parent = parentOf(element);
  const invites =
    /^(pointer|grab|move)$/.test(style.cursor) && (!parent || getComputedStyle(parent).cursor !== style.cursor);
  const focusable =
    element.getAttribute("tabindex") === "0" &&
    /^(columnheader|img|)$/.test(declaredRole(element)) &&
    !scrolls(element, style);
  const offered = invites || element.getAttribute("draggable") === "true";
  if (!offered && !focusable && !listensFor(element, "press")) return false;
  const inner = [element, shadowOf(element)].flatMap((root) => root?.querySelector(CONTROLS) ?? []);
  // A wrapper says nothing that the control inside it does not say; a clickable row or card does.
  if (inner.length)
    return (
      offered &&
      !shadowOf(element) &&
      !inner.some((each) => FIELD_ROLES.has(markedRole(each))) &&
      ownText(element).length > 0
    );
  const bar =
    element.childElementCount > 1 &&
    !listensFor(element, "press") &&
    [...element.children].slice(0, 2).every((child) => listensFor(child, "press"));
  if (offered || element.hasAttribute("onclick")) return !bar;
  // Grids listen on every cell, and a listener on a container of many things is there for its children.
  if (element.matches("td, [role=cell], [role=gridcell]")) return false;
  const text = visibleText(element, 200);
  if (!text)
    return (
      (element.clientWidth < 100 && element.clientHeight < 100) || element.matches("img, canvas, [aria-label], [title]")
    );
  return (
    text.length < 200 &&
    (element.localName === "tr" || (text.split("\n").length < 3 && !element.querySelector("li, tr")))
  );
}

/** @param {Element} element @param {CSSStyleDeclaration} [style] */
const roleOf = (element, style) =>
  markedRole(element) || (actsAsButton(element, style ?? getComputedStyle(element)) ? "button" : "");

/**
 * Whether a person can scroll the element.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function scrolls(element, style) {
  if (style.overflow === "visible" || element === document.documentElement || isViewportBody(element)) return false;
  const down = /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 8;
  return down || (/auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 8);
}

/**
 * The body's overflow belongs to the viewport, unless the root has one of its own.
 * @param {Element} element
 */
const isViewportBody = (element) =>
  element === document.body && getComputedStyle(document.documentElement).overflow === "visible";

/** @param {Element} element */
const isShown = (element) =>
  element.isConnected && isRendered(element) && getComputedStyle(element).visibility === "visible";

/** @param {Element} element */
const isFaded = (element) => element.checkVisibility() && !element.checkVisibility({ opacityProperty: true });

/** @param {Element} element @returns {HTMLLabelElement[]} */
const labelsOf = (element) => {
  const { labels } = /** @type {HTMLInputElement} */ (element);
  return labels instanceof NodeList ? [...labels] : [];
};

/** Older widget sets show that a control is off only by a class, such as `ui-state-disabled`. */
const DISABLED_CLASS = /(^|\s)([\w-]*[-_]|aspNet)?disabled(\s|$)/i;

/** @param {Element} element */
function isDisabled(element) {
  if (element.matches(":disabled") || closest(element, (each) => each.getAttribute("aria-disabled") === "true"))
    return true;
  if (element.getAttribute("aria-disabled") === "false") return false;
  const classes = (element.getAttribute("class") ?? "").replace(/\S*(not|non)[-_]disabled/gi, "");
  const inListItem =
    element.localName === "a" && DISABLED_CLASS.test(element.parentElement?.closest("li")?.className ?? "");
  return DISABLED_CLASS.test(classes) || inListItem || (element.hasAttribute("disabled") && !("disabled" in element));
}

/**
 * Where a link really leads, or "" when a script decides.
 * @param {Element} element
 */
function destinationOf(element) {
  const href = element.getAttribute("href")?.trim() ?? "";
  if (href === "" || href === "#" || /^javascript:/i.test(href)) return "";
  return clip(href.length > 2000 ? href : (URL.parse(href, document.baseURI)?.href ?? href), 2000);
}
