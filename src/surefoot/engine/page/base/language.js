// Words in the language that the page declares, from the browser's own locale data.

import * as dom from "./dom.js";

/** @type {Intl.RelativeTimeFormatUnit[]} */
const UNITS = ["second", "minute", "hour", "day", "week", "month", "year"];
/** Between them they take every plural form. */
const COUNTS = [1, 2, 3, 5, 11, 21, 100];

/** The page's language, or "" where that is English or unknown. */
export function otherLanguage() {
  const declared = /^([a-z]{2,3})(?:[-_]|$)/i.exec(dom.getAttribute(document.documentElement, "lang") ?? "");
  const language = declared?.[1].toLowerCase() ?? "en";
  return language === "en" || !Intl.RelativeTimeFormat.supportedLocalesOf(language).length ? "" : language;
}

/**
 * What `make` gives for the page's language, made once.
 * @template T @param {(language: string) => T} make @returns {() => T}
 */
export function perLanguage(make) {
  /** @type {Map<string | null, T>} */
  const made = new Map();
  return () => {
    const declared = dom.getAttribute(document.documentElement, "lang");
    if (!made.has(declared)) made.set(declared, make(otherLanguage()));
    return /** @type {T} */ (made.get(declared));
  };
}

/** @param {string} words */
const literally = (words) =>
  words
    .trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/\s+/g, "\\s*");

/** @param {string[]} patterns */
const longestFirst = (patterns) => [...new Set(patterns)].sort((one, other) => other.length - one.length);

/**
 * Patterns for times such as "vor 5 Minuten", or "dans 3 jours" with a `sign` of 1.
 * @param {string} language @param {1 | -1} sign @param {Intl.RelativeTimeFormatUnit[]} [units]
 */
export function relativeTimes(language, sign, units = UNITS) {
  if (!language) return [];
  const patterns = /** @type {const} */ (["long", "short"]).flatMap((style) => {
    const words = new Intl.RelativeTimeFormat(language, { style });
    return units.flatMap((unit) =>
      COUNTS.flatMap((count) => {
        const [before, after] = words.format(sign * count, unit).split(String(count));
        if (!/\p{L}/u.test(after ?? "") || /[-+−]$/.test(before)) return [];
        // Sites hedge before the number, as in "vor etwa 2 Stunden" and "約2時間前".
        const start = before ? String.raw`(?<!\p{L})${literally(before)}\s*(?:\p{L}+ ){0,2}` : "[約约]?";
        return [String.raw`${start}\d+\s*${literally(after)}`];
      }),
    );
  });
  return longestFirst(patterns);
}

/** Patterns for lengths of time, such as "8 Minuten". @param {string} language */
export function spans(language) {
  const patterns = (language ? UNITS : []).flatMap((unit) => {
    const words = new Intl.NumberFormat(language, { style: "unit", unit, unitDisplay: "long" });
    return COUNTS.map((count) => literally(words.format(count).split(String(count))[1] ?? ""));
  });
  return longestFirst(patterns.filter(Boolean).map((unit) => String.raw`\d+\s*${unit}`));
}

/** The name of each part of a date, such as "年", with ours for it. */
export const dateParts = perLanguage((language) => {
  const names = new Intl.DisplayNames(language || "en", { type: "dateTimeField" });
  const parts = ["year", "month", "day", "hour", "minute", "second", "dayPeriod"];
  return new Map(parts.map((part) => [names.of(part)?.toLowerCase(), part === "dayPeriod" ? "period" : part]));
});
