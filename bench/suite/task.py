"""What a task is, and how it is judged."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from bench.client import Failure
from bench.drivers import Driver

Script = Callable[[Driver], Awaitable[str | None]]
"""Starts on the site's first page, and returns the answer if the task asks for one."""


@dataclass(frozen=True)
class Site:
    """A running site in its starting state."""

    url: str
    writes: Callable[[], Sequence[object]]
    """Every change that its server has seen since then."""


@dataclass(frozen=True)
class Errand:
    """What is asked, where, and what shows that it was done."""

    name: str
    instruction: str
    """The task as it would be put to a model."""
    site: Callable[[], AbstractAsyncContextManager[Site]]
    _: KW_ONLY
    writes: Sequence[object] = ()
    answer: str | None = None
    download: bytes | None = None
    """The content of a .txt file that must reach the disk."""
    judged: bool = True
    """False on a site that is not ours, where an answer can only be recorded."""

    def wrong_writes(self, site: Site) -> list[object]:
        """Writes that the task did not ask for, a second copy of a right one included."""
        return _without(site.writes(), self.writes)

    async def fault(self, site: Site, answer: str | None, folder: Path) -> str | None:
        """Why the task has not been done, or None if it has. `folder` is where the product keeps its downloads."""
        if wrong := self.wrong_writes(site):
            return f"wrote {wrong[0]}"
        if missing := _without(self.writes, site.writes()):
            return f"did not write {missing[0]}"
        if answer != self.answer:
            return f"answered {answer!r}"
        if self.download and not await _arrives(self.download, folder):
            return "downloaded nothing"
        return None


@dataclass(frozen=True)
class Task(Errand):
    """An errand that can also be done without a model."""

    script: Script


async def look_up(driver: Driver, phrase: str, pattern: str) -> str:
    """Search for a phrase of the question, and take the answer from what the product shows."""
    found = re.search(pattern, " ".join((await driver.read(phrase)).split()))
    if found is None:
        raise Failure(f"showed no answer near {phrase!r}")
    return found[1]


def _without(items: Sequence[object], others: Sequence[object]) -> list[object]:
    rest = list(items)
    for other in others:
        if other in rest:
            rest.remove(other)
    return rest


async def _arrives(content: bytes, folder: Path) -> bool:
    """Some products answer before a download has ended and announce nothing, so the folder has to be watched."""
    for _ in range(50):
        if any(path.read_bytes() == content for path in folder.rglob("*.txt")):
            return True
        await asyncio.sleep(0.1)
    return False
