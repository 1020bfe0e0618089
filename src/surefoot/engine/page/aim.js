// Before any input: is the element enabled, still and uncovered, and where can it be hit?

/**
 * Tried in turn, to get out from under sticky headers and footers.
 * @type {ScrollLogicalPosition[]}
 */
const ALIGNMENTS = ["center", "end", "start"];
const SPOTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.05, 0.1],
  [0.95, 0.9],
];

/**
 * What has come under the pointer since that last moved.
 * @type {Element | null}
 */
let enteredAtRest = null;
addEventListener("mouseover", (event) => (enteredAtRest = event.target instanceof Element ? event.target : null), {
  capture: true,
});
addEventListener("mousemove", () => (enteredAtRest = null), { capture: true });

/**
 * What can be clicked to reach an element: itself, its labels, or the widget around a tiny input.
 * @param {Element} element
 */
function surfacesOf(element) {
  const sizeable = (/** @type {Element} */ each) => isShown(each) && fragmentsOf(each).length > 0;
  const surfaces = [element, ...labelsOf(element)].filter(sizeable);
  if (surfaces[0] !== element && isShown(element) && (element.matches(NATIVE_FIELDS) || isEditable(element))) {
    const skin = closest(parentOf(element), sizeable);
    if (skin && (isEditable(element) || !surfaces.length || isTextInput(element))) surfaces.unshift(skin);
  }
  // A dropdown's input may be clipped away, leaving only the widget around it to be clicked.
  const skin =
    isClippedAway(element) &&
    isTextInput(element) &&
    closest(parentOf(element), (each) => each.getBoundingClientRect().width > 2);
  return skin && isShown(element) ? [skin] : surfaces;
}

/**
 * The boxes that an element is drawn in: several for a link that wraps.
 * @param {Element} element
 */
function fragmentsOf(element) {
  const big = (/** @type {DOMRectList} */ boxes) => [...boxes].filter((box) => box.width > 1 && box.height > 1);
  const own = big(element.getClientRects());
  return own.length || element.matches(NATIVE_FIELDS) || isEditable(element)
    ? own
    : big(contentRange(element).getClientRects());
}

/**
 * Whether a press on `hit` goes to `element`, and not to another control or to something laid over it.
 * @param {Element | null} hit
 * @param {Element} element
 */
function reaches(hit, element) {
  if (!hit) return false;
  const surfaces = [element, ...surfacesOf(element)];
  const owner = closest(
    hit,
    (each) => surfaces.includes(each) || (markedRole(each) !== "" && !contains(each, element)),
  );
  if (owner && surfaces.includes(owner)) return true;
  if (owner) return contains(element, owner) && onlyControlIn(element) === owner;
  // Text and icons often let presses through to the control or the label around them.
  if (contains(hit, element) && getComputedStyle(element).pointerEvents === "none")
    return !markedRole(element) || hit === parentOf(element);
  // Floating labels, placeholders and a custom select's value lie over the input that they belong to.
  return (
    (isTextInput(element) || element.localName === "select") &&
    contains(wrapperOf(element), hit) &&
    !/fixed/.test(getComputedStyle(hit).position)
  );
}

/**
 * The one control that a wrapper stands for, if it has nothing else to say.
 * @param {Element} wrapper
 */
function onlyControlIn(wrapper) {
  const inner = queryAll(CONTROLS, wrapper).filter(isOffered);
  return inner.length === 1 &&
    (FIELD_ROLES.has(markedRole(inner[0])) || squash(visibleText(inner[0], 200)) === squash(visibleText(wrapper, 200)))
    ? inner[0]
    : null;
}

/**
 * A point in the viewport where a press reaches the element, or else what was hit in its place.
 * @param {Element} element
 */
