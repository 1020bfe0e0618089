"""Reading every page of a list, and proving that nothing is missing."""

import math
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from surefoot.engine.features.lists.overlap import pages_overlap, records_given_twice
from surefoot.engine.features.lists.pages import Pages, pause_if_due
from surefoot.engine.features.lists.sheet import Sheet
from surefoot.engine.values.quoting import counted
from surefoot.engine.values.records import GROUP, Record, key_of, tidied, values_of
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.writes import Request

_MOST_PAGES = 20_000


@dataclass(frozen=True, slots=True)
class WholeList:
    records: list[Record]
    page_of: list[int]
    """For each record, counting from 0."""
    urls: list[str]
    """Of the pages."""
    proof: str
    """By what it is known to be all."""


class _Incomplete(Exception):
    """Another reading may go better."""


@dataclass
class _Attempt:
    at_start: bool = False
    passed: set[int] = field(default_factory=set)
    """The contents of the pages that it has been through, in the present direction."""
    sheets: list[Sheet] = field(default_factory=list)
    count: int = 0
    turns: int = 0
    grew: bool = False
    """Whether a turn has loaded more rows onto the same page."""
    guessed: bool = False
    """Whether the latest turn back was only a guess."""
    whole: WholeList | None = None
    unchecked: int = 0
    """How many pages are yet to be looked at again, on the way back."""


