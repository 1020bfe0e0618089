"""`surefoot login`: the person signs in by hand, and later runs start signed in."""

import asyncio
import os
import shlex
import threading
from contextlib import suppress
from pathlib import Path

from surefoot.cdp.connection import CLOSED
from surefoot.cli.options import NO_OPTIONS, Options
from surefoot.cli.signals_and_exit import run
from surefoot.engine.browser.link import Link
from surefoot.errors import BrowserError, InputError
from surefoot.sdk import browser_for
from surefoot.server.recordings import naming_recordings
from surefoot.settings import Settings
from surefoot.storage import home, write_atomic


def login(url: str, *, save: Path | None = None, options: Options = NO_OPTIONS) -> None:
    """Open a window for you to sign in, and keep the login when you close it or press Enter.

    Args:
        url: The site's sign-in page.
        save: The file for --storage-state. The default is logins.json in Surefoot's home, or none with --profile.
    """
    sized = options.given().keys() & {"viewport", "device", "mobile"}
    settings = options.settings(headless=False, dialogs="ask", **({} if sized else {"viewport": None}))
    if settings.attached:
        raise InputError("bad_argument", "That browser keeps its own logins. Sign in there, or drop --cdp/--extension.")
    if save is None and not settings.profile:
        save = home() / "logins.json"
    if save and save.exists() and not settings.profile and not settings.storage_state:
        settings = settings.model_copy(update={"storage_state": save.absolute()})  # Add to the logins that it has.
    run(_sign_in(settings, url, save))


async def _sign_in(settings: Settings, url: str, save: Path | None) -> None:
    async with naming_recordings(browser_for(settings)) as browser:
        link = await browser.connector.link()
        if link.process and link.process.headless:
            raise BrowserError("no_display", "There is no display for a window. Sign in elsewhere, and copy the file.")
        tab = await browser.open(url)
        print("Sign in, in the window that has opened. Then close it, or press Enter here.", flush=True)
        await _until_finished(link)
        if save:
            if not link.alive:
                raise BrowserError("browser_closed", "The browser quit, so nothing was saved. Close only its window.")
            data = await browser.site_data(tab.session)
            write_atomic(save, data.as_json())
            print(f"Saved {len(data.cookies)} cookies and the storage of {len(data.origins)} sites. Guard the file.")
    flag = f"--storage-state {shlex.quote(str(save.absolute()))}" if save else f"--profile {settings.profile}"
    print(f"To start signed in: surefoot mcp {flag}")


async def _until_finished(link: Link) -> None:
    finished, loop = asyncio.Event(), asyncio.get_running_loop()

    def await_enter() -> None:
        # At the end of the input, as with no terminal, only the window is left to wait for.
        if os.read(0, 1024):  # Not through sys.stdin, whose lock would hold up our exit.
            with suppress(RuntimeError):  # The window was closed first, and the loop has ended.
                loop.call_soon_threadsafe(finished.set)

    def on_tab_closed(_: object) -> None:
        if not link.drivers or not link.alive:
            finished.set()

    link.root.on("Target.detachedFromTarget", on_tab_closed)
    link.root.on(CLOSED, on_tab_closed)
    threading.Thread(target=await_enter, daemon=True).start()
    await finished.wait()
