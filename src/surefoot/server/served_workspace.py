"""One caller's workspace as a server runs it: with a record of its calls, and a way for a person to step in."""

import asyncio
import itertools
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.takeover import held_by_person
from surefoot.errors import BrowserError
from surefoot.sdk import browser_for
from surefoot.server.recordings import naming_recordings
from surefoot.settings import Settings
from surefoot.tools import catalogue
from surefoot.tools.tool import Reply
from surefoot.tools.workspace import Workspace

_LONGEST_KEPT_REPLY = 8000


@dataclass(frozen=True, slots=True)
class PastCall:
    number: int
    tool: str
    arguments: Any
    reply: str
    is_error: bool
    seconds: float


class ServedWorkspace:
    def __init__(self, title: str, browser: Browser) -> None:
        self.title = title
        self.browser = browser
        self.workspace = Workspace(browser)
        self.history: deque[PastCall] = deque(maxlen=100)
        self.calls_in_flight = 0
        self._last_used = time.monotonic()
        self._numbers = itertools.count(1)
        self._free = asyncio.Event()
        self._free.set()
        self.workspace.listeners.append(self._remember)

    @property
    def held(self) -> bool:
        """Whether a person has the browser."""
        return not self._free.is_set()

    @property
    def activity(self) -> str:
        """What a slow call is waiting for."""
        if self.held:
            return "Waiting for the person to hand the browser back"
        return self.browser.connector.activity or self.workspace.programs.activity or "Waiting for the page"

    @property
    def idle_seconds(self) -> float:
        return 0 if self.calls_in_flight or self.held else time.monotonic() - self._last_used

    async def call(self, tool: str, arguments: Any) -> Reply:
        self.calls_in_flight += 1
        try:
            if self.held and (refusal := await self._wait_for_person(tool)):
                return Reply(refusal, is_error=True, value=BrowserError("person_in_control", refusal))
            return await catalogue.call(self.workspace, tool, arguments)
        finally:
            self.calls_in_flight -= 1
            self._last_used = time.monotonic()

    @asynccontextmanager
    async def hold(self, tab: Tab) -> AsyncIterator[None]:
        """Give a person the browser, once the call that is under way in `tab` has ended.

        New calls are held back for every tab, because a sign-in goes on in popups.
        """
        self._free.clear()
        try:
            async with held_by_person(tab):
                yield
        finally:
            self._last_used = time.monotonic()
            self._free.set()

    async def _wait_for_person(self, tool: str) -> str | None:
        """A look goes ahead after the wait. An action never does: it was chosen for the page as it was before."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._free.wait(), self.browser.settings.call_timeout)
        if self.held:
            return "A person has taken over the browser. Nothing was done. Observe to wait until they hand it back."
        if any(each.name == tool and each.effect == "read" for each in catalogue.TOOLS):
            return None
        return "A person took over the browser, and has handed it back. Nothing was done. Observe, then go on."

    def _remember(self, tool: str, arguments: Any, reply: Reply, seconds: float) -> None:
        text = reply.text[:_LONGEST_KEPT_REPLY]
        self.history.append(PastCall(next(self._numbers), tool, arguments, text, reply.is_error, seconds))


@asynccontextmanager
async def open_workspace(title: str, settings: Settings) -> AsyncIterator[ServedWorkspace]:
    """A workspace with a browser of its own."""
    async with naming_recordings(browser_for(settings)) as browser:
        yield ServedWorkspace(title, browser)
