"""Finding words and rows, also in the lists that draw or load their rows only as one scrolls."""

import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal

from surefoot.engine.act.settling import CausedWork
from surefoot.engine.act.targets import Scope, controls, region_named
from surefoot.engine.driver.driver import RESERVE, Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.refs import Element
from surefoot.engine.observe.search import search_page
from surefoot.engine.values.quoting import row_text
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Found

_SWEEP_SECONDS = 15
_MOST_SCROLLS = 2000

Ending = Literal["found", "end", "gave_up"]


async def find_words(driver: Driver, query: str, within: Element | None) -> Found:
    search = await search_page(driver, query, within)
    ending: Ending | Literal["no"] = "no"

    async def found() -> bool:
        return (await search_page(driver, query, within)).satisfies

    if lists := await _scrollable(driver, () if search.satisfies else search.documents, within):
        with CausedWork(driver) as work:
            ending = await sweep(driver, work, lists, found)
        search = await search_page(driver, query, within)
    return Found(driver.handle, query, search.matches, search.total, ending, search.missing)


async def scroll_to_row(driver: Driver, work: CausedWork, scope: Scope) -> None:
    """Leave the row drawn, if some list has it."""

    async def found() -> bool:
        try:
            await controls(driver, "none", None, scope)
        except Refusal as refusal:
            return refusal.code != "no_row"
        return True

    within = await region_named(driver, scope.within)
    documents = [within.document] if within else [each for each in driver.frames.documents() if each.responsive]
    lists = await _scrollable(driver, documents, within)
    if lists and await sweep(driver, work, lists, found) == "gave_up":
        message = f"The search for the row {row_text(scope.row or '')} gave up before the end of the list."
        raise Refusal("search_gave_up", f"{message} It may still be there: filter the list first.")


async def _scrollable(driver: Driver, documents: Sequence[Document], within: Element | None) -> list[Document]:
    scope = {within.document: within.id} if within else {}
    return [document for document in documents if await driver.page(document).start_sweep(scope.get(document))]


async def sweep(
    driver: Driver,
    work: CausedWork,
    lists: list[Document],
    found: Callable[[], Awaitable[bool]],
    seconds: float = _SWEEP_SECONDS,
    *,
    to_be_continued: bool = False,
) -> Ending:
    """Scroll until `found`. Lists that did not have it are put back, unless time is up and it is `to_be_continued`."""
    until = min(time.monotonic() + seconds, driver.deadline - 2 * RESERVE)
    ending: Ending = "gave_up"
    for _ in range(_MOST_SCROLLS):
        moves = [await driver.page(document).sweep_on() for document in lists]
        if not any(move["moved"] for move in moves):
            ending = "end"
            break
        await work.settle(requests_only=all(move["drawn"] for move in moves))
        if await found():
            ending = "found"
            break
        if time.monotonic() > until:
            break
    for document in () if to_be_continued and ending == "gave_up" else lists:
        await driver.page(document).end_sweep(ending == "found")
        await driver.page(document).drawn()
    return ending
