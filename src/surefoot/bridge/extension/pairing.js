// The port and secret shared with one user's Surefoot, and the proof of holding them. The twin of pairing.py.

/** @typedef {{port: number, secret: string}} Pairing */

const VERSION = 1;

/** What was entered on the options page, or else what `surefoot extension install` wrote. @returns {Promise<Pairing | null>} */
export async function loadPairing() {
  return (await enteredPairing()) ?? (await installedPairing());
}

/** @returns {Promise<Pairing | null>} */
export async function enteredPairing() {
  return known((await chrome.storage.local.get("pairing")).pairing);
}

/** Read afresh each time, so that installing again takes effect without a reload. @returns {Promise<Pairing | null>} */
export async function installedPairing() {
  // A copy from a store has no such file.
  return known(
    await fetch("pairing.json")
      .then((reply) => reply.json())
      .catch(() => null),
  );
}

/** @param {Pairing | null} pairing Null goes back to the installed one. */
export async function enterPairing(pairing) {
  await chrome.storage.local.set({ pairing: pairing && { ...pairing, version: VERSION } });
}

/** @param {any} stored @returns {Pairing | null} */
function known(stored) {
  return stored?.version === VERSION ? { port: stored.port, secret: stored.secret } : null;
}

/** @param {string} code As `surefoot extension code` prints it. @returns {Pairing | null} */
export function parseCode(code) {
  const match = /^(\d{4,5})-([0-9a-f]{64})$/.exec(code.replace(/\s/g, "").toLowerCase());
  return match && { port: Number(match[1]), secret: match[2] };
}

export function nonce() {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}

/** @param {Pairing} pairing @param {string} role @param {string} callerNonce @param {string} brokerNonce */
export async function proof({ port, secret }, role, callerNonce, brokerNonce) {
  const bytes = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", bytes.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const signed = await crypto.subtle.sign("HMAC", key, bytes.encode(`${role} ${port} ${callerNonce} ${brokerNonce}`));
  return hex(new Uint8Array(signed));
}

/** @param {Uint8Array} bytes */
function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
