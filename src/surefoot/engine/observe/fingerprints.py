"""The elements that a recorded target may have become, with their fingerprints, from every frame."""

from dataclasses import dataclass
from typing import Literal

from surefoot.cdp.connection import Json
from surefoot.engine.act.targets import in_every_frame
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Frame
from surefoot.engine.driver.refs import Element


@dataclass(frozen=True, slots=True)
class Sighting:
    element: Element
    fingerprint: Json
    behind: bool
    """Whether a modal's backdrop lies over it."""
    section_remains: bool
    """Whether its document still has the section that was asked about."""


async def sightings(driver: Driver, how: Literal["seek", "survey"], wanted: Json) -> list[Sighting]:
    """`seek` gives what the locators match, and `survey` everything of some roles. See `page/fingerprint.js`."""
    results = await in_every_frame(driver, how, wanted)
    marks = {document.frame: result["mark"] for document, result in results}

    def path_to(frame: Frame) -> list[Json]:
        return [*path_to(frame.parent), marks.get(frame, {})] if frame.parent else []

    return [
        Sighting(
            Element(document, facts.pop("number")),
            facts | {"frame": path_to(document.frame)},
            facts["behind"],
            result["hasSection"],
        )
        for document, result in results
        for facts in result["candidates"]
    ]
