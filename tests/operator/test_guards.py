"""Approvals, the origin policy and mocks hold through kills and restarts, judged by what a server received."""

import asyncio

import psutil
import pytest
from aiohttp import web

import surefoot
from surefoot import click
from surefoot.engine.features.appearance import take_look
from surefoot.engine.features.approvals import Approvals
from surefoot.errors import InputError
from surefoot.recipes import replay
from surefoot.recipes.recording.saving import draft
from tests.operator.test_recovery import kill_renderers
from tests.support.caller import own_caller
from tests.support.command import wire
from tests.support.site import serve_site
from tests.support.sockets import answering
from tests.support.waiting import has_ended, until

PAY = """<button onclick="for (let n = 0; n < 20; n++) { hit('paid'); navigator.sendBeacon('/hit', 'paid') }">Pay</button>
<script>onpagehide = () => navigator.sendBeacon('/hit', 'left')</script>"""


def paths(site):
    return {each.path for each in site.received if each.method != "OPTIONS"} - {"/favicon.ico"}


@pytest.mark.parametrize("profile", [(), ("--profile", "killed")])
async def test_a_held_write_stays_when_the_server_is_killed(site, profile):
    async with wire("--confirm-writes", "*", *profile) as server:
        await server.call("navigate", url=site.page(PAY))
        assert "is held" in await server.call("act", steps=[{"op": "click", "target": "Pay"}])
        family = psutil.Process(server.process.pid).children(recursive=True)
        (watchdog,) = (each for each in family if not has_ended(each) and "surefoot-watchdog" in each.cmdline())
        watchdog.suspend()  # However late it is, the browser must not notice that the server has gone.
        server.process.kill()
        try:
            with pytest.raises(TimeoutError):
                await until(lambda: site.writes, 2)
        finally:
            watchdog.resume()
        await until(lambda: all(map(has_ended, family)))
    assert site.writes == []


@pytest.mark.parametrize("profile", [None, "closed"])
@pytest.mark.parametrize("idle", [True, False])
async def test_a_held_write_stays_when_the_browser_is_closed(site, profile, idle):
    async with own_caller(confirm_writes="*", profile=profile) as caller:
        browser = caller.workspace.browser
        browser.feature(Approvals).address = "http://127.0.0.1:1/watch"
        await caller.open(site.page(PAY))
        assert "is held" in await caller.act(click("Pay"))
        process = psutil.Process(browser.connector.current.process.pid)
        family = [process, *process.children(recursive=True)]
        if idle:
            await rest(caller)
    await until(lambda: all(map(has_ended, family)))
    assert site.writes == []


TRY_ALL = """(async (out, by) => {
  const ended = (thing) => new Promise((done) => thing.onloadend = thing.onopen = thing.onerror = done);
  const tries = [
    fetch(`${out}/${by}/get`), fetch(`${out}/${by}/head`, {method: 'HEAD'}), fetch(`${out}/${by}/post`, {method: 'POST'}),
    fetch(`/to?url=${out}/${by}/hop`, {method: 'POST'}), ended(new WebSocket(`${out}/socket/${by}`.replace('http', 'ws'))),
  ];
  await Promise.allSettled(tries);
})"""
WORKER = f"""const tried = {TRY_ALL}('OUT', location.search.slice(1));
  tried.then(() => self.postMessage?.(''));
  onconnect = (event) => tried.then(() => event.ports[0].postMessage(''));
  oninstall = (event) => event.waitUntil(tried);"""
PAGE = f"""<img src=OUT/image><script src=OUT/script></script><link rel=stylesheet href=OUT/style><script>
  navigator.sendBeacon('OUT/beacon');
  const xhr = new XMLHttpRequest(); xhr.open('POST', 'OUT/xhr'); xhr.send();
  var tried = Promise.allSettled([
    {TRY_ALL}('OUT', 'page'), fetch('OUT/put', {{method: 'PUT'}}), new Promise((done) => xhr.onloadend = done),
    new Promise((done) => new Worker('/worker.js?worker').onmessage = done),
    new Promise((done) => new SharedWorker('/worker.js?shared').port.onmessage = done),
    navigator.serviceWorker.register('/worker.js?service').then(() => navigator.serviceWorker.ready),
  ]);
</script>"""
CORS = ("Access-Control-Allow-Origin", "Access-Control-Allow-Methods")
SENDERS = ("page", "worker", "shared", "service")
READS = {"/image", "/script", "/style", *(f"/{by}/{how}" for by in SENDERS for how in ("get", "head"))}
WRITES = {"/beacon", "/xhr", "/put", *(f"/{by}/{how}" for by in SENDERS for how in ("post", "hop"))}
SOCKETS = {f"/socket/{by}" for by in SENDERS}


