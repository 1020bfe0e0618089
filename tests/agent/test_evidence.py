"""What it takes to succeed."""

import pytest

from tests.support.model_server import TEXT_MODELS, call, decide, malformed, pass_trial, rate_limit
from tests.support.planner import CLICK, FILL, GIVE_UP, ORDER, act, succeed, text, verify

GIFT = {"op": "check", "target": "Gift wrap"}
PRICE = {"type": "object", "properties": {"price": {"type": "number"}}, "required": ["price"]}


@pytest.mark.parametrize("provider", TEXT_MODELS)
async def test_every_provider_is_refused_a_bare_claim_and_succeeds_by_ordering(agent, server, shop, provider):
    # Codex takes a process for each reply. Its faults are tested with the other providers', without a browser.
    faults = [] if provider == "codex" else [rate_limit(), malformed("browser_act")]
    result = await agent([*faults, succeed(), ORDER, succeed()], model=provider).run()
    assert "<untrusted>" in server.requests[0].last and "Sencha costs $12.50" in server.requests[0].last
    assert "Success must cite a check" in server.requests[-2].last
    assert (result.status, [each.check.value for each in result.evidence]) == ("succeeded", ["Thank you"])
    assert [order["email"] for order in shop.orders] == ["ada@example.com"]
    assert [(write.method, write.status) for write in result.writes] == [("POST", 200)]


LIES = {
    "a made-up id": [lambda _: call("finish", status="succeeded", message="Yes", evidence=["c1"])],
    "true from the start": [verify(text("Tea shop")), succeed()],
    "true before the steps": [act(FILL, expect=[text("Tea shop")]), succeed()],
    "true before, and first named after": [act(FILL), verify(text("sencha  costs $12.50")), succeed()],
    "a button's label": [act(FILL), verify(text("Place order")), succeed()],
    "never there": [act(FILL), verify({"kind": "no_text", "value": "Error"}), succeed()],
    "not to be known": [act(FILL), verify({"kind": "count", "target": "css=form", "value": "1"}), succeed()],
    "older than the last write": [act(FILL, expect=[{"kind": "value", **FILL} | {"op": None}]), act(GIFT), succeed()],
    "judged": [
        act(FILL),
        verify({"kind": "claim", "value": "It is ordered"}),
        decide(claim1=1),
        pass_trial(),
        succeed(),
    ],
}


@pytest.mark.parametrize("lie", LIES)
async def test_a_check_that_proves_nothing_is_refused(agent, server, lie):
    result = await agent([*LIES[lie], GIVE_UP]).run()
    assert (result.status, result.code) == ("failed", "gave_up")
    assert "Refused: " in server.requests[-1].last
    assert lie == "a made-up id" or "passed:" in server.requests[-1].text


async def test_leaving_and_coming_back_proves_nothing(agent, site):
    away = site.page("<a href=/shop>Back</a>")
    back = act({"op": "click", "target": "Back"}, expect=[text("Tea shop")])
    result = await agent([call("browser_navigate", url=away), back, succeed(), GIVE_UP]).run()
    assert result.code == "gave_up"


@pytest.mark.parametrize(
    "steps, check",
    [
        ([FILL, CLICK], text("Order 11")),
        ([FILL, CLICK], {"kind": "no_text", "value": "Sencha costs"}),
        ([FILL, CLICK], {"kind": "url", "value": "/order"}),
        ([GIFT], {"kind": "checked", "target": "Gift wrap"}),
        ([FILL], {"kind": "value", "target": "Email", "value": "ada@example.com"}),
    ],
)
async def test_a_check_first_named_after_the_write_counts_if_it_is_new(agent, steps, check):
    assert (await agent([act(*steps), act({"op": "scroll"}), verify(check), succeed()]).run()).ok


async def test_thanks_over_a_rejected_write_are_no_success(agent, server, shop):
    shop.status = 500
    assert not (await agent([ORDER, succeed(), GIVE_UP]).run()).ok
    assert "The site rejected POST /order 500" in server.requests[-1].last


async def test_words_alone_end_as_failed(agent):
    result = await agent(lambda _: "I placed the order.").run()
    assert (result.status, result.code, result.steps) == ("failed", "unproven", 3)


async def test_a_question_needs_no_change_but_an_answer_that_fits_and_stands_on_the_page(agent, server):
    answers = [succeed(output=output) for output in ({"price": "low"}, {"price": 12}, '{"price": 12.5}')]
    result = await agent([verify(text("$12.50")), *answers], output_schema=PRICE).run()
    assert "does not fit its schema" in server.requests[2].last and "does not state 12" in server.requests[3].last
    assert (result.status, result.output) == ("succeeded", {"price": 12.5})


async def test_partial_results_are_checked_and_survive_a_failure(agent, shop):
    published = [call("publish", data={"tea": "Sencha", "price": price}) for price in (9, 12.5)]
    result = await agent([*published, GIVE_UP]).run()
    assert [(each.data, each.url) for each in result.partial] == [({"tea": "Sencha", "price": 12.5}, shop.url)]


@pytest.mark.parametrize(("proof", "ok"), [("expect('text', 'Thank you')", True), ("print('Thank you')", False)])
async def test_a_program_proves_its_work_as_steps_do(agent, shop, proof, ok):
    code = f"expect('text', 'Tea shop'); fill('Email', 'ada@example.com'); click('Place order'); {proof}"
    result = await agent([call("browser_program", code=code), succeed(), GIVE_UP]).run()
    assert (result.ok, len(shop.orders)) == (ok, 1)
