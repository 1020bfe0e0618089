"""The ports of this user's watch pages. They are for people, so no browser that Surefoot drives may go there.

Each is marked by a locked file in the home folder. Every process sees it, and a killed server's mark means nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from surefoot.storage import home, is_locked, private_dir, unusable


@contextmanager
def reserved(port: int) -> Iterator[None]:
    mark = _mark(port)
    private_dir(mark.parent)
    try:
        lock = FileLock(mark).acquire()
    except OSError as error:
        raise unusable(mark, error) from error
    try:
        with lock:
            yield
    finally:
        mark.unlink(missing_ok=True)


def is_reserved(port: int) -> bool:
    mark = _mark(port)
    return mark.exists() and is_locked(mark)


def _mark(port: int) -> Path:
    return home() / "run" / f"watch-{port}.lock"
