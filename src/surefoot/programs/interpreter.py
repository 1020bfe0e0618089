"""One caller's programs: each is checked, run from one of our functions to the next, and paused if it takes long."""

import asyncio
import math
import time
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.approvals import Approvals
from surefoot.engine.values.quoting import MAY_HAVE_LANDED
from surefoot.errors import BrowserError, InputError, SurefootError
from surefoot.programs.callbacks import Uses
from surefoot.programs.functions import SIGNATURES, Functions, usage
from surefoot.programs.job import Job, StepHook
from surefoot.programs.prelude import OURS, prelude
from surefoot.programs.report import outcome_of, problem_text, unheard_of
from surefoot.programs.results import Log, NotDone, Outcome, Paused, Problem
from surefoot.programs.sandbox import CPU_SECONDS, MEMORY, Call, Finished, Raised, Sandbox, Stop
from surefoot.programs.source import Source, unknown_name
from surefoot.programs.tracing import traced_program, traced_step
from surefoot.render.lines import address, control_text
from surefoot.render.menus import Menus
from surefoot.storage import read_text

_CALLS_PER_STEP = 10
"""A program may look this many times as often as it may take steps."""
_DEEPEST = 3
_LOST_TOUCH = ("timeout", "navigation_timeout", "disconnected")


@dataclass
class _Program:
    source: Source
    code: str
    """As the sandbox has it."""
    job: Job
    takeovers: int
    refusals: int
    """How many writes had been refused approval when it began."""
    stop: Stop | None = None
    seconds: float = 0
    calls: int = 0
    paused_at: str | None = None
    """The address of its tab when it paused, unless a held write was yet to take it elsewhere."""
    thrown: Problem | None = None
    """What it was last told had not been done."""

    @property
    def line(self) -> int | None:
        if isinstance(self.stop, Call) and self.stop.offset is not None:
            return self.code.encode().count(b"\n", 0, self.stop.offset) + 1
        return self.stop.line if isinstance(self.stop, Raised) else None

    def here(self, problem: Problem) -> Problem:
        return replace(problem, line=self.line, source=self.source.line(self.line))


