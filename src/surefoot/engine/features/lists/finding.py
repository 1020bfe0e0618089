"""Finding a record of a whole list again by its key, on whichever page it now is."""

import math
from collections import Counter
from statistics import median_low

from surefoot.engine.features.lists.pages import Pages, Turn, pause_if_due
from surefoot.engine.features.lists.sheet import Sheet
from surefoot.engine.features.lists.whole_list import WholeList
from surefoot.engine.values.addresses import get_acts
from surefoot.engine.values.quoting import quote, row_text
from surefoot.engine.values.records import Record, counts_rows, key_of, steady_columns, tidied, values_of
from surefoot.engine.values.refusals import Refusal

_MOST_GUESSES = 12
"""After so many turns that led nowhere, the list's order has changed, and every page is looked at."""


class _Search:
    """For one record. It outlasts a pause."""

    def __init__(self, index: int) -> None:
        self.index = index
        self.passed: set[int] = set()
        self.phase = "guess"
        self.jumped = False
        self.turns = 0


class RecordFinder:
    def __init__(self, pages: Pages, whole: WholeList) -> None:
        self._pages, self._whole = pages, whole
        self._key = key_of(whole.records)
        keys = [values_of(each, self._key) for each in whole.records]
        self._places = {key: index for index, key in enumerate(keys)}
        self._twins = {key for key, count in Counter(keys).items() if count > 1}
        self._steady = [
            name for name in steady_columns(whole.records) if not _gives_places([each[name] for each in whole.records])
        ]
        self._acted: dict[int, tuple[str, ...]] = {}
        """The records that steps were given, each with its key as it was last seen."""
        self._search: _Search | None = None
        self._keeps_edits = False

    def index_of(self, record: Record) -> int | None:
        """A program may have added columns of its own to a record."""
        index = self._places.get(values_of(record, self._key))
        if index is None or not self._whole.records[index].items() <= record.items():
            return None
        return index

    async def bring(self, index: int, pause_at: float = math.inf) -> Record:
        """Turn to the record's page, and give what a step can find it by there. Raises `NotYet` at `pause_at`."""
        record = self._whole.records[index]
        if values_of(record, self._key) in self._twins:
            message = f"The list has several rows like {row_text(record)}, and no column tells them apart."
            raise Refusal("ambiguous_row", message)
        search = self._search = self._search if self._search and self._search.index == index else _Search(index)
        while True:
            sheet = await self._pages.sheet(scrolling=False)
            found = self._match(sheet, index) if self._pages.is_same_list(sheet) else None
            if not (found or sheet.fault or sheet.list["covered"]) and self._pages.is_same_list(sheet):
                sheet = await self._pages.scrolled_to(lambda each: self._match(each, index) is not None) or sheet
                found = self._match(sheet, index)
            if found or (sheet.list["covered"] and not self._pages.is_same_list(sheet)):
                self._search = None
                return found or record
            try:
                await self._go_toward(sheet, search)
            except Refusal:
                self._search = None
                raise
            pause_if_due(pause_at)

    def _match(self, sheet: Sheet, index: int) -> Record | None:
        record, key = self._whole.records[index], self._key
        wanted = self._acted.get(index) or values_of(record, key)
        found = [each for each in sheet.records if values_of(each, key) == wanted]
        if not found and index in self._acted:  # Our own write may have changed its key.
            rest = [name for name in self._steady if name not in key and name != "text"]
            unknown = [each for each in sheet.records if values_of(each, key) not in self._places]
            found = [each for each in unknown if rest and values_of(each, rest) == values_of(record, rest)]
        if len(found) > 1 and index not in self._acted:
            found = [each for each in found if values_of(each, self._steady) == values_of(record, self._steady)]
        if len(found) != 1:
            return None
        (now,) = found
        if index not in self._acted:
            self._refuse_if_changed(sheet, record, now)
        self._acted[index] = values_of(now, key)
        return {name: text for name, text in tidied([now])[0].items() if name in (*key, *self._steady)}

    def _refuse_if_changed(self, sheet: Sheet, record: Record, now: Record) -> None:
        """It was chosen for what it said. A column that has changed in most rows, such as a balance, says nothing."""
        places = [(self._places.get(values_of(each, self._key)), each) for each in sheet.records]
        others = [(self._whole.records[at], each) for at, each in places if at is not None and at not in self._acted]
        for name in self._steady:
            if name in now and now[name] != record[name] and name != "text":
                changed = sum(was[name] != each.get(name, was[name]) for was, each in others)
                if 2 * changed <= len(others) + 1 and not (
                    self._acted and _only_amounts_differ(record[name], now[name])
                ):
                    was, says = quote(record[name], 60), quote(now[name], 60)
                    message = (
                        f"{row_text(record)} has changed since it was read: {quote(name, 40)} was {was}, and is {says}."
                    )
                    raise Refusal("row_changed", f"{message} Read the list again.")

    async def _go_toward(self, sheet: Sheet, search: _Search) -> None:
        pages, whole, record = self._pages, self._whole, self._whole.records[search.index]
        if sheet.fault or pages.held_back or search.turns > 3 * len(whole.urls) + 200:
            raise _gave_up(record, sheet.fault or "the pager did not lead to it")
        search.turns += 1
        mark, known = hash(sheet.content), self._known_on(sheet)
        if search.phase == "guess":
            page = self._likely_page(sheet, search.index, known)
            url = whole.urls[page]
            far = not known or abs(whole.page_of[median_low(known)] - whole.page_of[search.index]) > 1
            own_address = (not known and not pages.is_same_list(sheet)) or whole.urls.count(url) == 1
            if far and own_address and not search.jumped and url != sheet.url and not get_acts(url):
                search.jumped = True
                self._refuse_to_lose_edits(sheet)
                await pages.open(url)
                return
            guessing = known and mark not in search.passed and len(search.passed) < _MOST_GUESSES + len(whole.urls)
            if guessing and (turn := self._guess(sheet, search.index, known, page)):
                search.passed.add(mark)
                await self._turn(sheet, turn)
                return
            search.phase, search.passed = "back", set()
        if search.phase == "back":
            if mark not in search.passed and (turn := self._pages.way_back(sheet, to_start=True)):
                search.passed.add(mark)
                await self._turn(sheet, turn)
                return
            search.phase, search.passed = "on", set()
        if mark not in search.passed and (turn := self._pages.way_on(sheet, short=len(whole.urls) > 1)):
            search.passed.add(mark)
            await self._turn(sheet, turn)
            return
        if sheet.has_later_pages:
            raise _gave_up(record, "the pager did not lead on")
        if not pages.is_same_list(sheet):
            raise Refusal("search_gave_up", f"This page does not have the list of {row_text(record)}. Open that first.")
        raise Refusal("no_row", f"{row_text(record)} is on none of the list's pages any more.")

    def _known_on(self, sheet: Sheet) -> list[int]:
        places = (self._places.get(values_of(each, self._key)) for each in sheet.records)
        return [at for at in places if at is not None and at not in self._acted] or [
            at for each in sheet.records if (at := self._places.get(values_of(each, self._key))) is not None
        ]

    def _likely_page(self, sheet: Sheet, index: int, known: list[int]) -> int:
        """Counting from 0. Where rows have left, each page has what later ones had."""
        page_of = self._whole.page_of
        shift = page_of[median_low(known)] - (sheet.number - 1) if known and sheet.number else 0
        return min(max(page_of[index] - shift, 0), len(self._whole.urls) - 1)

    def _guess(self, sheet: Sheet, index: int, known: list[int], page: int) -> Turn | None:
        """The list keeps its order, so the rows in sight tell which way the record lies."""
        forward = index > median_low(known)
        here = sheet.number
        between = [
            each["number"]
            for each in sheet.facts["numbers"]
            if here and each["control"] and (each["number"] > here) == forward and each["number"] != here
        ]
        if between and (control := sheet.page(min(between, key=lambda number: abs(number - page - 1)))):
            return Turn(control, True)
        return (
            self._pages.way_on(sheet, short=len(self._whole.urls) > 1)
            if forward
            else self._pages.way_back(sheet, to_start=page == 0)
        )

    async def _turn(self, sheet: Sheet, turn: Turn) -> None:
        """What was ticked or typed and not yet sent may not outlast the turn. The first time, that is tried."""
        pages = self._pages
        unsent = not self._keeps_edits and self._has_unsent_edits()
        await pages.turn(sheet, turn)
        if unsent:
            there = await pages.sheet(scrolling=False)
            undo = there.page(sheet.number) if sheet.number else None
            forward = turn == self._pages.way_on(sheet, short=True)
            back = (
                Turn(undo, True)
                if undo
                else self._pages.way_back(there)
                if forward
                else self._pages.way_on(there, short=True)
            )
            if back and there.document == sheet.document and there.content[: len(sheet.content)] != sheet.content:
                await pages.turn(there, back)
                there = await pages.sheet(scrolling=False)
            if there.document != sheet.document or there.content[: len(sheet.content)] != sheet.content:
                raise _edits_lost("has dropped")
            self._keeps_edits = True
            if search := self._search:
                search.passed.clear()

    def _has_unsent_edits(self) -> bool:
        cause = self._pages.tab.driver.causes.latest
        return cause is not None and cause.kind == "entry" and not cause.wrote and bool(cause.step and cause.step.row)

    def _refuse_to_lose_edits(self, sheet: Sheet) -> None:
        if self._has_unsent_edits() and self._pages.is_same_list(sheet):
            raise _edits_lost("would drop")


def _gives_places(texts: list[str]) -> bool:
    """Whether a whole list's column runs from 1. One that runs from 101 has the records' own numbers."""
    return counts_rows(texts) and int(texts[0].rstrip(".")) <= 1


def _gave_up(record: Record, why: str) -> Refusal:
    return Refusal("search_gave_up", f"The search for {row_text(record)} gave up: {why}. It may still be there.")


def _edits_lost(verb: str) -> Refusal:
    message = f"The record is on another page, and turning to it {verb} what was ticked or typed on this one."
    return Refusal("edits_lost", f"{message} Send each row's change before going on to the next.")


def _only_amounts_differ(was: str, now: str) -> bool:
    return all(map(_is_amount, set(now.split("\n")) - set(was.split("\n")) or [now]))


def _is_amount(text: str) -> bool:
    """A rank or a share may follow from a write to another row."""
    return not any(map(str.isalpha, text)) and any(map(str.isdecimal, text))
