// Browser-level CDP commands, which chrome.debugger lacks, made from chrome.tabs. Ownership is decided here.

import { links } from "./links.js";
import * as reasons from "./reasons.js";
import * as sessions from "./sessions.js";
import { blockedSite, blockedSiteIn } from "./sites.js";
import { browserName, send } from "./socket.js";
import { save, state, targetIds } from "./state.js";
import { adopt, close, openInBackground, release, targetInfo } from "./tabs.js";

/** @typedef {import("./links.js").Link} Link */

/** @param {Link} link @param {{id: number, method: string, params?: any}} command */
export async function answer(link, { id, method, params = {} }) {
  try {
    if (!Object.hasOwn(COMMANDS, method)) throw new Error(reasons.unsupported(method));
    send(link.id, { id, result: (await COMMANDS[method](link, params)) ?? {} });
  } catch (thrown) {
    send(link.id, { id, error: reasons.explain(thrown, method) });
  }
}

/** @type {Record<string, (link: Link, params: any) => Promise<object | void>>} */
const COMMANDS = {
  async "Browser.getVersion"() {
    return {
      protocolVersion: "1.3",
      product: browserName(),
      userAgent: navigator.userAgent,
      revision: "",
      jsVersion: "",
    };
  },

  async "Target.setDiscoverTargets"(link, { discover }) {
    link.discovers = discover;
  },

  async "Target.getTargets"(link) {
    requireRunning(link);
    const [ids, tabs, [front]] = await Promise.all([
      targetIds(),
      chrome.tabs.query({}),
      chrome.tabs.query({ active: true, lastFocusedWindow: true }),
    ]);
    const targetInfos = tabs.flatMap((tab) => {
      const tabId = tab.id ?? -1;
      const targetId = ids.get(tabId);
      if (!targetId || blockedSite(tab.url) || blockedSite(tab.pendingUrl) || isWithheld(link, tabId)) return [];
      const extras = { active: tabId === front?.id, shared: state.shared.has(tabId), heldBy: otherOwner(link, tabId) };
      return [{ ...targetInfo(tab, targetId), ...extras }];
    });
    return { targetInfos };
  },

  async "Target.createTarget"(link, { url }) {
    requireRunning(link);
    const site = blockedSite(url);
    if (site) throw new Error(reasons.blocked(site));
    // An extension may open the browser's own pages, where no agent has any business.
    if (!/^(https?:|about:blank$)/.test(url)) throw new Error(reasons.BROWSER_PAGE);
    return { targetId: await adopt(link.agent, await openInBackground(link.agent, url), true) };
  },

  async "Target.attachToTarget"(link, { targetId }) {
    const tabId = await tabIdOf(targetId);
    const tab = await chrome.tabs.get(tabId);
    requireRunning(link);
    const owner = otherOwner(link, tabId);
    if (owner !== undefined) throw new Error(reasons.heldBy(owner));
    if (isWithheld(link, tabId)) throw new Error(reasons.NOT_SHARED);
    // Claimed with no await since the check, so that of two agents who ask at once only one succeeds.
    const isNew = !state.holds.has(tabId);
    if (isNew) state.holds.set(tabId, { agent: link.agent, targetId, opened: false });
    try {
      await requireUnblocked(tabId);
      if (tab.discarded) await chrome.tabs.reload(tabId);
      const session = await sessions.open(link, tabId, targetId);
      if (tab.frozen) await chrome.debugger.sendCommand({ tabId }, "Page.setWebLifecycleState", { state: "active" });
      await save();
      // Any of these may have changed while we were attaching.
      await requireUnblocked(tabId);
      requireRunning(link);
      if (sessions.sessions.get(tabId) !== session) throw new Error(reasons.GONE);
      const params = { sessionId: session.id, targetInfo: targetInfo(tab, targetId), waitingForDebugger: false };
      send(link.id, { method: "Target.attachedToTarget", params });
      return { sessionId: session.id };
    } catch (thrown) {
      if (isNew) await release(tabId, reasons.GIVEN_BACK);
      else if (sessions.sessions.get(tabId)?.link === link) await sessions.end(tabId, reasons.GIVEN_BACK);
      throw thrown;
    }
  },

  async "Target.detachFromTarget"(link, { sessionId }) {
    const session = sessions.find(link, sessionId);
    if (!session || session.id !== sessionId) throw new Error(reasons.NOT_YOURS);
    await release(session.tabId, reasons.GIVEN_BACK);
  },

  async "Target.closeTarget"(link, { targetId }) {
    const tabId = await tabIdOf(targetId);
    requireRunning(link);
    const owner = otherOwner(link, tabId);
    if (owner !== undefined) throw new Error(reasons.heldBy(owner));
    if (!state.holds.has(tabId)) throw new Error(reasons.NOT_YOURS);
    await close(tabId, targetId);
    return { success: true };
  },
};

/** @param {Link} link */
function requireRunning(link) {
  if (!links.has(link.id)) throw new Error("The agent has disconnected.");
  if (state.agents.get(link.agent)?.stopped) throw new Error(reasons.STOPPED);
}

/** @param {number} tabId */
async function requireUnblocked(tabId) {
  const site = await blockedSiteIn(tabId);
  if (site) throw new Error(reasons.blocked(site));
}

/** @param {string} targetId */
async function tabIdOf(targetId) {
  for (const [tabId, id] of await targetIds()) if (id === targetId) return tabId;
  throw new Error(reasons.GONE);
}

/** The label of the agent that holds the tab, unless that is the caller. @param {Link} link @param {number} tabId */
function otherOwner(link, tabId) {
  const agent = state.holds.get(tabId)?.agent;
  return agent === undefined || agent === link.agent ? undefined : (state.agents.get(agent)?.label ?? "");
}

/** @param {Link} link @param {number} tabId */
function isWithheld(link, tabId) {
  return state.sharedOnly && !state.shared.has(tabId) && state.holds.get(tabId)?.agent !== link.agent;
}
