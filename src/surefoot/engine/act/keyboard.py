"""The keyboard: trusted keys and text."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from surefoot.cdp.connection import Json
from surefoot.engine.act import mac_commands
from surefoot.engine.driver.driver import Driver
from surefoot.engine.values.keys import MODIFIERS, SHIFT, Key, key_for, on_system, parse_chord


async def press(driver: Driver, key: Key, modifiers: int = 0) -> None:
    modifiers = on_system(modifiers, mac=driver.mac)
    if driver.mac:
        modifiers = mac_commands.as_meant(modifiers, key.code)
    held = [bit for bit in MODIFIERS if modifiers & bit]
    state, sent = 0, []
    for bit in held:
        state |= bit
        sent.append(_send(driver, MODIFIERS[bit], state, down=True))
    sent += [_send(driver, key, state | (SHIFT if key.shifted else 0), down=down) for down in (True, False)]
    for bit in reversed(held):
        state &= ~bit
        sent.append(_send(driver, MODIFIERS[bit], state, down=False))
    for reply in sent:
        await driver.race(reply)


async def tap(driver: Driver, chord: str) -> None:
    modifiers, key = parse_chord(chord)
    await press(driver, key, modifiers)


class HeldKeys:
    """Keys that are down, and repeat."""

    def __init__(self, driver: Driver) -> None:
        self.keys: list[Key] = []
        self._driver = driver

    async def press(self, name: str, times: int = 1) -> None:
        key = parse_chord(name)[1]
        self.keys += [key] * (times > 0 and key not in self.keys)
        for _ in range(times):  # One at a time, since a page may draw each value before it takes the next key.
            await self._driver.race(_send(self._driver, key, 0, down=True))


@asynccontextmanager
async def holding(driver: Driver) -> AsyncIterator[HeldKeys]:
    held = HeldKeys(driver)
    try:
        yield held
    finally:
        released = [_send(driver, key, 0, down=False) for key in held.keys]
    for reply in released:
        await driver.race(reply)


async def type_text(driver: Driver, text: str) -> None:
    for character in text.replace("\r\n", "\n"):
        if ord(character) > 0xFFFF:  # A key event cannot carry both halves of it.
            await insert(driver, character)
        else:
            await press(driver, key_for(character))


async def insert(driver: Driver, text: str) -> None:
    """Put text at the caret in one edit, as an input method does."""
    driver.typing.note_key()
    await driver.race(driver.channel.send("Input.insertText", text=text))


def _send(driver: Driver, key: Key, modifiers: int, *, down: bool) -> asyncio.Future[Json]:
    text = key.text if down and not modifiers & ~SHIFT else ""
    command = mac_commands.command_for(modifiers, key.code) if driver.mac and down else None
    driver.typing.note_key()
    return driver.channel.send(
        "Input.dispatchKeyEvent",
        type="keyDown" if text else "rawKeyDown" if down else "keyUp",
        key=key.key,
        code=key.code,
        windowsVirtualKeyCode=key.number,
        location=int(key in MODIFIERS.values()),
        modifiers=modifiers,
        text=text,
        unmodifiedText=text,
        commands=[command] if command else None,
    )
