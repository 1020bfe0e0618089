"""Changing the size and the media that a tab shows its page in."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.act.settling import settling
from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.emulation import set_viewport, viewport_of
from surefoot.engine.features.develop.emulating import shown_as
from surefoot.engine.values.arguments import chosen_from
from surefoot.engine.values.results import View
from surefoot.errors import InputError
from surefoot.settings import Size

_SIDES = range(100, 10_001)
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


async def take_look(tab: Tab, size: str | None, media: str | None) -> None:
    """Show the page as it was shown when a step was recorded. With None, that part stays as it is."""
    if size is not None and size != tab.look.size:
        width, height = map(int, size.split("x"))
        await resize(tab, width, height, budget=0)
    if media is not None and media != tab.look.media:
        await emulate_media(tab, media.split() or ["reset"], budget=0)


async def resize(tab: Tab, width: int, height: int, budget: int | None = None) -> View:
    """Give the tab's viewport another size, in CSS pixels."""
    if width not in _SIDES or height not in _SIDES:
        raise InputError("bad_argument", f"Each side must be from {_SIDES[0]} to {_SIDES[-1]} pixels.")
    await _change(
        tab, lambda driver: set_viewport(driver.channel, shown_as(tab.settings, tab.look.emulate), Size(width, height))
    )
    tab.look = replace(tab.look, size=f"{width}x{height}")
    return await calls.observe(tab, budget=budget)


async def emulate_media(tab: Tab, options: Collection[str], budget: int | None = None) -> View:
    """Make the page match these media, such as "dark" and "print", in place of any set before."""
    await _change(tab, _media_setter(options))
    tab.look = replace(tab.look, media=" ".join(word for word in options if word != "reset"))
    return await calls.observe(tab, budget=budget)


async def restore_appearance(tab: Tab) -> None:
    """Give a tab's new driver the size and the media of the old one."""
    look, settings = tab.look, shown_as(tab.settings, tab.look.emulate)
    size = Size(*map(int, look.size.split("x"))) if look.size else None
    if size != viewport_of(settings):
        await set_viewport(tab.driver.channel, settings, size)
    if look.media:
        await _media_setter(look.media.split())(tab.driver)


def _media_setter(options: Collection[str]) -> Callable[[Driver], asyncio.Future[Json]]:
    chosen = chosen_from(options, _MEDIA)
    media = chosen.pop("media", "")
    features = [{"name": name, "value": value} for name, value in chosen.items()]

    def send(channel: Channel) -> asyncio.Future[Json]:
        return channel.send("Emulation.setEmulatedMedia", media=media, features=features)

    def apply(driver: Driver) -> asyncio.Future[Json]:
        driver.channel_hooks.append(send)  # For later frames.
        for channel in driver.channels[1:]:
            send(channel)
        return send(driver.channel)

    return apply


async def _change(tab: Tab, apply: Callable[[Driver], asyncio.Future[Any]]) -> None:
    async with tab.call() as driver:
        document = await driver.document()
        async with settling(driver):
            await driver.race(apply(driver))
            await driver.page(document).drawn()  # A page hears of the change with its next frame.
