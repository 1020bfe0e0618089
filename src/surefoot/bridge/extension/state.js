// Who holds which tab, and the person's choices. Stored, so that it outlives the worker and a reload of the extension.

/** @typedef {{label: string, stopped: boolean, groupId?: number}} Agent */
/** @typedef {{agent: string, targetId: string, opened: boolean}} Hold `opened` is false for a tab of the person's. */

const VERSION = 1;

export const state = {
  /** By the agent's id. @type {Map<string, Agent>} */
  agents: new Map(),
  /** By tab id. @type {Map<number, Hold>} */
  holds: new Map(),
  /** The target id of each shared tab, by tab id. @type {Map<number, string>} */
  shared: new Map(),
  sharedOnly: false,
  /** Host names. Each covers its subdomains. @type {string[]} */
  blocked: [],
};

export async function restore() {
  /** @type {any} */
  const stored = (await chrome.storage.local.get("state")).state;
  if (stored?.version !== VERSION) return;
  // A restarted browser gives old tab ids to other tabs. Target ids are random, so they tell the two apart.
  const targets = await targetIds();
  Object.assign(state, {
    agents: new Map(stored.agents),
    holds: new Map(
      stored.holds.filter((/** @type {[number, Hold]} */ [tab, hold]) => targets.get(tab) === hold.targetId),
    ),
    shared: new Map(stored.shared.filter((/** @type {[number, string]} */ [tab, id]) => targets.get(tab) === id)),
    sharedOnly: stored.sharedOnly,
    blocked: stored.blocked,
  });
}

export function save() {
  const { agents, holds, shared } = state;
  return chrome.storage.local.set({
    state: { ...state, version: VERSION, agents: [...agents], holds: [...holds], shared: [...shared] },
  });
}

/** Each tab's target id, by tab id. Asking wakes no tab. @returns {Promise<Map<number, string>>} */
export async function targetIds() {
  const targets = await chrome.debugger.getTargets();
  return new Map(
    targets.flatMap(({ type, tabId, id }) => (type === "page" && tabId !== undefined ? [[tabId, id]] : [])),
  );
}

/** @param {string} agent @returns {[number, Hold][]} */
export function holdsOf(agent) {
  return [...state.holds].filter(([, hold]) => hold.agent === agent);
}
