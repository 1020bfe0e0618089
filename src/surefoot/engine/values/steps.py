"""What a caller can ask for: steps and checks. The descriptions here are the ones that a model reads."""

import json
import re
from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from surefoot.engine.values.arguments import Arguments
from surefoot.engine.values.keys import parse_chord, parse_modifiers, portable, portable_chord
from surefoot.engine.values.ops import OPS, SCROLL, Op

MOST_STEPS = 50
MOST_CHECKS = 20
LONGEST_TEXT = 100_000

if TYPE_CHECKING:
    OpName = str
else:
    OpName = Literal[tuple(OPS)]
Go = Literal["back", "forward", "reload"]
Kind = Literal["url", "title", "text", "no_text", "value", "checked", "visible", "hidden", "count", "claim"]

Row = str | dict[str, str]
"""Some of a row's text, or the text of some of its columns."""

_REF = re.compile(r"[@\[]?(?:ref=)?(e\d+)\]?(?: \w+ \".*\")?")
_COUNT = re.compile(r"\d{1,9}")


def as_ref(target: str | None) -> str | None:
    """The ref that a target is, however it is dressed: `e5`, `@e5`, `[e5]`, or the whole `e5 button "Save"`."""
    found = _REF.fullmatch(target.strip()) if target else None
    return found[1] if found else None


def as_phrases(target: str) -> list[str]:
    """Those of a target such as `has=Save|Update`, which means the control that has one of them in its name."""
    parts = target[4:].split("|") if target.startswith("has=") else []
    return [phrase for each in parts if (phrase := each.strip())]


def as_row(given: Any) -> Row:
    """Raises `ValueError` for a row that could be any, as an empty variable would make it."""
    if isinstance(given, str) and given.lstrip().startswith('{"'):
        with suppress(ValueError, RecursionError):
            given = json.loads(given)
    if isinstance(given, dict):
        given = {str(column): "" if text is None else str(text) for column, text in given.items()}
    elif not isinstance(given, str | int | float):
        raise ValueError("a row is some of its text, or a record of its columns")
    if not any(map(str.isalnum, "".join(given.values()) if isinstance(given, dict) else str(given))):
        raise ValueError("a row needs a word or a number to be known by")
    return given if isinstance(given, dict) else str(given).strip()


class Check(Arguments):
    """One exact statement about the page."""

    synonyms: ClassVar = {"type": "kind", "ref": "target", "text": "value", "expected": "value", "not_text": "no_text"}

    kind: Kind
    target: str | None = Field(None, max_length=2000)
    value: str | None = Field(None, max_length=LONGEST_TEXT)

    @classmethod
    def rewrite(cls, given: dict[str, Any]) -> dict[str, Any]:
        if len(given) == 1 and not given.keys() & cls.model_fields.keys():  # {"text": "Saved"}
            given = dict(zip(("kind", "value"), given.popitem(), strict=True))
        kind, target, value = (given.get(key) for key in ("kind", "target", "value"))
        if kind in ("text", "no_text", "url", "title", "claim") and value is None and "text" not in given:
            return given | {"target": None, "value": target}
        if kind in ("visible", "hidden") and target is None and isinstance(value, str):
            return given | {"target": value, "value": None}
        return given

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind in ("value", "checked", "visible", "hidden", "count") and not self.target:
            raise ValueError(f"a {self.kind} check needs a target")
        if self.kind in ("checked", "visible", "hidden"):
            if (self.value or "true").lower() not in ("true", "false"):
                raise ValueError(f"a {self.kind} check's value is true or false")
        elif self.value is None or (self.kind != "value" and not self.value.strip()):
            raise ValueError(f"a {self.kind} check needs a value")
        elif self.kind == "count" and not _COUNT.fullmatch(self.value.strip()):
            raise ValueError("a count check's value is a whole number")
        return self


def _meanings_of_text() -> str:
    by_meaning = groupby((name for name, op in OPS.items() if op.text), lambda name: OPS[name].text)
    return ". ".join(f"{', '.join(names)}: {meaning}" for meaning, names in by_meaning)


