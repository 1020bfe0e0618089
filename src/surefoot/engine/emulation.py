"""What a page is told about its device and its place."""

import asyncio

from surefoot.cdp.connection import Channel, Json
from surefoot.settings import Settings, Size


def set_viewport(channel: Channel, settings: Settings, size: Size) -> asyncio.Future[Json]:
    screen = settings.screen or size
    return channel.send(
        "Emulation.setDeviceMetricsOverride",
        width=size.width,
        height=size.height,
        deviceScaleFactor=settings.pixel_ratio or 1,
        mobile=settings.mobile,
        screenWidth=screen.width,
        screenHeight=screen.height,
    )


def emulate(channel: Channel, settings: Settings, *, top: bool) -> list[asyncio.Future[Json]]:
    """Send the settings that a process needs before its page runs. `top` is a tab's own, and not a frame's."""
    sent = []
    if top:
        sent.append(channel.send("Emulation.setFocusEmulationEnabled", enabled=True))
        if settings.viewport and not settings.attached:
            sent.append(set_viewport(channel, settings, settings.viewport))
        if settings.touch:
            sent.append(channel.send("Emulation.setTouchEmulationEnabled", enabled=True))
        if settings.geolocation:
            latitude, longitude = settings.geolocation
            sent.append(
                channel.send("Emulation.setGeolocationOverride", latitude=latitude, longitude=longitude, accuracy=1)
            )
    if settings.user_agent:
        sent.append(
            channel.send(
                "Emulation.setUserAgentOverride", userAgent=settings.user_agent, acceptLanguage=settings.locale
            )
        )
    # These two hold for a whole process, so a tab that shares one is told that they are set already.
    if settings.locale:
        channel.send("Emulation.setLocaleOverride", locale=settings.locale)
    if settings.timezone:
        channel.send("Emulation.setTimezoneOverride", timezoneId=settings.timezone)
    return sent
