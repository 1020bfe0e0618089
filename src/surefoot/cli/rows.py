"""`surefoot replay --rows`."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cyclopts import Group, Parameter

from surefoot.cli.parameter_types import GivenPath, Switch
from surefoot.cli.signals_and_exit import run
from surefoot.errors import InputError
from surefoot.recipes import Recipe
from surefoot.rows import BrowserWorker, Job, Ledger, Outcome, Worker, read_rows, run_pending, write_results
from surefoot.sdk import browser_for
from surefoot.server.recordings import naming_recordings
from surefoot.settings import Settings

_LISTED = 20


@Parameter(name="*", group=Group("Over rows"))
@dataclass(frozen=True, kw_only=True)
class RowFlags:
    rows: GivenPath | None = None
    """Replay once for each row of this CSV, .xlsx, .ods or JSON Lines file. Its columns are the variables."""
    workers: int = 1
    """How many rows run at once."""
    resume: Switch = False
    """Run only the rows that an earlier run did not start."""
    results: GivenPath | None = None
    """The results file, .csv or .jsonl. Default: ROWS.RECIPE.results.csv, beside the rows."""
    encoding: str | None = None
    """The code page of the rows file, such as cp1251, where it cannot be told."""
    sheet: str | None = None
    """The sheet of the workbook. Default: the visible one that has the columns."""
    ray: str | None = None
    """Run the workers on the Ray cluster at this address."""


NO_ROWS = RowFlags()


def run_rows(path: Path, settings: Settings, flags: RowFlags, variables: dict[str, str], base_url: str | None) -> int:
    if flags.rows is None:
        raise InputError(
            "bad_argument", "--workers, --resume, --results, --encoding, --sheet and --ray need --rows FILE."
        )
    results = flags.results or flags.rows.parent / f"{flags.rows.stem}.{path.stem}.results.csv"
    _check(flags, settings, results, inputs=(path, flags.rows))
    job = Job(Recipe.load(path), variables, base_url)
    job.recipe.values(dict.fromkeys(job.columns, "") | variables)
    if not job.columns:
        raise InputError("no_variables", "Every row would do the same: the recipe has no variable left for a column.")
    rows = read_rows(flags.rows, job.columns, encoding=flags.encoding, sheet=flags.sheet, notify=_warn)
    with Ledger.open(Path(f"{results}.ledger"), recipe=job.identity(), rows=rows, resume=flags.resume) as ledger:
        write_results(results, ledger)  # If it cannot be written, that is better known now.
        try:
            if ledger.pending and flags.ray:
                _on_cluster(flags.ray, ledger, job, settings, flags.workers)
            elif ledger.pending:
                run(_here(ledger, job, settings, flags.workers))
        finally:
            print(*_summary(ledger), sep="\n", flush=True)
            write_results(results, ledger)
            print(f"Results: {results}")
        return 0 if _counts(ledger).keys() == {"done"} else 1


def _warn(note: str) -> None:
    print(note, file=sys.stderr, flush=True)


def _check(flags: RowFlags, settings: Settings, results: Path, inputs: Sequence[Path]) -> None:
    most = min(settings.max_sessions, settings.max_tabs)
    if flags.workers < 1 or (flags.workers > most and not flags.ray):
        raise InputError("bad_argument", f"--workers takes 1 to {most}. For more, raise --max-sessions and --max-tabs.")
    if flags.ray and (settings.profile or settings.extension):
        message = "A profile or your own browser is on this machine alone. With --ray, sign in by --storage-state."
        raise InputError("bad_argument", message)
    if results.resolve() in [each.resolve() for each in inputs]:
        raise InputError("bad_argument", f"--results would overwrite {results}. Give another file.")
    if results.suffix.lower() not in (".csv", ".jsonl"):
        raise InputError("bad_argument", f"--results must end in .csv or .jsonl, unlike {results}.")


async def _here(ledger: Ledger, job: Job, settings: Settings, count: int) -> None:
    async with naming_recordings(browser_for(settings)) as browser:
        await _with_progress(ledger, [BrowserWorker(browser, job) for _ in range(count)])


def _on_cluster(address: str, ledger: Ledger, job: Job, settings: Settings, count: int) -> None:
    from surefoot.rows.cluster import RayWorker
    from surefoot.rows.ray_quirks import joined

    with joined(address):
        run(_with_progress(ledger, [RayWorker(browser_for, settings, job) for _ in range(count)]))


async def _with_progress(ledger: Ledger, workers: Sequence[Worker]) -> None:
    from rich import progress  # A replay without rows need not wait for it.
    from rich.console import Console

    console, troubles = Console(stderr=True), Counter[str]()
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn(), "{task.description}"
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=len(ledger.rows), completed=len(ledger.rows) - len(ledger.pending))

        def on_row(outcome: Outcome) -> None:
            troubles[outcome.status] += outcome.status != "done"
            bar.update(task, advance=1, description=_tally(troubles))

        def on_cancel() -> None:
            console.print("Stopping after the rows under way. Interrupt again to stop at once.")

        await run_pending(ledger, workers, on_row, on_cancel)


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
    return lines + ["To run the pending rows, pass --resume."] * bool(counts["pending"])
