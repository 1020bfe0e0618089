"""Running a command's work: signals and exit codes."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

from surefoot.errors import InputError, SurefootError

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
