"""What the readers of rows files have in common."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from surefoot.engine.values.names import key
from surefoot.errors import InputError

T = TypeVar("T")

_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
"""How exports stop Excel from dropping leading zeros."""
_NO_BREAK = re.compile("[\xa0\u2007\u202f]")
"""A sheet shows these as spaces. A site that is sent one does not find the name or read the number."""


@dataclass(frozen=True, slots=True)
class Source:
    """A rows file, and what is asked of it."""

    path: Path
    columns: tuple[str, ...]
    """With none, all are wanted."""
    notify: Callable[[str], None]
    statuses: tuple[str, ...] = ()
    """Of the rows that are wanted from a results file."""
    in_program: bool = False
    """Whether `rows()` asks, and not the command line."""
    redact: Callable[[str], str] = str

    def option(self, name: str, value: str = "") -> str:
        """As the caller would write it."""
        if self.in_program:
            return f'{name}="{value}"' if value else f"{name}="
        return f"--{name} {value}".rstrip()

    def invalid(self, cause: str) -> InputError:
        return InputError("rows_invalid", f"The rows file {self.path} {cause}", path=str(self.path))

    def locked(self) -> InputError:
        return self.invalid("has a password. Save a copy without one.")

    def note(self, fact: str) -> None:
        self.notify(f"The rows file {self.path} {fact}")

    @property
    def keys(self) -> set[str]:
        return set(map(key, self.columns))


@dataclass(frozen=True, slots=True)
class Line:
    """A line of a CSV file or a row of a sheet, before it is known to be a header, a record or a remark."""

    number: int
    cells: list[str]
    doubts: dict[int, str] = field(default_factory=dict)
    """For each place whose cell must not be typed, why, and how to mend it."""


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    cells: list[tuple[str, str]]
    """Names and values. A name may come twice."""


def tidy(cell: str) -> str:
    cell = _NO_BREAK.sub(" ", cell.lstrip("\ufeff")).strip()
    kept = _KEPT_AS_TEXT.fullmatch(cell)
    return kept[1] if kept else cell


def by_name(cells: Iterable[tuple[str, T]]) -> dict[str, T]:
    """A column whose name is taken or missing is called by its place too, as in a page's table: "Won 3"."""
    cells, named = list(cells), dict[str, T]()
    own = {name for name, _ in cells}
    for place, (name, value) in enumerate(cells, 1):
        if not name or name in named:
            name = f"{name or 'column'} {place}"
            while name in own or name in named:
                name = f"{name} {place}"
        named[name] = value
    return named


def listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name[:40]}"' for name in names)
