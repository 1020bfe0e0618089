"""Turning a list's pages. A control is a pager's by its place and by what it does, and none is let write."""

import math
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from surefoot.cdp.connection import Json
from surefoot.engine.act.catching_up import NotYet
from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.across_frames import is_at_rest, next_change
from surefoot.engine.features.lists.sheet import Sheet, SheetReader, failed_read
from surefoot.engine.features.outgoing import may_write
from surefoot.engine.features.request_gate import RequestGate
from surefoot.engine.features.write_watch import WriteWatch
from surefoot.engine.values import addresses, builders, limits
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.records import steady_columns
from surefoot.engine.values.refusals import SURPRISES, Refusal
from surefoot.engine.values.results import Control
from surefoot.engine.values.writes import Request

_USUAL_PAGE_SIZES = (10, 12, 15, 16, 20, 24, 25, 30, 40, 48, 50, 100, 200)


class Turn(NamedTuple):
    control: Control
    sure: bool
    """Whether the page's numbers show that it is a pager's. Any other is pressed with writes held back."""
    guessed: bool = False
    """Whether only its place speaks for it."""


def way_on(sheet: Sheet, *, short: bool = False, paired: bool = False) -> Turn | None:
    """`short` says that the page states more rows than have been seen, and `paired` that a pair has turned it."""
    facts, ways, pair = sheet.facts, sheet.facts["ways"], sheet.facts["pair"]
    if control := sheet.page(facts["current"] + 1) if facts["current"] else None:
        return Turn(control, True)
    if ways["next"] or ways["more"] or facts["current"]:
        return _turn(sheet.control(ways["next"]) or sheet.control(ways["more"]), sure=_is_paged(sheet))
    hinted = short or (facts["foreign"] and _is_full(sheet))
    if pair and (hinted or pair[0]["control"] is None or paired):
        return _guess(sheet.control(pair[1]))
    return _guess(sheet.control(ways["lone"]) if hinted else None)


def way_back(sheet: Sheet, *, to_start: bool = False, paired: bool = False) -> Turn | None:
    facts, ways, pair = sheet.facts, sheet.facts["ways"], sheet.facts["pair"]
    if sheet.number == 1 or sheet.stated.first == 1:
        return None
    numbered = sheet.page(1) if to_start else sheet.page(facts["current"] - 1)
    first = sheet.control(ways["first"]) if to_start else None
    if control := numbered or first or sheet.control(ways["previous"]):
        return Turn(control, _is_paged(sheet), guessed=control is numbered and not _is_paged(sheet))
    hinted = pair is not None and (paired or facts["foreign"] or sheet.stated.first or pair[1]["control"] is None)
    return _guess(sheet.control(pair[0]) if pair and hinted else None)


def _turn(control: Control | None, *, sure: bool) -> Turn | None:
    return Turn(control, sure) if control else None


def _guess(control: Control | None) -> Turn | None:
    return Turn(control, sure=False, guessed=True) if control else None


def _follows(left: Sheet, now: Sheet) -> bool:
    """Whether the page's own numbers show another page of the same table, whatever its heading says."""
    columns = left.records and now.records and steady_columns(left.records)[:3] == steady_columns(now.records)[:3]
    counted = left.stated.exact and left.stated.total == now.stated.total and left.stated.first != now.stated.first
    numbered = left.number and now.number and left.number != now.number
    return bool(columns and (counted or numbered))


def _is_paged(sheet: Sheet) -> bool:
    return bool(sheet.number or sheet.stated.first)


def _is_full(sheet: Sheet) -> bool:
    return any(len(sheet.records) % size == 0 for size in _USUAL_PAGE_SIZES)


