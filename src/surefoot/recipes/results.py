"""What came of a replay."""

from dataclasses import dataclass, field
from typing import Any

from surefoot.engine.values.results import Control, State
from surefoot.engine.values.writes import Request, Writes
from surefoot.plans import Report
from surefoot.recipes.format import Recipe, Target
from surefoot.recipes.healing.heal import Healer
from surefoot.sdk import Tab


@dataclass(frozen=True, slots=True)
class Repair:
    step: int
    was: Target
    now: Target
    by: Healer


@dataclass(frozen=True, slots=True)
class Failure:
    step: int
    """Counting from 1."""
    state: State
    """`refused` sent nothing, so the run can be resumed. `unknown` may have taken effect."""
    code: str
    message: str
    candidates: tuple[Control, ...] = ()


@dataclass(frozen=True, slots=True)
class Difference:
    """An output, or a part of one such as `order.total`, that is not as it was recorded."""

    output: str
    recorded: Any
    now: Any


@dataclass(frozen=True, slots=True)
class Run:
    recipe: Recipe
    """With the repairs in it, once every step has passed."""
    done: int
    """How many steps, from the first, were done."""
    tab: Tab = field(repr=False)
    """The tab that it ended in."""
    outputs: dict[str, Any]
    failure: Failure | None
    repairs: tuple[Repair, ...]
    differences: tuple[Difference, ...]
    requests: tuple[Request, ...]
    """The writes that it caused, and the reads that failed."""
    seconds: float
    writes: Writes = field(default=Writes(), metadata={"internal": True})
    skipped: tuple[int, ...] = ()
    """The steps that were passed over: optional, empty, or a sign-in that was not needed."""
    notes: tuple[str, ...] = field(default=(), metadata={"internal": True})

    report: Report | None = None
    """Of its dry run, its plan or its log of changes."""

    @property
    def fault(self) -> str:
        return f"Step {self.failure.step}: {self.failure.message}" if self.failure else ""

    @property
    def paused(self) -> bool:
        """Whether it stopped between two steps only because its caller's time was up."""
        return self.failure is not None and self.failure.code == "paused"

    @property
    def ok(self) -> bool:
        return self.failure is None and not self.differences and (self.report is None or self.report.ok)
