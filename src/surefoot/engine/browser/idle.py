"""Noticing that nobody has called for a while."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager


class Idle:
    def __init__(self, limit: float) -> None:
        self._limit = limit
        self._calls = 0
        self._last_call = time.monotonic()
        self._resting = asyncio.Lock()

    @property
    def seconds(self) -> float:
        """Since the last call ended, or 0 during one."""
        return 0 if self._calls else time.monotonic() - self._last_call

    @asynccontextmanager
    async def call(self) -> AsyncIterator[None]:
        """Wrap each use of the browser. One that comes while the browser is being put to rest waits for that."""
        async with self._resting:
            self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
            self._last_call = time.monotonic()

    async def watch(self, rest: Callable[[], Awaitable[None]]) -> None:
        """Await `rest` whenever the time has passed with no call. Runs until cancelled."""
        while True:
            if (left := self._limit - self.seconds) > 0:
                await asyncio.sleep(left)
                continue
            async with self._resting:
                await rest()
                self._last_call = time.monotonic()
