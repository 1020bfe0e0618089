"""A site's menus, header and footer are shown once. Later views give one line for them."""

from collections.abc import Sequence
from dataclasses import replace

from surefoot.engine.values.results import Control, Line, View
from surefoot.policy.origins import origin_of
from surefoot.render.lines import line_text

_WORTH_A_LINE = 80
"""Fewer characters than this are cheaper to repeat."""
_MOST_KEPT = 2000
_STANDING = ("Note: menus and like rows", "Note: the page scrolls sideways", "Note: the page is mostly canvas")


class Menus:
    """What one caller has been shown of them."""

    def __init__(self) -> None:
        self._links: set[tuple[str | None, str]] = set()
        self._latest: set[tuple[str | None, str]] = set()
        self._told: set[str] = set()

    def untold(self, notes: Sequence[str]) -> list[str]:
        """Those of some standing notes that the caller has not had."""
        return [note for note in notes if note not in self._told]

    def without_known(self, view: View) -> tuple[tuple[Line, ...], list[str]]:
        """A view's lines but for those that were shown before, and our line for those."""
        known = [_key(view, line) in self._links or _key(view, line) in self._latest for line in view.lines]
        known = [each and _may_fold(line) for each, line in zip(known, view.lines, strict=True)]
        for index, line in enumerate(view.lines[1:]):  # A label stays with what is new under it.
            if line.site_part and not known[index + 1] and not _controls(view.lines[index]):
                known[index] = False
        gone = [line for line, each in zip(view.lines, known, strict=True) if each]
        if len(gone) == len(view.lines) or sum(len(line_text(line)) for line in gone) < _WORTH_A_LINE:
            return view.lines, []
        count = sum(len(_controls(line)) for line in gone)
        note = f"Menus: as before{f'. Their {count} controls can be named' * (count > 1)}."
        return tuple(line for line, each in zip(view.lines, known, strict=True) if not each), [note]

    def note(self, view: View, text: str) -> None:
        """`text` was sent for `view`. Words and values may differ from page to page, so only the latest are kept."""
        self._told |= {line for line in text.split("\n") if line.startswith(_STANDING)}
        if view.narrowed or not view.lines:
            return
        parts = [line for line in view.lines if line.site_part]
        shown = {
            _key(view, line): line for line in parts if _key(view, line) in self._latest or _is_in(line, view, text)
        }
        self._latest = set(shown)
        if len(self._links) > _MOST_KEPT:
            self._links.clear()
        self._links |= {key for key, line in shown.items() if _only_leads_away(line)}


def _controls(line: Line) -> list[Control]:
    return [part for part in line.parts if isinstance(part, Control)]


def _is_in(line: Line, view: View, text: str) -> bool:
    names = (part.name if isinstance(part, Control) else part for part in line.parts)
    return all(name in text for name in names) if view.brief else line_text(line) in text


def _may_fold(line: Line) -> bool:
    return line.site_part and not (line.kind == "heading" and line.level == 1)


def _only_leads_away(line: Line) -> bool:
    return all(isinstance(part, Control) and part.role in ("link", "button", "menuitem", "tab") for part in line.parts)


def _key(view: View, line: Line) -> tuple[str | None, str]:
    """The line without its refs, or the mark on the item for the current page."""

    def plain(part: str | Control) -> str | Control:
        if isinstance(part, str):
            return part
        return replace(part, ref="", states=tuple(state for state in part.states if state != "current"))

    return origin_of(view.url), line_text(replace(line, parts=tuple(map(plain, line.parts))))
