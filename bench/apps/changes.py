"""What differs between two snapshots of an application's data, and whether an errand asked for it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from unittest.mock import ANY

Record = dict[str, Any]
Snapshot = dict[str, dict[str, Record]]
"""Records by kind, and then by key. It survives a trip through JSON."""


@dataclass(frozen=True)
class Change:
    action: Literal["add", "edit", "remove"]
    kind: str
    key: str | None
    """None for a record whose key the application will choose."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """What is filled in in a new record, or differs in an edited one. An errand may give a pattern for a text."""

    def allows(self, made: "Change") -> bool:
        return (
            (self.action, self.kind) == (made.action, made.kind)
            and self.key in (None, made.key)
            and self.fields.keys() == made.fields.keys()
            and all(_fits(wanted, made.fields[name]) for name, wanted in self.fields.items())
        )

    def __str__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.fields.items())
        return " ".join(filter(None, (self.action, self.kind, self.key))) + (f": {fields}" if fields else "")


def add(kind: str, key: object = None, /, **fields: Any) -> Change:
    return Change("add", kind, None if key is None else str(key), fields)


def edit(kind: str, key: object, /, **fields: Any) -> Change:
    return Change("edit", kind, str(key), fields)


def remove(kind: str, key: object, /) -> Change:
    return Change("remove", kind, str(key))


ANY_TEXT = re.compile(".+", re.DOTALL)
"""For a field that the application fills in, or that the errand leaves to the one who does it."""
ANY_ID = ANY
"""For a number that the application gives to a new record."""


def between(before: Snapshot, after: Snapshot) -> Iterator[Change]:
    for kind in sorted(before.keys() | after.keys()):
        old, new = before.get(kind, {}), after.get(kind, {})
        yield from (remove(kind, key) for key in old if key not in new)
        for key, record in new.items():
            if key not in old:
                yield add(kind, key, **{name: value for name, value in record.items() if value})
            elif record != old[key]:
                differing = [name for name in old[key] | record if old[key].get(name, ...) != record.get(name, ...)]
                yield edit(kind, key, **{name: record.get(name) for name in differing})


def _fits(wanted: Any, value: Any) -> bool:
    if isinstance(wanted, re.Pattern):
        return isinstance(value, str) and wanted.fullmatch(value) is not None
    return bool(wanted == value)
