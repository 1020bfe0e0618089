// The screen on which a person reviews a plan: a table of what would change, from which they untick records.

import { make, onSingleClick, part, say, showTime, tally } from "./dom.js";
import { send } from "./sessions.js";

/** @typedef {import("./sessions.js").Session} Session */
/**
 * @typedef {object} Proposal
 * @property {number} number
 * @property {string} record
 * @property {[string, string | null, string][]} changes
 * @property {string[]} writes
 * @property {string} unforeseen
 */
/** @typedef {{number: number, title: string, notes: string[], proposals: Proposal[]}} Plan */
/** @typedef {Plan & {unticked: Set<number>, words: Map<Proposal, string>}} Review */

/** Rows are drawn this many at a time. The filter and the ticks take in all of them. */
const PAGE = 500;
/** A plan that has just come may lie under a click that was meant for something else. */
const SHIFT_MS = 700;

/** @type {{session: Session, plan: Review, since: number} | null} */
let open = null;
/** Those that the filter lets through. @type {Proposal[]} */
let matching = [];
/** @type {HTMLTableElement} */
const table = part("plan-table");

/** @param {Plan} plan @returns {Review} */
export function review(plan) {
  const wordsOf = (/** @type {Proposal} */ { record, changes, writes, unforeseen }) =>
    [record, ...changes.flat(), ...writes, unforeseen && `not foreseen ${unforeseen}`].join("\n").toLowerCase();
  return { ...plan, unticked: new Set(), words: new Map(plan.proposals.map((each) => [each, wordsOf(each)])) };
}

/** Show the session's first plan, if it has one, and say whether it has. @param {Session | undefined} session */
export function drawPlan(session) {
  const held = session?.plans[0];
  const plan = held && session?.reviews.get(held.number);
  if (plan !== open?.plan) {
    open = session && plan ? { session, plan, since: performance.now() } : null;
    part("plan").hidden = !open;
    part("plan-filter").value = "";
    say(part("plan-title"), plan?.title ?? "");
    part("plan-notes").replaceChildren(...(plan ? notesOf(plan) : []).map((each) => make("li", "", each)));
    filter();
    setTimeout(drawTicks, SHIFT_MS + 20);
  }
  if (held) showTime(part("plan-timer"), "Refused", held.seconds);
  return Boolean(open);
}

/** @param {Plan} plan */
function notesOf({ notes, proposals }) {
  const unsure = proposals.filter((each) => each.unforeseen).length;
  const doubt = `The dry run is incomplete for ${tally(unsure, "record")}. To see which, filter by “not foreseen”.`;
  return unsure ? [...notes, doubt] : notes;
}

function filter() {
  const wanted = part("plan-filter").value.trim().toLowerCase();
  matching = open?.plan.proposals.filter((each) => open?.plan.words.get(each)?.includes(wanted)) ?? [];
  for (const body of [...table.tBodies]) body.remove();
  part("plan-scroll").scrollTop = 0;
  drawMore();
}

function drawMore() {
  const drawn = table.tBodies.length;
  table.append(...matching.slice(drawn, drawn + PAGE).map(rowsOf));
  const left = matching.length - table.tBodies.length;
  part("plan-more").hidden = !left;
  say(part("plan-more"), `Show ${Math.min(left, PAGE)} more of ${left.toLocaleString("en")}`);
  part("plan-none").hidden = matching.length > 0;
  drawTicks();
}

/** @param {Proposal} proposal */
function rowsOf({ number, record, changes, writes, unforeseen }) {
  const rows = changes.map(([field, old, value]) =>
    make(
      "tr",
      "",
      make("td", "field", field),
      make(
        "td",
        "old",
        old === null ? make("i", "", "not known") : old ? make("span", "", old) : make("i", "", "empty"),
      ),
      make("td", "new", value || make("i", "", "empty")),
    ),
  );
  const across = (/** @type {string} */ className, /** @type {string} */ text) =>
    make("tr", "", Object.assign(make("td", className, text), { colSpan: 3 }));
  if (unforeseen) rows.push(across("unforeseen", `Not foreseen: ${unforeseen}`));
  if (!rows.length) rows.push(across("quiet", "No field is known to change."));
  const tick = Object.assign(document.createElement("input"), { type: "checkbox", value: String(number) });
  const name = make("label", "", tick, make("span", "", record || `Record ${number}`));
  const head = make("th", "", name, make("p", "writes", writes.join("\n")));
  rows[0].prepend(Object.assign(head, { scope: "rowgroup", rowSpan: rows.length }));
  return make("tbody", "", ...rows);
}

function drawTicks() {
  if (!open) return;
  const { proposals, unticked } = open.plan;
  for (const tick of table.querySelectorAll("input")) tick.checked = !unticked.has(Number(tick.value));
  const ticked = proposals.length - unticked.size;
  const filtered = matching.length < proposals.length;
  const hidden = ticked - matching.filter((each) => !unticked.has(each.number)).length;
  const aside = hidden ? `, of which the filter hides ${hidden.toLocaleString("en")}` : "";
  say(part("plan-count"), `${ticked.toLocaleString("en")} of ${tally(proposals.length, "record")} ticked${aside}`);
  const which = filtered ? `these ${matching.length.toLocaleString("en")}` : "all";
  say(part("plan-tick"), `Tick ${which}`);
  say(part("plan-untick"), `Untick ${which}`);
  say(part("plan-allow"), `Allow ${ticked.toLocaleString("en")}`);
  part("plan-allow").disabled = !ticked || performance.now() < open.since + SHIFT_MS;
}

/** @param {number[]} numbers @param {boolean} ticked */
function setTicks(numbers, ticked) {
  for (const number of numbers) open?.plan.unticked[ticked ? "delete" : "add"](number);
  drawTicks();
}

const numbersOf = (/** @type {Proposal[]} */ proposals) => proposals.map((each) => each.number);
/** @param {number[]} allowed */
const decide = (allowed) => send(open?.session, { type: "decide_plan", number: open?.plan.number, allowed });

table.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement) setTicks([Number(target.value)], target.checked);
});
part("plan-filter").addEventListener("input", filter);
part("plan-more").addEventListener("click", drawMore);
part("plan-tick").addEventListener("click", () => setTicks(numbersOf(matching), true));
part("plan-untick").addEventListener("click", () => setTicks(numbersOf(matching), false));
onSingleClick(part("plan-refuse"), () => decide([]));
onSingleClick(part("plan-allow"), () =>
  decide(numbersOf(open?.plan.proposals ?? []).filter((each) => !open?.plan.unticked.has(each))),
);

let extended = -Infinity;
for (const type of ["input", "click", "wheel", "keydown", "touchmove"])
  part("plan").addEventListener(
    type,
    () => {
      if (performance.now() < extended + 1000) return;
      extended = performance.now();
      send(open?.session, { type: "extend", number: open?.plan.number });
    },
    { passive: true },
  );
