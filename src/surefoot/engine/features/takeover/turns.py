"""Whether the agent or a person has the browser, and the agent's request that a person take it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Literal

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features.watchers import Watchers

Outcome = Literal["handed_back", "declined", "withdrawn", "left"]
"""A person has `left` if they closed the watch page and gave no answer."""

_LONGEST_HOLD = 24 * 3600
_RELOAD = 3
"""Seconds in which a watch page that has gone may be back."""


@dataclass(eq=False)
class Request:
    reason: str
    tab: Tab
    outcome: Outcome | None = None
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    heard: bool = False
    """Whether some reply has told the agent of the outcome."""


class Takeover:
    def __init__(self, browser: Browser) -> None:
        self.serve_page: Callable[[], Awaitable[str]] | None = None
        """Gives the address of the browser's own watch page. Whoever can serve one sets this."""
        self.request: Request | None = None
        """The agent's latest, until `ask_person` has given it the outcome, or it has gone on."""
        self.untold = False
        """Whether a person has had the browser since the agent last heard of that."""
        self.free = asyncio.Event()
        self.free.set()
        self._browser = browser
        self._person_answers = False
        browser.driver_hooks.append(self._route_dialogs)

    @property
    def held(self) -> bool:
        """Whether a person has the browser, or is next in line for it."""
        return not self.free.is_set()

    def ask(self, request: Request) -> None:
        self.end_request("withdrawn")
        self.request = request

    def end_request(self, outcome: Outcome) -> None:
        if self.request and self.request.outcome is None:
            self.request.outcome = outcome
            self.request.ended.set()

    def note_leaving(self) -> None:
        """A watch page has gone. Unless another is open or soon opened, the request has nobody to answer it."""
        watchers, request = self._browser.feature(Watchers), self.request
        visits = watchers.visits

        def look() -> None:
            if self.request is request and not watchers.present and watchers.visits == visits:
                self.end_request("left")

        if request:
            asyncio.get_running_loop().call_later(_RELOAD, look)

    @asynccontextmanager
    async def hold(self, tab: Tab) -> AsyncIterator[None]:
        """Give a person the browser, once the call that is under way in `tab` has ended.

        They have all of its tabs, because a sign-in goes on in popups.
        """
        self.free.clear()
        try:
            async with held_by_person(tab):
                self.untold = True
                self._let_person_answer(True)
                yield
        finally:
            self._let_person_answer(False)
            for each in self._browser.tabs:  # The next look waits for a page that their last click is still loading.
                each.driver.waits.wait_at_next_look()
            self.free.set()

    def _let_person_answer(self, on: bool) -> None:
        self._person_answers = on
        for tab in self._browser.tabs:
            self._route_dialogs(tab.driver)

    def _route_dialogs(self, driver: Driver) -> None:
        driver.dialogs.leave_to_person(self._person_answers)


@asynccontextmanager
async def held_by_person(tab: Tab) -> AsyncIterator[None]:
    """Keep the tab's turn, once the call that is under way has ended."""
    tab.session.connector.takeovers += 1
    async with tab.call(seconds=_LONGEST_HOLD):
        try:
            yield
        finally:
            tab.record_other("what a person did during a takeover")
