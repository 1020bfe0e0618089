"""Serving one client over standard input and output."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from mcp.server.stdio import stdio_server

from surefoot.server.control_socket import watchable
from surefoot.server.mcp import build_server
from surefoot.server.served_workspace import open_workspace
from surefoot.settings import Settings

_PARENT_CHECK_SECONDS = 1


async def serve_stdio(settings: Settings) -> None:
    """Serve until the client closes our input, or the process that started us is gone."""
    async with open_workspace(f"MCP in {Path.cwd().name or '/'}", settings) as served:
        server = build_server(served)
        async with watchable([served]), stdio_server(cast(Any, _input_lines())) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())


async def _input_lines() -> AsyncIterator[str]:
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
