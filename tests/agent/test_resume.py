"""No order is placed twice, as the shop's server counts them."""

import asyncio
import itertools
import json
import sys

import pytest

from surefoot import click, fill
from surefoot.agent import checkpoint
from surefoot.errors import InputError
from surefoot.recipes import Recipe, replay
from surefoot.sdk.objects import engine_browser
from tests.support.caller import OFFLINE
from tests.support.model_server import call, hang
from tests.support.planner import CLICK, FILL, GIVE_UP, ORDER, act, succeed, text, verify
from tests.support.site import ref


def forgetful(shop):
    """A planner that goes only by what it saw last, and so orders whenever it sees the form."""

    def step(request):
        seen = request.turns[-1].text
        if "Evidence c" in seen:
            return succeed()(request)
        if "could repeat" in seen:
            return call("browser_navigate", url=shop.site.url("/orders"))
        if "is placed" in seen:
            return verify(text("is placed"))
        return act(CLICK) if '= "ada@example.com"' in seen else act(FILL)

    return step


async def test_dying_at_any_checkpoint_never_orders_twice(agent, shop, browser, tmp_path, monkeypatch):
    """A death just short of a checkpoint leaves the file furthest behind the world. Each such pair is resumed."""
    path, write, deaths = tmp_path / "run.json", checkpoint.write_atomic, {}

    def note_what_a_death_would_leave(*arguments):
        if path.exists():
            saved = path.read_text()
            progress = json.dumps(json.loads(saved) | {"seconds": 0, "next_ref": 0})  # Those two always move.
            deaths[progress, len(shop.orders)] = saved, list(shop.orders)
        write(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "write_atomic", note_what_a_death_would_leave)
        assert (await agent(forgetful(shop)).run()).ok

    orders_in_doubt = []
    for number, (saved, orders) in enumerate(deaths.values()):
        for session in browser.sessions:
            await session.close()
        path.write_text(saved)
        shop.orders[:] = orders
        result = await agent(forgetful(shop)).run(resume=True)
        if result.code == "unknown_write":
            orders_in_doubt.append(len(orders))
            result = await agent(forgetful(shop)).run(resume=True, reconcile="done" if orders else "not-done")
        assert (number, result.status, len(shop.orders)) == (number, "succeeded", 1)
    assert len(deaths) > 7 and orders_in_doubt == [0, 1]


async def test_a_process_killed_in_mid_write_and_between_steps_orders_once(server, shop, tmp_path):
    path = str(tmp_path / "run.json")

    async def run(*options, killed_at=None):
        command = ["run", "Order tea", "--start-url", shop.url, "--json", f"--browser-arg={OFFLINE}", *options]
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "surefoot", *command, *server.options("codex"), stdout=asyncio.subprocess.PIPE
        )
        ending = asyncio.create_task(process.communicate())
        if killed_at:
            await asyncio.wait([ending, asyncio.create_task(killed_at.wait())], return_when=asyncio.FIRST_COMPLETED)
            process.kill()
        printed, _ = await ending
        return process.returncode, json.loads(printed or "{}")

    shop.hangs = True
    server.play([ORDER])
    await run("--checkpoint", path, killed_at=shop.ordering)
    shop.hangs = False
    code, result = await run("--resume", path)
    assert (code, result["status"], result["code"]) == (1, "needs_input", "unknown_write")

    server.play([ORDER, hang()])
    await run("--resume", path, "--reconcile", "done", killed_at=server.hanging)
    assert "could repeat" in server.requests[-1].last

    server.play([call("browser_navigate", url=shop.site.url("/orders")) + verify(text("Order 11")), succeed()])
    code, result = await run("--resume", path)
    assert (code, result["status"], len(shop.orders)) == (0, "succeeded", 1)


async def test_a_gateway_time_out_stops_the_run_and_drops_what_was_queued(agent, server, shop):
    shop.status = 504
    result = await agent([ORDER + call("browser_navigate", url=shop.url) + ORDER]).run()
    assert (result.status, result.code, len(shop.orders)) == ("needs_input", "unknown_write", 1)
    assert (await agent([]).run(resume=True)).code == "unknown_write"

    shop.status = 200
    assert (await agent([ORDER, succeed()]).run(resume=True, reconcile="not-done", note="Try again")).ok
    assert "did not take effect" in server.requests[0].last and "Try again" in server.requests[0].last
    assert server.requests[0].last.count("Not run") == 2
    assert (await agent([]).run(resume=True)).ok and len(shop.orders) == 2


