"""The recipe file. The descriptions here are published in its JSON schema."""

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from surefoot.engine.values.conditions import conditions
from surefoot.engine.values.mocks import Mock
from surefoot.engine.values.ops import OPS
from surefoot.engine.values.quoting import clip, quote
from surefoot.engine.values.steps import Check, OpName, Step, as_ref
from surefoot.errors import InputError
from surefoot.recipes.variables import NAME, names_in, render, render_url
from surefoot.settings.pydantic_quirks import own_words
from surefoot.storage import read_json, write_atomic

VERSION = 1

Name = Annotated[str, StringConstraints(pattern=f"^{NAME}$")]
Rewrite = Callable[[str], str]


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )


class FrameMark(_Part):
    """One frame on the way down to a target."""

    name: str = ""
    path: str = Field("", description="The path of its address")


class Target(_Part):
    """An element: its locators, strongest first, and then where it stood."""

    role: str = Field("text", description='As in the view; "text" for what is no control')
    name: str = Field("", description="Empty for an element that is read, since its text may differ")
    test_id: str = ""
    label: str = ""
    field: str = Field("", description="Its name attribute")
    id: str = Field("", description="Left out when it looks generated")
    id_tail: str = Field("", description="The stable end of a generated id")
    css: str = Field("", description="The selector that it was recorded by, if any")

    frame: tuple[FrameMark, ...] = Field((), description="Outermost first")
    row: tuple[str, ...] = Field((), description="Whole cells that its row or card must have")
    cells: tuple[str, ...] = Field((), description="All that its row said")
    columns: tuple[tuple[str, str], ...] = Field(
        (), description="Those texts of row that must be whole, each after the name of its column"
    )
    key: str = Field("", description="The key attributes of its row")
    section: str = Field("", description="The heading, legend or caption that it stood under")
    before: str = Field("", description="The name of the control before it")
    after: str = Field("", description="The name of the control after it")
    unique: bool = Field(True, description="False when only its surroundings set it apart from another of its name")
    twins: int = Field(0, ge=0, description="How many of those others stood in the same section")
    nth: int = Field(0, ge=0, description="How many of those twins came before it")
    shared: tuple[str, ...] = Field((), description="The locators that those others had too")

    tag: str = ""
    type: str = ""
    choice: str = Field("", description="The value attribute of a button, checkbox or radio button")
    placeholder: str = ""
    href: str = ""
    form: str = Field("", description="The method and path of its form, with 0 for each segment that has a digit")
    sends: tuple[str, ...] = Field((), description="The first fields of the form that it submits")
    only_submit: bool = Field(False, description="Whether no other button that was shown submits its form")
    opens: bool = Field(False, description="Whether it says that it opens a menu or a panel")
    classes: str = ""
    path: str = Field("", description="A selector by position, for an element that has no name")
    test_attribute: str = "data-testid"
    drawn: bool = Field(False, description="Whether its role or its state is told only by how it is drawn")
    accessible: bool = Field(True, description="Whether role and name come from markup, and not from looks")

    @model_validator(mode="after")
    def _findable(self) -> Self:
        if not any((self.name, self.test_id, self.label, self.field, self.id, self.id_tail, self.css, self.path)):
            raise ValueError("a target needs a name or another locator")
        return self

    def rewritten(self, rewrite: Rewrite) -> Self:
        """A copy with each of its templates put through `rewrite`."""
        texts = {key: rewrite(getattr(self, key)) for key in ("name", "label", "css", "section")}
        columns = tuple((column, rewrite(text)) for column, text in self.columns)
        return self.model_copy(update=texts | {"row": tuple(map(rewrite, self.row)), "columns": columns})


Aim = Annotated[Target | str, Field(description="A recorded target, or a name or css=… as in browser_act")]


def _aim(aim: Target | str | None, rewrite: Rewrite) -> Target | str | None:
    return aim.rewritten(rewrite) if isinstance(aim, Target) else aim and rewrite(aim)


def _stand_in(aim: Target | str | None) -> str | None:
    if isinstance(aim, str) and as_ref(aim):
        raise ValueError(f"{aim} is a ref, which means nothing in a later run. Give a name")
    return "target" if isinstance(aim, Target) else aim


class _Step(_Part):
    op: str
    tab: int = Field(1, ge=1, description="Tabs count from 1 as they are first used. One not navigated is a popup")
    optional: bool = Field(False, description="Skipped if its target does not come")
    once: bool = Field(False, description="Over rows, done once by each worker, which then keeps its logins")
    size: Annotated[str, StringConstraints(pattern=r"^\d{3,5}x\d{3,5}$")] | None = Field(
        None, description="The tab's size from this step on, as 375x667"
    )
    media: str | None = Field(None, description='The tab\'s media from this step on, as "dark print"')
    emulate: tuple[str, ...] | None = Field(None, description='What the tab emulates from this step on, as ["offline"]')
    mocks: tuple[Mock, ...] | None = Field(None, description="The tab's mocks from this step on")

    @field_validator("emulate")
    @classmethod
    def _can_be_emulated(cls, wordings: tuple[str, ...] | None) -> tuple[str, ...] | None:
        _as_value_error(lambda: conditions(wordings or ()))
        return wordings


