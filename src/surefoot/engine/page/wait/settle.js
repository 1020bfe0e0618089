// Waiting until the work that an action caused has ended.

import { ARRIVED_LATE, report, SCRIPTLESS } from "../base/channel.js";
import { queryKnown, withTag } from "../base/shadow_roots.js";
import { CONTROLS } from "../model/roles.js";
import { valueOf } from "../model/states.js";
import { awaitsSemantics } from "../quirks/flutter.js";
import { disregardRunningAnimations, pendingAnimations, runningAnimations } from "./animations.js";
import { busyFacts, forgetBusy } from "./busy.js";
import { closeWatch, hasContent, openWatch, pendingWork, takeTimers, watch } from "./caused_work.js";
import { changes, reportMessages, startObserving, stopObserving } from "./mutations.js";

const FEW_CONTROLS = 5;
const LARGE_FRAME = 250_000;

const taskPorts = new MessageChannel();
/** @type {(() => void)[]} */
const taskWaiters = [];
taskPorts.port1.onmessage = () => taskWaiters.shift()?.();
/** @returns {Promise<void>} */
export const nextTask = () => new Promise((resolve) => (taskWaiters.push(resolve), taskPorts.port2.postMessage(null)));

/** The next frame, or a moment where the browser draws none (a frame out of sight). @returns {Promise<unknown>} */
export const nextFrame = () =>
  new Promise((resolve) => (SCRIPTLESS ? resolve(null) : (requestAnimationFrame(resolve), setTimeout(resolve, 250))));

/** Long enough for scroll handlers and observers to have run, and for the browser to know where frames now are. */
export const drawn = async () => void (await nextFrame(), await nextFrame());

/** Start crediting work to the caller. */
export function begin() {
  openWatch();
  disregardRunningAnimations();
  forgetBusy();
  Object.assign(changes, {
    count: 0,
    last: 0,
    said: 0,
    redrew: false,
    messages: new Map(),
    written: new Set(),
    fresh: [],
    disregarded: new WeakSet(),
  });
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
  return contentSince + LIMITS.STRAGGLER_GRACE - performance.now();
}

/** What is still under way, by name. @param {number} since */
function unsettled(since) {
  parsed ||= document.readyState === "complete";
  if (!parsed) return ["document"];
  const animations = watch.loading && hasContent() ? [] : pendingAnimations();
  for (const animation of animations) animation.addEventListener("finish", wake);
  const now = performance.now();
  const stirring =
    ARRIVED_LATE &&
    now - Math.max(changes.last, since) < LIMITS.DOM_QUIET &&
    now - since < LIMITS.LONGEST_DOM_QUIET_WAIT;
  return [
    ...pendingWork().map(({ kind }) => kind),
    ...animations.map(() => "animation"),
    ...(stirring ? ["changes"] : []),
  ];
}

const wake = () => watch.wake();

/**
 * Wait for caused work, `limit` ms at most, and name what is left.
 * @param {number} limit
 * @param {boolean} requestsOnly
 * @param {boolean} stillComing Whether a loading document has yet to get its content, whatever it shows.
 */
export async function settle(limit, requestsOnly, stillComing) {
  const since = performance.now();
  if (stillComing) contentSince = Infinity;
  const left = () => Math.min(limit - (performance.now() - since), graceLeft());
  const requests = () =>
    pendingWork()
      .filter(({ kind }) => kind === "request" || kind === "body")
      .map(({ kind }) => kind);
  const waitingFor = requestsOnly ? requests : () => unsettled(since);
  let pending = SCRIPTLESS ? [] : waitingFor();
  while (!SCRIPTLESS && left() > 0 && (pending.length || !requestsOnly)) {
    const animated = pending.includes("animation");
    if (pending.length) {
      await new Promise((resolve) => {
        watch.wake = () => resolve(null);
        setTimeout(resolve, Math.min(LIMITS.POLL, left())); // Expiry has no event.
      });
    }
    // The page hears of an animation's end in the next frame, and may then act on it.
    if (animated && !waitingFor().length) await nextFrame();
    const pulse = watch.pulse;
    await nextTask();
    await nextTask();
    pending = waitingFor();
    if (!pending.length && (pulse === watch.pulse || performance.now() - since > LIMITS.REPEAT_WINDOW)) break;
  }
  return {
    // A stream that never ends, and a worker that never answers, are for Python to judge.
    pending: pending.filter((kind) => !/^(request|chunk|worker)$/.test(kind)),
    requests: pending.length ? pendingWork().flatMap(({ request }) => request ?? []) : [],
    sent: watch.sent.splice(0),
    timers: takeTimers(),
    grace: Math.min(graceLeft(), 1e9),
    late: ARRIVED_LATE,
    messages: watch.loading ? 0 : watch.messages,
    ...(requestsOnly ? {} : answerFacts()),
  };
}

/** What the page's text areas held when a message was first seen to be out. An answer may be written into one. */
let held = { inputAt: -1, text: "" };

/** What Python needs to tell whether an answer is still to come. */
function answerFacts() {
  const now = performance.now();
  const { loading, asked, inputAt } = watch;
  // A small frame that loads is an advertisement as often as not.
  const involved = loading ? window === top || innerWidth * innerHeight > LARGE_FRAME : inputAt > 0 || window === top;
  if (!involved || !document.body) return { involved: false };
  if (asked || watch.wrote) {
    const text = withTag("textarea", "input").slice(0, 100).map(valueOf).join();
    if (held.inputAt === inputAt && held.text !== text) changes.said = now;
    held = { inputAt, text };
  }
  const since = inputAt || watch.since;
  const unasked = loading && awaitsSemantics();
  return {
    ...busyFacts(),
    involved,
    loading,
    asked,
    reading: watch.reading.size > 0,
    blank: loading && document.scripts.length > 0 && (unasked || !hasContent()),
    inputAgo: now - since,
    saidAgo: changes.said > since ? now - changes.said : null,
    more: unasked || watch.letGo || [...watch.later.values()].some((due) => due > now),
  };
}

/**
 * Say what the work changed, and stop crediting work to the caller.
 * @param {boolean} [stayOpen] An answer is still to come, and a later call may wait for it.
 */
export function end(stayOpen) {
  // Most sites start some timer as they load. It is news only on a page that has little else, such as one that redirects.
  const full = () => document.links.length > FEW_CONTROLS || queryKnown(CONTROLS).length > FEW_CONTROLS;
  const timers = watch.loading && watch.later.size && full() ? [] : [...watch.later.values()];
  const later = timers.map((due) => due - performance.now()).filter((left) => left > 0);
  const summary = {
    changed: changes.count > 0,
    later,
    timers: takeTimers(),
    looping: !watch.loading && watch.letGo,
    redrew: changes.redrew,
    sent: watch.sent.splice(0),
    ...reportMessages(),
  };
  Object.assign(changes, { count: 0, redrew: false, messages: new Map(), written: new Set(), fresh: [] });
  watch.messages = 0;
  if (stayOpen) return summary;
  closeWatch();
  stopObserving();
  return summary;
}

/** Whether a timer, an animation or a player may change the document by itself within `ms`. @param {number} ms */
export const mayChange = (ms) =>
  ARRIVED_LATE ||
  document.readyState !== "complete" ||
  !performance.dispatchEvent(new CustomEvent(`${CHANNEL}:due`, { detail: ms, cancelable: true })) ||
  pendingWork().length > 0 ||
  runningAnimations().length > 0 ||
  withTag("video", "audio").some((each) => !(/** @type {HTMLMediaElement} */ (each).paused)) ||
  document.querySelector("meta[http-equiv=refresh i]") !== null;
