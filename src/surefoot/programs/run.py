"""One program in its sandbox: run from one of our functions to the next, until it ends or is to pause."""

import logging
import math
import time
import unicodedata
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from surefoot.engine.features.approvals import Approvals, Progress
from surefoot.engine.features.write_watch import NotYet
from surefoot.engine.values.quoting import MAY_HAVE_LANDED
from surefoot.errors import BrowserError, SurefootError
from surefoot.policy.files import STAGED
from surefoot.programs.callbacks import Uses
from surefoot.programs.functions import SIGNATURES, Functions, usage
from surefoot.programs.job import Job
from surefoot.programs.moves import move_of
from surefoot.programs.prelude import OURS, prelude
from surefoot.programs.report import problem_text
from surefoot.programs.results import NotDone, Paused, Problem
from surefoot.programs.sandbox import CPU_SECONDS, MEMORY, Call, Finished, Raised, Sandbox, Stop
from surefoot.programs.source import Source, unknown_name
from surefoot.programs.tracing import traced_step
from surefoot.render.lines import control_text
from surefoot.storage import read_text

log = logging.getLogger(__name__)

_CALLS_PER_STEP = 10
"""A program may look this many times as often as it may take steps."""
_DEEPEST = 3
_LOST_TOUCH = ("timeout", "navigation_timeout", "disconnected")


class Scope:
    """A sandbox, and the names to which its programs have given functions of their own."""

    def __init__(self, timezone: str | None) -> None:
        self.sandbox = Sandbox(prelude(SIGNATURES), timezone)
        self.functions: Uses = {}

    async def value_of(self, name: str) -> Any:
        """What the programs so far have left under a name, or None."""
        stop = await self.sandbox.start(name, _ignore)
        return stop.value if isinstance(stop, Finished) else None

    async def runs(self, line: str) -> bool:
        return isinstance(await self.sandbox.start(line, _ignore), Finished)


