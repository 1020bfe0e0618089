"""JSON messages over a stream, one to a line."""

import asyncio
import json
from contextlib import suppress

from surefoot.server.addresses import Message, encode

LONGEST_LINE = 32 * 2**20


class MessageStream:
    """The other end may leave at any moment. That is no error: `receive` tells of it, and `send` does nothing."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def receive(self) -> Message | None:
        """The next message, or None when the other end has left or sends something else."""
        try:
            message = json.loads(await self._reader.readline())
        except (ConnectionError, ValueError):
            return None
        return message if isinstance(message, dict) else None

    async def send(self, message: Message) -> None:
        if not self._writer.is_closing():
            self._writer.write(encode(message))
            with suppress(ConnectionError):
                await self._writer.drain()

    async def close(self) -> None:
        self._writer.close()
        with suppress(ConnectionError, TimeoutError):
            await asyncio.wait_for(self._writer.wait_closed(), 5)
