// What the person can see and do in the popup.

import * as reasons from "./reasons.js";
import { blockedSiteIn, siteOf } from "./sites.js";
import { status } from "./socket.js";
import { holdsOf, save, state, targetIds } from "./state.js";
import { evict, groupOf } from "./tabs.js";

/** @typedef {Awaited<ReturnType<typeof overview>>} Overview */

async function overview() {
  const tabs = new Map((await chrome.tabs.query({})).map((tab) => [tab.id, tab]));
  const agents = [...state.agents].map(async ([id, { label, stopped }]) => ({
    id,
    label,
    stopped,
    color: (await groupOf(id))?.color ?? "grey",
    tabs: holdsOf(id).map(([tabId, { opened }]) => ({ tabId, opened, title: tabs.get(tabId)?.title ?? "" })),
  }));
  const { blocked, sharedOnly } = state;
  return { status, agents: await Promise.all(agents), shared: [...state.shared.keys()], sharedOnly, blocked };
}

/** @type {Record<string, (request: any) => Promise<void>>} */
const ACTIONS = {
  async stop({ agent, stopped }) {
    const record = state.agents.get(agent);
    if (record) record.stopped = stopped;
    if (stopped) await Promise.all(holdsOf(agent).map(([tabId]) => evict(tabId, reasons.STOPPED)));
  },

  async share({ tabId, shared }) {
    if (shared) state.shared.set(tabId, (await targetIds()).get(tabId) ?? "");
    else state.shared.delete(tabId);
    await takeBackUnshared();
  },

  async sharedOnly({ on }) {
    state.sharedOnly = on;
    await takeBackUnshared();
  },

  async block({ text }) {
    const site = siteOf(text);
    if (!site) throw new Error("Enter a site, such as bank.example.");
    state.blocked = [...new Set([...state.blocked, site])].sort();
    for (const tabId of [...state.holds.keys()]) {
      const found = await blockedSiteIn(tabId);
      if (found) await evict(tabId, reasons.blocked(found));
    }
  },

  async unblock({ site }) {
    state.blocked = state.blocked.filter((each) => each !== site);
  },
};

async function takeBackUnshared() {
  for (const [tabId, { opened }] of [...state.holds]) {
    if (state.sharedOnly && !opened && !state.shared.has(tabId)) await evict(tabId, reasons.NOT_SHARED);
  }
}

/** Carry out the request's action, if it has one, and say how things stand. @param {{action?: string}} request */
export async function control(request) {
  if (request.action) {
    await ACTIONS[request.action](request);
    await save();
  }
  return overview();
}

export async function showBadge() {
  const agents = [...state.agents.values()];
  const running = agents.filter(({ stopped }) => !stopped).length;
  let [text, color, title] = ["!", "#b3261e", "not connected"];
  if (status === "waiting") [text, title] = ["", "no agent is running"];
  if (status === "connected")
    [text, color, title] = [`${running}`, running ? "#17694a" : "#5f6368", `${running} connected`];
  await Promise.all([
    chrome.action.setBadgeText({ text }),
    chrome.action.setBadgeBackgroundColor({ color }),
    chrome.action.setTitle({ title: `Surefoot: ${title}` }),
  ]);
}
