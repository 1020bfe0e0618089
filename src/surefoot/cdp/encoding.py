"""CDP messages as bytes, alike on every transport.

A string in a page, or in a caller's JSON, can hold half a surrogate pair. In either direction it becomes U+FFFD.
"""

import json
import re

from surefoot.cdp.connection import Json

_SURROGATE = re.compile("[\ud800-\udfff]")


def encode(message: Json) -> bytes:
    text = json.dumps(message, ensure_ascii=False, separators=(",", ":"))
    try:
        return text.encode()
    except UnicodeEncodeError:
        # The browser cannot parse half a pair, and its complaint has no id, so the caller would hang.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def decode(data: bytes) -> Json:
    message: Json = json.loads(data.decode(errors="replace"))
    if b"\\ud" in data:  # Nothing downstream could encode half a pair.
        text, halves = _SURROGATE.subn("\ufffd", json.dumps(message, ensure_ascii=False))
        if halves:
            message = json.loads(text)
    return message
