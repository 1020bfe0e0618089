"""What became of a row. It has `failed` only if it is safe to run again, and is `uncertain` if the site may have it."""

from dataclasses import dataclass
from typing import Any, Self

from surefoot.engine.values.results import Notices
from surefoot.engine.values.writes import Request, Writes
from surefoot.programs.report import problem_text
from surefoot.programs.unattended import ProgramRun
from surefoot.recipes.format import Act, Expect
from surefoot.recipes.results import Run
from surefoot.rows.ledger import Outcome

_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class Ending:
    """How a row's job ended, before its writes are looked at."""

    outputs: dict[str, Any]
    error: str = ""
    unknown: bool = False
    checked: bool = False
    """Whether a check came last."""
    code: str = ""

    @classmethod
    def of_replay(cls, run: Run) -> Self:
        if failure := run.failure:
            return cls(
                run.outputs, f"Step {failure.step}: {failure.message}", failure.state == "unknown", code=failure.code
            )
        taken = (step for number, step in enumerate(run.recipe.steps, 1) if number not in run.skipped)
        last = [step for step in taken if isinstance(step, Act | Expect)][-1:]
        return cls(run.outputs, checked=any(isinstance(step, Expect) for step in last))

    @classmethod
    def of_program(cls, run: ProgramRun) -> Self:
        if problem := run.failure:
            return cls(run.outputs, problem_text(problem), problem.state == "unknown", code=problem.code)
        return cls(run.outputs, checked=bool(run.outcome.checks))


def fault_of(ending: Ending, writes: Writes, notices: Notices, *, sent_nothing: bool) -> str:
    """Why the row is not done, if it is not. Its steps being done is not enough: the site must have accepted it."""
    fault = ending.error or _unaccepted(writes, checked=ending.checked)
    if not fault and sent_nothing and not (ending.checked or ending.outputs):
        fault = "The last press sent nothing to the site. If that is right, end the job with a check."
    quoted = any(each[:40] in fault for each in (*notices.errors, *notices.alerts))
    return fault and fault + notices.complaint * (not quoted)


def _unaccepted(writes: Writes, *, checked: bool) -> str:
    latest = {(each.request.method, each.request.url): each for each in writes.meant}
    for write in reversed(latest.values()):
        if write.fate == "mocked":
            return f"Only a mock answered {write.request.brief}. Take the mock out of the job."
        if write.fate in ("refused", "not_sent"):
            return f"The site did not accept {_told(write.request)}."
        # A page that leaves before the answer is believed if a check has found the outcome.
        if write.fate != "accepted" and (write.pending or not checked):
            return f"{'There is no answer yet to' if checked else 'No check follows'} {_told(write.request)}."
    return ""


def not_done(ending: Ending, error: str, writes: Writes) -> Outcome:
    own = [each.request for each in writes.maybe_taken if each.own]
    if taken := own or [*(each.request for each in writes.maybe_taken), *writes.carried]:
        named = ", ".join(list(dict.fromkeys(map(_told, taken)))[-_MOST_NAMED:])
        flags = "" if own else " If that changes nothing, pass it as --reads or --background."
        return Outcome("uncertain", ending.outputs, f"{error} The site may have taken {named}.{flags}")
    if writes.socket_messages:
        return Outcome("uncertain", ending.outputs, f"{error} The site may have taken what was sent on a socket.")
    return Outcome("uncertain" if ending.unknown else "failed", ending.outputs, error)


def _told(request: Request) -> str:
    return f"{request.brief} ({request.status or 'no answer'})"
