"""Which of a tab's requests some work caused. CDP sees them all, and only the page knows what started each."""

from collections.abc import Callable, Sequence

from surefoot.engine.act.writes import is_beat, is_write, writes_among
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.network import DATA, Exchange
from surefoot.engine.driver.page_facts import Sent
from surefoot.engine.values.writes import LEFT_BEHIND, Request, Writes

_UNWANTED = ("net::ERR_ABORTED", LEFT_BEHIND)
"""A read that ends in one of these ways has not failed: the page no longer wanted it."""


class CausedRequests:
    def __init__(self, driver: Driver) -> None:
        self.all: list[Exchange] = []
        self._driver = driver
        self._start_url = driver.main.url
        self._unmatched: list[tuple[Document, Sent]] = []
        self._matched: set[Exchange] = set()

    @property
    def caused(self) -> list[Exchange]:
        return [each for each in self.all if not (each.background or each.beat)]

    def add(self, exchange: Exchange) -> None:
        self.all.append(exchange)
        self._judge_beat(exchange)

    def disown_earlier(self, document: Document) -> None:
        """What a document asked for before it heard of this work, it has not judged, and we have not caused."""
        for exchange in self.all:
            if exchange.frame_id == document.frame.id and exchange.type in DATA:
                self._match(exchange, background=True)

    def hear(self, document: Document, sent: Sequence[Sent]) -> None:
        """Pair what a document says that it sent with what CDP saw, in order."""
        reports, self._unmatched = [*self._unmatched, *((document, each) for each in sent)], []
        for sender, report in reports:
            mine = (each for each in self.all if each not in self._matched and each.frame_id == sender.frame.id)
            if exchange := next((each for each in mine if _is_same(each, report)), None):
                self._match(exchange, background=report["background"])
            else:
                self._unmatched.append((sender, report))
        del self._unmatched[:-50]

    def close(self) -> None:
        for exchange in self.caused:
            exchange.caused = True

    def writes(self, wanted: Callable[[Exchange], bool] | None = None) -> Writes:
        return writes_among(filter(wanted, self.all), (self._start_url, self._driver.main.url))

    def listed(self) -> tuple[Request, ...]:
        """The writes, of which a beat only if it failed, and the data that could not be had."""
        return tuple(each.summary() for each in self.all if _is_news(each))

    def _match(self, exchange: Exchange, *, background: bool) -> None:
        self._matched.add(exchange)
        exchange.background = background
        self._judge_beat(exchange)

    def _judge_beat(self, exchange: Exchange) -> None:
        if exchange.writes:
            elsewhere = exchange.by_worker or exchange.frame_id not in self._driver.frames.by_id
            exchange.beat = is_beat(exchange, untraced=elsewhere)
            for other in self.all if exchange.beat else ():  # The first of a series is known by the second.
                other.beat |= other.background and (other.label, other.body) == (exchange.label, exchange.body)


def _is_same(exchange: Exchange, report: Sent) -> bool:
    same_place = (exchange.method, exchange.url) == (report["method"], report["url"][: len(exchange.url) + 1])
    return exchange.type in DATA and same_place and report["body"] in ("", exchange.body)


def _is_news(exchange: Exchange) -> bool:
    failed = exchange.summary().failed and exchange.error not in _UNWANTED
    if exchange.mocked and not exchange.background:
        return True
    if is_write(exchange):
        return failed or not exchange.beat
    return failed and exchange.type in DATA and not (exchange.background or exchange.by_worker or exchange.relayed)
