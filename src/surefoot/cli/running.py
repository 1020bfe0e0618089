"""Running a command's work: signals, exit codes and the debug log."""

import asyncio
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from surefoot.errors import InputError, SurefootError
from surefoot.settings import Settings
from surefoot.storage import make_folders

T = TypeVar("T")

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def run(work: Coroutine[Any, Any, T]) -> T:
    """Run `work` and give its result. A `SurefootError` ends the process with its message.

    Ctrl+C or SIGTERM cancels the work, so that it cleans up, and then ends the process. A second one ends it at once.
    """
    gc.freeze()  # What was imported lasts as long as the process, so no collection need look at it again.
    gc.enable()
    received: list[int] = []

    async def until_signalled() -> T:
        task, loop = asyncio.current_task(), asyncio.get_running_loop()
        assert task

        def on_signal(number: int, _: object) -> None:
            if received:
                os._exit(128 + number)
            received.append(number)
            loop.call_soon_threadsafe(task.cancel)

        # A signal that is ignored, as under nohup, stays ignored.
        wanted = [number for number in _SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]
        before = {number: signal.signal(number, on_signal) for number in wanted}
        try:
            return await work
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    try:
        return asyncio.run(until_signalled())
    except asyncio.CancelledError:
        if not received:
            raise
        sys.exit(128 + received[0])
    except SurefootError as error:
        sys.exit(report(error))


def report(error: SurefootError) -> int:
    print(error.message, file=sys.stderr)
    return exit_code(error)


def exit_code(error: BaseException) -> int:
    """2 when the command itself was wrong, and 1 when it was tried and did not succeed."""
    return 2 if isinstance(error, InputError) else 1


def start_debug_log(settings: Settings) -> None:
    """Append our own loggers' records to the file. Libraries' records stay out: theirs can hold whole requests."""
    logger = logging.getLogger("surefoot")
    if not settings.debug_log or logger.handlers:
        return
    from surefoot.policy.secrets import Secrets

    try:
        make_folders(settings.debug_log.parent)
        settings.debug_log.touch(mode=0o600)
        handler = logging.FileHandler(settings.debug_log, encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError("file_unwritable", f"Cannot write {settings.debug_log}: {error.strerror}.") from error
    handler.setFormatter(_Redacting(Secrets.load(settings.secrets).redact))
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    logger.debug("Started with %s", settings.shown())


class _Redacting(logging.Formatter):
    def __init__(self, redact: Callable[[str], str]) -> None:
        super().__init__("%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s")
        self._redact = redact

    def format(self, record: logging.LogRecord) -> str:
        return self._redact(super().format(record))
