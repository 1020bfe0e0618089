// What would take the input away from the page, and could not be undone from outside it.

import { report } from "../base/channel.js";
import { watch } from "../wait/caused_work.js";

// A link to an application raises a prompt of the browser's own. Between our calls, it is the person's to answer.
window.navigation?.addEventListener("navigate", (event) => {
  const { url } = event.destination;
  if (!watch.open || !watch.inputAt || /^(https?|file|data|blob|about|javascript|filesystem):/i.test(url)) return;
  event.preventDefault();
  report({ appLink: url });
});

performance.addEventListener(`${CHANNEL}:popups`, () => report({ tooManyPopups: true }));

/** While the pointer is locked, every press goes to the element that holds it. */
export async function releasePointer() {
  if (!document.pointerLockElement) return;
  const released = new Promise((resolve) =>
    addEventListener("pointerlockchange", resolve, { once: true, capture: true }),
  );
  document.exitPointerLock();
  await released;
}
