"""A person at the watch page, whom a second Surefoot plays, and the agent that they watch."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from surefoot.engine.act import keyboard
from surefoot.server.control_socket import watchable
from surefoot.server.served_workspace import open_workspace
from surefoot.settings import load_settings
from tests.support.caller import OFFLINE, Answer
from tests.support.waiting import until


class Agent:
    """Calls a served workspace, as an MCP client's calls do."""

    def __init__(self, served):
        self.served = served
        self.browser = served.browser

    async def call(self, tool, /, **arguments):
        answer = Answer(await self.served.call(f"browser_{tool}", arguments))
        print(f"--- agent: {tool} {str(arguments)[:300]}\n{answer}")  # Shown when a test fails.
        return answer

    async def do(self, tool, /, **arguments):
        answer = await self.call(tool, **arguments)
        assert not answer.is_error, answer
        return answer


@asynccontextmanager
async def served_agent(title="Shell default", **settings):
    async with (
        open_workspace(title, load_settings(**{"browser_arg": [OFFLINE], **settings})) as served,
        watchable([served]),
    ):
        served.workspace.over_mcp = True
        yield Agent(served)


class Person:
    def __init__(self, caller):
        self.caller = caller
        self.run = caller.run

    @property
    def driver(self):
        return self.caller.workspace.current.driver

    async def type(self, characters):
        """Like all of a person's input, this waits for no outcome."""
        await keyboard.type_text(self.driver, characters)

    async def press(self, *chords):
        for chord in chords:
            await keyboard.tap(self.driver, chord)

    async def click(self, name, times=1, *, exact=False):
        """Click the first button or option of this name, once it shows and is enabled."""
        usable = (
            "[...document.querySelectorAll('button:enabled, option, label')].filter((each) => each.checkVisibility())"
        )
        test = f" == {json.dumps(name)}" if exact else f".startsWith({json.dumps(name)})"
        named = f"{usable}.find((each) => (each.ariaLabel ?? each.textContent){test})"
        box = await self.finds(
            f"(it => (it?.scrollIntoView({{block: 'nearest'}}), it?.getBoundingClientRect().toJSON()))({named})"
        )
        await self._click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, times)

    async def _click(self, x, y, times=1):
        for count in range(1, times + 1):
            for kind in ("mousePressed", "mouseReleased"):
                await self.driver.channel.send(
                    "Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=count
                )

    async def sees(self, *wanted):
        await self.finds(f"{json.dumps(wanted)}.every((words) => document.body.innerText.includes(words))")

    async def finds(self, expression):
        """Wait until something is true of the watch page."""
        return await until(lambda: self.run(expression), 30)

    async def has_picture(self):
        await self.finds("(({hidden, naturalWidth}) => !hidden && naturalWidth > 0)(document.getElementById('screen'))")

    async def finds_it_sound(self):
        """axe-core finds nothing, and nothing is cut off or sticks out, in a wide window and a narrow one."""
        for size, scheme in (("1400x800", "light"), ("320x640", "dark")):
            await self.caller.call("page", action="resize", value=size)
            await self.caller.call("page", action="media", value=scheme)
            audit = await self.caller.call("develop", action="audit", value="accessibility")
            assert audit.value.findings == ()
            assert await self.run("document.documentElement.scrollWidth <= innerWidth")
            layout = await self.caller.call("develop", action="audit", value="layout")
            assert {each.rule for each in layout.value.findings} <= {"ellipsis"}, str(layout)

    async def take_over(self, times=1):
        await self.has_picture()
        await self.click("Take over", times)
        await self.sees("You have mouse and keyboard")

    async def hand_back(self):
        await self.click("Hand back")
        await self.finds("!document.body.classList.contains('held')")

    async def click_at(self, x, y):
        """Click in the picture, at a point of the watched page."""
        await self.has_picture()
        box, width = await self.run("(s => [s.getBoundingClientRect().toJSON(), s.naturalWidth])(document.images[0])")
        scale = box["width"] / width
        await self._click(box["x"] + x * scale, box["y"] + y * scale)


@asynccontextmanager
async def person_at(caller, address):
    """Surefoot's browsers keep off a watch page's own port, so the person comes through a tunnel, as from afar."""
    port, ends = urlsplit(address).port, []

    async def carry(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(2**16):
                writer.write(data)
                await writer.drain()
        writer.close()

    async def join(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        ends.extend([writer, far_writer])
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    async with await asyncio.start_server(join, "127.0.0.1", 0) as tunnel:
        try:
            await caller.open(address.replace(f":{port}/", f":{tunnel.sockets[0].getsockname()[1]}/"))
            yield Person(caller)
        finally:
            for end in ends:
                end.close()
