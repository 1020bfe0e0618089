"""The flags that `program` and `replay` share for a job that is left alone."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cyclopts import Group, Parameter

from surefoot.cli.parameter_types import GivenPath, Switch

if TYPE_CHECKING:
    from surefoot.plans.oversight import Terms


@Parameter(name="*", group=Group("Plans"))
@dataclass(frozen=True, kw_only=True)
class TermFlags:
    dry_run: Switch = False
    """Write nothing to the site, and make a plan of what would change."""
    plan: GivenPath | None = None
    """With --dry-run, where the plan goes. Without, send only that plan's writes, each once."""
    changes: GivenPath | None = None
    """Add what is changed to this log, a .csv or .jsonl file."""

    def terms(self) -> "Terms":
        from surefoot.plans.oversight import Terms  # A shell command need not wait for the engine.

        return Terms(self.dry_run, self.plan, self.changes)


NO_TERM_FLAGS = TermFlags()
