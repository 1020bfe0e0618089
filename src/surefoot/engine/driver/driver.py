"""One tab as CDP sees it: its channels and frames, what it is doing, and calls into its documents."""

import asyncio
import json
import secrets
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

from surefoot.cdp.connection import CLOSED, Channel, Disconnected, Json, ProtocolError
from surefoot.engine.driver import injected
from surefoot.engine.driver.console import Console, Message
from surefoot.engine.driver.dialogs import DialogOpen, Dialogs
from surefoot.engine.driver.emulation import emulate
from surefoot.engine.driver.frames import Document, DocumentGone, Frame, FrameTree
from surefoot.engine.driver.hot_updates import HotUpdates
from surefoot.engine.driver.ledger.answer_reader import is_worth_reading, keep_answers, read_answer
from surefoot.engine.driver.ledger.causes import Causes
from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.driver.ledger.ledger import Ledger
from surefoot.engine.driver.network import Exchange, Network
from surefoot.engine.driver.page_api import NodeSource, Page, PageElement, Region, TouchedElement, entry_points
from surefoot.engine.driver.refs import Element, Refs
from surefoot.engine.driver.source_maps import SourceMaps
from surefoot.engine.driver.tab_state import HeldWrites, Shown, Typing, Waits
from surefoot.engine.values import limits
from surefoot.engine.values.refusals import Refusal, checked
from surefoot.engine.values.results import Event, Point
from surefoot.engine.values.writes import LEFT_BEHIND
from surefoot.errors import BrowserError
from surefoot.policy.origins import OriginPolicy, is_development, origin_of
from surefoot.settings import Settings

T = TypeVar("T")

FRAME_PATIENCE = 2.0
"""How long a frame may take to answer before the rest of the page goes on without it."""
RESERVE = 2.0
"""The seconds at the end of a call that are kept for looking at the page."""
_CRASHED = "The tab crashed."


class Unresponsive(BrowserError):
    def __init__(self) -> None:
        super().__init__("frame_busy", "A frame does not answer. Try again.")


