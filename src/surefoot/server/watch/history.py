"""A workspace's latest calls, as the watch page lists them: without secrets, and without passwords given as text."""

import ast
import itertools
import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.values.redaction import scrub
from surefoot.errors import InputError
from surefoot.policy.redaction import Redactor
from surefoot.tools.browsing import Act
from surefoot.tools.tool import Reply

_LONGEST_REPLY = 8000
_MASK = "[masked]"
_SHORTEST_PASSWORD = 4
"""A shorter text, such as one key of a password, is masked only in the call that typed it."""
_TEXT_POSITION = {"fill": 1, "type_text": 0}
_TEXT_IN_JSON = re.compile(r'"(?:text|value)\\?": ?\\?"((?:[^"\\]|\\[^"])+)')
_TEXT_IN_CODE = re.compile(r"""(?:fill\([^,\n]*,|type_text\()[^"'\n]*["']([^"'\n]+)""")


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
        self._passwords: set[str] = set()
        self._redactor = Redactor()

    def add(self, tool: str, arguments: Any, reply: Reply, seconds: float) -> None:
        plain, passwords = self._typed_so_far()
        self.learn_passwords()
        doubtful = set(_texts_to_type(tool, arguments)) - (plain - passwords)
        redact = self._browser.secrets.redact
        arguments = scrub(arguments or {}, lambda text: _MASK if text in doubtful else _unquoted(text, doubtful))
        text = redact(_unquoted(reply.text, doubtful) if tool == "browser_program" else reply.text)
        call = PastCall(next(self._numbers), tool[:80], arguments, text[:_LONGEST_REPLY], reply.is_error, seconds)
        self.calls.append(scrub(call, lambda text: self.masked(redact(text))))

    def masked(self, text: str) -> str:
        """`text` without the passwords that have been typed."""
        return self._redactor.redact(text).replace(f"[secret:{_MASK}]", _MASK)

    def learn_passwords(self) -> None:
        """Mask those that have been typed since this was last done, in earlier calls too."""
        passwords = {each for each in self._typed_so_far()[1] if len(each.strip()) >= _SHORTEST_PASSWORD}
        if fresh := passwords - self._passwords:
            self._passwords |= fresh
            for password in fresh:
                self._redactor.add(_MASK, password)
            self.calls = deque((scrub(call, self.masked) for call in self.calls), self.calls.maxlen)

    def _typed_so_far(self) -> tuple[set[str], set[str]]:
        """What went into plain fields, and what into password fields."""
        plain, passwords = set[str](), set[str]()
        for entry in (entry for session in self._browser.sessions for entry in session.journal):
            if entry.step and entry.step.text:
                (passwords if entry.target and entry.target.get("masked") else plain).add(entry.step.text)
        return plain, passwords


def _unquoted(text: str, hidden: set[str]) -> str:
    """Code or JSON, with the strings in `hidden` masked."""
    for each in hidden:
        for literal in (json.dumps(each, ensure_ascii=False), repr(each), f"'{each}'", f'"{each}"'):
            text = text.replace(literal, f'"{_MASK}"')
    return text


def _texts_to_type(tool: str, arguments: Any) -> Iterator[str]:
    if tool == "browser_program" and isinstance(arguments, dict):
        for code in arguments.values():
            yield from _texts_in_program(str(code))
    elif tool == "browser_act":
        try:
            steps = Act.parse(arguments).steps
        except InputError:
            yield from _TEXT_IN_JSON.findall(json.dumps(arguments, ensure_ascii=False, default=str))
        else:
            typing = (each for each in steps if each.op in ("fill", "type") or len(each.text or "") == 1)
            yield from (each.text for each in typing if each.text)


def _texts_in_program(code: str) -> Iterator[str]:
    """The strings that a program gives to fill and type_text, outright or by way of a variable."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        yield from _TEXT_IN_CODE.findall(code)
        return
    assigned = {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    for node in nodes:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _TEXT_POSITION:
            named = [each.value for each in node.keywords if each.arg == "text"]
            for given in [*node.args[_TEXT_POSITION[node.func.id] :], *named]:
                value = assigned.get(given.id) if isinstance(given, ast.Name) else given
                if isinstance(value, ast.Constant) and isinstance(value.value, str) and value.value:
                    yield value.value
