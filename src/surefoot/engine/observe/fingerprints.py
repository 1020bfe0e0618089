"""Fingerprints: what an element can be found again by in a later run, and the elements that it may have become."""

from dataclasses import dataclass
from typing import Literal

from surefoot.cdp.connection import Json
from surefoot.engine.driver.across_frames import in_every_frame
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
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
    """`seek` gives what the locators match, and `survey` everything of some roles. See `fingerprint.js`."""
    results = await in_every_frame(driver, lambda page, _: page.seek(wanted) if how == "seek" else page.survey(wanted))
    marks = {document.frame: result["mark"] for document, result in results}

    return [
        Sighting(
            Element(document, facts.pop("number")),
            facts | {"frame": [marks.get(frame, {}) for frame in document.frame.path()]},
            facts["behind"],
            result["hasSection"],
        )
        for document, result in results
        for facts in result["candidates"]
    ]


async def fingerprint(driver: Driver, element: Element) -> Json:
    """What an element can be found again by, in a later run."""
    facts = await driver.on(element).fingerprint()
    return facts | {"frame": await frame_marks(driver, element.document)}


async def frame_marks(driver: Driver, document: Document) -> list[Json]:
    """The frames that lead down to a document, outermost first. The top document has none, and costs nothing."""
    return [await driver.page(each.document).frame_mark() if each.document else {} for each in document.frame.path()]
