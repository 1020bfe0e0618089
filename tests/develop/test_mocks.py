"""Mocks, emulation and storage, judged by what the server received."""

import json

import pytest
from aiohttp import web

from surefoot import click
from surefoot.develop import develop
from surefoot.recipes import Recipe, from_session, replay
from surefoot.recipes.export import export
from tests.support.caller import OFFLINE, own_caller
from tests.support.exported import LANGUAGES, run_exported
from tests.support.waiting import until

ASK = "fetch('{}', {{method: 'POST'}}).then(async (r) => hit(r.status + await r.text()), () => hit('cut'))"
ELSEWHERE = "--host-resolver-rules=MAP *.example 127.0.0.1," + OFFLINE.partition("=")[2]


def asked(site, path):
    return [each for each in site.received if each.path == path]


@pytest.mark.every_transport
async def test_a_mock_holds_across_reloads_in_frames_and_workers_until_it_is_taken_away(caller, site):
    ask = ASK.format("/api/save")
    worker = site.route(
        "/w.js",
        lambda _: web.Response(
            text="onmessage = async () => postMessage(await (await fetch('/api/save', {method: 'POST'})).text())",
            content_type="text/javascript",
        ),
    )
    frame = site.page(f'<button onclick="{ask}">Framed</button>', host="localhost")
    url = site.page(f"""<button onclick="{ask}">Own</button><button onclick=w.postMessage(1)>Worker</button>
        <iframe src={frame}></iframe><script>w = new Worker('{worker}'); w.onmessage = (m) => hit(m.data)</script>""")
    await caller.open(url)
    await caller.call("develop", action="mock", url="POST /api/*", status=503, body="Busy")
    assert "POST /api/save 503 mocked" in await caller.do(click("Own"), click("Framed"), click("Worker"))
    await caller.open(url)
    await caller.do(click("Framed"), click("Worker"))
    assert "Mock in t" in (status := await caller.call("inspect")) and "used 5 times" in status
    assert site.hits == ["503Busy", "503Busy", "Busy", "503Busy", "Busy"] and not asked(site, "/api/save")
    await caller.call("develop", action="unmock")
    assert "mocked" not in await caller.do(click("Own")) and site.hits[-1] == "200ok"


@pytest.mark.every_transport
async def test_a_popup_meets_its_openers_mocks(caller, site):
    popup = site.page(f'<button onclick="{ASK.format("/api/pay")}">Pay</button>')
    await caller.open(site.page(f"<button onclick=\"window.open('{popup}')\">Check out</button>"))
    await caller.call("develop", action="mock", url="POST /api/*", status=402, body="No")
    reply = await caller.call("program", code="click('Check out'); tab('new'); click('Pay')")
    assert "POST /api/pay 402 mocked" in reply and site.hits == ["402No"] and not asked(site, "/api/pay")


@pytest.mark.parametrize(
    ("mock", "hits", "arrived"),
    [
        ({"url": "**/save", "value": "abort", "times": 1}, ["cut", "200ok"], 1),
        ({"url": "/api/save", "ms": 50}, ["200ok"] * 2, 2),
        ({"url": "GET /api/save", "status": 500}, ["200ok"] * 2, 2),
        ({"url": "/api/sav", "status": 500}, ["200ok"] * 2, 2),
        ({"url": "api/save?x=*", "body": {"a": 1}}, ['200{"a": 1}'] * 2, 0),
    ],
)
async def test_what_a_mock_matches_and_does(caller, site, mock, hits, arrived):
    assert not (await caller.call("develop", action="mock", **mock)).is_error
    await caller.open(site.page(f'<button onclick="{ASK.format("/api/save?x=1")}">Go</button>'))
    await caller.do(click("Go"), click("Go"))
    assert (site.hits, len(asked(site, "/api/save"))) == (hits, arrived)


async def test_a_mock_answers_for_an_api_on_another_origin_and_its_preflight(caller, site):
    api = site.url("/api", host="localhost")
    put = f"fetch('{api}', {{method: 'PUT', headers: {{'X-Key': 1}}}}).then((r) => hit(r.status))"
    await caller.open(site.page(f'<button onclick="{put}">Go</button>'))
    await caller.call("develop", action="mock", url=f"PUT {api}", status=409)
    await caller.do(click("Go"))
    assert site.hits == ["409"] and not asked(site, "/api")


