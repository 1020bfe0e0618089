"""Every call on every tab, with what the page looked like and what it sent and logged meanwhile."""

from __future__ import annotations

import asyncio
import base64
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from surefoot.engine.console import Logged
from surefoot.engine.driver import Driver
from surefoot.engine.network import Exchange
from surefoot.engine.recorders.credentials import Mask
from surefoot.engine.redaction import scrub
from surefoot.engine.results import Request
from surefoot.errors import BrowserError
from surefoot.storage import Artifact, write_atomic

if TYPE_CHECKING:
    from surefoot.engine.host import Host

MOST_CALLS = 1000
_PICTURE_BYTES = 40 * 2**20
_PICTURE_PATIENCE = 3.0
_MOST_LISTED = 100


@dataclass(frozen=True, slots=True)
class TimedRequest:
    request: Request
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
    def __init__(self, host: Host, writer: TraceWriter) -> None:
        self.calls: deque[Call] = deque(maxlen=MOST_CALLS)
        self._host = host
        self._writer = writer
        self._mask = Mask(host.secrets, host.settings)
        self._browser = ""
        self._path: Path | None = None

    def follow(self, driver: Driver) -> None:
        # Both journals count their entries, so two numbers tell what is new at each call.
        seen = [driver.network.total, driver.console.total]

        async def on_result(name: str, value: Any, seconds: float) -> None:
            began = time.monotonic() - seconds
            date = datetime.now(UTC) - timedelta(seconds=seconds)
            exchanges = [each for each in driver.network.exchanges if each.number > seen[0]]
            logged = list(driver.console.entries)[::-1][: min(driver.console.total - seen[1], _MOST_LISTED)][::-1]
            listed = _most_telling(exchanges)
            more = driver.network.total - seen[0] - len(listed)
            seen[:] = driver.network.total, driver.console.total
            picture, why_not = await self._picture(driver)
            redact = self._host.secrets.redact
            requests = scrub(tuple(_timed(each, began) for each in listed), redact)
            number = self.calls[-1].number + 1 if self.calls else 1
            facts = driver.handle, redact(driver.main.url), date, seconds, picture, why_not
            self._add(Call(number, name, value, *facts, requests, more, scrub(tuple(logged), redact)))

        driver.result_hooks.append(on_result)

    async def write(self, path: Path | None = None) -> Artifact:
        """Write the trace so far. Without `path`, it always goes to the same file."""
        if path is None:
            path = self._path = self._path or self._host.files.fresh("trace.html")
        trace = Trace(tuple(self.calls), self._browser, self._mask.url)
        await asyncio.to_thread(lambda: write_atomic(path, self._writer(trace)))
        return await asyncio.to_thread(Artifact.of, path)

    async def _picture(self, driver: Driver) -> tuple[bytes | None, str]:
        tab = self._host.tabs.get(driver.handle)
        if tab is None:
            return None, "The tab had closed."
        if not tab.session.limits.allows_artifacts:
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

    def _add(self, call: Call) -> None:
        if link := self._host.current_link:
            self._browser = link.version.get("product", "")
        if self.calls and call.picture == self.calls[-1].picture:
            call = replace(call, picture=self.calls[-1].picture)  # One copy serves both.
        self.calls.append(call)
        held = sum(map(len, {each.picture for each in self.calls if each.picture}))
        for index, old in enumerate(tuple(self.calls)):
            if held <= _PICTURE_BYTES:
                break
            held -= len(old.picture or b"")
            self.calls[index] = replace(old, picture=None, no_picture="Later pictures have taken its room.")


def _most_telling(exchanges: list[Exchange]) -> list[Exchange]:
    """When there are too many to list, the writes and the failures stay."""
    ranked = sorted(exchanges, key=lambda each: not (each.writes or each.summary().failed))
    return sorted(ranked[:_MOST_LISTED], key=lambda each: each.number)


def _timed(exchange: Exchange, began: float) -> TimedRequest:
    seconds = None if exchange.ended is None else exchange.ended - exchange.began
    return TimedRequest(exchange.summary(), exchange.type, exchange.size, exchange.began - began, seconds)
