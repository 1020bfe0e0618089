"""Serves a copy of the manual's practice site, `examples/helpdesk`."""

import shutil
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from tests.support.command import started

SOURCES = Path(__file__).parents[2] / "examples" / "helpdesk"
ADDRESS = "http://127.0.0.1:8765"
"""Where the manual says that it is."""


@dataclass
class Helpdesk:
    url: str

    def moved(self, text):
        """A piece of the manual, as it would be written for this copy."""
        return text.replace(ADDRESS, self.url)

    async def tickets(self):
        async with aiohttp.ClientSession(raise_for_status=True) as client:
            return await (await client.get(f"{self.url}/api/tickets")).json()


@asynccontextmanager
async def serve_helpdesk(folder):
    shutil.copytree(SOURCES, folder, dirs_exist_ok=True)
    async with started("serve.py", 0, program=(sys.executable,), cwd=folder) as server:
        yield Helpdesk((await server.stdout.readline()).decode().split()[-1])
