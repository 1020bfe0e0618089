"""The types of settings. Each takes the text of a flag or a variable as well as a Python or TOML value."""

import difflib
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from surefoot.settings.origins import exact_origin, origin_pattern
from surefoot.settings.presets import DEVICES, PERMISSIONS
from surefoot.settings.request_patterns import request_pattern


class Size(NamedTuple):
    """A width and a height in CSS pixels."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


def did_you_mean(word: str, choices: Collection[str]) -> str:
    """A sentence to append to an error, or nothing when no choice is close."""
    close = difflib.get_close_matches(word, choices, n=1)
    return f" Did you mean {close[0]}?" if close else ""


def has_folder(program: str) -> bool:
    """Whether this is a path, and not a command or a channel."""
    return Path(program).name != program


def _one_of(text: str, choices: Collection[str]) -> str:
    name = re.sub(r"[\s_]+", "-", text.strip().lower())
    if name not in choices:
        raise ValueError(f"{text!r} is not known.{did_you_mean(name, choices)} Choose from {', '.join(choices)}")
    return name


def _pair(value: Any, number: Callable[[Any], Any], example: str) -> Any:
    if value is None or (isinstance(value, str) and value.strip().lower() == "none"):
        return None
    try:
        if isinstance(value, dict):
            value = value["width"], value["height"]
        first, second = re.split(r"[xX×,]", value) if isinstance(value, str) else value
        return number(first), number(second)
    except (KeyError, TypeError, ValueError):
        raise ValueError(f"{value!r} is not two numbers such as {example}") from None


def _size(value: Any) -> Size | None:
    pair = _pair(value, int, "1600x900")
    if pair and not all(100 <= side <= 10_000 for side in pair):
        raise ValueError("each side must be from 100 to 10000 pixels")
    return Size(*pair) if pair else None


def _coordinates(value: Any) -> Any:
    pair = _pair(value, float, "59.91,10.75")
    if pair and not (abs(pair[0]) <= 90 and abs(pair[1]) <= 180):
        raise ValueError("give the latitude (-90 to 90), then the longitude (-180 to 180)")
    return pair


def _listed(value: Any) -> Any:
    return (value,) if isinstance(value, str | Path) else value


def _comma_separated(value: Any) -> Any:
    items = _listed(value)
    if isinstance(items, list | tuple) and all(isinstance(item, str) for item in items):
        parts = tuple(part.strip() for item in items for part in item.split(",") if part.strip())
        if items and not parts:  # An unset shell variable must not switch a policy off.
            raise ValueError("the value is empty")
        return parts
    return items


def _path(value: Any) -> Any:
    if value == "":  # Path("") is the working folder, which nobody meant to grant.
        raise ValueError("the path is empty")
    return str(Path(value).expanduser().absolute()) if isinstance(value, str | Path) else value


def _program(value: Any) -> Any:
    return _path(value) if isinstance(value, Path) or (isinstance(value, str) and has_folder(value)) else value


def _matching(pattern: str, cause: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(cause)  # Without the value: a header may hold a token.
        return text

    return AfterValidator(check)


def _proxy(text: str) -> str:
    if "@" in text:
        raise ValueError("put the credentials in SUREFOOT_PROXY_USERNAME and SUREFOOT_PROXY_PASSWORD, not in the URL")
    parts = urlsplit(text if "://" in text else f"http://{text}")
    if parts.scheme not in ("http", "https", "socks4", "socks5") or not parts.hostname or parts.port == 0:
        raise ValueError("write it as http://host:port, or with https, socks4 or socks5")
    return f"{parts.scheme}://{parts.netloc}"


def _timezone(text: str) -> str:
    import zoneinfo  # Slow to import, and seldom needed.

    # Windows has no zone database. There, the browser is the first to judge the name.
    zones = {zone.lower(): zone for zone in zoneinfo.available_timezones()}
    if zones and text.lower() not in zones:
        raise ValueError(f"{text!r} is not a time zone such as Europe/Oslo.{did_you_mean(text, zones.values())}")
    return zones.get(text.lower(), text)


AbsolutePath = Annotated[Path, BeforeValidator(_path)]
Paths = Annotated[tuple[AbsolutePath, ...], BeforeValidator(_listed)]
Program = Annotated[str, BeforeValidator(_program)]
Device = Annotated[str, AfterValidator(lambda text: _one_of(text, DEVICES))]
Words = Annotated[tuple[str, ...], BeforeValidator(_comma_separated)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
OptionalSize = Annotated[Size | None, BeforeValidator(_size)]
Position = Annotated[tuple[int, int] | None, BeforeValidator(lambda value: _pair(value, int, "0,0"))]
Coordinates = Annotated[tuple[float, float] | None, BeforeValidator(_coordinates)]
Origin = Annotated[str, AfterValidator(exact_origin)]
_OriginPattern = Annotated[str, AfterValidator(origin_pattern)]
OriginPatterns = Annotated[tuple[_OriginPattern, ...], BeforeValidator(_comma_separated)]
_Permission = Annotated[str, AfterValidator(lambda text: _one_of(text, PERMISSIONS))]
Permissions = Annotated[tuple[_Permission, ...], BeforeValidator(_comma_separated)]
_RequestPattern = Annotated[str, AfterValidator(request_pattern)]
RequestPatterns = Annotated[tuple[_RequestPattern, ...], BeforeValidator(_comma_separated)]
_Flag = Annotated[str, _matching(r"--?\w.*", "each must be a flag such as --name=value")]
Flags = Annotated[tuple[_Flag, ...], BeforeValidator(_listed)]
_Header = Annotated[str, _matching(r"[\w-]+:[^\r\n]*", 'write each as "Name: value"')]
Headers = Annotated[tuple[_Header, ...], BeforeValidator(_listed)]
ProfileName = Annotated[str, _matching(r"\w([\w.-]{0,62}\w)?", "give a name of letters, digits and dashes, not a path")]
Locale = Annotated[
    str,
    AfterValidator(lambda text: text.replace("_", "-")),
    _matching(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*", "write a language tag such as en-GB"),
]
Proxy = Annotated[str, AfterValidator(_proxy)]
TimeZone = Annotated[str, AfterValidator(_timezone)]
