// What the browser draws outside the page, and so outside the picture: dialogs and native dropdowns.

import { part, say } from "./dom.js";
import { send } from "./sessions.js";

/** @typedef {import("./sessions.js").Session} Session */
/** @typedef {{index: number, label: string, group: string, disabled: boolean, selected: boolean}} Choice */

/** @type {{session: Session, tab: string, number: number, key: string} | null} */
let asking = null;
/** The dialog that the person has answered, which the next report may still name. */
let answered = "";
/** @type {((index: number) => void) | null} */
let choose = null;

/** Give the keyboard to what the person must answer, or else to the page. */
export function focusInput() {
  const answer = part("dialog-text").hidden ? "accept" : "dialog-text";
  part(asking ? answer : choose ? "options" : "keys").focus({ preventScroll: true });
}

/**
 * A dialog in any of the session's tabs is shown, since it may stop the others too.
 * @param {Session | undefined} session @param {import("./sessions.js").Tab | undefined} shown
 */
export function drawDialog(session, shown) {
  const keyOf = (/** @type {import("./sessions.js").Tab} */ tab) =>
    `${session?.key} ${tab.handle} ${tab.dialog?.number}`;
  const tab = [shown, ...(session?.tabs ?? [])].find((each) => each?.dialog && keyOf(each) !== answered);
  const [before, holding] = [asking?.key, session?.holder === "you"];
  asking = session && tab?.dialog ? { session, tab: tab.handle, number: tab.dialog.number, key: keyOf(tab) } : null;
  part("dialog").hidden = !asking;
  if (tab?.dialog) {
    const { kind, message } = tab.dialog;
    if (asking?.key !== before) part("dialog-text").value = tab.dialog.default;
    say(part("dialog-from"), tab === shown ? "The page says" : `Another tab, ${tab.handle}, says`);
    say(part("dialog-message"), kind === "beforeunload" ? "Leave this page? Changes may not be saved." : message);
    part("dialog-text").hidden = kind !== "prompt";
    part("dismiss").hidden = kind === "alert";
    part("dialog-hint").hidden = holding;
    for (const id of ["dialog-text", "accept", "dismiss"]) part(id).disabled = !holding;
  }
  if (holding && asking?.key !== before) {
    focusInput();
    part("dialog-text").select();
  }
}

/** @param {boolean} accept */
function answer(accept) {
  if (asking?.session.holder !== "you") return;
  const { session, tab, number, key } = asking;
  send(session, { type: "dialog", tab, number, accept, text: part("dialog-text").value });
  [answered, asking, part("dialog").hidden] = [key, null, true];
  focusInput();
}

/** @param {Choice[]} choices @param {(index: number) => void} onChoice */
export function openDropdown(choices, onChoice) {
  /** @type {HTMLSelectElement} */
  const list = part("options");
  list.replaceChildren();
  list.size = Math.min(Math.max(choices.length + new Set(choices.map((each) => each.group)).size - 1, 2), 10);
  for (const { index, label, group, disabled, selected } of choices) {
    if (group && list.lastElementChild?.getAttribute("label") !== group)
      list.append(Object.assign(document.createElement("optgroup"), { label: group }));
    const option = Object.assign(new Option(label, String(index), selected, selected), { disabled });
    (group ? /** @type {Element} */ (list.lastElementChild) : list).append(option);
  }
  choose = onChoice;
  part("dropdown").hidden = false;
  focusInput();
}

export function closeDropdown() {
  choose = null;
  part("dropdown").hidden = true;
}

/** @param {boolean} chosen */
function leaveDropdown(chosen) {
  const option = part("options").selectedOptions[0];
  if (chosen && option) choose?.(Number(option.value));
  closeDropdown();
  focusInput();
}

part("accept").addEventListener("click", () => answer(true));
part("dismiss").addEventListener("click", () => answer(false));
part("dialog").addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
  if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  // A key that is still down from raising it does not answer it.
  if (!event.repeat) answer(event.key === "Enter" && event.target !== part("dismiss"));
});
part("options").addEventListener("click", (/** @type {Event} */ event) => {
  if (event.target instanceof HTMLOptionElement && !event.target.disabled) leaveDropdown(true);
});
part("options").addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
  if (!["Enter", "Escape", "Tab"].includes(event.key)) return;
  event.preventDefault();
  leaveDropdown(event.key !== "Escape");
});
// As with the real one, a click beside it closes it, and does nothing else.
part("screen").addEventListener("mousedown", (/** @type {Event} */ event) => {
  if (!choose) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  leaveDropdown(false);
});
