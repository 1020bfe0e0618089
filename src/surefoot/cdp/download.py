"""Fetch Chrome for Testing, Google's build of Chrome that needs no installer and never updates itself."""

import http.client
import json
import platform
import re
import stat
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

from filelock import FileLock
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from surefoot.cdp.certificates import system_trust
from surefoot.cdp.discovery import downloads_folder, executable_in
from surefoot.errors import BrowserError
from surefoot.storage import make_folders

INDEX = "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"
_STALL_SECONDS = 30
_PLATFORMS = {
    ("linux", "x86_64"): "linux64",
    ("linux", "aarch64"): "linux-arm64",
    ("darwin", "arm64"): "mac-arm64",
    ("darwin", "x86_64"): "mac-x64",
    ("win32", "amd64"): "win64",
    ("win32", "arm64"): "win64",
    ("win32", "x86"): "win32",
}


def download_chrome(index: str = INDEX) -> Path:
    """Install the stable version and return its executable. Progress goes to standard error."""
    root = downloads_folder()
    try:
        version, url = _stable_release(index)
        make_folders(root)
        with FileLock(root / ".lock"):
            if not (root / version).exists():
                # Only a whole browser gets the version's name, so an interrupted download is never found.
                with tempfile.TemporaryDirectory(dir=root, prefix=".partial-") as partial:
                    archive, unpacked = Path(partial, "chrome.zip"), Path(partial, "unpacked")
                    _fetch(url, archive, f"Chrome {version}")
                    _unpack(archive, unpacked)
                    _executable(unpacked)
                    unpacked.rename(root / version)
        return _executable(root / version)
    except (OSError, ValueError, http.client.HTTPException, zipfile.BadZipFile) as error:
        message = (
            f"Cannot download Chrome for Testing: {error}. "
            "Try again, or install Chrome, Chromium or Edge yourself, or give one's path with --browser."
        )
        raise BrowserError("download_failed", message) from error


def _open(url: str) -> http.client.HTTPResponse:
    response: http.client.HTTPResponse = urllib.request.urlopen(url, timeout=_STALL_SECONDS, context=system_trust())
    return response


def _stable_release(index: str) -> tuple[str, str]:
    with _open(index) as response:
        listing = json.load(response)
    try:
        stable = listing["channels"]["Stable"]
        version, urls = stable["version"], {build["platform"]: build["url"] for build in stable["downloads"]["chrome"]}
    except (KeyError, TypeError):
        raise ValueError("the list of versions has an unknown form") from None
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)*", version):
        raise ValueError(f"{version!r} is not a version")
    url = urls.get(_PLATFORMS.get((sys.platform, platform.machine().lower())))
    if url is None:
        raise ValueError(f"there is no build for {sys.platform} on {platform.machine()}")
    return version, url


def _fetch(url: str, archive: Path, label: str) -> None:
    progress = Progress(label, BarColumn(), DownloadColumn(), TimeRemainingColumn(), console=Console(stderr=True))
    with _open(url) as response, archive.open("wb") as file, progress:
        task = progress.add_task(label, total=response.length)
        while chunk := response.read(1 << 18):
            progress.advance(task, file.write(chunk))
        if response.length:
            raise ValueError("the connection closed before the end")


def _unpack(archive: Path, folder: Path) -> None:
    """`extractall` would drop the executable bits, and the links that a macOS bundle is made of."""
    links = []
    with zipfile.ZipFile(archive) as bundle:
        for member in bundle.infolist():
            path, mode = Path(bundle.extract(member, folder)), member.external_attr >> 16
            if stat.S_ISLNK(mode):
                links.append(path)
            elif mode & stat.S_IXUSR:
                path.chmod(0o755)
    for link in links:  # Last, so that nothing is written through one.
        target = link.read_text(encoding="utf-8")
        link.unlink()
        link.symlink_to(target)


def _executable(folder: Path) -> Path:
    path = executable_in(folder)
    if path is None:
        raise ValueError(f"there is no browser in {folder}")
    return path
