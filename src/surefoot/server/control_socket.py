"""A running server's private socket, through which shell commands and `surefoot watch` reach it.

Messages are lines of JSON. The first names its `kind`, and must hold the key from the address file. On a port, the
caller first sends a `challenge`, and tells nothing more until the server has proved that it has the key too.
"""

import asyncio
import hmac
import json
import logging
import os
import secrets
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager

from surefoot.errors import InputError
from surefoot.server import addresses
from surefoot.server.addresses import Message
from surefoot.server.message_stream import LONGEST_LINE, MessageStream
from surefoot.server.served_workspace import ServedWorkspace
from surefoot.storage import private_dir, write_atomic

log = logging.getLogger(__name__)

Handler = Callable[[Message, MessageStream], Awaitable[None]]

_LONGEST_SOCKET_PATH = 100  # Bytes. macOS stops at 104, and Linux at 108.


class ControlSocket:
    def __init__(
        self, name: str, workspaces: Sequence[ServedWorkspace], handlers: Mapping[str, Handler] | None = None
    ) -> None:
        self._name = name
        self._workspaces = workspaces
        self._handlers = {"watch": self._watch, **(handlers or {})}
        self._key = secrets.token_hex(16)
        self._server: asyncio.Server | None = None
        self._connections: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        address = addresses.path_of(self._name)
        path = address.with_suffix(".sock")
        place: str | int
        private_dir(address.parent)
        try:
            if sys.platform != "win32" and len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
                place = str(path)
                self._server = await asyncio.start_unix_server(self._accept, place, limit=LONGEST_LINE)
            else:  # Any local user can connect to a port, so here it is the key that keeps them out.
                self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=LONGEST_LINE)
                place = self._server.sockets[0].getsockname()[1]
        except OSError as error:
            message = f"Cannot open a socket in {address.parent}: {error.strerror}. Set SUREFOOT_HOME to move it."
            raise InputError("file_unwritable", message) from error
        record = {"version": addresses.VERSION, "pid": os.getpid(), "place": place, "key": self._key}
        await asyncio.to_thread(write_atomic, address, json.dumps(record))

    def stop_listening(self) -> None:
        """Accept no new connection. Those that are open may finish."""
        if self._server:
            addresses.forget(self._name)
            self._server.close()
            self._server = None

    async def close(self) -> None:
        self.stop_listening()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = asyncio.create_task(self._serve(MessageStream(reader, writer)))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)

    async def _serve(self, stream: MessageStream) -> None:
        try:
            request = await stream.receive()
            if request and "challenge" in request:
                await stream.send(addresses.proof(self._key, request["challenge"]))
                request = await stream.receive()
            if request and hmac.compare_digest(ascii(request.get("key")), ascii(self._key)):
                if request["version"] != addresses.VERSION:
                    await stream.send({"code": 1, "err": f"Process {os.getpid()} is of another version. End it."})
                elif handler := self._handlers.get(request["kind"]):
                    await handler(request, stream)
        except Exception:  # One client's trouble must not end the server.
            log.exception("A request on the control socket failed")
        finally:
            await stream.close()

    async def _watch(self, _: Message, stream: MessageStream) -> None:
        from surefoot.server.watch.feed import Feed

        await Feed(self._workspaces, stream).run()


def _forget_killed_servers() -> None:
    for name in addresses.names():
        if name.startswith("mcp-") and not addresses.is_running(name):
            addresses.forget(name)


@asynccontextmanager
async def watchable(workspaces: Sequence[ServedWorkspace]) -> AsyncIterator[None]:
    """Let `surefoot watch` find an MCP server. It serves its clients all the same if that cannot be done."""
    control = ControlSocket(f"mcp-{os.getpid()}-{secrets.token_hex(2)}", workspaces)

    async def open_socket() -> None:
        try:
            await control.open()
            await asyncio.to_thread(_forget_killed_servers)
        except (InputError, OSError) as error:
            log.warning("This server cannot be watched. %s", error)

    opening = asyncio.create_task(open_socket())  # In the background: the first reply does not wait for the disk.
    try:
        yield
    finally:
        await opening
        await control.close()