class WholeReading:
    """`read` raises `NotYet` when it is to pause, and goes on from there when it is called again."""

    def __init__(self, pages: Pages) -> None:
        self.pages = pages
        self._now = _Attempt()
        self._first_url = ""
        self._earlier: _Attempt | None = None

    async def read(self, pause_at: float = math.inf) -> WholeList:
        while True:
            sheet = await self.pages.sheet(pause_at, scrolling=self._now.at_start)
            self._first_url = self._first_url or sheet.url
            try:
                if not self._now.at_start:
                    await self._go_to_start(sheet)
                    pause_if_due(pause_at)
                    continue
                if self._now.whole:
                    await self._compare(sheet, self._now.whole)
                elif ending := await self._go_on(sheet):
                    self._now.whole = self._proven(ending)
                if self._now.whole and not await self._go_back(sheet):
                    return self._now.whole
            except _Incomplete as fault:
                if self._earlier:
                    message = f"The list was read twice, and is not whole: {fault}."
                    raise Refusal("list_incomplete", f"{message} Try again later, or filter it first.") from None
                self._earlier, self._now = self._now, _Attempt()
                # A page of an error has no pager, and an endless list asks only once for each part.
                if not self.pages.is_same_list(sheet) or (sheet.fault and sheet.url != self._first_url):
                    await self.pages.open(self._first_url)
            pause_if_due(pause_at)

    async def _go_to_start(self, sheet: Sheet) -> None:
        now, mark = self._now, hash(sheet.content)
        if now.passed and not self.pages.moved and self.pages.held_back and not now.guessed:
            raise _held_back(
                f"The list may begin before these {counted(len(sheet.records), 'row')}", self.pages.held_back
            )
        if now.passed and not self.pages.is_same_list(sheet):  # It was no pager's.
            await self.pages.open(self._first_url)
        elif sheet.fault:
            raise _Incomplete(f"{sheet.fault} on the way to its first page")
        elif mark not in now.passed and (turn := self.pages.way_back(sheet, to_start=True)):
            now.passed.add(mark)
            now.guessed = turn.guessed
            await self.pages.turn(sheet, turn)
            return
        self._now = _Attempt(at_start=True)

    async def _go_on(self, sheet: Sheet) -> str | None:
        """Take a page in, and turn it. Gives the way in which the list ended, if it has."""
        now, pages = self._now, self.pages
        if sheet.fault and not _is_all(sheet, now.count + len(sheet.records) * (not now.sheets)):
            raise _Incomplete(f"{sheet.fault} after {self._how_many(sheet)}")
        if sheet.gap:
            raise _Incomplete(sheet.gap)
        if now.sheets and (ending := await self._ending_at(sheet)):
            return ending
        self._take(sheet)
        short = now.count < (sheet.stated.total or sheet.facts["rowCount"] - sheet.facts["spare"])
        exact = sheet.stated.exact and (now.sheets[0].stated.exact or now.count == sheet.stated.total)
        counted_out = exact or now.count == sheet.stated.total or sheet.is_last_page
        turn = None if exact and not short else pages.way_on(sheet, short=short)
        if turn is None or (turn.guessed and counted_out and not short):
            return "up to the pager's end" if now.turns or _has_pager(sheet) else "and no pager is there"
        if (turns := now.turns + 1) > _MOST_PAGES:
            raise Refusal("list_too_long", f"The list has over {_MOST_PAGES:,} pages. Filter it first.")
        now.turns = turns
        await pages.turn(sheet, turn)
        return None

    async def _go_back(self, sheet: Sheet) -> bool:
        """A row that left during the reading has drawn another up unseen. With no total, only its page shows that."""
        now = self._now
        here = now.unchecked and self.pages.is_same_list(sheet) and sheet.url == now.sheets[now.unchecked].url
        turn = self.pages.way_back(sheet) if here else None
        if turn:
            now.unchecked -= 1
            await self.pages.turn(sheet, turn)
        return turn is not None

    async def _compare(self, sheet: Sheet, whole: WholeList) -> None:
        now, key = self._now, key_of(whole.records)
        if sheet.fault or not self.pages.is_same_list(sheet):  # It was no way back.
            now.unchecked = 0
            await self.pages.open(now.sheets[-1].url)
            return
        read = [each for each, page in zip(whole.records, whole.page_of, strict=True) if page == now.unchecked]
        was = {values_of(each, key) for each in read}
        shown = {values_of(each, key) for each in sheet.records}
        if not was & shown:  # Its keys change by themselves, or it is another page.
            now.unchecked = 0
        elif shown - {values_of(each, key) for each in whole.records}:
            raise _Incomplete(
                f"page {now.unchecked + 1:,} has a row that was not among the {len(whole.records):,} read"
            )

    async def _ending_at(self, sheet: Sheet) -> str | None:
        now, pages, last = self._now, self.pages, self._now.sheets[-1]
        if not pages.moved and (write := pages.held_back):
            raise _held_back(f"The list may go on after {self._how_many(last)}", write)
        if _is_elsewhere(last, sheet) or (sheet.records and not pages.is_same_list(sheet)):
            if now.turns > 1 or last.number or _path_of(sheet) == _path_of(last):
                raise _Incomplete(f"the page after {self._how_many(last)} has another list")
            await pages.open(last.url)
            return "and no pager is there"
        if not sheet.records:
            return "up to an empty page"
        new = hash(sheet.content) not in now.passed or (sheet.number or 0) > (last.number or math.inf)
        return None if new else "up to a page that leads to none that is new"

    def _take(self, sheet: Sheet) -> None:
        now = self._now
        last = now.sheets[-1] if now.sheets else None
        if last and _extends(last, sheet):
            now.count -= len(now.sheets.pop().records)
            now.grew = True
        earlier = now.sheets[0].stated.total if now.sheets and now.sheets[0].stated.exact else None
        if earlier and sheet.stated.exact and sheet.stated.total != earlier:
            raise _Incomplete(f"it changed from {earlier:,} rows to {sheet.stated.total:,} while it was read")
        now.sheets.append(sheet)
        now.count += len(sheet.records)
        now.passed.add(hash(sheet.content))

    def _how_many(self, sheet: Sheet) -> str:
        sheets = self._now.sheets or [sheet]
        total = sheets[0].stated.total
        return counted(sum(len(each.records) for each in sheets), "row") + (f" of {total:,}" if total else "")

    def _proven(self, ending: str) -> WholeList:
        sheets = self._now.sheets
        first, last = sheets[0], sheets[-1]
        rows = _rows_of(sheets)
        total = first.stated.total if first.stated.exact else last.stated.total
        if pages_overlap([each.records for each in sheets]):
            rows = self._without_repeats(rows, total)
        count, declared = len(rows), max(each.facts["rowCount"] - each.facts["spare"] for each in sheets)
        if total is not None and (count < total or (count > total and first.stated.exact)):
            raise _Incomplete(f"{counted(count, 'row')} came, and the page says {total:,}")
        if count < declared:
            raise _Incomplete(f"{counted(count, 'row')} came, and the grid declares {declared:,}")
        if last.has_later_pages:
            raise _Incomplete(f"it ended at page {last.number} of {last.last_page:,}")
        if (start := first.number or 1) > 1 or (total is None and (start := first.stated.first or 1) > 1):
            raise _Incomplete(f"its start could not be reached from {'page' if first.number else 'row'} {start:,}")
        if last.facts["loading"]:
            raise _Incomplete(f"{counted(count, 'row')} came, and placeholders stand for more")
        columns = {name for _, row in rows for name in row}
        if rows and len(columns) < (declared_columns := last.facts["columnCount"]):
            raise _Incomplete(f"{counted(len(columns), 'column')} came, and the grid declares {declared_columns:,}")
        agrees = (
            total == count or count in first.stated.numbers or 0 < declared <= count <= declared + first.facts["spare"]
        )
        how = "as the page counts them" if agrees and count else ending if first.list["kind"] else "which has no list"
        self._now.unchecked = 0 if agrees else len(sheets) - 1
        parts = self._now.turns + 1 if len(sheets) == 1 and self._now.grew else len(sheets)
        proof = f"{counted(count, 'row')} over {counted(parts, 'page')}, {how}"
        return WholeList(
            tidied([row for _, row in rows]), [page for page, _ in rows], [each.url for each in sheets], proof
        )

    def _without_repeats(self, rows: list[tuple[int, Record]], total: int | None) -> list[tuple[int, Record]]:
        """A row on two pages is pinned to each, has been pushed on by a new one, or has a twin."""
        sheets, earlier = self._now.sheets, self._earlier
        if earlier is None or [each.content for each in earlier.sheets] != [each.content for each in sheets]:
            raise _Incomplete(f"rows moved from one page to the next while its {counted(len(rows), 'row')} were read")
        if twice := records_given_twice([each.records for each in sheets]):
            message = (
                f"{counted(twice, 'row')} came on two pages, so others may be on none: the list has no steady order."
            )
            raise Refusal("list_incomplete", f"{message} Sort it by a column in which every row differs.")
        pinned = set.intersection(*(set(each.content) for each in sheets))
        marks = [mark for sheet in sheets for mark in sheet.content]
        if total == len(rows) or (len(sheets) < 3 and total is None):
            return rows
        return [(page, row) for (page, row), mark in zip(rows, marks, strict=True) if page == 0 or mark not in pinned]


