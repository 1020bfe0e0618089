"""Settled means settled, also where a socket, a stream or a worker does the work. And `Pending:` is news."""

import asyncio

import pytest
from aiohttp import web

from surefoot import click, fill
from surefoot.engine.values import limits
from tests.support.caller import own_caller
from tests.support.matrix.forms import serve_form
from tests.support.sockets import answering, streaming

SOCKET = "<script>s = new WebSocket('/socket'); s.onmessage = (e) => show(e.data)</script>"
TEXT = "new TextDecoder().decode(part)"


def page(action, more=""):
    return f"""<button id=go onclick="{action}">Ask</button><p id=out>Earlier answer</p>
        <script>show = (words) => out.textContent = words</script>{more}"""


@pytest.mark.every_transport
@pytest.mark.parametrize(("words", "gap"), [(["Finished"], 1.6), (["One", "Two", "Three", "Finished"], 0.35)])
async def test_an_answer_on_a_socket_is_waited_for(caller, site, monkeypatch, words, gap):
    monkeypatch.setattr(limits, "LINGER", 1.8)  # A stall must not look like the end. tests/rules has the real limit.
    site.route("/socket", answering(*words, gap=gap))
    await caller.open(site.page(page("s.send('go')", SOCKET)))
    reply = await caller.do(click("Ask"))
    assert "Finished" in reply and "Pending" not in reply


@pytest.mark.parametrize(
    "action",
    [
        f"fetch('/stream').then(async (r) => {{ for await (const part of r.body) show({TEXT}) }})",
        "fetch('/stream', {method: 'POST'}).then((r) => r.body.pipeThrough(new TextDecoderStream).pipeTo(new WritableStream({write: show})))",
        "e = new EventSource('/stream'); e.onmessage = ({data}) => { show(data); if (data == 'Finished') e.close() }",
    ],
)
async def test_a_stream_is_followed_to_its_end(caller, site, action):
    site.route("/stream", streaming("One", "Finished", gap=1.15))
    await caller.open(site.page(page(action)))
    reply = await caller.do(click("Ask"))
    assert "Finished" in reply and "Pending" not in reply


async def test_a_job_that_is_answered_over_a_stream_that_was_open(caller, site):
    site.route("/socket", answering("Finished", gap=1.5))
    relay = "setInterval(() => window.asked && (asked = 0, s.send('go')), 50)"
    await caller.open(
        site.page(page("asked = 1; fetch('/job', {method: 'POST'})", f"{SOCKET}<script>{relay}</script>"))
    )
    assert "Finished" in await caller.do(click("Ask"))


async def test_a_workers_slow_answer(caller, site):
    source = "onmessage = () => setTimeout(postMessage, 1500, 'Finished')"
    site.route("/w.js", lambda _: web.Response(text=source, content_type="text/javascript"))
    await caller.open(
        site.page(
            page("w.postMessage(1)", "<script>w = new Worker('/w.js'); w.onmessage = (e) => show(e.data)</script>")
        )
    )
    assert "Finished" in await caller.do(click("Ask"))


SIGNS = {
    "aria-busy": "out.ariaBusy = true",
    "progress bar": "out.innerHTML = '<progress></progress>'",
    "stop button": "out.innerHTML = '<button>Stop generating</button>'",
    "disabled button": "go.disabled = true",
    "state": "out.dataset.state = 'running'",
    "words": "show('Crunching the numbers…')",
    "spinner": "out.innerHTML = '<p id=w>*'; w.animate({rotate: ['0turn', '1turn']}, {duration: 900, iterations: Infinity})",
}


@pytest.mark.parametrize("sign", SIGNS)
async def test_a_busy_page_is_not_the_outcome(caller, site, sign):
    site.route("/socket", answering("ok"))
    finish = "out.outerHTML = '<p>Finished'; go.disabled = false"
    later = f"<script>s.onmessage = () => {{ go.after('Received'); setTimeout(() => {{ {finish} }}, 1300) }}</script>"
    await caller.open(site.page(page(f"{SIGNS[sign]}; s.send('go')", SOCKET + later)))
    reply = await caller.do(click("Ask"))
    assert "Finished" in reply and "Pending" not in reply


