"""What stands behind a `Browser`: the link, started when first needed, and the sessions and tabs that outlive it."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from typing import Any

from surefoot.cdp.connection import CLOSED
from surefoot.engine.downloads import Recipient
from surefoot.engine.driver import Driver
from surefoot.engine.link import Link
from surefoot.engine.results import Event
from surefoot.engine.session import Session
from surefoot.engine.tab import Tab
from surefoot.errors import InputError
from surefoot.policy.files import FilePolicy
from surefoot.policy.origins import OriginPolicy
from surefoot.policy.secrets import Secrets
from surefoot.settings import Settings


class Host:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.origins = OriginPolicy(settings.allow_origin, settings.deny_origin)
        self.files = FilePolicy(settings)
        self.secrets = Secrets.load(settings.secrets)
        self.sessions: dict[str, Session] = {}
        self.tabs: dict[str, Tab] = {}
        self.ref_numbers: Iterator[int] = itertools.count(1)
        self.activity = ""
        """What a slow start is waiting for."""
        self.driver_hooks: list[Callable[[Driver], None]] = []
        """Each is given every tab's driver, before its page runs."""
        self.closing_hooks: list[Callable[[Session | None], Awaitable[None]]] = []
        """Each is awaited before a session's tabs close, and with None before the browser does."""
        self.current_link: Link | None = None
        self.closed = False
        self._linking = asyncio.Lock()
        self._tab_numbers = itertools.count(1)
        self._session_numbers = itertools.count(1)
        self._default: Session | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def default_session(self) -> Session:
        """The browser's own cookies: a profile's, the person's, or else a temporary profile's."""
        if self._default is None or self._default.handle not in self.sessions:
            # What a closed session leaves in a temporary profile must not greet the next.
            reused = self._default is not None and not (self.settings.attached or self.settings.profile)
            self._default = self.add_session(isolated=reused)
        return self._default

    async def link(self) -> Link:
        async with self._linking:
            if self.closed:
                raise InputError("browser_closed", "The browser is closed. Launch a new one.")
            if self.current_link and not self.current_link.alive:
                lost, self.current_link = self.current_link, None
                await lost.close()
            if self.current_link is None:
                try:
                    self.current_link = await Link.open(self)
                finally:
                    self.activity = ""
            return self.current_link

    async def before_closing(self, session: Session | None) -> None:
        for hook in self.closing_hooks:
            await hook(session)

    async def close(self) -> None:
        try:
            if not self.closed:
                await self.before_closing(None)
        finally:
            await self._shut_down()

    async def _shut_down(self) -> None:
        self.closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        async with self._linking:
            link, self.current_link = self.current_link, None
        if link:
            try:
                if link.alive and not link.process:
                    await asyncio.gather(*(tab.close() for tab in list(self.tabs.values())))
            finally:
                await link.close()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something in the background, until it ends or the browser closes."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def add_session(self, *, isolated: bool) -> Session:
        if len(self.sessions) >= self.settings.max_sessions:
            raise InputError(
                "too_many_sessions", f"{len(self.sessions)} sessions are open, the most allowed. Close one."
            )
        session = Session(self, f"s{next(self._session_numbers)}", isolated=isolated)
        self.sessions[session.handle] = session
        return session

    def check_room_for_tab(self) -> None:
        if len(self.tabs) >= self.settings.max_tabs:
            raise InputError("too_many_tabs", f"{len(self.tabs)} tabs are open, the most allowed. Close one.")

    def add_tab(self, session: Session, driver: Driver, *, opener: Tab | None = None, borrowed: bool = False) -> Tab:
        tab = Tab(session, f"t{next(self._tab_numbers)}", driver, opener=opener, borrowed=borrowed)
        self.tabs[tab.handle] = tab
        self.keep_track(tab, driver)
        return tab

    def keep_track(self, tab: Tab, driver: Driver) -> None:
        def on_closed(_: object) -> None:
            # A tab that went with the whole browser stays listed, and comes back when it is next used.
            if tab.driver is driver and driver.channel.connection.root.closed is None:
                self.tabs.pop(tab.handle, None)
                if tab.opener and tab.announced:
                    tab.opener.driver.tell(Event("closed", tab=tab.handle))

        driver.handle = tab.handle
        driver.channel.on(CLOSED, on_closed)

    def on_driver(self, driver: Driver) -> None:
        for hook in self.driver_hooks:
            hook(driver)

    def on_popup(self, driver: Driver, opener: Driver) -> None:
        parent = self.tabs.get(opener.handle)
        if parent is None or len(self.tabs) >= self.settings.max_tabs:
            opener.tell(Event("note", "The page opened a tab, which was closed again: too many are open."))
            driver.channel.connection.root.send("Target.closeTarget", targetId=driver.target_id)
            return
        tab = self.add_tab(parent.session, driver, opener=parent)
        opener.awaited[tab] = "popup", time.monotonic() + self.settings.settle_timeout
        opener.release("popup")
        self.spawn(tab.arrive(opener))

    def recipient_of(self, frame_id: str) -> Recipient | None:
        tab = next((tab for tab in self.tabs.values() if frame_id in tab.driver.frames.by_id), None)
        if tab is None:
            return None
        tab.driver.release("download")
        # A popup that is opened only to download closes at once, so its opener hears of the file.
        told = tab.opener if tab.opener and not tab.announced else tab
        return Recipient(told.driver, tab.session.limits, tab.session.downloads, tab.session.context_id)
