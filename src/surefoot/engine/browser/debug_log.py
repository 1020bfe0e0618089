"""The debug log: which commands were sent, why we waited and what went wrong, without parameters and secrets."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from surefoot.errors import InputError
from surefoot.storage import make_folders

_logger = logging.getLogger("surefoot")
"""Libraries' records stay out: theirs can hold whole requests."""


class _Log(logging.FileHandler):
    """One for each file, however many browsers of this process write to it."""

    def __init__(self, path: Path) -> None:
        make_folders(path.parent)
        path.touch(mode=0o600)
        super().__init__(path, encoding="utf-8", errors="replace")
        self.setFormatter(logging.Formatter("%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s"))
        self.path = path
        self.redactors: list[Callable[[str], str]] = []

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for redact in self.redactors:
            text = redact(text)
        return text


@contextmanager
def debug_log(path: Path, redact: Callable[[str], str]) -> Iterator[None]:
    """Meanwhile, append all that Surefoot logs to a private file."""
    try:
        log = next((each for each in _logger.handlers if isinstance(each, _Log) and each.path == path), None)
        log = log or _Log(path)
    except OSError as error:
        raise InputError("file_unwritable", f"Cannot write the debug log {path}: {error.strerror}.") from error
    log.redactors.append(redact)
    _logger.addHandler(log)
    _logger.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        log.redactors.remove(redact)
        if not log.redactors:
            _logger.removeHandler(log)
            log.close()
        if not _logger.handlers:
            _logger.setLevel(logging.NOTSET)
