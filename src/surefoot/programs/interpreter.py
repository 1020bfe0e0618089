"""One caller's programs: each in its turn, with variables that last from one to the next, and paused if it is long."""

import asyncio
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.approvals import Approvals
from surefoot.engine.features.write_watch import WriteWatch
from surefoot.errors import InputError
from surefoot.programs.job import Job, StepHook
from surefoot.programs.report import outcome_of, unheard_of
from surefoot.programs.results import Log, Outcome, Paused, Problem
from surefoot.programs.run import Run, Scope
from surefoot.programs.sandbox import Finished
from surefoot.programs.source import Source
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
            await run.drop()
        for scope in (self._shared, *self._scopes.values()):
            await scope.sandbox.close()

    async def discard(self) -> None:
        """Close it for good, before its browser closes."""
        self._browser.closing_hooks.remove(self.close)
        await self.close()

    async def run(
        self, tab: Tab, code: str, *, pauses: bool = False, inputs: Mapping[str, Any] | None = None
    ) -> Outcome:
        """`inputs` become its variables. What went wrong is in the outcome. A paused program's own code goes on."""
        source = Source(code)
        return await traced_program(self._browser, source.text, partial(self._run, tab, source, pauses, inputs or {}))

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

    async def variable(self, name: str) -> Any:
        async with self._turn:
            return await self._shared.value_of(name)

    async def take_news(self) -> list[str]:
        """How far the programs came that were cancelled, which their caller never heard."""
        runs, self._cancelled = self._cancelled, []
        for run in runs:
            await run.drop()
        return [line for run in runs for line in unheard_of(run.job, run.line)]

    async def _run(self, tab: Tab, source: Source, pauses: bool, inputs: Mapping[str, Any]) -> Outcome:
        async with self._turn:
            self.last_code = None
            job = Job(self._browser, tab, self.before_step, self._unattended, inputs.get("vars"))
            if pause := self._pause_in(tab):
                if (pause.run.source.text, pause.run.job.values) == (source.text, job.values):
                    return await self._resume(pause, "Note: this program was paused, so it went on from there.")
                job.log.notes.append(f"Note: the program that was paused at line {pause.run.line} is dropped.")
                await self._drop(pause)
            run = Run(source, await self._scope_for(job), job)
            if fault := await run.prepare(dict(inputs)):
                fault = replace(fault, source=source.quoted_line(fault.line, self._browser.secrets.typed))
                return await outcome_of(job, fault, self._menus)
            return await self._go_on(run, pauses)

    def _pause_in(self, tab: Tab | None) -> _Pause | None:
        return next((each for each in self._paused if tab in (each.run.job.tab, each.run.job.first_tab)), None)

    async def _drop(self, pause: _Pause) -> None:
        self._paused.remove(pause)
        await pause.run.drop()

    async def _scope_for(self, job: Job) -> Scope:
        for pause in [each for each in self._paused if each.run.job.tab.closed]:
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
        job = run.job
        self._running, self.tab, self.last_code = run, job.tab, None
        try:
            async with job.tab.hold():
                job.begin(time.monotonic() + job.tab.settings.pause_after if pauses else math.inf)
                problem, paused = await _until_it_ends(run)
                self.tab, url = job.tab, None if self._browser.feature(Approvals).waiting else job.tab.url
                if not (paused or problem):
                    self.last_code = run.source.text
                value = run.stop.value if isinstance(run.stop, Finished) and not paused else None
                outcome = await outcome_of(job, problem, self._menus, value, (run.line or 1) if paused else None)
                self._paused += [_Pause(run, url)] * paused
                return outcome
        except BaseException:
            job.silence()
            self._cancelled.append(run)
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
