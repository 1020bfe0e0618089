"""A tab's frames, across processes, and the documents in them."""

import asyncio
import itertools
import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from surefoot.cdp.connection import CLOSED, Channel, Disconnected, Json, ProtocolError
from surefoot.engine.driver.injected import WORLD
from surefoot.engine.driver.page_api import Notice
from surefoot.errors import BrowserError

_CALL = f"async (name, args) => JSON.stringify(await {WORLD}[name](...JSON.parse(args)) ?? null)"
_HANDLE = f"(name, args) => {WORLD}[name](...JSON.parse(args))"
_REQUEST_PATIENCE = 0.5
"""A navigation that was asked for but has not started by then never will: a mailto: link, or one that was blocked."""

_document_numbers = itertools.count(1)


class DocumentGone(BrowserError):
    def __init__(self) -> None:
        super().__init__("navigated", "The page navigated during the call. Look at it again.")


class Document:
    """Our isolated world in one document. It ends with the document, and so does every ref into it."""

    def __init__(self, frame: "Frame", channel: Channel, context: Json) -> None:
        self.frame = frame
        self.channel = channel
        self.context_id: int = context["id"]
        self.number = next(_document_numbers)
        self.children: dict[int, str] = {}
        """The frame id behind each frame element that the page script has numbered."""
        self.overdue: asyncio.Future[Any] | None = None
        """A call that we stopped waiting for. Until it returns, the document is not asked again."""
        self._unique_id: str = context["uniqueId"]

    @property
    def alive(self) -> bool:
        return self.frame.document is self

    @property
    def responsive(self) -> bool:
        return self.alive and not self.frame.navigating and (self.overdue is None or self.overdue.done())

    def send(self, function: Notice) -> asyncio.Future[Json]:
        return self.start(function)

    def start(self, function: str, *args: Any) -> asyncio.Future[Json]:
        """Start a call to the page script. Calls run in the order sent."""
        return self._send(_CALL, function, args, returnByValue=True, awaitPromise=True)

    def run(self, source: str) -> asyncio.Future[Json]:
        """Run a library's script in our world."""
        return self.channel.send("Runtime.evaluate", expression=f"{source};0", uniqueContextId=self._unique_id)

    def send_for_handle(self, function: str, *args: Any) -> asyncio.Future[Json]:
        return self._send(_HANDLE, function, args)

    async def result(self, reply: asyncio.Future[Json]) -> Json:
        """The remote object that a call returned."""
        try:
            answer = await reply
        except ProtocolError as error:
            raise DocumentGone from error  # Its ways of saying so are many, and there is no other cause.
        except Disconnected as error:
            if self.frame.parent and self.frame.tree.channel.closed is None and self.channel.closed:
                raise DocumentGone from error
            raise
        if failure := answer.get("exceptionDetails"):
            reason = failure.get("exception", {}).get("description", failure["text"])
            raise BrowserError("page_script", f"The page could not be examined: {reason[:300]}")
        result: Json = answer["result"]
        return result

    def _send(self, declaration: str, function: str, args: tuple[Any, ...], **options: bool) -> asyncio.Future[Json]:
        return self.channel.send(
            "Runtime.callFunctionOn",
            functionDeclaration=declaration,
            arguments=[{"value": function}, {"value": json.dumps(args)}],
            uniqueContextId=self._unique_id,
            **options,
        )


class Frame:
    def __init__(self, tree: "FrameTree", frame_id: str, parent: "Frame | None", channel: Channel) -> None:
        self.tree = tree
        self.id = frame_id
        self.parent = parent
        self.channel = channel
        """The channel of the process that holds the frame now."""
        self.url = "about:blank"
        self.loader = ""
        self.unreachable = False
        """Whether it shows the browser's error page in place of `url`."""
        self.document: Document | None = None
        self.navigation_began = 0.0
        self._navigating_until = 0.0

    @property
    def navigating(self) -> bool:
        """Whether another document is on its way."""
        return time.monotonic() < self._navigating_until

    def expect_document(self, patience: float) -> None:
        self.navigation_began = time.monotonic()
        self._navigating_until = self.navigation_began + patience

    def restart_clock(self) -> None:
        """The time that its navigation has taken so far was not the server's."""
        self.navigation_began = time.monotonic()

    def blank_out(self) -> None:
        """Leave the document at once, and show nothing more of it."""
        self.url = "about:blank"
        self.expect_document(float("inf"))
        self.channel.send("Page.navigate", url=self.url)

    def stop_expecting(self) -> None:
        self._navigating_until = 0

    def ancestry(self) -> Iterator["Frame"]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.parent

    def path(self) -> list["Frame"]:
        """The frames that lead down to this one, outermost first, and without the top one."""
        return [*self.parent.path(), self] if self.parent else []


