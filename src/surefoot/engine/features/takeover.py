"""A person's use of a tab from afar. None of their input is journalled or logged: it may be a password."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from surefoot.cdp.connection import Json
from surefoot.engine.act import keyboard
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver import screencast
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.screencast import Picture
from surefoot.engine.values.keys import parse_chord
from surefoot.engine.values.results import Event
from surefoot.errors import BrowserError

_LONGEST_HOLD = 24 * 3600
_MOUSE_FIELDS = ("x", "y", "button", "buttons", "clickCount", "modifiers", "deltaX", "deltaY")
_PATIENCE = 1
"""Seconds to wait for a page to take a key. One that hangs must not keep the person from handing back."""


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


@asynccontextmanager
async def held_by_person(tab: Tab) -> AsyncIterator[None]:
    """Keep the tab's turn, once the call that is under way has ended."""
    tab.session.connector.takeovers += 1
    async with tab.call(seconds=_LONGEST_HOLD) as driver:
        try:
            yield
        finally:
            tab.record_other("what a person did during a takeover")
            driver.report(Event("note", "A person took over this tab, and has handed it back."))


async def send_input(tab: Tab, message: Json) -> None:
    driver = tab.driver
    # A key that we have no name for does nothing. A dialog or a closed tab shows in the feed.
    with suppress(ValueError, BrowserError, TimeoutError):
        async with asyncio.timeout(_PATIENCE):
            match message["type"]:
                case "mouse" if not driver.dialogs.open:
                    fields = {name: message[name] for name in _MOUSE_FIELDS if name in message}
                    driver.channel.send("Input.dispatchMouseEvent", type=message["event"], **fields)
                case "key":
                    modifiers, key = parse_chord(message["chord"])
                    await keyboard.press(driver, key, modifiers)
                case "text":
                    await keyboard.insert(driver, message["text"])
                case "dialog" if driver.dialogs.open:
                    driver.dialogs.answer(message["accept"], message.get("text"))
