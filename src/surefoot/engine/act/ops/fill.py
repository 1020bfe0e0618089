"""fill, for each kind of field."""

import re
from typing import Literal

from surefoot.engine.act import keyboard
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.ops.keys import replace_text, typing_into
from surefoot.engine.act.ops.same_value import as_number, same_value
from surefoot.engine.act.ops.select import choose
from surefoot.engine.driver.page_facts import Aspect, FieldFacts, Held
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.ops import LONGEST_TYPED
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal

_MOST_NOTCHES = 500


async def fill(attempt: Attempt) -> None:
    step = attempt.step
    # Most fields can be made ready for keys in the same round trip.
    early: list[Aspect] = ["focusIfPlain"] if step.text and not attempt.wary else []
    target, aspects = await attempt.examine("field", "field", *early)
    facts = aspects["field"]
    if facts["kind"] == "none":
        raise Refusal("not_a_field", "It takes no text. Use click, check or upload, or give the ref of a field.")
    field, text = attempt.beside(target, facts["control"]), step.text or ""
    if facts["kind"] == "choice" and not step.secret:
        await choose(attempt, field, facts, [text])
        return
    if facts["readonly"]:
        raise Refusal("readonly", "It is read-only. If it opens a list, use select; for a picker, click it.")
    if not attempt.focused:
        await attempt.aim(field)
    attempt.driver.holds_typing = True
    if step.secret:
        await _fill_secret(attempt, field, facts, step.secret)
        return
    if facts["masked"] and text:
        attempt.policy.check_password_text(field.document.frame.url)
    value = await _FILLERS[facts["kind"]](attempt, field, facts, text)
    attempt.delivered = True
    if value is None or value == text:
        return
    shown = "something else" if facts["masked"] else quote(value) if value else "nothing"
    if not same_value(text, value):
        raise Refusal("did_not_stick", f"The field did not keep the text: it holds {shown}.")
    if facts["kind"] != "editor" and not facts["masked"]:
        attempt.remark = f"The page wrote it as {shown}."


async def _read(
    attempt: Attempt, field: Element, how: Literal["read_back", "commit", "copy"] = "read_back"
) -> str | None:
    """What a field holds, or None if our input has taken it off the page."""
    held: Held | None = await getattr(attempt.driver.touched(field), how)()
    return held["value"] if held else None


async def _fill_text(attempt: Attempt, field: Element, facts: FieldFacts, text: str) -> str | None:
    driver, writes = attempt.driver, len(attempt.work.requests())
    if facts["type"] == "number" and text and as_number(text) is None:
        raise Refusal("bad_value", "It takes only a number.")
    if not text and not facts["filled"]:
        return ""
    await replace_text(attempt, field, text, keyed=facts["hearsKeys"])
    attempt.delivered = True
    value = await _read(attempt, field, "commit")
    if value is None or same_value(text, value) or len(text) > LONGEST_TYPED or "\n" in text or "\t" in text:
        return value
    await attempt.work.settle()  # A controlled input may take the value a moment later.
    value = await _read(attempt, field)
    # A field that sent its text off and emptied itself, as a tag or code box does, must not get it twice.
    if value is None or same_value(text, value) or len(attempt.work.requests()) > writes:
        return value
    async with typing_into(attempt, field, "all"):
        await keyboard.tap(driver, "Backspace")
        await keyboard.type_text(driver, text)
    await attempt.work.settle()
    return await _read(attempt, field, "commit")


async def _assign(attempt: Attempt, field: Element, _: FieldFacts, text: str) -> str | None:
    result = await attempt.set(attempt.driver.on(field).assign(text.strip()))
    if "value" not in result:
        raise Refusal("bad_value", f"{quote(text)} is not a value that it takes. Write it as {result.get('format')}.")
    value = await _read(attempt, field)
    return text if value == result["value"] else value


async def _fill_segments(attempt: Attempt, field: Element, facts: FieldFacts, text: str) -> str | None:
    """Code boxes take a character each, and the sections of a date take a group each."""
    segments = [Element(field.document, number) for number in facts["segments"]]
    pieces = list(re.sub(r"[\s-]", "", text)) if facts["type"] else re.findall(r"\d+|[^\W\d]+", text)
    if len(pieces) != len(segments) and text:
        raise Refusal(
            "bad_value", f"It has {len(segments)} parts, and the text has {len(pieces)}. Write it as it is shown."
        )
    for index, segment in enumerate(segments):
        async with typing_into(attempt, segment, "all"):
            await (
                keyboard.type_text(attempt.driver, pieces[index]) if text else keyboard.tap(attempt.driver, "Delete")
            )
    attempt.delivered = True
    now = await attempt.driver.touched(field).read_back()
    held = now.get("pieces") if now else None
    if (
        held is None
        or not text
        or [each.lstrip("0").casefold() for each in held] == [each.lstrip("0").casefold() for each in pieces]
    ):
        return text
    return " ".join(held)


async def _fill_editor(attempt: Attempt, editor: Element, _: FieldFacts, text: str) -> str | None:
    driver = attempt.driver
    async with typing_into(attempt, editor, None):
        await keyboard.tap(driver, "Control+a")
    await driver.page(editor.document).drawn()  # Editors learn of the selection in a later task.
    if not text:
        await keyboard.tap(driver, "Backspace")
    elif await driver.touched(editor).paste(text) is not True:
        async with typing_into(attempt, editor, None):
            await keyboard.insert(driver, text)
    attempt.delivered = True
    await attempt.work.settle()
    value = await _read(attempt, editor)
    if value is None or same_value(text, value):
        return value
    await keyboard.tap(driver, "Control+a")
    value = await _read(attempt, editor, "copy")
    await keyboard.tap(driver, "ArrowRight")
    return value


async def _step_to(attempt: Attempt, slider: Element, _: FieldFacts, text: str) -> str | None:
    """A slider that is not an input has no way in but its arrow keys."""
    if (wanted := as_number(text)) is None:
        raise Refusal("bad_value", "It takes only a number.")
    value = await _read(attempt, slider)
    seen: set[str] = set()
    while value and value not in seen and len(seen) < _MOST_NOTCHES and (now := as_number(value)) not in (None, wanted):
        seen.add(value)
        async with typing_into(attempt, slider, None):
            await keyboard.tap(attempt.driver, "ArrowUp" if (now or 0) < wanted else "ArrowDown")
        value = await _read(attempt, slider)
    return value


async def _fill_secret(attempt: Attempt, field: Element, facts: FieldFacts, alias: str) -> None:
    if facts["kind"] not in ("text", "segments"):
        raise Refusal("not_a_field", "A secret goes only into a plain text or password field.")
    secret = attempt.policy.reveal(alias, field.document.frame.url, attempt.driver.main.url)
    if not (await attempt.set(attempt.driver.on(field).assign_secret(secret)))["taken"]:
        raise Refusal("did_not_stick", "The field did not keep the secret.")


_FILLERS = {
    "text": _fill_text,
    "assigned": _assign,
    "segments": _fill_segments,
    "editor": _fill_editor,
    "stepped": _step_to,
}
