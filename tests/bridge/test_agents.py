"""Agents at work in one browser, through the real extension."""

import asyncio
import json
from pathlib import Path

import pytest

from surefoot.bridge import status
from surefoot.cdp.connection import Disconnected, ProtocolError
from tests.support.own_chrome import evaluate, navigate
from tests.support.relay import click, ended, record
from tests.support.waiting import until

GROUPS = """chrome.tabGroups.query({}).then(groups => Promise.all(groups.map(async group =>
    [group.title, (await chrome.tabs.query({groupId: group.id})).map(tab => tab.title).sort()])))"""


async def press(popup, name):
    button = f"[...document.querySelectorAll('button')].find(b => (b.ariaLabel ?? b.textContent) == {json.dumps(name)})"
    await until(lambda: evaluate(popup, f"!!{button}"))
    await evaluate(popup, f"{button}.onclick()")


async def test_three_agents_work_in_one_signed_in_browser_and_nothing_crosses_over(chrome, site, join):
    mine = await chrome.open(site.url("/login/ada"))
    before = await chrome.tabs()
    agents = await asyncio.gather(*map(join, "abc"))

    async def work(agent):
        (_, page), _ = await asyncio.gather(*(agent.open(site.url(f"/page/{agent.label}{n}")) for n in (1, 2)))
        await click(page)
        return await evaluate(page, "document.title")

    assert await asyncio.gather(*map(work, agents)) == ["a1", "b1", "c1"]
    await until(lambda: len(site.hits) == 3)
    assert sorted(site.hits) == ["a1", "b1", "c1"]
    assert {each.headers["Cookie"] for each in site.writes} == {"user=ada"}
    assert dict(await chrome.in_extension(GROUPS)) == {name: [f"{name}1", f"{name}2"] for name in "abc"}
    assert await chrome.in_extension("chrome.action.getBadgeText({})") == "3"
    seen = await agents[0].tabs()
    assert [target for target, info in seen.items() if info["active"]] == [mine]
    assert sorted(info["heldBy"] for info in seen.values() if "heldBy" in info) == ["b", "b", "c", "c"]
    assert [link[:2] for link in await status.chain()] == [("installed", True), ("broker", True), ("extension", True)]

    await agents[0].take(mine)
    await asyncio.gather(*(agent.leave() for agent in agents))
    await chrome.until_tabs_are(before)


async def test_a_tab_has_one_owner(chrome, site, join):
    mine = await chrome.open(site.url("/page/mine"))
    agents = [await join("a"), await join("b")]
    with pytest.raises(ProtocolError, match="do not hold"):
        await agents[0].root.send("Target.closeTarget", targetId=mine)

    outcomes = await asyncio.gather(*(agent.take(mine) for agent in agents), return_exceptions=True)
    if isinstance(outcomes[0], Exception):
        outcomes.reverse()
        agents.reverse()
    (page, refusal), (owner, other) = outcomes, agents
    assert f'"{owner.label}" holds that tab' in refusal.reason
    assert (await page.send("Page.getFrameTree"))["frameTree"]["frame"]["id"] == mine

    _, own_page = await other.open()
    for channel in (other.root, own_page):
        with pytest.raises(ProtocolError):
            await channel.send("Target.closeTarget", targetId=mine)
    with pytest.raises(ProtocolError, match="do not hold"):
        await other.root.send("Target.detachFromTarget", sessionId=page.id)

    await owner.root.send("Target.detachFromTarget", sessionId=page.id)
    assert await evaluate(await other.take(mine), "document.title") == "mine"


async def test_commands_keep_their_order_and_a_hung_one_blocks_no_other_tab(chrome, join):
    agent = await join("a")
    (target, stuck), (_, page) = await agent.open(), await agent.open()
    hung = stuck.send("Runtime.evaluate", expression="new Promise(() => {})", awaitPromise=True)
    await asyncio.gather(*(page.send("Runtime.evaluate", expression=f"(self.n ??= []).push({n})") for n in range(200)))
    assert await evaluate(page, "n") == list(range(200))
    assert len(await evaluate(page, "'é'.repeat(3e6)")) == 3_000_000

    destroyed = record(agent.root, "Target.targetDestroyed")
    await chrome.cdp.root.send("Target.closeTarget", targetId=target)
    with pytest.raises(Disconnected, match="tab was closed"):
        await hung
    assert await until(lambda: destroyed) == [{"targetId": target}]


