"""A Chromium that stands in for the person's own: running before any agent comes, and still there afterwards."""

import asyncio
import json
import os
import tempfile
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import psutil

from surefoot.bridge.install import install
from surefoot.cdp import websocket
from surefoot.cdp.connection import Connection
from surefoot.cdp.discovery import find_browser
from tests.support.caller import NO_SPARE
from tests.support.waiting import until

WINDOW_PARTS = (
    "PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton"
)
"""These start renderers for the address bar and the toolbar, which no test looks at."""
# Nothing here turns off background throttling: the person's browser has it on.
FLAGS = (
    "--remote-debugging-port=0",
    "--no-sandbox",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--password-store=basic",
    "--use-mock-keychain",
    "--site-per-process",
    f"{NO_SPARE},{WINDOW_PARTS}",
    "--window-size=1600,1000",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
)


@dataclass
class OwnChrome:
    url: str
    """The debugging port, as `--cdp` takes it."""
    profile: Path
    cdp: Connection
    """The person's hands: a connection of the test's own, which no agent shares."""

    async def open(self, url, *, background=False):
        """Open a tab as the person would, wait for it to load, and return its target id."""
        target = (await self.cdp.root.send("Target.createTarget", url="about:blank", background=background))["targetId"]
        async with self.inside(target) as page:
            await navigate(page, url)
        return target

    async def tabs(self):
        """Each tab's address, by target id."""
        targets = (await self.cdp.root.send("Target.getTargets"))["targetInfos"]
        return {target["targetId"]: target["url"] for target in targets if target["type"] == "page"}

    async def until_tabs_are(self, wanted):
        async def are():
            return await self.tabs() == wanted

        await until(are)

    @asynccontextmanager
    async def inside(self, target):
        """Yield a channel to a tab or a worker."""
        page = await attach(self.cdp, target)
        try:
            yield page
        finally:
            self.cdp.root.send("Target.detachFromTarget", sessionId=page.id)

    async def worker(self):
        """The description of the extension's service worker, once it runs."""

        async def find():
            targets = (await self.cdp.root.send("Target.getTargets"))["targetInfos"]
            return next((each for each in targets if each["url"].endswith("/worker.js")), None)

        return await until(find)

    async def in_extension(self, expression):
        """Evaluate with the extension's APIs at hand."""
        async with self.inside((await self.worker())["targetId"]) as worker:
            await until(lambda: evaluate(worker, "!!globalThis.chrome?.tabs"))
            return await evaluate(worker, expression)

    @asynccontextmanager
    async def extension_page(self, name):
        """Yield a channel to popup.html or options.html, opened behind the tab in front."""
        target = await self.open((await self.worker())["url"].replace("worker.js", name), background=True)
        try:
            async with self.inside(target) as page:
                await until(lambda: evaluate(page, "document.querySelector('#status').textContent"))
                yield page
        finally:
            await self.cdp.root.send("Target.closeTarget", targetId=target)


@asynccontextmanager
async def own_chrome(*flags, profile=None, headless=True, browser=None):
    """Yield a running `OwnChrome`. Give the same `profile` twice to restart one browser."""
    with ExitStack() as stack:
        profile = profile or Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        _prepare(profile)
        arguments = [*FLAGS, *flags, f"--user-data-dir={profile}", *(["--headless"] if headless else []), "about:blank"]
        quiet = asyncio.subprocess.DEVNULL
        process = await asyncio.create_subprocess_exec(
            browser or find_browser(None), *arguments, stdout=quiet, stderr=quiet
        )
        try:
            port_file = profile / "DevToolsActivePort"
            lines = await until(lambda: port_file.exists() and port_file.read_text().split())
            url = f"http://127.0.0.1:{lines[0]}"
            cdp = Connection(await websocket.connect(url))
            try:
                yield OwnChrome(url, profile, cdp)
            finally:
                cdp.root.send("Browser.close")
                with suppress(TimeoutError):  # It is killed below.
                    await asyncio.wait_for(process.wait(), 10)
                await cdp.close()
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()


@asynccontextmanager
async def paired_chrome(home, *flags, profile=None, headless=True, browser=None):
    """Yield an `OwnChrome` whose extension is paired with `home`. Meanwhile, SUREFOOT_HOME is `home`."""
    with mock.patch.dict(os.environ, SUREFOOT_HOME=str(home)):
        async with own_chrome(
            f"--load-extension={install()}", *flags, profile=profile, headless=headless, browser=browser
        ) as chrome:
            await chrome.worker()
            yield chrome


def brokers():
    """The broker processes that this process has started for the present SUREFOOT_HOME."""
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):  # It has just ended.
            is_broker = "surefoot.bridge.broker" in child.cmdline()
            if is_broker and child.environ()["SUREFOOT_HOME"] == os.environ["SUREFOOT_HOME"]:
                found.append(child)
    return found


async def attach(connection, target):
    reply = await connection.root.send("Target.attachToTarget", targetId=target, flatten=True)
    return connection.channel(reply["sessionId"])


async def navigate(page, url):
    await page.send("Page.enable")
    await page.send("Page.navigate", url=url)
    await until(lambda: evaluate(page, "location.href != 'about:blank' && document.readyState == 'complete'"))


async def evaluate(page, expression):
    reply = await page.send(
        "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True, userGesture=True
    )
    assert "exceptionDetails" not in reply, reply["exceptionDetails"]
    return reply["result"].get("value")


def _prepare(profile):
    (profile / "DevToolsActivePort").unlink(missing_ok=True)
    preferences = profile / "Default" / "Preferences"
    if not preferences.exists():
        preferences.parent.mkdir(parents=True)
        # Without developer mode, the browser turns an unpacked extension off when it is reloaded.
        chosen = {
            "extensions": {"ui": {"developer_mode": True}},
            "download": {"default_directory": str(profile / "dl")},
        }
        preferences.write_text(json.dumps(chosen))
