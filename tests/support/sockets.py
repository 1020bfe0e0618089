"""Handlers for a site's sockets and streams, which take their time."""

import asyncio

from aiohttp import web


def answering(*words, gap=0.0, after=None):
    """A socket that answers each message with these words, `gap` seconds before each.

    With `after`, an event, it is silent until then.
    """

    async def handle(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for _ in socket:
            if after:
                await after.wait()
            for word in words:
                await asyncio.sleep(gap)
                await socket.send_str(word)
        return socket

    return handle


def streaming(*words, gap, until=None):
    """An event stream of these words. With `until`, an event, it then stays open."""

    async def handle(request):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for word in words:
            await asyncio.sleep(gap)
            await response.write(f"data: {word}\n\n".encode())
        if until:
            await until.wait()
        return response

    return handle
