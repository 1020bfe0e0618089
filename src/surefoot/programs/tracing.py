"""Telling the trace, if one is running, of a program and of each function that it calls."""

from collections.abc import Awaitable, Callable
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.recorders import Recorders
from surefoot.programs.prelude import OURS
from surefoot.programs.results import NotDone, Outcome


async def traced_program(browser: Browser, code: str, run: Callable[[], Awaitable[Outcome]]) -> Outcome:
    tracer = browser.feature(Recorders).tracer
    if tracer is None:
        return await run()
    with tracer.program(code) as call:
        outcome = await run()
        call.reply, call.is_error = outcome.text, not outcome.ok
        if problem := outcome.problem:
            call.state, call.stopped_at = problem.state, problem.line
        elif outcome.paused:
            call.state = "paused"
        return outcome


async def traced_step(browser: Browser, function: str, line: int | None, run: Callable[[], Awaitable[Any]]) -> Any:
    tracer = browser.feature(Recorders).tracer
    if tracer is None:
        return await run()
    with tracer.step(function.removeprefix(OURS), line) as part:
        try:
            return await run()
        except NotDone as not_done:
            if part:
                part.finished, part.problem = True, (not_done.problem.state, not_done.problem.message)
            raise
