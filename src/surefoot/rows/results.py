"""The results file: every row with what became of it."""

import json
import re
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from surefoot.errors import InputError
from surefoot.render.spreadsheet import csv_text
from surefoot.row_files.earlier_results import OWN_COLUMNS
from surefoot.row_files.table import Row
from surefoot.rows.ledger import Ledger, Outcome
from surefoot.storage import read_bytes, write_atomic
from surefoot.suite.reports import Test, junit_xml

_BYTES_PER_ROW = 64_000
_AHEAD = Outcome("uncertain", error="The run had reached this row, or was about to. Pass --resume: the ledger knows.")


class ResultsFile:
    """Follows a ledger at a cost for each row that does not grow with the file.

    A short file is written after each mark. A long one is written once for several rows, before the first of them
    starts, with all of them as uncertain. So it never offers a row to be run again that may have written.
    """

    def __init__(self, path: Path, ledger: Ledger, to_run: Sequence[Row]) -> None:
        self._path = path
        self._ledger = ledger
        self._to_run = iter([row.number for row in to_run])
        self._started: set[int] = set()
        self._unstarted: set[int] = set()
        """Those that the file has as uncertain ahead of time."""
        self._rows_per_write = 0
        self.complete()

    def complete(self) -> None:
        """Have it agree with the ledger in every row."""
        self._unstarted.clear()
        self._write(())

    def follow(self, number: int) -> None:
        """Call this after each of a row's marks."""
        if not self._rows_per_write:
            self.complete()
        elif number in self._unstarted:
            self._unstarted.remove(number)
        elif number not in self._started:
            later = (each for each in self._to_run if each not in self._started and each != number)
            self._unstarted.update(islice(later, self._rows_per_write))
            self._write(self._unstarted)
        self._started.add(number)

    def _write(self, ahead: Collection[int]) -> None:
        write_results(self._path, self._ledger, ahead)
        self._rows_per_write = self._path.stat().st_size // _BYTES_PER_ROW or bool(ahead)


def refuse_to_replace_another(path: Path) -> None:
    """The results of any release begin with a row's number, status and error."""
    if path.is_file() and path.stat().st_size:
        head = read_bytes(path, "results file")[:200].decode("utf-8-sig", errors="replace")
        if not re.match(r'row\Wstatus\Werror\b|\{"version": 1, "row": ', head):
            message = f"{path} exists and holds no results, so it is not replaced. Give another --results."
            raise InputError("file_exists", message, path=str(path))


def write_results(path: Path, ledger: Ledger, ahead: Collection[int] = ()) -> None:
    """Write JSON Lines if `path` ends in .jsonl, and otherwise CSV that is safe to open in a spreadsheet."""
    records: list[dict[str, Any]] = []
    for row in ledger.rows:
        record = {"row": row.number, "status": "pending", "error": "", "inputs": row.cells, "outputs": {}}
        if outcome := _AHEAD if row.number in ahead else ledger.outcome(row):
            record |= {"status": outcome.status, "error": outcome.error, "outputs": outcome.outputs}
        records.append(record)
    if path.suffix.lower() == ".jsonl":
        write_atomic(path, "".join(json.dumps({"version": 1, **record}) + "\n" for record in records))
    else:
        write_atomic(path, _csv(records))


def _with_parts(outputs: dict[str, Any]) -> dict[str, Any]:
    """Each field of an output that is a record gets a column of its own too."""
    plain = dict(outputs)
    for name, output in outputs.items():
        for field, value in output.items() if isinstance(output, dict) else ():
            plain[f"{name} {field}" if field in plain else field] = value
    return plain


def _csv(records: list[dict[str, Any]]) -> str:
    records = [record | {"outputs": _with_parts(record["outputs"])} for record in records]
    columns: dict[str, tuple[str, str]] = {}
    for group in ("inputs", "outputs"):
        for name in dict.fromkeys(name for record in records for name in record[group]):
            header = name
            while header in columns or header in OWN_COLUMNS:
                header = f"{group[:-1]} {header}"
            columns[header] = group, name
    rows = (
        [*(record[name] for name in OWN_COLUMNS), *(record[group].get(name) for group, name in columns.values())]
        for record in records
    )
    return csv_text([[*OWN_COLUMNS, *columns], *rows])


def junit_of(ledger: Ledger, name: str, rows: Sequence[Row]) -> str:
    """A test for each of the rows. One that has not started counts as an error."""

    def test(row: Row) -> Test:
        outcome, label = ledger.outcome(row), f"{name} row {row.number}"
        if outcome is None:
            return Test(label, "error", "pending", ["It has not started."])
        return Test(label, None if outcome.status == "done" else "failure", outcome.status, [outcome.error])

    return junit_xml(list(map(test, rows)))
