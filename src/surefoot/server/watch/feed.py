"""What one watcher sees of one server, and what they do when they take over."""

import asyncio
import base64
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from typing import Protocol

from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.takeover.controls import Controls
from surefoot.engine.features.takeover.live_view import LiveView
from surefoot.engine.values.redaction import scrub
from surefoot.errors import SurefootError
from surefoot.server.addresses import Message
from surefoot.server.watch.desk import Desk
from surefoot.server.watch.history import PastCall

_REFRESH_SECONDS = 0.25
"""Tabs and calls are looked at this often, so that being watched needs no hook in the engine."""
_LAST_INPUT_SECONDS = 3
"""How long handing back waits for a slow page to take the last of the input."""


class Watcher(Protocol):
    async def receive(self) -> Message | None:
        """The next message, or None when they have left."""

    async def send(self, message: Message) -> None: ...


class Feed:
    def __init__(self, desks: Sequence[Desk], watcher: Watcher) -> None:
        self._desks = desks
        self._watcher = watcher
        self._watched: Desk | None = None
        self._handle = ""
        """With `_watched`, the tab that the watcher is looking at."""
        self._hold: asyncio.Task[None] | None = None
        self._holding = False
        self._handed_back = asyncio.Event()
        self._changed = asyncio.Event()
        self._live = LiveView(self._changed.set)
        self._controls = Controls(watcher.send)
        self._input: asyncio.Queue[tuple[Tab, Message]] = asyncio.Queue()
        """It waits here for a slow page, so that the watcher's other messages do not."""
        self._plans_sent: set[tuple[int, int]] = set()
        self._decisions_sent = [0] * len(desks)

    async def run(self) -> None:
        """Until the watcher leaves, which also lets go of the browser."""
        with ExitStack() as stack:
            for desk in self._desks:
                stack.callback(desk.takeover.note_leaving)
                stack.enter_context(desk.approvals.watchers.watching())
                desk.approvals.decisions.listeners.append(self._on_decision)
                stack.callback(desk.approvals.decisions.listeners.remove, self._on_decision)
            await self._serve()

    def _on_decision(self, _: object) -> None:
        """It goes out at once, since a replay may end with it."""
        self._changed.set()

    async def _serve(self) -> None:
        sending = asyncio.create_task(self._send_updates())
        try:
            while not sending.done() and (message := await self._watcher.receive()):
                await self._on_message(message)
                self._changed.set()
        finally:
            sending.cancel()
            self._live.stop()
            await self._let_go()
            with suppress(asyncio.CancelledError):
                await sending

    @property
    def _tab(self) -> Tab | None:
        return self._watched.browser.find_tab(self._handle) if self._watched else None

    async def _on_message(self, message: Message) -> None:
        watched = self._watched
        match message["type"]:
            case "show":
                desk = None if message["desk"] is None else self._desks[message["desk"]]
                if desk is not watched:
                    await self._let_go()
                self._watched, self._handle = desk, message["tab"]
                self._live.stop()
            case "take" if watched and watched.has_agent and self._tab and not watched.takeover.held:
                self._hold = asyncio.create_task(self._take_over(watched, self._tab))
                await asyncio.sleep(0)  # It marks the workspace as held before any other message is read.
            case "give" if watched:
                answered = self._holding
                await self._let_go()
                if answered:
                    watched.takeover.end_request("handed_back")
            case "decline" if not (takeover := self._desks[message["desk"]].takeover).held:
                takeover.end_request("declined")
            case "decide":
                self._desks[message["desk"]].approvals.decide(message["number"], message["choice"])
            case "withdraw":
                self._desks[message["desk"]].approvals.withdraw(message["number"])
            case "decide_plan":
                self._desks[message["desk"]].approvals.decide_plan(message["number"], message["allowed"])
            case "extend":
                self._desks[message["desk"]].approvals.extend(message["number"])
            case _ if self._holding and watched and (tab := watched.browser.find_tab(message.get("tab"))):
                self._input.put_nowait((tab, message))

    async def _take_over(self, desk: Desk, tab: Tab) -> None:
        try:
            async with desk.takeover.hold(tab):
                self._holding = True
                self._changed.set()
                await self._pass_input_until_handed_back()
        except SurefootError as error:
            await self._watcher.send({"type": "trouble", "text": error.message})
        finally:
            self._holding = False

    async def _pass_input_until_handed_back(self) -> None:
        async def pass_on() -> None:
            while True:
                await self._controls.use(*await self._input.get())
                self._input.task_done()
                self._changed.set()

        self._input = asyncio.Queue()
        async with asyncio.TaskGroup() as tasks:
            passing = tasks.create_task(pass_on())
            await self._handed_back.wait()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._input.join(), _LAST_INPUT_SECONDS)
            passing.cancel()

    async def _let_go(self) -> None:
        hold, self._hold = self._hold, None
        if hold:
            self._handed_back.set()
            if not self._holding:  # It is still waiting for its turn.
                hold.cancel()
            await asyncio.wait([hold])
            self._handed_back.clear()

    async def _send_updates(self) -> None:
        last_sent: list[Message] | None = None
        calls_sent: list[dict[int, PastCall]] = [{} for _ in self._desks]
        while True:
            self._changed.clear()
            if (desks := [desk.describe() | {"holder": self._holder(desk)} for desk in self._desks]) != last_sent:
                last_sent = desks
                await self._watcher.send({"type": "desks", "desks": desks})
            await self._send_picture()
            for index, desk in enumerate(self._desks):
                await self._send_approvals(index, desk)
                sent, calls_sent[index] = calls_sent[index], {call.number: call for call in desk.history.calls}
                for number, call in calls_sent[index].items():
                    if sent.get(number) is not call and sent.get(number) != call:
                        await self._watcher.send({"type": "call", "desk": index, **asdict(call)})
            with suppress(TimeoutError):
                async with asyncio.timeout(_REFRESH_SECONDS):
                    await self._changed.wait()

    async def _send_approvals(self, index: int, desk: Desk) -> None:
        """Each plan and each decision goes once."""
        for plan in list(desk.approvals.plans):
            if (index, plan.number) not in self._plans_sent:
                self._plans_sent.add((index, plan.number))
                await self._watcher.send({"type": "plan", "desk": index, **desk.describe_plan(plan)})
        for decision in [each for each in desk.approvals.decisions.latest if each.number > self._decisions_sent[index]]:
            self._decisions_sent[index] = decision.number
            masked = asdict(scrub(decision, desk.masked)) | {"verdict": decision.verdict}
            await self._watcher.send({"type": "decision", "desk": index, **masked})

    async def _send_picture(self) -> None:
        tab = self._tab
        if tab and self._watched:
            self._live.follow(tab, self._watched.pictures)
        else:
            self._live.stop()
        picture = self._live.take()
        if tab and picture:
            size = {"width": picture.width, "height": picture.height}
            jpeg = base64.b64encode(picture.jpeg).decode()
            await self._watcher.send({"type": "picture", "tab": tab.handle, "jpeg": jpeg, **size})

    def _holder(self, desk: Desk) -> str:
        if desk is self._watched and self._hold and not self._hold.done():
            return "you" if self._holding else "soon"
        return "other" if desk.takeover.held else "agent"
