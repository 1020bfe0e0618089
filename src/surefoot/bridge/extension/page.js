// Shared by the popup and the options page.

/** @typedef {import("./controls.js").Overview} Overview */

/** A word for each status, and what to do about it. @type {Record<Overview["status"], [string, string]>} */
const STATUS = {
  connected: ["Connected", ""],
  waiting: ["Ready", "No agent is running. Start one with: surefoot mcp --extension"],
  unpaired: ["Not paired", "Enter the pairing code in the options."],
  refused: ["Refused", "The program on this port does not share our secret. Check the pairing in the options."],
  elsewhere: ["In use", "Surefoot is connected to another browser or profile. Turn the extension off there."],
  outdated: ["Out of date", "Run surefoot extension install, then reload this extension."],
};
const REFRESH_MS = 500;

/** @param {string} selector @param {ParentNode} root */
export function element(selector, root = document) {
  return /** @type {HTMLInputElement} */ (root.querySelector(selector));
}

/** @param {object} request @returns {Promise<Overview>} */
export async function ask(request) {
  const reply = await chrome.runtime.sendMessage(request);
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/** Show the status, and call `draw` whenever anything has changed. @param {(overview: Overview) => void} draw @returns The function that looks now. */
export function watch(draw = () => {}) {
  let drawn = "";
  async function refresh() {
    const overview = await ask({});
    if (JSON.stringify(overview) === drawn) return; // Drawing again would lose the keyboard's place.
    drawn = JSON.stringify(overview);
    [element("#status").textContent, element("#advice").textContent] = STATUS[overview.status];
    element("#status").dataset.status = overview.status;
    draw(overview);
  }
  refresh();
  setInterval(refresh, REFRESH_MS);
  return refresh;
}
