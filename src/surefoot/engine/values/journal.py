"""What a session has done, in order, for a recipe to be made of."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any, Literal

from surefoot.cdp.connection import Json
from surefoot.engine.values.steps import Check, Step

_KEPT = 1000


@dataclass(frozen=True, slots=True)
class Entry:
    """A navigation, a step that was done, a check that passed, or a read."""

    kind: Literal["navigate", "step", "check", "read"]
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


def new_journal() -> deque[Entry]:
    return deque(maxlen=_KEPT)
