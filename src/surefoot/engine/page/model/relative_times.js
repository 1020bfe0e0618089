// Text that changes by itself as time passes: ages, countdowns and clocks.

import * as dom from "../base/dom.js";
import { perLanguage, relativeTimes, spans } from "../base/language.js";

const UNIT = String.raw`(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|months?|y|years?)`;
export const SPAN = String.raw`(?:(?:\d+(?:\.\d+)?\s*|an? |a few )${UNIT}\b[\s,]*)+`;
const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:\.\d+)?(?:\s?[ap]m)?`;

/** @param {string[]} patterns */
const anyOf = (...patterns) => new RegExp(patterns.join("|"), "giu");

const ages = perLanguage((language) => anyOf(...relativeTimes(language, -1), String.raw`\b(?:ago|just now)\b`));
const times = perLanguage((language) =>
  anyOf(
    ...relativeTimes(language, -1),
    ...relativeTimes(language, 1),
    String.raw`${SPAN}(?:ago|left|remaining)|\b(?:in|for) ${SPAN}|just now|${CLOCK}`,
  ),
);
const timesInAName = perLanguage((language) =>
  anyOf(
    ...relativeTimes(language, -1),
    ...relativeTimes(language, 1, ["second"]),
    String.raw`${SPAN}ago|just now|\bin \d+\s*(?:s|secs?|seconds?)\b|\(\d+\s*s\)`,
  ),
);

const lengths = perLanguage((language) => anyOf(...spans(language), SPAN));

/** Whether a cell's markup has a moment, and both texts only say how long ago that was, as "8 Minuten" does. @param {Element | undefined} cell @param {string[]} texts */
export const showsTimeSince = (cell, ...texts) =>
  Date.parse(dom.getAttribute(dom.querySelector(cell, "time"), "datetime") ?? "") < Date.now() &&
  texts.every((text) => /\d/.test(text) && !/[\p{L}\d]/u.test(text.replace(lengths(), "")));

/** @param {string} text */
export const tellsAnAge = (text) => text.search(ages()) >= 0;

/** @param {string} text */
export const withoutTimes = (text) => text.replace(times(), "");

/** Of a control's own name, only an age or a countdown in seconds may change: "for 1 month" is what it offers. @param {string} name */
export const steadyName = (name) => name.replace(timesInAName(), "");
