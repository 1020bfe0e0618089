"""fill, for native date, time and colour inputs, and for fields in sections."""

import re

from surefoot.engine.act import keyboard
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.calendar import moment_in
from surefoot.engine.act.leaving import leave
from surefoot.engine.act.ops.keys import typing_into
from surefoot.engine.act.ops.select import close_list, is_list_open
from surefoot.engine.driver.page_facts import FieldFacts
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal


async def fill_native(attempt: Attempt, field: Element, facts: FieldFacts, text: str) -> str | None:
    """Their sections' order depends on the browser's language, so the value is put in unseen and then keyed to.

    One arrow key takes it a notch off, unheard by the page, and the opposite one brings it back.
    """
    driver, moment = attempt.driver, moment_in(text)
    value = (moment and moment.for_input(facts["type"])) or text.strip()
    result = await attempt.set(driver.on(field).preset(value))
    if "value" not in result:
        raise Refusal("bad_value", f"{quote(text)} is not a value that it takes. Write it as {result.get('format')}.")
    if value and facts["type"] != "color":
        await key_to_preset(attempt, field, "ArrowUp", "ArrowDown")
    else:
        await driver.touched(field).announce_preset()
    held = await leave(attempt, field)
    return text if held == result["value"] else held


async def key_to_preset(attempt: Attempt, field: Element, away: str, back: str) -> None:
    driver = attempt.driver
    try:
        await keyboard.tap(driver, away)
    finally:
        moved = await driver.touched(field).unmute()
    if moved:
        async with typing_into(attempt, field, None):
            await keyboard.tap(driver, back)
    if await driver.touched(field).announce_preset():  # Keys could not reach it, as between two steps of a slider.
        await keyboard.tap(driver, "Shift")


async def fill_sections(attempt: Attempt, field: Element, facts: FieldFacts, text: str) -> str | None:
    """Code boxes take a character each, and the sections of a date take a group each."""
    driver, sections = attempt.driver, facts["sections"]
    pieces = _pieces(facts, text) if text else [""] * len(sections)
    if not facts["type"]:
        await driver.touched(field).before_opening(False)
    for section, piece in zip(sections, pieces, strict=False):
        async with typing_into(attempt, Element(field.document, section["id"]), "all"):
            keys = piece[:1] if section["part"] == "period" else piece
            await (keyboard.type_text(driver, keys) if text else keyboard.tap(driver, "Delete"))
    attempt.delivered = True
    if not facts["type"]:
        await leave(attempt, field)
        if await is_list_open(attempt, field):  # Its calendar.
            await close_list(attempt, field)
    now = await driver.touched(field).read_back()
    held = now.get("pieces", [now["value"]]) if now and text else pieces
    same = all(_bare(one) == _bare(other) for one, other in zip(held, pieces, strict=False))
    return text if same else " ".join(held)


def _pieces(facts: FieldFacts, text: str) -> list[str]:
    parts = [section["part"] for section in facts["sections"]]
    moment = moment_in(text) if all(parts) else None
    meant = [moment.part(part, twelve_hours="period" in parts) for part in parts] if moment else []
    if meant and all(meant):
        return list(filter(None, meant))
    boxes = facts["type"] and not any(parts)
    pieces = list(re.sub(r"[\s-]", "", text)) if boxes else re.findall(r"\d+|[^\W\d]+", text)
    if len(pieces) == len(parts) or (len(pieces) == 1 and facts["control"] is None):
        return pieces
    order = f" ({', '.join(parts)})" if all(parts) else ""
    raise Refusal(
        "bad_value", f"It has {len(parts)} parts{order}, and the text has {len(pieces)}. Write it as it is shown."
    )


def _bare(piece: str) -> str:
    return re.sub(r"\W", "", piece).lstrip("0").casefold()
