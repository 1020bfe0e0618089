// What every running Surefoot has reported, and the way to answer it. Messages call a session a desk.

/** @typedef {{kind: string, message: string, default: string, number: number}} Dialog */
/**
 * @typedef {object} Tab
 * @property {string} handle
 * @property {string | null} opener
 * @property {string} url
 * @property {string} title
 * @property {"live" | "frozen" | null} covering
 * @property {"rested" | "stopped" | "crashed" | null} outage
 * @property {Dialog | null} dialog
 */
/**
 * @typedef {object} HeldWrite
 * @property {number} number
 * @property {string} tab
 * @property {string} method
 * @property {string} url
 * @property {[string, string][]} fields
 * @property {string} step
 * @property {string} after
 * @property {string} record
 * @property {boolean} skippable
 * @property {number} seconds
 */
/**
 * One caller's browser.
 * @typedef {object} Session
 * @property {string} key
 * @property {string} server
 * @property {number} desk
 * @property {boolean} ended
 * @property {string} title
 * @property {boolean} agent Whether it has one. A replay has none.
 * @property {boolean} busy
 * @property {"agent" | "soon" | "you" | "other"} holder
 * @property {string | null} current
 * @property {Tab[]} tabs
 * @property {{reason: string, tab: string} | null} request
 * @property {HeldWrite[]} writes
 * @property {{number: number, seconds: number}[]} plans
 * @property {Map<number, import("./plan.js").Review>} reviews What those plans hold, and what is unticked.
 * @property {{number: number, text: string, used: number}[]} permissions
 * @property {Record<string, number>} counts
 * @property {{first: number, line: number, lines: string[]} | null} program
 * @property {import("./decisions.js").Decision[]} decisions
 * @property {import("./calls.js").Call[]} calls
 */

const QUIET = { busy: false, holder: "agent", request: null, writes: [], plans: [], permissions: [], program: null };

export const socket = new WebSocket(`ws://${location.host}/feed?${location.hash.slice(1)}`);
/** Those that are running. @type {Session[]} */
export let sessions = [];
let made = 0;

/** @param {Session | undefined} session @param {object} message */
export function send(session, message) {
  if (session && !session.ended && socket.readyState === WebSocket.OPEN)
    socket.send(JSON.stringify({ server: session.server, desk: session.desk, ...message }));
}

/** @param {string} server @param {number} desk */
export const sessionAt = (server, desk) => sessions.find((each) => each.server === server && each.desk === desk);

/** Take in all that a server has. One that has stopped has nothing. @param {string} server @param {any[]} reported */
export function report(server, reported) {
  reported.forEach((news, desk) => {
    const known = sessionAt(server, desk);
    if (known) Object.assign(known, news);
    else
      sessions.push({
        ...news,
        key: String(made++),
        server,
        desk,
        ended: false,
        calls: [],
        decisions: [],
        reviews: new Map(),
      });
  });
  for (const each of sessions)
    if (each.server === server && each.desk >= reported.length) Object.assign(each, QUIET, { ended: true, tabs: [] });
  sessions = sessions.filter((each) => !each.ended);
}

/** @param {Session | undefined} session */
export const isMine = (session) => session?.holder === "you" || session?.holder === "soon";

/** @param {Session} session */
export const needsPerson = (session) => Boolean(session.request || session.writes.length || session.plans.length);
