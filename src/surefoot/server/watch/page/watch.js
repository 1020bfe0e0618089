// The watch page: what every running Surefoot reports, and which of its tabs is on show.

import { callItem, make } from "./calls.js";
import { passInput } from "./input.js";

/** @typedef {{kind: string, message: string, default: string}} Dialog */
/** @typedef {{handle: string, url: string, title: string, hidden: boolean, dialog: Dialog | null}} Tab */
/**
 * One caller's browser.
 * @typedef {object} Workspace
 * @property {string} server
 * @property {number} index
 * @property {string} title
 * @property {boolean} busy
 * @property {"agent" | "soon" | "you" | "other"} holder
 * @property {string | null} current
 * @property {Tab[]} tabs
 * @property {HTMLElement[]} calls
 */

const MOST_CALLS = 100;
const STATUS = {
  soon: "Waiting for the agent's call to end",
  you: "You have mouse and keyboard. The agent waits.",
  other: "Someone else has taken over",
};

/** @param {string} id @returns {any} */
const part = (id) => document.getElementById(id);

const socket = new WebSocket(`ws://${location.host}/feed?${location.hash.slice(1)}`);
/** @type {Workspace[]} */
let workspaces = [];
/** The workspace that the person picked, and the tab. Without one, the page follows the agent. @type {Workspace | undefined} */
let picked;
let pickedTab = "";
/** @type {{workspace?: Workspace, tab?: Tab}} */
let shown = {};
/** @type {{width: number, height: number} | null} */
let viewport = null;

/** @param {object} message */
function send(message, workspace = shown.workspace) {
  if (workspace && socket.readyState === WebSocket.OPEN)
    socket.send(JSON.stringify({ server: workspace.server, ...message }));
}

/** @param {string} server @param {Workspace[]} reported */
function onWorkspaces(server, reported) {
  workspaces = workspaces.filter((workspace) => workspace.server !== server || workspace.index < reported.length);
  reported.forEach((news, index) => {
    const workspace = workspaces.find((each) => each.server === server && each.index === index);
    if (!workspace) return void workspaces.push({ ...news, server, index, calls: [] });
    const opened = news.tabs.find((tab) => !workspace.tabs.some((old) => old.handle === tab.handle));
    if (opened && news.holder === "you") pickedTab = opened.handle; // A sign-in goes on in its popup.
    Object.assign(workspace, news);
  });
  draw();
}

/** @param {import("./calls.js").Call & {server: string, desk: number}} call */
function onCall(call) {
  const workspace = workspaces.find((each) => each.server === call.server && each.index === call.desk);
  if (!workspace) return;
  const item = callItem(call);
  workspace.calls.at(-1)?.querySelector("details")?.removeAttribute("open");
  item.querySelector("details")?.setAttribute("open", "");
  if (workspace.calls.push(item) > MOST_CALLS) workspace.calls.shift()?.remove();
  if (workspace === shown.workspace) {
    part("calls").append(item);
    item.scrollIntoView({ block: "nearest" });
  }
}

/** @param {{server: string, tab: string, jpeg: string, width: number, height: number}} picture */
function onPicture({ server, tab, jpeg, width, height }) {
  if (server !== shown.workspace?.server || tab !== shown.tab?.handle) return;
  viewport = { width, height };
  Object.assign(part("screen"), { src: `data:image/jpeg;base64,${jpeg}`, hidden: false });
}

/** Decide what is on show, and ask for its pictures if that has changed. */
function choose() {
  const withTabs = workspaces.filter((each) => each.tabs.length);
  const workspace =
    workspaces.find((each) => each === picked) ??
    withTabs.find((each) => each === shown.workspace) ??
    withTabs[0] ??
    workspaces[0];
  const named = (/** @type {string | null} */ handle) => workspace?.tabs.find((each) => each.handle === handle);
  const tab = named(pickedTab) ?? named(workspace?.current) ?? workspace?.tabs.at(-1);
  if (workspace !== shown.workspace) {
    send({ type: "show", desk: null, tab: "" });
    part("calls").replaceChildren(...(workspace?.calls ?? []));
  }
  if (workspace !== shown.workspace || tab?.handle !== shown.tab?.handle) {
    send({ type: "show", desk: workspace?.index, tab: tab?.handle ?? "" }, workspace);
    viewport = null;
  }
  shown = { workspace, tab };
}

