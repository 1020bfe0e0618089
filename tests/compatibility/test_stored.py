"""The files that a release wrote still open, and still do their job, as the site's server sees it."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from surefoot import PolicyError, SurefootError, click, fill, save_pdf, upload
from surefoot.recipes import Recipe, replay
from tests.compatibility import stored
from tests.compatibility.listing import releases
from tests.compatibility.stored import ORIGIN, launch
from tests.support.model_server import ModelServer, call
from tests.support.order_site import Shop
from tests.support.planner import ORDER, succeed, text, verify
from tests.support.signups import Signups
from tests.support.waiting import until


@pytest.fixture(params=releases(), ids=lambda release: release.name)
def release(request, tmp_path, monkeypatch):
    """A copy, since using a file may change it."""
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path / "home"))
    return shutil.copytree(request.param, tmp_path / "release")


async def login_seen_by(site, **settings):
    """The cookie and the stored token that a page sends to the site."""
    site.page("<script>hit(localStorage.token ?? 'none')</script>", "/me")
    async with launch(site, **settings) as browser:
        await browser.open(f"{ORIGIN}/me")
        (write,) = await until(lambda: site.writes)
    return write.headers.get("Cookie"), write.body.decode()


def make_cookies_recent(path):
    """Chromium may drop a session cookie that has lain unused for days, whichever Surefoot starts it."""
    microseconds_since_1601 = int((time.time() + 11_644_473_600) * 1e6)
    with closing(sqlite3.connect(path)) as cookies, cookies:
        change = "UPDATE cookies SET creation_utc = :now, last_access_utc = :now, last_update_utc = :now"
        cookies.execute(change, {"now": microseconds_since_1601})


async def test_a_recipe_replays(release, site):
    shop, recipe = Shop(site), Recipe.load(release / "recipe" / "order.json")
    async with launch(site) as browser:
        run = await replay(await browser.open(), recipe, {"email": "bo@example.com"}, compare=True)
    assert run.ok, (run.failure, run.differences)
    assert "Thank you" in run.outputs["read1"]
    assert shop.orders == [{"email": "bo@example.com", "size": "Large", "gift": "on", "visitor": "1"}]


async def test_a_checkpoint_resumes_and_orders_no_more(release, site):
    shop, checkpoint = Shop(site), release / "checkpoint" / "run.json"
    shop.orders.append({"visitor": "1"})  # The release's order, which only its cookie can see.
    proof = call("browser_navigate", url=f"{ORIGIN}/orders") + verify(text("Order 11"))
    async with ModelServer([ORDER, proof, succeed(output="11")]) as server:
        assert (await stored.agent(site, server, checkpoint).run(resume=True)).code == "unknown_write"
        result = await stored.agent(site, server, checkpoint).run(resume=True, reconcile="done")
    assert (result.status, result.output, result.steps) == ("succeeded", "11", 4), result
    assert site.writes == []
    assert next(each for each in site.received if each.path != "/favicon.ico").headers["Cookie"] == "visitor=1"
    assert [name for turn in server.requests[0].turns for name in turn.calls] == ["browser_act"]
    assert [(write.method, write.status) for write in result.writes] == [("POST", 504)]
    assert "ada@example.com" in result.recipe.read_text(encoding="utf-8")


async def test_a_ledger_runs_only_the_rows_that_had_not_begun(release, site, tmp_path):
    signups = Signups(site, tmp_path, [])
    shutil.copytree(release / "ledger", tmp_path, dirs_exist_ok=True)
    code, printed = await signups.run("--resume", *stored.command_flags(site))
    assert (code, len(site.writes), signups.written) == (1, 1, {"Cy": 1}), printed
    assert [(row["Name"], row["status"], row["greeting"]) for row in signups.results] == [
        ("Ada", "done", "Ada"),
        ("taken", "failed", ""),
        ("Bo", "uncertain", ""),
        ("Cy", "done", "Cy"),
    ]


async def test_a_profile_is_signed_in(release, site):
    profile = shutil.copytree(release / "profile", stored.profile_folder())
    make_cookies_recent(profile / "Default" / "Cookies")
    assert await login_seen_by(site, profile=profile.name) == ("user=ada", "ada-é")


async def test_a_saved_state_is_signed_in(release, site):
    assert await login_seen_by(site, storage_state=release / "state" / "logins.json") == ("user=ada", "ada-é")


async def test_settings_take_effect(release, site, monkeypatch):
    site.page(
        """<label>Password <input type=password id=password></label><label>Receipt <input type=file id=file></label>
        <button onclick="send(confirm('Sure?'))">Send</button><script>async function send(sure) {
          const {timeZone, locale} = Intl.DateTimeFormat().resolvedOptions();
          hit([sure, innerWidth, innerHeight, timeZone, locale, password.value, await file.files[0].text()].join());
        }</script>""",
        "/form",
    )
    folder = release / "settings"
    monkeypatch.setenv("SUREFOOT_CONFIG", str(folder / "settings.toml"))
    monkeypatch.setenv("SUREFOOT_LOCALE", "en-GB")
    async with launch(site) as browser:
        tab = await browser.open(f"{ORIGIN}/form")
        assert (await save_pdf(tab, "form.pdf")).path == (folder / "output" / "form.pdf").resolve()
        steps = fill("Password", secret="shop_password"), upload("Receipt", str(folder / "upload.txt")), click("Send")
        assert (await tab.act(*steps)).ok
        assert await until(lambda: site.hits) == ["true,900,700,Europe/Oslo,en-GB,open sesame,A receipt"]
        assert site.writes[0].headers["User-Agent"] == "Pinned/1"
        with pytest.raises(PolicyError) as denied:
            await tab.navigate(site.url("/form"))
        assert denied.value.code == "origin_denied"
        with pytest.raises(SurefootError) as limited:
            await browser.open()
        assert limited.value.code == "too_many_tabs"
