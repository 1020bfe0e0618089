// What became of a form: whether the browser held it back, or the site sent it back.

import { report } from "../base/channel.js";
import * as dom from "../base/dom.js";
import { shownFrames } from "../base/frames.js";
import { contains, focused, isElement } from "../base/tree.js";
import { isShown } from "../base/visibility.js";
import { NATIVE_FIELDS } from "../model/roles.js";
import { visibleText } from "../model/text.js";
import { changes } from "../wait/mutations.js";
import { cameBack, objects, refusals, signatureOf, suspectTexts } from "./complaints.js";
import { announcements, objectionTo, wordsOf } from "./notices.js";
import { wallOf } from "./walls.js";

const BANNER = "[role=alert], [class*=alert i], [class*=flash i], [class*=message i], [class*=error i], [id*=error i]";
/** With more text than this, a page has content of its own beside a box to sign in. */
const LONGEST_SIGN_IN_PAGE = 1500;

/** Since the latest press. @type {{invalid: HTMLInputElement | null, click: Event | null, submitted: boolean}} */
let latest = { invalid: null, click: null, submitted: false };

/** @param {string} type @param {(event: Event) => unknown} listener */
const on = (type, listener) => addEventListener(type, listener, { capture: true });

for (const type of ["pointerdown", "keydown"])
  on(type, () => (latest = { invalid: null, click: null, submitted: false }));
on("click", (event) => (latest.click = event));
on("invalid", (event) => {
  if (!latest.invalid) report({ invalid: true });
  latest.invalid ??= /** @type {HTMLInputElement} */ (event.target);
});
on("submit", (event) => {
  latest.submitted = true;
  reportSending(event);
});
on("formdata", (event) => latest.submitted || reportSending(event)); // A script's submit() gives no other sign.

/** @param {Event} event */
function reportSending({ target }) {
  const { errors, confirmations } = announcements();
  const said = [...errors, ...confirmations, ...suspectTexts()].map(wordsOf);
  report({ sending: target instanceof HTMLFormElement ? [...said, ...signatureOf(target)] : said });
}

/** The objection to a field, if it kept the latest press from sending its form. A script may also check as one types. */
function objection() {
  const { invalid, click, submitted } = latest;
  if (!invalid || invalid.validity.valid) return null;
  const button = click?.target instanceof Element && dom.closest(click.target, "button, input");
  const { form, type } = /** @type {HTMLButtonElement} */ (button || {});
  const sends = form === invalid.form && /^(submit|image)$/.test(type) && !click?.defaultPrevented;
  return submitted || sends || focused() === invalid ? objectionTo(invalid) : null;
}

export const heldBack = () => ({ objection: objection(), frames: shownFrames() });

export const isSignInPage = () =>
  wallOf() === "sign_in" && visibleText(document.body, LONGEST_SIGN_IN_PAGE).length < LONGEST_SIGN_IN_PAGE;

/** Of some messages that a press brought up, those that the page shows as errors and that refuse. @param {string[]} said */
export function refusalsAmong(said) {
  const { errors, confirmations } = announcements();
  const isSaid = (/** @type {Element} */ each) => said.some((text) => text.length > 8 && wordsOf(each).includes(text));
  const isError = (/** @type {Element} */ each) =>
    errors.some((error) => contains(error, each) || contains(each, error));
  return confirmations.some(isSaid) ? [] : refusals().filter(isError).filter(isSaid).map(wordsOf);
}

/**
 * What the page says against a form that has come back.
 * @param {string | null} path Where the form was sent, or null if a script sent it and has drawn the answer.
 * @param {string[]} known What the page announced before.
 */
export function formOutcome(path, known) {
  const isFresh = (/** @type {Element} */ each) =>
    changes.fresh.some((node) => isElement(node) && contains(node, each));
  const isIt = (/** @type {HTMLFormElement} */ form) =>
    [...dom.querySelectorAll(form, NATIVE_FIELDS)].some((each) => isShown(each) && (path !== null || isFresh(each))) &&
    (path === null || URL.parse(dom.getAttribute(form, "action") ?? "", document.baseURI)?.pathname === path);
  const forms = [...document.forms].filter(isIt);
  const isNew = (/** @type {Element} */ each) =>
    /\p{L}{2}/u.test(wordsOf(each)) && !known.includes(wordsOf(each)) && (path !== null || isFresh(each));
  const inForm = (/** @type {Element} */ each) => forms.some((form) => contains(form, each));
  const { errors = [], confirmations = [], invalid = [] } = forms.length ? announcements() : {};
  const isComplaint = (/** @type {Element} */ each) =>
    isNew(each) && (inForm(each) || (dom.matches(each, BANNER) && !dom.closest(each, "td")));
  const written = errors.filter(isComplaint).map(wordsOf);
  const complaints = written.length ? written : invalid.filter(inForm).map(objectionTo);
  const same = path === null || complaints.length ? null : forms.find((form) => cameBack(form, known));
  const drawn = same ? suspectTexts().filter((each) => isNew(each) && objects(each, same)) : [];
  const said = confirmations.some(isNew) ? [] : [...new Set([...complaints, ...drawn.map(wordsOf)])];
  return { signIn: isSignInPage(), complaints: said, drawn: drawn.length > 0 };
}
