// The one connection to the broker. After the handshake each frame is a link's id, a space, and JSON.

import { loadPairing, nonce, proof } from "./pairing.js";

/** @typedef {"unpaired" | "waiting" | "refused" | "elsewhere" | "outdated" | "connected"} Status */
/**
 * @typedef {object} Listener
 * @property {(link: string, message: any) => void} message
 * @property {() => void} lost
 * @property {() => void} changed The status has changed.
 */

/** Stands for the broker itself where a link's id would be. */
export const BROKER = "-";
const PROTOCOL = 1;
const RETRY_MS = 500;
const RETRY_AFTER_REFUSAL_MS = 3000;
const HANDSHAKE_MS = 10000;
/** @type {Record<number, Status>} */
const CLOSE_CODES = { 4002: "outdated", 4003: "elsewhere" };

/** @type {Status} */
export let status = "waiting";
/** @type {WebSocket | null} */
let proven = null;

/** @param {string} link @param {object} message */
export function send(link, message) {
  proven?.send(`${link} ${JSON.stringify(message)}`);
}

/** Drop the connection, so that the next one uses a new pairing. */
export function reconnect() {
  proven?.close();
}

/** Nothing outside the browser can wake an extension, so it is the extension that keeps calling. @param {Listener} listener */
export async function stayConnected(listener) {
  /** @param {Status} next */
  const report = (next) => {
    if (next === status) return;
    status = next;
    listener.changed();
  };
  for (;;) {
    const pairing = await loadPairing();
    if (!pairing) report("unpaired");
    else if (!(await isListening(pairing.port))) report("waiting");
    else report(await converse(pairing, listener, () => report("connected")));
    await new Promise((resolve) => setTimeout(resolve, status === "waiting" ? RETRY_MS : RETRY_AFTER_REFUSAL_MS));
  }
}

/** Chrome delays each WebSocket by seconds once a few have failed, and has no such penalty for fetch. @param {number} port */
function isListening(port) {
  const signal = AbortSignal.timeout(HANDSHAKE_MS);
  return fetch(`http://127.0.0.1:${port}/`, { mode: "no-cors", credentials: "omit", cache: "no-store", signal }).then(
    () => true,
    () => false,
  );
}

/**
 * Connect, exchange proofs, and deliver messages until the socket closes.
 * @param {import("./pairing.js").Pairing} pairing @param {Listener} listener @param {() => void} onProven
 * @returns {Promise<Status>} Where that leaves us.
 */
async function converse(pairing, listener, onProven) {
  const hello = {
    protocol: PROTOCOL,
    browser: browserName(),
    fileAccess: await chrome.extension.isAllowedFileSchemeAccess(),
  };
  const socket = new WebSocket(`ws://127.0.0.1:${pairing.port}/extension`);
  const deadline = setTimeout(() => socket.close(), HANDSHAKE_MS);
  const ours = nonce();

  socket.onopen = () => socket.send(ours);
  socket.onmessage = async ({ data: theirs }) => {
    socket.onmessage = null;
    const expected = await proof(pairing, "broker", ours, theirs);
    socket.onmessage = ({ data }) => (data === expected ? accept() : socket.close());
    socket.send(await proof(pairing, "extension", ours, theirs));
  };

  function accept() {
    clearTimeout(deadline);
    proven = socket;
    socket.send(JSON.stringify(hello));
    socket.onmessage = ({ data }) => {
      onProven(); // Only now, because the broker may have turned our hello down.
      const space = data.indexOf(" ");
      listener.message(data.slice(0, space), JSON.parse(data.slice(space + 1)));
    };
  }

  /** @type {CloseEvent} */
  const { code } = await new Promise((resolve) => (socket.onclose = resolve));
  clearTimeout(deadline);
  if (proven !== socket) return "refused";
  proven = null;
  listener.lost();
  return CLOSE_CODES[code] ?? "waiting";
}

export function browserName() {
  return /Chrome\/[\d.]+/.exec(navigator.userAgent)?.[0] ?? "Chrome";
}
