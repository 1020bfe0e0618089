"""Pausing, steering and cancelling a run from outside it."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


class Controls:
    """The operator's wishes. The run meets them between calls, so a call that has begun is never cut in half."""

    def __init__(self) -> None:
        self.paused = False
        self.cancelled = False
        self.notes: list[str] = []
        self.interrupted = asyncio.Event()
        """Set until the run has taken in what happened. Whatever was planned before is out of date."""
        self.at_rest = asyncio.Event()
        self.at_rest.set()
        self._released = asyncio.Event()

    def pause(self) -> None:
        self.paused = True
        self._released.clear()
        self.interrupted.set()

    def resume(self) -> None:
        self.paused = False
        self._released.set()

    def steer(self, note: str) -> None:
        self.notes.append(note)
        self.interrupted.set()

    def cancel(self) -> None:
        self.cancelled = True
        self.interrupted.set()
        self._released.set()

    def reset(self) -> None:
        """The run has ended. An agent that is resumed from its checkpoint starts neither paused nor cancelled."""
        self.paused = self.cancelled = False
        if not self.notes:
            self.interrupted.clear()
        self.at_rest.set()

    async def rest(self) -> None:
        """Wait out a pause."""
        while self.paused and not self.cancelled:
            self.at_rest.set()
            await self._released.wait()
        self.at_rest.clear()

    async def unless_interrupted(self, work: Coroutine[Any, Any, T], seconds: float) -> T | None:
        """The result of work that is safe to abandon, or None after an interruption or `seconds`."""
        working, waiting = asyncio.create_task(work), asyncio.create_task(self.interrupted.wait())
        try:
            await asyncio.wait([working, waiting], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            working.cancel()
            waiting.cancel()
            await asyncio.wait([working, waiting])
        return None if working.cancelled() else working.result()
