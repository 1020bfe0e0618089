"""Waiting for the work that an action caused, and for nothing else.

Each document follows its own timers, requests and animations (`page/wait/`). This adds what only CDP sees:
navigations, scripts being loaded, the answers to writes, popups, downloads, and what comes over sockets and streams.
`settle_decision` then says whether to go on waiting.
"""

import asyncio
import logging
import math
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from operator import methodcaller
from typing import Self, TypeVar

from surefoot.engine.act.caused_requests import CausedRequests
from surefoot.engine.act.settle_decision import Done, Facts, History, Wait, decide
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import RESERVE, Driver, Unresponsive
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.ledger.causes import Cause, Kind
from surefoot.engine.driver.ledger.cursor import Cursor
from surefoot.engine.driver.network import DATA, ICON, Exchange
from surefoot.engine.driver.page_api import Page
from surefoot.engine.driver.page_facts import Ended, Settled
from surefoot.engine.driver.tab_state import Withheld
from surefoot.engine.values import limits
from surefoot.engine.values.steps import Step
from surefoot.engine.values.writes import PendingRequest, Request, Writes
from surefoot.policy.origins import origin_of

Report = TypeVar("Report", Settled, Ended)

log = logging.getLogger(__name__)
_QUERY = re.compile(r"\?[^\s']*")
"""It may hold a token, and stays out of the log."""


@dataclass
class Changes:
    """What the documents saw happen during a watch."""

    changed: bool = False
    gone: list[str] = field(default_factory=list)
    standing: list[str] = field(default_factory=list)
    redrew: bool = False


