"""Holds requests before they leave the browser: for origins, local files and approvals, and to give credentials."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from urllib.parse import urlsplit
from urllib.request import url2pathname
from weakref import WeakKeyDictionary

from surefoot.cdp.connection import CLOSED, Channel, Json, ProtocolError
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.link import Link
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features.approvals import Approvals
from surefoot.engine.features.network_conditions import network_rules
from surefoot.engine.features.sign_ins import SignIns
from surefoot.engine.values.results import Event
from surefoot.errors import SurefootError
from surefoot.policy.origins import origin_of

_MOST_TOLD = 5
"""A page can ask without end, and must not crowd out the tab's other news."""
_NETWORK = ("http:", "https:")

Interceptor = Callable[[Channel, Json], bool]
"""Is given a request that is held, and says whether it will see to it."""


class RequestGate:
    """A request that is held goes on only when we say so, so a fault here blocks and never lets through.

    In our own browser it stands at the browser's level, which no tab, frame, popup or worker can get ahead of.
    In someone else's it stands in our tabs only, and leaves the person's alone.
    """

    def __init__(self, browser: Browser) -> None:
        settings = self._settings = browser.settings
        self._origins = browser.origins
        self._files = browser.files
        self._approvals = browser.feature(Approvals)
        self._sign_ins = partial(browser.feature, SignIns)
        self._tab_of = browser.tab_holding
        self._proxy_login = settings.proxy_credentials()
        self._http_login = settings.http_credentials()
        self._guards_files = False
        self._root: Channel | None = None
        self._posts: list[Channel] = []
        self._interceptors: WeakKeyDictionary[Channel, Interceptor] = WeakKeyDictionary()
        self._refusals: dict[Channel, Callable[[Json], bool]] = {}
        self._overseer: Interceptor | None = None
        self._overseeing: asyncio.Future[list[Json]]
        self._answered: deque[tuple[str, bool]] = deque(maxlen=1000)
        browser.connector.link_hooks.append(self._guard_browser)
        browser.driver_hooks.append(self._guard_tab)
        browser.file_hooks.append(self._guard_files)

    def intercept(self, channel: Channel, interceptor: Interceptor | None) -> asyncio.Future[Json] | None:
        """Offer each of a channel's requests that is allowed to `interceptor`. None ends that."""
        self._interceptors.pop(channel, None)
        if interceptor:
            self._interceptors[channel] = interceptor
        if channel not in self._posts:
            return self._stand_at(channel)
        return self._enable(channel) or channel.send("Fetch.disable")

    async def oversee(self, overseer: Interceptor) -> None:
        """Offer it every request from now on. To stop intercepting would let go of whatever is held just then."""
        if self._overseer is None:
            self._overseer = overseer
            self._overseeing = asyncio.gather(*filter(None, map(self._enable, self._posts)))
        await self._overseeing

    @asynccontextmanager
    async def refusing(self, channel: Channel, refuses: Callable[[Json], bool]) -> AsyncIterator[None]:
        """Keep those of a channel's requests in the browser that `refuses` picks, until the block ends."""
        self._refusals[channel] = refuses
        try:
            if reply := self.intercept(channel, self._interceptors.get(channel)):
                await reply
            yield
        finally:
            del self._refusals[channel]
            if not channel.closed:
                self.intercept(channel, self._interceptors.get(channel))

    def let_go(self, channel: Channel, event: Json) -> None:
        """Send on a request that is allowed, unless it needs an overseer's word or a person's, at the last post."""
        if not (self._settings.attached or channel is self._root):
            channel.send("Fetch.continueRequest", requestId=event["requestId"])
        elif not (self._overseer and self._overseer(channel, event)):
            self.ask_or_send(channel, event)

    def ask_or_send(self, channel: Channel, event: Json) -> None:
        """The operator's own job for signing in needs nobody's word."""
        if self._approvals.covers(event) and not self._signs_in(event):
            self._approvals.hold(channel, event)
        else:
            channel.send("Fetch.continueRequest", requestId=event["requestId"])

    def _signs_in(self, event: Json) -> bool:
        tab = self._tab_of(event.get("frameId", ""))
        return tab is not None and tab.family in self._sign_ins().families

    async def _guard_browser(self, link: Link) -> None:
        self._root = link.root
        if link.process and (reply := self._stand_at(link.root)):
            await reply

    def _guard_tab(self, driver: Driver) -> None:
        if self._origins.active:
            for hooks in (driver.channel_hooks, driver.worker_hooks):
                hooks.append(partial(self._guard_sockets, driver))
        if self._settings.attached:
            driver.channel_hooks.append(self._stand_in_tab)
            driver.channel.on("Runtime.executionContextCreated", lambda event: self._check_arrival(driver, event))
        # A service worker answers for its origin before a request gets to us, and may be one from an earlier run.
        if self._settings.confirm_writes if self._settings.attached else self._origins.active:
            driver.channel_hooks.append(lambda channel: channel.send("Network.setBypassServiceWorker", bypass=True))

    def _guard_files(self) -> None:
        """A file may be opened next. Until then we stay out of the way, since any interception slows every request."""
        if not self._guards_files:
            self._guards_files = True
            for channel in self._posts:
                self._enable(channel)

    def _guard_sockets(self, driver: Driver, channel: Channel) -> None:
        def on_set(reply: asyncio.Future[Json]) -> None:
            if isinstance(reply.exception(), ProtocolError):
                driver.report(Event("note", "This browser is too old to hold WebSockets to the origin policy."))

        def on_socket(event: Json) -> None:
            if (tab := self._tab_of(driver.target_id)) and not self._origins.permits(event["url"]):
                _tell_blocked(tab, event["url"])

        rules = network_rules(self._origins)
        channel.send("Network.emulateNetworkConditionsByRule", matchedNetworkConditions=rules).add_done_callback(on_set)
        channel.on("Network.webSocketCreated", on_socket)

    def _stand_at(self, channel: Channel) -> asyncio.Future[Json] | None:
        self._posts.append(channel)
        channel.on(CLOSED, lambda _: self._posts.remove(channel))
        channel.on("Fetch.requestPaused", partial(self._on_request, channel))
        channel.on("Fetch.authRequired", partial(self._on_challenge, channel))
        return self._enable(channel)

    def _stand_in_tab(self, channel: Channel) -> None:
        if channel not in self._posts:
            self._stand_at(channel)

    def _enable(self, channel: Channel) -> asyncio.Future[Json] | None:
        settings, patterns = self._settings, []
        overseen = self._overseer and (settings.attached or channel is self._root)
        if (
            self._proxy_login
            or settings.guards_requests
            or overseen
            or channel in (*self._interceptors, *self._refusals)
        ):
            patterns.append({"urlPattern": "*"})
        if self._http_login:
            patterns.append({"urlPattern": f"{settings.http_auth_origin}/*"})
        if self._guards_files:
            patterns.append({"urlPattern": "file:*"})
        signs_in = bool(self._proxy_login or self._http_login)
        return channel.send("Fetch.enable", patterns=patterns, handleAuthRequests=signs_in) if patterns else None

    def _on_request(self, channel: Channel, event: Json) -> None:
        url, tab = event["request"]["url"], self._tab_of(event.get("frameId", ""))
        if url.startswith("file:"):
            allowed = self._may_read(url, tab)
        elif not url.startswith(_NETWORK):
            allowed = True  # These reach no server. They are the parts of the browser's own PDF viewer and error pages.
        elif self._settings.guard_all_requests or event["resourceType"] == "Document":
            allowed = self._origins.permits(url)
        else:
            allowed = self._origins.permits_part(event["request"]["method"], url)
        if allowed and (refuses := self._refusals.get(channel)) and refuses(event):
            if tab:
                tab.driver.network.note_withheld(event.get("networkId", ""))
            # Aborting keeps a form's page on show, where blocking brings an error page.
            channel.send("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")
            return
        if allowed:
            interceptor = self._interceptors.get(channel)
            if not (interceptor and self._origins.permits(url) and interceptor(channel, event)):
                self.let_go(channel, event)
            return
        channel.send("Fetch.failRequest", requestId=event["requestId"], errorReason="BlockedByClient")
        if tab:
            _tell_blocked(tab, url)

    def _may_read(self, url: str, tab: Tab | None) -> bool:
        parts = urlsplit(url)
        if parts.netloc not in ("", "localhost"):
            return False
        try:
            self._files.readable(url2pathname(parts.path), tab.session.policy.downloaded if tab else ())
        except SurefootError as error:
            return error.code == "file_missing" and not error.data.get("folder")  # The browser says "not found".
        return True

    def _check_arrival(self, driver: Driver, event: Json) -> None:
        """A popup in someone else's browser runs before we reach it, and may have opened a file by then."""
        url, tab = driver.main.url, self._tab_of(driver.target_id)
        if url.startswith("file:") and not driver.main.unreachable and tab and not self._may_read(url, tab):
            driver.main.blank_out()
            _tell_blocked(tab, url)

    def _on_challenge(self, channel: Channel, event: Json) -> None:
        from_proxy = event["authChallenge"].get("source") == "Proxy"
        is_ours = origin_of(event["request"]["url"]) == self._settings.http_auth_origin
        login = self._proxy_login if from_proxy else self._http_login if is_ours else None
        attempt = event["requestId"], from_proxy
        answer = {"response": "CancelAuth" if login else "Default"}
        if login and attempt not in self._answered:  # Being asked again means that they are wrong.
            self._answered.append(attempt)
            answer = {"response": "ProvideCredentials", "username": login[0], "password": login[1]}
        channel.send("Fetch.continueWithAuth", requestId=event["requestId"], authChallengeResponse=answer)


def _tell_blocked(tab: Tab, url: str) -> None:
    driver = tab.messenger
    told = [event for event in driver.events if event.kind == "blocked"]
    if len(told) < _MOST_TOLD and Event("blocked", url) not in told:
        driver.report(Event("blocked", url))
