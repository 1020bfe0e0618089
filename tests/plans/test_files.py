"""The rules for comparing a write with its plan, and the files that a plan and a log are kept in."""

import asyncio
import csv
import json
import random
from dataclasses import replace

import pytest

from surefoot import InputError
from surefoot.engine.values.changes import Change, JobWrite, Outgoing, Result, Source
from surefoot.plans import Plan, matching
from surefoot.plans.change_log import ChangeLog
from surefoot.plans.dry_run import DryRun
from surefoot.plans.keeping import PlanKeeper
from surefoot.plans.progress import Progress

NOON = 1_800_000_000  # 2027-01-15 08:00 UTC


def write(number, old="1", fields=(), time=NOON):
    request = Outgoing("PATCH", f"http://shop.test/items/{number}", (("price", "9"), *fields), time)
    return JobWrite(f"K-{number}", "click", "http://shop.test/", request, (Change(f"K-{number}", "Price", old, "9"),))


def plan_of(writes):
    dry = DryRun()
    for number, each in enumerate(writes):
        asyncio.run(dry.rule(Source(str(number), str(number)), each))
    return dry.plan("job.py", [])


@pytest.mark.parametrize(
    ("then", "now", "same"),
    [
        (str(NOON), str(NOON + 3600), True),
        (f"{NOON}123", f"{NOON + 3605}000", True),
        ("2027-01-15T09:00:00+01:00", "2027-01-15T10:00:03+01:00", True),
        ("2027-01-22 08:00", "2027-01-22 09:00", True),
        ("20270115080000", "20270115090001", True),
        ("2027-01-15", "2027-01-16", True),
        ("2027-01-15T08:00:00", "2027-01-15T08:20:00", False),
        ("2020-05-01", "2020-05-02", False),
        ("1500000000", "1500003600", False),
        ("7", "8", False),
    ],
)
def test_a_value_may_differ_only_if_it_has_moved_with_the_clock(then, now, same):
    planned, later = write(1, fields=[("at", then)]), write(1, fields=[("at", now)], time=NOON + 3600)
    assert (matching.change_in_request(planned, later, []) is None) == same


@pytest.mark.parametrize("seed", range(30))
def test_however_runs_are_cut_short_only_allowed_unchanged_writes_leave_and_each_once(seed, tmp_path):
    chance, numbers = random.Random(seed), range(8)
    left_out, changed = set(chance.sample(numbers, 2)), set(chance.sample(numbers, 2))
    plan = plan_of(map(write, numbers))
    records = [each.model_copy(update={"allowed": each.number - 1 not in left_out}) for each in plan.records]
    plan, taken = plan.model_copy(update={"records": tuple(records)}), []

    async def run(last):
        keeper = PlanKeeper(plan, Progress(tmp_path / "ledger", plan), ChangeLog(tmp_path / "log.csv"))
        for number in chance.sample(numbers, len(numbers)):
            source, old = Source(f"{chance.random()}", str(number)), "9" if number in taken else "1"
            if (await keeper.rule(source, write(number, "2" if number in changed else old))).verdict != "send":
                continue
            if not last and chance.random() < 0.2:
                await keeper.hear(source, Result("refused", untaken=True))
                continue
            taken.append(number)
            if not last and chance.random() < 0.3:
                return
            await keeper.hear(source, Result("accepted"))

    for round in range(4):
        asyncio.run(run(last=round == 3))
    assert sorted(taken) == sorted(set(numbers) - left_out - changed)
    log = csv.DictReader((tmp_path / "log.csv").read_text("utf-8-sig").splitlines())
    assert [each["record"] for each in log if each["fate"] != "refused"] == [f"K-{number}" for number in taken]


def test_a_plan_comes_back_from_its_file_whatever_its_texts(tmp_path):
    plan = plan_of([replace(write(1, old='"request": "\\n'), record="Å\u2028"), write(2)])
    (tmp_path / "p.json").write_text(plan.to_json(), encoding="utf-8")
    assert Plan.load(tmp_path / "p.json") == plan


@pytest.mark.parametrize(
    ("change", "told"),
    [({"version": 2}, "Upgrade"), ({"records": [{"number": 1}]}, "records.0.record"), ({"allow": 1}, "at allow")],
)
def test_what_is_wrong_with_a_plan_is_named(tmp_path, change, told):
    (tmp_path / "p.json").write_text(json.dumps(json.loads(plan_of([write(1)]).to_json()) | change))
    with pytest.raises(InputError, match=told):
        Plan.load(tmp_path / "p.json")


def test_a_log_is_not_added_to_another_file_and_an_earlier_one_is_kept(tmp_path):
    (path := tmp_path / "log.csv").write_text("name\nAda\n")
    with pytest.raises(InputError, match="not a log"), ChangeLog.open(path):
        pass
    path.unlink()
    for number in (1, 2):
        with ChangeLog.open(path, anew=True) as log:
            asyncio.run(log.rule(Source("a", "b"), write(number)))
    assert sorted("K-1" in each.read_text() for each in tmp_path.glob("*.csv")) == [False, True]
