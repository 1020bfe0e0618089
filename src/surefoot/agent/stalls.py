"""Noticing that a run is getting nowhere."""

import hashlib
import json

from surefoot.agent.results import Ending, Stop
from surefoot.models import ToolCall
from surefoot.render.lines import without_refs

_LONGEST_PATTERN = 8
_WARN_AT = 3


class Stalls:
    """The same calls with the same answers, over and over."""

    def __init__(self) -> None:
        self._seen: list[bytes] = []

    def note(self, call: ToolCall, answer: str) -> str:
        """Give a warning for the third round of a pattern, and stop the run at the fourth."""
        arguments = json.dumps(call.arguments, sort_keys=True).replace('"', ' " ')
        self._seen.append(hashlib.sha256(without_refs(f"{call.name} {arguments} {answer}").encode()).digest())
        if self._repeats(_WARN_AT + 1):
            message = "It kept making the same calls with the same results. Add a --note."
            raise Stop(Ending("needs_input", "stalled", message))
        warning = "You are repeating the same calls with the same results. Try another way, or finish."
        return warning if self._repeats(_WARN_AT) else ""

    def forget(self) -> None:
        self._seen.clear()

    def _repeats(self, times: int) -> bool:
        seen = self._seen
        return any(seen[-size * times :] == seen[-size:] * times for size in range(1, _LONGEST_PATTERN + 1))
