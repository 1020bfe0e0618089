"""The tool for recipes."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Literal
from weakref import WeakKeyDictionary

from pydantic import Field

from surefoot import sdk
from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.quoting import counted, quote
from surefoot.errors import BrowserError, InputError, PolicyError
from surefoot.models import configured
from surefoot.plans.lone_run import addresses_in
from surefoot.policy.files import REPLACING
from surefoot.programs.passwords import fit_to_save
from surefoot.programs.saved import SavedProgram, is_program
from surefoot.recipes import Recipe, Replay, Run
from surefoot.recipes.format import variables_of
from surefoot.recipes.library import recipe_file
from surefoot.recipes.recording.saving import chosen, draft
from surefoot.recipes.report import entry_text, output_lines, run_lines
from surefoot.render.lines import cut, size
from surefoot.tools.browsing import reply_for
from surefoot.tools.programs import JobArguments, only_once
from surefoot.tools.saved_jobs import saved_jobs
from surefoot.tools.tool import Reply, Tool
from surefoot.tools.workspace import Workspace

_LISTED = 60
_SUFFIXES = {"typescript": ".spec.ts", "python": "_test.py"}

_stopped: WeakKeyDictionary[Workspace, list[tuple[Replay, Path]]] = WeakKeyDictionary()
"""Each caller's replays that did not reach their end, one for each tab."""


class Recipes(JobArguments):
    synonyms: ClassVar = {
        "variables": "vars", "file": "path", "name": "path", "run": "replay", "format": "language", "ts": "typescript",
        "js": "typescript", "javascript": "typescript", "playwright": "typescript", "py": "python", "pytest": "python",
    }  # fmt: skip

    action: Literal["save", "replay", "resume", "export", "list"]
    path: str | None = Field(None, description="x.json; x.py for the last program")
    vars: dict[str, Any] = Field({}, description="{name: value}. save: as typed")
    steps: tuple[str, ...] = Field((), description='save: of list, e.g. "3-7"')
    outputs: tuple[str, ...] = Field((), description="save: read names")
    heal: bool = False
    target: str | None = None
    language: Literal["typescript", "python"] = "typescript"

    @property
    def values(self) -> dict[str, str]:
        if wrong := [name for name, value in self.vars.items() if not isinstance(value, str | int | float)]:
            raise InputError("bad_argument", f"Give the variable {quote(wrong[0], 40)} a text or a number.")
        return {name: str(value) for name, value in self.vars.items()}

    @property
    def file(self) -> str:
        if not self.path:
            raise InputError("bad_argument", f"{self.action} needs a path, such as checkout.json.")
        return self.path if Path(self.path).suffix else f"{self.path}.json"


async def recipe(workspace: Workspace, given: Recipes) -> Reply:
    if given.action in ("replay", "resume"):
        return await _replay(workspace, given)
    if given.terms(workspace):
        raise InputError("bad_argument", "dry_run, plan and changes are for the action replay.")
    text = "\n".join({"save": _save, "export": _export, "list": _list}[given.action](workspace, given))
    return Reply(cut(workspace.browser.secrets.redact(text), workspace.settings.budget))


def _save(workspace: Workspace, given: Recipes) -> Iterator[str]:
    if is_program(Path(given.file)):
        yield from _save_program(workspace, given)
        return
    place = workspace.browser.files.destination(given.file, "a recipe")
    journal = workspace.tab(given.tab).session.journal
    numbers = [number for text in given.steps for number in _numbers(text)] or None
    made = draft(chosen(list(journal), numbers), given.values, given.outputs, typed=workspace.browser.secrets.typed)
    made.recipe.save(place.path)
    yield f"Saved {counted(len(made.recipe.steps), 'step')} to {place}."
    for name in made.recipe.variables:
        users = [str(number) for number, step in enumerate(made.recipe.steps, 1) if name in variables_of(step)]
        yield f"Variable {name}: step {', '.join(users)}."
    if made.recipe.outputs:
        yield f"Outputs: {', '.join(made.recipe.outputs)}."
    if numbers is None and len(journal) == journal.maxlen:
        yield f"Only the last {journal.maxlen} steps were still known."
    yield from made.notes