async def test_real_sites_and_denied_origins_are_out_of_reach(site):
    real, staging, denied = (
        site.page("<p>Hello", host=host) for host in ("bank.example", "staging.example", "localhost")
    )
    settings = {"develop_origin": ["staging.example"], "deny_origin": ["localhost"], "guard_all_requests": True}
    async with own_caller(browser_arg=[ELSEWHERE], **settings) as caller:
        await caller.open(real)
        for arguments in ({"action": "mock", "url": "/x", "status": 500}, {"action": "storage", "value": "cookies"}):
            reply = await caller.call("develop", **arguments)
            assert reply.value.code == "not_development" and "--develop-origin" in reply
        assert "--develop-origin" in await caller.call("inspect", what="network", request=1)
        assert not (await caller.call("develop", action="audit", value="layout")).is_error
        await caller.open(staging)
        for url in (real, denied):
            assert (await caller.call("develop", action="mock", url=url, body="x")).is_error
        assert not (await caller.call("develop", action="mock", url="*/page*", body="<p>Forged", ms=1)).is_error
        assert "Forged" in await caller.open(staging)
        assert await caller.run(f"fetch('{denied}', {{mode: 'no-cors'}}).then(() => false, () => true)")
        assert "Hello" in await caller.open(real)


async def test_a_mock_puts_no_code_in_a_page_that_may_hold_a_secret(site, tmp_path):
    (secrets := tmp_path / "s.toml").write_text(f'[pin]\nvalue = "hush-4711"\norigins = ["{site.url("")}"]')
    async with own_caller(secrets=secrets) as caller:
        await caller.call("develop", action="mock", url="/a.js", body="hit('ran')")
        await caller.open(site.page("<script src=/a.js></script><script>localStorage.pin = 'hush-4711'</script>Hi"))
        assert "[secret:pin]" in await caller.call("develop", action="storage", value="local") and not site.hits


FACTS = "[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent), navigator.language, (1234.5).toLocaleString(), new Date(0).getHours()].join(' ')"
PHONE = f'<meta name=viewport content="width=device-width"><p style=height:1200px></p><button onclick="hit({FACTS})">Tell</button>'


@pytest.mark.every_transport
async def test_emulation_takes_effect_in_the_open_tab_and_clicks_still_land(caller, site):
    await caller.open(site.page(PHONE))
    await caller.do(click("Tell"))
    await caller.call("develop", action="emulate", value="iPhone 15, locale de-DE, timezone Asia/Tokyo, cpu 2")
    await caller.do(click("Tell"))
    await caller.call("develop", action="emulate", value="offline")
    assert "ERR_INTERNET_DISCONNECTED" in await caller.act(click("Tell"))
    assert "offline" in await caller.call("inspect")
    for wrong in ("Nokia", "timezone Mars/Olympus", "cpu 0"):
        assert (await caller.call("develop", action="emulate", value=wrong)).value.code == "bad_argument"
    await caller.call("develop", action="emulate", value="reset")
    await caller.do(click("Tell"))
    assert site.hits == [site.hits[0], "393 3 true true de-DE 1.234,5 9", site.hits[0]]


HINTS = """navigator.userAgentData.getHighEntropyValues(['model'])
  .then((it) => hit([navigator.platform, it.platform, it.mobile, it.model].join()))"""


def hints_heard(site):
    headers = {name.lower(): value for name, value in site.writes[-1].headers.items()}
    return site.hits[-1], headers.get("sec-ch-ua-mobile"), headers.get("sec-ch-ua-platform")


@pytest.mark.every_transport
async def test_a_device_says_what_it_is_in_its_client_hints_until_it_is_ended(caller, site):
    async def told(emulated):
        await caller.call("develop", action="emulate", value=emulated)
        await caller.open(site.page(f'<button onclick="{HINTS}">Tell</button>'))
        await caller.do(click("Tell"))
        return hints_heard(site)

    own = await told("desktop")
    assert await told("Pixel 7") == ("Linux armv81,Android,true,Pixel 7", "?1", '"Android"')
    assert await told("Android tablet") == ("Linux armv81,Android,false,", "?0", '"Android"')
    assert (await told("iPhone 15"))[0] == "iPhone,iOS,true,iPhone"
    assert await told("desktop, locale de-DE") == await told("reset") == own and own[1] == "?0"


async def test_a_device_of_the_settings_has_its_hints_in_a_frame_of_another_site_too(site):
    frame = site.page(f"<script>{HINTS}</script>", host="localhost")
    async with own_caller(device="pixel-7") as caller:
        await caller.open(site.page(f"<iframe src={frame}></iframe>"))
        await until(lambda: site.hits)
    assert hints_heard(site) == ("Linux armv81,Android,true,Pixel 7", "?1", '"Android"')


