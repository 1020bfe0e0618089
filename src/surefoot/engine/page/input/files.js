// Files for a browser that cannot read ours. Their bytes come in pieces, and the page is given them by script.

import * as dom from "../base/dom.js";

/** @type {{name: string, type: string, lastModified: number, pieces: Blob[]}[]} */
const received = [];
/** @type {HTMLInputElement | null} */
let probe = null;
/** @type {{target: Element, clientX: number, clientY: number} | null} */
let draggedOver = null;

/** An input that the page does not have, in which the browser shows what it finds at some paths. */
export function fileProbe() {
  probe = /** @type {HTMLInputElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "input"));
  return Object.assign(probe, { type: "file", multiple: true });
}

/** Of each file in the probe. `start` is null if it cannot be read. @param {number} length */
export const probedFiles = (length) =>
  Promise.all(
    [...(probe?.files ?? [])].map(async (file) => ({
      type: file.type,
      size: file.size,
      lastModified: file.lastModified,
      start: await file
        .slice(0, length)
        .arrayBuffer()
        .then(
          (bytes) => [...new Uint8Array(bytes)],
          () => null,
        ),
    })),
  );

/** What an upload that was given up has left. */
export const forgetFiles = () => void received.splice(0);

/** @param {number} index @param {{name: string, type: string, lastModified: number}} file @param {string} base64 */
export function receivePiece(index, file, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  (received[index] ??= { ...file, pieces: [] }).pieces.push(new Blob([bytes]));
}

function takeReceived() {
  const transfer = new DataTransfer();
  for (const { name, pieces, ...facts } of received.splice(0)) transfer.items.add(new File(pieces, name, facts));
  return transfer;
}

/** @param {HTMLInputElement} input */
export function giveFiles(input) {
  input.files = takeReceived().files;
  dom.dispatchEvent(input, new Event("input", { bubbles: true, composed: true }));
  dom.dispatchEvent(input, new Event("change", { bubbles: true }));
}

const noteDragOver = (/** @type {DragEvent} */ event) =>
  void (draggedOver = {
    target: /** @type {Element} */ (event.composedPath()[0]),
    clientX: event.clientX,
    clientY: event.clientY,
  });

export function awaitDrop() {
  draggedOver = null;
  addEventListener("dragover", noteDragOver, { capture: true, once: true });
}

/** Drop the files where the real drag has arrived. Whether the page took them. */
export function dropFiles() {
  if (!draggedOver) return false;
  const { target, ...point } = draggedOver;
  const drop = { ...point, dataTransfer: takeReceived(), bubbles: true, cancelable: true, composed: true };
  return !dom.dispatchEvent(target, new DragEvent("drop", drop));
}
