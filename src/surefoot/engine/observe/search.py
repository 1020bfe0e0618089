"""Searching the whole page, and the lists that draw or load their rows only as one scrolls."""

import time
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Literal, NamedTuple

from surefoot.engine.act.settling import RESERVE, Watch
from surefoot.engine.act.targets import in_every_frame
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.refs import Element
from surefoot.engine.observe.view import line_from, look
from surefoot.engine.values.results import Found, Line, Match, View

MOST_MATCHES = 12
"""For each phrase of a query."""
_MOST_GLANCED = 4
_NO_LINES = 1
"""A budget that buys a view's heading and notices, and next to nothing else."""
_SWEEP_SECONDS = 15
_MOST_SCROLLS = 400
_TITLE, _WHOLE_WORDS = 1, 2
"""Two of the ranks that `page/search.js` gives."""


class _Hit(NamedTuple):
    rank: int
    match: Match


@dataclass(frozen=True)
class _Search:
    hits: dict[str, list[_Hit]]
    """For each phrase, best first."""
    total: int
    documents: tuple[Document, ...]
    alarmed: bool
    """Whether the page shows an alert, an error or a wrongly filled field. Only a glance asks."""

    @property
    def matches(self) -> tuple[Match, ...]:
        """Each phrase's best comes before any phrase's second best, in case there is no room for all."""
        matches = [hit.match for hit in chain.from_iterable(zip_longest(*self.hits.values())) if hit]
        return tuple(dict.fromkeys(matches) if len(self.hits) > 1 else matches)

    @property
    def missing(self) -> tuple[str, ...]:
        return tuple(phrase for phrase, hits in self.hits.items() if not hits)

    @property
    def satisfies(self) -> bool:
        """A loose match will do for words, but "Row 700" is not what a search for "Row 70" is after."""
        return any(
            hits and (hits[0].rank <= _WHOLE_WORDS or not any(map(str.isdigit, phrase)))
            for phrase, hits in self.hits.items()
        )


def phrases_of(query: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, (query or "").split("|")))))


async def find(driver: Driver, query: str, within: Element | None) -> Found:
    search = await _search(driver, query, within)
    ending: Literal["no", "found", "end", "gave_up"] = "no"
    scope = {within.document: within.id} if within else {}
    documents = () if search.satisfies else search.documents
    if lists := [document for document in documents if await driver.call(document, "startSweep", scope.get(document))]:
        ending = await _sweep(driver, query, within, lists)
        for document in lists:
            await driver.call(document, "endSweep", ending == "found")
            await driver.call(document, "drawn")
        search = await _search(driver, query, within)
    return Found(driver.handle, query, search.matches, search.total, ending, search.missing)


async def glance(driver: Driver, budget: int, query: str | None) -> View:
    """The view narrowed to the best matches for `query`, or the usual one where the caller had better see that."""
    if query is None or not phrases_of(query) or not budget:
        return await look(driver, budget)
    head = await look(driver, _NO_LINES)
    if head.dialog or head.failure or head.modal is not None or (head.status or 0) >= 400:
        return await look(driver, budget)
    try:
        search = await _search(driver, query, None, glancing=True)
    except (DocumentGone, DialogOpen):
        return await look(driver, budget)
    lines = tuple(dict.fromkeys(chain.from_iterable(map(_best_lines, search.hits.values()))))
    if not lines or search.alarmed or search.documents[0].number != head.document:
        return replace(await look(driver, budget), missing=search.missing)
    return replace(head, lines=lines, complete=False, above=None, below=None, narrowed=True, missing=search.missing)


def _best_lines(hits: list[_Hit]) -> list[Line]:
    return [hit.match.line for hit in hits if hit.rank <= max(hits[0].rank, _TITLE)]


async def _search(driver: Driver, query: str, within: Element | None, *, glancing: bool = False) -> _Search:
    most = _MOST_GLANCED if glancing else MOST_MATCHES
    phrases, top = phrases_of(query), within.document if within else None
    results = await in_every_frame(
        driver, "find", phrases, within and within.id, most, glancing, top=top, inner=(phrases, None, most, glancing)
    )
    hits: dict[str, list[_Hit]] = {}
    for number, phrase in enumerate(phrases):
        found = [(document, match) for document, result in results for match in result["matches"][number]]
        best = sorted(found, key=lambda pair: pair[1]["rank"])[:most]
        hits[phrase] = [
            _Hit(each["rank"], Match(line_from(driver, document, each["line"]), each["under"]))
            for document, each in best
        ]
    documents, facts = zip(*results, strict=True)
    return _Search(hits, sum(each["total"] for each in facts), documents, any(each.get("alarmed") for each in facts))


async def _sweep(
    driver: Driver, query: str, within: Element | None, lists: list[Document]
) -> Literal["found", "end", "gave_up"]:
    until = min(time.monotonic() + _SWEEP_SECONDS, driver.deadline - 2 * RESERVE)
    for _ in range(_MOST_SCROLLS):
        with Watch(driver) as watch:
            moves = [await driver.call(document, "sweepOn") for document in lists]
            if not any(move["moved"] for move in moves):
                return "end"
            await watch.settle(requests_only=all(move["drawn"] for move in moves))
        if (await _search(driver, query, within)).satisfies:
            return "found"
        if time.monotonic() > until:
            break
    return "gave_up"
