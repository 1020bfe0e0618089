"""Runs programs in a fresh Surefoot, over MCP."""

import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.browser import find_browser, write_wrapper
from bench.client import Client, Failure, connect
from bench.drivers import Surefoot
from bench.lists import judge
from bench.packages import count_tokens

OPTIONS = ("--allow-password-text", "--timezone=UTC", "--locale=en-US")


@dataclass(frozen=True)
class Run:
    replies: list[str]
    """More than one if the program paused."""
    seconds: float
    saved: list[judge.Row] | None
    """None if the program wrote no file."""

    @property
    def tokens(self) -> int:
        return sum(count_tokens(self.replies))


class Session:
    def __init__(self, client: Client, file: Path) -> None:
        self._client, self._file = client, file

    async def run(self, program: str, **terms: object) -> Run:
        """Go on after each pause, to the program's end."""
        self._file.unlink(missing_ok=True)
        began, replies, arguments = time.perf_counter(), list[str](), {"code": program, **terms}
        try:
            while not replies or replies[-1].startswith("Paused at line"):
                replies.append((await self._client.call("browser_program", arguments)).text)
                arguments = {}
        except Failure as failure:
            replies.append(str(failure))
        return Run(replies, time.perf_counter() - began, judge.read(self._file) if self._file.exists() else None)


@asynccontextmanager
async def fresh_session(browser: Path | None) -> AsyncIterator[Session]:
    """Its browser is up already, so that no program's time includes the start."""
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        command, env = Surefoot.command(write_wrapper(find_browser(browser), folder), folder)
        async with connect([*command, *OPTIONS], env, folder) as client:
            started = await client.call("browser_navigate", {"url": "about:blank"})
            if started.is_error:
                raise SystemExit(f"The browser did not start: {started.text}")
            yield Session(client, Path(env["SUREFOOT_OUTPUT_DIR"], "x.csv"))
