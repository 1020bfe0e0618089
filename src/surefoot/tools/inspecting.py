"""The tool that looks under the hood."""

import asyncio
import mimetypes
from typing import ClassVar, Literal

from pydantic import Field

from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.recorders import Recorders
from surefoot.engine.values.quoting import quote
from surefoot.errors import InputError
from surefoot.render.diagnostics import console_line, download_line, fits, framed, render_journal, request_line
from surefoot.render.events import artifact_text
from surefoot.render.lines import cut
from surefoot.storage import Artifact, write_atomic
from surefoot.tools.status import status
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace


class Inspect(TabArguments):
    synonyms: ClassVar = {
        "action": "what", "query": "find", "filter": "find", "id": "request",
        "logs": "console", "errors": "console", "requests": "network",
    }  # fmt: skip

    what: Literal["status", "console", "network", "downloads"] = "status"
    find: str | None = Field(None, max_length=500, description="Only lines with this")
    request: int | None = Field(None, description="A request's number, for its response body")


async def inspect(workspace: Workspace, given: Inspect) -> Reply:
    budget = workspace.settings.budget
    if given.request is not None:
        if given.what != "network" and "what" in given.model_fields_set:
            raise InputError("bad_argument", 'A request is shown only with what "network".')
        return await _body(workspace.browser.feature(Recorders), workspace.tab(given.tab), given.request, budget)
    if given.what == "status":
        recordings = [f"Recorded: {artifact_text(file)}" for file in workspace.browser.feature(Recorders).files[-5:]]
        return Reply(cut("\n".join([*await status(workspace), *recordings]), budget))
    tab = workspace.tab(given.tab)
    if given.what == "console":
        entries, total = tab.console()
        lines, noun = list(map(console_line, entries)), "console messages"
    elif given.what == "network":
        requests, total = tab.requests()
        lines, noun = list(map(request_line, requests)), "requests"
    else:
        lines = [download_line(tab.scrubbed(each)) for each in tab.session.downloads]
        noun, total = "downloads", len(lines)
    return Reply(render_journal(lines, noun, budget, find=given.find, dropped=total - len(lines)))


async def save(tab: Tab, name: str, content: str | bytes) -> Artifact:
    """Put what is too large for a reply into a new file."""
    path = tab.session.policy.files.fresh(name)
    await asyncio.to_thread(write_atomic, path, content)
    return await asyncio.to_thread(Artifact.of, path)


async def _body(recorders: Recorders, tab: Tab, number: int, budget: int) -> Reply:
    body = await recorders.body(tab, number)
    content = body.content
    lead = f"Response {number}, {quote(tab.scrubbed(body.mime), 50)}:"
    name = f"response-{number}{mimetypes.guess_extension(body.mime) or '.bin'}"
    if isinstance(content, bytes):
        file = await save(tab, name, content)
        return Reply(f"{lead} not text. It is in {artifact_text(file)}.", value=file)
    whole = None if fits(content, budget) else await save(tab, name, content)
    return Reply(f"{lead}\n{framed(content, budget, whole)}", value=whole)


TOOLS = (
    Tool("browser_inspect", "Status, or a tab's console and errors, requests or downloads.", Inspect, "read", inspect),
)
