"""Checks of every kind, and what becomes of bad or loose input."""

import asyncio
import json
import socket

import pytest

import surefoot
from surefoot import checked, click, count, hidden, no_text, sync, text, title, url, value, visible
from tests.support.caller import OFFLINE, own_caller
from tests.support.site import ref

PAGE = """<h1>Order <b>17</b> placed</h1><input aria-label=Email value=ada@example.com><p hidden id=h>Secret</p>
  <label><input type=checkbox checked>Gift</label><ul><li>A<li>B</ul><button onclick=hit(1)>Place order</button>"""


@pytest.mark.over("cdp")
async def test_checks_that_hold(caller, site):
    address = site.page(PAGE, "/cart")
    await caller.open(address)
    checks = [
        url(address),
        url("/cart"),
        title("test"),
        text("Order 17 placed"),
        text("B", within="css=ul"),
        no_text("Secret"),
    ]
    checks += [
        value("Email", "ada@example.com"),
        checked("Gift"),
        visible("Place order"),
        hidden("css=#h"),
        count("css=li", 2),
    ]
    assert not (await caller.call("verify", checks=checks)).is_error


@pytest.mark.parametrize(
    ("check", "instead"),
    [
        (url("/done"), "/cart"),
        (title("Done"), '"Test"'),
        (text("Order 18 placed"), "Order 17 placed"),
        (text("Secret"), "nearest"),
        (text("AB"), "nearest"),
        (text("ada@example.com"), "Use kind value"),
        (no_text("placed"), "Order 17 placed"),
        (value("Email", "ada"), '"ada@example.com"'),
        (checked("Gift", False), "It is checked"),
        (visible("Secret"), "not visible"),
        (hidden("Place order"), "is visible"),
        (count("css=li", 3), "is 2"),
        (count("css=li[", 3), "not a valid CSS"),
    ],
)
@pytest.mark.over("extension")
@pytest.mark.same_tab
async def test_a_failure_shows_what_was_there(caller, site, check, instead):
    await caller.open(site.page(PAGE, "/cart"))
    reply = await caller.call("verify", checks=[check], timeout=0)
    assert reply.is_error
    assert instead in reply


@pytest.mark.over("extension")
async def test_what_models_really_send_is_taken(caller, site):
    view = await caller.open(site.page(PAGE).removeprefix("http://"))
    place = ref(view, "Place order")
    for target in (f"@{place}", f"[{place}]", f'{place} button "Place order"', "PLACE ORDER", 'button "Place order"'):
        assert not (await caller.call("act", steps=json.dumps([{"op": "Click", "target": target}]))).is_error
    await caller.do(
        {"op": "fill", "target": "email", "text": 42}, expect=[{"kind": "value", "target": "Email", "value": 42}]
    )
    assert site.hits == ["1"] * 5


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("act", {"steps": [{"op": "clik", "target": "Place order"}]}, "Did you mean click?"),
        (
            "act",
            {"steps": [{"op": "click", "target": "Place order"}, {"op": "fill", "target": "Email"}]},
            "steps[1]: fill needs text",
        ),
        ("act", {"steps": [{"op": "press", "text": "hello"}]}, "use type"),
        ("act", {"steps": [{"op": "click", "target": "e99999999"}]}, "Use a current ref"),
        ("act", {"steps": [{"op": "click", "target": "Place order"}] * 51}, "1 to 50"),
        ("act", {"steps": [{"op": "click", "x": 9000, "y": 1}]}, "outside"),
        ("act", {"steps": "click"}, "JSON object"),
        ("act", {}, "steps is required"),
        ("observe", {"fnd": "x"}, "Did you mean find?"),
        ("observe", {"tab": "t0"}, "Open tabs"),
        ("verify", {"checks": [{"kind": "count", "target": "css=li", "value": "many"}]}, "whole number"),
        ("navigate", {"url": "two words"}, "not a URL"),
        ("navigate", {"url": "java\nscript:hit(1)"}, "refused"),
        ("navigate", {"url": "chrome://settings"}, "refused"),
        ("navigate", {"url": "file:///etc/hostname"}, "--allow-file"),
        ("navigate", {"go": "back"}, "no page to go back to"),
        ("nothing", {}, "no tool"),
    ],
)
@pytest.mark.over("cdp")
async def test_bad_input_names_the_next_step_and_costs_nothing(caller, site, tool, arguments, said):
    view = await caller.open(site.page(PAGE))
    reply = await caller.call(tool, **arguments)
    assert reply.is_error
    assert said in reply
    assert (await caller.call("observe"), site.hits) == (view, [])


@pytest.mark.over("cdp")
async def test_a_dead_server_and_an_error_page(caller, site):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{unused.getsockname()[1]}/"
        assert "connection was refused" in await caller.call("navigate", url=dead)
        await caller.open(site.page(f"<a href={dead}>Dead</a>"))
        assert "connection was refused" in await caller.act(click("Dead"))
    assert "Try http://" in await caller.call("navigate", url=site.url().replace("http", "https"))
    assert "HTTP 404" in await caller.open(site.url("/missing?status=404"))


async def test_a_missing_browser_is_named(tmp_path):
    async with own_caller(browser=str(tmp_path / "chrome")) as caller:
        reply = await caller.call("navigate", url="about:blank")
    assert reply.is_error
    assert "--browser" in reply


@pytest.mark.over("extension")
async def test_history(caller, site):
    await caller.open(site.page("<h1>One</h1>"))
    await caller.open(site.page("<h1>Two</h1>"))
    pages = [await caller.call("navigate", go=go) for go in ("back", "forward", "reload")]
    assert [page.splitlines()[1] for page in pages] == ["# One", "# Two", "# Two"]


@pytest.mark.every_transport
async def test_sessions_share_no_cookies(caller, site):
    page = site.page("<script>document.write(document.cookie || 'none'); document.cookie = 'who=ada'</script>")
    await caller.open(page)
    assert "who=ada" in await caller.open(page, new="tab")
    assert "none" in await caller.open(page, new="session")


async def test_the_blocking_sdk_does_the_same(site):
    def work():
        with sync.launch(browser_arg=[OFFLINE]) as browser:
            tab = browser.open(site.page(PAGE))
            assert browser.tabs == [tab]
            return tab.act(click("Place order"), expect=[text("placed")])

    receipt = await asyncio.to_thread(work)
    assert receipt.ok
    assert "POST /hit 200" in surefoot.describe(receipt)
    assert site.hits == ["1"]


def test_every_export_loads_and_nothing_else_does():
    assert all(getattr(surefoot, name).__name__ == name for name in surefoot.__all__)
    assert not hasattr(surefoot, "Driver")
