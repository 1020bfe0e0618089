// What a control is called: its accessible name as Chromium computes it, or else the best that a person would read.

const LONGEST_NAME = 160;
const LONGEST_LABEL = 60;
const NO_LABELS = "button, [type=submit], [type=button], a[href], h1, h2, table, [role=status], [role=alert]";
const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|pi|mdi|ti|glyphicon|ui-icon|icon|codicon|anticon|lucide|octicon|ag-icon)[-_]([a-z][a-z\d-]+)/g;
const ICON_STYLES = /^(solid|regular|light|brands|fw|lg|sm|xs|spin|only|button|btn|left|right|wrapper|container)$/;

/** @param {Element} element @param {string} name */
const attribute = (element, name) => squash(element.getAttribute(name) ?? "");

/**
 * The elements that an attribute such as `aria-labelledby` points to.
 * @param {Element} element
 * @param {string} name
 */
const referredBy = (element, name) =>
  attribute(element, name)
    .split(" ")
    .flatMap((id) => (id && rootOf(element).getElementById?.(id)) || []);

/** @param {Element} element @param {string} pseudo */
function generatedText(element, pseudo) {
  const strings = getComputedStyle(element, pseudo)
    .content.split('" / "')
    .at(-1)
    ?.replace(/url\(".*?"\)/g, "")
    .match(/"((?:[^"\\]|\\.)*)"/g);
  return (
    strings
      ?.map((quoted) =>
        quoted
          .slice(1, -1)
          .replace(/\\[0-9a-f]+ ?/g, " ")
          .replace(/\\(.)/g, "$1"),
      )
      .join("") ?? ""
  );
}

/**
 * What an element contributes in place of its children, or null to read those.
 * @param {Element} element
 * @param {boolean} top
 */
function standIn(element, top) {
  if (!top && isTextInput(element)) return ""; // A name that followed a value would change as one types.
  const label = attribute(element, "aria-label");
  if (label) return label;
  if (element.localName === "img") return attribute(element, "alt") || attribute(element, "title");
  if (element.localName === "svg") return element.querySelector(":scope > title")?.textContent ?? null;
  return element.matches("select, textarea") ? "" : null;
}

/**
 * The text that `root` gives to a name.
 * @param {Element} root
 * @param {Element} [named] The control being named, which adds nothing to its own label.
 */
function contentName(root, named) {
  const hiddenToo = !isRendered(root);
  let text = "";
  walk(
    root,
    (node) => {
      if (isText(node)) text += node.data;
      if (!isElement(node) || UNSPOKEN.has(node.localName)) return false;
      const top = node === root;
      const style = getComputedStyle(node);
      if (!top && (node === named || node.getAttribute("aria-hidden") === "true" || declaredRole(node) === "group"))
        return false;
      if (!top && !hiddenToo && (style.display === "none" || style.visibility !== "visible")) return false;
      const replacement = standIn(node, top);
      const gap =
        replacement !== null || node.localName === "br" || !/^(inline|contents)$/.test(style.display) ? " " : "";
      text += gap + (replacement ?? generatedText(node, "::before"));
      if (replacement === null) return () => void (text += generatedText(node, "::after") + gap);
      text += gap;
      return false;
    },
    () => text.length > 20 * LONGEST_NAME,
  );
  return squash(text);
}

/** @param {Element} element @param {string} role */
function accessibleName(element, role) {
  const join = (/** @type {Element[]} */ sources) =>
    squash(sources.map((source) => contentName(source, element)).join(" "));
  const given =
    join(referredBy(element, "aria-labelledby")) || attribute(element, "aria-label") || join(labelsOf(element));
  if (given) return given;
  if (element instanceof HTMLInputElement && role === "button") {
    const fallback = { submit: "Submit", reset: "Reset" }[element.type];
    return attribute(element, "alt") || squash(element.value) || attribute(element, "title") || fallback || "";
  }
  const content = FIELD_ROLES.has(role) || role === "scroller" || role === "frame" ? "" : contentName(element);
  return content || attribute(element, "alt") || attribute(element, "title") || placeholderOf(element);
}

