"""drag, for native dragging and for the kind that scripts make of pointer events."""

import asyncio
import math
import re

from surefoot.cdp.connection import Json
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.ops.mouse import given_point
from surefoot.engine.act.pointer import aim, box_of, mouse, press_at
from surefoot.engine.act.targets import locate
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.page_facts import Box
from surefoot.engine.driver.refs import Element
from surefoot.engine.observe.fingerprints import fingerprint
from surefoot.engine.values.results import Point

_POINT = re.compile(r"\(?\s*(-?[\d.]+)\s*,\s*(-?[\d.]+)\s*\)?")
_MOVES = 8
_THRESHOLD = 12
"""Further than any library waits before it takes a press for a drag."""
_OVERSHOOT = 3
"""Lists reorder when the pointer has passed a row's middle, so a drop goes just beyond it."""


async def drag(attempt: Attempt) -> None:
    driver, step = attempt.driver, attempt.step
    source = await attempt.target() if step.aimed else None
    goal: Element | Point
    if pointed := _POINT.fullmatch(step.to or ""):
        goal = await given_point(attempt, float(pointed[1]), float(pointed[2]))
    else:
        goal = (await locate(driver, step.to or "")).element
        attempt.destination_fingerprint = await fingerprint(driver, goal)
        await aim(driver, goal, disabled_too=True)
    document = source.document if source else await driver.document()
    document.send("watchDrag")
    driver.channel.send("Input.setInterceptDrags", enabled=True)
    at: Point | None = None
    try:
        if source:
            async with attempt.pressing(source) as at:
                await press_at(driver, at)
        else:
            at = await given_point(attempt, step.x, step.y)
            attempt.sent = True
            await press_at(driver, at)
        at = await _carry(attempt, document, at, goal)
    finally:
        released = at and mouse(driver, "mouseReleased", at, "left", clickCount=1)
        driver.channel.send("Input.setInterceptDrags", enabled=False)
    if released:
        await driver.race(released)


async def _carry(attempt: Attempt, document: Document, start: Point, goal: Element | Point) -> Point:
    """Move the held pointer to the goal, and drop there if the drag is native. Returns where it ended."""
    driver = attempt.driver
    intercepted: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
    unsubscribe = driver.channel.on("Input.dragIntercepted", intercepted.set_result)
    try:
        await attempt.work.settle()  # Some lists pick a row up only after a delay.
        for distance in (_THRESHOLD / 3, _THRESHOLD):
            await driver.race(mouse(driver, "mouseMoved", Point(start.x + distance, start.y + distance / 3), "left"))
            if native := await driver.page(document).drag_started():
                break
        data = (await driver.race(intercepted))["data"] if native else None
    finally:
        unsubscribe()

    async def move(kind: str, point: Point) -> None:
        if data:
            await driver.race(
                driver.channel.send("Input.dispatchDragEvent", type=kind, x=point.x, y=point.y, data=data)
            )
        elif kind == "dragOver":
            await driver.race(mouse(driver, "mouseMoved", point, "left"))

    end = goal if isinstance(goal, Point) else _past_the_middle(start, await box_of(driver, goal))
    await move("dragEnter", start)
    for number in range(1, _MOVES + 1):
        share = number / _MOVES
        await move("dragOver", Point(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share))
        await driver.page(document).drawn()
    await attempt.work.settle()  # A list that is still animating ignores the pointer.
    await move("dragOver", end)
    await driver.page(document).drawn()
    attempt.delivered = True
    await move("drop", end)
    return end


def _past_the_middle(start: Point, box: Box) -> Point:
    x, y = (box["left"] + box["right"]) / 2, (box["top"] + box["bottom"]) / 2
    length = math.hypot(x - start.x, y - start.y) or 1
    return Point(x + _OVERSHOOT * (x - start.x) / length, y + _OVERSHOOT * (y - start.y) / length)
