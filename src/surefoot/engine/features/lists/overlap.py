"""Telling a record that came on two pages of a list from two records that look alike."""

from collections import Counter
from collections.abc import Sequence

from surefoot.engine.values.records import Record, counts_rows, key_of, names_a_key, steady_columns, values_of

Page = Sequence[Record]
_Mark = tuple[str, ...]


def pages_overlap(pages: Sequence[Page]) -> bool:
    """Whether two pages share a row, whatever its running number. Where rows have twins anyway, that tells nothing."""
    seen: set[_Mark] = set()
    first = pages[0] if pages[1:] else ()
    columns = [name for name in steady_columns(first) if not counts_rows([each.get(name, "") for each in first])]
    for marks in _marks(pages, columns) if columns else ():
        if not seen.isdisjoint(marks):
            return True
        seen.update(() if _has_twins(marks) else marks)
    return False


def records_given_twice(pages: Sequence[Page]) -> int:
    """Twins would also meet on one page, or only where a page ends, and have no id. A row on every page is pinned."""
    marks = _marks(pages, list(pages[0][0]))
    if any(map(_has_twins, marks)):
        return 0
    times = Counter(mark for page in marks for mark in page)
    pinned = set(marks[0]).intersection(*marks[1:])
    repeats = sum(count - 1 for mark, count in times.items() if mark not in pinned)
    if 2 * len(pinned) > len(marks[0]):
        return len(pinned)
    has_ids = any(map(names_a_key, key_of(pages[0])))
    return repeats if has_ids or repeats >= len(pages) else 0


def _marks(pages: Sequence[Page], columns: Sequence[str]) -> list[list[_Mark]]:
    return [[values_of(each, columns) for each in page] for page in pages]


def _has_twins(marks: Sequence[_Mark]) -> bool:
    return len(set(marks)) < len(marks)
