"""Who is alive, told by file locks.

A socket cannot tell: it also closes when the broker is killed. The system frees a lock when its process dies.
"""

import secrets
import socket
from pathlib import Path

from filelock import BaseFileLock, FileLock

from surefoot import storage
from surefoot.bridge.pairing import HOST, folder


class AgentLock:
    """An agent's hold on its tabs. It lasts until `release`, or the death of the process."""

    def __init__(self) -> None:
        self.id = secrets.token_hex(8)
        self._lock = FileLock(_agents_folder() / f"{self.id}.seat", thread_local=False)
        with _listing_lock():
            self._lock.acquire()

    def release(self) -> None:
        self._lock.release()


def living_agents() -> set[str]:
    """The ids of the living agents. Clears away the files of the rest."""
    alive = set()
    with _listing_lock():
        for path in _agents_folder().glob("*.seat"):
            if storage.is_locked(path):
                alive.add(path.stem)
            else:
                path.unlink(missing_ok=True)
    return alive


def broker_lock() -> BaseFileLock:
    return FileLock(folder() / "broker.lock")


def broker_is_running() -> bool:
    return storage.is_locked(broker_lock().lock_file)


def port_is_free(port: int) -> bool:
    """Found out by binding, so that whoever has the port is never contacted."""
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def _agents_folder() -> Path:
    return storage.private_dir(folder() / "agents")


def _listing_lock() -> BaseFileLock:
    """Keeps a lock file that is made but not yet locked from being taken for a dead one."""
    return FileLock(folder() / "agents.lock")
