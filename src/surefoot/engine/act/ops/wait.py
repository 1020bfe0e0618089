"""wait and dialog: the steps that send the page no input of their own."""

import asyncio

from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.checks import check_target, verify
from surefoot.engine.driver.driver import RESERVE
from surefoot.engine.values.refusals import Refusal


async def wait(attempt: Attempt) -> None:
    driver, step = attempt.driver, attempt.step
    left = driver.time_left() - RESERVE
    seconds = driver.settings.check_timeout if step.ms is None else step.ms / 1000
    if step.check:
        (result,) = await verify(driver, [step.check], min(seconds, left - 0.5))
        if not result.passed:
            raise Refusal("not_yet", f"It did not come true. {result.message} Give ms to wait longer.")
        attempt.fingerprint = await check_target(driver, step.check)
    elif seconds > left:
        raise Refusal("too_long", f"This call has {left:.0f} s left. Wait for less, or for a check.")
    else:
        await asyncio.sleep(seconds)


async def answer_dialog(attempt: Attempt) -> None:
    dialogs = attempt.driver.dialogs
    dialog, accept = dialogs.open, bool(attempt.step.accept)
    dialogs.answer(accept, attempt.step.text)
    if dialog is None:
        attempt.note = "No dialog is open, so this answers the next one."
        return
    attempt.sent = attempt.delivered = True
    if dialog.kind == "beforeunload" and not accept:
        attempt.driver.main.stop_expecting()
