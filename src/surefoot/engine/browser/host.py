"""What stands behind a `Browser`: the link, started when first needed, and the sessions and tabs that outlive it."""

import asyncio
import itertools
import logging
import os
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from surefoot.cdp.connection import CLOSED, Json
from surefoot.engine.browser import popups
from surefoot.engine.browser.debug_log import debug_log
from surefoot.engine.browser.idle import Idle
from surefoot.engine.browser.link import Link
from surefoot.engine.browser.recovery import RESTED
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.site_data import SiteData
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.downloads import Recipient
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features import recorders
from surefoot.engine.features.request_gate import Gate
from surefoot.engine.values.results import Event
from surefoot.errors import InputError, SurefootError
from surefoot.policy.files import FilePolicy
from surefoot.policy.origins import OriginPolicy
from surefoot.policy.secrets import Secrets
from surefoot.settings import Settings
from surefoot.storage import Artifact

log = logging.getLogger(__name__)

_POPUP_SECONDS = 5
"""How long after a call a popup still counts as its doing."""
_host_numbers = itertools.count(1)


class Host:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.origins = OriginPolicy(settings.allow_origin, settings.deny_origin)
        self.files = FilePolicy(settings)
        self.secrets = Secrets.load(settings.secrets)
        for name, login in (("proxy", settings.proxy_credentials()), ("http", settings.http_credentials())):
            if login:
                self.secrets.hide(f"{name}_password", login[1])
        self.gate = Gate(settings, self.origins, self.files, self._tab_of)
        self.idle = Idle(settings.idle_timeout)
        self.label = f"Surefoot {os.getpid()}.{next(_host_numbers)}"
        """Names our tab group in the person's browser. After a lost link, our tabs are found again by it."""
        self.their_numbers: dict[str, int] = {}
        """The number in the handle of each of the person's tabs, by target id."""
        self.saved_states: dict[Path, Artifact] = {}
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
        self._seed = SiteData.load(settings.storage_state) if settings.storage_state else None
        self._tabs_opening = 0
        self._tasks: set[asyncio.Task[None]] = set()
        self._resources = ExitStack()
        if settings.debug_log:
            self._resources.enter_context(debug_log(settings.debug_log, self.secrets.redact))
            log.debug("Started with %s", settings.shown())
        self.recorders = recorders.attach(self)

    @property
    def default_session(self) -> Session:
        """The browser's own cookies: a profile's, the person's, or else a temporary profile's."""
        if self._default is None or self._default.handle not in self.sessions:
            # What a closed session leaves in a temporary profile must not greet the next.
            reused = self._default is not None and not (self.settings.attached or self.settings.profile)
            self._default = self._add_session(isolated=reused, seed=self._seed)
        return self._default

    async def link(self) -> Link:
        async with self._linking:
            if self.closed:
                raise InputError("browser_closed", "The browser is closed. Launch a new one.")
            lost = self.current_link
            if lost and lost.alive:
                return lost
            if lost and lost.process:
                await lost.close()  # It may hold the profile.
            link = self.current_link = await self._open_link()
            if lost is None and link.process and link.process.headless:
                self.spawn(self.idle.watch(self._rest))
            if lost and not lost.process:
                await lost.close()  # Only now: to the extension, closing our newest link means leaving for good.
            return link

    async def _open_link(self) -> Link:
        try:
            link = await Link.open(self)
        finally:
            self.activity = ""
        try:
            if link.process:
                await self.gate.guard_browser(link.root)
        except BaseException:
            await link.close()
            raise
        return link

    async def _rest(self) -> None:
        """Close an idle browser. Its tabs stay listed, and each comes back when it is next used."""
        link = self.current_link
        if link is None or not link.alive or link.downloads.running:
            return
        try:
            for session in list(self.sessions.values()):
                await session.put_aside(link)
        except SurefootError as error:
            log.warning("The idle browser stays open, because its logins could not be kept: %s", error)
            return
        link.root.end(RESTED)
        await link.close()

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
        with self._resources:
            if link:
                await self._leave(link)

    async def _leave(self, link: Link) -> None:
        try:
            # Tabs go first where the browser lives on, and where they would outlive the gate by a moment.
            if link.alive and (not link.process or self.origins.active):
                await asyncio.gather(*(link.release(tab.driver, close=not tab.borrowed) for tab in self.tabs.values()))
        finally:
            await link.close()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something in the background, until it ends or the browser closes."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def open_session(self, seed: SiteData | None = None) -> Session:
        """A session with cookies and storage of its own."""
        session = self._add_session(isolated=True, seed=seed)
        try:
            async with self.idle.call():
                await session.link()
        except BaseException:
            await session.close()
            raise
        return session

    def _add_session(self, *, isolated: bool, seed: SiteData | None) -> Session:
        if len(self.sessions) >= self.settings.max_sessions:
            raise InputError(
                "too_many_sessions", f"{len(self.sessions)} sessions are open, the most allowed. Close one."
            )
        session = Session(self, f"s{next(self._session_numbers)}", isolated=isolated, seed=seed)
        self.sessions[session.handle] = session
        return session

    @contextmanager
    def room_for_tab(self) -> Iterator[None]:
        """Hold a place while a tab opens, so that callers side by side cannot pass the limit together."""
        most = self.settings.max_tabs
        if len(self.tabs) + self._tabs_opening >= most:
            raise InputError("too_many_tabs", f"{most} tabs are open, the most allowed. Close one.")
        self._tabs_opening += 1
        try:
            yield
        finally:
            self._tabs_opening -= 1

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
        def on_navigated(event: Json) -> None:
            tab = self.tabs.get(driver.handle)
            if session := tab.session if tab else self._default:  # A person at the window opens tabs too.
                session.note_visit(event["frame"]["url"])

        driver.channel.on("Page.frameNavigated", on_navigated)
        self.gate.guard_tab(driver)
        for hook in self.driver_hooks:
            hook(driver)

    def owns_popups_of(self, opener: Driver) -> bool:
        """The person may go on using a tab that we have borrowed, and what they open from it is theirs."""
        tab = self.tabs.get(opener.handle)
        return tab is not None and (not tab.borrowed or self.idle.seconds < _POPUP_SECONDS)

    def on_popup(self, driver: Driver, opener: Driver) -> None:
        parent = self.tabs.get(opener.handle)
        if parent is None or len(self.tabs) >= self.settings.max_tabs:
            opener.tell(Event("note", "The page opened a tab, which was closed again: too many are open."))
            driver.channel.connection.root.send("Target.closeTarget", targetId=driver.target_id)
            return
        tab = self.add_tab(parent.session, driver, opener=parent)
        # It outlasts the wait for it, so that a reply which gives up still names it.
        opener.awaited[tab] = f"new tab {tab.handle}", time.monotonic() + self.settings.settle_timeout + 1
        opener.release("popup")
        self.spawn(popups.arrive(tab, opener))

    def recipient_of(self, frame_id: str) -> Recipient | None:
        tab = self._tab_of(frame_id)
        if tab is None:
            return None
        tab.driver.release("download")
        return tab.session.recipient(popups.messenger(tab))

    def _tab_of(self, frame_id: str) -> Tab | None:
        return next((tab for tab in self.tabs.values() if frame_id in tab.driver.frames.by_id), None)
