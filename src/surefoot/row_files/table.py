"""Read rows as spreadsheets and people save them.

Every row leads to writes on somebody's site, so what is in doubt stops the run before it starts. Values stay text:
"007" keeps its zeros, and a date is typed as it was written or shown.
"""

import codecs
import logging
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from surefoot.engine.values.names import key
from surefoot.errors import InputError
from surefoot.render.spreadsheet import unescaped
from surefoot.row_files import delimited, earlier_results, json_lines, text
from surefoot.row_files.records import Record, Source, by_name, listed
from surefoot.storage import read_bytes

log = logging.getLogger(__name__)

_WORKBOOKS = (".xlsx", ".xlsm", ".ods")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".numbers")
_JSON = (".jsonl", ".ndjson", ".json")
ENDINGS = (".csv", ".tsv", ".txt", *_JSON, *_WORKBOOKS, *_OTHER_WORKBOOKS)
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(
    rb"[\s\x80-\xff]*<(!--|\?xml|(!doctype|html|head|body|title|meta|link|script|style|form|div|table|h1|p)[\s>/])",
    re.IGNORECASE,
)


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
    `notify` hears what a person should know before the rows run, such as that some are hidden.
    """
    source = Source(path, tuple(columns), notify, tuple(statuses))
    opened = _opened(source, encoding, sheet)
    if not (records := list(opened.records)):
        raise source.invalid("has no rows. It needs a header that names the columns, and a line for each row.")
    return _rows(source, replace(opened, records=records))


def read_values(source: Source, *, encoding: str | None = None, sheet: str | None = None) -> list[Any]:
    """The same rows for a program, which may want all their columns. Then JSON keeps its own types."""
    opened = _opened(source, encoding, sheet)
    if opened.json is not None and not source.columns:
        items = json_lines.items(source, opened.json)
        if not any(map(json_lines.is_result, items)):
            return [_redacted(source, item) for item in items]
    rows = _rows(source, opened)
    if not rows:
        source.note("gives no rows.")
    return [_redacted(source, row.values if source.columns else row.cells) for row in rows]


@dataclass(frozen=True, slots=True)
class _Opened:
    records: Iterable[Record]
    json: str | None = None
    """The text, if it is JSON."""
    marked: bool = False
    """A file that is marked as UTF-8 may be one that a program saved, with apostrophes against formulas."""


def _opened(source: Source, encoding: str | None, sheet: str | None) -> _Opened:
    raw, suffix = read_bytes(source.path, "rows file"), source.path.suffix.lower()
    if not raw and suffix not in json_lines.BY_LINE:
        raise source.invalid("has no rows: it is empty. Save or export it again.")
    if _MARKUP.match(raw[:4000].replace(b"\0", b"")):
        advice = "If it is a sign-in or error page, sign in and export again. Otherwise export CSV or .xlsx"
        raise source.invalid(f"holds HTML or XML, and not rows. {advice}.")
    if raw.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in raw:
        raise source.locked()
    if suffix in _OTHER_WORKBOOKS or raw.startswith(_OLD_OFFICE):
        raise source.invalid("is a kind of workbook that cannot be read. Save it as .xlsx, .ods or CSV UTF-8.")
    if suffix in _WORKBOOKS or raw.startswith(_ZIP):
        if encoding:
            raise source.invalid(f"is a workbook, which has no code page. Leave out {source.option('encoding')}.")
        from surefoot.row_files import workbook  # Only a workbook waits for calamine.

        return _Opened(workbook.records(source, raw, sheet))
    if sheet is not None:
        raise source.invalid(f"is not a workbook, so it has no sheets. Leave out {source.option('sheet')}.")
    content = text.read(source, raw, encoding)
    if suffix in _JSON or re.match(r'\s*(\[\s*)?\{\s*"', content):
        return _Opened(json_lines.records(source, content), json=content)
    return _Opened(delimited.records(source, content), marked=raw.startswith(codecs.BOM_UTF8))


def _rows(source: Source, opened: _Opened) -> list[Row]:
    records, is_json = list(opened.records), opened.json is not None
    if not is_json and (opened.marked or earlier_results.are_results(records)):
        records = [Record(each.line, [(unescaped(a), unescaped(b)) for a, b in each.cells]) for each in records]
    return [
        Row(number, each.line, _values(source, each, is_json), by_name(each.cells))
        for number, each in enumerate(earlier_results.to_run(source, records), 1)
    ]


def _redacted(source: Source, value: Any) -> Any:
    """The text was redacted too, but quotes and escapes may have hidden a secret there."""
    if isinstance(value, dict):
        return {source.redact(name): _redacted(source, each) for name, each in value.items()}
    if isinstance(value, list):
        return [_redacted(source, each) for each in value]
    return source.redact(value) if isinstance(value, str) else value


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