class Driver:
    """Others read its attributes, and change them only through methods."""

    def __init__(
        self, channel: Channel, target: Json, settings: Settings, ref_numbers: Iterator[int], *, mac: bool
    ) -> None:
        self.channel = channel
        self.target_id: str = target["targetId"]
        self.context_id: str | None = target.get("browserContextId")
        self.mac = mac
        """Whether the browser runs on macOS, where editing keys need commands."""
        self.settings = settings
        self.handle = ""
        self.events: deque[Event] = deque(maxlen=100)
        """What the caller has not been told yet."""
        self.frames = FrameTree(channel, self.target_id, self.notify)
        self.network = Network(self._on_exchange, self.frames.main)
        self.ledger = Ledger(settings)
        """The browser's, once it is a tab's driver."""
        self.causes = Causes(lambda: self.main.url)
        self.network.listeners.append(lambda exchange: self.ledger.note(exchange, self.causes))
        self.source_maps = SourceMaps(OriginPolicy(settings.allow_origin, settings.deny_origin))
        self.console = Console(self.source_maps, self.network, self._frame_of, lambda: self.developing, self._on_error)
        self.hot_updates = HotUpdates(partial(self.console.mark, "updated"))
        self.network.listeners.append(self.hot_updates.hear_request)
        self.dialogs = Dialogs(channel, settings.dialogs, self.report, self.notify)
        self.refs = Refs(ref_numbers)
        self.waits = Waits(self.notify)
        self.typing = Typing()
        self.shown = Shown()
        self.held_writes = HeldWrites()
        self.channels: list[Channel] = []
        self.workers: list[Channel] = []
        self.worker_ids: deque[str] = deque(maxlen=100)
        self.channel_hooks: list[Callable[[Channel], object]] = []
        """Each is given every further channel, before its page runs."""
        self.worker_hooks: list[Callable[[Channel], object]] = []
        self.result_hooks: list[Callable[[str, Any, float], Awaitable[None]]] = []
        """Each is given a call's name, its result without secrets and its seconds, while the call has its turn."""
        self.deadline = 0.0
        """When the current call must return, by the monotonic clock."""
        self.arrival: Exchange | None = None
        """The request that brought the top document."""
        self.acting_urls: deque[str] = deque(maxlen=50)
        """The addresses in its history that do something when they are opened."""
        self.latest_call: asyncio.Future[Json] | None = None
        """The reply to our latest call into a page."""
        self.crashed = False
        self.popup = False
        """Whether another page opened it, so that it may close itself."""
        self.pointer: Point | None = None
        self.verdict: Any = None
        """What the page's guard made of the latest input."""
        self.ready: asyncio.Future[Any]
        self._token = f"s{secrets.token_hex(8)}"
        self._waiters: set[asyncio.Future[None]] = set()
        channel.on("Inspector.targetCrashed", self._on_crash)
        channel.on("Page.frameNavigated", self._on_navigated)
        channel.on(
            "Network.webSocketFrameReceived",
            lambda event: self.hot_updates.hear_frame(event) if self.developing else None,
        )
        channel.on(CLOSED, lambda _: self.notify())

    def start(self) -> None:
        """Set the tab up and let it run. `ready` completes when it is."""
        self.ready = asyncio.gather(*self._set_up(self.channel), return_exceptions=True)

    def adopt(self, handle: str, family: str, ledger: Ledger) -> None:
        self.handle, self.popup, self.ledger = handle, family != handle, ledger
        self.causes.adopt(handle, family)
        for exchange in self.network.exchanges:
            ledger.note(exchange, self.causes)

    def allow(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    def give_up(self) -> None:
        """Count the tab as crashed."""
        self.crashed = True

    def forget_verdict(self) -> None:
        self.verdict = None

    def send_mouse(self, point: Point, **event: Any) -> asyncio.Future[Json]:
        self.pointer = point
        return self.channel.send("Input.dispatchMouseEvent", x=point.x, y=point.y, **event)

    @property
    def main(self) -> Frame:
        return self.frames.main

    @property
    def developing(self) -> bool:
        return is_development(self.main.url, self.settings.develop_origin)

    async def await_hot_update(self) -> None:
        exchanges, patience = self.network.exchanges, self.settings.settle_timeout
        with suppress(DialogOpen):  # The call that follows says so.
            while self.hot_updates.under_way(exchanges, patience):
                await self.changed(0.03)

    def holds(self, source: str) -> bool:
        """Whether a frame or a worker is the tab's."""
        return source in self.frames.by_id or source in self.worker_ids

    def time_left(self) -> float:
        return self.deadline - time.monotonic()

    def report(self, event: Event) -> None:
        repeated = event.kind in ("error", "note") and event in self.events
        if not repeated and (event.kind != "error" or len(self.events) < 20):
            self.events.append(event)

    def take_events(self) -> tuple[Event, ...]:
        events = tuple(self.events)
        self.events.clear()
        return events

    def wait_for(self, work: asyncio.Future[Any], name: str, seconds: float) -> None:
        """Hold settling for work of ours that the receipt needs."""
        self.waits.expect(name, seconds, work)
        work.add_done_callback(self.waits.release)

    def notify(self) -> None:
        """Wake whatever waits for the tab's state to change."""
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    async def changed(self, seconds: float | None = None, *others: asyncio.Future[Any]) -> None:
        """Wait for the next change of state, or for one of `others`."""
        if self.main.navigating:  # The page answers nothing until its form has been let go.
            self.held_writes.raise_if_any()
        self.raise_if_held()
        waiter: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiters.add(waiter)
        try:
            await asyncio.wait([waiter, *others], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._waiters.discard(waiter)

    def raise_if_held(self) -> None:
        if self.channel.closed or self.crashed:
            raise Disconnected(self.channel.closed or _CRASHED)
        if self.dialogs.open:
            raise DialogOpen(self.dialogs.open)

    async def race(self, reply: asyncio.Future[T]) -> T:
        """Await a reply, unless a dialog opens first: the reply would not come until that is answered."""
        while not reply.done():
            await self.changed(None, reply)
        return reply.result()

    async def document(self) -> Document:
        """The top document, once no other is on its way."""
        while self.main.navigating or self.main.document is None:
            await self.changed(0.25)
            if self.main.document is None and not self.main.navigating:
                await self._enter(self.main)
        self.raise_if_held()
        return self.main.document

    def page(self, document: Document, *, patience: float | None = None) -> Page:
        """The page script in a document. A frame's may take `patience` seconds to answer."""
        return cast(Page, entry_points(partial(self._call, document, patience)))

    async def top(self) -> Page:
        return self.page(await self.document())

    def region(self, subject: Document | Element, *, patience: float | None = None) -> Region:
        document, root = (subject.document, subject.id) if isinstance(subject, Element) else (subject, None)
        return cast(
            Region, entry_points(lambda name, *args: self._call(document, patience, "onRoot", name, root, *args))
        )

    def on(self, element: Element) -> PageElement:
        return cast(PageElement, entry_points(partial(self._call_on, element)))

    def touched(self, element: Element) -> TouchedElement:
        async def call(name: str, *args: Any) -> Any:
            with suppress(Refusal):  # It has left the page.
                return await self._call_on(element, name, *args)

        return cast(TouchedElement, entry_points(call))

    async def handle_to(self, document: Document, function: NodeSource, *args: Any) -> str | None:
        """The remote object id of the node that an entry point returns, if it returns one."""
        result = await self._finish(document, lambda: document.send_for_handle(function, *args), None)
        return result["objectId"] if result.get("subtype") == "node" else None

    async def child(self, document: Document, index: int) -> Frame | None:
        """The frame in the frame element that the page script gave this number."""
        if document.children.get(index) not in self.frames.by_id:
            if (handle := await self.handle_to(document, "frameElement", index)) is None:
                return None
            described = document.channel.send("DOM.describeNode", objectId=handle)
            document.channel.send("Runtime.releaseObject", objectId=handle)
            try:
                document.children[index] = (await self.race(described))["node"].get("frameId", "")
            except ProtocolError as error:
                raise DocumentGone from error
        frame = self.frames.by_id.get(document.children[index])
        if frame:
            frame.parent = document.frame
            if frame.document is None and not frame.navigating:
                await self._enter(frame)
        return frame

    async def _call_on(self, element: Element, function: str, *args: Any) -> Any:
        return await self._call(element.document, None, function, element.id, *args)

    async def _call(self, document: Document, patience: float | None, function: str, *args: Any) -> Any:
        result = await self._finish(document, lambda: document.start(function, *args), patience)
        return checked(json.loads(result["value"]))

    async def _finish(
        self, document: Document, send: Callable[[], asyncio.Future[Json]], patience: float | None
    ) -> Json:
        self.raise_if_held()
        if not document.alive:
            raise DocumentGone
        reply = self.latest_call = send()
        until = None if patience is None or document.frame is self.main else time.monotonic() + patience
        while not reply.done():
            if until is not None and time.monotonic() > until:
                document.overdue = reply
                raise Unresponsive
            if not document.alive and not self.crashed and not self.channel.closed:
                raise DocumentGone  # A promise in a frame that was removed never settles.
            await self.changed(None if until is None else until - time.monotonic(), reply)
        return await document.result(reply)

    async def _enter(self, frame: Frame) -> None:
        """Make our world in a document that runs no script, and so never had ours run either."""
        channel = frame.channel
        try:
            async with asyncio.timeout(FRAME_PATIENCE):
                world = await self.race(
                    channel.send("Page.createIsolatedWorld", frameId=frame.id, worldName=injected.WORLD)
                )
                source = f"globalThis.{injected.WORLD}?.view || {injected.isolated(self._token)}"
                await self.race(
                    channel.send("Runtime.evaluate", expression=source, contextId=world["executionContextId"])
                )
        except (ProtocolError, Disconnected, TimeoutError):
            self.raise_if_held()  # Otherwise the frame is changing hands, and has no document for now.

    def _set_up(self, channel: Channel) -> list[asyncio.Future[Json]]:
        """Queue everything and then resume, with no await between: the target is paused, and answers only after."""
        self.channels.append(channel)
        channel.on(CLOSED, lambda _: self.channels.remove(channel))
        for journal in (self.frames, self.network, self.console):
            journal.follow(channel)
        channel.on("Target.attachedToTarget", self._on_child)
        channel.on("Runtime.bindingCalled", self._on_report)
        channel.on("Page.windowOpen", lambda _: self.waits.expect("popup", limits.ANNOUNCED_WITHIN))
        channel.on("Page.frameRequestedNavigation", self._on_requested)
        enabled, tree = channel.send("Page.enable"), channel.send("Page.getFrameTree")
        tree.add_done_callback(partial(self._on_tree, channel))
        add_script = "Page.addScriptToEvaluateOnNewDocument"
        bodies = {} if self.settings.capture_network or self.settings.record_har else {"maxTotalBufferSize": 0}
        sent = [
            enabled,
            channel.send("Runtime.enable"),  # Before our world is made, or one in a running page gets no binding.
            channel.send("Runtime.addBinding", name=injected.BINDING, executionContextName=injected.WORLD),
            channel.send(
                add_script, source=injected.isolated(self._token), worldName=injected.WORLD, runImmediately=True
            ),
            channel.send(add_script, source=injected.tracker(self._token), runImmediately=True),
            channel.send("Network.enable", maxPostDataSize=65_536, **bodies),
            channel.send("Log.enable"),
            channel.send("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True),
            *emulate(channel, self.settings, top=channel is self.channel),
        ]
        keep_answers(channel)
        for hook in self.channel_hooks:
            hook(channel)
        channel.send("Runtime.runIfWaitingForDebugger")
        return sent

    def follow_worker(self, channel: Channel, target_id: str) -> None:
        """Hear of a worker's requests as of the tab's own, and let it run."""
        self.workers.append(channel)
        self.worker_ids.append(target_id)
        channel.on(CLOSED, lambda _: self.workers.remove(channel))
        self.network.follow(channel, worker=True)
        self.console.follow(channel)
        channel.send("Runtime.enable")
        self.network.abandon(lambda exchange: exchange.id == target_id, None)  # Its script's end is told to it alone.
        channel.on("Target.attachedToTarget", self._on_child)
        channel.send("Network.enable", maxPostDataSize=65_536, maxTotalBufferSize=0)
        channel.send("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True)
        keep_answers(channel)
        for hook in self.worker_hooks:
            hook(channel)
        channel.send("Runtime.runIfWaitingForDebugger")

    def _on_tree(self, channel: Channel, reply: asyncio.Future[Json]) -> None:
        if not reply.exception():
            self.frames.adopt(channel, reply.result()["frameTree"])

    def _on_child(self, event: Json) -> None:
        channel, info = self.channel.connection.channel(event["sessionId"]), event["targetInfo"]
        if info["type"] != "iframe":
            self.follow_worker(channel, info["targetId"])
            return
        frame = self.frames.frame(channel, info["targetId"], info.get("parentFrameId"))
        frame.channel = channel
        channel.on("Inspector.targetCrashed", lambda _: self._on_frame_crash(frame, channel))
        self._set_up(channel)

    def _on_requested(self, event: Json) -> None:
        if event["disposition"] != "currentTab":
            self.waits.expect("download" if event["disposition"] == "download" else "popup", limits.ANNOUNCED_WITHIN)

    def _on_report(self, event: Json) -> None:
        news = json.loads(event["payload"]) if event["name"] == injected.BINDING else {}
        self.verdict = news.get("verdict", self.verdict)
        if news.get("invalid") or "sending" in news:
            self.typing.note_form(invalid="invalid" in news, notices=news.get("sending"))
        if news.get("download"):
            self.waits.expect_download(self.settings.settle_timeout)

    def _frame_of(self, channel: Channel, origin: str | None) -> Frame:
        """The frame that is likeliest to have loaded a script: the channel's first of that origin."""
        frames = [frame for frame in self.frames.by_id.values() if frame.channel is channel] or [self.main]
        return next((frame for frame in frames if origin_of(frame.url) == origin), frames[0])

    def _on_error(self, message: Message) -> None:
        def tell(_: object = None) -> None:
            logged = message.logged()
            self.report(Event("error", logged.text.partition("\n")[0], source=logged.source))

        if message.completing:
            message.completing.add_done_callback(tell)
            self.wait_for(message.completing, "a source map", limits.SOURCE_MAP)
        else:
            tell()

    def _on_exchange(self, exchange: Exchange) -> None:
        self.ledger.note(exchange, self.causes)
        if exchange.ended is None and (entry := self.ledger.entry_of(exchange)) and is_worth_reading(entry):
            entry.reading = asyncio.create_task(self._read_answer(entry))
            self.wait_for(entry.reading, "the site's answer", 2 * limits.BODY_COMES_WITHIN)
        frame = self.frames.by_id.get(exchange.frame_id)
        if frame and exchange.type == "Document" and exchange.error == "net::ERR_ABORTED" and exchange.status:
            frame.stop_expecting()  # It was answered, and the browser chose not to show the answer.
            if exchange.status not in (204, 205) and not self.waits.expects("download"):
                self.waits.expect("download", limits.ANNOUNCED_WITHIN)
        self.notify()

    async def _read_answer(self, entry: Entry) -> None:
        self.ledger.note_answer(entry, await read_answer(entry))

    def _on_navigated(self, event: Json) -> None:
        if event["frame"]["id"] != self.target_id:
            return
        loader = event["frame"]["loaderId"]
        self.source_maps.forget()
        self.console.mark("loaded", event["frame"]["url"])
        self.arrival = next((each for each in reversed(self.network.exchanges) if each.id == loader), None)
        if self.arrival and self.arrival.acts:
            self.acting_urls.append(self.arrival.url)
        self.pointer = None
        for part in (self.waits, self.typing, self.causes):
            part.on_navigated()
        self.dialogs.forget_answer()
        self.network.feeds.open.clear()
        self.network.abandon(
            lambda exchange: exchange.loader not in (loader, "") and exchange.type != "Document", LEFT_BEHIND
        )
        self.refs.clear()

    def _on_crash(self, _: Json) -> None:
        self.crashed = True
        self.channel.fail_pending(_CRASHED)
        self.notify()

    def _on_frame_crash(self, frame: Frame, channel: Channel) -> None:
        frame.document, frame.unreachable = None, True
        channel.fail_pending("The frame crashed.")
        self.notify()
