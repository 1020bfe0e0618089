"""A tab: its state, and its turn. Calls on one tab run in order, each under one deadline."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TypeVar

from surefoot.cdp.connection import CLOSED, Disconnected
from surefoot.engine.browser import recovery
from surefoot.engine.browser.link import Link
from surefoot.engine.browser.session import Session
from surefoot.engine.driver import navigation
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.emulation import viewport_of
from surefoot.engine.observe.search import narrowed_view
from surefoot.engine.values.diagnostics import Logged, LoggedRequest
from surefoot.engine.values.journal import Entry, Look
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.results import Dialog, Event, View
from surefoot.errors import BrowserError, SurefootError

T = TypeVar("T")

_CONSOLE_PATIENCE = 3
_holds: ContextVar[tuple[object, ...]] = ContextVar("holds", default=())


@dataclass
class TabHooks:
    """How a browser and its features hear of its tabs."""

    closed: list[Callable[[Tab], object]] = field(default_factory=list)
    popup_opened: list[Callable[[Tab], object]] = field(default_factory=list)
    """Each is told before the popup's driver starts."""
    popup_loaded: list[Callable[[Tab], Awaitable[None]]] = field(default_factory=list)
    """Each is awaited before the popup's opener is told of it."""
    first_view: list[Callable[[Tab, View], Awaitable[View]]] = field(default_factory=list)
    """Each may add to a document's first view what its text cannot convey."""
    revived: list[Callable[[Tab], Awaitable[None]]] = field(default_factory=list)
    """Each gives a tab's new driver its part of the tab's `look`, before the page is loaded again."""


