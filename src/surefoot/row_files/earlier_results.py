"""A results file as a rows file: which rows run, with their inputs and outputs under their own names."""

from collections import Counter

from surefoot.engine.values.names import key
from surefoot.errors import InputError
from surefoot.row_files.records import Record, Source

OWN_COLUMNS = ("row", "status", "error")
_STATUSES = ("done", "failed", "uncertain", "pending")
_SAFE = ("failed", "pending")
_HOW = {
    "done": "To give the done rows to another job, pass --status done.",
    "uncertain": "To run an uncertain row, look on the site first, then change its status to pending.",
}


def are_results(records: list[Record]) -> bool:
    """A person may have added rows, cleared a status, moved the columns or taken out the errors."""
    return any(
        own.get("row", "").isdecimal()
        and own.get("status", "").casefold() in _STATUSES
        and ("error" in own or [name for name, _ in record.cells[:2]] == ["row", "status"])
        for record in records
        for own in [dict(record.cells)]
    )


def to_run(source: Source, records: list[Record]) -> list[Record]:
    """The records of any other file are left as they are."""
    if unknown := [each for each in source.statuses if each not in _STATUSES]:
        raise InputError("bad_argument", f'--status takes {", ".join(_STATUSES)}, and not "{unknown[0][:40]}".')
    if not are_results(records):
        if source.statuses:
            raise source.invalid("is not a results file, so its rows have no status. Leave out --status.")
        return records
    wanted, statuses = source.statuses or _SAFE, [_status(source, record) for record in records]
    kept = [_restored(source, record) for record, status in zip(records, statuses, strict=True) if status in wanted]
    if left := Counter(status for status in statuses if status not in wanted):
        counts = ", ".join(f"{left[each]} {each}" for each in _STATUSES if left[each])
        told = () if source.statuses else ("uncertain",) if source.in_program else _HOW
        how = "".join(f" {advice}" for status, advice in _HOW.items() if left[status] and status in told)
        source.note(
            f"holds results. These rows {'are left out' if source.in_program else 'do not run'}: {counts}.{how}"
        )
    return kept


def _status(source: Source, record: Record) -> str:
    status = dict(record.cells).get("status", "").casefold() or "pending"
    if status not in _STATUSES:
        advice = f"Write one of {', '.join(_STATUSES)}"
        raise source.invalid(f'holds results, and on line {record.line} has the status "{status[:40]}". {advice}.')
    return status


def _restored(source: Source, record: Record) -> Record:
    own = [cell for cell in record.cells if cell[0] in OWN_COLUMNS]
    rest = [cell for cell in record.cells if cell[0] not in OWN_COLUMNS]
    names = {name for name, _ in rest}
    cells = []
    for name, value in rest:
        group, _, plain = name.partition(" ")
        # An input called "status" had to give way to the row's status, and so had such an output.
        if plain in OWN_COLUMNS and (group == "input" or (group == "output" and f"input {plain}" not in names)):
            name = plain
        cells.append((name, value))
    unmet = source.keys - {key(name) for name, _ in cells}
    return Record(record.line, cells + [(name, value) for name, value in own if key(name) in unmet])
