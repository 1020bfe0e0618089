"""A program's reading of lists, and what its reply has to say of rows that it never saw."""

import math
import time

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.lists.lists import Lists, goes_on, records_on
from surefoot.engine.features.lists.pages import Pages
from surefoot.engine.features.lists.sheet import Sheet
from surefoot.engine.features.lists.whole_list import WholeList, WholeReading
from surefoot.engine.features.write_watch import NotYet
from surefoot.engine.values.quoting import counted
from surefoot.engine.values.records import Record, key_of, values_of
from surefoot.engine.values.refusals import Refusal

_ONE_PAGE_WITHIN = 20
"""The seconds that one page gets to be scrolled through, since it may be a feed that never ends."""


class Listing:
    def __init__(self, browser: Browser) -> None:
        self.lists = browser.feature(Lists)
        self.paused: WholeReading | None = None
        self._latest: tuple[Pages, Sheet] | None = None
        self._unturned: Sheet | None = None
        """The first page that was read of a list that goes on, until another is."""
        self._key: list[str] = []
        self._seen: set[tuple[str, ...]] = set()
        self._behind: set[tuple[str, ...]] = set()
        """The rows that came onto a page after it was read."""
        self._stirred = False

    async def all(self, tab: Tab, within: str | None, pause_at: float) -> WholeList:
        """Raises `NotYet` at `pause_at`, and goes on from there when it is called again."""
        reading = self.paused = self.paused or WholeReading(self.lists.pages(tab, within))
        try:
            whole = await self.lists.read_all(reading, pause_at)
        except NotYet:
            raise
        except BaseException:
            self.paused = None
            raise
        self.paused = self._latest = self._unturned = None
        self._behind.clear()
        return whole

    async def page(self, tab: Tab, within: str | None) -> list[Record]:
        pages = self.lists.pages(tab, within)
        try:
            sheet = await pages.sheet(time.monotonic() + _ONE_PAGE_WITHIN)
        except NotYet:
            message = "Scrolling did not reach the end of the list in time. Use rows(all=True), or filter it first."
            raise Refusal("list_too_long", message) from None
        records, earlier = records_on(sheet), self._latest and self._latest[1]
        if earlier is None or earlier.list["kind"] != sheet.list["kind"]:
            self._key, self._seen = key_of(sheet.records), set()
            self._unturned = sheet if goes_on(sheet) else self._unturned
        elif sheet.content != earlier.content:
            self._unturned = None
        self._latest, self._stirred = (pages, sheet), False
        self._seen.update(values_of(each, self._key) for each in sheet.records)
        self._behind -= self._seen
        return records

    def note_write_in_row(self) -> None:
        self._stirred = self._latest is not None and goes_on(self._latest[1])

    async def see_what_moved(self) -> None:
        """Call this before a page may be left. When rows leave a list, later ones move up."""
        if self._stirred and self._latest and not (self._latest[0].tab.closed or self._latest[0].tab.dialog):
            pages, read = self._latest
            now = await pages.sheet(math.inf, scrolling=False)
            if pages.is_same_list(now) and now.number in (None, read.number):
                self._stirred = False
                self._behind |= {values_of(each, self._key) for each in now.records} - self._seen

    def notes(self) -> list[str]:
        notes = []
        if self._behind:
            moved = f"{counted(len(self._behind), 'row')} moved up to a page that was read already"
            notes.append(f"Warning: {moved}, and the program never saw them. Loop over rows(all=True).")
        if sheet := self._unturned:
            total = f" of {sheet.stated.total:,}" if sheet.stated.total else ""
            notes.append(f"Note: rows() gave {len(sheet.records):,}{total}, and the list goes on. Use rows(all=True).")
        return notes
