"""The overseer of a dry run. It lets nothing go, and makes a plan of what it is shown."""

import secrets
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from surefoot.engine.values.changes import JobWrite, Result, Ruling, Source, Unseen
from surefoot.engine.values.quoting import counted
from surefoot.plans.format import Plan, PlannedRecord

_MOST_NAMED = 3


class DryRun:
    mode: Literal["dry run"] = "dry run"

    def __init__(self) -> None:
        self._writes: dict[Source, JobWrite] = {}
        self._unseen = Unseen()

    async def rule(self, source: Source, write: JobWrite) -> Ruling:
        self._writes[source] = write
        return Ruling("spare")

    async def hear(self, source: Source, result: Result) -> None:
        if result.fate is None:
            self._unseen.requests[self._writes.pop(source).request.brief] = None

    async def note(self, unseen: Unseen) -> None:
        self._unseen.add(unseen)

    def plan(self, job: str, failures: list[str]) -> Plan:
        """`failures` say why it did not reach the end."""
        records: dict[str, list[tuple[Source, JobWrite]]] = {}
        for source, write in sorted(self._writes.items(), key=lambda each: each[0].row or 0):
            records.setdefault(source.record, []).append((source, write))
        planned = [
            PlannedRecord(
                number=number,
                record=writes[0][1].record,
                row=writes[0][0].row,
                unforeseen=self._unseen.records.get(key, ""),
                writes=tuple(write for _, write in writes),
            )
            for number, (key, writes) in enumerate(records.items(), 1)
        ]
        return Plan(
            version=1,
            id=secrets.token_hex(8),
            job=job,
            made=datetime.now().astimezone().isoformat(timespec="seconds"),
            complete=not failures,
            unforeseen=(*failures, *unseen_lines(self._unseen)),
            records=tuple(planned),
        )


def unseen_lines(unseen: Unseen) -> Iterator[str]:
    if unseen.checks:
        yield f"Skipped: {counted(unseen.checks, 'check')} that a write would have to come before."
    if unseen.reads:
        yield f"The job read the page {counted(unseen.reads, 'time')} just after a write, and saw it unchanged."
    if unseen.requests:
        more = f" and {len(unseen.requests) - _MOST_NAMED} more" * (len(unseen.requests) > _MOST_NAMED)
        names = ", ".join(list(unseen.requests)[:_MOST_NAMED]) + more
        yield f"Held back, though no step sent it: {names}. If the page needs one to read, pass it as --reads."
    if unseen.sockets:
        yield "The page's sockets were kept closed, so what it would send on them is not known."
