"""--confirm-writes: a write stays in the browser until a person allows it."""

import asyncio

import pytest

import surefoot
from surefoot.engine.features.approvals import Approvals
from surefoot.engine.values.builders import click, fill
from tests.support.caller import Caller, own_caller

WATCH = "http://127.0.0.1:1/watch"
PAGE = """<form method=post action=/pay/1><input name=sum aria-label=Sum><input type=hidden name=csrf_token value=9f2a>
<button>Pay</button></form><p id=said></p>
<button onclick="fetch('/pay', {method: 'POST', body: JSON.stringify({to: {name: 'Zoë'}, password: 'hush'})})
  .then(() => said.textContent = 'Paid', () => said.textContent = 'Not paid')">Send</button>
<button onclick="const f = new FormData(); f.set('to', 'Zoë'); navigator.sendBeacon('/PAY', f)">Beacon</button>
<button onclick="hit('other'); fetch('/pay')">Other</button>"""


@pytest.fixture(scope="module")
async def guarded(browsers):
    launched = {}

    async def over(transport):
        if transport not in launched:
            settings = await browsers.reaching(transport)
            launched[transport] = await surefoot.launch(
                **settings, confirm_writes="/pay", settle_timeout=1
            ).__aenter__()
        return launched[transport]

    yield over
    for browser in launched.values():
        await browser.close()


@pytest.fixture
async def caller(guarded, transport, site):
    caller = Caller(await guarded(transport))
    caller.approvals = caller.workspace.browser.feature(Approvals)
    caller.approvals.address = WATCH
    await caller.open(site.page(PAGE))
    yield caller
    await caller.workspace.programs.close()
    await caller.tab.close()


def answer(caller, allow):
    (write,) = caller.approvals.waiting
    caller.approvals.decide(write.number, allow)
    return write


@pytest.mark.every_transport
async def test_a_form_waits_and_is_sent_once_when_it_is_allowed(caller, site):
    reply = await caller.act(fill("Sum", "12"), click("Pay"), click("Other"))
    assert reply.states == ["done", "done", "refused"] and WATCH in reply and site.writes == []
    look = asyncio.create_task(caller.call("observe"))
    assert answer(caller, True).fields == (("sum", "12"), ("csrf_token", "[masked]"))
    assert "A person allowed POST /pay/1, and it was answered 200" in await look
    assert [each.body for each in site.writes] == [b"sum=12&csrf_token=9f2a"]


async def test_no_and_no_answer_and_no_page_all_mean_no(caller, site, monkeypatch):
    assert "Pending: a person's approval" in await caller.act(click("Send"))
    action = asyncio.create_task(caller.act(click("Send")))
    await asyncio.sleep(0)
    assert answer(caller, False).fields == (("to.name", "Zoë"), ("password", "[masked]"))
    assert "Nothing else was done" in await action
    seen = await caller.call("observe")
    assert "a person refused it" in seen and "Not paid" in seen

    monkeypatch.setitem(vars(caller.workspace.settings), "confirm_timeout", 0.3)
    assert "nobody allowed it" in await caller.act(click("Beacon")) + await caller.call("observe")
    caller.approvals.address = None
    assert "only `surefoot mcp` and shell sessions can ask" in await caller.act(click("Send"))
    await caller.do(click("Other"))
    assert [each.path for each in site.writes] == ["/hit"] and "/pay" in [each.path for each in site.received]


async def test_a_program_pauses_for_the_person_and_stops_at_a_no(caller, site):
    caller.workspace.over_mcp = True
    reply = await caller.call("program", code='click("Send")\nclick("Send")\nclick("Other")')
    assert reply.startswith("Paused at line 2") and WATCH in reply
    answer(caller, True)
    await caller.call("observe")
    assert (await caller.call("program")).startswith("Paused at line 3")
    answer(caller, False)
    await caller.call("observe")
    assert "was not approved" in await caller.call("program")
    assert [each.path for each in site.writes] == ["/pay"]


@pytest.mark.every_transport
async def test_a_mock_that_only_delays_lets_nothing_past(caller, site):
    assert not (await caller.call("develop", action="mock", url="/pay", ms=10)).is_error
    await caller.act(click("Send"))
    answer(caller, False)
    await caller.call("observe")
    assert site.writes == []


@pytest.mark.parametrize(
    ("pattern", "html", "held"),
    [
        ("DELETE", "<form method=post action=/it><input type=hidden name=_method value=delete><button>Go</button></form>", True),
        ("DELETE", "<form method=post action=/it><button>Go</button></form>", False),
        ("*", "<a href='/it?csrf_token=9f2a77c1'>Go</a>", True),
        ("*", "<form action=/it><input name=title value=x><button>Go</button></form>", True),
        ("*", "<form action=/it><input name=q value=x><button>Go</button></form>", False),
        ("*", "<button onclick=\"fetch('/it/poll', {method: 'POST'})\">Go</button>", False),
    ],
)  # fmt: skip
async def test_all_that_is_a_write_is_held_and_a_step_that_nobody_allowed_has_failed(site, pattern, html, held):
    async with own_caller(confirm_writes=pattern, background="/it/poll") as caller:
        await caller.open(site.page(html))
        assert (await caller.act(click("Go"))).states == ["failed" if held else "done"]
    assert any(each.path.startswith("/it") for each in site.received) != held
