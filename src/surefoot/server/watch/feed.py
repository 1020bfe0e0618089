"""What one watcher sees of one server, and what they do when they take over."""

import asyncio
import base64
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict

from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.takeover import LiveView, send_input
from surefoot.errors import SurefootError
from surefoot.server.addresses import Message
from surefoot.server.desk import Desk
from surefoot.server.lines import Line

_REFRESH_SECONDS = 0.25
"""Tabs and calls are looked at this often, so that being watched needs no hook in the engine."""


class Feed:
    def __init__(self, desks: Sequence[Desk], line: Line) -> None:
        self._desks = desks
        self._line = line
        self._desk: Desk | None = None
        self._handle = ""
        """With `_desk`, the tab that the watcher is looking at."""
        self._hold: asyncio.Task[None] | None = None
        self._holding = False
        self._given = asyncio.Event()
        self._news = asyncio.Event()
        self._live = LiveView(self._news.set)

    async def run(self) -> None:
        """Until the watcher leaves, which also hands the browser back."""
        telling = asyncio.create_task(self._tell())
        try:
            while not telling.done() and (message := await self._line.receive()):
                await self._obey(message)
                self._news.set()
        finally:
            telling.cancel()
            self._live.follow(None)
            await self._hand_back()
            with suppress(asyncio.CancelledError):
                await telling

    @property
    def _tab(self) -> Tab | None:
        return self._desk.browser.find_tab(self._handle) if self._desk else None

    async def _obey(self, message: Message) -> None:
        match message["type"]:
            case "show":
                desk = None if message["desk"] is None else self._desks[message["desk"]]
                if desk is not self._desk:
                    await self._hand_back()
                self._desk, self._handle = desk, message["tab"]
                self._live.follow(None)
            case "take" if self._desk and self._tab and not self._desk.held:
                self._hold = asyncio.create_task(self._take_over(self._desk, self._tab))
                await asyncio.sleep(0)  # It marks the desk as held before any other message is read.
            case "give":
                await self._hand_back()
            case _ if self._holding and self._tab:
                await send_input(self._tab, message)

    async def _take_over(self, desk: Desk, tab: Tab) -> None:
        try:
            async with desk.hold(tab):
                self._holding = True
                self._news.set()
                await self._given.wait()
        except SurefootError as error:
            await self._line.send({"type": "trouble", "text": error.message})
        finally:
            self._holding = False

    async def _hand_back(self) -> None:
        hold, self._hold = self._hold, None
        if hold:
            self._given.set()
            if not self._holding:  # It is still waiting for its turn.
                hold.cancel()
            await asyncio.wait([hold])
            self._given.clear()

    async def _tell(self) -> None:
        told: list[Message] | None = None
        heard = [0] * len(self._desks)
        while True:
            self._news.clear()
            tab = self._tab
            self._live.follow(tab)
            picture = self._live.take()
            if tab and picture:
                size = {"width": picture.width, "height": picture.height}
                jpeg = base64.b64encode(picture.jpeg).decode()
                await self._line.send({"type": "picture", "tab": tab.handle, "jpeg": jpeg, **size})
            if (desks := [self._describe(desk) for desk in self._desks]) != told:
                told = desks
                await self._line.send({"type": "desks", "desks": desks})
            for index, desk in enumerate(self._desks):
                for call in [call for call in desk.history if call.number > heard[index]]:
                    heard[index] = call.number
                    await self._line.send({"type": "call", "desk": index, **asdict(call)})
            with suppress(TimeoutError):
                async with asyncio.timeout(_REFRESH_SECONDS):
                    await self._news.wait()

    def _describe(self, desk: Desk) -> Message:
        mine = desk is self._desk and self._hold is not None and not self._hold.done()
        current = desk.workspace.current
        return {
            "title": desk.title,
            "busy": desk.running > 0,
            "holder": ("you" if self._holding else "soon") if mine else "other" if desk.held else "agent",
            "current": current and current.handle,
            "tabs": [_describe_tab(tab) for tab in desk.browser.tabs],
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