class Navigate(_Step):
    op: Literal["navigate"]
    url: str | None = None
    go: Literal["back", "forward", "reload"] | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if bool(self.url) == bool(self.go):
            raise ValueError("navigate needs either url or go")
        return self

    def rewritten(self, rewrite: Rewrite, rewrite_url: Rewrite) -> Self:
        return self.model_copy(update={"url": self.url and rewrite_url(self.url)})


class Act(_Step):
    """A step of browser_act."""

    op: OpName
    text: str | None = None
    options: tuple[str, ...] = ()
    secret: str | None = Field(None, description="An alias in the secrets file")
    files: tuple[str, ...] = ()
    x: float | None = None
    y: float | None = None
    button: Literal["left", "right", "middle"] = "left"
    count: int = 1
    modifiers: tuple[str, ...] = ()
    accept: bool | None = None
    ms: int | None = None
    target: Aim | None = None
    role: str | None = Field(None, description="Narrows a target that is a name")
    row: str | dict[str, str] | None = Field(None, description="The text, or some columns, of the row that holds it")
    within: str | None = Field(None, description="The heading, form or css=… that holds it")
    to: Aim | None = None
    repeatable: bool = Field(False, description="Its writes do no harm when sent again, so they make no row uncertain")
    skip_empty: bool = Field(False, description="Skipped if its variable is empty, so that the field is left alone")
    answer: Literal["write", "redirect", "refusal"] | None = Field(
        None, description="What came of it when it was recorded: a write, a form that was redirected, or a refusal"
    )

    @model_validator(mode="after")
    def _complete(self) -> Self:
        # What a variable will make of a key or a direction is judged when it has a value.
        open_ended = OPS[self.op].coded_text and names_in(self.text or "")
        if not open_ended:
            _as_value_error(lambda: self.step(_stand_in(self.target), _stand_in(self.to)))
        return self

    def step(self, target: str | None, to: str | None) -> Step:
        """The engine's step, given what the targets have turned out to be."""
        given = self.model_dump(include=Step.model_fields.keys() - {"target", "to"}, exclude_defaults=True)
        return Step.parse(given | {"target": target, "to": to})

    def rewritten(self, rewrite: Rewrite, rewrite_url: Rewrite) -> Self:
        lists = {key: tuple(map(rewrite, getattr(self, key))) for key in ("options", "files")}
        aims: dict[str, Any] = {
            "target": _aim(self.target, rewrite),
            "to": _aim(self.to, rewrite),
            "within": _aim(self.within, rewrite),
        }
        row = self.row
        aims["row"] = {key: rewrite(text) for key, text in row.items()} if isinstance(row, dict) else _aim(row, rewrite)
        return self.model_copy(update={"text": self.text and rewrite(self.text)} | lists | aims)


class Expect(_Step):
    """A check of browser_verify."""

    op: Literal["expect"]
    kind: Literal["url", "title", "text", "no_text", "value", "checked", "visible", "hidden", "count"]
    value: str | None = None
    ms: int | None = Field(None, ge=0, description="How long to wait for it, in place of the check time-out")
    target: Aim | None = None
    learns: dict[Name, str] = Field(
        {},
        description="Variables in value that differ from run to run, such as a new record's number, each with an "
        "example. They match what looks alike. Later steps may use them, and they are outputs unless they begin with _",
    )

    @model_validator(mode="before")
    @classmethod
    def _take_booleans(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("value"), bool):
            return given | {"value": json.dumps(given["value"])}
        return given

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.learns and (
            self.kind not in ("url", "title", "text") or self.learns.keys() - set(names_in(self.value or ""))
        ):
            raise ValueError("only a url, title or text check learns, and only the variables in its value")
        if not names_in(self.value or ""):
            _as_value_error(lambda: self.check(_stand_in(self.target)))
        return self

    def check(self, target: str | None) -> Check:
        return Check.parse({"kind": self.kind, "target": target, "value": self.value})

    def rewritten(self, rewrite: Rewrite, rewrite_url: Rewrite) -> Self:
        value = self.value and (rewrite_url if self.kind == "url" else rewrite)(self.value)
        return self.model_copy(update={"value": value, "target": _aim(self.target, rewrite)})


class Read(_Step):
    """A browser_read, whose result is a named output."""

    op: Literal["read"]
    output: Name
    format: str = "markdown"
    query: str | None = None
    fields: Any = None
    recorded: Any = Field(None, description="What it gave when it was recorded")
    target: Aim | None = None

    def rewritten(self, rewrite: Rewrite, rewrite_url: Rewrite) -> Self:
        query = self.query and rewrite(self.query)
        return self.model_copy(update={"query": query, "target": _aim(self.target, rewrite)})


