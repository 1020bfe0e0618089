"""Temporary folders that do not outlive their owner."""

import asyncio
import os
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from filelock import FileLock

from surefoot.storage import is_locked

_PREFIX = "surefoot-"
_LOCK = "surefoot-owner.lock"
_OWNED = "surefoot-owned"


@asynccontextmanager
async def scratch_folder() -> AsyncIterator[Path]:
    """A private folder, removed at the end. Those that a crash or a power cut left behind are removed too."""
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    lock = FileLock(folder / _LOCK, thread_local=False)
    lock.acquire()
    (folder / _OWNED).touch()  # Only now may a sweep try the lock.
    sweep = asyncio.get_running_loop().run_in_executor(None, _sweep_beside, folder)
    try:
        yield folder
    finally:
        lock.release()
        await asyncio.to_thread(_remove, folder)
        await sweep


def _sweep_beside(own: Path) -> None:
    """Its own folder is left out, since trying that lock during the removal would make the folder again."""
    for folder in set(own.parent.glob(f"{_PREFIX}*")) - {own}:
        with suppress(OSError):  # Another sweep got there first.
            owned = not folder.is_symlink() and _is_ours(folder) and (folder / _OWNED).exists()
            if owned and not is_locked(folder / _LOCK):
                _remove(folder)


def _is_ours(folder: Path) -> bool:
    return sys.platform == "win32" or folder.stat().st_uid == os.getuid()


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(FileNotFoundError):  # If Windows still holds a file open, leave the folder to the next sweep.
        (folder / _OWNED).touch()
