"""`surefoot doctor` and `surefoot login`, run as a person runs them."""

import asyncio
import json

import pytest

from surefoot.cdp import websocket
from surefoot.cdp.connection import Connection
from tests.support.caller import own_caller
from tests.support.command import PIPE, started, surefoot
from tests.support.waiting import until


async def test_doctor_clicks_in_the_browser_and_shows_settings_without_secrets(browsers, tmp_path):
    await browsers.chrome()  # The extension is installed, and being unused is no failure.
    secrets = tmp_path / "secrets.toml"
    secrets.write_text('[shop]\nvalue = "hunter2"\norigins = ["https://shop.example"]')
    ran = await surefoot("doctor", "--secrets", secrets, "--user-agent", "hunter2", env={"SUREFOOT_LOCALE": "nb-NO"})
    assert ran.code == 0
    for expected in ("locale = nb-NO", "Secrets: shop", "a click reached a test page", "Extension, installed"):
        assert expected in ran.out
    assert "hunter2" not in ran.out + ran.err


async def test_doctor_shows_each_link_to_the_extension(browsers):
    await browsers.chrome()
    ran = await surefoot("doctor", "--extension")
    assert ran.code == 0
    assert all(f"ok   Extension, {link}" in ran.out for link in ("installed", "broker", "extension"))


@pytest.mark.parametrize(
    ("flags", "fix"),
    [
        (["--viewport", "huge"], "FAIL Settings"),
        (["--browser", "no/such/browser"], "FAIL Browser"),
        (["--extension"], "surefoot extension install"),
    ],
)
async def test_doctor_fails_with_the_fix(tmp_path, flags, fix):
    ran = await surefoot("doctor", *flags, env={"SUREFOOT_HOME": str(tmp_path)})
    assert ran.code == 1
    assert fix in ran.out


@pytest.fixture(scope="module")
async def display():
    screen = await asyncio.create_subprocess_exec(
        "Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", stdout=PIPE, stderr=asyncio.subprocess.DEVNULL
    )
    yield f":{(await screen.stdout.readline()).decode().strip()}"
    screen.terminate()
    await screen.wait()


async def test_login_saves_on_enter_or_on_closing_and_adds_up(site, display, tmp_path, unused_tcp_port):
    def signs_in(name):
        return site.page(f"<script>document.cookie = localStorage.{name} = '{name}=1'; hit('in')</script>")

    file = tmp_path / "logins.json"
    async with started("login", signs_in("first"), "--save", file, env={"DISPLAY": display}) as process:
        assert b"Sign in" in await process.stdout.readline()
        await until(lambda: site.hits)
        output, _ = await process.communicate(b"\n")
        assert f"--storage-state {file}" in output.decode()
    port = unused_tcp_port  # Through which the test, like a person, closes the window.
    flags = ["--save", file, f"--browser-arg=--remote-debugging-port={port}"]
    async with started("login", signs_in("second"), *flags, env={"DISPLAY": display}) as process:
        assert b"Sign in" in await process.stdout.readline()
        hands = Connection(await websocket.connect(str(port)))
        for target in (await hands.root.send("Target.getTargets", filter=[{"type": "page"}]))["targetInfos"]:
            await hands.root.send("Target.closeTarget", targetId=target["targetId"])
        await hands.close()
        assert await process.wait() == 0, await process.stderr.read()

    saved = json.loads(file.read_text())
    assert sorted(cookie["name"] for cookie in saved["cookies"]) == ["first", "second"]
    assert sorted(item["name"] for item in saved["origins"][0]["localStorage"]) == ["first", "second"]


async def test_login_without_a_display_says_so(site):
    ran = await surefoot("login", site.url(), env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})
    assert (ran.code, site.received) == (1, [])
    assert "no display" in ran.err


async def test_in_our_own_window_a_tab_behind_another_is_read_clicked_and_captured(site, display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    mounts = "<body><script>requestAnimationFrame(() => document.body.innerHTML = '<button onclick=hit(1)>Go')</script>"
    async with own_caller(headless=False) as caller:
        await caller.open(site.page("Behind"))
        await caller.open(site.page("In front"), new="tab")
        assert 'button "Go"' in await caller.open(site.page(mounts), tab="t1")
        await caller.do({"op": "click", "target": "Go"}, tab="t1")
        assert (await caller.call("screenshot", tab="t1")).images
        link = caller.workspace.browser.connector.current
        strip = (await link.root.send("Target.getTargets", filter=[{"type": "tab"}]))["targetInfos"]
        assert [each["url"] for each in strip if each["embedderData"]["tabActive"]] == [caller.browser.tab("t2").url]
    assert site.hits == ["1"]
