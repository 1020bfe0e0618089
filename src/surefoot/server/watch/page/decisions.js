// Beside the picture: the program that is running, what a person has allowed in advance, and all that was decided.

import { make, mirror, part, say } from "./dom.js";
import { send } from "./sessions.js";

/** @typedef {import("./sessions.js").Session} Session */
/**
 * @typedef {object} Decision
 * @property {number} number
 * @property {number} time
 * @property {string} verdict
 * @property {string} what
 * @property {string} why
 * @property {{step: string, record: string, after: string}} subject
 */

const MOST_DECISIONS = 1000;
const VERDICTS = ["allowed", "skipped", "denied", "unanswered", "dropped"];
let programShown = "";

/** Such as "3 allowed, 1 skipped". @param {Session} session */
export const countsOf = ({ counts }) =>
  VERDICTS.flatMap((each) => (counts[each] ? `${counts[each].toLocaleString("en")} ${each}` : [])).join(", ");

/** @param {Session | undefined} session */
export function drawSide(session) {
  drawProgram(session?.program);
  const counts = session ? countsOf(session) : "";
  part("decided").hidden = !counts;
  say(part("counts"), counts);
  part("history").hidden = !session?.agent;
  mirror(
    part("permissions"),
    session?.permissions ?? [],
    (each) => `${session?.key} ${each.number}`,
    ({ number, text }) => {
      const stop = make("button", "no", "Ask again");
      stop.addEventListener("click", () => send(session, { type: "withdraw", number }));
      return make("li", "", make("p", "", make("b", ""), " ", make("span", "request-line", text)), stop);
    },
    (item, { used }) => say(item.querySelector("b"), `Allowed without asking (${used} so far)`),
  );
}

/** @param {Session["program"] | undefined} program */
function drawProgram(program) {
  part("running").hidden = !program;
  if (programShown === (programShown = JSON.stringify(program ?? null)) || !program) return;
  /** @type {HTMLOListElement} */
  const list = part("program");
  say(part("running-title"), `Program, at line ${program.line}`);
  list.start = program.first;
  list.replaceChildren(...program.lines.map((line) => make("li", "", line || " ")));
  const current = /** @type {HTMLElement | undefined} */ (list.children[program.line - program.first]);
  current?.setAttribute("aria-current", "step");
  list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
}

/** @param {Decision[]} decisions */
export function showDecisions(decisions) {
  part("decisions").replaceChildren(...decisions.map(decisionItem).reverse());
}

/** @param {Decision[]} decisions @param {Decision} decision @param {boolean} shown */
export function addDecision(decisions, decision, shown) {
  if (decisions.push(decision) > MOST_DECISIONS) decisions.shift();
  if (!shown) return;
  part("decisions").prepend(decisionItem(decision));
  part("decisions").children[MOST_DECISIONS]?.remove();
}

/** @param {Decision} decision */
function decisionItem({ time, verdict, what, why, subject }) {
  return make(
    "li",
    verdict,
    make("span", "badge", verdict),
    make("span", "name", subject.record || what),
    make("span", "time", new Date(time * 1000).toLocaleTimeString("en-GB")),
    make("span", "why quiet", subject.record ? `${what}: ${why}` : why[0].toUpperCase() + why.slice(1)),
    make("span", "why quiet", subject.after && `After ${subject.after}`),
  );
}