class Interpreter:
    """Runs one program at a time. Variables last from one to the next."""

    def __init__(self, browser: Browser, menus: Menus | None = None, *, unattended: bool = False) -> None:
        self.before_step: StepHook | None = None
        self.tab: Tab | None = None
        """Where the latest program ended or paused."""
        self.last_code: str | None = None
        """Of the latest program that reached its end."""
        self._browser = browser
        self._approvals = browser.feature(Approvals)
        self._menus = menus
        self._unattended = unattended
        self._sandbox = Sandbox(prelude(SIGNATURES), browser.settings.timezone)
        self._turn = asyncio.Lock()
        self._depth = 0
        self._own_functions: Uses = {}
        self._running: _Program | None = None
        self._paused: _Program | None = None
        self._cancelled: _Program | None = None
        browser.closing_hooks.append(self.close)

    @property
    def activity(self) -> str:
        program = self._running
        return f"Running line {program.line or 1} of the program" if program else ""

    async def close(self) -> None:
        await self._sandbox.close()

    async def discard(self) -> None:
        """Close it for good, before its browser closes."""
        self._browser.closing_hooks.remove(self.close)
        await self.close()

    async def run(
        self, tab: Tab, code: str, *, pauses: bool = False, inputs: Mapping[str, Any] | None = None
    ) -> Outcome:
        """`inputs` become its variables. What went wrong is in the outcome."""
        source = Source(code)
        return await traced_program(self._browser, source.text, partial(self._run, tab, source, pauses, inputs))

    async def _run(self, tab: Tab, source: Source, pauses: bool, inputs: Mapping[str, Any] | None) -> Outcome:
        async with self._turn:
            notes = self._news(source)
            if self._paused:
                notes.append(f"Note: the program that was paused at line {self._paused.line} is dropped.")
                self._paused = None
            if await self._sandbox.was_lost():
                notes.append("Note: the sandbox had stopped, so the variables of earlier programs are lost.")
                self._own_functions = {}
            own = source.functions_after(self._own_functions)
            job = Job(self._browser, tab, self.before_step, unattended=self._unattended)
            program = _Program(source, source.runnable(own), job, self._takeovers, self._approvals.refusals)
            program.job.log.notes += notes
            if inputs:
                await self._sandbox.start("pass", program.job.print, inputs)
            if fault := await source.fault(own, self._runs):
                return await outcome_of(program.job, fault, self._menus)
            self._own_functions = own
            return await self._go_on(program, pauses)

    async def resume(self) -> Outcome:
        async with self._turn:
            program = self._paused
            if program is None:
                news = "".join(f"{line}\n" for line in self._news(None))
                raise InputError("nothing_to_resume", f"{news}No program is paused. Give code.")
            url = program.job.tab.url
            if program.paused_at and program.paused_at != url and program.takeovers == self._takeovers:
                where = f"{address(program.paused_at, 200)}, and its tab is now at {address(url, 200)}"
                raise InputError("moved_on", f"The program paused at {where}. Go back there first, or give new code.")
            self._paused, program.job.log = None, Log()
            return await traced_program(self._browser, program.source.text, partial(self._go_on, program, True))

    async def variable(self, name: str) -> Any:
        """What the programs so far have left under a name, or None."""
        async with self._turn:
            stop = await self._sandbox.start(name, _ignore)
            return stop.value if isinstance(stop, Finished) else None

    @property
    def _takeovers(self) -> int:
        return self._browser.connector.takeovers

    async def _runs(self, line: str) -> bool:
        return isinstance(await self._sandbox.start(line, _ignore), Finished)

    def _news(self, source: Source | None) -> list[str]:
        """What a cancelled program had done, which its caller never heard. The same code is not run again unasked."""
        program, self._cancelled = self._cancelled, None
        if program is None:
            return []
        lines, wrote = unheard_of(program.job, program.line)
        if wrote and source and source.text == program.source.text:
            advice = "Nothing was run, as that could repeat those writes. Change the code, or send it once more."
            raise InputError("would_repeat", "\n".join([*lines, advice]))
        return lines

    async def _go_on(self, program: _Program, pauses: bool) -> Outcome:
        job, began = program.job, time.monotonic()
        self._running, self.tab = program, job.tab
        try:
            async with job.tab.hold():
                job.begin()
                pause_at = began + job.tab.settings.pause_after if pauses else math.inf
                problem = await self._until_it_ends(program, began, pause_at)
                program.seconds += time.monotonic() - began
                stop, self.tab = program.stop, job.tab
                if paused := problem is None and isinstance(stop, Call):
                    self._paused, program.paused_at = program, None if self._approvals.waiting else job.tab.url
                elif problem is None:
                    self.last_code = program.source.text
                if not paused:
                    job.end()
                    await job.let_writes_come(failed=problem is not None)
                value = stop.value if isinstance(stop, Finished) else None
                return await outcome_of(job, problem, self._menus, value, (program.line or 1) if paused else None)
        except asyncio.CancelledError:
            self._cancelled, self._paused = program, None
            raise
        finally:
            self._running = None
            job.write_watch.close()

    async def _until_it_ends(self, program: _Program, began: float, pause_at: float) -> Problem | None:
        """Or until it pauses, when its `stop` is still a call."""
        job, sandbox, first = program.job, self._sandbox, program.calls
        stop = program.stop = program.stop or await sandbox.start(program.code, job.print)
        while isinstance(stop, Call):
            # The caller has to hear of a held write, to tell the person where to allow it.
            due = time.monotonic() >= pause_at or (self._approvals.waiting and pause_at < math.inf)
            if due and program.calls > first:
                return None
            await self._approvals.decided(None)
            job.pause_at = pause_at
            if program.thrown:
                job.log.caught.append(program.thrown)
            program.thrown = None
            try:
                self._hold_to_limits(program, time.monotonic() - began)
                calling = partial(_call, Functions(job, self._call_program), job, stop)
                going = partial(sandbox.answer, await traced_step(self._browser, stop.name, program.line, calling))
            except Paused:
                return None
            except NotDone as not_done:
                problem = program.here(not_done.problem)
                if problem.state in ("unknown", "stopped"):
                    job.silence()
                    return problem
                program.thrown = problem
                going = partial(sandbox.throw, RuntimeError(f"{problem.state} {problem.message}"))
            stop = program.stop = await going()
        thrown = program.thrown
        if isinstance(stop, Raised) and thrown and stop.message == f"{thrown.state} {thrown.message}":
            return thrown
        job.log.caught += [thrown] if thrown else []
        if isinstance(stop, Raised) and stop.fatal:
            self._own_functions = {}
        return program.here(_problem_of(stop, began=program.calls > 0)) if isinstance(stop, Raised) else None

    async def _call_program(self, job: Job, path: Path, values: dict[str, str]) -> dict[str, Any]:
        """It has variables of its own, and shares the job's log and its limit on steps."""
        if self._depth >= _DEEPEST:
            raise NotDone(Problem("stopped", "limit", f"Programs may call each other {_DEEPEST} deep."))
        source, inner = Source(read_text(path, "program")), Interpreter(self._browser)
        inner._depth = self._depth + 1
        program = _Program(source, source.runnable(source.functions), job, self._takeovers, self._approvals.refusals)
        try:
            await inner._sandbox.start("pass", _ignore, {"vars": values, "outputs": {}})
            problem = await source.fault(source.functions, inner._runs)
            if problem := problem or await inner._until_it_ends(program, time.monotonic(), math.inf):
                state = problem.state if problem.state in ("unknown", "stopped") else "failed"
                raise NotDone(replace(problem, state=state, message=f"{path.name}: {problem_text(problem)}"))
            outputs = await inner.variable("outputs")
        finally:
            await inner.discard()
        return outputs if isinstance(outputs, dict) else {}

    def _hold_to_limits(self, program: _Program, seconds: float) -> None:
        settings = program.job.tab.settings
        program.calls += 1
        if program.takeovers != self._takeovers:
            message = "A person has taken over the browser. Observe to wait until they hand it back."
            raise NotDone(Problem("stopped", "person_in_control", message))
        if program.refusals != self._approvals.refusals:
            raise NotDone(Problem("stopped", "not_approved", "A write was not approved, so the rest was not done."))
        if program.seconds + seconds > settings.program_timeout:
            raise NotDone(Problem("stopped", "limit", f"A program may take {settings.program_timeout:g} s in all."))
        if program.calls > (most := _CALLS_PER_STEP * settings.max_program_steps):
            raise NotDone(Problem("stopped", "limit", f"A program may call our functions {most:,} times."))