class Step(Arguments):
    """One thing to do."""

    synonyms: ClassVar = {
        "action": "op", "ref": "target", "name": "target", "value": "text", "key": "text", "option": "text",
        "direction": "text", "file": "files", "paths": "files", "expect": "check", "tap": "click", "choose": "select",
    }  # fmt: skip

    op: OpName
    target: str | None = Field(None, max_length=2000, description="Ref, exact name or visible text, has=…, or css=…")
    role: str | None = Field(None, description="Narrows a name")
    row: Row | None = Field(None, description="Text of the row or card that holds the target. With role, no target")
    within: str | None = Field(None, max_length=2000, description="The heading, form or css=… that holds it")
    text: str | None = Field(
        None,
        max_length=LONGEST_TEXT,
        description=_meanings_of_text(),
    )
    options: tuple[str, ...] = Field((), description="select: several options")
    secret: str | None = Field(None, description="fill: a secret's alias, in place of text")
    x: float | None = Field(None, description="With y, in place of target")
    y: float | None = None
    button: Literal["left", "right", "middle"] = "left"
    count: int = Field(1, ge=1, le=3, description="2: double click")
    modifiers: tuple[str, ...] = ()
    to: str | None = Field(None, max_length=2000, description='drag: a target, or "x,y"')
    files: tuple[str, ...] = Field((), max_length=20)
    accept: bool | None = Field(None, description="dialog: answers the open one, or else the next")
    check: Check | None = Field(None, description="wait: until this holds")
    ms: int | None = Field(None, ge=0, le=10**9, description="wait: this long")

    @classmethod
    def rewrite(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = {key: value for key, value in given.items() if value is not None}
        op = str(given.get("op", "")).lower()
        if op in ("dblclick", "double_click"):
            given |= {"op": "click", "count": 2}
        elif op == "right_click":
            given |= {"op": "click", "button": "right"}
        elif op in OPS:
            OPS[op].lenient(given)
        return given

    @field_validator("target", "role", "within", "secret", "to")
    @classmethod
    def _trimmed(cls, value: str | None) -> str | None:
        return (value or "").strip() or None

    @field_validator("row", mode="before")
    @classmethod
    def _as_row(cls, row: Any) -> Any:
        return row if row is None else as_row(row)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if lack := self._lack():
            raise ValueError(f"{self.op} {lack}")
        if self.op == "press":
            parse_chord(self.text or "")
        parse_modifiers(self.modifiers)
        return self

    def _lack(self) -> str | None:
        pointed = self.x is not None and self.y is not None
        if (self.x is None) != (self.y is None) or (pointed and self.target):
            return "takes a target, or both x and y"
        if self.secret and ("--secret" not in self.traits.usage or self.text is not None):
            return "cannot take that secret: use fill, with secret in place of text"
        if self.scoped and not self.aimed and not {"place", "target"} & set(self.traits.usage):
            return "takes row and within only with a target or a role"
        if self.scoped and pointed:
            return "takes x and y, or row and within, and not both"
        needs = {
            "place": not (self.aimed or pointed) and ("a target or a role" if self.scoped else "a target, or x and y"),
            "target": not self.aimed and ("a target or a role" if self.scoped else "a target"),
            "text": not self.text and "text",
            "key": not self.text and "text",
            "option": self.text is None and not self.options and "text",
            "to": self.to is None and "to: where to drop",
            "file": not self.files and "files",
            "answer": self.accept is None and "accept: true or false",
        }
        lack = next(filter(None, map(needs.get, self.traits.usage)), None)
        return f"needs {lack}" if lack else self.traits.fault(dict(self))

    def portable(self, *, mac: bool) -> Self:
        """With Mod for the shortcut key of the system that it was taken on."""
        text = portable_chord(self.text or "", mac=mac) if self.op == "press" else self.text
        changed = {"text": text, "modifiers": tuple(portable(self.modifiers, mac=mac))}
        return self.model_copy(update={key: value for key, value in changed.items() if value != getattr(self, key)})

    @property
    def scoped(self) -> bool:
        return bool(self.row or self.within)

    @property
    def aimed(self) -> bool:
        """Whether it is about an element. A row has few controls, so there a role or the op may be enough."""
        return bool(self.target or (self.scoped and (self.role or self.op in ("check", "uncheck"))))

    @property
    def traits(self) -> Op:
        return OPS[self.op]

    @property
    def scrolling(self) -> tuple[str | None, int | None]:
        """A scroll's direction and pixels."""
        found = re.fullmatch(SCROLL, (self.text or "").strip().lower())
        direction, pixels = (found[1], int(found[2]) if found[2] else None) if found else (None, None)
        if pixels is not None and direction is None:
            return ("up" if pixels < 0 else "down"), abs(pixels)
        return direction, pixels
