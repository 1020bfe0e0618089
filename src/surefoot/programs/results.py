"""What came of a program."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.results import CheckResult, Event, Found, Receipt, StepResult, View
from surefoot.engine.values.writes import Request, Writes
from surefoot.plans import Report


@dataclass(frozen=True, slots=True)
class Problem:
    state: Literal["invalid", "error", "refused", "failed", "unknown", "stopped"]
    """`invalid` code never began, an `error` is the program's own, and a limit or a person has it `stopped`."""
    code: str
    message: str
    line: int | None = None
    source: str = ""
    """The text of that line."""
    step: StepResult | None = None


@dataclass(frozen=True, slots=True)
class Outcome:
    printed: str
    problem: Problem | None = None
    """Why it did not reach its end."""
    value: Any = None
    """Of its last line, if that is an expression."""
    done: int = 0
    """How many steps were done."""
    caught: tuple[Problem, ...] = ()
    """The steps that were not done, after which it went on."""
    requests: tuple[Request, ...] = ()
    """The writes that it caused, and the reads that failed."""
    events: tuple[Event, ...] = ()
    pending: tuple[str, ...] = ()
    text: str = ""
    """All of this as a model is told it."""
    report: Report | None = None
    """Of its dry run, its plan or its log of changes."""
    paused: bool = field(default=False, metadata={"internal": True})
    receipts: tuple[Receipt, ...] = field(default=(), metadata={"internal": True})
    writes: Writes = field(default=Writes(), metadata={"internal": True})
    checks: tuple[tuple[Tab, CheckResult], ...] = field(default=(), metadata={"internal": True})

    @property
    def ok(self) -> bool:
        return self.problem is None and (self.report is None or self.report.ok)


class Look(NamedTuple):
    seen: View | Found
    whole: bool
    """Whether it is to have the menus that the caller has seen."""


class Told(NamedTuple):
    """A reply of ours, such as an audit's."""

    text: str


@dataclass
class Log:
    """What a program has done since its caller last heard."""

    output: list[str | Look | Told] = field(default_factory=list)
    """What it printed and looked at."""
    notes: list[str] = field(default_factory=list)
    """Our own lines, such as for a saved file."""
    saved: list[str] = field(default_factory=list)
    """What became of its files."""
    checks: list[tuple[Tab, CheckResult]] = field(default_factory=list)
    """Those that have passed since the latest step."""
    lists: list[str] = field(default_factory=list)
    """For each that was read whole, how long it is and how that is known."""
    done: int = 0
    receipts: list[Receipt] = field(default_factory=list)
    caught: list[Problem] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    pending: tuple[str, ...] = ()
    acted_since_look: bool = False


class NotDone(Exception):
    """One of our functions did not do what it was asked. The program may catch only what is `refused` or `failed`."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


class Paused(Exception):
    """A function has done a part of its work, and does the rest when it is called again."""