async def test_no_other_way_to_the_same_button_works_until_the_operator_allows_it(agent, server, shop):
    await agent([ORDER, call("browser_navigate", go="reload"), GIVE_UP]).run()
    assert "could send a form again" in server.requests[-1].last
    ways = [
        lambda request: act({"op": "click", "target": ref(request.last, "Place order")}),
        act({"op": "click", "target": "css=button"}),
        act({"op": "press", "target": "Email", "text": "Enter"}),
        call("browser_goal", goal="Order tea"),
    ]
    await agent([*ways, GIVE_UP]).run(resume=True)
    assert len(shop.orders) == 1
    assert (await agent([ORDER, succeed()]).run(resume=True, allow_repeat=["Place order"])).ok


async def test_a_form_sent_by_get_is_not_sent_again_by_reopening_its_result(agent, site):
    url = site.page("<form action=/bought><input name=tea value=Sencha><button>Buy</button></form>")
    await agent([act({"op": "click", "target": "Buy"}), GIVE_UP], start_url=url).run()
    await agent([GIVE_UP], start_url=url).run(resume=True)
    assert [each.path for each in site.received].count("/bought") == 1


async def test_local_storage_comes_back_and_old_refs_do_not(agent, server, site, browser):
    page = "<button onclick='localStorage.user = `Ada`'>Sign in</button><p id=n></p>"
    url = site.page(f"{page}<script>n.textContent = localStorage.user</script>")
    await agent([act({"op": "click", "target": "Sign in"}), GIVE_UP], start_url=url).run()
    old = ref(server.requests[0].last, "Sign in")
    engine_browser(browser).ref_numbers = itertools.count(
        int(old[1:])
    )  # As in a new process, which would come to it again.
    await agent([GIVE_UP], start_url=url).run(resume=True)
    assert "Ada" in server.requests[0].last and ref(server.requests[0].last, "Sign in") != old


async def test_a_checkpoint_holds_no_secret_and_no_logins_after_one(agent, server, shop, tmp_path):
    (secrets := tmp_path / "secrets.toml").write_text(f'[mail]\nvalue = "hush-hush"\norigins = ["{shop.site.url("")}"]')
    script = [act({"op": "fill", "target": "Email", "secret": "mail"}), act(CLICK), GIVE_UP]
    worker = agent(script, browser=None, secrets=secrets, browser_arg=[OFFLINE])
    await worker.run()
    saved = worker.checkpoint.read_text()
    assert shop.orders[0]["email"] == "hush-hush" and "hush-hush" not in saved + server.requests[-1].text
    assert json.loads(saved)["logins"] is None


async def test_a_changed_or_misused_checkpoint_is_refused(agent, shop, tmp_path):
    await agent([GIVE_UP]).run()
    policy = {"browser": None, "deny_origin": ["https://other.example"]}
    for change, name in [({"task": "Other"}, "task"), ({"output_schema": {}}, "output schema"), (policy, "policy")]:
        with pytest.raises(InputError) as caught:
            await agent([], **change).run(resume=True)
        assert name in caught.value.data["changed"]
    with pytest.raises(InputError, match="exists"):
        await agent([]).run()
    with checkpoint.held(tmp_path / "run.json"), pytest.raises(InputError, match="another run"):
        await agent([]).run(resume=True)
    (tmp_path / "run.json").write_text('{"version": 2}')
    with pytest.raises(InputError, match="not a checkpoint of this version"):
        await agent([]).run(resume=True)


async def test_initial_actions_run_once_and_are_no_evidence(agent, server, shop):
    setup = [shop.url, fill("Email", "bo@example.com"), click("Place order")]
    result = await agent([verify(text("Thank you")), succeed(), GIVE_UP], initial_actions=setup).run()
    assert "Thank you" in server.requests[0].last and not result.ok
    await agent([GIVE_UP], initial_actions=setup).run(resume=True)
    assert len(shop.orders) == 1


async def test_a_failed_initial_action_ends_the_run_before_any_model_call(agent, tmp_path):
    (path := tmp_path / "actions.json").write_text('[{"op": "click", "target": "e999999"}]')
    result = await agent([], initial_actions=path).run()
    assert (result.code, result.steps) == ("setup_failed", 0) and "e999999" in result.message


async def test_a_resumed_run_saves_a_recipe_that_needs_no_model(agent, shop, browser, tmp_path):
    path = tmp_path / "order.json"
    await agent([act(FILL, CLICK), GIVE_UP], save_recipe=path).run()
    assert not path.exists()
    proof = [call("browser_navigate", url=shop.site.url("/orders")), verify(text("is placed")), succeed()]
    assert (await agent(proof, save_recipe=path).run(resume=True)).recipe == path
    assert (await replay(await browser.open(), Recipe.load(path))).ok
    await agent([GIVE_UP], initial_actions=path, checkpoint=None).run()
    assert [order["email"] for order in shop.orders] == ["ada@example.com"] * 3
