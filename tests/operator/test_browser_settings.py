"""Each browser setting, as a page or a server meets it."""

import base64
import re
import ssl
import stat
import subprocess

import aiohttp
import pytest
from aiohttp import web

from surefoot.engine.values.builders import click, text
from tests.support.caller import own_caller
from tests.support.loopback import serve_app

PLACE = """new Promise((done, fail) => navigator.geolocation.getCurrentPosition(done, fail))
    .then(({coords}) => [coords.latitude, coords.longitude])"""


async def test_what_pages_see_holds_in_tabs_sessions_and_frames(site):
    settings = {
        "viewport": "800x600",
        "screen": "1920x1080",
        "pixel_ratio": 2,
        "user_agent": "Surefoot-test/1",
        "locale": "de-CH",
        "timezone": "Asia/Tokyo",
        "geolocation": "59.9,10.7",
        "touch": True,
        "permission": ["clipboard-read"],
    }
    says = (
        "<script>hit([navigator.userAgent, navigator.language, new Date(0).getHours(), 1.5.toLocaleString()])</script>"
    )
    url = site.page(f"{says}<iframe src={site.page(says, host='localhost')}></iframe>")
    async with own_caller(**settings) as caller:
        for new in ("tab", "session"):
            await caller.open(url, new=new)
            sizes = await caller.run("[innerWidth, innerHeight, screen.width, screen.height, devicePixelRatio]")
            assert sizes == [800, 600, 1920, 1080, 2]
            assert await caller.run(PLACE) == [59.9, 10.7]
            assert await caller.run("navigator.maxTouchPoints") > 0
            state = "navigator.permissions.query({name: 'clipboard-read'}).then((answer) => answer.state)"
            assert await caller.run(state) == "granted"
    assert site.hits == ["Surefoot-test/1,de-CH,9,1.5"] * 4
    pages = [each.headers for each in site.received if each.path.startswith("/page")]
    assert {(each["User-Agent"], each["Accept-Language"][:5]) for each in pages} == {("Surefoot-test/1", "de-CH")}


async def test_a_device_lays_pages_out_as_a_phone_and_takes_clicks(site):
    async with own_caller(device="iphone-se") as caller:
        await caller.open(site.page("<button onclick='hit(document.documentElement.clientWidth)'>Wide</button>"))
        await caller.do(click("Wide"))
        await caller.open(site.page("<meta name=viewport content=width=device-width><p>Narrow"))
        assert await caller.run("innerWidth") == caller.workspace.browser.settings.viewport.width
    assert site.hits == ["980"]  # What a phone gives a page that was not made for it.
    assert "iPhone" in site.received[0].headers["User-Agent"]


async def test_with_no_viewport_a_page_follows_its_window(site):
    async with own_caller(viewport="none", window_size="700x500", window_position="30,40", pixel_ratio=2) as caller:
        await caller.open(site.page(""))
        assert await caller.run("[outerWidth, outerHeight, innerWidth, devicePixelRatio]") == [700, 500, 700, 2]
        assert await caller.run("[screenX, screenY]") == [30, 40]


@pytest.mark.parametrize("transport", ["cdp", "extension"])
async def test_settings_reach_our_tabs_in_an_attached_browser(browsers, site, transport, monkeypatch):
    protect(site, monkeypatch)
    settings = {"locale": "de-CH", "timezone": "Asia/Tokyo", "viewport": "800x600", "http_auth_origin": site.url("")}
    async with own_caller(**await browsers.reaching(transport), **settings, browser_arg=[]) as caller:
        assert "Welcome" in await caller.open(site.url("/private"))
        assert await caller.run("[innerWidth, navigator.language, new Date(0).getHours()]") == [800, "de-CH", 9]
    assert site.received[0].headers["Accept-Language"].startswith("de-CH")
    assert "Chrome/" in site.received[0].headers["User-Agent"]


def basic(login):
    return f"Basic {base64.b64encode(login.encode()).decode()}"


