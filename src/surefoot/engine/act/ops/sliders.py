"""fill, for sliders and for spin buttons that take no text. Both move only by real keys and the real pointer."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from decimal import Decimal

from surefoot.engine.act import keyboard, pointer
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.leaving import leave
from surefoot.engine.act.ops.dates import key_to_preset
from surefoot.engine.act.ops.keys import typing_into
from surefoot.engine.act.same_value import as_number, same_value
from surefoot.engine.driver.page_facts import FieldFacts, SliderFacts
from surefoot.engine.driver.refs import Element
from surefoot.engine.observe.reading.languages import month_called
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Point
from surefoot.engine.values.steps import as_ref

_MOST_NOTCHES = 200
"""Beyond this many presses, a slider is dragged close first."""
_MOST_ROUNDS = 8
_MOST_TRIES = 4
_TWO = re.compile(r"\[?\s*(-?[\d.]+)\s*(?:,\s+|;|\bto\b|\.\.|–|-(?=\s*\d)|\s)\s*(-?[\d.]+)\s*\]?")
_PROBE_PIXELS = 30
_OUT_OF = re.compile(r" (out )?of .*")
"""Some sliders add their whole length to their words while they do not have the focus."""


async def fill_slider(attempt: Attempt, field: Element, facts: FieldFacts, text: str) -> str | None:
    thumbs = [Element(field.document, number) for number in facts["thumbs"]]
    both = _TWO.fullmatch(text.strip().replace(",", ", ")) if len(thumbs) == 2 else None
    if not both:
        if len(thumbs) == 2 and (field not in thumbs or facts["namesakes"]) and not as_ref(attempt.step.target):
            raise Refusal("bad_value", 'It has two handles. Give both ends, such as "20, 70".')
        return await _Slider(attempt, field).move_to(text.strip())
    low, high = sorted(both.groups(), key=Decimal)
    ends = [(_Slider(attempt, thumbs[0]), low), (_Slider(attempt, thumbs[1]), high)]
    upper = await ends[1][0].read()
    for slider, end in ends[:: -1 if upper is not None and Decimal(low) >= upper else 1]:  # Handles cannot pass.
        await slider.move_to(end)
    held = [await slider.read() for slider, _ in ends]
    return text if held == [Decimal(low), Decimal(high)] else " to ".join(map(str, held))


class _Slider:
    def __init__(self, attempt: Attempt, thumb: Element) -> None:
        self._attempt = attempt
        self._driver = attempt.driver
        self._thumb = thumb
        self._facts: SliderFacts | None = None

    async def read(self) -> Decimal | None:
        """The number that a person sees, where that differs from the one behind it."""
        facts = self._facts = await self._driver.touched(self._thumb).slider()
        if facts is None:
            return None
        if month := month_called(facts["text"].partition(" ")[0]):  # Some count them from 0.
            return Decimal(month)
        shown = None if re.search(r"[^\W\d]", facts["text"]) else as_number(facts["text"])
        return as_number(facts["now"]) if shown is None or same_value(facts["now"], facts["text"]) else shown

    async def move_to(self, text: str) -> str | None:
        now, wanted, facts = await self.read(), as_number(text), self._facts
        if facts and re.search(r"[^\W\d]|:", text) and facts["text"] and as_number(facts["text"]) != now:
            wanted = None  # "2 minutes" may stand for 120.
        if facts is None or (wanted is not None and now == wanted):
            return text
        if wanted is None or now is None:
            await self._search(text)
        elif facts["native"] and now == as_number(facts["now"]):
            await self._set_native(wanted, facts)
        else:
            self._check_range(wanted, facts, now)
            await self._approach(wanted)
        self._attempt.delivered = True
        reached = self._facts["now"] if self._facts and self._says(text) else None
        await leave(self._attempt, self._thumb)
        now = await self.read()
        if self._facts is None or self._says(text) or self._facts["now"] == reached:  # Its words may differ once left.
            return text
        if wanted is not None and now == wanted:
            if self._facts["text"] and as_number(self._facts["text"]) != now:
                self._attempt.note = f"It now says {quote(self._facts['text'])}."
            return text
        return self._facts["text"] or self._facts["now"]

    def _says(self, text: str) -> bool:
        return bool(self._facts and same_value(_OUT_OF.sub("", text), _OUT_OF.sub("", self._facts["text"])))

    def _check_range(self, wanted: Decimal, facts: SliderFacts, now: Decimal) -> None:
        low, high = as_number(facts["min"]), as_number(facts["max"])
        if low is not None and high is not None and now == as_number(facts["now"]) and not low <= wanted <= high:
            raise Refusal("bad_value", f"It takes a number from {facts['min']} to {facts['max']}.")

    async def _set_native(self, wanted: Decimal, facts: SliderFacts) -> None:
        """Press the track near the value, key the rest, and let go: a page may take it on either release."""
        attempt, driver, value = self._attempt, self._driver, f"{wanted.normalize():f}"
        if (form := await driver.on(self._thumb).objection(value)) is not None:
            raise Refusal("bad_value", f"{quote(value)} is not a value that it takes. Write it as {form}.")
        low, high = Decimal(facts["min"]), Decimal(facts["max"])
        async with attempt.pressing(self._thumb, along=float((wanted - low) / (high - low))) as point:
            await pointer.press_at(driver, point)
        try:
            if await self.read() != wanted:
                await driver.touched(self._thumb).preset(value)
                keys = ("ArrowDown", "ArrowUp") if wanted > low else ("ArrowUp", "ArrowDown")
                await key_to_preset(attempt, self._thumb, *keys)
        finally:
            released = pointer.mouse(driver, "mouseReleased", point, "left", clickCount=1)
        await driver.race(released)

    async def _approach(self, wanted: Decimal) -> None:
        """A slider whose server echoes each value can lose quick keys, so it is judged once that has answered."""
        for attempt in range(_MOST_TRIES):
            if attempt == 1 or not await self._key_to(wanted):
                await self._drag_to(wanted)
            await self._attempt.work.settle()
            if await self.read() in (None, wanted):
                return

    async def _key_to(self, wanted: Decimal) -> bool:
        """Measure what each key does, and hold it for as long as that gets closer. Says whether keys will do."""
        async with self._keys() as held:
            for raising, lowering in (("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")):
                if notch := await self._measure(held, raising, lowering, wanted):
                    break
            else:
                return False
            if (now := await self.read()) is not None and abs((wanted - now) / notch) > 30:
                page = await self._measure(held, "PageUp", "PageDown", wanted)
                await self._cover(held, "PageUp", "PageDown", wanted, page)
            for _ in range(_MOST_ROUNDS):
                if (left := await self._cover(held, raising, lowering, wanted, notch)) == 0:
                    return True
                if left > _MOST_NOTCHES:
                    return False
        return True

    async def _measure(self, held: keyboard.HeldKeys, raising: str, lowering: str, wanted: Decimal) -> Decimal:
        """What `raising` adds to the value. It is negative on a slider that runs the other way."""
        before = await self.read()
        if before is None:
            return Decimal(0)
        sign = 1 if wanted > before else -1
        await held.press(raising if sign > 0 else lowering)
        after = await self.read()
        return Decimal(0) if after is None else (after - before) * sign

    async def _cover(
        self, held: keyboard.HeldKeys, raising: str, lowering: str, wanted: Decimal, notch: Decimal
    ) -> int:
        now = await self.read()
        presses = round((wanted - now) / notch) if notch and now is not None else 0
        if abs(presses) <= _MOST_NOTCHES:
            await held.press(raising if presses > 0 else lowering, abs(presses))
        return abs(presses)

    async def _search(self, text: str) -> None:
        """A slider of words is gone through, first up and then down."""
        if not (self._facts and self._facts["text"]):
            raise Refusal("bad_value", "It takes only a number.")
        async with self._keys() as held:
            for key in ("ArrowUp", "ArrowDown"):
                seen: set[str] = set()
                while self._facts and self._facts["text"] not in seen and len(seen) < _MOST_NOTCHES:
                    if self._says(text):
                        return
                    seen.add(self._facts["text"])
                    await held.press(key)
                    await self.read()

    async def _drag_to(self, wanted: Decimal) -> None:
        """Take the handle, see what a pixel is worth, and close in."""
        if not (self._facts and self._facts["draggable"]):
            return
        driver, vertical = self._driver, bool(self._facts and self._facts["vertical"])
        async with self._attempt.pressing(self._thumb) as start:
            await pointer.press_at(driver, start)

        async def move(pixels: float) -> Decimal | None:
            at = Point(start.x, start.y - pixels) if vertical else Point(start.x + pixels, start.y)
            await driver.race(pointer.mouse(driver, "mouseMoved", at, "left"))
            await driver.page(self._thumb.document).drawn()
            return await self.read()

        try:
            origin = now = await move(0)
            pixels = 0.0
            for _ in range(2 * _MOST_ROUNDS):
                if origin is None or now is None or now == wanted:
                    break
                probe = _PROBE_PIXELS if wanted > now else -_PROBE_PIXELS
                pixels += probe if now == origin else float((wanted - now) / (now - origin)) * pixels
                now = await move(pixels)
        finally:
            released = pointer.mouse(driver, "mouseReleased", driver.pointer or start, "left", clickCount=1)
        await driver.race(released)

    @asynccontextmanager
    async def _keys(self) -> AsyncIterator[keyboard.HeldKeys]:
        """Keys that come up only at the end, so that a page which saves on release saves once."""
        async with typing_into(self._attempt, self._thumb, None), keyboard.holding(self._driver) as held:
            yield held
