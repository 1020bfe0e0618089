"""What a person sees of a tab."""

from collections.abc import Callable
from typing import Literal

from surefoot.engine.browser.recovery import RESTED
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver import screencast
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.screencast import Picture


class LiveView:
    """The frames of one tab at a time. A slow watcher misses some, and never holds the browser up."""

    def __init__(self, on_picture: Callable[[], None]) -> None:
        self._on_picture = on_picture
        self._cast: tuple[Driver, Callable[[], None]] | None = None
        self._picture: Picture | None = None

    def follow(self, tab: Tab | None) -> None:
        driver = tab.driver if tab and tab.session.policy.allows_artifacts else None
        if self._cast and self._cast[0] is not driver:
            self._cast[1]()
            self._cast = self._picture = None
        if driver and not self._cast:
            self._cast = driver, screencast.subscribe(driver, self._keep)

    def take(self) -> Picture | None:
        """The newest frame, unless it has been taken."""
        picture, self._picture = self._picture, None
        return picture

    def _keep(self, picture: Picture) -> None:
        self._picture = picture
        self._on_picture()


def outage(tab: Tab) -> Literal["rested", "stopped", "crashed"] | None:
    """Why the tab shows nothing until its next call."""
    if reason := tab.driver.channel.closed:
        return "rested" if reason == RESTED else "stopped"
    return "crashed" if tab.driver.crashed else None


def dialog_number(tab: Tab) -> int:
    return tab.driver.dialogs.count
