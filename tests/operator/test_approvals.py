"""--confirm-writes: a write stays in the browser until a person allows it."""

import asyncio
import json

import pytest
from aiohttp import web

import surefoot
from surefoot.engine.features.approvals import Approvals, Proposal
from surefoot.engine.values.builders import click, fill
from tests.support.caller import Caller, own_caller
from tests.support.waiting import until

WATCH = "http://127.0.0.1:1/watch"
PAGE = """<form method=post action=/pay/1><input name=sum aria-label=Sum><input type=hidden name=csrf_token value=9f2a>
<button>Pay</button></form><p id=said></p>
<button onclick="fetch('/pay', {method: 'POST', body: JSON.stringify({to: {name: 'Zoë'}, password: 'hush'})})
  .then(() => said.textContent = 'Paid', () => said.textContent = 'Not paid')">Send</button>
<button onclick="const f = new FormData(); f.set('to', 'Zoë'); navigator.sendBeacon('/PAY', f)">Beacon</button>
<button onclick="hit('other'); fetch('/pay')">Other</button>"""
LIST = """<script>const send = (path, body) => fetch('/pay/' + path, {method: 'POST', body: JSON.stringify(body)})
  .then(() => said.textContent = 'Sent ' + path)</script><p id=said></p><table><tr><th>Name<th>Sum<th>""" + "".join(
    f"""<tr><td>{name}<td>{n}0<td><button onclick="send({n}, {{paid: true}})">Pay</button>
    <button onclick="send({n}, {{paid: false}})">Refund</button>"""
    for n, name in enumerate(["Ada", "Bob", "Cy", "Di"], 1)
)
PAY_ALL = 'for row in rows():\n    click("Pay", row=row)\n'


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
    await caller.workspace.current.close()
    await caller.approvals.decided(None)


def answer(caller, choice):
    (write,) = caller.approvals.waiting
    caller.approvals.decide(write.number, choice)
    return write


async def answering(caller, *choices):
    """Decide each write as it comes."""
    writes = []
    for choice in choices:
        await until(lambda: [each for each in caller.approvals.waiting if each not in writes])
        writes.append(answer(caller, choice))
    return writes


def posted(site):
    return [each.path for each in site.writes]


@pytest.mark.every_transport
async def test_a_form_waits_and_is_sent_once_when_it_is_allowed(caller, site):
    reply = await caller.act(fill("Sum", "12"), click("Pay"), click("Other"))
    assert reply.states == ["done", "done", "refused"] and WATCH in reply and site.writes == []
    look = asyncio.create_task(caller.call("observe"))
    assert answer(caller, "allow").fields == (("sum", "12"), ("csrf_token", "[masked]"))
    assert "A person allowed POST /pay/1, and it was answered 200" in await look
    assert [each.body for each in site.writes] == [b"sum=12&csrf_token=9f2a"]


async def test_no_and_no_answer_and_no_page_all_mean_no(caller, site, monkeypatch):
    assert "Pending: a person's approval" in await caller.act(click("Send"))
    action = asyncio.create_task(caller.act(click("Send")))
    await asyncio.sleep(0)
    assert answer(caller, "deny").fields == (("to.name", "Zoë"), ("password", "[masked]"))
    assert "Nothing else was done" in await action
    seen = await caller.call("observe")
    assert "a person refused it" in seen and "Not paid" in seen

    monkeypatch.setitem(vars(caller.workspace.settings), "confirm_timeout", 0.3)
    assert "nobody allowed it" in await caller.act(click("Beacon")) + await caller.call("observe")
    caller.approvals.address = None
    assert "only `surefoot mcp`, shell sessions and `replay` can ask" in await caller.act(click("Send"))
    await caller.do(click("Other"))
    assert [each.path for each in site.writes] == ["/hit"] and "/pay" in [each.path for each in site.received]


