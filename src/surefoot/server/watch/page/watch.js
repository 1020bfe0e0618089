// The watch page: which session and tab are on show, and whose turn it is.

import { keepCall, showCall, showCalls } from "./calls.js";
import { addDecision, drawSide, showDecisions } from "./decisions.js";
import { make, mirror, onSingleClick, part, say, showTrouble } from "./dom.js";
import { passInput } from "./input.js";
import { closeDropdown, drawDialog, focusInput, openDropdown } from "./overlays.js";
import { drawPlan, review } from "./plan.js";
import { drawRequests } from "./requests.js";
import { isMine, needsPerson, report, send, sessionAt, sessions, socket } from "./sessions.js";

/** @typedef {import("./sessions.js").Session} Session */
/** @typedef {import("./sessions.js").Tab} Tab */

const STATUS = {
  soon: "Waiting for the agent's call to end",
  you: "You have mouse and keyboard. The agent waits.",
  other: "Someone else has taken over",
};
const OUTAGES = {
  rested: "The browser was closed while idle. It starts again at the agent's next call, or when you take over.",
  stopped: "The browser has stopped. It starts again at the agent's next call, or when you take over.",
  crashed: "This tab has crashed. It loads again at the agent's next call, or when you take over.",
};
const COVERINGS = {
  live: "Secrets are covered",
  frozen: "Secrets are covered. This is the page before the agent acted.",
};
const FROZEN = "There is no picture, as secrets cannot be covered while the page waits for its form to be sent.";
const NOT_CONNECTED = "Not connected. Surefoot has stopped, or this is not the whole address that it gave.";

/** The session on show. Once it has had a tab or been picked, only the person changes it, or a new question. @type {Session | undefined} */
let session;
let settled = false;
/** The tab that the person picked. Without one, the page follows the agent. */
let pickedTab = "";
/** The tab on show, or the last one if that has closed. @type {Tab | undefined} */
let lastTab;
/** What we have asked for pictures of, and the size of the page in the latest. */
let subscribed = "";
/** @type {{width: number, height: number} | null} */
let viewport = null;
let wasHolding = false;
/** The number of the held write that the person picked. Without one, the oldest is open. */
let pickedWrite = 0;
/** The writes and plans that waited at the last report. */
let asked = new Set();

const holding = () => session?.holder === "you";
const tabCalled = (/** @type {string | null | undefined} */ handle) =>
  session?.tabs.find((each) => each.handle === handle);
const shownTab = () => tabCalled(lastTab?.handle);
const openWrite = () => session?.writes.find((each) => each.number === pickedWrite) ?? session?.writes[0];
const sendInput = (/** @type {object} */ message) => holding() && send(session, { tab: lastTab?.handle, ...message });

/** @param {Session | undefined} next */
function show(next) {
  if (next === session) return;
  send(session, { type: "show", desk: null, tab: "" });
  [session, pickedTab, lastTab] = [next, "", undefined];
  pickedWrite = 0;
  part("session").hidden = !next;
  showDecisions(next?.decisions ?? []);
  showCalls(next?.calls ?? []);
}

/** Decide what is on show, and ask for its pictures if that has changed. */
function choose() {
  if (!settled) show(sessions.find(needsPerson) ?? sessions.find((each) => each.tabs.length) ?? sessions[0]);
  settled ||= Boolean(session?.tabs.length);
  if (pickedTab && !tabCalled(pickedTab) && tabCalled(lastTab?.opener)) pickedTab = lastTab?.opener ?? "";
  if (pickedTab && !tabCalled(pickedTab) && !isMine(session) && session?.tabs.length === 0) pickedTab = "";
  const asking = isMine(session) ? undefined : tabCalled(openWrite()?.tab);
  const followed = tabCalled(session?.current) ?? (session?.agent ? undefined : session?.tabs.at(-1));
  lastTab = (pickedTab ? tabCalled(pickedTab) : (asking ?? followed)) ?? lastTab ?? session?.tabs.at(-1);
  const tab = shownTab();
  const wanted = `${session?.key} ${tab?.handle} ${tab?.outage}`;
  if (wanted === subscribed) return;
  send(session, { type: "show", tab: tab?.handle ?? "" });
  [subscribed, viewport] = [wanted, null];
  closeDropdown();
}

