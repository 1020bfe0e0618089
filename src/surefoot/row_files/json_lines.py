"""JSON objects, one after another or in one array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from surefoot.row_files.earlier_results import OWN_COLUMNS
from surefoot.row_files.records import Record, Source, by_name
from surefoot.storage import syntax_hint, too_deep

_NEXT = re.compile(r"[^\s\ufeff]")
_TOO_DEEP = "is nested too deeply. A row is one flat object."
BY_LINE = (".jsonl", ".ndjson")
_RESULT = {"version", "row", "status", "error", "inputs", "outputs"}


def records(source: Source, text: str) -> Iterator[Record]:
    # Numbers stay as they were written: 1.50 is not 1.5 to a form. Objects come as tuples, to keep repeated keys.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=tuple)
    for line, value in _values(source, text, decoder):
        try:
            found = [_record(source, line, each) for each in (value if isinstance(value, list) else [value])]
        except RecursionError as error:
            raise source.invalid(f"on line {line} {_TOO_DEEP}") from error
        yield from found


def items(source: Source, text: str) -> list[Any]:
    """The items with JSON's own types, whatever they are."""
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    values = [value for _, value in _values(source, text, decoder)]
    if too_deep(values):
        raise source.invalid(_TOO_DEEP)
    if len(values) != 1:
        return values
    (value,) = values
    by_line = source.path.suffix.lower() in BY_LINE
    if isinstance(value, list) and (not by_line or all(isinstance(each, dict) for each in value)):
        return value
    if not by_line:
        raise source.invalid("is not a list. For a download, use json.loads(read(…)).")
    return values


def is_result(item: object) -> bool:
    return isinstance(item, dict) and item.keys() >= _RESULT


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return plain if len(plain := dict(pairs)) == len(pairs) else by_name(pairs)


def _values(source: Source, text: str, decoder: json.JSONDecoder) -> Iterator[tuple[int, Any]]:
    """Each with the line where it starts."""
    at, line = 0, 1
    while following := _NEXT.search(text, at):
        start = following.start()
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise source.invalid(
                f"on line {error.lineno} is not valid JSON: {error.msg}.{syntax_hint(text)}"
            ) from error
        except RecursionError as error:
            raise source.invalid(f"on line {line} {_TOO_DEEP}") from error
        yield line, value
        line += text.count("\n", start, at)


def _record(source: Source, line: int, pairs: object) -> Record:
    if not isinstance(pairs, tuple):
        raise source.invalid(f'on line {line} holds something other than an object such as {{"name": "Ada"}}.')
    return Record(line, [(name, _text(value)) for name, value in _flat_result(dict(pairs)) or pairs])


def _flat_result(record: dict[str, Any]) -> list[tuple[str, object]]:
    """A line of a results file, with the columns that it has as CSV. Nothing for any other object."""
    if not (record.keys() >= _RESULT and all(isinstance(record[group], tuple) for group in ("inputs", "outputs"))):
        return []
    cells = {name: record[name] for name in OWN_COLUMNS}
    for group in ("input", "output"):
        for name, value in record[f"{group}s"]:
            while name in cells:
                name = f"{group} {name}"
            cells[name] = value
    return list(cells.items())


def _text(value: object) -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    return json.dumps(dict(value) if isinstance(value, tuple) else value, ensure_ascii=False)
