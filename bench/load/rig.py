"""What each part of the load test is given, and what it hands back."""

from collections.abc import Sized
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from bench.browser import write_wrapper
from bench.client import Client, Failure, connect
from bench.drivers import Surefoot
from bench.load.family import Family
from bench.load.site import Ledger


@dataclass(frozen=True)
class Finding:
    what: str
    figure: str
    met: bool | None = None
    """None for a figure that has no target."""

    @classmethod
    def none_of(cls, what: str, faults: Sized) -> Self:
        return cls(what, str(len(faults)), len(faults) == 0)


@dataclass(frozen=True)
class Rig:
    browser: Path
    folder: Path
    ledger: Ledger
    family: Family

    def server(self, *options: str) -> AbstractAsyncContextManager[Client]:
        command, env = Surefoot.command(write_wrapper(self.browser, self.folder), self.folder)
        return connect([*command, *options], env, self.folder)

    @property
    def home(self) -> str:
        return Surefoot.command(self.browser, self.folder)[1]["SUREFOOT_HOME"]


async def must(client: Client, tool: str, **arguments: object) -> str:
    """Make a call that has no reason to go wrong."""
    reply = await client.call(tool, arguments)
    if reply.is_error:
        raise Failure(f"{tool} {arguments}:\n{reply.text}")
    return reply.text
