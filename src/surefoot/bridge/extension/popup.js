import { ask, element, watch } from "./page.js";

/** @typedef {import("./controls.js").Overview} Overview */

const [front] = await chrome.tabs.query({ active: true, currentWindow: true });
const refresh = watch(draw);

/** @param {Overview} overview */
function draw({ agents, shared, sharedOnly, blocked }) {
  element("#agents").replaceChildren(...agents.map(agentCard));
  element("#blocked").replaceChildren(...blocked.map(siteRow));
  element("#shared-only").checked = sharedOnly;
  const isShared = shared.includes(front.id ?? -1);
  element("#share").textContent = isShared ? "Stop sharing this tab" : "Share this tab";
  element("#share").onclick = () => act({ action: "share", tabId: front.id, shared: !isShared });
}

/** @param {Overview["agents"][number]} agent */
function agentCard({ id, label, stopped, color, tabs }) {
  const card = copyOf("#agent");
  element(".dot", card).dataset.color = color;
  element(".name", card).textContent = label;
  element(".note", card).textContent = stopped ? "stopped" : tabs.length === 1 ? "1 tab" : `${tabs.length} tabs`;
  const button = element("button", card);
  button.textContent = stopped ? "Resume" : "Stop";
  button.ariaLabel = `${button.textContent} ${label}`;
  button.classList.toggle("danger", !stopped);
  button.onclick = () => act({ action: "stop", agent: id, stopped: !stopped });
  element("ul", card).replaceChildren(...tabs.map(tabRow));
  return card;
}

/** @param {Overview["agents"][number]["tabs"][number]} tab */
function tabRow({ tabId, title, opened }) {
  const row = copyOf("#tab");
  element("button", row).textContent = title;
  element(".note", row).hidden = opened;
  element("button", row).onclick = async () => {
    const tab = await chrome.tabs.update(tabId, { active: true });
    if (tab) await chrome.windows.update(tab.windowId, { focused: true });
  };
  return row;
}

/** @param {string} site */
function siteRow(site) {
  const row = copyOf("#site");
  element(".name", row).textContent = site;
  element("button", row).ariaLabel = `Unblock ${site}`;
  element("button", row).onclick = () => act({ action: "unblock", site });
  return row;
}

/** @param {string} selector */
function copyOf(selector) {
  return document.importNode(/** @type {HTMLTemplateElement} */ (document.querySelector(selector)).content, true);
}

/** @param {object} request @returns {Promise<boolean>} Whether it was done. */
async function act(request) {
  const problem = await ask(request).then(
    () => "",
    (error) => error.message,
  );
  element("#problem").textContent = problem;
  await refresh();
  return !problem;
}

element("#shared-only").onchange = () => act({ action: "sharedOnly", on: element("#shared-only").checked });
element("#options").onclick = () => chrome.runtime.openOptionsPage();
element("#block").onsubmit = async (event) => {
  event.preventDefault();
  if (await act({ action: "block", text: element("#new-site").value })) element("#new-site").value = "";
};