async def test_a_cross_site_frame_is_a_child_session(chrome, site, join):
    agent = await join("a")
    _, page = await agent.open()
    attached = record(page, "Target.attachedToTarget")
    await page.send("Target.setAutoAttach", autoAttach=True, flatten=True, waitForDebuggerOnStart=True)
    await page.send("Page.navigate", url=site.url("/framed/localhost"))
    [child] = await until(lambda: attached)
    assert child["waitingForDebugger"]
    frame = agent.cdp.channel(child["sessionId"])
    await frame.send("Target.setAutoAttach", autoAttach=True, flatten=True, waitForDebuggerOnStart=True)
    await frame.send("Runtime.runIfWaitingForDebugger")
    await until(lambda: evaluate(frame, "document.title == 'inner'"))


@pytest.mark.parametrize("opening", ["open('/page/popup')", "open('/page/popup', '', 'noopener')", "open()"])
async def test_a_popup_belongs_to_its_openers_agent_and_stays_behind(chrome, site, join, opening):
    mine = await chrome.open(site.url("/page/mine"))
    agent, other = await join("a"), await join("b")
    created, leaked = record(agent.root, "Target.targetCreated"), record(other.root, "Target.targetCreated")
    opener, page = await agent.open(site.url("/page/opener"))
    await evaluate(page, f"void {opening}")
    popup = (await until(lambda: created))[0]["targetInfo"]
    assert popup["openerId"] == opener
    await agent.take(popup["targetId"])
    seen = await other.tabs()
    assert (seen[popup["targetId"]]["heldBy"], seen[mine]["active"], leaked) == ("a", True, [])

    await agent.leave()
    assert popup["targetId"] not in await other.tabs()


async def test_a_download_is_reported_with_its_file(chrome, site, join):
    agent, other = await join("a"), await join("b")
    began, leaked = record(agent.root, "Browser.downloadWillBegin"), record(other.root, "Browser.downloadWillBegin")
    progress = record(agent.root, "Browser.downloadProgress")
    target, page = await agent.open(site.url("/page/a"))
    await evaluate(page, "location = '/file/report.txt'")
    [done] = await until(lambda: [event for event in progress if event["state"] == "completed"])
    assert Path(done["filePath"]).read_text() == "text of report.txt"
    assert [(event["guid"], event["frameId"]) for event in began] == [(done["guid"], target)]
    assert leaked == []


async def test_what_the_extension_cannot_do_is_refused_with_the_way_out(chrome, site, join):
    settings = await chrome.open("chrome://version")
    agent = await join("a")
    with pytest.raises(ProtocolError, match="browser's own pages"):
        await agent.take(settings)
    assert "heldBy" not in (await (await join("b")).tabs())[settings]
    with pytest.raises(ProtocolError, match="without --extension"):
        await agent.root.send("Target.createBrowserContext")

    target, page = await agent.open(site.url("/page/a"))
    with pytest.raises(ProtocolError, match="cookies"):
        await page.send("Network.getAllCookies")
    with pytest.raises(ProtocolError, match="browser's own pages"):
        await page.send("Page.navigate", url="chrome://version")
    async with chrome.inside(target) as by_hand:
        await by_hand.send("Page.navigate", url="chrome://version")
    assert "browser's own pages" in await ended(page)