def _held_back(where: str, write: Request) -> Refusal:
    message = f"{where}, but the way there sends {write.brief}, which was held back."
    return Refusal("pager_writes", f"{message} If that only reads, pass it as --reads.")


def _rows_of(sheets: list[Sheet]) -> list[tuple[int, Record]]:
    """A group that goes on over the page may not have its heading again, or may have it above the table."""
    rows: list[tuple[int, Record]] = []
    headed = any(each.records and each.records[0].get(GROUP) == each.list["heading"] != "" for each in sheets)
    for number, sheet in enumerate(sheets):
        for record in sheet.records:
            earlier = sheet.list["heading"] if headed else rows[-1][1].get(GROUP) if rows else None
            group = None if GROUP in record else earlier
            rows.append((number, record | {GROUP: group} if group else record))
    return rows


def _is_all(sheet: Sheet, count: int) -> bool:
    return sheet.stated.exact and sheet.stated.total == count


def _has_pager(sheet: Sheet) -> bool:
    return bool(sheet.number or any(sheet.facts["ways"][way] for way in ("next", "more", "previous")))


def _extends(last: Sheet, sheet: Sheet) -> bool:
    """Whether more rows were loaded below those that were there."""
    if len(sheet.content) <= len(last.content) or (sheet.document != last.document and sheet.number != last.number):
        return False
    return 2 * len(set(last.content) & set(sheet.content[: len(last.content) + 5])) > len(set(last.content))


def _is_elsewhere(last: Sheet, sheet: Sheet) -> bool:
    """The next chapter has another address and another heading, and the next page of a list has not both."""
    return _plain(_path_of(last)) != _plain(_path_of(sheet)) and _plain(last.list["heading"]) != _plain(
        sheet.list["heading"]
    )


def _path_of(sheet: Sheet) -> str:
    return re.sub(r"(/page/\d+)?/?$", "", urlsplit(sheet.url).path)


def _plain(text: str) -> str:
    return re.sub(r"/page\b|[\d/]+", "", text)
