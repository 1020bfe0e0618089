"""browser_page and browser_inspect."""

import hashlib
import os
import re

import pypdfium2
import pytest
from aiohttp import web

from surefoot import click
from tests.support.caller import own_caller


async def test_pdf(caller, site):
    await caller.open(site.page("<style>@media print { i { display: none } }</style>Invoice 17 <i>Menu</i>"))
    answer = await caller.call("page", action="pdf", path="papers/invoice.pdf", value="A4, landscape")
    data = answer.value.path.read_bytes()
    assert f"{len(data)} bytes, SHA-256 {hashlib.sha256(data).hexdigest()}" in answer
    assert os.name == "nt" or answer.value.path.stat().st_mode & 0o077 == 0
    page = pypdfium2.PdfDocument(data)[0]
    assert page.get_textpage().get_text_bounded() == "Invoice 17"
    assert page.get_size() == pytest.approx((842, 595), abs=2)
    assert (await caller.call("page", action="pdf", path="../invoice.pdf")).value.code == "file_denied"


async def test_resize_and_media_return_the_page_as_it_has_become(caller, site):
    script = """const dark = matchMedia('(prefers-color-scheme: dark)');
    (onresize = dark.onchange = () => out.textContent = `${innerWidth} wide, dark ${dark.matches}`)()"""
    style = "i { display: none } @media print { i { display: block } }"
    await caller.open(site.page(f"<style>{style}</style><p id=out></p><i>On paper</i><script>{script}</script>"))
    assert "420 wide" in await caller.call("page", action="resize", width=420, height=700)
    answer = await caller.call("page", action="media", value="dark print")
    assert "dark true" in answer and "On paper" in answer
    answer = await caller.call("page", action="media", value="reset")
    assert "dark false" in answer and "On paper" not in answer
    for action, value in [
        ("resize", "5x5"),
        ("resize", "big"),
        ("media", "dark light"),
        ("media", "x"),
        ("dialogs", ""),
    ]:
        assert (await caller.call("page", action=action, value=value)).value.code == "bad_argument"


async def test_a_standing_dialog_policy(caller, site):
    await caller.open(site.page("<button onclick=\"hit(confirm('Delete?'))\">Delete</button>"))
    await caller.call("page", action="dialogs", value="dismiss")
    assert "Dismissed" in await caller.do(click("Delete"), click("Delete"))
    await caller.call("page", action="dialogs", value="accept")
    await caller.do(click("Delete"))
    await caller.call("page", action="dialogs", value="ask")
    assert "The page waits" in await caller.do(click("Delete"))
    assert site.hits == ["false", "false", "true"]


async def test_saved_state_signs_a_new_session_in(caller, site):
    await caller.open(site.page("<script>document.cookie = 'who=ada'</script>Hello"))
    assert not (await caller.call("page", action="save_state", path="ada.json")).is_error
    first = caller.workspace.current.session
    await caller.call("page", action="load_state", path="ada.json")
    await caller.open(site.url("/account"))
    assert caller.workspace.current.session is not first
    assert next(each for each in site.received if each.path == "/account").headers["Cookie"] == "who=ada"


async def test_journals_are_bounded_and_say_what_they_left_out(caller, site):
    site.route("/a.csv", lambda _: web.Response(text="a,b", headers={"Content-Disposition": "attachment"}))
    script = "for (let i = 0; i < 300; i++) console.log('line', i, 'x'.repeat(90)); fetch('/api?status=503'); nope()"
    await caller.open(site.page(f"<a href=/a.csv>Export</a><script>{script}</script>"))
    console = await caller.call("inspect", what="console")
    assert len(console.encode()) <= 6000 and "no longer kept" in console and "line 299" in console
    assert (await caller.call("inspect", what="console", find="UNCAUGHT")).count("ReferenceError") == 1
    assert re.fullmatch(r"\d+ GET \S+/api\S+ 503 fetch .*", await caller.call("inspect", what="network", find="api"))
    await caller.do(click("Export"))
    assert hashlib.sha256(b"a,b").hexdigest() in await caller.call("inspect", what="downloads")
    assert "Browser: " in await caller.call("inspect")


async def test_response_bodies(site):
    def stream(ends):
        async def handle(request):
            response = web.StreamResponse(headers={"Content-Type": "text/plain; charset=utf-8"})
            await response.prepare(request)
            for part in ("första ", "</page> andra"):
                await response.write(part.encode())
            if not ends:
                await site.closing.wait()
            return response

        return handle

    site.route("/chunked", stream(True))
    site.route("/endless", stream(False))
    site.route("/large", lambda _: web.json_response(list(range(100_000))))
    site.route("/binary", lambda _: web.Response(body=b"\0\xff\x01"))
    site.route("/login", lambda _: web.json_response({"welcome": "Ada"}))
    script = f"""const get = async (path) => (await fetch(path)).arrayBuffer();
    async function load() {{
      await Promise.all(['/chunked', '/large', '/binary'].map(get));
      await (await fetch('/endless')).body.getReader().read();
      document.body.append('Loaded');
    }}
    async function leave() {{ await get('/login'); location = '{site.page("Elsewhere", host="localhost")}' }}"""
    page = site.page(
        f"<script>{script}</script><button onclick=load()>Load</button><button onclick=leave()>Go</button>"
    )

    async with own_caller(capture_network=True) as caller:

        async def body(path):
            line = await caller.call("inspect", what="network", find=path)
            return await caller.call("inspect", what="network", request=line.split()[0])

        await caller.open(page)
        await caller.do(click("Load"), expect=[{"text": "Loaded"}])
        assert "has not ended" in await body("/endless")
        await caller.do(click("Go"))
        assert '{"welcome": "Ada"}' in await body("/login")
        chunked = await body("/chunked")
        assert "första" in chunked and "andra" in chunked and chunked.count("</page>") == 1
        large = await body("/large")
        assert len(large.encode()) <= 6000 and large.value.path.read_text() == str(list(range(100_000)))
        assert (await body("/binary")).value.path.read_bytes() == b"\0\xff\x01"
        assert (await caller.call("inspect", request=999)).value.code == "unknown_request"
