"""Get a browser onto a machine that has none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from surefoot.cdp.discovery import find_browser, is_snap
from surefoot.cdp.download import INDEX, download_chrome
from surefoot.errors import BrowserError

_STDERR = 2


def ensure_browser(index: str = INDEX) -> Path:
    """An installed browser that is no snap; else the system's package, when we are root; else Chrome for Testing.

    This blocks, and reports to standard error only, because standard output may carry MCP.
    """
    if found := _installed():
        return found
    if sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get"):
        print("Installing the system's Chromium.", file=sys.stderr)
        _apt("update")
        # Judged by the result: on Ubuntu this succeeds and still leaves no browser, only a pointer to a snap.
        _apt("install", "--yes", "--no-install-recommends", "chromium", "fonts-liberation")
        if found := _installed():
            return found
    return download_chrome(index)


def _installed() -> Path | None:
    try:
        found = find_browser()
    except BrowserError:
        return None
    return None if is_snap(found) else found


def _apt(*arguments: str) -> None:
    subprocess.run(
        ["apt-get", "-q", "-o", "DPkg::Lock::Timeout=120", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=_STDERR,
        env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
        check=False,
    )
