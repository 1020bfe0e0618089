"""The catalogue as an MCP server. This is the only module that knows the protocol."""

import asyncio
import base64
import itertools
from importlib.metadata import version
from typing import Any

import mcp_types as types
from mcp.server import Server, ServerRequestContext

from surefoot.server.mcp_quirks import cancelled_once
from surefoot.server.served_workspace import ServedWorkspace
from surefoot.tools import catalogue
from surefoot.tools.tool import Reply

Context = ServerRequestContext[Any, Any]

_PROGRESS_SECONDS = 2


def build_server(served: ServedWorkspace) -> Server[Any]:
    settings = served.browser.settings
    tools, served.workspace.over_mcp = catalogue.listed(settings), True

    async def list_tools(_: Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool.name,
                    description=tool.description,
                    input_schema=catalogue.schema_of(tool, settings),
                    annotations=types.ToolAnnotations(read_only_hint=tool.effect == "read"),
                )
                for tool in tools
            ]
        )

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        with cancelled_once(served.call(params.name, params.arguments)) as calling:
            for beat in itertools.count(1):
                if (await asyncio.wait([calling], timeout=_PROGRESS_SECONDS))[0]:
                    break
                await context.session.report_progress(beat * _PROGRESS_SECONDS, None, served.activity)
        return _result(calling.result())

    return Server(
        "surefoot",
        version=version("surefoot"),
        instructions=catalogue.instructions(tools),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _result(reply: Reply) -> types.CallToolResult:
    """Only `content`: given structured content too, most clients hide the text from the model."""
    images = [
        types.ImageContent(data=base64.b64encode(image.data).decode(), mime_type="image/jpeg") for image in reply.images
    ]
    return types.CallToolResult(content=[types.TextContent(text=reply.text), *images], is_error=reply.is_error)
