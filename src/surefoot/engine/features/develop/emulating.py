"""Making an open tab pass for another device, on another network or in another place."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace

from surefoot.cdp.connection import Channel, Json, ProtocolError
from surefoot.engine.act.settling import settling
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.emulation import device_metrics, user_agent_override, viewport_of
from surefoot.engine.features.network_conditions import network_commands
from surefoot.engine.values.conditions import changed_kinds, conditions, worded
from surefoot.errors import InputError
from surefoot.policy.origins import OriginPolicy
from surefoot.settings import Settings, Size
from surefoot.settings.presets import DEVICES


def shown_as(settings: Settings, emulated: Sequence[str]) -> Settings:
    """The operator's settings, with the device's in their place."""
    name = conditions(emulated).get("device", "")
    if (device := DEVICES.get(name)) is None:
        return settings
    return settings.model_copy(update=device | {"device": name, "viewport": Size(*device["viewport"]), "screen": None})


async def emulate(tab: Tab, wordings: Sequence[str]) -> None:
    """Emulate just these, in place of what the tab did before."""
    async with tab.call() as driver:
        before, wanted = conditions(tab.look.emulate), conditions(wordings)
        changed = changed_kinds(before, wanted)
        if "location" in changed and "location" in wanted:
            await _allow_location(tab)
        document = await driver.document()
        async with settling(driver):
            try:
                await driver.race(asyncio.gather(*_send_to_all(driver, wanted, changed)))
            except ProtocolError as error:
                await asyncio.gather(*_send_to_all(driver, before, changed), return_exceptions=True)
                raise InputError("bad_argument", f"The browser does not take that: {error.reason}.") from None
            _keep(tab, wanted, changed)
            await driver.page(document).drawn()


async def restore_emulation(tab: Tab) -> None:
    """Give a tab's new driver what the old one emulated."""
    if wanted := conditions(tab.look.emulate):
        _follow_frames(tab)
        await asyncio.gather(*_send_to_all(tab.driver, wanted, set(wanted)))
        if "location" in wanted:
            await _allow_location(tab)


def _follow_frames(tab: Tab) -> None:
    driver = tab.driver

    def for_later_frames(channel: Channel) -> None:
        now = conditions(tab.look.emulate)
        _send(driver, channel, now, set(now))

    driver.channel_hooks.append(for_later_frames)
    driver.worker_hooks.append(for_later_frames)


def _keep(tab: Tab, wanted: dict[str, str], changed: set[str]) -> None:
    if not tab.look.emulate:
        _follow_frames(tab)
    tab.look = replace(tab.look, emulate=worded(wanted))
    if "device" in changed:
        size = viewport_of(shown_as(tab.settings, tab.look.emulate))
        tab.look = replace(tab.look, size=size and f"{size.width}x{size.height}")


async def _allow_location(tab: Tab) -> None:
    connection = tab.driver.channel.connection
    connection.require("permissions")
    await connection.root.send(
        "Browser.setPermission",
        permission={"name": "geolocation"},
        setting="granted",
        browserContextId=tab.session.context_id,
    )


def _send_to_all(driver: Driver, wanted: dict[str, str], kinds: set[str]) -> list[asyncio.Future[Json]]:
    """Gives the replies for the tab itself. A frame or a worker may well refuse what is the tab's to set."""
    for channel in (*driver.channels[1:], *driver.workers):
        _send(driver, channel, wanted, kinds)
    return _send(driver, driver.channel, wanted, kinds)


def _send(driver: Driver, channel: Channel, wanted: dict[str, str], kinds: set[str]) -> list[asyncio.Future[Json]]:
    listed = commands(
        driver.settings, wanted, kinds, top=channel is driver.channel, sockets=not driver.network.feeds.sockets_barred
    )
    return [channel.send(method, **params) for method, params in listed]


def commands(
    settings: Settings, wanted: dict[str, str], kinds: set[str], *, top: bool, sockets: bool = True
) -> Iterator[tuple[str, Json]]:
    """What brings these kinds into line with `wanted`. `top` is for a tab's own process, and not a frame's."""
    settings = shown_as(settings, worded(wanted))
    locale = wanted.get("locale") or settings.locale or ""
    if "device" in kinds and top:
        yield "Emulation.setDeviceMetricsOverride", device_metrics(settings, viewport_of(settings))
        yield "Emulation.setTouchEmulationEnabled", {"enabled": settings.touch}
    if kinds & {"device", "locale"}:
        yield "Emulation.setUserAgentOverride", user_agent_override(settings, locale)
    if "locale" in kinds:
        yield "Emulation.setLocaleOverride", {"locale": locale}
    if "timezone" in kinds:
        yield "Emulation.setTimezoneOverride", {"timezoneId": ""}  # One that replaces another is not checked.
        yield "Emulation.setTimezoneOverride", {"timezoneId": wanted.get("timezone") or settings.timezone or ""}
    if "cpu" in kinds:
        yield "Emulation.setCPUThrottlingRate", {"rate": float(wanted.get("cpu", 1))}
    if "network" in kinds:
        origins = OriginPolicy(settings.allow_origin, settings.deny_origin)
        yield from network_commands(origins, wanted.get("network", ""), sockets=sockets)
    if "location" in kinds:
        if place := (
            tuple(map(float, wanted["location"].split(","))) if "location" in wanted else settings.geolocation
        ):
            yield "Emulation.setGeolocationOverride", {"latitude": place[0], "longitude": place[1], "accuracy": 1}
        else:
            yield "Emulation.clearGeolocationOverride", {}
