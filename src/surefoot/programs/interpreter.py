"""One caller's programs: each in its turn, with variables that last from one to the next, and paused if it is long."""

import asyncio
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.approvals import Approvals
from surefoot.engine.features.write_watch import WriteWatch
from surefoot.errors import InputError
from surefoot.plans.lone_run import LoneRun
from surefoot.plans.oversight import NO_TERMS, Terms
from surefoot.programs.job import Job, StepHook
from surefoot.programs.once import Once
from surefoot.programs.report import outcome_of, problem_text, unheard_of, with_report
from surefoot.programs.results import Log, Outcome, Paused, Problem
from surefoot.programs.run import Run, Scope
from surefoot.programs.sandbox import Finished
from surefoot.programs.source import Source
from surefoot.programs.staging import StagedFiles
from surefoot.programs.tracing import traced_program
from surefoot.render.lines import address
from surefoot.render.menus import Menus


@dataclass
class _Pause:
    run: Run
    url: str | None
    """Of its tab, unless a held write was yet to take that elsewhere."""


class Interpreter:
    def __init__(self, browser: Browser, menus: Menus | None = None, *, unattended: WriteWatch | None = None) -> None:
        """Nobody reads the reply of an `unattended` one, so that is given a watch to be judged by."""
        self.before_step: StepHook | None = None
        self.tab: Tab | None = None
        """Where the latest program ended or paused."""
        self.last_code: str | None = None
        """Of the latest program, and only if that reached its end."""
        self.once: Once | None = None
        """What its programs share with other runs."""
        self.staged: StagedFiles | None = None
        """Where their files wait, if its owner is the one to commit them."""
        self.folder: Path | None = None
        """Of the file that the operator has named as the program."""
        self._browser = browser
        self._menus = menus
        self._unattended = unattended
        self._shared = Scope(browser.settings.timezone)
        self._scopes: dict[Tab, Scope] = {}
        """A paused program takes up its sandbox, so its tab keeps that if another tab needs one meanwhile."""
        self._turn = asyncio.Lock()
        self._running: Run | None = None
        self._paused: list[_Pause] = []
        self._cancelled: list[Run] = []
        browser.closing_hooks.append(self.close)

    @property
    def activity(self) -> str:
        return f"Running line {self._running.line or 1} of the program" if self._running else ""

    async def close(self) -> None:
        for run in (*(each.run for each in self._paused), *self._cancelled):
            run.job.give_up_files()
            await run.drop()
            await run.job.abandon()
        for scope in (self._shared, *self._scopes.values()):
            await scope.sandbox.close()

    async def discard(self) -> None:
        """Close it for good, before its browser closes."""
        self._browser.closing_hooks.remove(self.close)
        await self.close()

    async def run(
        self,
        tab: Tab,
        code: str,
        *,
        pauses: bool = False,
        inputs: Mapping[str, Any] | None = None,
        terms: Terms = NO_TERMS,
        name: str = "program",
    ) -> Outcome:
        """`inputs` become its variables. What went wrong is in the outcome. A paused program's own code goes on."""
        source = Source(code)
        run = partial(self._run, tab, source, pauses, inputs or {}, terms, name)
        return await traced_program(self._browser, source.text, run)

    async def resume(self, tab: Tab | None, *, named: bool) -> Outcome:
        """Go on with the tab's paused program. Unless the tab was `named`, the only paused one will do as well."""
        async with self._turn:
            pause = self._pause_in(tab) or (self._paused[0] if len(self._paused) == 1 and not named else None)
            if pause is None:
                others = ", ".join(each.run.job.tab.handle for each in self._paused)
                where = (
                    f" in {tab.handle}. Give code, or one of these as tab: {others}"
                    if others and tab
                    else ". Give code"
                )
                raise InputError("nothing_to_resume", f"No program is paused{where}.")
            return await traced_program(self._browser, pause.run.source.text, partial(self._resume, pause))

    def is_paused_under(self, terms: Terms) -> bool:
        return bool(self._paused) and all(each.run.job.terms == terms for each in self._paused)

    async def variable(self, name: str) -> Any:
        async with self._turn:
            return await self._shared.value_of(name)

    async def take_news(self) -> list[str]:
        """How far the programs came that were cancelled, which their caller never heard."""
        runs, self._cancelled = self._cancelled, []
        for run in runs:
            await run.drop()
        return [line for run in runs for line in (*unheard_of(run.job, run.line), *run.job.give_up_files())]

    async def _run(
        self, tab: Tab, source: Source, pauses: bool, inputs: Mapping[str, Any], terms: Terms, name: str
    ) -> Outcome:
        async with self._turn:
            job = Job(
                self._browser, tab, self.before_step, self._unattended, inputs.get("vars"), self.once, self.staged
            )
            job.folder, self.last_code = self.folder, None
            if pause := self._pause_in(tab):
                paused = pause.run.job
                if (pause.run.source.text, paused.values, paused.terms) == (source.text, job.values, terms):
                    return await self._resume(pause, "Note: this program was paused, so it went on from there.")
                job.log.notes.append(f"Note: the program that was paused at line {pause.run.line} is dropped.")
                job.log.notes += pause.run.job.give_up_files()
                await self._drop(pause)
            run = Run(source, await self._scope_for(job), job)
            if fault := await run.prepare(dict(inputs)):
                fault = replace(fault, source=source.quoted_line(fault.line, self._browser.secrets.typed))
                return await outcome_of(job, fault, self._menus)
            if terms:
                until = time.monotonic() + tab.settings.pause_after / 2 if pauses else math.inf
                overseen = await LoneRun.begin(self._browser, tab, terms, name, f"{source.text} {inputs}", until)
                if overseen.finished:
                    return with_report(Outcome(""), await overseen.end(), tab.settings.budget)
                job.run_under(overseen)
            return await self._go_on(run, pauses)

    def _pause_in(self, tab: Tab | None) -> _Pause | None:
        return next((each for each in self._paused if tab in (each.run.job.tab, each.run.job.first_tab)), None)

    async def _drop(self, pause: _Pause) -> None:
        self._paused.remove(pause)
        await pause.run.drop()
        await pause.run.job.abandon()

    async def _scope_for(self, job: Job) -> Scope:
        for pause in [each for each in self._paused if each.run.job.tab.closed]:
            job.log.notes += pause.run.job.give_up_files()
            await self._drop(pause)
        busy = {each.run.scope: each.run.job.tab for each in self._paused}
        for tab in [each for each in self._scopes if each.closed and self._scopes[each] not in busy]:
            await self._scopes.pop(tab).sandbox.close()
        if holder := busy.get(scope := self._scopes.get(job.tab, self._shared)):
            job.log.notes.append(f"Note: earlier variables stay with the program that is paused in {holder.handle}.")
            self._scopes.pop(job.tab, None)
            self._scopes[holder] = scope
            self._shared = Scope(self._browser.settings.timezone) if scope is self._shared else self._shared
            return await self._scope_for(job)
        return scope

    async def _resume(self, pause: _Pause, *notes: str) -> Outcome:
        job = pause.run.job
        if pause.url and pause.url != job.tab.url and not job.taken_over:
            where = f"{address(pause.url, 200)}, and its tab is now at {address(job.tab.url, 200)}"
            raise InputError("moved_on", f"The program paused at {where}. Go back there first, or give new code.")
        self._paused.remove(pause)
        job.log = Log(notes=list(notes))
        return await self._go_on(pause.run, True)

    async def _go_on(self, run: Run, pauses: bool) -> Outcome:
        job, approvals = run.job, self._browser.feature(Approvals)
        self._running, self.tab, self.last_code = run, job.tab, None
        try:
            async with job.tab.hold():
                job.begin(time.monotonic() + job.tab.settings.pause_after if pauses else math.inf)
                with approvals.following(run.progress):
                    problem, paused = await _until_it_ends(run)
                    run.progress.paused = paused
                job.log.events, job.log.pending = approvals.without_advice(job.log.events, job.log.pending)
                self.tab, url = job.tab, None if approvals.waiting else job.tab.url
                if not (paused or problem):
                    self.last_code = run.source.text
                value = run.stop.value if isinstance(run.stop, Finished) and not paused else None
                outcome = await outcome_of(job, problem, self._menus, value, (run.line or 1) if paused else None)
                self._paused += [_Pause(run, url)] * paused
            if job.overseen is None:
                return outcome
            self.tab = job.first_tab if job.overseen.tab is not job.first_tab else job.tab
            if paused:
                return outcome
            report = await job.overseen.end(problem_text(problem) if problem else "")
            return job.first_tab.scrubbed(with_report(outcome, report, job.tab.settings.budget))
        except BaseException:
            job.silence()
            self._cancelled.append(run)
            await asyncio.shield(job.abandon())
            raise
        finally:
            self._running = None


async def _until_it_ends(run: Run) -> tuple[Problem | None, bool]:
    """Its problem, and whether it has only paused. It has not ended while a write of its own is unanswered."""
    problem = await run.go_on()
    if problem is None and run.paused:
        return None, True
    await run.drop()
    try:
        return await run.job.end(problem), False
    except Paused:
        return None, True
