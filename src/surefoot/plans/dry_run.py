"""The overseer of a dry run. It lets nothing go, and makes a plan of what it is shown."""

import secrets
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Literal

from surefoot.engine.values.changes import JobWrite, Result, Ruling, Source, Unseen
from surefoot.engine.values.quoting import counted, quote
from surefoot.plans.format import Plan, PlannedRecord
from surefoot.plans.matching import supersedes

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
            self._record(number, writes[0][0], [write for _, write in writes])
            for number, writes in enumerate(records.values(), 1)
        ]
        drafts = dict.fromkeys(each for record in planned for each in record.drafts)
        return Plan(
            version=1,
            id=secrets.token_hex(8),
            job=job,
            made=datetime.now().astimezone().isoformat(timespec="seconds"),
            complete=not failures,
            unforeseen=(*failures, *_unseen_lines(self._unseen, drafts)),
            records=tuple(planned),
        )

    def _record(self, number: int, source: Source, writes: list[JobWrite]) -> PlannedRecord:
        kept = [
            each for at, each in enumerate(writes) if not any(supersedes(later, each) for later in writes[at + 1 :])
        ]
        unforeseen = self._unseen.records.get(source.record, "")
        if unforeseen and kept[-1].doubtful:
            unforeseen += f" If {kept[-1].request.brief} only shows a page, pass it as --reads, with * for its ids."
        return PlannedRecord(
            number=number,
            record=kept[0].record,
            row=source.row,
            unforeseen=unforeseen,
            writes=tuple(kept),
            drafts=tuple(dict.fromkeys(each.request.brief for each in writes if each not in kept)),
        )


def _unseen_lines(unseen: Unseen, drafts: Collection[str]) -> Iterator[str]:
    if unseen.unsent:
        yield f"Not foreseen: the form of {_some([quote(each, 80) for each in unseen.unsent])} sent nothing."
    if drafts:
        yield f"Left out, as the form is sent whole afterwards: {_some(drafts)}."
    if unseen.checks:
        yield f"Skipped: {counted(unseen.checks, 'check')} that would need a write first."
    if unseen.reads:
        read = f"The job read the page {counted(unseen.reads, 'time')} after a write that was not sent"
        yield f"{read}. If that was a filter or a search, the later records are not the ones that it would find."
    if unseen.requests:
        held = _some(unseen.requests)
        yield f"Held back, as it may write: {held}. If the page needs one that changes nothing, pass it as --reads."
    if unseen.sockets:
        yield "The page's sockets were kept closed, so what it would send on them is not known."


def _some(names: Collection[str]) -> str:
    return ", ".join(list(names)[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
