"""Every write is in the receipt, whoever sends it, and what only reads or polls is counted."""

import pytest
from aiohttp import web

from surefoot import click
from tests.support.caller import own_caller
from tests.support.sockets import answering
from tests.support.waiting import until

SAVE = "fetch('/save?status=500', {method: 'POST'})"
SENDERS = {
    "frame": ("<iframe id=f src=/inner></iframe>", "f.contentWindow.postMessage(1, '*')"),
    "worker": ("<script>w = new Worker('/worker.js')</script>", "w.postMessage(1)"),
    "nested worker": ("<script>w = new Worker('/outer.js')</script>", "w.postMessage(1)"),
    "shared worker": ("<script>w = new SharedWorker('/shared.js')</script>", "w.port.postMessage(1)"),
    "new tab": ("<form id=f method=post target=_blank action=/save?status=500></form>", "f.submit()"),
    "timer": (f"<script>dirty = 0; setInterval(() => dirty && (dirty = 0, {SAVE}), 50)</script>", "dirty = 1; setTimeout(() => 0, 200)"),
}  # fmt: skip


def script(site, path, source):
    site.route(path, lambda _: web.Response(text=source, content_type="text/javascript"))


def button(action):
    return f'<button onclick="{action}">Save</button>'


@pytest.mark.parametrize("sender", SENDERS)
async def test_a_write_is_listed_whoever_sends_it(caller, site, sender):
    script(site, "/worker.js", f"onmessage = () => {SAVE}")
    script(site, "/outer.js", "inner = new Worker('/worker.js'); onmessage = () => inner.postMessage(1)")
    script(site, "/shared.js", f"onconnect = ({{ports}}) => ports[0].onmessage = () => {SAVE}")
    site.page(f"<script>onmessage = () => {SAVE}</script>", "/inner")
    html, action = SENDERS[sender]
    view = await caller.open(site.page(html + button(action)))
    reply = await caller.act(click("Save"))
    assert reply.states == ["done" if sender == "timer" else "failed"]
    assert reply.count("POST /save?status=500 500 (failed)") == 1 == len(site.writes)
    assert "Pending" not in view + reply


@pytest.mark.every_transport
async def test_a_service_worker_that_hides_a_failure_does_not_hide_it_from_us(caller, site):
    answer = "e.respondWith(fetch(e.request).then(() => new Response('queued')))"
    script(
        site, "/sw.js", f"onactivate = () => clients.claim(); onfetch = (e) => e.request.method == 'POST' && {answer}"
    )
    await caller.open(site.page(button(SAVE)))
    await caller.run(
        "navigator.serviceWorker.register('/sw.js'); new Promise(r => navigator.serviceWorker.oncontrollerchange = () => r())"
    )
    assert [(each.method, each.status) for each in (await caller.act(click("Save"))).value.requests] == [("POST", 500)]


@pytest.mark.every_transport
async def test_a_write_that_a_popup_has_its_opener_send(caller, site):
    site.page(button("opener.save()"), "/popup")
    await caller.open(site.page(f"<script>save = () => {SAVE}</script>" + button("window.open('/popup')")))
    (event,) = (await caller.do(click("Save"))).value.events
    assert "/save?status=500 500" in await caller.act(click("Save"), tab=event.tab)


@pytest.mark.parametrize("body", ["'WORD'", "new Blob(['WORD'])"])
async def test_one_failed_call_among_polls_of_the_same_address(caller, site, body):
    async def answer(request):
        return web.Response(status=500 if await request.text() == "save" else 200)

    site.route("/graphql", answer)
    post = f"fetch('/graphql', {{method: 'POST', body: {body}}})"
    polls = f"<script>setInterval(() => {post.replace('WORD', 'poll')}, 40)</script>"
    await caller.open(site.page(polls + button(post.replace("WORD", "save") + "; setTimeout(() => 0, 300)")))
    await until(lambda: len(site.writes) > 2)
    reply = await caller.act(click("Save"))
    assert [each.status for each in reply.value.requests] == [500]
    assert "such as polling" in reply and "Pending" not in reply


@pytest.mark.parametrize(
    ("path", "body", "listed"),
    [
        ("/graphql", "query Rows { rows }", False),
        ("/api/search", "", False),
        ("/heartbeat", "", True),
        ("/invoices/7/collect", "", True),
        ("/graphql", "mutation { pay }", True),
        ("/search/save", "", True),
        ("/api/search?status=500", "", True),
    ],
)
@pytest.mark.same_tab
async def test_a_post_that_only_reads_is_counted_unless_it_fails(caller, site, path, body, listed):
    await caller.open(
        site.page(button(f"fetch('{path}', {{method: 'POST', body: JSON.stringify({{query: '{body}'}})}})"))
    )
    reply = await caller.do(click("Save"))
    assert (f"POST {path}" in reply, "Also sent: 1 POST that" in reply) == (listed, not listed)


@pytest.mark.parametrize(
    ("html", "listed"),
    [
        ("<form action=/rename><input name=title value=x><button>Save</button></form>", True),
        ("<a href='/close?id=3&csrf_token=9f2a77c1'>Save</a>", True),
        ("<a href=/star/3>Save</a>", True),
        ("<form action=/list><input name=q value=x><button>Save</button></form>", False),
        ("<a href='/list?page_token=9f2a77c1'>Save</a>", False),
        ("<a href=/moved>Save</a>", False),
    ],
)
async def test_a_get_is_listed_only_if_it_plainly_acts(caller, site, html, listed):
    site.route("/star/3", lambda _: web.Response(status=302, headers={"Location": "/home"}))
    site.route("/moved", lambda _: web.Response(status=302, headers={"Location": "/list"}))
    await caller.open(site.page(html, "/home"))
    assert ("\nGET /" in await caller.do(click("Save"))) == listed


async def test_messages_on_a_socket_are_counted_and_its_heartbeats_are_not(caller, site):
    site.route("/socket", answering("ok"))
    pings = "s = new WebSocket('/socket'); s.onmessage = (e) => out.textContent = e.data; setInterval(() => s.readyState && s.send('ping'), 2000)"
    await caller.open(site.page(f"<p id=out></p><script>{pings}</script>" + button("s.send('a'); s.send('b')")))
    assert "Sent on a socket: 2 messages." in await caller.do(click("Save"))
    assert "socket" not in await caller.do({"op": "wait", "ms": 2100})


@pytest.mark.parametrize("policy", [{"allow_origin": ["127.0.0.1"]}, {"deny_origin": ["localhost"]}])
async def test_the_origin_policy_holds_for_sockets(site, policy):
    site.route("/socket", answering("ok"))
    opens = "new Promise(r => Object.assign(new WebSocket('{}'), {{onopen: () => r(true), onerror: () => r(false)}}))"
    own, other = (opens.format(site.url("/socket", host).replace("http", "ws")) for host in ("127.0.0.1", "localhost"))
    script(site, "/worker.js", f"{other}.then(postMessage)")
    async with own_caller(**policy) as caller:
        await caller.open(site.page("<p>Hello"))
        in_worker = "new Promise(r => new Worker('/worker.js').onmessage = (e) => r(e.data))"
        assert [await caller.run(each) for each in (own, other, in_worker)] == [True, False, False]
        assert "Blocked: ws://localhost" in await caller.call("observe")
    assert [each.headers["Host"].partition(":")[0] for each in site.received if each.path == "/socket"] == ["127.0.0.1"]
