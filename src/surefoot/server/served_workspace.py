"""One caller's workspace as a server runs it: with a record of its calls, and a way for a person to step in."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.takeover import Request
from surefoot.engine.features.takeover.keep_off import keep_off_watch_pages
from surefoot.engine.values.quoting import quote
from surefoot.errors import BrowserError
from surefoot.sdk import browser_for
from surefoot.server.recordings import naming_recordings
from surefoot.server.watch.desk import Desk
from surefoot.settings import Settings
from surefoot.tools import catalogue
from surefoot.tools.asking import UNANSWERED
from surefoot.tools.page import asks_person
from surefoot.tools.tool import Reply
from surefoot.tools.tracing import Begin, traced

_TAKEN_OVER = "A person has taken over the browser."
_HANDED_BACK = "A person took over the browser, and has handed it back."


class ServedWorkspace(Desk):
    def __init__(self, title: str, browser: Browser) -> None:
        super().__init__(title, browser)
        browser.driver_hooks.append(keep_off_watch_pages)
        self._last_used = time.monotonic()

    @property
    def activity(self) -> str:
        """What a slow call is waiting for."""
        if self.takeover.held:
            return "Waiting for the person to hand the browser back"
        if self.takeover.request and self.takeover.request.outcome is None:
            return "Waiting for a person to take over"
        if self.approvals.waiting or self.approvals.plans:
            what = "a write" if self.approvals.waiting else "the plan"
            return f"Waiting for a person to allow {what} at {self.approvals.address}"
        return self.browser.connector.activity or self.workspace.programs.activity or "Waiting for the page"

    @property
    def idle_seconds(self) -> float:
        """A takeover uses the browser without a call, so the browser's own clock counts too."""
        return (
            0 if self.calls_in_flight else min(time.monotonic() - self._last_used, self.browser.connector.idle.seconds)
        )

    async def call(self, tool: str, arguments: Any) -> Reply:
        self.calls_in_flight += 1
        began, request = time.monotonic(), self.takeover.request
        try:
            reply = await self._call_in_turn(tool, arguments)
            reply = self._with_news(reply, None if asks_person(tool, arguments) else request)
        finally:
            self.calls_in_flight -= 1
            self._last_used = time.monotonic()
        self.history.add(tool, arguments, reply, self._last_used - began)
        return reply

    async def _call_in_turn(self, tool: str, arguments: Any) -> Reply:
        """A look waits for a person, and goes ahead. An action never does: it was chosen for the page as it was."""
        takeover = self.takeover
        if not asks_person(tool, arguments):
            looks = any(each.name == tool and each.effect == "read" for each in catalogue.TOOLS)
            if takeover.held:
                with suppress(TimeoutError):
                    await asyncio.wait_for(takeover.free.wait(), self.browser.settings.call_timeout)
                if takeover.held:
                    return await self._refuse(tool, _TAKEN_OVER, "Observe to wait until they hand it back.")
                if not looks:
                    return await self._refuse(tool, _HANDED_BACK, "Observe, then go on.")
            if not looks:  # The agent has gone on without the person.
                takeover.end_request("withdrawn")
                takeover.request = None
        return await catalogue.call(self.workspace, tool, arguments)

    def _with_news(self, reply: Reply, request: Request | None) -> Reply:
        """What a person did leads any reply, since the tab that they used may have closed."""
        takeover, notes = self.takeover, []
        if takeover.untold and not takeover.held and not reply.text.startswith(_HANDED_BACK):
            takeover.untold = False
            notes.append(_HANDED_BACK)
        if request and request.outcome and not request.heard:
            request.heard = True
            if request.outcome in UNANSWERED:
                notes.append(f"You asked for a person: {quote(request.reason, 80)}. {UNANSWERED[request.outcome]}")
        return replace(reply, text="".join(f"Note: {each}\n" for each in notes) + reply.text)

    async def _refuse(self, tool: str, cause: str, advice: str) -> Reply:
        async def refusal(_: Begin) -> Reply:
            text = f"{cause} Nothing was done. {advice}"
            return Reply(text, is_error=True, value=BrowserError("person_in_control", text))

        return await traced(self.workspace, tool, refusal)


def _own_page(desk: Desk, stack: AsyncExitStack) -> Callable[[], Awaitable[str]]:
    """Gives the address of a workspace's own watch page, which is served from when it is first needed."""
    served, starting = "", asyncio.Lock()

    async def address() -> str:
        from surefoot.server.watch.web_server import serve_desk

        nonlocal served
        async with starting:
            served = served or await stack.enter_async_context(serve_desk(desk))
        return served

    return address


@asynccontextmanager
async def open_workspace(title: str, settings: Settings) -> AsyncIterator[ServedWorkspace]:
    """A workspace with a browser of its own."""
    async with naming_recordings(browser_for(settings)) as browser, AsyncExitStack() as stack:
        served = ServedWorkspace(title, browser)
        served.takeover.serve_page = _own_page(served, stack)
        if settings.confirm_writes:
            served.approvals.address = await served.takeover.serve_page()
        yield served
