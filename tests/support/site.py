"""A loopback site that tests put pages on, and judge by what it received."""

import asyncio
import re
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from tests.support.loopback import serve_app

HIT = "<script>var hit = (what) => fetch('/hit', {method: 'POST', body: what});</script>"
"""Every page can call `hit('x')` to tell the server that something happened."""


@dataclass
class Received:
    method: str
    path: str
    body: bytes
    headers: dict


class Site:
    """Any path takes `?delay=MS` and `?status=N`. `/hang` never answers. Other unknown paths answer "ok"."""

    def __init__(self):
        self.port = 0
        self.routes = {}
        self.received = []
        self.closing = asyncio.Event()

    def url(self, path="/", host="127.0.0.1"):
        """With host "localhost", the same server is another site, whose frames get a process of their own."""
        return f"http://{host}:{self.port}{path}"

    def page(self, html, path=None, host="127.0.0.1"):
        path = path or f"/page{len(self.routes)}"
        document = f"<!doctype html><meta charset=utf-8><title>Test</title>{HIT}{html}"
        return self.route(path, lambda _: web.Response(text=document, content_type="text/html"), host)

    def route(self, path, handler, host="127.0.0.1"):
        """`handler(request)` gives an aiohttp response, or an awaitable of one. `/folder/*` takes all in a folder."""
        self.routes[path] = handler
        return self.url(path, host)

    @property
    def hits(self):
        return [each.body.decode() for each in self.received if each.path == "/hit"]

    @property
    def writes(self):
        return [each for each in self.received if each.method != "GET"]

    async def handle(self, request):
        self.received.append(Received(request.method, request.path, await request.read(), dict(request.headers)))
        if request.path == "/hang":
            await self.closing.wait()
        await asyncio.sleep(int(request.query.get("delay", 0)) / 1000)
        if handler := self.routes.get(request.path) or self.routes.get(f"{request.path.rpartition('/')[0]}/*"):
            response = handler(request)
            return response if isinstance(response, web.StreamResponse) else await response
        return web.Response(text="ok", status=int(request.query.get("status", 200)))


@asynccontextmanager
async def serve_site():
    site = Site()
    async with serve_app(site.handle) as origin:
        site.port = int(origin.rpartition(":")[2])
        try:
            yield site
        finally:
            site.closing.set()


def ref(text, name, nth=0):
    """The ref of the control called `name` in a reply."""
    refs = re.findall(rf'\b(e\d+) [a-z]+ "{re.escape(name)}"', str(text))
    assert len(refs) > nth, f"no control {name!r} in:\n{text}"
    return refs[nth]