class FrameTree:
    """Follows the frame events of a tab's channels. A frame that moves between processes keeps its `Frame`."""

    def __init__(self, channel: Channel, main_id: str, on_change: Callable[[], None]) -> None:
        self.channel = channel
        self.main = Frame(self, main_id, None, channel)
        self.by_id = {main_id: self.main}
        self._on_change = on_change

    def documents(self) -> list[Document]:
        return [frame.document for frame in self.by_id.values() if frame.document]

    def follow(self, channel: Channel) -> None:
        handlers: dict[str, Callable[[Channel, Json], None]] = {
            "Page.frameAttached": self._on_attached,
            "Page.frameDetached": self._on_detached,
            "Page.frameRequestedNavigation": self._on_requested,
            "Page.frameStartedNavigating": self._on_started,
            "Page.frameNavigated": self._on_navigated,
            "Page.navigatedWithinDocument": self._on_moved,
            "Page.frameStoppedLoading": self._on_stopped,
            "Runtime.executionContextCreated": self._on_context,
            "Runtime.executionContextDestroyed": self._on_contexts_gone,
            "Runtime.executionContextsCleared": self._on_contexts_gone,
            CLOSED: self._on_contexts_gone,
        }
        for event, handler in handlers.items():
            channel.on(event, partial(self._handle, handler, channel))

    def adopt(self, channel: Channel, tree: Json) -> None:
        """Take in the frames that a process already had when we attached to it."""
        described = tree["frame"]
        frame = self.frame(channel, described["id"], described.get("parentId"))
        if not frame.loader and described["url"] not in ("", ":"):
            self._describe(frame, described)
        for child in tree.get("childFrames", ()):
            self.adopt(channel, child)

    def frame(self, channel: Channel, frame_id: str, parent_id: str | None) -> Frame:
        """The frame with this id, which is added if it is new."""
        if frame_id not in self.by_id:
            self.by_id[frame_id] = Frame(self, frame_id, self.main, channel)
        frame = self.by_id[frame_id]
        if parent_id in self.by_id and frame is not self.main:
            frame.parent = self.by_id[parent_id]
        return frame

    def _handle(self, handler: Callable[[Channel, Json], None], channel: Channel, event: Json) -> None:
        handler(channel, event)
        self._on_change()

    def _on_attached(self, channel: Channel, event: Json) -> None:
        self.frame(channel, event["frameId"], event["parentFrameId"]).channel = channel

    def _on_detached(self, _: Channel, event: Json) -> None:
        if event.get("reason") != "swap" and (frame := self.by_id.get(event["frameId"])):
            self._remove(lambda other: frame in other.ancestry())

    def _remove(self, doomed: Callable[[Frame], bool]) -> None:
        for frame in [frame for frame in self.by_id.values() if frame is not self.main and doomed(frame)]:
            frame.document = None
            del self.by_id[frame.id]

    def _on_requested(self, _: Channel, event: Json) -> None:
        frame = self.by_id.get(event["frameId"])
        if frame and event["disposition"] == "currentTab" and not frame.navigating:
            frame.expect_document(_REQUEST_PATIENCE)

    def _on_started(self, _: Channel, event: Json) -> None:
        if frame := self.by_id.get(event["frameId"]):
            frame.expect_document(float("inf"))

    def _on_navigated(self, channel: Channel, event: Json) -> None:
        frame = self.frame(channel, event["frame"]["id"], event["frame"].get("parentId"))
        self._remove(lambda other: other is not frame and frame in other.ancestry())
        frame.channel = channel
        frame.stop_expecting()
        self._describe(frame, event["frame"])

    def _describe(self, frame: Frame, described: Json) -> None:
        frame.url = described.get("unreachableUrl") or described["url"] + described.get("urlFragment", "")
        frame.unreachable = "unreachableUrl" in described
        frame.loader = described["loaderId"]

    def _on_moved(self, _: Channel, event: Json) -> None:
        if frame := self.by_id.get(event["frameId"]):
            frame.url = event["url"]
            if event.get("navigationType") != "historyApi":
                frame.stop_expecting()

    def _on_stopped(self, _: Channel, event: Json) -> None:
        if frame := self.by_id.get(event["frameId"]):
            frame.stop_expecting()

    def _on_context(self, channel: Channel, event: Json) -> None:
        context = event["context"]
        if context["name"] == WORLD:
            frame = self.frame(channel, context["auxData"]["frameId"], None)
            frame.channel = channel
            frame.document = Document(frame, channel, context)

    def _on_contexts_gone(self, channel: Channel, event: Json) -> None:
        # Ids are unique only within a process, and a frame's former process may report late.
        for document in self.documents():
            if document.channel is channel and event.get("executionContextId") in (None, document.context_id):
                document.frame.document = None
