"""What a dry run, a plan and a log of changes have to tell, in a few lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from surefoot.engine.values.changes import Change
from surefoot.engine.values.quoting import counted, from_difference, quote
from surefoot.plans.change_log import ChangeLog
from surefoot.plans.format import Plan, PlannedRecord
from surefoot.plans.keeping import PlanKeeper, State
from surefoot.render.lines import inert

STOPPED = "The dry run stopped: "
"""Leads what the plan says of a failure. The job's own reply has told that already."""
_SHOWN = 3
_NAMED = 10


@dataclass(frozen=True, slots=True)
class Report:
    ok: bool
    lines: tuple[str, ...]
    plan: Plan | None = field(default=None, metadata={"internal": True})
    files: tuple[Path, ...] = ()
    """The plan and its page, or the log of changes."""


def dry_run_lines(plan: Plan, files: Sequence[Path]) -> Iterator[str]:
    so_far = "" if plan.complete else ", as far as it came"
    yield f"Dry run: {counted(plan.count, 'record')} would change{so_far}."
    shown = _SHOWN + (len(plan.records) == _SHOWN + 1)
    yield from (f"  {_record_text(each)}" for each in plan.records[:shown])
    if rest := plan.records[shown:]:
        yield f"  The plan has {sum(each.count for each in rest):,} more."
    if partly := [each for each in plan.records if each.unforeseen]:
        yield f"Seen in part: {_count(partly)}, such as {quote(partly[0].record, 80)}."
        yield f"  {inert(partly[0].unforeseen)}"
    yield from (inert(each) for each in plan.unforeseen if not each.startswith(STOPPED))
    if files:
        yield f"Plan: {inert(str(files[0]))}, and as a page {inert(files[1].name)}."


def _record_text(record: PlannedRecord) -> str:
    changes, last = record.changes, record.writes[-1]
    if record.names:
        changes = list({each.field: replace(each, old=None) for each in changes}.values())
    told = [_change_text(each) for each in changes[:_SHOWN]] + [f"{len(changes) - _SHOWN} more"] * (
        len(changes) > _SHOWN
    )
    sent = [inert(last.step if told else f"{last.step}, {last.request.brief}")] * (not last.draft or not told)
    who = f"{record.count} at once, such as {quote(record.names[0], 80)}" if record.names else quote(record.record, 80)
    return f"{who}: {', '.join([*told, *sent])}"


def _change_text(change: Change) -> str:
    old, new = from_difference(change.old or "", change.new, 40)
    return f"{quote(change.field, 40)} {f'{quote(old, 40)} ' * (change.old is not None)}→ {quote(new, 40)}"


def plan_lines(keeper: PlanKeeper, *, ended: bool) -> Iterator[str]:
    """`ended` says that the job has had its chance at every record."""
    by_state: dict[State, list[PlannedRecord]] = {}
    for record in keeper.plan.records:
        by_state.setdefault(keeper.state_of(record), []).append(record)
    written = sum(each.count for each in by_state.get("written", ()))
    yield f"Plan: {written:,} of {counted(keeper.plan.count, 'record')} written."
    if left_out := by_state.get("left out"):
        yield f"Not allowed: {_names(left_out)}."
    changed = by_state.get("changed", [])
    for record in changed[:_NAMED]:
        yield f"Changed since the plan, and not written: {quote(record.record, 120)}. {keeper.changed[record.number]}."
    if changed[_NAMED:]:
        yield f"Also changed since: {_names(changed[_NAMED:])}."
    for record in by_state.get("in part", ()):
        yield f"Only begun: {quote(record.record, 80)}. {inert(record.unforeseen)}"
    if uncertain := by_state.get("uncertain"):
        yield f"Sent, with no word that the site took it: {_names(uncertain)}. Look there. It is not sent again."
    if keeper.held_back:
        yield f"Held back, as it is not in the plan: {inert(', '.join(list(keeper.held_back)[:_SHOWN]))}."
    if (waiting := by_state.get("waiting")) and ended:
        yield f"Not written, as the job sent nothing for them: {_names(waiting)}. They may have changed since."
    elif waiting:
        yield (f"Still to do: {_count(waiting)}." + " Run the same plan again to go on." * (not keeper.outdated))


def _count(records: Sequence[PlannedRecord]) -> str:
    return counted(sum(each.count for each in records), "record")


def _names(records: Sequence[PlannedRecord]) -> str:
    more = f" and {len(records) - _NAMED} more" * (len(records) > _NAMED)
    return ", ".join(quote(each.record, 120) for each in records[:_NAMED]) + more


def log_lines(log: ChangeLog) -> list[str]:
    return [f"Changes: {inert(str(log.path))}"] * log.written
