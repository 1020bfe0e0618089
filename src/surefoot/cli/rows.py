"""`surefoot replay --rows`."""

import sys
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from surefoot.cli.asking import Asking
from surefoot.cli.parameter_types import GivenPath, Switch
from surefoot.cli.shell.client import show
from surefoot.cli.signals_and_exit import run
from surefoot.errors import InputError
from surefoot.models import Models, configured
from surefoot.programs.saved import SavedProgram, is_program
from surefoot.recipes import Recipe
from surefoot.row_files.table import Row
from surefoot.rows import BrowserWorker, Job, Ledger, Outcome, Worker, read_rows, run_pending
from surefoot.rows.logins import LocalSeat, SharedLogin
from surefoot.rows.results import ResultsFile, junit_of, refuse_to_replace_another
from surefoot.rows.scheduler import FailingAlike
from surefoot.sdk import browser_for
from surefoot.server.recordings import naming_recordings
from surefoot.settings import Settings
from surefoot.storage import write_atomic

_LISTED = 20
_IN_TURN = "The rows ran one at a time, as the site gives its login a new token when it is used."
_STOPPED = "Stopped early, as the first rows all went wrong in the same way. Mend that before going on."


@Parameter(name="*", group=Group("Over rows"))
@dataclass(frozen=True, kw_only=True)
class RowFlags:
    rows: GivenPath | None = None
    """Replay once for each row of this CSV, .xlsx, .ods or JSON Lines file. Its columns are the variables."""
    workers: int = 1
    """How many rows run at once."""
    resume: Switch = False
    """Run only the rows that an earlier run did not start."""
    retry_failed: Switch = False
    """Run the rows that failed again, as well as those. They may have been mended meanwhile."""
    limit: int | None = None
    """Run only the first so many of the rows that are to run."""
    results: GivenPath | None = None
    """The results file, .csv or .jsonl. Default: ROWS.RECIPE.results.csv, beside the rows."""
    encoding: str | None = None
    """The code page of the rows file, such as cp1251, where it cannot be told."""
    sheet: str | None = None
    """The sheet of the workbook. Default: the visible one that has the columns."""
    status: Annotated[tuple[str, ...], Parameter(negative=())] = ()
    """Of a results file, run only the rows with this status. May be repeated. Default: failed and pending."""
    ray: str | None = None
    """Run the workers on the Ray cluster at this address."""


NO_ROWS = RowFlags()


def run_rows(
    path: Path,
    settings: Settings,
    flags: RowFlags,
    variables: dict[str, str],
    base_url: str | None,
    *,
    heal: bool = False,
    junit: Path | None = None,
) -> int:
    if flags.rows is None:
        others = "--workers, --resume, --retry-failed, --limit, --results, --encoding, --sheet, --status and --ray"
        raise InputError("bad_argument", f"{others} need --rows FILE.")
    results = flags.results or flags.rows.parent / f"{flags.rows.stem}.{path.stem}.results.csv"
    _check(flags, settings, results, inputs=(path, flags.rows))
    if junit and junit.resolve() in [each.resolve() for each in (path, flags.rows, results)]:
        raise InputError("bad_argument", f"--junit would overwrite {junit}. Give another file.")
    job = Job(SavedProgram.load(path) if is_program(path) else Recipe.load(path), variables, base_url)
    job.recipe.values(dict.fromkeys(job.columns, "") | variables)
    if not job.columns:
        how = ' Read each by name, as in vars["email"].' * is_program(path)
        raise InputError("no_variables", f"Every row would do the same: {path} has no variable left for a column.{how}")
    rows = read_rows(
        flags.rows, job.columns, encoding=flags.encoding, sheet=flags.sheet, statuses=flags.status, notify=_warn
    )
    resume, login = flags.resume or flags.retry_failed, SharedLogin(settings)
    with Ledger.open(Path(f"{results}.ledger"), recipe=job.identity(), rows=rows, resume=resume) as ledger:
        again = ledger.failed if flags.retry_failed else []
        waiting = sorted([*ledger.pending, *again], key=lambda row: row.number)
        beyond = {row.number for row in waiting[flags.limit or len(waiting) :] if ledger.outcome(row) is None}
        waiting, judged = waiting[: flags.limit], [row for row in ledger.rows if row.number not in beyond]
        file = ResultsFile(results, ledger, waiting)
        ledger.on_mark = file.follow
        batch = _Batch(ledger, job, settings, deque(waiting), login)
        try:
            batch.run(flags, heal_into=path if heal else None)
        finally:
            file.complete()
            if junit:
                write_atomic(junit, junit_of(ledger, path.as_posix(), judged))
            notes = [_STOPPED] * bool(batch.failing and batch.waiting) + [_IN_TURN] * (
                login.rotates and flags.workers > 1
            )
            told = [*_summary(ledger), *notes, f"Results: {results}"]
            show({"code": 0, "out": "\n".join(told)})
        return 0 if all((outcome := ledger.outcome(row)) and outcome.status == "done" for row in judged) else 1
        return 0 if _counts(ledger).keys() == {"done"} and not batch.asking.unanswered else 1


def _warn(note: str) -> None:
    print(note, file=sys.stderr, flush=True)


