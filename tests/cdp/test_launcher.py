import asyncio
import os
import signal
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest
from aiohttp import web

from surefoot.cdp.connection import Connection, Disconnected
from surefoot.cdp.launcher import launch
from surefoot.cdp.scratch import scratch_folder
from surefoot.errors import BrowserError, InputError
from surefoot.settings import Settings
from tests.support.waiting import has_ended, until

OWNER = """
import asyncio, sys
from surefoot.cdp.connection import Connection
from surefoot.cdp.launcher import launch
from surefoot.settings import Settings

async def main():
    browser = await launch(Settings(profile=sys.argv[1] or None))
    await Connection(browser.transport).root.send("Target.createTarget", url="about:blank")
    print(browser.pid, browser.scratch, flush=True)
    await asyncio.Event().wait()

asyncio.run(main())
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path / "hö me"))
    return tmp_path / "hö me"


@asynccontextmanager
async def running(**settings):
    browser = await launch(Settings(**settings))
    try:
        yield browser, Connection(browser.transport)
    finally:
        await browser.close()


@pytest.fixture
def site(site):
    site.route("/login", lambda _: web.Response(text="In", headers={"Set-Cookie": "sid=1"}))
    return site


def heard(site, header):
    """The path of each page that was asked for, with one of its headers."""
    return [(each.path, each.headers.get(header)) for each in site.received if each.path != "/favicon.ico"]


async def visit(connection, url):
    target = await connection.root.send("Target.createTarget", url="about:blank")
    attached = await connection.root.send("Target.attachToTarget", flatten=True, **target)
    tab = connection.channel(attached["sessionId"])
    await tab.send("Page.navigate", url=url)
    await evaluate(tab, "0")  # Answered only once the new document is there.
    return tab


async def evaluate(tab, expression):
    return (await tab.send("Runtime.evaluate", expression=expression))["result"]["value"]


async def pages(connection):
    return [target["url"] for target in (await connection.root.send("Target.getTargets"))["targetInfos"]]


def tree(pid):
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


async def start_owner(profile=""):
    owner = await asyncio.create_subprocess_exec(sys.executable, "-c", OWNER, profile, stdout=asyncio.subprocess.PIPE)
    pid, scratch = (await owner.stdout.readline()).decode().strip().split(" ", 1)
    return owner, tree(int(pid)), Path(scratch)


async def test_it_starts_with_no_tab_and_no_port_and_leaves_nothing(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    async with running(headless=False) as (browser, connection):
        assert await pages(connection) == []
        processes = tree(browser.pid)
        assert not [c for c in processes[0].net_connections() if c.status == psutil.CONN_LISTEN]
        assert browser.headless
        assert "no display" in browser.notes[0]
        assert ("--no-sandbox" in " ".join(processes[0].cmdline())) == (os.geteuid() == 0)
        assert browser.scratch.stat().st_mode & 0o777 == 0o700
    await until(lambda: all(map(has_ended, processes)))
    assert not browser.scratch.exists()


async def test_the_browser_is_told_not_to_relaunch_or_copy_itself():
    async with running(browser_arg=["--disable-features=Mine"]) as (browser, connection):
        await pages(connection)
        words = " ".join(psutil.Process(browser.pid).cmdline()).split()
    assert {"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"} <= set(words)
    *_, disabled = (word.partition("=")[2] for word in words if word.startswith("--disable-features="))
    assert {"MacAppCodeSignClone", "Mine"} <= set(disabled.split(","))


async def test_the_pipe_carries_huge_text_and_reports_the_end():
    async with running() as (browser, connection):
        tab = await visit(connection, "about:blank")
        big = "é😀x" * 1_000_000
        assert await evaluate(tab, f"'{big}'") == big
        never = tab.send("Runtime.evaluate", expression="new Promise(() => {})", awaitPromise=True)
        os.kill(browser.pid, signal.SIGKILL)
        with pytest.raises(Disconnected):
            await never
        assert "signal 9" in str(await browser.explain_exit())


async def test_a_proxy_carries_the_pages_traffic_and_nothing_else(site):
    origin, received = site.url(""), []

    async def proxy(reader, writer):
        received.append((await reader.read(65536)).decode())
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n<input type=password>")
        writer.close()

    async with await asyncio.start_server(proxy, "127.0.0.1", 0) as server:
        address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        bypassed = origin.replace("127.0.0.1", "localhost")
        async with running(proxy=address, proxy_bypass="localhost", locale="nb-NO") as (_, connection):
            await visit(connection, f"{origin}/proxied")
            await visit(connection, f"{bypassed}/direct")
    assert {text.split()[1] for text in received if text} - {f"{origin}/favicon.ico"} == {f"{origin}/proxied"}
    assert [(path, languages[:5]) for path, languages in heard(site, "Accept-Language")] == [("/direct", "nb-NO")]


async def test_not_even_a_frozen_browser_outlives_an_owner_that_is_killed():
    owner, processes, scratch = await start_owner()
    processes[0].suspend()
    owner.kill()
    await owner.wait()
    await until(lambda: all(map(has_ended, processes)) and not scratch.exists())


async def test_a_start_sweeps_up_only_abandoned_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    abandoned, foreign = tmp_path / "surefoot-old", tmp_path / "surefoot-notes"
    async with scratch_folder() as earlier:
        marks = {file.name for file in earlier.iterdir()}
    for folder in (abandoned, foreign):
        folder.mkdir()
    for name in marks:
        (abandoned / name).touch()
    async with scratch_folder():  # A sweep runs in the background, and has ended only when its block has.
        pass
    assert set(tmp_path.iterdir()) == {foreign}
    async with scratch_folder() as live:
        async with scratch_folder():
            pass
        assert {file.name for file in live.iterdir()} == marks


async def test_a_browser_that_cannot_start_gives_its_own_reason(tmp_path):
    stub = tmp_path / "my brøwser"
    stub.write_text("#!/bin/sh\necho 'error while loading shared libraries: libnss3.so' >&2\nexit 127\n")
    stub.chmod(0o755)
    async with running(browser=stub) as (browser, connection):
        with pytest.raises(Disconnected):
            await connection.root.send("Browser.getVersion")
    error = await browser.explain_exit()
    assert "status 127" in error.message
    assert "libnss3.so. Install the missing library" in error.message


async def test_a_profile_keeps_session_cookies_but_not_tabs(home, site):
    async with running(profile="work") as (browser, connection):
        await visit(connection, site.url("/login"))
        with pytest.raises(BrowserError, match="in use"):
            await launch(Settings(profile="work"))
        assert await pages(connection) == [site.url("/login")]
    async with running(profile="work") as (_, connection):
        await visit(connection, site.url("/account"))
        assert await pages(connection) == [site.url("/account")]
    assert heard(site, "Cookie") == [("/login", None), ("/account", "sid=1")]
    assert browser.profile_dir == home / "profiles" / "work"
    assert browser.profile_dir.stat().st_mode & 0o777 == 0o700


async def test_closing_the_last_tab_does_not_sign_out(site):
    async with running() as (_, connection):
        for path in ("/login", "/account"):
            tab = await visit(connection, site.url(path))
            assert await pages(connection) == [site.url(path)]
            await tab.send("Page.close")
            await until(lambda tab=tab: tab.closed)
    assert heard(site, "Cookie") == [("/login", None), ("/account", "sid=1")]


async def test_a_dead_owners_profile_is_recovered():
    owner, _, _ = await start_owner("work")
    try:
        with pytest.raises(BrowserError, match="in use"):
            await launch(Settings(profile="work"))
    finally:
        owner.kill()
        await owner.wait()
    async with running(profile="work") as (_, connection):
        assert await evaluate(await visit(connection, "about:blank"), "1 + 1") == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("notes.txt", "mine", "not a Surefoot profile"), ("surefoot-profile.json", '{"version": 2}', "another version")],
)
async def test_a_folder_that_is_not_ours_is_left_alone(home, name, content, cause):
    folder = home / "profiles" / "work"
    folder.mkdir(parents=True)
    (folder / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        await launch(Settings(profile="work"))
    assert [path.read_text() for path in folder.iterdir()] == [content]
