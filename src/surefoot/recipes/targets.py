"""From the engine's fingerprint of an element to a recipe's target."""

import re

from surefoot.cdp.connection import Json
from surefoot.recipes.format import FrameMark, Target

_GENERATED = re.compile(
    r"""
    ^(ctl|j_idt?|ember|ext-?(gen|comp)?|gwt-uid|yui|mui|rc|uid|el-id|react-select|mat-[a-z-]+|headlessui.*|radix.*)[-_]?\d
    | [:«_]r_?[0-9a-z]{1,4}[:»_]          # React's useId
    | (?<![a-z])(ctl|j_idt?)\d | \d{3} | ^\d
    | (?<![a-z0-9])(?=[a-z]*\d[a-z0-9]*[a-z][a-z]*\d)[a-z0-9]{6,}   # a hash
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TAIL = re.compile(r"[_:$.-]([A-Za-z][A-Za-z_-]{2,}\d?)$")


def target_of(fingerprint: Json) -> Target:
    """Its texts are plain, and not yet templates."""
    facts = {key: value for key, value in fingerprint.items() if key in Target.model_fields}
    facts |= {key: tuple(facts.get(key, ())) for key in ("row", "cells", "shared", "sends")}
    facts["columns"] = tuple(map(tuple, facts.get("columns", ())))
    facts["frame"] = tuple(FrameMark(**_stable_mark(mark)) for mark in facts.get("frame", ()))
    if _GENERATED.search(facts.get("id", "")):
        facts["id"], facts["id_tail"] = "", _stable_tail(facts["id"])
    if not facts.get("test_id"):
        facts.pop("test_attribute", None)
    # The page script vouches for the types, and healing makes thousands of these.
    return Target.model_construct(**facts)


def without_text(target: Target, *, keep_row: bool) -> Target:
    """The target of a read, which must be found whatever it has come to say."""
    row = tuple(cell for cell in target.row if keep_row and cell not in target.name)
    return target.model_copy(
        update={"name": "", "row": row, "cells": (), "columns": (), "unique": True, "twins": 0, "nth": 0}
    )


def _stable_tail(generated: str) -> str:
    last = re.split(r"[:$]|(?<=\d)_", generated)[-1]
    tail = _TAIL.search(generated) if _GENERATED.search(last) or last == generated else _TAIL.match(f"_{last}")
    return re.split(r"(?<=[a-z])_(?=[a-z]+[A-Z])", tail[1])[-1] if tail and not _GENERATED.search(tail[1]) else ""


def _stable_mark(mark: Json) -> Json:
    name = mark.get("name", "")
    return {"name": "" if _GENERATED.search(name) or len(name) > 60 else name, "path": mark.get("path", "")}
