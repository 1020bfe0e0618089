"""An agent that speaks raw CDP through the extension, and a small site for it to visit."""

import asyncio
from contextlib import asynccontextmanager

from aiohttp import web

from surefoot.bridge import relay
from surefoot.cdp.connection import Connection
from tests.support.loopback import serve_app
from tests.support.own_chrome import attach, navigate, until

PAGE = """<title>{name}</title>
<button style="width: 200px; height: 100px" onclick="fetch('/hit/{name}', {{method: 'POST'}})">Go</button>
<input type="file">"""


class Agent:
    def __init__(self, label):
        self.label = label

    async def connect(self):
        self.cdp = Connection(await relay.connect(self.label, lambda _: None))
        self.root = self.cdp.root
        await self.root.send("Target.setDiscoverTargets", discover=True)
        return self

    async def open(self, url=None):
        """Open a tab, and return its target id and its channel."""
        target = (await self.root.send("Target.createTarget", url="about:blank", background=True))["targetId"]
        page = await self.take(target)
        if url:
            await navigate(page, url)
        return target, page

    async def take(self, target):
        page = await attach(self.cdp, target)
        await page.send("Emulation.setFocusEmulationEnabled", enabled=True)
        return page

    async def tabs(self):
        return {info["targetId"]: info for info in (await self.root.send("Target.getTargets"))["targetInfos"]}

    async def leave(self):
        await self.cdp.close()


class Site:
    """`hits` lists the name of the page and the cookies, for each press of a page's button."""

    def __init__(self):
        self.hits = []
        self.origin = ""

    def url(self, path, host="127.0.0.1"):
        return self.origin.replace("127.0.0.1", host) + path

    async def handle(self, request):
        kind, name = request.match_info["kind"], request.match_info["name"]
        if kind == "hit":
            self.hits.append((name, dict(request.cookies)))
            return web.Response()
        if kind == "redirect":
            raise web.HTTPFound(self.url("/page/redirected", name))
        if kind == "file":
            return web.Response(text=f"text of {name}", headers={"Content-Disposition": "attachment"})
        page = PAGE.format(name=name)
        if kind == "framed":
            page += f'<iframe src="{self.url("/page/inner", name)}"></iframe>'
        cookie = {"Set-Cookie": f"user={name}; Path=/"} if kind == "login" else {}
        return web.Response(text=page, content_type="text/html", headers=cookie)


@asynccontextmanager
async def serve_site():
    site, app = Site(), web.Application()
    app.router.add_route("*", "/{kind}/{name}", site.handle)
    async with serve_app(app) as site.origin:
        yield site


async def click(page, x=50, y=50):
    press = {"x": x, "y": y, "button": "left", "clickCount": 1}
    await asyncio.gather(
        *(page.send("Input.dispatchMouseEvent", type=t, **press) for t in ("mousePressed", "mouseReleased"))
    )


def record(channel, event):
    """A list that fills with the event's parameters."""
    seen = []
    channel.on(event, seen.append)
    return seen


async def ended(channel):
    """Wait for the channel to end, and return the reason."""
    return await until(lambda: channel.closed)
