// Naming what is meant for a person, so that the caller can hand over to one.

const CAPTCHA_FRAMES =
  /recaptcha\/(api2|enterprise)\/(anchor(?!.*size=invisible)|bframe)|hcaptcha|challenges\.cloudflare|turnstile|arkoselabs|captcha/i;
const BOT_WALL =
  /^just a moment|attention required|checking (if|your browser)|verify(ing)? (that )?you are (a )?human|are you a (robot|human)|unusual traffic|automated (access|requests|queries)|press (&|and) hold|pardon our interruption/im;

/** What stands between the caller and the content, when it is meant for a person. */
function wallOf() {
  if (document.contentType === "application/pdf") return "pdf";
  const inSight = (/** @type {Element} */ element) => isShown(element) && element.clientHeight > 10;
  const widgets = queryKnown(
    ".g-recaptcha:not(button, [data-size=invisible]), .h-captcha, .cf-turnstile, img[src*=captcha i], img[alt*=captcha i], input[name*=captcha i]",
  );
  const frames = queryKnown("iframe").filter(
    (frame) =>
      CAPTCHA_FRAMES.test(`${attribute(frame, "src")} ${attribute(frame, "title")}`) &&
      !/size=invisible/.test(attribute(frame, "src")),
  );
  if ([...widgets, ...frames].some(inSight)) return "captcha";
  const text = document.body && document.getElementsByTagName("*").length < 600 ? visibleText(document.body, 1200) : "";
  if (text && text.length < 1200 && BOT_WALL.test(`${document.title}\n${text}`)) return "bot";
  const passwords = queryKnown("input[type=password]:not([autocomplete=new-password])").filter(inSight);
  if (passwords.length !== 1) return null;
  const form = passwords[0].closest("form") ?? document.body;
  const words = `${document.title} ${visibleText(form, 600)} ${form.querySelector("[type=submit]")?.getAttribute("value")}`;
  return [...form.querySelectorAll(NATIVE_FIELDS)].filter(inSight).length <= 4 &&
    /(sign|log)[ -]?(in|on)\b|anmeld|connexion|iniciar sesi|登录|ログイン/i.test(words)
    ? "sign_in"
    : null;
}
