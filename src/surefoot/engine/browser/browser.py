"""The browser, as a caller holds it."""

from types import TracebackType
from typing import Self

from surefoot.engine.browser.host import Host
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.tab import Tab
from surefoot.errors import InputError
from surefoot.settings import Settings


class Browser:
    """Starts when the first tab is opened, and leaves nothing behind when closed."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.host = Host(settings)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        await self.close()

    @property
    def tabs(self) -> list[Tab]:
        return list(self.host.tabs.values())

    @property
    def sessions(self) -> list[Session]:
        return list(self.host.sessions.values())

    def tab(self, handle: str) -> Tab:
        """The open tab with this handle, such as "t2"."""
        if tab := self.host.tabs.get(handle.strip().lower()):
            return tab
        others = f"Open tabs: {', '.join(self.host.tabs)}." if self.host.tabs else "No tab is open; navigate to a URL."
        raise InputError("unknown_tab", f"There is no open tab {handle[:20]!r}. {others}")

    async def open(self, url: str | None = None) -> Tab:
        """A new tab in the default session, at `url` if one is given."""
        return await self.host.default_session.open(url)

    async def new_session(self) -> Session:
        """A session with cookies and storage of its own."""
        return await self.host.open_session()

    async def close(self) -> None:
        await self.host.close()
