// What the helpers of both languages ask of a page. It is put into strings, so it has no backquote.

import { bare, labelKey, matching, squash } from "../../../engine/page/base/folding.js";

import { holding } from "../../../engine/page/base/phrases.js";

const work = { input: 0, changed: 0, sent: 0, heard: 0, timers: new Map(), later: setTimeout.bind(window) };

/** Notes what input sets off that no request shows: debounces, talk on a socket and redrawing. */
export function watchWork() {
  const [start, stop, send] = [setTimeout, clearTimeout, WebSocket.prototype.send];
  const onMessage = () => (work.heard = performance.now());
  for (const type of ["input", "click", "keydown", "mouseover", "focusout"])
    addEventListener(type, () => (work.input = performance.now()), true);
  window.setTimeout = (task, ms = 0, ...rest) => {
    const [id, now] = [start(task, ms, ...rest), performance.now()];
    if (work.input && now - work.input < 100 && ms <= 1000) work.timers.set(id, now + Number(ms));
    return id;
  };
  window.clearTimeout = (id) => {
    work.timers.delete(id);
    stop(id);
  };
  WebSocket.prototype.send = function (data) {
    work.sent = performance.now();
    this.addEventListener("message", onMessage);
    send.call(this, data);
  };
  const everything = { subtree: true, childList: true, characterData: true };
  new MutationObserver(() => (work.changed = performance.now())).observe(document, everything);
}

export async function isBusy() {
  await new Promise((resolve) => work.later(resolve, 20));
  const now = performance.now();
  const isSpinner = (animation) =>
    animation.playState === "running" &&
    animation.startTime > work.input &&
    animation.effect.getComputedTiming().iterations === Infinity &&
    animation.effect.getKeyframes().some((frame) => /rotate/.test(frame.transform));
  const talking = work.sent > work.heard ? now - work.sent < 1000 : now - work.heard < 400;
  return (
    document.readyState !== "complete" ||
    [...work.timers.values()].some((due) => due > now) ||
    (work.sent > work.input && talking) ||
    (now - work.changed < 40 && now - Math.max(work.input, work.heard) < 1000) ||
    all(document, "[aria-busy=true]").some(shown) ||
    document.getAnimations().some(isSpinner)
  );
}

const all = (root, selector) => [...root.querySelectorAll(selector)];

const shown = (element) => element.checkVisibility({ visibilityProperty: true }) && element.getClientRects().length > 0;

function heldBy(element, text) {
  const [walker, nodes] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return holding(element.innerText ?? element.textContent, text, nodes);
}

export const elementSays = (element, text) => heldBy(element, text) === "whole";

export const titleSays = (_, text) => holding(document.title, text) === "whole";

/** Whether a text that Playwright has found in an element is more than a part of a word or a number on its line. */
export function standsWhole(element, text) {
  let line = element;
  while (getComputedStyle(line).display === "inline" && line.parentElement) line = line.parentElement;
  return heldBy(line, text) !== "part";
}

/** How many copies of an element are hidden from screen readers, and so from Playwright. */
export const hiddenTwins = (element) =>
  all(document, "[aria-hidden=true] *").filter(
    (each) => each.tagName === element.tagName && squash(each.textContent) === squash(element.textContent),
  ).length;

const TICKS = "[type=checkbox], [type=radio], [aria-checked], [aria-pressed]";

const FIELDS =
  "input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false]), [role=slider], " +
  "[role=spinbutton], [role=combobox], [aria-haspopup=listbox]";

const isGroup = (element) =>
  element.matches(
    "fieldset, [role$=group], [role=listbox], [role=menu], [role=tablist], [role=tree], [role=toolbar]",
  ) &&
  !element.matches("select, [aria-haspopup][aria-expanded]") &&
  !element.querySelector("select, [role=combobox]") &&
  element.querySelector(TICKS + ", [role=option], [role=tab], [role=treeitem], [role^=menuitem]") !== null;

