"""Answering, delaying and failing a tab's requests to a site under development."""

import asyncio
import base64
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary, proxy

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.request_gate import RequestGate
from surefoot.engine.values.mocks import Mock
from surefoot.policy.origins import is_development, origin_of

_CODE = ("Document", "Script")


class Mocks:
    """A browser's. Those of a tab are in its `look`, so that the journal has them."""

    def __init__(self, browser: Browser) -> None:
        self._gate = browser.feature(RequestGate)
        self._of_tabs: WeakKeyDictionary[Tab, _Mocker] = WeakKeyDictionary()
        self._of_openers: WeakKeyDictionary[Tab, _Mocker] = WeakKeyDictionary()
        browser.tab_hooks.revived.append(self._restore)
        browser.tab_hooks.popup_opened.append(self._cover)

    async def set(self, tab: Tab, mocks: Sequence[Mock]) -> None:
        """In place of the tab's earlier ones. Of several that match a request, the last counts."""
        async with tab.call() as driver:
            for mock in (each for each in mocks if each not in tab.look.mocks):
                named = mock.glob if "://" in mock.glob and "*" not in mock.glob.split("/")[2] else ""
                for url in filter(origin_of, (driver.main.url, named)):
                    tab.session.policy.check_development("A mock", url)
                    tab.session.policy.origins.check(url)
            if tab not in self._of_tabs:
                self._of_tabs[tab] = _Mocker(tab, self._gate)
            tab.look = replace(tab.look, mocks=tuple(mocks), mockings=tab.look.mockings + 1)
            await self._of_tabs[tab].apply()

    def uses(self, tab: Tab, mock: Mock) -> int:
        mocker = self._of_tabs.get(tab)
        return mocker.uses.get(mock, 0) if mocker else 0

    def _cover(self, popup: Tab) -> None:
        """A popup does its opener's work, so it meets the same mocks."""
        if popup.opener and (mocker := self._of_tabs.get(popup.opener) or self._of_openers.get(popup.opener)):
            self._of_openers[popup] = mocker
            mocker.follow(popup)

    async def _restore(self, tab: Tab) -> None:
        if mocker := self._of_tabs.get(tab):
            mocker.follow(tab)
            await mocker.apply()


class _Mocker:
    def __init__(self, tab: Tab, gate: RequestGate) -> None:
        self.uses: dict[Mock, int] = {}
        self._tab: Tab = proxy(tab)  # It is the key under which this is kept.
        self._gate = gate
        self.follow(tab)

    def follow(self, tab: Tab) -> None:
        tab.driver.channel_hooks.append(self._follow)
        tab.driver.worker_hooks.append(self._follow)

    async def apply(self) -> None:
        mocks = self._tab.look.mocks
        self.uses = {mock: count for mock, count in self.uses.items() if mock in mocks}
        own, *others = (
            self._gate.intercept(each, self._on_request if mocks else None)
            for tab in _with_popups(self._tab)
            for each in _channels_of(tab)
        )
        # A worker that has no interception of its own is covered by its page's.
        await asyncio.gather(*filter(None, others), return_exceptions=True)
        if own:
            await own

    def _follow(self, channel: Channel) -> None:
        if self._tab.look.mocks:
            self._gate.intercept(channel, self._on_request)

    def _on_request(self, channel: Channel, event: Json) -> bool:
        tab, request = self._tab, event["request"]
        headers = {name.lower(): value for name, value in request["headers"].items()}
        preflight = request["method"] == "OPTIONS" and headers.get("access-control-request-method")
        mock = next(
            (each for each in reversed(tab.look.mocks) if each.matches(preflight or request["method"], request["url"])),
            None,
        )
        if mock is None or not is_development(request["url"], tab.settings.develop_origin):
            return False
        if mock.body and event["resourceType"] in _CODE and tab.session.policy.secrets:
            return False  # The caller's own code in a page could read a secret out of it.
        if preflight:
            if mock.answers:
                _fulfil(channel, event, headers, 204, "")
            return mock.answers
        self.uses[mock] = self.uses.get(mock, 0) + 1
        if self.uses[mock] == mock.times:
            del self.uses[mock]
            tab.look = replace(tab.look, mocks=tuple(each for each in tab.look.mocks if each != mock))
        if mock.answers or mock.abort:
            asker = next((each for each in _with_popups(tab) if channel in _channels_of(each)), tab)
            asker.driver.network.note_mocked(event.get("networkId", ""))
        asyncio.get_running_loop().call_later(mock.ms / 1000, self._answer, mock, channel, event, headers)
        return True

    def _answer(self, mock: Mock, channel: Channel, event: Json, headers: dict[str, str]) -> None:
        if mock.answers:
            _fulfil(channel, event, headers, mock.status or 200, mock.body or "")
        elif mock.abort:
            channel.send("Fetch.failRequest", requestId=event["requestId"], errorReason="ConnectionRefused")
        else:
            self._gate.let_go(channel, event)


def _with_popups(tab: Tab) -> list[Tab]:
    return [tab, *(each for popup in tab.popups for each in _with_popups(popup))]


def _channels_of(tab: Tab) -> list[Channel]:
    return [*tab.driver.channels, *tab.driver.workers]


def _fulfil(channel: Channel, event: Json, asked: dict[str, str], status: int, body: str) -> None:
    by_use = {"Script": "text/javascript", "Stylesheet": "text/css"}
    by_start = {"{": "application/json", "[": "application/json", "<": "text/html"}
    kind = by_use.get(event["resourceType"]) or by_start.get(body.lstrip()[:1], "text/plain")
    headers = {"Content-Type": f"{kind}; charset=utf-8", "Cache-Control": "no-store"}
    if origin := asked.get("origin"):  # An API on another port must let the page read it.
        headers |= {"Access-Control-Allow-Origin": origin, "Access-Control-Allow-Credentials": "true"}
        for part in ("method", "headers"):
            if wanted := asked.get(f"access-control-request-{part}"):
                headers[f"Access-Control-Allow-{part.removesuffix('s')}s"] = wanted
    channel.send(
        "Fetch.fulfillRequest",
        requestId=event["requestId"],
        responseCode=status,
        responsePhrase="Mocked",
        responseHeaders=[{"name": name, "value": value} for name, value in headers.items()],
        body=base64.b64encode(body.encode()).decode(),
    )
