"""fill, for each kind of field."""

import re
from typing import Literal

from surefoot.engine.act import keyboard
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.calendar import as_field_asks, moment_in
from surefoot.engine.act.leaving import leave
from surefoot.engine.act.ops.dates import fill_native, fill_sections
from surefoot.engine.act.ops.keys import replace_text, tap_in_place, typing_into
from surefoot.engine.act.ops.select import choose, close_list, is_list_open, offers
from surefoot.engine.act.ops.sliders import fill_slider
from surefoot.engine.act.same_value import same_value
from surefoot.engine.act.secret_text import note_text, seeking_field
from surefoot.engine.driver.page_facts import Aspect, FieldFacts, Held
from surefoot.engine.driver.refs import Element
from surefoot.engine.driver.tab_state import Typed
from surefoot.engine.values.names import fold
from surefoot.engine.values.ops import LONGEST_TYPED
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.writes import Writes


async def fill(attempt: Attempt) -> None:
    step = attempt.step
    # Most fields can be made ready for keys in the same round trip.
    early: list[Aspect] = ["focusIfPlain"] if step.text and not (attempt.wary or moment_in(step.text)) else []
    with seeking_field(attempt, step.text or ""):
        target, aspects = await attempt.examine("field", "field", *early)
    facts = aspects["field"]
    if facts["kind"] == "none":
        raise Refusal("not_a_field", "It takes no text. Use click, check or upload, or give the ref of a field.")
    field = attempt.beside(target, facts["control"])
    try:
        await _fill(attempt, field, facts)
    except Refusal as refusal:
        if attempt.sent or refusal.code not in ("unfocused", "hidden", "gone"):
            raise
        await attempt.work.settle()  # Some fields hand over to an editor as they are entered.
        if (editor := await attempt.driver.page(field.document).stand_in(field.id)) is None:
            raise
        field, attempt.focused = attempt.beside(field, editor), False
        await _fill(attempt, field, (await attempt.driver.on(field).several(["field"]))["field"])


async def _fill(attempt: Attempt, field: Element, facts: FieldFacts) -> None:
    step, text = attempt.step, attempt.step.text or ""
    if facts["kind"] in ("choice", "group") and not step.secret:
        await choose(attempt, field, facts, [text])
        return
    if facts["readonly"] and facts["suggests"] and not step.secret:
        await choose(attempt, field, facts, [text])
        return
    if text and note_text(attempt, facts, text):
        facts["secret"] = True
        attempt.fingerprint = attempt.fingerprint and attempt.fingerprint | {"masked": True}  # For a recipe.
    if facts["readonly"]:
        raise Refusal("readonly", "It is read-only. If it opens a list, use select; for a picker, click it.")
    attempt.driver.typing.forget(field)
    if not attempt.focused:
        await attempt.aim(field)
    attempt.driver.typing.note_entry()
    if step.secret:
        await _fill_secret(attempt, field, facts, step.secret)
        return
    if facts["masked"] and text:
        attempt.policy.check_password_text(field.document.frame.url)
    if facts["kind"] == "text" and not facts["secret"] and moment_in(text):
        text = as_field_asks(text, await attempt.driver.on(field).hints())
    before = attempt.work.writes(), attempt.driver.main.url
    value = await _FILLERS[facts["kind"]](attempt, field, facts, text)
    attempt.delivered = True
    if value is None and text and facts["kind"] in ("text", "editor"):
        value = await _after_leaving(attempt, field, text, *before)
    if value is None or value == text:
        return
    shown = "something else" if facts["secret"] else quote(value) if value else "nothing"
    if not same_value(text, value):
        raise Refusal("did_not_stick", f"The field did not keep the text: it holds {shown}.")
    if facts["kind"] != "editor" and not facts["secret"]:
        attempt.note = f"The page wrote it as {shown}."


async def _after_leaving(attempt: Attempt, field: Element, text: str, writes: Writes, url: str) -> str | None:
    """A field that has gone proves nothing, unless it has come back, sent its text off or left that on show."""
    driver = attempt.driver
    await attempt.work.settle()
    if (value := await _read(attempt, field)) is not None:
        return value
    sent = attempt.work.writes().outnumber(writes) or driver.main.url != url
    if sent or await driver.page(field.document).shows_anew(text):
        return None
    raise Refusal("did_not_stick", "The field left the page before it could be read back. See what the page holds now.")


async def _read(
    attempt: Attempt, field: Element, how: Literal["read_back", "commit", "copy"] = "read_back"
) -> str | None:
    """What a field holds, or None if our input has taken it off the page."""
    held: Held | None = await getattr(attempt.driver.touched(field), how)()
    return held["value"] if held else None


async def _fill_text(attempt: Attempt, field: Element, facts: FieldFacts, text: str) -> str | None:
    """Pickers, dropdowns and numbers are judged when they are left, so they are left now. Others, before a click."""
    driver, requests = attempt.driver, attempt.driver.network.total
    dated = not facts["secret"] and moment_in(text) is not None
    if dated or facts["suggests"]:
        await driver.touched(field).before_opening(False)
    value = await _enter(attempt, field, facts, text)
    if value is None or not text or not same_value(text, value):
        return value
    if (dated or facts["suggests"] or facts["numeric"]) and not await _goes_on_in_field(attempt, field):
        if dated:
            return await _leave_picker(attempt, field, facts, text)
        return await _leave_dropdown(attempt, field, facts, text) if facts["suggests"] else await leave(attempt, field)
    if control := attempt.control:
        driver.typing.remember(field, Typed(attempt.step, text, control.ref, control.name, facts["secret"], requests))
    return value


