// Reports an agent's downloads as a browser would. The tab's events say whose a download is, and chrome.downloads
// says where it was saved. They share no id, so a path is given only when exactly one download fits.

import { blockedSite } from "./sites.js";
import { send } from "./socket.js";

const SAME_START_MS = 5000;

/** By guid. @type {Map<string, {url: string, began: number}>} */
const underWay = new Map();
/** Ids in chrome.downloads that are already accounted for. @type {Set<number>} */
const matched = new Set();

/** @param {import("./links.js").Link} link @param {string} method @param {any} params */
export async function followDownload(link, method, params) {
  if (method === "Page.downloadWillBegin") {
    if (blockedSite(params.url)) return;
    underWay.set(params.guid, { url: params.url, began: Date.now() });
    return send(link.id, { method: "Browser.downloadWillBegin", params });
  }
  const download = underWay.get(params.guid);
  if (!download) return;
  if (params.state !== "inProgress") underWay.delete(params.guid);
  const filePath = params.state === "completed" ? await pathOf(download, params.receivedBytes) : undefined;
  send(link.id, { method: "Browser.downloadProgress", params: { ...params, filePath } });
}

/** @param {{url: string, began: number}} download @param {number} size */
async function pathOf({ url, began }, size) {
  const near = await chrome.downloads.search({
    startedAfter: new Date(began - SAME_START_MS).toISOString(),
    startedBefore: new Date(began + SAME_START_MS).toISOString(),
    state: "complete",
  });
  const fits = near.filter((item) => item.finalUrl === url && item.bytesReceived === size && !matched.has(item.id));
  if (fits.length !== 1) return undefined;
  matched.add(fits[0].id);
  return fits[0].filename;
}
