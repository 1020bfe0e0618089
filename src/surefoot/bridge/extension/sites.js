// The person's list of blocked sites.

import { state } from "./state.js";

/** The entry for what the person typed or pasted, or null if that is no site. @param {string} text */
export function siteOf(text) {
  const bare = text.trim().replace(/^([a-z]+:\/\/)?(\*\.)?/i, "");
  const host = hostOf(`http://${bare}`).replace(/^www\.(?=.+\.)/, "");
  return /^([a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/.test(host) ? host : null;
}

/** The entry that blocks this address, if any. @param {string | undefined} url */
export function blockedSite(url) {
  if (!url || !state.blocked.length) return undefined;
  const host = hostOf(url.trim().replace(/^(view-source:|blob:|filesystem:)+/i, ""));
  return state.blocked.find((site) => host === site || host.endsWith(`.${site}`));
}

/** The entry that blocks the tab or any frame in it: a screenshot would show a frame too. @param {number} tabId */
export async function blockedSiteIn(tabId) {
  if (!state.blocked.length) return undefined;
  const [tab, frames] = await Promise.all([chrome.tabs.get(tabId), chrome.webNavigation.getAllFrames({ tabId })]);
  return [tab.url, tab.pendingUrl, ...(frames ?? []).map((frame) => frame.url)].map(blockedSite).find(Boolean);
}

/** @param {string} url */
function hostOf(url) {
  return URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, "") : "";
}
