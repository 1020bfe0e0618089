// The person's mouse and keyboard, as messages for the tab.

const BUTTONS = ["left", "middle", "right"];
const UNSENT_KEYS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Dead", "Process", "Unidentified"];

/**
 * @param {HTMLElement} screen The picture of the tab.
 * @param {HTMLTextAreaElement} keys Holds the focus, because only a field receives pastes and composed text.
 * @param {() => {width: number, height: number} | null} viewport The tab's size, or null unless the person holds it.
 * @param {(message: object) => void} send
 */
export function passInput(screen, keys, viewport, send) {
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
    keys.focus();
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

  keys.addEventListener("keydown", (event) => {
    const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const pasting = command && event.key.toLowerCase() === "v";
    if (!viewport() || event.isComposing || pasting || UNSENT_KEYS.includes(event.key)) return;
    event.preventDefault();
    // Shift and Option have already had their effect on a character.
    const named = event.key.length > 1 || command;
    const held = [command && "Control", named && event.altKey && "Alt", named && event.shiftKey && "Shift"];
    send({ type: "key", chord: [...held.filter(Boolean), event.key === " " ? "Space" : event.key].join("+") });
  });

  function sendText() {
    if (viewport() && keys.value) send({ type: "text", text: keys.value });
    keys.value = "";
  }
  keys.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || sendText());
  keys.addEventListener("compositionend", sendText);
}
