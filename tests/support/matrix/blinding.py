"""A proxy that takes the semantics out of any site, and leaves its looks and behaviour.

`aria-…` and `role` are renamed, by ROT13, throughout the HTML, styles and scripts, so a library that selects by them
still finds its elements. `for` is also a word of JavaScript and of templates, so `blinding.js` renames it in the page.
"""

import asyncio
import codecs
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from tests.support.loopback import serve_app

_SEMANTICS = re.compile(rb"(?<![\w$-])(?:aria-[a-z]*|role(?![\w$-]))|(?<=label\[)for\b")
_HEAD = re.compile(rb"<head\b[^>]*>")
_SCRIPT = Path(__file__).with_suffix(".js")
_SOURCES = {"text/html", "text/css", "text/javascript", "application/javascript"}
_PER_HOP = re.compile(r"connection|upgrade|sec-websocket-.*|(accept|content|transfer)-encoding|content-length", re.I)


@asynccontextmanager
async def blinded(url: str) -> AsyncIterator[str]:
    """Yields the address of the same page, blinded."""
    original = URL(url)
    client = aiohttp.ClientSession(
        original.origin(), cookie_jar=aiohttp.DummyCookieJar(), timeout=aiohttp.ClientTimeout()
    )
    async with client, serve_app(partial(_forward, client)) as origin:
        yield origin + original.raw_path_qs


def _blind(source: bytes, media_type: str) -> bytes:
    renamed = _SEMANTICS.sub(lambda match: codecs.encode(match[0].decode(), "rot13").encode(), source)
    if media_type != "text/html":
        return renamed
    return _HEAD.sub(lambda head: b"%b<script>%b</script>" % (head[0], _SCRIPT.read_bytes()), renamed, count=1)


async def _forward(client: aiohttp.ClientSession, request: web.Request) -> web.StreamResponse:
    """The Host header is passed on, so that the addresses which the site makes lead back here."""
    if request.headers.get("Upgrade", "").lower() == "websocket":
        return await _forward_socket(client, request)
    headers, body = _passed_on(request.headers), await request.read() or None
    async with client.request(
        request.method, request.rel_url, headers=headers, data=body, allow_redirects=False
    ) as got:
        if got.content_type != "text/event-stream":
            content = await got.read()
            content = _blind(content, got.content_type) if got.content_type in _SOURCES else content
            return web.Response(status=got.status, headers=_passed_on(got.headers), body=content)
        stream = web.StreamResponse(status=got.status, headers=_passed_on(got.headers))
        await stream.prepare(request)
        async for chunk in got.content.iter_any():
            if request.transport is None or request.transport.is_closing():
                break
            await stream.write(chunk)
        return stream


async def _forward_socket(client: aiohttp.ClientSession, request: web.Request) -> web.WebSocketResponse:
    offered = request.headers.get("Sec-WebSocket-Protocol", "").replace(",", " ").split()
    async with client.ws_connect(request.rel_url, headers=_passed_on(request.headers), protocols=offered) as site:
        page = web.WebSocketResponse(protocols=[site.protocol] if site.protocol else [])
        await page.prepare(request)
        await asyncio.gather(_pump(page, site), _pump(site, page))
        return page


_Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


async def _pump(source: _Socket, sink: _Socket) -> None:
    async for message in source:
        if sink.closed or message.type is aiohttp.WSMsgType.ERROR:
            break
        await (sink.send_str if isinstance(message.data, str) else sink.send_bytes)(message.data)
    await sink.close()


def _passed_on(headers: CIMultiDictProxy[str]) -> CIMultiDict[str]:
    return CIMultiDict((name, value) for name, value in headers.items() if not _PER_HOP.fullmatch(name))
