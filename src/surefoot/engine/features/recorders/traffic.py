"""All tabs' requests in the browser's own words, kept for the HAR."""

import asyncio
from dataclasses import dataclass, field
from functools import partial

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.browser.browser import Browser
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features.recorders import bodies
from surefoot.policy.session import SessionPolicy

MOST_TRANSFERS = 20_000
_MOST_BODY_BYTES = 256 * 2**20
_BODY_PATIENCE = 2


@dataclass(eq=False)
class Visit:
    """One top document. Times are in seconds, by the browser's monotonic clock."""

    id: str
    sent: Json
    parsed: float | None = None
    loaded: float | None = None


@dataclass
class Wire:
    """The headers that really passed, cookies included, for each hop of one request that reached the network."""

    requests: list[Json] = field(default_factory=list)
    responses: list[Json] = field(default_factory=list)
    claimed: int = 0


@dataclass(eq=False)
class Transfer:
    """One hop of a request."""

    channel: Channel
    sent: Json
    visit: Visit | None
    policy: SessionPolicy
    wire: Wire
    hop: int | None = None
    """Its place in `wire`. One that the cache answered has none."""
    response: Json | None = None
    end: Json | None = None
    size: int = 0
    body: asyncio.Future[Json] | None = None


class Traffic:
    def __init__(self, browser: Browser) -> None:
        self.visits: list[Visit] = []
        self.transfers: list[Transfer] = []
        self.left_out = 0
        self.body_bytes = 0
        self.product = ""
        self.browser = browser
        self.wants_bodies = browser.settings.har_bodies != "omit"

    def follow(self, driver: Driver) -> None:
        driver.channel_hooks.append(_Follower(self, driver).follow)

    async def gather_bodies(self) -> None:
        """Wait for the bodies that are on their way. One that its page never read has not been asked for yet."""
        if not self.wants_bodies:
            return
        for each in self.transfers:
            if each.response and each.end is None:
                each.body = bodies.request_body(each.channel, each.sent["requestId"])
        if coming := [each.body for each in self.transfers if each.body and not each.body.done()]:
            await asyncio.wait(coming, timeout=_BODY_PATIENCE)

    @property
    def full(self) -> bool:
        return len(self.transfers) >= MOST_TRANSFERS


class _Follower:
    """One tab's part. A frame's request may begin on one of its channels and end on another."""

    def __init__(self, traffic: Traffic, driver: Driver) -> None:
        self._traffic = traffic
        self._driver = driver
        self._visit: Visit | None = None
        self._open: dict[str, Transfer] = {}
        self._wires: dict[str, Wire] = {}

    def follow(self, channel: Channel) -> None:
        if self._traffic.wants_bodies:
            bodies.hold_bodies(channel)
        channel.on("Network.requestWillBeSent", partial(self._on_request, channel))
        channel.on("Network.requestWillBeSentExtraInfo", lambda event: self._wire(event).requests.append(event))
        channel.on("Network.responseReceivedExtraInfo", lambda event: self._wire(event).responses.append(event))
        channel.on("Network.responseReceived", self._on_response)
        channel.on("Network.dataReceived", self._on_data)
        channel.on("Network.loadingFinished", partial(self._on_end, channel))
        channel.on("Network.loadingFailed", partial(self._on_end, channel))
        if channel is self._driver.channel:
            channel.on("Page.domContentEventFired", partial(self._on_milestone, "parsed"))
            channel.on("Page.loadEventFired", partial(self._on_milestone, "loaded"))

    def _wire(self, event: Json) -> Wire:
        """These events come from another process, before or after the ones that they belong to."""
        return Wire() if self._traffic.full else self._wires.setdefault(event["requestId"], Wire())

    def _on_request(self, channel: Channel, event: Json) -> None:
        traffic = self._traffic
        tab = traffic.browser.find_tab(self._driver.handle)
        if tab is None or not event["request"]["url"].startswith("http"):
            return
        if earlier := self._open.pop(event["requestId"], None):
            _answer(earlier, event.get("redirectResponse"), event.get("redirectHasExtraInfo", False))
            earlier.end = {"timestamp": event["timestamp"]}
        if traffic.full:
            traffic.left_out += 1
            return
        if not earlier and event.get("type") == "Document" and event.get("frameId") == self._driver.target_id:
            self._visit = Visit(f"{tab.handle}-{len(traffic.visits) + 1}", event)
            traffic.visits.append(self._visit)
        if link := traffic.browser.connector.current:
            traffic.product = link.version.get("product", "")
        event = {key: value for key, value in event.items() if key != "initiator"}  # Its stack outweighs the rest.
        transfer = Transfer(channel, event, self._visit, tab.session.policy, self._wire(event))
        self._open[event["requestId"]] = transfer
        traffic.transfers.append(transfer)

    def _on_response(self, event: Json) -> None:
        if transfer := self._open.get(event["requestId"]):
            _answer(transfer, event["response"], event.get("hasExtraInfo", False))

    def _on_data(self, event: Json) -> None:
        if transfer := self._open.get(event["requestId"]):
            transfer.size += event["dataLength"]

    def _on_end(self, channel: Channel, event: Json) -> None:
        if transfer := self._open.pop(event["requestId"], None):
            transfer.end = event
            traffic = self._traffic
            if traffic.wants_bodies and "errorText" not in event and traffic.body_bytes < _MOST_BODY_BYTES:
                transfer.body = bodies.request_body(channel, event["requestId"])
                transfer.body.add_done_callback(self._on_body)

    def _on_body(self, reply: asyncio.Future[Json]) -> None:
        self._traffic.body_bytes += bodies.weight(reply)

    def _on_milestone(self, name: str, event: Json) -> None:
        if self._visit and getattr(self._visit, name) is None:
            setattr(self._visit, name, event["timestamp"])


def _answer(transfer: Transfer, response: Json | None, reached_network: bool) -> None:
    transfer.response = response
    if reached_network:
        transfer.hop = transfer.wire.claimed
        transfer.wire.claimed += 1
