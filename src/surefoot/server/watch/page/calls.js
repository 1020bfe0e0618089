// The list of calls. It follows the newest only while the person has it scrolled to the end.

import { make, part, say } from "./dom.js";

/** @typedef {{number: number, tool: string, arguments: any, reply: string, is_error: boolean, seconds: number}} Call */

const MOST_CALLS = 100;
/** @type {HTMLElement} */
const list = part("calls");
let unseen = 0;
/** Whether the list was at its end when last looked at. A change of its size is no reason to leave there. */
let following = true;

const atEnd = () => list.scrollHeight - list.scrollTop - list.clientHeight < 8;

/** @param {Call[]} calls */
export function showCalls(calls) {
  list.replaceChildren(...calls.map(callItem));
  goToNewest();
}

/** Keep a call, which may be one that we have in another form. @param {Call[]} calls @param {Call} call */
export function keepCall(calls, call) {
  const index = calls.findIndex((each) => each.number === call.number);
  if (index >= 0) calls[index] = call;
  else if (calls.push(call) > MOST_CALLS) calls.shift();
}

/** @param {Call} call */
export function showCall(call) {
  following = atEnd();
  const earlier = list.querySelector(`[data-number="${call.number}"] details`);
  if (earlier) return earlier.replaceChildren(...contents(call));
  list.append(callItem(call));
  if (following) goToNewest();
  else countUnseen(unseen + 1);
}

/** The newest reply is unfolded until the next one comes. What the person has unfolded stays so. */
function goToNewest() {
  while (list.childElementCount > MOST_CALLS) list.firstElementChild?.remove();
  for (const details of list.querySelectorAll("details"))
    if (!details.dataset.touched) details.open = details.parentElement === list.lastElementChild;
  list.scrollTop = list.scrollHeight;
  following = true;
  countUnseen(0);
}

/** @param {number} count */
function countUnseen(count) {
  unseen = count;
  part("newer").hidden = !count;
  say(part("newer"), `${count} new call${count === 1 ? "" : "s"}`);
}

/** @param {Call} call */
function callItem(call) {
  const details = make("details", "", ...contents(call));
  details.addEventListener("click", () => (details.dataset.touched = "yes"));
  const item = make("li", call.is_error ? "failed" : "", details);
  item.dataset.number = String(call.number);
  return item;
}

/** @param {Call} call */
function contents(call) {
  const time = call.seconds < 1 ? `${Math.round(call.seconds * 1000)} ms` : `${call.seconds.toFixed(1)} s`;
  const summary = make(
    "summary",
    "",
    make("span", "tool", call.tool.replace("browser_", "")),
    make("span", "badge", call.is_error ? "error" : ""),
    make("span", "time", time),
    make("span", "asked", asked(call.arguments)),
  );
  return [summary, Object.assign(make("pre", "", call.reply), { tabIndex: 0 })];
}

/** One line for each step or check, and one for each other argument. @param {any} given */
function asked(given) {
  if (typeof given !== "object") return String(given);
  const lead = (/** @type {string} */ name) => (["steps", "code"].includes(name) ? "" : `${name}: `);
  return Object.entries(given)
    .flatMap(([name, value]) => [value].flat().map((each) => lead(name) + words(each)))
    .join("\n");
}

/** @param {any} value @returns {string} */
function words(value) {
  if (value === null || typeof value !== "object") return String(value);
  const parts = Object.entries(value).filter(([, each]) => each !== null);
  return parts.map(([name, each]) => (["op", "kind"].includes(name) ? words(each) : JSON.stringify(each))).join(" ");
}

list.addEventListener("scroll", () => {
  following = atEnd();
  if (following) countUnseen(0);
});
list.addEventListener("click", () => (following = false));
new ResizeObserver(() => following && (list.scrollTop = list.scrollHeight)).observe(list);
part("newer").addEventListener("click", goToNewest);
