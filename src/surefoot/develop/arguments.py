"""What a caller asks of the developer tools."""

import json
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from surefoot.engine.values.arguments import Arguments
from surefoot.settings.request_patterns import request_pattern

Action = Literal["mock", "unmock", "emulate", "storage", "audit", "compare", "locator"]

_TAKES: dict[Action, tuple[str, ...]] = {
    "mock": ("url", "status", "body", "ms", "times", "value"),
    "unmock": ("url",),
    "emulate": ("value",),
    "storage": ("value", "key", "body"),
    "audit": ("value", "target", "path"),
    "compare": ("path", "target", "value"),
    "locator": ("target", "value"),
}
"""The first is the one that it is about."""
_CHOICES: dict[Action, tuple[str, ...]] = {
    "mock": ("abort",),
    "storage": ("cookies", "local", "session"),
    "audit": ("accessibility", "layout", "speed"),
    "compare": ("update",),
    "locator": ("typescript", "python"),
}
_SPELLINGS = {
    "cookie": "cookies", "localstorage": "local", "sessionstorage": "session", "a11y": "accessibility",
    "performance": "speed",
}  # fmt: skip


class Develop(Arguments):
    synonyms: ClassVar = {
        "delay": "ms",
        "pattern": "url",
        "name": "key",
        "file": "path",
        "route": "mock",
        "unroute": "unmock",
    }

    action: Action
    value: str | None = Field(None, max_length=200)
    url: str | None = Field(None, min_length=1, max_length=1000)
    status: int | None = Field(None, ge=200, le=599)
    body: str | None = Field(None, max_length=2_000_000)
    ms: int | None = Field(None, ge=0, le=120_000)
    times: int | None = Field(None, ge=1)
    key: str | None = Field(None, max_length=1000)
    target: str | None = Field(None, max_length=1000)
    path: str | None = Field(None, min_length=1, max_length=1000)

    @classmethod
    def rewrite(cls, given: dict[str, Any]) -> dict[str, Any]:
        if isinstance(given.get("body"), dict | list):
            given["body"] = json.dumps(given["body"], ensure_ascii=False, default=str)
        if isinstance(value := given.get("value"), str) and given.get("action") != "emulate":
            given["value"] = _SPELLINGS.get(value.strip().lower(), value.strip().lower())
        return given

    @classmethod
    def of(cls, action: str, subject: str | None, arguments: dict[str, Any]) -> Self:
        """`subject` is the argument that the action is about."""
        first = next((names[0] for known, names in _TAKES.items() if known == action), "value")
        return cls.parse({"action": action, **arguments, **({} if subject is None else {first: subject})})

    @model_validator(mode="after")
    def _suits_its_action(self) -> Self:
        action, takes = self.action, _TAKES[self.action]
        if extra := sorted(self.model_fields_set - {"action", "tab", *takes}):
            raise ValueError(f"{action} takes {', '.join(takes)}, and not {extra[0]}")
        choices = _CHOICES.get(action)
        if choices and self.value not in choices and (self.value is not None or takes[0] == "value"):
            raise ValueError(f"for {action}, value is {' or '.join(choices)}")
        if action != "unmock" and getattr(self, takes[0]) is None:
            raise ValueError(f"{action} needs {takes[0]}")
        if action == "mock":
            request_pattern(self.url or "")
        answers = self.status is not None or self.body is not None
        if action == "mock" and not (answers or self.ms or self.value):
            raise ValueError("a mock needs status, body, ms, or the value abort")
        if action == "mock" and answers and self.value:
            raise ValueError("a request that is aborted gets no status or body")
        if action == "storage" and self.body is not None and not self.key:
            raise ValueError("give the key that body is for")
        if action == "audit" and (self.target if self.value == "speed" else self.path):
            raise ValueError("a speed audit takes a path for its trace, and the others take a target")
        return self