class Tab:
    """Outlives its driver, so that a crash costs the caller no handle. Only the engine uses `driver` and `call`."""

    def __init__(
        self, session: Session, handle: str, driver: Driver, hooks: TabHooks, *, opener: Tab | None, borrowed: bool
    ) -> None:
        self.session = session
        self.settings = session.settings
        self.handle = handle
        self.opener = opener
        """The tab whose page opened this one."""
        self.family: str = opener.family if opener else handle
        """The first tab of those that opened each other. They write for each other, too."""
        self.popups: list[Tab] = []
        """The open tabs that this one's page opened."""
        self.borrowed = borrowed
        """Whether it is the person's own, to be given back and never closed."""
        self.announced = opener is None
        self.lost_typing = False
        self.losses = 0
        """How often a crash has taken what was typed."""
        self._hooks = hooks
        self._closed = False
        self._turn = asyncio.Lock()
        self._job = asyncio.Lock()
        self._holder: object = None
        self._suspect = False
        self._began = 0.0
        size = viewport_of(self.settings)
        self.look = self._look_at_call = Look(size and f"{size.width}x{size.height}")
        self._adopt(driver)
        if opener:
            opener.popups.append(self)

    @property
    def url(self) -> str:
        return self.scrubbed(self.driver.main.url)

    @property
    def closed(self) -> bool:
        return self._closed or self.session.connector.closed

    @property
    def busy(self) -> bool:
        return self._turn.locked()

    @property
    def types(self) -> bool:
        """Whether a call is under way that has sent keys or text."""
        return self.busy and self.driver.typing.keyed >= self._began

    @property
    def held(self) -> bool:
        """Whether a call or a job is under way in it."""
        return self._job.locked()

    @property
    def shown(self) -> View | None:
        """The view that the caller last had."""
        return self.scrubbed(self.driver.shown.view)

    @property
    def dialog(self) -> Dialog | None:
        return self.scrubbed(self.driver.dialogs.open)

    @property
    def messenger(self) -> Driver:
        """Where its news goes. The caller has not heard of a new popup, which may close again at once."""
        return (self.opener if self.opener and not self.announced else self).driver

    def has_ref(self, ref: str) -> bool:
        return self.driver.refs.get(ref) is not None

    def forget_answer(self) -> None:
        """Drop an answer that waits for the next dialog."""
        self.driver.dialogs.forget_answer()

    def take_events(self) -> tuple[Event, ...]:
        return self.scrubbed(self.driver.take_events())

    async def console(self) -> tuple[list[Logged], int]:
        """The latest messages, and how many there have been. Like `requests`, it works while the page hangs."""
        driver = self.driver
        with suppress(Disconnected):  # What it logged before it went is still worth having.
            await driver.await_hot_update()
        await driver.console.complete(list(driver.console.entries), _CONSOLE_PATIENCE)
        return self.scrubbed([each.logged() for each in driver.console.entries]), driver.console.total

    def requests(self) -> tuple[list[LoggedRequest], int]:
        return self.scrubbed([each.logged() for each in self.driver.network.exchanges]), self.driver.network.total

    async def close(self) -> None:
        """Close the tab. One that was the person's own is only given back."""
        if self._suspect and not (self._closed or self.driver.dialogs.open):
            await recovery.answers(self.driver)  # The page has yet to tell what a call that was cut short has sent.
        if not self._closed:
            self._forget()
            if link := self.session.connector.live:
                await link.release(self.driver, close=not self.borrowed)

    @asynccontextmanager
    async def hold(self) -> AsyncIterator[None]:
        """Keep the tab for a job of several calls. Other callers' calls wait until it has ended."""
        if self._holder in _holds.get():
            yield
            return
        async with self._job:
            self._holder = object()
            token = _holds.set((*_holds.get(), self._holder))
            try:
                yield
            finally:
                self._holder = None
                _holds.reset(token)

    @asynccontextmanager
    async def call(self, *, reload: bool = True, seconds: float | None = None) -> AsyncIterator[Driver]:
        """Take the tab's turn, with a driver that works. Every feature of the engine runs inside one of these."""
        seconds = seconds or self.settings.call_timeout
        async with self.hold(), self._turn, self.session.connector.idle.call(), self._reporting_errors():
            try:
                self._began = time.monotonic()
                self.driver.allow(seconds)
                await self._recover(reload)
                self._look_at_call = self.look
                self.driver.allow(seconds)
                async with asyncio.timeout(seconds):
                    await self.driver.await_hot_update()
                    yield self.driver
            except TimeoutError:
                self._suspect = True
                what = "is still waiting for the next page" if self.driver.main.navigating else "did not answer"
                raise BrowserError(
                    "timeout", f"The page {what} after {seconds:g} s. The tab can still be used."
                ) from None
            except asyncio.CancelledError:
                self._suspect = True
                raise
            except SurefootError as error:
                error.message, error.data = self.scrubbed(error.message), self.scrubbed(error.data)
                error.args = error.code, error.message
                if isinstance(error, Disconnected) and not self.closed:
                    error.message += " The next call brings it back."
                raise

    def scrubbed(self, value: T) -> T:
        """`value` without secrets. All that leaves a tab passes through here."""
        secrets = self.session.policy.secrets
        return scrub(value, secrets.withhold) if secrets.withholds else value

    async def deliver(self, name: str, result: T) -> T:
        """A call's result, without secrets, once the recorders have had it."""
        result = self.scrubbed(result)
        for hook in self.driver.result_hooks:
            await hook(name, result, time.monotonic() - self._began)
        return result

    def record(self, entry: Entry) -> None:
        step = entry.step and entry.step.portable(mac=self.driver.mac)
        look = self._look_at_call if self.busy else self.look  # The call may have used a mock up.
        self.session.journal.append(self.scrubbed(replace(entry, step=step, look=look)))

    def record_other(self, what: str) -> None:
        """Note something that was done to the tab, and that a recipe will lack."""
        self.record(Entry("other", self.handle, self.driver.main.url, arguments={"what": what}))

    async def show(self, budget: int, find: str | None = None, trouble: str = "") -> View:
        """The view, with all that has happened to the tab since the caller last heard."""
        view = await self.present(await narrowed_view(self.driver, budget, find, trouble))
        return replace(view, events=self.driver.take_events())

    async def present(self, view: View) -> View:
        """Note that a view is being shown: later changes are told against it."""
        driver = self.driver
        if not view.dialog:
            driver.shown.note(view)
            if driver.shown.introduce(view.document):
                for hook in self._hooks.first_view:
                    view = await hook(self, view)
        return view

    async def revive(self, *, reload: bool) -> None:
        """Get a working driver, and tell the caller what was lost. `reload` returns the tab to its address."""
        old, session = self.driver, self.session
        if old.crashed and session.connector.current:  # It may be the whole browser that has stopped answering.
            await session.connector.current.drop_if_hung()
        link = await session.link()
        kept = await self._attach_again(link)
        driver = kept or await session.new_driver()
        if self.closed:  # Someone closed it meanwhile.
            await link.release(driver, close=not (kept and self.borrowed))
            raise BrowserError("tab_closed", f"{self.handle} is not open any more. List the tabs, or navigate.")
        self._adopt(driver)
        driver.events.extend(old.take_events())
        if kept:
            driver.report(Event("note", recovery.reconnected(self.look)))
            await recovery.restore_look(driver, (hook(self) for hook in self._hooks.revived))
            return
        driver.report(Event("note", recovery.losses(old, logins_kept=session.outlives_link)))
        was_ours, self.borrowed, self.lost_typing = not self.borrowed, False, old.typing.unsaved
        await recovery.restore_look(driver, (hook(self) for hook in self._hooks.revived))
        self.losses += self.lost_typing
        await recovery.start_over(driver, old, link, close_old=was_ours, reload=reload)

    async def _attach_again(self, link: Link) -> Driver | None:
        try:
            return await recovery.attach_again(self.driver, link)
        except BrowserError as error:
            if error.code != "cannot_attach":
                raise
            if self.borrowed:
                self._forget()
                raise
            return None

    def _adopt(self, driver: Driver) -> None:
        def on_closed(_: object) -> None:
            # A tab that went with the whole browser stays listed, and comes back when it is next used.
            if self.driver is driver and driver.channel.connection.root.closed is None:
                self._forget()
                if self.opener and self.announced:
                    self.opener.driver.report(Event("closed", tab=self.handle))

        self.driver = driver
        driver.adopt(self.handle, self.family, self.session.ledger)
        driver.channel.on(CLOSED, on_closed)

    def _forget(self) -> None:
        if not self._closed:
            self._closed = True
            if self.opener:
                self.opener.popups.remove(self)
            for hook in self._hooks.closed:
                hook(self)

    async def _recover(self, reload: bool) -> None:
        driver = self.driver
        if self.closed:
            why = driver.channel.closed or "It was closed."
            raise BrowserError("tab_closed", f"{self.handle} is not open any more. {why} List the tabs, or navigate.")
        if self._suspect and not driver.channel.closed:
            await recovery.unstick(driver)
        self._suspect = False
        navigation.give_up_if_overdue(driver)
        if driver.crashed or driver.channel.closed:
            await self.revive(reload=reload)

    @asynccontextmanager
    async def _reporting_errors(self) -> AsyncIterator[None]:
        try:
            yield
        except SurefootError as error:
            await self.deliver("error", error)
            raise
