"""`Browser`, `Session` and `Tab`, and the way between them and the engine's objects of those names."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Self
from weakref import WeakValueDictionary

from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser as EngineBrowser
from surefoot.engine.browser.session import Session as EngineSession
from surefoot.engine.browser.tab import Tab as EngineTab
from surefoot.engine.features.lists.lists import Lists, records_on
from surefoot.engine.features.lists.whole_list import WholeReading
from surefoot.engine.features.recorders import Recorders
from surefoot.engine.features.screenshots import screenshot
from surefoot.engine.features.standard import standard_browser
from surefoot.engine.values.reading import Reading
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Found, Image, Receipt, StepResult, Verdict, View
from surefoot.engine.values.steps import Check, Go, Step
from surefoot.render.trace import TraceHtml
from surefoot.settings import Settings
from surefoot.storage import Artifact

_tabs: WeakValueDictionary[EngineTab, Tab] = WeakValueDictionary()
_sessions: WeakValueDictionary[EngineSession, Session] = WeakValueDictionary()
"""One face for each, so that `is` and `in` work."""


class Tab:
    """Calls on one tab run in order, and tabs run side by side."""

    def __init__(self, browser: EngineBrowser, tab: EngineTab) -> None:
        self._browser = browser
        self._tab = tab

    @property
    def handle(self) -> str:
        return self._tab.handle

    @property
    def url(self) -> str:
        return self._tab.url

    @property
    def closed(self) -> bool:
        return self._tab.closed

    @property
    def session(self) -> Session:
        return public_session(self._browser, self._tab.session)

    async def navigate(
        self, url: str | None = None, *, go: Go | None = None, find: str | None = None, budget: int | None = None
    ) -> View:
        """Open `url`, or go back, forward or reload, and return the settled view, narrowed to what `find` matches."""
        return await calls.navigate(self._tab, url, go=go, find=find, budget=budget)

    async def observe(self, *, within: str | None = None, budget: int | None = None) -> View:
        """The view of the page, or of the part that `within` names."""
        return await calls.observe(self._tab, within=within, budget=budget)

    async def find(self, query: str, *, within: str | None = None) -> Found:
        """The lines of the whole page that hold `query`, or any of its parts between bars. Lists are scrolled."""
        return await calls.find(self._tab, query, within=within)

    async def act(
        self, *steps: Step, expect: Sequence[Check] = (), find: str | None = None, budget: int | None = None
    ) -> Receipt:
        """Do the steps in order, up to the first that is not done. What went wrong is in the receipt."""
        first = next((step.row for step in steps if isinstance(step, Step) and step.row), None)
        if isinstance(first, dict):
            async with self._tab.hold():
                try:
                    row = await self._browser.feature(Lists).bring(self._tab, first, math.inf)
                except Refusal as refusal:
                    refused = StepResult(steps[0], "refused", None, refusal.code, refusal.message)
                    return Receipt((refused, *(StepResult(step, "skipped") for step in steps[1:])))
                steps = tuple(step.model_copy(update={"row": row}) if step.row == first else step for step in steps)
        return await calls.act(self._tab, *steps, expect=expect, find=find, budget=budget)

    async def rows(self, within: str | None = None, *, all: bool = False) -> list[dict[str, str]]:
        """The main table or list as records. With `all`, those of all its pages, or an error if some are missing."""
        lists = self._browser.feature(Lists)
        pages = lists.pages(self._tab, within)
        async with self._tab.hold():
            if all:
                return [dict(each) for each in (await lists.read_all(WholeReading(pages), math.inf)).records]
            return records_on(await pages.sheet())

    async def verify(self, *checks: Check, timeout: float | None = None) -> Verdict:
        """Judge the checks, waiting up to `timeout` seconds for all to hold."""
        return await calls.verify(self._tab, *checks, timeout=timeout)

    async def read(
        self,
        *,
        query: str | None = None,
        format: str = "markdown",
        target: str | None = None,
        cursor: str | None = None,
        fields: Any = None,
        budget: int | None = None,
    ) -> Reading:
        """Read the page, an element or a downloaded PDF: whole, as the passages for `query`, or as `fields`."""
        return await calls.read(
            self._tab, query=query, format=format, target=target, cursor=cursor, fields=fields, budget=budget
        )

    async def screenshot(
        self, target: str | None = None, *, full_page: bool = False, labels: bool = False, tile: int = 1
    ) -> Image:
        """A JPEG of the viewport, an element or one tile of the whole page. `labels` draws the refs on it."""
        return await screenshot(self._tab, target, full_page=full_page, labels=labels, tile=tile)

    async def close(self) -> None:
        """Close the tab. One that was the person's own is only given back."""
        await self._tab.close()


class Session:
    """Tabs that share cookies and storage, and share nothing with any other session."""

    def __init__(self, browser: EngineBrowser, session: EngineSession) -> None:
        self._browser = browser
        self._session = session

    @property
    def handle(self) -> str:
        return self._session.handle

    @property
    def tabs(self) -> list[Tab]:
        return [public_tab(self._browser, tab) for tab in self._browser.tabs_of(self._session)]

    async def open(self, url: str | None = None) -> Tab:
        """A new tab, at `url` if one is given."""
        return public_tab(self._browser, await self._browser.open(url, self._session))

    async def close(self) -> None:
        """Close its tabs, and forget its cookies unless they are the browser's own."""
        await self._browser.close_session(self._session)


class Browser:
    """Starts when the first tab is opened, and leaves nothing behind when closed."""

    def __init__(self, settings: Settings) -> None:
        self._browser = browser_for(settings)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def tabs(self) -> list[Tab]:
        return [public_tab(self._browser, tab) for tab in self._browser.tabs]

    @property
    def sessions(self) -> list[Session]:
        return [public_session(self._browser, session) for session in self._browser.sessions]

    @property
    def recordings(self) -> list[Artifact]:
        """The traces, HAR files and videos that have been written. All have, once the browser is closed."""
        return self._browser.feature(Recorders).files

    def tab(self, handle: str) -> Tab:
        """The open tab with this handle, such as "t2"."""
        return public_tab(self._browser, self._browser.tab(handle))

    async def open(self, url: str | None = None) -> Tab:
        """A new tab in the default session, at `url` if one is given."""
        return public_tab(self._browser, await self._browser.open(url))

    async def new_session(self) -> Session:
        """A session with cookies and storage of its own."""
        return public_session(self._browser, await self._browser.open_session())

    async def close(self) -> None:
        await self._browser.close()


def browser_for(settings: Settings) -> EngineBrowser:
    """The engine's browser, whole. It gets the trace's writer here, as the engine makes no text."""
    browser = standard_browser(settings)
    if settings.record_trace:
        browser.feature(Recorders).start_trace(TraceHtml)
    return browser


def engine_browser(held: Browser | Session | Tab) -> EngineBrowser:
    return held._browser


def engine_session(session: Session) -> EngineSession:
    return session._session


def engine_tab(tab: Tab) -> EngineTab:
    return tab._tab


def public_session(browser: EngineBrowser, session: EngineSession) -> Session:
    return _sessions.setdefault(session, Session(browser, session))


def public_tab(browser: EngineBrowser, tab: EngineTab) -> Tab:
    return _tabs.setdefault(tab, Tab(browser, tab))
