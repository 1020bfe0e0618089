"""Staying signed in: saved state, profiles, and a browser that closes while idle."""

import json
import stat

import pytest
from aiohttp import web

import surefoot
from surefoot import load_state, save_state
from surefoot.engine.values.builders import click, fill
from surefoot.errors import InputError, PolicyError
from tests.support.caller import own_caller
from tests.support.waiting import until


@pytest.fixture
def shop(site):
    """/in signs in, with a session cookie and a token in local storage. /me shows both."""

    def sign_in(request):
        user = request.query["as"]
        response = web.Response(text=f"<script>localStorage.token = '{user}-é'</script>in", content_type="text/html")
        response.set_cookie("user", user, httponly=True)
        return response

    def me(request):
        html = f"<p>cookie={request.cookies.get('user')} token=<script>document.write(localStorage.token)</script>"
        return web.Response(text=f"{html}</p><input aria-label=Note><button>Send</button>", content_type="text/html")

    site.route("/in", sign_in)
    site.route("/me", me)
    return site


async def test_saved_state_signs_a_new_session_in_and_no_site_hears_of_it(caller, shop):
    await caller.open(shop.url("/in?as=bob", "localhost"), new="session")
    await caller.open(shop.url("/in?as=ada"))
    heard = len(shop.received)
    file = await save_state(caller.tab.session, "logins/ada.json")
    session = await load_state(caller.browser, "logins/ada.json")
    assert [each.path for each in shop.received[heard:] if each.path != "/favicon.ico"] == []
    assert stat.S_IMODE(file.path.stat().st_mode) == 0o600
    assert len(caller.browser.tabs) == 1

    tab = await session.open()
    assert "cookie=ada token=ada-é" in await caller.open(shop.url("/me"), tab=tab.handle)
    assert "cookie=bob token=bob-é" in await caller.open(shop.url("/me", "localhost"), tab=tab.handle)
    assert "cookie=None token=undefined" in await caller.open(shop.url("/me"), new="session")


async def test_only_a_state_that_was_saved_here_can_be_loaded(caller, shop):
    await caller.open(shop.url("/in?as=ada"))
    file = await save_state(caller.tab.session, "mine.json")
    file.path.with_name("planted.json").write_bytes(file.path.read_bytes())
    file.path.write_text(file.path.read_text().replace("ada", "eve"))
    for name in ("planted.json", "mine.json", "absent.json", "../../elsewhere.json"):
        with pytest.raises(PolicyError, match="--storage-state"):
            await load_state(caller.browser, name)
    with pytest.raises(PolicyError, match="outside the output folder"):
        await save_state(caller.tab.session, "../escape.json")


async def test_state_goes_to_playwright_and_comes_back(caller, shop, tmp_path):
    from playwright.async_api import async_playwright

    await caller.open(shop.url("/in?as=ada"), new="session")
    file = await save_state(caller.tab.session, "ours.json")
    async with async_playwright() as playwright:
        theirs = await playwright.chromium.launch(
            executable_path=caller.workspace.browser.connector.current.process.executable
        )
        page = await (await theirs.new_context(storage_state=file.path)).new_page()
        await page.goto(shop.url("/me"))
        assert "cookie=ada token=ada-é" in await page.inner_text("p")
        await page.goto(shop.url("/in?as=bob"))
        state = await page.context.storage_state()
        await theirs.close()

    state["origins"][0]["origin"] = state["origins"][0]["origin"].upper() + "/"
    path = tmp_path / "theirs.json"
    path.write_text(json.dumps(state, indent=2, ensure_ascii=False), encoding="utf-16", newline="\r\n")
    async with own_caller(storage_state=path) as second:
        assert "cookie=bob token=bob-é" in await second.open(shop.url("/me"))
        assert "cookie=None" in await second.open(shop.url("/me"), new="session")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"cookies": [{"name": "a", "value": "hunter2"}]}, "cookies.0.domain .* field required"),
        ({"origins": [{"origin": "shop.example"}]}, "origins.0.origin .* not an exact origin"),
        ({"version": 2, "cookies": []}, "The key version"),
        ({"name": "package"}, 'neither "cookies" nor "origins"'),
    ],
)
def test_a_wrong_state_file_is_refused_at_start_with_its_key(tmp_path, content, cause):
    path = tmp_path / "state.json"
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match=cause) as caught:
        surefoot.launch(storage_state=path)
    assert str(path) in caught.value.message
    assert "hunter2" not in caught.value.message


async def test_a_profile_keeps_its_logins_by_name_alone(shop):
    async with own_caller(profile="kept") as first:
        await first.open(shop.url("/in?as=ada"))
    async with own_caller(profile="kept") as second:
        assert "cookie=ada token=ada-é" in await second.open(shop.url("/me"))


async def test_an_idle_browser_closes_and_comes_back_with_logins_and_addresses(shop):
    async with own_caller(idle_timeout=1, allow_origin=[shop.url("")]) as caller:
        connector = caller.workspace.browser.connector
        async with connector.idle.call():
            await caller.open(shop.url("/in?as=ada"))
            await caller.open(shop.url("/me"))
            await caller.do(fill("Note", "unsent"))
            await caller.open(shop.url("/in?as=bob"), new="session")
            await caller.open(shop.url("/me"))
            scratch = connector.current.process.scratch
        await until(lambda: not scratch.exists())

        async with connector.idle.call():
            assert (await caller.act(click("Send"), tab="t1")).states == ["refused"]
            assert "cookie=ada token=ada-é" in await caller.call("observe", tab="t1")
            view = await caller.call("observe", tab="t2")
        assert "closed while idle" in view
        assert "cookie=bob token=bob-é" in view