def _save_program(workspace: Workspace, given: Recipes) -> Iterator[str]:
    place = workspace.browser.files.destination(given.file, "a program")
    if (code := workspace.programs.last_code) is None:
        message = "The last program did not reach its end, or none has run. Run it to its end, and save again."
        raise InputError("nothing_to_save", f"{message} To save the steps, end path in .json.")
    secrets = workspace.browser.secrets
    text, notes = fit_to_save(SavedProgram.with_variables(code, given.values).code, secrets.typed)
    program = SavedProgram(secrets.withhold(text))
    place.write(program.code)
    yield f"Saved the last program to {place}. Variables: {', '.join(program.variables) or 'none'}."
    if refs := re.findall(r"""["'](e\d+)["']""", code):
        yield f"Fragile: {refs[0]} is a ref, which means nothing in a later run. Write the program with names."
    if not program.first_url:
        yield "Fragile: it opens no address of its own, and a replay starts on a blank page."
    yield from notes


def _numbers(text: str) -> Iterator[int]:
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,4})\s*(?:-\s*(\d{1,4})\s*)?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise InputError("bad_argument", f'{quote(part, 20)} is not a step or a range. Write "2" or "4-7".')
        yield from range(int(found[1]), int(found[2] or found[1]) + 1)


def _list(workspace: Workspace, given: Recipes) -> Iterator[str]:
    for job in saved_jobs(workspace.browser.files):
        variables = f", vars {', '.join(job.variables)}" if job.variables else ""
        yield f"Recipe {quote(job.name)}: {'a program' if job.steps is None else f'{job.steps} steps'}{variables}"
    journal = list(workspace.tab(given.tab).session.journal) if given.tab or workspace.current else []
    first = max(0, len(journal) - _LISTED)
    yield f"Done in this session{f', after {first} earlier steps' if first else ''}:" if journal else "No steps yet."
    yield from (f"{number} {entry_text(entry)}" for number, entry in enumerate(journal[first:], first + 1))


def _export(workspace: Workspace, given: Recipes) -> Iterator[str]:
    from surefoot.recipes.export import export, left_behind, load_for_export

    source = recipe_file(workspace.browser.files, given.file)
    loaded = load_for_export(source)
    code = export(loaded, given.language)
    place = workspace.browser.files.destination(source.stem + _SUFFIXES[given.language], "a test")
    place.write(code)
    yield f"Wrote {place.path} ({len(code.splitlines())} lines){REPLACING * place.replaces}."
    yield from left_behind(loaded)


async def _replay(workspace: Workspace, given: Recipes) -> Reply:
    resumes = given.action == "resume" or given.target
    path = recipe_file(workspace.browser.files, given.file) if given.path or not resumes else None
    if (terms := given.terms(workspace)) and (resumes or given.heal):
        raise InputError("bad_argument", "dry_run, plan and changes go with replay, and with no heal or target.")
    if resumes:
        return await _resume(workspace, given, path)
    assert path
    tab = workspace.tab(given.tab) if given.tab else await workspace.current_or_new()
    job = path, terms, *given.values.items()
    return await only_once(workspace, tab, job, partial(_start, workspace, given, path, tab))


async def _start(workspace: Workspace, given: Recipes, path: Path, tab: Tab) -> Reply:
    if is_program(path):
        program = SavedProgram.load(path)
        return await _run_program(
            workspace, given, f"{program.code}\noutputs or None", program.values(given.values), tab
        )
    if given.terms(workspace):  # The interpreter keeps a job's guard up while it pauses.
        recipe = Recipe.load(path)
        code = f"recipe({str(path)!r}, **vars) or None  # {' '.join(addresses_in(recipe.to_json()))}"
        return await _run_program(workspace, given, code, recipe.values(given.values), tab)
    replay = Replay(sdk.public_tab(workspace.browser, tab), Recipe.load(path), given.values, heal=given.heal)
    if any(each.tab is tab and each.is_paused_run_of(replay) for each, _ in _stopped.get(workspace, ())):
        return await _resume(workspace, given, path)
    _stopped[workspace] = [
        each for each in _stopped.get(workspace, ()) if not (each[0].tab is tab or each[0].tab.closed)
    ]
    return await _go_on(workspace, given, replay, path)


