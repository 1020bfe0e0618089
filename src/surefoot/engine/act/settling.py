"""Waiting for the work that an action caused, and for nothing else.

Each document follows its own timers, requests and animations (`page/caused_work.js`). This adds what only CDP sees:
navigations, scripts being loaded, the answers to writes, popups and downloads.
"""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from operator import methodcaller
from types import TracebackType
from typing import Self, TypeVar

from surefoot.engine.act.writes import is_write, writes_among
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import RESERVE, Driver, Unresponsive
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.network import LEFT_BEHIND, Exchange
from surefoot.engine.driver.page_api import Page
from surefoot.engine.driver.page_facts import Ended, Settled
from surefoot.engine.values.writes import PendingRequest, Request, Writes

Report = TypeVar("Report", Settled, Ended)

_DATA = ("XHR", "Fetch")
_UNWANTED = ("net::ERR_ABORTED", LEFT_BEHIND)
"""A read that ends in one of these ways has not failed: the page no longer wanted it."""


@dataclass
class Changes:
    """What the documents saw happen during a watch."""

    changed: bool = False
    gone: list[str] = field(default_factory=list)
    standing: list[str] = field(default_factory=list)


class CausedWork:
    """Credits the tab's work to the caller, from when it is entered."""

    def __init__(self, driver: Driver, *, begin: bool = True) -> None:
        """Without `begin`, the documents' watches go on as they are. A loading document has one open already."""
        # Behind a dialog the action that opened it is still under way, and its watch is still open.
        self._begin = begin and not driver.dialogs.open
        self.pending: tuple[str, ...] = ()
        """What the latest `settle` gave up on."""
        self._driver = driver
        self._start_url = driver.main.url
        self._since = time.monotonic()
        self._exchanges: list[Exchange] = []
        self._given_up: set[Exchange] = set()
        self._background: list[str] = []
        self._late = False
        self._ended = False

    def __enter__(self) -> Self:
        self._driver.network.watchers.append(self._on_request)
        for document in self._documents() if self._begin else ():
            document.send("begin").add_done_callback(partial(self._discount_earlier, document))
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._driver.network.watchers.remove(self._on_request)
        if not self._ended and not self._driver.dialogs.open:
            for document in self._documents():
                document.send("end")

    async def settle(self, *, requests_only: bool = False) -> None:
        """Wait until the caused work has ended, or until the cap. Raises `DialogOpen` if a dialog holds the page."""
        driver, settings = self._driver, self._driver.settings
        if requests_only and not driver.main.navigating and self._given_up.issuperset(self._exchanges):
            driver.raise_if_held()
            return
        cap = time.monotonic() + settings.settle_timeout
        while True:
            if driver.main.navigating:
                if not await self._arrival():
                    self.pending = ("navigation",)
                    return
                cap, requests_only = time.monotonic() + settings.settle_timeout, False
            top = await driver.document()
            until = min(cap, driver.deadline - RESERVE)
            documents, asked = self._documents(), time.monotonic()
            limit = max(0.0, until - asked)
            reports: dict[Document, Settled] = await self._ask(
                documents, methodcaller("settle", limit * 1000, requests_only), limit + 0.5
            )
            if driver.main.navigating or top not in reports:
                if driver.main.navigating or time.monotonic() < until:
                    continue
                return
            self._late = reports[top]["late"]
            until = min(until, time.monotonic() + reports[top]["grace"] / 1000)
            outside = list(self._outside())
            # A script or a frame that arrived while we were asking may have started work that nobody was asked about.
            arrivals = self._documents() != documents or any((each.ended or 0) > asked for each in self._awaited(False))
            if time.monotonic() >= until or not (outside or arrivals):
                inside = [
                    _work_named(name) for report in reports.values() for name in report["pending"] if name != "changes"
                ]
                self.pending = tuple(dict.fromkeys([*inside, *outside]))
                self._given_up.update(self._exchanges)
                return
            if outside:
                await driver.changed(min(0.1, until - time.monotonic()))

    async def end(self) -> Changes:
        self._ended = True
        changes, later = Changes(), []
        for report in (await self._ask(self._documents(), lambda page: page.end(), 0.5)).values():
            changes.changed |= report["changed"]
            changes.gone += report["gone"]
            changes.standing += report["standing"]
            later += report["later"]
        if later and not changes.changed:
            self.pending += (f"a timer that is due in {math.ceil(min(later) / 1000)} s",)
        return changes

    def writes(self) -> Writes:
        return writes_among(self._exchanges, (self._start_url, self._driver.main.url))

    def requests(self) -> tuple[Request, ...]:
        """The writes that were caused, and the data that could not be had."""
        return tuple(each.summary() for each in self._exchanges if is_write(each) or _is_failed_read(each))

    def _documents(self) -> list[Document]:
        return [document for document in self._driver.frames.documents() if document.responsive]

    async def _ask(
        self, documents: list[Document], call: Callable[[Page], Awaitable[Report]], patience: float
    ) -> dict[Document, Report]:
        reports: dict[Document, Report] = {}

        async def ask(document: Document) -> None:
            # A document that has left or hangs has nothing more to wait for.
            with suppress(DocumentGone, Unresponsive):
                reports[document] = await call(self._driver.page(document, patience=patience))
                self._discount(reports[document]["background"])

        for outcome in await asyncio.gather(*map(ask, documents), return_exceptions=True):
            if outcome is not None:
                raise outcome
        return reports

    def _on_request(self, exchange: Exchange) -> None:
        if not self._ended:
            self._exchanges.append(exchange)

    def _discount_earlier(self, document: Document, _: object) -> None:
        """What a document asked for before it heard of this watch, it has not judged, and we have not caused."""
        for exchange in self._exchanges:
            exchange.background |= exchange.frame_id == document.frame.id and exchange.type in _DATA

    def _discount(self, background: list[str]) -> None:
        self._background += background
        for exchange in self._exchanges:
            if not exchange.background and exchange.type in _DATA and exchange.label in self._background:
                self._background.remove(exchange.label)
                exchange.background = True

    async def _arrival(self) -> bool:
        """Wait for the top document that is on its way, and say whether it came."""
        driver = self._driver
        until = min(driver.main.navigation_began + driver.settings.navigation_timeout, driver.deadline - RESERVE)
        while driver.main.navigating and time.monotonic() < until:
            await driver.changed(min(0.1, until - time.monotonic()))
        return not driver.main.navigating

    def _awaited(self, writes: bool) -> Iterator[Exchange]:
        kinds = ("Script", "Stylesheet", *(_DATA if self._late else ()))
        for exchange in self._exchanges:
            if exchange.background or exchange in self._given_up or exchange.frame_id not in self._driver.frames.by_id:
                continue
            if exchange.type in kinds or (
                writes and exchange.writes and exchange.type in _DATA and not exchange.status
            ):
                yield exchange

    def _outside(self) -> Iterator[str]:
        """The caused work that no document knows about."""
        driver, now = self._driver, time.monotonic()
        yield from (
            PendingRequest(exchange.method, exchange.url) for exchange in self._awaited(True) if exchange.ended is None
        )
        frames = driver.frames.by_id.values()
        yield from ("frame" for frame in frames if frame.navigating and frame.navigation_began >= self._since)
        for key, (name, expires) in list(driver.awaited.items()):
            if expires < now:
                del driver.awaited[key]
            else:
                yield name


def _work_named(name: str) -> str:
    method, _, url = name.partition(" ")
    return PendingRequest(method, url) if url else name


def _is_failed_read(exchange: Exchange) -> bool:
    wanted = not exchange.background and exchange.error not in _UNWANTED
    return wanted and exchange.type in _DATA and exchange.summary().failed


@asynccontextmanager
async def settling(driver: Driver, *, begin: bool = True) -> AsyncIterator[CausedWork]:
    """Wait for the work that the block causes. A dialog ends the wait, and is left for the next view to report."""
    with CausedWork(driver, begin=begin) as work, suppress(DialogOpen):
        yield work
        await work.settle()
