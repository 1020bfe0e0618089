"""Working in a browser that is someone's own, over its debugging port and through the extension."""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from unittest import mock

import pytest
from aiohttp import web
from mcp import ClientSession, StdioServerParameters, stdio_client

import surefoot
from surefoot.engine.browser import browser as engine
from surefoot.engine.values.builders import click, fill
from surefoot.sdk.objects import engine_browser
from tests.support.caller import Caller
from tests.support.own_chrome import brokers, evaluate, paired_chrome
from tests.support.waiting import until

FORM = "<input aria-label=Name id=who><button onclick='hit(location.search + who.value)'>Send</button>"


@pytest.fixture(params=["cdp", "extension"])
def transport(request):
    return request.param


@pytest.fixture
async def chrome(browsers):
    chrome = await browsers.chrome()
    before = await chrome.tabs()
    yield chrome
    for target in (await chrome.tabs()).keys() - before.keys():
        await chrome.cdp.root.send("Target.closeTarget", targetId=target)

    async def closed():  # The browser answers before a tab is gone, and the next test would count it.
        return (await chrome.tabs()).keys() <= before.keys()

    await until(closed)


@pytest.fixture
async def agent(browsers, transport):
    @asynccontextmanager
    async def join(**settings):
        async with surefoot.launch(**await browsers.reaching(transport), **settings) as browser:
            yield Caller(browser)

    return join


def titled(site, title, html=FORM):
    return site.page(f"<script>document.title = {json.dumps(title)}</script>{html}")


async def test_a_tab_of_the_persons_is_taken_as_it_stands_and_given_back(chrome, agent, site):
    inbox = await chrome.open(titled(site, "Inbox"))
    await chrome.open(titled(site, "Invoice 1"), background=True)
    await chrome.open(titled(site, "Invoice 2"), background=True)
    async with chrome.inside(inbox) as page:
        await evaluate(page, "who.value = 'half typed'")
    before = await chrome.tabs()

    async with agent() as first, agent() as second:
        listed = await first.call("tabs")
        assert f'"Inbox" {before[inbox]} (active)' in listed
        assert '"half typed"' in await first.call("tabs", action="switch", tab="active")
        await first.do(click("Send"))
        assert site.hits == ["half typed"]
        assert "| t1" in await first.call("tabs", action="switch", tab="active")

        assert "held by" in await second.call("tabs")
        refused = await second.call("tabs", action="switch", tab="Inbox")
        assert refused.value.code == "tab_held"
        assert (await second.call("tabs", action="switch", tab="invoice")).value.code == "ambiguous_tab"
        assert "Invoice 2" in await second.call("tabs", action="switch", tab="invoice 2")

        assert "stays open" in await first.call("tabs", action="close")
        assert "Inbox" in await second.call("tabs", action="switch", tab="Inbox")
        await second.open(site.page("<a href=/popup target=_blank>Open</a>"), new="tab")
        assert "Opened: new tab" in await second.do(click("Open"))
        assert len(await chrome.tabs()) == len(before) + 2
    await chrome.until_tabs_are(before)


async def test_what_the_person_opens_from_a_borrowed_tab_stays_theirs(chrome, site, monkeypatch):
    monkeypatch.setattr(engine, "_POPUP_SECONDS", 0)
    inbox = await chrome.open(titled(site, "Inbox"))
    async with surefoot.launch(cdp=chrome.url) as browser, chrome.inside(inbox) as page:
        await Caller(browser).call("tabs", action="switch", tab="Inbox")
        await evaluate(page, f"void open('{site.page('<script>hit(1)</script>')}')")
        await until(lambda: site.hits)
        tabs = await chrome.tabs()
        assert len(browser.tabs) == 1
    assert (await chrome.tabs()).keys() == tabs.keys()


async def test_a_lost_link_costs_one_call_and_the_tab_is_kept(chrome, agent, site, transport):
    async with agent() as caller:
        await caller.open(site.page(FORM + "<button onclick=\"hit('pay'); fetch('/hang')\">Pay</button>"))
        await caller.do(fill("Name", "Ada"))
        tabs = await chrome.tabs()
        paying = asyncio.create_task(caller.act(click("Pay"), click("Send")))
        await until(lambda: site.hits)
        if transport == "extension":
            brokers()[0].kill()
        else:
            caller.workspace.browser.connector.current.connection.transport._socket.transport.abort()
        assert (await paying).states[1] != "done"

        view = await caller.call("observe")
        assert "lost and is back" in view
        assert '"Ada"' in view
        await caller.do(click("Send"))
        assert site.hits == ["pay", "Ada"]
        assert await chrome.tabs() == tabs
    await chrome.until_tabs_are({target: url for target, url in tabs.items() if site.url() not in url})


