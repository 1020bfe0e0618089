"""The write requests that a stretch of work sent, in any tab, and what is known of their fate."""

import asyncio
import time
from urllib.parse import urlsplit

from surefoot.engine.browser.host import Host
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.network import Exchange
from surefoot.engine.values.results import Request

_REPORTS = ("Ping", "CSPViolationReport")
_NEVER_LEFT = ("BLOCKED_BY_CLIENT", "NAME_NOT_RESOLVED", "CONNECTION_REFUSED", "INTERNET_DISCONNECTED")
# A gateway sends these when it has lost touch with the server behind it, which may well have done the work.
_GATEWAY_GAVE_UP = (502, 504, 524)


class Writes:
    """Counts from when it is made. With `forms_only`, what a page's scripts send while it loads is left out."""

    def __init__(self, host: Host, *, forms_only: bool = False) -> None:
        self._host = host
        self._forms_only = forms_only
        self._marks: dict[Driver, int] = {tab.driver: tab.driver.network.total for tab in host.tabs.values()}
        self._sites = {_site(driver.main.url) for driver in self._marks}

    async def settle(self, seconds: float) -> None:
        """Give the writes that are still on their way this long to be answered."""
        until = time.monotonic() + seconds
        while time.monotonic() < until and any(not each.status and not each.ended for each in self._exchanges()):
            await asyncio.sleep(0.05)  # They may be in several tabs, some of them held by a dialog.

    def sent(self) -> list[Request]:
        return [exchange.summary() for exchange in self._exchanges()]

    def unknown(self) -> list[Request]:
        """Those that may or may not have been carried out."""
        return [exchange.summary() for exchange in self._exchanges() if self._is_unknown(exchange)]

    def rejected(self) -> list[Request]:
        """Those that the site turned down, unless the page then sent them again with success."""
        latest = {exchange.label: exchange for exchange in self._exchanges() if self._is_own(exchange)}
        return [each.summary() for each in latest.values() if each.summary().failed and not self._is_unknown(each)]

    def _exchanges(self) -> list[Exchange]:
        for tab in self._host.tabs.values():
            self._marks.setdefault(tab.driver, 0)
        return [
            exchange
            for driver, mark in self._marks.items()
            for exchange in driver.network.exchanges
            if exchange.number > mark and exchange.writes and not exchange.background
            if exchange.type == "Document" or not (self._forms_only or exchange.type in _REPORTS)
        ]

    def _is_unknown(self, exchange: Exchange) -> bool:
        if exchange.status:
            return exchange.status in _GATEWAY_GAVE_UP
        if exchange.error and exchange.error.removeprefix("net::ERR_").startswith(_NEVER_LEFT):
            return False
        # Nearly every link cuts off a report to some analytics service.
        return self._is_own(exchange) or not exchange.ended

    def _is_own(self, exchange: Exchange) -> bool:
        sites = self._sites | {_site(driver.main.url) for driver in self._marks}
        return exchange.type == "Document" or _site(exchange.url) in sites


def _site(url: str) -> tuple[str, ...]:
    """The last two labels of the host. Under co.uk that takes in too much, which errs toward caution."""
    return tuple((urlsplit(url).hostname or "").split(".")[-2:])
