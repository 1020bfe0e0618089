"""Serving one client over standard input and output."""

from pathlib import Path
from typing import Any, cast

from mcp.server.stdio import stdio_server

from surefoot.server.control_socket import watchable
from surefoot.server.mcp import build_server
from surefoot.server.mcp_quirks import Output, input_lines, still_cancelled
from surefoot.server.served_workspace import open_workspace
from surefoot.settings import Settings


async def serve_stdio(settings: Settings) -> None:
    """Serve until the client closes our input, or the process that started us is gone."""
    async with open_workspace(f"MCP in {Path.cwd().name or '/'}", settings) as served:
        server = build_server(served)
        streams = cast(Any, (input_lines(), Output()))
        async with watchable([served]), still_cancelled(), stdio_server(*streams) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
