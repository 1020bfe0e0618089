"""What a caller has asked of a job, from its flags to its report: a dry run, a plan to keep to, a log of changes."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.oversight.copies import refuse_attached
from surefoot.engine.values.changes import Overseer
from surefoot.errors import InputError, PolicyError
from surefoot.plans import reports
from surefoot.plans.change_log import ChangeLog
from surefoot.plans.dry_run import DryRun
from surefoot.plans.format import Plan, PlannedRecord
from surefoot.plans.keeping import PlanKeeper, State
from surefoot.plans.page import TITLE_ENDING, plan_page
from surefoot.plans.progress import Progress
from surefoot.plans.reviews import Reviews
from surefoot.settings import Settings
from surefoot.storage import read_bytes, sole_use, write_atomic


@dataclass(frozen=True, slots=True)
class Terms:
    dry_run: bool = False
    plan: Path | None = None
    changes: Path | None = None

    @classmethod
    def of(
        cls, dry_run: bool, plan: str | Path | None, changes: str | Path | None, place: Callable[[str], Path] = Path
    ) -> Self:
        return cls(dry_run, *(None if each is None else place(str(each)) for each in (plan, changes)))

    def __bool__(self) -> bool:
        return self.dry_run or self.plan is not None or self.changes is not None

    def check(self, settings: Settings) -> None:
        if self.dry_run and self.changes:
            raise InputError("bad_argument", "A dry run changes nothing, so it has no log of changes. Give a plan.")
        if self.plan and self.plan.suffix.lower() not in (".json", ".plan"):
            raise InputError("bad_argument", f"A plan's name ends in .json, unlike {self.plan}.")
        if self.dry_run or self.plan:
            refuse_attached(settings, "A dry run" if self.dry_run else "A plan")


NO_TERMS = Terms()


class Oversight:
    """Use `Oversight.open`. It is one for a whole job, however many rows and workers that has."""

    def __init__(self, job: str, overseer: DryRun | PlanKeeper | ChangeLog, path: Path, log: ChangeLog | None) -> None:
        self.keeper = overseer if isinstance(overseer, PlanKeeper) else None
        self.has_begun = self.keeper is not None and self.keeper.progress.begun
        """Whether an earlier run has started on its plan."""
        self._job, self._overseer, self._path, self._log = job, overseer, path, log

    @classmethod
    @contextmanager
    def open(
        cls, terms: Terms, job: str, stem: Path, *, over_rows: bool = False, resumes: bool = False
    ) -> Iterator[Self]:
        """A file that the terms do not name is `stem` with an ending."""
        if not (terms or over_rows):  # Several such runs may be under way, and one that only reads leaves no file.
            log = ChangeLog(Path(f"{stem}.changes.{datetime.now().astimezone():%Y%m%d-%H%M%S-%f}"[:-3] + ".csv"))
            yield cls(job, log, log.path, log)
            return
        path = terms.plan or Path(f"{stem}.plan.json")
        with ExitStack() as files:
            if terms.dry_run or terms.plan:
                files.enter_context(sole_use(path, "plan"))
            if terms.dry_run:
                _refuse_to_replace_others(path)
                yield cls(job, DryRun(), path, None)
                return
            plan = terms.plan and Plan.load(terms.plan)
            progress = plan and Progress(Path(f"{path}.ledger"), plan)
            anew = not (terms.changes or resumes or (progress and progress.begun))
            named = terms.changes or Path(f"{stem}.changes.csv")
            log = files.enter_context(ChangeLog.open(named, anew=anew))
            yield cls(job, PlanKeeper(plan, progress, log) if plan and progress else log, path, log)

    @property
    def overseer(self) -> Overseer:
        return self._overseer

    @property
    def finished(self) -> bool:
        """Whether its plan has been dealt with, so that the job need not run. With an empty plan it may still read."""
        return bool(self.keeper and self.keeper.plan.records) and not self._waiting

    @property
    def _waiting(self) -> list[PlannedRecord]:
        keeper = self.keeper
        return [each for each in keeper.plan.records if keeper.state_of(each) == "waiting"] if keeper else []

    @property
    def outdated(self) -> bool:
        """Whether the job has come to a write that its plan lacks."""
        return self.keeper is not None and self.keeper.outdated

    @property
    def rows_to_run(self) -> set[int]:
        return self._rows_in("waiting", "written")

    @property
    def rows_left_out(self) -> set[int]:
        return self._rows_in("left out")

    def _rows_in(self, *states: State) -> set[int]:
        if (keeper := self.keeper) is None:
            return set()
        return {each.row for each in keeper.plan.records if each.row and keeper.state_of(each) in states}

    def begin(self) -> None:
        """From here on, a ledger of rows is this plan's own."""
        if self.keeper:
            self.keeper.progress.begin()

    def needs_approval(self, settings: Settings) -> bool:
        unasked = self.keeper is not None and self.keeper.progress.approved is None
        return bool(settings.confirm_writes) and unasked and bool(self._waiting)

    async def get_approval(self, browser: Browser, until: float = math.inf) -> None:
        """With --confirm-writes, a person decides on the whole plan, once. Another call may wait on after `until`."""
        if self.keeper is None or not self.needs_approval(browser.settings):
            return
        allowed = await browser.feature(Reviews).of(self.keeper.plan, self._waiting, until)
        if allowed is None:
            raise PolicyError("not_approved", f"No person has allowed the plan {self._path}, so nothing was run.")
        self.keeper.progress.approve(allowed)

    def report(self, failures: Sequence[str] = (), *, ended: bool = True) -> reports.Report:
        """Save a dry run's plan, and say what has come of it all. The job has `ended` unless it left rows out."""
        overseer, log = self._overseer, self._log
        if isinstance(overseer, DryRun):
            plan = overseer.plan(self._job, [reports.STOPPED + each for each in failures])
            files = (self._path, self._path.with_suffix(".html")) * bool(plan.records or not failures)
            for file, text in zip(files, (plan.to_json(), plan_page(plan)), strict=False):
                write_atomic(file, text)
            return reports.Report(not failures, tuple(reports.dry_run_lines(plan, files)), plan, files)
        assert log
        lines, files = reports.log_lines(log), (log.path,) * log.path.exists()
        if (keeper := self.keeper) is None:
            return reports.Report(not failures, tuple(lines), None, files)
        fine = {"written", "left out", *(() if ended else ("waiting",))}
        ok = not failures and all(keeper.state_of(each) in fine for each in keeper.plan.records)
        return reports.Report(
            ok, (*reports.plan_lines(keeper, ended=ended and not failures), *lines), keeper.plan, files
        )


def _refuse_to_replace_others(path: Path) -> None:
    for file, mark in ((path, b'"complete":'), (path.with_suffix(".html"), TITLE_ENDING.encode())):
        if file.exists() and (held := read_bytes(file, "plan")) and mark not in held[:2000]:
            message = f"{file} is not a plan, so it is not replaced. Choose another name for the plan."
            raise InputError("file_exists", message, path=str(file))
