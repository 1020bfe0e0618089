"""How a job of many calls reads the ledger: it waits for what its steps set going, and stops at a surprise."""

import math
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from surefoot.engine.act.catching_up import Ahead, NotYet, catch_up
from surefoot.engine.act.surprises import (
    WALL,
    asked_to_sign_in,
    shows_sign_in,
    sign_in_instead,
    surprise_in,
    turned_away,
)
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.ledger.cursor import is_due
from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.features.approvals import Approvals
from surefoot.engine.features.oversight.detours import Detours
from surefoot.engine.features.oversight.guard import Guard
from surefoot.engine.observe.search import notices_of
from surefoot.engine.values import limits
from surefoot.engine.values.changes import Unseen
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Receipt
from surefoot.engine.values.steps import Step
from surefoot.engine.values.writes import PendingRequest, Request, Writes
from surefoot.errors import BrowserError

__all__ = ["Ahead", "NotYet", "Surprised", "WriteWatch"]

_STAYS_OPEN = limits.ANSWER_LIMIT
"""How long after its request an entry may still get a fate that stops the work."""


class Surprised(Refusal):
    """An earlier step has turned out to have failed."""


class WriteWatch:
    """Follows the tabs that it is shown, and their popups, from when it is made."""

    def __init__(self, browser: Browser, *tabs: Tab, guard: Guard | None = None) -> None:
        self.guard = guard
        self.rehearses = guard is not None and guard.rehearses
        self.detours = guard.detours if guard else Detours(Unseen())
        self._browser = browser
        self._all = browser.ledger.cursor(set())
        self._open = browser.ledger.cursor(self._all.families)
        self._untold = browser.ledger.cursor(self._all.families)
        self._began = time.monotonic()
        self._losses: dict[Tab, int] = {}
        self._messages = self._untold_messages = 0
        self._sent_again: set[int] = set()
        for tab in tabs:
            self.follow(tab)

    @property
    def writes(self) -> Writes:
        writes = self._all.writes(self._messages)
        each = tuple(
            replace(each, superseded=True) if each.number in self._sent_again else each for each in writes.each
        )
        return scrub(replace(writes, each=each), self._browser.secrets.redact)

    @property
    def requests(self) -> tuple[Request, ...]:
        return scrub(self._all.requests(), self._browser.secrets.redact)

    @property
    def pending(self) -> tuple[PendingRequest, ...]:
        return scrub(self._open.pending(), self._browser.secrets.redact)

    def is_open(self, request: PendingRequest) -> bool:
        """Whether a request that is no data, such as one for a script, has yet to end."""
        exchanges = (each for tab in self._losses for each in tab.driver.network.exchanges)
        return any(each.label == request and each.ended is None and each.role != "background" for each in exchanges)

    def news(self) -> tuple[tuple[Request, ...], Writes]:
        """What has come since `told` was last called, or had no answer then."""
        news = self._untold.requests(), self._untold.writes(self._untold_messages)
        return scrub(news, self._browser.secrets.redact)

    def told(self) -> None:
        self._untold.keep(lambda entry: entry.role == "write" and entry.awaited)
        self._untold_messages = 0

    def follow(self, tab: Tab) -> None:
        self._all.follow(tab.family)
        if self.guard:
            self.guard.follow(tab)
        self._losses.setdefault(tab, tab.losses)

    def acted(self, tab: Tab, receipt: Receipt, *, repeatable: bool = False) -> None:
        if repeatable:
            self.may_repeat(tab)
        else:
            self._messages += receipt.writes.socket_messages
            self._untold_messages += receipt.writes.socket_messages

    def may_repeat(self, tab: Tab) -> None:
        """What the latest step sends does no harm when it is sent again."""
        if cause := tab.driver.causes.latest:
            cause.repeatable = True

    def latest_wrote(self, tab: Tab) -> bool:
        """Whether the latest step has sent a write, or what may be one."""
        cause = tab.driver.causes.latest
        return cause is not None and (cause.wrote or any(each.exchange.may_write for each in self._all.of(cause)))

    def sent_nothing(self, tab: Tab) -> bool:
        """Whether the job wrote nothing, and ends at a question, or with a press that did not send what it typed."""
        causes = tab.driver.causes
        if (cause := causes.latest) is None or cause.kind != "press" or self.writes.meant or self._messages:
            return False
        asks = tab.dialog is not None and tab.dialog.kind != "alert"
        return asks or (bool(causes.typed) and cause.role != "link" and not any(self._all.of(cause)))

    @property
    def may_have_written(self) -> bool:
        """Input that has been given may yet send a write."""
        return bool(self.writes.each) or any(tab.driver.causes.acted >= self._began for tab in self._losses)

    def opened(self, tab: Tab) -> None:
        """The job has begun a page anew, so what a crash took from an earlier one is of no account."""
        self._losses[tab] = tab.losses

    def sent_back(self, tab: Tab) -> None:
        """The latest step's form has come back."""
        for entry in self._open:
            if entry.cause is tab.driver.causes.latest and entry.sender == "form" and entry.role == "write":
                entry.refuse("the form came back")
                entry.raised = True

    def sends_again(self, refused: Iterable[Entry]) -> None:
        """The job has signed in, and makes these writes anew. The reads that were turned away are no news."""
        for entry in refused:
            entry.raised = True
            self._sent_again.add(entry.number)
        self._untold.keep(lambda entry: entry.role != "read" or entry.exchange.status not in (401, 403))

    async def wall(self, tab: Tab) -> str:
        """A sentence to add to a failure, if the site has turned the job away for want of a sign-in."""
        with suppress(BrowserError):  # A page that cannot be asked shows no wall.
            async with tab.call() as driver:
                ours = driver.causes.latest is not None and driver.causes.latest.began >= self._began
                shown = ours and not asked_to_sign_in(driver) and await shows_sign_in(driver)
                return f" {WALL}" if shown or turned_away(driver, list(self._all)) else ""
        return ""

    async def still_signed_out(self, tab: Tab) -> str:
        """What to say if a job that was to sign in has ended at the sign-in page."""
        if tab.closed:
            return ""
        async with tab.call() as driver:
            if not await shows_sign_in(driver):
                return ""
            return f"It ended on the sign-in page.{(await notices_of(driver)).complaint}"

    async def catch_up_quietly(self, tab: Tab) -> None:
        """Wait for the page's data, and leave any surprise to the next step."""
        with suppress(Refusal):
            await catch_up(tab.driver, self._open.where(lambda entry: entry.role == "read"), "read")

    async def before(self, tab: Tab, ahead: Ahead | Step, pause_at: float = math.inf) -> None:
        """Wait for what earlier steps have under way. Raises `Surprised`, or `NotYet` at `pause_at`."""
        self.follow(tab)
        await self._browser.feature(Approvals).wait_in(tab, pause_at)
        if isinstance(ahead, Step) and (ahead.traits.harmless or ahead.op == "dialog"):
            return
        if isinstance(ahead, Step) and tab.losses != self._losses[tab]:
            raise Surprised("typing_lost", "What was typed on this page is lost, as its tab crashed.")
        try:
            async with tab.session.connector.idle.call():
                await catch_up(tab.driver, self._open, ahead, pause_at, in_job=True)
        except NotYet:
            raise
        except Refusal as refusal:
            raise Surprised(refusal.code, tab.scrubbed(refusal.message)) from None
        if self._browser.feature(Approvals).held_in(tab):  # A timer has sent it meanwhile.
            await self.before(tab, ahead, pause_at)
        for entry in self._open if ahead == "leaving" else ():
            entry.overdue = True
        await self._raise_if_surprised(tab)
        await self.hold_to_plan()

    async def hold_to_plan(self) -> None:
        """Raises `Surprised` if a write has been stopped."""
        try:
            if self.guard:
                await self.guard.check()
        except Refusal as refusal:
            raise Surprised(refusal.code, refusal.message) from None

    async def after_reading(self, tab: Tab, *, empty: bool = False) -> None:
        async with tab.call() as driver:
            if why := await sign_in_instead(driver, empty=empty, since=self._began):
                raise Surprised("signed_out", why)
            if entry := turned_away(driver, [each for each in self._all if empty and each.role == "read"]):
                message = f"The page has no data, as {entry.exchange.summary().brief} was turned away. {WALL}"
                raise Surprised("signed_out", tab.scrubbed(message))
        for entry in () if empty else self._open:
            if entry.outlasted and entry.awaited:
                self._browser.ledger.habits.of(entry.exchange).long_poll = True

    async def after_failure(self, tab: Tab) -> None:
        """Wait for every write that might still come, so that it is known whether the job is safe to repeat."""
        with suppress(Refusal):  # A write that is still unanswered counts as one that may have been taken.
            await catch_up(tab.driver, self._open, "failure", time.monotonic() + limits.LONGEST_UNDO)

    async def _raise_if_surprised(self, tab: Tab) -> None:
        surprise = None
        if any(each.surprise or each.unexamined or each.may_be_objected_to for each in self._open) and not tab.closed:
            async with tab.call() as driver:
                surprise = await surprise_in(driver, self._open)
        self._open.keep(_is_open)
        if surprise:
            step = surprise.cause.step
            which = f"After the {step.op} on {quote(surprise.cause.name, 60)}: " if step and surprise.cause.name else ""
            raise Surprised(surprise.code, tab.scrubbed(which + surprise.message))


def _is_open(entry: Entry) -> bool:
    young = time.monotonic() < entry.exchange.began + _STAYS_OPEN
    return (
        is_due(entry)
        or entry.fate == "held"
        or (entry.role == "write" and (young or entry.awaits_its_form or bool(entry.surprise)))
    )
