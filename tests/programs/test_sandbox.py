"""The sandbox's clock, its worker, and the values that leave it."""

import asyncio
import json
import os
import signal
import time
from datetime import datetime
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

import psutil
import pytest
from aiohttp import web

from surefoot.programs.functions import SIGNATURES
from surefoot.programs.prelude import prelude
from surefoot.programs.sandbox import Finished, Sandbox
from surefoot.rows import read_rows
from tests.support.command import OFFLINE_FLAG, PIPE, SUREFOOT

DOUBLED = "a = [0]\nfor i in range(30): a = [a, a]\n"
PHONES = ["+47 555 0142", "@ada", "=1+1", "'=1+1", "'t Hooft", "-5", "'-5", "a;-b", "x\n'+y"]


@pytest.fixture
async def sandbox():
    made = Sandbox(prelude(SIGNATURES))
    yield made
    await made.close()


@pytest.fixture
def system_zone():
    with pytest.MonkeyPatch.context() as patch:
        yield lambda name: (patch.setenv("TZ", name), time.tzset())
    time.tzset()


@pytest.mark.parametrize(("zone", "hours"), [("Europe/Oslo", [1, 2]), ("XXX-14", [14, 14])])
async def test_its_zone_is_the_computers(sandbox, system_zone, zone, hours):
    system_zone(zone)
    code = "[datetime.datetime(2024, month, 1).astimezone().utcoffset().seconds // 3600 for month in (1, 7)]"
    assert await sandbox.start(code, print) == Finished(hours)


async def test_its_zone_is_the_browsers_if_that_is_set():
    sandbox, zone = Sandbox(prelude(SIGNATURES), "Pacific/Kiritimati"), ZoneInfo("Pacific/Kiritimati")
    before = datetime.now(zone)
    stop = await sandbox.start("datetime.datetime.now()", print)
    await sandbox.close()
    assert before <= stop.value.replace(tzinfo=zone) <= datetime.now(zone)


async def test_a_long_sleep_is_not_cut_short(sandbox):
    assert (await sandbox.start("time.sleep(14)", print)).args == (14,)


async def test_outputs_are_data_of_a_bounded_size(sandbox):
    await sandbox.start("outputs['a'] = {1: 2}.values()", print, {"outputs": {}})
    assert await sandbox.start("outputs", print) == Finished({"a": [2]})
    assert "outputs is too large" in (await sandbox.start(DOUBLED + "outputs['a'] = a", print)).message


@pytest.mark.parametrize("last", ["a", "save('a.json', a)", "click('x', row={'k': a})", "['x' * 10**6] * 1000"])
async def test_a_value_that_is_huge_when_written_out_stays_in_the_sandbox(program, last):
    reply = await program(DOUBLED + last)
    assert reply.is_error and "too large" in reply


async def test_a_large_table_leaves_it(program):
    assert "Saved 20,000 rows" in await program("save('large.csv', [{c: 'x' * 20 for c in 'abcdef'}] * 20000)")


async def test_save_writes_data_or_refuses(program):
    code = "from dataclasses import dataclass\n@dataclass\nclass P:\n    name: str\n    tags: list\nd = {'a': P('Ada', {1: 2}.keys())}\n"
    for given in ("d.values()", "(p for p in d.values())", "map(d.get, d)", "rows=[d['a']]"):
        saved = (await program(f"{code}save('p.json', {given})")).value.value
        assert json.loads(Path(saved).read_text()) == [{"name": "Ada", "tags": [1]}], given
    reply = await program("save('p.csv', [{'id': re.search('a', 'a')}])")
    assert reply.is_error and "cannot write a value of type Match" in reply


async def test_a_saved_csv_gives_back_its_values(program, site):
    saved = Path((await program(f"save('p.csv', [{{'=n': 1, 'phone': p}} for p in {PHONES!r}])")).value.value)
    assert [row.cells for row in read_rows(saved, ["phone"])] == [{"=n": "1", "phone": phone} for phone in PHONES]
    site.route("/p.csv", lambda _: web.Response(body=saved.read_bytes(), content_type="text/csv"))
    page = site.page("<a href=/p.csv download=back.csv>Get</a>")
    assert (await program(f"open({page!r})\n[row['phone'] for row in rows(click('Get'))]")).value.value == PHONES


async def test_a_worker_that_died_while_idle_is_replaced_and_named(program, caller):
    await caller.workspace.programs.close()
    earlier = set(psutil.Process().children())
    assert "sandbox" not in await program("kept = 1\nprint(kept)")
    (worker,) = [each for each in set(psutil.Process().children()) - earlier if each.name().startswith("monty")]
    worker.kill()
    reply = await program("print(kept)")
    assert "There is no kept" in reply and "variables of earlier programs are lost" in reply
    assert await program("print(6 * 7)") == "42"


async def test_ctrl_c_in_a_terminal_lets_the_row_under_way_end(site, tmp_path):
    asked, let_go = asyncio.Event(), asyncio.Event()

    async def held(_):
        asked.set()
        await let_go.wait()
        return web.Response(
            text="<button onclick=\"fetch('/hit', {method: 'POST', body: 'sent'})\">Send</button>",
            content_type="text/html",
        )

    site.route("/held", held)
    (tmp_path / "job.py").write_text(f"open({site.url('/held')!r})\nclick('Send')\noutputs['n'] = vars['name']\n")
    (tmp_path / "rows.csv").write_text("name\nAda\nBo\n")
    command = *SUREFOOT, "replay", "job.py", "--rows", "rows.csv", OFFLINE_FLAG
    # A shell's background job starts with SIGINT ignored, and would hand that on.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = await asyncio.create_subprocess_exec(
        *command, cwd=tmp_path, stdout=PIPE, stderr=PIPE, process_group=0, preexec_fn=heed
    )
    try:
        await asked.wait()
        os.killpg(process.pid, signal.SIGINT)
        assert b"Stopping" in await process.stderr.readline()
    finally:
        let_go.set()
        out, _ = await process.communicate()
    assert (process.returncode, site.hits) == (130, ["sent"])
    assert b"2 rows: 1 done, 1 pending." in out
