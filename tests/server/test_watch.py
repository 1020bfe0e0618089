"""The watch page, used in a real browser by a person whom a second Surefoot plays."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
import pytest

from surefoot import click, fill, press, text, type_text, visible
from surefoot.server.watch.web_server import serve_watch
from tests.support.command import stdio_client, text_of
from tests.support.waiting import until

WALL = """
<input id=code aria-label=Code style="position: fixed; left: 0; top: 0; width: 400px; height: 200px">
<button onclick="confirm('Sure?') && hit(code.value)" style="position: fixed; left: 1200px; top: 700px; padding: 40px">
Sign in</button><p style="margin-top: 300px">&lt;b id=injected&gt;Wall&lt;/b&gt;</p>
"""


@asynccontextmanager
async def watching(caller, site, *flags):
    async with serve_watch() as url, stdio_client(*flags) as agent:
        await agent.call_tool("browser_navigate", {"url": site.page(WALL)})
        await caller.open(url)
        await shows(caller, text("navigate"), visible("css=#screen"))
        yield agent


async def shows(caller, *checks):
    assert not (await caller.call("verify", checks=list(checks), timeout=20)).is_error


async def click_in_picture(caller, x, y):
    box = await caller.run("document.getElementById('screen').getBoundingClientRect().toJSON()")
    scale = box["width"] / 1600
    await caller.do({"op": "click", "x": box["x"] + x * scale, "y": box["y"] + y * scale})


async def test_a_person_takes_over_signs_in_and_hands_back(caller, site, tmp_path, monkeypatch):
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path))
    (tmp_path / "secrets.toml").write_text(f'[pin]\nvalue = "hunter2-pin"\norigins = ["{site.url("")}"]')
    async with watching(caller, site, "--secrets", tmp_path / "secrets.toml") as agent:
        await shows(caller, text("<b id=injected>Wall</b>"))
        await click_in_picture(caller, 1250, 740)  # Only watching, so this must not reach the page.

        await caller.do(click("Take over"))
        await shows(caller, text("You have mouse and keyboard"))
        steps = [{"op": "fill", "target": "Code", "text": "from the agent"}]
        acting = asyncio.create_task(agent.call_tool("browser_act", {"steps": steps}))
        looking = asyncio.create_task(agent.call_tool("browser_observe", {}))
        await click_in_picture(caller, 200, 100)
        await caller.do(type_text("Ab +1é🙂x"), press("Backspace"))
        await click_in_picture(caller, 1250, 740)
        await shows(caller, text("Sure?"))
        await caller.do(click("OK"))
        assert await until(lambda: site.hits) == ["Ab +1é🙂"]

        assert not (acting.done() or looking.done())
        await caller.do(click("Hand back"))
        assert (await acting).is_error
        assert "Nothing was done" in text_of(await acting)
        assert "A person took over" in text_of(await looking)
        assert "Ab +1é🙂" in text_of(await looking)

        await caller.do(click("Take over"))
        await shows(caller, text("You have mouse and keyboard"))
        await caller.call("navigate", go="reload")  # Leaving the page hands back too.
        assert not (await agent.call_tool("browser_observe", {})).is_error

        await agent.call_tool("browser_act", {"steps": [fill("Code", secret="pin").model_dump(exclude_defaults=True)]})
        await shows(caller, text("has used a secret"), text('fill "Code" "pin"'))
        assert await caller.run("document.getElementById('screen').hidden")
        assert "hunter2" not in await caller.run("document.body.innerHTML")


@pytest.mark.parametrize(
    ("token", "headers", "status"),
    [("wrong", {}, 403), (None, {"Origin": "http://site.example"}, 403), (None, {"Host": "rebound.example"}, 421)],
)
async def test_the_feed_needs_the_token_and_our_own_page(token, headers, status):
    async with serve_watch() as url, aiohttp.ClientSession() as http:
        origin, _, real = url.partition("/#")
        with pytest.raises(aiohttp.WSServerHandshakeError) as raised:
            await http.ws_connect(f"{origin}/feed?{token or real}", headers={"Origin": origin} | headers)
        assert raised.value.status == status
