"""One owner for each tab of a browser that is shared over a debugging port, which itself lets everyone in."""

import hashlib
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from surefoot.storage import home, private_dir


class TabLocks:
    """The tabs that one connection holds. Other Surefoots of this user respect them; the system frees a dead one's."""

    def __init__(self) -> None:
        self._held: dict[str, FileLock] = {}

    def take(self, target_id: str) -> bool:
        """Whether the tab is ours now."""
        if target_id not in self._held:
            name = hashlib.sha256(target_id.encode()).hexdigest()[:32]  # The id comes from the other end.
            lock = FileLock(private_dir(home() / "claims") / name, mode=0o600, thread_local=False)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                return False
            self._held[target_id] = lock
        return True

    def drop(self, target_id: str) -> None:
        if lock := self._held.pop(target_id, None):
            with suppress(OSError):  # Windows keeps a file that is open, and removes this one on release.
                Path(lock.lock_file).unlink()
            lock.release()

    def is_taken(self, target_id: str) -> bool:
        """Whether someone else holds the tab."""
        if target_id in self._held:
            return False
        free = self.take(target_id)
        self.drop(target_id)
        return not free
