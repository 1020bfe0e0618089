"""Waiting for the work that an action caused, and for nothing else.

Each document follows its own timers, requests and animations (`page/caused_work.js`). This adds what only CDP sees:
navigations, scripts being loaded, the answers to writes, popups, downloads, and what comes over sockets and streams.
"""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from operator import methodcaller
from typing import Self, TypeVar

from surefoot.engine.act.answers import Answers, Awaited
from surefoot.engine.act.caused_requests import CausedRequests
from surefoot.engine.act.writes import is_write
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import RESERVE, Driver, Unresponsive, Withheld
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.network import DATA, Exchange
from surefoot.engine.driver.page_api import Page
from surefoot.engine.driver.page_facts import Ended, Settled
from surefoot.engine.values.writes import PendingRequest, Request, Writes
from surefoot.policy.origins import origin_of

Report = TypeVar("Report", Settled, Ended)

_PROGRESS_FACTOR = 3
"""How much longer than usual a page is waited for while it looks busy and goes on changing."""
_AFTER_PROGRESS = 2.0
_BUILDING_PATIENCE = 3.0
"""For a loading page's own scripts, where other stragglers get a second."""
_SCRIPT_RUNS_WITHIN = 0.3
_LOOKS_THAT_WAIT = 2
_SAVE_PATIENCE = 1.0
"""For the answer to a write that the page sent on a timer of its own. It may be a long poll."""


@dataclass
class Changes:
    """What the documents saw happen during a watch."""

    changed: bool = False
    gone: list[str] = field(default_factory=list)
    standing: list[str] = field(default_factory=list)
    due: float = 0
    looping: bool = False
    redrew: bool = False