async def test_a_program_pauses_to_say_where_and_then_waits_within_its_call(caller, site):
    caller.workspace.over_mcp = True
    await caller.open(site.page(LIST))
    reply = await caller.call("program", code=PAY_ALL)
    assert reply.startswith("Paused at line 2") and WATCH in reply
    with caller.approvals.watchers.watching():
        going = asyncio.create_task(caller.call("program"))
        await until(lambda: caller.approvals.waiting[0].awaited)
        writes = await answering(caller, "allow", "skip", "allow", "allow")
        reply = await going
    assert not reply.is_error and "POST /pay/2 was not sent: a person skipped it" in reply
    assert "approval" not in reply and "held" not in reply and WATCH not in reply
    assert posted(site) == ["/pay/1", "/pay/3", "/pay/4"]
    assert (writes[1].subject.step, writes[1].subject.record[:8]) == ('click "Pay"', "Bob · 20")


async def test_a_no_stops_a_program_whatever_it_catches_and_waiting_is_not_its_time(caller, site, monkeypatch):
    monkeypatch.setitem(vars(caller.workspace.settings), "program_timeout", 2)
    await caller.open(site.page(LIST))
    code = 'for row in rows():\n    try: click("Pay", row=row)\n    except RuntimeError: pass'
    going = asyncio.create_task(caller.call("program", code=code))
    await until(lambda: caller.approvals.waiting and caller.approvals.waiting[0].job.waited > 2)
    await answering(caller, "allow", "deny")
    assert "Line 2 was stopped" in await going and "a person refused it" in await going
    assert posted(site) == ["/pay/1"]


async def test_a_job_whose_last_step_is_held_does_not_end_before_the_decision(caller, site, monkeypatch):
    caller.workspace.over_mcp = True
    monkeypatch.setitem(vars(caller.workspace.settings), "pause_after", 0.5)
    site.route("/pay/1", lambda _: web.Response(status=422))
    with caller.approvals.watchers.watching():
        for arguments in ({"code": 'click("Pay")'}, {}):
            reply = await caller.call("program", **arguments)
            assert reply.startswith("Paused") and WATCH in reply
    assert "1 waiting" in await caller.call("inspect")
    answer(caller, "allow")
    reply = await caller.call("program")
    assert reply.is_error and "The site refused POST /pay/1 (422)" in reply and WATCH not in reply


async def test_a_job_waits_for_a_write_that_a_timer_sends_after_its_last_step(caller, site):
    later = "clearTimeout(window.t); t = setTimeout(() => fetch('/pay', {method: 'POST'}), 2000)"
    await caller.open(site.page(f'<input aria-label=Note oninput="{later}">'))
    going = asyncio.create_task(caller.call("program", code=f'fill("Note", "x"); open("{site.page("Next")}")'))
    await until(lambda: going.done() or (caller.approvals.waiting and caller.approvals.waiting[0].awaited))
    answer(caller, "allow")
    assert not (await going).is_error and posted(site) == ["/pay"]


async def test_a_recipe_pauses_and_goes_on_from_the_page_that_the_allowed_form_led_to(caller, site):
    caller.workspace.over_mcp = True
    site.route("/pay/1", lambda _: web.Response(text="Receipt", content_type="text/html"))
    steps = [
        {"op": "navigate", "url": site.page(PAGE)},
        {"op": "click", "target": "Pay"},
        {"op": "expect", "kind": "text", "value": "Receipt"},
    ]
    caller.workspace.browser.files.writable("pay.json").write_text(json.dumps({"version": 1, "steps": steps}))
    reply = await caller.call("recipe", action="replay", path="pay.json")
    assert "Paused" in reply and WATCH in reply
    assert not caller.approvals.can_skip(answer(caller, "allow"))
    await until(lambda: caller.tab.url.endswith("/pay/1"))
    assert not (await caller.call("recipe", action="resume")).is_error
    assert posted(site) == ["/pay/1"]


