// Telling Python what gets into a password, code or card field, whoever enters it, so that it can be masked elsewhere.

import { report } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { focused, shadowOf } from "../base/tree.js";
import { isTextInput } from "../model/roles.js";
import { codeBoxes, concealedFields, fieldNames, takesSecret } from "../model/states.js";

const LONGEST = 8192;
/** Password managers enter text by script. A page that does so without end must not fill our memory. */
let scriptedLeft = 200;

/** What is being typed, key by key. Each text of one draft takes the place of the one before. */
let draft = { field: /** @type {Element | null} */ (null), id: 0 };

/** Whether a plain word or number is on the page already, where hiding it would only tell what it is. */
const isInSight = (/** @type {string} */ text) =>
  /^([a-z]{6,15}|\d{6,11})$/i.test(text) &&
  new RegExp(`\\b${text}\\b`).test(`${location.href} ${document.body && dom.innerText(document.body)}`);

/** @param {Event} event */
function onEntry(event) {
  const target = /** @type {Element} */ (event.composedPath()[0]);
  const field = target instanceof Element && (shadowOf(target) ? focused() : target);
  if (!field || !isTextInput(field)) return;
  const pasted = event instanceof ClipboardEvent ? (event.clipboardData?.getData("text/plain") ?? "") : null;
  const boxes = codeBoxes(field);
  const value = pasted ?? (boxes.length ? boxes.map((each) => each.value).join("") : field.value);
  const first = boxes[0] ?? field;
  if (!takesSecret(field, value)) return;
  for (const each of [field, ...boxes]) concealedFields.add(each);
  if (!event.isTrusted && scriptedLeft-- <= 0) return;
  if (draft.field !== first) draft = { field: first, id: Math.random() };
  report({
    typed: {
      value: value.slice(0, LONGEST),
      trusted: event.isTrusted,
      names: fieldNames(first),
      boxes: boxes.map((each) => [each.name, each.value]).filter(([name]) => name),
      inSight: isInSight(value),
      draft: pasted === null && event.isTrusted ? draft.id : null,
    },
  });
}

/** Anything but more typing may put the text to use, so it is kept. @param {Event} event */
function endDraft(event) {
  const box = draft.field && dom.matches(draft.field, "input[maxlength='1']");
  if (event instanceof KeyboardEvent ? event.key === "Enter" : !(box && event.type === "focusout")) draft.field = null;
}

for (const type of ["input", "paste"]) addEventListener(type, onEntry, true);
for (const type of ["keydown", "focusout", "pointerdown"]) addEventListener(type, endDraft, true);
