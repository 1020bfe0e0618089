"""The results file: every row with what became of it."""

import csv
import io
import json
import re
from pathlib import Path
from typing import Any

from surefoot.rows.ledger import Ledger
from surefoot.storage import write_atomic

# A spreadsheet that expects semicolons or tabs starts a new cell at one, and at a line break, whatever our quotes say.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s\x00-\x1f"\ufeff\u200b]*+[=+\-@＝＋－＠])""")
_SIGNED_NUMBER = re.compile(r"-\d+([.,]\d+)*")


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
    text = io.StringIO()
    text.write("\ufeff")  # Without it, Excel reads UTF-8 as the system's code page.
    writer = csv.writer(text)
    writer.writerow(map(_cell, [*own, *columns]))
    for record in records:
        values = [*(record[name] for name in own), *(record[group].get(name) for group, name in columns.values())]
        writer.writerow(map(_cell, values))
    return text.getvalue()


def _cell(value: Any) -> str:
    """A value as text that no spreadsheet evaluates: an apostrophe goes before whatever could start a formula."""
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    return text if _SIGNED_NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)
