"""Named profiles, which keep logins from one run to the next."""

import asyncio
import json
import os
import shutil
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from surefoot.errors import BrowserError, InputError
from surefoot.storage import home, private_dir, read_json, write_atomic

_MARKER = "surefoot-profile.json"
_VERSION = 1
_ORPHAN_SECONDS = 8


@asynccontextmanager
async def own_profile(name: str) -> AsyncIterator[Path]:
    """Be the only user of a profile's folder, making it if need be."""
    folder = private_dir(home() / "profiles") / name
    # The system drops this lock when its holder dies, so a dead owner never blocks anyone.
    lock = FileLock(folder.with_name(f".{name}.lock"), mode=0o600, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise _in_use(name) from None
    try:
        _claim(folder)
        await _outlast_orphan(folder)
        # The setting that keeps session cookies would also reopen these tabs, before any policy could guard them.
        for sessions in (folder / "Default").glob("Sessions*"):
            shutil.rmtree(sessions)
        yield folder
    finally:
        lock.release()


def _claim(folder: Path) -> None:
    marker = folder / _MARKER
    if marker.exists():
        content = read_json(marker, "profile marker")
        if not isinstance(content, dict) or content.get("version") != _VERSION:
            message = f"The profile {folder} was made by another version of Surefoot. Upgrade, or choose another name."
            raise InputError("profile_version", message, path=str(folder))
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        message = f"{folder} is not a Surefoot profile, so it was left alone. Move it, or choose another name."
        raise InputError("profile_foreign", message, path=str(folder))
    else:
        write_atomic(marker, json.dumps({"version": _VERSION}))
    private_dir(folder)


async def _outlast_orphan(folder: Path) -> None:
    """Let a dead owner's browser finish saving, then clear the browser's own lock.

    A second browser would hand its work to the first and exit. It would also refuse a lock from another host name,
    which is what every new container finds.
    """
    try:
        async with asyncio.timeout(_ORPHAN_SECONDS):
            while _browser_is_running(folder):
                await asyncio.sleep(0.05)  # It is not our child, so its exit cannot be awaited.
    except TimeoutError:
        raise _in_use(folder.name) from None
    for link in folder.glob("Singleton*"):
        link.unlink(missing_ok=True)


def _browser_is_running(folder: Path) -> bool:
    try:
        host, _, pid = str((folder / "SingletonLock").readlink()).rpartition("-")
        if host != socket.gethostname() or not (folder / "SingletonSocket").exists():
            return False
        os.kill(int(pid), 0)
    except (OSError, ValueError):  # No lock (Windows never has one), or no such process of ours.
        return False
    return True


def _in_use(name: str) -> BrowserError:
    message = f"The profile {name} is in use by another process. Close that one, or choose another --profile."
    return BrowserError("profile_in_use", message, profile=name)
