"""The writes of a stretch of work that may span several calls and tabs."""

import asyncio
import time

from surefoot.engine.act.writes import writes_among
from surefoot.engine.browser.browser import Browser
from surefoot.engine.driver.driver import Driver
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.writes import Sender, Writes


class WriteLog:
    """Counts from when it is made."""

    def __init__(self, browser: Browser, *senders: Sender) -> None:
        self._browser = browser
        self._senders = senders
        self._marks: dict[Driver, int] = {tab.driver: tab.driver.network.total for tab in browser.tabs}
        self._pages = [driver.main.url for driver in self._marks]

    def so_far(self) -> Writes:
        for tab in self._browser.tabs:
            self._marks.setdefault(tab.driver, 0)
        new = (each for driver, mark in self._marks.items() for each in driver.network.exchanges if each.number > mark)
        new = (each for each in new if not each.background or each.status)  # An unanswered one may be a long poll.
        writes = writes_among(new, [*self._pages, *(driver.main.url for driver in self._marks)])
        return scrub(writes.sent_by(*self._senders), self._browser.secrets.redact)

    async def settled(self, seconds: float) -> Writes:
        """Give the writes that are still on their way this long to be answered."""
        until = time.monotonic() + seconds
        while (writes := self.so_far()).pending and time.monotonic() < until:
            await asyncio.sleep(0.05)  # They may be in several tabs, some of them held by a dialog.
        return writes
