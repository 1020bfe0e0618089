"""One piece of work that is recorded as a recipe, and what it must do to the application's data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bench.apps.changes import Change
from surefoot import Check, Step


@dataclass(frozen=True)
class Job:
    name: str
    start: str
    """The path that it begins at."""
    steps: Sequence[Step]
    proof: Check | None
    changes: Sequence[Change]
    """What the replay must change."""
    recorded: Mapping[str, str] = field(default_factory=dict)
    """The variables, with the values that the steps use."""
    replayed: Mapping[str, str] = field(default_factory=dict)
    """The values that the replay is given in their place."""
    signs_in: bool = False
    """Its own steps sign in. Any other begins signed in."""
    gone: str = ""
    """Why its steps no longer exist in the new release, if they do not."""
    held_back: bool = False
    """It had no part in the tuning of locating and healing."""
