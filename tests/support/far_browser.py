"""A browser that has other files than ours, as one on another machine has.

A mount namespace needs rights that CI machines give neither to an ordinary user nor to root in a container, and only
root can become another user. So this relay does what a mount would: to the browser, one folder's path leads elsewhere.
"""

import asyncio
import json
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web

from tests.support.loopback import serve_app


@asynccontextmanager
async def far_browser(chrome, ours, theirs):
    """Yield an address for `--cdp`. Wherever `chrome` is told of the folder `ours`, it finds `theirs`."""
    old, new = (json.dumps(str(each))[1:-1] for each in (ours, theirs))

    async def relay(request):
        await (near := web.WebSocketResponse(max_msg_size=0)).prepare(request)
        async with aiohttp.ClientSession() as client:
            version = await (await client.get(f"{chrome.url}/json/version")).json()
            async with client.ws_connect(version["webSocketDebuggerUrl"], max_msg_size=0) as far:

                async def answer():
                    async for message in far:
                        await near.send_str(message.data)

                answering = asyncio.create_task(answer())
                async for message in near:
                    await far.send_str(message.data.replace(old, new))
                answering.cancel()
        return near

    async with serve_app(relay) as origin:
        yield f"{origin.replace('http', 'ws')}/browser"
