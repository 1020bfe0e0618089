"""The process that lets many agents share one extension. The first agent starts it, and it ends after the last.

It is only a switchboard. Tabs and their owners are the extension's business, so killing it loses nothing.
An agent's frames are plain CDP. On the extension's socket each is prefixed with the id of that agent's link.
"""

import asyncio
import json
import logging
import secrets
import sys
import time
from contextlib import suppress
from http import HTTPStatus

from filelock import Timeout
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from surefoot.bridge import liveness
from surefoot.bridge.pairing import HOST, Pairing
from surefoot.cdp.connection import Json
from surefoot.cdp.websockets_quirks import send_nowait
from surefoot.errors import SurefootError

PORT_TAKEN = 3
"""The exit status when another program has the port."""

_PROTOCOL = 1
_BROKER = "-"
_OUTDATED, _IN_USE = 4002, 4003
_LARGEST_MESSAGE = 256 * 2**20
_HANDSHAKE_SECONDS = 10
_ROSTER_SECONDS = 0.5
_LINGER_SECONDS = 3
"""Long enough for the extension to call in, and learn whose tabs to close."""


class Broker:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._extension: ServerConnection | None = None
        self._hello: Json = {}
        self._turned_away: str | None = None
        self._extension_connected = asyncio.Event()
        self._links: dict[str, ServerConnection] = {}
        self._labels: dict[str, str] = {}
        self._roster: set[str] = set()
        self._tabs_closed: dict[str, asyncio.Event] = {}

    async def run(self) -> None:
        async with serve(
            self._on_connection,
            HOST,
            self._pairing.port,
            process_request=self._check_origin,
            server_header=None,
            compression=None,
            ping_interval=None,
            close_timeout=1,
            max_size=_LARGEST_MESSAGE,
        ):
            needed = time.monotonic()
            while self._is_current():
                self._update_roster()
                if self._roster:
                    needed = time.monotonic()
                elif time.monotonic() - needed > _LINGER_SECONDS:
                    # Straight after finding the roster empty, so that no agent that has just come is cut off.
                    self._extension_connected.clear()
                    self._extension = None
                    return
                await asyncio.sleep(_ROSTER_SECONDS)  # A freed lock sends no signal.

    def _is_current(self) -> bool:
        """False once the pairing has been changed or removed, to make way for a broker with the new one."""
        try:
            return Pairing.load() == self._pairing
        except SurefootError:
            return False

    def _update_roster(self, *, always: bool = False) -> None:
        roster = liveness.living_agents()
        if always or roster != self._roster:
            self._roster = roster
            self._notify(type="roster", agents=sorted(roster))

    def _check_origin(self, socket: ServerConnection, request: Request) -> Response | None:
        """Turn web pages away before the handshake. A browser always sends the true Origin, and our agents none."""
        origins = request.headers.get_all("Origin")
        if request.path == "/":
            return socket.respond(HTTPStatus.OK, "")  # The extension, looking for us.
        if request.path == "/extension" and origins and origins[0].startswith("chrome-extension://"):
            return None
        if request.path in ("/agent", "/status", "/leave") and not origins:
            return None
        return socket.respond(HTTPStatus.FORBIDDEN, "")

    async def _on_connection(self, socket: ServerConnection) -> None:
        assert socket.request
        role = socket.request.path.removeprefix("/")
        with suppress(ConnectionClosed, TimeoutError):  # Callers may go at any moment.
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                if not await self._pairing.challenge(socket, role):
                    if role == "extension":
                        self._turned_away = "secret"
                    return
                hello = json.loads(await socket.recv())
            handlers = {
                "extension": self._serve_extension,
                "agent": self._serve_agent,
                "status": self._serve_status,
                "leave": self._serve_leave,
            }
            await handlers[role](socket, hello)

    async def _serve_extension(self, socket: ServerConnection, hello: Json) -> None:
        if hello.get("protocol") != _PROTOCOL:
            self._turned_away = "version"
            return await socket.close(_OUTDATED)
        if self._extension:
            return await socket.close(_IN_USE)  # Were the newest to win, two browsers would take turns for ever.
        self._extension, self._hello, self._turned_away = socket, hello, None
        try:
            self._update_roster(always=True)
            self._extension_connected.set()
            while True:
                link, _, message = (await socket.recv(decode=True)).partition(" ")
                if link == _BROKER:
                    for agent in self._tabs_closed.keys() & json.loads(message)["agents"]:
                        self._tabs_closed[agent].set()
                elif link in self._links:
                    send_nowait(self._links[link], message)
        finally:
            self._extension = None
            self._extension_connected.clear()
            # Their sessions are gone, and only they can say what became of the commands under way.
            links, self._links = self._links, {}
            await asyncio.gather(*(agent.close() for agent in links.values()))

    async def _serve_agent(self, socket: ServerConnection, hello: Json) -> None:
        while self._extension is None:
            if not await _unless_closed(socket, self._extension_connected):
                return
        # New for each connection, so that a late reply cannot answer a command of the next one.
        link, extension = secrets.token_hex(4), self._extension
        self._links[link], self._labels[link] = socket, hello["label"]
        try:
            self._update_roster()
            self._notify(type="linked", link=link, agent=hello["agent"], label=hello["label"])
            send_nowait(socket, "{}")
            while True:
                send_nowait(extension, f"{link} {await socket.recv(decode=True)}")
        finally:
            self._links.pop(link, None)
            del self._labels[link]
            self._notify(type="unlinked", link=link)

    async def _serve_status(self, socket: ServerConnection, _hello: Json) -> None:
        extension = self._hello if self._extension else None
        report = {"extension": extension, "turnedAway": self._turned_away, "agents": list(self._labels.values())}
        await socket.send(json.dumps(report))

    async def _serve_leave(self, socket: ServerConnection, hello: Json) -> None:
        """Answer an agent that is leaving, once its tabs are closed."""
        tabs_closed = self._tabs_closed[hello["agent"]] = asyncio.Event()
        try:
            await socket.send("{}")  # Now it may give up its lock: we will not miss the extension's word.
            await socket.recv()
            self._update_roster()
            if await _unless_closed(socket, tabs_closed):
                await socket.send("{}")
        finally:
            del self._tabs_closed[hello["agent"]]

    def _notify(self, **notice: object) -> None:
        if self._extension:
            send_nowait(self._extension, f"{_BROKER} {json.dumps(notice)}")


async def _unless_closed(socket: ServerConnection, event: asyncio.Event) -> bool:
    """Wait for the event. False if the caller hung up first."""
    happened, closed = asyncio.create_task(event.wait()), asyncio.create_task(socket.wait_closed())
    done, pending = await asyncio.wait((happened, closed), return_when=asyncio.FIRST_COMPLETED)
    for task in pending:
        task.cancel()
    return closed not in done


def main() -> int:
    logging.basicConfig(format="%(asctime)s %(message)s")
    pairing = Pairing.load()
    try:
        # A short wait, because looking for a broker takes this lock for a moment.
        with liveness.broker_lock().acquire(timeout=0.2):
            if not liveness.port_is_free(pairing.port):
                return PORT_TAKEN
            asyncio.run(Broker(pairing).run())
    except Timeout:
        logging.info("Another broker was quicker.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
