"""A test for pytest-playwright."""

import re

from surefoot.recipes.export.dialect import Code, Dialect, Value, environment_name

_HELPERS = {
    "in_row": r'''
def in_row(scope, cells, control):
    """The control in the smallest row or card that also says each of `cells`."""
    row = scope.locator("*", has=control, has_not=scope.locator("tr, [role=row], article", has=control))
    for cell in cells:
        own = f":text-is({json.dumps(cell, ensure_ascii=False)})"
        whole = scope.get_by_text(cell, exact=True).or_(scope.locator(f":scope{own}, {own}"))
        numbered = scope.get_by_text(re.compile(rf"(?<!\w){re.escape(cell)}(?![\w-]|[.,]\d)"))
        row = row.filter(has=whole.or_(numbered) if re.search(r"\D.*\d$", cell) else whole)
    return row.filter(has_not=row).locator(control)''',
    "under": r'''
def under(scope, section, control):
    """The control whose nearest heading, or whose labelled region, is `section`."""
    kinds = " or ".join(f"self::{tag}" for tag in "h1 h2 h3 h4 h5 h6 legend caption".split())
    heading = scope.locator(f"xpath=preceding::*[{kinds} or @role='heading'][1]")
    headed = control.filter(has=heading.filter(has_text=re.compile(rf"^\s*{re.escape(section)}\s*$")))
    return headed.or_(scope.get_by_label(section, exact=True).locator(control))''',
    "chosen_option": '''
def chosen_option(select, wanted):
    """The chosen option, if `wanted` is its label or its value."""
    by_value = select.locator(f"option[value={json.dumps(wanted, ensure_ascii=False)}]")
    return select.locator("option:checked").and_(select.get_by_text(wanted, exact=True).or_(by_value))''',
    "frame_at": '''
def frame_at(page, path):
    """A frame that has no name is known by its address, which need not be its src."""
    until = time.monotonic() + 5
    while True:
        frames = [each for each in page.frames if each.parent_frame and urlsplit(each.url).path.endswith(path)]
        if len(frames) == 1:
            return frames[0]
        assert time.monotonic() < until, f"There are {len(frames)} frames at {path}."
        page.wait_for_timeout(25)''',
    "expect_text_in_frames": """
def expect_text_in_frames(page, text, shown, timeout=5000):
    until = time.monotonic() + timeout / 1000
    while any(frame.get_by_text(text).filter(visible=True).count() for frame in page.frames) != shown:
        assert time.monotonic() < until, f"The page {'does not say' if shown else 'says'} {text!r}."
        page.wait_for_timeout(25)""",
    "newest_popup": """
def newest_popup(known):
    context = known[0].context
    popups = [page for page in context.pages if page not in known]
    return popups[-1] if popups else context.wait_for_event("page")""",
    "answer_dialogs": '''
def answer_dialogs(page, answers):
    """Each dialog takes the next answer: True accepts, False dismisses, and text answers a prompt."""

    def on_dialog(dialog):
        answer = answers.pop(0) if answers else False
        if answer is False:
            dialog.dismiss()
        else:
            dialog.accept(dialog.default_value if answer is True else answer)

    page.context.on("dialog", on_dialog)''',
    "watch_requests": '''
def watch_requests(page):
    """Gives a function that waits for requests in flight, for where there is no check to wait for."""
    pending = set()
    page.context.on("request", lambda request: pending.add(request))
    page.context.on("requestfinished", lambda request: pending.discard(request))
    page.context.on("requestfailed", lambda request: pending.discard(request))

    def settled():
        until, quiet = time.monotonic() + 5, 0
        while quiet < 2 and time.monotonic() < until and page.context.pages:
            page.context.pages[0].wait_for_timeout(25)
            quiet = 0 if pending else quiet + 1

    return settled''',
}
_FIXTURE = """@pytest.fixture
def browser_context_args(browser_context_args):
    return {**browser_context_args, "viewport": {"width": 1600, "height": 900}}"""


class Python(Dialect):
    quote = '"'
    helpers = _HELPERS

    def file(self, body: list[str]) -> str:
        variables = [f"    {self.string(name)}: {self._setting(name)}," for name in self.recipe.variables]
        name = "_".join(re.findall(r"[a-z0-9]+", self.title.lower())[:8]) or "recipe"
        fixtures = "page: Page, record_property" if self.recipe.outputs else "page: Page"
        blocks = [
            self._imports() + ("\n".join(["\n\nVARS = {", *variables, "}"]) if variables else ""),
            _FIXTURE,
            "\n".join([f"def test_{name}({fixtures}) -> None:", *(f"    {line}" for line in body)]),
            *self.used_helpers(),
        ]
        return "\n\n\n".join(blocks) + "\n"

    def _imports(self) -> str:
        needed = self.used | set(re.findall(r"\b(\w+)[.(]", "".join(self.used_helpers())))
        lines = [f"import {module}" for module in ("json", "os", "re", "time") if module in needed]
        if names := [name for name in ("quote", "quote_plus", "urlsplit") if name in needed]:
            lines.append(f"from urllib.parse import {', '.join(names)}")
        return "\n".join([*lines, "", "import pytest", "from playwright.sync_api import Page, expect"]).lstrip()

    def _setting(self, name: str) -> str:
        key, default = environment_name("RECIPE", name, self.recipe.variables), self.recipe.variables[name]
        self.used.add("os")
        return self.required(key) if default is None else self.call(Code("os.environ"), "get", key, default)

    def escape(self, character: str) -> str:
        return ascii(character)[1:-1]

    def call(self, receiver: Code | None, method: str, /, *arguments: Value, **options: Value) -> Code:
        given = [*map(self.value, arguments), *(f"{key}={self.value(each)}" for key, each in options.items())]
        return Code(f"{f'{receiver}.' if receiver else ''}{method}({', '.join(given)})")

    def attribute(self, receiver: Code, name: str) -> Code:
        return Code(f"{receiver}.{name}")

    def awaited(self, call: Code) -> Code:
        return call

    def statement(self, expression: Code) -> str:
        return expression

    def number(self, text: Code) -> Code:
        return Code(f"int({text})")

    def is_true(self, text: Code) -> Code:
        return Code(f'({text}).lower() != "false"')

    def let(self, name: str, value: Code) -> str:
        return f"{name} = {value}"

    def comment(self, ours: str) -> str:
        return f"# {ours}"

    def variable(self, name: str) -> Code:
        return Code(f"VARS[{self.string(name)}]")

    def required(self, environment_name: str) -> Code:
        self.used.add("os")
        return Code(f"os.environ[{self.string(environment_name)}]")

    def encoded(self, value: Code, *, in_query: bool) -> Code:
        return self.helper("quote_plus", value) if in_query else self.helper("quote", value, "@")

    def pattern(self, text: Code, *, before: str = "", after: str = "", any_case: bool = False) -> Code:
        self.used.add("re")
        source = self.joined([before, Code(f"re.escape({text})"), after])
        return Code(f"re.compile({source}, re.IGNORECASE)" if any_case else f"re.compile({source})")

    def output(self, name: str, text: Code) -> str:
        return self.call(None, "record_property", name, text)
