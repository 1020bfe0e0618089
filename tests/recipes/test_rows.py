"""`surefoot replay --rows` as a process, judged by what the server received."""

import json
import signal

import pytest
from aiohttp import web

from surefoot.cli.app import run_command
from tests.support.signups import Signups, ended

NAMES = [f"n{number:02}" for number in range(12)]


async def test_a_killed_run_resumes_and_writes_no_row_twice(site, tmp_path):
    signups = Signups(site, tmp_path, NAMES)
    signups.hold = lambda name: name >= "n03"
    async with signups.started("--workers", 4) as process:
        in_doubt = await signups.held_by(process, 4)
        process.kill()
    signups.let_go.set()

    code, printed = await signups.run("--workers", 4)
    assert (code, "--resume" in printed, len(signups.written)) == (2, True, 7)

    code, printed = await signups.run("--workers", 4, "--resume")
    assert code == 1
    assert "12 rows: 8 done, 4 uncertain.\nRow 4 (line 5) uncertain: " in printed
    assert signups.written == dict.fromkeys(NAMES, 1)
    assert signups.names("uncertain") == sorted(in_doubt)
    assert [row["greeting"] for row in signups.results if row["status"] == "done"] == signups.names("done")
    assert set(signups.carried) == {("", "")}


async def test_a_limit_runs_the_first_rows_of_a_long_file(site, tmp_path):
    signups = Signups(site, tmp_path, [f"n{number}" for number in range(10_000)])
    code, printed = await signups.run("--limit", 2, "--workers", 3)
    assert (code, signups.written) == (0, {"n0": 1, "n1": 1})
    assert "2 done, 9998 pending" in printed
    assert (signups.names("done"), signups.names("uncertain")) == (["n0", "n1"], [])


async def test_an_interrupted_run_ends_the_row_under_way(site, tmp_path):
    signups = Signups(site, tmp_path, NAMES)
    signups.hold = lambda name: True
    async with signups.started() as process:
        await signups.held_by(process, 1)
        process.send_signal(signal.SIGTERM)
        assert b"Stopping" in await process.stdout.readline()
        signups.let_go.set()
        code, printed = await ended(process)
    assert (code, signups.written) == (128 + signal.SIGTERM, {"n00": 1})
    assert "12 rows: 1 done, 11 pending." in printed


async def test_only_a_row_that_is_safe_to_repeat_has_failed(site, tmp_path):
    signups = Signups(site, tmp_path, ["taken", "broken", "=1+1"])
    cookie = {"name": "member", "value": "seeded", "domain": "127.0.0.1", "path": "/", "expires": -1}
    (tmp_path / "state.json").write_text(json.dumps({"cookies": [cookie], "origins": []}))
    code, printed = await signups.run("--storage-state", "state.json")
    assert code == 1
    assert [row["status"] for row in signups.results] == ["failed", "uncertain", "done"], printed
    assert "may have taken POST /join (200)" in signups.results[1]["error"]
    assert signups.results[2]["greeting"] == "'=1+1"
    assert signups.carried == [("seeded", "")] * 2


async def test_a_site_that_is_down_costs_no_row_and_a_profile_is_shared(site, tmp_path):
    signups = Signups(site, tmp_path, NAMES[:2])
    form = site.routes["/form"]
    site.route("/form", lambda _: web.Response(text="Down", status=503))
    code, printed = await signups.run()
    assert (code, signups.names("pending")) == (1, NAMES[:2])
    assert "first page did not open" in printed

    site.route("/form", form)
    code, printed = await signups.run("--resume", "--profile", "rows")
    assert (code, signups.carried) == (0, [("", ""), ("yes", "1")]), printed


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--rows other.csv", 'no column "name"'),
        ("--rows people.csv --results people.csv", "would overwrite"),
        ("--rows people.csv --workers 0", "--workers takes 1 to"),
        ("--rows people.csv --var name=Bo", "Every row would do the same"),
        ("--rows people.csv --var nmae=Bo", "no variable 'nmae'"),
        ("--rows people.csv --encoding klingon", "cannot be read as klingon"),
        ("--rows people.csv --resume", "does not exist"),
        ("--rows people.csv --compare", "not --compare"),
        ("--rows people.csv --ray local", "HOST:PORT or auto"),
        ("--workers 2", "need --rows"),
    ],
)
async def test_a_mistake_is_named_before_any_row_runs(site, tmp_path, monkeypatch, capsys, arguments, said):
    Signups(site, tmp_path, NAMES)
    (tmp_path / "other.csv").write_text("Nmae\nAda\n")
    monkeypatch.chdir(tmp_path)
    assert run_command(["replay", "join.json", *arguments.split()]) == 2
    assert said in capsys.readouterr().err
    assert not site.received
