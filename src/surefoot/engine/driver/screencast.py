"""A tab's screencast. The browser allows one for each tab, so everything that wants frames shares it."""

import asyncio
import base64
import time
from collections.abc import Callable
from dataclasses import dataclass

from surefoot.cdp.connection import CLOSED, Channel, Json
from surefoot.engine.driver.driver import Driver

_WATCHED = {"quality": 80, "maxWidth": 1920, "maxHeight": 1920}
_DRAWING_ONLY = {"quality": 0, "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 10**9}
_FIRST_PATIENCE, _MOST_PATIENCE = 0.5, 4
"""Seconds to wait for the first frame before starting again. The wait doubles with each try."""


@dataclass(frozen=True, slots=True)
class Picture:
    """One frame. The browser sends one only when the page has drawn something new."""

    jpeg: bytes
    width: float
    """Of the viewport that it shows, in CSS pixels. The JPEG may have another scale."""
    height: float
    time: float
    """When it arrived, by the monotonic clock."""


class _Screencast:
    def __init__(self, channel: Channel) -> None:
        self.subscribers: list[Callable[[Picture], None]] = []
        self.keeps_drawing = False
        self.latest: Picture | None = None
        self._channel = channel
        self._running: dict[str, int] | None = None
        self._retry: asyncio.TimerHandle | None = None
        channel.on("Page.screencastFrame", self._on_frame)

    def adjust(self) -> None:
        wanted = _WATCHED if self.subscribers else _DRAWING_ONLY if self.keeps_drawing else None
        if wanted is not self._running:
            self._start(wanted, _FIRST_PATIENCE)

    def _start(self, wanted: dict[str, int] | None, patience: float) -> None:
        """A tab that is between two documents refuses to start, or starts and sends nothing."""
        self._stop_trying()
        if self._running:
            self._channel.send("Page.stopScreencast")
        if wanted:
            self._channel.send("Page.startScreencast", format="jpeg", **wanted)
        self._running, self.latest = wanted, None
        if wanted is _WATCHED and self._channel.closed is None:
            longer = min(2 * patience, _MOST_PATIENCE)
            self._retry = asyncio.get_running_loop().call_later(patience, self._start, wanted, longer)

    def _stop_trying(self) -> None:
        if self._retry:
            self._retry.cancel()

    def _on_frame(self, event: Json) -> None:
        self._channel.send("Page.screencastFrameAck", sessionId=event["sessionId"])
        if self._running is _WATCHED:
            self._stop_trying()
            facts = event["metadata"]
            jpeg = base64.b64decode(event["data"])
            self.latest = picture = Picture(jpeg, facts["deviceWidth"], facts["deviceHeight"], time.monotonic())
            for subscriber in tuple(self.subscribers):
                subscriber(picture)


def subscribe(driver: Driver, on_frame: Callable[[Picture], None]) -> Callable[[], None]:
    """Call `on_frame` with what the tab shows now, and with every later frame. Returns the function that stops it.

    Pixels cannot be redacted: whoever passes them on checks `SessionPolicy.allows_artifacts`.
    """
    screencast = _of(driver)
    screencast.subscribers.append(on_frame)
    screencast.adjust()
    if screencast.latest:
        on_frame(screencast.latest)

    def unsubscribe() -> None:
        if on_frame in screencast.subscribers:
            screencast.subscribers.remove(on_frame)
            screencast.adjust()

    return unsubscribe


def keep_drawing(driver: Driver) -> None:
    """A tab behind another draws once a second, unless it is being cast. This casts it at next to no cost."""
    screencast = _of(driver)
    screencast.keeps_drawing = True
    screencast.adjust()


_screencasts: dict[Channel, _Screencast] = {}


def _of(driver: Driver) -> _Screencast:
    channel = driver.channel
    screencast = _screencasts.get(channel) or _Screencast(channel)
    if channel not in _screencasts and channel.closed is None:
        _screencasts[channel] = screencast
        channel.on(CLOSED, lambda _: _screencasts.pop(channel))
    return screencast
