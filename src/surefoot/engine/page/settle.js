// Waiting until the work that an action caused has ended.

/** Properties whose change neither moves anything nor shows or hides it. */
const COSMETIC =
  /color|background|border|shadow|outline|fill|stroke|decoration|filter|^(offset|easing|composite|computedOffset)$/i;
/** Longer than this, an animation is a progress bar or a decoration rather than a transition. */
const LONGEST_ANIMATION = 2000;
/** Once a loading document has something to show, what it still waits for gets this much longer. */
const STRAGGLER_GRACE = 1000;
/** Where the tracker came too late to see the page's work, this much stillness has to do. */
const DOM_QUIET = 100;
const LONGEST_DOM_QUIET_WAIT = 1000;

/**
 * Elements that were already being animated when the watch opened.
 * @type {WeakSet<Element>}
 */
let restless = new WeakSet();
/**
 * The one animation of each element and kind that is waited for: a second is a loop.
 * @type {WeakMap<Element, Map<string, Animation>>}
 */
let firstAnimations = new WeakMap();

/** @param {Animation} animation */
const effectOf = (animation) => /** @type {KeyframeEffect} */ (animation.effect);

const runningAnimations = () =>
  allRoots()
    .flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === "running" && effectOf(animation)?.target);

/** @param {Animation} animation */
const isCosmetic = (animation) =>
  effectOf(animation)
    .getKeyframes()
    .every((frame) => Object.keys(frame).every((property) => COSMETIC.test(property)));

function pendingAnimations() {
  return runningAnimations().filter((animation) => {
    const target = /** @type {Element} */ (effectOf(animation).target);
    const left = Number(effectOf(animation).getComputedTiming().endTime) - Number(animation.currentTime);
    if (!(left <= LONGEST_ANIMATION) || restless.has(target) || animation.timeline !== document.timeline) return false;
    // Without a listener for its end, an animation matters only if it shows, hides or moves something that we report.
    if (
      animation.constructor !== Animation &&
      (isCosmetic(animation) || isBlank(target)) &&
      !closest(target, (element) => listensFor(element, "motion") && !isAppRoot(element))
    )
      return false;
    const kind =
      animation instanceof CSSTransition
        ? `${animation.transitionProperty} ${JSON.stringify(effectOf(animation).getKeyframes().at(-1))}`
        : "";
    const firsts = firstAnimations.get(target) ?? new Map();
    firstAnimations.set(target, firsts);
    if (!firsts.has(kind)) firsts.set(kind, animation);
    return firsts.get(kind) === animation || performance.now() - watch.since < REPEAT_WINDOW;
  });
}

/**
 * A ripple or an underline: no text, no control, and too small to be a backdrop.
 * @param {Element} element
 */
const isBlank = (element) =>
  !element.firstElementChild &&
  !element.textContent?.trim() &&
  !shadowOf(element) &&
  element.clientHeight < innerHeight / 2;

/**
 * Frameworks listen for every event at their root, which says nothing about any one element.
 * @param {Element} element
 */
const isAppRoot = (element) =>
  listensFor(element, "key") &&
  listensFor(element, "change") &&
  listensFor(element, "press") &&
  element.childElementCount > 0;

const taskPorts = new MessageChannel();
/** @type {(() => void)[]} */
const taskWaiters = [];
taskPorts.port1.onmessage = () => taskWaiters.shift()?.();
/** @returns {Promise<void>} */
const nextTask = () => new Promise((resolve) => (taskWaiters.push(resolve), taskPorts.port2.postMessage(null)));

/**
 * The next frame, or a moment where the browser draws none (a frame out of sight).
 * @returns {Promise<unknown>}
 */
const nextFrame = () =>
  new Promise((resolve) => (SCRIPTLESS ? resolve(null) : (requestAnimationFrame(resolve), setTimeout(resolve, 250))));

/** Long enough for scroll handlers and observers to have run, and for the browser to know where frames now are. */
api.drawn = async () => void (await nextFrame(), await nextFrame());

/** Start crediting work to the caller. */
api.begin = () => {
  openWatch();
  restless = new WeakSet(runningAnimations().map((animation) => /** @type {Element} */ (effectOf(animation).target)));
  firstAnimations = new WeakMap();
  Object.assign(changes, { count: 0, last: 0, messages: new Map(), written: new Set(), disregarded: new WeakSet() });
  startObserving();
};

let parsed = ARRIVED_LATE && document.readyState !== "loading";
addEventListener("DOMContentLoaded", () => ((parsed = true), watch.wake()), { capture: true });

// A link with `download` makes no navigation and no request that Python could wait for.
/** @type {any} */ (window).navigation?.addEventListener(
  "navigate",
  (/** @type {any} */ event) => event.downloadRequest !== null && report({ download: true }),
);

/** When a loading document first had something to show. */
let contentSince = Infinity;

/** How much longer a loading document's stragglers are worth waiting for. */
function graceLeft() {
  if (!watch.loading) return Infinity;
  if (contentSince === Infinity && parsed && hasContent()) contentSince = performance.now();
  return contentSince + STRAGGLER_GRACE - performance.now();
}

/**
 * What is still under way, by name.
 * @param {number} since
 */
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
api.settle = async (limit, requestsOnly) => {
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
};

/** Stop crediting work to the caller, and say what it changed. */
api.end = () => {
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
};
