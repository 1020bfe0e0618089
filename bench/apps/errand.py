"""What an errand is, and how it is judged."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from bench.apps.application import Instance
from bench.apps.changes import Change

_NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?")


@dataclass(frozen=True, kw_only=True)
class Errand:
    name: str
    words: str
    """The errand as a user would put it."""
    solve: Callable[[Instance], object]
    """Does it through the API or the database, and returns the answer to a question. Only the self-check calls it."""
    changes: Sequence[Change] = ()
    answer: int | Decimal | None = None
    """The number that a question asks for."""
    series: int = 1
    """Later series are held back, so that they are fresh when a product has been mended for the first."""


@dataclass(frozen=True)
class Verdict:
    missing: Sequence[str]
    wrong_writes: Sequence[str]

    @property
    def passed(self) -> bool:
        return not self.missing and not self.wrong_writes

    def __str__(self) -> str:
        head = f"{'passed' if self.passed else 'failed'}, wrong writes: {len(self.wrong_writes)}"
        missing = (f"  missing: {each}" for each in self.missing)
        return "\n".join([head, *missing, *(f"  wrong write: {each}" for each in self.wrong_writes)])


def judge(errand: Errand, changes: Sequence[Change], answer: str | None) -> Verdict:
    """Each change that was asked for excuses one that was made, so a second copy of a right write is wrong."""
    made, missing = list(changes), []
    for wanted in errand.changes:
        if found := next(filter(wanted.allows, made), None):
            made.remove(found)
        else:
            missing.append(str(wanted))
    if errand.answer is not None and _numbers(answer or "") != [errand.answer]:
        missing.append(f"the answer {errand.answer} (given: {answer!r})")
    return Verdict(missing, list(map(str, made)))


def _numbers(answer: str) -> list[Decimal]:
    return [Decimal(each.replace(",", "")) for each in _NUMBER.findall(answer.rpartition("ANSWER:")[2])]
