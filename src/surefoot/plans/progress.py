"""A durable record of how far a plan has come, so that none of its writes is sent twice.

The file is JSON Lines: a header, what a person allowed, and a mark before each write and after its answer.
"""

import asyncio
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from surefoot.errors import InputError
from surefoot.plans.format import Plan
from surefoot.storage import append_line, read_bytes, unusable, write_atomic

VERSION = 1

Key = tuple[int, int]
"""A record's number, and the place of a write among its own."""
Mark = Literal["sent", "accepted", "untaken"]
"""One that is only `sent` may or may not have been carried out."""


class Progress:
    def __init__(self, path: Path, plan: Plan) -> None:
        """A file that an earlier plan of the same name has left counts for nothing."""
        self.marks: dict[Key, Mark] = {}
        self.approved: frozenset[int] | None = None
        """What a person has allowed of the plan as it now stands."""
        self._path, self._digest = path, plan.digest
        self._header = {"version": VERSION, "plan": plan.id}
        self.begun = path.exists() and self._load()

    def begin(self) -> None:
        if not self.begun:
            write_atomic(self._path, json.dumps(self._header) + "\n")
            self.begun = True

    def approve(self, numbers: Iterable[int]) -> None:
        self._append({"approved": sorted(numbers), "of": self._digest})

    async def mark(self, key: Key, mark: Mark) -> None:
        self.marks[key] = mark
        await asyncio.shield(asyncio.to_thread(self._append, {"write": key, "mark": mark}))

    def _append(self, line: dict[str, Any]) -> None:
        self.begin()
        try:
            append_line(self._path, json.dumps(line).encode() + b"\n")
        except OSError as error:
            raise unusable(self._path, error) from error
        self._apply(line)

    def _apply(self, line: dict[str, Any]) -> None:
        if "approved" in line:
            self.approved = frozenset(line["approved"]) if line["of"] == self._digest else None
        else:
            record, place = line["write"]
            self.marks[record, place] = line["mark"]

    def _load(self) -> bool:
        content = read_bytes(self._path, "ledger")
        *lines, torn = content.split(b"\n")
        try:
            header = json.loads(lines[0])
            if header["version"] != VERSION:
                raise InputError("ledger_version", f"The ledger {self._path} is from another version of Surefoot.")
            if header != self._header:
                return False
            for line in lines[1:]:
                self._apply(json.loads(line))
        except (ValueError, LookupError, TypeError) as error:
            message = f"The ledger {self._path} is damaged, so it cannot tell what was sent. Make a new plan."
            raise InputError("ledger_damaged", message, path=str(self._path)) from error
        os.truncate(self._path, len(content) - len(torn))  # Nothing was done on the strength of half a mark.
        return True
