"""Doing a recipe's steps again, through the same guards and settling as any other call."""

import asyncio
import math
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any

from surefoot import sdk
from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features import way_back
from surefoot.engine.features.appearance import take_look
from surefoot.engine.features.approvals import Approvals, Progress
from surefoot.engine.features.develop.emulating import emulate
from surefoot.engine.features.develop.mocking import Mocks
from surefoot.engine.features.sign_ins import SignInFailed
from surefoot.engine.features.write_watch import Ahead, NotYet, Surprised, WriteWatch
from surefoot.engine.values.quoting import clip, quote
from surefoot.engine.values.refusals import SURPRISES, Refusal
from surefoot.engine.values.steps import MOST_STEPS, Step
from surefoot.engine.values.writes import Writes
from surefoot.errors import InputError, SurefootError
from surefoot.models import DecisionModel
from surefoot.recipes.format import Act, Expect, Navigate, Read, Recipe, RecipeStep, Target, filled_in, variables_of
from surefoot.recipes.recording.parameters import Parameters
from surefoot.recipes.replaying import checking
from surefoot.recipes.replaying.deployment import Move, differences
from surefoot.recipes.replaying.resolving import TargetResolver
from surefoot.recipes.replaying.skipping import DoneOnce, leaves_field, needless
from surefoot.recipes.replaying.stops import Stop, pause
from surefoot.recipes.results import Difference, Failure, Run

