// Which of the page's work did our input cause?
//
// While a watch is open, everything counts as caused unless it is known to be background: started from a callback
// whose own work was not caused. So what we cannot trace (observers, message ports) errs on the side of waiting.

import { ARRIVED_LATE } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { isRendered } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { visibleText } from "../model/text.js";

/** How long each kind of work may keep us waiting, in ms beyond its own delay. @type {Record<string, number>} */
const PATIENCE = {
  request: Infinity,
  body: Infinity,
  timer: LIMITS.OVERDUE_TIMER,
  interval: LIMITS.OVERDUE_TIMER,
  frame: LIMITS.OVERDUE_TASK,
  task: LIMITS.OVERDUE_TASK,
  chunk: LIMITS.OVERDUE_TASK,
  worker: LIMITS.OVERDUE_TASK,
};
/** Promise reactions cannot be wrapped. This many turns of the microtask queue still belong to a callback. */
const MICROTASK_TURNS = 24;
const MOST_REPORTED = 2000;

/** @typedef {{method: string, url: string, body: string}} Request */
/** @typedef {{kind: string, request: Request | null, signature: string, delay: number, expires: number}} Work */

export const watch = {
  open: true,
  loading: !ARRIVED_LATE,
  since: performance.now(),
  /** Caused work that we are waiting for. @type {Map<string, Work>} */
  pending: new Map(),
  /** When each caused timer that is too long to wait for is due. @type {Map<string, number>} */
  later: new Map(),
  /** The same with those that are not even named, until Python has been told. @type {Map<string, number>} */
  untold: new Map(),
  /** The reads of streams that wait for more, however long. @type {Set<string>} */
  reading: new Set(),
  /** All caused work, pending or not. @type {Set<string>} */
  caused: new Set(),
  /** When each signature first started, and whether it has run. @type {Map<string, {first: number, ran: boolean}>} */
  history: new Map(),
  /**
   * The one animation of each element and kind that is waited for: a second is a loop.
   * @type {WeakMap<Element, Map<string, Animation>>}
   */
  firstAnimations: new WeakMap(),
  /** Every request, and whether Python must not credit it to the action. @type {(Request & {background: boolean})[]} */
  sent: [],
  /** How many messages it sent on sockets. */
  messages: 0,
  wrote: false,
  /** When the latest input came, or 0. */
  inputAt: 0,
  /** What it has been sent a message since. @type {"socket" | "worker" | null} */
  asked: null,
  /** Whether we have let go of a loop or a poll that we caused. */
  letGo: false,
  /** Counts every sign of caused life, so that quiet can be told from a gap between two tasks. */
  pulse: 0,
  /** Whether we have let go of a quick loop that we caused, which may still be moving things. */
  looping: false,
  inBackground: false,
  turn: 0,
  wake: () => {},
};

/** The latest message to a worker. */
let latestJob = "";

export function openWatch() {
  Object.assign(watch, {
    open: true,
    loading: false,
    looping: false,
    since: performance.now(),
    sent: [],
    messages: 0,
    wrote: false,
    inputAt: 0,
    asked: null,
    letGo: false,
  });
  for (const collection of [watch.pending, watch.later, watch.untold, watch.caused, watch.reading, watch.history])
    collection.clear();
  performance.dispatchEvent(new Event(`${CHANNEL}:on`));
}

export function closeWatch() {
  watch.open = watch.loading = watch.inBackground = false;
  watch.pending.clear();
  performance.dispatchEvent(new Event(`${CHANNEL}:off`));
}

// What a second input starts is no repeat of what the first one did, though the same code starts it.
for (const type of ["pointerdown", "keydown", "beforeinput"]) {
  addEventListener(type, (event) => event.isTrusted && noteInput(), { capture: true });
}

export function noteInput() {
  Object.assign(watch, { inputAt: performance.now(), asked: null });
  watch.history.clear();
  watch.firstAnimations = new WeakMap();
}

/** @param {string} label "method\nurl\nbody" from the tracker */
function requestOf(label) {
  const [method, url, ...body] = label.split("\n");
  const address = URL.parse(url, document.baseURI)?.href ?? url;
  return { method: method.toUpperCase(), url: address.split("#")[0], body: body.join("\n") };
}

/**
 * Whether work that is due in `delay` is more of a chain that has gone on long enough.
 * @param {Work} work
 * @param {boolean} again
 */
function outstays(work, again) {
  const now = performance.now();
  const seen = watch.history.get(work.signature) ?? { first: now, ran: false };
  watch.history.set(work.signature, seen);
  if (!seen.ran && !again) return false;
  return now + work.delay - seen.first > (watch.loading && hasContent() ? 0 : LIMITS.REPEAT_WINDOW);
}

