"""The console, source maps and whole requests."""

import base64
import json

import pytest
from aiohttp import web

from surefoot import click
from tests.support.caller import own_caller
from tests.support.waiting import until

MAP = {"version": 3, "sources": ["../src/pay.ts", "../node_modules/kit/run.js"], "names": [], "mappings": "AAUA;ACVA"}
"""The bundle's first line is line 11 of pay.ts, and its second is a library's."""
BUNDLE = "function pay() { null.total }\nfunction run() { pay() }\n//# sourceMappingURL={}"
INLINE = "data:application/json;base64," + base64.b64encode(json.dumps(MAP).encode()).decode()


def throwing(site, address):
    site.route(
        "/js/a.js", lambda _: web.Response(text=BUNDLE.replace("={}", f"={address}"), content_type="text/javascript")
    )
    site.route("/js/a.map", lambda _: web.json_response(MAP))
    site.route(
        "/js/index.map", lambda _: web.json_response({"sections": [{"offset": {"line": 0, "column": 0}, "map": MAP}]})
    )
    site.route("/js/odd.map", lambda _: web.json_response({"sources": 7}))
    return site.page("<script src=/js/a.js></script><button onclick=run()>Pay</button>")


@pytest.mark.every_transport
@pytest.mark.parametrize(
    ("address", "place"),
    [
        (INLINE, " src/pay.ts:11"),
        ("a.map", " src/pay.ts:11"),
        ("index.map", " src/pay.ts:11"),
        ("odd.map", "/js/a.js:1"),
    ],
    ids=["inline", "fetched", "sections", "malformed"],
)
async def test_an_error_points_at_its_authors_line(caller, site, address, place):
    await caller.open(throwing(site, address))
    assert f"{place}\n" in await caller.do(click("Pay"))
    assert ("(1 in libraries)" in await caller.call("inspect", what="console")) == ("src" in place)


CODE = BUNDLE.rpartition("\n")[0]


def serve(site, path, source, **headers):
    site.route("/js/a.map", lambda _: web.json_response(MAP))
    return site.route(path, lambda _: web.Response(text=source, content_type="text/javascript", headers=headers))


def as_webpack_module(name, source_map=None):
    """As its `eval` and `eval-source-map` tools write one."""
    inline = base64.b64encode(json.dumps(source_map).encode()).decode()
    comment = f"//# sourceURL=[module]\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,{inline}\n"
    source = f"{CODE}; self.run = run\n{comment * bool(source_map)}//# sourceURL={name}\n"
    return f"(() => eval({json.dumps(source)}))();"


@pytest.mark.every_transport
async def test_a_map_is_found_by_a_header_in_an_inline_script_and_in_a_worker(caller, site):
    serve(site, "/js/headed.js", CODE, SourceMap="a.map")
    serve(site, "/js/worker.js", f"{CODE}; onmessage = run\n//# sourceMappingURL=a.map")
    for html in (
        "<script src=/js/headed.js></script>",
        f"<script>0</script>\n\n<p>Shop <script>{CODE}\n//# sourceMappingURL=/js/a.map</script><script>1</script>",
        "<script>const worker = new Worker('/js/worker.js'), run = () => worker.postMessage(1)</script>",
    ):
        await caller.open(site.page(f"{html}<button onclick=run()>Pay</button>"))
        receipt = await caller.do(click("Pay"))
        console = await caller.call("inspect", what="console")
        assert " src/pay.ts:11\n" in receipt and console.count("TypeError") == 1 and "at pay src/pay.ts:11" in console


async def test_what_a_worker_logs_is_shown_once_at_its_authors_line(caller, site):
    serve(
        site, "/js/worker.js", "console.warn('Low', {on: {shelf: 'tea'}}); postMessage(1)\n//# sourceMappingURL=a.map"
    )
    await caller.open(site.page("Shop<script>new Worker('/js/worker.js').onmessage = () => hit('ran')</script>"))
    await until(lambda: site.hits)
    lines = [line for line in (await caller.call("inspect", what="console")).splitlines() if "Low" in line]
    assert lines == ["warning \"Low {on: {shelf: 'tea'}}\" src/pay.ts:11"]


async def test_webpacks_modules_get_the_lines_of_their_latest_map_or_none(caller, site):
    name, mapped = "webpack-internal:///(app)/./src/pay.ts", MAP | {"sources": ["webpack://shop/./src/pay.ts?1a2b", ""]}
    serve(site, "/js/main.js", as_webpack_module(name, mapped))
    await caller.open(site.page("<script src=/js/main.js></script><button onclick=run()>Pay</button>"))
    assert " src/pay.ts:11\n" in await caller.do(click("Pay"))
    await caller.run(f"self.old = run; {as_webpack_module(name, mapped | {'mappings': 'AAYA'})}")
    assert " src/pay.ts:13\n" in await caller.do(click("Pay"))
    await caller.run(as_webpack_module("webpack://shop/./src/pay.ts?"))
    assert " src/pay.ts:?\n" in await caller.do(click("Pay"))


