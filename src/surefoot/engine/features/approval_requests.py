"""What a person is asked to allow: one write, or a whole plan."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.writes import Request

Choice = Literal["allow", "allow_rest", "skip", "deny"]


@dataclass(eq=False)
class Progress:
    """Where a program or a replay has got to."""

    tab: Tab | None = None
    code: str = ""
    """Empty for a recipe."""
    line: int | None = None
    """Or the number of a recipe's step."""
    values: Mapping[str, Any] = field(default_factory=dict)
    paused: bool = False
    waited: float = 0
    """Seconds, for a person."""

    def reach(self, tab: Tab, code: str, line: int | None, values: Mapping[str, Any] | None) -> None:
        self.tab, self.code, self.line, self.values = tab, code, line, values or {}


@dataclass(frozen=True, slots=True)
class Subject:
    """What a write comes from and is about, as far as that is known."""

    step: str = ""
    """Such as `click "Close"`."""
    record: str = ""
    after: str = ""
    """An earlier step that named a row, such as the one that opened its form."""


@dataclass(eq=False)
class HeldWrite:
    number: int
    tab: Tab
    method: str
    url: str
    fields: tuple[tuple[str, str], ...]
    asked: float
    """By the monotonic clock."""
    job: Progress | None
    subject: Subject = field(default_factory=Subject)
    told: bool = False
    """Whether the caller has heard where it is decided."""
    awaited: bool = False
    """Whether a job is waiting for it."""
    choice: asyncio.Future[Choice] = field(default_factory=asyncio.Future, repr=False)
    ended: asyncio.Future[None] = field(default_factory=asyncio.Future, repr=False)
    """Is set once it has been refused, or sent and answered."""

    @property
    def brief(self) -> str:
        return Request(self.method, self.url).brief


@dataclass(frozen=True, slots=True)
class Proposal:
    """What a plan would do to one record."""

    number: int
    record: str
    """Its name for a person, such as "#1042 Printer is offline"."""
    changes: tuple[tuple[str, str | None, str], ...]
    """Field, old value (None if unknown) and new value. There may be none."""
    writes: tuple[str, ...]
    """Such as "PATCH /items/7"."""
    unforeseen: str = ""
    """What the dry run could not see, if anything."""


@dataclass(eq=False)
class HeldPlan:
    number: int
    title: str
    proposals: tuple[Proposal, ...]
    notes: tuple[str, ...]
    asked: float
    """By the monotonic clock. It moves on while a person works on the plan."""
    choice: asyncio.Future[frozenset[int] | None] = field(default_factory=asyncio.Future, repr=False)
