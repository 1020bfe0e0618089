"""What one watcher sees of one server, and what they do when they take over. Messages call a workspace `desk`."""

import asyncio
import base64
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict

from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.takeover import LiveView, send_input
from surefoot.errors import SurefootError
from surefoot.server.addresses import Message
from surefoot.server.message_stream import MessageStream
from surefoot.server.served_workspace import ServedWorkspace

_REFRESH_SECONDS = 0.25
"""Tabs and calls are looked at this often, so that being watched needs no hook in the engine."""


class Feed:
    def __init__(self, workspaces: Sequence[ServedWorkspace], stream: MessageStream) -> None:
        self._workspaces = workspaces
        self._stream = stream
        self._watched: ServedWorkspace | None = None
        self._handle = ""
        """With `_watched`, the tab that the watcher is looking at."""
        self._hold: asyncio.Task[None] | None = None
        self._holding = False
        self._handed_back = asyncio.Event()
        self._changed = asyncio.Event()
        self._live = LiveView(self._changed.set)

    async def run(self) -> None:
        """Until the watcher leaves, which also hands the browser back."""
        sending = asyncio.create_task(self._send_updates())
        try:
            while not sending.done() and (message := await self._stream.receive()):
                await self._on_message(message)
                self._changed.set()
        finally:
            sending.cancel()
            self._live.follow(None)
            await self._hand_back()
            with suppress(asyncio.CancelledError):
                await sending

    @property
    def _tab(self) -> Tab | None:
        return self._watched.browser.find_tab(self._handle) if self._watched else None

    async def _on_message(self, message: Message) -> None:
        match message["type"]:
            case "show":
                served = None if message["desk"] is None else self._workspaces[message["desk"]]
                if served is not self._watched:
                    await self._hand_back()
                self._watched, self._handle = served, message["tab"]
                self._live.follow(None)
            case "take" if self._watched and self._tab and not self._watched.held:
                self._hold = asyncio.create_task(self._take_over(self._watched, self._tab))
                await asyncio.sleep(0)  # It marks the workspace as held before any other message is read.
            case "give":
                await self._hand_back()
            case _ if self._holding and self._tab:
                await send_input(self._tab, message)

    async def _take_over(self, served: ServedWorkspace, tab: Tab) -> None:
        try:
            async with served.hold(tab):
                self._holding = True
                self._changed.set()
                await self._handed_back.wait()
        except SurefootError as error:
            await self._stream.send({"type": "trouble", "text": error.message})
        finally:
            self._holding = False

    async def _hand_back(self) -> None:
        hold, self._hold = self._hold, None
        if hold:
            self._handed_back.set()
            if not self._holding:  # It is still waiting for its turn.
                hold.cancel()
            await asyncio.wait([hold])
            self._handed_back.clear()

    async def _send_updates(self) -> None:
        last_sent: list[Message] | None = None
        last_call = [0] * len(self._workspaces)
        while True:
            self._changed.clear()
            tab = self._tab
            self._live.follow(tab)
            picture = self._live.take()
            if tab and picture:
                size = {"width": picture.width, "height": picture.height}
                jpeg = base64.b64encode(picture.jpeg).decode()
                await self._stream.send({"type": "picture", "tab": tab.handle, "jpeg": jpeg, **size})
            if (workspaces := [self._describe(served) for served in self._workspaces]) != last_sent:
                last_sent = workspaces
                await self._stream.send({"type": "desks", "desks": workspaces})
            for index, served in enumerate(self._workspaces):
                for call in [call for call in served.history if call.number > last_call[index]]:
                    last_call[index] = call.number
                    await self._stream.send({"type": "call", "desk": index, **asdict(call)})
            with suppress(TimeoutError):
                async with asyncio.timeout(_REFRESH_SECONDS):
                    await self._changed.wait()

    def _describe(self, served: ServedWorkspace) -> Message:
        mine = served is self._watched and self._hold is not None and not self._hold.done()
        current = served.workspace.current
        return {
            "title": served.title,
            "busy": served.calls_in_flight > 0,
            "holder": ("you" if self._holding else "soon") if mine else "other" if served.held else "agent",
            "current": current and current.handle,
            "tabs": [_describe_tab(tab) for tab in served.browser.tabs],
        }


def _describe_tab(tab: Tab) -> Message:
    shown, dialog = tab.shown, tab.dialog
    return {
        "handle": tab.handle,
        "url": tab.url[:500],
        "title": shown.title if shown and shown.url == tab.url else "",
        "dialog": dialog and asdict(dialog),
        "hidden": not tab.session.policy.allows_artifacts,
    }
