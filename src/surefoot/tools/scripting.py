"""The tool that runs code in a page: the caller's own, or a tool that the page offers."""

import json
from typing import Any, ClassVar

from pydantic import Field

from surefoot.engine.features.page_code import webmcp
from surefoot.engine.features.page_code.script import run_script
from surefoot.errors import InputError
from surefoot.render.diagnostics import fits, render_page_tools, render_script
from surefoot.tools.inspecting import save
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace


class Script(TabArguments):
    synonyms: ClassVar = {"code": "source", "script": "source", "arguments": "input", "name": "tool"}

    source: str | None = Field(None, description="An async function's body. It gets input, and returns JSON")
    input: Any = None
    tool: str | None = Field(None, max_length=200, description="A WebMCP tool of the page, in place of source")

    @property
    def data(self) -> Any:
        """The schema asks for JSON in a string, which every client can send. Other text stays text."""
        try:
            return json.loads(self.input) if isinstance(self.input, str) else self.input
        except ValueError:
            return self.input


async def script(workspace: Workspace, given: Script) -> Reply:
    tab, budget = workspace.tab(given.tab), workspace.settings.budget
    if given.source and given.tool:
        raise InputError("bad_argument", "Give either source or tool.")
    if given.source:
        result = await run_script(tab, given.source, given.data)
    elif given.tool:
        result = await webmcp.call_tool(tab, given.tool, given.data)
    else:
        tools = await webmcp.list_tools(tab)
        return Reply(render_page_tools(tools, budget), value=tools)
    whole = await save(tab, "result.json", result.json) if result.json and not fits(result.json, budget // 2) else None
    return Reply(render_script(result, budget, whole), not result.ok, value=result)


TOOLS = (
    Tool(
        "browser_script",
        "Run JavaScript in the page last shown. Counts as a write, retires all refs, and returns the result and a "
        "new view. With no arguments, lists the page's WebMCP tools.",
        Script,
        "write",
        script,
        offered=lambda settings: settings.page_script,
    ),
)
