"""What the browser hands over in pieces."""

import base64

from surefoot.cdp.connection import Channel
from surefoot.errors import BrowserError


async def read_stream(channel: Channel, stream: str, what: str, most: int) -> bytes:
    data = bytearray()
    try:
        while True:
            part = await channel.send("IO.read", handle=stream, size=2**20)
            data += base64.b64decode(part["data"]) if part.get("base64Encoded") else part["data"].encode()
            if len(data) > most:
                raise BrowserError("too_large", f"The {what} is over {most >> 20} MB, so it was not saved.")
            if part["eof"]:
                return bytes(data)
    finally:
        channel.send("IO.close", handle=stream)
