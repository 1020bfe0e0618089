"""type and press."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from surefoot.cdp.connection import Json
from surefoot.engine.act import keyboard
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.leaving import confirm_typed
from surefoot.engine.act.secret_text import note_text, seeking_field
from surefoot.engine.driver.across_frames import follow_inward
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.page_facts import FieldFacts, Focus
from surefoot.engine.driver.refs import Element
from surefoot.engine.observe.fingerprints import fingerprint
from surefoot.engine.values.keys import CONTROL, META, MOD, parse_chord, parse_modifiers
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.steps import Step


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
async def _keys_for_step(attempt: Attempt, *, text: str) -> AsyncIterator[None]:
    """Send keys to the step's target, or else to whatever has the focus. `text` is what they enter there."""
    driver = attempt.driver
    facts: FieldFacts | Focus
    if attempt.step.aimed:
        with seeking_field(attempt, text):
            target, aspects = await attempt.examine("field" if attempt.step.op == "type" else None, "field")
        facts = aspects["field"]
        element = attempt.beside(target, facts.get("control"))
        document = element.document
        if (bare := text.rstrip("\t\n")) and note_text(attempt, facts, bare):
            attempt.recorded_as = await _as_secret(driver, element, text)
        await attempt.aim(element)
    else:
        if driver.typing.left and driver.typing.left.document.responsive:
            await driver.touched(driver.typing.left).come_back()
        element, (document, facts) = None, await _focus(driver)
        attempt.control = driver.refs.control(document, facts["control"]) if "control" in facts else None
        if (bare := text.rstrip("\t\n")) and note_text(attempt, facts, bare):
            attempt.recorded_as = await _as_secret(driver, Element(document, facts["control"]["id"]), text)
    if facts.get("masked") and text:
        attempt.policy.check_password_text(document.frame.url)
    if text:
        driver.typing.note_entry()
    driver.typing.forget_all()
    if element:
        async with typing_into(attempt, element, "end"):
            yield
    else:
        attempt.sent = True
        yield


async def _as_secret(driver: Driver, field: Element, text: str) -> list[tuple[Step, Json | None]]:
    """For the journal: typing in a masked field, which a recipe turns into a secret, and the keys that end it."""
    secret, seen = text.rstrip("\t\n"), await fingerprint(driver, field) | {"masked": True}
    keys = [(_typing(text.removeprefix(secret)), None)] if secret != text else []
    return [(_typing(secret, "recorded"), seen), *keys]


async def type_text(attempt: Attempt) -> None:
    """A tab or a line break may take the focus to a password field, so what follows one is judged afresh."""
    driver = attempt.driver
    first, *rest = re.findall(r"[^\t\n]+[\t\n]*|[\t\n]+", (attempt.step.text or "").replace("\r\n", "\n"))
    async with _keys_for_step(attempt, text=first):
        await _type(attempt, first, last=not rest)
    entries = attempt.recorded_as or [(attempt.step.model_copy(update={"text": first}), attempt.fingerprint)]
    for number, piece in enumerate(rest, 1):
        document, focus = await _focus(driver)
        if note_text(attempt, focus, piece.rstrip("\t\n")):
            if focus["masked"]:
                attempt.policy.check_password_text(document.frame.url)
            entries += await _as_secret(driver, Element(document, focus["control"]["id"]), piece)
            attempt.recorded_as = entries
        else:
            entries.append((_typing(piece), None))
        await _type(attempt, piece, last=number == len(rest))
    if not attempt.delivered:
        raise Refusal("interrupted", "A dialog opened before all of the text was typed.")


async def _type(attempt: Attempt, text: str, *, last: bool) -> None:
    await keyboard.type_text(attempt.driver, text[:-1])
    attempt.delivered = last  # The last key may well be the one that opens a dialog.
    await keyboard.type_text(attempt.driver, text[-1])


async def _focus(driver: Driver) -> tuple[Document, Focus]:
    top = await driver.document()
    return await follow_inward(driver, top, await driver.page(top).focused(), lambda page: page.focused())


async def press(attempt: Attempt) -> None:
    modifiers, key = parse_chord(attempt.step.text or "")
    if key.key == "Enter":
        await confirm_typed(attempt.driver)
    async with _keys_for_step(attempt, text="" if modifiers & (CONTROL | META | MOD) else key.text.strip()):
        await keyboard.press(attempt.driver, key, modifiers | parse_modifiers(attempt.step.modifiers))


async def replace_text(attempt: Attempt, field: Element, text: str, *, keyed: bool) -> None:
    """Select all and insert `text`. With `keyed` its last character is a keystroke, for widgets that hear only keys."""
    driver, last = attempt.driver, text[-1:] if keyed and text[-1:].isalnum() else ""
    async with typing_into(attempt, field, "all"):
        if inserted := text.removesuffix(last):
            await keyboard.insert(driver, inserted)
        if not (inserted and last) or await driver.page(field.document).stays_put(field.id):
            await (keyboard.type_text(driver, last) if text else keyboard.tap(driver, "Delete"))
            return
    await replace_text(attempt, field, text, keyed=False)  # The page draws it anew at each input.


async def tap_in_place(attempt: Attempt, field: Element, key: str) -> None:
    """Let a widget hear a key, without the browser moving the focus or sending the form for it."""
    await attempt.driver.touched(field).withhold_default()
    async with typing_into(attempt, field, None):
        await keyboard.tap(attempt.driver, key)


def _typing(text: str | None, target: str | None = None) -> Step:
    return Step.parse({"op": "type", "target": target, "text": text})