async def _goes_on_in_field(attempt: Attempt, field: Element) -> bool:
    """Whether the batch's next step needs the focus where it is: a key, or a click on what the typing brought up."""
    step = attempt.following
    if step and step.op == "click" and step.target:
        await attempt.work.settle()
        return await offers(attempt, field, step.target)
    return step is not None and step.op in ("press", "type", "wait")


async def _leave_picker(attempt: Attempt, field: Element, facts: FieldFacts, text: str) -> str | None:
    """Pickers take typed text and close on Tab. A few take it only on Enter, and a time only with its seconds."""
    await attempt.work.settle()
    if not await is_list_open(attempt, field):
        return await leave(attempt, field)
    if facts["suggests"] and await offers(attempt, field, text):
        return await _leave_dropdown(attempt, field, facts, text)
    await tap_in_place(attempt, field, "Tab")
    value = await leave(attempt, field)
    for again in [text, f"{text}:00"] if re.search(r"(?<![:\d])\d\d:\d\d$", text) else [text]:
        if value is None or same_value(text, value):
            break
        await replace_text(attempt, field, again, keyed=True)
        await attempt.work.settle()
        await tap_in_place(attempt, field, "Enter")
        value = await leave(attempt, field)
    await close_list(attempt, field)
    return await _read(attempt, field)


async def _leave_dropdown(attempt: Attempt, field: Element, facts: FieldFacts, text: str) -> str | None:
    """One that keeps free text gets its suggestions back. One that drops it wants an option, so that is picked."""
    await attempt.work.settle()
    was_open = await is_list_open(attempt, field)
    value = await leave(attempt, field)
    if value is None:
        return None
    if not same_value(text, value):
        shown = await attempt.driver.touched(field).shown_choice()
        if not (shown and fold(text) in map(fold, shown["chosen"])):
            await choose(attempt, field, facts, [text])
        return text
    if was_open and not await is_list_open(attempt, field):
        await replace_text(attempt, field, text, keyed=True)
    if was_open:
        attempt.note = "No suggestion was picked. To pick one, use select."
    return value


async def _enter(attempt: Attempt, field: Element, facts: FieldFacts, text: str) -> str | None:
    driver, writes = attempt.driver, attempt.work.writes()
    if facts["type"] == "number" and text and not re.fullmatch(r"\s*[-+]?[\d.,]*\d([eE][-+]?\d+)?\s*", text):
        raise Refusal("bad_value", "It takes only a number.")
    if not text and not facts["filled"]:
        return ""
    await replace_text(attempt, field, text, keyed=facts["hearsKeys"] or facts["suggests"])
    attempt.delivered = True
    value = await _read(attempt, field, "commit")
    if value is None or same_value(text, value) or len(text) > LONGEST_TYPED or "\n" in text or "\t" in text:
        return value
    await attempt.work.settle()  # A controlled input may take the value a moment later.
    value = await _read(attempt, field)
    # A field that sent its text off and emptied itself, as a tag or code box does, must not get it twice.
    if value is None or same_value(text, value) or attempt.work.writes().outnumber(writes):
        return value
    if not await driver.page(field.document).stays_put(field.id):  # Single keys would be lost on the way.
        await replace_text(attempt, field, text, keyed=False)
        return await _read(attempt, field, "commit")
    async with typing_into(attempt, field, "all"):
        await keyboard.tap(driver, "Backspace")
        await keyboard.type_text(driver, text)
    await attempt.work.settle()
    return await _read(attempt, field, "commit")


async def _fill_editor(attempt: Attempt, editor: Element, _: FieldFacts, text: str) -> str | None:
    driver = attempt.driver
    async with typing_into(attempt, editor, None):
        await keyboard.tap(driver, "Mod+a")
    await driver.page(editor.document).drawn()  # Editors learn of the selection in a later task.
    if not text:
        await keyboard.tap(driver, "Backspace")
    elif await driver.touched(editor).paste(text) is not True:
        async with typing_into(attempt, editor, None):
            await keyboard.tap(driver, "Shift")  # Text that goes to an EditContext raises no event for the guard.
            await keyboard.insert(driver, text)
    attempt.delivered = True
    await attempt.work.settle()
    value = await _read(attempt, editor)
    if value is None or same_value(text, value):
        return value
    await keyboard.tap(driver, "Mod+a")
    value = await _read(attempt, editor, "copy")
    await keyboard.tap(driver, "ArrowRight")
    return value


async def _fill_secret(attempt: Attempt, field: Element, facts: FieldFacts, alias: str) -> None:
    if facts["kind"] not in ("text", "sections"):
        raise Refusal("not_a_field", "A secret goes only into a plain text or password field.")
    secret = attempt.policy.reveal(alias, field.document.frame.url, attempt.driver.main.url)
    if not (await attempt.set(attempt.driver.on(field).assign_secret(secret)))["taken"]:
        raise Refusal("did_not_stick", "The field did not keep the secret.")


_FILLERS = {
    "text": _fill_text,
    "native": fill_native,
    "sections": fill_sections,
    "editor": _fill_editor,
    "slider": fill_slider,
}
