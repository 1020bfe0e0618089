"""Which files are as Surefoot wrote them. A CSV has no room for a mark of its own, so that is kept beside it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from surefoot.errors import InputError
from surefoot.storage import Artifact, make_folders, read_json, unusable, write_atomic

_FOLDER = ".surefoot"


@dataclass(frozen=True, slots=True)
class _Mark:
    sha256: tuple[str, ...] = ()
    """Of what was written last, and of what it replaced: a kill may come between the mark and the file."""
    run: str = ""
    version: int = 1


def _place_of(path: Path) -> Path:
    return path.parent / _FOLDER / "written" / path.name


def _mark_of(path: Path) -> _Mark:
    try:
        return _Mark(**read_json(_place_of(path), "mark"))
    except (InputError, TypeError):
        return _Mark()  # With no mark that can be read, the file is somebody else's.


def holds_something(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def refuse_if_foreign(path: Path) -> None:
    if holds_something(path) and not (path.is_file() and Artifact.of(path).sha256 in _mark_of(path).sha256):
        why = "has been changed since Surefoot wrote it" if _mark_of(path).sha256 else "is not known to be Surefoot's"
        message = f"{path} {why}, so it is not replaced. Choose another name, or move that file away once."
        raise InputError("file_exists", message, path=str(path))


def run_of(path: Path) -> str:
    return _mark_of(path).run


def mark(path: Path, sha256: str, run: str = "") -> None:
    before = [Artifact.of(path).sha256] if path.is_file() else []
    write_atomic(_place_of(path), json.dumps(asdict(_Mark((sha256, *before), run))))


def write_marked(path: Path, data: bytes | str, run: str = "") -> None:
    content = data.encode(errors="replace") if isinstance(data, str) else data
    mark(path, hashlib.sha256(content).hexdigest(), run)
    write_atomic(path, content)


@contextmanager
def alone_at(path: Path) -> Iterator[None]:
    """Workers in several processes may replace one file."""
    try:
        make_folders(path.parent / _FOLDER)
        with FileLock(path.parent / _FOLDER / "lock"):
            yield
    except OSError as error:
        raise unusable(path, error) from error
