"""The operator's initial actions, which are done before the planner is asked."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from surefoot import sdk
from surefoot.agent.calls import Calls
from surefoot.agent.checkpoint import State
from surefoot.agent.repeated_writes import of_recipe
from surefoot.agent.results import Ending, Stop
from surefoot.engine.values.steps import MOST_STEPS, Step
from surefoot.errors import InputError
from surefoot.recipes import Recipe, replay
from surefoot.storage import read_json
from surefoot.tools.tool import Reply
from surefoot.tools.workspace import Workspace

Action = str | tuple[Step, ...] | Recipe
"""A URL to open, a batch of steps, or a recipe."""


def actions_from(given: Iterable[Step | str | Recipe] | Recipe | Path | str) -> tuple[Action, ...]:
    """Neighbouring steps make one batch, so that no resume comes between a fill and its click."""
    if isinstance(given, Path | str):
        given = _read(Path(given))
    actions: list[Action] = []
    for each in [given] if isinstance(given, Recipe) else given:
        if isinstance(each, Recipe):
            each.values({})  # Nobody is there to give a variable that has no default.
        if isinstance(each, str | Recipe):
            actions.append(each)
        elif actions and isinstance(actions[-1], tuple) and len(actions[-1]) < MOST_STEPS:
            actions[-1] += (Step.parse(each),)
        else:
            actions.append((Step.parse(each),))
    return tuple(actions)


def _read(path: Path) -> list[Step | str | Recipe]:
    given = read_json(path, "initial actions file")
    if isinstance(given, dict) and "version" in given:
        return [Recipe.parse(given, f"The recipe {path}")]
    if not isinstance(given, list):
        raise InputError("file_invalid", f'{path} must be a recipe, or a list of steps and {{"url": …}} objects.')
    actions: list[Step | str | Recipe] = []
    for number, each in enumerate(given, 1):
        try:
            is_url = isinstance(each, dict) and isinstance(each.get("url"), str) and each.keys() <= {"url", "op"}
            actions.append(each["url"] if is_url else Step.parse(each))
        except InputError as error:
            raise InputError("file_invalid", f"Action {number} of {path} is wrong. {error.message}") from None
    return actions


async def take_next(workspace: Workspace, calls: Calls, state: State, actions: Sequence[Action]) -> None:
    """Attempt the next initial action. It is counted first, so that no resume attempts it again."""
    action = actions[state.setup_begun]
    state.setup_begun += 1
    if isinstance(action, Recipe):
        reply, _ = await calls.guarded(
            "the initial recipe",
            of_recipe(action),
            lambda: _replay(workspace, action),
        )
    elif isinstance(action, str):
        reply, _ = await calls.call("browser_navigate", {"url": action}, trusted=True)
    else:
        steps = [step.model_dump(exclude_defaults=True) for step in action]
        reply, _ = await calls.call("browser_act", {"steps": steps}, trusted=True)
    if not state.doubt and (reply.is_error or state.ledger.rejected):
        cause = f"The site rejected {state.ledger.rejected}." if state.ledger.rejected else _first_fault(reply)
        message = f"An initial action failed. {cause} A resume does not attempt it again."
        raise Stop(Ending("failed", "setup_failed", message))


def _first_fault(reply: Reply) -> str:
    faults = [step.message for step in getattr(reply.value, "steps", ()) if step.state != "done"]
    return faults[0] if faults else reply.text


async def _replay(workspace: Workspace, recipe: Recipe) -> Reply:
    run = await replay(sdk.public_tab(workspace.browser, await workspace.current_or_new()), recipe)
    workspace.current = sdk.engine_tab(run.tab)
    return Reply(f"Step {run.failure.step}: {run.failure.message}" if run.failure else "", not run.ok, value=run)
