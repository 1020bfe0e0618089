"""type and press."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from surefoot.engine.act import keyboard
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.driver.across_frames import follow_inward
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.keys import CONTROL, parse_chord, parse_modifiers
from surefoot.engine.values.refusals import Refusal


@asynccontextmanager
async def typing_into(
    attempt: Attempt, element: Element, selection: Literal["all", "end"] | None
) -> AsyncIterator[None]:
    """Focus an element, and guard the keys that the caller then sends."""
    if not attempt.focused:
        await attempt.driver.on(element).focus(selection)
    attempt.focused = False
    async with attempt.guarded(element.document):
        yield


@asynccontextmanager
async def _keys_for_step(attempt: Attempt, *, text: bool) -> AsyncIterator[None]:
    """Send keys to the step's target, or else to whatever has the focus."""
    driver = attempt.driver
    if attempt.step.target:
        target, aspects = await attempt.examine("field" if attempt.step.op == "type" else None, "field")
        facts = aspects["field"]
        element = attempt.beside(target, facts.get("control"))
        document, masked = element.document, facts.get("masked", False)
        await attempt.aim(element)
    else:
        element, top = None, await driver.document()
        document, focus = await follow_inward(
            driver, top, await driver.page(top).focused(), lambda page: page.focused()
        )
        attempt.control = driver.refs.control(document, focus["control"]) if "control" in focus else None
        masked = focus.get("masked", False)
    if masked and text:
        attempt.policy.check_password_text(document.frame.url)
    driver.holds_typing |= text
    if element:
        async with typing_into(attempt, element, "end"):
            yield
    else:
        attempt.sent = True
        yield


async def type_text(attempt: Attempt) -> None:
    text = (attempt.step.text or "").replace("\r\n", "\n")
    async with _keys_for_step(attempt, text=True):
        await keyboard.type_text(attempt.driver, text[:-1])
        attempt.delivered = True  # The last key may well be the one that opens a dialog.
        await keyboard.type_text(attempt.driver, text[-1])
    if not attempt.delivered:
        raise Refusal("interrupted", "A dialog opened before all of the text was typed.")


async def press(attempt: Attempt) -> None:
    modifiers, key = parse_chord(attempt.step.text or "")
    async with _keys_for_step(attempt, text=key.text.strip() != "" and not modifiers & CONTROL):
        await keyboard.press(attempt.driver, key, modifiers | parse_modifiers(attempt.step.modifiers))


async def replace_text(attempt: Attempt, field: Element, text: str, *, keyed: bool) -> None:
    """Select all and insert `text`. With `keyed` its last character is a keystroke, for widgets that hear only keys."""
    driver, last = attempt.driver, text[-1:] if keyed and text[-1:].isalnum() else ""
    async with typing_into(attempt, field, "all"):
        if inserted := text.removesuffix(last):
            await keyboard.insert(driver, inserted)
        await (keyboard.type_text(driver, last) if text else keyboard.tap(driver, "Delete"))