class Pages:
    """One list in one tab."""

    def __init__(self, browser: Browser, tab: Tab, within: str | None) -> None:
        self.tab = tab
        self.moved = False
        """Whether the latest turn has changed the list."""
        self.held_back: Request | None = None
        """The write that it would have sent."""
        self._paired = False
        self._also_kinds: set[str | None] = set()
        self._browser = browser
        self._reader = SheetReader(tab, within)
        self._left: Sheet | None = None
        self._watch = WriteWatch(browser, tab)
        self._cursor = browser.ledger.cursor({tab.family})

    def way_on(self, sheet: Sheet, *, short: bool = False) -> Turn | None:
        return way_on(sheet, short=short, paired=self._paired)

    def way_back(self, sheet: Sheet, *, to_start: bool = False) -> Turn | None:
        return way_back(sheet, to_start=to_start, paired=self._paired)

    def is_same_list(self, sheet: Sheet) -> bool:
        return sheet.list["kind"] == self._reader.kind or sheet.list["kind"] in self._also_kinds

    async def sheet(self, pause_at: float = math.inf, *, scrolling: bool = True) -> Sheet:
        """The page as it now is. Raises `NotYet` if scrolling through it goes on past `pause_at`."""
        left = self._left
        if left and self.held_back is None:
            await self._watch.before(self.tab, "read")
        sheet = await self._reader.read(scrolling=scrolling, pause_at=pause_at)
        fault = sheet.fault or (self._fault() if left else "")
        until = time.monotonic() + limits.PAGE_TURNS_WITHIN
        while left and not (fault or self.held_back) and _is_unturned(left, sheet) and time.monotonic() < until:
            async with self.tab.call() as driver:
                if await is_at_rest(driver, limits.PAGE_TURNS_WITHIN):
                    until = 0
                await next_change(driver, until - time.monotonic())
            sheet = await self._reader.read(scrolling=scrolling, pause_at=pause_at)
        if left and self.is_same_list(left) and _follows(left, sheet):
            self._also_kinds.add(sheet.list["kind"])
        self._left, self.moved = None, left is not None and sheet.content != left.content
        if left and (self.moved or sheet.number != left.number):
            self._note_as_reads()
            self._paired |= left.facts["pair"] is not None
            # A list that has turned did not need whatever failed, unless it is empty.
            fault = fault if not (self.moved and sheet.records and self.is_same_list(sheet)) else sheet.fault
        if left and not self.is_same_list(sheet):
            await self._watch.after_reading(self.tab, empty=True)
        return replace(sheet, fault=fault)

    async def scrolled_to(self, has_it: Callable[[Sheet], bool]) -> Sheet | None:
        """The part of a list that is drawn once it has some record, if scrolling brings that."""
        return await self._reader.scroll_until(has_it)

    async def turn(self, sheet: Sheet, turn: Turn) -> None:
        self._left, self.held_back = sheet, None
        self._cursor.keep(lambda _: False)
        self._watch = WriteWatch(self._browser, self.tab)
        gate = self._browser.feature(RequestGate)
        async with (
            nullcontext() if turn.sure else gate.refusing(self.tab.driver.channel, partial(self._would_write, turn))
        ):
            with self.tab.driver.causes.turning_a_page():
                (result,) = (
                    await calls.act(self.tab, builders.click(turn.control.ref), budget=0, continues=True)
                ).steps
            if self.tab.dialog:  # A pager asks no questions.
                await calls.act(self.tab, builders.dialog(accept=False), budget=0)
            if not turn.sure and self.held_back is None:
                await self._watch.before(self.tab, "read")
        if result.state != "done" and result.code not in SURPRISES:
            raise Refusal(
                "cannot_turn", f"The list's {quote(turn.control.name, 40)} was {result.state}. {result.message}"
            )

    async def open(self, url: str | None) -> None:
        """With no address, go back."""
        self._left = None
        await calls.navigate(self.tab, url, go=None if url else "back", budget=0)

    def _would_write(self, turn: Turn, event: Json) -> bool:
        request = event["request"]
        body, hint = request.get("postData", ""), addresses.hint_in(request["url"])
        reads = addresses.is_graphql_query(body) or hint == "search" or addresses.asks_for_a_part(body)
        plain = not (addresses.get_acts(request["url"]) or addresses.looks_like_a_deed(request["url"], ()))
        if reads or (request["method"] == "GET" and plain and not turn.guessed) or not may_write(self._browser, event):
            return False
        if hint != "report" and addresses.site_of(request["url"]) == addresses.site_of(self.tab.driver.main.url):
            self.held_back = self.held_back or Request(request["method"], request["url"])
        return True

    def _fault(self) -> str:
        arrival = self.tab.driver.arrival
        if arrival and self._left and arrival.url != self._left.url and (arrival.status or 500) >= 400:
            return f"{arrival.summary().brief} failed ({arrival.status or 'no answer'})"
        return "" if self.held_back else failed_read(self._cursor)

    def _note_as_reads(self) -> None:
        if cause := self.tab.driver.causes.latest:
            cause.turned_a_page = True
            for entry in self._cursor.of(cause):
                self._browser.ledger.judge(entry)


def _is_unturned(left: Sheet, now: Sheet) -> bool:
    return now.content == left.content or not now.records


def pause_if_due(pause_at: float) -> None:
    if time.monotonic() > pause_at:
        raise NotYet("not_yet", "The list has more pages.")
