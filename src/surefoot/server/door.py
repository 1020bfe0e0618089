"""A running server's private socket, through which shell commands and `surefoot watch` reach it.

Messages are lines of JSON. The first names its `kind`, and must hold the key from the address file.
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
from surefoot.server.desk import Desk
from surefoot.server.lines import LONGEST_LINE, Line
from surefoot.storage import private_dir, write_atomic

log = logging.getLogger(__name__)

Handler = Callable[[Message, Line], Awaitable[None]]

_LONGEST_SOCKET_PATH = 100  # Bytes. macOS stops at 104, and Linux at 108.


class Door:
    def __init__(self, name: str, desks: Sequence[Desk], handlers: Mapping[str, Handler] | None = None) -> None:
        self._name = name
        self._desks = desks
        self._handlers = {"watch": self._watch, **(handlers or {})}
        self._key = secrets.token_hex(16)
        self._server: asyncio.Server | None = None
        self._visits: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        address = addresses.path_of(self._name)
        path = address.with_suffix(".sock")
        place: str | int
        try:
            private_dir(address.parent)
            if sys.platform != "win32" and len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
                place = str(path)
                self._server = await asyncio.start_unix_server(self._admit, place, limit=LONGEST_LINE)
            else:  # Any local user can connect to a port, so here it is the key that keeps them out.
                self._server = await asyncio.start_server(self._admit, "127.0.0.1", 0, limit=LONGEST_LINE)
                place = self._server.sockets[0].getsockname()[1]
        except OSError as error:
            message = f"Cannot open a socket in {address.parent}: {error.strerror}. Set SUREFOOT_HOME to move it."
            raise InputError("file_unwritable", message) from error
        record = {"version": addresses.VERSION, "pid": os.getpid(), "place": place, "key": self._key}
        await asyncio.to_thread(write_atomic, address, json.dumps(record))

    def shut(self) -> None:
        """Let nobody else in. Those who are inside may finish."""
        if self._server:
            addresses.forget(self._name)
            self._server.close()
            self._server = None

    async def close(self) -> None:
        self.shut()
        for visit in self._visits:
            visit.cancel()
        await asyncio.gather(*self._visits, return_exceptions=True)

    def _admit(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        visit = asyncio.create_task(self._serve(Line(reader, writer)))
        self._visits.add(visit)
        visit.add_done_callback(self._visits.discard)

    async def _serve(self, line: Line) -> None:
        try:
            request = await line.receive()
            if request and hmac.compare_digest(ascii(request.get("key")), ascii(self._key)):
                if request["version"] != addresses.VERSION:
                    await line.send({"code": 1, "err": f"Process {os.getpid()} is of another version. End it."})
                elif handler := self._handlers.get(request["kind"]):
                    await handler(request, line)
        except Exception:  # One visitor's trouble must not end the server.
            log.exception("A request through the door failed")
        finally:
            await line.close()

    async def _watch(self, _: Message, line: Line) -> None:
        from surefoot.server.watch.feed import Feed

        await Feed(self._desks, line).run()


def _forget_killed_servers() -> None:
    for name in addresses.names():
        if name.startswith("mcp-") and not addresses.is_running(name):
            addresses.forget(name)


@asynccontextmanager
async def watchable(desks: Sequence[Desk]) -> AsyncIterator[None]:
    """Let `surefoot watch` find an MCP server. It serves its clients all the same if that cannot be done."""
    door = Door(f"mcp-{os.getpid()}-{secrets.token_hex(2)}", desks)

    async def open_door() -> None:
        try:
            await door.open()
            await asyncio.to_thread(_forget_killed_servers)
        except (InputError, OSError) as error:
            log.warning("This server cannot be watched. %s", error)

    opening = asyncio.create_task(open_door())  # In the background: the first reply does not wait for the disk.
    try:
        yield
    finally:
        await opening
        await door.close()
