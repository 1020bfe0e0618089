"""What a tab logged, requested and downloaded."""

from dataclasses import dataclass
from typing import Literal

from surefoot.engine.values.writes import Request
from surefoot.storage import Artifact


@dataclass(frozen=True, slots=True)
class Logged:
    level: str
    """The console's, or `uncaught`. `loaded` and `updated` mark a new page and a hot update."""
    text: str
    source: str
    """The first place in its stack that is the site's own code."""
    stack: tuple["Place", ...] = ()
    from_library: bool = False


@dataclass(frozen=True, slots=True)
class Place:
    """A line of code. Lines and columns count from 0."""

    url: str
    line: int
    column: int
    function: str = ""
    library: bool = False
    compiled: bool = False
    """The name is the author's file's, and the line is not."""

    def __str__(self) -> str:
        return f"{self.url}:{'?' if self.compiled else self.line + 1}"


@dataclass(frozen=True, slots=True)
class RequestDetails:
    """With its credentials masked."""

    logged: "LoggedRequest"
    sent_headers: dict[str, str]
    sent_body: str
    received_headers: dict[str, str]
    messages: tuple[tuple[bool, str], ...]
    """A socket's latest, each after whether the page sent it."""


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
