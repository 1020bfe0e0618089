"""`surefoot watch`."""

import asyncio

from surefoot.cli.signals_and_exit import run
from surefoot.server.watch.web_server import serve_watch


def watch(*, port: int = 0) -> None:
    """Serve a page that shows every shell session and MCP server live, and lets you take over mouse and keyboard.

    Example: surefoot watch --port 7800

    Args:
        port: The loopback port to listen on. With 0, any that is free.
    """
    run(_serve(port))


async def _serve(port: int) -> None:
    async with serve_watch(port) as url:
        print(f"Watch at {url}\nWhoever has this address can control the browsers. Ctrl+C stops.", flush=True)
        await asyncio.Future()
