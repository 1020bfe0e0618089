// The watch page: what every running Surefoot reports, and which of its tabs is on show.

import { callItem, make } from "./calls.js";
import { passInput } from "./hands.js";

/** @typedef {{kind: string, message: string, default: string}} Dialog */
/** @typedef {{handle: string, url: string, title: string, hidden: boolean, dialog: Dialog | null}} Tab */
/**
 * One caller's browser.
 * @typedef {object} Desk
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
/** @type {Desk[]} */
let desks = [];
/** The desk that the person picked, and the tab. Without one, the page follows the agent. @type {Desk | undefined} */
let picked;
let pickedTab = "";
/** @type {{desk?: Desk, tab?: Tab}} */
let shown = {};
/** @type {{width: number, height: number} | null} */
let viewport = null;

/** @param {object} message */
function send(message, desk = shown.desk) {
  if (desk && socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ server: desk.server, ...message }));
}

/** @param {string} server @param {Desk[]} reported */
function onDesks(server, reported) {
  desks = desks.filter((desk) => desk.server !== server || desk.index < reported.length);
  reported.forEach((news, index) => {
    const desk = desks.find((each) => each.server === server && each.index === index);
    if (!desk) return void desks.push({ ...news, server, index, calls: [] });
    const opened = news.tabs.find((tab) => !desk.tabs.some((old) => old.handle === tab.handle));
    if (opened && news.holder === "you") pickedTab = opened.handle; // A sign-in goes on in its popup.
    Object.assign(desk, news);
  });
  draw();
}

/** @param {import("./calls.js").Call & {server: string, desk: number}} call */
function onCall(call) {
  const desk = desks.find((each) => each.server === call.server && each.index === call.desk);
  if (!desk) return;
  const item = callItem(call);
  desk.calls.at(-1)?.querySelector("details")?.removeAttribute("open");
  item.querySelector("details")?.setAttribute("open", "");
  if (desk.calls.push(item) > MOST_CALLS) desk.calls.shift()?.remove();
  if (desk === shown.desk) {
    part("calls").append(item);
    item.scrollIntoView({ block: "nearest" });
  }
}

/** @param {{server: string, tab: string, jpeg: string, width: number, height: number}} picture */
function onPicture({ server, tab, jpeg, width, height }) {
  if (server !== shown.desk?.server || tab !== shown.tab?.handle) return;
  viewport = { width, height };
  Object.assign(part("screen"), { src: `data:image/jpeg;base64,${jpeg}`, hidden: false });
}

/** Decide what is on show, and ask for its pictures if that has changed. */
function choose() {
  const withTabs = desks.filter((each) => each.tabs.length);
  const desk =
    desks.find((each) => each === picked) ?? withTabs.find((each) => each === shown.desk) ?? withTabs[0] ?? desks[0];
  const named = (/** @type {string | null} */ handle) => desk?.tabs.find((each) => each.handle === handle);
  const tab = named(pickedTab) ?? named(desk?.current) ?? desk?.tabs.at(-1);
  if (desk !== shown.desk) {
    send({ type: "show", desk: null, tab: "" });
    part("calls").replaceChildren(...(desk?.calls ?? []));
  }
  if (desk !== shown.desk || tab?.handle !== shown.tab?.handle) {
    send({ type: "show", desk: desk?.index, tab: tab?.handle ?? "" }, desk);
    viewport = null;
  }
  shown = { desk, tab };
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
  const { desk, tab } = shown;
  part("session").hidden = !desk;
  part("empty").hidden = !!desk;
  part("control").hidden = !tab && desk?.holder !== "you";
  part("status").textContent = "";
  part("desks").replaceChildren(
    ...desks.map((each) => choice(each.title, each === desk, () => ((picked = each), (pickedTab = "")))),
  );
  if (!desk) return;

  const holding = desk.holder === "you";
  document.body.classList.toggle("held", holding);
  const resting = desk.busy ? "The agent is working" : "The agent is between calls";
  part("status").textContent = desk.holder === "agent" ? resting : STATUS[desk.holder];
  part("control").textContent = holding || desk.holder === "soon" ? "Hand back" : "Take over";
  part("control").disabled = desk.holder === "other";

  const label = (/** @type {Tab} */ each) => `${each.handle}  ${each.title || each.url.replace(/^https?:\/\//, "")}`;
  part("tabs").replaceChildren(
    ...desk.tabs.map((each) => choice(label(each), each === tab, () => ((picked = desk), (pickedTab = each.handle)))),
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
  const taking = shown.desk?.holder === "agent";
  picked = shown.desk;
  if (!taking) pickedTab = "";
  send({ type: taking ? "take" : "give" });
  if (taking) part("keys").focus();
});
for (const id of ["accept", "dismiss"]) {
  part(id).addEventListener("click", () =>
    send({ type: "dialog", accept: id === "accept", text: part("dialog-text").value }),
  );
}
passInput(part("screen"), part("keys"), () => (shown.desk?.holder === "you" ? viewport : null), send);

addEventListener("hashchange", () => location.reload());
socket.addEventListener("open", () => {
  part("empty").textContent = "Nothing is running. A shell session or an MCP server appears here as soon as it starts.";
});
socket.addEventListener("close", () => {
  desks = [];
  draw();
  part("empty").textContent = "Not connected. Run surefoot watch, and open the whole address that it prints.";
});
socket.addEventListener("message", ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "desks") onDesks(message.server, message.desks);
  else if (message.type === "call") onCall(message);
  else if (message.type === "picture") onPicture(message);
  else if (message.type === "trouble") alert(message.text);
});