/** @param {string} label @param {boolean} current @param {() => void} pick */
function choice(label, current, pick) {
  const button = make("button", "", label);
  button.setAttribute("aria-current", String(current));
  button.addEventListener("click", () => (pick(), draw()));
  return button;
}

function draw() {
  choose();
  const { workspace, tab } = shown;
  part("session").hidden = !workspace;
  part("empty").hidden = !!workspace;
  part("control").hidden = !tab && workspace?.holder !== "you";
  part("status").textContent = "";
  part("workspaces").replaceChildren(
    ...workspaces.map((each) => choice(each.title, each === workspace, () => ((picked = each), (pickedTab = "")))),
  );
  if (!workspace) return;

  const holding = workspace.holder === "you";
  document.body.classList.toggle("held", holding);
  const resting = workspace.busy ? "The agent is working" : "The agent is between calls";
  part("status").textContent = workspace.holder === "agent" ? resting : STATUS[workspace.holder];
  part("control").textContent = holding || workspace.holder === "soon" ? "Hand back" : "Take over";
  part("control").disabled = workspace.holder === "other";

  const label = (/** @type {Tab} */ each) => `${each.handle}  ${each.title || each.url.replace(/^https?:\/\//, "")}`;
  part("tabs").replaceChildren(
    ...workspace.tabs.map((each) =>
      choice(label(each), each === tab, () => ((picked = workspace), (pickedTab = each.handle))),
    ),
  );
  part("address").textContent = tab?.url ?? "about:blank";
  part("screen").hidden = !viewport || !tab || tab.hidden;
  part("no-picture").hidden = !!tab && !tab.hidden;
  part("no-picture").textContent = tab
    ? "This session has used a secret, so its pages are not shown. Start it with --allow-sensitive-artifacts to see them."
    : "No page is open yet.";
  drawDialog(tab?.dialog ?? null, holding);
}

/** The browser's own dialogs are not in the picture. @param {Dialog | null} dialog @param {boolean} holding */
function drawDialog(dialog, holding) {
  if (dialog && part("dialog").hidden) part("dialog-text").value = dialog.default;
  part("dialog").hidden = !dialog;
  part("dialog-message").textContent = dialog?.kind === "beforeunload" ? "Leave this page?" : (dialog?.message ?? "");
  part("dialog-text").hidden = dialog?.kind !== "prompt";
  for (const id of ["dialog-text", "accept", "dismiss"]) part(id).disabled = !holding;
}

part("control").addEventListener("click", () => {
  const taking = shown.workspace?.holder === "agent";
  picked = shown.workspace;
  if (!taking) pickedTab = "";
  send({ type: taking ? "take" : "give" });
  if (taking) part("keys").focus();
});
for (const id of ["accept", "dismiss"]) {
  part(id).addEventListener("click", () =>
    send({ type: "dialog", accept: id === "accept", text: part("dialog-text").value }),
  );
}
passInput(part("screen"), part("keys"), () => (shown.workspace?.holder === "you" ? viewport : null), send);

addEventListener("hashchange", () => location.reload());
socket.addEventListener("open", () => {
  part("empty").textContent = "Nothing is running. A shell session or an MCP server appears here as soon as it starts.";
});
socket.addEventListener("close", () => {
  workspaces = [];
  draw();
  part("empty").textContent = "Not connected. Run surefoot watch, and open the whole address that it prints.";
});
socket.addEventListener("message", ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "desks") onWorkspaces(message.server, message.desks);
  else if (message.type === "call") onCall(message);
  else if (message.type === "picture") onPicture(message);
  else if (message.type === "trouble") alert(message.text);
});