/** @param {Session | undefined} wanted @param {string} [handle] */
function takeOver(wanted, handle) {
  show(wanted);
  settled = true;
  pickedTab = (tabCalled(handle) ?? shownTab())?.handle ?? "";
  draw();
  send(session, { type: "take" });
}

/** @param {Session} wanted @param {import("./sessions.js").HeldWrite} [write] */
function turnTo(wanted, write) {
  show(wanted);
  [settled, pickedWrite] = [true, write?.number ?? 0];
  if (!isMine(wanted)) pickedTab = "";
  draw();
}

/** A new question brings its own picture, unless the person is busy with the session on show. */
function turnToNewQuestion() {
  const before = asked;
  const keys = (/** @type {Session} */ each) => [...each.writes, ...each.plans].map((it) => `${each.key} ${it.number}`);
  asked = new Set(sessions.flatMap(keys));
  const asking = sessions.find((each) => keys(each).some((key) => !before.has(key)));
  if (!asking || isMine(session)) return;
  if (asking === session) pickedTab = "";
  else if (!session || !needsPerson(session)) turnTo(asking);
}

function draw() {
  choose();
  const tab = shownTab();
  drawSessions();
  drawRequests(session, openWrite(), takeOver, turnTo);
  const reviewing = drawPlan(isMine(session) ? undefined : session);
  part("session").hidden = !session || reviewing;
  drawSide(session);
  part("empty").hidden = Boolean(session);
  drawTabs(tab);
  drawStage(tab);
  drawTurn(tab);
  drawDialog(session, tab);
  if (holding() && !wasHolding) focusInput();
  wasHolding = holding();
}

/** @param {() => void} pick */
function choice(pick) {
  const button = make("button", "", make("span", "name"), make("span", "badge"));
  button.addEventListener("click", () => {
    pick();
    draw();
    if (holding()) focusInput();
  });
  return button;
}

/** @param {HTMLElement} button @param {string} name @param {string} badge @param {boolean} current */
function label(button, name, badge, current) {
  say(button.children[0], name);
  say(button.children[1], badge);
  button.setAttribute("aria-current", String(current));
}

function drawSessions() {
  mirror(
    part("sessions"),
    session?.ended ? [session, ...sessions] : sessions,
    (each) => each.key,
    (each) => choice(() => ((settled = true), each === session && !isMine(each) ? (pickedTab = "") : show(each))),
    (button, each) => {
      label(button, each.title, each.ended ? "ended" : needsPerson(each) ? "needs you" : "", each === session);
      button.disabled = each !== session && isMine(session); // Leaving would hand the browser back.
    },
  );
}

/** @param {Tab | undefined} tab */
function drawTabs(tab) {
  mirror(
    part("tabs"),
    session?.tabs ?? [],
    (each) => each.handle,
    (each) => choice(() => (pickedTab = each.handle)),
    (button, each) => {
      const name = `${each.handle} ${each.title || each.url.replace(/^https?:\/\//, "")}`;
      label(button, name, each.dialog ? "dialog" : "", each === tab);
    },
  );
  say(part("address"), (part("address").title = tab?.url ?? ""));
}

/** Why there is no picture, if there is none. @param {Tab | undefined} tab */
function absence(tab) {
  if (socket.readyState === WebSocket.CLOSED) return session?.agent ? NOT_CONNECTED : "The replay has ended.";
  if (session?.ended) return `This session has ended.${sessions.length ? " Choose another above." : ""}`;
  if (!tab && lastTab)
    return `Tab ${lastTab.handle} has closed.${session?.tabs.length ? " Choose another above." : ""}`;
  if (!tab) return "No page is open yet.";
  if (tab.outage) return holding() ? "This page has stopped. Hand back, and take over again." : OUTAGES[tab.outage];
  return viewport ? "" : tab.covering === "frozen" ? FROZEN : "Waiting for a picture…";
}

