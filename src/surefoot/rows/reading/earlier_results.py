"""A results file as a rows file: the inputs and outputs come back under their own names, as they were."""

import re

from surefoot.engine.values.names import key
from surefoot.rows.reading.records import Record, Source

OWN_COLUMNS = ("row", "status", "error")
_STATUSES = ("done", "failed", "uncertain", "pending")
_ESCAPE = re.compile(r"""(^|[;\t\r\n])'(?=[\s\x00-\x1f"\ufeff\u200b]*+[=+\-@＝＋－＠])""")
"""The apostrophe that `rows/results.py` puts before what could start a formula."""


def restored(source: Source, records: list[Record], *, escaped: bool) -> list[Record]:
    """The records of any other file are left as they are."""
    if not records or not all(map(_is_result, records)):
        return records
    if count := sum(record.cells[1][1] in ("done", "uncertain") for record in records):
        source.note(f"holds results, {count} of them done or uncertain. Every row in it runs, whatever its status.")
    return [_restored(source, record, escaped=escaped) for record in records]


def _is_result(record: Record) -> bool:
    own = dict(record.cells[: len(OWN_COLUMNS)])
    return tuple(own) == OWN_COLUMNS and own["row"].isdecimal() and own["status"] in _STATUSES


def _restored(source: Source, record: Record, *, escaped: bool) -> Record:
    own, rest = record.cells[: len(OWN_COLUMNS)], record.cells[len(OWN_COLUMNS) :]
    names = {name for name, _ in rest}
    cells = []
    for name, value in rest:
        group, _, plain = name.partition(" ")
        # An input called "status" had to give way to the row's status, and so had such an output.
        if plain in OWN_COLUMNS and (group == "input" or (group == "output" and f"input {plain}" not in names)):
            name = plain
        cells.append((_ESCAPE.sub(r"\1", name), _ESCAPE.sub(r"\1", value)) if escaped else (name, value))
    unmet = source.keys - {key(name) for name, _ in cells}
    return Record(record.line, cells + [(name, value) for name, value in own if key(name) in unmet])
