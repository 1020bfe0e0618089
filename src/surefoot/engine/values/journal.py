"""What a session has done, in order, for a recipe to be made of."""

from dataclasses import dataclass, field
from typing import Any, Literal

from surefoot.cdp.connection import Json
from surefoot.engine.values.mocks import Mock
from surefoot.engine.values.steps import Check, Step
from surefoot.engine.values.writes import Write


@dataclass(frozen=True, slots=True)
class Look:
    """How a tab shows its page."""

    size: str | None = None
    """As "1600x900", unless it follows someone's own window."""
    media: str = ""
    """Such as "dark print"."""
    emulate: tuple[str, ...] = ()
    """Such as "iphone-15" and "offline"."""
    mocks: tuple[Mock, ...] = ()
    mockings: int = 0
    """How often they were set. It tells a mock that was used up and set again from one that stayed."""


@dataclass(frozen=True, slots=True)
class Effect:
    """What came of a step that wrote."""

    writes: tuple[Write, ...]
    url: str
    """The tab's address afterwards."""
    said: tuple[str, ...] = ()
    """What the page then announced."""
    surprised: bool = False
    """Whether the step failed all the same, as when its write was refused."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A navigation, a step that was done, a check that passed, a read, or something that a recipe cannot keep."""

    kind: Literal["navigate", "step", "check", "read", "other"]
    tab: str
    url: str
    """The tab's address beforehand."""
    step: Step | None = None
    check: Check | None = None
    arguments: dict[str, Any] = field(default_factory=dict)
    result: Any = None
    target: Json | None = None
    """The fingerprint of the element that it was about."""
    destination: Json | None = None
    effect: Effect | None = None
    look: Look | None = None
