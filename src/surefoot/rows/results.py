"""The results file: every row with what became of it."""

import json
from pathlib import Path
from typing import Any

from surefoot.render.spreadsheet import csv_text
from surefoot.row_files.earlier_results import OWN_COLUMNS
from surefoot.row_files.table import Row
from surefoot.rows.ledger import Ledger
from surefoot.storage import write_atomic
from surefoot.suite.reports import Test, junit_xml


def write_results(path: Path, ledger: Ledger) -> None:
    """Write JSON Lines if `path` ends in .jsonl, and otherwise CSV that is safe to open in a spreadsheet."""
    records: list[dict[str, Any]] = []
    for row in ledger.rows:
        record = {"row": row.number, "status": "pending", "error": "", "inputs": row.cells, "outputs": {}}
        if outcome := ledger.outcome(row):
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


def junit_of(ledger: Ledger, name: str) -> str:
    """A test for each row. One that has not started counts as an error."""

    def test(row: Row) -> Test:
        outcome, label = ledger.outcome(row), f"{name} row {row.number}"
        if outcome is None:
            return Test(label, "error", "pending", ["It has not started."])
        return Test(label, None if outcome.status == "done" else "failure", outcome.status, [outcome.error])

    return junit_xml(list(map(test, ledger.rows)))
