"""Running a saved program with nobody to read its reply."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.write_watch import WriteWatch
from surefoot.programs.interpreter import Interpreter
from surefoot.programs.once import Once
from surefoot.programs.report import problem_text
from surefoot.programs.results import Outcome, Problem
from surefoot.programs.saved import SavedProgram
from surefoot.programs.staging import StagedFiles


@dataclass(frozen=True, slots=True)
class ProgramRun:
    outcome: Outcome
    outputs: dict[str, Any]
    tab: Tab
    """The tab that it ended in."""
    seconds: float

    @property
    def ok(self) -> bool:
        return self.outcome.ok

    @property
    def failure(self) -> Problem | None:
        return self.outcome.problem

    @property
    def fault(self) -> str:
        return problem_text(self.failure) if self.failure else ""


async def run_saved(
    program: SavedProgram,
    browser: Browser,
    tab: Tab,
    values: Mapping[str, str],
    watch: WriteWatch,
    once: Once | None = None,
    staged: StagedFiles | None = None,
) -> ProgramRun:
    """In a sandbox of its own, so that nothing is left over from another run."""
    interpreter, began = Interpreter(browser, unattended=watch), time.monotonic()
    interpreter.once, interpreter.staged, interpreter.folder = once, staged, program.folder
    try:
        outcome = await interpreter.run(tab, program.code, inputs={"vars": dict(values), "outputs": {}})
        left = await interpreter.variable("outputs")
    finally:
        await interpreter.discard()
    named = {str(name): each for name, each in (left if isinstance(left, dict) else {"outputs": left}).items()}
    outputs = json.loads(json.dumps(named, default=str, skipkeys=True)) if left is not None else {}
    return ProgramRun(outcome, tab.scrubbed(outputs), interpreter.tab or tab, time.monotonic() - began)
