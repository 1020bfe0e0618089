"""Every call on every tab, with what the page looked like and what it sent and logged meanwhile."""

from __future__ import annotations

import asyncio
import base64
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.network import Exchange
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.values.diagnostics import Logged
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.writes import Request
from surefoot.errors import BrowserError
from surefoot.storage import Artifact, write_atomic

_MOST_CALLS = 1000
_PICTURE_BYTES = 40 * 2**20
_PICTURE_PATIENCE = 3.0
_MOST_LISTED = 100


@dataclass(frozen=True, slots=True)
class TimedRequest:
    request: Request
    writes: bool
    type: str
    size: int
    start: float
    """Seconds after the call began. It is negative for what the page sent between two calls."""
    seconds: float | None


@dataclass(frozen=True, slots=True)
class Call:
    number: int
    name: str
    value: Any
    """What the call returned, or the error that it raised."""
    tab: str
    url: str
    began: datetime
    seconds: float
    picture: bytes | None
    """A JPEG of the viewport afterwards."""
    no_picture: str
    """Why there is none."""
    requests: tuple[TimedRequest, ...]
    more_requests: int
    console: tuple[Logged, ...]


@dataclass(frozen=True, slots=True)
class Trace:
    calls: tuple[Call, ...]
    browser: str
    mask_url: Callable[[str], str]
    """Takes the tokens out of an address."""


TraceWriter = Callable[[Trace], str]


class Tracer:
    def __init__(self, browser: Browser, writer: TraceWriter) -> None:
        self.calls: deque[Call] = deque(maxlen=_MOST_CALLS)
        self._browser = browser
        self._writer = writer
        self._mask = Mask(browser.secrets, browser.settings)
        self._product = ""
        self._path: Path | None = None

    def follow(self, driver: Driver) -> None:
        driver.result_hooks.append(partial(self._on_result, driver, _News(driver)))

    async def write(self, path: Path | None = None) -> Artifact:
        """Write the trace so far. Without `path`, it always goes to the same file."""
        if path is None:
            path = self._path = self._path or self._browser.files.fresh("trace.html")
        trace = Trace(tuple(self.calls), self._product, self._mask.url)
        await asyncio.to_thread(lambda: write_atomic(path, self._writer(trace)))
        return await asyncio.to_thread(Artifact.of, path)

    async def _on_result(self, driver: Driver, news: _News, name: str, value: Any, seconds: float) -> None:
        began, date = time.monotonic() - seconds, datetime.now(UTC) - timedelta(seconds=seconds)
        exchanges, more_requests = news.exchanges()
        logged = news.logged()
        picture, no_picture = await self._picture(driver)
        redact = self._browser.secrets.redact
        if link := self._browser.connector.current:
            self._product = link.version.get("product", "")
        call = Call(
            number=self.calls[-1].number + 1 if self.calls else 1,
            name=name,
            value=value,
            tab=driver.handle,
            url=redact(driver.main.url),
            began=date,
            seconds=seconds,
            picture=next((each.picture for each in self.calls if each.picture == picture), picture),
            no_picture=no_picture,
            requests=scrub(tuple(_timed(each, began) for each in exchanges), redact),
            more_requests=more_requests,
            console=scrub(logged, redact),
        )
        self.calls.append(call)
        fit_pictures(self.calls, _PICTURE_BYTES)

    async def _picture(self, driver: Driver) -> tuple[bytes | None, str]:
        tab = self._browser.find_tab(driver.handle)
        if tab is None:
            return None, "The tab had closed."
        if not tab.session.policy.allows_artifacts:
            return None, "A secret had been used, and a picture cannot be redacted."
        if driver.dialogs.open:
            return None, "A dialog held the page."
        try:
            # The call's own deadline may still be running, and a picture must never be what makes it late.
            async with asyncio.timeout(min(_PICTURE_PATIENCE, driver.time_left() - 0.2)):
                reply = await driver.race(driver.channel.send("Page.captureScreenshot", format="jpeg", quality=60))
        except (BrowserError, TimeoutError):
            return None, "The page did not draw in time."
        return base64.b64decode(reply["data"]), ""


class _News:
    """What a tab's journals have gained since they were last asked."""

    def __init__(self, driver: Driver) -> None:
        self._network, self._console = driver.network, driver.console
        self._requests_seen, self._logged_seen = driver.network.total, driver.console.total

    def exchanges(self) -> tuple[list[Exchange], int]:
        """Those to list, and how many more there were. Writes and failures are the last to be left out."""
        seen, self._requests_seen = self._requests_seen, self._network.total
        new = [each for each in self._network.exchanges if each.number > seen]
        telling = sorted(new, key=lambda each: not (each.writes or each.summary().failed))[:_MOST_LISTED]
        return sorted(telling, key=lambda each: each.number), self._network.total - seen - len(telling)

    def logged(self) -> tuple[Logged, ...]:
        seen, self._logged_seen = self._logged_seen, self._console.total
        count = min(self._console.total - seen, _MOST_LISTED)
        latest = list(self._console.entries)[-count:] if count else []
        return tuple(each.logged() for each in latest if each.level != "loaded")


def fit_pictures(calls: deque[Call], room: int) -> None:
    """Keep the latest pictures that fit in `room` bytes. Calls that saw the same share one copy, which counts once."""
    kept: set[bytes] = set()
    for index, call in reversed(list(enumerate(calls))):
        if call.picture is None or call.picture in kept:
            continue
        room -= len(call.picture)
        if room >= 0:
            kept.add(call.picture)
        else:
            calls[index] = replace(call, picture=None, no_picture="Later pictures have taken its room.")


def _timed(exchange: Exchange, began: float) -> TimedRequest:
    seconds = None if exchange.ended is None else exchange.ended - exchange.began
    return TimedRequest(
        exchange.summary(), exchange.writes, exchange.type, exchange.size, exchange.began - began, seconds
    )
