"""What a model's work comes to: an answer with its quotes, or the end of a goal."""

from dataclasses import dataclass
from typing import Any, Literal

from surefoot.engine.values.results import Receipt, View
from surefoot.models.usage import Usage

GoalStatus = Literal["done", "blocked", "escalate", "max_steps", "paused"]


@dataclass(frozen=True)
class Citation:
    path: str
    """The JSON Pointer of one value within the answer, which is "" for an answer in words."""
    quote: str
    """Found in the text, give or take spacing and the look of quotation marks."""
    judged: bool = False
    """The value is not in the quote as it stands, but is the model's reading of it: a yes, a label, an ISO date."""


@dataclass(frozen=True)
class Extraction:
    found: bool
    """False for "not on this page". Then `value` is None."""
    value: Any
    citations: tuple[Citation, ...]
    narrowed: bool
    """The reader saw only the passages that bear on the question, so a list may be short, and "not found" wrong."""
    usage: Usage


@dataclass(frozen=True)
class Pursuit:
    """How far a goal was taken."""

    status: GoalStatus
    reason: str
    """Why it ended there. Page text in it is quoted."""
    receipts: tuple[Receipt, ...]
    view: View
    usage: Usage
