"""One program under way: the tab that it is in, what it has done, and its steps, each taken as `browser_act` would."""

import math
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.lists.whole_list import WholeList
from surefoot.engine.features.oversight.detours import Detours
from surefoot.engine.features.sign_ins import SignInFailed
from surefoot.engine.features.way_back import Move, NoWayBack, WayBack
from surefoot.engine.features.write_watch import Ahead, NotYet, Surprised, WriteWatch
from surefoot.engine.values.changes import OLD_VALUE
from surefoot.engine.values.records import Record
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import CheckResult, Found, Receipt, StepResult, View
from surefoot.engine.values.steps import Check, Go, Row, Step
from surefoot.engine.values.writes import Writes
from surefoot.errors import InputError, PolicyError, SurefootError
from surefoot.plans.lone_run import LoneRun
from surefoot.plans.oversight import NO_TERMS, Terms
from surefoot.programs.listing import Listing
from surefoot.programs.once import Once
from surefoot.programs.results import Log, Look, NotDone, Paused, Problem
from surefoot.programs.staging import StagedFiles
from surefoot.recipes import Replay
from surefoot.render.receipt import step_text

T = TypeVar("T")

StepHook = Callable[[Tab, Step | None], Awaitable[None]]
"""Is told of each step before it is taken, with None for a whole recipe. It may raise `NotDone`."""

_MOST_PRINTED = 2_000_000
_IDLE_CLICKS = 2
_NOT_TO_BE_CAUGHT = ("not_approved", "not_planned", "typing_lost", "sign_in_failed")


