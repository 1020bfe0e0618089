"""CDP over a pair of pipes: JSON messages, each ended by a NUL byte.

A pipe needs no port, and no other user can connect to it. When either of our ends closes, the browser sends every
request that we were holding, and only then exits. So they stay open for as long as it lives.
"""

import asyncio
import os
import sys
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from surefoot.cdp.connection import Capability, Json, Listener
from surefoot.cdp.encoding import decode, encode


class Pipes(NamedTuple):
    """Our two ends as file objects, and the browser's two as descriptors (handles on Windows)."""

    incoming: Any
    outgoing: Any
    browser_reads: int
    browser_writes: int


if sys.platform == "win32":
    import _winapi
    from asyncio import windows_utils

    _close = _winapi.CloseHandle

    def open_pipes() -> Pipes:
        # The event loop needs overlapped handles and the browser plain ones, as for any asyncio subprocess.
        browser_reads, outgoing = windows_utils.pipe(overlapped=(False, True), duplex=True)
        incoming, browser_writes = windows_utils.pipe(overlapped=(True, False))
        for handle in (browser_reads, browser_writes):
            os.set_handle_inheritable(handle, True)
        ours = windows_utils.PipeHandle(incoming), windows_utils.PipeHandle(outgoing)
        return Pipes(*ours, browser_reads, browser_writes)

else:
    _close = os.close

    def open_pipes() -> Pipes:
        browser_reads, outgoing = os.pipe()
        incoming, browser_writes = os.pipe()
        return Pipes(os.fdopen(incoming, "rb", 0), os.fdopen(outgoing, "wb", 0), browser_reads, browser_writes)


def close_browser_ends(pipes: Pipes) -> None:
    """Once the browser has its copies, ours would keep us from seeing it exit."""
    _close(pipes.browser_reads)
    _close(pipes.browser_writes)


class PipeTransport(asyncio.Protocol):
    """The transport to a browser that we started. It lacks nothing."""

    lacks: Mapping[Capability, str] = MappingProxyType({})
    _reader: asyncio.ReadTransport
    _writer: asyncio.WriteTransport

    def __init__(self) -> None:
        self._unfinished: list[bytes] = []
        self._on_message: Listener | None = None
        self._on_close: Callable[[str], None] | None = None
        self._lost = False
        self._closed = False

    @classmethod
    async def over(cls, pipes: Pipes) -> Self:
        loop, self = asyncio.get_running_loop(), cls()
        # A failed write needs no report of its own: the reading side sees the same exit.
        self._writer, _ = await loop.connect_write_pipe(asyncio.Protocol, pipes.outgoing)
        self._reader, _ = await loop.connect_read_pipe(lambda: self, pipes.incoming)
        return self

    def start(self, on_message: Listener, on_close: Callable[[str], None]) -> None:
        self._on_message, self._on_close = on_message, on_close
        if self._lost:
            asyncio.get_running_loop().call_soon(self.connection_lost, None)

    def send(self, message: Json) -> None:
        if not self._closed:
            self._write(message)

    async def close(self) -> None:
        """Fall silent. What the browser holds for us stays held."""
        self._closed, self._on_message = True, None

    def ask_to_quit(self) -> None:
        self._write({"id": 0, "method": "Browser.close"})

    def _write(self, message: Json) -> None:
        if not self._writer.is_closing():
            self._writer.write(encode(message) + b"\0")

    def close_ends(self) -> None:
        """For when the browser has gone."""
        if not self._writer.is_closing():
            self._writer.abort()
        self._reader.close()

    def data_received(self, data: bytes) -> None:
        # Only new bytes are searched and pieces are joined once, so a screenshot costs time in line with its size.
        *ended, rest = data.split(b"\0")
        for piece in ended:
            whole = b"".join([*self._unfinished, piece])
            self._unfinished.clear()
            if self._on_message:
                self._on_message(decode(whole))
        if rest:
            self._unfinished.append(rest)

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost = True
        on_close, self._on_close = self._on_close, None
        if on_close:
            on_close("The browser exited.")
