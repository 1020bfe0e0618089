"""Plans from the shell, over rows, through a kill, and before a person."""

import re

import pytest

from surefoot import PolicyError, recipes
from surefoot.programs import run_program
from tests.plans.test_plans import SET, logged, untick
from tests.support.caller import own_caller
from tests.support.command import OFFLINE_FLAG, started, surefoot
from tests.support.stock import Stock
from tests.support.stockroom import stockroom
from tests.support.waiting import until
from tests.support.watching import served_agent

ONE = "open(URL + '/' + vars['id']); fill('Price', vars['price']); fill('Note', 'x'); click('Save'); expect('text', 'Saved')"
UNDO = """if vars["fate"] != "refused":
    open(vars["page"]); fill(vars["field"], vars["old value"]); click("Save")"""


async def test_a_plan_over_rows_survives_a_kill_and_its_log_puts_the_old_values_back(site, tmp_path):
    stock = Stock(site, 6)
    (tmp_path / "job.py").write_text(ONE.replace("URL", repr(stock.forms)))
    (tmp_path / "undo.py").write_text(UNDO)
    (tmp_path / "new.csv").write_text("id,price\n" + "".join(f"{n},{n}5\n" for n in range(1, 7)))
    command = "replay", "job.py", "--rows", "new.csv", "--plan", "plan.json", OFFLINE_FLAG
    dry = await surefoot(*command, "--dry-run", "--workers", 2, cwd=tmp_path)
    assert (dry.code, site.writes) == (0, [])
    assert dry.out.startswith('Dry run: 6 records would change.\n  "1": "Price" "10" → "15"')
    assert "The plan has 3 more." in dry.out and '"4"' not in dry.out
    assert not list(tmp_path.glob("*results*"))
    untick(tmp_path / "plan.json", 2)
    stock.items[5]["price"] = "51"
    async with started(*command, cwd=tmp_path) as process:
        stock.on_write = lambda: len(stock.written) == 2 and process.kill()
        await process.wait()
    again = await surefoot(*command, cwd=tmp_path)
    assert stock.written == ["K-1", "K-3", "K-4", "K-6"]
    assert again.code == 1
    assert 'Sent, with no word that the site took it: "3"' in again.out
    assert 'Row 5 (line 6) failed: It has changed since the plan was made: "Price" was "50", and is "51".' in again.out
    assert [each["fate"] for each in logged(tmp_path / "new.job.changes.csv")[::2]] == [
        "accepted",
        "unanswered",
        *["accepted"] * 2,
    ]
    assert (await surefoot("replay", "undo.py", "--rows", "new.job.changes.csv", OFFLINE_FLAG, cwd=tmp_path)).code == 0
    assert stock.prices == ["10", "20", "30", "40", "51", "60"]
    assert {each["note"] for each in stock.items.values()} == {""}


async def test_a_dry_run_and_its_plan_get_past_a_login_that_ends_and_save_files_only_for_real(tmp_path):
    async with stockroom("bolts", "nuts", "pins") as room:
        code = f"open('{room.base}/items')\nfor row in rows():\n    open('/items/' + row['Item']); fill('Count', 7); click('Save')"
        (tmp_path / "job.py").write_text(code + "\nsave('done.json', [1])")
        flags = "--plan", "plan.json", "--sign-in", room.sign_in_job(tmp_path), "--output-dir", tmp_path, OFFLINE_FLAG
        room.ends_at = ["GET /items/nuts"]
        assert (
            "3 records would change"
            in (await surefoot("replay", "job.py", "--dry-run", *flags, "--confirm-writes", "*", cwd=tmp_path)).out
        )
        assert (room.written, list(tmp_path.glob("done*"))) == ([], [])
        assert room.tries
        room.ends_at = ["POST /items/nuts"]
        assert (await surefoot("replay", "job.py", *flags, cwd=tmp_path)).code == 0
    assert room.written == ["bolts=7", "nuts=7", "pins=7"]
    assert (tmp_path / "done.json").exists()


