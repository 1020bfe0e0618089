"""Leaving a field, which is when many pages first judge what was typed, and some drop it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.same_value import same_value
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import DocumentGone
from surefoot.engine.driver.page_facts import Held
from surefoot.engine.driver.refs import Element
from surefoot.engine.driver.tab_state import Typed
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.steps import Step


class Dropped(Refusal):
    """A field no longer holds what an earlier step typed."""

    def __init__(self, typed: Typed, held: str) -> None:
        self.step = typed.step
        self.shown = "something else" if typed.masked else quote(held) if held else "nothing"
        message = f"{typed.ref} {quote(typed.name)} did not keep what was typed: it now holds {self.shown}."
        super().__init__("did_not_stick", f"{message} Fill it again, or repeat this step to go on with that.")


async def leave(attempt: Attempt, field: Element) -> str | None:
    """Take the focus away, and give what the field then holds. Keys that name no target still go to it."""
    driver = attempt.driver
    await driver.touched(field).leave()
    driver.typing.leave(field)
    await attempt.work.settle()
    held = await driver.touched(field).read_back()
    return held["value"] if held else None


async def confirm_typed(
    driver: Driver, *, leaving_for: Element | None = None, only: Sequence[Step] | None = None
) -> None:
    """Raise `Dropped` unless the fields that were filled still hold their text.

    The one with the focus is left first, if a click on `leaving_for` is about to send it.
    """

    async def held_by(field: Element) -> Held | None:
        target = leaving_for.id if leaving_for and leaving_for.document is field.document else None
        with suppress(DocumentGone):  # Leaving the field may have sent its form.
            return await driver.touched(field).held_before(leaving_for is not None, target)
        return None

    asked = (
        field
        for field, typed in driver.typing.fields.items()
        if only is None or any(typed.step is step for step in only)
    )
    fields = [field for field in asked if field.document.responsive]
    for field, held in zip(fields, await asyncio.gather(*map(held_by, fields)), strict=True):
        typed = driver.typing.fields.get(field)
        if typed is None or held is None or same_value(typed.text, held["value"]):
            continue
        driver.typing.forget(field)
        # A field that has sent its text off, or made a tag of it, is rightly empty.
        sent = any(each.number > typed.requests and each.writes and not each.beat for each in driver.network.exchanges)
        if held["value"] or not (sent or typed.text.casefold() in held.get("around", "").casefold()):
            raise Dropped(typed, held["value"])