def protect(site, monkeypatch, password="open-sesame"):
    def private(request):
        if request.headers.get("Authorization") != basic("ada:open-sesame"):
            return web.Response(status=401, text="Who?", headers={"WWW-Authenticate": 'Basic realm="x"'})
        return web.Response(text=f"Welcome, {request.headers['Authorization']}")

    site.route("/private", private)
    monkeypatch.setenv("SUREFOOT_HTTP_USERNAME", "ada")
    monkeypatch.setenv("SUREFOOT_HTTP_PASSWORD", password)


def serve_proxy(carried):
    """An HTTP proxy that wants a password, and alone knows that shop.test is on this machine."""

    async def carry(request):
        if request.headers.get("Proxy-Authorization") != basic("bob:let-me-through"):
            return web.Response(status=407, headers={"Proxy-Authenticate": 'Basic realm="proxy"'})
        carried.append(request.url.host)
        headers = {name: value for name, value in request.headers.items() if name == "Authorization"}
        async with aiohttp.request("GET", request.url.with_host("127.0.0.1"), headers=headers) as answer:
            return web.Response(status=answer.status, body=await answer.read(), headers=answer.headers)

    return serve_app(carry)


async def test_a_proxy_carries_the_traffic_and_each_password_goes_only_to_its_owner(site, monkeypatch):
    carried = []
    protect(site, monkeypatch)
    monkeypatch.setenv("SUREFOOT_PROXY_USERNAME", "bob")
    monkeypatch.setenv("SUREFOOT_PROXY_PASSWORD", "let-me-through")
    settings = {"proxy_bypass": ["localhost"], "http_auth_origin": site.url("", "shop.test")}
    async with serve_proxy(carried) as proxy, own_caller(proxy=proxy, **settings) as caller:
        view = await caller.open(site.url("/private", "shop.test"))
        assert "Welcome" in view
        assert "[secret:http_password]" in view
        site.received.clear()
        assert "Welcome" not in await caller.call("navigate", url=site.url("/private"), new="session")
        assert "Direct" in await caller.open(site.page("Direct", host="localhost"))
    assert set(carried) == {"shop.test", "127.0.0.1"}
    elsewhere = [each for each in site.received if each.path != "/favicon.ico"]
    assert not any("Authorization" in name for each in elsewhere for name in each.headers)


async def test_a_wrong_password_is_tried_once(site, monkeypatch):
    protect(site, monkeypatch, "not-the-one")
    async with own_caller(http_auth_origin=site.url("")) as caller:
        assert "401" in await caller.call("navigate", url=site.url("/private"))
    assert sum("Authorization" in each.headers for each in site.received if each.path == "/private") == 1


async def test_an_untrusted_certificate_is_refused_unless_ignored(caller, browsers, tmp_path):
    pem = tmp_path / "site.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-keyout", pem, "-out", pem]
    subprocess.run(["openssl", *request], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(pem)

    async def secure(_):
        return web.Response(text="Secure enough")

    async with serve_app(secure, context) as url:
        assert "--ignore-certificate-errors" in await caller.call("navigate", url=url)
        for reaching in ({}, {**await browsers.reaching("cdp"), "browser_arg": []}):
            async with own_caller(ignore_certificate_errors=True, **reaching) as lenient:
                assert "Secure enough" in await lenient.open(url)


async def test_every_wait_has_its_limit_and_the_debug_log_is_private(site, tmp_path):
    log = tmp_path / "logs" / "debug.log"
    waits = {"navigation_timeout": 1, "settle_timeout": 0.2, "check_timeout": 0.2, "target_timeout": 0.2}
    late = "<script>setTimeout(() => document.body.append('Late'), 4000)</script>"
    async with own_caller(**waits, debug_log=log) as caller:
        assert "did not answer in 1 s" in await caller.call("navigate", url=site.url("/hang"))
        await caller.open(site.page(f"<button onclick=\"fetch('/hang?key=k3y')\">Ask</button>{late}"))
        assert "Pending: GET /hang" in await caller.do(click("Ask"))
        assert (await caller.act(click("Late"))).states == ["refused"]
        assert (await caller.call("verify", checks=[text("Late")])).is_error
    assert stat.S_IMODE(log.stat().st_mode) == 0o600
    assert log.read_text().count("Browser.getVersion") == 1
    assert (
        re.search(r"t1 at [\d.]+ s: Done\(pending=\('GET \S+/hang'", log.read_text()) and "k3y" not in log.read_text()
    )
