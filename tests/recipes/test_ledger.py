import csv
import json
import subprocess
import sys

import pytest

from surefoot.errors import InputError
from surefoot.rows import Ledger, Outcome, Row, write_results

ROWS = [Row(n, n + 1, {"id": str(n)}, {"id": str(n), "status": "new"}) for n in (1, 2, 3)]

RUN_AND_HANG = """
import pathlib, sys
from surefoot.rows import Ledger, Outcome, Row
rows = [Row(n, n, {"id": str(n)}, {}) for n in (1, 2, 3)]
with Ledger.open(pathlib.Path(sys.argv[1]), recipe="r", rows=rows) as ledger:
    ledger.begin(rows[0])
    ledger.finish(rows[0], Outcome("done", {"total": 5}))
    ledger.begin(rows[1])
    print("started", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.ledger"


def opened(path, **changes):
    return Ledger.open(path, **{"recipe": "r", "rows": ROWS, "resume": True, **changes})


def statuses(ledger):
    return [outcome and outcome.status for outcome in map(ledger.outcome, ROWS)]


def refusal(path, **changes):
    with pytest.raises(InputError) as error, opened(path, **changes):
        pass
    return error.value.code


@pytest.mark.slow
def test_one_owner_at_a_time_and_a_kill_loses_nothing(path):
    command = [sys.executable, "-c", RUN_AND_HANG, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout.readline() == "started\n"
        assert refusal(path) == "ledger_busy"
        run.kill()
    with opened(path) as ledger:
        assert (statuses(ledger), ledger.pending) == (["done", "uncertain", None], [ROWS[2]])
        assert ledger.outcome(ROWS[0]) == Outcome("done", {"total": 5})
        for row in ROWS[:2]:
            with pytest.raises(ValueError, match="cannot begin"):
                ledger.begin(row)


def test_a_ledger_torn_at_any_byte_resumes_from_its_whole_marks(path):
    with opened(path, resume=False) as ledger:
        start = path.stat().st_size
        ledger.begin(ROWS[0])
        begun = path.stat().st_size
        ledger.finish(ROWS[0], Outcome("done"))
    content = path.read_bytes()
    for end in range(start, len(content)):
        path.write_bytes(content[:end])
        with opened(path) as ledger:
            ledger.begin(ROWS[2])
        with opened(path) as ledger:
            assert statuses(ledger) == ["uncertain" if end >= begun else None, None, "uncertain"]


def test_what_could_repeat_a_write_is_refused(path):
    assert refusal(path) == "ledger_missing"
    with opened(path, resume=False) as ledger:
        ledger.begin(ROWS[0])
    content = path.read_bytes()
    assert refusal(path, resume=False) == "ledger_exists"
    assert refusal(path, recipe="other") == refusal(path, rows=ROWS[::-1]) == "ledger_mismatch"
    assert path.read_bytes() == content
    path.write_bytes(content.replace(b"begin", b"be\0\0n"))
    assert refusal(path) == "ledger_damaged"
    path.write_bytes(content.replace(b'"version": 1', b'"version": 2'))
    assert refusal(path) == "ledger_version"


def test_a_released_row_is_pending_again(path):
    with opened(path, resume=False) as ledger:
        ledger.begin(ROWS[0])
        ledger.release(ROWS[0])
    with opened(path) as ledger:
        assert ledger.pending == ROWS


def test_results_account_for_every_row_and_hold_no_formula(path, tmp_path):
    outputs = {"=name": "=1+1", "a": " @SUM(A1)", "b": "x;=2\n+3", "c": -1.5, "d": "Zoë"}
    with opened(path, resume=False) as ledger:
        ledger.begin(ROWS[0])
        ledger.finish(ROWS[0], Outcome("failed", outputs, "-2+3"))
        ledger.begin(ROWS[1])
        write_results(tmp_path / "out.csv", ledger)
        write_results(tmp_path / "out.jsonl", ledger)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, first, *rest = csv.reader(file)
    assert header == ["row", "status", "error", "id", "input status", "'=name", "a", "b", "c", "d"]
    assert first == ["1", "failed", "'-2+3", "1", "new", "'=1+1", "' @SUM(A1)", "x;'=2\n'+3", "-1.5", "Zoë"]
    assert [row[1] for row in rest] == ["uncertain", "pending"]
    assert json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])["outputs"] == outputs
