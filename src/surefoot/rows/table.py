"""Read CSV and JSON Lines as spreadsheets and people save them.

Every row leads to writes on somebody's site, so what is in doubt stops the run before it starts. Values stay text:
"007" keeps its zeros, and a date is typed as it was written.
"""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from surefoot.errors import InputError
from surefoot.storage import read_text

_DELIMITERS = ",;\t|"
_HEADER_SEARCH = 30
"""How many lines of titles and notes may stand above the header."""
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
"""How exports stop Excel from dropping leading zeros."""
_NO_BREAK = re.compile("[\xa0\u2007\u202f]")
"""A sheet shows these as spaces. A site that is sent one does not find the name or read the number."""
_MISDECODED = re.compile("[\xa1-\xff\u0152-\u0192\u2018-\u203a]{5}")
"""No Western text has such a run. Cyrillic, Greek or Japanese read as Western does."""
_UNIT = re.compile(r"[$€£¥%]|[(\[][^\d()\[\]]{1,12}[)\]]")
_TOTAL = re.compile(r"(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt|合计|合計):?", re.IGNORECASE)
_SPACE = re.compile(r"[\s\ufeff]*")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """Its place among the rows, from 1."""
    line: int
    """Where it starts in the file."""
    values: dict[str, str]
    """The columns that were asked for, by the names that they were asked for by."""
    cells: dict[str, str]
    """All its columns, by the file's own names."""


def read_rows(path: Path, columns: Sequence[str], *, encoding: str | None = None) -> list[Row]:
    """Every row of a file that has all of `columns`.

    Names match whatever their case, spaces and punctuation. `encoding` is for code pages that cannot be told apart.
    """
    if path.suffix.lower() in _WORKBOOKS:
        raise _invalid(path, "is a workbook. Save the sheet as CSV UTF-8.")
    text = _text(path, encoding)
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\[?\s*\{\s*"', text)
    records = _json_records(path, text) if is_json else _csv_records(path, text, columns)
    rows: list[Row] = []
    for line, cells in records:
        values = {}
        for name in columns:
            found = [value for header, value in cells if header == name]
            found = found or [value for header, value in cells if _key(header) == _key(name)]
            if len(found) > 1:
                raise _invalid(path, f'has {len(found)} columns named "{name}". Rename or remove all but one.')
            if found:
                values[name] = found[0]
        if missing := [name for name in columns if name not in values]:
            where = f" on line {line}" if is_json else ""
            has = _listed([header for header, _ in cells if header][:20]) or "none"
            message = f"The rows file {path} has no column {_listed(missing)}{where}. Its columns are: {has}."
            raise InputError("column_missing", message, path=str(path), missing=missing)
        rows.append(Row(len(rows) + 1, line, values, {header: value for header, value in cells if header}))
    if not rows:
        raise _invalid(path, "has no rows. It needs a header that names the columns, and a line for each row.")
    if not is_json and len(rows) > 1:
        _refuse_annotations(path, rows)
    return rows


def _refuse_annotations(path: Path, rows: list[Row]) -> None:
    """Sheets often have units under the header and a sum at the end. Neither must be typed into a form."""
    first, (label, *figures) = (list(filter(None, row.cells.values())) or [""] for row in (rows[0], rows[-1]))
    if all(map(_UNIT.fullmatch, first)):
        raise _invalid(path, f"on line {rows[0].line} seems to give units and not a row. Remove the line.")
    if _TOTAL.fullmatch(label) and not any(re.search(r"[^\W\d]{4}", figure) for figure in figures):
        raise _invalid(path, f"on line {rows[-1].line} seems to give a total and not a row. Remove the line.")


def _text(path: Path, encoding: str | None) -> str:
    if encoding:
        try:
            return path.read_text(encoding).removeprefix("\ufeff")
        except (OSError, LookupError, UnicodeError) as error:
            raise _invalid(path, f"cannot be read as {encoding}: {error}.") from error
    text = read_text(path, "rows file")
    if (run := _MISDECODED.search(text)) and run[0].encode("cp1252", errors="replace") in path.read_bytes():
        raise _invalid(
            path, "is in a code page that cannot be told from others. Save it as CSV UTF-8, or pass --encoding."
        )
    return text


def _csv_records(path: Path, text: str, wanted: Sequence[str]) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    delimiter, header_line, header = _find_header(text, wanted)
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines[header_line:], delimiter=delimiter, skipinitialspace=True, strict=True)
    named = max((index + 1 for index, name in enumerate(header) if name), default=0)
    needed = max((index + 1 for index, name in enumerate(header) if _key(name) in map(_key, wanted)), default=0)
    line = header_line + 1
    try:
        for raw in reader:
            cells = [_tidy(cell) for cell in raw]
            # Files that were joined end to end repeat their header.
            if any(cells) and cells[:named] != header[:named]:
                if any(cells[named:]):
                    cause = (
                        f'has more values than the header has names. Put quotes around a value that holds "{delimiter}"'
                    )
                    raise _invalid(path, f"on line {line} {cause}.")
                if len(cells) < needed:
                    cause = f'ends before the column "{header[needed - 1]}". Complete the line, or remove it'
                    raise _invalid(path, f"on line {line} {cause}.")
                yield line, list(zip(header, cells + [""] * named, strict=False))
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        cause = 'Check its quotes: a quote inside a quoted value is written twice ("")'
        raise _invalid(path, f"on line {line} is not valid CSV ({error}). {cause}.") from error


def _find_header(text: str, wanted: Sequence[str]) -> tuple[str, int, list[str]]:
    """The delimiter, last line and names of the header: the first row that names the most of the wanted columns."""
    declared = _DECLARED_DELIMITER.match(text)
    keys = set(map(_key, wanted))
    candidates = []
    for delimiter in declared[1] if declared else _DELIMITERS:
        # The reader refuses a value beyond its size limit, which an unclosed quote would otherwise reach.
        reader = csv.reader(io.StringIO(text[: csv.field_size_limit()]), delimiter=delimiter, skipinitialspace=True)
        for row in islice(filter(any, reader), bool(declared), _HEADER_SEARCH):
            names = [_tidy(cell) for cell in row]
            score = len(keys & set(map(_key, names))), sum(map(bool, names)), -reader.line_num
            candidates.append((score, delimiter, reader.line_num, names))
    return max(candidates, key=lambda each: each[0])[1:] if candidates else (",", 0, [])


def _json_records(path: Path, text: str) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    """One object after another, on a line each or not, or one array of them."""
    # Numbers stay as they were written: 1.50 is not 1.5 to a form. Objects come as tuples, to keep repeated keys.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=tuple)
    at, line = 0, 1
    while (start := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise _invalid(path, f"on line {error.lineno} is not valid JSON: {error.msg}.") from error
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, tuple):
                raise _invalid(path, f'on line {line} holds something other than an object such as {{"name": "Ada"}}.')
            yield line, [(name, _json_text(each)) for name, each in record]
        line += text.count("\n", start, at)


def _json_text(value: object) -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    return json.dumps(dict(value) if isinstance(value, tuple) else value, ensure_ascii=False)


def _tidy(cell: str) -> str:
    cell = _NO_BREAK.sub(" ", cell.lstrip("\ufeff")).strip()
    kept = _KEPT_AS_TEXT.fullmatch(cell)
    return kept[1] if kept else cell


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _listed(names: list[str]) -> str:
    return ", ".join(f'"{name[:40]}"' for name in names)


def _invalid(path: Path, cause: str) -> InputError:
    return InputError("rows_invalid", f"The rows file {path} {cause}", path=str(path))
