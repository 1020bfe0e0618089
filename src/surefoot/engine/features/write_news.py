"""The writes that a caller has yet to hear of: late ones, and those of a call that gave no reply."""

import asyncio
import time

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.values import limits
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.writes import Request, Writes


class WriteNews:
    """Counts from when it is made, in `every_tab` or else in those that it is told to follow."""

    def __init__(self, browser: Browser, *, every_tab: bool = True) -> None:
        self._browser = browser
        self._cursor = browser.ledger.cursor(None if every_tab else set())
        self._told_pending: set[int] = set()

    def follow(self, tab: Tab) -> None:
        self._cursor.follow(tab.family)

    @property
    def writes(self) -> Writes:
        return scrub(self._cursor.writes(), self._browser.secrets.redact)

    async def settled(self, seconds: float) -> Writes:
        """Give the writes that are still on their way this long to be answered."""
        until = time.monotonic() + seconds
        while any(each.own and each.awaited for each in self._cursor) and time.monotonic() < until:
            await asyncio.sleep(limits.POLL)  # They may be in several tabs, some of them held by a dialog.
        return self.writes

    def take(self, told: Writes) -> list[Request]:
        """The writes that are news beside `told`. Those of a job that is under way wait for its own reply."""
        busy = {tab.family for tab in self._browser.tabs if tab.held}
        known = {write.number: write.pending for write in told.each}
        news = []

        def stays(entry: Entry) -> bool:
            if entry.role != "write":
                return False
            if entry.family in busy and entry.number not in known:
                return True
            write = entry.written()
            if entry.number in known:
                fresh = known[entry.number] and not write.pending
            else:
                fresh = not (write.pending and entry.number in self._told_pending)
            if fresh and (entry.own or not write.pending) and entry.exchange.approval is None:
                news.append(write.request)
            (self._told_pending.add if write.pending and entry.own else self._told_pending.discard)(entry.number)
            return write.pending and not entry.exchange.channel.closed

        self._cursor.keep(stays)
        return scrub(news, self._browser.secrets.redact)
