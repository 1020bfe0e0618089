"""A spec for @playwright/test."""

import re

from surefoot.recipes.export.dialect import Code, Dialect, Value, environment_name

_NAMES = {"or_": "or", "and_": "and", "to_have_url": "toHaveURL", "inner_html": "innerHTML"}
_TYPES = ("ElementHandle", "Frame", "FrameLocator", "Locator", "Page")
_PATIENCE = 30_000
"""In ms, for an action. Playwright gives that to an action in Python, and to a whole test here."""
_PER_STEP = 5_000


def _camel(name: str) -> str:
    if name.startswith("not_to_"):
        return f"not.{_camel(name.removeprefix('not_'))}"
    return _NAMES.get(name) or re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def _is_plain(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII))


class TypeScript(Dialect):
    quote = "'"
    helpers = "helpers.ts"
    indent = "  "
    await_form = "await {}"
    statement_form = "{};"
    number_form = "Number({})"
    true_form = "({}).toLowerCase() !== 'false'"
    let_form = "const {} = {};"
    given_form = "({}).trim()"
    long_string_form = "String.raw`{}`"
    comment_form = "// {}"

    def file(self, body: list[str]) -> str:
        variables = [f"  {self._key(name)}: {self._setting(name)}," for name in self.recipe.variables]
        helpers = self.used_helpers()
        types = [f"type {name}" for name in _TYPES if re.search(rf"\b{name}\b", "".join(self.helper_sources()))]
        blocks = [
            f"import {{ {', '.join(['test', 'expect', *types])} }} from '@playwright/test';",
            f"test.use({{ viewport: {{ width: 1600, height: 900 }}, actionTimeout: {_PATIENCE} }});\n"
            f"test.describe.configure({{ timeout: {_PATIENCE + _PER_STEP * len(self.recipe.steps)} }});",
            "\n".join(["const vars: Record<string, string> = {", *variables, "};"]) if self.has_variables else "",
            "\n".join([f"test({self.string(self.title)}, async ({{ page }}) => {{", *self.indented(body), "});"]),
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

    def spelled(self, name: str) -> str:
        return _camel(name)

    def when(self, conditions: list[Code], lines: list[str]) -> list[str]:
        return [f"if ({' && '.join(conditions)}) {{", *self.indented(lines), "}"]

    def escape(self, character: str) -> str:
        return f"\\u{{{ord(character):x}}}"

    def call(self, receiver: Code | None, method: str, /, *arguments: Value, **options: Value) -> Code:
        given = ", ".join(map(self.value, [*arguments, *([options] if options else [])]))
        return Code(f"{f'{receiver}.' if receiver else ''}{_camel(method)}({given})")

    def attribute(self, receiver: Code, name: str) -> Code:
        return self.call(receiver, name)

    def variable(self, name: str) -> Code:
        return self._member("vars", name)

    def required(self, environment_name: str) -> Code:
        return self.helper("required", environment_name)

    def encoded(self, value: Code, *, in_query: bool) -> Code:
        return self.helper("form_encoded" if in_query else "path_encoded", value)

    def pattern(self, text: Code, *, before: str = "", after: str = "") -> Code:
        source = self.joined([before, self.helper("escaped", text), after])
        return Code(f"new RegExp({source})")

    def output(self, name: str, text: Code) -> str:
        return self.do(self.call(Code("test.info()"), "attach", name, body=text))
