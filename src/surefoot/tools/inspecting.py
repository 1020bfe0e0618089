"""The tool that looks under the hood."""

import asyncio
import mimetypes
from typing import ClassVar, Literal

from pydantic import Field

from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.recorders import Recorders
from surefoot.engine.values.diagnostics import LoggedRequest
from surefoot.engine.values.quoting import quote
from surefoot.errors import BrowserError, InputError
from surefoot.render.console import render_console
from surefoot.render.diagnostics import download_line, fits, framed, render_details, render_journal, request_line
from surefoot.render.events import artifact_text
from surefoot.render.lines import cut, size
from surefoot.storage import Artifact, write_atomic
from surefoot.tools.status import status
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace

_MANY_FILES = 10


class Inspect(TabArguments):
    synonyms: ClassVar = {
        "action": "what", "query": "find", "filter": "find", "id": "request",
        "logs": "console", "errors": "console", "requests": "network",
    }  # fmt: skip

    what: Literal["status", "console", "network", "downloads"] = "status"
    find: str | None = Field(None, max_length=500, description="Only lines with this")
    request: int | None = Field(None, description="A request's number, for its headers and bodies")
    all: bool = Field(False, description="Also earlier loads, and routine files")


async def inspect(workspace: Workspace, given: Inspect) -> Reply:
    budget = workspace.settings.budget
    if given.request is not None:
        if given.what != "network" and "what" in given.model_fields_set:
            raise InputError("bad_argument", 'A request is shown only with what "network".')
        return await _request(workspace.browser.feature(Recorders), workspace.tab(given.tab), given.request, budget)
    if given.what == "status":
        recordings = [f"Recorded: {artifact_text(file)}" for file in workspace.browser.feature(Recorders).files[-5:]]
        return Reply(cut("\n".join([*await status(workspace), *recordings]), budget))
    tab = workspace.tab(given.tab)
    if given.what == "console":
        entries, total = await tab.console()
        return Reply(render_console(entries, total - len(entries), budget, find=given.find, whole=given.all))
    if given.what == "network":
        requests, total = tab.requests()
        lines, noun = list(map(request_line, requests)), "requests"
        if (
            not (given.find or given.all)
            and len(files := [each for each in requests if _is_routine(each)]) > _MANY_FILES
        ):
            lead = f"Left out: {len(files)} scripts, styles, pictures and fonts that loaded. Pass all to see them.\n"
            lines = [request_line(each) for each in requests if not _is_routine(each)]
            return Reply(
                lead + render_journal(lines, noun, budget - len(lead), find=None, dropped=total - len(requests))
            )
    else:
        lines = [download_line(tab.scrubbed(each)) for each in tab.session.downloads]
        noun, total = "downloads", len(lines)
    return Reply(render_journal(lines, noun, budget, find=given.find, dropped=total - len(lines)))


async def save(tab: Tab, name: str, content: str | bytes) -> Artifact:
    """Put what is too large for a reply into a new file."""
    path = tab.session.policy.files.fresh(name)
    await asyncio.to_thread(write_atomic, path, content)
    return await asyncio.to_thread(Artifact.of, path)


def _is_routine(logged: LoggedRequest) -> bool:
    return logged.type in ("Script", "Stylesheet", "Image", "Font") and not (
        logged.request.failed or logged.request.mocked
    )


async def _request(recorders: Recorders, tab: Tab, number: int, budget: int) -> Reply:
    if (details := recorders.details(tab, number)) is None:
        return await _body(recorders, tab, number, budget)
    text = render_details(details, budget)
    if details.logged.type == "WebSocket":
        return Reply(text)
    try:
        body = await _body(recorders, tab, number, max(budget - size(text) - 1, budget // 4))
    except BrowserError as error:
        return Reply(f"{text}\nNote: {error.message}", value=error)
    return Reply(f"{text}\n{body.text}", value=body.value)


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
    Tool(
        "browser_inspect",
        "Status, or a tab's console and errors with their source lines, requests or downloads.",
        Inspect,
        "read",
        inspect,
    ),
)