@pytest.mark.parametrize(
    "shell", ["", "<a href=#out>Skip to main content</a><button aria-label=Menu style=height:2em></button>"]
)
async def test_a_page_that_gets_its_content_over_a_socket(caller, site, shell):
    site.route("/socket", answering("Finished", gap=1.5))
    html = f"{shell}<p id=out></p><script>show = (words) => out.textContent = words</script>{SOCKET}<script>s.onopen = () => s.send('hi')</script>"
    assert "Finished" in await caller.open(site.page(html))


async def test_an_answer_that_outlasts_the_wait_is_named_and_a_look_waits_on(site):
    cue = asyncio.Event()
    site.route("/socket", answering("Finished", gap=0.5, after=cue))
    async with own_caller(settle_timeout=2) as caller:
        await caller.open(site.page(page("s.send('go')", SOCKET)))
        assert "Pending: an answer from a socket" in await caller.do(click("Ask"))
        cue.set()
        view = await caller.call("observe")
        assert "Finished" in view and "Pending" not in view


QUIET = {
    "a stopwatch": "go.textContent = 'Stop'; out.dataset.state = 'running'",
    "a saved form": "fetch('/save', {method: 'POST'}).then(() => { go.disabled = true; show('Saved') })",
    "a step of a wizard": "out.innerHTML = '<progress value=2 max=4></progress>'",
    "a subscription": "new EventSource('/stream'); show('Inbox')",
    "a body that is never read": "fetch('/stream', {method: 'POST'}).then(() => show('Sent'))",
    "a shared worker": "new SharedWorker('/w.js'); show('Started')",
    "a download": "Object.assign(document.createElement('a'), {href: URL.createObjectURL(new Blob(['x'])), download: 'x.txt'}).click()",
}


@pytest.mark.parametrize("kind", QUIET)
async def test_what_will_never_end_or_has_ended_is_not_pending(caller, site, kind):
    site.route("/stream", streaming(gap=0, until=site.closing))
    site.route("/w.js", lambda _: web.Response(text="", content_type="text/javascript"))
    await caller.open(site.page(page(QUIET[kind])))
    assert (await caller.do(click("Ask"))).value.pending == ()


async def test_typing_that_gets_no_answer_and_a_socket_that_chatters_are_not_pending(caller, site):
    site.route("/silent", answering())
    site.route("/socket", answering(*map(str, range(200)), gap=0.1))
    more = f"""{SOCKET}<input aria-label=Note oninput="quiet.send(value)"><script>quiet = new WebSocket('/silent')</script>"""
    await caller.open(site.page(page("quiet.send('go'); go.after('Sent')", more)))
    assert (await caller.do(fill("Note", "x"))).value.pending == ()
    await caller.run("s.send('start'); new Promise(r => s.addEventListener('message', (e) => e.data == 4 && r()))")
    assert (await caller.do(click("Ask"))).value.pending == ()


async def test_streamlit_is_whole_when_it_opens_and_answers_in_the_reply(caller):
    async with serve_form("streamlit") as form:
        assert "Get a quote" in await caller.open(form.url)
        for name, answer in (("Get a quote", "The quote is 12 euros."), ("Ask the assistant", "before one.")):
            reply = await caller.do(click(name))
            assert answer in reply and "Pending" not in reply


async def test_a_pager_that_is_disabled_at_its_end_is_not_busy(caller, site):
    site.route("/socket", answering("Page 3 of 3"))
    await caller.open(site.page(page("go.disabled = true; s.send('go')", SOCKET).replace("Ask", "Next page")))
    reply = await caller.do(click("Next page"))
    assert "Page 3 of 3" in reply and "Pending" not in reply


@pytest.mark.parametrize(("links", "named"), [(0, True), (8, False)])
async def test_a_timer_that_a_new_page_starts_is_named_only_if_it_shows_little(caller, site, links, named):
    there = site.page("Here" + "<a href=/x>x</a>" * links + "<script>setTimeout(() => 0, 4000)</script>")
    await caller.open(site.page(f"<a href={there}>Go</a>"))
    assert ("a timer" in await caller.do(click("Go"))) == named
