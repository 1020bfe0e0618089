"""Records to a file under the output folder."""

import json
from pathlib import Path
from typing import Any

from surefoot.errors import InputError
from surefoot.render.spreadsheet import csv_text

_SUFFIXES = (".csv", ".jsonl", ".json")


def content_for(path: str, rows: Any) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError("bad_argument", f"save() writes {', '.join(_SUFFIXES)}. End the path with one of them.")
    if suffix == ".json":
        return _json(rows, indent=1) + "\n"
    if not isinstance(rows, list | tuple):
        raise InputError("bad_argument", f"A {suffix} file takes a list of rows, such as rows() gives.")
    if suffix == ".jsonl":
        return "".join(_json(row) + "\n" for row in rows)
    if not any(isinstance(row, dict) for row in rows):
        return csv_text(map(_cell, row if isinstance(row, list | tuple) else [row]) for row in rows)
    if not all(isinstance(row, dict) for row in rows):
        raise InputError("bad_argument", "Some rows are dictionaries and some are not. Make them all alike.")
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return csv_text([map(_cell, columns), *([_cell(row.get(column)) for column in columns] for row in rows)])


def _json(value: Any, indent: int | None = None) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, indent=indent, default=_plain, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError("bad_argument", f"That cannot be saved as JSON: {error}.") from None


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, set | frozenset) else str(value)


def _cell(value: Any) -> str:
    return "" if value is None else _json(value) if isinstance(value, dict | list | tuple) else str(value)
