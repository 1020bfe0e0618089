"""A durable record of which rows have run, so that none runs twice.

The file is JSON Lines: a header, then a mark before each row and one after it. A mark is on the disk before its call
returns. So after a kill, a row with no mark never started, and a row with only the first may or may not have written.
"""

import hashlib
import json
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from surefoot.errors import InputError
from surefoot.row_files.table import Row
from surefoot.storage import append_line, sole_use, write_atomic

VERSION = 1


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a row ended. It is `uncertain` when its writes may or may not have reached the site."""

    status: Literal["done", "failed", "uncertain"]
    outputs: dict[str, Any] = field(default_factory=dict)
    error: str = ""


_INTERRUPTED = Outcome("uncertain", error="The run stopped during this row. Check on the site whether it took effect.")


class Ledger:
    """Use `Ledger.open`. Marks wait for the disk, and may be made from any thread."""

    def __init__(self, path: Path, rows: Sequence[Row]) -> None:
        self.path = path
        self.rows = rows
        self.on_mark: Callable[[int], None] = lambda _: None
        """Called with the row's number after each mark, before any other is made."""
        self._outcomes: dict[int, Outcome] = {}
        self._digests: dict[int, str | None] = {}
        """Of the values that each row was run with."""
        self._writing = threading.Lock()

    @classmethod
    @contextmanager
    def open(cls, path: Path, *, recipe: Any, rows: Sequence[Row], resume: bool = False) -> Iterator[Self]:
        """Own the ledger at `path` until the block ends.

        `recipe` is any JSON value that says what is done to each row. To resume, it and the rows' values must be the
        same as before. Saving the rows in another format, editing a column that is not used, or mending a row that
        has failed or not started, changes nothing.
        """
        header = {"version": VERSION, "recipe": _digest(recipe), "rows": _digest([row.values for row in rows])}
        header["count"] = len(rows)
        with sole_use(path, "ledger"):
            ledger = cls(path, rows)
            if path.exists():
                ledger._load(header, resume)
            elif resume:
                raise _error("ledger_missing", path, "does not exist. To run every row, leave out --resume.")
            if not ledger._outcomes:
                write_atomic(path, json.dumps(header) + "\n")
            yield ledger

    @property
    def pending(self) -> list[Row]:
        """The rows that have not started."""
        return [row for row in self.rows if row.number not in self._outcomes]

    @property
    def failed(self) -> list[Row]:
        """Only these and the pending rows may run."""
        return [row for row in self.rows if (outcome := self.outcome(row)) and outcome.status == "failed"]

    def outcome(self, row: Row) -> Outcome | None:
        """None while the row is pending."""
        return self._outcomes.get(row.number)

    def begin(self, row: Row) -> None:
        """Call this before anything of the row reaches a page."""
        earlier = self.outcome(row)
        again = earlier if earlier and earlier.status == "failed" else None
        self._mark({"row": row.number, "mark": "begin", "values": _digest(row.values)[:16]}, expected=again)

    def finish(self, row: Row, outcome: Outcome) -> None:
        self._mark({"row": row.number, "mark": "finish", "outcome": asdict(outcome)}, expected=_INTERRUPTED)

    def release(self, row: Row) -> None:
        """Make a row that has begun pending again. Only for one that is known to have sent nothing."""
        self._mark({"row": row.number, "mark": "release"}, expected=_INTERRUPTED)

    def reopen(self, row: Row) -> None:
        """Make a row that has ended pending again. Only under a plan, which sends no write twice."""
        self._mark({"row": row.number, "mark": "release"}, expected=self.outcome(row))

    def _mark(self, mark: dict[str, Any], expected: Outcome | None) -> None:
        with self._writing:
            if self._outcomes.get(mark["row"]) is not expected:
                raise ValueError(f"Row {mark['row']} cannot {mark['mark']} now.")
            try:
                append_line(self.path, json.dumps(mark).encode() + b"\n")
            except OSError as error:
                cause = f"cannot be written: {error.strerror}. Mend that, then pass --resume."
                raise _error("file_unwritable", self.path, cause) from error
            self._apply(mark)
            self.on_mark(mark["row"])

    def _apply(self, mark: dict[str, Any]) -> None:
        match mark["mark"]:
            case "begin":
                self._outcomes[mark["row"]] = _INTERRUPTED
                self._digests[mark["row"]] = mark.get("values")
            case "finish":
                self._outcomes[mark["row"]] = Outcome(**mark["outcome"])
            case "release":
                del self._outcomes[mark["row"]]
            case other:
                raise ValueError(other)

    def _rows_fit(self, stored: dict[str, Any], header: dict[str, Any]) -> bool:
        """Whether each row that may have written is still in its place, as it was. Older marks do not say."""
        if None in self._digests.values():
            return bool(stored.get("rows") == header["rows"])
        now = {number: _digest(row.values)[:16] for number, row in enumerate(self.rows, 1)}
        written = {number for number, outcome in self._outcomes.items() if outcome.status != "failed"}
        return stored.get("count") == header["count"] and all(now.get(each) == self._digests[each] for each in written)

    def _load(self, header: dict[str, Any], resume: bool) -> None:
        content = self.path.read_bytes()
        *lines, torn = content.split(b"\n")
        number = 1
        try:
            stored = json.loads(lines[0])
            if stored["version"] != VERSION:
                raise _error("ledger_version", self.path, "is from another version of Surefoot. Resume with that one.")
            for line in lines[1:]:
                number += 1
                self._apply(json.loads(line))
        except (ValueError, LookupError, TypeError) as error:
            cause = f"is damaged on line {number}, so it cannot tell which rows ran. Check on the site, then delete it."
            raise _error("ledger_damaged", self.path, cause) from error
        if not self._outcomes:
            return
        anew = "delete it to run every row again"
        if not resume:
            cause = f"shows that {len(self._outcomes)} rows have started. Pass --resume to run the rest, or {anew}."
            raise _error("ledger_exists", self.path, cause)
        for same, what in (
            (stored.get("recipe") == header["recipe"], "recipe"),
            (self._rows_fit(stored, header), "rows file"),
        ):
            if not same:
                cause = f"was made before the {what} changed. Put the {what} back as it was, or {anew}."
                raise _error("ledger_mismatch", self.path, cause)
        # A mark that lacks its newline was never confirmed, so nothing was done on the strength of it.
        os.truncate(self.path, len(content) - len(torn))


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _error(code: str, path: Path, cause: str) -> InputError:
    return InputError(code, f"The ledger {path} {cause}", path=str(path))
