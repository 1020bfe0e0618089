"""`surefoot replay --rows`."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from cyclopts import Group, Parameter

from surefoot.cli.parameter_types import GivenPath, Switch
from surefoot.cli.row_batch import RowBatch, statuses, tally
from surefoot.cli.shell.client import show
from surefoot.errors import InputError
from surefoot.plans.oversight import Oversight, Terms
from surefoot.programs.saved import SavedProgram, is_program
from surefoot.recipes import Recipe
from surefoot.row_files.table import Row
from surefoot.rows import Job, Ledger, read_rows
from surefoot.rows.results import ResultsFile, junit_of, refuse_to_replace_another
from surefoot.settings import Settings
from surefoot.storage import write_atomic

_LISTED = 20

Start = Callable[[Ledger, Sequence[Row]], RowBatch]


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
    terms: Terms,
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
    if terms.changes and terms.changes.resolve() in [each.resolve() for each in (flags.rows, results)]:
        raise InputError("bad_argument", f"--changes would write to {terms.changes}. Give another file.")
    stem, resume = results.with_name(results.stem.removesuffix(".results")), flags.resume or flags.retry_failed
    with Oversight.open(terms, path.name, stem, over_rows=True, resumes=resume) as oversight:
        start = partial(RowBatch, job, settings, oversight, flags.workers, flags.ray)
        if terms.dry_run:
            return _rehearse(start, job, rows, flags, Path(f"{results}.ledger"), oversight)
        resume |= oversight.has_begun and Path(f"{results}.ledger").exists()
        with Ledger.open(Path(f"{results}.ledger"), recipe=job.identity(), rows=rows, resume=resume) as ledger:
            oversight.begin()
            start(ledger, []).get_approval()
            waiting = _to_run(ledger, flags, oversight)
            beyond = {row.number for row in waiting[flags.limit or len(waiting) :] if ledger.outcome(row) is None}
            beyond |= oversight.rows_left_out
            waiting, judged = waiting[: flags.limit], [row for row in ledger.rows if row.number not in beyond]
            file = ResultsFile(results, ledger, waiting)
            ledger.on_mark = file.follow
            batch = start(ledger, waiting)
            try:
                batch.run(heal_into=path if heal else None)
            finally:
                file.complete()
                if junit:
                    write_atomic(junit, junit_of(ledger, path.as_posix(), judged))
                report = oversight.report(ended=not (flags.limit or batch.waiting))
                advice = () if terms.plan else _advice(ledger)
                told = [*_summary(ledger), *advice, *batch.notes, *report.lines, f"Results: {results}"]
                show({"code": 0, "out": "\n".join(told)})
            done = all((outcome := ledger.outcome(row)) and outcome.status == "done" for row in judged)
            return 0 if rows and done and report.ok and not batch.asking.unanswered else 1


def _to_run(ledger: Ledger, flags: RowFlags, oversight: Oversight) -> list[Row]:
    """A plan sends no write twice, so under one a row may run again whatever became of it."""
    planned = oversight.rows_to_run
    for row in ledger.rows:
        if row.number in planned and (outcome := ledger.outcome(row)) and outcome.status != "done":
            ledger.reopen(row)
    rows = [*ledger.pending, *(ledger.failed if flags.retry_failed else [])]
    left_out = oversight.rows_left_out
    return sorted((row for row in rows if row.number not in left_out), key=lambda row: row.number)


def _rehearse(start: Start, job: Job, rows: Sequence[Row], flags: RowFlags, real: Path, oversight: Oversight) -> int:
    """The rows that a real run would take, with a ledger that is thrown away."""
    resume, waiting = flags.resume or flags.retry_failed, list(rows)
    if resume or real.exists():
        with Ledger.open(real, recipe=job.identity(), rows=rows, resume=resume) as ledger:
            waiting = _to_run(ledger, flags, oversight)
    waiting = waiting[: flags.limit]
    with TemporaryDirectory() as folder, Ledger.open(Path(folder, "ledger"), recipe="", rows=waiting) as ledger:
        (batch := start(ledger, waiting)).run()
    _, *failures = _summary(ledger)
    report = oversight.report([*failures, *batch.notes * bool(batch.waiting)])
    show({"code": 0, "out": "\n".join([*failures, *batch.notes, *report.lines])})
    return 0 if report.ok else 1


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


def _summary(ledger: Ledger) -> list[str]:
    if not ledger.rows:
        return ["No row was run."]
    counts = statuses(ledger)
    lines = [f"{len(ledger.rows)} {'row' if len(ledger.rows) == 1 else 'rows'}: {tally(counts)}."]
    for status in ("uncertain", "failed"):
        found = [(row, outcome) for row in ledger.rows if (outcome := ledger.outcome(row)) and outcome.status == status]
        lines += [f"Row {row.number} (line {row.line}) {status}: {outcome.error}" for row, outcome in found[:_LISTED]]
        lines += [f"{len(found) - _LISTED} more are {status}. See the results."] * (len(found) > _LISTED)
    return lines


def _advice(ledger: Ledger) -> list[str]:
    counts = statuses(ledger)
    again = ["To run the failed rows again, pass --retry-failed."] * bool(counts["failed"])
    return again + ["To run the pending rows, pass --resume."] * bool(counts["pending"])
