"""Serving one client over standard input and output."""

from mcp.server.stdio import stdio_server

from surefoot.engine.browser import Browser
from surefoot.server.mcp import build_server
from surefoot.settings import Settings
from surefoot.tools.workspace import Workspace


async def serve_stdio(settings: Settings) -> None:
    """Serve until the client closes our input."""
    async with Browser(settings) as browser, stdio_server() as (incoming, outgoing):
        workspace = Workspace(browser)
        server = build_server(settings, lambda _: workspace)
        await server.run(incoming, outgoing, server.create_initialization_options())
