"""A workspace as the watch page knows it."""

import math
from dataclasses import asdict

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.approvals import Approvals, HeldPlan, HeldWrite, Progress
from surefoot.engine.features.takeover import Takeover
from surefoot.engine.features.takeover.covering import CoveredPictures
from surefoot.engine.features.takeover.live_view import covering, dialog_number, outage
from surefoot.engine.values.quoting import clip
from surefoot.engine.values.redaction import scrub
from surefoot.server.addresses import Message
from surefoot.server.watch.history import History
from surefoot.tools.tool import Reply
from surefoot.tools.workspace import Workspace

_LINES_AROUND = 40


class Desk:
    def __init__(self, title: str, browser: Browser) -> None:
        self.title = title
        self.browser = browser
        self.workspace = Workspace(browser)
        self.takeover = browser.feature(Takeover)
        self.approvals = browser.feature(Approvals)
        self.pictures = browser.feature(CoveredPictures)
        self.history = History(browser)
        self.calls_in_flight = 0
        self.has_agent = True
        """A replay has none, so it has no calls, and nobody to hand its browser back to."""
        self._program: tuple[object, Message] = None, {}

    def describe(self) -> Message:
        request, approvals = self.takeover.request, self.approvals
        asking = request and request.outcome is None and {"reason": request.reason, "tab": request.tab.handle}
        job = approvals.waiting[0].job if approvals.waiting else next(iter(approvals.jobs), None)
        current = (job and job.tab) or self.workspace.current
        if approvals.waiting or job:  # The call that typed a password into the form may still be under way.
            self.history.learn_passwords()
        return {
            "title": self.title,
            "agent": self.has_agent,
            "busy": self.calls_in_flight > 0 or not self.has_agent,
            "current": current and _surviving(current).handle,
            "tabs": [self._describe_tab(tab) for tab in self.browser.tabs],
            "request": asking or None,
            "writes": [self._describe_write(write) for write in approvals.waiting],
            "plans": [{"number": plan.number, "seconds": self._seconds_left(plan)} for plan in approvals.plans],
            "permissions": [
                {"number": each.number, "text": self.masked(each.text), "used": each.used}
                for each in approvals.permissions
            ],
            "counts": dict(approvals.decisions.counts),
            "program": self._describe_program(job) if job and job.code else None,
        }

    def describe_plan(self, plan: HeldPlan) -> Message:
        """All that does not change while it waits."""
        whole = {"title": plan.title, "notes": plan.notes, "proposals": [asdict(each) for each in plan.proposals]}
        return {"number": plan.number, **scrub(whole, self.masked)}

    def masked(self, text: str) -> str:
        return self.history.masked(self.browser.secrets.redact(text))

    def _seconds_left(self, held: HeldWrite | HeldPlan) -> int:
        return max(0, math.ceil(self.approvals.seconds_left(held)))

    def _describe_write(self, write: HeldWrite) -> Message:
        return {
            "number": write.number,
            "tab": write.tab.handle,
            "method": write.method,
            "url": self.masked(write.url),
            "fields": scrub(write.fields, self.masked),
            "step": self.masked(write.subject.step),
            "after": self.masked(write.subject.after),
            "record": self.masked(write.subject.record),
            "skippable": self.approvals.can_skip(write),
            "seconds": self._seconds_left(write),
        }

    def _describe_program(self, job: Progress) -> Message:
        """Its lines around the one that it is at, masked as they will be in the list of calls."""
        line = job.line or 1
        if self._program[0] != (place := (job.code, line)):
            listed = History(self.browser)
            listed.add("browser_program", {"code": job.code}, Reply(""), 0)
            first = max(1, line - _LINES_AROUND)
            lines = listed.calls[-1].arguments["code"].rstrip().split("\n")[first - 1 : line + _LINES_AROUND]
            self._program = place, {"first": first, "line": line, "lines": [clip(each, 500) for each in lines]}
        return self._program[1]

    def _describe_tab(self, tab: Tab) -> Message:
        shown, dialog, down = tab.shown, scrub(tab.dialog, self.history.masked), outage(tab)
        return {
            "handle": tab.handle,
            "opener": tab.opener and tab.opener.handle,
            "url": self.history.masked(tab.url)[:500],
            "title": self.history.masked(shown.title) if shown and shown.url == tab.url else "",
            "dialog": asdict(dialog) | {"number": dialog_number(tab)} if dialog and not down else None,
            "covering": covering(tab),
            "outage": down,
        }


def _surviving(tab: Tab) -> Tab:
    """A popup that has closed gives way to its opener."""
    return _surviving(tab.opener) if tab.closed and tab.opener else tab
