"""What a read gives back."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True, slots=True)
class Table:
    """A table with its spans resolved: a cell that spans is repeated, and every row is as wide as `columns`."""

    name: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Citation:
    """Where one typed value came from."""

    path: tuple[str | int, ...]
    ref: str
    raw: str


@dataclass(frozen=True, slots=True)
class Reading:
    """One read. Only `text` is held to the budget: `links`, `tables`, `data` and `citations` are complete."""

    title: str
    url: str
    text: str
    cursor: str | None = None
    """Pass it to the same read to go on. None at the end."""
    remaining: int = 0
    """How many `unit`s come after `text`."""
    unit: str = "characters"
    notes: tuple[str, ...] = ()
    """What else was left out, and how to get it. These are our words, and hold nothing from the page."""
    links: tuple[Link, ...] = ()
    tables: tuple[Table, ...] = ()
    data: Any = None
    """The value that `fields` describes."""
    citations: tuple[Citation, ...] = ()