class Job:
    def __init__(
        self,
        browser: Browser,
        tab: Tab,
        before_step: StepHook | None = None,
        unattended: WriteWatch | None = None,
        values: Mapping[str, Any] | None = None,
        once: Once | None = None,
        staged: StagedFiles | None = None,
    ) -> None:
        """An `unattended` one is judged by its watch alone, so it waits for every write that may still come.

        Whoever gives it `staged` decides what becomes of those files.
        """
        self.watch = unattended or WriteWatch(browser)
        self.watch.follow(tab)
        self.unattended = unattended is not None
        self.overseen: LoneRun | None = None
        self.browser = browser
        self.folder: Path | None = None
        """Where `recipe()` also looks."""
        self.tab = self.first_tab = tab
        self.values = values
        """Its `vars`."""
        self.has_empty_value = False
        self.note_values(values or {})
        self.once = once or Once()
        self.staged = StagedFiles(browser.files) if staged is None else staged
        self.staged.rehearsing = self.watch.rehearses
        self._owns_files = staged is None
        self.way_back = WayBack(browser)
        self.log = Log()
        self.listing = Listing(browser)
        self.seen = tab.shown
        """The view that the caller has, or will have from the reply."""
        self.saved_bytes = 0
        self.sending: Step | None = None
        """The step that is under way."""
        self.pause_at = math.inf
        """When it is to pause, by the monotonic clock."""
        self.paused_replay: Replay | None = None
        self._before_step = before_step
        self._takeovers = browser.connector.takeovers
        self._silenced = False
        self._steps = 0
        self._printed = 0
        self._idle_clicks = 0

    @property
    def taken_over(self) -> bool:
        return self._takeovers != self.browser.connector.takeovers

    @property
    def detours(self) -> Detours:
        return self.watch.detours

    @property
    def terms(self) -> Terms:
        return self.overseen.terms if self.overseen else NO_TERMS

    def run_under(self, overseen: LoneRun) -> None:
        """Its guard ends with it, so it waits for every write that may still come."""
        self.overseen, self.tab, self.watch, self.unattended = overseen, overseen.tab, overseen.watch, True
        self.watch.follow(self.tab)
        self.staged.rehearsing = self.watch.rehearses

    async def abandon(self) -> None:
        if self.overseen:
            await self.overseen.abandon()

    def note_values(self, values: Mapping[str, Any]) -> None:
        self.has_empty_value |= any(
            isinstance(each, str) and not each.strip() for name, each in values.items() if name != OLD_VALUE
        )

    def begin(self, pause_at: float) -> None:
        """Start, or go on after a pause."""
        self.pause_at, self.seen = pause_at, self.tab.shown

    async def end(self, problem: Problem | None) -> Problem | None:
        """Wait for the writes that it has set going. Gives its problem, if any, or raises `Paused`."""
        if self._steps > 1:  # A program of one step is meant for the next call, whose dialog it may answer.
            self.tab.forget_answer()
        if problem is None:
            try:
                await self.wait_for_writes("leaving" if self.unattended else "reply")
                with suppress(SurefootError):  # A page that cannot be looked at any more has no rows to warn of.
                    await self.listing.see_what_moved()
                self.log.notes += self.listing.notes()
            except NotDone as not_done:
                problem = not_done.problem
        if problem and problem.state in ("refused", "failed", "error") and problem.code != "signed_out":
            first, newline, rest = problem.message.partition("\n")
            problem = replace(
                problem, message=first + (await self.watch.wall(self.tab) or self.detours.caveat) + newline + rest
            )
        if problem and self.unattended and problem.state != "invalid":
            await self.watch.after_failure(self.tab)
        return self._place_files(problem) if self._owns_files else problem

    def _place_files(self, problem: Problem | None) -> Problem | None:
        try:
            self.log.saved += [] if problem else self.staged.commit()
        except (InputError, PolicyError) as error:
            problem = Problem("failed", error.code, f"to save: {error.message}")
        self.log.saved += self.give_up_files()
        return problem

    def give_up_files(self) -> list[str]:
        """It will not end well. Gives the lines that say where its files are."""
        return self.staged.set_aside() if self._owns_files else []

    async def make(self, move: Move, do: Callable[[], Awaitable[T]]) -> T:
        """Do something past any sign-in wall. To catch one that cannot be passed would only meet it again."""

        async def redo() -> None:
            pause_at, self.pause_at, done = self.pause_at, math.inf, self.log.done
            try:
                await move.redo()
            finally:
                self.pause_at, self.log.done = pause_at, done

        try:
            return await self.way_back.make(self.tab, self.watch, replace(move, redo=redo), do, _may_be_a_wall)
        except (NoWayBack, SignInFailed) as error:
            raise NotDone(Problem("stopped", error.code, self.tab.scrubbed(error.message))) from None

    async def wait_for_writes(self, ahead: Ahead) -> None:
        wait = partial(self.catch_up, ahead)
        await self.make(Move("wait", None, wait), wait)

    async def catch_up(self, ahead: Ahead | Step) -> None:
        """Wait for what earlier steps have under way. Raises `Paused`, or `NotDone` for a surprise."""
        try:
            await self.watch.before(self.tab, ahead, self.pause_at)
        except NotYet:
            raise Paused from None
        except Surprised as surprise:
            message = re.sub("^After ", "after ", surprise.message)  # It follows "Line 5 failed".
            raise NotDone(problem_of_step("failed", surprise.code, message)) from None

    async def data(self, read: Callable[[], Awaitable[T]], is_empty: Callable[[T], bool] = lambda _: False) -> T:
        """Read the page once nothing is about to replace it, unless it is a sign-in page that came unasked."""
        await self.catch_up("read")
        self.detours.note_read()
        result = await read()
        if is_empty(result) and self.watch.pending:
            await self.catch_up("empty_read")
            result = await read()
        try:
            await self.watch.after_reading(self.tab, empty=is_empty(result))
        except Surprised as surprise:
            raise NotDone(Problem("failed", surprise.code, surprise.message)) from None
        return result

    async def rows(self, within: str | None, *, whole: bool) -> list[Record]:
        if not whole:
            return await self.data(partial(self.listing.page, self.tab, within), lambda records: not records)

        async def read_all() -> WholeList:
            try:
                return await self.listing.all(self.tab, within, self.pause_at)
            except NotYet:
                raise Paused from None

        self.log.acted_since_look = True
        found = await self.data(read_all, lambda each: not each.records)
        self.log.lists.append(found.proof)
        return found.records

    async def bring(self, row: Row | None) -> Row | None:
        """Turn to the page of a record that `rows(all=True)` gave."""
        try:
            return await self.listing.lists.bring(self.tab, row, self.pause_at)
        except NotYet:
            raise Paused from None

    def silence(self) -> None:
        """It has been stopped, and what it prints on its way out is not to be believed."""
        self._silenced = True

    def print(self, text: str) -> None:
        if self._silenced:
            return
        self._printed += len(text)
        if self._printed > _MOST_PRINTED:
            raise MemoryError(f"output limit exceeded: a program may print {_MOST_PRINTED:,} characters. Use save()")
        self.log.output.append(text)

    def show(self, seen: View | Found, *, whole: bool = False) -> None:
        if isinstance(seen, View):
            self.log.events += seen.events
            self.log.pending = seen.pending
            seen = replace(seen, events=(), pending=(), brief=True)
            if not whole:
                self.seen, self.log.acted_since_look = seen, False
        self.log.output.append(Look(seen, whole))

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > (most := self.tab.settings.max_program_steps):
            raise NotDone(Problem("stopped", "limit", f"A program may take {most:,} steps. Do the rest in another."))
        self.log.acted_since_look = True
        self.log.checks.clear()

    async def navigate(self, url: str | None, go: Go | None, find: str | None) -> None:
        await self.catch_up("leaving")
        if go and self.detours.lose_way():
            return
        await self.listing.see_what_moved()
        self._count_step()
        view = await calls.navigate(self.tab, url, go=go, find=find, budget=None if find else 0)
        self.watch.opened(self.tab)
        self.detours.note_opened()
        self.log.done += 1
        if find:
            self.show(view)
        else:
            self.log.events += view.events
            self.log.pending = view.pending
        if (view.status or 0) >= 400:
            raise NotDone(Problem("failed", "http_error", f"The page answered HTTP {view.status}."))

    async def announce(self, step: Step | None) -> None:
        self._count_step()
        if self._before_step:
            await self._before_step(self.tab, step)

    async def check(self, check: Check) -> CheckResult | None:
        """None for one that may fail only because a write was not sent."""
        await self.catch_up("entry")
        (result,) = (await calls.verify(self.tab, check, timeout=0 if self.detours.behind else None)).checks
        if result.passed or not self.detours.behind:
            return result
        self.detours.pass_check()
        return None

    async def take(self, step: Step) -> Receipt:
        await self.catch_up(step)
        if step.check and self.detours.behind:
            await self.check(step.check)
            return Receipt(())
        try:
            return await self.detours.take(self.tab, step, partial(self._take, step), _was_refused) or Receipt(())
        except Refusal as refusal:
            if refusal.code != "not_planned":
                raise
            raise NotDone(problem_of_step("failed", refusal.code, refusal.message)) from None

    async def _take(self, step: Step) -> Receipt:
        if step.row:
            step = step.model_copy(update={"row": await self.bring(step.row)})
        elif step.op == "click":
            await self.listing.see_what_moved()
        await self.announce(step)
        self.sending, tab = step, self.tab
        receipt = await calls.act(tab, step, budget=0, continues=self._steps > 1)
        self.watch.acted(tab, receipt)
        self.sending, log, (result,) = None, self.log, receipt.steps
        log.receipts.append(receipt)
        log.events += [event for event in receipt.events if event.kind != "navigated"]
        log.pending = receipt.pending
        if tab.closed and tab.opener and not tab.opener.closed:
            self.tab = tab.opener
        try:
            await self.watch.hold_to_plan()
        except Surprised as surprise:
            raise NotDone(problem_of_step("failed", surprise.code, surprise.message)) from None
        if result.state in ("refused", "failed", "unknown") and not self.detours.excuses(result):
            message = f"{step_text(result)}: {result.message}"
            raise NotDone(problem_of_step(result.state, result.code or "not_done", message, result))
        if step.op != "wait" and any(each.own and each.pending for each in receipt.writes.each):
            with suppress(Paused):  # The next step goes on waiting.
                await self.catch_up("entry")
        if step.row and not step.traits.harmless:
            self.listing.note_write_in_row()
        log.done += 1
        self._refuse_to_spin(result, receipt)
        return receipt

    def _refuse_to_spin(self, result: StepResult, receipt: Receipt) -> None:
        """A loop that clicks "Next" would never end where the last page leaves that as plain text."""
        on_text = result.step.op == "click" and result.control is not None and result.control.role == "text"
        idle = not (receipt.changed or receipt.requests or receipt.events or receipt.writes.outnumber(Writes()))
        self._idle_clicks = self._idle_clicks + 1 if on_text and idle else 0
        if self._idle_clicks > _IDLE_CLICKS:
            message = f"{step_text(result)}: It is plain text, and {self._idle_clicks} clicks on it did nothing."
            raise NotDone(Problem("failed", "no_effect", message, step=result))


def _was_refused(error: Exception) -> bool:
    return isinstance(error, Refusal) or (isinstance(error, NotDone) and error.problem.state == "refused")


def _may_be_a_wall(error: Exception) -> bool:
    return isinstance(error, NotDone) and error.problem.state in ("refused", "failed")


def problem_of_step(
    state: Literal["refused", "failed", "unknown"], code: str, message: str, step: StepResult | None = None
) -> Problem:
    """To try again would go against a person's word, or send a form that is no longer filled in."""
    return Problem("stopped" if code in _NOT_TO_BE_CAUGHT else state, code, message, step=step)
