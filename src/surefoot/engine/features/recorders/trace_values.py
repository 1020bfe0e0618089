"""What a trace holds. Calls change after they return, since a page goes on sending and throwing."""

import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from surefoot.engine.driver.network import ICON
from surefoot.engine.values.diagnostics import Logged, LoggedRequest
from surefoot.engine.values.redaction import enters_text
from surefoot.engine.values.results import Receipt, StepResult
from surefoot.engine.values.writes import LEFT_BEHIND
from surefoot.errors import SurefootError
from surefoot.policy.redaction import MASK

Tally = Counter[Literal["requests", "writes", "failed", "messages", "thrown", "wrong", "unfinished"]]
ShownCode = Callable[[Collection[str]], tuple[str, list[str]]]
"""Given what went into ordinary fields, a program's code without the rest that it may type, and those texts."""

_MOST_LISTED = 100


@dataclass(eq=False)
class Happening:
    """A request of the page's, or a message."""

    what: LoggedRequest | Logged
    at: float
    """By the monotonic clock."""
    call: "Call | None" = None
    part: "Part | None" = None
    """That call's latest step at the time."""

    @property
    def failed(self) -> bool:
        """Browsers ask for icons unbidden, and pages give up reads and beacons all the time."""
        if isinstance(self.what, Logged):
            return self.what.level == "uncaught"
        request = self.what.request
        if request.error in ("net::ERR_ABORTED", LEFT_BEHIND):
            return request.writes and self.what.type != "Ping"
        return request.failed and self.what.type != ICON

    @property
    def writes(self) -> bool:
        return isinstance(self.what, LoggedRequest) and self.what.request.writes

    @property
    def tally(self) -> Tally:
        if isinstance(self.what, Logged):
            return Tally({"messages": 1, "thrown": int(self.failed)})
        return Tally({"requests": 1, "writes": int(self.writes), "failed": int(self.failed)})


@dataclass(eq=False)
class Picture:
    """Of the viewport. Calls that saw the same share one."""

    jpeg: bytes | None = None
    why_not: str = ""
    first: "Work | None" = None


@dataclass(eq=False, kw_only=True)
class Work:
    name: str
    """A tool without its prefix, a call of the SDK, or a function of a program."""
    began: float = field(default_factory=time.monotonic)
    ended: float | None = None
    finished: bool = False
    """Work that was cancelled has ended, and has not finished."""
    value: Any = None
    """What it returned, or the error that it raised."""
    picture: Picture | None = None
    kept: bool = True
    """False once later work has taken its room."""

    @property
    def seconds(self) -> float:
        return 0 if self.ended is None else self.ended - self.began

    @property
    def typing(self) -> Iterator[StepResult]:
        steps = self.value.steps if isinstance(self.value, Receipt) else ()
        return (each for each in steps if enters_text(each.step))


@dataclass(eq=False, kw_only=True)
class Part(Work):
    """One step of a program, a recipe or a goal."""

    call: "Call"
    number: int = 0
    line: int | None = None
    problem: tuple[str, str] | None = None
    """The state and the message of a function that was not done."""


@dataclass(eq=False, kw_only=True)
class Call(Work):
    number: int
    arguments: dict[str, Any] = field(default_factory=dict)
    code: str = ""
    """Its program."""
    shown_code: ShownCode | None = None
    reply: str | None = None
    """None where the caller got only a value."""
    is_error: bool = False
    state: str = ""
    """The word for how it ended, where its value does not say."""
    stopped_at: int | None = None
    """The line at which its program failed or paused."""
    tab: str = ""
    url: str = ""
    parts: deque[Part] = field(default_factory=deque)
    parts_dropped: int = 0
    shown_typed: set[str] = field(default_factory=set)
    """What it typed into fields that show their text, and what it called its fields."""
    listed: list[Happening] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    """Of all its happenings, listed or not."""

    @property
    def went_wrong(self) -> bool:
        return self.is_error or isinstance(self.value, SurefootError) or not getattr(self.value, "ok", True)

    @property
    def troubled(self) -> bool:
        stopped = self.ended is not None and not self.finished
        return stopped or self.went_wrong or bool(self.tally["failed"] or self.tally["thrown"])

    def note_typing(self, work: Work) -> None:
        for result in work.typing:
            self.shown_typed.add(result.step.target or "")
            if is_shown(result):
                self.shown_typed.add(result.step.text or "")

    def make_room_for(self, new: Happening) -> bool:
        """Writes are among the last to be left out, and failures the very last."""

        def rank(each: Happening) -> tuple[bool, bool]:
            return each.failed, each.writes

        alike = [each for each in self.listed if type(each.what) is type(new.what)]
        if len(alike) < _MOST_LISTED:
            return True
        if not any(rank(new)):
            return False
        least = min(reversed(alike), key=rank)
        if rank(least) < rank(new):
            self.listed.remove(least)
            return True
        return False


@dataclass(eq=False)
class Trace:
    mask: Callable[[str], str]
    """Takes secrets out of a text, and the tokens out of its addresses."""
    calls: deque[Call] = field(default_factory=deque)
    total: int = 0
    """How many calls there have been. Like `tally` and `seconds`, it covers those that are no longer kept."""
    tally: Tally = field(default_factory=Tally)
    seconds: float = 0
    latest_problem: Call | None = None
    browser: str = ""
    title: str = ""
    date: datetime = field(default_factory=lambda: datetime.now(UTC))
    began: float = field(default_factory=time.monotonic)


def is_shown(result: StepResult) -> bool:
    """Whether what a step typed is known not to have been meant for a password, code or card field."""
    return result.control is not None and result.step.text != MASK
