"""A crash, a hang or a cancellation costs one call. The next works, and says what was lost."""

import asyncio
from contextlib import ExitStack, suppress
from unittest import mock

import psutil
import pytest
from aiohttp import web

from surefoot.cdp.connection import CLOSED
from surefoot.engine.browser import recovery
from surefoot.engine.driver import downloads
from surefoot.engine.values.builders import click, fill
from surefoot.sdk.objects import engine_browser
from tests.support.caller import Caller, own_caller
from tests.support.waiting import until

FORM = "<input aria-label=Name id=who><button onclick='hit(who.value)'>Send</button>"


@pytest.fixture(scope="module")
async def limited_browser():
    async with own_caller(max_tabs=3, max_sessions=2, max_download_mb=0.1) as caller:
        yield caller.browser


@pytest.fixture
async def limited(limited_browser):
    yield Caller(limited_browser)
    for session in limited_browser.sessions:
        await session.close()


def hurried(caller, **timeouts):
    """Shorten a time-out only while it is meant to run out. What must succeed keeps its time, on any machine."""
    return mock.patch.dict(vars(caller.workspace.browser.settings), timeouts)


def kill_renderers(browser):
    for child in psutil.Process(engine_browser(browser).connector.current.process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "--type=renderer" in " ".join(child.cmdline()):
                child.kill()
                child.wait(10)  # Until the browser has noticed, it may hand a new tab its dead spare.


async def test_a_crash_in_the_middle_of_a_click_is_unknown_and_the_tab_comes_back(limited, site):
    waits = "const r = new XMLHttpRequest(); r.open('POST', '/hang', false); r.send()"
    await limited.open(site.page(f'{FORM}<button onclick="{waits}">Pay</button>'))
    paying = asyncio.create_task(limited.act(fill("Name", "Ada"), click("Pay"), click("Send")))
    await until(lambda: site.writes)
    kill_renderers(limited.browser)
    assert (await paying).states == ["done", "unknown", "skipped"]

    again = await limited.act(click("Send"))
    assert again.states == ["refused"]  # It would have sent an empty name.
    assert "The tab had crashed" in again
    await limited.do(fill("Name", "Ada"), click("Send"))
    assert [each.path for each in site.writes] == ["/hang", "/hit"]


async def test_a_killed_browser_is_started_again_with_its_tabs_and_sessions(limited, site):
    await limited.open(site.page(FORM))
    first = limited.workspace.current.handle
    await limited.open(site.page("Second"), new="session")
    link = limited.workspace.browser.connector.current
    psutil.Process(link.process.pid).kill()
    await until(lambda: not link.alive)

    assert first in await limited.call("tabs")
    second, again = await asyncio.gather(limited.call("observe"), limited.call("observe", tab=first))
    assert "Second" in second
    assert "The browser had stopped, and was started again. Lost: new logins" in again
    await limited.do(fill("Name", "Ada"), click("Send"), tab=first)
    assert site.hits == ["Ada"]
    assert not link.process.scratch.exists()


async def test_a_browser_that_stops_answering_is_replaced(limited, site, monkeypatch):
    monkeypatch.setattr(recovery, "_PROBE_SECONDS", 0.1)
    await limited.open(site.page(FORM))
    link = limited.workspace.browser.connector.current
    psutil.Process(link.process.pid).suspend()
    with hurried(limited, call_timeout=0.5):
        assert (await limited.act(click("Send"))).states == ["refused"]
    with ExitStack() as until_dropped:
        until_dropped.enter_context(hurried(limited, launch_timeout=0.5))
        link.root.on(CLOSED, lambda _: until_dropped.close())
        assert "The browser had stopped" in await limited.call("observe")
    assert "Open: 1 of 3 tabs" in await limited.call("inspect", what="status")
    assert site.hits == []


async def test_an_endless_loop_is_stopped_and_the_page_keeps_what_was_typed(limited, site):
    await limited.open(site.page(f"{FORM}<button onclick='for (;;);'>Spin</button>"))
    await limited.do(fill("Name", "Ada"))
    with hurried(limited, call_timeout=2):
        assert (await limited.act(click("Spin"))).states == ["unknown"]
    assert "ran without end, and was stopped" in await limited.do(click("Send"))
    assert site.hits == ["Ada"]


async def test_a_page_that_hangs_again_and_again_can_be_left(limited, site, monkeypatch):
    monkeypatch.setattr(recovery, "_PROBE_SECONDS", 0.3)
    spins = "<script>setInterval(() => { for (;;); })</script>"
    await limited.open(site.page(f"<a href={site.page(spins)}>Enter</a>"))
    with hurried(limited, call_timeout=1.5):
        await limited.act(click("Enter"))
        await limited.call("observe")
    assert "Calm" in await limited.open(site.page("Calm"))


async def test_a_look_that_is_too_slow_is_not_blamed_on_the_page(limited, site, monkeypatch):
    monkeypatch.setattr(recovery, "_PROBE_SECONDS", 0.3)
    await limited.open(site.page(FORM))
    world = limited.workspace.current.driver.main.document.context_id
    await limited.run("Document.prototype.getElementsByTagName = () => { for (;;); }; 0", contextId=world)
    with hurried(limited, call_timeout=1):
        assert (await limited.call("observe")).is_error
    reply = await limited.open(site.page("Calm"))
    assert "our look at it was stopped" in reply and "without end" not in reply


@pytest.mark.every_transport
async def test_a_cancelled_call_goes_no_further_and_frees_the_tab(caller, site):
    await caller.open(site.page(f"{FORM}<button onclick=\"hit('first'); fetch('/hang')\">First</button>"))
    acting = asyncio.create_task(caller.act(click("First"), click("Send")))
    await until(lambda: site.hits)
    acting.cancel()
    await caller.do(fill("Name", "later"), click("Send"))
    assert acting.cancelled()
    assert site.hits == ["first", "later"]


async def test_a_cancelled_opening_leaves_no_tab_behind(limited, site):
    await limited.open(site.page(""))
    link = limited.workspace.browser.connector.current
    opening = asyncio.create_task(limited.browser.open())
    await asyncio.sleep(0)
    opening.cancel()
    await limited.call("observe")

    async def only_ours():
        targets = (await link.root.send("Target.getTargets"))["targetInfos"]
        return sum(each["type"] == "page" for each in targets) == 1

    await until(only_ours)
    assert len(limited.browser.tabs) == 1


async def test_limits_on_tabs_and_sessions_hold_for_callers_side_by_side(limited, site):
    url = site.page("<button onclick=\"window.open('/popup')\">Open</button>")
    await limited.open(url)
    await limited.open(url, new="session")
    assert (await limited.call("navigate", url=url, new="session")).value.code == "too_many_sessions"
    replies = await asyncio.gather(*(limited.call("navigate", url=url, new="tab") for _ in range(3)))
    assert [reply.value.code for reply in replies if reply.is_error] == ["too_many_tabs"] * 2
    assert "too many are open" in await limited.do(click("Open"))
    assert len(limited.browser.tabs) == 3


async def test_downloads_have_a_largest_size_and_number(limited, site, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_DOWNLOADS", 2)
    attachment = {"Content-Disposition": "attachment; filename=data.bin"}
    site.route("/data", lambda request: web.Response(body=bytes(int(request.query_string)), headers=attachment))
    await limited.open(site.page("<a href=/data?500000>Large</a> <a href=/data?5>Small</a>"))
    assert "--max-download-mb" in await limited.do(click("Large"))
    assert "Downloaded: " in await limited.do(click("Small"))
    assert "has had its 2 downloads" in await limited.do(click("Small"))