/** @param {Element} element */
const placeholderOf = (element) =>
  attribute(element, "placeholder") || attribute(element, "aria-placeholder") || attribute(element, "data-placeholder");

/**
 * The text beside a field that has no label: in the cell before it, or next to it in a wrapper of its own.
 * @param {Element} element
 * @param {string} role
 */
function neighbouringLabel(element, role) {
  const ticks = CHECKABLE_ROLES.has(role);
  for (
    let at = element, depth = 0, parent;
    depth < 5 && (parent = parentOf(at)) && !at.matches("body, tr");
    at = parent, depth++
  ) {
    const own = at;
    const shared =
      parent.childElementCount > 6 ||
      parent.matches("body, form") ||
      [...parent.children].some((each) => each !== own && holdsField(each));
    const before = textBeside(element, at, "previousSibling");
    const after = ticks || (!shared && parent.localName !== "tr") ? textBeside(element, at, "nextSibling") : "";
    // What follows a text field is as often a unit or an error as a label.
    const text = ticks ? after || before : before || (/^\p{L}+( \p{L}+)?$/u.test(after) && depth < 2 ? after : "");
    if (text || shared) return text;
  }
  return "";
}

/**
 * The nearest text on one side of `start`, if it is as short and plain as a label.
 * @param {Element} field
 * @param {Element} start
 * @param {"previousSibling" | "nextSibling"} direction
 */
function textBeside(field, start, direction) {
  for (let node = start[direction], steps = 0; node && steps < 6; node = node[direction], steps++) {
    if (
      isElement(node) &&
      (node.matches(NATIVE_FIELDS) ? !isOffered(node) : !isRendered(node) || isOwnValue(node, field))
    )
      continue;
    if (
      isElement(node) &&
      (node.matches(NO_LABELS) || node.querySelector(NO_LABELS) || node.childElementCount > 3 || holdsField(node))
    )
      break;
    const text = visibleText(node, LONGEST_LABEL);
    if (text.length > LONGEST_LABEL || /\n|\w+ \w+ \w+\.$/.test(text)) break;
    if (/[\p{L}\d]/u.test(text)) return squash(text).replace(/\s*:$/, "");
  }
  return "";
}

/** @param {Element} element */
const holdsField = (element) =>
  [element, ...element.querySelectorAll(CONTROLS)].some(
    (each) => (FIELD_ROLES.has(markedRole(each)) || CHECKABLE_ROLES.has(markedRole(each))) && isOffered(each),
  );

/**
 * Custom selects draw their value or placeholder right over the input.
 * @param {Node} node
 * @param {Element} field
 */
function isOwnValue(node, field) {
  if (!isElement(node) || node.localName === "label") return false;
  const [one, other] = [node.getBoundingClientRect(), field.getBoundingClientRect()];
  return (
    overlaps(one, other) || (one.width > 0 && /value|placeholder|selection/i.test(node.getAttribute("class") ?? ""))
  );
}

/**
 * Whether a field is there for people, unlike the hidden twin that a widget keeps its value in.
 * @param {Element} field
 */
const isOffered = (field) =>
  isShown(field) &&
  field.getAttribute("aria-hidden") !== "true" &&
  !(field.getAttribute("tabindex") === "-1" && isClippedAway(field));

/**
 * Whether a field sits in the one-pixel box that keeps it for screen readers alone.
 * @param {Element} field
 */
function isClippedAway(field) {
  const box = parentOf(field);
  return box !== null && box.clientWidth === 1 && getComputedStyle(box).overflow !== "visible";
}

