"""Which of a tab's requests some work caused. CDP sees them all, and only the page knows what started each."""

from collections.abc import Sequence

from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.network import DATA, Exchange
from surefoot.engine.driver.page_facts import Sent
from surefoot.engine.values.writes import LEFT_BEHIND


class CausedRequests:
    def __init__(self, driver: Driver) -> None:
        self.all: list[Exchange] = []
        self._driver = driver
        self._unmatched: list[tuple[Document, Sent]] = []
        self._matched: set[Exchange] = set()

    @property
    def caused(self) -> list[Exchange]:
        return [each for each in self.all if not (each.background or (each.may_write and each.role == "background"))]

    def disown_earlier(self, document: Document) -> None:
        """What a document asked for before it heard of this work, it has not judged, and we have not caused."""
        for exchange in self.all:
            if exchange.frame_id == document.frame.id and exchange.type in DATA:
                self._match(exchange, background=True)

    def hear(self, document: Document, sent: Sequence[Sent]) -> None:
        """Pair what a document says that it sent with what CDP saw, in order."""
        reports, self._unmatched = [*self._unmatched, *((document, each) for each in sent)], []
        for sender, report in reports:
            unmatched = (each for each in self.all if each not in self._matched and each.error != LEFT_BEHIND)
            mine = (each for each in unmatched if each.frame_id == sender.frame.id)
            if exchange := next((each for each in mine if _is_same(each, report)), None):
                self._match(exchange, background=report["background"])
            else:
                self._unmatched.append((sender, report))
        del self._unmatched[:-50]

    def close(self) -> None:
        for exchange in self.caused:
            exchange.caused = True

    def _match(self, exchange: Exchange, *, background: bool) -> None:
        self._matched.add(exchange)
        exchange.background = background
        if background:
            self._driver.ledger.disown(exchange, self._driver.causes)
        else:
            self._driver.ledger.confirm(exchange)


def _is_same(exchange: Exchange, report: Sent) -> bool:
    same_place = (exchange.method, exchange.url) == (report["method"], report["url"][: len(exchange.url) + 1])
    return exchange.type in DATA and same_place and report["body"] in ("", exchange.body)
