"""Noticing that nobody has called for a while."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager


class Idle:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._calls = 0
        self._last_call = time.monotonic()
        self._resting = asyncio.Lock()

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
            left = self._seconds if self._calls else self._last_call + self._seconds - time.monotonic()
            if left > 0:
                await asyncio.sleep(left)
                continue
            async with self._resting:
                await rest()
                self._last_call = time.monotonic()
