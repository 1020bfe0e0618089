"""The arguments of a console call as one text, and the stack in it."""

import json
import re
from collections.abc import Sequence

from surefoot.cdp.connection import Json
from surefoot.engine.driver.source_maps import is_library
from surefoot.engine.values.diagnostics import Place

_FRAME = re.compile(
    r"\n +at (?:async )?(?:(?P<function>[^\n]*?) \()?(?P<url>\S+?):(?P<line>\d+):(?P<column>\d+)\)?$", re.M
)
_NATIVE_FRAME = re.compile(r"\n +at [^\n]*<anonymous>\)?$", re.MULTILINE)
_PLACEHOLDER = re.compile(r"%[sdifoOc%]")
_MOST_FRAMES = 40


def formatted(arguments: Sequence[Json], texts: Sequence[str]) -> str:
    """`texts` has each argument as it is shown. The first may have placeholders for the others."""
    if len(texts) < 2 or arguments[0]["type"] != "string":
        return " ".join(texts)
    rest = list(texts[1:])

    def fill(found: re.Match[str]) -> str:
        if found[0] == "%%" or not rest:
            return "%" if found[0] == "%%" else found[0]
        text = rest.pop(0)
        return "" if found[0] == "%c" else text.partition(".")[0] if found[0] in ("%d", "%i") else text

    first = _PLACEHOLDER.sub(fill, texts[0])
    return " ".join([first, *rest])


def preview(value: Json) -> str:
    """What the browser tells of a value unasked: an object's first five properties, one level deep."""
    if "value" in value:
        return value["value"] if value["type"] == "string" else json.dumps(value["value"])
    properties = value.get("preview", {}).get("properties")
    if properties is None or value.get("subtype") not in (None, "array"):
        return str(value.get("description", value["type"]))
    listed = value.get("subtype") == "array"
    parts = [f"{each['name']}: " * (not listed) + each.get("value", "") for each in properties]
    inner = ", ".join(parts + ["…more"] * value["preview"]["overflow"])
    return f"[{inner}]" if listed else f"{{{inner}}}"


def has_more(value: Json) -> bool:
    """Whether its preview leaves something out."""
    shown = value.get("preview")
    if not shown or value.get("subtype") not in (None, "array", "map", "set", "proxy"):
        return False
    cut = any(each["type"] == "object" or "…" in each.get("value", "") for each in shown["properties"])
    return bool(shown["overflow"] or cut or value.get("subtype") in ("map", "set", "proxy"))


def without_stack(text: str) -> tuple[str, list[Place]]:
    places = [
        Place(
            each["url"], int(each["line"]) - 1, int(each["column"]) - 1, each["function"] or "", is_library(each["url"])
        )
        for each in _FRAME.finditer(text)
    ]
    return _NATIVE_FRAME.sub("", _FRAME.sub("", text)), places[:_MOST_FRAMES]


def place_of(frame: Json) -> Place:
    line, column = frame.get("lineNumber", 0), frame.get("columnNumber", 0)
    return Place(frame["url"], line, column, frame.get("functionName", ""), is_library(frame["url"]))


def places_in(event: Json) -> list[Place]:
    """The event's stack, or else its own position."""
    frames = event.get("stackTrace", {}).get("callFrames") or [event]
    return [place_of(each) for each in frames[:_MOST_FRAMES] if each.get("url") and "lineNumber" in each]
