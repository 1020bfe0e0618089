"""Following a tab's requests and console for the trace, during calls and between them."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from itertools import islice

from surefoot.cdp.connection import CLOSED, Channel, Json
from surefoot.engine.driver.console import Message
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.network import Exchange
from surefoot.engine.features.recorders.trace_values import Call, Happening, Picture

_EVENTS = (
    "Network.requestWillBeSent",
    "Network.responseReceived",
    "Network.loadingFinished",
    "Network.loadingFailed",
    "Runtime.consoleAPICalled",
    "Runtime.exceptionThrown",
    "Log.entryAdded",
    CLOSED,
)
_MOST_HELD = 2000


class News:
    """What a tab's journals have gained since they were last asked."""

    def __init__(self, driver: Driver, on_news: Callable[["News"], None]) -> None:
        self.driver = driver
        self.call: Call | None = None
        """The latest call that used the tab."""
        self.picture: Picture | None = None
        self.recent: deque[tuple[Happening, Exchange | Message]] = deque(maxlen=_MOST_HELD)
        """Since the tab's latest result. Only the next result tells whose they are."""
        self._on_news = on_news
        self._due = False
        self._unanswered: dict[Exchange, Happening] = {}
        self._requests_seen, self._logged_seen = driver.network.total, driver.console.total
        for channel in {driver.channel, *driver.channels, *driver.workers}:
            self._listen(channel)
        driver.channel_hooks.append(self._listen)
        driver.worker_hooks.append(self._listen)

    def fresh(self) -> list[Happening]:
        network, console = self.driver.network, self.driver.console
        exchanges = list(islice(reversed(network.exchanges), network.total - self._requests_seen))[::-1]
        messages = list(islice(reversed(console.entries), console.total - self._logged_seen))[::-1]
        self._requests_seen, self._logged_seen = network.total, console.total
        requests = [(Happening(each.logged(), each.began), each) for each in exchanges]
        logged = [(Happening(each.logged(), time.monotonic()), each) for each in messages if each.level != "loaded"]
        self._unanswered |= {exchange: each for each, exchange in requests if exchange.ended is None}
        while len(self._unanswered) > _MOST_HELD:
            del self._unanswered[next(iter(self._unanswered))]
        self.recent += [*requests, *logged]
        return [each for each, _ in (*requests, *logged)]

    def answered(self) -> list[tuple[Happening, Exchange]]:
        """The requests that have come further than their happenings say."""
        moved = [(each, exchange) for exchange, each in self._unanswered.items() if exchange.logged() != each.what]
        for _, exchange in moved:
            if exchange.ended is not None:
                del self._unanswered[exchange]
        return moved

    def _listen(self, channel: Channel) -> None:
        for event in _EVENTS:
            channel.on(event, self._on_event)

    def _on_event(self, _: Json) -> None:
        if not self._due:  # The journals may hear of the event after we do.
            self._due = True
            asyncio.get_running_loop().call_soon(self._tell)

    def _tell(self) -> None:
        self._due = False
        self._on_news(self)