async def test_the_rest_like_this_is_only_that_step_and_only_in_that_program(caller, site):
    await caller.open(site.page(LIST))
    going = asyncio.create_task(caller.call("program", code=PAY_ALL + 'click("Refund", row="Cy")'))
    _, other = await answering(caller, "allow_rest", "skip")
    assert not (await going).is_error and other.subject.step == 'click "Refund"'
    assert posted(site) == ["/pay/1", "/pay/2", "/pay/3", "/pay/4"]
    going = asyncio.create_task(caller.call("program", code=PAY_ALL))
    await answering(caller, "deny")
    assert (await going).is_error and len(site.writes) == 4


async def test_outside_a_program_the_rest_go_until_the_person_wants_to_be_asked_again(caller, site):
    view = await caller.open(site.page(LIST))
    await caller.act(click([each.ref for each in view.value.controls if each.name == "Pay"][1]))
    (first,) = await answering(caller, "allow_rest")
    await caller.call("observe")
    assert first.subject.record == "Bob · 20"
    reply = await caller.do(click("Pay", row="Cy"))
    assert "Sent 3" in reply and "approval" not in reply
    caller.approvals.withdraw(first.number)
    assert WATCH in await caller.act(click("Pay", row="Di"))
    assert posted(site) == ["/pay/2", "/pay/3"]


async def test_a_form_is_named_by_its_page_and_by_the_row_that_led_to_it(caller, site):
    form = site.page("<script>document.title = 'Edit a customer'</script>" + PAGE)
    rows = "".join(f"<tr><td>{name}<td><a href={form}>Edit</a>" for name in ("Ada", "Bob"))
    await caller.open(site.page(f"<table><tr><th>Name<th>{rows}</table>"))
    going = asyncio.create_task(caller.call("program", code='click("Edit", row="Bob"); click("Pay"); click("Send")'))
    form, later = await answering(caller, "skip", "skip")
    assert not (await going).is_error and site.writes == []
    assert (form.subject.record, form.subject.after) == ("Edit a customer", 'click "Edit" in "Bob"')
    assert (later.subject.step, later.subject.after) == ('click "Send"', "")


@pytest.mark.parametrize("death", ["close", "crash"])
async def test_a_write_whose_tab_has_died_waits_no_more(caller, site, death):
    await caller.act(click("Send"))
    if death == "close":
        await caller.workspace.current.close()
    else:
        caller.workspace.current.driver.channel.send("Page.crash")
    await until(lambda: not caller.approvals.waiting)
    assert caller.approvals.decisions.latest[-1].verdict == "dropped" and site.writes == []


async def test_a_plan_that_nobody_allows_gives_none(caller, monkeypatch):
    approvals, plan = caller.approvals, [Proposal(7, "Ada", (), ("POST /pay",))]
    for allowed, outcome in ([7, 8], {7}), ([], None):
        with approvals.announcing((told := []).append):
            review = asyncio.create_task(approvals.review("Pay", plan))
            (held,) = await until(lambda: approvals.plans)
        assert told == [f'The plan "Pay" waits for a person. Decide at {WATCH}']
        assert WATCH in await caller.call("observe")
        approvals.decide_plan(held.number, allowed)
        assert await review == outcome
    review = asyncio.create_task(approvals.review("Pay", plan))
    await until(lambda: approvals.plans)
    review.cancel()
    await asyncio.wait([review])
    assert approvals.plans == []
    monkeypatch.setitem(vars(caller.workspace.settings), "confirm_timeout", 0.1)
    assert await approvals.review("Pay", plan) is None
    approvals.address = None
    assert await approvals.review("Pay", plan) is None
    verdicts = [each.verdict for each in approvals.decisions.latest][-5:]
    assert verdicts == ["allowed", "denied", "dropped", "unanswered", "unanswered"]


@pytest.mark.every_transport
async def test_a_mock_that_only_delays_lets_nothing_past(caller, site):
    assert not (await caller.call("develop", action="mock", url="/pay", ms=10)).is_error
    await caller.act(click("Send"))
    answer(caller, "deny")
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
