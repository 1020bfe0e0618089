"""Handing each request to the guard of the job that sent it."""

from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from surefoot.cdp.connection import Channel, Disconnected, Json
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features.outgoing import may_write
from surefoot.engine.features.oversight.guard import Guard
from surefoot.engine.features.request_gate import RequestGate


class Guards:
    """A browser's. What may write, and comes from no tab that is open, is taken for a strict job's."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._guards: list[Guard] = []
        self._rehearsed: list[Session] = []
        self._closed_frames: deque[str] = deque(maxlen=1000)
        browser.driver_hooks.append(self._on_driver)
        browser.tab_hooks.revived.append(self._on_revived)
        browser.tab_hooks.closed.append(self._on_closed)

    @asynccontextmanager
    async def standing(self, guard: Guard, tab: Tab) -> AsyncIterator[Tab]:
        """A strict guard needs a tab that has shown no page yet, and closes it at the end."""
        self._guards.append(guard)
        self._rehearsed = [each for each in self._rehearsed if each in self._browser.sessions]
        self._rehearsed += [tab.session] * (guard.rehearses and tab.session not in self._rehearsed)
        try:
            await self._browser.feature(RequestGate).oversee(self._claims)
            if guard.strict and (process := (await tab.session.link()).process):
                process.never_outlive_us()
            guard.follow(tab)
            await guard.ready()
            yield tab
        finally:
            try:
                for each in guard.tabs if guard.strict else ():
                    with suppress(Disconnected):  # It went with the browser.
                        await each.close()
                await guard.end()
            finally:
                self._guards.remove(guard)

    def _guard_of(self, family: str) -> Guard | None:
        return next((each for each in reversed(self._guards) if family in each.families), None)

    def _claims(self, channel: Channel, event: Json) -> bool:
        source = event.get("frameId", "")
        tabs = [tab for tab in self._browser.tabs if tab.driver.holds(source)]
        for tab in tabs:
            if guard := self._guard_of(tab.family):
                return guard.claims(tab, channel, event)
        sealed = any(each.strict for each in self._guards) or set(self._rehearsed) & set(self._browser.sessions)
        if tabs or not (sealed or source in self._closed_frames) or not may_write(self._browser, event):
            return False
        channel.send("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")
        return True

    def _on_driver(self, driver: Driver) -> None:
        if guard := self._guard_of(driver.causes.family):
            guard.stand_in(driver)

    async def _on_revived(self, tab: Tab) -> None:
        self._on_driver(tab.driver)

    def _on_closed(self, tab: Tab) -> None:
        if (guard := self._guard_of(tab.family)) and guard.strict:
            self._closed_frames += [*tab.driver.frames.by_id, *tab.driver.worker_ids]
