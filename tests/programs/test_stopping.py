"""A program's walls and limits, and that no way of stopping it repeats a write."""

import asyncio

import psutil
import pytest

from surefoot.engine.features.takeover import held_by_person
from surefoot.programs import run_program, sandbox
from tests.support.caller import own_caller
from tests.support.waiting import until

FORM = "<label>Name <input id=n></label><button onclick=hit(n.value)>Save</button>"
THREE = "for n in 'abc':\n    fill('Name', n)\n    click('Save')\n    print('sent', n)"
STUBBORN = "for n in range(50):\n    try:\n        {}\n    except BaseException:\n        print('went on')"


@pytest.fixture
def limit(caller, monkeypatch):
    return lambda name, value: monkeypatch.setitem(vars(caller.workspace.settings), name, value)


async def test_it_has_no_files_variables_or_network(program, site, granted, tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE", "hush")
    (other := tmp_path / "other.csv").write_text("word\nhush\n")
    (file := granted / "private.csv").write_text("hush")
    for code in (
        f"from pathlib import Path\nPath({str(file)!r}).read_text()",
        f"import os\nos.listdir({str(granted)!r})",
        f"read({str(file)!r})",
        f"eval('rows')({str(other)!r})",
        "open('file:///etc/passwd')",
        "open('javascript:alert(1)')",
        "import os\nos.environ['PRIVATE']",
        "import os\nos.getenv('PRIVATE')",
        "import socket",
        "__import__('subprocess')",
        "eval('_surefoot__take(1)')",
    ):
        reply = await program(code)
        assert reply.is_error and "hush" not in reply and "bug" not in reply, code


async def test_it_cannot_read_a_secret_or_pass_the_origin_policy(site, tmp_path):
    (secrets := tmp_path / "secrets.toml").write_text(f'[pin]\nvalue = "hush-4711"\norigins = ["{site.url("")}"]')
    html = "<label>PIN <input oninput=out.innerText=value></label><table><tr><th>A<th>B<tr><td>1<td id=out></table>"
    async with own_caller(secrets=secrets, allow_origin=[site.url("")]) as caller:
        code = f"""open({site.page(html)!r}); fill('PIN', secret='pin')
seen = str([read(), read(format='html'), rows(), tables(), controls()])
try: click('x', row='1')
except Exception as error: seen += str(error)
' '.join(seen)"""
        reply = await caller.call("program", code=code)
        assert "P I N" in reply and "4 7 1 1" not in reply.value.value
        assert (await caller.call("program", code=f"open({site.url('/away', 'localhost')!r})")).is_error
    assert "/away" not in [each.path for each in site.received]


@pytest.mark.parametrize(
    "code",
    [
        "while True: pass",
        "x = 'a' * 10**10",
        "while True: print('x' * 9999)",
        "while True: url()",
        "while True: wait(ms=0)",
    ],
)
async def test_it_does_not_outlive_a_limit_whatever_it_catches(program, limit, monkeypatch, code):
    monkeypatch.setattr(sandbox, "CPU_SECONDS", 0.3)
    limit("max_program_steps", 5)
    reply = await program(STUBBORN.format(code))
    assert reply.is_error and reply.value.problem.code == "limit" and "went on" not in reply
    assert await program("print(1)") == "1"


async def test_it_does_not_outlive_its_time(program, limit):
    limit("program_timeout", 0.2)
    assert (await program("import time\nwhile True: time.sleep(0.1)")).value.problem.code == "limit"


async def test_an_unknown_step_ends_it_whatever_it_catches(program, caller, site, limit):
    await caller.open(site.page("<button onclick=\"navigator.sendBeacon('/hit', 'pay'); for (;;);\">Pay</button>"))
    limit("call_timeout", 1.5)
    reply = await program(STUBBORN.format("click('Pay')"))
    assert reply.is_error and reply.startswith("Line 3 unknown") and "went on" not in reply
    assert (await program()).is_error and site.hits == ["pay"]


async def test_it_pauses_at_every_step_and_repeats_nothing(program, caller, site, limit):
    await caller.open(site.page(FORM))
    caller.workspace.over_mcp = True
    limit("pause_after", 1e-9)
    replies = [await program(THREE)]
    while replies[-1].startswith("Paused"):
        assert not replies[-1].is_error and not (await caller.call("observe")).is_error
        replies.append(await program())
    assert len(replies) == 6 and site.hits == ["a", "b", "c"]
    assert "\n".join(replies).count("POST /hit 200") == 3 == "\n".join(replies).count("sent ")
    assert "No program is paused" in await program()


async def test_a_paused_one_is_dropped_by_new_code_and_waits_for_its_page(program, caller, site, limit):
    await caller.open(site.page(FORM))
    caller.workspace.over_mcp = True
    limit("pause_after", 1e-9)
    await program(THREE)
    await caller.open(site.page(FORM))
    assert "Go back there first" in await program()
    assert await program("print(n)") == "Note: the program that was paused at line 3 is dropped.\na"
    assert site.hits == []


@pytest.mark.parametrize("sent", [1, 2])
async def test_a_cancelled_one_stops_and_is_not_run_again_unasked(program, caller, site, sent):
    await caller.open(site.page(FORM))
    running = asyncio.create_task(program(THREE.replace("print('sent', n)", "wait(ms=300)")))
    await until(lambda: len(site.hits) == sent)
    running.cancel()
    again = await program(THREE.replace("print('sent', n)", "wait(ms=300)"))
    assert again.is_error and "was cancelled at line" in again
    assert "No program is paused" in await program() and site.hits == ["a", "b"][:sent]


@pytest.mark.parametrize("victim", ["sandbox", "tab"])
async def test_a_crash_repeats_no_write(program, caller, site, victim):
    await caller.open(site.page(FORM))
    earlier = set(psutil.Process().children())
    running = asyncio.create_task(program(THREE.replace("print('sent', n)", "wait(ms=400)")))
    await until(lambda: site.hits)
    if victim == "tab":
        caller.workspace.current.driver.channel.send("Page.crash")
    else:
        (worker,) = [each for each in set(psutil.Process().children()) - earlier if each.name().startswith("monty")]
        worker.kill()
    assert (await running).is_error and site.hits == ["a"]
    assert await program("print(1)") == "1"


async def test_a_takeover_ends_it_and_other_calls_wait_for_it(program, caller, site):
    await caller.open(site.page(FORM))
    running = asyncio.create_task(program(THREE))
    await until(lambda: site.hits)
    await caller.do({"op": "fill", "target": "Name", "text": "z"})
    assert running.done() and site.hits == ["a", "b", "c"]
    running = asyncio.create_task(program(STUBBORN.format("click('Save')")))
    await until(lambda: len(site.hits) > 3)
    async with held_by_person(caller.workspace.current):
        assert (await running).value.problem.code == "person_in_control" and len(site.hits) < 50


async def test_without_the_sandbox_the_tool_says_why(program, monkeypatch):
    monkeypatch.setattr(sandbox, "is_installed", lambda: False)
    assert "pydantic-monty" in await program("print(1)")


@pytest.mark.parametrize("in_program", [False, True])
async def test_a_replay_pauses_and_repeats_nothing(program, caller, site, limit, in_program):
    await caller.open(site.page(FORM))
    await program(THREE)
    await caller.call("recipe", action="save", path="three")
    site.received.clear()
    caller.workspace.over_mcp = True
    limit("pause_after", 1e-9)
    replies = [
        await (program('recipe("three")') if in_program else caller.call("recipe", action="replay", path="three"))
    ]
    while replies[-1].startswith("Paused"):
        assert not replies[-1].is_error
        replies.append(await (program() if in_program else caller.call("recipe", action="resume")))
    assert len(replies) > 3 and not replies[-1].is_error and site.hits == ["a", "b", "c"]


async def test_closing_the_browser_ends_it_with_what_it_wrote(site):
    async with own_caller() as caller:
        tab = await caller.browser.open(site.page(FORM))
        going = asyncio.create_task(run_program(tab, STUBBORN.format("click('Save')")))
        await until(lambda: len(site.hits) > 1)
    outcome = await going
    assert outcome.problem.state in ("stopped", "unknown") and "closed the browser" in outcome.text
    assert len(outcome.requests) == len(site.hits)
