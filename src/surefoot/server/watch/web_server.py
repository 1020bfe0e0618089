"""The watch page's server, on loopback. It shows one workspace, or every Surefoot that this user is running."""

import asyncio
import hmac
import json
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import partial
from importlib.resources import files
from urllib.parse import urlsplit

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from surefoot.cdp.websockets_quirks import with_headers
from surefoot.policy.watch_ports import reserved
from surefoot.server import addresses
from surefoot.server.addresses import Message
from surefoot.server.message_stream import LONGEST_LINE, MessageStream
from surefoot.server.ports import listen
from surefoot.server.watch.desk import Desk
from surefoot.server.watch.feed import Feed

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
_SEARCH_SECONDS = 0.5


def serve_watch(port: int = 0) -> AbstractAsyncContextManager[str]:
    """Serve a page that shows every running server, and give its address."""
    return _serve_page(_relay, port)


def serve_desk(desk: Desk) -> AbstractAsyncContextManager[str]:
    """Serve a page that has no way to any workspace but this one, and give its address."""
    return _serve_page(partial(_feed, desk), 0)


@asynccontextmanager
async def _serve_page(on_page: Callable[[ServerConnection], Awaitable[None]], port: int) -> AsyncIterator[str]:
    """The address has the token in its fragment, which no Referer carries."""
    token = secrets.token_urlsafe(24)
    page = {f"/{file.name}": file for file in files("surefoot.server.watch").joinpath("page").iterdir()}

    def admit(connection: ServerConnection, request: Request) -> Response | None:
        host, url = ", ".join(request.headers.get_all("Host")), urlsplit(request.path)
        if host.partition(":")[0] not in ("127.0.0.1", "localhost"):  # Any port, so that a tunnel works.
            return _bare(connection, 421, "Use the address that Surefoot gave.")
        if url.path == "/feed":
            ours = request.headers.get_all("Origin") == [f"http://{host}"]
            return None if ours and hmac.compare_digest(ascii(url.query), ascii(token)) else _bare(connection, 403, "")
        file = page.get("/index.html" if url.path == "/" else url.path)
        kind = _TYPES.get(file.name.rpartition(".")[2]) if file else None
        if file is None or kind is None:
            return _bare(connection, 404, "Not found.")
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Content-Security-Policy": _POLICY}
        return with_headers(connection.respond(200, file.read_text(encoding="utf-8")), headers)

    with listen("127.0.0.1", port) as listener, reserved(port := listener.getsockname()[1]):
        async with serve(on_page, sock=listener, process_request=admit, compression=None, close_timeout=1):
            yield f"http://127.0.0.1:{port}/#{token}"


def _bare(connection: ServerConnection, status: int, text: str) -> Response:
    """An answer that has no origin of its own, so that nothing run in it could pass for our page."""
    headers = {"Content-Type": "text/plain; charset=utf-8", "Content-Security-Policy": f"sandbox; {_POLICY}"}
    return with_headers(connection.respond(status, text), headers)


class _PageWatcher:
    """A page that is joined straight to a feed. As with a `MessageStream`, it is no error that it has left."""

    def __init__(self, page: ServerConnection) -> None:
        self._page = page

    async def receive(self) -> Message | None:
        try:
            message: Message = json.loads(await self._page.recv())
        except ConnectionClosed:
            return None
        return message

    async def send(self, message: Message) -> None:
        with suppress(ConnectionClosed):
            await self._page.send(json.dumps(message | {"server": "own"}))


async def _feed(desk: Desk, page: ServerConnection) -> None:
    await Feed([desk], _PageWatcher(page)).run()


async def _relay(page: ServerConnection) -> None:
    """Every message names its `server`. Each page has its own streams, so closing it hands its browser back."""
    streams: dict[str, MessageStream] = {}

    async def pass_on(name: str) -> None:
        try:
            with suppress(ConnectionClosed):
                while message := await streams[name].receive():
                    await page.send(json.dumps(message | {"server": name}))
                await page.send(json.dumps({"type": "desks", "desks": [], "server": name}))
        finally:
            await streams.pop(name).close()

    async def search() -> None:
        async with asyncio.TaskGroup() as passing:
            while True:
                for name in addresses.names():
                    request = partial(addresses.send_request, name, {"kind": "watch"})
                    if name not in streams and (connection := await asyncio.to_thread(request)):
                        ends = await asyncio.open_connection(sock=connection, limit=LONGEST_LINE)
                        streams[name] = MessageStream(*ends)
                        passing.create_task(pass_on(name))
                await asyncio.sleep(_SEARCH_SECONDS)

    async with asyncio.TaskGroup() as tasks:
        searching = tasks.create_task(search())
        with suppress(ConnectionClosed):
            async for text in page:
                message = json.loads(text)
                if stream := streams.get(message["server"]):
                    await stream.send(message)
        searching.cancel()
