"""What a run reports, on its way and at its end."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from surefoot.engine.values.steps import Check
from surefoot.engine.values.writes import Request
from surefoot.models import Usage

Status = Literal["succeeded", "failed", "needs_input", "cancelled", "limit_reached"]


@dataclass(frozen=True)
class Evidence:
    """An exact check that passed."""

    id: str
    check: Check
    url: str
    new: bool
    """Whether it is known not to have held before the last write."""


@dataclass(frozen=True)
class Partial:
    """Data whose every value stood on the page at `url`."""

    data: Any
    url: str


@dataclass(frozen=True)
class Progress:
    """A call that has been answered, or with no `tool`, a reply of the planner."""

    step: int
    usage: Usage
    tool: str | None = None
    arguments: dict[str, Any] | None = None
    text: str = ""
    is_error: bool = False


@dataclass(frozen=True)
class Ending:
    status: Status
    code: str
    """Why, for programs."""
    message: str
    output: Any = None
    evidence: tuple[Evidence, ...] = ()


CANCELLED = Ending("cancelled", "cancelled", "It was cancelled.")


def unknown_write(what: str) -> Ending:
    advice = "See at the site whether it took effect, then resume with --reconcile done or --reconcile not-done."
    return Ending("needs_input", "unknown_write", f"The outcome of a write is unknown: {what}. {advice}")


class Stop(Exception):
    """Ends the run from wherever it is."""

    def __init__(self, ending: Ending) -> None:
        super().__init__(ending.message)
        self.ending = ending


@dataclass(frozen=True, kw_only=True)
class Result(Ending):
    partial: tuple[Partial, ...]
    writes: tuple[Request, ...]
    """The write requests that the run caused."""
    steps: int
    usage: Usage
    checkpoint: Path | None
    """What to resume from."""
    recipe: Path | None

    @property
    def ok(self) -> bool:
        return self.status == "succeeded"

    def as_json(self) -> dict[str, Any]:
        return {
            "version": 1,
            "status": self.status,
            "code": self.code,
            "message": self.message,
            "output": self.output,
            "evidence": [each.check.model_dump(exclude_none=True) | {"url": each.url} for each in self.evidence],
            "partial": [asdict(each) for each in self.partial],
            "writes": [asdict(each) for each in self.writes],
            "steps": self.steps,
            "usage": self.usage.as_json(),
            "checkpoint": self.checkpoint and str(self.checkpoint),
            "recipe": self.recipe and str(self.recipe),
        }
