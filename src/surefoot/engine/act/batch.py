"""A batch of steps, from the first input to the receipt."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from surefoot.cdp.connection import Disconnected, ProtocolError
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.catching_up import catch_up
from surefoot.engine.act.checks import check_entry, verify
from surefoot.engine.act.leaving import Dropped, confirm_typed
from surefoot.engine.act.ops import PERFORMERS
from surefoot.engine.act.settling import CausedWork, Changes
from surefoot.engine.act.surprises import surprise_in
from surefoot.engine.driver.across_frames import is_at_rest, next_change
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import RESERVE, Driver
from surefoot.engine.driver.frames import DocumentGone
from surefoot.engine.driver.ledger.causes import Cause
from surefoot.engine.driver.tab_state import Withheld
from surefoot.engine.observe.search import narrowed_view, notices_of
from surefoot.engine.observe.view import view_of
from surefoot.engine.values.journal import Effect, Entry
from surefoot.engine.values.quoting import MAY_HAVE_LANDED
from surefoot.engine.values.redaction import without_secret_text
from surefoot.engine.values.refusals import PATIENCE, Refusal
from surefoot.engine.values.results import (
    CheckResult,
    Control,
    Event,
    Notices,
    Receipt,
    State,
    StepResult,
    View,
)
from surefoot.engine.values.steps import Check, Step, as_ref
from surefoot.errors import SurefootError
from surefoot.policy.session import SessionPolicy


class Batch:
    """Runs once. However it ends, `receipt` tells the truth about how far it came."""

    def __init__(
        self,
        driver: Driver,
        policy: SessionPolicy,
        record: Callable[[Entry], None],
        steps: Sequence[Step],
        *,
        continues: bool,
    ) -> None:
        self._continues = continues
        self._driver = driver
        self._policy = policy
        self._record = record
        self._steps = steps
        self._work = CausedWork(
            driver, begin=not (driver.waits.looks_left and all(step.op == "wait" for step in steps))
        )
        self._before = driver.shown.view
        self._start = driver.main.url, driver.main.loader
        self._results: list[StepResult] = []
        self._entries: list[tuple[Cause | None, Entry]] = []
        """They go into the journal once their effects are known."""
        self._causes: dict[Cause, int] = {}
        """The number of the step that each stands for."""
        self._surprised: Cause | None = None
        self._notices = Notices()
        self._attempt: Attempt | None = None
        self._checks: tuple[CheckResult, ...] = ()
        self._changes = Changes()
        self._view: View | None = None
        self._unsettled = False
        self._acted = False

    async def run(self, expect: Sequence[Check], budget: int, find: str | None) -> None:
        driver = self._driver
        held = [False] * len(expect)
        self._checks = tuple(CheckResult(check, False, "It was not checked.") for check in expect)
        if expect and not driver.dialogs.open:
            held = [result.passed for result in await verify(driver, expect, 0)]
        try:
            with self._work:
                for step in self._steps:
                    self._results.append(await self._take(step))
                    self._attempt = None
                    if self._results[-1].state != "done":
                        break
                await self._conclude(expect, held, budget, find)
        finally:
            self._keep_entries()
            if self._acted:  # An answer that found no dialog must not confirm a later, unrelated one.
                driver.dialogs.forget_answer()

    def interrupt(self, code: str, message: str) -> None:
        """Account for a time-out or a lost tab."""
        attempt = self._attempt
        if len(self._results) == len(self._steps) or (not all(each.state == "done" for each in self._results)):
            self._driver.report(Event("note", message))
        elif attempt and attempt.sent:
            self._results.append(
                StepResult(attempt.step, "unknown", attempt.control, code, f"{message} {MAY_HAVE_LANDED}")
            )
        else:
            self._results.append(StepResult(self._steps[len(self._results)], "refused", None, code, message))

    def closed_by_page(self) -> None:
        """The tab is gone. If our input arrived first, closing it was that input's effect."""
        if (attempt := self._attempt) and attempt.sent and self._driver.verdict == "hit":
            self._results.append(self._done(attempt, self._start[0]))
            self._keep_entries()
            self._attempt = None

    @property
    def new_text(self) -> tuple[str, ...]:
        """What the steps made the page say, and it still says."""
        return _novel(self._changes.standing, "")

    def receipt(self) -> Receipt:
        driver, view = self._driver, self._view
        skipped = (StepResult(step, "skipped") for step in self._steps[len(self._results) :])
        moved = (driver.main.url, driver.main.loader) != self._start
        said_before, said_now = _text_of(self._before), _text_of(view)
        earlier = driver.ledger.lately(driver.causes.family).where(lambda each: each.role == "write")
        return Receipt(
            tuple(map(without_secret_text, (*self._results, *skipped))),
            self._checks,
            self._work.requests(),
            (*([Event("navigated", driver.main.url)] if moved else []), *driver.take_events()),
            _novel(self._changes.gone, said_before + said_now),
            _novel(self._changes.standing, said_now) if view and not (view.complete and view.modal is None) else (),
            tuple(dict.fromkeys((*self._work.pending, *earlier.pending()))),
            self._changes.changed,
            self._before,
            view,
            self._work.writes(),
        )

    def _keep_entries(self) -> None:
        entries, self._entries = self._entries, []
        cursor = self._work.cursor
        for index, (cause, entry) in enumerate(entries):
            later = next((each for other, each in entries[index + 1 :] if other), None)
            last_of_step = cause and not any(other is cause for other, _ in entries[index + 1 :])
            writes = cursor.of(cause).writes().each if cause and last_of_step else ()
            said = () if later else (*self._notices.confirmations, *self._notices.alerts, *self.new_text)
            surprised = cause is not None and cause is self._surprised
            effect = Effect(
                writes, later.url if later else self._driver.main.url, tuple(dict.fromkeys(said)), surprised
            )
            self._record(replace(entry, effect=effect if writes or surprised else None))

    async def _take(self, step: Step) -> StepResult:
        driver = self._driver
        following = next(iter(self._steps[len(self._results) + 1 :]), None)
        first = not (self._acted or self._continues)
        attempt = self._attempt = Attempt(driver, self._policy, self._work, step, first, following)
        driver.waits.note_download(began=False)
        try:
            await self._settle_before(step)
            driver.held_writes.raise_if_any()
            self._policy.refuse_redacted(step.text, *step.options)
            if step.op != "dialog" and not step.traits.harmless:
                await catch_up(driver, self._work.cursor, step, driver.deadline - 2 * RESERVE)
            if await self._stop_if_surprised():
                return StepResult(step, "skipped")
            url = driver.main.url
            await self._persist(attempt)
        except (DialogOpen, DocumentGone, Withheld) as interruption:
            # Once input is out, a dialog, a new page or a held write is its effect, and not an obstacle.
            if not attempt.sent:
                return self._not_done(attempt, "refused", interruption)
            if step.traits.several_inputs and not attempt.delivered:
                return self._not_done(attempt, "unknown", interruption)
        except Disconnected:
            raise
        except Dropped as dropped:
            return StepResult(step, "skipped") if self._blame(dropped) else self._not_done(attempt, "refused", dropped)
        except SurefootError as error:
            certain = isinstance(error, Refusal) or (isinstance(error, ProtocolError) and step.op == "upload")
            return self._not_done(attempt, "refused" if not attempt.sent else "failed" if certain else "unknown", error)
        finally:
            self._acted |= attempt.sent
            self._unsettled |= attempt.sent
            if attempt.sent and step.op != "wait" and (cause := self._work.cause):
                control = attempt.control or Control("", "", "")
                password = step.op in ("fill", "type") and bool(step.secret or "password" in control.states)
                driver.causes.note_input(cause, control.name, control.role, password=password)
        return self._done(attempt, url)

    def _done(self, attempt: Attempt, url: str) -> StepResult:
        step, tab = attempt.step, self._driver.handle
        for recorded, seen in attempt.recorded_as or [(step, attempt.fingerprint)]:
            entry = Entry("step", tab, url, recorded, target=seen, destination=attempt.destination_fingerprint)
            self._entries.append((None if step.op == "wait" else self._work.cause, entry))
        return StepResult(
            step, "done", attempt.control, message=attempt.note, matched_by=attempt.matched_by * step.aimed
        )

    async def _stop_if_surprised(self) -> bool:
        """Take back the `done` of the step whose outcome is a surprise."""
        surprise = await surprise_in(self._driver, self._work.cursor, self._causes) if self._causes else None
        if surprise is None or (index := self._causes.get(surprise.cause, len(self._results))) >= len(self._results):
            return False
        self._surprised, result = surprise.cause, self._results[index]
        message = surprise.message if result.state == "done" else f"{result.message} {surprise.message}"
        state: State = "unknown" if result.state == "unknown" else "failed"
        self._results[index] = replace(result, state=state, code=surprise.code, message=message)
        return True

    def _blame(self, dropped: Dropped) -> bool:
        """Take back the `done` of the fill whose text has gone, if it is one of this batch's."""
        index = next((index for index, each in enumerate(self._results) if each.step is dropped.step), None)
        if index is not None:
            message = dropped.blame
            self._results[index] = replace(self._results[index], state="failed", code=dropped.code, message=message)
        return index is not None

    def _not_done(self, attempt: Attempt, state: State, error: SurefootError) -> StepResult:
        candidates: tuple[Control, ...] = error.candidates if isinstance(error, Refusal) else ()
        return StepResult(attempt.step, state, attempt.control, error.code, error.message, candidates)

    async def _settle_before(self, step: Step) -> None:
        if not self._unsettled:
            return
        # Between two fills only what is already on the wire matters: a debounce would be restarted anyway.
        hurried = step.op == "fill" and self._results[-1].step.op == "fill"
        try:
            await self._work.settle(requests_only=hurried)
        except DialogOpen:
            if step.op != "dialog":
                raise
        self._unsettled = hurried

    async def _persist(self, attempt: Attempt) -> None:
        """The one retry loop. A step is tried again only while nothing of it has reached the page."""
        driver, step = self._driver, attempt.step
        named = step.aimed and as_ref(step.target) is None
        began, at_rest = time.monotonic(), False
        if driver.time_left() < RESERVE / 2:
            raise Refusal("out_of_time", "The call ran out of time before this step. Send the rest again.")
        while True:
            if step.op != "wait":
                self._causes[self._work.start(step)] = len(self._results)
            try:
                return await PERFORMERS[step.op](attempt)
            except (Refusal, DocumentGone) as obstacle:
                patience = PATIENCE.get(obstacle.code, 0)
                # What an earlier step of this batch set going may still be disabling the target, or spinning over it.
                passing = not attempt.first and (obstacle.code == "disabled" or obstacle.data.get("busy"))
                if passing or (named and obstacle.code in ("not_found", "no_row", "disabled", "hidden", "gone")):
                    patience = driver.settings.target_timeout
                left = min(began + patience - time.monotonic(), driver.time_left() - RESERVE)
                if attempt.sent or left <= 0 or at_rest:
                    raise
                attempt.wary = obstacle.code in ("covered", "moving")
                # One more look follows, since the target may have come just before the page fell still.
                at_rest = obstacle.code in ("not_found", "no_row") and await is_at_rest(driver, left)
                await next_change(driver, 0 if at_rest else left)

    async def _conclude(self, expect: Sequence[Check], held: list[bool], budget: int, find: str | None) -> None:
        driver = self._driver
        try:
            await self._work.settle()
            if driver.main.navigating:
                return
            try:
                await confirm_typed(driver, only=self._steps)
            except Dropped as dropped:
                self._blame(dropped)
            delivered = all(result.state == "done" for result in self._results)
            await self._stop_if_surprised()
            if expect and delivered:
                await self._expect(expect, held)
                await self._stop_if_surprised()
            untroubled = Receipt(tuple(self._results), self._checks, self._work.requests()).untroubled
            looking = narrowed_view(driver, budget, find, "" if untroubled else "something went wrong")
            # Side by side, since over a remote connection each round trip counts.
            changes, view = await asyncio.gather(self._work.end(), looking, return_exceptions=True)
            if isinstance(changes, BaseException):
                raise changes
            if isinstance(view, BaseException):
                raise view
            self._changes, self._view = changes, view
            for cause in self._causes:
                cause.redrew = changes.redrew
            # A page that a write has led to may confirm it. On the same page, that is among the changes.
            if driver.main.loader != self._start[1] and self._work.writes().each:
                self._notices = await notices_of(driver)
                if latest := self._work.cause:
                    latest.said += self._notices.confirmations
            if any(entry.may_be_objected_to for entry in self._work.cursor):
                await self._stop_if_surprised()
        except DialogOpen:
            await self._stop_if_surprised()
            self._view = await view_of(driver, budget)

    async def _expect(self, expect: Sequence[Check], held: list[bool]) -> None:
        driver = self._driver
        results = await verify(driver, expect, 0)
        if not all(result.passed for result in results) and self._surprised is None:
            await verify(driver, expect, min(driver.settings.check_timeout, driver.time_left() - RESERVE))
            await self._work.settle()  # What made them true may have a write pending, and may yet be taken back.
            results = await verify(driver, expect, 0)
        checks = []
        for result, before in zip(results, held, strict=True):
            checks.append(replace(result, held_before=before and result.passed))
            if result.passed:
                self._entries.append((None, await check_entry(driver, result.check)))
        self._checks = tuple(checks)


def _text_of(view: View | None) -> str:
    """All that a view says, without spaces: a message's are not always the view's."""
    parts = (part for line in view.lines for part in line.parts) if view else ()
    return _compact("".join(part if isinstance(part, str) else part.name + (part.value or "") for part in parts))


def _compact(text: str) -> str:
    return "".join(text.replace("|", "").split())


def _novel(messages: list[str], known: str) -> tuple[str, ...]:
    fresh = [message for message in dict.fromkeys(messages) if _compact(message) not in known]
    return tuple(each for each in fresh if not any(each != other and each in other for other in fresh))[:5]