async def test_a_night_with_nothing_to_change_still_saves_and_calls_the_programs_beside_it(stock, tmp_path):
    (tmp_path / "jobs").mkdir()
    (tmp_path / "jobs/list.py").write_text(f"open({stock.forms!r}); outputs['all'] = rows(all=True)")
    (tmp_path / "other.py").write_text("print('ran')")
    (tmp_path / "jobs/job.py").write_text("save('all.json', recipe('list.py')['all'])\nrecipe(vars['also'])")
    command = "replay", "jobs/job.py", "--plan", "plan.json", "--output-dir", "out", OFFLINE_FLAG, "--var"
    outside = await surefoot(*command, "also=../other.py", "--dry-run", cwd=tmp_path)
    assert outside.code == 1 and "--allow-file" in outside.out
    assert "0 records would" in (await surefoot(*command, "also=list.py", "--dry-run", cwd=tmp_path)).out
    assert (await surefoot(*command, "also=list.py", cwd=tmp_path)).code == 0
    assert "K-1" in (tmp_path / "out/all.json").read_text()


async def test_a_dry_run_does_not_use_up_a_token_that_works_once(caller):
    async with stockroom("bolts") as room:
        room.rotates = True
        await caller.call(
            "program", code=f"open('{room.base}/login'); fill('Password', '{room.password}'); click('Sign in')"
        )
        look = f"open('{room.base}/items'); print(rows())"
        assert "bolts" in await caller.call("program", code=look, dry_run=True)
        assert "bolts" in await caller.call("program", code=look)


async def test_the_shell_takes_the_users_own_files_and_replay_keeps_a_log_unasked(stock, tmp_path):
    (tmp_path / "job.py").write_text(SET.replace("rows(all=True)", "rows()[:1]").replace("URL", repr(stock.forms)))
    shell = "program", "job.py", "--session", "plans", OFFLINE_FLAG
    try:
        assert (await surefoot(*shell, "--dry-run", "--plan", "p.json", cwd=tmp_path)).code == 0
        assert (await surefoot(*shell, "--plan", "p.json", "--changes", "c.jsonl", cwd=tmp_path)).code == 0
    finally:
        await surefoot("close", "--session", "plans")
    assert '"old value": "10"' in (tmp_path / "c.jsonl").read_text()
    stock.items[1]["price"] = "11"
    ran = await surefoot("replay", "job.py", "--output-dir", tmp_path, OFFLINE_FLAG, cwd=tmp_path)
    (log,) = tmp_path.glob("job.changes.*.csv")
    assert f"Changes: {log}" in ran.out
    assert [each["old value"] for each in logged(log)] == ["11"]


async def test_a_person_allows_a_plan_once_and_is_not_asked_for_its_writes(stock, tmp_path):
    async with served_agent(confirm_writes=["*"], output_dir=tmp_path) as agent:
        approvals, job = agent.served.approvals, {"code": SET.replace("URL", repr(stock.forms)), "plan": "p.json"}
        await agent.do("program", **job, dry_run=True)
        assert re.search(r"Nothing was run.*open http", await agent.call("program", **job))
        await until(lambda: approvals.plans)
        approvals.decide_plan(approvals.plans[0].number, [1, 3])
        assert "2 of 4 records written" in await agent.do("program", **job)
        assert "2 of 4 records written" in await agent.do("program", **job)
    assert stock.written == ["K-1", "K-3"]


async def test_the_sdk_has_dry_runs_and_runs_no_plan_that_nobody_can_allow(stock, tmp_path):
    plan, steps = (
        tmp_path / "p.json",
        [{"op": "navigate", "url": f"{stock.forms}/1"}, {"op": "click", "target": "Save"}],
    )
    async with own_caller(confirm_writes=["*"]) as caller:
        tab, recipe = await caller.browser.open(), recipes.Recipe.parse({"version": 1, "steps": steps})
        outcome = await run_program(tab, SET.replace("URL", repr(stock.app)), dry_run=True, plan=plan)
        assert (outcome.ok, outcome.report.plan.count) == (True, 4)
        run = await recipes.replay(tab, recipe, dry_run=True, plan=plan)
        assert (run.ok, run.report.plan.count, run.tab.closed) == (True, 1, False)
        with pytest.raises(PolicyError, match="No person has allowed"):
            await recipes.replay(tab, recipe, plan=plan)
    assert stock.written == []
