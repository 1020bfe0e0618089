"""Commands, replies and events over any transport."""

import asyncio
import itertools
import logging
from collections.abc import Callable, Mapping
from typing import Any, Literal, Protocol

from surefoot.errors import BrowserError

log = logging.getLogger(__name__)

Json = dict[str, Any]
Listener = Callable[[Json], object]
Capability = Literal["sessions", "downloads", "storage_state", "window", "permissions"]


class Transport(Protocol):
    """Carries flattened CDP messages to and from one browser."""

    @property
    def lacks(self) -> Mapping[Capability, str]:
        """What this transport cannot do, each with a sentence that gives the way out."""

    def start(self, on_message: Listener, on_close: Callable[[str], None]) -> None:
        """Begin delivering messages, in order, on the running loop. `on_close` gets the reason, once."""

    def send(self, message: Json) -> None:
        """Queue a message. Messages leave in the order given, and a failure surfaces through `on_close`."""

    async def close(self) -> None: ...


class ProtocolError(BrowserError):
    """The browser answered a command with an error."""

    def __init__(self, method: str, reason: str) -> None:
        super().__init__("protocol", f"The browser refused {method}: {reason}", method=method, reason=reason)
        self.reason = reason


class Disconnected(BrowserError):
    """The target or the whole browser went away. A command that was under way may have run."""

    def __init__(self, reason: str) -> None:
        super().__init__("disconnected", reason)


class Channel:
    """One CDP session: the browser itself, a tab, or a frame in a process of its own."""

    def __init__(self, connection: "Connection", session_id: str | None) -> None:
        self.connection = connection
        self.id = session_id
        self.closed: str | None = None
        """Why the channel ended, once it has."""
        self._listeners: dict[str, list[Listener]] = {}
        self._pending: dict[int, tuple[str, asyncio.Future[Json]]] = {}

    def send(self, method: str, /, **params: Any) -> asyncio.Future[Json]:
        """Send a command now, and return its reply to come. Several sends without an await are pipelined.

        Parameters that are None are left out.
        """
        reply: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        # When one of several pipelined commands fails, nobody is left to await the others.
        reply.add_done_callback(_log_failure)
        if self.closed is not None:
            reply.set_exception(Disconnected(self.closed))
            return reply
        number = next(self.connection.numbers)
        message: Json = {"id": number, "method": method, "params": {k: v for k, v in params.items() if v is not None}}
        if self.id:
            message["sessionId"] = self.id
        self._pending[number] = (method, reply)
        log.debug("-> %s %s", number, method)  # Never the parameters: they may hold a secret.
        self.connection.transport.send(message)
        return reply

    def on(self, event: str, listener: Listener) -> Callable[[], None]:
        """Call `listener` with each such event's parameters. Returns the function that unsubscribes."""
        listeners = self._listeners.setdefault(event, [])
        listeners.append(listener)
        return lambda: listeners.remove(listener)

    def fail_pending(self, reason: str) -> None:
        """Give up on every command under way, as when the renderer that held them has crashed."""
        pending, self._pending = self._pending, {}
        for _, reply in pending.values():
            if not reply.done():
                reply.set_exception(Disconnected(reason))

    def end(self, reason: str) -> None:
        if self.closed is None:
            self.closed = reason
            self.fail_pending(reason)
            self.receive({"method": CLOSED, "params": {"reason": reason}})

    def receive(self, message: Json) -> None:
        if "id" not in message:
            for listener in tuple(self._listeners.get(message["method"], ())):
                try:
                    listener(message.get("params", {}))
                except Exception:  # One listener's bug must not cut off every tab.
                    log.exception("A listener for %s failed", message["method"])
            return
        method, reply = self._pending.pop(message["id"], ("", None))
        if reply is None or reply.done():
            return
        if "error" in message:
            reply.set_exception(ProtocolError(method, message["error"].get("message", "no reason given")))
        else:
            reply.set_result(message.get("result", {}))


CLOSED = "Surefoot.closed"
"""The last event on every channel, with the `reason`."""


class Connection:
    """Routes one transport's messages to its channels."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self.numbers = itertools.count(1)
        self.root = Channel(self, None)
        self._channels: dict[str, Channel] = {}
        self._parents: dict[str, Channel] = {}
        transport.start(self._on_message, self._on_close)

    def channel(self, session_id: str) -> Channel:
        """The channel that `Target.attachedToTarget` announced. One that has ended since comes back closed."""
        if session_id in self._channels:
            return self._channels[session_id]
        channel = Channel(self, session_id)
        channel.end(_DETACHED)
        return channel

    def require(self, capability: Capability) -> None:
        if way_out := self.transport.lacks.get(capability):
            raise BrowserError("unsupported", way_out, capability=capability)

    async def close(self) -> None:
        self._on_close("Surefoot closed the browser.")
        await self.transport.close()

    def _on_message(self, message: Json) -> None:
        session_id = message.get("sessionId")
        channel = self._channels.get(session_id) if session_id else self.root
        if channel is None:
            return
        method = message.get("method")
        if method == "Target.attachedToTarget":
            child = message["params"]["sessionId"]
            self._channels[child] = Channel(self, child)
            self._parents[child] = channel
        elif method == "Target.detachedFromTarget":
            # Chromium gives no reason. The extension's relay does, as when the person has pressed Stop.
            self._drop(message["params"]["sessionId"], message["params"].get("reason", _DETACHED))
        channel.receive(message)

    def _drop(self, session_id: str, reason: str) -> None:
        channel = self._channels.pop(session_id, None)
        if channel is not None:
            del self._parents[session_id]
            channel.end(reason)
            for child in [child for child, parent in self._parents.items() if parent is channel]:
                self._drop(child, reason)

    def _on_close(self, reason: str) -> None:
        self.root.end(reason)
        for session_id in list(self._channels):
            self._drop(session_id, reason)


_DETACHED = "The tab or frame was closed."


def _log_failure(reply: asyncio.Future[Json]) -> None:
    if not reply.cancelled() and (error := reply.exception()):
        log.debug("%s", error)
