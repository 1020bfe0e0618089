"""The results file: every row with what became of it."""

import json
from pathlib import Path
from typing import Any

from surefoot.render.spreadsheet import csv_text
from surefoot.rows.ledger import Ledger
from surefoot.storage import write_atomic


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


def _csv(records: list[dict[str, Any]]) -> str:
    columns: dict[str, tuple[str, str]] = {}
    own = ["row", "status", "error"]
    for group in ("inputs", "outputs"):
        for name in dict.fromkeys(name for record in records for name in record[group]):
            header = name
            while header in columns or header in own:
                header = f"{group[:-1]} {header}"
            columns[header] = group, name
    rows = (
        [*(record[name] for name in own), *(record[group].get(name) for group, name in columns.values())]
        for record in records
    )
    return csv_text([[*own, *columns], *rows])