async def test_blocked_sites_are_enforced_by_the_extension(chrome, site, join):
    bank = await chrome.open(site.url("/page/bank", "my.bank.localhost"))
    agent = await join("a")
    held = await agent.take(bank)
    async with chrome.extension_page("popup.html") as popup:
        typed = "document.querySelector('#new-site').value = ' HTTPS://www.Bank.localhost:8/x '"
        await evaluate(popup, f"{typed}; document.querySelector('#block').requestSubmit()")
        assert "blocked bank.localhost" in await ended(held)
        assert bank not in await agent.tabs()
        with pytest.raises(ProtocolError, match="has blocked"):
            await agent.take(bank)

        _, page = await agent.open(site.url("/page/near", "notbank.localhost"))
        with pytest.raises(ProtocolError, match="has blocked"):
            await navigate(page, site.url("/page/direct", "bank.localhost"))
        for path in ("/redirect/bank.localhost", "/framed/bank.localhost"):
            _, page = await agent.open()
            page.send("Page.navigate", url=site.url(path))
            assert "has blocked" in await ended(page)

        await press(popup, "Unblock bank.localhost")
    assert await evaluate(await agent.take(bank), "document.title") == "bank"


async def test_stop_holds_until_the_person_resumes(chrome, site, join):
    agent, other = await join("<b>a</b>"), await join("b")
    (target, page), (_, untouched) = await agent.open(site.url("/page/a")), await other.open()
    async with chrome.extension_page("popup.html") as popup:
        await press(popup, "Stop <b>a</b>")
        assert "pressed Stop" in await ended(page)
        for attempt in (agent.take(target), agent.open(), agent.tabs()):
            with pytest.raises(ProtocolError, match="pressed Stop"):
                await attempt
        assert await evaluate(untouched, "1 + 1") == 2
        await press(popup, "Resume <b>a</b>")
    assert await evaluate(await agent.take(target), "document.title") == "a"


async def test_the_person_can_limit_agents_to_shared_tabs(chrome, site, join):
    private, shared = await chrome.open(site.url("/page/private")), await chrome.open(site.url("/page/shared"))
    agent = await join("a")
    held = await agent.take(private)
    async with chrome.extension_page("popup.html") as popup:
        await press(popup, "Share this tab")
        await evaluate(popup, "document.querySelector('#shared-only').click()")
        assert "only shared tabs" in await ended(held)
        assert [(target, info["shared"]) for target, info in (await agent.tabs()).items()] == [(shared, True)]
        with pytest.raises(ProtocolError, match="only shared tabs"):
            await agent.take(private)
        await agent.take(shared)
        await evaluate(popup, "document.querySelector('#shared-only').click()")


async def test_listing_wakes_no_tab_and_taking_one_wakes_only_that(chrome, site, join):
    for name in ("asleep1", "asleep2"):
        await chrome.open(site.url(f"/page/{name}"), background=True)
    asleep = "chrome.tabs.query({title: 'asleep*'})"
    await chrome.in_extension(f"{asleep}.then(tabs => Promise.all(tabs.map(tab => chrome.tabs.discard(tab.id))))")
    agent = await join("a")
    [target] = [target for target, info in (await agent.tabs()).items() if info["title"] == "asleep1"]
    page = await agent.take(target)
    await until(lambda: evaluate(page, "document.title == 'asleep1'"))
    assert await chrome.in_extension(f"{asleep}.then(tabs => tabs.map(tab => tab.discarded))") == [False, True]


async def test_a_background_tab_keeps_drawing_also_after_a_screencast(chrome, site, join):
    _, page = await (await join("a")).open(site.url("/page/a"))
    frames = record(page, "Page.screencastFrame")
    # Throttled to one a second, these would not come within the minute.
    draw = "(async () => { for (let n = 0; n < 70; n++) await new Promise(requestAnimationFrame) })()"
    await asyncio.wait_for(evaluate(page, draw), 60)
    assert frames == []
    await page.send("Page.startScreencast")
    await until(lambda: frames)
    await page.send("Page.stopScreencast")
    await asyncio.wait_for(evaluate(page, draw), 60)
    assert (await page.send("Page.captureScreenshot"))["data"]


async def test_a_page_that_objects_to_leaving_is_closed_all_the_same(chrome, site, join):
    before = await chrome.tabs()
    agent = await join("a")
    for _ in range(2):
        target, page = await agent.open(site.url("/page/draft"))
        await evaluate(page, "void (onbeforeunload = event => event.preventDefault())")
        await click(page)
    await asyncio.wait_for(agent.root.send("Target.closeTarget", targetId=target), 20)
    await agent.leave()
    await chrome.until_tabs_are(before)