@dataclass(eq=False)
class Run:
    source: Source
    scope: Scope
    job: Job
    depth: int = 0
    code: str = ""
    """As the sandbox has it."""
    stop: Stop | None = None
    seconds: float = 0
    calls: int = 0
    thrown: Problem | None = None
    """What it was last told had not been done."""
    called: "Run | None" = None
    """The saved program that it has called, while that is under way."""
    progress: Progress = field(default_factory=Progress)

    @property
    def line(self) -> int | None:
        if isinstance(self.stop, Call) and self.stop.offset is not None:
            return self.code.encode().count(b"\n", 0, self.stop.offset) + 1
        if isinstance(self.stop, Finished):
            return self.source.text.rstrip().count("\n") + 1
        return self.stop.line if isinstance(self.stop, Raised) else None

    @property
    def paused(self) -> bool:
        return isinstance(self.stop, Call)

    async def prepare(self, inputs: dict[str, Any]) -> Problem | None:
        """`inputs` become its variables. Gives the reason if it cannot run."""
        scope = self.scope
        if await scope.sandbox.was_lost():
            self.job.log.notes.append("Note: the sandbox had stopped, so the variables of earlier programs are lost.")
            scope.functions = {}
        own = self.source.functions_after(scope.functions)
        self.code = self.source.runnable(own)
        if inputs:
            await scope.sandbox.start("pass", _ignore, inputs)
        if (fault := await self.source.fault(own, scope.runs)) is None:
            scope.functions = own
        return fault

    async def drop(self) -> None:
        """Let go of the programs that it has called."""
        called, self.called = self.called, None
        if called:
            await called.drop()
            await called.scope.sandbox.close()

    async def go_on(self) -> Problem | None:
        """Until it ends, or until the job is to pause."""
        began = time.monotonic()
        try:
            return await self._go_on(began)
        finally:
            self.seconds += time.monotonic() - began

    async def _go_on(self, began: float) -> Problem | None:
        job, sandbox, first = self.job, self.scope.sandbox, self.calls
        approvals = job.browser.feature(Approvals)
        stop = self.stop = self.stop or await sandbox.start(self.code, job.print)
        while isinstance(stop, Call):
            if time.monotonic() >= job.pause_at and self.calls > first:
                return None
            try:
                await approvals.wait_in(job.tab, job.pause_at)
            except NotYet:
                return None
            if self.depth == 0:
                self.progress.reach(job.tab, self.source.text, self.line, job.values)
            if self.thrown:
                job.log.caught.append(self.thrown)
            self.thrown = None
            try:
                self._hold_to_limits(time.monotonic() - began)
                job.once.reach(self.source.text, self.line)
                block = self.source.block_at(self.line)
                functions = Functions(job, self._call_program, self.source.line(self.line), block)
                do = partial(_call, functions, job, stop)
                if move := move_of(stop, self.source, self.line, do):
                    do = partial(job.make, move, do)
                answer = await traced_step(job.browser, stop.name, self.line, do)
                going = partial(sandbox.answer, answer)
            except Paused:
                return None
            except NotDone as not_done:
                problem = self._here(not_done.problem)
                if problem.state in ("unknown", "stopped"):
                    job.silence()
                    return problem
                self.thrown = problem
                going = partial(sandbox.throw, RuntimeError(f"{problem.state} {problem.message}"))
            stop = self.stop = await going()
        thrown = self.thrown
        job.once.reach(self.source.text, self.line if isinstance(stop, Raised) else math.inf)
        if isinstance(stop, Raised) and thrown and stop.message == f"{thrown.state} {thrown.message}":
            return thrown
        job.log.caught += [thrown] if thrown else []
        if isinstance(stop, Raised) and stop.fatal:
            self.scope.functions = {}
        return self._here(_problem_of(stop, began=self.calls > 0)) if isinstance(stop, Raised) else None

    def _here(self, problem: Problem) -> Problem:
        return replace(
            problem, line=self.line, source=self.source.quoted_line(self.line, self.job.browser.secrets.typed)
        )

    async def _call_program(self, path: Path, values: dict[str, str]) -> dict[str, Any]:
        """It has variables of its own, and shares the job's log, its pauses and its limit on steps."""
        if self.depth >= _DEEPEST:
            raise NotDone(Problem("stopped", "limit", f"Programs may call each other {_DEEPEST} deep."))
        problem = None
        if (called := self.called) is None:
            scope = Scope(self.job.tab.settings.timezone)
            called = self.called = Run(Source(read_text(path, "program")), scope, self.job, self.depth + 1)
            called.progress = self.progress
            self.job.note_values(values)
            problem = await called.prepare({"vars": values, "outputs": {}})
        problem = problem or await called.go_on()
        if problem is None and called.paused:
            raise Paused
        outputs = None if problem else await called.scope.value_of("outputs")
        await self.drop()
        if problem:
            state = problem.state if problem.state in ("unknown", "stopped") else "failed"
            raise NotDone(replace(problem, state=state, message=f"{path.name}: {problem_text(problem)}"))
        return outputs if isinstance(outputs, dict) else {}

    def _hold_to_limits(self, seconds: float) -> None:
        settings = self.job.tab.settings
        self.calls += 1
        if self.job.taken_over:
            message = "A person has taken over the browser. Observe to wait until they hand it back."
            raise NotDone(Problem("stopped", "person_in_control", message))
        if self.seconds + seconds - self.progress.waited > settings.program_timeout:
            raise NotDone(Problem("stopped", "limit", f"A program may take {settings.program_timeout:g} s in all."))
        if self.calls > (most := _CALLS_PER_STEP * settings.max_program_steps):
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
    staging = STAGED.set(job.staged.content_of)
    try:
        return await getattr(functions, name)(*call.args, **call.kwargs)
    except (TypeError, ValueError) as error:
        log.debug("%s() was given what it cannot use", name, exc_info=True)
        raise NotDone(Problem("error", "bad_argument", f"{name}(): {error}. It is {usage(name)}.")) from None
    except SurefootError as error:
        # A page that was opened and gave no answer may have done what its address asks.
        if isinstance(error, BrowserError) and error.code in _LOST_TOUCH and name in ("open", "back"):
            raise NotDone(Problem("unknown", error.code, f"{error.message} {MAY_HAVE_LANDED}")) from None
        candidates = "".join(f"\n  {control_text(each)}" for each in job.tab.scrubbed(getattr(error, "candidates", ())))
        raise NotDone(Problem("refused", error.code, f"{name}: {error.message}{candidates}")) from None
    finally:
        STAGED.reset(staging)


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
