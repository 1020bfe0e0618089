"""The mouse: where an element can be hit in the tab's viewport, and trusted input there."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from surefoot.cdp.connection import Json, ProtocolError
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.page_facts import Box, Spot
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.refusals import Refusal, checked
from surefoot.engine.values.results import Point

_BUTTON_BITS = {"none": 0, "left": 1, "right": 2, "middle": 4}


async def outwards(driver: Driver, document: Document) -> AsyncIterator[tuple[Document, int]]:
    """Each document around `document`, from the nearest, with the number of the frame element that leads inward."""
    frame = document.frame
    while frame.parent:
        parent = frame.parent.document
        if parent is None:
            raise DocumentGone
        if frame.id not in parent.children.values():
            for index in await driver.page(parent).frames():
                await driver.child(parent, index)
        inward = next((index for index, child in parent.children.items() if child == frame.id), None)
        if inward is None:
            checked({"problem": "hidden"})
        else:
            yield parent, inward
        frame = parent.frame


async def aim(
    driver: Driver,
    element: Element,
    *,
    guard: str | None = None,
    wary: bool = False,
    disabled_too: bool = False,
    along: float | None = None,
) -> Point:
    """A point where a press reaches the element through every frame around it. It is scrolled to if need be.

    `along` is a share of the way along a slider.
    """
    how = {"guard": guard, "wary": wary, "disabledToo": disabled_too, "recentre": False, "along": along}
    spot = await _spot(driver, element, how)
    try:
        return await _through_frames(driver, element.document, spot)
    except Refusal:  # In the middle of its frame it may be clear of what covers that.
        return await _through_frames(driver, element.document, await _spot(driver, element, how | {"recentre": True}))


async def _spot(driver: Driver, element: Element, how: Json) -> Spot:
    spot = await driver.on(element).aim(how)
    if spot["unstirred"] and driver.pointer:
        # A menu that opened under the resting pointer takes the next move for an entry there, and would go back
        # to that item after we had reached ours. So the pointer stirs before it leaves, as a real one does.
        await driver.race(mouse(driver, "mouseMoved", driver.pointer))
        spot = await driver.on(element).aim(how | {"recentre": False})
    if spot["scrolled"] and len(driver.frames.by_id) > 1:
        await (await driver.top()).drawn()  # The browser routes input to frames by the last picture that it drew.
    return spot


async def _through_frames(driver: Driver, document: Document, spot: Spot) -> Point:
    async for parent, index in outwards(driver, document):
        spot = await driver.page(parent).aim_through(index, spot["x"], spot["y"])
    return Point(spot["x"], spot["y"])


async def boxes_in_viewport(driver: Driver, document: Document, boxes: list[Box]) -> list[Box]:
    async for parent, index in outwards(driver, document):
        boxes = await driver.page(parent).boxes_in_parent(index, boxes)
    return boxes


async def box_of(driver: Driver, element: Element) -> Box:
    """Where an element is in the viewport, once scrolled into it. Unlike `aim`, this does not mind a cover."""
    box = await driver.on(element).reveal()
    if element.document.frame.parent:
        await (await driver.top()).drawn()
    return (await boxes_in_viewport(driver, element.document, [box]))[0]


def mouse(driver: Driver, kind: str, point: Point, button: str = "none", **more: Any) -> asyncio.Future[Json]:
    held = 0 if kind == "mouseReleased" else _BUTTON_BITS[button]
    return driver.send_mouse(point, type=kind, button=button, buttons=held, force=0.5 * bool(held), **more)


async def press_at(driver: Driver, at: Point) -> None:
    mouse(driver, "mouseMoved", at)
    await driver.race(mouse(driver, "mousePressed", at, "left", clickCount=1))


async def click_at(driver: Driver, point: Point, button: str = "left", count: int = 1, modifiers: int = 0) -> None:
    """Move, press and release in one go. A move that is awaited alone waits for a frame, and some widgets mind gaps."""
    sent = [mouse(driver, "mouseMoved", point, modifiers=modifiers)]
    for number in range(1, count + 1):
        sent.append(mouse(driver, "mousePressed", point, button, clickCount=number, modifiers=modifiers))
        if driver.popup:  # It may close on the release, before the guard's verdict on the press has reached us.
            await _flush(driver, sent[-1])
        sent.append(mouse(driver, "mouseReleased", point, button, clickCount=number, modifiers=modifiers))
    for reply in sent:
        await driver.race(reply)


async def _flush(driver: Driver, sent: asyncio.Future[Json]) -> None:
    """Wait until the page has handled an event and sent what it had to say, or has been stopped by it."""
    with suppress(DialogOpen, ProtocolError):
        await driver.race(sent)
        await driver.race(driver.channel.send("Runtime.evaluate", expression="0"))
