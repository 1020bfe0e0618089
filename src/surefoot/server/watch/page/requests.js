// What waits for the person, in any session: an agent that asks for them, and writes and plans that need their consent.
// One write is open at a time, over the picture of its own tab. The others wait in a list below it.

import { countsOf } from "./decisions.js";
import { make, mirror, onSingleClick, part, say, showTime, tally } from "./dom.js";
import { isMine, send, sessions } from "./sessions.js";

/** @typedef {import("./sessions.js").Session} Session */
/** @typedef {import("./sessions.js").HeldWrite} HeldWrite */
/** @typedef {{session: Session, write?: HeldWrite}} Item */

/** After cards have come or gone, another may lie under a click that is on its way. Allow rests for this long. */
const SHIFT_MS = 700;
let resting = 0;

const keyOf = (/** @type {Item} */ { session, write }) => `${session.key} ${write?.number}`;

/**
 * @param {Session | undefined} shown
 * @param {HeldWrite | undefined} open One of that session's.
 * @param {(session: Session, tab?: string) => void} takeOver
 * @param {(session: Session, write?: HeldWrite) => void} turnTo
 */
export function drawRequests(shown, open, takeOver, turnTo) {
  /** @type {Item[]} */
  const cards = [
    ...sessions.flatMap((session) => (session.request ? [{ session }] : [])),
    ...(shown && open ? [{ session: shown, write: open }] : []),
  ];
  /** @type {Item[]} */
  const queued = sessions.flatMap((session) => [
    ...(session !== shown && session.plans.length ? [{ session }] : []),
    ...session.writes.flatMap((write) => (write === open ? [] : [{ session, write }])),
  ]);
  const shifted = mirror(
    part("cards"),
    cards,
    keyOf,
    ({ session, write }) => (write ? writeCard(session, write) : askingCard(session, takeOver)),
    (card, { session, write }) => (write ? drawWrite(card, session, write) : drawAsking(card, session)),
  );
  if (shifted || part("queued").hidden !== !queued.length) restAllow();
  mirror(part("queue"), queued, keyOf, (item) => queuedItem(item, turnTo), drawQueued);
  say(part("queue-title"), `${queued.length} ${open ? "more " : ""}waiting`);
  part("queued").hidden = !queued.length;
  part("requests").hidden = !cards.length && !queued.length;
  const count = cards.length + queued.length + (shown?.plans.length ? 1 : 0);
  document.title = count ? `(${count}) Waiting for you · Surefoot` : "Surefoot";
}

/** @param {string} template @param {Record<string, () => void>} actions For each button, by its selector. */
function card(template, actions) {
  const made = part(template).content.firstElementChild.cloneNode(true);
  for (const [selector, act] of Object.entries(actions)) onSingleClick(made.querySelector(selector), act);
  return made;
}

/** @param {Session} session @param {(session: Session, tab?: string) => void} takeOver */
function askingCard(session, takeOver) {
  const made = card("asking", {
    ".yes": () => takeOver(session, session.request?.tab),
    ".no": () => send(session, { type: "decline" }),
  });
  say(made.querySelector("h2"), `The agent asks for you · ${session.title}`);
  return made;
}

/** @param {any} card @param {Session} session */
function drawAsking(card, session) {
  say(card.querySelector(".reason"), session.request?.reason ?? "");
  card.querySelector(".choices span").hidden = !isMine(session);
  for (const button of card.querySelectorAll("button"))
    Object.assign(button, { hidden: isMine(session), disabled: session.holder !== "agent" || sessions.some(isMine) });
}

/** @param {Session} session @param {HeldWrite} write */
function writeCard(session, { number, method, url, fields, skippable }) {
  const actions = ["deny", "skip", "allow_rest", "allow"].map((choice) => [
    `[data-choice=${choice}]`,
    () => send(session, { type: "decide", number, choice }),
  ]);
  const made = card("held-write", Object.fromEntries(actions));
  say(made.querySelector(".target b"), method);
  say(made.querySelector(".target span"), url);
  for (const [name, value] of fields)
    made.querySelector("dl").append(make("div", "", make("dt", "", name), make("dd", "", value)));
  made.querySelector(".fields").hidden = !fields.length;
  made.querySelector("[data-choice=skip]").hidden = !skippable;
  return made;
}

/** Its step may become known only after the card has come. @param {any} card @param {Session} session @param {HeldWrite} write */
function drawWrite(card, session, { step, after, record, fields, seconds }) {
  const [count, done] = [fields.length > 1 ? `, with its ${tally(fields.length, "field")}` : "", countsOf(session)];
  say(card.querySelector("h2"), `Send this${count}? · ${session.title}${done && ` · So far ${done}`}`);
  say(card.querySelector(".record"), record);
  say(card.querySelector(".step"), step ? step + (after && `, after ${after}`) : "No step is known to have caused it");
  showTime(card.querySelector("[role=timer]"), "Denied", seconds);
}

/** @param {Item} item @param {(session: Session, write?: HeldWrite) => void} turnTo */
function queuedItem({ session, write }, turnTo) {
  const button = make(
    "button",
    "",
    make("span", "name"),
    make("span", "name request-line"),
    make("span", "name quiet"),
  );
  button.addEventListener("click", () => turnTo(session, write));
  return make("li", "", button);
}

/** @param {any} item @param {Item} queued */
function drawQueued(item, { session, write }) {
  const [name, request, from] = item.firstChild.children;
  say(name, write ? write.record || write.step || "A write" : "A plan to review");
  say(request, write ? `${write.method} ${write.url.replace(/^\w+:\/\/[^/]*/, "")}` : "");
  say(from, sessions.length > 1 ? session.title : "");
  item.firstChild.disabled = sessions.some((each) => each !== session && isMine(each));
}

function restAllow() {
  const rest = (/** @type {boolean} */ on) => {
    for (const button of part("cards").querySelectorAll("[data-choice^=allow]")) button.disabled = on;
  };
  rest(true);
  clearTimeout(resting);
  resting = setTimeout(rest, SHIFT_MS, false);
}
