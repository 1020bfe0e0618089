"""The agent, as a program holds it."""

import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from surefoot.agent import checkpoint as checkpoints
from surefoot.agent import restore
from surefoot.agent.checkpoint import State
from surefoot.agent.controls import Controls
from surefoot.agent.custom_tools import CustomTool
from surefoot.agent.initial_actions import actions_from
from surefoot.agent.job import SPELLED_OUT_BY_0_2, Job, url_in
from surefoot.agent.limits import Limits
from surefoot.agent.loop import Loop
from surefoot.agent.results import Ending, Progress, Result, unknown_write
from surefoot.assist import schemas
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.steps import Step
from surefoot.errors import InputError
from surefoot.recipes import Recipe
from surefoot.recipes.recording.saving import chosen, draft
from surefoot.sdk import Browser, engine_browser
from surefoot.settings import Settings, load_settings
from surefoot.storage import home
from surefoot.tools.workspace import Workspace

_MODEL_SETTINGS = (
    "model", "reader_model", "decider_model", "fallback_model", "endpoint", "key_file", "reader_thinking",
    "goal_threshold",
)  # fmt: skip
_USUAL_LIMITS = Limits()


class Agent:
    """One task. Further keywords are settings, as for `surefoot.launch`; with a `browser`, only those of models."""

    def __init__(
        self,
        task: str,
        *,
        start_url: str | None = None,
        start_url_from_task: bool = False,
        initial_actions: Iterable[Step | str | Recipe] | Recipe | Path | str = (),
        output_schema: dict[str, Any] | None = None,
        tools: Sequence[CustomTool] = (),
        context: Any = None,
        limits: Limits = _USUAL_LIMITS,
        images: bool = True,
        checkpoint: Path | str | None = None,
        save_recipe: Path | str | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        browser: Browser | None = None,
        config: Path | str | None = None,
        **settings: Any,
    ) -> None:
        if not task.strip():
            raise InputError("no_task", "The task is empty. Say what to do.")
        if output_schema is not None:
            schemas.embeddable(output_schema)
        if not all(isinstance(each, CustomTool) for each in tools) or len({each.name for each in tools}) < len(tools):
            raise InputError("bad_tool", "Make each tool with @tool(effect=…), and give each a name of its own.")
        self._job = Job(
            task,
            start_url or (url_in(task) if start_url_from_task else None),
            actions_from(initial_actions),
            output_schema,
            tuple(tools),
            context,
            limits,
            images,
            Path(save_recipe).absolute() if save_recipe else None,
            on_progress,
        )
        self._browser = browser
        self._settings = _settings(browser, None if config is None else Path(config), settings)
        self._controls = Controls()
        self._keep = checkpoint is not None
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}.json"
        self.checkpoint = Path(checkpoint).absolute() if checkpoint else home() / "runs" / name
        """Written before every call. One that we chose is deleted on success."""

    async def run(
        self,
        *,
        resume: bool = False,
        reconcile: restore.Outcome | None = None,
        note: str | None = None,
        allow_repeat: Sequence[str] = (),
    ) -> Result:
        """Work until the task ends. Only a wrong argument or file is raised; all else is in the result.

        `resume` goes on from the checkpoint. Then `reconcile` says what became of a write of unknown outcome, `note`
        is for the model, and `allow_repeat` names controls whose writes may be sent again.
        """
        if not resume and (reconcile or note or allow_repeat):
            raise InputError("bad_argument", "--reconcile, --note and --allow-repeat go with --resume.")
        terms, as_in_0_2 = self._job.terms(self._settings), self._job.terms(self._settings, SPELLED_OUT_BY_0_2)
        with checkpoints.held(self.checkpoint):
            if not resume and self.checkpoint.exists():
                message = f"{self.checkpoint} exists. Go on with --resume, or name another checkpoint."
                raise InputError("checkpoint_exists", message)
            state = State.load(self.checkpoint, terms, as_in_0_2) if resume else State.new(terms)
            if resume and not state.success:
                restore.pick_up(state, reconcile, note, allow_repeat)
            ending = state.success or (unknown_write(state.doubt.what) if state.doubt else await self._work(state))
            return self._conclude(ending, state)

    def pause(self) -> None:
        """Stop after the call in progress. Queued calls are dropped, and earlier evidence is void."""
        self._controls.pause()

    async def paused(self) -> None:
        """Wait until the run has come to rest after `pause`, or has ended. The browser is then yours to use."""
        await self._controls.at_rest.wait()

    def resume(self) -> None:
        """Go on after `pause`."""
        self._controls.resume()

    def steer(self, instruction: str) -> None:
        """Give the model a new instruction. Queued calls are dropped, and earlier evidence is void."""
        if not instruction.strip():
            raise InputError("bad_argument", "The instruction is empty.")
        self._controls.steer(instruction)

    def cancel(self) -> None:
        """End the run as `cancelled`, after the call in progress."""
        self._controls.cancel()

    async def _work(self, state: State) -> Ending:
        self._controls.at_rest.clear()
        async with AsyncExitStack() as stack:
            stack.callback(self._controls.reset)
            browser = engine_browser(self._browser or await stack.enter_async_context(Browser(self._settings)))
            workspace = Workspace(browser, self._settings)
            stack.push_async_callback(workspace.models.aclose)
            _ = workspace.models.planner  # A missing model or key is told before any page is opened.
            ending = await Loop(self._job, workspace, state, self.checkpoint, self._controls).until_ended()
            ending = scrub(ending, browser.secrets.redact)
            if ending.status == "succeeded":
                state.success, state.logins = ending, None
                state.save(self.checkpoint)
            return ending

    def _conclude(self, ending: Ending, state: State) -> Result:
        recipe = self._job.save_recipe if state.success else None
        if recipe:
            try:
                draft(chosen(state.journal, None), {}).recipe.save(recipe)
            except InputError as error:  # The task is done all the same, and must not look as if it needed doing.
                recipe, ending = None, replace(ending, message=f"{ending.message}\nNo recipe was saved. {error}")
        if state.success and not self._keep:
            self.checkpoint.unlink()
        return Result(
            **vars(ending),
            partial=tuple(state.partial),
            writes=tuple(state.writes),
            steps=state.steps,
            usage=state.usage,
            checkpoint=None if state.success else self.checkpoint,
            recipe=recipe,
        )


def _settings(browser: Browser | None, config: Path | None, given: dict[str, Any]) -> Settings:
    loaded = load_settings(config, **given)
    if browser is None:
        return loaded
    if others := sorted(given.keys() - _MODEL_SETTINGS):
        raise InputError("bad_argument", f"{others[0]} is a setting of the browser. Give it to launch().")
    return engine_browser(browser).settings.model_copy(update={name: getattr(loaded, name) for name in given})