async def test_after_the_browser_restarts_the_next_call_works(site, tmp_path):
    home, profile = tmp_path / "home", tmp_path / "profile"
    with mock.patch.dict(os.environ, SUREFOOT_HOME=str(home)):
        async with surefoot.launch(extension=True) as browser:
            caller = Caller(browser)
            async with paired_chrome(home, profile=profile):
                await caller.open(site.page(FORM))
                assert "Link extension: ok" in await caller.call("inspect", what="status")
            assert "Link extension: down" in await caller.call("inspect", what="status")
            async with paired_chrome(home, profile=profile):
                await caller.open(site.page(FORM))
                await caller.do(fill("Name", "Ada"), click("Send"))
                await browser.close()
    assert site.hits == ["Ada"]


async def test_a_tab_behind_another_is_read_clicked_and_captured_where_it_is(chrome, agent, site):
    mounts = f"<script>requestAnimationFrame(() => document.body.innerHTML = {json.dumps(FORM)})</script>"
    front = await chrome.open(
        site.page("<script>onvisibilitychange = document.onvisibilitychange = () => hit('hidden')</script>")
    )
    async with agent() as caller, chrome.inside(front) as page:
        assert 'button "Send"' in await caller.open(site.page(f"<body>{mounts}"))
        await caller.do(fill("Name", "Ada"), click("Send"))
        assert (await caller.call("screenshot")).images[0].width > 1000
        assert await evaluate(page, "document.visibilityState") == "visible"
        assert site.hits == ["Ada"]


async def test_fifty_sleeping_tabs_are_listed_and_none_is_woken(browsers, chrome, site):
    watched = "<script>document.onresume = () => hit('woken ' + location.search)</script>"
    url = site.page(f"<script>document.title = 'Report ' + location.search.slice(1)</script>{watched}{FORM}")
    # A tab that a page opens shares its process, which keeps fifty of them affordable.
    async with chrome.inside(await chrome.open(site.page(""))) as page:
        for number in range(50):
            await evaluate(page, f"void open('{url}?{number}')")
    frozen = [await chrome.open(f"{url}?{number}", background=True) for number in (50, 51, 52)]
    await chrome.open("chrome://settings/")
    for target in frozen:
        async with chrome.inside(target) as page:
            await page.send("Page.setWebLifecycleState", state="frozen")
    await until(lambda: sum(each.path == url.removeprefix(site.url("")) for each in site.received) == 53)
    before = await chrome.tabs()

    for transport in ("cdp", "extension"):
        async with surefoot.launch(**await browsers.reaching(transport), budget=2000) as browser:
            caller = Caller(browser)
            listed = await caller.call("tabs")
            assert "More: " in listed
            assert len(listed.encode()) <= 2000
            assert (await caller.call("tabs", action="switch", tab="chrome://settings")).value.code == "scheme_denied"
            await caller.call("tabs", action="switch", tab=f"{url}?17")
            await caller.do(click("Send"))
            assert len(engine_browser(browser).connector.current.drivers) == 1
    assert site.hits == ["?17", "?17"]
    assert await chrome.tabs() == before

    for transport, number in (("cdp", 50), ("extension", 51)):
        async with surefoot.launch(**await browsers.reaching(transport)) as browser:
            caller = Caller(browser)
            await caller.call("tabs", action="switch", tab=f"Report {number}")
            await caller.do(click("Send"))
            assert f"?{number}" in site.hits
    assert "woken ?52" not in site.hits


async def test_three_servers_work_at_once_in_one_signed_in_browser(chrome, site, transport):
    site.route("/in", lambda _: web.Response(text="in", headers={"Set-Cookie": "user=ada"}))
    await chrome.open(site.url("/in"))
    url, before = site.page(FORM), await chrome.tabs()
    flags = ["--extension"] if transport == "extension" else ["--cdp", chrome.url]
    server = StdioServerParameters(command=sys.executable, args=["-m", "surefoot", "mcp", *flags], env=dict(os.environ))

    async def work(client, name):
        await client.initialize()
        replies = [await client.call_tool("browser_navigate", {"url": f"{url}?{name}"})]
        for turn in range(3):
            steps = [{"op": "fill", "target": "Name", "text": f"{name}{turn}"}, {"op": "click", "target": "Send"}]
            replies.append(await client.call_tool("browser_act", {"steps": steps}))
        return "\n".join(reply.content[0].text for reply in replies)

    names = ("anna", "bert", "cleo")
    async with AsyncExitStack() as stack:
        streams = [await stack.enter_async_context(stdio_client(server)) for _ in names]
        clients = [await stack.enter_async_context(ClientSession(*pair)) for pair in streams]
        heard = await asyncio.gather(*map(work, clients, names))
        theft = await clients[0].call_tool("browser_tabs", {"action": "switch", "tab": "?bert"})
        assert "is held by" in theft.content[0].text

    assert sorted(site.hits) == [f"?{name}{name}{turn}" for name in names for turn in range(3)]
    assert all("user=ada" in each.headers["Cookie"] for each in site.writes)
    assert [[name for name in names if name in text] for text in heard] == [[name] for name in names]
    await chrome.until_tabs_are(before)
