"""A workspace's latest calls, as the watch page lists them: without secrets, and without passwords given as text."""

import itertools
import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.values.redaction import enters_text, scrub
from surefoot.errors import InputError
from surefoot.policy.redaction import MASK, without_texts
from surefoot.programs.passwords import without_typing
from surefoot.tools.browsing import Act
from surefoot.tools.tool import Reply

_LONGEST_REPLY = 8000
_TEXT_IN_JSON = re.compile(r'"(?:text|value)\\?": ?\\?"((?:[^"\\]|\\[^"])+)')
_GIVING_VALUES = ("vars", "variables", "values")


@dataclass(frozen=True, slots=True)
class PastCall:
    number: int
    tool: str
    arguments: Any
    reply: str
    is_error: bool
    seconds: float


class History:
    """Only a step that was done tells what kind of field it met. So text is shown once a plain field has taken it."""

    def __init__(self, browser: Browser) -> None:
        self.calls: deque[PastCall] = deque(maxlen=100)
        """A call is replaced when something in it turns out to be a password."""
        self._browser = browser
        self._numbers = itertools.count(1)
        self._outdated = False
        browser.secrets.typed.listeners.append(self._on_password)

    def add(self, tool: str, arguments: Any, reply: Reply, seconds: float) -> None:
        self.learn_passwords()
        typed, (plain, secret) = self._browser.secrets.typed, self._typed_so_far()
        shown, text, arguments = plain - secret, reply.text, arguments or {}
        if tool == "browser_program" and isinstance(arguments, dict):
            read = {name: without_typing(str(code), typed, shown) for name, code in arguments.items()}
            arguments = {name: code for name, (code, _) in read.items()}
            text = without_texts({each for _, texts in read.values() for each in texts} - shown, text)
        else:
            given = {each for each in _values_given(arguments) if reply.is_error or typed.holds(each)}
            texts = {*_texts_to_type(tool, arguments), *given}
            arguments = _without(arguments, {each for each in texts if each not in shown or typed.holds(each)})
        call = PastCall(
            next(self._numbers), tool[:80], arguments, self.masked(text)[:_LONGEST_REPLY], reply.is_error, seconds
        )
        self.calls.append(scrub(call, self.masked))

    def masked(self, text: str) -> str:
        return self._browser.secrets.redact(text)

    def learn_passwords(self) -> None:
        """Mask those that have been typed since this was last done, in earlier calls too."""
        if self._outdated:
            self.calls, self._outdated = (
                deque((scrub(call, self.masked) for call in self.calls), self.calls.maxlen),
                False,
            )

    def _on_password(self, _: str) -> None:
        self._outdated = True

    def _typed_so_far(self) -> tuple[set[str], set[str]]:
        """What went into plain fields, with what they were called, and what went into the others."""
        plain, secret = set[str](), set[str]()
        for entry in (entry for session in self._browser.sessions for entry in session.journal):
            if entry.step and entry.step.text:
                (secret if entry.target and entry.target.get("masked") else plain).add(entry.step.text)
                plain.add(entry.step.target or "")
        return plain, secret


def _without(given: Any, hidden: set[str]) -> Any:
    """Arguments without the texts in `hidden`, which may stand as numbers, or in JSON that was given as a string."""
    if isinstance(given, dict):
        return {name: _without(each, hidden) for name, each in given.items()}
    if isinstance(given, list | tuple):
        return [_without(each, hidden) for each in given]
    if str(given) in hidden:
        return MASK
    for each in hidden if isinstance(given, str) else ():
        given = given.replace(json.dumps(each, ensure_ascii=False), f'"{MASK}"').replace(json.dumps(each), f'"{MASK}"')
    return given


def _values_given(arguments: Any) -> Iterator[str]:
    """For a recipe's variables, or a goal's fields."""
    for name in _GIVING_VALUES if isinstance(arguments, dict) else ():
        if isinstance(values := arguments.get(name), dict):
            yield from map(str, values.values())


def _texts_to_type(tool: str, arguments: Any) -> Iterator[str]:
    if tool == "browser_act":
        try:
            steps = Act.parse(arguments).steps
        except InputError:
            yield from _TEXT_IN_JSON.findall(json.dumps(arguments, ensure_ascii=False, default=str))
        else:
            yield from (each.text for each in steps if each.text and (enters_text(each) or each.op == "dialog"))