/** The control that a label, a wrapper or a caption stands for. */
function behind(element, wanted) {
  if (wanted(element)) return element;
  const labelled = element.closest("label")?.control;
  if (labelled && wanted(labelled)) return labelled;
  for (let at = element, depth = 0; at && depth < 5; at = at.parentElement, depth++) {
    const follows = (each) => element.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
    const found = wanted(at) ? at : all(at, "*").find((each) => wanted(each) && follows(each));
    if (found || element.matches("button, a, [role=button], [role=menuitem], [tabindex]")) return found ?? element;
  }
  return element;
}

export const fieldOf = (element) =>
  behind(element, (each) => isGroup(each) || (each.matches(FIELDS) && (each === element || shown(each))));

export const boxOf = (element) => behind(element, (each) => each.matches(TICKS));

export function isTicked(box) {
  const state = box.getAttribute("aria-checked") ?? box.getAttribute("aria-pressed");
  return box.indeterminate || state === "mixed" ? "mixed" : box.matches("input") ? box.checked : state === "true";
}

/** Where a person would click for a control that is hidden, or drawn over by a part of its own widget. */
export function surfaceOf(control) {
  control.scrollIntoView({ block: "nearest", behavior: "instant" });
  const { x, y, width, height } = control.getBoundingClientRect();
  const hit = width > 1 && height > 1 && control.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  if (hit && control.contains(hit)) return control;
  const label = control.matches(TICKS) && [...(control.labels ?? [])].find(shown);
  return label || (!hit || control.parentElement?.contains(hit) ? control.parentElement : control);
}

/** The boxes of a code, the sections of a date, or the handles of a slider. */
function partsOf(field) {
  const kinds = ["input[maxlength='1']", "[role=spinbutton][contenteditable]", "[role=slider], input[type=range]"];
  const kind = kinds.find((each) => field.matches(each));
  const handles = kind === kinds[2] ? all(field, "[tabindex='0']") : [];
  if (!kind || handles.length) return handles;
  let holder = field.parentElement;
  for (let depth = 0; depth < 3 && all(holder, kind).length < 2; depth++) holder = holder.parentElement ?? holder;
  const parts = all(holder, kind).filter((each) => each === field || shown(each));
  return parts.slice(parts.indexOf(field));
}

export const partOf = (field, index) => partsOf(field)[index] ?? field;

