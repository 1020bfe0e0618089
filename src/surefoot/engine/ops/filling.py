"""fill, type and press."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from decimal import Decimal, InvalidOperation

from surefoot.cdp.connection import Json
from surefoot.engine import keyboard
from surefoot.engine.keys import CONTROL, key_for, parse_chord, parse_modifiers
from surefoot.engine.ops import choosing
from surefoot.engine.ops.attempt import Attempt
from surefoot.engine.problems import Refusal, checked
from surefoot.engine.refs import Element
from surefoot.engine.steps import LONGEST_TYPED
from surefoot.engine.wording import quote

_MOST_NOTCHES = 500


async def fill(attempt: Attempt) -> None:
    step = attempt.step
    target, facts = await attempt.examine("field", "field")
    if facts["kind"] == "none":
        raise Refusal("not_a_field", "It takes no text. Use click, check or upload, or give the ref of a field.")
    field, text = attempt.beside(target, facts["control"]), step.text or ""
    if facts["kind"] == "choice" and not step.secret:
        await choosing.choose(attempt, field, facts, [text])
        return
    if facts["readonly"]:
        raise Refusal("readonly", "It is read-only. If it opens a list, use select; for a picker, click it.")
    await attempt.aim(field)
    attempt.driver.holds_typing = True
    if step.secret:
        await _fill_secret(attempt, field, facts, step.secret)
        return
    if facts["masked"] and text:
        attempt.limits.check_password_text(field.document.frame.url)
    value = await _FILLERS[facts["kind"]](attempt, field, facts, text)
    attempt.delivered = True
    if value is None or value == text:
        return
    shown = "something else" if facts["masked"] else quote(value) if value else "nothing"
    if not same_value(text, value):
        raise Refusal("did_not_stick", f"The field did not keep the text: it holds {shown}.")
    if facts["kind"] != "editor" and not facts["masked"]:
        attempt.remark = f"The page wrote it as {shown}."


def same_value(wanted: str, actual: str) -> bool:
    """Whether the page only reformatted the text: spacing, case, a mask's signs and prefix, a number's form."""
    if "".join(wanted.split()) == "".join(actual.split()):
        return True
    if (number := _number(wanted)) is not None and "." in wanted + actual and _number(actual) is not None:
        return number == _number(actual)
    given, held = (re.sub(r"[\W_]", "", text.casefold()) for text in (wanted, actual))
    if not given:
        return not wanted and len(held) <= 3 and "_" in actual
    country_code = actual.startswith("+") and held.endswith(given) and len(held) - len(given) <= 3
    # A mask may add signs of its own, but a field that drops some (a minus, an apostrophe) has changed the text.
    signs, kept = (re.findall(r"^-|[^\w\s()./+-]", text) for text in (wanted, actual))
    return (held == given or country_code) and (set(signs) <= set(kept) or (given.isdigit() and "-" not in signs))


def _number(text: str) -> Decimal | None:
    try:
        return Decimal(re.sub(r"[\s,$€£%]", "", text)) if re.search(r"\d", text) else None
    except InvalidOperation:
        return None


@asynccontextmanager
async def _typing_into(attempt: Attempt, element: Element, selection: str | None) -> AsyncIterator[None]:
    """Focus an element, and guard the keys that the caller then sends."""
    await attempt.ask(element, "focus", selection)
    async with attempt.guarded(element.document):
        yield


async def _read(attempt: Attempt, field: Element, how: str = "readBack") -> str | None:
    """What a field holds, or None if our input has taken it off the page."""
    value: str | None = (await attempt.driver.call(field.document, how, field.id)).get("value")
    return value


async def _fill_text(attempt: Attempt, field: Element, facts: Json, text: str) -> str | None:
    driver, writes = attempt.driver, len(attempt.watch.requests())
    if facts["type"] == "number" and text and _number(text) is None:
        raise Refusal("bad_value", "It takes only a number.")
    if not text and not facts["filled"]:
        return ""
    # Older autocompletes listen for keys alone, so the last character is a keystroke for them.
    keyed = text[-1:] if facts["hearsKeys"] and text[-1:].isalnum() else ""
    async with _typing_into(attempt, field, "all"):
        if inserted := text.removesuffix(keyed):
            await keyboard.insert(driver, inserted)
        await (keyboard.type_text(driver, keyed) if text else keyboard.press(driver, parse_chord("Delete")[1]))
    attempt.delivered = True
    value = await _read(attempt, field, "commit")
    if value is None or same_value(text, value) or len(text) > LONGEST_TYPED or "\n" in text or "\t" in text:
        return value
    await attempt.watch.settle()  # A controlled input may take the value a moment later.
    value = await _read(attempt, field)
    # A field that sent its text off and emptied itself, as a tag or code box does, must not get it twice.
    if value is None or same_value(text, value) or len(attempt.watch.requests()) > writes:
        return value
    async with _typing_into(attempt, field, "all"):
        await keyboard.press(driver, parse_chord("Backspace")[1])
        await keyboard.type_text(driver, text)
    await attempt.watch.settle()
    return await _read(attempt, field, "commit")


async def _assign(attempt: Attempt, field: Element, _: Json, text: str) -> str | None:
    attempt.sent = True
    result = await attempt.driver.call(field.document, "assign", field.id, text.strip())
    if "value" not in result:
        attempt.sent = False
        raise Refusal("bad_value", f"{quote(text)} is not a value that it takes. Write it as {result.get('format')}.")
    value = await _read(attempt, field)
    return text if value == result["value"] else value


async def _fill_segments(attempt: Attempt, field: Element, facts: Json, text: str) -> str | None:
    """Code boxes take a character each, and the sections of a date take a group each."""
    segments = [Element(field.document, number) for number in facts["segments"]]
    pieces = list(re.sub(r"[\s-]", "", text)) if facts["type"] else re.findall(r"\d+|[^\W\d]+", text)
    if len(pieces) != len(segments) and text:
        raise Refusal(
            "bad_value", f"It has {len(segments)} parts, and the text has {len(pieces)}. Write it as it is shown."
        )
    for index, segment in enumerate(segments):
        async with _typing_into(attempt, segment, "all"):
            await (
                keyboard.type_text(attempt.driver, pieces[index])
                if text
                else keyboard.press(attempt.driver, parse_chord("Delete")[1])
            )
    attempt.delivered = True
    held = (await attempt.driver.call(field.document, "readBack", field.id)).get("pieces")
    if (
        held is None
        or not text
        or [each.lstrip("0").casefold() for each in held] == [each.lstrip("0").casefold() for each in pieces]
    ):
        return text
    return " ".join(held)


async def _fill_editor(attempt: Attempt, editor: Element, _: Json, text: str) -> str | None:
    driver = attempt.driver
    async with _typing_into(attempt, editor, None):
        await keyboard.press(driver, key_for("a"), CONTROL)
    await driver.call(editor.document, "drawn")  # Editors learn of the selection in a later task.
    if not text:
        await keyboard.press(driver, parse_chord("Backspace")[1])
    elif await driver.call(editor.document, "paste", editor.id, text) is not True:
        async with _typing_into(attempt, editor, None):
            await keyboard.insert(driver, text)
    attempt.delivered = True
    await attempt.watch.settle()
    value = await _read(attempt, editor)
    if value is None or same_value(text, value):
        return value
    await keyboard.press(driver, key_for("a"), CONTROL)
    value = await _read(attempt, editor, "copy")
    await keyboard.press(driver, parse_chord("ArrowRight")[1])
    return value


async def _step_to(attempt: Attempt, slider: Element, _: Json, text: str) -> str | None:
    """A slider that is not an input has no way in but its arrow keys."""
    if (wanted := _number(text)) is None:
        raise Refusal("bad_value", "It takes only a number.")
    value = await _read(attempt, slider)
    seen: set[str] = set()
    while value and value not in seen and len(seen) < _MOST_NOTCHES and (now := _number(value)) not in (None, wanted):
        seen.add(value)
        async with _typing_into(attempt, slider, None):
            await keyboard.press(attempt.driver, parse_chord("ArrowUp" if (now or 0) < wanted else "ArrowDown")[1])
        value = await _read(attempt, slider)
    return value


async def _fill_secret(attempt: Attempt, field: Element, facts: Json, alias: str) -> None:
    if facts["kind"] not in ("text", "segments"):
        raise Refusal("not_a_field", "A secret goes only into a plain text or password field.")
    secret = attempt.limits.reveal(alias, field.document.frame.url, attempt.driver.main.url)
    attempt.sent = True
    result = await attempt.driver.call(field.document, "assignSecret", field.id, secret)
    attempt.sent = "problem" not in result
    if not checked(result)["taken"]:
        raise Refusal("did_not_stick", "The field did not keep the secret.")


_FILLERS = {
    "text": _fill_text,
    "assigned": _assign,
    "segments": _fill_segments,
    "editor": _fill_editor,
    "stepped": _step_to,
}


@asynccontextmanager
async def _keys_for_step(attempt: Attempt, *, text: bool) -> AsyncIterator[None]:
    """Send keys to the step's target, or else to whatever has the focus."""
    driver = attempt.driver
    if attempt.step.target:
        target, facts = await attempt.examine("field" if attempt.step.op == "type" else None, "field")
        element = attempt.beside(target, facts.get("control"))
        document, masked = element.document, facts.get("masked")
        await attempt.aim(element)
    else:
        element, document = None, await driver.document()
        focus = await driver.call(document, "focused") or {}
        while "frame" in focus and (frame := await driver.child(document, focus["frame"])) and frame.document:
            document = frame.document
            focus = await driver.call(document, "focused") or {}
        attempt.control = driver.refs.control(document, focus["control"]) if "control" in focus else None
        masked = focus.get("masked")
    if masked and text:
        attempt.limits.check_password_text(document.frame.url)
    driver.holds_typing |= text
    if element:
        async with _typing_into(attempt, element, "end"):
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
