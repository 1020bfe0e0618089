"""What a request carries, as names and values for a person to read."""

import base64
import json
from collections.abc import Iterator
from email import message_from_string
from email.policy import HTTP
from typing import Any
from urllib.parse import parse_qsl

from surefoot.cdp.connection import Json
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.values.quoting import clip
from surefoot.policy.named_values import pairs_in

_MOST = 200
_LONGEST = 2000

Field = tuple[str, str]


def fields_of(request: Json, mask: Mask) -> tuple[Field, ...]:
    """Without secrets or credentials. What is left out is said to be."""
    if "postData" not in request:
        return (("body", "(not shown: it holds a file, or is too large)"),) if request.get("hasPostData") else ()
    fields = [(clip(name, 200), clip(value, _LONGEST)) for name, value in every_field(request, mask)]
    return (*fields[:_MOST], *[("…", f"{len(fields) - _MOST:,} more fields")] * (len(fields) > _MOST))


def every_field(request: Json, mask: Mask) -> list[Field]:
    """The same, with nothing left out but what its files hold."""
    parts = (base64.b64decode(each.get("bytes", "")) for each in request.get("postDataEntries", ()))
    body = request.get("postData") or b"".join(parts).decode(errors="replace")
    kind = next((value for name, value in request["headers"].items() if name.lower() == "content-type"), "")
    mask.typed.note_request(pairs_in(request.get("url", ""), body))
    return [(mask.redact(name), mask.field(name, value)) for name, value in _parsed(body, kind, mask)] if body else []


def _parsed(body: str, kind: str, mask: Mask) -> list[Field]:
    if kind.startswith("multipart/"):
        parts = message_from_string(f"Content-Type: {kind}\r\n\r\n{body}", policy=HTTP).iter_parts()
        return [
            (
                str(part.get_param("name", "", "content-disposition")),
                f"(the file {name})" if (name := part.get_filename()) else str(part.get_payload()),
            )
            for part in parts
        ]
    try:
        return list(_leaves(json.loads(body), ""))
    except (ValueError, RecursionError):
        is_form = kind.startswith("application/x-www-form-urlencoded")
        return parse_qsl(body, keep_blank_values=True) if is_form else [("body", mask.body(body))]


def _leaves(value: Any, path: str) -> Iterator[Field]:
    if value and isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _leaves(inner, f"{path}.{key}" if path else str(key))
    else:
        yield path or "body", value if isinstance(value, str) else json.dumps(value)
