"""All that a solution has: tool calls, and the text and images of their replies. Selectors are not allowed."""

import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from surefoot import Step, click

Call = Callable[[str, dict[str, Any]], Awaitable[tuple[str, bool, list[bytes]]]]

_STRING = r'"(?:[^"\\]|\\.)*"'
_CONTROL = re.compile(rf"\b(e\d+) ([a-z]+) ({_STRING})(?: = ({_STRING}))?")


class Stuck(Exception):
    """A reply did not let the solution go on."""


@dataclass(frozen=True)
class Control:
    ref: str
    role: str
    name: str
    value: str


def controls(text: str, role: str | None = None) -> list[Control]:
    found = (
        Control(ref, kind, json.loads(name), json.loads(value or '""'))
        for ref, kind, name, value in _CONTROL.findall(text)
    )
    return [control for control in found if role in (None, control.role)]


def named(text: str, pattern: str) -> str:
    """The ref of the first control, other than a text field, whose name fits the pattern."""
    for control in controls(text):
        if control.role != "textbox" and re.search(pattern, control.name):
            return control.ref
    raise Stuck(f"No control is named like {pattern!r}.")


class Player:
    def __init__(self, call: Call) -> None:
        self.view = ""
        """The latest whole view."""
        self.images: list[bytes] = []
        self.transcript: list[str] = []
        self._call = call

    async def call(self, tool: str, **arguments: Any) -> str:
        sent = json.dumps(arguments, ensure_ascii=False)
        if "css=" in sent:
            raise Stuck("A selector needs knowledge that no reply gave.")
        text, failed, self.images = await self._call(f"browser_{tool}", arguments)
        self.transcript.append(f"> {tool} {sent[:400]}\n{text}")
        if failed:
            raise Stuck(f"browser_{tool} answered with an error.")
        return text

    async def start(self) -> None:
        await self.then_look(click("START"))

    async def do(self, *steps: Step) -> str:
        return await self.call("act", steps=[step.model_dump(mode="json", exclude_defaults=True) for step in steps])

    async def then_look(self, *steps: Step) -> str:
        """A model would piece the page together from the receipt's changes. A script asks for it whole."""
        await self.do(*steps)
        self.view = await self.call("observe")
        return self.view

    def read(self, pattern: str) -> tuple[str, ...]:
        """The groups of the pattern's first match in the view."""
        found = re.search(pattern, self.view.replace('\\"', '"'), re.MULTILINE)
        if found is None:
            raise Stuck(f"The view has nothing like {pattern!r}.")
        return found.groups()

    def refs(self, role: str | None = None, name: str | None = None) -> list[str]:
        return [control.ref for control in controls(self.view, role) if name in (None, control.name)]

    @property
    def submit(self) -> Step:
        return click(self.refs("button", "Submit")[0])


Solution = Callable[[Player], Awaitable[None]]


@dataclass(frozen=True)
class Task:
    name: str
    widget: str
    solve: Solution


class Tasks(list[Task]):
    def add(self, widget: str) -> Callable[[Solution], Solution]:
        """Register a solution for the task that it is named after."""

        def register(solve: Solution) -> Solution:
            self.append(Task(solve.__name__.replace("_", "-"), widget, solve))
            return solve

        return register
