// What waits for the person, in any session: an agent that asks for them, and writes that are held for their consent.

import { make, mirror, onSingleClick, part, say } from "./dom.js";
import { isMine, send, sessions } from "./sessions.js";

/** @typedef {import("./sessions.js").Session} Session */
/** @typedef {{session: Session, write?: import("./sessions.js").HeldWrite}} Item */

/** After cards have come or gone, another may lie under a click that is on its way. Allow rests for this long. */
const SHIFT_MS = 700;
let resting = 0;

/** @param {(session: Session, tab?: string) => void} takeOver */
export function drawRequests(takeOver) {
  /** @type {Item[]} */
  const items = sessions.flatMap((session) => [
    ...(session.request ? [{ session }] : []),
    ...session.writes.map((write) => ({ session, write })),
  ]);
  const shifted = mirror(
    part("requests"),
    items,
    ({ session, write }) => `${session.key} ${write?.number}`,
    ({ session, write }) => (write ? writeCard(session, write) : askingCard(session, takeOver)),
    (card, { session, write }) => (write ? countDown(card, write.seconds) : drawAsking(card, session)),
  );
  if (shifted) restAllow();
  document.title = items.length ? `(${items.length}) Waiting for you · Surefoot` : "Surefoot";
}

/** @param {string} template @param {string} heading @param {() => void} yes @param {() => void} no */
function card(template, heading, yes, no) {
  const made = part(template).content.firstElementChild.cloneNode(true);
  say(made.querySelector("h2"), heading);
  onSingleClick(made.querySelector(".yes"), yes);
  onSingleClick(made.querySelector(".no"), no);
  return made;
}

/** @param {Session} session @param {(session: Session, tab?: string) => void} takeOver */
function askingCard(session, takeOver) {
  return card(
    "asking",
    `The agent asks for you · ${session.title}`,
    () => takeOver(session, session.request?.tab),
    () => send(session, { type: "decline" }),
  );
}

/** @param {any} card @param {Session} session */
function drawAsking(card, session) {
  say(card.querySelector(".reason"), session.request?.reason ?? "");
  card.querySelector(".choices span").hidden = !isMine(session);
  for (const button of card.querySelectorAll("button"))
    Object.assign(button, { hidden: isMine(session), disabled: session.holder !== "agent" || sessions.some(isMine) });
}

/** @param {Session} session @param {import("./sessions.js").HeldWrite} write */
function writeCard(session, { number, method, url, fields }) {
  const decide = (/** @type {boolean} */ allow) => () => send(session, { type: "decide", number, allow });
  const count = fields.length > 1 ? `, with its ${fields.length} fields` : "";
  const made = card("held-write", `Send this${count}? · ${session.title}`, decide(true), decide(false));
  say(made.querySelector(".target b"), method);
  say(made.querySelector(".target span"), url);
  for (const [name, value] of fields)
    made.querySelector("dl").append(make("div", "", make("dt", "", name), make("dd", "", value)));
  made.querySelector(".fields").hidden = !fields.length;
  made.querySelector(".yes").classList.add("allow");
  return made;
}

/** @param {any} card @param {number} seconds */
function countDown(card, seconds) {
  say(
    card.querySelector("[role=timer]"),
    `Denied in ${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`,
  );
}

function restAllow() {
  const rest = (/** @type {boolean} */ on) => {
    for (const button of part("requests").querySelectorAll(".allow")) button.disabled = on;
  };
  rest(true);
  clearTimeout(resting);
  resting = setTimeout(rest, SHIFT_MS, false);
}
