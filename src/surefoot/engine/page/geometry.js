// Boxes, in the coordinates of this document's viewport.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

const viewportBox = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
const intersect = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @param {Box} box */
const isEmpty = (box) => box.right - box.left < 1 || box.bottom - box.top < 1;

/** @param {Box} a @param {Box} b */
const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {Box} box */
const centreOf = (box) => ({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });

/** @param {Box} box @returns {Box} */
const plainBox = ({ left, top, right, bottom }) => ({ left, top, right, bottom });

/**
 * How much of the viewport an element takes, from 0 to 1.
 * @param {Element} element
 */
function shareOfViewport(element) {
  const box = intersect(element.getBoundingClientRect(), viewportBox());
  return isEmpty(box) ? 0 : ((box.right - box.left) * (box.bottom - box.top)) / (innerWidth * innerHeight);
}

/** @param {Node} node */
function contentRange(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range;
}

/**
 * The part of a long text that lies in `box`.
 * @param {Text} node
 * @param {Box} box
 */
function textWithin(node, box) {
  const range = contentRange(node);
  const whole = range.getBoundingClientRect();
  if (whole.height && !overlaps(whole, box)) return "";
  if (node.length < 500) return node.data;
  /**
   * The first offset whose line starts below `y`.
   * @param {number} y
   */
  const offsetAt = (y) => {
    let [low, high] = [0, node.length];
    while (high - low > 8) {
      const middle = (low + high) >> 1;
      range.setStart(node, middle);
      range.setEnd(node, middle + 4);
      if (range.getBoundingClientRect().bottom > y) high = middle;
      else low = middle;
    }
    return low;
  };
  const start = whole.top < box.top ? offsetAt(box.top) : 0;
  const end = whole.bottom > box.bottom ? offsetAt(box.bottom) : node.length;
  return (start ? "…" : "") + node.data.slice(start, end).toWellFormed() + (end < node.length ? "…" : "");
}

/**
 * Map a point in a frame's own viewport to ours, through borders, padding and transforms.
 * @param {HTMLElement} frame
 * @param {number} x
 * @param {number} y
 */
function pointInParent(frame, x, y) {
  let matrix = new DOMMatrix();
  for (let at = /** @type {Element | null} */ (frame); at; at = parentOf(at)) {
    const { transform, rotate, scale } = getComputedStyle(at);
    const own = [
      rotate !== "none" && !rotate.includes(" ") && `rotate(${rotate})`,
      scale !== "none" && `scale(${scale.split(" ").slice(0, 2)})`,
      transform !== "none" && transform,
    ];
    matrix = new DOMMatrix(own.filter(Boolean).join(" ")).multiply(matrix);
  }
  // A linear map keeps a box's centre at the centre of its bounding box, whatever the origins and translations.
  const style = getComputedStyle(frame);
  const dx = (x + frame.clientLeft + parseFloat(style.paddingLeft) - frame.offsetWidth / 2) * frame.currentCSSZoom;
  const dy = (y + frame.clientTop + parseFloat(style.paddingTop) - frame.offsetHeight / 2) * frame.currentCSSZoom;
  const centre = centreOf(frame.getBoundingClientRect());
  return { x: centre.x + matrix.a * dx + matrix.c * dy, y: centre.y + matrix.b * dx + matrix.d * dy };
}

/** @param {number} index */
const frameAt = (index) => /** @type {HTMLElement} */ (frameElements[index].deref());

/**
 * Map boxes in a frame's viewport to ours.
 * @param {number} index
 * @param {Box[]} boxes
 */
api.boxesInParent = (index, boxes) =>
  boxes.map((box) => {
    const [one, other] = [
      pointInParent(frameAt(index), box.left, box.top),
      pointInParent(frameAt(index), box.right, box.bottom),
    ];
    return {
      left: Math.min(one.x, other.x),
      top: Math.min(one.y, other.y),
      right: Math.max(one.x, other.x),
      bottom: Math.max(one.y, other.y),
    };
  });

/**
 * Where numbered elements are drawn, or null for each that is out of sight.
 * @param {number[]} ids
 */
api.boxes = (ids) =>
  ids.map((id) => {
    const element = entries.get(id)?.element.deref();
    const box = element?.isConnected && surfacesOf(element)[0]?.getBoundingClientRect();
    return box ? plainBox(box) : null;
  });
