"""A program's calls, as the way back from a sign-in wall needs to know them."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from surefoot.engine.features.way_back import Kind, Move, kind_of
from surefoot.engine.values.ops import OPS
from surefoot.programs.prelude import OURS
from surefoot.programs.sandbox import Call
from surefoot.programs.source import Source
from surefoot.row_files.table import ENDINGS

_KINDS: dict[str, Kind] = {
    "open": "open",
    "back": "back",
    "type_text": "entry",
    **{op: kind_of(op) for op in OPS},
    **dict.fromkeys(("expect", "exists", "controls", "rows", "read", "tables", "links", "extract"), "look"),
}
_TYPES_A_PASSWORD = re.compile(r"""\bfill\(\s*["'][^"']*pass""", re.IGNORECASE)


def move_of(call: Call, source: Source, line: int | None, do: Callable[[], Awaitable[Any]]) -> Move | None:
    """None for a call that needs no page."""
    name, first = call.name.removeprefix(OURS), call.args[0] if call.args else call.kwargs.get("target")
    aim = first if isinstance(first, str) else ""
    if name not in _KINDS or (name in ("rows", "read") and aim.lower().endswith(ENDINGS)):
        return None
    keyed = call.kwargs.get("row") is not None
    return Move(
        _KINDS[name],
        # A line such as `click(row["Name"])` aims at something else in each round, and a helper's in each call.
        (source.text, line, call.offset, name, aim if _KINDS[name] == "entry" else ""),
        do,
        keyed=keyed,
        by_place=not keyed and (aim.startswith("css=") or isinstance(first, tuple)),
        relative=name == "open" and (aim or str(call.kwargs.get("url"))).startswith(("/", "?", "#")),
        signs_in=bool(_TYPES_A_PASSWORD.search(source.text)),
    )
