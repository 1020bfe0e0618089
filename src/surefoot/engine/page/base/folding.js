// When two names are the same. Exported tests carry these definitions too, so they have no import and no backquote.

/** Characters with no width, direction marks, and the glyphs of icon fonts. */
export const INVISIBLE = /[\u200b\u00ad\ufeff\ue000-\uf8ff\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

/** Collapse white space, and drop what is invisible. @param {string | null} [text] */
export const squash = (text) => (text ?? "").replace(INVISIBLE, "").replace(/\s+/g, " ").trim();

/** With the characters that a keyboard has for ligatures, wide letters and curly quotes. @param {string} text */
export const asTyped = (text) => text.normalize("NFKC").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');

/** Without case, spacing, and a label's colon or star. Weiß is not Weiss, so ß stays. @param {string} text */
export const fold = (text) => squash(asTyped(text).toLowerCase()).replace(/^\*\s*|[\s:*]+$/g, "");

/** Fold further, past ornaments and asides: "Next »", "Inbox (3)" and "History[edit]". @param {string} text */
export const bare = (text) =>
  squash(
    fold(text)
      .replace(/\((\d+|required|optional)\)|\[.*?\]$/g, "")
      .replace(/^[^\p{L}\p{N}+$#-]+|[^\p{L}\p{N}+#%)]+$/gu, ""),
  );

/** Only the letters and digits, by which unitPrice is "Unit price:" and strasse is "Straße". @param {string} text */
export const labelKey = (text) => (fold(text).match(/[\p{L}\p{N}]/gu) ?? [text.trim()]).join("").toUpperCase();

/**
 * The candidates that a text names, by the closest kind of match that has any.
 * @template T @param {T[]} candidates @param {string} text @param {(candidate: T) => (string | null)[]} namesOf
 */
export function matching(candidates, text, namesOf) {
  for (const normal of [squash, fold, bare].filter((each) => each === squash || each(text)))
    for (const index of [0, 1, 2, 3]) {
      const has = (/** @type {unknown} */ name) => typeof name === "string" && normal(name) === normal(text);
      const found = candidates.filter((each) => has(namesOf(each)[index]));
      if (found.length) return found;
    }
  return [];
}
