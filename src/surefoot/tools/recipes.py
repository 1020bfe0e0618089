"""The tool for recipes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Literal
from weakref import WeakKeyDictionary

from pydantic import Field

from surefoot import sdk
from surefoot.engine.values.quoting import quote
from surefoot.errors import BrowserError, InputError, PolicyError
from surefoot.models import configured
from surefoot.recipes import Recipe, Replay, Run
from surefoot.recipes.format import variables_of
from surefoot.recipes.library import recipe_file
from surefoot.recipes.report import entry_text, output_lines, run_lines
from surefoot.recipes.saving import chosen, draft
from surefoot.render import describe
from surefoot.render.lines import cut, size
from surefoot.storage import write_atomic
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace

_LISTED = 60
_SUFFIXES = {"typescript": ".spec.ts", "python": "_test.py"}

_stopped: WeakKeyDictionary[Workspace, tuple[Replay, Path]] = WeakKeyDictionary()
"""Each caller's latest replay that did not reach its end."""


class Recipes(TabArguments):
    synonyms: ClassVar = {
        "variables": "vars", "file": "path", "name": "path", "run": "replay", "format": "language", "ts": "typescript",
        "js": "typescript", "javascript": "typescript", "playwright": "typescript", "py": "python", "pytest": "python",
    }  # fmt: skip

    action: Literal["save", "replay", "resume", "export", "list"]
    path: str | None = None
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
    text = "\n".join({"save": _save, "export": _export, "list": _list}[given.action](workspace, given))
    return Reply(cut(workspace.browser.secrets.redact(text), workspace.settings.budget))


def _save(workspace: Workspace, given: Recipes) -> Iterator[str]:
    path = workspace.browser.files.writable(given.file)
    journal = workspace.tab(given.tab).session.journal
    numbers = [number for text in given.steps for number in _numbers(text)] or None
    made = draft(chosen(list(journal), numbers), given.values, given.outputs)
    made.recipe.save(path)
    yield f"Saved {len(made.recipe.steps)} steps to {path}."
    for name in made.recipe.variables:
        users = [str(number) for number, step in enumerate(made.recipe.steps, 1) if name in variables_of(step)]
        yield f"Variable {name}: step {', '.join(users)}."
    if made.recipe.outputs:
        yield f"Outputs: {', '.join(made.recipe.outputs)}."
    if numbers is None and len(journal) == journal.maxlen:
        yield f"Only the last {journal.maxlen} steps were still known."
    yield from made.notes


def _numbers(text: str) -> Iterator[int]:
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,4})\s*(?:-\s*(\d{1,4})\s*)?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise InputError("bad_argument", f'{quote(part, 20)} is not a step or a range. Write "2" or "4-7".')
        yield from range(int(found[1]), int(found[2] or found[1]) + 1)


def _list(workspace: Workspace, given: Recipes) -> Iterator[str]:
    folder = workspace.browser.files.resolve(".")
    for path in sorted([*folder.glob("*.json"), *folder.glob("*/*.json")])[:200]:
        try:
            saved = Recipe.load(recipe_file(workspace.browser.files, str(path)))
        except (InputError, PolicyError):
            continue  # The folder holds other JSON too.
        variables = f", vars {', '.join(saved.variables)}" if saved.variables else ""
        yield f"Recipe {quote(str(path.relative_to(folder)))}: {len(saved.steps)} steps{variables}"
    journal = list(workspace.tab(given.tab).session.journal) if given.tab or workspace.current else []
    first = max(0, len(journal) - _LISTED)
    yield f"Done in this session{f', after {first} earlier steps' if first else ''}:" if journal else "No steps yet."
    yield from (f"{number} {entry_text(entry)}" for number, entry in enumerate(journal[first:], first + 1))


def _export(workspace: Workspace, given: Recipes) -> Iterator[str]:
    from surefoot.recipes.export import export

    source = recipe_file(workspace.browser.files, given.file)
    code = export(Recipe.load(source), given.language)
    path = workspace.browser.files.writable(source.stem + _SUFFIXES[given.language])
    write_atomic(path, code)
    yield f"Wrote {path} ({len(code.splitlines())} lines)."


async def _replay(workspace: Workspace, given: Recipes) -> Reply:
    if given.action == "resume" or given.target:
        if workspace not in _stopped:
            raise InputError("nothing_to_resume", "No replay has stopped. Use replay, with a path.")
        replay, path = _stopped[workspace]
        replay.resolver.heal |= given.heal
    else:
        path = recipe_file(workspace.browser.files, given.file)
        loaded = Recipe.load(path)
        tab = workspace.tab(given.tab) if given.tab else await workspace.current_or_new()
        replay = Replay(sdk.public_tab(workspace.browser, tab), loaded, given.values, heal=given.heal)
    if replay.resolver.heal and configured(workspace.settings, "decider"):
        replay.resolver.decider = workspace.models.decider
    run = await replay.run(given.target)
    _stopped.pop(workspace, None)
    lines = list(run_lines(run))
    if run.failure:
        _stopped[workspace] = replay, path
        lines += _advice(run, healing=replay.resolver.heal)
    elif run.repairs:
        lines.append(_write_back(workspace, run, path))
    if not given.tab:
        workspace.current = sdk.engine_tab(run.tab)
    budget = workspace.settings.budget
    text = cut("\n".join([*lines, *output_lines(run)]), budget * 2 // 3)
    try:
        page = describe(await run.tab.observe(), budget - size(text) - 1)
    except BrowserError as error:
        page = error.message
    return Reply(f"{workspace.browser.secrets.redact(text)}\n{page}", not run.ok, value=run)


def _advice(run: Run, *, healing: bool) -> Iterator[str]:
    assert run.failure
    if run.failure.code == "target_missing":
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
