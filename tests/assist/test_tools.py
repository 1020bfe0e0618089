"""browser_ask, browser_goal and claims, with a real browser and scripted models."""

import json

import pytest

from surefoot.recipes import Recipe, replay
from surefoot.sdk.objects import engine_browser
from surefoot.settings import Settings
from surefoot.tools import catalogue
from surefoot.tools.workspace import Workspace
from tests.support.model_server import ModelServer, answer, decide, http_error
from tests.support.order_site import Shop
from tests.support.site import ref

DONE = decide(done=0.9)


@pytest.fixture
async def server(caller):
    """The caller gets a reader, and Jev as its decider."""
    async with ModelServer() as server:
        models = server.settings(reader_model="compatible", decider_model="typesafe")
        names = ("reader_model", "decider_model", "endpoint")
        settings = caller.workspace.browser.settings.model_copy(update={name: getattr(models, name) for name in names})
        caller.workspace = Workspace(engine_browser(caller.browser), settings)
        yield server


def pick(operation, name, confidence=0.9):
    question = "click" if operation == "click" else "field"
    return lambda request: decide(operation=operation, **{question: (ref(request.state["page"], name), confidence)})


def found(value, quote):
    return answer({"found": True, "quotes": [{"path": "", "quote": quote}], "answer": value})


@pytest.mark.parametrize(
    "models, names",
    [({}, []), ({"reader_model": "a:b"}, ["browser_ask"]), ({"model": "a:b"}, ["browser_ask", "browser_goal"])],
)
def test_the_tools_and_their_advice_come_with_a_model(models, names):
    settings = Settings(**models)
    listed = [tool.name for tool in catalogue.offered(settings)]
    for name in ("browser_ask", "browser_goal"):
        assert (name in listed) == (name in catalogue.instructions(catalogue.listed(settings))) == (name in names)


async def test_a_long_page_is_answered_in_a_short_reply_and_an_invention_is_caught(caller, server, site):
    filler = "".join(f"<p>Paragraph {n} is about the weather, and says little else of note.</p>" for n in range(900))
    await caller.open(site.page(f"{filler}<p>The warranty lasts 36 months.</p>"))
    server.play([found({"months": 36}, "warranty lasts 36 months")])
    schema = json.dumps({"type": "object", "properties": {"months": {"type": "integer"}}})
    reply = await caller.call("ask", question="How long is the warranty?", schema=schema)
    assert reply.startswith('{"months": 36}\nQuotes, checked against the page: "warranty lasts 36 months"')
    assert len(reply) < 300 and len(server.requests[0].text) < 26_000 and "lasts 36" in server.requests[0].text

    server.play([found("48 months", "warranty lasts 36 months")] * 2)
    assert (await caller.call("ask", question="How long is the warranty?")).value.code == "model_bad_output"
    server.play([answer({"found": False, "quotes": [], "answer": None})])
    reply = await caller.call("ask", question="Who is the mayor?")
    assert reply.startswith("Not on this page.") and not reply.is_error


async def test_a_claim_is_judged_beside_exact_checks_and_says_so(caller, server, site):
    await caller.open(site.page("<h1>Paid</h1><input aria-label=Note value=urgent>"))
    server.play([decide(claim1=0.9, claim3=0.6, claim2=0.6)])
    reply = await caller.call("verify", checks=[{"claim": "It is paid"}, {"text": "Paid"}, {"claim": "It shipped"}])
    assert [check.passed for check in reply.value.checks] == [True, True, False]
    assert reply.is_error and reply.count("Judged by a model") == 2 and "urgent" in server.requests[0].state["page"]