async def _resume(workspace: Workspace, given: Recipes, path: Path | None) -> Reply:
    """The named tab's replay, or else the current tab's, or else the latest."""
    tab = workspace.tab(given.tab) if given.tab else workspace.current
    candidates = [each for each in _stopped.get(workspace, ()) if path in (None, each[1])]
    own = [each for each in candidates if tab and each[0].tab.family == tab.family]
    if not (candidates := own if own or given.tab else candidates):
        what = f"No replay of {path.name}" if path else "No replay"
        raise InputError("nothing_to_resume", f"{what} has stopped. Use replay, with a path and no target.")
    replay, path = candidates[-1]
    if given.vars and not replay.has_values(given.values):
        raise InputError("nothing_to_resume", "The replay that stopped has other values. Give no vars, or no target.")
    replay.refuse_if_moved()
    _stopped[workspace].remove((replay, path))  # A second resume at the same time must find nothing.
    replay.resolver.heal |= given.heal
    return await _go_on(workspace, given, replay, path)


async def _go_on(workspace: Workspace, given: Recipes, replay: Replay, path: Path) -> Reply:
    if replay.resolver.heal and configured(workspace.settings, "decider"):
        replay.resolver.decider = workspace.models.decider
    replay.pause_at = workspace.pause_time()
    async with replay.tab.hold():
        try:
            run = await replay.run(given.target)
        except BaseException:
            _stopped[workspace].append((replay, path))
            raise
        return await _report(workspace, given, replay, run, path)


async def _report(workspace: Workspace, given: Recipes, replay: Replay, run: Run, path: Path) -> Reply:
    lines, tab = list(run_lines(run)), sdk.engine_tab(run.tab)
    if run.failure:
        _stopped[workspace].append((replay, path))
        lines += _advice(run, healing=replay.resolver.heal)
    elif run.repairs:
        lines.append(_write_back(workspace, run, path))
    if not given.tab:
        workspace.current = tab
    budget = workspace.settings.budget
    if run.paused:
        return Reply(cut(workspace.browser.secrets.redact("\n".join(lines)), budget), value=run)
    text = cut("\n".join([*lines, *output_lines(run.outputs)]), budget * 2 // 3)
    try:
        page = reply_for(workspace, tab, await calls.observe(tab), budget - size(text) - 1).text
    except BrowserError as error:
        page = error.message
    return Reply(f"{workspace.browser.secrets.redact(text)}\n{page}", not run.ok, value=run)


async def _run_program(workspace: Workspace, given: Recipes, code: str, values: dict[str, str], tab: Tab) -> Reply:
    inputs, terms, name = {"vars": values, "outputs": {}}, given.terms(workspace), Path(given.file).name
    outcome = await workspace.programs.run(tab, code, pauses=workspace.over_mcp, inputs=inputs, terms=terms, name=name)
    return Reply(outcome.text, not outcome.ok, value=outcome)


def _advice(run: Run, *, healing: bool) -> Iterator[str]:
    assert run.failure
    if run.paused:
        yield "Call action resume to go on."
    elif run.failure.code == "target_missing":
        yield f"To go on from this step, call action resume with target: its ref{'' if healing else ', or with heal'}."
    elif run.failure.state == "refused":
        yield "Clear what is in the way, then call action resume to go on from this step."


def _write_back(workspace: Workspace, run: Run, path: Path) -> str:
    try:
        run.recipe.save(workspace.browser.files.writable(str(path)))
    except (InputError, PolicyError) as error:
        return f"The repairs were not saved: {error.message}"
    return f"The repairs are saved in {path}."


TOOLS = (Tool("browser_recipe", "Save this session's steps; replay them with no model.", Recipes, "write", recipe),)
