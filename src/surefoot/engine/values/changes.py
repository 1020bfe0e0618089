"""What a job changes on a site, as a plan and the log of changes tell it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol
from urllib.parse import urlsplit

from surefoot.engine.values.writes import Fate

OLD_VALUE = "old value"
"""The log's column. An empty cell there is a value, and does not leave its field alone."""


@dataclass(frozen=True, slots=True)
class Change:
    record: str
    field: str
    old: str | None
    """None if the page did not show it."""
    new: str


@dataclass(frozen=True, slots=True)
class Outgoing:
    """A request, with no secret or token in it."""

    method: str
    url: str
    """Without its query, which is among the fields."""
    fields: tuple[tuple[str, str], ...]
    time: float
    """In seconds since 1970."""
    form: bool = False
    """Whether the browser sends it as a form or a link, and not a script."""

    @property
    def brief(self) -> str:
        return f"{self.method} {urlsplit(self.url).path[:200]}"


@dataclass(frozen=True, slots=True)
class JobWrite:
    """A write that is about to leave the browser, with what the steps before it had set."""

    record: str
    step: str
    page: str
    """Where its fields were set."""
    request: Outgoing
    changes: tuple[Change, ...] = ()
    cells: dict[str, str] = field(default_factory=dict)
    """What the record's row said, if a step was given one."""
    records: tuple[str, ...] = ()
    """If it is about several, each of them."""
    draft: bool = False
    """Whether the page sent it while a form was being filled in. The next write has its changes too."""
    doubtful: bool = False
    """Whether it is a GET that only looks like a deed."""


class Source(NamedTuple):
    """Where in a job a write came from."""

    write: str
    """Tells it from every other."""
    record: str
    """Is the same for the writes of one record."""
    row: int | None = None


class Ruling(NamedTuple):
    verdict: Literal["send", "spare", "stop"]
    """A write that is spared stays in the browser, and the job goes on."""
    reason: str = ""


class Result(NamedTuple):
    """What has become of a write so far."""

    fate: Fate | None
    """None if it has turned out to be no write of the job's, as a poll that only fell into a step."""
    untaken: bool = False
    """Whether the site is known to have taken none of it."""
    final: bool = True


@dataclass
class Unseen:
    """What one run of a job could not see, since its writes stayed in the browser."""

    checks: int = 0
    reads: int = 0
    records: dict[str, str] = field(default_factory=dict)
    """For a `Source.record`, how far its steps were seen."""
    requests: dict[str, None] = field(default_factory=dict)
    """Those that may have been writes, and that no step plainly caused."""
    sockets: bool = False
    unsent: dict[str, None] = field(default_factory=dict)
    """The records whose fields were set in a form that sent nothing."""
    stopped: bool = False
    """Whether it ended at a write that the overseer stopped."""

    def add(self, other: "Unseen") -> None:
        self.checks += other.checks
        self.reads += other.reads
        self.records |= other.records
        self.requests |= other.requests
        self.unsent |= other.unsent
        self.sockets |= other.sockets


class Overseer(Protocol):
    """Has the last word on a job's writes. It may be on another machine than the browser."""

    @property
    def mode(self) -> Literal["log", "dry run", "plan"]: ...

    async def rule(self, source: Source, write: JobWrite) -> Ruling:
        """Whatever must outlast a kill is on the disk when this returns."""

    async def hear(self, source: Source, result: Result) -> None: ...

    async def note(self, unseen: Unseen) -> None: ...
