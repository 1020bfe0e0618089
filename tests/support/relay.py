"""An agent that speaks raw CDP through the extension."""

import asyncio

from surefoot.bridge import relay
from surefoot.cdp.connection import Connection
from tests.support.own_chrome import attach, navigate
from tests.support.waiting import until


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
