"""One connection to a browser, over whichever transport the settings choose, and the tabs that it drives."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple, Protocol, Self

from surefoot.cdp import launcher
from surefoot.cdp.connection import CLOSED, Channel, Connection, Disconnected, Json, ProtocolError, Transport
from surefoot.cdp.tab_locks import TabLocks
from surefoot.engine.browser.openers import Openers
from surefoot.engine.driver.downloads import Downloads, Recipient
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.screencast import keep_drawing
from surefoot.errors import BrowserError
from surefoot.policy.origins import origin_of
from surefoot.settings import Settings

LinkHook = Callable[["Link"], Awaitable[None]]


class Owner(Protocol):
    """Whoever keeps the tabs that a link drives."""

    settings: Settings
    ref_numbers: Iterator[int]
    label: str

    def on_driver(self, driver: Driver) -> None:
        """A driver is about to start."""

    def owns_popups_of(self, opener: Driver) -> bool: ...

    def on_popup(self, driver: Driver, opener: Driver) -> None: ...

    def recipient_of(self, frame_id: str) -> Recipient | None: ...


class Abilities(NamedTuple):
    """What the other end of a link does for us. The rest we do ourselves."""

    keeps_owners: bool = True
    """It has no other user, or records whose each tab and popup is."""
    wakes_tabs: bool = True
    """A tab that is frozen answers nothing."""
    draws_hidden_tabs: bool = True
    tells_front_tab: bool = True


_DEBUGGING_PORT = Abilities(keeps_owners=False, wakes_tabs=False, draws_hidden_tabs=False, tells_front_tab=False)


class Link:
    def __init__(
        self, owner: Owner, transport: Transport, can: Abilities, process: launcher.BrowserProcess | None = None
    ) -> None:
        self.can = can
        self.process = process
        """None when the browser is someone else's."""
        self.connection = Connection(transport)
        self.root = self.connection.root
        self.version: Json = {}
        self.drivers: dict[str, Driver] = {}
        self.downloads = Downloads(self.root, process.scratch / "downloads" if process else None, owner.recipient_of)
        self.tab_locks = None if can.keeps_owners else TabLocks()
        self._owner = owner
        self._scratch_url = f"about:blank#{secrets.token_hex(8)}"
        self._scratch_tabs: dict[str, Channel] = {}
        self._shared_workers: dict[Channel, Callable[[], None]] = {}
        """For each, what makes the tabs that have come to its origin follow it."""
        self._popups: dict[str, Driver] = {}
        self._openers = Openers(self.drivers)
        self.root.on("Target.attachedToTarget", self._on_attached)
        self.root.on("Target.targetCreated", self._on_created)

    @classmethod
    async def open(cls, owner: Owner, on_waiting: Callable[[str], None], hooks: Sequence[LinkHook]) -> Self:
        """`on_waiting` is told what a slow start is waiting for."""
        settings = owner.settings
        if settings.extension:
            from surefoot.bridge import relay

            link = cls(owner, await relay.connect(owner.label, on_waiting), Abilities())
        elif settings.cdp:
            from surefoot.cdp import websocket

            socket = await websocket.connect(settings.cdp, settings.cdp_header, settings.launch_timeout)
            link = cls(owner, socket, _DEBUGGING_PORT)
        else:
            process = await launcher.launch(settings)
            # Without a window, each tab of ours is in front of its own.
            link = cls(owner, process.transport, Abilities(draws_hidden_tabs=process.headless), process)
        try:
            await link._greet()
            for hook in hooks:
                await hook(link)
        except BaseException:
            await link.close()
            raise
        return link

    @property
    def alive(self) -> bool:
        return self.root.closed is None

    async def new_tab(self, context_id: str | None) -> Driver:
        # In our own browser each tab has a window, so that it is not behind another and drawn less often.
        placing = {"newWindow": True} if self.process and self.process.headless else {"background": not self.process}
        async with self._new_target("about:blank", context_id, placing) as target_id:
            return await self.attach(target_id)

    @asynccontextmanager
    async def scratch_tab(self, context_id: str | None) -> AsyncIterator[Channel]:
        """A bare tab for a short job of our own. No caller and no recorder hears of it."""
        async with self._new_target(self._scratch_url, context_id, {"background": True}) as target_id:
            if target_id not in self._scratch_tabs:
                await self.root.send("Target.attachToTarget", targetId=target_id, flatten=True)
            yield self._scratch_tabs.pop(target_id)
            await self.root.send("Target.closeTarget", targetId=target_id)

    @asynccontextmanager
    async def in_time(self) -> AsyncIterator[None]:
        """Bound a wait on the browser itself, which no tab's deadline covers."""
        seconds = self._owner.settings.launch_timeout
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            message = f"The browser did not answer in {seconds:g} s. Try again, or run `surefoot doctor`."
            await self.drop_if_hung()
            raise BrowserError("no_answer", message) from None

    async def drop_if_hung(self) -> None:
        """Give up on our own browser if it answers nothing at all, so that the next use starts another."""
        if self.process:
            try:
                with suppress(Disconnected):  # It needs no dropping.
                    await asyncio.wait_for(self.root.send("Browser.getVersion"), self._owner.settings.launch_timeout)
            except TimeoutError:
                await self.connection.close()

    @asynccontextmanager
    async def _new_target(self, url: str, context_id: str | None, placing: Json) -> AsyncIterator[str]:
        """Open a tab, and close it again if the block fails or is cancelled, even before the browser has answered."""

        def discard(reply: asyncio.Future[Json]) -> None:
            if not reply.exception():
                self.root.send("Target.closeTarget", targetId=reply.result()["targetId"])

        creating = self.root.send("Target.createTarget", url=url, browserContextId=context_id, **placing)
        try:
            async with self.in_time():
                yield (await asyncio.shield(creating))["targetId"]
        except BaseException:
            creating.add_done_callback(discard)
            raise

    async def attach(self, target_id: str) -> Driver:
        if target_id not in self.drivers:
            if self.tab_locks and not self.tab_locks.take(target_id):
                raise BrowserError("cannot_attach", "Another agent holds that tab. Open a tab of your own.")
            try:
                await self.root.send("Target.attachToTarget", targetId=target_id, flatten=True)
            except ProtocolError as error:
                raise BrowserError("cannot_attach", error.reason) from error
            finally:
                if self.tab_locks and target_id not in self.drivers:
                    self.tab_locks.drop(target_id)
        driver = self.drivers.get(target_id)
        if driver is None:
            raise Disconnected("The tab closed as soon as it was opened.")
        for outcome in await asyncio.shield(driver.ready):
            if isinstance(outcome, BaseException):
                raise outcome
        return driver

    async def release(self, driver: Driver, *, close: bool) -> None:
        """Close a tab, or only stop driving it."""
        with suppress(ProtocolError, Disconnected):  # It has gone already.
            async with self.in_time():
                if close:
                    await self.root.send("Target.closeTarget", targetId=driver.target_id)
                else:
                    await self.root.send("Target.detachFromTarget", sessionId=driver.channel.id)
        driver.channel.end("The tab was closed.")

    async def close(self) -> None:
        try:
            await self.downloads.finish()
            await self.connection.close()
        finally:
            if self.process:
                await self.process.close()

    async def _greet(self) -> None:
        root, settings = self.root, self._owner.settings
        version = root.send("Browser.getVersion")
        if self.process:
            # New tabs are held until they are set up, so that nothing in them runs unwatched.
            watching = root.send(
                "Target.setAutoAttach",
                autoAttach=True,
                waitForDebuggerOnStart=True,
                flatten=True,
                filter=[{"type": "page"}, {"type": "shared_worker"}],
            )
        else:
            watching = root.send("Target.setDiscoverTargets", discover=True)
        try:
            async with asyncio.timeout(settings.launch_timeout):
                self.version = await version
                await watching
        except (Disconnected, TimeoutError) as error:
            if self.process:
                raise await self.process.explain_exit() from error
            raise BrowserError("no_answer", f"The browser did not answer. {error} Run `surefoot doctor`.") from error

    def _forget(self, driver: Driver) -> None:
        if self.drivers.get(driver.target_id) is driver:
            del self.drivers[driver.target_id]
            if self.tab_locks:
                self.tab_locks.drop(driver.target_id)

    def _on_created(self, event: Json) -> None:
        """In someone else's browser, only what our own tabs open is ours."""
        info = event["targetInfo"]
        if info["type"] == "shared_worker" and self._users_of(info):
            self.root.send("Target.attachToTarget", targetId=info["targetId"], flatten=True)
        opener = self._openers.in_their_browser(info)
        if opener and info["type"] == "page" and (self.can.keeps_owners or self._owner.owns_popups_of(opener)):
            self._popups[info["targetId"]] = opener
            self.root.send("Target.attachToTarget", targetId=info["targetId"], flatten=True)

    def _users_of(self, worker: Json) -> list[Driver]:
        """The browser does not say which tabs use a shared worker. Those of its origin may."""
        origin = origin_of(worker["url"].removeprefix("blob:"))
        here = (each for each in self.drivers.values() if each.context_id == worker.get("browserContextId"))
        if origin is None and self.process:  # It was made from a data: address, by any of them.
            return list(here)
        return [each for each in here if any(origin_of(frame.url) == origin for frame in each.frames.by_id.values())]

    def _share(self, channel: Channel, worker: Json) -> None:
        followers: set[Driver] = set()

        def follow() -> None:
            for driver in set(self._users_of(worker)) - followers:
                followers.add(driver)
                driver.follow_worker(channel, worker["targetId"])

        def start(_: object) -> None:
            if channel.closed is None:
                follow()
                channel.send("Runtime.runIfWaitingForDebugger")
                self._shared_workers[channel] = follow

        channel.on(CLOSED, lambda _: self._shared_workers.pop(channel, None))
        # It is announced before it has a process, and until then the browser drops rules for its network.
        channel.send("Runtime.getIsolateId").add_done_callback(start)

    def _follow_shared_workers(self, _: Json) -> None:
        for follow in self._shared_workers.values():
            follow()

    def _on_attached(self, event: Json) -> None:
        info, owner = event["targetInfo"], self._owner
        channel, target_id = self.connection.channel(event["sessionId"]), info["targetId"]
        if info["type"] == "shared_worker":
            self._share(channel, info)
            return
        if info["url"] == self._scratch_url:
            self._scratch_tabs[target_id] = channel
            channel.send("Runtime.runIfWaitingForDebugger")
            return
        if self.tab_locks:
            self.tab_locks.take(target_id)
        mac = "Macintosh" in self.version.get("userAgent", "")
        driver = self.drivers[target_id] = Driver(channel, info, owner.settings, owner.ref_numbers, mac=mac)
        channel.on(CLOSED, lambda _: self._forget(driver))
        opener = self._openers.in_our_browser(info) if self.process else self._popups.pop(target_id, None)
        if opener:
            owner.on_popup(driver, opener)
        owner.on_driver(driver)
        if not self.process:
            driver.channel_hooks.append(partial(self._openers.follow, driver))
        if not self.can.wakes_tabs:
            channel.send("Page.setWebLifecycleState", state="active")
        driver.start()
        channel.on("Page.frameNavigated", self._follow_shared_workers)
        if opener or not self.can.draws_hidden_tabs:
            keep_drawing(driver)
        if opener:  # They may share a window, and then one is behind the other.
            keep_drawing(opener)
