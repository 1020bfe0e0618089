"""Each link of the chain breaks in turn. The agent gets its tabs back, and nothing runs twice."""

import asyncio
import sys

import pytest

from surefoot.cdp.connection import Disconnected, ProtocolError
from tests.support.own_chrome import brokers, evaluate, paired_chrome
from tests.support.relay import Agent, click, ended
from tests.support.waiting import until

HIT_AND_HANG = "hit('once').then(() => new Promise(() => {}))"
OTHER_PROCESS = """
import asyncio
from tests.support.relay import Agent

async def main():
    agent = await Agent("doomed").connect()
    print((await agent.open())[0], flush=True)
    await asyncio.Event().wait()

asyncio.run(main())
"""


async def kill_broker(chrome):
    [broker] = brokers()
    broker.kill()


async def stop_worker(chrome):
    await chrome.cdp.root.send("Target.closeTarget", targetId=(await chrome.worker())["targetId"])


async def reload_extension(chrome):
    await chrome.in_extension("void setTimeout(() => chrome.runtime.reload())")


@pytest.mark.parametrize("fault", [kill_broker, stop_worker, reload_extension])
async def test_an_agent_gets_its_tabs_and_group_back(chrome, site, join, fault):
    agent = await join("a")
    target, page = await agent.open(site.url("/page/a"))
    under_way = page.send("Runtime.evaluate", expression=HIT_AND_HANG, awaitPromise=True)
    await until(lambda: site.hits)

    await fault(chrome)
    with pytest.raises(Disconnected):
        await under_way
    assert "connects again" in await ended(agent.root)
    await chrome.open(site.url("/page/mine"))  # Browsing wakes a stopped worker, which spares us its alarm's 30 s.

    with pytest.raises(ProtocolError, match='"a" holds'):
        await (await join("b")).take(target)
    await agent.connect()
    await click(await agent.take(target))
    await until(lambda: len(site.hits) > 1)
    assert site.hits == ["once", "a"]

    await agent.open()
    assert await chrome.in_extension("chrome.tabGroups.query({}).then(all => all.map(group => group.title))") == ["a"]
    await agent.leave()
    assert target not in await (await join("c")).tabs()


async def test_the_tabs_of_a_killed_agent_are_closed(chrome, join):
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", OTHER_PROCESS, stdout=asyncio.subprocess.PIPE)
    try:
        target = (await process.stdout.readline()).decode().strip()
        assert target in await chrome.tabs()
    finally:
        process.kill()
        await process.wait()

    async def is_closed():
        return target not in await chrome.tabs()

    await until(is_closed)


async def test_a_cancelled_banner_is_explained_and_the_tab_can_be_taken_again(chrome, site, join):
    agent = await join("a")
    target, page = await agent.open(site.url("/page/banner"))
    # A headless browser has no banner to press, so raise the event that its Cancel button raises.
    cancel = "([tab]) => chrome.debugger.onDetach.dispatch({tabId: tab.id}, 'canceled_by_user')"
    await chrome.in_extension(f"chrome.tabs.query({{title: 'banner'}}).then({cancel})")
    assert "cancelled the browser's debugging banner" in await ended(page)
    assert await evaluate(await agent.take(target), "document.title") == "banner"


async def test_a_restarted_browser_is_joined_again_and_the_broker_ends_after_the_last_agent(home, tmp_path, site):
    async with paired_chrome(home, profile=tmp_path / "profile"):
        agent = await Agent("a").connect()
        old, _ = await agent.open(site.url("/page/old"))
    await ended(agent.root)

    async with paired_chrome(home, profile=tmp_path / "profile") as chrome:
        await chrome.open(site.url("/page/mine"))
        mine = await chrome.tabs()
        await agent.connect()
        with pytest.raises(ProtocolError, match="browser was restarted"):
            await agent.take(old)
        await agent.open(site.url("/page/new"))
        assert brokers()
        await agent.leave()
        await until(lambda: not brokers())
        assert await chrome.tabs() == mine


async def test_missing_file_access_is_explained(home, site):
    async with paired_chrome(home) as chrome:
        agent = await Agent("a").connect()
        extension = (await chrome.worker())["url"].split("/")[2]
        async with chrome.inside(await chrome.open("chrome://extensions")) as settings:
            switch_off = f"{{extensionId: '{extension}', fileAccess: false}}"
            await evaluate(settings, f"chrome.developerPrivate.updateExtensionConfiguration({switch_off})")
        await ended(agent.root)  # The browser reloads the extension.
        _, page = await (await agent.connect()).open(site.url("/page/a"))
        field = (await page.send("Runtime.evaluate", expression="document.querySelector('input')"))["result"]
        with pytest.raises(ProtocolError, match="Allow access to file URLs"):
            await page.send("DOM.setFileInputFiles", files=[__file__], objectId=field["objectId"])
        with pytest.raises(ProtocolError, match="Allow access to file URLs"):
            await page.send("Page.navigate", url=home.as_uri())
        await agent.leave()
