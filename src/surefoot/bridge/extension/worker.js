// The service worker: joins the broker's messages and the browser's events to the modules that handle them.

import { control, showBadge } from "./controls.js";
import { links } from "./links.js";
import * as reasons from "./reasons.js";
import { end, forward, onDetach, onEvent, sessions } from "./sessions.js";
import { BROKER, reconnect, send, stayConnected } from "./socket.js";
import { restore, save, state } from "./state.js";
import { dismiss, onActivated, onFocusChanged, onNavigation, onPopup, onRemoved } from "./tabs.js";
import { answer } from "./targets.js";

/** The browser stops a worker that has called none of its APIs for 30 s. */
const KEEP_AWAKE_MS = 20000;

async function start() {
  await restore();
  // A worker that was stopped leaves its attachments behind, and any paused frame with them.
  await Promise.all([...state.holds.keys()].map((tabId) => end(tabId, reasons.GIVEN_BACK)));
  for (const { id, windowId } of await chrome.tabs.query({ active: true })) onActivated({ tabId: id, windowId });
  for (const { id, focused } of await chrome.windows.getAll()) if (focused && id) onFocusChanged(id);
  await showBadge();
  stayConnected({ message: onMessage, lost: () => [...links.keys()].forEach(unlink), changed: showBadge });
}

/** @param {string} from @param {any} message */
function onMessage(from, message) {
  const link = links.get(from);
  if (link) (message.sessionId ? forward : answer)(link, message);
  else if (from === BROKER) onNotice(message);
}

/** @param {any} notice */
async function onNotice(notice) {
  if (notice.type === "linked") {
    links.set(notice.link, { id: notice.link, agent: notice.agent, discovers: false });
    if (!state.agents.has(notice.agent)) state.agents.set(notice.agent, { label: notice.label, stopped: false });
    await save();
  } else if (notice.type === "unlinked") {
    unlink(notice.link);
  } else if (notice.type === "roster") {
    const gone = [...state.agents.keys()].filter((agent) => !notice.agents.includes(agent));
    await Promise.all(gone.map(dismiss));
    send(BROKER, { type: "dismissed", agents: gone });
  }
}

/** The agent keeps its tabs, for when it comes back. @param {string} id */
function unlink(id) {
  links.delete(id);
  for (const session of [...sessions.values()]) if (session.link.id === id) end(session.tabId, reasons.GIVEN_BACK);
}

const started = start();

chrome.debugger.onEvent.addListener(onEvent);
chrome.debugger.onDetach.addListener(onDetach);
chrome.tabs.onActivated.addListener(onActivated);
chrome.windows.onFocusChanged.addListener(onFocusChanged);
chrome.tabs.onRemoved.addListener(onRemoved);
chrome.webNavigation.onCreatedNavigationTarget.addListener(onPopup);
chrome.webNavigation.onBeforeNavigate.addListener(onNavigation);
chrome.webNavigation.onCommitted.addListener(onNavigation);
chrome.storage.local.onChanged.addListener((changes) => (changes.pairing ? reconnect() : showBadge()));
chrome.runtime.onMessage.addListener((request, _sender, respond) => {
  started.then(() => control(request)).then(respond, (error) => respond({ error: error.message }));
  return true; // The reply comes later.
});

// Awake, we find a new broker within a second. Should the browser stop us anyway, either event starts us again.
setInterval(() => chrome.runtime.getPlatformInfo(), KEEP_AWAKE_MS);
chrome.alarms.create("wake", { periodInMinutes: 0.5 });
chrome.alarms.onAlarm.addListener(() => {});
chrome.runtime.onStartup.addListener(() => {});
