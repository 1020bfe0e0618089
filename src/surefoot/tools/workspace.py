"""One caller's browser, and the tab that its calls mean when they name none."""

import asyncio
import math
import time
from collections.abc import Iterable
from functools import cached_property

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.write_news import WriteNews
from surefoot.engine.values.steps import as_ref
from surefoot.errors import InputError
from surefoot.models import Models
from surefoot.programs.interpreter import Interpreter
from surefoot.render.menus import Menus
from surefoot.settings import Settings
from surefoot.tools.retries import Retries


class Workspace:
    def __init__(self, browser: Browser, settings: Settings | None = None) -> None:
        """`settings` may name other models than the browser's own do."""
        self.browser = browser
        self.settings = settings or browser.settings
        self._current: Tab | None = None
        self.writes = WriteNews(browser, every_tab=False)
        self.retries = Retries(browser)
        self.menus = Menus()
        self.programs = Interpreter(browser, self.menus)
        self.sites_seen: set[str] = set()
        """The origins whose recipes the caller has been told of."""
        self.over_mcp = False
        """If so, the caller has only the tools that are listed, and long jobs pause before its patience ends."""
        self._opening = asyncio.Lock()

    @property
    def current(self) -> Tab | None:
        return self._current

    @current.setter
    def current(self, tab: Tab | None) -> None:
        self._current = tab and self._followed(tab)

    def _followed(self, tab: Tab) -> Tab:
        self.writes.follow(tab)
        return tab

    @cached_property
    def models(self) -> Models:
        """The caller's models, whose connections close with the browser."""
        models = Models.from_settings(self.settings)
        self.browser.closing_hooks.append(models.aclose)
        return models

    def pause_time(self) -> float:
        """When a job that begins now is to pause, by the monotonic clock."""
        return time.monotonic() + self.settings.pause_after if self.over_mcp else math.inf

    def tab(self, handle: str | None, targets: Iterable[str | None] = ()) -> Tab:
        """The tab that a call names, or else the one that its refs are from, or else the current one."""
        if handle:
            return self._followed(self.browser.tab(handle))
        for ref in filter(None, map(as_ref, targets)):
            if owner := next((tab for tab in self.browser.tabs if tab.has_ref(ref)), None):
                return self._followed(owner)
        tab = self.current
        if tab is None:
            others = " Or switch to an open tab." if self.browser.tabs else ""
            raise InputError("no_tab", f"No page is open. Call browser_navigate with a url.{others}")
        if tab.closed and self.return_to_opener():
            assert self.current
            raise InputError(
                "tab_closed", f"{tab.handle} has closed. Nothing was done; you are back in {self.current.handle}."
            )
        return tab

    def return_to_opener(self) -> bool:
        """If the current tab is a popup that has closed, make its opener current."""
        tab = self.current
        if tab and tab.closed and tab.opener and not tab.opener.closed:
            self.current = tab.opener
        return self.current is not tab

    async def current_or_new(self) -> Tab:
        async with self._opening:
            if self.current is None or self.current.closed:
                self.current = await self.browser.open()
            return self.current
