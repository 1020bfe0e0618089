// How the page's layout becomes lines, and how lines are handed to Python.

const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
/**
 * Stands between two cells until the line is finished. No text node is left holding it once white space is squashed.
 */
const CELL_BREAK = "\u2029";

/**
 * What kind of line an element makes, where that differs from its surroundings.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 */
function shapeOf(element, style, box) {
  const role = declaredRole(element);
  if (/^h[1-6]$/.test(element.localName) || role === "heading") {
    return {
      kind: "heading",
      level: Number(element.getAttribute("aria-level") ?? element.localName[1]) || 2,
      joined: true,
    };
  }
  // A row that holds a table or a section is there for layout.
  if (element.localName === "tr" || role === "row")
    return box.height < 300 && !element.querySelector("table, h1, h2, h3, iframe") ? { kind: "row", joined: true } : {};
  const strip =
    style.display === "flex" && style.flexDirection === "row" && box.height < 72 && element.childElementCount < 8;
  return strip && !element.querySelector("h1, h2, h3, h4") ? { joined: true } : {};
}

/** @param {Line} line */
function tidy(line) {
  line.parts = line.parts
    .map((part) =>
      typeof part === "string"
        ? part
            .split(CELL_BREAK)
            .map(squash)
            .join(line.kind === "row" ? " | " : " ")
            .trim()
        : part,
    )
    .filter((part) => part !== "");
}

/**
 * Text right beside a field that only repeats the field's name is left out.
 * @param {Line[]} lines
 */
function dropRepeatedLabels(lines) {
  const places = lines.flatMap((line) => line.parts.map((part, index) => ({ line, index, part })));
  places.forEach(({ part }, at) => {
    if (!isSeen(part) || !(FIELD_ROLES.has(part.role) || CHECKABLE_ROLES.has(part.role))) return;
    const repeat = [places[at - 1], places[at + 1]].find(
      (near) =>
        near &&
        near.line.kind !== "heading" &&
        typeof near.part === "string" &&
        fold(near.part.replace(/ \|$/, "")) === fold(part.name),
    );
    if (repeat) repeat.line.parts[repeat.index] = "";
  });
  for (const line of lines) line.parts = line.parts.filter((part) => part !== "");
}

/**
 * Number the controls in `lines`, and put them as JSON.
 * @param {Line[]} lines
 */
function exportLines(lines) {
  const seen = lines.flatMap((line) => line.parts.filter(isSeen));
  const controls = new Map(controlsFor(seen).map((control, index) => [seen[index], control]));
  for (const [{ behind }, control] of controls) if (behind) control.states.push("covered");
  return lines.map(({ kind, level, aside, parts }) => ({
    kind,
    level,
    aside,
    parts: parts.map((part) => {
      if (typeof part === "string") return part.toWellFormed();
      return isSeen(part)
        ? controls.get(part)
        : { frame: frameIndex(part.frame), name: nameOf(part.frame, "frame"), band: part.band };
    }),
  }));
}
