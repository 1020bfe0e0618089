"""The running browsers of this user that have remote debugging on, for `--cdp auto`."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import SplitResult, urlsplit


def local_debugging_sockets() -> list[SplitResult]:
    """The sockets that this user's browsers name in their DevToolsActivePort files, newest first."""
    found = []
    for folder in _data_folders():
        file = folder / "DevToolsActivePort"
        with suppress(OSError):  # That browser is not installed, or debugging was never on.
            if match := re.match(r"(\d+)\s+(/\S+)", file.read_text(errors="replace")):
                found.append((file.stat().st_mtime, urlsplit(f"ws://127.0.0.1:{match[1]}{match[2]}")))
    return [address for _, address in sorted(found, reverse=True)]


def _data_folders() -> list[Path]:
    brave = "BraveSoftware/Brave-Browser"
    if sys.platform == "win32":
        base = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local")
        names = ("Google/Chrome", "Google/Chrome Beta", "Chromium", "Microsoft/Edge", brave)
        return [base / name / "User Data" for name in names]
    if sys.platform == "darwin":
        base = Path.home() / "Library/Application Support"
        return [base / name for name in ("Google/Chrome", "Google/Chrome Beta", "Chromium", "Microsoft Edge", brave)]
    base = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    names = ("google-chrome", "google-chrome-beta", "chromium", "microsoft-edge", brave)
    return [*(base / name for name in names), Path.home() / "snap/chromium/common/chromium"]
