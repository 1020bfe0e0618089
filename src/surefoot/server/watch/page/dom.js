// Making and updating elements. All that a page or a model wrote goes in as text.

/** @param {string} id @returns {any} */
export const part = (id) => document.getElementById(id);

/** @param {string} tag @param {string} className @param {...(string | Node)} children */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** Text that has not changed is left alone, so that it stays selected and is not read out again. */
export function say(/** @type {Node} */ node, /** @type {string} */ text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Give `parent` one child for each item, in order. Children that stay are not made anew, so they keep the focus and
 * a click that has begun. Says whether any came or went.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 * @param {(item: T) => HTMLElement} create
 * @param {(child: any, item: T) => void} update
 */
export function mirror(parent, items, keyOf, create, update) {
  const keys = items.map(keyOf);
  const children = () => /** @type {HTMLElement[]} */ ([...parent.children]);
  const gone = children().filter((child) => !keys.includes(child.dataset.key ?? ""));
  gone.forEach((child) => child.remove());
  const kept = parent.childElementCount;
  items.forEach((item, index) => {
    const child = children().find((each) => each.dataset.key === keys[index]) ?? create(item);
    child.dataset.key = keys[index];
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
    update(child, item);
  });
  return gone.length > 0 || kept !== items.length;
}

/** For what cannot be undone: the second half of a double click may land on a button that has only just come. */
export function onSingleClick(/** @type {HTMLElement} */ button, /** @type {() => void} */ act) {
  button.addEventListener("click", (event) => event.detail > 1 || act());
}

/** Such as "1,200 records". @param {number} count @param {string} noun */
export const tally = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Node} timer @param {string} fate @param {number} seconds */
export function showTime(timer, fate, seconds) {
  say(timer, `${fate} in ${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`);
}

let troubleTimer = 0;

/** Show a message over the picture for a while. @param {string} text */
export function showTrouble(text) {
  part("trouble").textContent = text;
  clearTimeout(troubleTimer);
  troubleTimer = setTimeout(() => (part("trouble").textContent = ""), 10_000);
}