def _check(flags: RowFlags, settings: Settings, results: Path, inputs: Sequence[Path]) -> None:
    most = min(settings.max_sessions, settings.max_tabs)
    if flags.workers < 1 or (flags.workers > most and not flags.ray):
        raise InputError("bad_argument", f"--workers takes 1 to {most}. For more, raise --max-sessions and --max-tabs.")
    if flags.limit is not None and flags.limit < 1:
        raise InputError("bad_argument", "--limit takes the number of rows to run, from 1.")
    if flags.ray and (settings.profile or settings.extension):
        message = "A profile or your own browser is on this machine alone. With --ray, sign in by --storage-state."
        raise InputError("bad_argument", message)
    if results.resolve() in [each.resolve() for each in inputs]:
        raise InputError("bad_argument", f"--results would overwrite {results}. Give another file.")
    if results.suffix.lower() not in (".csv", ".jsonl"):
        raise InputError("bad_argument", f"--results must end in .csv or .jsonl, unlike {results}.")
    if not Path(f"{results}.ledger").exists():
        refuse_to_replace_another(results)


@dataclass
class _Batch:
    """The rows that one command runs."""

    ledger: Ledger
    job: Job
    settings: Settings
    waiting: deque[Row]
    login: SharedLogin
    failing: FailingAlike = field(default_factory=FailingAlike)
    asking: Asking = field(default_factory=Asking)

    def run(self, flags: RowFlags, heal_into: Path | None) -> None:
        if self.waiting and heal_into:
            run(self._heal(heal_into))
        if not self.waiting or self.failing:
            return
        if not flags.ray:
            run(self._here(flags.workers))
            return
        from surefoot.rows.cluster import RayWorker
        from surefoot.rows.ray_quirks import joined

        with joined(flags.ray):
            seats = [LocalSeat(self.login) for _ in range(flags.workers)]
            run(self._with_progress([RayWorker(browser_for, self.settings, self.job, seat) for seat in seats]))

    async def _heal(self, path: Path) -> None:
        """One row at a time, until one is done. The rest run on its repairs."""
        async with (
            naming_recordings(browser_for(self.settings)) as browser,
            self.asking.serving(browser, stop_rows=self.waiting.clear),
            Models.from_settings(self.settings) as models,
        ):
            decider = models.decider if configured(self.settings, "decider") else None
            worker = BrowserWorker(browser, self.job, LocalSeat(self.login), heal=True, decider=decider)
            await self._with_progress([worker], until_one_is_done=True)
        if isinstance(worker.job.recipe, Recipe) and worker.job != self.job:
            self.job = worker.job
            worker.job.recipe.save(path)
            _warn(f"The first row was healed, and the repairs are saved in {path}.")

    async def _here(self, count: int) -> None:
        async with naming_recordings(browser_for(self.settings)) as browser:
            await self._with_progress([BrowserWorker(browser, self.job, LocalSeat(self.login)) for _ in range(count)])
        async with (
            naming_recordings(browser_for(self.settings)) as browser,
            self.asking.serving(browser, stop_rows=self.waiting.clear),
        ):
            await self._with_progress([BrowserWorker(browser, self.job) for _ in range(count)])

    async def _with_progress(self, workers: Sequence[Worker], *, until_one_is_done: bool = False) -> None:
        from rich import progress  # A replay without rows need not wait for it.
        from rich.console import Console

        console, troubles, total = Console(stderr=True), Counter[str](), len(self.waiting)
        proven = "done" in _counts(self.ledger)
        columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
        bar = progress.Progress(
            *columns, "{task.description}", console=console, transient=True, disable=not console.is_terminal
        )
        task = bar.add_task("", total=total)

        def on_row(outcome: Outcome) -> None:
            troubles[outcome.status] += outcome.status != "done"
            bar.update(task, advance=1, description=_tally(troubles))

        def on_cancel() -> None:
            console.print("Stopping after the rows under way. Interrupt again to stop at once.")

        def enough(row: Row, outcome: Outcome) -> bool:
            return (not proven and self.failing.note(row, outcome)) or (until_one_is_done and outcome.status == "done")

        with bar:
            await run_pending(self.ledger, workers, on_row, on_cancel, self.waiting, enough)


def _counts(ledger: Ledger) -> Counter[str]:
    return Counter(outcome.status if (outcome := ledger.outcome(row)) else "pending" for row in ledger.rows)


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[each]} {each}" for each in ("done", "failed", "uncertain", "pending") if counts[each])


def _summary(ledger: Ledger) -> list[str]:
    counts = _counts(ledger)
    lines = [f"{len(ledger.rows)} {'row' if len(ledger.rows) == 1 else 'rows'}: {_tally(counts)}."]
    for status in ("uncertain", "failed"):
        found = [(row, outcome) for row in ledger.rows if (outcome := ledger.outcome(row)) and outcome.status == status]
        lines += [f"Row {row.number} (line {row.line}) {status}: {outcome.error}" for row, outcome in found[:_LISTED]]
        lines += [f"{len(found) - _LISTED} more are {status}. See the results."] * (len(found) > _LISTED)
    lines += ["To run the failed rows again, pass --retry-failed."] * bool(counts["failed"])
    return lines + ["To run the pending rows, pass --resume."] * bool(counts["pending"])
