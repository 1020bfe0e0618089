// The last line against the wrong click: the real event is checked as it arrives, before any listener of the page.

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const KEY_EVENTS = ["keydown", "keypress", "beforeinput", "keyup"];
/** A guard that Python could not disarm must not keep a person from using the page. */
const GUARD_LIFE = 10_000;

/**
 * @typedef {object} Guard
 * @property {string[]} events
 * @property {number} id
 * @property {Element | null} element null in a frame where no input at all is due.
 * @property {number} expires
 * @property {Problem | "hit" | null} verdict
 * @property {boolean} clicked
 * @property {{x: number, y: number} | null} place
 */

/** @type {Guard | null} */
let guard = null;

/** @param {string} kind "press" or "key" @param {number} id @param {Element | null} element */
function arm(kind, id, element) {
  listenForInput(); // document.open() removes every listener.
  guard = { events: kind === "press" ? PRESS_EVENTS : KEY_EVENTS, id, element, expires: performance.now() + GUARD_LIFE, verdict: null, clicked: false, place: null };
}

/** @param {Event} event @param {Guard} armed @returns {Problem | "hit"} */
function judge(event, armed) {
  if (!armed.element) return { problem: "moving" };
  const element = resolve(armed.id);
  if (!(element instanceof Element)) return element;
  armed.element = element;
  if (!(event instanceof MouseEvent)) return holdsFocus(element) ? "hit" : { problem: "unfocused" };
  if (isDisabled(element)) return { problem: "disabled" };
  const hit = elementAt(event.clientX, event.clientY);
  armed.place = placeOf(element);
  if (reaches(hit, element) && event.target instanceof Element && contains(event.target, hit)) return "hit";
  return hit && !contains(hit, element) ? { problem: "covered", blocker: describeBlocker(hit, element) } : { problem: "moving" };
}

/** @param {Event} event */
function onInput(event) {
  if (!guard || !event.isTrusted || !guard.events.includes(event.type) || performance.now() > guard.expires) return;
  if (!guard.verdict) report({ verdict: (guard.verdict = judge(event, guard)) });
  if (guard.verdict === "hit" && event instanceof MouseEvent && event.type === "click" && event.detail > 0 && guard.element) {
    const element = guard.element;
    if (!guard.clicked) guard.clicked = event.target instanceof Element && (reaches(event.target, element) || (contains(event.target, element) && shadowOf(event.target) !== null));
    // A first click may have put another row under the pointer, which the second of a double click must not get.
    else if (event.detail > 1 && event.target instanceof Element && markedRole(event.target) && resolve(guard.id) !== element) return suppress(event);
  }
  if (guard.verdict !== "hit") suppress(event);
}

/** @param {Event} event */
function suppress(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function listenForInput() {
  for (const type of [...PRESS_EVENTS, ...KEY_EVENTS]) addEventListener(type, onInput, { capture: true });
}
listenForInput();

/** @param {Element} element */
const holdsFocus = (element) => contains(element, focused());

/** No press is meant for this document: it only lies around the frame that one is meant for. */
api.forbidPress = () => arm("press", 0, null);

/** Disarm, and say what arrived: "hit", "slipped", a problem, or null for nothing at all. */
api.disarm = () => {
  if (SCRIPTLESS) return "hit";
  if (!guard) return null;
  const { verdict, clicked, element, place } = guard;
  guard = null;
  if (verdict !== "hit" || clicked || !place || !element || !isShown(element)) return verdict;
  // Pressed, but gone from under the pointer by the release, as when leaving a field shows an error above the button.
  const box = element.getBoundingClientRect();
  const now = placeOf(element);
  return Math.abs(now.y - place.y) > box.height / 2 || Math.abs(now.x - place.x) > box.width / 2 ? "slipped" : verdict;
};

/** The latest event of each kind that a drag is judged by. @type {Record<string, DragEvent | undefined>} */
const dragEvents = {};

/** @param {Event} event */
const noteDrag = (event) => void (dragEvents[event.type] = /** @type {DragEvent} */ (event));

api.watchDrag = () => {
  for (const type of ["dragstart", "dragover"]) {
    dragEvents[type] = undefined;
    addEventListener(type, noteDrag, { capture: true });
  }
};

/** Whether the page has started a native drag, which the browser then leaves to us to carry out. */
api.dragStarted = async () => (await nextFrame(), dragEvents.dragstart?.defaultPrevented === false);

api.takesDrop = () => dragEvents.dragover?.defaultPrevented === true;
