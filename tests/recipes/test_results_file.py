"""The results file, as a kill would leave it at any moment of a run."""

import csv

import pytest

from surefoot.errors import InputError
from surefoot.rows import Ledger, Outcome, read_rows, write_results
from surefoot.rows.results import ResultsFile, refuse_to_replace_another


def rows_of(folder, count):
    (folder / "rows.csv").write_text("name\n" + "".join(f"{'long name ' * 20}{number}\n" for number in range(count)))
    return read_rows(folder / "rows.csv", ["name"])


def shown(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row["status"] for row in csv.DictReader(file)]


@pytest.mark.parametrize(("count", "most_writes", "most_in_doubt"), [(30, 48, 0), (1500, 5, 8)])
def test_it_never_offers_a_row_that_has_begun(tmp_path, count, most_writes, most_in_doubt):
    rows, path, writes = rows_of(tmp_path, count), tmp_path / "out.csv", 0
    with Ledger.open(tmp_path / "ledger", recipe=1, rows=rows) as ledger:
        for row in rows[:3]:  # These are tried again.
            ledger.begin(row)
            ledger.finish(row, Outcome("failed"))
        file = ResultsFile(path, ledger, rows)
        ledger.on_mark = file.follow

        def truth():
            return [outcome.status if (outcome := ledger.outcome(row)) else "pending" for row in rows]

        for pair in zip(rows[1:24:2], rows[0:24:2], strict=True):  # Two workers, of which the second is ahead.
            for row, ends in [(row, ends) for ends in (False, True) for row in pair]:
                before = path.read_bytes()
                ledger.finish(row, Outcome("done")) if ends else ledger.begin(row)
                writes += path.read_bytes() != before
                unlike = [one for one, other in zip(shown(path), truth(), strict=True) if one != other]
                assert unlike == ["uncertain"] * min(len(unlike), most_in_doubt)
        file.complete()
        assert shown(path) == truth()
    assert writes <= most_writes


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_only_results_are_replaced(tmp_path, name):
    with Ledger.open(tmp_path / "ledger", recipe=1, rows=rows_of(tmp_path, 1)) as ledger:
        write_results(tmp_path / name, ledger)
    refuse_to_replace_another(tmp_path / name)
    with pytest.raises(InputError, match="holds no results"):
        refuse_to_replace_another(tmp_path / "rows.csv")
