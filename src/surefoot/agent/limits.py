"""How much a run may use, and noticing that it is getting nowhere."""

import hashlib
import json
from dataclasses import asdict, dataclass

from surefoot.agent.results import Stop
from surefoot.assist.goal import without_refs
from surefoot.errors import InputError
from surefoot.models import ToolCall, Usage

_LONGEST_PATTERN = 8
_WARN_AT = 3


@dataclass(frozen=True)
class Limits:
    """Totals, which count on across a resume. They are checked before each request to the planner."""

    steps: int = 40
    seconds: float = 600
    """Time spent paused does not count."""
    tokens: int | None = None
    cost: float | None = None
    """In US dollars."""

    def __post_init__(self) -> None:
        for name, limit in asdict(self).items():
            if limit is not None and not limit > 0:
                raise InputError("bad_argument", f"The limit on {name} must be above 0, not {limit}.")

    def check(self, steps: int, seconds: float, usage: Usage) -> None:
        tokens = usage.input_tokens + usage.output_tokens
        for name, used in (("steps", steps), ("seconds", seconds), ("tokens", tokens), ("cost", usage.known_cost)):
            if (limit := getattr(self, name)) is not None and used >= limit:
                raise Stop("limit_reached", f"max_{name}", f"It reached --max-{name} {limit:g}.")

    def check_measurable(self, model: str, reply: Usage) -> None:
        """A limit that cannot be measured would let the run spend without end."""
        for name in ("tokens", "cost"):
            if getattr(self, name) is not None and getattr(reply, name) is None:
                message = (
                    f"Nothing is known of the {name} of {model}, so --max-{name} cannot be held. Use another limit."
                )
                raise Stop("limit_reached", f"unknown_{name}", message)


class Stalls:
    """The same calls with the same answers, over and over."""

    def __init__(self) -> None:
        self._seen: list[bytes] = []

    def note(self, call: ToolCall, answer: str) -> str:
        """Give a warning for the third round of a pattern, and stop the run at the fourth."""
        arguments = json.dumps(call.arguments, sort_keys=True).replace('"', ' " ')
        self._seen.append(hashlib.sha256(without_refs(f"{call.name} {arguments} {answer}").encode()).digest())
        if self._repeats(_WARN_AT + 1):
            raise Stop("needs_input", "stalled", "It kept making the same calls with the same results. Add a --note.")
        warning = "You are repeating the same calls with the same results. Try another way, or finish."
        return warning if self._repeats(_WARN_AT) else ""

    def forget(self) -> None:
        self._seen.clear()

    def _repeats(self, times: int) -> bool:
        seen = self._seen
        return any(seen[-size * times :] == seen[-size:] * times for size in range(1, _LONGEST_PATTERN + 1))
