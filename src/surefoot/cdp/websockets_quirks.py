"""Workarounds for websockets."""

from functools import partial

from websockets.asyncio.client import connect
from websockets.asyncio.server import ServerConnection, broadcast
from websockets.http11 import Response

connect_for_cdp = partial(connect, max_size=None, ping_interval=None, close_timeout=2)
"""By default a message over 1 MiB ends the connection, and so does a ping, which some endpoints never answer."""


def send_nowait(socket: ServerConnection, message: str) -> None:
    """`send` waits for room, so one end that has stopped reading would hold up the rest. Only `broadcast` does not."""
    broadcast([socket], message)


def with_headers(response: Response, headers: dict[str, str]) -> Response:
    """`respond` sets a Content-Type, and assigning a header adds a second one in place of replacing it."""
    del response.headers["Content-Type"]
    response.headers.update(headers)
    return response
