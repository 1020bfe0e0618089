"""Writes that stay in the browser, and plans that do not start, until a person allows them. No answer means no."""

import asyncio
import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.act.catching_up import NotYet
from surefoot.engine.act.settling import finish_waiting
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features.approval_requests import Choice, HeldPlan, HeldWrite, Progress, Proposal, Subject
from surefoot.engine.features.decisions import Decisions, Verdict
from surefoot.engine.features.like_writes import Permission, shape_of, step_of
from surefoot.engine.features.outgoing import may_write
from surefoot.engine.features.paused_request import LOOK_AGAIN, PausedRequest, method_of
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.features.request_fields import fields_of
from surefoot.engine.features.watchers import Watchers
from surefoot.engine.values import limits
from surefoot.engine.values.mocks import wide_pattern
from surefoot.engine.values.quoting import counted, quote
from surefoot.engine.values.results import Event
from surefoot.engine.values.writes import Request
from surefoot.errors import BrowserError

__all__ = ["Approvals", "HeldPlan", "HeldWrite", "Progress", "Proposal"]

_PENDING = "a person's approval"
_HELD = " is held until a person allows it. "
_NOBODY_TO_ASK = "it needs a person's approval, and only `surefoot mcp`, shell sessions and `replay` can ask for that"
_SESSION_ENDED = "the session ended before a person answered"
_CHOSEN: dict[Choice, tuple[Verdict, str]] = {
    "allow": ("allowed", "a person allowed it"),
    "allow_rest": ("allowed", "a person allowed it, and the rest like it"),
    "skip": ("skipped", "a person skipped it"),
    "deny": ("denied", "a person refused it"),
}
_STEP_PATIENCE = 2
"""Seconds to wait to hear which step sent a write. A request that blocks its page keeps the step from ending."""


