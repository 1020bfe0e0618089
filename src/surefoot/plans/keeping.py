"""The overseer of a real run under a plan. Only the plan's writes leave, each once, for records that are unchanged."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from surefoot.engine.values.changes import JobWrite, Result, Ruling, Source, Unseen
from surefoot.engine.values.quoting import quote
from surefoot.plans import matching
from surefoot.plans.change_log import ChangeLog
from surefoot.plans.format import Plan, PlannedRecord
from surefoot.plans.progress import Key, Progress

State = Literal["written", "in part", "uncertain", "changed", "left out", "waiting"]


@dataclass(eq=False)
class _Planned:
    key: Key
    record: PlannedRecord
    write: JobWrite
    reached: bool = False
    """In this run."""


class PlanKeeper:
    mode: Literal["plan"] = "plan"

    def __init__(self, plan: Plan, progress: Progress, log: ChangeLog) -> None:
        self.plan = plan
        self.progress = progress
        self.changed: dict[int, str] = {}
        """For a record's number, how it is not as the dry run saw it."""
        self.outdated = False
        """Whether the job has come to a write that the plan lacks, as it would again."""
        self.held_back: dict[str, None] = {}
        """The requests that the page sent of its own accord."""
        self._log = log
        self._by_place: dict[tuple[str, str], list[_Planned]] = {}
        self._sent: dict[str, _Planned] = {}
        self._drafted: dict[str, list[PlannedRecord]] = {}
        self._latest: PlannedRecord | None = None
        self._latest_source = ""
        self._unfinished: PlannedRecord | None = None
        for record in plan.records:
            for brief in record.drafts:
                self._drafted.setdefault(brief, []).append(record)
            for index, write in enumerate(record.writes):
                planned = _Planned((record.number, index), record, write)
                self._by_place.setdefault(matching.place_of(write), []).append(planned)

    def allows(self, record: PlannedRecord) -> bool:
        return record.allowed and (self.progress.approved is None or record.number in self.progress.approved)

    def state_of(self, record: PlannedRecord) -> State:
        marks = [self.progress.marks.get((record.number, index)) for index in range(len(record.writes))]
        if self.outdated and record is self._unfinished:
            return "in part"
        if set(marks) == {"accepted"}:
            return "written"
        if "sent" in marks:
            return "uncertain"
        return "left out" if not self.allows(record) else "changed" if record.number in self.changed else "waiting"

    async def rule(self, source: Source, write: JobWrite) -> Ruling:
        planned, difference = self._match(write)
        if write.draft and (planned is None or difference or planned.reached) and self._is_early_draft(write):
            return Ruling("spare")
        what = f"{write.request.brief} for {quote(write.record, 80)}"
        if planned is None:
            self._unfinished = self._latest if self._latest and self._latest.unforeseen else None
            why = (
                "The dry run could not see this far."
                if self._unfinished or not self.plan.complete
                else "Make a new plan."
            )
            if source.record == self._latest_source and not self._unfinished:
                why = "It follows a write that was sent. If it changes nothing, pass it as --reads, and go on."
            return Ruling("stop", f"{what} is not in the plan{difference}, so it was not sent. {why}")
        record, again, planned.reached = planned.record, planned.reached, True
        if self.progress.marks.get(planned.key) in ("sent", "accepted"):
            late_draft = planned.write.request.form and not (write.request.form or write.changes)
            twice = Ruling("stop", f"{what} has been sent, and is in the plan only once.")
            return twice if again and not late_draft else Ruling("spare")
        if self.state_of(record) in ("left out", "uncertain") and not self._under_way(record):
            return Ruling("spare")
        if difference := self.changed.get(record.number) or difference:
            self.changed[record.number] = difference
            return Ruling("spare", f"It has changed since the plan was made: {difference}.")
        await self.progress.mark(planned.key, "sent")
        self._sent[source.write], self._latest, self._latest_source = planned, record, source.record
        # After a sign-in, a record may be reached by another way than the row that named it.
        names = {write.record: planned.write.record}
        changes = tuple(replace(each, record=names.get(each.record, each.record)) for each in write.changes)
        return await self._log.rule(source, replace(write, record=planned.write.record, changes=changes))

    async def hear(self, source: Source, result: Result) -> None:
        if (planned := self._sent.get(source.write)) is None:
            return
        if result.untaken and result.fate != "accepted":
            await self.progress.mark(planned.key, "untaken")
        elif result.fate in ("accepted", None):
            await self.progress.mark(planned.key, "accepted")
        elif self.progress.marks[planned.key] != "sent":  # It was answered well, and then refused in part.
            await self.progress.mark(planned.key, "sent")
        await self._log.hear(source, result)
        if result.final:
            del self._sent[source.write]

    async def note(self, unseen: Unseen) -> None:
        self.outdated |= unseen.stopped
        self.held_back |= unseen.requests

    def _is_early_draft(self, write: JobWrite) -> bool:
        """Whether a write that the plan has will send all of it. How often a page saves depends on its clock."""
        fields, sets = {each.field for each in write.changes}, {(each.field, each.new) for each in write.changes}
        drafted = self._drafted.get(write.request.brief, ())
        later = (each for record in drafted for each in record.writes)
        if any(fields <= {change.field for change in each.changes} for each in later):
            return True
        # Whatever else it holds will be in the form too, and is compared then.
        same_place = self._by_place.get(matching.place_of(write), ())
        if any(each.write.request.form and each.write.page == write.page and not each.reached for each in same_place):
            return True
        return any(
            sets < planned or (sets == planned and each.request.form)
            for record in self.plan.records
            for each in record.writes
            if each.page == write.page and (planned := {(change.field, change.new) for change in each.changes})
        )

    def _under_way(self, record: PlannedRecord) -> bool:
        """One press may send a record's next write before the last is answered."""
        return any(each.record is record for each in self._sent.values())

    def _match(self, write: JobWrite) -> tuple[_Planned | None, str]:
        """The planned write that it stands for, and how the record has changed. With none, how it differs."""
        near = self._by_place.get(matching.place_of(write), [])
        own, alone = self._of_same_record(write, [each for each in near if each.write.draft or not write.draft])
        own.sort(key=lambda each: each.reached and self.progress.marks.get(each.key) != "untaken")
        for planned in own:
            if not any(self._differences(planned, write, near)):
                return planned, ""
        if not (own and alone):
            return None, ""
        in_record, in_job, in_request = self._differences(own[0], write, near)
        settled = self.state_of(own[0].record) != "waiting"
        if in_job and not (in_record or settled):
            return None, f" ({in_job})"
        return own[0], in_record or in_job or in_request or ""

    def _of_same_record(self, write: JobWrite, near: list[_Planned]) -> tuple[list[_Planned], bool]:
        """Also says whether they are surely about it. New records that one form makes all have the same name."""
        if matching.names_a_record(write.request):
            ids = matching.ids_of(write.request)
            near = [each for each in near if matching.ids_of(each.write.request) == ids]
            if len({each.record.number for each in near}) == 1:
                return near, True
        named = [each for each in near if each.write.record == write.record]
        return named, len({each.record.number for each in named}) == 1 and bool(write.cells or near[1:])

    def _differences(self, planned: _Planned, write: JobWrite, near: list[_Planned]) -> Iterator[str | None]:
        keys = (((planned.record.number, index), each) for index, each in enumerate(planned.record.writes))
        ours = [each for key, each in keys if self.progress.marks.get(key) in ("sent", "accepted")]
        if matching.names_a_record(write.request):
            ids = matching.ids_of(write.request)
            taken = (each for each in near if self.progress.marks.get(each.key) == "accepted")
            ours += [each.write for each in taken if matching.ids_of(each.write.request) == ids]
        yield matching.change_in_record(planned.write, write, ours)
        yield matching.change_in_job(planned.write, write)
        yield matching.change_in_request(planned.write, write, ours)
