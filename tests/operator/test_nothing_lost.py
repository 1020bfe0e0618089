"""Files that are not replaced, downloads that are not whole, and what must not cross between sessions."""

import asyncio
import json

import pytest
from aiohttp import web

from surefoot.engine.values.builders import click
from tests.support.caller import Caller
from tests.support.site import ref

WRITERS = {
    "pdf": ("page", lambda path: {"action": "pdf", "path": path}),
    "state": ("page", lambda path: {"action": "save_state", "path": path}),
    "recipe": ("recipe", lambda path: {"action": "save", "path": path}),
    "data": ("program", lambda path: {"code": f"save({path!r}, [{{'a': 1}}])"}),
}


async def test_a_file_is_replaced_only_by_one_of_its_kind_and_that_is_said(caller, site):
    await caller.open(site.page("<p>Hello"))
    for kind, (tool, arguments) in WRITERS.items():
        name = f"kept-{kind}.json"
        assert "in place of" not in await caller.call(tool, **arguments(name))
        assert "in place of what it held" in await caller.call(tool, **arguments(name))
        held = (file := caller.workspace.settings.output_dir / name).read_bytes()
        for other, others in (each for key, each in WRITERS.items() if key != kind):
            assert "so it is not replaced" in await caller.call(other, **others(name))
        assert file.read_bytes() == held
    await caller.workspace.programs.close()


@pytest.mark.parametrize("chunked", [False, True])
async def test_a_download_that_was_cut_short_is_not_kept(caller, site, chunked):
    async def half(request):
        response = web.StreamResponse(headers={"Content-Disposition": "attachment; filename=half.csv"})
        response.content_length = None if chunked else 20_000
        await response.prepare(request)
        await response.write(b"a,b\n" * 2500)
        request.transport.close()
        return response

    await caller.open(site.page(f"<a href={site.route('/half', half)}>Get</a>"))
    assert '"half.csv" was not saved' in await caller.act(click("Get"))
    assert not list(caller.workspace.settings.output_dir.glob("half*"))


async def test_a_partitioned_cookie_keeps_its_whole_key(caller, site):
    await caller.open(site.page("", host="localhost"))
    key = {"topLevelSite": "http://localhost", "hasCrossSiteAncestor": True}
    cookie = {"name": "chip", "value": "1", "domain": "localhost", "secure": True, "sameSite": "None"}
    await caller.workspace.current.driver.channel.send("Network.setCookie", **cookie, partitionKey=key)
    first = (await caller.call("page", action="save_state", path="chips.json")).value.path.read_text()
    await caller.call("page", action="load_state", path="chips.json")
    tab = caller.workspace.current
    kept = await tab.driver.channel.connection.root.send("Storage.getCookies", browserContextId=tab.session.context_id)
    assert [each["partitionKey"] for each in kept["cookies"] if each["name"] == "chip"] == [key]
    assert "http://localhost" in [each.get("partitionKey") for each in json.loads(first)["cookies"]]


async def test_popups_that_open_at_once_stay_in_their_own_sessions(browser, caller, site):
    async def open_one(number):
        own = Caller(browser)
        await own.open(site.page(f"<a href=/to/{number}>Go</a>"), new="session")
        return own, ref(await own.call("observe"), "Go")

    callers = [await open_one(number) for number in range(3)]
    await asyncio.gather(*(own.do(click(go, button="middle")) for own, go in reversed(callers)))
    popups = [[each.url for each in own.workspace.current.popups] for own, _ in callers]
    assert popups == [[site.url(f"/to/{number}")] for number in range(3)]
    assert len({own.workspace.current.session for own, _ in callers}) == 3
