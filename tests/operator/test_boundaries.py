"""The origin policy and file grants, judged by what the forbidden server receives."""

import pytest
from aiohttp import web

from surefoot.engine.values.builders import click
from tests.support.caller import Caller, own_caller
from tests.support.site import serve_site
from tests.support.waiting import until


@pytest.fixture(scope="module")
async def servers():
    async with serve_site() as allowed, serve_site() as forbidden:
        allowed.route("/to", lambda request: web.Response(status=307, headers={"Location": request.query["url"]}))
        yield allowed, forbidden


@pytest.fixture(scope="module")
async def guarded(servers):
    allowed, _ = servers
    async with own_caller(allow_origin=[allowed.url(""), allowed.url("", "localhost")]) as caller:
        yield caller.browser


@pytest.fixture
async def caller_under_policy(guarded, servers):
    servers[1].received.clear()
    yield Caller(guarded)
    for session in guarded.sessions:
        await session.close()


def pressing(script):
    return f'<button onclick="{script}">Go</button>'


WAYS_OUT = {
    "link": "<a href=OUT>Go</a>",
    "redirects": "<a href=/to?url=/to?url=OUT>Go</a>",
    "form": "<form method=post action=OUT><button>Go</button></form>",
    "redirected form": "<form method=post action=/to?url=OUT><button>Go</button></form>",
    "form into a new tab": "<form method=post action=OUT target=_blank><button>Go</button></form>",
    "new tab": "<a href=OUT target=_blank rel=noopener>Go</a>",
    "popup": pressing("window.open('/to?url=OUT')"),
    "popup steered by its opener": pressing("window.open().location = 'OUT'"),
    "frame": pressing("document.body.append(Object.assign(document.createElement('iframe'), {src: 'OUT'}))"),
    "object": pressing("document.body.append(Object.assign(document.createElement('object'), {data: 'OUT'}))"),
    "refresh": pressing("document.head.innerHTML = '<meta http-equiv=refresh content=0;url=OUT>'"),
    "prefetched link": '<script type=speculationrules>{"prefetch": [{"urls": ["OUT"]}]}</script><a href=OUT>Go</a>',
    "download": "<a href=/to?url=OUT download>Go</a>",
}


@pytest.mark.parametrize("way", WAYS_OUT)
async def test_the_forbidden_server_receives_nothing(caller_under_policy, servers, way):
    caller, (allowed, forbidden) = caller_under_policy, servers
    await caller.open(allowed.page(WAYS_OUT[way].replace("OUT", forbidden.url("/secret"))))
    replies = [await caller.act(click("Go"))]

    async def told():
        replies.append(await caller.call("observe", tab=caller.browser.tabs[0].handle))
        return f"Blocked: {forbidden.url('/secret')}" in "".join(replies) or forbidden.received

    await until(told, 10)
    assert forbidden.received == []


async def test_a_cross_site_frame_in_a_new_session_is_held_too(caller_under_policy, servers):
    caller, (allowed, forbidden) = caller_under_policy, servers
    inner = allowed.page(f"<a href={forbidden.url()}>Go</a>", host="localhost")
    await caller.open(allowed.page(f"<iframe src={inner}></iframe>"), new="session")
    assert "Blocked: " in await caller.act(click("Go"))
    assert forbidden.received == []


async def test_navigating_there_is_refused_with_the_reason(caller_under_policy, servers):
    caller, (allowed, forbidden) = caller_under_policy, servers
    for url in (forbidden.url(), "data:text/html,hello"):
        assert (await caller.call("navigate", url=url)).value.code == "origin_denied"
    hop = await caller.call("navigate", url=allowed.url(f"/to?url={forbidden.url()}"))
    assert hop.is_error
    assert "the operator does not allow" in hop
    await caller.call("navigate", go="reload")
    assert forbidden.received == []


async def test_a_gate_that_breaks_lets_nothing_through(caller_under_policy, servers, monkeypatch):
    caller, (allowed, forbidden) = caller_under_policy, servers
    await caller.open(allowed.page(pressing(f"window.open('{forbidden.url()}')")))
    asked = []

    def broken(url):
        asked.append(url)
        raise RuntimeError

    monkeypatch.setattr(caller.workspace.browser.origins, "permits", broken)
    await caller.run("document.querySelector('button').click()")
    await until(lambda: asked)
    monkeypatch.undo()
    await caller.open(allowed.page("Still here"))
    assert forbidden.received == []


@pytest.mark.every_transport
async def test_a_granted_file_cannot_open_one_that_is_not(caller, granted, tmp_path):
    private = tmp_path / "private.html"
    private.write_text("<p>The combination</p>")
    (granted / "second.html").write_text("<p>Second page</p>")
    (granted / "first.html").write_text(
        f"<iframe src={private.as_uri()}></iframe><iframe src=second.html></iframe><iframe src=.></iframe>"
        f"<a href={private.as_uri()}>Same tab</a> <a href={private.as_uri()} target=_blank>New tab</a>"
    )
    view = await caller.open((granted / "first.html").as_uri())
    assert "Second page" in view
    assert f"Blocked: {private.as_uri()}" in view
    replies = [view, await caller.act(click("New tab")), await caller.act(click("Same tab"))]
    replies += [await caller.call("observe", tab=tab.handle) for tab in caller.browser.tabs]
    assert "The combination" not in "".join(replies)
    assert "Index of" not in "".join(replies)
