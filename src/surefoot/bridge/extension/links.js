// A link is one connection of one agent. An agent that reconnects gets a new link and keeps its tabs.

import { send } from "./socket.js";

/** @typedef {{id: string, agent: string, discovers: boolean}} Link */

/** @type {Map<string, Link>} */
export const links = new Map();

/** Send a browser-level event to an agent that has asked for them. @param {string} agent @param {string} method @param {object} params */
export function announce(agent, method, params) {
  for (const link of links.values()) {
    if (link.agent === agent && link.discovers) send(link.id, { method, params });
  }
}
