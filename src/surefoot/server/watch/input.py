"""A person's mouse and keyboard, passed on to a tab. None of it is journalled or logged: it may be a password."""

import asyncio
from contextlib import suppress

from surefoot.engine.act import keyboard
from surefoot.engine.driver.driver import Driver
from surefoot.engine.values.keys import parse_chord
from surefoot.errors import BrowserError
from surefoot.server.addresses import Message

_MOUSE_FIELDS = ("x", "y", "button", "buttons", "clickCount", "modifiers", "deltaX", "deltaY")
_TIMEOUT = 1
"""Seconds to wait for a page to take a key. One that hangs must not keep the person from handing back."""


async def send_input(driver: Driver, message: Message) -> None:
    # A key that we have no name for does nothing. A dialog or a closed tab shows in the feed.
    with suppress(ValueError, BrowserError, TimeoutError):
        async with asyncio.timeout(_TIMEOUT):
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