function spotOn(element) {
  /** @type {Element | null} */
  let blocker = null;
  for (const surface of surfacesOf(element)) {
    for (const fragment of fragmentsOf(surface).slice(0, 4)) {
      const box = intersect(fragment, viewportBox());
      if (isEmpty(box)) continue;
      for (const [across, down] of SPOTS) {
        const [x, y] = [box.left + (box.right - box.left) * across, box.top + (box.bottom - box.top) * down];
        const hit = elementAt(x, y);
        if (reaches(hit, element)) return { x, y };
        blocker ??= hit;
      }
    }
  }
  return { blocker };
}

/** @param {Element} element */
const placeOf = (element) => centreOf((surfacesOf(element)[0] ?? element).getBoundingClientRect());

/** @param {Element} element */
const mayBeMoving = (element) =>
  watch.looping ||
  runningAnimations().some(
    (each) => contains(/** @type {Element} */ (effectOf(each).target), element) && !isCosmetic(each),
  );

/**
 * Whether the element moves from one frame to the next.
 * @param {Element} element
 */
async function moves(element) {
  await nextFrame();
  const before = placeOf(element);
  await nextFrame();
  const after = placeOf(element);
  return Math.abs(before.x - after.x) + Math.abs(before.y - after.y) > 0.5;
}

/**
 * @param {Element} element
 * @param {{wary: boolean, recentre: boolean, disabledToo: boolean}} how `wary` after a miss: a script may be moving it.
 */
async function aim(element, { wary, recentre, disabledToo }) {
  if (!surfacesOf(element).length) return { problem: "hidden" };
  if (!disabledToo && isDisabled(element)) return { problem: "disabled" };
  if ((wary || mayBeMoving(element)) && (await moves(element))) return { problem: "moving" };
  let spot = recentre ? { blocker: null } : spotOn(element);
  let scrolled = false;
  for (const block of ALIGNMENTS) {
    if ("x" in spot || !surfacesOf(element).length) break;
    const before = placeOf(element);
    surfacesOf(element)[0].scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    scrolled ||= recentre || placeOf(element).y !== before.y || placeOf(element).x !== before.x;
    spot = spotOn(element);
  }
  if ("x" in spot) return { ...spot, scrolled, unstirred: enteredAtRest !== null && !contains(element, enteredAtRest) };
  if (closest(element, (each) => each.hasAttribute("inert"))) return { problem: "inert" };
  const modal = surveyLayers().modal;
  const blocker = modal && !contains(modal, element) ? modal : spot.blocker;
  return blocker && !contains(blocker, element)
    ? { problem: "covered", blocker: describeBlocker(blocker, element) }
    : { problem: "hidden" };
}

/**
 * Aim, and arm the guard for the event that is to follow.
 * @param {number} id
 * @param {Parameters<typeof aim>[1] & {guard: string | null}} how
 */
api.aim = async (id, how) => {
  const element = resolve(id);
  if (!(element instanceof Element)) return element;
  const spot = await aim(element, how);
  if (how.guard && !("problem" in spot)) arm(how.guard, id, element);
  return spot;
};

/**
 * Carry a point in a frame out to this document, where the frame must be what is hit.
 * @param {number} index
 * @param {number} x
 * @param {number} y
 */
api.aimThrough = (index, x, y) => {
  const frame = frameAt(index);
  const point = pointInParent(frame, x, y);
  const hit = elementAt(point.x, point.y);
  if (hit === frame) return point;
  return hit && !contains(hit, frame)
    ? { problem: "covered", blocker: describeBlocker(hit, frame) }
    : { problem: "hidden" };
};

/**
 * What a coordinate points at.
 * @param {number} x
 * @param {number} y
 */
api.pointedAt = (x, y) => {
  const hit = elementAt(x, y);
  if (!hit) return { problem: "outside", width: innerWidth, height: innerHeight };
  const control = closest(hit, (each) => roleOf(each));
  return { control: control && controlFor(control) };
};

/** Scroll an element into view for a picture or a drop. */
api.reveal = onElement((/** @type {Element} */ element) => {
  const surface = surfacesOf(element)[0];
  if (!surface) return { problem: "hidden" };
  surface.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return plainBox(surface.getBoundingClientRect());
});
