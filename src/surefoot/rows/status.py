"""What became of a row. It has `failed` only if it is safe to run again, and is `uncertain` if the site may have it."""

from typing import Any

from surefoot.engine.values.results import Notices
from surefoot.engine.values.writes import Request, Writes
from surefoot.programs.report import problem_text
from surefoot.programs.saved import ProgramRun
from surefoot.recipes.format import Act, Expect
from surefoot.recipes.results import Run
from surefoot.recipes.write_watch import complaint_in
from surefoot.rows.ledger import Outcome


def status_of_replay(run: Run, notices: Notices) -> Outcome:
    if failure := run.failure:
        return not_done(f"Step {failure.step}: {failure.message}", run.outputs, run.writes, failure.state == "unknown")
    taken = (step for number, step in enumerate(run.recipe.steps, 1) if number not in run.skipped)
    last = [step for step in taken if isinstance(step, Act | Expect)][-1:]
    return _ended(run.outputs, run.writes, notices, checked=any(isinstance(step, Expect) for step in last))


def status_of_program(run: ProgramRun, notices: Notices) -> Outcome:
    if problem := run.failure:
        error = problem_text(problem) + complaint_in(notices)
        return not_done(error, run.outputs, run.outcome.writes, problem.state == "unknown")
    return _ended(run.outputs, run.outcome.writes, notices, checked=bool(run.outcome.checks))


def _ended(outputs: dict[str, Any], writes: Writes, notices: Notices, *, checked: bool) -> Outcome:
    """Every step was done. Unless a check came last, the site's answers must bear that out."""
    forms = writes.sent_by("form").sent
    sent_back = forms[-1:] if forms and forms[-1].status == 200 and notices.errors else []
    doubtful = (
        [each for each in writes.pending if each in writes.unconfirmed] if checked else writes.unconfirmed or sent_back
    )
    if not doubtful:
        return Outcome("done", outputs)
    why = "There is no answer yet to" if checked else "No check follows"
    return not_done(f"{why} {_told(doubtful[-1])}.{complaint_in(notices)}", outputs, writes, unknown=False)


def not_done(error: str, outputs: dict[str, Any], writes: Writes, unknown: bool) -> Outcome:
    if taken := writes.maybe_taken:
        return Outcome("uncertain", outputs, f"{error} The site may have taken {_told(taken[-1])}.")
    if writes.socket_messages:
        return Outcome("uncertain", outputs, f"{error} The site may have taken what was sent on a socket.")
    return Outcome("uncertain" if unknown else "failed", outputs, error)


def _told(request: Request) -> str:
    return f"{request.brief} ({request.status or 'no answer'})"
