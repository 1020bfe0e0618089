"""Start a browser of our own, say why it stopped, and leave nothing behind."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from surefoot.cdp.discovery import find_browser, is_snap
from surefoot.cdp.flags import PREFERENCES, browser_flags
from surefoot.cdp.launch_errors import explain
from surefoot.cdp.pipe import Pipes, PipeTransport, close_browser_ends, open_pipes
from surefoot.cdp.process import Process, kill_tree, spawn, watched
from surefoot.cdp.profiles import own_profile
from surefoot.cdp.scratch import scratch_folder
from surefoot.cdp.ubuntu_quirks import SNAP_ADVICE
from surefoot.errors import BrowserError
from surefoot.settings import Settings

_SAVE_SECONDS = 10
_LONGEST_TMPDIR = 55  # The browser puts a socket in it, and a socket's whole path must fit in about 100 bytes.


class BrowserProcess:
    """A running browser. Wrap `transport` in a `Connection` to talk to it."""

    transport: PipeTransport
    scratch: Path
    """A private temporary folder that goes when the browser does."""
    _process: Process

    def __init__(self, settings: Settings) -> None:
        self.executable = find_browser(settings.browser)
        self.headless = settings.headless or not _has_display()
        self.profile_dir: Path | None = None
        """The named profile's folder, if there is one."""
        self.notes: list[str] = []
        """Where the launch differs from what was asked, or from what is safest."""
        self._settings = settings
        self._sandbox = sys.platform != "linux" or os.geteuid() != 0
        self._cleanup = AsyncExitStack()
        self._closing: asyncio.Task[None] | None = None
        self._last_output = ""
        if self.headless != settings.headless:
            self.notes.append("There is no display, so the browser runs headless.")
        if not self._sandbox:
            self.notes.append("The browser runs without its sandbox, which does not work as root.")
        # A browser that quits by itself saves its latest logins, but is unguarded while it does.
        self._outright = settings.guards_requests or not settings.profile
        if is_snap(self.executable):
            self.notes.append(SNAP_ADVICE)

    @property
    def pid(self) -> int:
        return self._process.pid

    async def explain_exit(self) -> BrowserError:
        """Why the browser does not answer, in its own words, with the fix."""
        status = await self._exit_status(1)
        return explain(self.executable, status, self._output())

    def never_outlive_us(self) -> None:
        """From now on requests are held, which it would send if it saw us die."""
        if not self._outright:
            self._outright = True
            self._watch()

    async def close(self) -> None:
        """End the browser and remove its temporary files. This runs to its end even if the caller is cancelled."""
        self._closing = self._closing or asyncio.create_task(self._cleanup.aclose())
        await asyncio.shield(self._closing)

    async def _start(self) -> None:
        settings, cleanup = self._settings, self._cleanup
        if settings.profile:
            self.profile_dir = await cleanup.enter_async_context(own_profile(settings.profile))
        # The watchdog is dismissed last of all, so that being killed half-way through closing leaves nothing either.
        last = await cleanup.enter_async_context(AsyncExitStack())
        self.scratch = await cleanup.enter_async_context(scratch_folder())
        user_data = self.profile_dir or self.scratch / "profile"
        _seed_preferences(user_data)
        flags = browser_flags(settings, user_data, headless=self.headless, sandbox=self._sandbox)
        pipes = open_pipes()
        try:
            self.transport = await PipeTransport.over(pipes)
            cleanup.callback(self.transport.close_ends)
            with (self.scratch / "browser.log").open("wb") as log:
                self._process = spawn([str(self.executable), *flags], pipes, log, self._environment())
        finally:
            close_browser_ends(pipes)
        cleanup.push_async_callback(self._stop)
        self._last: AsyncExitStack = last
        self._pipes: Pipes = pipes
        self._watch()

    def _watch(self) -> None:
        self._last.enter_context(watched(self._process, self.scratch, self._pipes, outright=self._outright))

    async def _stop(self) -> None:
        try:
            await self.transport.close()
            if self.profile_dir:  # Only a profile that we keep is worth the wait.
                self.transport.ask_to_quit()
                await self._exit_status(_SAVE_SECONDS)
        finally:
            kill_tree(self._process)
        await self._exit_status(_SAVE_SECONDS)
        self._output()  # Its folder goes next.

    async def _exit_status(self, seconds: float) -> int | None:
        try:
            return await asyncio.to_thread(self._process.wait, seconds)
        except subprocess.TimeoutExpired:
            return None

    def _output(self) -> str:
        """The end of what the browser printed, remembered for when its folder is gone."""
        with suppress(FileNotFoundError), (self.scratch / "browser.log").open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - 16_384))
            self._last_output = log.read().decode(errors="replace")
        return self._last_output

    def _environment(self) -> dict[str, str]:
        # A crash dump holds the page's memory, so it goes with the rest.
        env = os.environ | {"BREAKPAD_DUMP_LOCATION": str(self.scratch / "crashes")}
        if sys.platform != "win32":
            env["TMPDIR"] = str(self.scratch) if len(bytes(self.scratch)) <= _LONGEST_TMPDIR else "/tmp"
        if sys.platform == "linux" and self.headless:
            env["PATH"] = f"{_decline_app_links(self.scratch / 'bin')}{os.pathsep}{env.get('PATH', os.defpath)}"
        if self._settings.locale:
            env["LANGUAGE"] = self._settings.locale.replace("-", "_")  # On Linux, --lang is ignored.
        return env


async def launch(settings: Settings) -> BrowserProcess:
    """Start a browser with no tab. This does not wait for it: the first command's reply is the sign of life."""
    browser = BrowserProcess(settings)
    try:
        await browser._start()
    except BaseException as error:
        await browser.close()
        if isinstance(error, OSError):
            raise BrowserError("launch_failed", f"Cannot start {browser.executable}: {error}.") from error
        raise
    return browser


def _has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _decline_app_links(folder: Path) -> Path:
    """A link to an application raises a prompt that blocks the tab, and that CDP cannot answer.

    The browser first asks this program whether it is itself the link's handler, and drops the link if so.
    """
    folder.mkdir()
    program = folder / "xdg-settings"
    program.write_text("#!/bin/sh\necho yes\n", encoding="utf-8")
    program.chmod(0o700)
    return folder


def _seed_preferences(user_data: Path) -> None:
    path = user_data / "Default" / "Preferences"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(PREFERENCES), encoding="utf-8")
