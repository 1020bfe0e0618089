"""Giving a page that saves by the clock one round of its timers, before what was entered there is left behind."""

import asyncio
import re
import time

from surefoot.engine.driver.driver import FRAME_PATIENCE, Driver
from surefoot.engine.driver.ledger.causes import Cause, Unsaved
from surefoot.engine.driver.network import Exchange
from surefoot.engine.values import limits
from surefoot.policy.origins import origin_of

_NARROWS = re.compile(r"\b(search|filter|find)", re.IGNORECASE)


async def expect_autosave(driver: Driver, longest: float) -> None:
    """Note how long to wait, if the latest entry has been neither sent nor used. It is noted once for each entry."""
    cause = driver.causes.take_entry()
    if cause is None or cause.role == "searchbox" or _NARROWS.search(cause.name) or _is_used(driver, cause):
        return
    if driver.ledger.habits.never_saves(_field(cause)):
        return
    documents = driver.frames.documents()
    asking = (driver.page(each, patience=FRAME_PATIENCE).round_of_timers(longest * 1000) for each in documents)
    answers = await asyncio.gather(*asking, return_exceptions=True)  # A frame that has gone saves nothing.
    if wait := max((each for each in answers if not isinstance(each, BaseException)), default=0):
        driver.causes.await_save(Unsaved(cause, time.monotonic() + wait / 1000 + limits.AFTER_TIMER))


def autosave_is_due(driver: Driver) -> bool:
    if (unsaved := driver.causes.unsaved) is None:
        return False
    if time.monotonic() < unsaved.until and not _is_used(driver, unsaved.cause):
        return True
    driver.ledger.habits.note_saving(_field(unsaved.cause), saved=bool(_sent_since(driver, unsaved.cause)))
    driver.causes.await_save(None)
    return False


def _is_used(driver: Driver, cause: Cause) -> bool:
    steps = [cause, *(each for each in driver.causes.presses if each.began > cause.began)]
    sent = any(each.role != "background" for each in _sent_since(driver, cause))
    return sent or any(each.wrote or each.asked for each in steps)


def _sent_since(driver: Driver, cause: Cause) -> list[Exchange]:
    return [each for each in driver.network.exchanges if each.may_write and each.began > cause.began]


def _field(cause: Cause) -> str:
    return f"{origin_of(cause.page)} {cause.name}"
