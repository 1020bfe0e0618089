"""Doing a recipe's steps again, through the same guards and settling as any other call."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from typing import Any

from surefoot import sdk
from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Control, State
from surefoot.engine.values.steps import MOST_STEPS, Step
from surefoot.engine.values.writes import Request, Writes
from surefoot.errors import InputError, SurefootError
from surefoot.models import DecisionModel
from surefoot.recipes.deployment import Move, differences
from surefoot.recipes.format import Act, Expect, Navigate, Read, Recipe, RecipeStep, Target, filled_in, variables_of
from surefoot.recipes.parameters import Parameters
from surefoot.recipes.resolving import TargetResolver, target_text
from surefoot.recipes.results import Difference, Failure, Run

_STALE = ("gone", "changed", "unknown_ref", "navigated", "hidden", "disabled", "covered", "inert", "out_of_time")
"""Refusals after which the target is looked for again, for as long as a late one would be waited for."""
_WHOLE = 1_000_000
"""An output is data for a program, so it is not cut to a reply's budget."""


async def replay(
    tab: sdk.Tab,
    recipe: Recipe,
    variables: Mapping[str, str] | None = None,
    *,
    heal: bool = False,
    decider: DecisionModel | None = None,
    base_url: str | None = None,
    compare: bool = False,
) -> Run:
    """Run a recipe in `tab`, up to the first step that is not done. What went wrong is in the `Run`.

    With `heal`, a target that no locator finds is looked for by its score, and then by `decider`. To keep the
    repairs, save `run.recipe`.
    """
    return await Replay(tab, recipe, variables, heal=heal, decider=decider, base_url=base_url, compare=compare).run()


class _Stop(Refusal):
    """A step was not done, and may have sent something. Any other error means that it sent nothing."""

    def __init__(self, state: State, code: str, message: str, candidates: Sequence[Control] = ()) -> None:
        super().__init__(code, message, candidates)
        self.state = state


