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

CLIENT_GONE = "surefoot.client_gone"
"""The key in an HTTP request's scope of an event, which is set when its client has left."""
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
            with cancelled_once(_client_gone(context)) as gone:
                for count in itertools.count(1):
                    waited = asyncio.wait([calling, gone], timeout=_PROGRESS_SECONDS, return_when="FIRST_COMPLETED")
                    if (await waited)[0]:
                        break
                    await context.session.report_progress(count * _PROGRESS_SECONDS, None, served.activity)
            if not calling.done():
                return _result(Reply("The connection was lost, so the call was cancelled.", is_error=True))
        return _result(calling.result())

    return Server(
        "surefoot",
        version=version("surefoot"),
        instructions=catalogue.instructions(tools),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _client_gone(context: Context) -> None:
    """A reply cannot reach a client whose HTTP request has dropped. It will send the call again."""
    scope = getattr(context.request, "scope", {})
    await scope.get(CLIENT_GONE, asyncio.Event()).wait()


def _result(reply: Reply) -> types.CallToolResult:
    """Only `content`: given structured content too, most clients hide the text from the model."""
    images = [
        types.ImageContent(data=base64.b64encode(image.data).decode(), mime_type="image/jpeg") for image in reply.images
    ]
    return types.CallToolResult(content=[types.TextContent(text=reply.text), *images], is_error=reply.is_error)
