"""Whether an answer is still to come, where no timer or request says so: on a socket, in a stream, from a worker.

No protocol tells which message answers which. So this goes by what a person would: whether the page has said anything
since, whether it is still talking, and whether it looks busy.
"""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.network import Exchange
from surefoot.engine.driver.page_facts import Settled
from surefoot.engine.values.writes import PendingRequest

_SHORT_PATIENCE = 0.4
"""For an answer to input that often gets none, such as typing."""
_WARY_PATIENCE = 1.0
"""For an answer from a page that has left one out before."""
_LINGER = 0.6
"""How long after a message another may follow, until the answer has shown its own pace."""
_SHORT_LINGER = 0.08
_LONGEST_LINGER = 2.5


class Awaited(NamedTuple):
    name: str | None
    """How a reply names it. None where it is worth a short wait, and no word."""
    waits: bool = True
    progressing: bool = False
    """Whether the page looks busy and goes on changing, so that it is worth more than the usual time."""


class Answers:
    """Judges for one stretch of caused work."""

    def __init__(self, driver: Driver, *, afresh: bool) -> None:
        self._driver = driver
        self._wary = afresh and driver.unanswered is driver.main.document
        self._chatty = driver.network.feeds.chatty(driver.rested)
        self._sent_by_workers = driver.network.feeds.sent_by_workers
        self._stuck: str | None = None
        """A sign of being busy that has outlasted one wait already."""

    @property
    def sent_by_workers(self) -> int:
        return self._driver.network.feeds.sent_by_workers - self._sent_by_workers

    def awaited(self, page: Settled, caused: Sequence[Exchange]) -> Awaited | None:
        now = time.monotonic()
        since = now - page["inputAgo"] / 1000
        said = None if page["saidAgo"] is None else now - page["saidAgo"] / 1000
        feeds = self._driver.network.feeds
        heard = feeds.heard(since, besides=self._chatty)
        streams = [each for each in caused if not each.ended and _is_stream(each, page)]
        wrote = any(each.writes and each.began > since for each in caused)
        if busy := self._busy(page, bool(streams), wrote):
            return Awaited(busy, busy != self._stuck, said is not None and now - said < _LONGEST_LINGER)
        self._stuck = None
        if page["loading"]:
            if page["blank"] and (feeds.open or page["more"]):
                return Awaited("the page's content")
            # Its scripts may be between two steps that we cannot see.
            if page["blank"] and now - max([since, *(each.ended or 0 for each in caused)]) < _WARY_PATIENCE:
                return Awaited(None)
            return self._reply(page, since, heard, said) if page["asked"] == "socket" else None
        for stream in streams:
            if awaited := _rest_of(stream, heard, said):
                return awaited
        handed_over = wrote and said is None and feeds.open and page["pressed"]
        if page["asked"] == "socket" or handed_over or (page["asked"] and said is None and not wrote):
            return self._reply(page, since, heard, said)
        return None

    def give_up(self, awaited: Awaited) -> None:
        self._stuck, self._wary = awaited.name, True
        self._driver.unanswered = self._driver.main.document

    def _busy(self, page: Settled, streaming: bool, wrote: bool) -> str | None:
        busy, listening = page["busy"], bool(self._driver.network.feeds.open)
        if busy is None:
            return None
        may_follow = (
            page["more"] or streaming or page["asked"] or page["requests"] or (listening and (wrote or page["loading"]))
        )
        return f"the page is busy ({busy['sign']})" if may_follow or (busy["sure"] and not page["loading"]) else None

    def _reply(self, page: Settled, since: float, heard: list[float], said: float | None) -> Awaited | None:
        now, expected = time.monotonic(), page["pressed"] and not page["wasBusy"]
        name = f"an answer from a {page['asked'] or 'stream'}"
        if heard and (said is not None or not expected):
            self._driver.unanswered = None if expected else self._driver.unanswered
            pace = max((later - earlier for earlier, later in pairwise(heard)), default=0)
            streaming = len(heard) > 2 and said is not None and now - said < _LONGEST_LINGER
            linger = min(max(_LINGER, 2 * pace * streaming), _LONGEST_LINGER) if expected else _SHORT_LINGER
            return Awaited(name if streaming else None) if now - heard[-1] < linger else None
        if not expected or (self._chatty and said is not None):
            return (
                Awaited(None)
                if now - since < (_LINGER if expected else _SHORT_PATIENCE) and not page["wasBusy"]
                else None
            )
        if not self._wary or now - since < _WARY_PATIENCE:
            return Awaited(name)
        return Awaited(name, waits=False) if said is None else None


def _is_stream(exchange: Exchange, page: Settled) -> bool:
    """A body that its page never reads is never seen to end."""
    return exchange.type == "EventSource" or (exchange.type == "Fetch" and page["reading"] and bool(exchange.status))


def _rest_of(stream: Exchange, heard: list[float], said: float | None) -> Awaited | None:
    """A body that is still arriving is the answer, unless it is a subscription that the page has made nothing of."""
    now, name = time.monotonic(), PendingRequest(stream.method, stream.url)
    if stream.writes or said is None or stream.mime not in ("text/event-stream", ""):
        return Awaited(name)
    if heard and said >= heard[0] - 0.05:
        return Awaited(name, waits=now - heard[-1] < _LONGEST_LINGER)
    return Awaited(None) if now - stream.began < _WARY_PATIENCE else None
