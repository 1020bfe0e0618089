// The helpers of a spec for @playwright/test. `helpers.py` is its twin.

import { expect, type ElementHandle, type Frame, type FrameLocator, type Locator, type Page } from "@playwright/test";

type Scope = Page | Frame | FrameLocator;

const IN_FLIGHT = new Map<unknown, number>();

const ANSWERS = new Map<string, number>();

const PAGE_SCRIPT = "";

function required(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(`Set the environment variable ${name}.`);
  return value;
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function formEncoded(value: string): string {
  return new URLSearchParams({ value }).toString().slice("value=".length);
}

function pathEncoded(value: string): string {
  return encodeURIComponent(value).replace(/%40/g, "@");
}

/** A stream, or a worker's script, is never seen to end. So only pages and data are awaited for long. */
async function watch(page: Page) {
  await page.context().addInitScript(PAGE_SCRIPT);
  page.context().on("request", (sent) => {
    IN_FLIGHT.set(sent, Date.now() + (["document", "fetch", "xhr"].includes(sent.resourceType()) ? 5000 : 500));
  });
  page.context().on("response", (answer) => {
    if (!["GET", "HEAD", "OPTIONS"].includes(answer.request().method())) ANSWERS.set(answer.url(), answer.status());
  });
  page.context().on("requestfinished", (sent) => IN_FLIGHT.delete(sent));
  page.context().on("requestfailed", (sent) => IN_FLIGHT.delete(sent));
}

/** What a function of the page script returns. */
function ask(owner: Page | Locator | ElementHandle, name: string, given?: unknown): Promise<any> {
  const call = new Function("element", "given", `return recipeTools.${name}(element, given)`);
  return (owner as any).evaluate(call, given);
}

/** The element that a function of the page script finds, or null. */
async function askFor(owner: Locator | ElementHandle, name: string, given?: unknown): Promise<ElementHandle> {
  const call = new Function("element", "given", `return recipeTools.${name}(element, given)`);
  return (await (owner as any).evaluateHandle(call, given)).asElement();
}

/** It does not if its whole document has gone, and then it cannot be asked. */
function remains(element: ElementHandle): Promise<boolean> {
  return element.evaluate((each) => each.isConnected).catch(() => false);
}

/** Waits for what a step set off, for at most 5 s. Gives the status of each write. */
async function settled(page: Page) {
  const until = Date.now() + 5000;
  for (let quiet = 0; quiet < 2 && Date.now() < until && page.context().pages().length;) {
    const shown = page.isClosed() ? page.context().pages()[0] : page;
    const busy = await ask(shown, "isBusy").catch(() => true); // It is between two documents.
    quiet = busy || Math.max(...IN_FLIGHT.values()) > Date.now() ? 0 : quiet + 1;
  }
  const answers = [...ANSWERS];
  ANSWERS.clear();
  return answers;
}

/** After a step that writes. Beside a write that was taken, one to another host may only be a report. */
async function written(page: Page) {
  const answers = await settled(page);
  const refused = answers.filter(([, status]) => status >= 400);
  for (const [url, status] of refused) {
    const own = refused.length === answers.length || new URL(url).hostname === new URL(page.url()).hostname;
    if (own) throw new Error(`The site refused the write to ${url} with ${status}.`);
  }
}

/** The page has settled, so what has not come within a second will not. */
async function appears(page: Page, target: Locator): Promise<boolean> {
  const until = Date.now() + 1000;
  while (!(await target.count()) && Date.now() < until) await page.waitForTimeout(25);
  return (await target.count()) > 0;
}

const SPACE = "[\\s\\u200e\\u200f\\u202a-\\u202e\\u2066-\\u2069]*"; // Direction marks are no part of a text.

/** A pattern for a text with any white space, except between digits. */
function spaced(text: string): string {
  const letters = text.replace(/(?<!\d)\s+/g, "").match(/\d+|\s+(?=\d)|\S/gu) ?? [];
  // Playwright's selectors take these marks in a pattern only as codes.
  const codes = (each: string) => (/['‘’]/.test(each) ? "[\\x27‘’]" : /["“”]/.test(each) ? "[\\x22“”]" : "");
  const plain = (each: string) => codes(each) || escaped(each).replace("`", "\\x60").replace(">", "\\x3e");
  return letters.map((each) => (each.trim() ? plain(each) : "\\s")).join(SPACE);
}

/** A whole name, past icons, the marks of a label and a count in brackets. One that ends in … was cut short. */
function called(name: string, count = ""): RegExp {
  const edge = "[\\s*:\\u200b-\\u200f\\u202a-\\u202e\\u2066-\\u2069\\ue000-\\uf8ff]*";
  const end = name.endsWith("…") ? "" : `${edge}(?:\\(\\d+\\+?\\))?${count}${edge}$`;
  const words = spaced(name.replace(/…$/, "").replace(/^[ *:]+|[ *:]+$/g, "") || name);
  const again = /^\d/.test(name) ? "" : `(?:\\s*${words})?`; // Markup may give a label twice.
  return new RegExp(`^${edge}${count}${words}${again}${end}`);
}

/** Also one with a badge that counts, a box that is hidden behind its label, and an editor that has no role. */
function byRole(scope: Scope, role: any, name: string): Locator {
  let found = scope.getByRole(role, { name: called(name) });
  if (role === "textbox") {
    const kinds = ["placeholder", "aria-placeholder", "data-placeholder"];
    const hinted = scope.locator(kinds.map((kind) => `[${kind}=${JSON.stringify(name)}]`).join(", "));
    return found.or(scope.getByLabel(called(name)).or(hinted).and(scope.locator("[contenteditable]:visible")));
  }
  if (["checkbox", "radio", "switch"].includes(role)) {
    const boxes = scope.locator(":visible > input:is([type=checkbox], [type=radio])");
    found = found.or(scope.getByLabel(called(name)).and(boxes));
  }
  const counted = scope.getByRole(role, { name: called(name, "(?:\\s*(?<!\\d)\\d[\\d.,]*[k+]?(?!\\d)\\s*)?") });
  const badge = scope.getByText(/^\s*\d[\d.,]*[k+]?\s*$/);
  return found.or(counted.filter({ has: badge }).filter({ has: scope.getByText(new RegExp(spaced(name))) }));
}

/** What a bare name means: a control that is called so or, unless a field is wanted, the words themselves. */
function byWords(scope: Scope, words: string, field: boolean): Locator {
  const found = scope.getByLabel(called(words)).or(scope.getByPlaceholder(words, { exact: true }));
  if (field) return found.or(scope.getByRole("group", { name: called(words) })).filter({ visible: true });
  const said = scope.getByText(called(words));
  return said.or(found.filter({ hasNot: said })).filter({ visible: true });
}

/** A link that leads where it did, whatever its name has come to count. */
function recounted(scope: Scope, name: string, href: string): Locator {
  const shape = name
    .split(/\d[\d.,]*/)
    .map(spaced)
    .join("\\s*\\d[\\d.,]*\\s*");
  return scope.getByRole("link", { name: new RegExp(`^\\W*${shape}\\W*$`) }).and(scope.locator(href));
}

/** The first such control after a text that no markup ties to it. */
function captioned(scope: Scope, caption: string, control: Locator): Locator {
  const text = scope.getByText(called(caption)).filter({ visible: true });
  return text.locator("xpath=following::*[position() < 40]").and(control).first();
}

/** Of several namesakes, those that are most as recorded. If several are left, Playwright refuses to act. */
async function one(scope: Scope, found: Locator, like: string[] = [], section = ""): Promise<Locator> {
  if ((await found.count()) === 1) return found;
  await found.first().waitFor({ state: "attached" });
  const hints = [":visible", ":is(dialog:modal, [aria-modal=true]) *", ...like].map((each) => scope.locator(each));
  for (const hint of [...hints, ...(section ? [under(scope, section, found)] : [])]) {
    if ((await found.count()) < 2) return found;
    if (await found.and(hint).count()) found = found.and(hint);
  }
  const places = [...new Set(await found.evaluateAll((all) => all.map((each: any) => each.href)))];
  return places.length === 1 && /^http.*[^#]$/.test(places[0]) ? found.first() : found;
}

/** Exact twins have only their order, which means something only while they are as many as they were. */
async function twin(found: Locator, index: number, count: number): Promise<Locator> {
  await found.first().waitFor({ state: "attached" });
  if ((await found.count()) === 1 && (await ask(found, "hiddenTwins")) >= count - 1) return found;
  await expect(found).toHaveCount(count);
  return found.nth(index);
}

/** A row's cell under a title. Unless just one column has the title, it is any part of the row. */
function inColumn(scope: Scope, column: string): Locator {
  const title = (column.replace(/["'‘’“”*:]/g, "").match(/\S+/g) ?? []).join(" ").toLowerCase();
  const capitals = [...title].filter((each) => each.toUpperCase().length === 1).join("");
  const folded = `normalize-space(translate(translate(., '"‘’“”*:', ''), "${capitals.toUpperCase()}'", "${capitals}"))`;
  const table = "ancestor::*[self::table or @role='table' or @role='grid' or @role='treegrid'][1]";
  const says = `descendant-or-self::node()[${folded} = "${title}"]`;
  const head = `${table}/descendant::*[self::tr or @role='row'][1]/*[self::th or self::td or @role='columnheader'][${says}]`;
  const cell = `*[count(preceding-sibling::*) = count(${head}/preceding-sibling::*)]`;
  return scope.locator(`xpath=self::*[count(${head}) = 1]/${cell} | self::*[count(${head}) != 1]`);
}

/** A pattern for a row's text, which was recorded without its sums and times. */
function steady(text: string): string {
  const sums = /[$€£¥₹]\s?\d[\d.,]*|\d[\d.,]*\s?(?:[$€£¥₹%]|kr|USD|EUR|GBP)/;
  const times =
    /\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?|(?:\d+|an?) (?:second|minute|hour|day|week|month|year)s?(?: ago)?/;
  const gap = `(?!(?<=\\d)\\d)${SPACE}(?:(?:${sums.source}|${times.source})\\s*)*`;
  return ["", ...text.trim().split(/\s+/).map(spaced), ""].join(gap);
}

/** The control in the smallest row or card that says each of `cells`: a text, or a column and its whole text. */
function inRow(scope: Scope, cells: (string | string[])[], control: Locator): Locator {
  const textIn = (cell: string | string[]) => (typeof cell === "string" ? cell : cell[1]);
  let row = scope.locator("*");
  // This is quick, and leaves few for the rest.
  const longest = (text: string) => text.split(/\s+/).reduce((most, each) => (each.length > most.length ? each : most));
  for (const cell of cells) row = row.filter({ hasText: new RegExp(spaced(longest(textIn(cell)))) });
  const placed = [];
  for (const cell of cells) {
    const text = textIn(cell);
    const own = `:text-is(${JSON.stringify(text)})`;
    let whole = scope.getByText(new RegExp(`^${steady(text)}$`)).or(scope.locator(`:scope${own}, ${own}`));
    if (typeof cell !== "string") placed.push(...(cell[0] ? [inColumn(scope, cell[0]).filter({ has: whole })] : []));
    else if (/\D.*\d$/.test(text))
      whole = whole.or(scope.getByText(new RegExp(`(?<!\\w)${spaced(text)}(?![\\w-]|[.,]\\d)`)));
    row = row.filter({ has: whole });
  }
  row = row.filter({ has: control, hasNot: scope.locator("tr, [role=row], article", { has: control }) });
  for (const each of placed) row = row.filter({ has: each }); // A column is slow to find, so this comes last.
  return row.filter({ hasNot: row }).locator(control);
}

/** The control in the row that has `words` as a whole cell or, if none has, among its words. */
function rowSaying(scope: Scope, words: string, control: Locator): Locator {
  const cells = words.split("|").flatMap((each) => (each.trim() ? [["", each.trim()]] : []));
  const whole = inRow(scope, cells, control);
  const said = scope.getByText(new RegExp(`(?<!\\w)(?<!\\w[-./@])${spaced(words)}(?![-./@]?\\w)`, "i"));
  const row = scope.locator("tr, [role=row], li, [role=listitem], article", { has: said }).filter({ has: control });
  return whole.or(scope.locator(":root", { hasNot: whole }).locator(row.filter({ hasNot: row }).locator(control)));
}

/** The control whose nearest heading, or whose labelled region, is `section`. */
function under(scope: Scope, section: string, control: Locator): Locator {
  const kinds = ["h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption"].map((tag) => `self::${tag}`).join(" or ");
  const [before, titled] = ["ancestor-or-self::*/preceding-sibling::*", `[${kinds} or @role='heading']`];
  // A heading in a block with fields or text of its own is that block's.
  const bar =
    "[count(*) < 6][not(self::tr|self::li|self::section|self::fieldset|self::article|.//p|.//input|.//select)]";
  const heading = scope.locator(`xpath=(${before}${titled} | ${before}${bar}/*${titled}[1])[last()]`);
  const headed = control.filter({ has: heading.filter({ hasText: called(section) }) });
  return headed.or(scope.getByLabel(section, { exact: true }).locator(control));
}

/** The control in a region of this name, or anywhere in the section of such a heading. */
function within(scope: Scope, name: string, control: Locator): Locator {
  const ranks = [1, 2, 3, 4, 5, 6].map((rank) => `self::h${rank}`);
  const headings = ranks.map((_, last) => `preceding::*[${ranks.slice(0, last + 1).join(" or ")}][1]`);
  const titles = [...headings, "ancestor::*/legend", "ancestor::*/caption", "ancestor::details/summary"];
  const heading = scope.locator(`xpath=${titles.join(" | ")}`).filter({ hasText: called(name) });
  return control.filter({ has: heading }).or(scope.getByLabel(called(name)).locator(control));
}

/** The chosen option, if `wanted` is its label or its value. */
function chosenOption(select: Locator, wanted: string): Locator {
  const byValue = select.locator(`option[value=${JSON.stringify(wanted)}]`);
  return select.locator("option:checked").and(select.getByText(wanted, { exact: true }).or(byValue));
}

/** A frame that has no name is known by its address, which need not be its src. */
async function frameAt(page: Page, path: string): Promise<Frame> {
  const isThere = (frame: Frame) => frame.parentFrame() && frame.url().split(/[?#]/)[0].endsWith(path);
  const matching = () => page.frames().filter(isThere);
  await expect.poll(() => matching().length, { message: `Frames at ${path}`, intervals: [25] }).toBe(1);
  return matching()[0];
}

function surface(target: Locator | ElementHandle): Promise<ElementHandle> {
  return askFor(target, "surfaceOf");
}

/** Playwright's own check refuses a box that is drawn by its label, and a box that leaves the page when ticked. */
async function tick(target: Locator, wanted: boolean) {
  const box = await askFor(target, "boxOf");
  const isDone = async () => !(await remains(box)) || (await ask(box, "isTicked")) === wanted;
  for (let clicks = (await ask(box, "isTicked")) === "mixed" ? 2 : 1; clicks && !(await isDone()); clicks--) {
    await (await surface(box)).click();
    await settled(target.page());
  }
  expect(await isDone(), "Whether the box changed").toBe(true);
}

/** Chooses in a select, a group of options or any other dropdown. */
async function choose(target: Locator, texts: string[]) {
  const [page, control] = [target.page(), await askFor(target, "fieldOf")];
  const places: number[] | null = await ask(control, "nativeOptions", texts);
  if (places) {
    // Given texts, Playwright waits for an option that is yet to come.
    await control.selectOption(places.includes(-1) ? texts : places.map((index) => ({ index })));
    return;
  }
  for (const [number, text] of texts.entries()) {
    if (!(await ask(control, "isOpen", number > 0))) await (await surface(control)).click();
    const option = await optionIn(page, control, text);
    if (!(await ask(option, "isChosen"))) await (await surface(option)).click();
    await settled(page);
  }
  await closeList(page, control);
}

/** Finds an option by looking, then by typing, then by scrolling. */
async function optionIn(page: Page, control: ElementHandle, text: string): Promise<ElementHandle> {
  const until = Date.now() + 10_000;
  for (let typed = false, scrolled = false; ;) {
    await settled(page);
    const option = await askFor(control, "optionCalled", text);
    if (option) return option;
    if (Date.now() > until) throw new Error(`There is no option ${text}.`);
    const box = !typed && (await askFor(control, "searchBox"));
    if (box) {
      await box.fill([...text].slice(0, -1).join(""));
      await page.keyboard.type([...text].slice(-1).join(""));
      typed = true;
    } else scrolled = await ask(control, "scrollOptions", !scrolled);
  }
}

async function closeList(page: Page, control: ElementHandle) {
  if ((await remains(control)) && (await ask(control, "isExpanded"))) {
    await page.keyboard.press("Escape");
    await settled(page);
  }
  if ((await remains(control)) && (await ask(control, "isListShown"))) await ask(control, "pressOutside");
}

/** Fills a field of any kind. Unless the next step needs the focus to `stay`, it then leaves the field. */
async function enter(target: Locator, text: string, stay = false) {
  const [page, field] = [target.page(), await askFor(target, "fieldOf")];
  const { kind, pieces }: { kind: string; pieces: string[] } = await ask(field, "planFor", text);
  if (kind === "choice") return choose(target, pieces);
  await ask(field, "isOpen");
  if (kind === "slider") {
    // Handles cannot pass each other, so the lower may need a second turn.
    for (const index of pieces.length === 2 ? [0, 1, 0] : [0]) await slide(page, field, index, pieces[index]);
    for (const end of pieces.entries()) expect((await ask(field, "wayTo", end)).way, `The way to ${end[1]}`).toBe(0);
  } else if (kind === "sections") {
    for (const [index, piece] of pieces.entries()) {
      await (await askFor(field, "partOf", index)).selectText();
      await (piece ? page.keyboard.type(piece) : page.keyboard.press("Delete"));
    }
  } else if (kind === "editor") {
    await field.press("ControlOrMeta+a");
    if (!(text && (await ask(field, "paste", text))))
      await (text ? page.keyboard.insertText(text) : page.keyboard.press("Backspace"));
  } else await field.fill(pieces[0]);
  if (!stay && kind !== "editor") await leave(target, field, kind, pieces[0]);
}

/** Moves a handle by keys, until it is there, is past it or goes no further. */
async function slide(page: Page, field: ElementHandle, index: number, wanted: string) {
  const look = () => ask(field, "wayTo", [index, wanted]);
  await (await askFor(field, "partOf", index)).focus();
  const { way } = await look();
  if (way === null) await page.keyboard.press("Home");
  for (let state = await look(); way !== 0 && state.way === way;) {
    const before = state.now;
    await page.keyboard.press(way === -1 ? "ArrowLeft" : "ArrowRight");
    if ((state = await look()).now !== before) continue;
    await settled(page);
    if ((state = await look()).now === before) return;
  }
}

/** A dropdown that drops typed text wants an option. Some pickers take a date only on Enter. */
async function leave(target: Locator, field: ElementHandle, kind: string, text: string) {
  const page = target.page();
  await settled(page);
  if (!(await remains(field))) return;
  if (kind === "picker" && (await ask(field, "isListShown"))) await page.keyboard.press("Tab");
  await ask(field, "dropFocus");
  await settled(page);
  if (["picker", "suggesting"].includes(kind) && (await remains(field)) && !(await ask(field, "holds", text))) {
    if (kind === "suggesting" || (await ask(field, "isCombobox"))) return choose(target, [text]);
    await field.fill(text);
    await ask(field, "withholdKey");
    await field.press("Enter");
    await settled(page);
    expect(await ask(field, "holds", text), `Whether the field kept ${text}`).toBe(true);
  }
  if (["picker", "sections"].includes(kind)) await closeList(page, field);
}

async function upload(target: Locator, files: string[]) {
  const [chooser] = await Promise.all([target.page().waitForEvent("filechooser"), target.click()]);
  await chooser.setFiles(files);
}

/** In any frame. A text does not begin inside a word, nor end inside a number: "Unpaid" does not say "Paid". */
async function expectText(page: Page, text: string, shown: boolean, timeout = 5000) {
  const says = async () => {
    for (const frame of page.frames())
      for (const each of await frame.getByText(text).filter({ visible: true }).elementHandles())
        if (await ask(each, "standsWhole", text)) return true;
    return false;
  };
  await eventually(
    async () => (await says()) === shown,
    `The page ${shown ? "does not say" : "says"} ${text}`,
    timeout,
  );
}

async function expectTextIn(target: Locator, text: string, shown: boolean, timeout = 5000) {
  const failure = `The element ${shown ? "does not say" : "says"} ${text}`;
  await eventually(async () => (await ask(target, "elementSays", text)) === shown, failure, timeout);
}

async function expectTitle(page: Page, text: string, timeout = 5000) {
  await eventually(() => ask(page.locator(":root"), "titleSays", text), `The title does not say ${text}`, timeout);
}

/** It looks at least once, however short the time. */
async function eventually(holds: () => Promise<boolean>, failure: string, timeout: number) {
  for (const until = Date.now() + timeout; ; await new Promise((resolve) => setTimeout(resolve, 25))) {
    const outcome = await holds().catch((error: Error) => error); // The page may be between two documents.
    if (outcome === true) return;
    if (Date.now() > until) throw new Error(failure, { cause: outcome || undefined });
  }
}

/** The groups of a pattern in the url, the title or the text. With `alone`, it must match in only a single way. */
async function learn(source: Locator, kind: string, pattern: string, alone: boolean, timeout = 5000) {
  const [page, until] = [source.page(), Date.now() + timeout];
  for (;;) {
    const text = kind === "url" ? page.url() : await (kind === "title" ? page.title() : source.innerText());
    const ways = [...text.matchAll(new RegExp(pattern, "gi"))].map((each) => each.slice(1));
    if (alone && new Set(ways.map(String)).size > 1) throw new Error(`Several texts are like ${pattern}.`);
    if (ways.length) return ways[0];
    if (Date.now() > until) throw new Error(`Nothing in the ${kind} is like ${pattern}.`);
    await page.waitForTimeout(25);
  }
}

async function readFields(source: Locator, plan: string): Promise<string> {
  return JSON.stringify(await ask(source, "fieldsIn", plan));
}

async function readTables(source: Locator): Promise<string> {
  return JSON.stringify(await ask(source, "tablesIn"));
}

async function readLinks(source: Locator): Promise<string> {
  return JSON.stringify(await ask(source, "linksIn"));
}

async function newestPopup(known: Page[]): Promise<Page> {
  const context = known[0].context();
  return (
    context
      .pages()
      .filter((page) => !known.includes(page))
      .pop() ?? context.waitForEvent("page")
  );
}

/** Each dialog takes the next answer: true accepts, false dismisses, and text answers a prompt. */
function answerDialogs(page: Page, answers: (boolean | string)[]) {
  page.context().on("dialog", (dialog) => {
    const answer = answers.shift() ?? false;
    return answer === false ? dialog.dismiss() : dialog.accept(answer === true ? dialog.defaultValue() : answer);
  });
  return answers;
}

/** Drops the answer to an optional dialog that did not come. */
function keepLast(answers: (boolean | string)[], count: number) {
  answers.splice(0, answers.length - count);
}

const DEVTOOLS = new Map<Page, any>();

/** Playwright cannot change an open page's device, place or network, so this asks Chromium itself. */
async function emulate(page: Page, commands: string[][]) {
  if (!DEVTOOLS.has(page)) {
    DEVTOOLS.set(page, await page.context().newCDPSession(page));
    await DEVTOOLS.get(page).send("Network.enable");
  }
  for (const [method, params] of commands) {
    if (method.includes("Geolocation")) await page.context().grantPermissions(["geolocation"]);
    await DEVTOOLS.get(page).send(method, JSON.parse(params));
  }
}

/** In place of the earlier ones. Of several that match a request, the last counts. */
async function mock(page: Page, mocks: Record<string, any>[]) {
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await page.route("**/*", async (route, sent) => {
    const found = mocks.findLast(
      (each) => each.times && ["", sent.method()].includes(each.method) && RegExp(each.url).test(sent.url()),
    );
    if (!found) return route.fallback();
    found.times--;
    await page.waitForTimeout(found.ms);
    if (!found.status) return found.abort ? route.abort() : route.fallback();
    const byStart: Record<string, string> = { "{": "application/json", "[": "application/json", "<": "text/html" };
    const byUse: Record<string, string> = { script: "text/javascript", stylesheet: "text/css" };
    const kind = byUse[sent.resourceType()] ?? byStart[found.body.trimStart()[0]] ?? "text/plain";
    await route.fulfill({ status: found.status, body: found.body, contentType: `${kind}; charset=utf-8` });
  });
}
