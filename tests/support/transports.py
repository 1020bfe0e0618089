"""The browsers that tests share: one for each transport, started when first needed."""

import tomllib
from contextlib import AsyncExitStack
from pathlib import Path

import surefoot
from surefoot.sdk.objects import engine_browser
from surefoot.storage import home
from tests.support.caller import NO_SPARE, OFFLINE
from tests.support.own_chrome import paired_chrome

TRANSPORTS = ("pipe", "cdp", "extension")
ENGINE = Path(__file__).parent.parent / "engine"
"""The tests that `--all-transports` runs over all three, if they use the shared browser."""
EXCEPTIONS = tomllib.loads((ENGINE.parent / "transport_exceptions.toml").read_text(encoding="utf-8"))
"""Each test that cannot pass over its transport, and why."""


class Browsers(AsyncExitStack):
    def __init__(self, **settings):
        super().__init__()
        self._settings = settings
        self._home = home()
        self._launched = {}
        self._chrome = None
        self.kept = {}
        """For each transport, the tab that one case of a `same_tab` test has left for the next."""

    async def chrome(self):
        """The person's browser, which has both a debugging port and the extension."""
        self._chrome = self._chrome or await self.enter_async_context(paired_chrome(self._home))
        return self._chrome

    async def reaching(self, transport):
        """The settings that choose `transport`."""
        if transport == "pipe":
            return {"browser_arg": [OFFLINE, NO_SPARE]}
        chrome = await self.chrome()
        return {"cdp": chrome.url} if transport == "cdp" else {"extension": True}

    async def over(self, transport):
        if transport not in self._launched:
            # The viewport is named so that attached tabs get it too, and tests find the same layout everywhere.
            own = {"output_dir": self._home / "output" / transport}  # A test's files have the same names over each.
            browser = surefoot.launch(**self._settings, **own, **await self.reaching(transport), viewport="1600x900")
            self._launched[transport] = await self.enter_async_context(browser)
        return self._launched[transport]

    async def tidy(self, browser):
        for session in browser.sessions:
            await session.close()
        if engine_browser(browser).settings.attached:
            await self._chrome.cdp.root.send("Storage.clearCookies")
