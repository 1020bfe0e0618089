"""The watch page, used in a real browser by a person whom a second Surefoot plays."""

import asyncio
import re

import aiohttp
import psutil
import pytest

from surefoot.engine.features.takeover import turns
from surefoot.server.watch.web_server import serve_watch
from tests.support.command import kept_open, stdio_client, text_of
from tests.support.waiting import until
from tests.support.watching import person_at, served_agent

PLACES = "<style>body > [id] { position: fixed; left: 0; width: 400px; height: 100px; box-sizing: border-box }</style>"
FIELD = f"""{PLACES}<input id=code aria-label=Code style="top: 0" autofocus
onkeydown="if (event.key == 'Enter') hit(value)">"""
WALL = f"""{FIELD}<button id=go style="top: 200px" onclick="confirm('Sure?') && hit(code.value)">Sign in</button>
<p style="margin-top: 400px">&lt;b id=injected&gt;Wall&lt;/b&gt;</p>"""
FIELD_AT, BUTTON_AT = (200, 50), (200, 250)
CALLS = "document.getElementById('calls')"


@pytest.fixture(scope="module")
async def stage(tmp_path_factory):
    """One watched workspace and one `surefoot watch`, in a home where no other test's server shows up."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUREFOOT_HOME", str(tmp_path_factory.mktemp("w")))
        async with (
            kept_open(served_agent(viewport="800x600", record_trace=True)) as agent,
            kept_open(serve_watch()) as address,
        ):
            yield agent, address


@pytest.fixture
async def agent(stage):
    agent = stage[0]
    yield agent
    await agent.served.takeover.free.wait()
    for tab in agent.browser.tabs:
        await tab.close()
    agent.served.takeover.untold, agent.served.takeover.request, agent.served.workspace.current = False, None, None
    agent.served.history.calls.clear()


@pytest.fixture
async def person(stage, agent, caller):
    async with person_at(caller, stage[1]) as person:
        yield person


async def test_a_person_takes_over_signs_in_and_hands_back(agent, person, site):
    await agent.do("navigate", url=site.page(WALL))
    await person.sees("<b id=injected>Wall</b>")
    await person.click_at(*BUTTON_AT)  # Only watching, so this must not reach the page.
    await agent.do("act", steps=[{"op": "dialog", "accept": True}])
    await agent.do("page", action="dialogs", value="accept")

    await person.take_over()
    acting = asyncio.create_task(agent.call("act", steps=[{"op": "click", "target": "Sign in"}]))
    looking = asyncio.create_task(agent.call("observe"))
    await person.click_at(*FIELD_AT)
    await person.type("Ab +1é🙂x")
    await person.press("Backspace")
    await person.click_at(*BUTTON_AT)
    await person.sees("Sure?")  # Neither the agent's armed answer nor its policy has accepted it.
    assert site.hits == []
    await person.click("OK")
    assert await until(lambda: site.hits) == ["Ab +1é🙂"]

    assert not (acting.done() or looking.done())
    await person.hand_back()
    assert (await acting).is_error and "Nothing was done" in await acting
    assert "A person took over" in await looking and "Ab +1é🙂" in await looking
    await person.finds(f"{CALLS}.querySelector('.failed')?.textContent.match(/Sign in.*Nothing was done/)")
    assert "Nothing was done" in (await agent.do("page", action="trace")).value.path.read_text(encoding="utf-8")


async def test_the_browser_is_not_handed_back_by_accident(agent, person, site):
    await agent.do("navigate", url=site.page(FIELD))
    async with served_agent("Other"):
        await person.sees("Other")
        await person.take_over(times=2)
        await person.press("Space", "Enter")
        assert await until(lambda: site.hits) == [" "]
        assert await person.run("document.querySelector('#sessions [aria-current=false]').disabled")
    await person.run("setTimeout(() => location.reload())")
    await until(lambda: person.caller.workspace.current.dialog)
    assert agent.served.takeover.held
    await person.caller.do({"op": "dialog", "accept": True})  # Leaving on purpose does let go.
    await agent.do("observe")


async def test_a_paste_is_a_paste_and_a_huge_one_is_explained(agent, person, site):
    script = """<script>code.onpaste = (event) => {
        const text = event.clipboardData.getData('text');
        hit('pasted ' + text);
        if (text == 'taken') event.preventDefault();
    }</script>"""
    await agent.do("navigate", url=site.page(FIELD + script))
    await person.take_over()

    async def paste(expression):
        copy = f"(event) => (event.clipboardData.setData('text/plain', {expression}), event.preventDefault())"
        await person.run(f"document.oncopy = {copy}; document.execCommand('copy')", userGesture=True)
        await person.press("Control+v")

    for count, expression in enumerate(["'12 34'", "'taken'"], 1):
        await paste(expression)
        await until(lambda count=count: len(site.hits) == count)
    await paste("'x'.repeat(1_100_000)")
    await person.sees("Nothing was pasted: it has 1,100,000 characters")
    await person.press("Enter")
    await until(lambda: len(site.hits) == 3)
    assert site.hits == ["pasted 12 34", "pasted taken", "12 34"]


async def test_a_macs_editing_keys_work_in_any_browser(agent, person, site):
    await agent.do("navigate", url=site.page(FIELD))
    await person.driver.channel.send("Emulation.setUserAgentOverride", userAgent="Macintosh", platform="MacIntel")
    await person.caller.call("navigate", go="reload")
    await person.take_over()
    await person.type("old")
    await person.press("Meta+a")
    await person.type("two three")
    await person.press("Alt+Backspace", "Meta+ArrowLeft")
    await person.type("one ")
    await person.press("Enter")
    assert await until(lambda: site.hits) == ["one two "]


async def test_dialogs_in_any_tab_are_answered_by_keyboard_and_the_keys_go_on(agent, person, site):
    prompting = "<script>fetch('/cue').then(() => hit('answered ' + prompt('Your name?', 'nobody')))</script>"
    cue = asyncio.Event()

    async def on_cue(_):
        await cue.wait()
        return aiohttp.web.Response()

    site.route("/cue", on_cue)
    await agent.do("navigate", url=site.page(FIELD + prompting, host="localhost"))
    await agent.do("navigate", url=site.page(WALL), new="tab")
    first = agent.browser.tabs[0].handle
    await person.sees("Wall")
    await person.take_over()
    cue.set()
    await person.sees(f"Another tab, {first}, says", "Your name?")
    assert "dialog" in await person.run("document.querySelector('#tabs button').textContent")
    await person.type("Ada\n")
    await person.type("second\n")
    await until(lambda: len(site.hits) == 2)
    assert sorted(site.hits) == ["answered Ada", "second"]

    await person.click_at(*BUTTON_AT)
    await person.sees("Sure?")
    await person.press("Escape", "Shift+Tab", "End")
    await person.type("!\n")
    await until(lambda: len(site.hits) == 3)
    await person.press("Shift+Escape", "Shift+Tab", "Enter")
    await person.type("first\n")
    await until(lambda: len(site.hits) == 4)
    assert site.hits[2:] == ["second!", "first"]


async def test_back_reload_and_a_native_dropdown(agent, person, site):
    options = "<option>Chile<optgroup label=North><option disabled>Iceland<option>Norway</optgroup><option>Nepal"
    start = site.page(f"{PLACES}<select id=land style='top: 0' onchange='hit(value)'>{options}</select>", "/start")
    await agent.do("navigate", url=start)
    await agent.do("navigate", url=site.page("Next", "/next"))
    await person.take_over()
    await person.click("Reload")
    await until(lambda: [each.path for each in site.received].count("/next") == 2)
    await person.click("Back")
    await person.finds("document.getElementById('address').textContent.endsWith('/start')")
    await person.click("Back")
    await person.sees("There is no page to go back to.")

    await person.click_at(*FIELD_AT)
    await person.sees("Choose an option")
    await person.press("ArrowDown", "Enter")
    assert await until(lambda: site.hits) == ["Norway"]
    await person.press("Space")
    await person.sees("Choose an option")
    await person.click("Nepal")
    await until(lambda: site.hits == ["Norway", "Nepal"])


async def test_the_agent_hears_of_a_takeover_in_a_popup_that_closed(agent, person, site):
    popup = site.page(f"{PLACES}<button id=done style='top: 0' onclick='window.close()'>Done</button>")
    await agent.do("navigate", url=site.page(f"<button onclick=\"window.open('{popup}')\">Sign in</button>"))
    await agent.do("act", steps=[{"op": "click", "target": "Sign in"}], find="Done")
    await person.finds(f"document.getElementById('address').textContent == '{popup}'")
    await person.take_over()
    await person.click_at(*FIELD_AT)
    await person.finds("document.querySelectorAll('#tabs button[aria-current=true]:only-child').length")
    await person.hand_back()
    assert "A person took over" in await agent.call("observe")
    assert "A person took over" not in await agent.do("observe")


async def test_a_password_given_as_text_is_masked(agent, person, site):
    await agent.do("navigate", url=site.page("<input aria-label=Name><input aria-label=Key type=password>"))
    await agent.do("program", code="later = 'kept-for-later'")
    await agent.do(
        "act",
        steps=[{"op": "fill", "target": "Name", "text": "Ada"}, {"op": "fill", "target": "Key", "value": "hunter-one"}],
    )
    await agent.do("act", steps=[{"op": "type", "target": "Name", "text": "!\thunter-two"}])
    await agent.do("program", code="fill('Key', 'hunter-three'); fill('Key', later); fill('Name', 'Grace')")
    assert (await agent.call("act", steps=[{"op": "fill", "target": "css=[", "text": "hunter-four"}])).is_error
    assert (await agent.call("act", steps=[{"op": "fill", "text": "hunter-five", "odd": 1}])).is_error
    assert (await agent.call("program", code="fill('Key', 'hunter-six'")).is_error
    await person.finds(f"{CALLS}.childElementCount == 8")
    listed = await person.run(f"{CALLS}.textContent")
    assert 'fill "Name" "Ada"' in listed and 'fill "Key" "[masked]"' in listed and "fill('Name', 'Grace')" in listed
    assert "hunter" not in listed and "kept-for-later" not in listed


async def test_the_calls_keep_their_place(agent, person, site):
    await agent.do("navigate", url=site.page("Hello"))

    async def call(times):
        for _ in range(times):
            await agent.call("nothing")
        newest = agent.served.history.calls[-1].number
        await person.finds(f"{CALLS}.lastElementChild?.dataset.number == {newest}")

    await call(100)
    at_end = f"(list => list.scrollHeight - list.scrollTop - list.clientHeight)({CALLS}) < 2"
    assert await person.run(at_end)
    await person.caller.call("page", action="resize", value="900x500")
    await person.finds(at_end)
    await person.run(
        f"{CALLS}.scrollTop = 0; globalThis.read = {CALLS}.children[1]; read.querySelector('summary').click()"
    )
    place = "[read.getBoundingClientRect().top, read.firstChild.open]"
    before = await person.run(place)
    await call(5)
    assert await person.run(place) == before and before[1]
    await person.click("5 new calls")
    assert await person.run(f"{CALLS}.childElementCount == 100 && {CALLS}.scrollTop > 0")


async def test_a_screencast_that_fails_to_start_is_tried_again(agent, person, site, monkeypatch):
    transport = (await agent.browser.connector.link()).connection.transport
    send, spoilt = transport.send, []

    def spoil_twice(message):
        if message["method"] == "Page.startScreencast" and len(spoilt) < 2:
            spoilt.append(message)
            message = message | {"params": {"quality": "no number"}}
        send(message)

    monkeypatch.setattr(transport, "send", spoil_twice)
    await agent.do("navigate", url=site.page("Hello"))
    await person.has_picture()
    assert len(spoilt) == 2


async def test_what_has_closed_or_died_is_said_and_nothing_is_swapped(agent, person, site, tmp_path):
    await agent.do("navigate", url=site.page("Mine", "/mine"))
    await agent.do("navigate", url=site.page("Extra"), new="session")
    await person.sees("Extra")
    await agent.browser.close_session(agent.browser.tabs[-1].session)
    await person.sees("has closed. Choose another above.")

    (tmp_path / "secrets.toml").write_text(f'[pin]\nvalue = "hunter2-pin"\norigins = ["{site.url("")}"]')
    ours = set(psutil.Process().children())
    async with stdio_client("--secrets", tmp_path / "secrets.toml") as other:
        await other.call_tool("browser_navigate", {"url": site.page(WALL)})
        await person.sees("MCP in")
        await person.click("MCP in")
        await person.has_picture()
        (server,) = set(psutil.Process().children()) - ours
        next(each for each in server.children() if "--remote-debugging-pipe" in each.cmdline()).kill()
        await person.sees("The browser has stopped.")
        assert await person.run("document.getElementById('screen').hidden")
        await other.call_tool("browser_observe", {})
        await person.has_picture()

        await other.call_tool("browser_act", {"steps": [{"op": "fill", "target": "Code", "secret": "pin"}]})
        await person.sees("Secrets are covered", 'fill "Code" "pin"')
        assert "hunter2" not in await person.run("document.body.innerHTML")
    await person.sees("This session has ended. Choose another above.", 'fill "Code" "pin"')
    await person.click("Shell default")
    await person.sees("/mine")


async def test_the_agent_asks_and_its_address_shows_only_its_own_browser(agent, caller, site):
    await agent.do("navigate", url=site.page("Another client's page"))
    async with stdio_client("--pause-after", "0.5", "--viewport", "800x600") as client:

        async def ask(**more):
            return text_of(await client.call_tool("browser_page", {"action": "ask_person", **more}))

        assert "Give a reason" in await ask()
        await client.call_tool("browser_navigate", {"url": site.page(FIELD)})
        address = re.search(r"http://\S+", await ask(reason="Enter the <b>code</b>"))[0]
        assert (await ask()).startswith(f"Paused for a person. Nobody has taken over at {address}")
        async with person_at(caller, address) as person:
            await person.sees("Enter the <b>code</b>")
            await person.take_over()
            assert "Shell default" not in await person.run("document.body.textContent")
            assert "They have taken over" in await ask(reason="Enter the <b>code</b>")
            await person.type("4711")
            await person.hand_back()
            answer = await ask()
            assert "has handed it back" in answer and '"Code" = "4711"' in answer

            assert address in await ask(reason="Approve the payment")
            await person.click("Decline")
            await person.finds("document.title == 'Surefoot'")
            assert "The person declined" in await ask()

            await ask(reason="Never mind")
            await person.sees("Never mind")
            await client.call_tool("browser_navigate", {"go": "reload"})
            await person.finds("document.title == 'Surefoot'")


async def test_the_next_reply_tells_of_a_decline_and_the_same_reason_asks_again(agent, person, site):
    await agent.do("navigate", url=site.page(FIELD))
    for look_first in (True, False):
        assert "Tell them to open" in await agent.do("page", action="ask_person", reason="Sign in")
        await person.click("Decline")
        await person.finds("document.title == 'Surefoot'")
        assert "The person declined" in await (agent.do("observe") if look_first else agent.do("navigate", go="reload"))
        assert "declined" not in await agent.do("observe")
    await agent.do("page", action="ask_person", reason="Sign in")
    await person.take_over()
    await person.hand_back()
    assert "has handed it back" in await agent.do("observe")
    assert "Tell them to open" in await agent.do("page", action="ask_person", reason="Sign in")


async def test_closing_the_watch_page_ends_the_wait_and_a_reload_does_not(stage, agent, caller, site, monkeypatch):
    monkeypatch.setattr(turns, "_RELOAD", 2)
    await agent.do("navigate", url=site.page(FIELD))
    await agent.do("page", action="ask_person", reason="Enter the code")
    waiting = asyncio.create_task(agent.call("page", action="ask_person"))
    async with person_at(caller, stage[1]) as person:
        await person.sees("Enter the code")
        await caller.call("navigate", go="reload")
        await person.take_over()
        assert not (await asyncio.wait([waiting], timeout=2))[0]
    assert "closed the watch page without answering" in await waiting and not agent.served.takeover.held


async def test_a_waiting_request_returns_at_the_hand_back_once_the_page_has_loaded(agent, person, site):
    rest = asyncio.Event()

    async def slowly(request):
        response = aiohttp.web.StreamResponse(headers={"Content-Type": "text/html"})
        await response.prepare(request)
        await response.write(b"<title>Account</title>")
        await rest.wait()
        await response.write(b"Welcome, Ada")
        return response

    site.route("/account", slowly)
    await agent.do("navigate", url=site.page(f"{PLACES}<a id=go href=/account style='top: 0'>Sign in</a>"))
    await agent.do("page", action="ask_person", reason="Sign in")
    waiting = asyncio.create_task(agent.do("page", action="ask_person"))
    await person.sees("The agent waits for you")
    await person.take_over()
    await person.click_at(*FIELD_AT)
    await person.finds("document.getElementById('address').textContent.endsWith('/account')")
    assert not waiting.done()
    await person.hand_back()
    rest.set()
    assert "has handed it back" in await waiting and "Welcome, Ada" in await waiting


async def test_a_held_write_is_sent_only_if_the_person_allows_it(caller, site):
    form = """<form method=post action="/pay?token=9f2a"><input name=sum aria-label=Sum>
    <input name=word aria-label=Word type=password><button>Pay</button></form>"""
    async with stdio_client("--confirm-writes", "POST /pay") as client:

        async def call(tool, **arguments):
            return text_of(await client.call_tool(f"browser_{tool}", arguments))

        async def pay(amount):
            await call("navigate", url=site.page(form))
            fills = [
                {"op": "fill", "target": name, "text": text} for name, text in [("Sum", amount), ("Word", "hunter2")]
            ]
            return await call("act", steps=[*fills, {"op": "click", "target": "Pay"}])

        address = re.search(r"Ask them to open (http://[^\s,]+)", await pay("<b>900</b>"))[1]
        async with person_at(caller, address) as person:
            await person.sees(
                f"POST {site.url('/pay')}?token=[masked]", "sum\n<b>900</b>\nword\n[masked]", "Denied in 4:"
            )
            await person.has_picture()
            await person.finds_it_sound()
            await person.click("Deny")
            denied = await call("observe")
            assert "a person refused it" in denied and '"Sum" = "<b>900</b>"' in denied

            await pay("12")
            await person.sees("sum\n12")
            assert site.writes == []
            await person.click("Allow", exact=True)
            assert "A person allowed POST /pay" in await call("observe")
            await person.finds("document.title == 'Surefoot'")
            await pay("13")  # Nobody answers this one.
    assert [each.body for each in site.writes] == [b"sum=12&word=hunter2"]


async def test_without_a_server_nobody_can_be_asked(caller):
    answer = await caller.call("page", action="ask_person", reason="Sign in")
    assert answer.is_error and "surefoot mcp" in answer


async def test_no_browser_of_ours_opens_a_watch_page(stage, agent, caller, site):
    await agent.do("navigate", url=site.page("Hello"))
    own = re.search(r"http://\S+", await agent.do("page", action="ask_person", reason="Sign in"))[0]
    for address in (own, stage[1]):
        for host in ("127.0.0.1", "LocalHost.", "127.1", "2130706433", "0.0.0.0", "[::ffff:127.0.0.1]", "a.localhost"):
            for anyone in (agent, caller):
                assert "only a person may open" in await anyone.call("navigate", url=address.replace("127.0.0.1", host))
    site.route("/away", lambda _: aiohttp.web.Response(status=302, headers={"Location": own}))
    links = site.page(f"<a href='{own}'>Link</a> <a href=/away>Redirect</a> <a href='{own}' target=_blank>Popup</a>")
    for name in ("Link", "Redirect", "Popup"):
        await agent.do("navigate", url=links)
        await agent.call("act", steps=[{"op": "click", "target": name}])
        seen = await agent.call("observe", tab=agent.browser.tabs[-1].handle)
        assert "about:blank" in seen and "Surefoot" not in seen


async def test_a_port_is_free_for_browsers_again_once_its_watch_page_has_gone(caller):
    async with serve_watch() as address:
        pass
    assert "only a person" not in await caller.call("navigate", url=address)


async def test_the_page_is_accessible_and_fits_any_window(agent, person, site):
    await agent.do("navigate", url=site.page(WALL, "/" + "long" * 60))
    await agent.call("act", steps=[{"op": "click", "target": "css=["}])
    await agent.do("act", steps=[{"op": "click", "target": "Sign in"}])
    await agent.do("page", action="ask_person", reason="Answer the question. " * 5)
    await person.sees("Sure?", "Answer the question.")
    await person.click("Take over")
    await person.sees("You have mouse and keyboard")
    await person.finds_it_sound()
    await person.click("Cancel")
    await person.hand_back()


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
