"""Cut a text to a budget, and take it up again from a cursor."""

import re
import zlib

from surefoot.engine.values.reading import Reading
from surefoot.errors import InputError

_FRAME_BYTES = 110
"""What a reply's frame and its line about the cursor take at most."""
_CURSOR = re.compile(r"(\d{1,12})-([0-9a-f]{8})")
_ANCHOR = 120
"""A cursor remembers this many characters before its place."""
_DRIFT = 2000
"""How far that place may have moved. A ticking clock further up must not make every cursor stale."""

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_IMPOSTORS = re.compile(
    r"""(?P<control>\be\d+[^\S\n]+[\w-]+[^\S\n]+)(?=")"""
    r"|(?P<frame><)(?=/?\s*page\s*>)"
    r"|(?P<note>^[^\S\n]*(?:More|Left out))(?=:)",
    re.MULTILINE | re.IGNORECASE,
)


def quoted(text: str) -> str:
    """Page text as a reply shows it: a backslash breaks whatever looks like a control, a note or the page's end.

    Budgets are measured on this form, since a page could otherwise outgrow its own by needing many escapes.
    """
    return _IMPOSTORS.sub(r"\g<0>\\", _UNPRINTABLE.sub(" ", text))


def size(text: str) -> int:
    return len(quoted(text).encode())


def overhead(reading: Reading) -> str:
    """What a reply says around the page's text, apart from its frame."""
    return "\n".join((reading.title, reading.url, *(f"Left out: {note}" for note in reading.notes)))


def room_in(reading: Reading, budget: int) -> int:
    """The bytes that are left for the page's text."""
    return budget - _FRAME_BYTES - size(overhead(reading))


def shorten(text: str, room: int) -> str:
    """`text` on one line, within `room` bytes."""
    text = " ".join(text.split())
    return text if size(text) <= room else f"{_fit(text, room - 3)}…"


def cut(text: str, start: int, room: int) -> int:
    """Where the part that begins at `start` ends: at a paragraph, a line or a word, if one is near the limit."""
    part = _fit(text[start : start + room], room)
    if start + len(part) < len(text):
        for gap in ("\n\n", "\n", " ", ">"):
            if (at := part.rfind(gap, len(part) * 3 // 4 if gap == "\n\n" else len(part) // 2)) > 0:
                return start + at + len(gap)
    return start + len(part)


def cursor_at(text: str, place: int, subject: str) -> str:
    """`subject` names what is being read, so that the cursor is good for nothing else."""
    anchor = f"{subject}\n{text[max(0, place - _ANCHOR) : place]}"
    return f"{place}-{zlib.crc32(anchor.encode(errors='replace')):08x}"


def resume(text: str, cursor: str | None, subject: str) -> int:
    """The place in `text` that `cursor` stands for."""
    if not cursor:
        return 0
    match = _CURSOR.fullmatch(str(cursor).strip().strip('"'))
    if not match:
        raise InputError("bad_cursor", "That is not a cursor. Pass the one from the last reply, or none to start over.")
    old = int(match[1])
    for place in sorted(range(max(1, old - _DRIFT), min(len(text), old + _DRIFT) + 1), key=lambda at: abs(at - old)):
        if cursor_at(text, place, subject).endswith(match[2]):
            return place
    raise InputError(
        "stale_cursor",
        "The cursor no longer fits: the page has changed, or the other arguments have. Read again without it.",
    )


def _fit(text: str, room: int) -> str:
    text = text[:room]
    while text and (used := size(text)) > room:
        text = text[: len(text) * room // used]
    return text
