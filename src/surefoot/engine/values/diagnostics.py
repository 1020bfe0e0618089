"""What a tab logged, requested and downloaded."""

from dataclasses import dataclass
from typing import Literal

from surefoot.engine.values.writes import Request
from surefoot.storage import Artifact


@dataclass(frozen=True, slots=True)
class Logged:
    level: str
    text: str
    source: str


@dataclass(frozen=True, slots=True)
class LoggedRequest:
    number: int
    request: Request
    type: str
    size: int
    began: float
    """By the monotonic clock."""
    seconds: float | None
    """None until it has ended."""


@dataclass
class Download:
    name: str
    url: str
    state: Literal["running", "saved", "failed"] = "running"
    file: Artifact | None = None
