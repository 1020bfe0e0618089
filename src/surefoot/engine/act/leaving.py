"""Leaving a field, which is when many pages first judge what was typed, and some drop it."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal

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

_FOR_ALL = re.compile(r"^$|\b(all|alle|tous|todos|none)\b|全|すべて", re.IGNORECASE)


class Dropped(Refusal):
    """A field no longer holds what an earlier step set it to."""

    def __init__(self, typed: Typed, held: str) -> None:
        self.step = typed.step
        shown = "something else" if typed.masked else quote(held) if held else "nothing"
        if typed.kind == "text":
            self.blame = f"The field did not keep the text when it was left: it holds {shown}."
            what, again = f"did not keep what was typed: it now holds {shown}", "Fill"
        else:
            now = f"it now holds {shown}" if typed.kind == "choice" else f"it is now {held}"
            self.blame = f"The page has reset it since: {now}. Set it after the step that resets it."
            what, again = f"has been reset since it was set: {now}", "Set"
        message = f"{typed.ref} {quote(typed.name)} {what}. {again} it again, or repeat this step to go on with that."
        super().__init__("did_not_stick", message)


def remember(attempt: Attempt, field: Element, kind: Literal["choice", "tick", "one_of"], held: str) -> None:
    """Have a choice or a tick read again before the press that would send it."""
    if kind == "one_of":
        overrule(attempt)
    if (control := attempt.control) and held:
        requests = attempt.driver.network.total
        attempt.driver.typing.remember(
            field, Typed(attempt.step, held, control.ref, control.name, False, requests, kind)
        )


def overrule(attempt: Attempt) -> None:
    """One of several was chosen, which may rightly undo an earlier choice of that kind."""
    typing = attempt.driver.typing
    for field in [field for field, typed in typing.fields.items() if typed.kind == "one_of"]:
        typing.forget(field)


def tick_text(checked: bool | str | None) -> str:
    return "checked" if checked is True else "unchecked" if checked is False else ""


def _was_overruled(typed: Typed, all_typed: Iterable[Typed]) -> bool:
    """Whether a later tick is meant to change this one, as the box for a whole list is."""
    ticks = [each for each in all_typed if each.kind in ("tick", "one_of")]
    later = ticks[ticks.index(typed) + 1 :] if typed.kind == "tick" else []
    return bool(later) and any(_FOR_ALL.search(each.name) for each in (typed, *later))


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
    """Raise `Dropped` unless the fields that were set still hold what they were set to.

    The one with the focus is left first, if a click on `leaving_for` is about to send it.
    """

    async def held_by(field: Element) -> Held | None:
        target = leaving_for.id if leaving_for and leaving_for.document is field.document else None
        kind = driver.typing.fields[field].kind
        with suppress(DocumentGone):  # Leaving the field may have sent its form.
            if kind in ("text", "choice"):
                return await driver.touched(field).held_before(leaving_for is not None and kind == "text", target)
            now = await driver.touched(field).ticked()
            return {"value": state} if now and (state := tick_text(now["checked"])) else None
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
        overruled = _was_overruled(typed, driver.typing.fields.values())
        driver.typing.forget(field)
        if overruled:
            continue
        # A field that has sent its text off, or made a tag of it, is rightly empty.
        later = (each for each in driver.network.exchanges if each.number > typed.requests)
        sent = any(each.may_write and each.role != "background" for each in later)
        if held["value"] or not (sent or typed.text.casefold() in held.get("around", "").casefold()):
            raise Dropped(typed, held["value"])
