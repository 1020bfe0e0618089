"""Finding elements by their fingerprints, for those who record and replay."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from surefoot.cdp.connection import Json
from surefoot.engine.act.targets import locate
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.across_frames import next_change
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import DocumentGone
from surefoot.engine.driver.refs import Element
from surefoot.engine.observe import fingerprints
from surefoot.engine.observe.fingerprints import Sighting

ElementHandle = Element
"""An element, to those who may only hand it back."""


class Finder:
    """Works during one of a tab's turns."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    async def sightings(self, how: Literal["seek", "survey"], wanted: Json) -> list[Sighting]:
        try:
            return await fingerprints.sightings(self._driver, how, wanted)
        except DocumentGone:
            return []  # The next document may have it.

    async def element(self, target: str) -> Element:
        """What a ref, a name or a selector means. Raises `Refusal` for none or several."""
        return (await locate(self._driver, target)).element

    async def fingerprint(self, element: Element) -> Json:
        return await fingerprints.fingerprint(self._driver, element)

    def ref(self, element: Element) -> str:
        return self._driver.refs.name(element)

    async def await_change(self, seconds: float) -> None:
        await next_change(self._driver, seconds)


@asynccontextmanager
async def finding(tab: Tab, patience: float = 0) -> AsyncIterator[Finder]:
    """Take the tab's turn, for `patience` seconds longer than a call may."""
    async with tab.call(seconds=patience + tab.settings.call_timeout) as driver:
        yield Finder(driver)
