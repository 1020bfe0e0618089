"""Read rows as spreadsheets and people save them.

Every row leads to writes on somebody's site, so what is in doubt stops the run before it starts. Values stay text:
"007" keeps its zeros, and a date is typed as it was written or shown.
"""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from surefoot.engine.values.names import key
from surefoot.errors import InputError
from surefoot.render.spreadsheet import unescaped
from surefoot.row_files import delimited, earlier_results, json_lines, text
from surefoot.row_files.records import Record, Source, listed

log = logging.getLogger(__name__)

_WORKBOOKS = (".xlsx", ".xlsm", ".ods")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".numbers")
_JSON = (".jsonl", ".ndjson", ".json")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """Its place among the rows, from 1."""
    line: int
    """Where it starts in the file, or its row in the sheet."""
    values: dict[str, str]
    """The columns that were asked for, by the names that they were asked for by."""
    cells: dict[str, str]
    """All its columns, by the file's own names."""


def read_rows(
    path: Path,
    columns: Sequence[str],
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    statuses: Collection[str] = (),
    notify: Callable[[str], None] = log.warning,
) -> list[Row]:
    """Every row of a file that has all of `columns`.

    Names match whatever their case, spaces and punctuation. `encoding` is for code pages that cannot be told apart.
    Of a results file, only the rows with one of `statuses` are given: by default, the failed and the pending.
    `notify` hears what a person should know before the rows run, such as that the code page is a guess.
    """
    source, suffix = Source(path, tuple(columns), notify, tuple(statuses)), path.suffix.lower()
    if suffix in _OTHER_WORKBOOKS:
        raise source.invalid("is a kind of workbook that cannot be read. Save it as .xlsx, .ods or CSV UTF-8.")
    if suffix in _WORKBOOKS:
        if encoding:
            raise source.invalid("is a workbook, which has no code page. Leave out --encoding.")
        from surefoot.row_files import workbook  # Only a workbook waits for calamine.

        return _rows(source, workbook.records(source, sheet), is_json=False)
    if sheet is not None:
        raise source.invalid("is not a workbook, so it has no sheets. Leave out --sheet.")
    content, marked = text.read(source, encoding)
    is_json = suffix in _JSON or bool(re.match(r'\s*(\[\s*)?\{\s*"', content))
    records = (json_lines if is_json else delimited).records(source, content)
    return _rows(source, records, is_json=is_json, marked=marked)


def _rows(source: Source, records: Iterable[Record], *, is_json: bool, marked: bool = False) -> list[Row]:
    """A file that is `marked` as UTF-8 may be one that a program saved, with apostrophes against formulas."""
    records = list(records)
    if not is_json and (marked or earlier_results.are_results(records)):
        records = [Record(each.line, [(unescaped(a), unescaped(b)) for a, b in each.cells]) for each in records]
    rows = [
        Row(number, each.line, _values(source, each, is_json), {name: value for name, value in each.cells if name})
        for number, each in enumerate(earlier_results.to_run(source, records), 1)
    ]
    if not rows:
        raise source.invalid("has no rows. It needs a header that names the columns, and a line for each row.")
    return rows


def _values(source: Source, record: Record, is_json: bool) -> dict[str, str]:
    values = {}
    for name in source.columns:
        found = [value for header, value in record.cells if header == name]
        found = found or [value for header, value in record.cells if key(header) == key(name)]
        if len(found) > 1:
            raise source.invalid(f'has {len(found)} columns named "{name}". Rename or remove all but one.')
        if found:
            values[name] = found[0]
    if missing := [name for name in source.columns if name not in values]:
        where = f" on line {record.line}" if is_json else ""
        has = listed([header for header, _ in record.cells if header][:20]) or "none"
        message = f"The rows file {source.path} has no column {listed(missing)}{where}. Its columns are: {has}."
        raise InputError("column_missing", message, path=str(source.path), missing=missing)
    return values
