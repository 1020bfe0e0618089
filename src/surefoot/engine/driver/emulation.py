"""What a page is told about its device and its place."""

import asyncio
import re

from surefoot.cdp.connection import Channel, Json
from surefoot.settings import Settings, Size
from surefoot.settings.presets import MODELS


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


def user_agent_override(settings: Settings, language: str | None) -> Json:
    """A phone or a tablet also says what it is in its client hints and in `navigator.platform`."""
    agent = settings.user_agent or ""
    override = {"userAgent": agent, "acceptLanguage": language or ""}
    if android := re.search(r"Android ([\d.]+)", agent):
        system, version, platform, model = "Android", android[1], "Linux armv81", MODELS.get(settings.device or "", "")
    elif apple := re.search(r"\((iPhone|iPad);.*? OS ([\d_]+)", agent):
        system, version, platform, model = "iOS", apple[2].replace("_", "."), apple[1], apple[1]
    else:
        return override
    chrome = re.search(r"Chrome/((\d+)[\d.]*)", agent)
    brands = [(name, chrome[2], chrome[1]) for name in ("Chromium", "Google Chrome") if chrome]
    mobile = "Mobile" in agent and model != "iPad"
    hints = {
        "brands": [{"brand": name, "version": major} for name, major, _ in brands],
        "fullVersionList": [{"brand": name, "version": full} for name, _, full in brands],
        "fullVersion": chrome[1] if chrome else "",
        "platform": system,
        "platformVersion": version,
        "architecture": "",
        "bitness": "",
        "model": model,
        "mobile": mobile,
        "formFactors": ["Mobile" if mobile else "Tablet"],
    }
    return override | {"platform": platform, "userAgentMetadata": hints}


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
        sent.append(channel.send("Emulation.setUserAgentOverride", **user_agent_override(settings, settings.locale)))
    if settings.ignore_certificate_errors and settings.cdp:
        sent.append(channel.send("Security.setIgnoreCertificateErrors", ignore=True))
    # These two hold for a whole process, so a tab that shares one is told that they are set already.
    if settings.locale:
        channel.send("Emulation.setLocaleOverride", locale=settings.locale)
    if settings.timezone:
        channel.send("Emulation.setTimezoneOverride", timezoneId=settings.timezone)
    return sent
