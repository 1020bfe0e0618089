// The life of a held tab: opened in its agent's group without taking the focus, then given back or closed.

import { announce } from "./links.js";
import * as reasons from "./reasons.js";
import { end, sessions } from "./sessions.js";
import { blockedSite } from "./sites.js";
import { holdsOf, save, state, targetIds } from "./state.js";

const COLORS = /** @type {const} */ (["green", "blue", "purple", "orange", "cyan", "pink", "yellow", "red"]);
/** A popup from a tab of the person's is taken for the agent's doing only this soon after its last command. */
const CAUSED_WITHIN_MS = 5000;
const PASSING_MS = 200;

/** @typedef {{now?: number, before?: number}} Front */
/** The tab in front, by window id. @type {Map<number, Front>} */
const fronts = new Map();
/** The window in front. @type {Front & {since: number}} */
let focus = { since: 0 };
/** What to call when a tab that we are closing has gone, by tab id. @type {Map<number, (value: unknown) => void>} */
const closing = new Map();

/** @param {chrome.tabs.Tab} tab @param {string} targetId */
export function targetInfo(tab, targetId) {
  const url = tab.url || tab.pendingUrl || "about:blank";
  return { targetId, type: "page", url, title: tab.title ?? "", attached: sessions.has(tab.id ?? -1) };
}

