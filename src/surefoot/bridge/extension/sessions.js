// One chrome.debugger attachment for each tab in use, presented to its agent as a flattened CDP session.

import { followDownload } from "./downloads.js";
import * as reasons from "./reasons.js";
import { blockedSite } from "./sites.js";
import { send } from "./socket.js";

/** @typedef {import("./links.js").Link} Link */
/**
 * @typedef {object} Session
 * @property {string} id
 * @property {Link} link
 * @property {number} tabId
 * @property {string} targetId
 * @property {Set<string>} children The session ids of its cross-site frames and workers.
 * @property {number} lastUsed
 * @property {boolean} isFilming Whether the agent has a screencast of its own.
 */

/** By tab id. @type {Map<number, Session>} */
export const sessions = new Map();

/** The rest of the Target domain reaches other tabs, past their owners. */
const TARGET_METHODS = ["Target.setAutoAttach", "Target.detachFromTarget"];
const BROWSER_SCHEME = /^\s*(chrome|edge|brave|devtools|view-source|about(?!:blank))[\w-]*:/i;

/** @param {Link} link @param {number} tabId @param {string} targetId */
export async function open(link, tabId, targetId) {
  await end(tabId, reasons.GIVEN_BACK);
  await chrome.debugger.attach({ tabId }, "1.3");
  /** @type {Session} */
  const session = {
    id: crypto.randomUUID(),
    link,
    tabId,
    targetId,
    children: new Set(),
    lastUsed: 0,
    isFilming: false,
  };
  sessions.set(tabId, session);
  keepDrawing(tabId);
  return session;
}

/**
 * A tab that nobody sees draws once a second, even with focus emulated. Each mouse move and animation frame then takes
 * a second, and a screenshot may hang. A screencast counts as being seen, and this one sends next to nothing.
 * @param {number} tabId
 */
function keepDrawing(tabId) {
  const least = { format: "jpeg", quality: 0, maxWidth: 16, maxHeight: 16, everyNthFrame: 1e9 };
  chrome.debugger.sendCommand({ tabId }, "Page.startScreencast", least).catch(console.warn);
}

/** A tab has one screencast, so ours makes way for the agent's. @param {Session} session @param {boolean} isFilming */
async function setFilming(session, isFilming) {
  session.isFilming = isFilming;
  const stopped = chrome.debugger.sendCommand({ tabId: session.tabId }, "Page.stopScreencast");
  if (!isFilming) keepDrawing(session.tabId);
  await stopped.catch(console.warn);
}

/** Detach from a tab and tell its agent why. Commands under way get no reply, as they may have run. @param {number} tabId @param {string} reason */
export async function end(tabId, reason) {
  const session = sessions.get(tabId);
  if (session) {
    sessions.delete(tabId);
    const params = { sessionId: session.id, targetId: session.targetId, reason };
    send(session.link.id, { method: "Target.detachedFromTarget", params });
  }
  // Even with no session: an attachment outlives the worker that made it. This fails only when there is none.
  await chrome.debugger.detach({ tabId }).catch(() => {});
}

/** @param {Link} link @param {string} sessionId */
export function find(link, sessionId) {
  return [...sessions.values()].find(
    (each) => each.link === link && (each.id === sessionId || each.children.has(sessionId)),
  );
}

/**
 * Pass a command to a tab. Nothing is awaited before it is sent, which keeps pipelined commands in order.
 * @param {Link} link @param {{id: number, sessionId: string, method: string, params?: any}} command
 */
export async function forward(link, { id, sessionId, method, params }) {
  const session = find(link, sessionId);
  /** @param {object} outcome */
  const reply = (outcome) => send(link.id, { id, sessionId, ...outcome });
  if (!session) return reply({ error: { code: -32001, message: reasons.NOT_YOURS } });
  const refusal = refusalOf(method, params);
  if (refusal) return reply({ error: { code: -32000, message: refusal } });

  const { tabId } = session;
  session.lastUsed = Date.now();
  if (method === "Page.startScreencast") setFilming(session, true);
  if (method === "Page.stopScreencast") return setFilming(session, false).then(() => reply({ result: {} }));
  let outcome;
  try {
    const target = sessionId === session.id ? { tabId } : { tabId, sessionId };
    outcome = { result: (await chrome.debugger.sendCommand(target, method, params)) ?? {} };
  } catch (thrown) {
    // An error would say that the command did not run, which nobody knows. `onDetach` follows with the cause.
    if (/Detached while handling|Debugger is not attached/.test(String(thrown))) return;
    outcome = { error: reasons.explain(thrown, method) };
  }
  if (sessions.get(tabId) === session) reply(outcome);
}

/** @param {string} method @param {any} params */
function refusalOf(method, params) {
  if (method.startsWith("Target.") && !TARGET_METHODS.includes(method)) return reasons.unsupported(method);
  if (/^(Network|Storage|Page)\.\w*Cookie/.test(method)) return reasons.COOKIES;
  if (method === "Page.bringToFront") return reasons.FOCUS;
  // The browser would go there and then detach us, which would cost the agent its tab.
  if (method === "Page.navigate" && BROWSER_SCHEME.test(params?.url)) return reasons.BROWSER_PAGE;
  const site = blockedSite(params?.url);
  return site && reasons.blocked(site);
}

/** @param {chrome.debugger.DebuggerSession} source @param {string} method @param {any} params */
export function onEvent(source, method, params) {
  const session = sessions.get(source.tabId ?? -1);
  if (!session || (method.startsWith("Page.screencast") && !session.isFilming)) return;
  // This is the first sign of a redirect to a blocked site.
  const site = method === "Network.requestWillBeSent" && params.type === "Document" && blockedSite(params.request.url);
  if (site) return void end(session.tabId, reasons.blocked(site));

  if (method === "Target.attachedToTarget") session.children.add(params.sessionId);
  else if (method === "Target.detachedFromTarget") session.children.delete(params.sessionId);
  else if (method.startsWith("Page.download")) followDownload(session.link, method, params);
  send(session.link.id, { sessionId: source.sessionId ?? session.id, method, params });
}

/** @param {chrome.debugger.Debuggee} source @param {string} cause */
export async function onDetach({ tabId = -1 }, cause) {
  const session = sessions.get(tabId);
  if (!session) return;
  if (cause === "canceled_by_user") return end(tabId, reasons.CANCELLED);
  // Chrome also says "target_closed" when the tab has gone somewhere that we may not follow.
  const tab = await chrome.tabs.get(tabId).catch(() => null);
  if (sessions.get(tabId) !== session) return;
  const isFile = (tab?.pendingUrl ?? tab?.url)?.startsWith("file:");
  await end(tabId, !tab ? reasons.CLOSED : isFile ? reasons.FILE_ACCESS : reasons.BROWSER_PAGE);
}
