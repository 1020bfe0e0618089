// The list of calls. All that a page or a model wrote goes in as text.

/** @typedef {{number: number, tool: string, arguments: any, reply: string, is_error: boolean, seconds: number}} Call */

/** @param {string} tag @param {string} className @param {...(string | Node)} children */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** @param {Call} call */
export function callItem(call) {
  const time = call.seconds < 1 ? `${Math.round(call.seconds * 1000)} ms` : `${call.seconds.toFixed(1)} s`;
  const summary = make(
    "summary",
    "",
    make("span", "tool", call.tool.replace("browser_", "") + (call.is_error ? " ✕" : "")),
    make("span", "time", time),
    make("span", "asked", asked(call.arguments)),
  );
  return make("li", call.is_error ? "failed" : "", make("details", "", summary, make("pre", "", call.reply)));
}

/** One line for each step or check, and one for each other argument. @param {any} given */
function asked(given) {
  return Object.entries(given)
    .flatMap(([name, value]) => [value].flat().map((each) => (name === "steps" ? "" : `${name}: `) + words(each)))
    .join("\n");
}

/** @param {any} value @returns {string} */
function words(value) {
  if (value === null || typeof value !== "object") return String(value);
  const parts = Object.entries(value).filter(([, each]) => each !== null);
  return parts.map(([name, each]) => (["op", "kind"].includes(name) ? words(each) : JSON.stringify(each))).join(" ");
}
