"""The tools that use a model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from pydantic import ConfigDict, Field

from surefoot.assist.goal import Pursuer
from surefoot.assist.moves import parse_values
from surefoot.engine.browser.calls import page_text
from surefoot.engine.values.journal import Entry
from surefoot.engine.values.quoting import counted
from surefoot.errors import InputError
from surefoot.models import configured
from surefoot.policy.files import Destination
from surefoot.recipes.recording.saving import chosen, draft
from surefoot.render.assisting import render_extraction, render_pursuit
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace


class Ask(TabArguments):
    model_config = ConfigDict(validate_by_name=True)
    synonyms: ClassVar = {"query": "question", "schema": "schema_"}

    question: str = Field(max_length=2000)
    # As a field, the name would shadow a method of pydantic's.
    schema_: dict[str, Any] | None = Field(None, alias="schema", description="A JSON Schema for the answer")
    target: str | None = Field(None, description="Only this part of the page")


async def ask(workspace: Workspace, given: Ask) -> Reply:
    from surefoot.assist.extract import extract  # It loads jsonschema, which a server without a model never needs.

    tab = workspace.tab(given.tab, [given.target])
    reader = workspace.models.reader
    extraction = await extract(reader, await page_text(tab, given.target), given.question, given.schema_)
    return Reply(render_extraction(extraction), value=extraction)


class Goal(TabArguments):
    goal: str = Field(min_length=1, max_length=2000, description="What to do, and what shows that it is done")
    values: dict[str, Any] = Field(
        {}, description='Field values by label: {"Email": "a@b.c", "PIN": {"secret": ALIAS}}'
    )
    max_steps: int = Field(15, ge=1, le=60, description="Default 15")
    save_as: str | None = Field(None, description="When done, save the steps as this recipe")


@dataclass
class _Errand:
    given: Goal
    pursuer: Pursuer
    earlier: list[Entry]
    """What the session had done before it."""


_paused: WeakKeyDictionary[Workspace, _Errand] = WeakKeyDictionary()


async def goal(workspace: Workspace, given: Goal) -> Reply:
    tab, settings = workspace.tab(given.tab), workspace.settings
    values = parse_values(given.values)
    errand = _paused.pop(workspace, None)
    if errand is None or errand.given.goal != given.goal or (given.values and errand.given.values != given.values):
        pursuer = Pursuer(workspace.browser, tab, workspace.models, given.goal, values)
        errand = _Errand(given, pursuer, list(tab.session.journal))
    place = None
    if name := given.save_as or errand.given.save_as:  # A bad path is refused before anything is done.
        place = workspace.browser.files.destination(name + ".json" * (not Path(name).suffix), "a recipe")
    pursuit = await errand.pursuer.run(given.max_steps, settings.goal_threshold, workspace.pause_time())
    if workspace.current is tab:
        workspace.current = workspace.browser.find_tab(pursuit.view.tab) or tab
    notes: tuple[str, ...] = ()
    if pursuit.status == "paused":
        _paused[workspace] = errand
    elif place:
        earlier = set(map(id, errand.earlier))
        entries = [entry for entry in tab.session.journal if id(entry) not in earlier]
        notes = (_save(place, entries) if pursuit.status == "done" else "No recipe was saved.",)
    failed = pursuit.status in ("blocked", "max_steps")
    return Reply(render_pursuit(pursuit, settings.budget, notes), failed, value=pursuit)


def _save(place: Destination, entries: list[Entry]) -> str:
    try:
        made = draft(chosen(entries, None), {})
        made.recipe.save(place.path)
    except InputError as error:  # The goal is done all the same, and the caller must hear that.
        return f"No recipe was saved. {error.message}"
    return " ".join([f"Saved {counted(len(made.recipe.steps), 'step')} to {place}.", *made.notes])


TOOLS = (
    Tool(
        "browser_ask",
        "A model answers from the whole page, in words or JSON. Every value is checked against a quote.",
        Ask,
        "read",
        ask,
        lambda settings: configured(settings, "reader"),
    ),
    Tool(
        "browser_goal",
        "A model clicks and fills from this page toward a goal. Ends as done, blocked, escalate, max_steps or paused.",
        Goal,
        "write",
        goal,
        lambda settings: configured(settings, "decider"),
    ),
)

ADVICE = {
    "browser_ask": "For facts or data from a page, prefer browser_ask: the page stays out of your context.",
    "browser_goal": "When you cannot foresee the steps (menus, wizards, search), delegate them with browser_goal. "
    "escalate is normal: go on from its view. In browser_verify, kind claim has a model judge a plain statement.",
}
"""What the server's instructions add for each tool that is offered."""
