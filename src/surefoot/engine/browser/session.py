"""A session: tabs that share cookies and storage, and share nothing with any other session."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from surefoot.cdp.connection import Disconnected
from surefoot.engine.browser.link import Link
from surefoot.engine.browser.site_data import SiteData, export_from, import_into
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.downloads import Download, Recipient
from surefoot.engine.driver.driver import Driver
from surefoot.engine.values.journal import new_journal
from surefoot.errors import InputError
from surefoot.policy.origins import origin_of
from surefoot.policy.session import Limits

if TYPE_CHECKING:
    from surefoot.engine.browser.host import Host

_MOST_ORIGINS = 200


class Session:
    def __init__(self, host: Host, handle: str, *, isolated: bool, seed: SiteData | None) -> None:
        """`seed` holds the logins that it starts with."""
        self.handle = handle
        self.downloads: list[Download] = []
        self.host = host
        self.limits = Limits(host.settings, host.origins, host.files, host.secrets, host.gate.guard_files)
        self.journal = new_journal()
        self.context_id: str | None = None
        self._isolated = isolated
        self._seed = seed
        self._put_aside: SiteData | None = None
        self._visited: dict[str, None] = {}
        self._link: Link | None = None
        self._joining = asyncio.Lock()

    @property
    def tabs(self) -> list[Tab]:
        return [tab for tab in self.host.tabs.values() if tab.session is self]

    @property
    def outlives_link(self) -> bool:
        """Whether its logins are kept by a profile or by someone's own browser, and not only in our memory."""
        return not self._isolated and bool(self.host.settings.profile or self.host.settings.attached)

    async def open(self, url: str | None = None) -> Tab:
        """A new tab, at `url` if one is given."""
        tab = await self.new_tab()
        try:
            if url:
                await tab.navigate(url)
        except BaseException:
            await tab.close()
            raise
        return tab

    async def close(self) -> None:
        """Close its tabs, and forget its cookies unless they are the browser's own."""
        await self.host.before_closing(self)
        for tab in self.tabs:
            await tab.close()
        self.host.sessions.pop(self.handle, None)
        if self.context_id and self._link:
            with suppress(Disconnected):  # It went with the browser.
                await self._link.root.send("Target.disposeBrowserContext", browserContextId=self.context_id)

    async def new_tab(self) -> Tab:
        if self.handle not in self.host.sessions:
            raise InputError("session_closed", f"Session {self.handle} is closed. Open a new one.")
        async with self.host.idle.call():
            with self.host.room_for_tab():
                return self.host.add_tab(self, await self.new_driver())

    async def new_driver(self) -> Driver:
        return await (await self.link()).new_tab(self.context_id)

    async def link(self) -> Link:
        """The browser, started if need be, with this session's place in it."""
        async with self._joining:
            link = await self.host.link()
            if link is not self._link:
                await self._join(link)
                self._link = link
            return link

    def recipient(self, told: Driver) -> Recipient:
        return Recipient(told, self.limits, self.downloads, self.context_id)

    def note_visit(self, url: str) -> None:
        """Remember an origin that may have stored something."""
        if origin := origin_of(url):
            self._visited.pop(origin, None)
            self._visited[origin] = None
            if len(self._visited) > _MOST_ORIGINS:
                del self._visited[next(iter(self._visited))]

    async def site_data(self) -> SiteData:
        """Its cookies, and the local storage of the origins that it has visited."""
        async with self.host.idle.call():
            return await self._export(await self.link())

    async def put_aside(self, link: Link) -> None:
        """Keep the logins in memory for the next browser, since this one is about to close."""
        if link is self._link and not self.outlives_link:
            self._put_aside = await self._export(link)

    async def _export(self, link: Link) -> SiteData:
        for tab in self.tabs:
            self.note_visit(tab.driver.main.url)
        return await export_from(link, self.context_id, list(self._visited))

    async def _join(self, link: Link) -> None:
        if self._isolated:
            link.connection.require("sessions")
            created = await link.root.send("Target.createBrowserContext", disposeOnDetach=True)
            self.context_id = created["browserContextId"]
        link.downloads.enable(self.context_id)
        if permissions := self.host.settings.cdp_permissions():
            link.connection.require("permissions")
            await link.root.send("Browser.grantPermissions", permissions=permissions, browserContextId=self.context_id)
        if (data := self._put_aside or self._seed) and not (self._link and self.outlives_link):
            await import_into(link, self.context_id, data)
            for store in data.origins:
                self.note_visit(store.origin)
        self._put_aside = None
