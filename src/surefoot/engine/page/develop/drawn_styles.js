// How each element is drawn, for a comparison with an earlier picture, and keeping the page still while one is taken.

import * as dom from "../base/dom.js";
import { squash } from "../base/folding.js";
import { childrenOf, isElement, isText, styleOf } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { effectOf, runningAnimations } from "../wait/animations.js";
import { drawn } from "../wait/settle.js";
import { elementInfo, selectorOf } from "./element_info.js";

const MOST_ELEMENTS = 3000;
const LONGEST_WAIT = 2000;
const STYLES =
  `color background-color background-image font-family font-size font-weight font-style line-height text-align
  text-decoration-line text-transform border-top border-bottom border-radius box-shadow opacity padding gap display
  position transform flex-direction justify-content align-items`.split(/\s+/);

/** @type {Map<string, Element>} */
let byPlace = new Map();

/** Those in `root`, which comes first, each after the one that holds it. @param {Element | null} root */
export function drawnElements(root) {
  byPlace = new Map([["", root ?? document.documentElement]]);
  for (const [place, element] of byPlace) {
    /** @type {Record<string, number>} */
    const counts = {};
    for (const child of [...childrenOf(element)].filter(isElement)) {
      if (byPlace.size >= MOST_ELEMENTS || styleOf(child).display === "none") continue;
      const tag = dom.localName(child);
      byPlace.set(`${place}/${tag}${(counts[tag] = (counts[tag] ?? 0) + 1)}`, child);
    }
  }
  return [...byPlace]
    .filter(([place, element]) => !place || isShown(element))
    .map(([place, element]) => {
      const [{ left, top, width, height }, style] = [dom.getBoundingClientRect(element), styleOf(element)];
      const words = [...childrenOf(element)].filter(isText).map((node) => node.data);
      return {
        place,
        selector: selectorOf(element),
        box: [left + scrollX, top + scrollY, width, height].map(Math.round),
        text: squash(words.join("")).slice(0, 80),
        style: {
          ...Object.fromEntries(STYLES.map((name) => [name, style.getPropertyValue(name).slice(0, 80)])),
          margin: ["top", "right", "bottom", "left"]
            .map((side) => dom.computedStyleMap(element).get(`margin-${side}`))
            .join(" "),
        },
      };
    });
}

/** @param {string[]} places */
export const elementsAt = (places) => places.map((place) => elementInfo(byPlace.get(place)));

const noCaret = new CSSStyleSheet();
/** @type {[Animation, CSSNumberish | null][]} */
let held = [];

/** Wait for fonts, pictures and animations that end. Put those that never do at their start, and hide the caret. */
export async function holdStill() {
  const ends = (/** @type {Animation} */ each) => Number(effectOf(each).getComputedTiming().endTime) <= LONGEST_WAIT;
  const pictures = [...document.images].filter((each) => each.loading !== "lazy").map((each) => each.decode());
  const coming = [
    document.fonts.ready,
    ...pictures,
    ...runningAnimations()
      .filter(ends)
      .map((each) => each.finished),
  ];
  await Promise.race([Promise.allSettled(coming), new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT))]);
  held = runningAnimations().map((each) => [each, each.currentTime]);
  for (const [animation] of held) Object.assign(animation, { playbackRate: 0, currentTime: 0 });
  noCaret.replaceSync("* { caret-color: transparent !important }");
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, noCaret];
  await drawn();
}

export function letMove() {
  for (const [animation, currentTime] of held.splice(0)) Object.assign(animation, { playbackRate: 1, currentTime });
  document.adoptedStyleSheets = document.adoptedStyleSheets.filter((each) => each !== noCaret);
}
