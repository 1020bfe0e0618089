"""What a person sees of a tab."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from surefoot.engine.browser.recovery import RESTED
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver import screencast
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.screencast import Picture
from surefoot.engine.features.takeover.covering import CoveredPictures

_BETWEEN_COVERED = 0.1
"""Seconds. Each such picture costs the page two walks."""


class LiveView:
    """The frames of one tab at a time. A slow watcher misses some, and never holds the browser up."""

    def __init__(self, on_picture: Callable[[], None]) -> None:
        self._on_picture = on_picture
        self._cast: tuple[Driver, Callable[[], None]] | None = None
        self._picture: Picture | None = None
        self._uncovered: Picture | None = None
        self._covering: asyncio.Task[None] | None = None

    def follow(self, tab: Tab, pictures: CoveredPictures) -> None:
        if self._cast and self._cast[0] is not tab.driver:
            self.stop()
        if not self._cast:
            drawn = asyncio.Event()

            def on_frame(picture: Picture) -> None:
                if tab.session.policy.allows_artifacts:
                    self._keep(picture)
                else:
                    self._uncovered = picture
                    drawn.set()

            self._covering = asyncio.create_task(self._cover(tab.driver, pictures, drawn))
            self._cast = tab.driver, screencast.subscribe(tab.driver, on_frame)

    def stop(self) -> None:
        if self._cast and self._covering:
            self._cast[1]()
            self._covering.cancel()
        self._cast = self._covering = self._picture = None

    def take(self) -> Picture | None:
        """The newest frame, unless it has been taken."""
        picture, self._picture = self._picture, None
        return picture

    async def _cover(self, driver: Driver, pictures: CoveredPictures, drawn: asyncio.Event) -> None:
        """A frame cannot be matched with the text of its moment, so it only says that it is time for a picture."""
        last = None
        while await drawn.wait() and not driver.channel.closed:
            drawn.clear()
            taken = None if _frozen(driver) else await pictures.take(driver)
            if (jpeg := taken or pictures.latest(driver)) and jpeg != last and self._uncovered:
                self._keep(replace(self._uncovered, jpeg=(last := jpeg)))
            if taken is None:
                drawn.set()
            await asyncio.sleep(_BETWEEN_COVERED)

    def _keep(self, picture: Picture) -> None:
        self._picture = picture
        self._on_picture()


def outage(tab: Tab) -> Literal["rested", "stopped", "crashed"] | None:
    """Why the tab shows nothing until its next call."""
    if reason := tab.driver.channel.closed:
        return "rested" if reason == RESTED else "stopped"
    return "crashed" if tab.driver.crashed else None


def covering(tab: Tab) -> Literal["live", "frozen"] | None:
    """Whether its picture has its secrets covered, and if so whether a new one can be taken."""
    return None if tab.session.policy.allows_artifacts else "frozen" if _frozen(tab.driver) else "live"


def _frozen(driver: Driver) -> bool:
    return bool(driver.main.navigating and driver.held_writes)


def dialog_number(tab: Tab) -> int:
    return tab.driver.dialogs.count
