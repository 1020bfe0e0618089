"""A job that is sent again writes nothing twice, and what it wrote is always told."""

import asyncio
import json

import pytest

from surefoot.programs.functions import Functions
from tests.support.waiting import until

FORM = "<label>Name <input id=n></label><button onclick=hit(n.value)>Save</button>"
THREE = "for n in 'abc':\n    fill('Name', n)\n    click('Save')\n    wait(ms=150)"


@pytest.fixture(params=["code", "recipe", "saved program", "called program"])
async def send(request, program, caller, site, tmp_path_factory):
    """Sends the same job of three writes each time."""
    url, folder = site.page(FORM), caller.workspace.browser.files.resolve(".")
    folder.mkdir(parents=True, exist_ok=True)
    one = [{"op": "click", "target": "Save"}, {"op": "wait", "ms": 150}]
    steps = [step for n in "abc" for step in ({"op": "fill", "target": "Name", "text": n}, *one)]
    (folder / "abc.json").write_text(json.dumps({"version": 1, "steps": [{"op": "navigate", "url": url}, *steps]}))
    (folder / "abc.py").write_text(THREE)
    await caller.open(url)
    yield {
        "code": lambda: program(THREE),
        "recipe": lambda: caller.call("recipe", action="replay", path="abc.json"),
        "saved program": lambda: caller.call("recipe", action="replay", path="abc.py"),
        "called program": lambda: program("recipe('abc.py')"),
    }[request.param]
    for name in ("abc.json", "abc.py"):
        (folder / name).unlink()


def pause_always(caller, monkeypatch):
    caller.workspace.over_mcp = True
    monkeypatch.setitem(vars(caller.workspace.settings), "pause_after", 1e-9)


async def test_while_it_runs_it_gets_that_runs_reply_and_afterwards_it_runs_again(send, site):
    first = asyncio.create_task(send())
    await until(lambda: site.hits)
    again = await send()
    assert not again.is_error and "running already" in again and "running already" not in await first
    assert site.hits == [*"abc"]
    assert not (await send()).is_error and site.hits == [*"abcabc"]


async def test_after_a_pause_it_goes_on(send, caller, site, monkeypatch):
    pause_always(caller, monkeypatch)
    replies = [await send()]
    while "Paused" in replies[-1]:
        replies.append(await send())
    assert len(replies) > 5 and not replies[-1].is_error and site.hits == [*"abc"]


async def test_after_a_cancel_it_is_refused_once_with_what_it_had_done(send, site):
    first = asyncio.create_task(send())
    await until(lambda: site.hits)
    first.cancel()
    again = await send()
    assert again.value.code == "would_repeat" and "POST /hit" in again and site.hits == ["a"]
    assert not (await send()).is_error and site.hits == [*"aabc"]


async def test_one_that_was_cancelled_before_any_input_just_runs(program, caller, site):
    code = f"open({site.page(FORM) + '?delay=300'!r}); click('Save')"
    first = asyncio.create_task(program(code))
    await until(lambda: site.received)
    first.cancel()
    assert not (await program(code)).is_error and len(site.hits) == 1


async def test_the_next_reply_of_any_tool_tells_what_a_cancelled_call_wrote(send, caller, site):
    first = asyncio.create_task(send())
    await until(lambda: site.hits)
    first.cancel()
    assert "POST /hit" in await caller.call("observe")


@pytest.mark.parametrize("code", ["wait(ms=[500])", "url()"])
async def test_a_wrong_argument_or_a_bug_keeps_the_writes(program, caller, site, monkeypatch, code):
    monkeypatch.setattr(Functions, "url", lambda _: {}["bug"])
    await caller.open(site.page(FORM))
    reply = await program(f"click('Save')\n{code}")
    assert reply.is_error and "POST /hit 200" in reply


async def test_each_tab_keeps_its_own_paused_program(program, caller, site, monkeypatch):
    await caller.open(site.page(FORM))
    one = caller.tab.handle
    await caller.open(site.page(FORM), new="tab")
    two = caller.tab.handle
    pause_always(caller, monkeypatch)
    for tab, letters in ((one, "abc"), (two, "xyz")):
        assert "Paused" in await program(THREE.replace("abc", letters), tab=tab)
    for tab in (one, two):
        while "Paused" in await program(tab=tab):
            pass
    assert site.hits == [*"abcxyz"]
    assert [await program("n", tab=tab) for tab in (one, two)] == ["c", "z"]


@pytest.mark.parametrize("between", ["pass", "look()"])
async def test_a_caught_refusal_sends_no_form_that_a_crash_emptied(program, caller, site, between):
    await caller.open(site.page(FORM + "<script>n.oninput = () => fetch('/typed')</script>"))
    tries = "".join(f"try: {each}\nexcept Exception: pass\n" for each in ("wait(ms=1500)", between, "click('Save')", "click('Save')"))  # fmt: skip
    running = asyncio.create_task(program(f"fill('Name', 'Ada')\nurl()\n{tries}"))
    await until(lambda: "line 3" in caller.workspace.programs.activity)
    caller.workspace.current.driver.channel.send("Page.crash")
    assert (await running).value.problem.code == "typing_lost" and site.hits == []
