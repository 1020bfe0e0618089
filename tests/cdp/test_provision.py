import asyncio
import io
import os
import stat
import subprocess
import zipfile
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from surefoot.cdp.discovery import find_browser
from surefoot.cdp.download import download_chrome
from surefoot.cdp.provision import ensure_browser
from surefoot.errors import BrowserError
from tests.support.loopback import serve_app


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


def archive():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as bundle:
        for name, mode, content in [("chrome", 0o755, "#!/bin/sh\necho 150"), ("link", stat.S_IFLNK, "chrome")]:
            member = zipfile.ZipInfo(f"chrome-linux64/{name}")
            member.external_attr = mode << 16
            bundle.writestr(member, content)
    return data.getvalue()


@asynccontextmanager
async def mirror(*bodies):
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
    async with serve_app(app) as origin:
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
