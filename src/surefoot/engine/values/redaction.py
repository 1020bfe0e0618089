"""The one place where secrets are taken out of what the engine returns."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar

from surefoot.engine.values.arguments import Arguments
from surefoot.engine.values.writes import PendingRequest

T = TypeVar("T")

_OURS = frozenset(
    {
        "ref",
        "role",
        "states",
        "kind",
        "state",
        "code",
        "tab",
        "op",
        "method",
        "wall",
        "scrolled",
        "cursor",
        "file",
        "secret",
        "sender",
        "fate",
    }
)
"""Fields that hold no page text. A very short secret would otherwise spoil a ref that it happens to occur in."""


def scrub(value: T, redact: Callable[[str], str]) -> T:
    """A copy of `value`, with every text in it put through `redact`."""

    def clean(item: Any) -> Any:
        if isinstance(item, PendingRequest):
            return PendingRequest(redact(item.method), redact(item.url))
        if isinstance(item, str):
            return redact(item)
        if isinstance(item, Arguments):
            return item.model_copy(update={name: clean(each) for name, each in item if name not in _OURS})
        if dataclasses.is_dataclass(item) and not isinstance(item, type):
            names = [field.name for field in dataclasses.fields(item) if field.name not in _OURS]
            return dataclasses.replace(item, **{name: clean(getattr(item, name)) for name in names})
        if isinstance(item, dict):
            return {key: clean(each) for key, each in item.items()}
        return type(item)(map(clean, item)) if type(item) in (list, tuple) else item

    scrubbed: T = clean(value)
    return scrubbed
