"""Keeping work from running ahead of what its earlier steps still have under way: a timer, or an answer."""

import asyncio
import math
import time
from typing import Literal

from surefoot.engine.act.autosave import autosave_is_due, expect_autosave
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.ledger.causes import Causes, Timer
from surefoot.engine.driver.ledger.cursor import Cursor, is_due
from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.values import limits
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.steps import Step

Ahead = Literal["entry", "press", "read", "empty_read", "reply", "leaving", "failure"]
"""What comes next. After a `reply` the page stays, and somebody looks. A `failure` must know all that it sent."""


class NotYet(Refusal):
    """The caller's own time was up first."""


async def catch_up(
    driver: Driver, cursor: Cursor, ahead: Ahead | Step, until: float = math.inf, *, in_job: bool = False
) -> None:
    """Raises `Refusal` for an answer that has not come by its limit, and `NotYet` at `until`."""
    step = ahead if isinstance(ahead, Step) else None
    if isinstance(ahead, Step):
        ahead = "press" if ahead.op in ("click", "press", "drag") else "entry"
    quiet_at = 0.0
    while not (driver.dialogs.open or driver.channel.closed or driver.crashed or driver.held_writes):
        if ahead == "leaving":
            await expect_autosave(driver, limits.LONGEST_AUTOSAVE if in_job else limits.LONGEST_NAMED_TIMER)
        now = time.monotonic()
        driver.ledger.review(cursor)
        entry = next((each for each in cursor if _is_awaited(driver, each, ahead, step, now)), None)
        due = max((each.due for each in driver.causes.timers if _holds_up(each, ahead, driver.causes)), default=0)
        if entry and now > entry.exchange.began + limits.ANSWER_LIMIT:
            entry.raised = True
            raise _unanswered(entry)
        if entry or now < due + limits.AFTER_ANSWER or (ahead == "leaving" and autosave_is_due(driver)):
            if now > until:
                what = f"{entry.exchange.summary().brief} has no answer yet" if entry else "The page has yet to save"
                raise NotYet("not_yet", f"{what}, so this was not done. Observe to wait for it, then go on.")
            quiet_at = now + limits.AFTER_ANSWER
        elif now >= quiet_at:
            return
        await asyncio.sleep(limits.POLL)  # A timer gives no sign, and the requests may be in several tabs.


def _holds_up(timer: Timer, ahead: Ahead, causes: Causes) -> bool:
    """After a write, a timer only takes a message away again."""
    cause = timer.cause
    if ahead == "failure":
        return True
    if cause.kind == "entry":
        saved = any(each.wrote and each.began > cause.began for each in causes.presses)
        longest = {"leaving": limits.LONGEST_NAMED_TIMER, "entry": 0}.get(ahead, limits.LONGEST_DEBOUNCE)
        return not saved and timer.length <= longest
    if cause.kind != "press" or cause.wrote:
        return False
    if cause.offers_undo:
        return ahead in ("leaving", "reply")
    turning = dict.fromkeys(("read", "empty_read"), limits.LONGEST_PAGE_TURN)
    return timer.length <= {"leaving": limits.LONGEST_NAMED_TIMER, **turning}.get(ahead, 0)


def _is_awaited(driver: Driver, entry: Entry, ahead: Ahead, step: Step | None, now: float) -> bool:
    cause = entry.cause
    if cause is None or not is_due(entry):
        return False
    again = step is not None and cause.step is not None and _aim_of(cause.step) == _aim_of(step)
    if entry.role == "write":
        return (again and ahead == "press") or not entry.raised
    if entry.raised or driver.ledger.habits.of(entry.exchange).long_poll or cause.kind == "other":
        return False
    if entry.loading and ahead != "empty_read":
        outlasted = now > entry.exchange.began + driver.settings.settle_timeout
        if ahead == "read" and outlasted:
            entry.outlasted = True
        return ahead == "read" and not outlasted
    return ahead in ("read", "empty_read") or again or (step is not None and step.row is not None)


def _aim_of(step: Step) -> tuple[object, ...]:
    return step.op, step.target, step.row, step.text, step.x, step.y


def _unanswered(entry: Entry) -> Refusal:
    brief, flag = entry.exchange.summary().brief, "If it is a long poll, the operator can pass --background."
    waited = f"{brief} has had no answer in {limits.ANSWER_LIMIT:g} s"
    if entry.role == "write":
        return Refusal("write_unanswered", f"{waited}. It may still land, so do not send it again. {flag}")
    return Refusal("data_unanswered", f"{waited}, so the page may not show its data yet. {flag}")
