"""Telling the trace, if one is running, of a program and of each function that it calls."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.recorders import Recorders
from surefoot.engine.values.redaction import scrub
from surefoot.programs.passwords import without_typing
from surefoot.programs.prelude import OURS
from surefoot.programs.results import NotDone, Outcome


async def traced_program(browser: Browser, code: str, run: Callable[[], Awaitable[Outcome]]) -> Outcome:
    """What is told of its outcome has no typed passwords. What it printed and returned is data, and is left alone."""
    tracer, typed = browser.feature(Recorders).tracer, browser.secrets.typed

    async def masked() -> Outcome:
        outcome = await run()
        problem, caught, text = scrub((outcome.problem, outcome.caught, outcome.text), typed.mask)
        return replace(outcome, problem=problem, caught=caught, text=text)

    if tracer is None:
        return await masked()
    code = browser.secrets.withhold(code)
    with tracer.program(code, partial(without_typing, code, typed)) as call:
        outcome = await masked()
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
