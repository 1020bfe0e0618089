"""The transport into the person's own browser. To the engine it is one more browser-level CDP endpoint."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, suppress

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from surefoot.bridge import client, status
from surefoot.bridge.liveness import AgentLock
from surefoot.bridge.pairing import Pairing
from surefoot.cdp.connection import Capability, Listener, Transport
from surefoot.cdp.websocket import SocketTransport
from surefoot.errors import BrowserError

log = logging.getLogger(__name__)

WAKE_SECONDS = 35.0
"""A stopped extension is woken by an alarm, and the browser allows one every 30 s."""
_PROGRESS_SECONDS = 2
_LEAVE_SECONDS = 3
_LABEL_LENGTH = 60

_OWN_BROWSER = "Run Surefoot without --extension for that."
_LACKS: Mapping[Capability, str] = {
    "sessions": f"The extension works in the person's one profile, and cannot open separate sessions. {_OWN_BROWSER}",
    "downloads": f"Downloads go where the person's browser puts them, and cannot be redirected. {_OWN_BROWSER}",
    "storage_state": f"The extension does not save or load the person's cookies. {_OWN_BROWSER}",
    "window": f"The extension does not move or resize the person's window. {_OWN_BROWSER}",
    "permissions": "The extension cannot grant a site permissions. Ask the person to allow it in the site's settings.",
}
_LOST = "The link to the browser's extension was lost. The next call connects again; look at the page before going on."

_transports: list["_ExtensionTransport"] = []
"""The newest transport of each agent in this process that has not left."""


class _ExtensionTransport(SocketTransport):
    def __init__(self, socket: ClientConnection, label: str, lock: AgentLock) -> None:
        super().__init__(socket, _LACKS, _LOST)
        self.label = label
        self.lock = lock
        self.is_lost = False

    def start(self, on_message: Listener, on_close: Callable[[str], None]) -> None:
        def on_lost(reason: str) -> None:
            self.is_lost = True
            on_close(reason)

        super().start(on_message, on_lost)

    async def close(self) -> None:
        """Leave for good, unless a newer transport has taken over. The tabs that this agent opened are closed."""
        is_newest = self in _transports
        if is_newest:
            _transports.remove(self)
        await super().close()
        if is_newest:
            await _leave(self.lock)


async def connect(label: str, progress: Callable[[str], None]) -> Transport:
    """Join the browser as an agent, whose tab group is named `label`.

    If this process has a transport with that label whose link was lost, and which was not closed, the new one takes
    over its tabs. So agents that share a process need labels of their own.
    """
    Pairing.load()  # Fail before anything is made.
    lost = next((each for each in _transports if each.is_lost and each.label == label), None)
    lock = lost.lock if lost else AgentLock()
    if lost:
        _transports.remove(lost)
    try:
        socket = await _wait_for_extension(lock, label[:_LABEL_LENGTH], progress)
    except BaseException:
        if lost:
            _transports.append(lost)
        else:
            lock.release()
        raise
    _transports.append(_ExtensionTransport(socket, label, lock))
    return _transports[-1]


async def _wait_for_extension(lock: AgentLock, label: str, progress: Callable[[str], None]) -> ClientConnection:
    reporter = asyncio.create_task(_report_waiting(progress))
    try:
        async with asyncio.timeout(WAKE_SECONDS):
            while True:
                async with AsyncExitStack() as unless_linked:
                    socket = await client.call_or_start("agent", agent=lock.id, label=label)
                    unless_linked.push_async_callback(socket.close)
                    with suppress(ConnectionClosed):  # The broker was killed while we waited, so start another.
                        await socket.recv()
                        unless_linked.pop_all()
                        return socket
    except TimeoutError:
        fix = next((hop.detail for hop in await status.chain() if not hop.holds), "Try again.")
        message = f"The extension did not connect within {WAKE_SECONDS:g} s. {fix}"
        raise BrowserError("extension_absent", message) from None
    finally:
        reporter.cancel()


async def _report_waiting(progress: Callable[[str], None]) -> None:
    waited = 0
    while True:
        progress(f"Waiting for the browser's extension ({waited} of {WAKE_SECONDS:g} s)")
        await asyncio.sleep(_PROGRESS_SECONDS)
        waited += _PROGRESS_SECONDS


async def _leave(lock: AgentLock) -> None:
    """Give up the lock, and wait a little for the tabs to close."""
    try:
        async with asyncio.timeout(_LEAVE_SECONDS), await client.call_or_start("leave", agent=lock.id) as socket:
            await socket.recv()
            lock.release()
            await socket.send("{}")
            await socket.recv()
    except (TimeoutError, ConnectionClosed, BrowserError) as error:
        log.info("The extension will close this agent's tabs when it next connects: %r", error)
    finally:
        lock.release()
