"""The rows that one command runs, here or on Ray."""

import sys
from collections import Counter, deque
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from surefoot.cli.asking import Asking
from surefoot.cli.signals_and_exit import run
from surefoot.engine.browser.browser import Browser
from surefoot.models import Models, configured
from surefoot.plans.oversight import Oversight
from surefoot.recipes import Recipe
from surefoot.row_files.table import Row
from surefoot.rows import BrowserWorker, Job, Ledger, Outcome, Worker, run_pending
from surefoot.rows.logins import LocalSeat, SharedLogin
from surefoot.rows.scheduler import FailingAlike
from surefoot.sdk import browser_for
from surefoot.server.recordings import naming_recordings
from surefoot.settings import Settings

_IN_TURN = "The rows ran one at a time, as the site gives its login a new token when it is used."
_STOPPED = "Stopped early, as the first rows all went wrong in the same way. Mend that before going on."


class RowBatch:
    def __init__(
        self,
        job: Job,
        settings: Settings,
        oversight: Oversight,
        workers: int,
        ray: str | None,
        ledger: Ledger,
        rows: Sequence[Row],
    ) -> None:
        self.job, self.settings, self.oversight, self.ledger = job, settings, oversight, ledger
        self.waiting = deque(rows)
        self.failing, self.asking = FailingAlike(), Asking(planned=oversight.overseer.mode != "log")
        self._workers, self._ray, self._login = workers, ray, SharedLogin(settings)

    @property
    def notes(self) -> list[str]:
        in_turn = self._login.rotates and self._workers > 1
        return [_STOPPED] * bool(self.failing and self.waiting) + [_IN_TURN] * in_turn

    def get_approval(self) -> None:
        async def ask() -> None:
            async with self._browser() as browser:
                await self.oversight.get_approval(browser)

        if self.oversight.needs_approval(self.settings):
            run(ask())

    def run(self, heal_into: Path | None = None) -> None:
        if self.waiting and heal_into:
            run(self._heal(heal_into))
        if not self.waiting or self.failing:
            return
        if not self._ray:
            run(self._here())
            return
        from surefoot.rows.cluster import RayWorker
        from surefoot.rows.ray_quirks import joined

        with joined(self._ray):
            seats, overseer = [LocalSeat(self._login) for _ in range(self._workers)], self.oversight.overseer
            run(
                self._with_progress([RayWorker(browser_for, self.settings, self.job, each, overseer) for each in seats])
            )

    @asynccontextmanager
    async def _browser(self) -> AsyncIterator[Browser]:
        async with (
            naming_recordings(browser_for(self.settings)) as browser,
            self.asking.serving(browser, stop_rows=self.waiting.clear),
        ):
            yield browser

    def _worker(self, browser: Browser, **healing: Any) -> BrowserWorker:
        return BrowserWorker(browser, self.job, LocalSeat(self._login), self.oversight.overseer, **healing)

    async def _heal(self, path: Path) -> None:
        """One row at a time, until one is done. The rest run on its repairs."""
        async with self._browser() as browser, Models.from_settings(self.settings) as models:
            decider = models.decider if configured(self.settings, "decider") else None
            worker = self._worker(browser, heal=True, decider=decider)
            await self._with_progress([worker], until_one_is_done=True)
        if isinstance(worker.job.recipe, Recipe) and worker.job != self.job:
            self.job = worker.job
            worker.job.recipe.save(path)
            print(f"The first row was healed, and the repairs are saved in {path}.", file=sys.stderr, flush=True)

    async def _here(self) -> None:
        async with self._browser() as browser:
            await self._with_progress([self._worker(browser) for _ in range(self._workers)])

    async def _with_progress(self, workers: Sequence[Worker], *, until_one_is_done: bool = False) -> None:
        from rich import progress  # A replay without rows need not wait for it.
        from rich.console import Console

        console, troubles, total = Console(stderr=True), Counter[str](), len(self.waiting)
        proven = "done" in statuses(self.ledger)
        columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
        bar = progress.Progress(
            *columns, "{task.description}", console=console, transient=True, disable=not console.is_terminal
        )
        task = bar.add_task("", total=total)

        def on_row(outcome: Outcome) -> None:
            troubles[outcome.status] += outcome.status != "done"
            bar.update(task, advance=1, description=tally(troubles))

        def on_cancel() -> None:
            console.print("Stopping after the rows under way. Interrupt again to stop at once.")

        def enough(row: Row, outcome: Outcome) -> bool:
            if self.oversight.outdated:
                return True
            return (not proven and self.failing.note(row, outcome)) or (until_one_is_done and outcome.status == "done")

        with bar:
            await run_pending(self.ledger, workers, on_row, on_cancel, self.waiting, enough)


def statuses(ledger: Ledger) -> Counter[str]:
    return Counter(outcome.status if (outcome := ledger.outcome(row)) else "pending" for row in ledger.rows)


def tally(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[each]} {each}" for each in ("done", "failed", "uncertain", "pending") if counts[each])