class Replay:
    """One run of a recipe. After a refused step, `run` goes on from that step. The arguments are those of `replay`."""

    def __init__(
        self,
        tab: sdk.Tab,
        recipe: Recipe,
        variables: Mapping[str, str] | None = None,
        *,
        heal: bool = False,
        decider: DecisionModel | None = None,
        base_url: str | None = None,
        compare: bool = False,
    ) -> None:
        self.recipe = recipe
        self.resolver = TargetResolver(heal=heal, decider=decider)
        self._values = recipe.values(variables or {})
        self._steps = [filled_in(step, self._values) for step in recipe.steps]
        self._move = Move(getattr(self._steps[0], "url", ""), base_url) if base_url else None
        self._steps = list(map(self._move.step, self._steps)) if self._move else self._steps
        self._compare = compare
        self._browser, self._tab = sdk.engine_browser(tab), sdk.engine_tab(tab)
        self._tabs = {1: self._tab}
        self._strangers = set(self._browser.tabs)
        self._done = 0
        self._outputs: dict[str, Any] = {}
        self._differences: list[Difference] = []
        self._requests: list[Request] = []
        self._writes = Writes()
        self._failure: Failure | None = None
        if missing := [alias for alias in recipe.secrets if alias not in self._browser.secrets.aliases]:
            form = f'[{missing[0]}] with value = "…" (or env = "VARIABLE") and origins = ["https://the.site"]'
            message = f"The recipe needs the secrets: {', '.join(missing)}. Pass --secrets FILE, a TOML file that has"
            raise InputError("unknown_secret", f"{message} {form}.")

    async def run(self, target: str | None = None) -> Run:
        """Do the steps that are left. `target` is the ref or name of what the first of them could not find."""
        if self._failure and self._failure.state != "refused" and isinstance(self._steps[self._done], Act):
            raise InputError(
                "not_resumable", f"Step {self._failure.step} may have reached the page, so it is not repeated."
            )
        began, self._failure = time.monotonic(), None
        self.resolver.substitute(target)
        try:
            while self._done < len(self._steps):
                await self._take(self._steps[self._done])
                self.resolver.substitute(None)
        except SurefootError as error:
            state = error.state if isinstance(error, _Stop) else "refused"
            candidates = error.candidates if isinstance(error, Refusal) else ()
            self._failure = Failure(self._done + 1, state, error.code, error.message, candidates)
        except asyncio.CancelledError:
            self._failure = Failure(self._done + 1, "unknown", "cancelled", "The run was cancelled.")
            raise
        return self._result(time.monotonic() - began)

    async def _take(self, step: RecipeStep) -> None:
        tab = self._tab = await self._tab_for(step)
        match step:
            case Act():
                await self._act(tab, step)
                return  # It has counted its steps, of which there may be several.
            case Navigate():
                view = await calls.navigate(tab, step.url, go=step.go, budget=0)
                if (view.status or 0) >= 500:
                    raise _Stop("failed", "http_error", f"The page answered {view.status}.")
            case Expect():
                await self._expect(tab, step)
            case Read():
                await self._read(tab, step)
        self._done += 1

    async def _read(self, tab: Tab, step: Read) -> None:
        target = await self._ref(tab, step.op, step.target)

        async def read(budget: int | None) -> Any:
            reading = await calls.read(
                tab, target=target, query=step.query, format=step.format, fields=step.fields, budget=budget
            )
            return reading.text if step.fields is None else reading.data

        output = self._outputs[step.output] = await read(_WHOLE)
        if self._compare and output != step.recorded:
            # Text was recorded as far as a reply had room for it, so it is compared that far.
            now = await read(None) if step.fields is None else output
            self._differences += differences(step.output, step.recorded, now, self._move)

    async def _act(self, tab: Tab, step: Act) -> None:
        until = time.monotonic() + tab.settings.target_timeout
        while True:
            first = step.step(await self._ref(tab, step.op, step.target), await self._ref(tab, step.op, step.to))
            receipt = await calls.act(tab, first, *await self._fills_after(tab, step), budget=0)
            self._requests += receipt.requests
            self._writes += receipt.writes
            done = sum(result.state == "done" for result in receipt.steps)
            if done:
                self._done += done - 1
                _raise_if_broken(receipt.writes)
                self._done += 1
            if done == len(receipt.steps):
                return
            stopped = receipt.steps[done]
            stale = stopped.state == "refused" and stopped.code in _STALE
            if stale and done:
                return  # The step that stopped the batch gets a turn of its own.
            if not stale or time.monotonic() >= until:
                raise _Stop(stopped.state, stopped.code or "not_done", stopped.message, stopped.candidates)
            await _pause(tab, until)

    async def _fills_after(self, tab: Tab, step: Act) -> list[Step]:
        """Fills that follow a fill go in its batch, where they need not wait for each other's debounce."""
        batch: list[Step] = []
        for later in self._steps[self._done + 1 : self._done + MOST_STEPS] if step.op == "fill" else ():
            if not (isinstance(later, Act) and later.op == "fill" and later.tab == step.tab):
                break
            ref = await self.resolver.present(tab, later.target) if isinstance(later.target, Target) else later.target
            if ref is None or later.row:
                break
            batch.append(later.step(ref, None))
        return batch

    async def _expect(self, tab: Tab, step: Expect) -> None:
        seconds = tab.settings.check_timeout if step.ms is None else step.ms / 1000
        until = time.monotonic() + seconds
        absent = step.kind in ("visible", "hidden") and (step.kind == "hidden") == (step.value != "false")
        while True:
            if absent and isinstance(step.target, Target):
                if await self.resolver.present(tab, step.target) is None:
                    return
                message = f"The {target_text(step.target)} is visible."
            else:
                check = step.check(await self._ref(tab, step.op, step.target, seconds))
                # A ref may go stale while the page works, so a recorded target is found again for each look.
                patience = 0 if isinstance(step.target, Target) else max(0, until - time.monotonic())
                (result,) = (await calls.verify(tab, check, timeout=patience)).checks
                if result.passed:
                    return
                message = result.message
            if time.monotonic() >= until:
                raise _Stop("failed", "check_failed", message)
            await _pause(tab, until)

    async def _ref(self, tab: Tab, op: str, aim: Target | str | None, seconds: float | None = None) -> str | None:
        return await self.resolver.ref(tab, self._done + 1, op, aim, seconds) if aim else None

    async def _tab_for(self, step: RecipeStep) -> Tab:
        until = time.monotonic() + self._tab.settings.target_timeout
        while step.tab not in self._tabs:
            ours = self._tabs.values()
            popups = [tab for tab in self._browser.tabs if tab.opener in ours and tab not in (*ours, *self._strangers)]
            if isinstance(step, Navigate) and step.url:
                self._tabs[step.tab] = await self._browser.open(session=self._tab.session)
            elif popups:
                self._tabs[step.tab] = popups[-1]
            elif time.monotonic() >= until:
                raise Refusal("no_popup", "The tab that this step was recorded in did not open.")
            else:
                await _pause(self._tabs[1] if self._tab.closed else self._tab, until)
        return self._tabs[step.tab]

    def _result(self, seconds: float) -> Run:
        repairs = tuple(self.resolver.repairs.values())
        found = tuple(self._differences)
        recipe = self._repaired() if repairs and self._failure is None and not found else self.recipe
        tab = sdk.public_tab(self._browser, self._tabs[1] if self._tab.closed else self._tab)
        outputs, requests = dict(self._outputs), tuple(self._requests)
        return Run(recipe, self._done, tab, outputs, self._failure, repairs, found, requests, seconds, self._writes)

    def _repaired(self) -> Recipe:
        steps = list(self.recipe.steps)
        for repair in self.resolver.repairs.values():
            index = repair.step - 1
            key = "target" if getattr(self._steps[index], "target", None) == repair.was else "to"
            # Only the variables that the old target used go into the new one, so that a chance match adds none.
            used = {self._values[name]: name for name in variables_of(getattr(self.recipe.steps[index], key))}
            target = Parameters({name: value for value, name in used.items()}).target(repair.now)
            steps[index] = steps[index].model_copy(update={key: target})
        return self.recipe.model_copy(update={"steps": tuple(steps)})


def _raise_if_broken(writes: Writes) -> None:
    """A page may say "Saved" all the same."""
    for request in writes.server_errors:
        raise _Stop("failed", "write_failed", f"{request.brief} answered {request.status}.")


async def _pause(tab: Tab, until: float) -> None:
    await calls.await_change(tab, until - time.monotonic())
