"""Installing, and who may connect."""

import asyncio
import json
import socket
import stat
import sys
import zipfile
from dataclasses import replace

import pytest
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed, InvalidStatus

from surefoot.bridge import client, install, relay, status
from surefoot.bridge.pairing import Pairing
from surefoot.cli.extension import app
from surefoot.errors import BrowserError, InputError
from tests.support.own_chrome import evaluate, own_chrome, paired_chrome
from tests.support.relay import Agent
from tests.support.waiting import until

OTHER_SECRET = "0" * 64


def run(*arguments):
    app([str(argument) for argument in arguments], result_action="return_value")


def test_install_pairs_once_and_keeps_the_secret_private(home, tmp_path, capsys):
    folder = tmp_path / "my extension"
    run("install", "--dir", folder)
    assert str(folder) in capsys.readouterr().out
    first = Pairing.load()
    run("install", "--dir", folder)
    assert Pairing.load() == first
    assert json.loads((folder / "pairing.json").read_text()) == {
        "version": 1,
        "port": first.port,
        "secret": first.secret,
    }
    assert "host_permissions" not in json.loads((folder / "manifest.json").read_text())
    assert first.secret not in capsys.readouterr().out
    if sys.platform != "win32":
        assert {stat.S_IMODE(path.stat().st_mode) for path in (folder, home / "bridge")} == {0o700}


def test_install_leaves_a_folder_that_holds_something_else(home, tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    with pytest.raises(InputError, match="holds something else"):
        install.install(tmp_path)
    assert (tmp_path / "manifest.json").read_text() == "mine"


async def test_with_nothing_installed_the_error_names_the_command(home):
    with pytest.raises(BrowserError, match="surefoot extension install"):
        await relay.connect("a", print)
    assert [link[:2] for link in await status.chain()] == [("installed", False)]
    assert not home.exists()


async def test_a_taken_port_is_reported_and_its_holder_left_alone(home):
    port = install.pair().port
    with socket.create_server(("127.0.0.1", port)) as holder:
        with pytest.raises(BrowserError, match=f"Another program has port {port}"):
            await relay.connect("a", print)
        assert "--port" in (await status.chain())[-1][2]
        holder.setblocking(False)
        with pytest.raises(BlockingIOError):
            holder.accept()


async def test_the_broker_serves_only_those_who_prove_the_secret(home, monkeypatch):
    pairing = install.pair()
    url = f"ws://127.0.0.1:{pairing.port}"
    async with await client.call_or_start("agent", agent="waiting", label="waiting"):
        for path in ("agent", "status", "extension"):
            with pytest.raises(InvalidStatus, match="403"):
                await connect(f"{url}/{path}", origin="https://page.example", proxy=None)
        for role, origin in (("agent", None), ("extension", "chrome-extension://another")):
            async with connect(f"{url}/{role}", origin=origin, proxy=None) as stranger:
                with pytest.raises(ConnectionClosed):
                    await replace(pairing, secret=OTHER_SECRET).prove(stranger, role)

        progress = []
        monkeypatch.setattr(relay, "WAKE_SECONDS", 0.5)
        with pytest.raises(BrowserError, match=r"did not connect.*another secret"):
            await relay.connect("a", progress.append)
        assert "Waiting for the browser's extension" in progress[0]


async def test_the_extension_obeys_no_broker_that_lacks_the_secret(home):
    pairing = install.pair()
    heard = asyncio.Queue()

    async def impostor(extension):
        await extension.recv()
        await extension.send("nonce")
        await extension.send(await extension.recv())  # Its own proof, sent back.
        await extension.wait_closed()
        heard.put_nowait([message async for message in extension])

    def screen(connection, request):
        return connection.respond(200, "") if request.path == "/" else None

    async with serve(impostor, "127.0.0.1", pairing.port, process_request=screen), paired_chrome(home) as chrome:
        assert await heard.get() == []
        await until(lambda: chrome.in_extension("chrome.action.getBadgeText({}).then(text => text == '!')"))


async def test_the_store_zip_pairs_through_its_options_page(home, tmp_path, capsys):
    run("code")
    code = capsys.readouterr().out
    run("zip", tmp_path / "store.zip")
    with zipfile.ZipFile(tmp_path / "store.zip") as archive:
        assert "pairing.json" not in archive.namelist()
        archive.extractall(tmp_path / "unpacked")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    run("install", "--port", port)

    async with own_chrome(f"--load-extension={tmp_path / 'unpacked'}") as chrome:
        async with chrome.extension_page("options.html") as page:
            await until(lambda: evaluate(page, "document.querySelector('#status').textContent == 'Not paired'"))
            await evaluate(
                page, f"code.value = {json.dumps(code)}; port.value = {port}; document.forms[0].requestSubmit()"
            )
            await until(lambda: evaluate(page, "saved.textContent"))
        agent = await Agent("a").connect()
        assert (await agent.root.send("Browser.getVersion"))["product"].startswith("Chrome/")
        await agent.leave()
