"""Workarounds for uvicorn, which expects to own the process: its signals, its logging and its end."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp


class EmbeddedServer(uvicorn.Server):
    _serving: asyncio.Task[None] | None = None

    def __init__(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app, lifespan="off", ws="none", log_config=None, access_log=False, timeout_graceful_shutdown=1
        )
        super().__init__(config)

    def start(self, listener: socket.socket) -> asyncio.Task[None]:
        self._serving = asyncio.create_task(self.serve([listener]))
        return self._serving

    async def stop(self) -> None:
        self.should_exit = True
        if self._serving:
            await self._serving

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are the command's business, which has browsers to close as well."""
        yield
