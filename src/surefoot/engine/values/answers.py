"""What the body of a site's answer says of a write."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_ENVELOPE = frozenset(
    [
        "code",
        "data",
        "detail",
        "details",
        "error",
        "errors",
        "extensions",
        "id",
        "jsonrpc",
        "message",
        "meta",
        "msg",
        "ok",
        "reason",
        "result",
        "status",
        "success",
    ]
)
"""An object with other keys is a record, whose `error` is a field like any other."""
_REASONS = ("errors", "userErrors", "error", "message", "detail", "msg", "reason", "error_description", "title")
_TOKEN = re.compile(r"(access|auth|id|csrf)?_?(token)?|jwt", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_LONGEST_REASON = 300
_DEEPEST = 4


class Answer(NamedTuple):
    refuses: bool = False
    """Whether it says no, whatever its status."""
    reason: str = ""
    partial: bool = False
    """Whether it has results as well, so that a part of the write may have been done."""
    lists: bool = False
    gives_token: bool = False


def answer_in(body: str) -> Answer:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return Answer(reason="" if "<" in body or len(body) > _LONGEST_REASON else body.strip())
    objects = [each for each in (data if isinstance(data, list) else [data]) if isinstance(each, dict)]
    batched = not isinstance(data, list) or all(each.keys() <= _ENVELOPE for each in objects)
    faults = [fault for each in objects for fault in _faults(each)] if batched else []
    words = dict.fromkeys(text for each in faults or objects[:1] for text in _reasons(each))
    return Answer(
        bool(faults),
        "; ".join(words)[:_LONGEST_REASON],
        partial=len(faults) < len(objects) or any(map(_has_results, faults)),
        lists=_has_list(data, depth=2),
        gives_token=isinstance(data, dict) and any(key and _TOKEN.fullmatch(key) and key != "id" for key in data),
    )


def _faults(answer: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The objects that say no: the answer itself, or the results of its GraphQL mutations."""
    flags = answer.get("ok"), answer.get("success")
    enveloped = answer.keys() <= _ENVELOPE and not ("id" in answer and answer.keys().isdisjoint({"jsonrpc", "result"}))
    errs = answer.get("errors") or answer.get("error") or answer.get("status") in ("error", "fail")
    if any(each is False for each in flags) or (enveloped and errs and not any(each is True for each in flags)):
        yield answer
    elif enveloped and isinstance(data := answer.get("data"), dict):
        results = (each for each in data.values() if isinstance(each, dict) and "id" not in each)
        yield from (each for each in results if each.get("userErrors") or each.get("errors"))


def _has_results(fault: dict[str, Any]) -> bool:
    return "errors" in fault and isinstance(data := fault.get("data"), dict) and any(data.values())


def _reasons(value: Any, depth: int = _DEEPEST) -> Iterator[str]:
    if isinstance(value, str):
        yield " ".join(html.unescape(_TAG.sub(" ", value)).split()) if value.lstrip()[:1] == "<" else value
    elif depth and isinstance(value, list):
        yield from (text for each in value[:3] for text in _reasons(each, depth - 1))
    elif depth and isinstance(value, dict):
        named = (list(_reasons(value.get(key), depth - 1)) for key in _REASONS)
        # Without a key of the usual kind, the keys are the fields that were wrong.
        wrong = [(key, each) for key, each in value.items() if depth < _DEEPEST or isinstance(each, list)]
        fields = (f"{key}: {text}" for key, each in wrong[:3] for text in _reasons(each, depth - 1))
        yield from next(filter(None, named), fields)


def _has_list(value: Any, depth: int) -> bool:
    if isinstance(value, dict):
        return depth > 0 and any(_has_list(each, depth - 1) for each in value.values())
    return isinstance(value, list)
