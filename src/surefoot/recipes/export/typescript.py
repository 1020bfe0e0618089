"""A spec for @playwright/test."""

import re

from surefoot.recipes.export.dialect import Code, Dialect, Value, environment_name

_HELPERS = {
    "required": """
function required(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(`Set the environment variable ${name}.`);
  return value;
}""",
    "escaped": r"""
function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}""",
    "form_encoded": """
function formEncoded(value: string): string {
  return new URLSearchParams({ value }).toString().slice('value='.length);
}""",
    "path_encoded": """
function pathEncoded(value: string): string {
  return encodeURIComponent(value).replace(/%40/g, '@');
}""",
    "in_row": r"""
/** The control in the smallest row or card that also says each of `cells`. */
function inRow(scope: Page | Frame | FrameLocator, cells: string[], control: Locator): Locator {
  let row = scope.locator('*', { has: control, hasNot: scope.locator('tr, [role=row], article', { has: control }) });
  for (const cell of cells) {
    const own = `:text-is(${JSON.stringify(cell)})`;
    const whole = scope.getByText(cell, { exact: true }).or(scope.locator(`:scope${own}, ${own}`));
    const numbered = scope.getByText(new RegExp(`(?<!\\w)${escaped(cell)}(?![\\w-]|[.,]\\d)`));
    row = row.filter({ has: /\D.*\d$/.test(cell) ? whole.or(numbered) : whole });
  }
  return row.filter({ hasNot: row }).locator(control);
}""",
    "under": r"""
/** The control whose nearest heading, or whose labelled region, is `section`. */
function under(scope: Page | Frame | FrameLocator, section: string, control: Locator): Locator {
  const kinds = 'h1 h2 h3 h4 h5 h6 legend caption'.split(' ').map((tag) => `self::${tag}`).join(' or ');
  const heading = scope.locator(`xpath=preceding::*[${kinds} or @role="heading"][1]`);
  const headed = control.filter({ has: heading.filter({ hasText: new RegExp(`^\\s*${escaped(section)}\\s*$`) }) });
  return headed.or(scope.getByLabel(section, { exact: true }).locator(control));
}""",
    "chosen_option": """
/** The chosen option, if `wanted` is its label or its value. */
function chosenOption(select: Locator, wanted: string): Locator {
  const byValue = select.locator(`option[value=${JSON.stringify(wanted)}]`);
  return select.locator('option:checked').and(select.getByText(wanted, { exact: true }).or(byValue));
}""",
    "frame_at": """
/** A frame that has no name is known by its address, which need not be its src. */
async function frameAt(page: Page, path: string): Promise<Frame> {
  const isThere = (frame: Frame) => frame.parentFrame() && frame.url().split(/[?#]/)[0].endsWith(path);
  const matching = () => page.frames().filter(isThere);
  await expect.poll(() => matching().length, { message: `Frames at ${path}`, intervals: [25] }).toBe(1);
  return matching()[0];
}""",
    "expect_text_in_frames": """
async function expectTextInFrames(page: Page, text: string, shown: boolean, timeout = 5000) {
  await expect(async () => {
    const counts = page.frames().map((frame) => frame.getByText(text).filter({ visible: true }).count());
    expect((await Promise.all(counts)).some(Boolean), `Whether the page says ${text}`).toBe(shown);
  }).toPass({ timeout, intervals: [25] });
}""",
    "newest_popup": """
async function newestPopup(known: Page[]): Promise<Page> {
  const context = known[0].context();
  return context.pages().filter((page) => !known.includes(page)).pop() ?? context.waitForEvent('page');
}""",
    "answer_dialogs": """
/** Each dialog takes the next answer: true accepts, false dismisses, and text answers a prompt. */
function answerDialogs(page: Page, answers: (boolean | string)[]) {
  page.context().on('dialog', (dialog) => {
    const answer = answers.shift() ?? false;
    return answer === false ? dialog.dismiss() : dialog.accept(answer === true ? dialog.defaultValue() : answer);
  });
}""",
    "watch_requests": """
/** Gives a function that waits for requests in flight, for where there is no check to wait for. */
function watchRequests(page: Page): () => Promise<void> {
  const pending = new Set();
  page.context().on('request', (request) => pending.add(request));
  page.context().on('requestfinished', (request) => pending.delete(request));
  page.context().on('requestfailed', (request) => pending.delete(request));
  return async () => {
    const until = Date.now() + 5000;
    for (let quiet = 0; quiet < 2 && Date.now() < until; quiet = pending.size ? 0 : quiet + 1) {
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
  };
}""",
}
_NAMES = {"or_": "or", "and_": "and", "to_have_url": "toHaveURL"}
_TYPES = ("Frame", "FrameLocator", "Locator", "Page")


