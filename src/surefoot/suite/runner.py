"""Finding the recipes of a folder, and replaying each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from surefoot import sdk
from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.saved_login import SavedLogins
from surefoot.engine.features.screenshots import screenshot
from surefoot.errors import InputError, SurefootError
from surefoot.plans import Report
from surefoot.plans.lone_run import LoneRun
from surefoot.plans.oversight import NO_TERMS, Terms
from surefoot.programs.saved import SavedProgram, is_program
from surefoot.programs.unattended import ProgramRun, run_saved
from surefoot.recipes.format import Recipe
from surefoot.recipes.replaying.replay import Replay
from surefoot.recipes.report import output_lines, run_lines
from surefoot.recipes.results import Run
from surefoot.render import describe
from surefoot.storage import read_json, write_atomic

_PAGE_BYTES = 50_000


@dataclass(frozen=True, slots=True)
class Case:
    """One file's outcome: a recipe's run, a program's, or the error that kept it from starting."""

    path: Path
    run: Run | ProgramRun | None = None
    error: SurefootError | None = None
    screenshot: Path | None = None
    notes: tuple[str, ...] = ()
    report: Report | None = None

    @property
    def ok(self) -> bool:
        return self.error is None and all(each.ok for each in (self.run, self.report) if each)

    @property
    def lines(self) -> list[str]:
        if isinstance(self.run, ProgramRun):
            told = self.run.outcome.text.split("\n")
        else:
            told = list(run_lines(self.run)) if self.run else [str(self.error)] * bool(self.error)
        told += output_lines(self.run.outputs) if self.run else ()
        return [
            *told,
            *(self.report.lines if self.report else ()),
            *self.notes,
            *([f"Screenshot: {self.screenshot}"] if self.screenshot else []),
        ]


def recipe_files(path: Path) -> list[Path]:
    """`path` itself, or the recipes in a folder. A broken file counts as one, so that it cannot drop out unseen."""
    if not path.is_dir():
        return [path]
    shown = (each for each in path.rglob("*") if not any(part[0] == "." for part in each.relative_to(path).parts))
    files = [
        each for each in sorted(shown) if each.suffix.lower() == ".json" and each.is_file() and _may_be_recipe(each)
    ]
    if not files:
        raise InputError("no_recipes", f"There is no recipe in {path}.")
    return files


def _may_be_recipe(path: Path) -> bool:
    try:
        content = read_json(path, "recipe")
    except InputError:
        return True
    return isinstance(content, dict) and ("steps" in content or "variables" in content)


def check_variables(files: Sequence[Path], variables: Mapping[str, str]) -> None:
    """Each recipe takes the variables that it has. One that none has is a slip, which would run the defaults."""
    known: set[str] = set()
    for path in files:
        try:
            if is_program(path):
                return  # It is alone, and judges its own.
            known |= Recipe.load(path).variables.keys()
        except InputError:
            return  # It may have been the one, and it is reported in its turn.
    if unknown := [name for name in variables if name not in known]:
        have = f"Known: {', '.join(sorted(known))}." if known else "None has any."
        raise InputError("unknown_variable", f"No recipe has the variable {unknown[0]!r}. {have}")


async def run_file(
    browser: Browser, path: Path, variables: Mapping[str, str], terms: Terms = NO_TERMS, **how: Any
) -> Case:
    """Replay one file in a fresh session, keep its repairs, and picture its failure. `how` goes to `Replay`."""
    try:
        recipe = SavedProgram.load(path) if is_program(path) else Recipe.load(path)
        own = {name: value for name, value in variables.items() if name in recipe.variables or is_program(path)}
        recipe.values(own)
    except InputError as error:
        return Case(path, error=error)
    # A profile or an attached browser keeps its logins in the default session. Any other is new once it is closed.
    session = browser.default_session
    try:
        tab = await browser.open(session=session)
        async with await LoneRun.begin(browser, tab, terms, path.name, f"{recipe} {own} {how}") as overseen:
            if overseen.finished:
                return Case(path, report=await overseen.end())
            run, tab = await _run(browser, overseen, recipe, own, how)
            case = await _conclude(browser, Case(path, run), tab)
            return replace(case, report=await overseen.end(run.fault))
    except InputError as error:
        return Case(path, error=error)
    finally:
        await browser.feature(SavedLogins).catch_up(session)
        await browser.close_session(session)


async def _run(
    browser: Browser, overseen: LoneRun, job: Recipe | SavedProgram, values: Mapping[str, str], how: Mapping[str, Any]
) -> tuple[Run | ProgramRun, Tab]:
    if isinstance(job, Recipe):
        replay = Replay(sdk.public_tab(browser, overseen.tab), job, values, **how)
        replay.watch = overseen.watch
        run = await replay.run()
        return run, sdk.engine_tab(run.tab)
    ran = await run_saved(job, browser, overseen.tab, values, overseen.watch)
    if ran.failure and ran.failure.state == "invalid":
        raise InputError(ran.failure.code, ran.fault)
    return ran, ran.tab


async def _conclude(browser: Browser, case: Case, tab: Tab) -> Case:
    run, name = case.run, f"{case.path.stem}-failure"
    try:
        if case.ok:
            if isinstance(run, Run) and run.repairs:
                run.recipe.save(case.path)
                return replace(case, notes=("The repairs are saved.",))
            return case
        if not tab.session.policy.allows_artifacts:
            text = describe(await calls.observe(tab, budget=_PAGE_BYTES), _PAGE_BYTES)
            write_atomic(file := browser.files.fresh(f"{name}.txt"), browser.secrets.redact(text) + "\n")
            return replace(case, notes=(f"No screenshot, as a secret was used. The page as text: {file}",))
        image = await screenshot(tab)
        write_atomic(picture := browser.files.fresh(f"{name}.jpg"), image.data)
        return replace(case, screenshot=picture)
    except SurefootError as error:
        return replace(case, notes=(f"{'The repairs were not saved' if case.ok else 'No screenshot'}: {error}",))