async def test_looking_for_a_map_does_not_leave_a_page_at_a_debugger_statement(caller, site):
    serve(site, "/js/a.js", f"{CODE}; setInterval(() => {{ debugger }})\n//# sourceMappingURL=a.map")
    await caller.open(
        site.page("<script src=/js/a.js></script><button onclick=run()>Pay</button><button onclick=hit(1)>On</button>")
    )
    assert " src/pay.ts:11\n" in await caller.do(click("Pay"), click("On")) and site.hits == ["1"]


async def test_a_map_is_fetched_under_the_origin_policy(site):
    denied = site.route("/denied.map", lambda _: web.json_response(MAP), "localhost")
    site.route("/js/away.map", lambda _: web.Response(status=302, headers={"Location": denied}))
    async with own_caller(deny_origin=["localhost"]) as caller:
        for address, mapped in (("a.map", True), (denied, False), ("away.map", False)):
            await caller.open(throwing(site, address))
            assert ("pay.ts:11" in await caller.do(click("Pay"))) == mapped
    assert "/denied.map" not in [each.path for each in site.received]


async def test_the_console_shows_what_is_new_in_depth_and_says_what_it_cut(caller, site):
    await caller.open(site.page("<script>console.error('Old trouble')</script>Old"))
    script = """const order = {a: 1, b: 2, c: 3, d: 4, e: 5, detail: [{loc: ['body', 'Qty']}], get spy() { hit('getter') }};
    order.self = order; console.log(order, Array(14).fill([])); console.log('%cHi %s, %d%%', 'color: red', 'Ada', 4.5, true)"""
    await caller.open(site.page(f"<script>{script}</script>New"))
    console = await caller.call("inspect", what="console")
    for words in (
        "1 of them errors",
        "detail: [{loc: ['body', 'Qty']}]",
        "(circular)",
        "…4 more items",
        '"Hi Ada, 4% true"',
    ):
        assert words in console
    assert "Old trouble" not in console and "Old trouble" in await caller.call("inspect", what="console", all=True)
    assert not site.hits


async def test_the_browsers_own_complaints_are_there(caller, site):
    site.route("/in", lambda _: web.Response(headers={"Set-Cookie": "sid=hush; SameSite=None"}))
    policy = "<meta http-equiv=Content-Security-Policy content=\"img-src 'none'\"><img src=/a.png>"
    await caller.open(
        site.page(f"{policy}<script>fetch('/in'); fetch('{site.url('/x', 'localhost')}').catch(Boolean)</script>Hi")
    )
    console = await caller.call("inspect", what="console")
    assert (
        all(words in console for words in ("CORS", "Content Security Policy", "refused the cookie sid"))
        and "hush" not in console
    )


@pytest.mark.every_transport
async def test_a_request_is_shown_whole_with_its_credentials_masked(caller, site):
    answer = {"detail": "Too few", "access_token": "hush-1"}
    site.route(
        "/orders",
        lambda _: web.json_response(answer, status=422, headers={"Set-Cookie": "a=hush-2; Path=/none", "X-Run": "7"}),
    )
    options = {
        "method": "POST",
        "headers": {"Authorization": "hush-3"},
        "body": json.dumps({"qty": 0, "password": "hush-4"}),
    }
    await caller.open(
        site.page(
            f"<script>const go = () => fetch('/orders', {json.dumps(options)})</script><button onclick=go()>Go</button>"
        )
    )
    receipt = await caller.act(click("Go"))
    await caller.open(site.page("Elsewhere"))
    number = (await caller.call("inspect", what="network", find="/orders")).split()[0]
    whole = await caller.call("inspect", request=number)
    assert "Too few" in receipt and "hush" not in receipt + whole
    assert all(words in whole for words in ("authorization: [masked]", '"qty": 0', "x-run: 7", "Too few"))


async def test_a_sockets_messages_are_shown(caller, site):
    async def echo(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        async for message in socket:
            await socket.send_str(f"Got {message.data}")
        return socket

    address = site.route("/socket", echo).replace("http", "ws")
    await caller.open(
        site.page(
            f"<script>s = new WebSocket('{address}'); s.onmessage = (m) => o.innerText = m.data</script><button onclick=s.send('tea')>Go</button><p id=o>"
        )
    )
    await until(lambda: caller.run("s.readyState == 1"))
    await caller.do(click("Go"))
    number = (await caller.call("inspect", what="network", find="websocket")).split()[0]
    assert (await caller.call("inspect", request=number)).endswith('sent "tea"\nreceived "Got tea"')


async def test_the_browsers_own_request_for_an_icon_is_no_error_of_the_page(caller, site):
    await caller.open(site.page("<link rel=icon href=/logo.png?status=404><svg><use href=/sprite.svg?status=404#a>"))
    await until(lambda: sum(each.request.status == 404 for each in caller.workspace.current.requests()[0]) == 2)
    console = await caller.call("inspect", what="console")
    assert "sprite.svg" in console and "logo.png" not in console
