"""What one page shows of a list."""

import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cached_property

from surefoot.engine.act.catching_up import NotYet
from surefoot.engine.act.find import sweep
from surefoot.engine.act.settling import CausedWork, finish_waiting
from surefoot.engine.act.targets import region_named
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.across_frames import in_every_frame, is_at_rest, next_change
from surefoot.engine.driver.driver import RESERVE, Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.ledger.cursor import Cursor
from surefoot.engine.driver.page_api import Page
from surefoot.engine.driver.page_facts import Gathered, Likeness, MainList, Turner
from surefoot.engine.values.quoting import counted, quote
from surefoot.engine.values.records import Record, steady_columns, values_of
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Control
from surefoot.engine.values.steps import as_ref
from surefoot.engine.values.totals import Stated, stated_in

_SWEEP_AT_A_TIME = 8.0
_MOST_ROWS = 200_000


@dataclass(frozen=True)
class Sheet:
    url: str
    document: int
    list: MainList
    facts: Gathered
    controls: dict[int, Control]
    """Those of its pager, by their numbers in the page."""
    fault: str = ""
    """The request for more of it that failed."""
    gap: str = ""
    """What scrolling through it did not bring."""

    @property
    def records(self) -> "Records":
        return self.facts["records"]

    @cached_property
    def stated(self) -> Stated:
        return stated_in(self.facts["text"], len(self.records))

    @cached_property
    def content(self) -> tuple[tuple[str, ...], ...]:
        """Is the same for the same page a little later."""
        columns = steady_columns(self.records)
        return tuple(values_of(each, columns) for each in self.records)

    @property
    def number(self) -> int | None:
        return self.facts["current"] or self.stated.page

    @property
    def last_page(self) -> int:
        """The highest that it names."""
        return max([self.stated.pages or 0, *(each["number"] for each in self.facts["numbers"])])

    @property
    def has_later_pages(self) -> bool:
        return self.number is not None and self.number < self.last_page

    @property
    def is_last_page(self) -> bool:
        return self.number is not None and self.number == self.stated.pages

    def control(self, turner: Turner | None) -> Control | None:
        return self.controls[turner["control"]["id"]] if turner and turner["control"] else None

    def page(self, number: int) -> Control | None:
        return self.control(next((each for each in self.facts["numbers"] if each["number"] == number), None))


Records = list[Record]


