// The entry points that Python calls. What this module exports is the global `surefoot` of the isolated world.

import { aspectsOf, onElement } from "./target/refs.js";
import "./input/secret_typing.js";

// Seeing
export { view } from "./output/view.js";
export { find } from "./output/find.js";
export { notices, showsAlarm } from "./output/notices.js";
export { heldBack, formOutcome, refusalsAmong, isSignInPage } from "./output/forms.js";
export { roundOfTimers } from "./base/channel.js";
export { offersSignIn } from "./output/walls.js";
export { locate, controls } from "./target/locate.js";
export { elementOf as element, describeElement as describe, retireAll, describeFrame } from "./target/refs.js";
export { frameElement, frameIndex, shownFrames as frames, frameMark, boxesInParent } from "./base/frames.js";
export { suspectedHost, fileRoot } from "./base/shadow_roots.js";
export { setting } from "./output/setting.js";
export { mark, unmark, metrics, boxes } from "./output/screenshot.js";
export { shownTexts, boxesOfTexts } from "./output/shown_text.js";
export { textFacts, saying, elementFacts, countVisible, address, ownBytes } from "./output/checks.js";

// Reading
export { readBlocks } from "./output/read.js";
export { readFields } from "./output/read_fields.js";
export { readHtml } from "./output/read_html.js";
export { chooseList, sweepList, gatherRows, gatheredRows } from "./output/gather.js";

// Acting
export { aimAndArm as aim, aimThrough, pointedAt, reveal, holderInSight } from "./input/aim.js";
export { forbidPress, disarm, watchDrag, dragStarted, takesDrop } from "./input/guard.js";
export {
  focusAndArm as focus,
  focusIfPlain,
  standIn,
  staysPut,
  focusedControl as focused,
  assignSecret,
  paste,
  copy,
  readBackField as readBack,
  commit,
  tickable,
  ticked,
  fileInput,
} from "./input/fields.js";
export { fieldFacts as field, choiceFacts as choice, hints } from "./target/field_kinds.js";
export { objection, putPreset as preset, unmute, announcePreset, sliderFacts as slider } from "./input/keyed_inputs.js";
export { leave, comeBack, heldBefore, withholdDefault, pressOutside } from "./input/leaving.js";
export { choose, listOpen, beforeOpening, findOption as options, shownChoice } from "./input/dropdowns.js";
export { fileProbe, probedFiles, forgetFiles, receivePiece, giveFiles, awaitDrop, dropFiles } from "./input/files.js";
export { scrollTarget as scroll } from "./input/scroll.js";
export { startSweep, sweepOn, endSweep } from "./input/sweep.js";

// Waiting
export { drawn, begin, settle, end, mayChange } from "./wait/settle.js";
export { nextChange, showsAnew, saysBesides } from "./wait/mutations.js";

// Developing
export { accessibilityFaults } from "./develop/audit_accessibility.js";
export { layoutFaults } from "./develop/audit_layout.js";
export { scrollToStart, watchLoad, loadQuietFor, loadVitals, slowestInput } from "./develop/vitals.js";
export { drawnElements, elementsAt, holdStill, letMove } from "./develop/drawn_styles.js";
export { locator, frameSelector } from "./develop/playwright_locator.js";
export { webStorage, fetchText } from "./develop/site_data.js";

// Recipes
export { fingerprint, lastFingerprint, seek, survey } from "./target/fingerprint.js";
export { record } from "./input/recorder.js";

/**
 * Call an entry point that takes an element, or null for the whole document.
 * @param {string} name @param {number | null} id @param {...unknown} args
 */
export const onRoot = (name, id, ...args) =>
  id === null ? surefoot[name](null, ...args) : onElement(surefoot[name])(id, ...args);

/** Several entry points about one element, in one round trip. */
export const several = (/** @type {number} */ id, /** @type {string[]} */ names) =>
  onElement((element) => aspectsOf(id, element, names))(id);