async def test_a_goal_uses_given_and_written_values_and_saves_a_recipe(caller, server, site):
    shop = Shop(site)
    await caller.open(shop.url)
    moves = [pick("fill", "Email"), decide(value="v1"), pick("fill", "Size"), decide(), pick("click", "Place order")]
    server.play({"jev-latest": [*moves, DONE], "scripted": [answer({"value": "Large"})]})
    reply = await caller.call("goal", goal="Order a large tea", values={"address": "ada@example.com"}, save_as="tea")
    assert reply.startswith("done") and "POST /order 200" in reply and "Thank you" in reply
    recipe = Recipe.load(caller.workspace.browser.settings.output_dir / "tea.json")
    assert (await replay(await caller.browser.open(), recipe)).ok
    assert [(order["email"], order["size"]) for order in shop.orders] == [("ada@example.com", "Large")] * 2


async def test_the_state_of_a_crowded_page_stays_small(caller, server, site):
    await caller.open(site.page("".join(f"<a href=/{n}>Product number {n}</a> " for n in range(2000))))
    server.play([decide(done=0.69)])
    reply = await caller.call("goal", goal="Find tea")
    assert reply.startswith("escalate") and not reply.is_error and 'link "Product number 0"' in reply
    assert len(json.dumps(server.requests[0].body)) < 6500 and "none" in server.requests[0].questions["click"]


COUNTER = "<button onclick='n.textContent++'>Go</button><p id=n>0"
GO = pick("click", "Go")


@pytest.mark.parametrize(
    "page, script, status, reason, writes",
    [
        (
            "<button onclick=\"hit('x'); n.textContent++\">Go</button><p id=n>0",
            [GO, GO],
            "escalate",
            "repeat a write",
            1,
        ),
        ("<button onclick=\"fetch('/x?status=500', {method: 'POST'})\">Go</button>", [GO], "escalate", "rejected", 1),
        ("<button onclick=\"fetch('/x?status=504', {method: 'POST'})\">Go</button>", [GO], "escalate", "may have", 1),
        ("<button onclick='n.hidden ^= 1'>Go</button><p id=n>Menu", [GO] * 5, "blocked", "circles", 0),
        ("<button>Go</button><button>Up</button>", [GO, pick("click", "Up"), GO], "blocked", "changed nothing", 0),
        (COUNTER, [GO] * 6, "max_steps", "5 steps", 0),
        (COUNTER, [pick("click", "Go", 0.2)], "escalate", "unsure", 0),
        (COUNTER, [GO, http_error(401)], "escalate", "key", 0),
        ("<input type=password aria-label=PIN>", [pick("fill", "PIN")], "escalate", "no value", 0),
    ],
)
async def test_a_goal_that_is_not_reached_says_why(caller, server, site, page, script, status, reason, writes):
    await caller.open(site.page(page))
    server.play(script)
    pursuit = (await caller.call("goal", goal="Go on", max_steps=5)).value
    assert (pursuit.status, reason in pursuit.reason, len(site.writes)) == (status, True, writes)


async def test_a_goal_answers_a_dialog_follows_a_popup_and_waits_for_the_page(caller, server, site):
    popup = site.page("<p id=n>Loading</p>")
    await caller.open(site.page(f"<button onclick=\"if (confirm('Sure?')) window.open('{popup}')\">Go</button>"))

    async def wait_while_it_loads(_):
        channel = caller.workspace.browser.tabs[-1].driver.channel
        await channel.send("Runtime.evaluate", expression="setTimeout(() => n.textContent = 'Ready', 200)")
        return decide(operation="wait")

    server.play([GO, decide(operation="accept"), wait_while_it_loads, DONE])
    assert (await caller.call("goal", goal="Open the report")).value.status == "done"
    assert "Ready" in server.requests[-1].state["page"] and caller.workspace.current.url == popup


async def test_a_goal_pauses_and_goes_on_without_repeating_a_write(caller, server, site):
    await caller.open(site.page("<button onclick='hit(1); n.textContent++'>Go</button><p id=n>0"))
    caller.workspace.over_mcp = True
    vars(caller.workspace.settings)["pause_after"] = 1e-9
    server.play([GO, GO])
    reply = await caller.call("goal", goal="Go on")
    assert reply.startswith("paused") and not reply.is_error
    assert "repeat a write" in await caller.call("goal", goal="Go on") and site.hits == ["1"]
