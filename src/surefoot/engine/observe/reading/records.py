"""Fit extracted values, and where they came from, to a budget."""

import json
from collections import defaultdict
from dataclasses import replace
from typing import Any

from surefoot.engine.observe.reading import paging
from surefoot.engine.observe.reading.document import undrawn_note
from surefoot.engine.observe.reading.fields import Extraction, path_name
from surefoot.engine.values.reading import Citation, Reading
from surefoot.errors import InputError


def page_of_records(blank: Reading, found: Extraction, cursor: str | None, budget: int) -> Reading:
    """JSON that is whole on every page, with a list cut between its items, and under it the sources."""
    reading = replace(blank, data=found.data, citations=tuple(found.citations))
    if found.missing:
        names = ", ".join(dict.fromkeys(path_name(path[-1:]) for path in found.missing))
        note = f"values that were not found ({len(found.missing)}), of {paging.shorten(names, 80)}."
        reading = replace(reading, notes=(note,))
    if found.undrawn_rows:
        reading = replace(reading, notes=(*reading.notes, undrawn_note(found.undrawn_rows)))
    room = paging.room_in(reading, budget)
    key, items = _long_list(found.data)
    prefix = () if key is None else (key,)
    cited: dict[int | None, list[Citation]] = defaultdict(list)
    for citation in found.citations:
        inside = items is not None and citation.path[: len(prefix)] == prefix
        cited[int(citation.path[len(prefix)]) if inside else None].append(citation)
    lines = [_json(item) for item in items or ()]
    sources = {index: _sources(each, len(prefix) + 1 if index is not None else 0) for index, each in cited.items()}

    def show(start: int, end: int) -> str:
        part = items and items[start:end]
        data = found.data if items is None else part if key is None else {**found.data, key: part}
        rows = [sources[None]] if None in sources else []
        if start in sources:  # The first item shows where each field comes from, and the others are like it.
            rows.append(f"{key or ''}[0] {sources[start]}" + "; and likewise for the rest" * (end - start > 1))
        return "\n".join([_json(data), "", "From:", *rows])

    text, subject = "\n".join([*lines, ""]), f"{reading.url} fields"
    start = text.count("\n", 0, paging.resume(text, cursor, subject))
    end = min(start + 1, len(lines))
    if (needed := paging.size(show(start, end))) > room:
        message = f"One record takes {needed:,} bytes, more than the budget allows. Ask for fewer or narrower fields."
        raise InputError("over_budget", message)
    while end < len(lines) and paging.size(show(start, end + 1)) <= room:
        end += 1
    more = paging.cursor_at(text, sum(len(line) + 1 for line in lines[:end]), subject) if end < len(lines) else None
    return replace(reading, text=show(start, end), cursor=more, remaining=len(lines) - end, unit="items")


def _long_list(data: Any) -> tuple[str | None, list[Any] | None]:
    """The list to page through, and its key when it is a record's field."""
    if isinstance(data, list):
        return None, data
    lists = [(key, value) for key, value in data.items() if isinstance(value, list)]
    return max(lists, key=lambda each: len(each[1])) if lists else (None, None)


def _sources(citations: list[Citation], skip: int) -> str:
    names = [path_name(each.path[skip:]) if each.path[skip:] else "" for each in citations]
    quotes = [f"{each.ref} {_json(paging.shorten(each.raw, 60))}" for each in citations]
    return "; ".join(f"{name} {quote}".lstrip() for name, quote in zip(names, quotes, strict=True))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
