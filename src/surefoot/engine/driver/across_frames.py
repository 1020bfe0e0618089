"""Calls to the page script that go on into frames."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from surefoot.engine.driver.driver import FRAME_PATIENCE, Driver, Unresponsive
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.page_api import Page
from surefoot.engine.driver.page_facts import InFrames, MaybeInFrame

Listing = TypeVar("Listing", bound=InFrames)
Pointing = TypeVar("Pointing", bound=MaybeInFrame)


async def in_every_frame(
    driver: Driver, ask: Callable[[Page, Document], Awaitable[Listing]], top: Document | None = None
) -> list[tuple[Document, Listing]]:
    """Ask the top document, and then each frame that an answer lists."""

    async def visit(document: Document) -> list[tuple[Document, Listing]]:
        result = await ask(driver.page(document, patience=FRAME_PATIENCE), document)
        children = await asyncio.gather(*(descend(document, index) for index in result["frames"]))
        return [(document, result), *(pair for pairs in children for pair in pairs)]

    async def descend(parent: Document, index: int) -> list[tuple[Document, Listing]]:
        try:
            frame = await driver.child(parent, index)
            if frame and frame.document and frame.document.responsive and not frame.unreachable:
                return await visit(frame.document)
        except (DocumentGone, Unresponsive):
            driver.raise_if_held()  # Otherwise only this frame is out of reach, and it has nothing to offer.
        return []

    return await visit(top or await driver.document())


async def follow_inward(
    driver: Driver, document: Document, facts: Pointing, ask: Callable[[Page], Awaitable[Pointing]]
) -> tuple[Document, Pointing]:
    """While a document's answer points to one of its frames, ask that frame's document instead."""
    while "frame" in facts and (frame := await driver.child(document, facts["frame"])) and frame.document:
        document = frame.document
        facts = await ask(driver.page(document))
    return document, facts


async def next_change(driver: Driver, seconds: float) -> None:
    """Wait for the page to change. Frames and style changes give no sign, so this returns soon in any case."""
    try:
        await (await driver.top()).next_change(max(0, min(seconds, 0.1)) * 1000)
    except DocumentGone:
        return  # That is a change too.


async def is_at_rest(driver: Driver, seconds: float) -> bool:
    """Whether no timer, request, stream or worker could change the tab within `seconds`."""
    network, frames = driver.network, driver.frames.by_id.values()
    if network.feeds.open or network.under_way or driver.workers or any(frame.navigating for frame in frames):
        return False
    asking = (
        driver.page(each, patience=FRAME_PATIENCE).may_change(seconds * 1000) for each in driver.frames.documents()
    )
    return not any(await asyncio.gather(*asking, return_exceptions=True))  # One that does not answer is not at rest.
