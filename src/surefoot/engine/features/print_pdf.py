"""How a tab presents its page: on paper, at another size, or in other media."""

from __future__ import annotations

import asyncio
import base64
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.act.settling import settling
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.emulation import set_viewport
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.results import View
from surefoot.errors import BrowserError, InputError
from surefoot.settings import Size
from surefoot.storage import Artifact, write_atomic

if TYPE_CHECKING:
    from surefoot.engine.browser.tab import Tab

_LARGEST_PDF = 50 * 2**20
_SIDES = range(100, 10_001)

_PRINTING: dict[str, Json] = {
    "letter": {"paperWidth": 8.5, "paperHeight": 11},
    "legal": {"paperWidth": 8.5, "paperHeight": 14},
    "a3": {"paperWidth": 11.69, "paperHeight": 16.54},
    "a4": {"paperWidth": 8.27, "paperHeight": 11.69},
    "a5": {"paperWidth": 5.83, "paperHeight": 8.27},
    "portrait": {"landscape": False},
    "landscape": {"landscape": True},
}
_MEDIA: dict[str, Json] = {
    "screen": {"media": "screen"},
    "print": {"media": "print"},
    "light": {"prefers-color-scheme": "light"},
    "dark": {"prefers-color-scheme": "dark"},
    "reduced-motion": {"prefers-reduced-motion": "reduce"},
    "forced-colors": {"forced-colors": "active"},
    "more-contrast": {"prefers-contrast": "more"},
    "reset": {},
}


async def save_pdf(tab: Tab, path: str | None = None, options: Collection[str] = ()) -> Artifact:
    """Print the page to a file under the output folder. `options` are a paper size and an orientation."""
    limits, chosen = tab.session.limits, _chosen(options, _PRINTING)
    destination = limits.files.writable(path) if path else None
    async with tab.call() as driver:
        limits.check_artifact("A PDF")
        await driver.document()
        printing = driver.channel.send(
            "Page.printToPDF",
            printBackground=True,
            preferCSSPageSize="paperWidth" not in chosen,
            transferMode="ReturnAsStream",
            **chosen,
        )
        data = await _drain(driver, (await driver.race(printing))["stream"])
        limits.check_artifact("A PDF")  # Another of the session's tabs may have used a secret meanwhile.
    destination = destination or limits.files.fresh("page.pdf")
    await asyncio.to_thread(write_atomic, destination, data)
    return Artifact.of(destination)


async def resize(tab: Tab, width: int, height: int) -> View:
    """Give the tab's viewport another size, in CSS pixels."""
    if width not in _SIDES or height not in _SIDES:
        raise InputError("bad_argument", f"Each side must be from {_SIDES[0]} to {_SIDES[-1]} pixels.")
    return await _change(tab, lambda driver: set_viewport(driver.channel, driver.settings, Size(width, height)))


async def emulate_media(tab: Tab, options: Collection[str]) -> View:
    """Make the page match these media, such as "dark" and "print", in place of any set before."""
    chosen = _chosen(options, _MEDIA)
    media = chosen.pop("media", "")
    features = [{"name": name, "value": value} for name, value in chosen.items()]

    def send(channel: Channel) -> asyncio.Future[Json]:
        return channel.send("Emulation.setEmulatedMedia", media=media, features=features)

    def for_later_frames(channel: Channel) -> None:
        send(channel)

    def apply(driver: Driver) -> asyncio.Future[Json]:
        driver.channel_hooks.append(for_later_frames)
        for channel in driver.channels[1:]:
            send(channel)
        return send(driver.channel)

    return await _change(tab, apply)


async def _change(tab: Tab, apply: Callable[[Driver], asyncio.Future[Any]]) -> View:
    async with tab.call() as driver:
        document = await driver.document()
        async with settling(driver):
            await driver.race(apply(driver))
            await driver.call(document, "drawn")  # A page hears of the change with its next frame.
    return await tab.observe()


async def _drain(driver: Driver, stream: str) -> bytes:
    data = bytearray()
    try:
        while True:
            part = await driver.race(driver.channel.send("IO.read", handle=stream, size=2**20))
            data += base64.b64decode(part["data"]) if part.get("base64Encoded") else part["data"].encode()
            if len(data) > _LARGEST_PDF:
                raise BrowserError("too_large", f"The PDF is over {_LARGEST_PDF >> 20} MB, so it was not saved.")
            if part["eof"]:
                return bytes(data)
    finally:
        driver.channel.send("IO.close", handle=stream)


def _chosen(words: Collection[str], known: Mapping[str, Json]) -> Json:
    chosen: Json = {}
    for word in words:
        if word not in known:
            raise InputError("bad_argument", f"{quote(word, 40)} is not known. Choose from: {', '.join(known)}.")
        if any(chosen.get(name, value) != value for name, value in known[word].items()):
            raise InputError("bad_argument", f"{word} contradicts another of the choices. Give one of them.")
        chosen |= known[word]
    return chosen
