"""The tool that looks under the hood."""

import asyncio
import mimetypes
from typing import ClassVar, Literal

from pydantic import Field

from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.recorders.bodies import without_secrets
from surefoot.engine.values.quoting import quote
from surefoot.errors import InputError, PolicyError
from surefoot.render.diagnostics import console_line, download_line, exchange_line, fits, framed, render_journal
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
        return await _body(workspace.tab(given.tab), given.request, budget)
    if given.what == "status":
        recordings = [f"Recorded: {artifact_text(file)}" for file in workspace.browser.host.recorders.files[-5:]]
        return Reply(cut("\n".join([*await status(workspace), *recordings]), budget))
    # The journals are ours, so they can be read while the page hangs, which is when they are most wanted.
    tab = workspace.tab(given.tab)
    console, network = tab.driver.console, tab.driver.network
    if given.what == "console":
        lines = [console_line(tab.scrubbed(entry)) for entry in console.entries]
        noun, total = "console messages", console.total
    elif given.what == "network":
        lines = [exchange_line(each, tab.scrubbed(each.summary())) for each in network.exchanges]
        noun, total = "requests", network.total
    else:
        lines = [download_line(tab.scrubbed(each)) for each in tab.session.downloads]
        noun, total = "downloads", len(lines)
    return Reply(render_journal(lines, noun, budget, find=given.find, dropped=total - len(lines)))


async def save(tab: Tab, name: str, content: str | bytes) -> Artifact:
    """Put what is too large for a reply into a new file."""
    path = tab.session.limits.files.fresh(name)
    await asyncio.to_thread(write_atomic, path, content)
    return await asyncio.to_thread(Artifact.of, path)


async def _body(tab: Tab, number: int, budget: int) -> Reply:
    if not tab.driver.settings.capture_network:
        raise PolicyError("capture_off", "Response bodies are not kept. The operator can pass --capture-network.")
    bodies = tab.session.host.recorders.bodies.get(tab.driver)
    if bodies is None:
        raise InputError("unknown_request", "The bodies went with the tab's page. Make the request again.")
    body = await bodies.get(number)
    content = await asyncio.to_thread(without_secrets, body.content, tab.session.limits)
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