class CausedWork:
    """Credits the tab's work to the caller, from when it is entered."""

    def __init__(self, driver: Driver, *, begin: bool = True) -> None:
        """Without `begin`, the documents' watches go on as they are. A loading document has one open already."""
        # Behind a dialog the action that opened it is still under way, and its watch is still open.
        self._begin = begin and not driver.dialogs.open
        self.pending: tuple[str, ...] = ()
        """What the latest `settle` gave up on."""
        self._driver = driver
        self._since = time.monotonic()
        self._requests = CausedRequests(driver)
        self._answers = Answers(driver, afresh=begin)
        self._given_up: set[Exchange] = set()
        self._messages: dict[Document, int] = {}
        self._said = False
        self._late = False
        self._ended = False
        self._unanswered = False

    def __enter__(self) -> Self:
        driver = self._driver
        driver.network.watchers.append(self._on_request)
        if self._begin:
            driver.unfinished = 0
            for document in self._documents():
                document.send("begin").add_done_callback(partial(self._on_begun, document))
        elif driver.unfinished:
            self._requests.all += [each for each in driver.network.exchanges if each.caused and not each.ended]
        return self

    def __exit__(self, *_: object) -> None:
        driver = self._driver
        driver.network.watchers.remove(self._on_request)
        self._requests.close()
        driver.rested = time.monotonic()
        driver.unfinished = (driver.unfinished - 1 if driver.unfinished else _LOOKS_THAT_WAIT) * self._unanswered
        if not self._ended and not driver.dialogs.open and not driver.unfinished:
            for document in self._documents():
                document.send("end")

    async def settle(self, *, requests_only: bool = False) -> None:
        """Wait until the caused work has ended, or until the cap. Raises `DialogOpen` if a dialog holds the page."""
        try:
            await self._settle(requests_only)
            self._driver.raise_if_withheld()
        except Withheld:
            self.pending, self._unanswered = ("a person's approval",), True

    async def _settle(self, requests_only: bool) -> None:
        driver, patience = self._driver, self._driver.settings.settle_timeout
        if requests_only and not driver.main.navigating and self._given_up.issuperset(self._requests.all):
            driver.raise_if_held()
            return
        began, awaited, building = time.monotonic(), None, False
        cap = began + patience
        while True:
            driver.raise_if_withheld()
            if driver.main.navigating:
                if not await self._arrival():
                    self.pending = ("navigation",)
                    return
                began, requests_only = time.monotonic(), False
                cap = began + patience
            top = await driver.document()
            until = min(cap, driver.deadline - RESERVE)
            documents, asked = self._documents(), time.monotonic()
            limit = max(0.0, until - asked)
            call = methodcaller("settle", limit * 1000, requests_only, building or bool(awaited and awaited.name))
            reports: dict[Document, Settled] = await self._ask(documents, call, limit + 0.5)
            if driver.main.navigating or top not in reports:
                if driver.main.navigating or time.monotonic() < until:
                    continue
                return
            self._late = reports[top]["late"]
            self._messages |= {document: report["messages"] for document, report in reports.items()}
            self._said = any(report.get("saidAgo") is not None for report in reports.values())
            awaited = None if requests_only else self._awaited(reports.values())
            scripts = self._own_scripts()
            building = scripts and time.monotonic() < began + _BUILDING_PATIENCE
            if awaited and (awaited.progressing or (awaited.waits and scripts)):
                cap = max(cap, min(time.monotonic() + _AFTER_PROGRESS, began + _PROGRESS_FACTOR * patience))
                until = min(cap, driver.deadline - RESERVE)
            elif not (building or (awaited and awaited.waits)):
                until = min(until, time.monotonic() + reports[top]["grace"] / 1000)
            outside = list(self._outside())
            waiting = outside or (awaited and awaited.waits) or self._saving()
            # A script or a frame that arrived while we were asking may have started work that nobody was asked about.
            arrivals = self._documents() != documents or any((each.ended or 0) > asked for each in self._loading())
            if time.monotonic() >= until or not (waiting or arrivals):
                self._stop(reports.values(), outside, awaited)
                return
            if waiting:
                await driver.changed(min(0.05, until - time.monotonic()))

    async def end(self) -> Changes:
        self._ended = True
        changes, later = Changes(), []
        for report in (await self._ask(self._documents(), lambda page: page.end(self._unanswered), 0.5)).values():
            changes.changed |= report["changed"]
            changes.gone += report["gone"]
            changes.standing += report["standing"]
            changes.due = max(changes.due, report["due"] / 1000)
            changes.looping |= report["looping"]
            changes.redrew |= report["redrew"]
            later += report["later"]
        if later and not changes.changed:
            self.pending += (f"a timer that is due in {math.ceil(min(later) / 1000)} s",)
        return changes

    @property
    def had_effect(self) -> bool:
        """Whether the latest input made the page say something, or the work has asked a server for anything."""
        asked = any(each.writes or each.type != "Other" for each in self._requests.caused)  # Not the browser's icon.
        return self._said or asked or bool(self.writes().socket_messages)

    def writes(self) -> Writes:
        messages = sum(self._messages.values()) + self._answers.sent_by_workers
        return replace(self._requests.writes(), socket_messages=messages)

    def writes_between(self, began: float, ended: float) -> Writes:
        return self._requests.writes(lambda each: began <= each.began < ended)

    def requests(self) -> tuple[Request, ...]:
        return self._requests.listed()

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
                self._requests.hear(document, reports[document]["sent"])

        for outcome in await asyncio.gather(*map(ask, documents), return_exceptions=True):
            if outcome is not None:
                raise outcome
        return reports

    def _on_request(self, exchange: Exchange) -> None:
        if not self._ended:
            self._requests.add(exchange)

    def _on_begun(self, document: Document, _: object) -> None:
        self._requests.disown_earlier(document)

    def _awaited(self, reports: Iterable[Settled]) -> Awaited | None:
        caused = self._requests.caused
        awaited = [each for report in reports if report["involved"] and (each := self._answers.awaited(report, caused))]
        return max(awaited, key=lambda each: (each.waits, each.name is not None), default=None)

    def _stop(self, reports: Collection[Settled], outside: list[str], awaited: Awaited | None) -> None:
        requests = [PendingRequest(each["method"], each["url"]) for report in reports for each in report["requests"]]
        others = [name for report in reports for name in report["pending"] if name != "changes"]
        answer = [awaited.name] if awaited and awaited.name else []
        self.pending = tuple(dict.fromkeys([*requests, *answer, *others, *outside]))
        self._unanswered = bool(answer)
        if awaited and answer:
            self._answers.give_up(awaited)
        self._given_up.update(self._requests.all)

    async def _arrival(self) -> bool:
        """Wait for the top document that is on its way, and say whether it came."""
        driver = self._driver
        until = min(driver.main.navigation_began + driver.settings.navigation_timeout, driver.deadline - RESERVE)
        while driver.main.navigating and time.monotonic() < until:
            await driver.changed(min(0.1, until - time.monotonic()))
        return not driver.main.navigating

    def _loading(self) -> Iterator[Exchange]:
        kinds = ("Script", "Stylesheet", *(("XHR", "Fetch") if self._late else ()))
        for exchange in self._requests.caused:
            # A worker's script has no loader, and its end is not told to the page.
            ours = exchange.loader and exchange.frame_id in self._driver.frames.by_id
            if ours and exchange.type in kinds and exchange not in self._given_up:
                yield exchange

    def _own_scripts(self) -> bool:
        """Whether scripts of the page's own origin are still coming. They may yet rebuild what it shows."""
        origin, lately = origin_of(self._driver.main.url), time.monotonic() - _SCRIPT_RUNS_WITHIN
        scripts = (each for each in self._loading() if each.type == "Script" and origin_of(each.url) == origin)
        return any((each.ended or math.inf) > lately for each in scripts)

    def _unanswered_writes(self) -> Iterator[Exchange]:
        for each in self._requests.all:
            waited_for = each.type in DATA and is_write(each) and not each.beat and each not in self._given_up
            if waited_for and not (each.status or each.ended or each.channel.closed):
                yield each

    def _saving(self) -> bool:
        return any(time.monotonic() - each.began < _SAVE_PATIENCE for each in self._unanswered_writes())

    def _outside(self) -> Iterator[str]:
        """The caused work that no document knows about."""
        driver, now = self._driver, time.monotonic()
        loading = (each for each in self._loading() if each.ended is None)
        writes = (
            each
            for each in self._unanswered_writes()
            if each.by_worker or each.frame_id in driver.frames.by_id or each.journal is not driver.network.exchanges
        )
        yield from (PendingRequest(each.method, each.url) for each in (*loading, *writes) if not each.background)
        frames = driver.frames.by_id.values()
        yield from ("frame" for frame in frames if frame.navigating and frame.navigation_began >= self._since)
        for key, (name, expires) in list(driver.awaited.items()):
            if expires < now:
                del driver.awaited[key]
            else:
                yield name


@asynccontextmanager
async def settling(driver: Driver, *, begin: bool = True) -> AsyncIterator[CausedWork]:
    """Wait for the work that the block causes. A dialog ends the wait, and is left for the next view to report."""
    with CausedWork(driver, begin=begin) as work, suppress(DialogOpen):
        yield work
        await work.settle()


async def finish_waiting(driver: Driver) -> tuple[str, ...]:
    """Wait on for an answer that the latest action did not get. Gives what is pending still."""
    if not driver.unfinished:
        return ()
    async with settling(driver, begin=False) as work:
        pass
    return work.pending
