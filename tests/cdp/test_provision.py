import asyncio
import io
import os
import shlex
import shutil
import ssl
import stat
import subprocess
import zipfile
from contextlib import asynccontextmanager

import pytest
import truststore
from aiohttp import web

import surefoot
from surefoot.cdp import ubuntu_quirks, websocket
from surefoot.cdp.discovery import find_browser
from surefoot.cdp.download import download_chrome
from surefoot.cdp.provision import ensure_browser
from surefoot.errors import BrowserError
from tests.support.loopback import serve_app

OPENSSL = shutil.which("openssl")


@pytest.fixture(autouse=True)
def commands(tmp_path, monkeypatch):
    """The only folder of commands on a machine that has no browser."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr(os, "defpath", str(folder))
    return folder


def script(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


async def launch_failure(**settings):
    """What a caller is told, which is also what `doctor` prints."""
    with pytest.raises(BrowserError) as caught:
        async with surefoot.launch(**settings) as browser:
            await browser.open("about:blank")
    return caught.value.message


def archive():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as bundle:
        for name, mode, content in [("chrome", 0o755, "#!/bin/sh\necho 150"), ("link", stat.S_IFLNK, "chrome")]:
            member = zipfile.ZipInfo(f"chrome-linux64/{name}")
            member.external_attr = mode << 16
            bundle.writestr(member, content)
    return data.getvalue()


@asynccontextmanager
async def mirror(*bodies, tls=None):
    """Yields the address of a list of versions whose download answers with each body in turn."""
    remaining = list(bodies)

    async def index(request):
        platforms = ("linux64", "linux-arm64", "mac-arm64", "mac-x64")
        builds = [{"platform": name, "url": str(request.url.with_path("/zip"))} for name in platforms]
        return web.json_response({"channels": {"Stable": {"version": "150.0.1.2", "downloads": {"chrome": builds}}}})

    async def download(request):
        return web.Response(body=remaining.pop(0))

    app = web.Application()
    app.add_routes([web.get("/", index), web.get("/zip", download)])
    async with serve_app(app, tls) as origin:
        yield origin


def test_a_browser_is_found_by_preference_channel_or_path(commands):
    with pytest.raises(BrowserError, match="surefoot setup"):
        find_browser()
    edge, chromium = script(commands / "microsoft-edge"), script(commands / "chromium")
    assert [find_browser(choice) for choice in (None, "Edge", str(edge))] == [chromium, edge, edge]
    for missing in ("chrome", str(commands)):
        with pytest.raises(BrowserError, match="--browser"):
            find_browser(missing)


def test_debians_wrapper_is_stepped_past(commands, tmp_path):
    script(commands / "chromium", "for file in /etc/chromium.d/*; do . $file; done")
    program = script(tmp_path / "lib/chromium/chromium")
    assert find_browser() == program


async def test_a_broken_download_leaves_nothing_and_a_good_one_runs(capfd):
    async with mirror(archive()[:-30], archive()) as index:
        with pytest.raises(BrowserError, match="Cannot download"):
            await asyncio.to_thread(download_chrome, index)
        with pytest.raises(BrowserError):
            find_browser()
        path = await asyncio.to_thread(ensure_browser, index)
        assert await asyncio.to_thread(download_chrome, index) == path == find_browser()
    assert subprocess.check_output([path.with_name("link")]) == b"150\n"
    printed = capfd.readouterr()
    assert "Chrome 150.0.1.2" in printed.err
    assert printed.out == ""


@pytest.mark.parametrize("has_package", [True, False])
async def test_root_tries_the_systems_package_first(commands, tmp_path, monkeypatch, has_package):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    package = script(tmp_path / "package")
    install = f'case "$*" in *install*chromium*) /bin/cp {package} {commands}/chromium;; esac'
    script(commands / "apt-get", install if has_package else "exit 100")
    async with mirror(archive()) as index:
        path = await asyncio.to_thread(ensure_browser, index)
    assert path.name == ("chromium" if has_package else "chrome")


@pytest.fixture
def company(tmp_path):
    """A server's TLS context, and a client's that trusts it, as a system does on which a company put its certificate."""
    pem, names = tmp_path / "company.pem", ["-subj", "/CN=company", "-addext", "subjectAltName=IP:127.0.0.1"]
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", *names, "-keyout", pem, "-out", pem]
    subprocess.run([OPENSSL, *request], check=True, capture_output=True)
    server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    server.load_cert_chain(pem)
    client.load_verify_locations(pem)
    return server, client


async def test_a_download_and_a_remote_browser_are_trusted_when_the_system_trusts_them(company, monkeypatch):
    async def endpoint(request):
        if request.path == "/json/version":
            return web.json_response({"webSocketDebuggerUrl": "ws://localhost/browser"})
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.receive()
        return socket

    server, client = company
    async with mirror(archive(), tls=server) as index, serve_app(endpoint, server) as remote:
        for refused in (asyncio.to_thread(download_chrome, index), websocket.connect(remote)):
            with pytest.raises(BrowserError, match="certificate verify failed"):
                await refused
        monkeypatch.setattr(truststore, "SSLContext", lambda protocol: client)
        assert await asyncio.to_thread(download_chrome, index) == find_browser()
        await (await websocket.connect(remote)).close()


async def test_a_closed_port_gets_the_advice_that_current_chrome_needs(unused_tcp_port):
    with pytest.raises(BrowserError, match=r"--remote-debugging-port and a --user-data-dir.*--cdp auto"):
        await websocket.connect(str(unused_tcp_port))


async def test_a_snap_is_the_last_choice_and_is_named_as_the_trouble(commands, tmp_path):
    denied = "echo 'Failed to create SingletonLock: Permission denied (13)' >&2; exit 21"
    (commands / "chromium").symlink_to(script(tmp_path / "snap", denied))
    assert find_browser() == commands / "chromium"
    assert "This Chromium is a snap" in await launch_failure()
    async with mirror(archive()) as index:
        assert await asyncio.to_thread(ensure_browser, index) == find_browser() != find_browser("chromium")


@pytest.mark.parametrize("restricted", [True, False])
async def test_apparmor_is_blamed_only_where_it_restricts(commands, tmp_path, monkeypatch, restricted):
    (setting := tmp_path / "sysctl").write_text(f"{restricted:d}\n")
    monkeypatch.setattr(ubuntu_quirks, "RESTRICTION", setting)
    browser = script(tmp_path / "Ada's $HOME [1]" / "chrome", "echo 'No usable sandbox!' >&2; exit 1")
    failure = await launch_failure(browser=str(browser))
    assert ("AppArmor" in failure, "--no-sandbox" in failure) == (restricted, not restricted)
    if restricted:
        profile = shlex.split(failure.partition(" with: ")[2])[2]
        assert f'"{tmp_path}/Ada\'s $HOME \\[1\\]/chrome" flags=(unconfined) {{ userns, }}' in profile
