"""What kind of file stands where we are about to write. Only a file of the same kind is replaced."""

import json
from pathlib import Path
from typing import Literal

from surefoot.errors import InputError
from surefoot.storage import read_text

Kind = Literal["a PDF", "a trace", "a performance trace", "a recipe", "a saved state", "a program", "a test", "data"]

OWN_FORMATS: tuple[Kind, ...] = ("a trace", "a recipe", "a saved state")
"""These are known by what they hold. A file of any other kind is replaced only if it has our mark."""

_HEAD = 2000
_MARKS: dict[bytes, Kind] = {b" Surefoot trace</title>": "a trace", b'"traceEvents"': "a performance trace"}
_KEYS: dict[Kind, set[str]] = {"a recipe": {"version", "steps"}, "a saved state": {"cookies", "origins"}}
_ENDINGS: dict[str, Kind] = {
    ".spec.ts": "a test", "_test.py": "a test", ".py": "a program", ".csv": "data", ".json": "data", ".jsonl": "data",
}  # fmt: skip


def kind_of(path: Path) -> Kind | None:
    """By what it holds, and else by its name."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if head.startswith(b"%PDF-"):
        return "a PDF"
    if kind := next((kind for mark, kind in _MARKS.items() if mark in head), None):
        return kind
    keys = _keys_in(path) if b"{" in head else set()
    by_keys = (kind for kind, needed in _KEYS.items() if needed <= keys)
    by_name = (kind for ending, kind in _ENDINGS.items() if path.name.lower().endswith(ending))
    return next(by_keys, None) or next(by_name, None)


def _keys_in(path: Path) -> set[str]:
    try:
        held = json.loads(read_text(path, "file"))
    except (InputError, ValueError, RecursionError):
        return set()
    return set(held) if isinstance(held, dict) else set()
