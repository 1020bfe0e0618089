"""A test for pytest-playwright."""

import re

from surefoot.recipes.export.dialect import Code, Dialect, Value, environment_name

_IMPORTS = {
    "collections.abc": ("Callable", "Sequence"),
    "typing": ("Any",),
    "urllib.parse": ("quote", "quote_plus", "urlsplit"),
}
_PLAYWRIGHT = (
    "Dialog",
    "ElementHandle",
    "Error",
    "Frame",
    "FrameLocator",
    "Locator",
    "Page",
    "Request",
    "Response",
    "expect",
)
_FIXTURE = """@pytest.fixture
def browser_context_args(browser_context_args):
    return {**browser_context_args, "viewport": {"width": 1600, "height": 900}}"""


class Python(Dialect):
    quote = '"'
    helpers = "helpers.py"
    indent = "    "
    await_form = "{}"
    statement_form = "{}"
    number_form = "int({})"
    true_form = '({}).lower() != "false"'
    let_form = "{} = {}"
    given_form = "({}).strip()"
    long_string_form = 'r"""{}"""'
    comment_form = "# {}"

    def file(self, body: list[str]) -> str:
        variables = [f"    {self.string(name)}: {self._setting(name)}," for name in self.recipe.variables]
        name = "_".join(re.findall(r"[a-z0-9]+", self.title.lower())[:8]) or "recipe"
        fixtures = "page: Page, record_property" if self.recipe.outputs else "page: Page"
        blocks = [
            self._imports() + ("\n".join(["\n\nVARS = {", *variables, "}"]) if self.has_variables else ""),
            _FIXTURE,
            "\n".join([f"def test_{name}({fixtures}) -> None:", *self.indented(body)]),
            *self.used_helpers(),
        ]
        return "\n\n\n".join(blocks) + "\n"

    def _imports(self) -> str:
        needed = self.used | {"Page", "expect"} | set(re.findall(r"\w+", "\n".join(self.helper_sources())))
        lines = [f"import {module}" for module in ("json", "os", "re", "time") if module in needed]
        for module, offered in _IMPORTS.items():
            if names := [name for name in offered if name in needed]:
                lines.append(f"from {module} import {', '.join(names)}")
        playwright = f"from playwright.sync_api import {', '.join(name for name in _PLAYWRIGHT if name in needed)}"
        return "\n".join([*lines, "", "import pytest", playwright]).lstrip()

    def _setting(self, name: str) -> str:
        key, default = environment_name("RECIPE", name, self.recipe.variables), self.recipe.variables[name]
        self.used.add("os")
        return self.required(key) if default is None else self.call(Code("os.environ"), "get", key, default)

    def value(self, value: Value) -> Code:
        if isinstance(value, dict):
            return Code(f"{{{', '.join(f'{self.string(key)}: {self.value(each)}' for key, each in value.items())}}}")
        return super().value(value)

    def when(self, conditions: list[Code], lines: list[str]) -> list[str]:
        return [f"if {' and '.join(conditions)}:", *self.indented(lines)]

    def escape(self, character: str) -> str:
        return ascii(character)[1:-1]

    def call(self, receiver: Code | None, method: str, /, *arguments: Value, **options: Value) -> Code:
        given = [*map(self.value, arguments), *(f"{key}={self.value(each)}" for key, each in options.items())]
        return Code(f"{f'{receiver}.' if receiver else ''}{method}({', '.join(given)})")

    def attribute(self, receiver: Code, name: str) -> Code:
        return Code(f"{receiver}.{name}")

    def variable(self, name: str) -> Code:
        return Code(f"VARS[{self.string(name)}]")

    def required(self, environment_name: str) -> Code:
        self.used.add("os")
        return Code(f"os.environ[{self.string(environment_name)}]")

    def encoded(self, value: Code, *, in_query: bool) -> Code:
        return self.helper("quote_plus", value) if in_query else self.helper("quote", value, "@")

    def pattern(self, text: Code, *, before: str = "", after: str = "") -> Code:
        self.used.add("re")
        source = self.joined([before, Code(f"re.escape({text})"), after])
        return Code(f"re.compile({source})")

    def output(self, name: str, text: Code) -> str:
        return self.call(None, "record_property", name, text)
