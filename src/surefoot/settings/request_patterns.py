"""How a pattern for requests is written: a part of an address, a method, or both, as in "POST /orders"."""

import difflib
import re

_COMMON_WRITES = ("POST", "PUT", "PATCH", "DELETE")
_METHODS = (
    *_COMMON_WRITES, "GET", "HEAD", "OPTIONS", "QUERY", "MERGE", "PURGE",
    "COPY", "LOCK", "MKCALENDAR", "MKCOL", "MOVE", "PROPFIND", "PROPPATCH", "REPORT", "SEARCH", "UNLOCK",
)  # fmt: skip
_WITH_METHOD = re.compile(r"([^\s/?]+) +(\S.*)")
_EXAMPLE = 'a part of an address, such as /pay or "POST /orders", or *'


def split_pattern(text: str) -> tuple[str | None, str]:
    """The method, if one comes first, and the address. A space after a slash belongs to the address."""
    found = _WITH_METHOD.fullmatch(text)
    return (found[1].upper(), found[2]) if found else (None, text)


def is_method(text: str) -> bool:
    """Whether a word by itself is a method. In small letters, "search" and "report" are parts of addresses."""
    return text in _METHODS or text.upper() in _COMMON_WRITES


def request_pattern(text: str) -> str:
    """Refuse a pattern that would match nothing because of a slip. Raises ValueError."""
    text = text.strip()
    method, address = split_pattern(text)
    close = difflib.get_close_matches(method or text, _METHODS, n=1, cutoff=0.7)
    if method is None and close and text.isalpha() and text.isupper():
        method = text
    if method is not None and method not in _METHODS:
        advice = f"Did you mean {close[0]}? Otherwise give" if close else "Give"
        raise ValueError(f"{method!r} in {text!r} is not an HTTP method. {advice} {_EXAMPLE}")
    if not address or re.search(r"[^\S ]| (/|https?:)", address):
        raise ValueError(f"{text!r} is not one pattern. Give {_EXAMPLE}")
    return text
