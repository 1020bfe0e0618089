"""The processes descended from this one. No other is ever looked at or signalled."""

import asyncio
import ctypes
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

import psutil

from bench.report import progress

_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 20


class Family:
    def __init__(self) -> None:
        self._seen: set[psutil.Process] = set()
        if sys.platform == "linux":
            # Orphans then become our children. Elsewhere, we know only those that we saw while their parent lived.
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def members(self) -> set[psutil.Process]:
        self._seen = set(filter(_alive, self._seen.union(psutil.Process().children(recursive=True))))
        return set(self._seen)

    def running(self, word: str, *, but: str | None = None) -> list[psutil.Process]:
        """The members whose command line has `word`, and lacks `but`."""
        lines = {member: _command_line(member) for member in self.members()}
        return [member for member, line in lines.items() if word in line and not (but and but in line)]

    async def end_stragglers(self, expected_to_end: Iterable[psutil.Process]) -> list[str]:
        """Give processes time to end by themselves. Kill those that do not, and return their command lines."""
        left, until = list(expected_to_end), time.monotonic() + _GRACE_SECONDS
        while (left := list(filter(_alive, left))) and time.monotonic() < until:
            await asyncio.sleep(0.05)
        lines = [_command_line(process)[:200] for process in left]
        for line in lines:
            progress(f"Left running: {line}")
        kill(left)
        _bury_orphans()
        return lines


def kill(processes: Iterable[psutil.Process]) -> None:
    """psutil knows a process by its id and its time of birth, so an id that has been reused is safe."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _bury_orphans() -> None:
    """Do for the dead what the system would have done, had we not adopted them."""
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess, ChildProcessError):
            if child.status() == psutil.STATUS_ZOMBIE:
                os.waitpid(child.pid, os.WNOHANG)


def _alive(process: psutil.Process) -> bool:
    try:
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def _command_line(process: psutil.Process) -> str:
    try:
        return " ".join(process.cmdline())
    except psutil.NoSuchProcess:
        return ""
