// Waiting until the work that an action caused has ended.

import { disregardRunningAnimations, pendingAnimations } from "./animations.js";
import { closeWatch, hasContent, openWatch, pendingWork, REPEAT_WINDOW, watch } from "./caused_work.js";
import { ARRIVED_LATE, report, SCRIPTLESS } from "./channel.js";
import { changes, reportMessages, startObserving, stopObserving } from "./mutations.js";

/** Once a loading document has something to show, what it still waits for gets this much longer. */
const STRAGGLER_GRACE = 1000;
/** Where the tracker came too late to see the page's work, this much stillness has to do. */
const DOM_QUIET = 100;
const LONGEST_DOM_QUIET_WAIT = 1000;

const taskPorts = new MessageChannel();
/** @type {(() => void)[]} */
const taskWaiters = [];
taskPorts.port1.onmessage = () => taskWaiters.shift()?.();
/** @returns {Promise<void>} */
const nextTask = () => new Promise((resolve) => (taskWaiters.push(resolve), taskPorts.port2.postMessage(null)));

/** The next frame, or a moment where the browser draws none (a frame out of sight). @returns {Promise<unknown>} */
export const nextFrame = () =>
  new Promise((resolve) => (SCRIPTLESS ? resolve(null) : (requestAnimationFrame(resolve), setTimeout(resolve, 250))));

/** Long enough for scroll handlers and observers to have run, and for the browser to know where frames now are. */
export const drawn = async () => void (await nextFrame(), await nextFrame());

/** Start crediting work to the caller. */
export function begin() {
  openWatch();
  disregardRunningAnimations();
  Object.assign(changes, { count: 0, last: 0, messages: new Map(), written: new Set(), disregarded: new WeakSet() });
  startObserving();
}

let parsed = ARRIVED_LATE && document.readyState !== "loading";
addEventListener("DOMContentLoaded", () => ((parsed = true), watch.wake()), { capture: true });

// A link with `download` makes no navigation and no request that Python could wait for.
window.navigation?.addEventListener(
  "navigate",
  (event) => event.downloadRequest !== null && report({ download: true }),
);

/** When a loading document first had something to show. */
let contentSince = Infinity;

/** How much longer a loading document's stragglers are worth waiting for. */
function graceLeft() {
  if (!watch.loading) return Infinity;
  if (contentSince === Infinity && parsed && hasContent()) contentSince = performance.now();
  return contentSince + STRAGGLER_GRACE - performance.now();
}

/** What is still under way, by name. @param {number} since */
function unsettled(since) {
  parsed ||= document.readyState === "complete";
  if (!parsed) return ["document"];
  const animations = watch.loading && hasContent() ? [] : pendingAnimations();
  for (const animation of animations) animation.addEventListener("finish", wake);
  const now = performance.now();
  const stirring =
    ARRIVED_LATE && now - Math.max(changes.last, since) < DOM_QUIET && now - since < LONGEST_DOM_QUIET_WAIT;
  return [
    ...pendingWork().map(({ label }) => label),
    ...animations.map(() => "animation"),
    ...(stirring ? ["changes"] : []),
  ];
}

const wake = () => watch.wake();

/**
 * Wait for caused work, `limit` ms at most, and name what is left.
 * @param {number} limit
 * @param {boolean} requestsOnly
 */
export async function settle(limit, requestsOnly) {
  const since = performance.now();
  const left = () => Math.min(limit - (performance.now() - since), graceLeft());
  const requests = () =>
    pendingWork()
      .filter(({ kind }) => kind === "request" || kind === "body")
      .map(({ label }) => label);
  const waitingFor = requestsOnly ? requests : () => unsettled(since);
  let pending = SCRIPTLESS ? [] : waitingFor();
  while (!SCRIPTLESS && left() > 0 && (pending.length || !requestsOnly)) {
    const animated = pending.includes("animation");
    if (pending.length) {
      await new Promise((resolve) => {
        watch.wake = () => resolve(null);
        setTimeout(resolve, Math.min(50, left())); // Expiry has no event.
      });
    }
    // The page hears of an animation's end in the next frame, and may then act on it.
    if (animated && !waitingFor().length) await nextFrame();
    const pulse = watch.pulse;
    await nextTask();
    await nextTask();
    pending = waitingFor();
    if (!pending.length && (pulse === watch.pulse || performance.now() - since > REPEAT_WINDOW)) break;
  }
  return {
    pending,
    background: watch.backgroundRequests.splice(0),
    grace: Math.min(graceLeft(), 1e9),
    late: ARRIVED_LATE,
  };
}

/** Stop crediting work to the caller, and say what it changed. */
export function end() {
  const later = [...watch.later.values()].map((due) => due - performance.now()).filter((left) => left > 0);
  const summary = {
    changed: changes.count > 0,
    later,
    background: watch.backgroundRequests.splice(0),
    ...reportMessages(),
  };
  Object.assign(changes, { count: 0, messages: new Map(), written: new Set() });
  closeWatch();
  stopObserving();
  return summary;
}
