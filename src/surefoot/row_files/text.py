"""The text of a rows file. A code page that is in doubt is never guessed: its words would be typed into a site."""

import re

from surefoot.errors import InputError
from surefoot.row_files.records import Source
from surefoot.storage import decode

_BEYOND_ASCII = re.compile(r"\w{0,20}[^\x00-\x7f](?:\w|[^\x00-\x7f]){0,20}")
_WESTERN = "cp1252"
_LIKE_ASCII = ("utf-7", "hz")
"""A plain value such as +AGE- is valid in these too, and means something else."""


def read(source: Source, raw: bytes, encoding: str | None) -> str:
    if not raw:
        return ""
    chosen = encoding or _detected(source, raw)
    try:
        text = decode(raw, source.path, "rows file", chosen)
    except InputError as error:
        raise InputError("rows_invalid" if encoding else error.code, error.message, **error.data) from error
    redacted = source.redact(text)
    # The wrong encoding would disguise a secret, which a program could then undo.
    if encoding and redacted == text and source.redact(plain := raw.decode(errors="replace")) != plain:
        raise source.invalid(f"cannot be read as {encoding}. Leave out {source.option('encoding')}.")
    return redacted


def _detected(source: Source, raw: bytes) -> str:
    import chardet  # It takes 0.1 s, which a server that is starting cannot spare.

    found = chardet.detect(
        raw, max_bytes=len(raw), exclude_encodings=_LIKE_ASCII, prefer_superset=True, compat_names=False
    )
    if not (encoding := found["encoding"]):
        raise source.invalid("is not text. Save it as CSV UTF-8, .xlsx or .ods.")
    if found["confidence"] < chardet.MINIMUM_THRESHOLD:
        raise _unsure(source, raw, encoding)
    return encoding


def _unsure(source: Source, raw: bytes, guess: str) -> InputError:
    """Shows a word as the commonest code page and the likeliest read it, if possible one where they differ."""
    western, other = (source.redact(raw.decode(each, "replace")) for each in (_WESTERN, guess))
    words = list(zip(_BEYOND_ASCII.finditer(western), _BEYOND_ASCII.finditer(other), strict=False))
    reading = ""
    if words:
        one, rival = next((pair for pair in words if pair[0][0] != pair[1][0]), words[0])
        line = western.count("\n", 0, one.start()) + 1
        besides = f', and "{rival[0]}" in {guess}' * (one[0] != rival[0])
        reading = f' Line {line} has "{one[0]}" in {_WESTERN} (Western Europe){besides}.'
    advice = f"Name the right one, as in {source.option('encoding', _WESTERN)}, or save it as CSV UTF-8"
    return source.invalid(f"does not say its code page.{reading} {advice}.")
