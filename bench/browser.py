"""The one browser that every product is given."""

import os
import shlex
import shutil
from pathlib import Path

NAMES = ("chromium", "chromium-browser", "google-chrome")
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


def find_browser(path: Path | None) -> Path:
    found = next(filter(None, map(shutil.which, [str(path)] if path else NAMES)), None)
    if found is None:
        raise SystemExit(f"No browser found as {path or ', '.join(NAMES)}. Pass --browser PATH.")
    return Path(found).absolute()


def write_wrapper(browser: Path, folder: Path) -> Path:
    """Write a script that starts the browser the same way whoever calls it.

    Saved pages name outside hosts, so only loopback resolves. The home folder is where a browser downloads to when
    nobody says otherwise, so it moves to `folder`.
    """
    command = [str(browser), LOOPBACK_ONLY, *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    wrapper = folder / "browser"
    wrapper.write_text(f'#!/bin/sh\nexport HOME={shlex.quote(str(folder))}\nexec {shlex.join(command)} "$@"\n')
    wrapper.chmod(0o755)
    return wrapper
