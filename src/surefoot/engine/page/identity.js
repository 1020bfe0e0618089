// Identity: what must stay the same for an element to be the one that the caller was shown.
//
// It is the role, the name, the destination, and the row or card that holds the element. A row is known by its key
// attributes, its first link and as much of its leading text as sets it apart from its neighbours.

/** @typedef {{role: string, name: string, destination: string, row: string, keys: string, lead: number, distinct: boolean}} Identity */

const ROWS = "tr, li, article, dialog, [role=row], [role=listitem], [role=article], [role=dialog], [role=alertdialog]";
const KEY_ATTRIBUTE = /^(row-id|data-(?!test|react|v-|radix|focus|tooltip|popper)([\w-]+[-_])?(id|key|rk|pk|uid|uuid|sku))$/;
const NEIGHBOURS = 8;

const UNIT = String.raw`(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|months?|y|years?)`;
const SPAN = String.raw`(?:(?:\d+(?:\.\d+)?\s*|an? |a few )${UNIT}\b[\s,]*)+`;
const TICKING = new RegExp(String.raw`${SPAN}(?:ago|left|remaining)|\b(?:in|for) ${SPAN}|just now|\d\d?:\d\d:\d\d(?:\.\d+)?(?:\s?[ap]m)?`, "gi");
const TIMES_AND_SUMS = new RegExp(String.raw`\b${SPAN}|\d\d?:\d\d(?:\s?[ap]m)?|\p{Sc}\s?\d[\d.,]*|\d[\d.,]*\s?(?:\p{Sc}|%|(?:kr|usd|eur|gbp)\b)`, "giu");
/** "Invoice 17", "#4021", "INV-17": a thing and its number, unlike "Qty 2" or "3 items". */
const NUMBERED = /^(?!(?:qty|quantity|count|total|sum|clicks?|ticks?|score|stock|page|step|\p{L}+ed)\b)(?:\p{L}+[ -]#?|#)\d[\w-]*\b/iu;

/** One pass's view of the rows, which neighbours share. @type {Map<Element, string[]>} */
let rowTexts = new Map();

/** Forget what was read of the page: it may have changed since. */
const lookAfresh = () => void (rowTexts = new Map());

/** @param {Element} row */
function steadyText(row) {
  let blocks = rowTexts.get(row);
  if (!blocks) {
    const without = (/** @type {string[]} */ texts, /** @type {RegExp} */ pattern) => texts.map((text) => squash(text.replace(pattern, ""))).filter((text) => /[\p{L}\d]/u.test(text));
    const timeless = without(ownText(row), TICKING);
    const steady = without(timeless, TIMES_AND_SUMS);
    // A row that says nothing but "10:30" or "$50" is a slot or an amount, and is known by just that.
    blocks = (steady.length ? steady : timeless).slice(0, 8).map((text) => text.slice(0, 120));
    rowTexts.set(row, blocks);
  }
  return blocks;
}

/** @param {Element} row */
function neighboursOf(row) {
  const found = [];
  for (const direction of /** @type {const} */ (["previousElementSibling", "nextElementSibling"])) {
    for (let at = row[direction], count = 0; at && count < NEIGHBOURS; at = at[direction], count++) if (at.localName === row.localName) found.push(at);
  }
  return found;
}

/** @param {Element} element */
const keyAttributes = (element) => element.getAttributeNames().filter((name) => KEY_ATTRIBUTE.test(name)).map((name) => `${name}=${element.getAttribute(name)}`).join(" ");

/** The row or card of an element. A `lone` one has no markup or twin to say that it is a row. @param {Element} element */
function holderOf(element) {
  const label = element.textContent;
  /** @type {Element | null} */
  let lone = null;
  for (let at = parentOf(element), depth = 0; at && at !== document.documentElement && depth < 12; at = parentOf(at), depth++) {
    const card = at;
    const hasTwin = (/** @type {Element} */ other) =>
      other.classList[0] === card.classList[0] && other.childElementCount < 30 && [...other.getElementsByTagName(element.localName)].slice(0, 20).some((each) => each.textContent === label);
    if (!card.matches("td, th, [role=cell], [role=gridcell], body") && (card.matches(ROWS) || keyAttributes(card) || (depth < 5 && neighboursOf(card).some(hasTwin)))) {
      if (keyAttributes(card) || steadyText(card).length) return { row: card, lone: false };
    }
    if (!lone && depth < 4 && steadyText(card).length) lone = card;
  }
  return lone && { row: lone, lone: true };
}

/** How many leading blocks it takes to tell a row from its neighbours, or 0 when none do. @param {Element} row */
function distinguishingLead(row) {
  const blocks = steadyText(row);
  let rivals = neighboursOf(row).map(steadyText);
  for (let lead = 1; lead <= blocks.length; lead++) {
    rivals = rivals.filter((other) => other[lead - 1] === blocks[lead - 1]);
    if (!rivals.length && (lead === blocks.length || /\p{L}/u.test(blocks.slice(0, lead).join("")))) return lead;
  }
  return 0;
}

/** @param {Element} element @param {string} role @param {string} name @param {number} [lead] As counted when the element was shown. @returns {Identity} */
function identityOf(element, role, name, lead) {
  const form = /** @type {HTMLButtonElement} */ (element).form;
  const submits = form && /** @type {HTMLButtonElement} */ (element).type === "submit";
  const destination = submits ? (element.getAttribute("formaction") ?? form.getAttribute("action") ?? "") : destinationOf(element);
  const choice = element.matches("button, [type=checkbox], [type=radio]") ? attribute(element, "value").replace(/^(on|off|true|false)$/, "") : "";
  const identity = { role, name: squash(name.replace(TICKING, "")), destination, row: "", keys: `${keyAttributes(element)} ${choice}`, lead: 0, distinct: false };
  const holder = (role === "link" && destination) || role === "scroller" ? null : holderOf(element);
  if (!holder) return identity;
  const blocks = steadyText(holder.row);
  const enough = holder.lone ? 0 : distinguishingLead(holder.row);
  identity.distinct = enough > 0 || (!holder.lone && keyAttributes(holder.row) !== "");
  identity.lead = lead ?? (holder.lone ? 0 : enough || 1);
  // Text beside a lone control is as often a status as a subject, so only a heading or a numbered thing counts there.
  const heading = holder.lone && !FIELD_ROLES.has(role) && holder.row !== document.body ? holder.row.querySelector(":scope > :is(h1, h2, h3, h4):first-child") : null;
  const numbered = blocks.slice(identity.lead, 4).flatMap((text) => text.match(NUMBERED) ?? []);
  identity.row = [...(heading ? steadyText(heading) : []), ...blocks.slice(0, identity.lead), ...numbered].filter((text, index, all) => all.indexOf(text) === index).join(" · ");
  const link = holder.lone ? null : holder.row.querySelector("a[href]");
  identity.keys += ` ${keyAttributes(holder.row)} ${link ? destinationOf(link) : ""}`;
  return identity;
}

/** @param {Identity} identity */
const identityKey = ({ role, name, destination, row, keys }) => [role, name, destination, row, keys].join("\n");
