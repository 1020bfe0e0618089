// A logged object as text, to a useful depth. It runs in the page's own world, and calls none of the object's getters.

const DEEPEST = 5;
const MOST_ITEMS = 10;
const MOST_KEYS = 25;
const LONGEST_STRING = 300;

/** @param {any} value @param {object[]} holders What it lies in. @returns {string} */
export function shown(value, holders = []) {
  if (typeof value === "string")
    return `'${value.slice(0, LONGEST_STRING)}'${more(value.length - LONGEST_STRING, "characters").join()}`;
  if (typeof value === "function") return `function ${value.name}`;
  if (value === null || typeof value !== "object" || value instanceof Error || value instanceof RegExp)
    return String(value);
  if (value instanceof Date) return value.toJSON();
  if (globalThis.Node && value instanceof Node) return Object.prototype.toString.call(value);
  if (holders.includes(value)) return "(circular)";
  const inner = (/** @type {unknown} */ each) => shown(each, [...holders, value]);
  const room = (/** @type {number} */ most) =>
    holders.length < DEEPEST ? Math.ceil(most / 2 ** Math.max(0, holders.length - 2)) : 0;
  if (Array.isArray(value) || value instanceof Set || value instanceof Map) {
    const items = [...value];
    const kept = items.slice(0, room(MOST_ITEMS));
    return `[${[...kept.map(inner), ...more(items.length - kept.length, "items")].join(", ")}]`;
  }
  const keys = Object.keys(value);
  const kept = keys.slice(0, room(MOST_KEYS)).map((key) => {
    const property = Object.getOwnPropertyDescriptor(value, key);
    return `${key}: ${property?.get ? "(getter)" : inner(property?.value)}`;
  });
  return `{${[...kept, ...more(keys.length - kept.length, "keys")].join(", ")}}`;
}

/** @param {number} count @param {string} what */
const more = (count, what) => (count > 0 ? [`…${count} more ${what}`] : []);