/** @param {string[]} report */
function onWorkStarted([id, kind, delayText, parent, label, ...site]) {
  const delay = Number(delayText);
  // Long numbers in a URL are time stamps that make each round of a poll look new.
  const signature = `${kind} ${delay} ${label.replace(/\d{9,}|0\.\d+/g, "")} ${site}`;
  const work = {
    kind,
    delay,
    signature,
    request: kind === "request" ? requestOf(label) : null,
    expires: performance.now() + delay + PATIENCE[kind],
  };
  const prompted =
    parent === "push" ? watch.loading || watch.wrote || watch.asked === "socket" : watch.caused.has(parent);
  const background = parent ? !prompted : watch.inBackground;
  if (kind === "socket") {
    if (!background) Object.assign(watch, { asked: kind, messages: watch.messages + 1 });
    return;
  }
  const write = work.request !== null && !/^(GET|HEAD)$/.test(work.request.method);
  // Reading a body is part of its request, and a write that we caused is waited for however often it comes.
  const dropped = background || (kind !== "body" && !write && outstays(work, kind === "interval"));
  if (work.request && watch.sent.length < MOST_REPORTED) watch.sent.push({ ...work.request, background: dropped });
  if (kind === "chunk" && !background) {
    watch.reading.add(id);
    watch.caused.add(id);
  }
  if (dropped) {
    watch.looping ||= !background && delay < 50;
    watch.letGo ||= !background && kind !== "frame" && kind !== "chunk";
    return;
  }
  watch.wrote ||= write;
  if (kind === "worker") [watch.asked, latestJob] = [watch.asked ?? kind, id];
  watch.caused.add(id);
  watch.pulse++;
  if (delay <= LIMITS.LONGEST_TIMER) watch.pending.set(id, work);
  else if (kind === "timer" && delay <= LIMITS.LONGEST_UNDO) {
    watch.untold.set(id, performance.now() + delay);
    if (delay <= LIMITS.LONGEST_NAMED_TIMER) watch.later.set(id, performance.now() + delay);
  } else if (kind === "interval") watch.letGo = true;
}

/** @param {string} id */
function onWorkRan(id) {
  if (watch.asked === "worker" && id === latestJob) watch.asked = null;
  watch.later.delete(id);
  watch.reading.delete(id);
  const work = watch.pending.get(id);
  if (work) {
    const seen = watch.history.get(work.signature);
    if (seen) seen.ran = true;
    if (work.kind === "interval" && !outstays(work, true)) return;
    if (work.kind === "interval") watch.caused.delete(id);
    watch.letGo ||= work.kind === "interval";
    watch.looping ||= work.kind === "interval" && work.delay < 50;
    endWork(id);
  }
  if (!watch.inBackground) return;
  const turn = ++watch.turn;
  let left = MICROTASK_TURNS;
  const hop = () => {
    if (turn !== watch.turn) return;
    if (left--) queueMicrotask(hop);
    else watch.inBackground = false;
  };
  queueMicrotask(hop);
}

/** @param {string} id */
function endWork(id) {
  watch.untold.delete(id);
  watch.later.delete(id);
  if (!watch.pending.delete(id)) return;
  watch.pulse++;
  watch.wake();
}

performance.addEventListener(CHANNEL, (event) => {
  if (watch.loading && performance.now() - watch.since > LIMITS.LOADING_WATCH) return closeWatch();
  const [what, ...report] = String(/** @type {CustomEvent} */ (event).detail).split("\0");
  if (what === "start") onWorkStarted(report);
  else if (what === "ran") onWorkRan(report[0]);
  else if (what === "drop") endWork(report[0]);
  else if (what === "run") {
    watch.turn++;
    watch.inBackground = !watch.caused.has(report[0]);
  } else if (!watch.inBackground) watch.pulse++;
});

/** In how many ms each long timer is due that the input has started since this was last asked. */
export function takeTimers() {
  const left = [...watch.untold.values()].map((due) => due - performance.now()).filter((each) => each > 0);
  watch.untold.clear();
  return watch.loading ? [] : left;
}

/** The caused work that is still worth waiting for. */
export function pendingWork() {
  const now = performance.now();
  const impatient = watch.loading && watch.pending.size > 0 && hasContent();
  for (const [id, work] of watch.pending) if (work.expires < now) watch.pending.delete(id);
  return [...watch.pending.values()].filter(
    (work) => !(impatient && (work.delay > LIMITS.LOADING_TIMER || work.kind === "interval")),
  );
}

/** Whether the document shows something better than a blank or a "Loading…". */
export const hasContent = () => (contentSeen ||= showsContent());
let contentSeen = false;

function showsContent() {
  const drawn = (/** @type {Element} */ each) => isShown(each) && dom.getBoundingClientRect(each).height > 4;
  // Menus around an empty main part are only a shell.
  const main = document.querySelector("main, [role=main]");
  const isAlone =
    main && isRendered(main) && ![...document.querySelectorAll("dialog, [role$=dialog], form")].some(drawn);
  const root = isAlone ? main : document.body;
  if (!root) return false;
  const text = visibleText(root, 400, false, (each) => root === main && dom.localName(each) === "button");
  if (text.length < 400 && /^(loading|redirecting|please wait)\b.{0,30}$/im.test(text)) return false;
  // An application's shell has a link that skips to the content, and an icon or two, before it has any content.
  return (
    text.replace(/^(skip|jump) to .*/gim, "").trim() !== "" ||
    [...dom.querySelectorAll(root, "input, textarea, select, canvas, img, video, embed, iframe, frame")].some(drawn) ||
    [...dom.querySelectorAll(root, "button")].filter(drawn).length > 2
  );
}
