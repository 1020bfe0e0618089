"""Calls to the page script that go on into frames."""

import asyncio
from typing import Any

from surefoot.cdp.connection import Json
from surefoot.engine.driver.driver import FRAME_PATIENCE, Driver, Unresponsive
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.refusals import checked


async def in_every_frame(
    driver: Driver, function: str, *args: Any, top: Document | None = None, inner: tuple[Any, ...] | None = None
) -> list[tuple[Document, Json]]:
    """Call the top document, and then each frame that a result lists. Frames get `inner` for arguments, if given."""

    async def visit(document: Document, given: tuple[Any, ...]) -> list[tuple[Document, Json]]:
        result = checked(await driver.call(document, function, *given, patience=FRAME_PATIENCE))
        children = await asyncio.gather(*(descend(document, index) for index in result["frames"]))
        return [(document, result), *(pair for pairs in children for pair in pairs)]

    async def descend(parent: Document, index: int) -> list[tuple[Document, Json]]:
        try:
            frame = await driver.child(parent, index)
            if frame and frame.document and frame.document.responsive and not frame.unreachable:
                return await visit(frame.document, inner or args)
        except (DocumentGone, Unresponsive):
            driver.raise_if_held()  # Otherwise only this frame is out of reach, and it has nothing to offer.
        return []

    return await visit(top or await driver.document(), args)


async def follow_inward(
    driver: Driver, document: Document, facts: Json, function: str, *args: Any
) -> tuple[Document, Json]:
    """While a document's answer points to one of its frames, ask that frame's document instead."""
    while "frame" in facts and (frame := await driver.child(document, facts["frame"])) and frame.document:
        document = frame.document
        facts = await driver.call(document, function, *args) or {}
    return document, facts


async def next_change(driver: Driver, seconds: float) -> None:
    """Wait for the page to change. Frames and style changes give no sign, so this returns soon in any case."""
    try:
        await driver.call(await driver.document(), "nextChange", max(0, min(seconds, 0.1)) * 1000)
    except DocumentGone:
        return  # That is a change too.


async def ask(driver: Driver, element: Element, function: str, *args: Any) -> Any:
    """Call the page script about an element. Raises `Refusal` if it reports a problem."""
    return checked(await driver.call(element.document, function, element.id, *args))