@pytest.mark.parametrize(
    ("policy", "arrives"),
    [
        ({"deny_origin": "other"}, set()),
        ({"allow_origin": "own other", "deny_origin": "other"}, set()),
        ({"allow_origin": "own"}, READS),
        ({"allow_origin": "own", "guard_all_requests": True}, set()),
        ({"allow_origin": "own other"}, READS | WRITES | SOCKETS),
        ({"deny_origin": "unused"}, READS | WRITES | SOCKETS),
    ],
)
async def test_what_another_origin_receives(site, policy, arrives):
    async with serve_site() as other:
        out = other.url("")
        other.route("/socket/*", answering())
        other.route("/put", lambda _: web.Response(headers=dict.fromkeys(CORS, "*")))
        site.route("/to", lambda request: web.Response(status=307, headers={"Location": request.query["url"]}))
        site.route(
            "/worker.js", lambda _: web.Response(text=WORKER.replace("OUT", out), content_type="text/javascript")
        )
        origins = {"own": site.url(""), "other": out, "unused": "unused.example"}
        settings = {name: each is True or [origins[word] for word in each.split()] for name, each in policy.items()}
        async with own_caller(**settings) as caller:
            view = await caller.open(site.page(PAGE.replace("OUT", out)))
            await caller.run("tried.then(() => 0)")
            await until(lambda: paths(other) >= arrives, 10)
    assert paths(other) == arrives and bool(other.received) == bool(arrives)
    assert ("Blocked: " in view) == (not arrives >= WRITES)


@pytest.mark.parametrize("source", ["'/worker.js'", "`data:text/javascript,${encodeURIComponent(code)}`"])
async def test_a_shared_worker_gets_no_socket_however_often_it_starts(site, source):
    site.route("/socket", answering())
    code = f"""const socket = new WebSocket('{site.url("/socket", "localhost").replace("http", "ws")}');
      const opened = new Promise((done) => socket.onopen = socket.onerror = (event) => done(event.type));
      onconnect = (event) => opened.then((how) => {{ event.ports[0].postMessage(how); close() }});"""
    site.route("/worker.js", lambda _: web.Response(text=code, content_type="text/javascript"))
    starts = f"new Promise((done) => new SharedWorker({source}).port.onmessage = (event) => done(event.data))"
    async with own_caller(deny_origin="localhost") as caller:
        url = site.page(f"<script>var code = `{code}`</script>Hello")
        for _ in range(3):
            await caller.open(url)
            assert await asyncio.wait_for(caller.run(starts), 20) == "error"
    assert "/socket" not in paths(site)


async def test_an_emulated_network_does_not_open_a_way_for_sockets(site):
    site.route("/socket", answering())
    opens = "new Promise(r => Object.assign(new WebSocket('{}'), {{onopen: () => r(true), onerror: () => r(false)}}))"
    own, other = (opens.format(site.url("/socket", host).replace("http", "ws")) for host in ("127.0.0.1", "localhost"))
    fetches = "fetch('/').then(() => true, () => false)"
    async with own_caller(deny_origin="localhost") as caller:
        await caller.open(site.page("Hello"))
        for network, online in (("fast 4g", True), ("offline", False), ("online", True)):
            assert not (await caller.call("develop", action="emulate", value=network)).is_error
            seen = [await caller.run(each) for each in (own, fetches, "navigator.onLine", other)]
            assert seen == [online, online, online, False], network
    assert not [each for each in site.received if each.headers["Host"].startswith("localhost")]


async def test_a_pattern_matches_what_the_browser_encodes(site):
    held = ["/überweisung", "/Überweisung/7", "/my orders/7", "/x?to=a+b", "/x?to=a b"]
    free, mocked = ["/uberweisung", "/my", "/x?to=ab"], ["/支払い {1}"]
    async with own_caller(confirm_writes=["POST /überweisung", "/my orders", "/x?to=a b"]) as caller:
        await caller.open(site.page("Hello"))
        assert not (await caller.call("develop", action="mock", url="POST /支払い {*}", status=200)).is_error
        for path in (*held, *free, *mocked):
            await caller.run(f"fetch('{path}', {{method: 'POST', body: '{path}'}}).then(() => 0, () => 0)")
    assert [each.body.decode() for each in site.writes] == free


