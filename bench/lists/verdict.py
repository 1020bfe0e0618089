"""What a program's run comes to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bench.apps.changes import Record
from bench.lists import judge
from bench.lists.case import LAST_LINE
from bench.lists.session import Run

AGREES, RAISED, WRONG, NOT_REACHED = "agrees", "raised", "WRONG", "not reached"
_SHOWN = 5
_WIDTH = 400


@dataclass(frozen=True)
class Verdict:
    word: str
    reasons: Sequence[str] = ()

    def __str__(self) -> str:
        lines = [self.word, *(reason[:_WIDTH] for reason in self.reasons[:_SHOWN])]
        if len(self.reasons) > _SHOWN:
            lines.append(f"and {len(self.reasons) - _SHOWN:,} more")
        return "\n  ".join(lines)


def verdict_on(program: str, run: Run, records: Sequence[Record], *, has_header: bool) -> Verdict:
    lines = program.splitlines()
    if run.saved is None:
        message = run.replies[-1].partition("\n")[0]
        stopped = re.match(r"Line (\d+) ", message)
        return Verdict(NOT_REACHED if stopped and int(stopped[1]) < len(lines) else RAISED, [message])
    found = judge.differences(run.saved, records, has_header=has_header, whole=lines[-1] == LAST_LINE)
    return Verdict(WRONG if found else AGREES, found)


def show_run(run: Run) -> None:
    print(*run.replies, *(run.saved or [])[:3], sep="\n", end="\n\n", flush=True)
