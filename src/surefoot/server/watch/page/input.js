// The person's mouse and keyboard, as messages for the tab.

import { showTrouble } from "./dom.js";

const LONGEST_TEXT = 100_000;
const MAC = /^(Mac|iP)/.test(navigator.platform);
const BUTTONS = ["left", "middle", "right"];
const UNSENT_KEYS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Dead", "Process", "Unidentified"];

/**
 * @param {HTMLElement} screen The picture of the tab.
 * @param {HTMLTextAreaElement} keys Holds the focus, because only a field receives pastes and composed text.
 * @param {() => {width: number, height: number} | null} viewport The tab's size, or null unless the person holds it.
 * @param {(message: object) => void} send Drops the message unless the person holds the tab.
 * @param {() => void} leave Takes the focus elsewhere, since Tab goes to the page.
 */
export function passInput(screen, keys, viewport, send, leave) {
  let dragging = false;

  /** @param {string} name @param {MouseEvent} event @param {object} more */
  function mouse(name, event, more) {
    const size = viewport();
    if (!size) return;
    event.preventDefault();
    const box = screen.getBoundingClientRect();
    send({
      type: "mouse",
      event: name,
      x: ((event.clientX - box.left) / box.width) * size.width,
      y: ((event.clientY - box.top) / box.height) * size.height,
      buttons: event.buttons,
      modifiers: +event.altKey | (+event.ctrlKey << 1) | (+event.metaKey << 2) | (+event.shiftKey << 3),
      ...more,
    });
  }

  screen.addEventListener("mousedown", (event) => {
    dragging = true;
    keys.focus({ preventScroll: true });
    mouse("mousePressed", event, { button: BUTTONS[event.button], clickCount: event.detail });
  });
  // A drag that starts on the picture goes on outside it.
  addEventListener("mousemove", (event) => {
    if (dragging || event.target === screen)
      mouse("mouseMoved", event, { button: event.buttons & 1 ? "left" : "none" });
  });
  addEventListener("mouseup", (event) => {
    if (dragging) mouse("mouseReleased", event, { button: BUTTONS[event.button], clickCount: event.detail });
    dragging = false;
  });
  screen.addEventListener("wheel", (event) =>
    mouse("mouseWheel", event, { deltaX: event.deltaX, deltaY: event.deltaY }),
  );
  screen.addEventListener("contextmenu", (event) => viewport() && event.preventDefault());

  addEventListener("keydown", (event) => {
    // A click beside the picture leaves the focus nowhere. The keys still go on, unless there is a selection to copy.
    if (event.target === document.body && getSelection()?.type !== "Range") keys.focus({ preventScroll: true });
    if (document.activeElement !== keys || (event.target !== keys && event.target !== document.body)) return;
    const chord = chordOf(event);
    const pasting = /^((Control|Meta)\+(Shift\+)?v|Shift\+Insert)$/.test(chord);
    if (event.isComposing || pasting || UNSENT_KEYS.includes(event.key)) return;
    event.preventDefault();
    if (chord === "Shift+Escape") leave();
    else send({ type: "key", chord, mac: MAC });
  });

  /** @param {"text" | "paste"} type @param {string} text */
  function sendText(type, text) {
    const [count, most] = [text.length, LONGEST_TEXT].map((each) => each.toLocaleString("en"));
    if (text.length > LONGEST_TEXT)
      showTrouble(`Nothing was pasted: it has ${count} characters, and the most is ${most}.`);
    else if (text) send({ type, text });
    keys.value = "";
  }
  keys.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain");
    if (text) sendText("paste", text);
    else showTrouble("Only text can be pasted.");
  });
  keys.addEventListener(
    "input",
    (event) => /** @type {InputEvent} */ (event).isComposing || sendText("text", keys.value),
  );
  keys.addEventListener("compositionend", () => sendText("text", keys.value));
}

/** @param {KeyboardEvent} event */
function chordOf(event) {
  const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  let key = event.key === " " ? "Space" : event.key;
  // Shift and Option have already had their effect on a character.
  if (!command && event.key.length === 1) return key;
  // On a layout without Latin letters, a shortcut goes by the place of its key.
  if (key.length === 1) key = (key > "~" && event.code.startsWith("Key") ? event.code[3] : key).toLowerCase();
  const held = [event.ctrlKey && "Control", event.metaKey && "Meta", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}
