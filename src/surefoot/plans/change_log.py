"""The log of what a real run changed, as CSV or JSON Lines. A write is in it before it leaves the browser.

The lines of the writes that have no answer yet stand last, and are written over as the answers come.
"""

import asyncio
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Literal, Self

from surefoot.engine.values.changes import OLD_VALUE, Change, JobWrite, Result, Ruling, Source, Unseen
from surefoot.engine.values.writes import Fate
from surefoot.errors import InputError
from surefoot.policy.redaction import NOT_SHOWN
from surefoot.render.spreadsheet import csv_text
from surefoot.storage import make_folders, sole_use, unusable

COLUMNS = ("time", "record", "field", OLD_VALUE, "new value", "write", "fate", "page")
_MARK = "\ufeff"
_LEFT: tuple[Fate, ...] = ("accepted", "refused", "unanswered", "held")


class ChangeLog:
    """By itself it is an overseer that lets every write go. Use `ChangeLog.open` for a file that may be there."""

    mode: Literal["log"] = "log"

    def __init__(self, path: Path) -> None:
        self.path = path
        self.written = False
        self._as_json = path.suffix.lower() == ".jsonl"
        self._open: dict[str, tuple[JobWrite, Fate]] = {}
        self._drafted: dict[str, set[Change]] = {}
        """For each record, the changes that its page has saved already."""
        self._settled = path.stat().st_size if path.exists() else 0
        """The length of what will not change again."""
        self._turn = asyncio.Lock()

    @classmethod
    @contextmanager
    def open(cls, path: Path, *, anew: bool = False) -> Iterator[Self]:
        """It is added to. With `anew`, an earlier one moves aside, under the time at which it ended."""
        if path.suffix.lower() not in (".csv", ".jsonl"):
            raise InputError("bad_argument", f"A log of changes ends in .csv or .jsonl, unlike {path}.")
        with sole_use(path, "log"):
            try:
                if path.exists() and not is_change_log(path):
                    message = f"{path} is not a log of changes, so it is not written to. Choose another name."
                    raise InputError("file_exists", message, path=str(path))
                if anew and path.exists():
                    _move_aside(path)
                log = cls(path)
                log._write(b"")
            except OSError as error:
                raise unusable(path, error) from error
            yield log

    async def rule(self, source: Source, write: JobWrite) -> Ruling:
        async with self._turn:
            told = self._drafted.get(source.record, ())
            write = replace(write, changes=tuple(each for each in write.changes if each not in told))
            self._open[source.write], self.written = (write, "unanswered"), True
            await self._flush(b"")
        return Ruling("send")

    async def hear(self, source: Source, result: Result) -> None:
        async with self._turn:
            if source.write not in self._open:
                return
            write, _ = self._open.pop(source.write)
            if write.draft and result.fate == "accepted":
                self._drafted.setdefault(source.record, set()).update(write.changes)
            if result.fate in _LEFT and not result.final:
                self._open[source.write] = write, "unanswered" if result.fate == "held" else result.fate
            await self._flush(self._lines(write, result.fate) if result.fate in _LEFT and result.final else b"")

    async def note(self, unseen: Unseen) -> None:
        """A real run has seen everything."""

    async def _flush(self, settled: bytes) -> None:
        try:
            await asyncio.shield(asyncio.to_thread(self._write, settled))
        except OSError as error:
            raise unusable(self.path, error) from error

    def _write(self, settled: bytes) -> None:
        """In one call, which a kill does not cut in two. Blank lines cover what is left of a longer ending."""
        if not (self._settled or self._as_json):
            settled = csv_text([COLUMNS]).encode() + settled
        ending = settled + b"".join(self._lines(*each) for each in self._open.values())
        make_folders(self.path.parent)
        self.path.touch(mode=0o600)
        with self.path.open("r+b") as file:
            length = file.seek(0, os.SEEK_END)
            file.seek(self._settled)
            file.write(ending.ljust(length - self._settled, b"\n"))
            file.truncate(self._settled + len(ending))
            os.fsync(file.fileno())
        self._settled += len(settled)

    def _lines(self, write: JobWrite, fate: Fate) -> bytes:
        time = datetime.fromtimestamp(write.request.time).astimezone().isoformat(timespec="seconds")
        changes = [each for each in write.changes if each.old != each.new]
        changes = changes or [Change(record, "", "", "") for record in write.records or [write.record]]
        sent = f"{write.step}: {write.request.brief}".strip()
        rows = [
            (
                time,
                each.record,
                each.field,
                NOT_SHOWN if each.old is None else each.old,
                each.new,
                sent,
                fate,
                write.page,
            )
            for each in changes
        ]
        if self._as_json:
            records = ({"version": 1, **dict(zip(COLUMNS, row, strict=True))} for row in rows)
            return "".join(json.dumps(each) + "\n" for each in records).encode()
        return csv_text(rows).removeprefix(_MARK).encode(errors="replace")


def is_change_log(path: Path) -> bool:
    """One that a spreadsheet or an editor has saved again may have another layout, and is not added to."""
    with path.open("rb") as file:
        first = file.readline()
        file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
        whole = file.read() in (b"", b"\n")
    return whole and (first in (b"", csv_text([COLUMNS]).encode()) or first.startswith(b'{"version": 1, "time": '))


def _move_aside(path: Path) -> None:
    if path.stat().st_size > len(csv_text([COLUMNS]).encode()):
        ended = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
        path.rename(path.with_suffix(f".{ended:%Y%m%d-%H%M%S-%f}"[:-3] + path.suffix))