async def test_a_click_lands_on_a_phone_that_shrinks_the_page_and_a_place_is_given(caller, site):
    where = "navigator.geolocation.getCurrentPosition((at) => hit(at.coords.latitude))"
    await caller.call("develop", action="emulate", value="pixel 7, location 59.9, 10.7")
    await caller.open(site.page(f'<button style="margin: 700px" onclick="{where}">Where</button>'))
    await caller.do(click("Where"))
    assert await until(lambda: site.hits) == ["59.9"]


async def test_a_recipe_and_its_exports_keep_mocks_and_emulation(browser, site, tmp_path):
    tab = await (await browser.new_session()).open()
    await develop(tab, "emulate", "timezone Asia/Tokyo")
    await develop(tab, "mock", "/api", status=418)
    await tab.navigate(
        site.page(f'<button onclick="hit(new Date(0).getHours()).then(() => {ASK.format("/api")})">Go</button>')
    )
    await tab.act(click("Go"))
    await develop(tab, "unmock")
    await tab.act(click("Go"))
    recipe = Recipe.parse(json.loads(from_session(tab.session).to_json()))
    await tab.session.close()
    tab = await (await browser.new_session()).open()
    assert (await replay(tab, recipe)).ok and site.hits == ["9", "418", "9", "200ok"] * 2
    await tab.session.close()
    for language in LANGUAGES:
        (folder := tmp_path / language).mkdir()
        _, printed = await run_exported(folder, language, {"mocked": export(recipe, language)})
        assert site.hits[8:] == ["9", "418", "9", "200ok"], printed
        site.received[:] = [each for each in site.received if each.path == "/hit"][:8]


@pytest.mark.every_transport
@pytest.mark.parametrize("store", ["cookies", "local", "session"])
async def test_storage_is_listed_read_set_and_removed(caller, site, store, transport):
    async def storage(**arguments):
        return await caller.call("develop", action="storage", value=store, **arguments)

    reads = {"cookies": "document.cookie", "local": "localStorage.who", "session": "sessionStorage.who"}[store]
    await caller.open(site.page(f'<button onclick="hit({reads})">Tell</button>'))
    if (store, transport) == ("cookies", "extension"):
        assert (reply := await storage()).is_error and "cookies" in reply
        return
    await storage(key="who", body="ada")
    await caller.do(click("Tell"))
    assert '"who" = "ada"' in await storage() and "ada" in await storage(key="who") and "ada" in site.hits[0]
    await storage(key="who", body="")
    assert "is not in" in await storage(key="who")


@pytest.mark.parametrize(
    "attributes",
    ["", "; Max-Age=5000; HttpOnly; SameSite=Strict; Priority=High; Path=/in", "; Secure; Partitioned; Max-Age=99"],
)
@pytest.mark.same_tab
async def test_a_cookie_that_is_edited_changes_in_nothing_but_its_value(caller, site, attributes):
    async def cookies():
        return (await caller.workspace.current.driver.channel.send("Network.getCookies"))["cookies"]

    await caller.open(
        site.route("/in", lambda _: web.Response(text="In", headers={"Set-Cookie": f"who=ada{attributes}"}))
    )
    (before,) = await cookies()
    await caller.call("develop", action="storage", value="cookies", key="who", body="bob")
    assert await cookies() == [before | {"value": "bob", "expires": pytest.approx(before["expires"], abs=0.01)}]
    await caller.call("develop", action="storage", value="cookies", key="who", body="")
    assert await cookies() == []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"action": "mock", "url": "/a"}, "needs status"),
        ({"action": "mock", "status": 500}, "needs url"),
        ({"action": "mock", "url": "/a", "status": 99}, "status"),
        ({"action": "unmock", "url": "/a"}, "There are none"),
        ({"action": "audit", "value": "seo"}, "accessibility or layout or speed"),
        ({"action": "audit", "value": "layout", "key": "a"}, "and not key"),
        ({"action": "storage", "value": "local", "body": "a"}, "key"),
        ({"action": "compare", "path": "../a.png"}, "outside the output folder"),
        ({"action": "compare", "path": "a.json"}, "PNG"),
    ],
)
@pytest.mark.same_tab
async def test_bad_arguments_are_named(caller, site, arguments, said):
    await caller.open(site.page("Hello"))
    assert (reply := await caller.call("develop", **arguments)).is_error and said in reply