class Approvals:
    def __init__(self, browser: Browser) -> None:
        self.address: str | None = None
        """Of the page on which a person decides. With none, nobody can be asked."""
        self.open_within = math.inf
        """Seconds from the first question, after which nothing waits if that page has never been opened."""
        self.over_rows = False
        """If so, each job is one row of a larger one."""
        self.waiting: list[HeldWrite] = []
        self.plans: list[HeldPlan] = []
        self.permissions: list[Permission] = []
        self.jobs: list[Progress] = []
        self.decisions = Decisions(browser)
        self.watchers = browser.feature(Watchers)
        self._browser = browser
        self._patterns = [wide_pattern(each) for each in browser.settings.confirm_writes]
        self._numbers = itertools.count(1)
        self._open: list[HeldWrite] = []
        self._unsettled: set[str] = set()
        """The families of tabs whose latest step stopped settling at a held write."""
        self._announcers: list[Callable[[int, str], None]] = []
        self._first_asked = math.inf
        self._closing = False
        browser.closing_hooks.append(self._refuse_all)

    def covers(self, event: Json) -> bool:
        """A pattern with no method takes in all that may turn out to be a write."""
        request = event["request"]
        return any(
            any(each.matches(name, request["url"]) for name in {request["method"], method_of(request)})
            and (each.method is not None or may_write(self._browser, event))
            for each in self._patterns
        )

    def hold(self, channel: Channel, event: Json) -> None:
        browser, request = self._browser, event["request"]
        paused, mask = PausedRequest(browser, channel, event), Mask(browser.secrets, browser.settings)
        tab, method, url = paused.tab, request["method"], mask.url(request["url"])
        if tab is None or self.address is None:
            paused.refuse()
            self.decisions.add("unanswered", Request(method, url).brief, _NOBODY_TO_ASK, Subject())
            if tab:
                tab.messenger.report(Event("note", f"{Request(method, url).brief} was not sent: {_NOBODY_TO_ASK}."))
            return
        fields = fields_of(request, mask)
        write = HeldWrite(next(self._numbers), tab, method, url, fields, time.monotonic(), self._job_in(tab))
        self._open.append(write)
        if not self._permissions_for(write, paused):
            self._ask(write, paused, tab.messenger)
        browser.spawn(self._see_through(write, paused, tab.messenger))

    def decide(self, number: int, choice: Choice) -> None:
        for write in self.waiting:
            if write.number == number and not write.choice.done():
                write.choice.set_result(choice if choice in _CHOSEN else "deny")

    def withdraw(self, number: int) -> None:
        """Ask again about the writes that a permission covered."""
        self.permissions = [each for each in self.permissions if each.number != number]

    def can_skip(self, write: HeldWrite) -> bool:
        """Whether its job has anything to go on to."""
        return write.job is not None and (self.over_rows or bool(write.job.code))

    async def review(
        self, title: str, proposals: Sequence[Proposal], notes: Sequence[str] = ()
    ) -> frozenset[int] | None:
        """The numbers of those that a person allows.

        None if they refuse it whole, nobody answers in time, or nobody can be asked.
        """
        if not proposals:
            return frozenset()
        what = f"The plan {quote(title, 120)}"
        if self.address is None:
            self.decisions.add("unanswered", what, _NOBODY_TO_ASK, Subject())
            return None
        plan = HeldPlan(next(self._numbers), title, tuple(proposals), tuple(notes), time.monotonic())
        self._first_asked = min(self._first_asked, plan.asked)
        self.plans.append(plan)
        outcome: tuple[Verdict, str] = "dropped", "it was withdrawn before a person answered"
        try:
            self._announce(plan.number, what)
            async with self._browser.connector.idle.call():
                while not (plan.choice.done() or self._closing) and (left := self.seconds_left(plan)) > 0:
                    await asyncio.wait([plan.choice], timeout=min(left, LOOK_AGAIN))
            if not plan.choice.done():
                outcome = ("dropped", _SESSION_ENDED) if self._closing else self._unanswered()
                return None
            if not (allowed := plan.choice.result()):
                outcome = _CHOSEN["deny"]
                return None
            outcome = "allowed", f"a person allowed {len(allowed):,} of {counted(len(proposals), 'record')}"
            return allowed
        finally:
            self.plans.remove(plan)
            self.decisions.add(outcome[0], what, outcome[1], Subject())

    def decide_plan(self, number: int, allowed: Iterable[int]) -> None:
        """To allow none is to refuse it."""
        for plan in self.plans:
            if plan.number == number and not plan.choice.done():
                plan.choice.set_result(frozenset(each.number for each in plan.proposals) & frozenset(allowed))

    def extend(self, number: int) -> None:
        """A person is at work on a plan, so its time starts anew."""
        for plan in self.plans:
            if plan.number == number:
                plan.asked = time.monotonic()

    def seconds_left(self, held: HeldWrite | HeldPlan) -> float:
        unopened = math.inf if self.watchers.visits else self._first_asked + self.open_within
        return min(held.asked + self._browser.settings.confirm_timeout, unopened) - time.monotonic()

    @property
    def advice(self) -> str:
        """What to tell a caller while something is undecided."""
        if self.waiting:
            return self._advice(self.waiting[0])
        return f"The plan{_HELD}Ask them to open {self.address}" if self.plans else ""

    def note_told(self) -> None:
        """The caller has had the advice."""
        for write in self.waiting:
            write.told = True

    @staticmethod
    def without_advice(events: Iterable[Event], pending: Iterable[str]) -> tuple[list[Event], tuple[str, ...]]:
        """A job's news, without what its steps said of waiting for a person, which may be over by now."""
        others = [each for each in events if each.kind != "note" or _HELD not in each.text]
        return others, tuple(each for each in pending if each != _PENDING)

    @contextmanager
    def announcing(self, tell: Callable[[str], None]) -> Iterator[None]:
        """Say where to decide when a wait begins. Once is enough for as long as somebody has the page open."""
        told: set[int] = set()

        def announce(number: int, text: str) -> None:
            if number not in told and not (told and self.watchers.present):
                tell(text)
            told.add(number)

        self._announcers.append(announce)
        try:
            yield
        finally:
            self._announcers.remove(announce)

    @contextmanager
    def following(self, job: Progress) -> Iterator[None]:
        """Put the writes of its tab down to a job. What a person allows of it ends with it."""
        job.paused = False
        self.jobs.append(job)
        try:
            yield
        finally:
            self.jobs.remove(job)
            if not job.paused:
                self.permissions = [each for each in self.permissions if each.job is not job]

    async def decided(self, seconds: float | None) -> bool:
        """Wait until each write that is held has been refused, or sent and answered. Says whether they have."""
        for write in self.waiting:
            self._announce(write.number, write.brief)
        if self._open:
            await asyncio.wait([write.ended for write in self._open], timeout=seconds)
        return not self._open

    def held_in(self, tab: Tab) -> list[HeldWrite]:
        return [each for each in self._open if each.tab.family == tab.family]

    async def wait_in(self, tab: Tab, pause_at: float = math.inf) -> None:
        """Keep a job waiting until its tab's writes are decided, and the page has taken that in.

        Raises `NotYet` at `pause_at`, or at once if a job that can pause has yet to tell anybody where to decide.
        """
        while True:
            if writes := self.held_in(tab):
                await self._wait_for(writes, pause_at, self._job_in(tab))
            elif tab.family in self._unsettled:
                self._unsettled.remove(tab.family)
                with suppress(BrowserError):  # The job's next step meets the same trouble, and reports it.
                    async with tab.call() as driver:
                        driver.waits.wait_at_next_look()
                        await finish_waiting(driver)
            else:
                return

    async def _wait_for(self, writes: list[HeldWrite], pause_at: float, job: Progress | None) -> None:
        began, undecided = time.monotonic(), [each for each in writes if each in self.waiting]
        unheard = not self.watchers.present and not all(each.told for each in undecided)
        if undecided and (began >= pause_at or (unheard and pause_at < math.inf)):
            raise NotYet("not_yet", self._advice(undecided[0]))
        for write in undecided:
            self._announce(write.number, write.brief)
            write.awaited = True
        async with self._browser.connector.idle.call():
            await asyncio.wait([each.ended for each in writes], timeout=LOOK_AGAIN)
        if job:
            job.waited += time.monotonic() - began

    def _job_in(self, tab: Tab) -> Progress | None:
        """A recipe that a program calls is a part of that program."""
        return next((each for each in self.jobs if each.tab and each.tab.family == tab.family), None)

    def _announce(self, number: int, what: str) -> None:
        for announce in self._announcers:
            announce(number, self._browser.secrets.redact(f"{what} waits for a person. Decide at {self.address}"))

    def _advice(self, write: HeldWrite) -> str:
        then = "go on: the job waits for them" if write.job else "observe to wait"
        return f"{write.brief}{_HELD}Ask them to open {self.address}, then {then}."

    def _ask(self, write: HeldWrite, paused: PausedRequest, driver: Driver) -> None:
        self._first_asked = min(self._first_asked, write.asked)
        self._unsettled.add(write.tab.family)
        self.waiting.append(write)
        paused.note("awaited")
        if not driver.held_writes:
            driver.report(Event("note", self._advice(write)))
        driver.held_writes.hold(write.number, self._advice(write))
        driver.notify()

    async def _see_through(self, write: HeldWrite, paused: PausedRequest, driver: Driver) -> None:
        try:
            await paused.learn_title()
            until = time.monotonic() + _STEP_PATIENCE
            while not (paused.step_is_known or self._closing) and time.monotonic() < until:
                await asyncio.sleep(limits.POLL)
            if write not in self.waiting:
                write.subject = paused.subject(write.job.values if write.job else {})
                if self._use_permission(write, paused):
                    paused.send()
                    return
                self._ask(write, paused, driver)
            verdict, why = await self._await_verdict(write, paused, driver)
            self.waiting.remove(write)
            driver.held_writes.release(write.number)
            driver.main.restart_clock()
            if (stale := Event("note", self._advice(write))) in driver.events:
                driver.events.remove(stale)
            await self._carry_out(write, paused, driver, verdict, why)
        finally:
            self._open.remove(write)
            write.ended.set_result(None)

    async def _await_verdict(self, write: HeldWrite, paused: PausedRequest, driver: Driver) -> tuple[Verdict, str]:
        while True:
            write.subject = paused.subject(write.job.values if write.job else {})
            if write.choice.done():
                outcome = self._take_choice(write, paused)
            elif self._closing:
                outcome = "dropped", _SESSION_ENDED
            elif driver.channel.closed or driver.crashed:
                outcome = "dropped", "its tab went before a person answered"
            elif paused.given_up:
                outcome = "dropped", "the page gave it up before a person answered"
            elif self._use_permission(write, paused):
                return "allowed", ""
            elif (left := self.seconds_left(write)) <= 0:
                outcome = self._unanswered()
            else:
                await asyncio.wait([write.choice], timeout=min(left, LOOK_AGAIN))
                continue
            self.decisions.add(outcome[0], write.brief, outcome[1], write.subject)
            return outcome

    def _take_choice(self, write: HeldWrite, paused: PausedRequest) -> tuple[Verdict, str]:
        choice = write.choice.result()
        if choice == "allow_rest":
            shape = shape_of(write, paused.method)
            self.permissions.append(Permission(write.number, shape, step_of(write), self._scope_of(write)))
        return _CHOSEN["deny" if choice == "skip" and not self.can_skip(write) else choice]

    async def _carry_out(
        self, write: HeldWrite, paused: PausedRequest, driver: Driver, verdict: Verdict, why: str
    ) -> None:
        if verdict != "allowed":
            paused.refuse(stops_work=verdict != "skipped" or self.over_rows)
            advice = ". Do not try it another way" * (verdict in ("denied", "skipped"))
            driver.report(Event("note", f"{write.brief} was not sent: {why}{advice}."))
            return
        paused.send()
        status = await paused.status(driver)
        if write.choice.done() and not write.awaited:  # A job's reply lists its writes.
            answer = f"it was answered {status}" if status else "no answer to it has been seen"
            driver.report(Event("note", f"A person allowed {write.brief}, and {answer}."))

    def _unanswered(self) -> tuple[Verdict, str]:
        patience = self._browser.settings.confirm_timeout
        if self.watchers.visits or patience <= self.open_within:
            return "unanswered", f"nobody allowed it in {patience:g} s"
        return "unanswered", f"nobody opened the watch page in {self.open_within:g} s"

    def _scope_of(self, write: HeldWrite) -> Progress | None:
        return None if self.over_rows else write.job

    def _permissions_for(self, write: HeldWrite, paused: PausedRequest) -> list[Permission]:
        """Those that cover it if its step is theirs."""
        scope = self._scope_of(write)
        return [each for each in self.permissions if each.job is scope and each.shape == shape_of(write, paused.method)]

    def _use_permission(self, write: HeldWrite, paused: PausedRequest) -> bool:
        for permission in self._permissions_for(write, paused):
            if permission.step == step_of(write) and paused.step_is_known and not self._closing:
                permission.used += 1
                why = "a person had allowed the rest like it"
                self.decisions.add("allowed", write.brief, why, write.subject, traced=False)
                return True
        return False

    async def _refuse_all(self) -> None:
        """Someone else's browser would send what is still held when we leave it."""
        self._closing = True
        if self._open:
            await asyncio.wait([write.ended for write in self._open])