/** The year, month, day, hour, minute and second that a text gives beyond doubt. */
function momentIn(text) {
  const two = (number) => String(number).padStart(2, "0");
  const clock = /(?:^|[ T])(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?$/i.exec(text);
  const rest = text.slice(0, clock?.index).trim();
  const worded = /[a-z]{3}/i.test(rest) && /^(\w+, )?\w+\W+\w+\W+\d{4}$/.test(rest) && new Date(rest);
  const [, one, other, last] = /^(\d\d?)\W(\d\d?)\W(\d{4})$/.exec(rest) ?? [];
  const date =
    /^(\d{4})\W(\d\d?)\W(\d\d?)$/.exec(rest)?.slice(1) ??
    (one > 12 ? [last, other, one] : other > 12 ? [last, one, other] : null) ??
    (worded > 0 ? [worded.getFullYear(), worded.getMonth() + 1, worded.getDate()] : null);
  if (rest ? !date : !clock) return null;
  const [year, month, day] = date?.map(two) ?? [];
  const hour = clock?.[4] ? (clock[1] % 12) + (/p/i.test(clock[4]) ? 12 : 0) : clock?.[1];
  return { year, month, day, ...(clock && { hour: two(hour), minute: clock[2], second: clock[3] }) };
}

/** What to type into each box of a code, or each section of a date. */
function piecesOf(parts, text) {
  if (parts[0].matches("input")) return [...text.replace(/[\s-]/g, "")];
  const named = (part) => (part.dataset.type ?? part.getAttribute("aria-label") ?? "").split(",")[0].toLowerCase();
  const units = parts.map((part) => /period|meridiem|am\/pm|year|month|hour|minute|second|^day/.exec(named(part))?.[0]);
  const moment = momentIn(text) ?? {};
  const period = units.find((unit) => /period|meridiem|am\/pm/.test(unit));
  if (period && moment.hour) {
    moment[period] = moment.hour < 12 ? "A" : "P";
    moment.hour = String(moment.hour % 12 || 12).padStart(2, "0");
  }
  const pieces = units.map((unit) => moment[unit]);
  return pieces.every(Boolean) ? pieces : (text.match(/\d+|\p{L}+/gu) ?? []);
}

/** How a field takes a text: its kind, and the pieces to put in. */
export function planFor(field, text) {
  const [parts, moment] = [partsOf(field), momentIn(text)];
  const plan = (kind, ...pieces) => ({ kind, pieces });
  const suggests = field.matches("[role=combobox], [aria-autocomplete=list], [aria-haspopup=listbox]");
  if (field.matches("[role=slider], [type=range], [role=spinbutton]:not(input, [contenteditable])")) {
    const ends = parts.length === 2 && /^\[?(-?[\d.]+)\s*(?:,|;|to|–|-|\s)\s*(-?[\d.]+)\]?$/.exec(text);
    return plan("slider", ...(ends ? ends.slice(1) : [text]));
  }
  if (parts.length > 1) return plan("sections", ...(text ? piecesOf(parts, text) : parts.map(() => "")));
  const isStandIn = field.matches("textarea") && (field.clientWidth < 4 || getComputedStyle(field).opacity === "0");
  if (field.isContentEditable || field.editContext || isStandIn) return plan("editor", text);
  if (!field.matches("input, textarea") || (suggests && field.readOnly)) return plan("choice", text);
  if (!moment) return plan(suggests ? "suggesting" : "text", text);
  const day = moment.year && [moment.year, moment.month, moment.day].join("-");
  const clock = moment.hour && [moment.hour, moment.minute, moment.second].filter(Boolean).join(":");
  const native = { date: day, time: clock, "datetime-local": day + "T" + (clock ?? "00:00") }[field.type];
  if (native) return plan("text", native);
  const form = text === day && /(y{2,4}|mm?|dd?)\W(mm?|dd?)\W(y{2,4}|mm?|dd?)/i.exec(field.placeholder)?.[0];
  const part = (code) => ({ y: moment.year.slice(-code.length), m: moment.month, d: moment.day })[code[0]];
  return plan("picker", form ? form.toLowerCase().replace(/y+|m+|d+/g, part) : text);
}

/** Which way a slider's handle has to go: -1, 0 or 1. Words are looked for upwards. */
export function wayTo(field, [index, wanted]) {
  const handle = partOf(field, index);
  const holder = handle.matches("input, [aria-valuenow]") ? handle : field;
  const now = holder.getAttribute("aria-valuenow") ?? holder.value;
  const said = squash(holder.getAttribute("aria-valuetext"));
  if (bare(said) === bare(wanted)) return { way: 0, now };
  return { way: isNaN(wanted) ? null : Math.sign(wanted - (said && !isNaN(said) ? said : now)), now };
}

/** Editors with a model of their own take a paste as one change. Says whether this one did. */
export async function paste(editor, text) {
  await new Promise((resolve) => requestAnimationFrame(resolve));
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}

/** Lets the page hear the next key, without its sending the form. */
export const withholdKey = () => addEventListener("keypress", (event) => event.preventDefault(), { once: true });

const NUMBER = /(?:\d|(?<![\w.])\.(?=\d))(?:\d|[.,'’](?=\d)| (?=\d{3}(?!\d)))*/;

const MULTIPLIERS = [
  /(?:mil|bil|tril|quadril)(?:l?i[oóõaáãu]|i?j[aoóu]|y[ao]|h[ãõ])\p{L}*|(?:мил|міл|бил|трил)(?:л?и[оа]|ь[йя]|ија)\p{L}*/u,
  /(?:mill|bill)(?:ón|ones)|mil|mila|mille|milers?|milliers?|mii?e?|mio|mia|milj|bio|bil|bilj|tril/u,
  /trilj|bi|tri|thousands?|hundreds?|dozens?|grand|lakhs?|lacs?|crores?|tausend|duizend|tusen|tusind/u,
  /ezer|ribu|juta|bin|tuhat\p{L}*|tysi[ąę]c\p{L}*|tis[íuo][cćč]\p{L}*|t[uū]kst\p{L}*|þúsund|nghìn|triệu/u,
  /tỷ|тысяч\p{L}*|тисяч\p{L}*|хиляд\p{L}*|k|[bmt]n|[bmt]ln|trl?n|mr?d|mld|mlrd?|mljrd|mr|tsd|tys|tis/u,
  /tuh|ths|thous|cr|rb|jt|tr|к|тыс|тис|хил|млн|млрд|трлн|χιλ|χιλιάδ\p{L}*|εκ|δισ|τρισ/u,
  /\p{L}*εκατομμύρι\p{L}*|ألف|آلاف|مليون|ملايين|مليار|ترليون|هزار|هزارمیلیارد|میلیون|میلیارد|تریلیون|אלף|מיליון/u,
  /מיליארד|טריליון/u,
]
  .map((each) => each.source)
  .join("|");

const UNSPACED_MULTIPLIERS = [
  /[十百千万萬億亿兆京천만억조]|[多余餘][万萬億亿]|พัน|หมื่น|แสน|ล้าน|हज़?ार|लाख|करोड|अरब|खरब|नील|হাজার|লাখ|কোটি/u,
]
  .map((each) => each.source)
  .join("|");

const CURRENCIES =
  "usd|eur|euros?|dollars?|gbp|chf|jpy|cny|inr|rub|sek|nok|dkk|pln|czk|huf|brl|cad|aud|kr|kč|zł|ft|руб|грн";

/** Whether the words around a number may multiply it. */
function mayMultiply(before, after) {
  const [gap, end, words] = [/[\s+()[\]\u200e\u200f-]*/.source, /(?![\p{L}\d])/u.source, "(?:" + MULTIPLIERS + ")"];
  const money = "(?:[$€£¥₹₽₩₺₪₫฿]|(?:" + CURRENCIES + ")" + end + ")";
  const has = (text, ...parts) => new RegExp(parts.join(""), "iu").test(text.normalize("NFKC"));
  const follows = (...parts) => has(after, "^", gap, ...parts);
  const [short, letter] = [
    /(?!(?:in|en|de) |(?:us|r|a|au|c|ca|s|hk|nt|nz|mx) ?\$)\p{L}{1,3}\.? ?/u.source,
    /\p{L}/u.source,
  ];
  const precedes = (...parts) => has(before, "(?<!", letter, ")", ...parts, /[\s:)\]]*$/.source);
  return (
    follows("(?:", money, gap, ")?(?:de )?(?:", words, end, "|", UNSPACED_MULTIPLIERS, ")") ||
    /^(?:[mb]|[\s+()[\]\u200e\u200f-]*(?:[MBTG]|MM|NT(?! ?[$])|[MmBb]ill\.|t\.))(?![\p{L}\d/])/u.test(after) ||
    follows("(?:", short, money, "(?<!", letter, ")|[kmbt][.]? ?", money, "|", money, " ?[mbt]", end, ")") ||
    (has(before, money, "[ -]*$") && follows("(?:[mbt]|mm|mill|bill)", end)) ||
    precedes("(?=", letter, "{3})", words, "[.]? ?", money, "?") ||
    precedes("[kmt]", money, "(?<![$])")
  );
}

const POWERS = {
  k: 3,
  thousand: 3,
  million: 6,
  bn: 9,
  billion: 9,
  trillion: 12,
  十: 1,
  百: 2,
  千: 3,
  万: 4,
  萬: 4,
  億: 8,
  亿: 8,
};

/** The power of ten that the word after a number stands for, or null if that is in doubt. */
function powerOf(before, after) {
  const worded = /^(?:(K)|\s*(k|[Bb][Nn]|[Tt]housand|(?:[MmBb]|[Tt]r)illion)s?)(?![\p{L}\d]|-\p{L})/u.exec(after);
  const found = worded ?? /^\s*([十百千])?([万萬億亿])(?![一二三四五六七八九])/.exec(after);
  const words = found?.slice(1).filter(Boolean) ?? [];
  // A German "Billion" is an English trillion.
  if (/^(b|tr)illion/i.test(words[0]) && !/^(en|$)/i.test(globalThis.document?.documentElement.lang ?? "")) return null;
  if (mayMultiply(before, after.slice(found?.[0].length))) return null;
  return words.reduce((power, word) => power + POWERS[word.toLowerCase()], 0);
}

/** A text's first number: its worth with each decimal mark that fits, as exact digits, and the words around it. */
function amountIn(text, marks = ".,") {
  const { 0: digits = "", index, input = "" } = NUMBER.exec(squash(text).replace(/[−–‑]/g, "-")) ?? {};
  const [before, after] = [input.slice(0, index), input.slice(index + digits.length)];
  const bracketed = /^\W*\(\W* \W*\)\W*$/.test(before + " " + after) && /[.,]/.test(digits);
  const negative = /(?:^|[\s(:$€£¥])-(?:[^\w\s]|[A-Z]{3} ?)?$|^- \W?$/.test(before) || after === "-" || bracketed;
  const worths = [...marks]
    .map((mark) => digits.replace(/[.,]/g, (each) => (each === mark ? "." : ",")))
    .filter((each) => each && /^(\d*|[1-9]\d{0,2}([,'’ ])(\d{2,3}\2)*\d{3})(\.\d+)?$/.test(each))
    .map((each) => (negative ? "-" : "") + (each.replace(/^0+|[^\d.]|\.0*$|(?<=\.\d*)0+$/g, "") || "0"));
  return { worths: [...new Set(worths)], before, after };
}

/** Whether a field still holds a text. Its case and punctuation may change, but not a number's worth, sign or unit. */
export function holds(field, text) {
  const [now, wanted] = [momentIn(field.value), momentIn(text)];
  if (now && wanted && Object.keys(wanted).every((unit) => !wanted[unit] || wanted[unit] === now[unit])) return true;
  // In a date, a time or an address of numbers, the signs say what each digit is worth.
  const [parts, partsNow] = [text, field.value].map((each) => (each.match(/\d+/g) ?? []).map(BigInt));
  const dated = /^(?:\d\d?([-/.]) ?\d\d?\1 ?\d{2,4}|\d{4}([-/.])\d\d?\2\d\d?)(?![-\d])/.test(text);
  const letters = (each) => each.replace(/\P{L}/gu, "").toLowerCase();
  const [given, held] = [text, field.value].map((each) => {
    const { worths, before, after } = amountIn(each);
    const alone = worths.length && /^\W*(([A-Z]{1,3}|kr)(?!-)\W*)?$/.test(before) && !/\d/.test(after);
    return (
      alone && {
        worths,
        scaled: mayMultiply(before, after),
        unit: (before + after).replace(/[\s+-]/g, "").toLowerCase(),
      }
    );
  });
  if (!given && partsNow.length > 1 && (dated || /^\d{1,4}([/:.]\d{1,4})+$/.test(text)))
    return String(parts) === String(partsNow) && letters(text) === letters(field.value);
  if (!given || !held) return !(given && /[.,]|^-/.test(text)) && labelKey(field.value) === labelKey(text);
  // Where the text itself can be read in two ways, the page must have kept the usual reading.
  const kept = held.worths.slice(0, given.worths.length > 1 ? 1 : 2).includes(given.worths[0]);
  return kept && given.scaled === held.scaled && !(given.unit && held.unit && given.unit !== held.unit);
}

/** The places of some options in a select, or null for any other control. */
export function nativeOptions(select, texts) {
  if (!select.matches("select")) return null;
  const options = [...select.options].filter((each) => !each.disabled);
  return texts.map((text) => matching(options, text, (each) => [each.label, each.value])[0]?.index ?? -1);
}

let shownBefore = new WeakSet();

const textHolders = (root) =>
  all(root, ":not(option, script, style)").filter(
    (each) => [...each.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()) && shown(each),
  );

const OPTIONS = "[role=option], [role^=menuitem], [role=treeitem], [role=tab], [role=radio], [role=checkbox]";

/** The options that markup ties to a control. */
function declaredOptions(control) {
  const ids = ["aria-controls", "aria-owns"].flatMap((name) => squash(control.getAttribute(name)).split(" "));
  const lists = [control, ...ids.flatMap((id) => control.getRootNode().getElementById(id) ?? [])];
  const found = lists.flatMap((list) => all(list, isGroup(control) ? OPTIONS + ", button, " + TICKS : OPTIONS));
  return [...new Set(found)].filter((each) =>
    [each, ...(each.labels ?? [])].some((one) => shown(one) && one.offsetWidth),
  );
}

/** Those, or else whatever has come to show since the control was opened. */
function optionsOf(control) {
  const declared = declaredOptions(control);
  if (declared.length) return declared;
  const isNews = (each) => !shownBefore.has(each) && !each.closest("[aria-live], [role=status], [role=alert]");
  const fresh = textHolders(document.body).filter((each) => isNews(each) && !each.contains(control));
  const marked = fresh.flatMap((each) => each.closest(OPTIONS) ?? []);
  return [...new Set(marked.length ? marked : fresh.map((each) => each.closest("a, li") ?? each))];
}

/** Whether a control's options show. If not, notes what does show, to know them by when they come. */
export function isOpen(control, again) {
  if (declaredOptions(control).length && control.getAttribute("aria-expanded") !== "false") return true;
  if (again && control.getAttribute("aria-expanded") !== "false" && isListShown(control)) return true;
  shownBefore = new WeakSet(textHolders(document.body));
  return false;
}

/** Whether a list or a calendar that a control opened still lies over the page. */
export function isListShown(control) {
  const floats = (at) =>
    at &&
    !(at.contains(control) && at !== control) &&
    (/absolute|fixed/.test(getComputedStyle(at).position) ? at.offsetHeight > 30 : floats(at.parentElement));
  return !isGroup(control) && optionsOf(control).slice(0, 5).some(floats);
}

export const isCombobox = (control) => control.matches("[role=combobox]");

export const isExpanded = (control) => control.getAttribute("aria-expanded") === "true";

export const dropFocus = (field) => field.getRootNode().activeElement?.blur();

export function pressOutside(control) {
  const outside = control.closest("dialog, [role=dialog]") ?? document.body;
  dropFocus(control);
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
    outside.dispatchEvent(new PointerEvent(type, { bubbles: true }));
}

export function optionCalled(control, text) {
  const said = (option) => (option.labels?.[0] ?? option).innerText ?? "";
  const lines = (option) => [said(option), said(option).trim().split("\n")[0], option.getAttribute("aria-label")];
  const found = matching(optionsOf(control), text, lines);
  if (found.length > 1) throw new Error("The list has this option more than once: " + text);
  return found[0] ?? null;
}

/** Whether a click would undo a choice. */
export const isChosen = (option) =>
  isTicked(option) === true || option.matches("[aria-multiselectable=true] [aria-selected=true]");

export function searchBox(control) {
  const box = control.getRootNode().activeElement;
  return !isGroup(control) && box?.matches("input:read-write") ? box : null;
}

/** Shows the next part of a long list, or its first. Says whether there was one. */
export function scrollOptions(control, first) {
  let list = optionsOf(control)[0];
  while (list && !(list.scrollHeight > list.clientHeight && /auto|scroll/.test(getComputedStyle(list).overflowY)))
    list = list.parentElement;
  if (!list || (list !== control && list.contains(control))) return false;
  const before = list.scrollTop;
  list.scrollTop = first ? 0 : before + list.clientHeight * 0.8;
  return first || list.scrollTop > before;
}

export const linksIn = (root) =>
  all(root, "a[href]")
    .filter(shown)
    .map((link) => ({ text: squash(link.innerText), url: link.href }));

const ROWS = "tr, [role=row]";

const TABLES = "table, [role=table], [role=grid]";

const tablesOf = (root) => [root, ...all(root, TABLES)].filter((each) => each.matches(TABLES) && shown(each));

const rowsOf = (table) => all(table, ROWS).filter((row) => row.closest(TABLES) === table && shown(row));

export const tablesIn = (root) =>
  tablesOf(root).map((table) => rowsOf(table).map((row) => [...row.children].map((cell) => squash(cell.innerText))));

/** A label without its case, its punctuation and an aside such as a unit. */
const keyOf = (label = "") => labelKey(label.replace(/\(.*\)$/, ""));

/** The text after a label, or of the element that has the label as its name, id, class or itemprop. */
function labelled(root, label, attribute) {
  const marks = (each) => [
    ...each.classList,
    ...["name", "id", "itemprop"].map((name) => each.getAttribute(name) ?? ""),
  ];
  for (const holder of textHolders(root)) {
    const [head, ...rest] = holder.innerText.split(":");
    if (keyOf(head) !== keyOf(label)) continue;
    if (rest.join("").trim()) return squash(rest.join(":"));
    for (let at = holder; at !== root; at = at.parentElement) {
      if (at.control) return textOf(at.control, attribute);
      for (let next = at.nextSibling; next; next = next.nextSibling)
        if (next.tagName ? textOf(next, attribute) : next.textContent.replace(":", "").trim())
          return next.tagName ? textOf(next, attribute) : squash(next.textContent.replace(/^\s*:/, ""));
    }
  }
  return textOf(
    all(root, "*").find((each) => marks(each).some((mark) => mark && keyOf(mark) === keyOf(label))),
    attribute,
  );
}

function textOf(element, attribute) {
  if (!element) return null;
  if (!attribute) return element.matches("input, textarea, select") ? element.value : squash(element.innerText);
  const holder = element.hasAttribute(attribute)
    ? element
    : all(element, "*").find((each) => each.hasAttribute(attribute));
  const value = holder?.getAttribute(attribute) ?? null;
  return value && /^(href|src)$/.test(attribute) ? new URL(value, document.baseURI).href : value;
}

/** With no word on the decimal mark, it is a point wherever a point fits. */
function numberIn(text, decimal) {
  const { worths, before, after } = amountIn(text, decimal || undefined);
  if (!worths.length) throw new Error("This is not a number: " + text);
  const power = powerOf(before, after);
  if (power === null) throw new Error("This number may have a multiplier, so read it as a string: " + text);
  return Number(worths[0] + "e" + power);
}

/** Follows a plan of values, records and lists. In a table's row, titles are those of its columns. */
function readPlan(root, plan, titles) {
  const column = titles && !plan.css ? titles.indexOf(keyOf(plan.label)) : -1;
  const own = plan.css ? root.querySelector(plan.css) : root;
  if (plan.kind === "record") {
    const values = plan.parts.map((part) => [part.name, own && readPlan(own, part, titles), part]);
    const lost = values.find(([, value, part]) => value === null && part.required && !part.nullable);
    if (lost) throw new Error("The page has no value for " + lost[0]);
    return Object.fromEntries(values.filter(([, value, part]) => value !== null || part.nullable));
  }
  if (plan.kind === "list") {
    const [item] = plan.parts;
    const titlesOf = (row) =>
      [...(rowsOf(row.closest(TABLES))[0]?.children ?? [])].map((cell) => keyOf(cell.innerText));
    const fit = (table) => (item.parts ?? [item]).filter((part) => titlesOf(table).includes(keyOf(part.label))).length;
    const [table] = tablesOf(root)
      .filter(fit)
      .sort((one, other) => fit(other) - fit(one));
    if (!item.css && !table) throw new Error("No table has the columns that are asked for.");
    const items = item.css
      ? all(root, item.css).filter(shown)
      : rowsOf(table)
          .slice(1)
          .filter((row) => !row.closest("tfoot"));
    const each = { ...item, css: "", label: item.css ? "" : item.label };
    return items.map((one) => readPlan(one, each, one.matches(ROWS) ? titlesOf(one) : null));
  }
  const element = column < 0 ? own : root.children[column];
  const text =
    column >= 0 || plan.css || !plan.label
      ? textOf(element, plan.attribute)
      : labelled(root, plan.label, plan.attribute);
  return text && /number|integer/.test(plan.type) ? numberIn(text, plan.decimal) : text || null;
}

export const fieldsIn = (root, plan) => readPlan(root, JSON.parse(plan), null);
