// What an agent is told when it cannot go on. Each sentence gives the way out.

export const CLOSED = "The tab was closed. Open a new one.";
export const GONE = "That tab is gone: it was closed, or the browser was restarted. List the tabs, or open a new one.";
export const GIVEN_BACK = "The tab was given back. Take it again to go on.";
export const NOT_YOURS = "You do not hold that tab. Take it first.";
export const STOPPED = "The person pressed Stop in the Surefoot extension. Ask them to press Resume in its popup.";
export const CANCELLED =
  "The person cancelled the browser's debugging banner. Ask whether to go on, then take the tab again or open a new one.";
export const NOT_SHARED =
  'The person lets agents use only shared tabs. Ask them to press "Share this tab" in the Surefoot extension, or open a new tab.';
export const BROWSER_PAGE =
  "No extension may control the browser's own pages, its extension store, or a page that holds another extension's frame. " +
  "Use another tab, or ask the person to do this step.";
export const OTHER_DEBUGGER =
  "Another debugger holds this tab. Ask the person to close it, or open the page in a new tab.";
export const FILE_ACCESS =
  'The extension may not use local files. Ask the person to switch on "Allow access to file URLs" under ' +
  "chrome://extensions, Surefoot, Details.";
export const POLICY = "This browser's administrator forbids debugging here. Run Surefoot without --extension.";
export const COOKIES =
  "The extension does not read or change the person's cookies. Run Surefoot without --extension for that.";
export const FOCUS = "The extension never takes the person's focus. Tabs work in the background.";

/** @param {string} label */
export const heldBy = (label) => `The agent ${JSON.stringify(label)} holds that tab. Open the page in a new tab.`;

/** @param {string} site */
export const blocked = (site) =>
  `The person has blocked ${site} in the Surefoot extension. Go on in another tab without it, or ask them to unblock it.`;

/** @param {string} method */
export const unsupported = (method) =>
  `The extension does not offer ${method}. Run Surefoot without --extension for that.`;

/** Chrome reports these only as text. @type {[RegExp, string][]} */
const CHROME_ERRORS = [
  [/another debugger/i, OTHER_DEBUGGER],
  [/local URL|file URL/i, FILE_ACCESS],
  [/restricted by policy|ExtensionsSettings policy/i, POLICY],
  [/cannot access|cannot attach|cannot be scripted|navigating to a URL with a privileged/i, BROWSER_PAGE],
  [/^no tab with/i, GONE],
];

/** The CDP error for whatever was thrown. @param {unknown} thrown @param {string} method */
export function explain(thrown, method) {
  const text = thrown instanceof Error ? thrown.message : String(thrown);
  // chrome.debugger passes on the protocol's own errors as JSON.
  const error = text.startsWith("{") ? JSON.parse(text) : { code: -32000, message: text };
  if (method === "DOM.setFileInputFiles" && error.message === "Not allowed") return { ...error, message: FILE_ACCESS };
  return { ...error, message: CHROME_ERRORS.find(([pattern]) => pattern.test(error.message))?.[1] ?? error.message };
}
