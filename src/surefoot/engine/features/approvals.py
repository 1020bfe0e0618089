"""Writes that stay in the browser until a person allows them. No answer means no."""

import asyncio
import itertools
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.browser.browser import Browser
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.network import Approval
from surefoot.engine.driver.tab_state import Withheld
from surefoot.engine.features.approval_requests import Proposal
from surefoot.engine.features.outgoing import may_write
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.features.request_fields import fields_of
from surefoot.engine.values.addresses import overriding_method
from surefoot.engine.values.mocks import wide_pattern
from surefoot.engine.values.results import Event
from surefoot.engine.values.writes import Request

__all__ = ["Approvals", "HeldWrite", "Proposal"]

_LOOK_AGAIN = 0.25
"""Seconds. Nothing tells us when a page gives up a request that we hold."""


@dataclass(eq=False)
class HeldWrite:
    number: int
    tab: str
    method: str
    url: str
    fields: tuple[tuple[str, str], ...]
    expires: float
    """By the monotonic clock."""
    allowed: asyncio.Future[bool] = field(default_factory=asyncio.Future, repr=False)


class Approvals:
    def __init__(self, browser: Browser) -> None:
        self.address: str | None = None
        """Of the page on which a person decides. With none, nobody can be asked."""
        self.waiting: list[HeldWrite] = []
        self._browser = browser
        self._patterns = [wide_pattern(each) for each in browser.settings.confirm_writes]
        self._numbers = itertools.count(1)
        self._open: set[asyncio.Future[None]] = set()
        browser.closing_hooks.append(self._refuse_all)

    def covers(self, event: Json) -> bool:
        """A pattern with no method takes in all that may turn out to be a write."""
        request = event["request"]
        method, url = request["method"], request["url"]
        methods = {method, overriding_method(url, request.get("postData", ""), request["headers"]) or method}
        return any(
            any(each.matches(name, url) for name in methods)
            and (each.method is not None or may_write(self._browser, event))
            for each in self._patterns
        )

    def hold(self, channel: Channel, event: Json) -> None:
        browser, request = self._browser, event["request"]
        mask = Mask(browser.secrets, browser.settings)
        tab = browser.tab_holding(event.get("frameId", "")) or next(
            (each for each in browser.tabs if each.busy), next(iter(browser.tabs), None)
        )
        write = HeldWrite(
            next(self._numbers),
            tab.handle if tab else "",
            request["method"],
            mask.url(request["url"]),
            fields_of(request, mask),
            time.monotonic() + browser.settings.confirm_timeout,
        )
        if tab is None or self.address is None:
            self._refuse(channel, event)
            if tab:
                why = "it needs a person's approval, and only `surefoot mcp` and shell sessions can ask for that"
                tab.messenger.report(Event("note", f"{_brief(write)} was not sent: {why}."))
            return
        driver, ended = tab.messenger, asyncio.Future[None]()
        self._note(event, "awaited")
        self.waiting.append(write)
        self._open.add(ended)
        driver.held_writes.hold(write.number, self._advice(write))
        driver.report(Event("note", self._advice(write)))
        driver.notify()
        browser.spawn(self._see_through(write, driver, channel, event, ended))

    async def review(
        self, title: str, proposals: Sequence[Proposal], notes: Sequence[str] = ()
    ) -> frozenset[int] | None:
        """The numbers of those that a person allows.

        None if they refuse it whole, nobody answers in time, or nobody can be asked.
        """
        return None

    def decide(self, number: int, allow: bool) -> None:
        for write in self.waiting:
            if write.number == number and not write.allowed.done():
                write.allowed.set_result(allow)

    @property
    def advice(self) -> str:
        """What to tell a caller while a write waits."""
        return self._advice(self.waiting[0]) if self.waiting else ""

    async def decided(self, seconds: float | None) -> bool:
        """Wait until each write that is held has been refused, or sent and answered. Says whether they have."""
        if self._open:
            await asyncio.wait(self._open, timeout=seconds)
        return not self._open

    def _advice(self, write: HeldWrite) -> str:
        return (
            f"{_brief(write)} is held until a person allows it. Ask them to open {self.address}, then observe to wait."
        )

    async def _see_through(
        self, write: HeldWrite, driver: Driver, channel: Channel, event: Json, ended: asyncio.Future[None]
    ) -> None:
        try:
            why_not = await self._await_decision(write, driver, event)
            self.waiting.remove(write)
            driver.held_writes.release(write.number)
            driver.main.restart_clock()
            if why_not:
                self._note(event, "denied")
                self._refuse(channel, event, "Aborted" if _end_form(driver, event) else "BlockedByClient")
                news = f"{_brief(write)} was not sent: {why_not}."
            else:
                self._note(event, None)
                channel.send("Fetch.continueRequest", requestId=event["requestId"])
                news = f"A person allowed {_brief(write)}{await _answer_to(driver, event)}."
            if (stale := Event("note", self._advice(write))) in driver.events:
                driver.events.remove(stale)
            driver.report(Event("note", news))
        finally:
            self._open.discard(ended)
            ended.set_result(None)

    async def _await_decision(self, write: HeldWrite, driver: Driver, event: Json) -> str | None:
        """Why it is not to be sent, if it is not."""
        exchange = None
        while not write.allowed.done():
            exchange = exchange or driver.network.open_exchange(event.get("networkId", ""))
            if driver.channel.closed or (exchange and exchange.ended):
                return "the page gave it up before a person answered"
            if (left := write.expires - time.monotonic()) <= 0:
                return f"nobody allowed it in {driver.settings.confirm_timeout:g} s at {self.address}"
            await asyncio.wait([write.allowed], timeout=min(left, _LOOK_AGAIN))
        return None if write.allowed.result() else "a person refused it. Do not try it another way"

    def _note(self, event: Json, approval: Approval) -> None:
        """A worker's request names no frame, so each tab is told."""
        for tab in self._browser.tabs:
            tab.driver.network.note_approval(event.get("networkId", ""), approval)

    def _refuse(self, channel: Channel, event: Json, reason: str = "BlockedByClient") -> None:
        self._note(event, "denied")
        channel.send("Fetch.failRequest", requestId=event["requestId"], errorReason=reason)

    async def _refuse_all(self) -> None:
        """Someone else's browser would send what is still held when we leave it."""
        for write in self.waiting:
            self.decide(write.number, False)
        await self.decided(None)


def _end_form(driver: Driver, event: Json) -> bool:
    """Note that a form's request never left, and say whether it was one.

    Aborting keeps the form on show, where blocking brings an error page. But an abort alone reads as "perhaps sent".
    """
    exchange = driver.network.open_exchange(event.get("networkId", ""))
    if exchange is None or exchange.type != "Document":
        return False
    driver.network.abandon(lambda each: each is exchange, "net::ERR_BLOCKED_BY_CLIENT")
    return True


async def _answer_to(driver: Driver, event: Json) -> str:
    exchange = driver.network.open_exchange(event.get("networkId", ""))
    until = time.monotonic() + driver.settings.settle_timeout
    with suppress(DialogOpen, Withheld):
        while exchange and not (exchange.status or exchange.ended) and time.monotonic() < until:
            await driver.changed(_LOOK_AGAIN)
    if exchange and exchange.status:
        return f", and it was answered {exchange.status}"
    return ", and no answer to it has been seen"


def _brief(write: HeldWrite) -> str:
    return Request(write.method, write.url).brief
