"""The files that a release wrote still open, and still do their job, as the site's server sees it."""

import csv
import json
import shutil
import sqlite3
import time
from contextlib import asynccontextmanager, closing
from functools import partial

import pytest

from surefoot import InputError, PolicyError, SurefootError, click, fill, save_pdf, upload
from surefoot.recipes import Recipe, replay
from tests.compatibility import stored
from tests.compatibility.desk import Desk
from tests.compatibility.listing import releases
from tests.compatibility.stored import ORIGIN, launch
from tests.support import command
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


def since(version):
    """For a kind of file that earlier releases lack."""
    return pytest.mark.parametrize("release", releases(version), ids=lambda release: release.name, indirect=True)


@asynccontextmanager
async def ticket_filer(release, site):
    """Replays the full recipe, each time in the same tab."""
    folder = release / "full_recipe"
    async with launch(site, secrets=folder / "secrets.toml", develop_origin=[ORIGIN], target_timeout=2) as browser:
        yield partial(replay, await browser.open(), Recipe.load(folder / "ticket.json"))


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


@since("0.2.0")
async def test_a_full_recipe_replays_and_then_heals_with_no_second_sign_in(release, site):
    desk = Desk(site, next_number=472)
    async with ticket_filer(release, site) as file_ticket:
        first = await file_ticket({"owner": "Bo", "note": ""})
        desk.labels = {"more": "Actions", "save": "Create"}
        second = await file_ticket({"owner": "Di", "note": "Torn"}, heal=True)
    assert first.ok and second.ok, (first.failure, second.failure)
    assert (first.outputs, second.outputs) == ({"number": "472"}, {"number": "473"})
    assert [repair.now.name for repair in second.repairs] == ["Actions", "Create"]
    assert desk.sign_ins == ["open sesame"]
    same = {"user": "ada", "seen": "700,true,Asia/Tokyo,203 mocked,200 real,failed"}
    assert desk.tickets == [same | {"owner": "Bo", "note": "None"}, same | {"owner": "Di", "note": "Torn"}]
    assert site.hits == ["472 Abroad Sales", "473 Abroad Sales"]


@since("0.2.0")
async def test_a_full_recipe_stops_at_a_form_that_comes_back(release, site):
    Desk(site, next_number=472).refuses = True
    async with ticket_filer(release, site) as file_ticket:
        failure = (await file_ticket()).failure
    assert (failure.step, failure.state) == (8, "failed") and "The note is not valid" in failure.message


@since("0.2.0")
async def test_a_full_recipe_signs_in_once_for_its_rows_and_may_repeat_a_harmless_write(release, site):
    desk, folder = Desk(site, next_number=472), release / "full_recipe"
    (folder / "rows.csv").write_text("owner,note\nNobody,Lost\nBo,Torn", encoding="utf-8")
    flags = "--secrets=secrets.toml", f"--develop-origin={ORIGIN}", "--target-timeout=2", *stored.command_flags(site)
    await command.surefoot("replay", "ticket.json", "--rows=rows.csv", "--workers=1", *flags, cwd=folder)
    with (folder / "rows.ticket.results.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["status"], row["number"]) for row in csv.DictReader(file)] == [("failed", ""), ("done", "472")]
    assert [write.path for write in site.writes].count("/desk/log") == 2
    assert (len(desk.sign_ins), [ticket["owner"] for ticket in desk.tickets]) == (1, ["Bo"])


@since("0.2.0")
async def test_a_saved_program_runs_with_another_value(release, site):
    shop = Shop(site)
    flags = "--var", "email=bo@example.com", "--json", *stored.command_flags(site)
    ran = await command.surefoot("replay", release / "program" / "order.py", *flags)
    assert ran.code == 0
    assert shop.orders == [{"email": "bo@example.com", "size": "Large", "gift": "on", "visitor": "1"}]
    assert [each["outputs"] for each in json.loads(ran.out)["recipes"]] == [{"number": "11"}]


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


RECIPE_DIGESTS = {
    "0.1.0": "2d45740a0b4c0533a7c9eefd5c16d36c12b3ebdd2f85b204f3da57f72d96154b",
    "0.2.0": "e458aa61bd2d7bfc1a1a722d01d1fef13328766d4d1568885fe714a98312fa1b",
}
"""What each release writes into a checkpoint whose initial actions are the first release's recipe."""


@pytest.mark.parametrize("release", releases()[:1], ids=["checkpoint"], indirect=True)
@pytest.mark.parametrize("version", RECIPE_DIGESTS)
async def test_a_checkpoint_knows_the_recipe_that_its_run_began_with(release, site, version):
    checkpoint, recipe = release / "checkpoint" / "run.json", Recipe.load(release / "recipe" / "order.json")
    state = json.loads(checkpoint.read_text(encoding="utf-8"))
    state["terms"]["initial actions"] = RECIPE_DIGESTS[version]
    checkpoint.write_text(json.dumps(state), encoding="utf-8")
    another = recipe.model_copy(update={"steps": recipe.steps[:-1]})
    async with ModelServer() as server:
        assert (await stored.agent(site, server, checkpoint, recipe).run(resume=True)).code == "unknown_write"
        with pytest.raises(InputError, match="Changed since the checkpoint: initial actions"):
            await stored.agent(site, server, checkpoint, another).run(resume=True)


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
