"""What an audit or a comparison finds."""

from dataclasses import dataclass, field
from typing import Literal

from surefoot.engine.values.results import Control

Severity = Literal["critical", "serious", "moderate", "minor"]
SEVERITIES: tuple[Severity, ...] = ("critical", "serious", "moderate", "minor")


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    problem: str
    """What is wrong, alike for all that break the rule."""
    detail: str = ""
    """What is particular to this one, which may hold the page's words."""
    control: Control | None = None
    selector: str = ""
    """What its element is called in the site's own code, such as `div.banner`."""
    place: str = field(default="", metadata={"internal": True})
    """Where that is in the document, by which a later run knows it again."""
    new: bool = False
    """Whether the last run of the same audit lacked it."""


@dataclass(frozen=True, slots=True)
class Audit:
    findings: tuple[Finding, ...]
    """Worst first."""
    mended: tuple[Finding, ...] | None = None
    """Those of the last run that have gone. None on a first run."""
    figures: dict[str, float] = field(default_factory=dict)
    """For speed: milliseconds, but for CLS."""
    earlier_figures: dict[str, float] = field(default_factory=dict)
    causes: tuple[Finding, ...] = ()
    """One for each figure, be it good or bad."""
    pending: tuple[str, ...] = ()
    """For speed: the requests that the page was still waiting for when the figures were taken."""