def _camel(name: str) -> str:
    if name.startswith("not_to_"):
        return f"not.{_camel(name.removeprefix('not_'))}"
    return _NAMES.get(name) or re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def _is_plain(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII))


class TypeScript(Dialect):
    quote = "'"
    helpers = _HELPERS

    def file(self, body: list[str]) -> str:
        variables = [f"  {self._key(name)}: {self._setting(name)}," for name in self.recipe.variables]
        if self.used & {"in_row", "under"}:
            self.used.add("escaped")
        helpers = self.used_helpers()
        types = [f"type {name}" for name in _TYPES if re.search(rf"\b{name}\b", "".join(helpers))]
        blocks = [
            f"import {{ {', '.join(['test', 'expect', *types])} }} from '@playwright/test';",
            "test.use({ viewport: { width: 1600, height: 900 } });",
            "\n".join(["const vars = {", *variables, "};"]) if variables else "",
            "\n".join([f"test({self.string(self.title)}, async ({{ page }}) => {{", *(f"  {x}" for x in body), "});"]),
            *helpers,
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _setting(self, name: str) -> str:
        key, default = environment_name("RECIPE", name, self.recipe.variables), self.recipe.variables[name]
        if default is None:
            return self.required(key)
        return f"{self._member('process.env', key)} ?? {self.string(default)}"

    def _key(self, name: str) -> str:
        return name if _is_plain(name) else f"[{self.string(name)}]"

    def _member(self, owner: str, name: str) -> Code:
        return Code(f"{owner}{'.' if _is_plain(name) else ''}{self._key(name)}")

    def value(self, value: Value) -> Code:
        if isinstance(value, dict):
            return Code(f"{{ {', '.join(f'{_camel(key)}: {self.value(each)}' for key, each in value.items())} }}")
        return Code(str(value).lower()) if isinstance(value, bool) else super().value(value)

    def escape(self, character: str) -> str:
        return f"\\u{{{ord(character):x}}}"

    def call(self, receiver: Code | None, method: str, /, *arguments: Value, **options: Value) -> Code:
        given = ", ".join(map(self.value, [*arguments, *([options] if options else [])]))
        return Code(f"{f'{receiver}.' if receiver else ''}{_camel(method)}({given})")

    def attribute(self, receiver: Code, name: str) -> Code:
        return self.call(receiver, name)

    def awaited(self, call: Code) -> Code:
        return Code(f"await {call}")

    def statement(self, expression: Code) -> str:
        return f"{expression};"

    def number(self, text: Code) -> Code:
        return Code(f"Number({text})")

    def is_true(self, text: Code) -> Code:
        return Code(f"({text}).toLowerCase() !== 'false'")

    def let(self, name: str, value: Code) -> str:
        return f"const {name} = {value};"

    def comment(self, ours: str) -> str:
        return f"// {ours}"

    def variable(self, name: str) -> Code:
        return self._member("vars", name)

    def required(self, environment_name: str) -> Code:
        return self.helper("required", environment_name)

    def encoded(self, value: Code, *, in_query: bool) -> Code:
        return self.helper("form_encoded" if in_query else "path_encoded", value)

    def pattern(self, text: Code, *, before: str = "", after: str = "", any_case: bool = False) -> Code:
        source = self.joined([before, self.helper("escaped", text), after])
        return Code(f"new RegExp({source}, 'i')" if any_case else f"new RegExp({source})")

    def output(self, name: str, text: Code) -> str:
        return self.do(self.call(Code("test.info()"), "attach", name, body=self.awaited(text)))