_STALE = ("gone", "changed", "unknown_ref", "navigated", "hidden", "disabled", "covered", "inert", "out_of_time")
"""Refusals after which the target is looked for again, for as long as a late one would be waited for."""
_WHOLE = 1_000_000
"""An output is data for a program, so it is not cut to a reply's budget."""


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
        self.once = DoneOnce()
        self.proves_failure = False
        """Whether to wait, after a failure, for every write that might still come."""
        self.pause_at = math.inf
        """When to stop between two steps, by the monotonic clock."""
        self._move = Move(getattr(filled_in(recipe.steps[0], self._values), "url", ""), base_url) if base_url else None
        self._turn = asyncio.Lock()
        self._skipped: list[int] = []
        self._compare = compare
        self._browser, self._tab = sdk.engine_browser(tab), sdk.engine_tab(tab)
        self.watch = WriteWatch(self._browser, self._tab)
        self.way_back = self._own_way_back = way_back.WayBack(self._browser)
        self._tabs = {1: self._tab}
        self._strangers = set(self._browser.tabs)
        self._done = 0
        self._paused_at = ""
        """Its tab's address then, unless a held write was yet to take that elsewhere."""
        self._approvals, self._progress = self._browser.feature(Approvals), Progress()
        self._outputs: dict[str, Any] = {}
        self._differences: list[Difference] = []
        self._failure: Failure | None = None
        # A sign-in may turn out not to be needed.
        require_secrets([step for step in recipe.steps if not step.once], self._browser.secrets.aliases)

    @property
    def tab(self) -> Tab:
        """The engine's tab that it began in, and holds while it runs."""
        return self._tabs[1]

    def has_values(self, given: Mapping[str, str]) -> bool:
        return given.items() <= self._values.items()

    def is_paused_run_of(self, other: "Replay") -> bool:
        paused = self._failure is not None and self._failure.code == "paused"
        return paused and self.recipe == other.recipe and self.has_values(other._values)

    def refuse_if_moved(self) -> None:
        """After a pause, the next step is meant for the page that the last one left."""
        if self._failure and self._failure.code == "paused" and self._paused_at not in ("", self._tab.url):
            where = f"{clip(self._paused_at, 200)}, and its tab is now at {clip(self._tab.url, 200)}"
            raise InputError("moved_on", f"The replay paused at {where}. Go back there first.")

    async def run(self, target: str | None = None) -> Run:
        """Do the steps that are left. `target` is the ref or name of what the first of them could not find."""
        async with self._turn, self.tab.hold():
            if (last := self._failure) and last.state != "refused" and isinstance(self.recipe.steps[self._done], Act):
                message = f"Step {last.step} may have reached the page, so it is not repeated."
                raise InputError("not_resumable", message)
            began, self._failure = time.monotonic(), None
            self.resolver.substitute(target)
            try:
                with self._approvals.following(self._progress):
                    await self._take_the_rest()
                if self._failure and self.proves_failure:
                    await self.watch.after_failure(self._tab)
            except asyncio.CancelledError:
                number = min(self._done + 1, len(self.recipe.steps))
                self._failure, self._done = (
                    Failure(number, "unknown", "cancelled", "The run was cancelled."),
                    number - 1,
                )
                raise
            return self.result(time.monotonic() - began)

    async def _take_the_rest(self) -> None:
        takeovers, first = self._browser.connector.takeovers, self._done
        try:
            while self._done < len(self.recipe.steps):
                if self._done > first and time.monotonic() >= self.pause_at:
                    raise NotYet("paused", "")
                if takeovers != self._browser.connector.takeovers:
                    raise Refusal("person_in_control", "A person has taken over the browser.")
                await self._make_move(self._done)
                self.resolver.substitute(None)
            end = partial(self.watch.before, self._tab, "leaving", self.pause_at)
            await self.way_back.make(self._tab, self.watch, way_back.Move("wait", None, end), end, _may_be_a_wall)
            if not self._tab.closed:
                await self.watch.after_reading(self._tab)
        except NotYet:
            self._failure = Failure(self._done + 1, "refused", "paused", "The replay has paused.")
            self._paused_at, self._progress.paused = "" if self._approvals.waiting else self._tab.url, True
        except SurefootError as error:
            self._done = min(self._done, len(self.recipe.steps) - 1)
            walled = isinstance(error, way_back.NoWayBack | SignInFailed)
            lost = walled or isinstance(error, Surprised) or error.code == "typing_lost"
            state = "failed" if lost else error.state if isinstance(error, Stop) else "refused"
            candidates = error.candidates if isinstance(error, Refusal) else ()
            quotes = self._done and state != "unknown" and error.code not in SURPRISES
            complaint = (await calls.notices(self._tab)).complaint if quotes else ""
            wall = (
                "" if walled or state == "unknown" or error.code == "signed_out" else await self.watch.wall(self._tab)
            )
            message = self._browser.secrets.redact(error.message + complaint + wall)
            self._failure = Failure(self._done + 1, state, error.code, message, candidates)

    def _step(self, index: int) -> RecipeStep:
        """With plain text for its templates. What a check has yet to learn stands as its example."""
        step = self.recipe.steps[index]
        step = filled_in(step, getattr(step, "learns", {}) | self._values)
        return self._move.step(step) if self._move else step

    async def _make_move(self, index: int) -> None:
        """Take the step, or the fills that go with it, past any sign-in wall."""
        step, end = self._step(index), index + 1
        tab = self._tabs.get(step.tab, self._tab)

        async def take() -> None:
            nonlocal end
            self._done, self._skipped = index, [each for each in self._skipped if each <= index]
            try:
                await self._take_or_skip(index)
            finally:
                end = self._done

        async def redo() -> None:
            was = self._done, self.pause_at, list(self._skipped)
            self._done, self.pause_at = index, math.inf
            try:
                while self._done < end:
                    await self._take_or_skip(self._done)
            finally:
                self._done, self.pause_at, self._skipped = was

        aim = getattr(step, "target", None)
        move = way_back.Move(
            _kind_of(step),
            (id(self), index),
            redo,
            keyed=bool(getattr(step, "row", None) or (isinstance(aim, Target) and aim.row)),
            by_place=isinstance(step, Act) and isinstance(aim, str) and aim.startswith("css="),
            signs_in=step.once or any(getattr(each, "secret", None) for each in self.recipe.steps[index:]),
        )
        try:
            await self.way_back.make(tab, self.watch, move, take, _may_be_a_wall)
        except (way_back.NoWayBack, SignInFailed):
            self._done = index
            raise

    async def _take_or_skip(self, index: int) -> None:
        if index in self.once.steps:
            await self._pass_over_once(index)
            return
        step = self._step(index)
        tab = self._tab = await self._tab_for(step)
        await self.watch.before(tab, _ahead(step), self.pause_at)
        self._progress.reach(tab, "", index + 1, self._values)
        await self._take_look(tab, step)
        if self.watch.detours.behind:
            await self._take_past_write(tab, step)
        elif count := await needless(tab, self.resolver, self.recipe.steps, index, step):
            self._skipped += range(index + 1, index + count + 1)
            self._done += count
        else:
            await self._take(tab, step)
        for number in range(index, self._done):
            if self.recipe.steps[number].once:
                self.once.steps.add(number)
                self.once.urls[number] = tab.url

    async def _take_past_write(self, tab: Tab, step: RecipeStep) -> None:
        """A write has stayed in the browser, so the page may not be the one that the step was recorded on."""
        detours = self.watch.detours
        try:
            if isinstance(step, Act):
                await detours.clear_form(tab)
            if isinstance(step, Act | Navigate):
                await self._take(tab, step)
                return
            detours.pass_check()
            self._done += 1
        except Surprised:
            raise
        except (Refusal, InputError) as error:
            if isinstance(error, Stop) and error.state != "refused":
                raise
            if not step.optional:
                detours.pass_over(f"step {self._done + 1}")
                self._done = len(self.recipe.steps) - 1
            self._done += 1

    async def _pass_over_once(self, index: int) -> None:
        """The step after it may go on from the page that it left."""
        step, following = self.recipe.steps[index], self.recipe.steps[index + 1 : index + 2]
        await self._take_look(self._tab, step)
        if following and index + 1 not in self.once.steps and not getattr(following[0], "url", None):
            await self._take(self._tab, Navigate.model_construct(op="navigate", url=self.once.urls[index]))
        else:
            self._done += 1

    async def _take_look(self, tab: Tab, step: RecipeStep) -> None:
        """A size that the operator asked for comes before the one that the recording began in."""
        asked = self._done == 0 and ({"viewport", "device"} & tab.settings.model_fields_set or tab.borrowed)
        if step.emulate is not None:
            await emulate(tab, step.emulate)
        if step.mocks is not None:
            await self._browser.feature(Mocks).set(tab, step.mocks)
        await take_look(tab, None if asked else step.size, step.media)

    async def _take(self, tab: Tab, step: RecipeStep) -> None:
        match step:
            case Act():
                require_secrets([step], self._browser.secrets.aliases)
                await self._act(tab, step)
                return  # It has counted its steps, of which there may be several.
            case Navigate():
                view = await calls.navigate(tab, step.url, go=step.go, budget=0)
                self.watch.opened(tab)
                self.watch.detours.note_opened(anew=self._done == 0)
                if not variables_of(self.recipe.steps[self._done]) and not self.watch.writes.meant:
                    self.watch.may_repeat(tab)  # What a page sends as it loads is then the same for every row.
                if (view.status or 0) >= 500:
                    raise Stop("failed", "http_error", f"The page answered {view.status}.")
            case Expect() if step.learns:
                await self._learn(tab, step)
            case Expect():
                await checking.expect(tab, self.resolver, self._done + 1, step)
            case Read():
                await self._read(tab, step)
        self._done += 1

    async def _learn(self, tab: Tab, step: Expect) -> None:
        written, later = self.recipe.steps[self._done], self.recipe.steps[self._done + 1 :]
        assert isinstance(written, Expect)
        first, *others = await checking.learn(tab, written, await self._ref(tab, step.op, step.target), self._values)
        if others and step.learns.keys() & {name for each in later for name in variables_of(each)}:
            raise Stop("failed", "check_failed", f"{len(others) + 1} texts are like {quote(step.value or '')}.")
        self._values |= first
        self._outputs |= {name: value for name, value in first.items() if not others and name in self.recipe.outputs}

    async def _read(self, tab: Tab, step: Read) -> None:
        target = await self._ref(tab, step.op, step.target)

        async def read(budget: int | None) -> Any:
            reading = await calls.read(
                tab, target=target, query=step.query, format=step.format, fields=step.fields, budget=budget
            )
            return reading.text if step.fields is None else reading.data

        output = await read(_WHOLE)
        await self.watch.after_reading(tab)
        self._outputs[step.output] = output
        if self._compare and output != step.recorded:
            # Text was recorded as far as a reply had room for it, so it is compared that far.
            now = await read(None) if step.fields is None else output
            self._differences += differences(step.output, step.recorded, now, self._move)

    async def _act(self, tab: Tab, step: Act) -> None:
        until, detours = time.monotonic() + tab.settings.target_timeout, self.watch.detours
        while True:
            first = step.step(await self._ref(tab, step.op, step.target), await self._ref(tab, step.op, step.to))
            receipt = await calls.act(tab, first, *await self._fills_after(tab, step), budget=0)
            self.watch.acted(tab, receipt, repeatable=step.repeatable)
            await self.watch.hold_to_plan()
            if step.answer == "refusal" and receipt.steps[0].code in SURPRISES:
                self._done += 1
                return
            done = len(list(takewhile(lambda each: each.state == "done" or detours.excuses(each), receipt.steps)))
            if done:
                self._done += done - 1
                if any(each.own and each.pending for each in receipt.writes.each):
                    with suppress(NotYet):  # The next step goes on waiting.
                        await self.watch.before(tab, "entry", self.pause_at)
                await self._hold_to_recording(tab, step, receipt.writes)
                self._done += 1
            if done == len(receipt.steps):
                return
            stopped = receipt.steps[done]
            stale = stopped.state == "refused" and stopped.code in _STALE
            if stale and done:
                return  # The step that stopped the batch gets a turn of its own.
            if not stale or time.monotonic() >= until:
                raise Stop(stopped.state, stopped.code or "not_done", stopped.message, stopped.candidates)
            await pause(tab, until)

    async def _hold_to_recording(self, tab: Tab, step: Act, writes: Writes) -> None:
        """A step that wrote when it was recorded has to write again, and a form that was redirected has to be."""
        following = self.recipe.steps[self._done + 1 : self._done + 2]
        if step.answer not in ("write", "redirect") or (tab.dialog and any(each.op == "dialog" for each in following)):
            return
        if not self.watch.latest_wrote(tab):
            await self.watch.before(tab, "leaving")
        if not self.watch.latest_wrote(tab):
            asks = f" A dialog asks: {quote(tab.dialog.message, 200)}." if tab.dialog else ""
            raise Stop("failed", "nothing_sent", f"It sent nothing to the site, where the recording did.{asks}")
        numbers = {each.number for each in writes.each}  # One that was held has been answered since.
        forms = [each.request for each in self.watch.writes.each if each.number in numbers and each.sender == "form"]
        if step.answer != "redirect" or not forms or any(each.status != 200 for each in forms):
            return
        notices = await calls.notices(tab)
        if notices.errors or (
            notices.alerts and not notices.confirmations and await self.resolver.present(tab, step.target or "")
        ):
            self.watch.sent_back(tab)
            raise Stop("failed", "form_refused", "The site sent the form back.")
        if not any(isinstance(each, Expect) for each in following):
            message = f"{forms[-1].brief} answered {forms[-1].status}, where the recording got a redirect."
            raise Stop("failed", "write_unconfirmed", message)

    async def _fills_after(self, tab: Tab, step: Act) -> list[Step]:
        """Fills that follow a fill go in its batch, where they need not wait for each other's debounce."""
        batch: list[Step] = []
        for index in range(self._done + 1, len(self.recipe.steps))[: MOST_STEPS - 1] if step.op == "fill" else ():
            later = self._step(index) if self.recipe.steps[index].op == "fill" else None
            if not isinstance(later, Act) or leaves_field(later) or _manner(later) != _manner(step) or _manner(step)[0]:
                break
            require_secrets([later], self._browser.secrets.aliases)
            ref = await self.resolver.present(tab, later.target) if isinstance(later.target, Target) else later.target
            if ref is None or later.row:
                break
            batch.append(later.step(ref, None))
        return batch

    async def _ref(self, tab: Tab, op: str, aim: Target | str | None) -> str | None:
        return await self.resolver.ref(tab, self._done + 1, op, aim) if aim else None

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
                await pause(self._tabs[1] if self._tab.closed else self._tab, until)
        return self._tabs[step.tab]

    def result(self, seconds: float = 0) -> Run:
        repairs = tuple(self.resolver.repairs.values())
        found = tuple(self._differences)
        recipe = self._repaired() if repairs and self._failure is None and not found else self.recipe
        tab = sdk.public_tab(self._browser, self._tabs[1] if self._tab.closed else self._tab)
        outputs, requests = dict(self._outputs), self.watch.requests
        how_far = recipe, self._done, tab, outputs, self._failure
        notes = tuple(self._own_way_back.take_notes())
        return Run(*how_far, repairs, found, requests, seconds, self.watch.writes, tuple(self._skipped), notes)

    def _repaired(self) -> Recipe:
        steps = list(self.recipe.steps)
        for repair in self.resolver.repairs.values():
            index = repair.step - 1
            key = "target" if getattr(self._step(index), "target", None) == repair.was else "to"
            # Only the variables that the old target used go into the new one, so that a chance match adds none.
            used = {self._values[name]: name for name in variables_of(getattr(self.recipe.steps[index], key))}
            target = Parameters({name: value for value, name in used.items()}).target(repair.now)
            steps[index] = steps[index].model_copy(update={key: target})
        return self.recipe.model_copy(update={"steps": tuple(steps)})


