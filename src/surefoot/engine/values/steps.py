"""What a caller can ask for: steps and checks. The descriptions here are the ones that a model reads."""

import re
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from surefoot.engine.values.arguments import Arguments
from surefoot.engine.values.keys import parse_chord, parse_modifiers

MOST_STEPS = 50
MOST_CHECKS = 20
LONGEST_TEXT = 100_000
LONGEST_TYPED = 2_000

Op = Literal[
    "click", "fill", "type", "select", "check", "uncheck", "press", "hover", "drag", "scroll", "upload",
    "dialog", "wait",
]  # fmt: skip
Kind = Literal["url", "title", "text", "no_text", "value", "checked", "visible", "hidden", "count", "claim"]

_REF = re.compile(r"[@\[]?(?:ref=)?(e\d+)\]?(?: \w+ \".*\")?", re.IGNORECASE)
_SCROLL = re.compile(r"(up|down|left|right|top|bottom)?\s*(-?\d{1,9})?(?:px)?")
_COUNT = re.compile(r"\d{1,9}")
_ANSWERS = dict.fromkeys(("accept", "ok", "yes", "confirm", "true"), True) | dict.fromkeys(
    ("dismiss", "cancel", "no", "false"), False
)


def as_ref(target: str | None) -> str | None:
    """The ref that a target is, however it is dressed: `e5`, `@e5`, `[e5]`, or the whole `e5 button "Save"`."""
    found = _REF.fullmatch(target.strip()) if target else None
    return found[1].lower() if found else None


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


class Step(Arguments):
    """One thing to do."""

    synonyms: ClassVar = {
        "action": "op", "ref": "target", "name": "target", "value": "text", "key": "text", "option": "text",
        "direction": "text", "file": "files", "paths": "files", "expect": "check", "tap": "click", "choose": "select",
    }  # fmt: skip

    op: Op
    target: str | None = Field(None, max_length=2000, description="Ref, exact name or visible text, or css=…")
    role: str | None = Field(None, description="Narrows a name")
    text: str | None = Field(
        None,
        max_length=LONGEST_TEXT,
        description="fill, type: the text. select: the option. press: a key such as Control+a. "
        "scroll: up, down, top, bottom, left, right. dialog: a prompt's answer",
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
        elif op == "select" and isinstance(given.get("text"), list):
            given["options"] = given.pop("text")
        elif op == "drag" and "to" not in given and "text" in given:
            given["to"] = given.pop("text")
        elif op == "dialog" and "accept" not in given:
            key = next((key for key in ("action", "target", "text") if str(given.get(key)).lower() in _ANSWERS), None)
            if key or "text" in given:
                given["accept"] = _ANSWERS[str(given.pop(key)).lower()] if key else True
        elif op == "wait" and "check" not in given:
            if "kind" in given:
                given["check"] = {key: given.pop(key) for key in ("kind", "target", "value", "text") if key in given}
            elif "text" in given:
                given["check"] = {"kind": "text", "value": given.pop("text"), "target": given.pop("target", None)}
            elif "target" in given:
                given["check"] = {"kind": "visible", "target": given.pop("target")}
        return given

    @field_validator("target", "role", "secret", "to")
    @classmethod
    def _trimmed(cls, value: str | None) -> str | None:
        return (value or "").strip() or None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if lack := self._lack():
            raise ValueError(f"{self.op} {lack}")
        if self.op == "press":
            parse_chord(self.text or "")
        parse_modifiers(self.modifiers)
        return self

    def _lack(self) -> str | None:
        op, pointed = self.op, self.x is not None and self.y is not None
        if (self.x is None) != (self.y is None) or (pointed and self.target):
            return "takes a target, or both x and y"
        if op in ("click", "hover", "drag") and not (self.target or pointed):
            return "needs a target, or x and y"
        if op in ("fill", "select", "check", "uncheck", "upload") and not self.target:
            return "needs a target"
        if self.secret and (op != "fill" or self.text is not None):
            return "cannot take that secret: use fill, with secret in place of text"
        if op == "fill" and self.text is None and not self.secret:
            return 'needs text. To empty the field, give ""'
        if (op in ("type", "press") and not self.text) or (op == "select" and self.text is None and not self.options):
            return "needs text"
        if op == "type" and len(self.text or "") > LONGEST_TYPED:
            return f"takes at most {LONGEST_TYPED} characters. Use fill"
        if op == "scroll" and not _SCROLL.fullmatch((self.text or "").strip().lower()):
            return 'takes as text up, down, left, right, top or bottom, and optionally pixels: "down 300"'
        needs = {
            "drag": self.to is None and "needs to: where to drop",
            "upload": not self.files and "needs files",
            "dialog": self.accept is None and "needs accept: true or false",
            "wait": self.check is None and self.ms is None and "needs a check, or ms",
        }
        return needs.get(op) or None

    @property
    def scrolling(self) -> tuple[str | None, int | None]:
        """A scroll's direction and pixels."""
        found = _SCROLL.fullmatch((self.text or "").strip().lower())
        direction, pixels = (found[1], int(found[2]) if found[2] else None) if found else (None, None)
        if pixels is not None and direction is None:
            return ("up" if pixels < 0 else "down"), abs(pixels)
        return direction, pixels