RecipeStep = Annotated[Navigate | Act | Expect | Read, Field(discriminator="op")]


class Recipe(_Part):
    """Steps that were done once in a browser, and can be done again with no model."""

    schema_: str | None = Field(None, alias="$schema")
    version: Literal[1]
    description: str = ""
    variables: dict[Name, str | None] = Field({}, description="Each with its default, or null if it must be given")
    steps: tuple[RecipeStep, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        first = self.steps[0]
        if not (isinstance(first, Navigate) and first.url and first.tab == 1):
            raise ValueError("the first step must navigate to a url")
        known = set(self.variables)
        for number, step in enumerate(self.steps, 1):
            known |= getattr(step, "learns", {}).keys()
            if unknown := [name for name in variables_of(step) if name not in known]:
                raise ValueError(f"step {number} uses the variable {unknown[0]}, which is not under variables")
        outputs = self.outputs
        if twice := [name for name in outputs if outputs.count(name) > 1]:
            raise ValueError(f"two steps have the output {twice[0]}")
        return self

    @property
    def outputs(self) -> list[str]:
        learned = (name for step in self.steps for name in getattr(step, "learns", ()) if not name.startswith("_"))
        return [*(step.output for step in self.steps if isinstance(step, Read)), *learned]

    @property
    def secrets(self) -> list[str]:
        """The aliases that it needs."""
        return list(dict.fromkeys(step.secret for step in self.steps if isinstance(step, Act) and step.secret))

    def values(self, given: Mapping[str, str]) -> dict[str, str]:
        """A value for every variable: the given one, or else its default."""
        if unknown := [name for name in given if name not in self.variables]:
            known = f"It has: {', '.join(self.variables)}." if self.variables else "It has none."
            raise InputError("unknown_variable", f"The recipe has no variable {unknown[0][:40]!r}. {known}")
        values = {name: given.get(name, default) for name, default in self.variables.items()}
        if missing := [name for name, value in values.items() if value is None]:
            raise InputError("missing_variable", f"Give a value for: {', '.join(missing)}.", names=missing)
        return {name: str(value) for name, value in values.items()}

    @classmethod
    def load(cls, path: Path | str) -> Self:
        return cls.parse(read_json(Path(path), "recipe"), f"The recipe {path}")

    @classmethod
    def parse(cls, given: Any, what: str = "The recipe") -> Self:
        if not isinstance(given, dict) or "steps" not in given:
            raise InputError("recipe_invalid", f'{what} is not a recipe: it needs "version" and "steps".')
        if isinstance(version := given.get("version"), int) and version > VERSION:
            raise InputError("recipe_too_new", f"{what} has version {version}. Upgrade Surefoot to use it.")
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError("recipe_invalid", f"{what} is not valid: {next(_problems(error))}") from None

    def to_json(self) -> str:
        data = self.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"

    def save(self, path: Path | str) -> None:
        write_atomic(Path(path), self.to_json())


def variables_of(part: RecipeStep | Target) -> list[str]:
    found: list[str] = []

    def note(template: str) -> str:
        found.extend(names_in(template))
        return template

    if isinstance(part, Target):
        part.rewritten(note)
    else:
        part.rewritten(note, note)
    return found


def filled_in(step: RecipeStep, values: Mapping[str, str]) -> RecipeStep:
    """The step with plain text in place of its templates."""
    return step.rewritten(lambda text: render(text, values), lambda url: render_url(url, values))


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Recipe.model_json_schema()}


def _as_value_error(build: Callable[[], object]) -> None:
    try:
        build()
    except InputError as error:
        raise ValueError(error.message[0].lower() + error.message[1:]) from None


def _problems(error: ValidationError) -> Iterator[str]:
    for problem in error.errors():
        place = [str(part) for part in problem["loc"] if not str(part).startswith("function-")]
        if place[:1] == ["steps"] and len(place) > 1:
            place = [f"step {int(place[1]) + 1}", *place[3:]]
        yield ": ".join([*(clip(part, 40) for part in place), clip(_cause(problem), 300).rstrip(".")]) + "."


def _cause(problem: ErrorDetails) -> str:
    match problem["type"]:
        case "extra_forbidden":
            return "there is no such key"
        case "union_tag_not_found":
            return "it needs an op"
        case "union_tag_invalid":
            given, known = problem["ctx"]["tag"], problem["ctx"]["expected_tags"].replace("'", "")
            return f"there is no op {quote(given, 40)}. Use one of: {known}"
        case "literal_error" if problem["loc"] == ("version",):
            return f"it must be the number {VERSION}, with no quotes"
    return own_words(problem["msg"])