/** @param {Element} element */
function iconName(element) {
  for (const each of [element, ...element.querySelectorAll("*")].slice(0, 8)) {
    const classes = [...(each.getAttribute("class") ?? "").matchAll(ICON_CLASS)].map((match) => match[1]);
    const file =
      each.matches("img, use, input") &&
      (each.getAttribute("src") ?? each.getAttribute("href") ?? "").match(
        /^(?!data:).*?([a-z][\w-]*)(\.\w+)?(\?.*)?$/i,
      )?.[1];
    const name =
      attribute(each, "title") ||
      classes.findLast((word) => !ICON_STYLES.test(word)) ||
      attribute(each, "data-icon") ||
      attribute(each, "data-testid") ||
      file;
    if (name) return squash(name.replace(/[-_]+/g, " "));
  }
  return "";
}

/**
 * The last resort: what the author called it, less the generated parts.
 * @param {Element} element
 */
function authorsName(element) {
  const given = attribute(element, "name") || attribute(element, "id");
  const tail = given.split(/[:$]/).at(-1) ?? "";
  if (/^[a-z][a-z_-]+\d{0,2}$/i.test(tail) && !/^j_id/.test(tail)) return tail;
  const classes = attribute(element, "class")
    .split(" ")
    .filter(
      (word) =>
        /^[a-z]+(-[a-z]+){0,2}$/.test(word) &&
        !/^(btn|button|icon|active|hover|focus|selected)\b|-(active|selected)$/.test(word),
    );
  return FIELD_ROLES.has(markedRole(element)) || classes.length > 2 || element.clientHeight > 64
    ? ""
    : (classes[0] ?? "");
}

/** @param {Element} element @param {string} role */
function nameOf(element, role) {
  const takesLabel = FIELD_ROLES.has(role) || CHECKABLE_ROLES.has(role);
  let name =
    role === "text" || (role === "button" && !markedRole(element) && ownText(element).length > 1)
      ? ownText(element)[0]
      : "";
  // Some dropdowns are labelled by their own value, which would make each choice a new control.
  if (
    takesLabel &&
    referredBy(element, "aria-labelledby").some((label, _, all) => all.length === 1 && element.contains(label))
  )
    name = neighbouringLabel(element, role);
  name ||= accessibleName(element, role);
  if (!name && takesLabel) name = neighbouringLabel(element, role);
  if (!name && isEditable(element)) name = headingBefore(element, queryKnown("h1, h2, h3, h4"));
  if (!name && !takesLabel && role !== "scroller" && role !== "frame")
    name = squash(visibleText(element, LONGEST_NAME)) || iconName(element);
  return clip(
    name || authorsName(element) || destinationOf(element).replace(location.origin, "").slice(0, 60),
    LONGEST_NAME,
  );
}

/**
 * The blocks of text in an element that are no button's or field's, in order.
 * @param {Element} element
 */
function ownText(element) {
  const blocks = [""];
  let length = 0;
  walk(
    element,
    (node) => {
      if (isText(node)) {
        blocks[blocks.length - 1] += node.data;
        length += node.data.trim().length;
      }
      if (!isElement(node) || UNSPOKEN.has(node.localName)) return false;
      const role = node === element ? "" : markedRole(node);
      const style = getComputedStyle(node);
      if (style.display === "none") return false;
      if (style.display === "inline" && node.localName !== "br" && !role && node.localName !== "time") return true;
      blocks.push("");
      if (node.localName === "time" || (role && !(role === "link" && destinationOf(node)))) return false;
      return () => void blocks.push("");
    },
    () => length > 400,
  );
  return blocks.map(squash).filter(Boolean);
}

/**
 * Fold away what does not tell two names apart: case, spacing, a label's colon or star.
 * @param {string} text
 */
const fold = (text) =>
  squash(text.normalize("NFKC").replace(/[‘’]/g, "'"))
    .toLowerCase()
    .replace(/^\*\s*|[\s:*]+$/g, "");

/**
 * Fold further, past ornaments and asides: "Next »" and "Inbox (3)".
 * @param {string} text
 */
const bare = (text) =>
  squash(
    fold(text)
      .replace(/\((\d+|required|optional)\)|\[.*?\]$/g, "")
      .replace(/^[^\p{L}\d+$#-]+|[^\p{L}\d+#%)]+$/gu, ""),
  );

/**
 * `text` as a regular expression.
 * @param {string} text
 */
const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