async def _call(functions: Functions, job: Job, call: Call) -> Any:
    """Raises only `NotDone` and `Paused`."""
    name = call.name.removeprefix(OURS)
    if name.endswith(".sleep"):
        name, call = "wait", replace(call, args=(), kwargs={"ms": call.args[0] * 1000})
    if name not in SIGNATURES:
        raise NotDone(Problem("error", "bad_program", unknown_name(name)))
    try:
        SIGNATURES[name].bind(*call.args, **call.kwargs)
    except TypeError as error:
        raise NotDone(Problem("error", "bad_argument", f"{name}(): {error}. It is {usage(name)}.")) from None
    try:
        return await getattr(functions, name)(*call.args, **call.kwargs)
    except ValueError as error:
        raise NotDone(Problem("error", "bad_argument", f"{name}(): {error}.")) from None
    except SurefootError as error:
        # A page that was opened and gave no answer may have done what its address asks.
        if isinstance(error, BrowserError) and error.code in _LOST_TOUCH and name in ("open", "back"):
            raise NotDone(Problem("unknown", error.code, f"{error.message} {MAY_HAVE_LANDED}")) from None
        candidates = "".join(f"\n  {control_text(each)}" for each in job.tab.scrubbed(getattr(error, "candidates", ())))
        raise NotDone(Problem("refused", error.code, f"{name}: {error.message}{candidates}")) from None


def _problem_of(raised: Raised, *, began: bool) -> Problem:
    if raised.fatal:
        limits = f"A program may compute for {CPU_SECONDS} s, and use {MEMORY // 2**20} MB."
        cause = limits if raised.message.startswith(("feed time", "memory")) else f"{raised.message.rstrip('.')}."
        return Problem("stopped", "limit", f"{cause} All variables are lost.")
    if raised.kind in ("SyntaxError", "NotImplementedError") and not began:
        # Code that was pasted from a page or a chat may hold characters that cannot be seen.
        named = (each if each.isprintable() else unicodedata.name(each, each) for each in raised.message)
        return Problem("invalid", "bad_program", f"{raised.kind}: {''.join(named)}")
    denied = raised.kind == "PermissionError" or "not supported in this environment" in raised.message
    advice = ". Programs have no files or environment: use save(), and read() for a download." * denied
    return Problem("error", "raised", f"{raised.kind}: {raised.message}{advice}".removesuffix(": "))


def _ignore(_: str) -> None:
    """Takes what a line of ours would print."""
