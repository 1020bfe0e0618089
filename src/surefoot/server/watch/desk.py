"""A workspace as the watch page knows it."""

import math
import time
from dataclasses import asdict

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.approvals import Approvals, HeldWrite
from surefoot.engine.features.takeover import Takeover
from surefoot.engine.features.takeover.live_view import dialog_number, outage
from surefoot.engine.values.redaction import scrub
from surefoot.server.addresses import Message
from surefoot.server.watch.history import History
from surefoot.tools.workspace import Workspace


class Desk:
    def __init__(self, title: str, browser: Browser) -> None:
        self.title = title
        self.browser = browser
        self.workspace = Workspace(browser)
        self.takeover = browser.feature(Takeover)
        self.approvals = browser.feature(Approvals)
        self.history = History(browser)
        self.calls_in_flight = 0

    def describe(self) -> Message:
        request, current = self.takeover.request, self.workspace.current
        asking = request and request.outcome is None and {"reason": request.reason, "tab": request.tab.handle}
        if self.approvals.waiting:  # The call that typed a password into the form may still be under way.
            self.history.learn_passwords()
        return {
            "title": self.title,
            "busy": self.calls_in_flight > 0,
            "current": current and _surviving(current).handle,
            "tabs": [self._describe_tab(tab) for tab in self.browser.tabs],
            "request": asking or None,
            "writes": [self._describe_write(write) for write in self.approvals.waiting],
        }

    def _describe_write(self, write: HeldWrite) -> Message:
        return {
            "number": write.number,
            "method": write.method,
            "url": self.history.masked(write.url),
            "fields": scrub(write.fields, self.history.masked),
            "seconds": max(0, math.ceil(write.expires - time.monotonic())),
        }

    def _describe_tab(self, tab: Tab) -> Message:
        shown, dialog, down = tab.shown, scrub(tab.dialog, self.history.masked), outage(tab)
        return {
            "handle": tab.handle,
            "opener": tab.opener and tab.opener.handle,
            "url": self.history.masked(tab.url)[:500],
            "title": self.history.masked(shown.title) if shown and shown.url == tab.url else "",
            "dialog": asdict(dialog) | {"number": dialog_number(tab)} if dialog and not down else None,
            "hidden": not tab.session.policy.allows_artifacts,
            "outage": down,
        }


def _surviving(tab: Tab) -> Tab:
    """A popup that has closed gives way to its opener."""
    return _surviving(tab.opener) if tab.closed and tab.opener else tab
