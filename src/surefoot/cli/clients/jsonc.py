"""Change one member of a JSON file that may have comments, and leave every other character where it is."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_GAP = re.compile(r"[\s:,]*")


@dataclass(frozen=True)
class _Member:
    start: int
    value: int
    end: int


def loads(text: str) -> Any:
    return json.loads(_strict(text))


def put(text: str, path: Sequence[str], value: Any) -> str:
    """Set the member at `path`, making the objects on the way. Those that exist must be objects."""
    strict = _strict(text)
    unit = next(iter(re.findall(r'^[ \t]+(?=")', strict, re.MULTILINE)), "  ")
    brace = strict.index("{")
    for depth, key in enumerate(path, 1):
        members = _members(strict, brace)
        if key not in members:
            for inner in reversed(path[depth:]):
                value = {inner: value}
            return _insert(text, strict, brace, f"{json.dumps(key)}: {json.dumps(value, indent=unit)}", unit)
        member = members[key]
        brace = member.value
    written = json.dumps(value, indent=unit).replace("\n", "\n" + _indent_at(text, member.start))
    return text[: member.value] + written + text[member.end :]


def drop(text: str, path: Sequence[str]) -> str:
    """Remove the member at `path`, which must exist, with its comma and its line."""
    strict = _strict(text)
    brace = strict.index("{")
    for key in path[:-1]:
        brace = _members(strict, brace)[key].value
    member = _members(strict, brace)[path[-1]]
    bare = _blank(_COMMENT, text)
    before, after = len(bare[: member.start].rstrip()) - 1, len(bare) - len(bare[member.end :].lstrip())
    comma = after if bare[after] == "," else before if bare[before] == "," else None
    start = member.start
    if not text[text.rfind("\n", 0, start) + 1 : start].strip() and not text[member.end :].partition("\n")[0].strip(
        ", \t\r"
    ):
        start = len(text[:start].rstrip(" \t").removesuffix("\n").removesuffix("\r"))
    return "".join(each for at, each in enumerate(text) if at != comma and not start <= at < member.end)


def _insert(text: str, strict: str, brace: int, member: str, unit: str) -> str:
    """A new member goes first, so that no other line needs a comma added."""
    outer = _indent_at(text, brace)
    lines = f"\n{member}".replace("\n", f"\n{outer}{unit}")
    empty = not _members(strict, brace)
    # A comment beside the brace belongs to the brace.
    beside = re.compile(r"[ \t]*(?://[^\r\n]*)?(?=\r?\n)").match(text, brace + 1)
    if not beside and not empty:  # The object is written on one line.
        lines = re.sub(r"\n\s*", "", member)
    at = beside.end() if beside else brace + 1
    return text[:at] + lines + ("," if not empty else "" if beside else f"\n{outer}") + text[at:]


def _members(strict: str, brace: int) -> dict[str, _Member]:
    decoder = json.JSONDecoder()
    members = {}
    end = brace + 1
    while strict[start := _skip(strict, end)] != "}":
        key, end = decoder.raw_decode(strict, start)
        _, end = decoder.raw_decode(strict, value := _skip(strict, end))
        members[key] = _Member(start, value, end)
    return members


def _skip(strict: str, at: int) -> int:
    gap = _GAP.match(strict, at)
    return gap.end() if gap else at


def _strict(text: str) -> str:
    """Plain JSON of the same length, so that a place in one is the same place in the other."""
    return _blank(_TRAILING_COMMA, _blank(_COMMENT, text))


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]
