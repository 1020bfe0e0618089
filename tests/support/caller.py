"""Calls the tools as a model would, and sees only their replies."""

from contextlib import asynccontextmanager

import surefoot
from surefoot.sdk.objects import engine_browser
from surefoot.tools import catalogue
from surefoot.tools.workspace import Workspace

OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
NO_SPARE = "--disable-features=SpareRendererForSitePerProcess"
"""Chromium starts a second renderer for each session, in case it is needed. That is a fifth of a short test's work."""


class Answer(str):
    """A reply's text, with the rest of the reply as attributes."""

    def __new__(cls, reply):
        answer = super().__new__(cls, reply.text)
        answer.is_error, answer.images, answer.value = reply.is_error, reply.images, reply.value
        return answer

    @property
    def states(self):
        assert hasattr(self.value, "steps"), self
        return [step.state for step in self.value.steps]


class Caller:
    def __init__(self, browser):
        self.browser = browser
        self.workspace = Workspace(engine_browser(browser))
        self.heard = []

    @property
    def tab(self):
        """The current tab, as the SDK offers it."""
        return self.browser.tab(self.workspace.current.handle)

    async def call(self, tool, /, **arguments):
        answer = Answer(await catalogue.call(self.workspace, f"browser_{tool}", arguments))
        print(f"--- {tool} {str(arguments)[:300]}\n{answer}")  # Shown when a test fails.
        self.heard.append(answer)
        return answer

    async def open(self, url, **arguments):
        answer = await self.call("navigate", url=url, **arguments)
        assert not answer.is_error, answer
        return answer

    async def act(self, *steps, **arguments):
        """Steps are the SDK's, or dictionaries."""
        return await self.call("act", steps=list(steps), **arguments)

    async def do(self, *steps, **arguments):
        """Like `act`, for what must go well."""
        answer = await self.act(*steps, **arguments)
        assert not answer.is_error, answer
        return answer

    async def run(self, source, **more):
        """Change the page behind the caller's back, from its own world."""
        channel = self.workspace.current.driver.channel
        reply = await channel.send("Runtime.evaluate", expression=source, awaitPromise=True, returnByValue=True, **more)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")


@asynccontextmanager
async def own_caller(**settings):
    """A caller with a browser of its own, for tests that need particular settings."""
    async with surefoot.launch(**{"browser_arg": [OFFLINE, NO_SPARE], **settings}) as browser:
        yield Caller(browser)