def require_secrets(steps: Iterable[RecipeStep], known: Collection[str]) -> None:
    aliases = dict.fromkeys(step.secret for step in steps if isinstance(step, Act) and step.secret)
    if missing := [alias for alias in aliases if alias not in known]:
        form = f'[{missing[0]}] with value = "…" (or env = "VARIABLE") and origins = ["https://the.site"]'
        message = f"The recipe needs the secrets: {', '.join(missing)}. Pass --secrets FILE, a TOML file that has"
        raise InputError("unknown_secret", f"{message} {form}.")


def _may_be_a_wall(error: Exception) -> bool:
    return isinstance(error, Refusal) and not isinstance(error, NotYet) and getattr(error, "state", "") != "unknown"


def _kind_of(step: RecipeStep) -> way_back.Kind:
    if isinstance(step, Navigate):
        return "open" if step.url else "back" if step.go == "back" else "press"
    return way_back.kind_of(step.op) if isinstance(step, Act) else "look"


def _manner(step: Act) -> tuple[object, ...]:
    """Fills go together only if they are alike in this, and the first of it is false."""
    return step.optional, step.tab, step.once, step.repeatable, step.size, step.media, step.emulate, step.mocks


def _ahead(step: RecipeStep) -> Ahead | Step:
    """A recorded target is looked for before its step is taken, and one in a row needs the list to be there."""
    if isinstance(step, Navigate) or (isinstance(step.target, Target) and step.target.href and step.op == "click"):
        return "leaving"
    if isinstance(step, Read) or (isinstance(step.target, Target) and step.target.row):
        return "read"
    if not isinstance(step, Act):
        return "entry"
    return Step.model_construct(op=step.op)
