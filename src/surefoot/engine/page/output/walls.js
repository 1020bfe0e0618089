// Naming what is meant for a person, so that the caller can hand over to one.

import * as dom from "../base/dom.js";
import { withTag } from "../base/shadow_roots.js";
import { isShown } from "../base/visibility.js";
import { NATIVE_FIELDS } from "../model/roles.js";
import { attribute, visibleText } from "../model/text.js";

const CAPTCHA_FRAMES =
  /recaptcha\/(api2|enterprise)\/(anchor(?!.*size=invisible)|bframe)|hcaptcha|challenges\.cloudflare|turnstile|arkoselabs|captcha/i;
const BOT_WALL =
  /^just a moment|attention required|checking (if|your browser)|verify(ing)? (that )?you are (a )?human|are you a (robot|human)|unusual traffic|automated (access|requests|queries)|press (&|and) hold|pardon our interruption/im;
const LONGEST_OFFER = 20;
const SIGN_IN = /(sign|log)[ _-]?(in|on)\b|anmeld|connexion|iniciar sesi|登录|ログイン/i;

/** Whether the page has a link for signing in, which one that knows its visitor has not. */
export const offersSignIn = () =>
  withTag("a", "button").some((each) => {
    const words = (dom.textContent(each) ?? "").trim();
    return words.length < LONGEST_OFFER && SIGN_IN.test(words) && isShown(each);
  });

/** What stands between the caller and the content, when it is meant for a person. */
export function wallOf() {
  if (document.contentType === "application/pdf") return "pdf";
  const inSight = (/** @type {Element} */ element) => isShown(element) && dom.clientHeight(element) > 10;
  const widgets = ["g-recaptcha", "h-captcha", "cf-turnstile"]
    .flatMap((name) => [...document.getElementsByClassName(name)])
    .filter((each) => !dom.matches(each, "button, [data-size=invisible]"))
    .concat(
      withTag("img", "input").filter((each) =>
        dom.matches(each, "[src*=captcha i], [alt*=captcha i], [name*=captcha i]"),
      ),
    );
  const frames = withTag("iframe").filter(
    (frame) =>
      CAPTCHA_FRAMES.test(`${attribute(frame, "src")} ${attribute(frame, "title")}`) &&
      !/size=invisible/.test(attribute(frame, "src")),
  );
  if ([...widgets, ...frames].some(inSight)) return "captcha";
  const text = document.body && document.getElementsByTagName("*").length < 600 ? visibleText(document.body, 1200) : "";
  if (text && text.length < 1200 && BOT_WALL.test(`${document.title}\n${text}`)) return "bot";
  const passwords = withTag("input").filter(
    (each) => dom.matches(each, "[type=password]:not([autocomplete=new-password])") && inSight(each),
  );
  if (passwords.length !== 1) return null;
  const form = dom.closest(passwords[0], "form") ?? document.body;
  const words = `${document.title} ${visibleText(form, 600)} ${dom.getAttribute(dom.querySelector(form, "[type=submit]"), "value")}`;
  const fields = [...dom.querySelectorAll(form, NATIVE_FIELDS)].filter(inSight);
  const declared =
    dom.matches(passwords[0], "[autocomplete=current-password]") &&
    fields.some((each) => dom.matches(each, "[autocomplete~=username]"));
  const named = SIGN_IN.test(`${words} ${attribute(form, "action")} ${location.pathname}`);
  return declared || (fields.length <= 4 && named) ? "sign_in" : null;
}
