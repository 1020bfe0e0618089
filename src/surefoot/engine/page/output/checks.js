// The facts that checks are judged by. Python compares them.

import * as dom from "../base/dom.js";
import { fold, labelKey, squash } from "../base/folding.js";
import { shownFrames } from "../base/frames.js";
import { holding, SEAM } from "../base/phrases.js";
import { queryKnown } from "../base/shadow_roots.js";
import { isShown } from "../base/visibility.js";
import { isPerceptible } from "../input/hit_test.js";
import { isIconWord } from "../model/icons.js";
import { drawnLabel } from "../model/labels.js";
import { isSeen } from "../model/lines.js";
import { LONGEST_NAME, namingOf } from "../model/names.js";
import { FIELD_ROLES, labelsOf, markedRole, NATIVE_FIELDS } from "../model/roles.js";
import { scanFor } from "../model/search.js";
import { checkedState, isConcealed, isMasked, valueOf } from "../model/states.js";
import { clip, STRUCK, visibleText } from "../model/text.js";
import { controlBehind } from "../target/field_kinds.js";
import { isSelector } from "../target/locate.js";
import { controlsFor, onElement } from "../target/refs.js";
/** @import { Part, Seen } from "../model/lines.js" */

/**
 * Whether `text` shows in the document or an element, and if not, the nearest thing to it.
 * @param {Element | null} element
 * @param {string} text
 */
export function textFacts(element, text) {
  const root = element ?? document.documentElement;
  if (!root) return { found: false, frames: [] };
  const { lines, texts } = scanFor(text, root);
  const spoken = (/** @type {Part} */ part) =>
    typeof part === "string"
      ? part.replaceAll(STRUCK, SEAM)
      : isSeen(part) && part.role !== "scroller"
        ? captionOf(part)
        : "";
  const blocks = lines.map((line) => squash(line.parts.map(spoken).join(SEAM)));
  const held = holding(blocks.join(" "), text, texts);
  const found = held === "whole";
  const holds = (/** @type {string} */ words) => holding(words, text) === "whole";
  const line = held ? (blocks.find(holds) ?? blocks.find((block) => holding(block, text))) : undefined;
  const fields = lines
    .flatMap((each) => each.parts.filter(isSeen))
    .filter(({ element: field }) => !isMasked(field) && holds(valueOf(field) ?? ""));
  const words = fold(text).split(" ");
  const shared = (/** @type {string} */ block) => words.filter((word) => fold(block).includes(word)).length;
  const alert = queryKnown("[role=alert], [role=status]")
    .map((each) => squash(visibleText(each, 200)))
    .find(Boolean);
  const nearest = element
    ? blocks.join(" ")
    : blocks.reduce((best, block) => (shared(block) > shared(best) ? block : best), "") || alert || blocks.join(" ");
  return {
    found,
    inPart: held === "part",
    nearest: clip(squash((line ?? nearest).replaceAll(SEAM, " ")), 160),
    field: !found && fields.length ? controlsFor([fields[0]])[0] : null,
    frames: element ? [] : shownFrames(),
  };
}

/** Those of some texts that say a phrase. @param {string[]} texts @param {string} phrase */
export const saying = (texts, phrase) => texts.filter((each) => holding(each, phrase) === "whole");

/**
 * The words that a control puts on the page, which for a field are its label and never its value.
 * @param {Seen} seen
 */
function captionOf({ element, role, name }) {
  const { source } = namingOf(element, role);
  if (source === "title" || dom.matches(element, "input[type=submit], input[type=button], input[type=reset]"))
    return name;
  const text = dom.matches(element, NATIVE_FIELDS)
    ? ""
    : squash(visibleText(element, 2 * LONGEST_NAME, false, isIconWord));
  if (source === "label" && markedRole(element) !== role) return `${name} ${text}`;
  if (dom.matches(element, NATIVE_FIELDS) || FIELD_ROLES.has(role) || source === "label")
    return labelsOf(element).some(isShown) || drawnLabel(element, role) ? name : "";
  return labelKey(name).includes(labelKey(text)) ? text : "";
}

export const elementFacts = onElement((/** @type {Element} */ target) => {
  const field = controlBehind(target, (each) => valueOf(each) !== undefined) ?? target;
  const box = controlBehind(target, (each) => checkedState(each) !== null);
  const masked = isMasked(field) || dom.matches(field, "[type=hidden]");
  return {
    visible: isPerceptible(target) || labelsOf(target).some(isPerceptible),
    masked,
    concealed: isConcealed(field),
    value: masked ? null : (valueOf(field) ?? (field instanceof HTMLOutputElement ? field.value : null)),
    code: field instanceof HTMLSelectElement ? field.value : null,
    checked: box && checkedState(box),
  };
});

/** @param {string} css */
export const countVisible = (css) =>
  isSelector(css)
    ? { count: queryKnown(css).filter(isPerceptible).length, frames: shownFrames() }
    : { problem: "bad_selector" };

export const address = () => ({ url: location.href, title: document.title, type: document.contentType });

/** The document's own bytes, as a data URL. A PDF viewer gives no other way to them. */
export async function ownBytes() {
  const response = await fetch(location.href, { cache: "force-cache" });
  const reader = new FileReader();
  reader.readAsDataURL(await response.blob());
  await new Promise((resolve) => (reader.onloadend = resolve));
  return reader.result;
}
