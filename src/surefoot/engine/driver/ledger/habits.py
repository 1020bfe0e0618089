"""What pages have been seen to send with no input."""

import time
from collections import deque
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from surefoot.engine.driver.ledger.causes import Cause
from surefoot.engine.driver.ledger.entries import UNWANTED, Entry
from surefoot.engine.driver.network import Exchange
from surefoot.engine.values import limits

_MOST_PLACES = 500
_SERIES = 3
_WAITS_IN_VAIN = 2
"""One proves nothing, as the field may have held that value already."""


@dataclass
class Habit:
    """Of one method and address, less the query."""

    signatures: deque[str] = field(default_factory=lambda: deque(maxlen=20))
    """Of the requests that have come with no input."""
    series: deque[str] = field(default_factory=lambda: deque(maxlen=20))
    """The shapes of those that have come in a series, each unlike the last."""
    long_poll: bool = False
    """Whether the server holds each open, and the page is whole without the answer."""
    run: list[Entry] = field(default_factory=list)
    """The latest that nothing caused."""
    input: Cause | None = None
    """The latest input before those."""

    @property
    def held_open(self) -> bool:
        """Whether one that nothing caused has long been waiting, or was given up for another. It may only be slow."""
        return self.long_poll or any(each.exchange.status is None and _was_held(each.exchange) for each in self.run)

    def note(self, entry: Entry, latest_input: Cause | None) -> None:
        """Learn from a request that nothing caused. The first of a series is known by those that follow."""
        run = self.run[1 - _SERIES :] if latest_input is self.input else []
        exchange, earlier = entry.exchange, run[-1].exchange if run else None
        repeats = earlier is not None and earlier.signature == exchange.signature
        # A poll's next round follows the answer to the last, whatever input has come between.
        follows = any(0 <= exchange.began - (each.exchange.ended or 0) < limits.AFTER_ANSWER for each in self.run[-1:])
        polls = follows and self.run[-1].role == "background"
        self.long_poll |= follows and _was_held(self.run[-1].exchange)
        self.run, self.input = [*run, entry], latest_input
        varies = polls or bool(self.series) or len({each.exchange.signature for each in self.run}) == _SERIES
        if varies and exchange.shape not in self.series:
            self.series.append(exchange.shape)
        if repeats or varies or self.long_poll or entry.loading:
            self.signatures.append(exchange.signature)


class Habits:
    def __init__(self) -> None:
        self._places: dict[tuple[str, str], Habit] = {}
        self._data_hosts: deque[str] = deque(maxlen=50)
        self._savings: deque[tuple[str, bool]] = deque(maxlen=100)

    def of(self, exchange: Exchange) -> Habit:
        place = exchange.method, exchange.url.partition("?")[0]
        habit = self._places[place] = self._places.pop(place) if place in self._places else Habit()
        if len(self._places) > _MOST_PLACES:
            del self._places[next(iter(self._places))]
        return habit

    def note_saving(self, field: str, *, saved: bool) -> None:
        """How a wait for a field to be saved by the clock has ended."""
        self._savings.append((field, saved))

    def never_saves(self, field: str) -> bool:
        return self._savings.count((field, False)) >= _WAITS_IN_VAIN and (field, True) not in self._savings

    def note_data(self, url: str) -> None:
        if not self.gives_data(url):
            self._data_hosts.append(urlsplit(url).netloc)

    def gives_data(self, url: str) -> bool:
        return urlsplit(url).netloc in self._data_hosts


def _was_held(exchange: Exchange) -> bool:
    """Whether the server kept it open, or the page gave it up for another."""
    if exchange.status is None and exchange.error in UNWANTED[:1]:
        return True
    return (exchange.answered or exchange.ended or time.monotonic()) - exchange.began > limits.LONG_POLL