class SheetReader:
    """Scrolling through a long list takes many calls, so a reading can be left and taken up again."""

    def __init__(self, tab: Tab, within: str | None) -> None:
        self._like: Likeness | None = None
        """Of the list that was read first. Later pages are searched for its like."""
        self._tab = tab
        self._within = within
        self._sweeping: tuple[Document, MainList] | None = None
        self._fault = ""

    @property
    def kind(self) -> str | None:
        return self._like["kind"] if self._like else None

    async def read(self, *, scrolling: bool = True, pause_at: float = math.inf) -> Sheet:
        """Raises `NotYet` at `pause_at`."""
        while True:
            async with self._tab.call() as driver:
                if self._sweeping is None or not self._sweeping[0].alive:
                    self._sweeping, self._fault = None, ""
                    await finish_waiting(driver)
                    document, chosen = await self._choose(driver)
                    if scrolling and await driver.page(document).sweep_list():
                        self._sweeping = document, chosen
                if self._sweeping:
                    document, chosen = self._sweeping
                    self._sweeping = None if await self._sweep_on(driver, document) else self._sweeping
                if self._sweeping is None:
                    sheet = await self._sheet(driver, document, chosen)
                    partial = sheet.facts["partial"] and f"{counted(sheet.facts['partial'], 'row')} lacked some columns"
                    return replace(sheet, fault=self._fault, gap=partial or "")
            if time.monotonic() > pause_at:
                raise NotYet("not_yet", "The list has not been scrolled to its end yet.")

    async def scroll_until(self, has_it: Callable[[Sheet], bool]) -> Sheet | None:
        sheet: Sheet | None = None
        ending, chosen = "gave_up", None

        async def found() -> bool:
            nonlocal sheet
            sheet = await self._sheet(driver, *await self._choose(driver))
            return has_it(sheet)

        while ending == "gave_up":
            async with self._tab.call() as driver:
                if chosen is None:
                    chosen, _ = await self._choose(driver)
                    if not await driver.page(chosen).sweep_list():
                        return None
                with CausedWork(driver) as work:
                    ending = await sweep(driver, work, [chosen], found, _SWEEP_AT_A_TIME, to_be_continued=True)
        if ending == "end" and sheet:
            return replace(await self.read(scrolling=False), fault=failed_read(work.cursor))
        return sheet

    async def _choose(self, driver: Driver) -> tuple[Document, MainList]:
        # A ref does not outlast its page, but by then the list is known by its kind.
        named = None if self.kind and as_ref(self._within) and not driver.refs.get(self._within or "") else self._within
        within = await region_named(driver, named)

        def choose(page: Page, document: Document) -> Awaitable[MainList]:
            return page.choose_list(within.id if within and within.document is document else None, self._like)

        weighed = await in_every_frame(driver, choose, within.document if within else None)
        document, chosen = max(weighed, key=lambda pair: (pair[1]["kind"] == self.kind is not None, pair[1]["weight"]))
        if rivals := chosen["rivals"]:
            names = [
                quote(each["heading"], 60) if len({one["heading"] for one in rivals}) > 1 and each["heading"]
                else driver.refs.control(document, each["control"]).ref
                for each in rivals
            ]  # fmt: skip
            raise Refusal("ambiguous_list", f"Two lists could be meant. Give within: {' or '.join(names)}.")
        if self._like is None and chosen["kind"]:
            self._like = Likeness(kind=chosen["kind"], place=chosen["place"])
        await driver.page(document).gather_rows()
        return document, chosen

    async def _sweep_on(self, driver: Driver, document: Document) -> bool:
        """Says whether it has reached the end."""
        count, grew = 0, time.monotonic()

        async def gather() -> bool:
            nonlocal count, grew
            if (now := await driver.page(document).gather_rows()) > _MOST_ROWS:
                raise Refusal("list_too_long", f"The list has over {_MOST_ROWS:,} rows. Filter it first.")
            count, grew = now, time.monotonic() if count and now > count else grew
            return False

        with CausedWork(driver) as work:
            ended = await sweep(driver, work, [document], gather, _SWEEP_AT_A_TIME, to_be_continued=True) == "end"
        self._fault = failed_read(work.cursor.where(lambda each: each.exchange.began > grew))
        unanswered = work.cursor.where(lambda each: each.exchange.began > grew).pending()
        self._fault = self._fault or next((f"{quote(each, 200)} got no answer" for each in unanswered), "")
        return ended

    async def _sheet(self, driver: Driver, document: Document, chosen: MainList) -> Sheet:
        page = driver.page(document)
        while (facts := await page.gathered_rows())["loading"]:
            left = driver.time_left() - RESERVE
            if left <= 0 or await is_at_rest(driver, left):
                await page.gather_rows()
                if (facts := await page.gathered_rows())["loading"] and not facts["records"]:
                    raise Refusal("list_loading", "The list shows only placeholders, and its rows have not come.")
                break
            await next_change(driver, left)
            await page.gather_rows()
        turners = (*facts["numbers"], *facts["ways"].values(), *(facts["pair"] or ()))
        found = (each["control"] for each in turners if each and each["control"])
        controls = {each["id"]: driver.refs.control(document, each) for each in found if each}
        facts["records"] = self._tab.scrubbed(facts["records"])
        return Sheet(driver.main.url, document.number, chosen, facts, controls)


def failed_read(cursor: Cursor) -> str:
    """The first request that the server was not able to answer, in words. A 404 is as often a picture's."""
    for request in cursor.requests():
        if request.error or (request.status or 0) >= 500 or request.status in (401, 403, 408, 429):
            return f"{request.brief} failed ({request.status or (request.error or '').removeprefix('net::')})"
    return ""
