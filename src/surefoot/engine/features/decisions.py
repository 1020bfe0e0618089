"""What became of each thing that a person was asked to allow, for the watch page and the trace."""

import time
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.approval_requests import Subject
from surefoot.engine.features.recorders import Recorders
from surefoot.engine.values.redaction import scrub

Verdict = Literal["allowed", "skipped", "denied", "unanswered", "dropped"]
"""What is `dropped` needed no answer any more, as when its tab closed."""

_KEPT = 1000


@dataclass(frozen=True, slots=True)
class Decision:
    number: int
    time: float
    """Since the epoch."""
    verdict: Verdict
    what: str
    """Such as "POST /orders"."""
    why: str
    """Says who decided, such as "a person refused it"."""
    subject: Subject

    @property
    def text(self) -> str:
        record = f" ({self.subject.record})" * bool(self.subject.record)
        return f"{self.what}{record}: {self.why}."


class Decisions:
    def __init__(self, browser: Browser) -> None:
        self.latest: deque[Decision] = deque(maxlen=_KEPT)
        self.counts = Counter[Verdict]()
        self.listeners: list[Callable[[Decision], None]] = []
        self._browser = browser

    def add(self, verdict: Verdict, what: str, why: str, subject: Subject, *, traced: bool = True) -> None:
        self.counts[verdict] += 1
        what, subject = scrub((what, subject), self._browser.secrets.redact)
        self.latest.append(decision := Decision(self.counts.total(), time.time(), verdict, what, why, subject))
        if traced and (tracer := self._browser.feature(Recorders).tracer):
            with tracer.call("decision", {}) as card:
                card.reply = f"{verdict.capitalize()}: {decision.text}"
                card.state = "done" if verdict == "allowed" else verdict
        for listener in self.listeners:
            listener(decision)
