"""A browser: its sessions and tabs, which outlive the link to it, and the hooks by which features follow them."""

import asyncio
import itertools
import logging
import os
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self, TypeVar, cast

from surefoot.cdp.connection import Json
from surefoot.engine.browser import calls, popups
from surefoot.engine.browser.connector import Connector
from surefoot.engine.browser.debug_log import debug_log
from surefoot.engine.browser.link import Link
from surefoot.engine.browser.recovery import RESTED
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.site_data import SiteData
from surefoot.engine.browser.tab import Tab, TabHooks
from surefoot.engine.driver.downloads import Recipient
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.ledger.ledger import Ledger
from surefoot.engine.values.results import Event
from surefoot.errors import InputError, SurefootError
from surefoot.policy.files import FilePolicy
from surefoot.policy.origins import OriginPolicy
from surefoot.policy.secrets import Secrets
from surefoot.policy.session import SessionPolicy
from surefoot.settings import Settings

F = TypeVar("F")

log = logging.getLogger(__name__)

_POPUP_SECONDS = 5
"""How long after a call a popup still counts as its doing."""
_MOST_ARRIVING = 10
_numbers = itertools.count(1)


class Browser:
    """Starts when the first tab is opened, and leaves nothing behind when closed."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.origins = OriginPolicy(settings.allow_origin, settings.deny_origin)
        self.files = FilePolicy(settings)
        self.secrets = Secrets.load(settings.secrets)
        for name, login in (("proxy", settings.proxy_credentials()), ("http", settings.http_credentials())):
            if login:
                self.secrets.hide(f"{name}_password", login[1])
        self.label = f"Surefoot {os.getpid()}.{next(_numbers)}"
        """Names our tab group in the person's browser. After a lost link, our tabs are found again by it."""
        self.ref_numbers: Iterator[int] = itertools.count(1)
        self.ledger = Ledger(settings)
        self.connector = Connector(self)
        self.connector.link_hooks.append(self._watch_idle)
        self.tab_hooks = TabHooks(closed=[lambda tab: self._tabs.pop(tab.handle)])
        self.driver_hooks: list[Callable[[Driver], None]] = []
        """Each is given every tab's driver, before its page runs."""
        self.file_hooks: list[Callable[[], None]] = []
        """Each is called before a local file is opened."""
        self.closing_hooks: list[Callable[[], Awaitable[None]]] = []
        """Each is awaited before the browser closes."""
        self._features: dict[object, Any] = {}
        self._sessions: dict[str, Session] = {}
        self._tabs: dict[str, Tab] = {}
        self._tab_numbers = itertools.count(1)
        self._session_numbers = itertools.count(1)
        self._default: Session | None = None
        self.seed = SiteData.load(settings.storage_state) if settings.storage_state else None
        self._tabs_opening = 0
        self._tasks: set[asyncio.Task[None]] = set()
        self._resources = ExitStack()
        if settings.debug_log:
            self._resources.enter_context(debug_log(settings.debug_log, self.secrets.redact))
            log.debug("Started with %s", settings.shown())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def feature(self, kind: Callable[[Self], F]) -> F:
        """This browser's one instance of a feature, which is made when first asked for."""
        if kind not in self._features:
            self._features[kind] = kind(self)
        return cast(F, self._features[kind])

    @property
    def tabs(self) -> list[Tab]:
        return list(self._tabs.values())

    @property
    def sessions(self) -> list[Session]:
        return list(self._sessions.values())

    @property
    def default_session(self) -> Session:
        """The browser's own cookies: a profile's, the person's, or else a temporary profile's."""
        if self._default is None or self._default.handle not in self._sessions:
            # What a closed session leaves in a temporary profile must not greet the next.
            reused = self._default is not None and not (self.settings.attached or self.settings.profile)
            self._default = self._add_session(isolated=reused, seed=self.seed)
        return self._default

    def tabs_of(self, session: Session) -> list[Tab]:
        return [tab for tab in self.tabs if tab.session is session]

    def find_tab(self, handle: str | None) -> Tab | None:
        return self._tabs.get(handle or "")

    def tab_holding(self, frame_id: str) -> Tab | None:
        return next((tab for tab in self.tabs if frame_id in tab.driver.frames.by_id), None)

    def tab(self, handle: str) -> Tab:
        if tab := self.find_tab(handle.strip().lower()):
            return tab
        others = f"Open tabs: {', '.join(self._tabs)}." if self._tabs else "No tab is open; navigate to a URL."
        raise InputError("unknown_tab", f"There is no open tab {handle[:20]!r}. {others}")

    async def open(self, url: str | None = None, session: Session | None = None) -> Tab:
        """A new tab, at `url` if one is given."""
        session = session or self.default_session
        if session.handle not in self._sessions:
            raise InputError("session_closed", f"Session {session.handle} is closed. Open a new one.")
        async with self.connector.idle.call():
            with self.room_for_tab():
                tab = self.add_tab(session, await session.new_driver())
        try:
            if url:
                await calls.navigate(tab, url)
        except BaseException:
            await tab.close()
            raise
        return tab

    async def open_session(self, seed: SiteData | None = None) -> Session:
        """A session with cookies and storage of its own."""
        session = self._add_session(isolated=True, seed=seed)
        try:
            async with self.connector.idle.call():
                await session.link()
        except BaseException:
            await self.close_session(session)
            raise
        return session

    async def close_session(self, session: Session) -> None:
        for tab in self.tabs_of(session):
            await tab.close()
        self._sessions.pop(session.handle, None)
        await session.dispose()

    async def site_data(self, session: Session) -> SiteData:
        async with self.connector.idle.call():
            return await session.export(await session.link(), self._urls_in(session))

    async def close(self) -> None:
        try:
            for hook in () if self.connector.closed else self.closing_hooks:
                await hook()
        finally:
            await self._shut_down()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something in the background, until it ends or the browser closes."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    @contextmanager
    def room_for_tab(self) -> Iterator[None]:
        """Hold a place while a tab opens, so that callers side by side cannot pass the limit together."""
        most = self.settings.max_tabs
        if len(self._tabs) + self._tabs_opening >= most:
            raise InputError("too_many_tabs", f"{most} tabs are open, the most allowed. Close one.")
        self._tabs_opening += 1
        try:
            yield
        finally:
            self._tabs_opening -= 1

    def add_tab(self, session: Session, driver: Driver, *, opener: Tab | None = None, borrowed: bool = False) -> Tab:
        tab = Tab(session, f"t{next(self._tab_numbers)}", driver, self.tab_hooks, opener=opener, borrowed=borrowed)
        self._tabs[tab.handle] = tab
        return tab

    # What a link asks of its `Owner`.

    def on_driver(self, driver: Driver) -> None:
        def on_navigated(event: Json) -> None:
            tab = self._tabs.get(driver.handle)
            if session := tab.session if tab else self._default:  # A person at the window opens tabs too.
                session.note_visit(event["frame"]["url"])

        driver.channel.on("Page.frameNavigated", on_navigated)
        for hook in self.driver_hooks:
            hook(driver)

    def owns_popups_of(self, opener: Driver) -> bool:
        """The person may go on using a tab that we have borrowed, and what they open from it is theirs."""
        tab = self._tabs.get(opener.handle)
        return tab is not None and (not tab.borrowed or self.connector.idle.seconds < _POPUP_SECONDS)

    def on_popup(self, driver: Driver, opener: Driver) -> None:
        parent = self._tabs.get(opener.handle)
        arriving = sum(not popup.announced for popup in parent.popups) if parent else 0
        if parent is None or len(self._tabs) >= self.settings.max_tabs or arriving >= _MOST_ARRIVING:
            opener.report(Event("note", "The page opened a tab, which was closed again: too many are open."))
            opener.waits.release("popup")
            self.spawn(popups.turn_away(driver))
            return
        tab = self.add_tab(parent.session, driver, opener=parent)
        for hook in self.tab_hooks.popup_opened:
            hook(tab)
        # It outlasts the wait for it, so that a reply which gives up still names it.
        opener.waits.expect(f"new tab {tab.handle}", self.settings.settle_timeout + 1, tab)
        opener.waits.release("popup")
        self.spawn(popups.arrive(tab, opener, self.tab_hooks))

    def recipient_of(self, frame_id: str) -> Recipient | None:
        tab = self.tab_holding(frame_id)
        if tab is None:
            return None
        tab.driver.waits.release("download")
        return tab.session.recipient(tab.messenger)

    def _add_session(self, *, isolated: bool, seed: SiteData | None) -> Session:
        if (count := len(self._sessions)) >= self.settings.max_sessions:
            raise InputError("too_many_sessions", f"{count} sessions are open, the most allowed. Close one.")
        policy = SessionPolicy(self.settings, self.origins, self.files, self.secrets, self.file_hooks)
        handle = f"s{next(self._session_numbers)}"
        session = Session(self.connector, policy, self.ledger, handle, isolated=isolated, seed=seed)
        self._sessions[session.handle] = session
        return session

    def _urls_in(self, session: Session) -> list[str]:
        return [tab.driver.main.url for tab in self.tabs_of(session)]

    async def _watch_idle(self, link: Link) -> None:
        if self.connector.current is None and link.process and link.process.headless:
            self.spawn(self.connector.idle.watch(self._rest))

    async def _rest(self) -> None:
        """Close an idle browser. Its tabs stay listed, and each comes back when it is next used."""
        link = self.connector.live
        if link is None or link.downloads.running:
            return
        try:
            for session in self.sessions:
                await session.put_aside(link, self._urls_in(session))
        except SurefootError as error:
            log.warning("The idle browser stays open, because its logins could not be kept: %s", error)
            return
        link.root.end(RESTED)
        await link.close()

    async def _shut_down(self) -> None:
        self.connector.closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        link = await self.connector.surrender()
        with self._resources:
            if link:
                await self._leave(link)

    async def _leave(self, link: Link) -> None:
        try:
            # Tabs go first where the browser lives on, and where they would outlive the gate by a moment.
            if link.alive and (not link.process or self.settings.guards_requests):
                await asyncio.gather(*(link.release(tab.driver, close=not tab.borrowed) for tab in self.tabs))
        finally:
            await link.close()
