"""A request that the browser holds for us: where it comes from, and sending or failing it."""

import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile
from typing import Any

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.ledger.causes import Cause
from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.driver.network import Approval, Exchange
from surefoot.engine.driver.tab_state import Withheld
from surefoot.engine.features.approval_requests import Subject
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.features.user_tabs import titles
from surefoot.engine.values.addresses import overriding_method
from surefoot.engine.values.quoting import clip, quote
from surefoot.engine.values.results import Control, View
from surefoot.engine.values.steps import Row, as_ref
from surefoot.errors import BrowserError

LOOK_AGAIN = 0.25
"""Seconds. Nothing tells us when a page gives up a request that we hold."""
_LONGEST_RECORD = 160
_LEAD_UP = 3


def method_of(request: Json) -> str:
    """The one that the site will take it for."""
    method: str = request["method"]
    return overriding_method(request["url"], request.get("postData", ""), request["headers"]) or method


class PausedRequest:
    def __init__(self, browser: Browser, channel: Channel, event: Json) -> None:
        self.tab: Tab | None = browser.tab_holding(event.get("frameId", "")) or next(
            (each for each in browser.tabs if each.busy), next(iter(browser.tabs), None)
        )
        """A worker's request names no frame, and is put down to the tab that is at work."""
        self.method = method_of(event["request"])
        self._browser = browser
        self._channel = channel
        self._event = event
        self._id: str = event.get("networkId", "")
        self._view = self.tab.shown if self.tab else None
        self._title = ""
        self._found: tuple[Driver, Exchange] | None = None

    @property
    def given_up(self) -> bool:
        exchange = self._exchange
        return exchange is not None and exchange.ended is not None

    @property
    def step_is_known(self) -> bool:
        """A request may get to us before the browser has announced it, and before its step has ended."""
        entry, tab = self._entry, self.tab
        if entry is None or tab is None:
            return False
        cause = entry.cause
        return cause is None or cause.step is None or bool(cause.name) or cause is tab.driver.causes.latest

    def subject(self, values: Mapping[str, Any]) -> Subject:
        """Where the step names no row, its job's `values` stand in, or else the page's title."""
        cause = self._entry.cause if self._entry else None
        row = _row_of(cause, self._view) if cause else ""
        record = row or (self.tab and _record_name(_used_openly(values, self.tab)))
        after = self._lead_up(cause) if cause and not row else ""
        return Subject(_step_text(cause) if cause else "", clip(record or self._title, _LONGEST_RECORD), after)

    async def learn_title(self) -> None:
        """The browser is asked, since a page whose form is held answers nothing. One with no title has its address."""
        with suppress(BrowserError):  # The browser has gone, and takes the request with it.
            title = (await titles(self._browser)).get(self.tab, "") if self.tab else ""
            self._title = Mask(self._browser.secrets, self._browser.settings).url(title)

    def _lead_up(self, cause: Cause) -> str:
        """The latest press in a row, unless something has been written since."""
        if self.tab is None:
            return ""
        wrote = {each.cause for each in self._browser.ledger.lately(self.tab.family) if each.role == "write"}
        earlier = [each for each in self.tab.driver.causes.presses if each.began < cause.began][-_LEAD_UP:]
        for press in takewhile(lambda each: each not in wrote, reversed(earlier)):
            if press.step and press.step.row:
                return f"{_step_text(press)} in {quote(_record_name(press.step.row), _LONGEST_RECORD)}"
        return ""

    def note(self, approval: Approval) -> None:
        """Each tab is told, since a worker's request may be any one's."""
        for tab in self._browser.tabs:
            tab.driver.network.note_approval(self._id, approval)

    def send(self) -> None:
        self.note(None)
        self._channel.send("Fetch.continueRequest", requestId=self._event["requestId"])

    def refuse(self, *, stops_work: bool = True) -> None:
        """Aborting keeps a form on show, where blocking brings an error page. But it reads as "perhaps sent"."""
        if not stops_work and (entry := self._entry):
            entry.raised = True
        self.note("denied")
        reason, exchange = "BlockedByClient", self._exchange
        if self._found and exchange and exchange.type == "Document":
            self._found[0].network.abandon(lambda each: each is exchange, "net::ERR_BLOCKED_BY_CLIENT")
            reason = "Aborted"
        self._channel.send("Fetch.failRequest", requestId=self._event["requestId"], errorReason=reason)

    async def status(self, driver: Driver) -> int | None:
        """Of its answer, if that comes soon."""
        exchange, until = self._exchange, time.monotonic() + driver.settings.settle_timeout
        with suppress(DialogOpen, Withheld):
            while exchange and not (exchange.status or exchange.ended) and time.monotonic() < until:
                if driver.channel.closed or driver.crashed:
                    break
                await driver.changed(LOOK_AGAIN)
        return exchange.status if exchange else None

    @property
    def _exchange(self) -> Exchange | None:
        for tab in () if self._found else self._browser.tabs:
            exchange = tab.driver.network.open_exchange(self._id)
            if exchange and exchange.url[:200] == self._event["request"]["url"][:200]:  # Each hop has the same id.
                self._found = tab.driver, exchange
        return self._found[1] if self._found else None

    @property
    def _entry(self) -> Entry | None:
        exchange = self._exchange
        return self._browser.ledger.entry_of(exchange) if exchange else None


def _step_text(cause: Cause) -> str:
    if (step := cause.step) is None:
        return "open" if cause.kind == "open" else ""
    key = step.text if step.op == "press" and len(step.text or "") > 1 else ""  # One character may be a password's.
    name = cause.name or step.target
    return " ".join(filter(None, (step.op, key, name and quote(name, 80))))


def _row_of(cause: Cause, view: View | None) -> str:
    """The row that the step named, or in which the caller was shown its ref."""
    if cause.step and cause.step.row:
        return _record_name(cause.step.row)
    ref = as_ref(cause.step.target) if cause.step else None
    for line in view.lines if view and ref else ():
        if line.kind == "row" and any(isinstance(part, Control) and part.ref == ref for part in line.parts):
            texts = (each if isinstance(each, str) else each.name * (each.role == "link") for each in line.parts)
            return " · ".join(filter(None, (cell.strip() for cell in " ".join(texts).split("|"))))
    return ""


def _used_openly(values: Mapping[str, Any], tab: Tab) -> dict[str, str]:
    """Any other may be a password."""
    entries = [each for each in tab.session.journal if each.tab == tab.handle] if values else []
    steps = (each.step for each in entries if each.step and not (each.target or {}).get("masked"))
    texts = (f"{step.text} {step.target} {step.row} {step.options}" for step in steps)
    used = "\n".join([tab.url, *(each.url for each in entries), *texts])
    hidden = {each.step.text for each in entries if each.step and (each.target or {}).get("masked")}
    return {name: text for name, each in values.items() if (text := str(each)) in used and text not in hidden}


def _record_name(row: Row) -> str:
    if isinstance(row, str):
        return row
    return row.get("text") or " · ".join(text for column, text in row.items() if text and column != "url")
