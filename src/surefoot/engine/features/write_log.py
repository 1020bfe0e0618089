"""The writes of a stretch of work that may span several calls and tabs."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

from surefoot.engine.act.writes import is_beat, writes_among
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.network import Exchange
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.writes import Sender, Write, Writes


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


class JobWrites:
    """Every write of a job's tabs and their popups, whoever sends it and however late. Close it when the job ends."""

    def __init__(self) -> None:
        self._tabs: dict[Driver, Tab] = {}
        self._exchanges: list[Exchange] = []
        self._pages: set[str] = set()
        self._turned_down: set[Exchange] = set()
        self._mark = 0

    def follow(self, tab: Tab) -> None:
        self._tabs[tab.driver] = tab
        if self._note not in tab.driver.network.watchers:
            tab.driver.network.watchers.append(self._note)

    def close(self) -> None:
        for driver in self._tabs:
            if self._note in driver.network.watchers:
                driver.network.watchers.remove(self._note)

    def mark(self) -> None:
        """What comes from now on is `recent`."""
        self._mark = len(self._exchanges)

    def all(self) -> Writes:
        return self._judged(self._exchanges)

    def recent(self) -> Writes:
        return self._judged(self._exchanges[self._mark :])

    def excuse(self, harmless: Callable[[Write], bool]) -> None:
        """Forget those of the recent writes that it does no harm to send again."""
        recent = self._exchanges[self._mark :]
        self._exchanges[self._mark :] = [each for each in recent if not any(map(harmless, self._judged([each]).each))]

    def turn_down(self) -> None:
        """The recent form came back with a complaint."""
        self._turned_down |= {each for each in self._exchanges[self._mark :] if each.type == "Document"}

    def _note(self, exchange: Exchange) -> None:
        # A GET is known to act only once it has been redirected.
        if (exchange.writes or exchange.type == "Document") and exchange not in self._exchanges[-5:]:
            self._exchanges.append(exchange)
            self._pages.add(exchange.page)

    def _judged(self, exchanges: list[Exchange]) -> Writes:
        writes = [
            replace(write, turned_down=each in self._turned_down)
            for each in exchanges
            # Between two steps nobody asks the page what started a request, so a repeat is taken for a beat.
            if each.caused or not (each.writes and is_beat(each, untraced=True))
            for write in writes_among([each], self._pages).each
        ]
        tab = next(iter(self._tabs.values()), None)
        return tab.scrubbed(Writes(tuple(writes))) if tab else Writes()
