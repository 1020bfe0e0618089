"""The debug log: which commands were sent and what went wrong, without their parameters and without secrets."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from surefoot.errors import InputError
from surefoot.storage import make_folders


class _Redacting(logging.Formatter):
    def __init__(self, redact: Callable[[str], str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._redact = redact

    def format(self, record: logging.LogRecord) -> str:
        return self._redact(super().format(record))


@contextmanager
def debug_log(path: Path, redact: Callable[[str], str]) -> Iterator[None]:
    """Meanwhile, append all that Surefoot logs to a private file."""
    try:
        make_folders(path.parent)
        descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    except OSError as error:
        raise InputError("file_unwritable", f"Cannot write the debug log {path}: {error.strerror}.") from error
    logger = logging.getLogger("surefoot")
    level = logger.level
    with os.fdopen(descriptor, "a", encoding="utf-8", errors="replace") as file:
        handler = logging.StreamHandler(file)
        handler.setFormatter(_Redacting(redact))
        logger.addHandler(handler)
        logger.setLevel(logging.DEBUG)
        try:
            yield
        finally:
            logger.removeHandler(handler)
            logger.setLevel(level)
