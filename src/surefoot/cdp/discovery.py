"""Find a browser on this machine."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from surefoot.errors import BrowserError
from surefoot.storage import home


class _Channel(NamedTuple):
    commands: tuple[str, ...]
    macos: str
    windows: str


def _chrome(command: str, edition: str) -> _Channel:
    return _Channel((command,), f"Google Chrome {edition}", f"Google/Chrome {edition}/Application/chrome.exe")


def _edge(command: str, edition: str) -> _Channel:
    return _Channel((command,), f"Microsoft Edge {edition}", f"Microsoft/Edge {edition}/Application/msedge.exe")


# In order of preference.
_CHANNELS = {
    "chrome": _Channel(
        ("google-chrome-stable", "google-chrome"), "Google Chrome", "Google/Chrome/Application/chrome.exe"
    ),
    "chromium": _Channel(("chromium", "chromium-browser"), "Chromium", "Chromium/Application/chrome.exe"),
    "msedge": _Channel(
        ("microsoft-edge-stable", "microsoft-edge"), "Microsoft Edge", "Microsoft/Edge/Application/msedge.exe"
    ),
    "chrome-beta": _chrome("google-chrome-beta", "Beta"),
    "chrome-dev": _chrome("google-chrome-unstable", "Dev"),
    "chrome-canary": _chrome("google-chrome-canary", "SxS")._replace(macos="Google Chrome Canary"),
    "msedge-beta": _edge("microsoft-edge-beta", "Beta"),
    "msedge-dev": _edge("microsoft-edge-dev", "Dev"),
}
_ALIASES = {"edge": "msedge", "google-chrome": "chrome"}
_FOR_TESTING = "chrome-for-testing"
_SNAP = "/snap/bin/chromium"
_DOWNLOADED = ("*/chrome", "*/chrome.exe", "*/*.app/Contents/MacOS/*")


def downloads_folder() -> Path:
    """Where `surefoot setup` keeps Chrome for Testing, in one folder for each version."""
    return home() / "browsers"


def executable_in(folder: Path) -> Path | None:
    """The browser in an unpacked Chrome for Testing."""
    return next((path for pattern in _DOWNLOADED for path in folder.glob(pattern) if path.is_file()), None)


def find_browser(choice: str | None = None) -> Path:
    """The executable for a path, a command or a channel. With no choice, the first that is installed, a snap last."""
    if choice is None:
        channels = [*_CHANNELS, _FOR_TESTING]
    else:
        channels = [_ALIASES.get(choice.lower(), choice.lower())]
        if channels[0] not in (*_CHANNELS, _FOR_TESTING):
            return _given(choice)
    snap = None
    for channel in channels:
        for path in _downloaded() if channel == _FOR_TESTING else _installed(_CHANNELS[channel]):
            if path.is_file() and not _is_empty_snap_wrapper(path):
                if not is_snap(path):
                    return _unwrapped(path)
                snap = snap or path
    if snap:
        return snap
    missing = f"The browser {choice} is not installed" if choice else "No Chrome, Chromium or Edge is installed"
    raise BrowserError("no_browser", f"{missing}. Run `surefoot setup`, or give a browser's path with --browser.")


def is_snap(path: Path) -> bool:
    """A snap's command is a link to the `snap` program, and Ubuntu's package is a script that calls that command."""
    return path.resolve().name == "snap" or _SNAP.encode() in _script(path)


def _given(choice: str) -> Path:
    path = Path(shutil.which(choice) or choice).expanduser().absolute()
    if path.suffix == ".app":
        path = path / "Contents" / "MacOS" / path.stem
    if not path.is_file():
        message = (
            f"There is no browser at {choice}. Give --browser an executable's path, or chrome, chromium or msedge."
        )
        raise BrowserError("no_browser", message)
    return _unwrapped(path)


def _installed(channel: _Channel) -> Iterator[Path]:
    if sys.platform == "darwin":
        for root in (Path("/Applications"), Path.home() / "Applications"):
            yield root / f"{channel.macos}.app" / "Contents" / "MacOS" / channel.macos
    elif sys.platform == "win32":
        for variable in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"):
            if folder := os.environ.get(variable):
                yield Path(folder, channel.windows)
    for command in channel.commands:
        # MCP clients often start servers with hardly any PATH.
        if found := shutil.which(command) or shutil.which(command, path=os.defpath):
            yield Path(found)


def _downloaded() -> Iterator[Path]:
    def version(folder: Path) -> list[int]:
        return [int(part) for part in folder.name.split(".") if part.isdigit()]

    for folder in sorted(downloads_folder().glob("[0-9]*"), key=version, reverse=True):
        if path := executable_in(folder):
            yield path


def _script(path: Path) -> bytes:
    """The text of a wrapper script, or nothing for a real program."""
    if not os.access(path, os.R_OK):
        return b""
    with path.open("rb") as file:
        return file.read(16_384) if file.read(2) == b"#!" else b""


def _is_empty_snap_wrapper(path: Path) -> bool:
    """Containers have Ubuntu's script, and no snap for it to call."""
    return _SNAP.encode() in _script(path) and not Path(_SNAP).exists()


def _unwrapped(path: Path) -> Path:
    """Step past Debian's wrapper script, which runs a dozen programs and loads the system's extensions."""
    program = path.parent.parent / "lib" / path.name / path.name
    return program if program.is_file() and b"/etc/chromium.d" in _script(path) else path