/** @param {string} agent @param {string} url @returns {Promise<number>} The tab's id. */
export async function openInBackground(agent, url) {
  const [group, windows] = await Promise.all([groupOf(agent), chrome.windows.getAll({ windowTypes: ["normal"] })]);
  // On macOS the browser runs on with no window.
  const tab = windows.length
    ? await chrome.tabs.create({ url, active: false, windowId: group?.windowId })
    : (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
  if (tab?.id === undefined) throw new Error("The browser opened no tab. Ask the person to open a window.");
  return tab.id;
}

/** Make a new tab the agent's. @param {string} agent @param {number} tabId @param {boolean} opened @returns {Promise<string>} Its target id. */
export async function adopt(agent, tabId, opened) {
  const hold = { agent, targetId: "", opened };
  state.holds.set(tabId, hold);
  hold.targetId = (await targetIds()).get(tabId) ?? "";
  if (opened) {
    await chrome.tabs.update(tabId, { autoDiscardable: false });
    // One at a time, or two tabs opened together would each start a group. The group is only a label, and the
    // browser refuses it while the person drags a tab, so the tab is usable without.
    await navigator.locks.request("groups", () => addToGroup(agent, tabId)).catch(console.warn);
  }
  await save();
  return hold.targetId;
}

/** @param {string} agentId @param {number} tabId */
async function addToGroup(agentId, tabId) {
  const agent = state.agents.get(agentId);
  const { windowId } = await chrome.tabs.get(tabId);
  if (!agent || (await chrome.windows.get(windowId)).type !== "normal") return;
  const group = await groupOf(agentId);
  if (group) return void (await chrome.tabs.group({ tabIds: tabId, groupId: group.id }));
  const inUse = (await chrome.tabGroups.query({})).map(({ color }) => color);
  agent.groupId = await chrome.tabs.group({ tabIds: tabId, createProperties: { windowId } });
  await chrome.tabGroups.update(agent.groupId, {
    title: agent.label,
    color: COLORS.find((color) => !inUse.includes(color)),
  });
}

/** The agent's group, while one of its tabs is still there: after a restart the id may be another group's. @param {string} agent */
export async function groupOf(agent) {
  const groupId = state.agents.get(agent)?.groupId;
  if (groupId === undefined) return undefined;
  const members = await chrome.tabs.query({ groupId });
  return members.some((tab) => state.holds.get(tab.id ?? -1)?.agent === agent)
    ? chrome.tabGroups.get(groupId)
    : undefined;
}

/** Leave the tab open, as the person's. @param {number} tabId @param {string} reason */
export async function release(tabId, reason) {
  const hold = state.holds.get(tabId);
  state.holds.delete(tabId);
  await Promise.all([end(tabId, reason), save()]);
  if (hold?.opened) await chrome.tabs.ungroup(tabId).catch(console.warn);
}

/** Take the agent out of a tab. One that it opened is still closed when it leaves. @param {number} tabId @param {string} reason */
export function evict(tabId, reason) {
  return state.holds.get(tabId)?.opened ? end(tabId, reason) : release(tabId, reason);
}

/** The agent has left for good: close the tabs that it opened, and give back the rest. @param {string} agent */
export async function dismiss(agent) {
  state.agents.delete(agent);
  await Promise.all(
    holdsOf(agent).map(async ([tabId, { opened, targetId }]) => {
      // Out of the group first, or the browser would keep it among the person's saved groups.
      await release(tabId, reasons.GIVEN_BACK);
      if (opened) await close(tabId, targetId).catch(console.warn);
    }),
  );
  await save();
}

/** Close a tab without the page's "Leave site?", which would take the focus and wait. @param {number} tabId @param {string} targetId */
export async function close(tabId, targetId) {
  const removed = new Promise((resolve) => closing.set(tabId, resolve));
  try {
    if (!sessions.has(tabId)) await chrome.debugger.attach({ tabId }, "1.3");
    await chrome.debugger.sendCommand({ tabId }, "Target.closeTarget", { targetId });
  } catch (thrown) {
    // We may not attach to every page, and those that we may not can still be closed the ordinary way.
    if (!/Detached while handling/.test(String(thrown))) await chrome.tabs.remove(tabId);
  }
  await removed;
}

/** A link or a script has opened a tab. @param {{sourceTabId: number, tabId: number, url: string}} details */
export async function onPopup({ sourceTabId, tabId, url }) {
  const opener = state.holds.get(sourceTabId);
  const session = sessions.get(sourceTabId);
  if (!opener || !session) return;
  if (!opener.opened && Date.now() - session.lastUsed > CAUSED_WITHIN_MS) return;
  const [targetId] = await Promise.all([adopt(opener.agent, tabId, true), giveFocusBack(tabId, sourceTabId)]);
  const tab = await chrome.tabs.get(tabId);
  if (blockedSite(url) || blockedSite(tab.url)) return;
  announce(opener.agent, "Target.targetCreated", {
    targetInfo: { ...targetInfo(tab, targetId), openerId: opener.targetId },
  });
}

/** The browser puts a popup in front. Undo that, unless the person was watching its opener. @param {number} tabId @param {number} openerId */
async function giveFocusBack(tabId, openerId) {
  const { active, windowId } = await chrome.tabs.get(tabId);
  const previousTab = previous(fronts.get(windowId), tabId);
  if (previousTab !== undefined) {
    if (active && previousTab !== openerId) await chrome.tabs.update(previousTab, { active: true });
    return;
  }
  // The popup has a window of its own. If the person was in another program, we have no way to send them back.
  const previousWindow = previous(focus, windowId) ?? chrome.windows.WINDOW_ID_NONE;
  if (fronts.has(previousWindow) && fronts.get(previousWindow)?.now !== openerId) {
    await chrome.windows.update(previousWindow, { focused: true });
  }
}

/** What was in front before `id`, whether or not we have heard of its coming yet. @param {Front | undefined} front @param {number} id */
function previous(front, id) {
  return front?.now === id ? front.before : front?.now;
}

/** @param {number} windowId */
export function onFocusChanged(windowId) {
  // On the way from one window to another, some systems report a moment with none.
  const wasPassing = focus.now === chrome.windows.WINDOW_ID_NONE && Date.now() - focus.since < PASSING_MS;
  focus = { now: windowId, before: wasPassing ? focus.before : focus.now, since: Date.now() };
}

/** @param {{tabId?: number, windowId: number}} activated */
export function onActivated({ tabId, windowId }) {
  fronts.set(windowId, { now: tabId, before: fronts.get(windowId)?.now });
}

/** @param {{tabId: number, url: string}} navigation Of any frame. */
export async function onNavigation({ tabId, url }) {
  const site = state.holds.has(tabId) && blockedSite(url);
  if (site) await evict(tabId, reasons.blocked(site));
}

/** @param {number} tabId */
export async function onRemoved(tabId) {
  closing.get(tabId)?.(undefined);
  closing.delete(tabId);
  const hold = state.holds.get(tabId);
  if (!state.shared.delete(tabId) && !hold) return;
  state.holds.delete(tabId);
  await Promise.all([end(tabId, reasons.CLOSED), save()]);
  if (hold) announce(hold.agent, "Target.targetDestroyed", { targetId: hold.targetId });
}
