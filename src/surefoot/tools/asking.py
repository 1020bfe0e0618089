"""`browser_page` with `ask_person`: the agent asks a person to take over, and waits for them."""

import asyncio
from contextlib import suppress

from surefoot.engine.browser import calls
from surefoot.engine.features.takeover import Request, Takeover
from surefoot.errors import InputError
from surefoot.tools.browsing import reply_for
from surefoot.tools.tool import Reply
from surefoot.tools.workspace import Workspace

_GO_ON = "call ask_person again to wait until they hand back."
UNANSWERED = {
    "declined": "The person declined. Do not ask again; tell them what is left undone.",
    "left": "The person closed the watch page without answering. Observe to see if it is done, or ask them why.",
}


async def ask_person(workspace: Workspace, reason: str, handle: str | None) -> Reply:
    """The first call returns at once, since the person cannot come before the agent has told them where."""
    takeover = workspace.browser.feature(Takeover)
    if takeover.serve_page is None:
        message = "Only `surefoot mcp` and shell sessions have a watch page, so nobody can be asked here."
        raise InputError("nobody_to_ask", f"{message} Stop, and say what the person has to do.")
    request = takeover.request
    if request is None or (reason and (reason != request.reason or request.heard)):
        if not reason:
            raise InputError("bad_argument", 'Give a reason for the person to read, such as "Sign in to the shop".')
        workspace.return_to_opener()
        tab = workspace.tab(handle)
        address = await takeover.serve_page()
        takeover.ask(Request(reason, tab))
        return Reply(f"Paused for a person. Tell them to open {address} and press Take over. Then {_GO_ON}")
    with suppress(TimeoutError):
        await asyncio.wait_for(request.ended.wait(), workspace.settings.pause_after if workspace.over_mcp else None)
    if request.outcome is None:
        where = "They have taken over" if takeover.held else f"Nobody has taken over at {await takeover.serve_page()}"
        return Reply(f"Paused for a person. {where} so far. You can {_GO_ON}")
    if takeover.request is request:
        takeover.request = None
    return await _outcome(workspace, request)


async def _outcome(workspace: Workspace, request: Request) -> Reply:
    if request.outcome == "declined":
        raise InputError("person_declined", UNANSWERED["declined"])
    if request.outcome == "left":
        raise InputError("person_left", UNANSWERED["left"])
    if request.outcome == "withdrawn":
        raise InputError("request_withdrawn", "Another call has gone on without the person. Observe, then go on.")
    workspace.return_to_opener()
    tab = workspace.tab(None) if request.tab.closed else request.tab
    return reply_for(workspace, tab, await calls.observe(tab))
