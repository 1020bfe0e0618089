"""Searching the whole page, and the lists that draw or load their rows only as one scrolls."""

import time
from typing import Literal

from surefoot.engine.driver import Driver
from surefoot.engine.frames import Document
from surefoot.engine.refs import Element
from surefoot.engine.results import Found, Match
from surefoot.engine.settling import RESERVE, Watch
from surefoot.engine.targets import in_every_frame
from surefoot.engine.viewing import line_from

MOST_MATCHES = 12
_SWEEP_SECONDS = 15
_MOST_SCROLLS = 400
_WHOLE_WORDS = 1
"""The rank that the page script gives to a match of the whole phrase."""


async def find(driver: Driver, query: str, within: Element | None) -> Found:
    matches, total, documents = await _search(driver, query, within)
    if _satisfies(matches, query):
        return Found(driver.handle, query, tuple(match for _, match in matches), total)
    scope = {within.document: within.id} if within else {}
    lists = [document for document in documents if await driver.call(document, "startSweep", scope.get(document))]
    ending = await _sweep(driver, query, within, lists) if lists else "no"
    for document in lists:
        await driver.call(document, "endSweep", ending == "found")
        await driver.call(document, "drawn")
    if ending != "no":
        matches, total, _ = await _search(driver, query, within)
    return Found(driver.handle, query, tuple(match for _, match in matches), total, ending)


def _satisfies(matches: list[tuple[int, Match]], query: str) -> bool:
    """A loose match will do for words, but "Row 700" is not what a search for "Row 70" is after."""
    return bool(matches) and (matches[0][0] <= _WHOLE_WORDS or not any(map(str.isdigit, query)))


async def _search(
    driver: Driver, query: str, within: Element | None
) -> tuple[list[tuple[int, Match]], int, list[Document]]:
    results = await in_every_frame(
        driver,
        "find",
        query,
        within and within.id,
        MOST_MATCHES,
        top=within.document if within else None,
        inner=(query, None, MOST_MATCHES),
    )
    found = [(document, match) for document, result in results for match in result["matches"]]
    best = sorted(found, key=lambda pair: pair[1]["rank"])[:MOST_MATCHES]
    matches = [
        (each["rank"], Match(line_from(driver, document, each["line"]), each["under"])) for document, each in best
    ]
    return matches, sum(result["total"] for _, result in results), [document for document, _ in results]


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
        if _satisfies((await _search(driver, query, within))[0], query):
            return "found"
        if time.monotonic() > until:
            break
    return "gave_up"
