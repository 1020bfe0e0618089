"""Change one server of a TOML file, and leave its comments and layout as they are."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import tomlkit

loads = tomllib.loads


def put(text: str, place: Sequence[str], value: Any) -> str:
    """Set the server at `place`, or one of its keys."""
    document = tomlkit.parse(text)
    key, name, *inner = place
    if not inner and not isinstance(document.get(key), tomlkit.items.InlineTable) and name not in document.get(key, {}):
        # At the end of the file, a new table comes between no comment and the table that the comment is about.
        table = tomlkit.dumps({key: {name: {each: _inline(part) for each, part in value.items()}}})
        return text.removesuffix("\n") + "\n\n" + table if text else table
    holder: Any = document
    for step in place[:-1]:
        holder = holder[step]
    header = re.search("(?m)^" + re.escape(f"[{'.'.join(place[:-1])}]") + ".*\n", text)
    if header and place[-1] not in holder:  # For the same reason, a new key goes first.
        return text[: header.end()] + tomlkit.dumps({place[-1]: _inline(value)}) + text[header.end() :]
    holder[place[-1]] = _inline(value)
    return tomlkit.dumps(document)


def drop(text: str, place: Sequence[str]) -> str:
    """Cut the server's tables out of the text. If it is written in some other way, tomlkit removes it.

    tomlkit counts the comments that end a table as part of it, but people write those about the table that follows.
    """
    key, name = place
    document: Any = tomlkit.parse(text)
    del document[key][name]
    header = re.compile(rf"""\s*\[\s*{key}\s*\.\s*["']?{re.escape(name)}["']?\s*[.\]]""")
    kept = ""
    for table in re.split(r"(?m)^(?=[ \t]*\[)", text):
        if header.match(table):
            lines = table.splitlines(keepends=True)
            last = max(at for at, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#"))
            kept = re.sub(r"\n\n\Z", "\n", kept) + "".join(lines[last + 1 :])
        else:
            kept += table
    with suppress(tomllib.TOMLDecodeError):  # A line of a long string or array looked like a header.
        if {key: {}} | tomllib.loads(kept) == {key: {}} | document.unwrap():
            return kept
    return tomlkit.dumps(document)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table
