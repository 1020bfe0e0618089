"""Searching the whole page for words, and narrowing a view to what matches."""

from collections.abc import Awaitable
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import NamedTuple

from surefoot.engine.driver.across_frames import in_every_frame
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.page_api import Page
from surefoot.engine.driver.page_facts import FoundLines
from surefoot.engine.driver.refs import Element
from surefoot.engine.observe.view import line_from, view_of
from surefoot.engine.values.results import Line, Match, Notices, View

MOST_MATCHES = 12
"""For each phrase of a query."""
_MOST_IN_A_VIEW = 4
_MOST_ALARMS = 12
_NO_LINES = 1
"""A budget that buys a view's heading and notices, and next to nothing else."""
_TITLE, _WHOLE_WORDS = 1, 2
"""Two of the ranks that `page/output/find.js` gives."""


class _Hit(NamedTuple):
    rank: int
    match: Match


@dataclass(frozen=True)
class Search:
    hits: dict[str, list[_Hit]]
    """For each phrase, best first."""
    total: int
    cut: int
    documents: tuple[Document, ...]
    alarms: tuple[Line, ...]
    """The page's alerts, errors and wrongly filled fields. Only a narrowed view asks."""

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


async def narrowed_view(driver: Driver, budget: int, query: str | None, trouble: str = "") -> View:
    """The view narrowed to the best matches for `query` and any bad news, or the usual one with the reason.

    After `trouble`, the page may say why anywhere.
    """
    if query is None or not phrases_of(query) or not budget:
        return await view_of(driver, budget)

    async def usual(reason: str, missing: tuple[str, ...] = ()) -> View:
        return replace(await view_of(driver, budget), not_narrowed=reason, missing=missing)

    if trouble:
        return await usual(trouble)
    head = await view_of(driver, _NO_LINES)
    if head.dialog or head.modal is not None:
        return await usual("a dialog is open")
    if head.failure or (head.status or 0) >= 400:
        return await usual("the page did not load as it should")
    try:
        search = await search_page(driver, query, None, narrowing=True)
    except (DocumentGone, DialogOpen):
        return await usual("the page changed meanwhile")
    best = list(chain.from_iterable(map(_best_lines, search.hits.values())))
    if not best:
        return await usual("", search.missing)
    if len(search.alarms) > _MOST_ALARMS or search.documents[0].number != head.document:
        return await usual("the page shows errors" if search.alarms else "the page changed meanwhile", search.missing)
    return replace(
        _only(head, (*best, *search.alarms)),
        missing=search.missing,
        more_matches=search.cut,
        weaker_matches=max(0, search.total - len(set(best)) - search.cut),
    )


async def bad_news(driver: Driver) -> View:
    """The view narrowed to its heading, its notices and its alerts."""
    head = await view_of(driver, _NO_LINES)
    if head.dialog or head.failure:
        return head
    return _only(head, (await search_page(driver, "", None, narrowing=True)).alarms[:_MOST_ALARMS])


def _only(head: View, lines: tuple[Line, ...]) -> View:
    return replace(head, lines=tuple(dict.fromkeys(lines)), complete=False, above=None, below=None, narrowed=True)


def _best_lines(hits: list[_Hit]) -> list[Line]:
    return [hit.match.line for hit in hits if hit.rank <= max(hits[0].rank, _TITLE)]


async def search_page(driver: Driver, query: str, within: Element | None, *, narrowing: bool = False) -> Search:
    most = _MOST_IN_A_VIEW if narrowing else MOST_MATCHES
    phrases, top = phrases_of(query), within.document if within else None

    def ask(page: Page, document: Document) -> Awaitable[FoundLines]:
        return page.find(phrases, within.id if within and document is top else None, most, narrowing)

    results = await in_every_frame(driver, ask, top)
    hits: dict[str, list[_Hit]] = {}
    for number, phrase in enumerate(phrases):
        found = [(document, match) for document, result in results for match in result["matches"][number]]
        best = sorted(found, key=lambda pair: pair[1]["rank"])[:most]
        hits[phrase] = [
            _Hit(each["rank"], Match(line_from(driver, document, each["line"]), each["under"]))
            for document, each in best
        ]
    documents, facts = zip(*results, strict=True)
    total, cut = sum(each["total"] for each in facts), sum(each.get("cut", 0) for each in facts)
    alarms = tuple(line_from(driver, doc, line) for doc, result in results for line in result.get("alarms", ()))
    return Search(hits, total, cut, documents, alarms)


async def notices_of(driver: Driver) -> Notices:
    try:
        found = [facts for _, facts in await in_every_frame(driver, lambda page, _: page.notices())]
    except (DocumentGone, DialogOpen):
        return Notices()
    return Notices(
        tuple(dict.fromkeys(text for each in found for text in each["errors"])),
        tuple(dict.fromkeys(text for each in found for text in each["alerts"])),
        tuple(dict.fromkeys(text for each in found for text in each["confirmations"])),
    )
