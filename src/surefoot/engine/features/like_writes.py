"""When one write is like another, so that a person's "allow the rest like this" covers it."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from surefoot.engine.features.approval_requests import HeldWrite, Progress

_NUMBERED = re.compile(r"[\w.-]*\d[\w.-]*")
_NAMES_AN_OPERATION = re.compile(r"(^|\.)(query|operationName|sha256Hash|_?method|action|op)$")
"""Where one address takes every kind of write, one of these fields says which it is."""


@dataclass(frozen=True, slots=True)
class Shape:
    """A request, but for the record's number and the values that it sets."""

    method: str
    origin: str
    address: str
    fields: frozenset[tuple[str, str]]


def shape_of(write: HeldWrite, method: str) -> Shape:
    """`method` is the one that the site takes it for."""
    url = urlsplit(write.url)
    fields = frozenset(
        (re.sub(r"\d+", "*", name), value if _NAMES_AN_OPERATION.search(name) else "") for name, value in write.fields
    )
    address = _unnumbered(url.path + f"?{url.query}" * bool(url.query))
    return Shape(method, f"{url.scheme}://{url.netloc}", address, fields)


def step_of(write: HeldWrite) -> str:
    return _unnumbered(write.subject.step)


def _unnumbered(text: str) -> str:
    return _NUMBERED.sub("*", text)


@dataclass(eq=False)
class Permission:
    """A person's leave for the writes of one shape that one step sends."""

    number: int
    shape: Shape
    step: str
    job: Progress | None
    """It holds only in this job, or only outside any."""
    used: int = 0

    @property
    def text(self) -> str:
        return f"{self.shape.method} {self.shape.address}" + f" from {self.step}" * bool(self.step)