/** @param {Tab | undefined} tab */
function drawStage(tab) {
  const why = absence(tab);
  say(part("no-picture"), why);
  part("no-picture").hidden = !why;
  part("screen").hidden = Boolean(why);
  say(part("covering"), !why && tab?.covering ? COVERINGS[tab.covering] : "");
  if (why) part("screen").removeAttribute("src");
}

/** Take over and Hand back are two buttons, far apart, so that no click or key meant for one can work the other. */
function drawTurn(/** @type {Tab | undefined} */ tab) {
  const holder = session?.holder ?? "agent";
  const doing = session?.busy ? "is working" : "is between calls";
  const agent = `The ${session?.agent ? "agent" : "replay"} ${session && needsPerson(session) ? "waits for you" : doing}`;
  say(part("status"), session?.ended ? "Ended" : holder === "agent" ? agent : STATUS[holder]);
  document.body.classList.toggle("held", holding());
  document.body.classList.toggle("live", Boolean(tab && !tab.outage));
  part("take").hidden = !tab || !session?.agent || Boolean(session.request || session.plans.length);
  part("take").disabled = holder !== "agent";
  part("give").hidden = !isMine(session);
  part("hint").hidden = part("keys").disabled = !holding();
  for (const button of part("toolbar").querySelectorAll("button")) button.disabled = !holding() || !tab;
  if (!holding()) closeDropdown();
}

/** @type {Record<string, (message: any) => void>} */
const HANDLERS = {
  desks({ server, desks }) {
    const known = session?.tabs.map((each) => each.handle);
    report(server, desks);
    const opened = session?.tabs.find((each) => !known?.includes(each.handle));
    if (opened && holding()) pickedTab = opened.handle; // A sign-in goes on in its popup.
    turnToNewQuestion();
    draw();
  },
  plan(plan) {
    sessionAt(plan.server, plan.desk)?.reviews.set(plan.number, review(plan));
    draw();
  },
  decision(decision) {
    const owner = sessionAt(decision.server, decision.desk);
    if (owner) addDecision(owner.decisions, decision, owner === session);
  },
  call(call) {
    const owner = sessionAt(call.server, call.desk);
    if (owner) keepCall(owner.calls, call);
    if (owner && owner === session) showCall(call);
  },
  picture({ server, tab, jpeg, width, height }) {
    if (server !== session?.server || tab !== lastTab?.handle) return;
    viewport = { width, height };
    part("screen").src = `data:image/jpeg;base64,${jpeg}`;
    drawStage(shownTab());
  },
  dropdown({ tab, options }) {
    if (holding() && tab === lastTab?.handle) openDropdown(options, (index) => sendInput({ type: "option", index }));
  },
  trouble: ({ text }) => showTrouble(text),
};

onSingleClick(part("take"), () => takeOver(session));
onSingleClick(part("give"), () => {
  pickedTab = "";
  send(session, { type: "give" });
});
for (const button of part("toolbar").querySelectorAll("button"))
  button.addEventListener("click", () => (sendInput({ type: "go", go: button.dataset.go }), focusInput()));
const leaveKeys = () => (part("tabs").querySelector("[aria-current=true]") ?? part("give")).focus();
passInput(part("screen"), part("keys"), () => (holding() ? viewport : null), sendInput, leaveKeys);

addEventListener("beforeunload", (event) => isMine(session) && event.preventDefault());
addEventListener("hashchange", () => location.reload());
socket.addEventListener("open", () => {
  say(part("empty"), "Nothing is running. A shell session or an MCP server appears here as soon as it starts.");
});
socket.addEventListener("close", () => {
  for (const { server } of sessions) report(server, []);
  say(part("empty"), NOT_CONNECTED);
  draw();
});
socket.addEventListener("message", ({ data }) => {
  const message = JSON.parse(data);
  HANDLERS[message.type]?.(message);
});