@pytest.mark.parametrize("pattern", ["POTS /hit", "DELTE", "POST: /hit", "* /hit", "POST /a /b", "POST PUT /hit"])
async def test_a_pattern_with_a_slip_is_refused(caller, pattern):
    with pytest.raises(InputError, match=r"is not (an HTTP method|one pattern)"):
        surefoot.launch(confirm_writes=pattern)
    reply = await caller.call("develop", action="mock", url=pattern, status=200)
    assert reply.is_error and '"POST /orders"' in reply


async def rest(caller):
    link = caller.workspace.browser.connector.current
    await caller.workspace.browser._rest()
    assert not link.alive


async def kill_browser(caller):
    link = caller.workspace.browser.connector.current
    psutil.Process(link.process.pid).kill()
    await until(lambda: not link.alive)


async def crash_tab(caller):
    kill_renderers(caller.browser)
    await until(lambda: caller.workspace.current.driver.crashed)


@pytest.mark.parametrize("fault", [rest, kill_browser, crash_tab])
async def test_mocks_and_emulation_are_back_before_the_page_is(site, fault):
    facts = "[innerWidth, new Date(0).getHours(), matchMedia('(prefers-color-scheme: dark)').matches].join()"
    page = f"""<script>fetch('/pay', {{method: 'POST'}}); hit({facts})</script>
      <button onclick="fetch('/twice', {{method: 'POST'}})">Twice</button>"""
    async with own_caller() as caller:
        await caller.call("develop", action="mock", url="POST /pay", status=200)
        await caller.call("develop", action="mock", url="POST /twice", status=200, times=2)
        await caller.call("develop", action="emulate", value="timezone Asia/Tokyo")
        await take_look(caller.workspace.current, "700x500", "dark")
        await caller.open(site.page(page))
        await caller.do(click("Twice"))
        await fault(caller)
        await caller.do(click("Twice"))
        assert site.hits == ["700,9,true"] * 2 and not paths(site) & {"/pay", "/twice"}
        await caller.do(click("Twice"))
        assert "/twice" in paths(site)

        await caller.call("develop", action="unmock")
        await fault(caller)
        await caller.call("observe")
        assert "/pay" in paths(site)


async def test_a_tab_is_still_offline_after_a_restart(site):
    async with own_caller() as caller:
        await caller.open(site.page("Hello"))
        await caller.call("develop", action="emulate", value="offline")
        await rest(caller)
        site.received.clear()
        reply = await caller.call("observe")
        assert not reply.is_error and "offline" in reply and paths(site) == set()
        await caller.call("develop", action="emulate", value="online")
        assert "Hello" in await caller.call("navigate", go="reload")


async def test_a_tab_whose_mocks_cannot_be_put_back_does_nothing(site):
    async def refused(tab):
        await tab.driver.channel.send("Fetch.noSuchCommand")

    async with own_caller() as caller:
        await caller.call("develop", action="mock", url="POST /hit", status=200)
        url = site.page("<script>hit('loaded')</script>")
        await caller.open(url)
        await crash_tab(caller)
        hooks = caller.workspace.browser.tab_hooks.revived
        hooks.insert(0, refused)
        for _ in range(2):
            assert "could not be put back" in await caller.call("navigate", url=url)
        hooks.remove(refused)
        await caller.open(url)
    assert site.hits == []


async def test_a_recipe_keeps_mocks_that_its_steps_used_up_and_says_so(caller, site):
    url = site.page("<script>hit('loaded')</script><button onclick=hit('pressed')>Go</button>")
    await caller.call("develop", action="mock", url="POST /hit", status=200, times=1)
    await caller.open(url)
    await caller.call("develop", action="mock", url="POST /hit", status=200, times=1)
    await caller.do(click("Go"))
    await caller.do(click("Go"))
    journal = list(caller.workspace.current.session.journal)
    made = draft(journal, {})
    (note,) = (each for each in made.notes if "mock" in each)
    assert '"POST /hit"' in note and "will not reach the site" in note and site.hits == ["pressed"]
    await replay(await (await caller.browser.new_session()).open(), made.recipe)
    assert site.hits == ["pressed"] * 2
    assert not [each for each in draft(journal[-1:], {}).notes if "mock" in each]
