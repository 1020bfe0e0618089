"""The sockets and event streams over which a server speaks when it pleases."""

import math
import time
from collections import deque
from collections.abc import Collection

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.values import limits


class Feeds:
    def __init__(self) -> None:
        self.open: set[str] = set()
        self.sent_by_workers = 0
        self.sockets_barred = False
        self._heard: dict[str, deque[float]] = {}

    def follow(self, channel: Channel, *, worker: bool) -> None:
        channel.on("Network.webSocketCreated", lambda event: self.open.add(event["requestId"]))
        channel.on("Network.webSocketClosed", lambda event: self.close(event["requestId"]))
        channel.on("Network.webSocketFrameReceived", lambda event: self.hear(event["requestId"]))
        if worker:
            channel.on("Network.webSocketFrameSent", self._on_sent)

    def bar_sockets(self) -> None:
        self.sockets_barred = True

    def hear(self, feed: str) -> None:
        self.open.add(feed)  # It may be older than our attachment.
        self._heard.setdefault(feed, deque(maxlen=50)).append(time.monotonic())

    def close(self, feed: str) -> None:
        self.open.discard(feed)
        if len(self._heard) > 100:
            self._heard = {each: times for each, times in self._heard.items() if each in self.open}

    def chatty(self, since: float) -> set[str]:
        """Those that have been speaking by themselves, after `since`. What they say next answers nothing."""
        since = max(since, time.monotonic() - limits.CHATTER)
        return {
            feed
            for feed, times in self._heard.items()
            if len(times) > 1
            and times[-1] - limits.SAME_MOMENT > min((each for each in times if each > since), default=math.inf)
        }

    def heard(self, *, besides: Collection[str]) -> list[float]:
        """When each message came, in order."""
        return sorted(each for feed, times in self._heard.items() if feed not in besides for each in times)

    def _on_sent(self, event: Json) -> None:
        self.sent_by_workers += len(event["response"]["payloadData"]) > len("ping")
