"""What a page showed before a step, and whether the page that is opened in its place shows the same."""

import re
from dataclasses import dataclass
from typing import Self

from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.results import Control, Line

_BYTES = 200_000
_FIELDS = ("textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider", "checkbox", "radio", "switch")
_CHOSEN = ("checked", "mixed", "selected", "pressed")
_CLOCK = re.compile(r"\b\d{1,2}:\d\d(:\d\d)?\b|\b(\d+|an?) \w+ ago\b")

Field = tuple[str, str, str]
"""Its name, its role, and the leading text of its row."""


@dataclass(frozen=True, slots=True)
class Scene:
    url: str
    document: int
    reopens: bool
    """Whether its address only reads."""
    untouched: bool
    """Whether it has had no input, so that its address says all that there is to say."""
    headings: tuple[str, ...]
    """With the name of the open layer."""
    text: frozenset[str]
    rows: frozenset[str]
    fields: dict[Field, tuple[str, ...]]

    @classmethod
    async def of(cls, tab: Tab) -> Self:
        view = await calls.peek(tab, _BYTES)
        lines = [line for line in view.lines if not line.site_part]
        fields: dict[Field, tuple[str, ...]] = {}
        for line in lines:
            row = next((part for part in line.parts if isinstance(part, str)), "") if line.kind == "row" else ""
            for control in (part for part in line.parts if isinstance(part, Control)):
                if (held := _held_by(control)) or control.role in _FIELDS:
                    field = control.name, control.role, row
                    fields[field] = (*fields.get(field, ()), held)
        headings = [view.modal or "", *(_words(line) for line in lines if line.kind == "heading")]
        url, arrival, causes = tab.driver.main.url, tab.driver.arrival, tab.driver.causes
        return cls(
            url,
            view.document,
            url.startswith(("http", "file")) and not (arrival and arrival.may_write and arrival.url == url),
            causes.latest is None or causes.latest.began < causes.arrived,
            tuple(headings),
            frozenset([*(_words(line) for line in lines if line.kind != "row"), str(view.dialog)]),
            frozenset(_words(line) for line in lines if line.kind == "row"),
            fields,
        )

    @property
    def outline(self) -> list[str]:
        """A heading may count the records, or give the number of one."""
        return [re.sub(r"\d+", "", each) for each in self.headings]

    def shows_the_same(self, now: "Scene", *, by_place: bool) -> bool:
        """A message may have gone or a row come. A page that has both lost and gained is about something else.

        A target that is given `by_place` would take a row that has come for the one that was meant.
        """
        rows = now.rows <= self.rows or (self.rows <= now.rows and not by_place)
        return rows and (now.text <= self.text or self.text <= now.text)

    def lost_in(self, now: "Scene", *, in_rows: bool) -> dict[Field, tuple[str, ...]]:
        """The fields that no longer hold what they did, with what they hold now."""
        return {
            field: now.fields.get(field, ())
            for field, held in self.fields.items()
            if (in_rows or not field[2]) and held != now.fields.get(field, held if not any(held) else None)
        }


def _held_by(control: Control) -> str:
    return " ".join(filter(None, [control.value, *(state for state in control.states if state in _CHOSEN)]))


def _words(line: Line) -> str:
    return _CLOCK.sub("", " ".join(part if isinstance(part, str) else part.name for part in line.parts))
