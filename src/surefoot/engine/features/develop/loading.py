"""Loading a page again as a new visitor would, and watching it until its load has ended."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import NamedTuple

from surefoot.engine.act.settling import settling
from surefoot.engine.driver import injected, navigation
from surefoot.engine.driver.driver import RESERVE, Driver
from surefoot.engine.driver.network import DATA, Exchange
from surefoot.engine.driver.page_facts import Vital

QUIET = 1.5
"""A load has ended when the page has not loaded, painted anything larger, shifted or worked for this long."""
PATIENCE = 10.0
"""How long what may never end keeps a load going: polls, timers, shifts, and each request for data."""
_PARTS = ("Document", "Script", "Stylesheet", "Image", "Font")


class Load(NamedTuple):
    figures: dict[str, Vital]
    pending: list[Exchange]
    """What the page was still waiting for, and so what the figures lack."""


async def watch_load(driver: Driver) -> Load:
    """The browser keeps only the first entries of each kind, so the page is observed from before it runs."""
    channel, requests = driver.channel, _Requests(driver)
    await (await driver.top()).scroll_to_start()  # A reload goes back to where the page was.
    with ExitStack() as undo:
        watching = await channel.send(
            "Page.addScriptToEvaluateOnNewDocument", source=f"{injected.WORLD}.watchLoad()", worldName=injected.WORLD
        )
        undo.callback(channel.send, "Page.removeScriptToEvaluateOnNewDocument", identifier=watching["identifier"])
        channel.send("Network.setCacheDisabled", cacheDisabled=True)
        undo.callback(channel.send, "Network.setCacheDisabled", cacheDisabled=False)
        driver.network.listeners.append(requests.note)
        undo.callback(driver.network.listeners.remove, requests.note)
        impatient_from = time.monotonic() + PATIENCE
        async with settling(driver, "open"):
            await navigation.travel(driver, "reload")
        while driver.time_left() > 3 * RESERVE and await _goes_on(driver, requests, impatient_from - time.monotonic()):
            await driver.changed(0.25)
        return Load(await (await driver.top()).load_vitals(), requests.pending())


async def _goes_on(driver: Driver, requests: "_Requests", patience: float) -> bool:
    if requests.quiet_for(repeats=patience > 0) < QUIET:
        return True
    page = await driver.top()
    quiet = await page.load_quiet_for()
    if patience <= 0:
        return quiet["paints"] < QUIET * 1000
    return quiet["all"] < QUIET * 1000 or await page.may_change(patience * 1000)


class _Requests:
    """Those of one load that may change what it shows."""

    def __init__(self, driver: Driver) -> None:
        self._feeds = driver.network.feeds
        self._by_kind: dict[str, list[Exchange]] = {}

    def note(self, exchange: Exchange) -> None:
        if exchange.type in _PARTS:
            self._by_kind.setdefault(exchange.signature, []).append(exchange)
        elif exchange.type in DATA:
            self._by_kind.setdefault(exchange.shape, []).append(exchange)

    def quiet_for(self, *, repeats: bool) -> float:
        """Without `repeats`, a request for data that is like one that has been answered is taken for a poll."""
        now = time.monotonic()
        ends = (
            each.ended or (now if each.type in _PARTS else min(now, each.began + PATIENCE))
            for each in self._counted(repeats=repeats)
        )
        return now - max(ends, default=0)

    def pending(self) -> list[Exchange]:
        """A body that its page never reads is never seen to end, so for data an answer is enough."""
        return [
            each for each in self._counted(repeats=False) if not (each.ended or (each.type in DATA and each.status))
        ]

    def _counted(self, *, repeats: bool) -> Iterator[Exchange]:
        for first, *others in self._by_kind.values():
            for each in (first, *others):
                repeated = first.ended is not None and each.began > first.ended
                if each.id not in self._feeds.open and (repeats or not repeated):
                    yield each