class CausedWork:
    """Credits the tab's work to the caller, from when it is entered."""

    def __init__(self, driver: Driver, kind: Kind = "other", *, begin: bool = True) -> None:
        """Without `begin`, the documents' watches go on as they are. A loading document has one open already."""
        # Behind a dialog the action that opened it is still under way, and its watch is still open.
        self._begin = begin and not driver.dialogs.open
        self.pending: tuple[str, ...] = ()
        """What the latest `settle` gave up on."""
        self._driver = driver
        self._since = time.monotonic()
        self._requests = CausedRequests(driver)
        self._kind = kind
        self._cursor = driver.ledger.cursor({driver.causes.family})
        self.cause: Cause | None = None
        """What requests are put down to now."""
        self._history = History(self._since, driver.settings.settle_timeout, wary=begin and driver.waits.silent)
        self._chatty = driver.network.feeds.chatty(driver.waits.rested)
        self._sent_by_workers = driver.network.feeds.sent_by_workers
        self._given_up: set[Exchange] = set()
        self._messages: dict[Document, int] = {}
        self._said = False
        self._late = False
        self._ended = False
        self._answered: bool | None = None

    def __enter__(self) -> Self:
        driver = self._driver
        driver.network.listeners.append(self._on_request)
        if self._begin:
            driver.waits.begin()
            cause = self.start(self._kind)
            driver.causes.note_input(cause)
            for document in self._documents():
                document.send("begin").add_done_callback(partial(self._on_begun, document))
        elif driver.waits.looks_left:
            self.cause = driver.causes.latest
            driver.ledger.act(driver.causes, self.cause)
            self._requests.all += [each for each in driver.network.exchanges if each.caused and not each.ended]
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        driver = self._driver
        if failure is asyncio.CancelledError and self.cause:  # What it set going is no longer traced.
            driver.causes.note_timers(self.cause, [limits.LONGEST_TIMER], countdown=True)
        driver.network.listeners.remove(self._on_request)
        driver.ledger.act(driver.causes, None)
        self._requests.close()
        driver.waits.rest(self._answered)
        if not self._ended and not driver.dialogs.open and not driver.waits.looks_left:
            for document in self._documents():
                document.send("end")

    def start(self, doing: Step | Kind) -> Cause:
        self.cause = self._driver.causes.begin(doing)
        self._driver.ledger.act(self._driver.causes, self.cause)
        return self.cause

    @property
    def cursor(self) -> Cursor:
        """The entries since the work began, but for those of a step in another tab."""
        return self._cursor.where(lambda entry: entry.cause is None or entry.cause.tab == self._driver.handle)

    async def settle(self, *, requests_only: bool = False) -> None:
        """Wait until the caused work has ended, or until the cap. Raises `DialogOpen` if a dialog holds the page."""
        try:
            await self._settle(requests_only)
            self._driver.held_writes.raise_if_any()
        except Withheld:
            self.pending, self._answered = ("a person's approval",), False

    async def _settle(self, requests_only: bool) -> None:
        driver = self._driver
        if requests_only and not driver.main.navigating and self._given_up.issuperset(self._requests.all):
            driver.raise_if_held()
            return
        self._history = self._history.again(time.monotonic(), requests_only=requests_only)
        while True:
            driver.held_writes.raise_if_any()
            facts, now = await self._facts(), time.monotonic()
            decision, self._history = decide(facts, self._history, now)
            told = (
                f"wait {decision.until - now:.2f} s for {decision.reason}" if isinstance(decision, Wait) else decision
            )
            log.debug("%s at %.2f s: %s", driver.handle, now - self._since, _QUERY.sub("", str(told)))
            if isinstance(decision, Done):
                break
            if decision.until > now:
                await driver.changed(decision.until - now)
        driver.ledger.review(self._cursor)
        unmeant = {
            entry.exchange.label
            for entry in self._cursor
            if entry.awaited and entry.role != "read" and not entry.own and not entry.loading
        } - set(self._cursor.pending())
        self.pending, self._answered = (
            tuple(each for each in decision.pending if each not in unmeant),
            decision.answered,
        )
        driver.waits.note_answer(decision.answered)
        self._given_up.update(self._requests.all, (entry.exchange for entry in self._cursor))

    async def _facts(self) -> Facts:
        """Each document answers once its own work has ended, or when the wait's time is up."""
        driver, history, feeds = self._driver, self._history, self._driver.network.feeds
        deadline, reports, top = driver.deadline - RESERVE, {}, None
        if not driver.main.navigating:
            top = await driver.document()
            documents, asked = self._documents(), time.monotonic()
            limit = max(0.0, history.until(deadline) - asked)
            call = methodcaller("settle", limit * 1000, history.requests_only, history.still_coming)
            reports = await self._ask(documents, call, limit)
        if driver.main.navigating:
            return Facts(deadline, driver.main.navigation_began + driver.settings.navigation_timeout)
        if top not in reports:
            return Facts(deadline)
        self._late = reports[top]["late"]
        earlier = sum(self._messages.values())
        self._messages |= {document: report["messages"] for document, report in reports.items()}
        if self.cause:
            self.cause.socket_messages += max(0, sum(self._messages.values()) - earlier)
        self._said = any(report.get("saidAgo") is not None for report in reports.values())
        origin = origin_of(driver.main.url)
        scripts = (each for each in self._loading() if each.type == "Script" and origin_of(each.url) == origin)
        return Facts(
            deadline,
            pages=[reports.pop(top), *reports.values()],
            caused=self._requests.caused,
            outside=list(self._outside()),
            arrivals=self._documents() != documents or any((each.ended or 0) > asked for each in self._loading()),
            script_ended=max((each.ended or math.inf for each in scripts), default=-math.inf),
            write_began=max((each.began for each in self._unanswered_writes()), default=-math.inf),
            step_began=self.cause.began if self.cause else math.inf,
            listening=bool(feeds.open),
            chatty=bool(self._chatty),
            heard=feeds.heard(besides=self._chatty),
        )

    async def end(self) -> Changes:
        self._ended = True
        self._driver.ledger.act(self._driver.causes, None)
        changes, later = Changes(), []
        reports = await self._ask(self._documents(), lambda page: page.end(self._answered is False))
        for report in reports.values():
            changes.changed |= report["changed"]
            changes.gone += report["gone"]
            changes.standing += report["standing"]
            changes.redrew |= report["redrew"]
            later += report["later"]
        if cause := self.cause:
            cause.said += (*changes.standing, *changes.gone)
            if cause.offers_undo and any(report["looping"] for report in reports.values()):
                self._driver.causes.note_timers(cause, [limits.COUNTDOWN], countdown=True)
        if later and not changes.changed:
            self.pending += (f"a timer that is due in {math.ceil(min(later) / 1000)} s",)
        return changes

    @property
    def had_effect(self) -> bool:
        """Whether the latest input made the page say something, or the work has asked a server for anything."""
        asked = any(each.type != ICON for each in self._requests.caused)
        return self._said or asked or bool(self.writes().socket_messages)

    def writes(self) -> Writes:
        messages = sum(self._messages.values()) + self._driver.network.feeds.sent_by_workers - self._sent_by_workers
        return self.cursor.writes(messages)

    def requests(self) -> tuple[Request, ...]:
        return self.cursor.requests()

    def _documents(self) -> list[Document]:
        return [document for document in self._driver.frames.documents() if document.responsive]

    async def _ask(
        self, documents: list[Document], call: Callable[[Page], Awaitable[Report]], seconds: float = 0
    ) -> dict[Document, Report]:
        reports: dict[Document, Report] = {}

        async def ask(document: Document) -> None:
            # A document that has left or hangs has nothing more to wait for.
            with suppress(DocumentGone, Unresponsive):
                reports[document] = await call(
                    self._driver.page(document, patience=seconds + limits.FRAME_ANSWERS_WITHIN)
                )
                self._requests.hear(document, reports[document]["sent"])
                if self.cause:
                    self._driver.causes.note_timers(self.cause, [ms / 1000 for ms in reports[document]["timers"]])

        for outcome in await asyncio.gather(*map(ask, documents), return_exceptions=True):
            if outcome is not None:
                raise outcome
        return reports

    def _on_request(self, exchange: Exchange) -> None:
        if not self._ended:
            self._requests.all.append(exchange)

    def _on_begun(self, document: Document, _: object) -> None:
        self._requests.disown_earlier(document)

    def _loading(self) -> Iterator[Exchange]:
        kinds = ("Script", "Stylesheet", *(("XHR", "Fetch") if self._late else ()))
        for exchange in self._requests.caused:
            # A worker's script has no loader, and its end is not told to the page.
            ours = exchange.loader and exchange.frame_id in self._driver.frames.by_id
            if ours and exchange.type in kinds and exchange not in self._given_up:
                yield exchange

    def _unanswered_writes(self) -> Iterator[Exchange]:
        for each in (entry.exchange for entry in self.cursor if entry.role != "background"):
            waited_for = each.type in DATA and each.may_write and each not in self._given_up
            if waited_for and not (each.status or each.ended or each.channel.closed):
                yield each

    def _outside(self) -> Iterator[str]:
        driver = self._driver
        loading = (each for each in self._loading() if each.ended is None)
        writes = (
            each
            for each in self._unanswered_writes()
            if each.by_worker or each.frame_id in driver.frames.by_id or each not in self._requests.all
        )
        yield from (PendingRequest(each.method, each.url) for each in (*loading, *writes) if not each.background)
        frames = driver.frames.by_id.values()
        yield from ("frame" for frame in frames if frame.navigating and frame.navigation_began >= self._since)
        yield from driver.waits.still_expected()


@asynccontextmanager
async def settling(driver: Driver, kind: Kind = "other", *, begin: bool = True) -> AsyncIterator[CausedWork]:
    """Wait for the work that the block causes. A dialog ends the wait, and is left for the next view to report."""
    with CausedWork(driver, kind, begin=begin) as work, suppress(DialogOpen):
        yield work
        await work.settle()


async def finish_waiting(driver: Driver) -> tuple[str, ...]:
    """Wait on for an answer that the latest action did not get. Gives what is pending still."""
    if not driver.waits.looks_left:
        return ()
    async with settling(driver, begin=False) as work:
        pass
    return work.pending
