"""A session: the cookies, storage and downloads that some tabs share, and share with no other session."""

import asyncio
from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from surefoot.cdp.connection import Disconnected
from surefoot.engine.browser.connector import Connector
from surefoot.engine.browser.link import Link
from surefoot.engine.browser.site_data import SiteData, export_from, import_into
from surefoot.engine.driver.downloads import Recipient
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.ledger.ledger import Ledger
from surefoot.engine.values.diagnostics import Download
from surefoot.engine.values.journal import Entry
from surefoot.policy.origins import origin_of
from surefoot.policy.session import SessionPolicy

_MOST_ORIGINS = 200
_MOST_ENTRIES = 1000


class Session:
    def __init__(
        self,
        connector: Connector,
        policy: SessionPolicy,
        ledger: Ledger,
        handle: str,
        *,
        isolated: bool,
        seed: SiteData | None,
    ) -> None:
        """`seed` holds the logins that it starts with."""
        self.handle = handle
        self.downloads: list[Download] = []
        self.connector = connector
        self.settings = connector.settings
        self.policy = policy
        self.ledger = ledger
        self.journal: deque[Entry] = deque(maxlen=_MOST_ENTRIES)
        self.context_id: str | None = None
        self._isolated = isolated
        self.seed = seed
        self._put_aside: SiteData | None = None
        self._visited: dict[str, None] = {}
        self._link: Link | None = None
        self._joining = asyncio.Lock()

    @property
    def outlives_link(self) -> bool:
        """Whether its logins are kept by a profile or by someone's own browser, and not only in our memory."""
        return not self._isolated and bool(self.settings.profile or self.settings.attached)

    async def dispose(self) -> None:
        """Forget its cookies, unless they are the browser's own."""
        if self.context_id and self._link:
            with suppress(Disconnected):  # It went with the browser.
                await self._link.root.send("Target.disposeBrowserContext", browserContextId=self.context_id)

    async def new_driver(self) -> Driver:
        return await (await self.link()).new_tab(self.context_id)

    async def link(self) -> Link:
        """The browser, started if need be, with this session's place in it."""
        async with self._joining:
            link = await self.connector.link()
            if link is not self._link:
                await self._join(link)
                self._link = link
            return link

    def recipient(self, told: Driver) -> Recipient:
        return Recipient(told, self.policy, self.downloads, self.context_id)

    def note_visit(self, url: str) -> None:
        """Remember an origin that may have stored something."""
        if origin := origin_of(url):
            self._visited.pop(origin, None)
            self._visited[origin] = None
            if len(self._visited) > _MOST_ORIGINS:
                del self._visited[next(iter(self._visited))]

    async def export(self, link: Link, open_urls: Iterable[str]) -> SiteData:
        """Its cookies, and the local storage of the origins that it has visited."""
        for url in open_urls:
            self.note_visit(url)
        return await export_from(link, self.context_id, list(self._visited))

    async def put_aside(self, link: Link, open_urls: Iterable[str]) -> None:
        """Keep the logins in memory for the next browser, since this one is about to close."""
        if link is self._link and not self.outlives_link:
            self._put_aside = await self.export(link, open_urls)

    async def _join(self, link: Link) -> None:
        if self._isolated:
            link.connection.require("sessions")
            created = await link.root.send("Target.createBrowserContext", disposeOnDetach=True)
            self.context_id = created["browserContextId"]
        link.downloads.enable(self.context_id)
        if permissions := self.settings.cdp_permissions():
            link.connection.require("permissions")
            await link.root.send("Browser.grantPermissions", permissions=permissions, browserContextId=self.context_id)
        if (data := self._put_aside or self.seed) and not (self._link and self.outlives_link):
            await import_into(link, self.context_id, data)
            for store in data.origins:
                self.note_visit(store.origin)
        self._put_aside = None
