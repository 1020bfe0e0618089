"""Finding words, also in the lists that draw or load their rows only as one scrolls."""

import time
from typing import Literal

from surefoot.engine.act.settling import CausedWork
from surefoot.engine.driver.driver import RESERVE, Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.refs import Element
from surefoot.engine.observe.search import search_page
from surefoot.engine.values.results import Found

_SWEEP_SECONDS = 15
_MOST_SCROLLS = 400


async def find_words(driver: Driver, query: str, within: Element | None) -> Found:
    search = await search_page(driver, query, within)
    ending: Literal["no", "found", "end", "gave_up"] = "no"
    scope = {within.document: within.id} if within else {}
    documents = () if search.satisfies else search.documents
    if lists := [document for document in documents if await driver.page(document).start_sweep(scope.get(document))]:
        ending = await _sweep(driver, query, within, lists)
        for document in lists:
            await driver.page(document).end_sweep(ending == "found")
            await driver.page(document).drawn()
        search = await search_page(driver, query, within)
    return Found(driver.handle, query, search.matches, search.total, ending, search.missing)


async def _sweep(
    driver: Driver, query: str, within: Element | None, lists: list[Document]
) -> Literal["found", "end", "gave_up"]:
    until = min(time.monotonic() + _SWEEP_SECONDS, driver.deadline - 2 * RESERVE)
    for _ in range(_MOST_SCROLLS):
        with CausedWork(driver) as work:
            moves = [await driver.page(document).sweep_on() for document in lists]
            if not any(move["moved"] for move in moves):
                return "end"
            await work.settle(requests_only=all(move["drawn"] for move in moves))
        if (await search_page(driver, query, within)).satisfies:
            return "found"
        if time.monotonic() > until:
            break
    return "gave_up"
