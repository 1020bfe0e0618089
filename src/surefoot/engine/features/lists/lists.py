"""The lists that a browser's callers have read, and the records that they hold on to."""

from collections import deque

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.lists.finding import RecordFinder
from surefoot.engine.features.lists.pages import Pages, way_back, way_on
from surefoot.engine.features.lists.sheet import Sheet
from surefoot.engine.features.lists.whole_list import WholeList, WholeReading
from surefoot.engine.values.records import Record, tidied
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.steps import Row

_KEPT = 4


class Lists:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._finders: dict[Tab, deque[RecordFinder]] = {}
        browser.tab_hooks.closed.append(lambda tab: self._finders.pop(tab, None))

    def pages(self, tab: Tab, within: str | None) -> Pages:
        return Pages(self._browser, tab, within)

    async def read_all(self, reading: WholeReading, pause_at: float) -> WholeList:
        whole = await reading.read(pause_at)
        if whole.records:
            finders = self._finders.setdefault(reading.pages.tab, deque(maxlen=_KEPT))
            finders.appendleft(RecordFinder(reading.pages, whole))
        return whole

    async def bring(self, tab: Tab, row: Row | None, pause_at: float) -> Row | None:
        """A record of a whole list is turned to, and given as it now is. Any other row stays as it is."""
        finders = self._finders.get(tab, deque())
        for finder in finders:
            if isinstance(row, dict) and (index := finder.index_of(row)) is not None:
                finders.remove(finder)  # The list of an outer loop outlasts those that are read within it.
                finders.appendleft(finder)
                return await finder.bring(index, pause_at)
        return row


def records_on(sheet: Sheet) -> list[Record]:
    """Raises `Refusal` if scrolling was cut short."""
    if sheet.fault and not (sheet.stated.exact and sheet.stated.total == len(sheet.records)):
        message = f"The list is not whole: {sheet.fault} after {len(sheet.records):,} rows."
        raise Refusal("list_incomplete", f"{message} Open the page again, and then read it.")
    if sheet.gap:
        raise Refusal("list_incomplete", f"The list is not whole: {sheet.gap}. Hide the columns that you do not need.")
    return tidied(sheet.records)


def goes_on(sheet: Sheet) -> bool:
    """Whether the list has rows on other pages, as far as can be seen."""
    short = len(sheet.records) < (sheet.stated.total or sheet.facts["rowCount"] - sheet.facts["spare"])
    return bool(sheet.records) and (short or way_on(sheet) is not None or way_back(sheet) is not None)
