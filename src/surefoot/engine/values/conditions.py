"""What a tab can be made to emulate, as callers word it."""

import re
from collections.abc import Iterable

from surefoot.engine.values.quoting import quote
from surefoot.errors import InputError
from surefoot.settings.presets import DEVICES

NETWORKS = {
    "offline": (0, 0, 0),
    "slow 3g": (2000, 50_000, 50_000),
    "fast 3g": (563, 180_000, 84_375),
    "slow 4g": (563, 180_000, 84_375),
    "fast 4g": (165, 1_012_500, 168_750),
}
"""Each one's latency in milliseconds, and its bytes a second down and up, as in Chrome's DevTools."""
_NUMBER = r"-?\d+(?:\.\d+)?"
_VALUES = {
    "cpu": r"(?:[1-9]|1\d|20)(?:\.\d+)?",
    "locale": r"[A-Za-z]{2,3}(?:-\w{2,8})*",
    "timezone": r"[\w+-]+(?:/[\w+-]+)*",
    "location": rf"{_NUMBER},{_NUMBER}",
}
_ENDINGS = {"online": "network", "desktop": "device"}


def conditions(wordings: Iterable[str]) -> dict[str, str]:
    """The value for each kind, such as device, network or locale. Later words replace earlier ones."""
    found: dict[str, str] = {}
    for words in wordings:
        plain = " ".join(re.split(r"[\s_-]+", words.strip().lower()))
        kind, _, value = words.strip().partition(" ")
        kind, value = kind.lower(), value.replace(" ", "").removesuffix("x" if kind.lower() == "cpu" else "")
        if plain == "reset":
            found.clear()
        elif plain in _ENDINGS:
            found.pop(_ENDINGS[plain], None)
        elif plain in NETWORKS:
            found["network"] = plain
        elif (device := plain.removeprefix("device ").replace(" ", "-")) in DEVICES:
            found["device"] = device
        elif kind in _VALUES and re.fullmatch(_VALUES[kind], value):
            found[kind] = value
        else:
            examples = "cpu 4", "locale de-DE", "timezone Asia/Tokyo", "location 59.9,10.7", "reset"
            known = ", ".join([*DEVICES, "desktop", *NETWORKS, "online", *examples])
            raise InputError("bad_argument", f"{quote(words, 40)} cannot be emulated. Give one such as: {known}.")
    return found


def worded(found: dict[str, str]) -> tuple[str, ...]:
    return tuple(f"{kind} " * (kind in _VALUES) + value for kind, value in found.items())


def changed_kinds(before: dict[str, str], after: dict[str, str]) -> set[str]:
    return {kind for kind in before.keys() | after.keys() if before.get(kind) != after.get(kind)}
