"""What the two languages have in common. Methods and options go by their names in Playwright for Python.

Text from a recipe becomes code only through `Dialect.string`, and never goes into a comment or a name. That is all
that keeps a page's words from running as a program.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from surefoot.recipes.export import carried
from surefoot.recipes.format import Expect, Recipe, Target
from surefoot.recipes.variables import Variable, names_in, pieces

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Code(str):
    """Source code. Any other string is text, and gets quotes."""


Value = Code | str | bool | float | list["Value"] | dict[str, "Value"]


class Dialect(ABC):
    quote: ClassVar[str]
    indent: ClassVar[str]
    helpers: ClassVar[str]
    """The file in `carried` with functions for what Playwright has no one call for."""
    await_form: ClassVar[str]
    statement_form: ClassVar[str]
    number_form: ClassVar[str]
    true_form: ClassVar[str]
    let_form: ClassVar[str]
    given_form: ClassVar[str]
    long_string_form: ClassVar[str]
    comment_form: ClassVar[str]

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.used: set[str] = set()

    @abstractmethod
    def file(self, body: list[str]) -> str: ...

    @abstractmethod
    def call(self, receiver: Code | None, method: str, /, *arguments: Value, **options: Value) -> Code: ...

    @abstractmethod
    def attribute(self, receiver: Code, name: str) -> Code:
        """What is a property in Python and a method in TypeScript."""

    def awaited(self, call: Code) -> Code:
        return Code(self.await_form.format(call))

    def statement(self, expression: Code) -> str:
        return self.statement_form.format(expression)

    def number(self, text: Code) -> Code:
        return Code(self.number_form.format(text))

    def is_true(self, text: Code) -> Code:
        return Code(self.true_form.format(text))

    def let(self, name: str, value: Code) -> str:
        return self.let_form.format(name, value)

    def assign(self, names: list[str], values: Code) -> str:
        """Gives each of some variables its own of a list of values."""
        return self.statement(Code(f"[{', '.join(map(self.variable, names))}] = {values}"))

    @abstractmethod
    def when(self, conditions: list[Code], lines: list[str]) -> list[str]: ...

    def is_given(self, text: Code) -> Code:
        return Code(self.given_form.format(text))

    def long_string(self, ours: str) -> str:
        return self.long_string_form.format(ours)

    def comment(self, ours: str) -> str:
        return self.comment_form.format(ours)

    @abstractmethod
    def variable(self, name: str) -> Code: ...

    @abstractmethod
    def required(self, environment_name: str) -> Code: ...

    @abstractmethod
    def encoded(self, value: Code, *, in_query: bool) -> Code: ...

    @abstractmethod
    def pattern(self, text: Code, *, before: str = "", after: str = "") -> Code:
        """A regular expression for `text` as it stands, between two pieces of pattern."""

    @abstractmethod
    def output(self, name: str, text: Code) -> str: ...

    def do(self, call: Code) -> str:
        return self.statement(self.awaited(call))

    def helper(self, name: str, /, *arguments: Value) -> Code:
        self.used.add(name)
        return self.call(None, name, *arguments)

    def used_helpers(self) -> list[str]:
        """With the page script, if they need it, as the last."""
        sources = self.helper_sources()
        script = f"PAGE_SCRIPT = {self.long_string(carried.page_script(sources))}"
        sources.sort(key=lambda source: 'PAGE_SCRIPT = ""' in source)
        return [source.replace('PAGE_SCRIPT = ""', script) for source in sources]

    def helper_sources(self) -> list[str]:
        return carried.definitions(self.helpers, map(self.spelled, self.used))

    def spelled(self, name: str) -> str:
        return name

    def resolved(self, call: Code) -> Code:
        """What a call gives, in a form whose own methods can be called."""
        return call if (awaited := self.awaited(call)) == call else Code(f"({awaited})")

    def indented(self, lines: Iterable[str]) -> list[str]:
        return [self.indent + line for line in lines]

    @property
    def has_variables(self) -> bool:
        return bool(self.recipe.variables) or any(
            isinstance(step, Expect) and step.learns for step in self.recipe.steps
        )

    def string(self, text: str) -> Code:
        """What cannot be seen is escaped too, so that the code reads as it runs."""
        quote = next((each for each in (self.quote, "'", '"') if each not in text), self.quote)
        escapes = _ESCAPES | {quote: f"\\{quote}"}
        inner = "".join(escapes.get(each) or (each if each.isprintable() else self.escape(each)) for each in text)
        return Code(quote + inner + quote)

    @abstractmethod
    def escape(self, character: str) -> str: ...

    def text(self, template: str, *, url: bool = False) -> Code:
        """A template as an expression. In a `url`, values are encoded as replay encodes them."""
        parts: list[Value] = []
        in_query = False
        for piece in pieces(template):
            if isinstance(piece, Variable):
                value = self.variable(piece.name)
                parts.append(self.encoded(value, in_query=in_query) if url and parts else value)
            else:
                in_query |= "?" in piece
                parts.append(f"{parts.pop()}{piece}" if parts and not isinstance(parts[-1], Code) else piece)
        return self.joined(parts)

    def joined(self, parts: Iterable[Value]) -> Code:
        return Code(" + ".join(self.value(part) for part in parts if part) or self.string(""))

    def value(self, value: Value) -> Code:
        if isinstance(value, Code):
            return value
        if isinstance(value, str):
            return self.string(value)
        if isinstance(value, list):
            return Code(f"[{', '.join(map(self.value, value))}]")
        return Code(repr(value))

    @property
    def title(self) -> str:
        """Failing a description, the last button that it clicks says best what it does."""
        clicked = [step.target for step in self.recipe.steps if step.op == "click" and not step.once]
        names = [aim.name for aim in clicked if isinstance(aim, Target) and aim.role == "button"]
        return self.recipe.description or next((name for name in names[::-1] if name and not names_in(name)), "recipe")


def environment_name(prefix: str, name: str, among: Iterable[str]) -> str:
    """In capitals, unless that would make two names one."""

    def usual(each: str) -> str:
        return re.sub(r"\W", "_", each).upper()

    return f"{prefix}_{usual(name) if sum(usual(each) == usual(name) for each in among) == 1 else name}"
