"""What a page is told about its device and its place."""

import asyncio

from surefoot.cdp.connection import Channel, Json
from surefoot.settings import Settings, Size


def set_viewport(channel: Channel, settings: Settings, size: Size | None) -> asyncio.Future[Json]:
    """With no `size`, the page follows its window. To the browser, 0 means "as it is"."""
    return channel.send("Emulation.setDeviceMetricsOverride", **device_metrics(settings, size))


def device_metrics(settings: Settings, size: Size | None) -> Json:
    size = size or Size(0, 0)
    screen = settings.screen or size
    return {
        "width": size.width,
        "height": size.height,
        "deviceScaleFactor": settings.pixel_ratio or (1 if size.width else 0),
        "mobile": settings.mobile,
        "screenWidth": screen.width,
        "screenHeight": screen.height,
    }


def viewport_of(settings: Settings) -> Size | None:
    """In someone else's browser a page keeps its size, unless the operator asked for another."""
    asked = "viewport" in settings.model_fields_set or settings.device or settings.mobile
    return settings.viewport if asked or not settings.attached else None


def emulate(channel: Channel, settings: Settings, *, top: bool) -> list[asyncio.Future[Json]]:
    """Send the settings that a process needs before its page runs. `top` is a tab's own, and not a frame's."""
    sent = []
    if top:
        sent.append(channel.send("Emulation.setFocusEmulationEnabled", enabled=True))
        viewport = viewport_of(settings)
        if viewport or settings.pixel_ratio or settings.screen:
            sent.append(set_viewport(channel, settings, viewport))
        if settings.touch:
            sent.append(channel.send("Emulation.setTouchEmulationEnabled", enabled=True))
        if settings.geolocation:
            latitude, longitude = settings.geolocation
            sent.append(
                channel.send("Emulation.setGeolocationOverride", latitude=latitude, longitude=longitude, accuracy=1)
            )
    if settings.user_agent or (settings.locale and settings.attached):  # Our own browser has its language by a flag.
        agent = settings.user_agent or ""
        sent.append(channel.send("Emulation.setUserAgentOverride", userAgent=agent, acceptLanguage=settings.locale))
    if settings.ignore_certificate_errors and settings.cdp:
        sent.append(channel.send("Security.setIgnoreCertificateErrors", ignore=True))
    # These two hold for a whole process, so a tab that shares one is told that they are set already.
    if settings.locale:
        channel.send("Emulation.setLocaleOverride", locale=settings.locale)
    if settings.timezone:
        channel.send("Emulation.setTimezoneOverride", timezoneId=settings.timezone)
    return sent
