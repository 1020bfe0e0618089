"""How a saved list differs from the database's records. Order is free, and so are further columns."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.apps.changes import Record

Row = dict[str, str]


def read(file: Path) -> list[Row]:
    """Without the apostrophe that `save` puts before what a spreadsheet could take for a formula."""
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return [
            _displayed({name: re.sub(r"^'(?=[-+=@])", "", text) for name, text in row.items()})
            for row in csv.DictReader(lines, restval="")
        ]


def differences(saved: Sequence[Row], records: Sequence[Record], *, has_header: bool, whole: bool = True) -> list[str]:
    """Unless `whole`, records may be missing, though not all of them."""
    if not records:
        raise SystemExit("The database has no records for this list, so there is nothing to judge by.")
    wanted = [_displayed(record) for record in records]
    if not saved:
        return [f"no rows, where the database has {len(wanted):,}"]
    count = [f"{len(saved):,} rows, where the database has {len(wanted):,}"] * (whole and len(saved) != len(wanted))
    return [*count, *(_by_column if has_header else _by_parts)(saved, wanted, whole)]


def _by_column(saved: Sequence[Row], wanted: Sequence[Row], whole: bool) -> Iterator[str]:
    headings = {}
    for column in wanted[0]:
        found = [column] if column in saved[0] else [each for each in saved[0] if _holds(each, column)]
        if len(found) == 1:
            headings[column] = found[0]
        else:
            yield f"{len(found) or 'no'} columns called {column!r} among {list(saved[0])}"
    if not headings:
        return
    got = Counter(tuple(row[heading] for heading in headings.values()) for row in saved)
    due = Counter(tuple(record[column] for column in headings) for record in wanted)
    missing = list((due - got).elements())
    for row in (got - due).elements():
        namesakes = [record for record in missing if record[0] == row[0]]
        if row in due:
            yield f"repeated: {row}"
        elif namesakes:
            nearest = max(namesakes, key=lambda record: sum(map(str.__eq__, record, row)))
            missing.remove(nearest)
            cells = zip(headings, row, nearest, strict=True)
            yield f"{row[0]}: " + ", ".join(f"{name} is {a!r}, not {b!r}" for name, a, b in cells if a != b)
        else:
            yield f"not in the database: {row}"
    if whole:
        yield from (f"missing: {record}" for record in missing)


def _by_parts(saved: Sequence[Row], wanted: Sequence[Row], whole: bool) -> Iterator[str]:
    unseen = {next(iter(record.values())): record for record in wanted}
    keys = list(unseen)
    for row in saved:
        fields = [field for field in row.values() if not field.startswith("http://")]  # An address is not shown.
        named = [key for key in keys if any(_holds(field, key) for field in fields)]
        if len(named) != 1:
            yield f"{len(named) or 'no'} records in the row {fields}"
        elif named[0] not in unseen:
            yield f"repeated: {fields}"
        else:
            for part, text in unseen.pop(named[0]).items():
                if text and not any(_holds(field, text) for field in fields):
                    yield f"{named[0]}: the {part} {text!r} is not in {fields}"
    if whole:
        yield from (f"missing: {key}" for key in unseen)


def _holds(field: str, text: str) -> bool:
    """As whole words: "bug" is not in "bug-report", nor "v2" in "v2.1"."""
    return text in field and bool(re.search(rf"(?<![\w-]){re.escape(text)}(?![\w-]|\.\d)", field))


def _displayed(record: Record) -> Row:
    """A browser runs white space together, and Surefoot puts `~~` around text that is struck through."""
    return {_text(name): _text(value) for name, value in record.items()}


def _text(value: object) -> str:
    return "" if value is None else " ".join(str(value).replace("~~", "").split())
