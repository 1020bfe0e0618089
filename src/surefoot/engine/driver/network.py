"""The journal of a tab's requests."""

import itertools
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.values.diagnostics import LoggedRequest
from surefoot.engine.values.writes import Request

KEPT = 500
_LONGEST_URL = 2000

LEFT_BEHIND = "the page left before the answer"


@dataclass(eq=False)
class Exchange:
    """One request and what has come back. Each hop of a redirect is an exchange of its own."""

    number: int
    id: str
    channel: Channel
    method: str
    url: str
    type: str
    frame_id: str
    loader: str
    began: float = field(default_factory=time.monotonic)
    ended: float | None = None
    status: int | None = None
    mime: str = ""
    size: int = 0
    error: str | None = None
    background: bool = False
    """The page says that no input of ours caused it."""

    @property
    def writes(self) -> bool:
        return self.summary().writes

    @property
    def label(self) -> str:
        return f"{self.method} {self.url}"

    def logged(self) -> LoggedRequest:
        seconds = None if self.ended is None else self.ended - self.began
        return LoggedRequest(self.number, self.summary(), self.type, self.size, self.began, seconds)

    def summary(self) -> Request:
        return Request(self.method, self.url, self.status, self.error if self.status is None else None)


class Network:
    def __init__(self, on_change: Callable[[Exchange], None]) -> None:
        self.exchanges: deque[Exchange] = deque(maxlen=KEPT)
        self.total = 0
        self.watchers: list[Callable[[Exchange], None]] = []
        """Each is told of every new exchange."""
        self._open: dict[str, Exchange] = {}
        self._numbers = itertools.count(1)
        self._on_change = on_change

    def follow(self, channel: Channel) -> None:
        channel.on("Network.requestWillBeSent", partial(self._on_request, channel))
        channel.on("Network.responseReceived", self._on_response)
        channel.on("Network.loadingFinished", partial(self._on_end, channel))
        channel.on("Network.loadingFailed", partial(self._on_end, channel))

    def abandon(self, doomed: Callable[[Exchange], bool], error: str | None) -> None:
        """Close requests for which no further event comes."""
        for exchange in [exchange for exchange in self._open.values() if doomed(exchange)]:
            self._on_end(exchange.channel, {"requestId": exchange.id} | ({"errorText": error} if error else {}))

    def _on_request(self, channel: Channel, event: Json) -> None:
        request = event["request"]
        if request["url"].startswith("data:"):
            return
        if earlier := self._open.pop(event["requestId"], None):
            earlier.status = event.get("redirectResponse", {}).get("status")
            earlier.ended = time.monotonic()
        self.total = next(self._numbers)
        exchange = Exchange(
            self.total,
            event["requestId"],
            channel,
            request["method"],
            request["url"][:_LONGEST_URL],
            event.get("type", "Other"),
            event.get("frameId", ""),
            event["loaderId"],
            background=bool(earlier and earlier.background),
        )
        self._open[exchange.id] = exchange
        if len(self._open) > 4 * KEPT:
            del self._open[next(iter(self._open))]
        self.exchanges.append(exchange)
        for watcher in self.watchers:
            watcher(exchange)

    def _on_response(self, event: Json) -> None:
        if exchange := self._open.get(event["requestId"]):
            exchange.status, exchange.mime = event["response"]["status"], event["response"]["mimeType"]
            self._on_change(exchange)

    def _on_end(self, channel: Channel, event: Json) -> None:
        if exchange := self._open.pop(event["requestId"], None):
            exchange.channel = channel  # A frame's document is asked for in one process and ends up in another.
            exchange.ended = time.monotonic()
            exchange.size = int(event.get("encodedDataLength", 0))
            if "errorText" in event:
                exchange.error = event["errorText"] or event.get("blockedReason", "failed")
            self._on_change(exchange)
