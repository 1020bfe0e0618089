"""Workarounds for the MCP SDK."""

import asyncio
import os
import queue
import sys
import threading
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from surefoot.errors import SurefootError

T = TypeVar("T")

_PARENT_CHECK_SECONDS = 1


@contextmanager
def cancelled_once(work: Coroutine[Any, Any, T]) -> Iterator[asyncio.Task[T]]:
    """In a task of its own, work is cancelled once, and can clean up. The SDK would cancel it at every await."""
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        task.cancel()


@asynccontextmanager
async def still_cancelled() -> AsyncIterator[None]:
    """Cancelled amid messages, the SDK closes its streams under its own tasks, and raises their errors instead."""
    task = asyncio.current_task()
    try:
        yield
    except ExceptionGroup as errors:
        if task and task.cancelling():
            raise asyncio.CancelledError from errors
        raise


@asynccontextmanager
async def ungrouped(client: AbstractAsyncContextManager[T]) -> AsyncIterator[T]:
    """Raise our error outside the client, whose task groups would wrap it in an ExceptionGroup."""
    failure = None
    async with client as entered:
        try:
            yield entered
        except SurefootError as error:
            failure = error
    if failure:
        raise failure


async def input_lines() -> AsyncIterator[str]:
    """The SDK's own reader cannot be cancelled while it waits for a line, so a signal would not end the server."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[bytes] = asyncio.Queue()
    wire = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:  # So that no child process can take a client's message.
        os.dup2(nothing.fileno(), 0)

    def read() -> None:
        with suppress(RuntimeError), os.fdopen(wire, "rb") as stream:  # The loop may have closed first.
            try:
                for line in stream:
                    loop.call_soon_threadsafe(lines.put_nowait, line)
            finally:
                loop.call_soon_threadsafe(lines.put_nowait, b"")

    def check_parent(parent: int) -> None:
        # A client that kills a wrapper, such as uvx, may well keep its end of our input open.
        if os.getppid() == parent:
            loop.call_later(_PARENT_CHECK_SECONDS, check_parent, parent)
        else:
            lines.put_nowait(b"")

    threading.Thread(target=read, name="stdin", daemon=True).start()
    if sys.platform != "win32":  # There a parent's id never changes, and Python's launchers take their child with them.
        check_parent(os.getppid())
    while line := await lines.get():
        if line.strip():
            yield line.decode(errors="replace")


class Output:
    """The SDK's own writer cannot be cancelled either, while it waits for a client that has stopped reading."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: queue.SimpleQueue[tuple[bytes, asyncio.Event]] = queue.SimpleQueue()
        self._wire = os.dup(1)
        os.dup2(2, 1)  # So that nothing that a library prints can reach the client.
        threading.Thread(target=self._send, name="stdout", daemon=True).start()

    async def write(self, text: str) -> None:
        sent = asyncio.Event()
        self._waiting.put((text.encode(), sent))
        await sent.wait()

    async def flush(self) -> None:
        """`write` keeps nothing back."""

    def _send(self) -> None:
        with suppress(RuntimeError):  # The loop may have closed first.
            while True:
                data, sent = self._waiting.get()
                with suppress(OSError):  # The client has left, as the end of its input will tell.
                    while data:
                        data = data[os.write(self._wire, data) :]
                self._loop.call_soon_threadsafe(sent.set)
