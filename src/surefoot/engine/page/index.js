// The entry points that Python calls. What this module exports is the global `surefoot` of the isolated world.

import { aspectsOf, onElement } from "./refs.js";

// Seeing
export { view } from "./view.js";
export { find } from "./find.js";
export { remarks, showsAlarm } from "./remarks.js";
export { locate, controls } from "./locate.js";
export { elementOf as element, describeElement as describe, retireAll, describeFrame } from "./refs.js";
export { frameElement, frameIndex, shownFrames as frames, frameMark, boxesInParent } from "./frames.js";
export { suspectedHost, fileRoot } from "./shadow_roots.js";
export { mark, unmark, metrics, boxes } from "./screenshot.js";
export { textFacts, elementFacts, countVisible, address, ownBytes } from "./checks.js";

// Reading
export { readBlocks } from "./read.js";
export { readFields } from "./read_fields.js";
export { readHtml } from "./read_html.js";
export { chooseList, sweepList, gatherRows, gatheredRows } from "./gather.js";

// Acting
export { aimAndArm as aim, aimThrough, pointedAt, reveal } from "./aim.js";
export { forbidPress, disarm, watchDrag, dragStarted, takesDrop } from "./guard.js";
export {
  focusAndArm as focus,
  focusIfPlain,
  focusedControl as focused,
  assignSecret,
  paste,
  copy,
  readBackField as readBack,
  commit,
  tickable,
  ticked,
  fileInput,
} from "./fields.js";
export { fieldFacts as field, choiceFacts as choice, hints } from "./field_kinds.js";
export { objection, putPreset as preset, unmute, announcePreset, sliderFacts as slider } from "./keyed_inputs.js";
export { leave, comeBack, heldBefore, withholdDefault, pressOutside } from "./leaving.js";
export { choose, listOpen, beforeOpening, findOption as options, shownChoice } from "./dropdowns.js";
export { scrollTarget as scroll } from "./scroll.js";
export { startSweep, sweepOn, endSweep } from "./sweep.js";

// Waiting
export { drawn, begin, settle, end } from "./settle.js";
export { nextChange } from "./mutations.js";

// Developing
export { accessibilityFaults } from "./audit_accessibility.js";
export { layoutFaults } from "./audit_layout.js";
export { loadVitals, slowestInput } from "./vitals.js";
export { drawnElements, culpritsAt, holdStill, letMove } from "./looks.js";
export { locator, frameSelector } from "./playwright_locator.js";
export { webStorage, fetchText } from "./site_data.js";

// Recipes
export { fingerprint, lastFingerprint, seek, survey } from "./fingerprint.js";
export { record } from "./recorder.js";

/**
 * Call an entry point that takes an element, or null for the whole document.
 * @param {string} name @param {number | null} id @param {...unknown} args
 */
export const onRoot = (name, id, ...args) =>
  id === null ? surefoot[name](null, ...args) : onElement(surefoot[name])(id, ...args);

/** Several entry points about one element, in one round trip. */
export const several = (/** @type {number} */ id, /** @type {string[]} */ names) =>
  onElement((element) => aspectsOf(id, element, names))(id);
