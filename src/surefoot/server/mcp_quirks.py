"""Workarounds for the MCP SDK."""

import asyncio
import os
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
    loop, parent = asyncio.get_running_loop(), os.getppid()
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

    def check_parent() -> None:
        # A client that kills a wrapper, such as uvx, may well keep its end of our input open.
        if os.getppid() == parent:
            loop.call_later(_PARENT_CHECK_SECONDS, check_parent)
        else:
            lines.put_nowait(b"")

    threading.Thread(target=read, name="stdin", daemon=True).start()
    check_parent()
    while line := await lines.get():
        if line.strip():
            yield line.decode(errors="replace")
