"""The journal of a tab's requests."""

import asyncio
import itertools
import re
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from surefoot.cdp.connection import CLOSED, Channel, Json
from surefoot.engine.driver.feeds import Feeds
from surefoot.engine.driver.frames import Frame
from surefoot.engine.values.addresses import get_acts, is_graphql_query, overriding_method, redirects_back
from surefoot.engine.values.diagnostics import LoggedRequest
from surefoot.engine.values.writes import LEFT_BEHIND, READING_METHODS, Request, Role

KEPT = 500
_LONGEST_URL = 2000
LONGEST_BODY = 2000

DATA = ("XHR", "Fetch", "EventSource")
ICON = "Icon"
"""Our type for the browser's own request for a page's icon, which is nobody's work and nobody's fault."""
_BY_A_PERSON = ("anchorClick", "formSubmissionGet", "scriptInitiated")
_STREAMS = ("text/event-stream", "application/x-ndjson", "application/jsonl", "application/stream+json")
_MARKUP = re.compile(r"html|(java|ecma)script|text/xml")
_STAMPS = re.compile(r"\b1\d{9}(\d{3})?\b|0\.\d{4,}")
"""Times and random numbers, which make each round of a poll look new."""
_NUMBERED = re.compile(r"\b[^\W\d]*\d\w*")

Approval = Literal["awaited", "denied"] | None


@dataclass(eq=False)
class Exchange:
    """One request and what has come back. Each hop of a redirect is an exchange of its own."""

    number: int
    id: str
    channel: Channel
    method: str
    url: str
    type: str
    frame_id: str
    loader: str
    began: float = field(default_factory=time.monotonic)
    answered: float | None = None
    ended: float | None = None
    status: int | None = None
    mime: str = ""
    size: int = 0
    error: str | None = None
    background: bool = False
    """The page says that no input of ours caused it."""
    body: str = ""
    """The start of what it sent."""
    signature: str = ""
    """Is the same for two requests that send the same, apart from times and random numbers."""
    shape: str = ""
    """The same, apart from any word that has a digit in it."""
    queries: bool = False
    """Its body is a GraphQL query."""
    authorized: bool = False
    by_worker: bool = False
    caused: bool = False
    """Whether a step has been credited with it."""
    role: Role = "read"
    """As the ledger has it."""
    refused: bool = False
    """The ledger has found that the site said no, under a good status."""
    approval: Approval = None
    withheld: bool = False
    spared: bool = False
    """A dry run or a plan has kept it in the browser, and speaks for it."""
    relayed: bool = False
    """A service worker has sent it on, in an exchange of its own."""
    acts: bool = False
    """It is a GET, and plainly changes something."""
    page: str = ""
    """Where the tab was when it began."""
    redirected_from: "Exchange | None" = None
    mocked: bool = False
    answer: str = ""

    @property
    def may_write(self) -> bool:
        return self.acts or self.method not in READING_METHODS

    @property
    def is_markup(self) -> bool:
        """Whether the answer was a page, a part of one or a script, and not data."""
        return bool(_MARKUP.search(self.mime))

    @property
    def label(self) -> str:
        return f"{self.method} {self.url}"

    def logged(self) -> LoggedRequest:
        seconds = None if self.ended is None else self.ended - self.began
        return LoggedRequest(self.number, self.summary(), self.type, self.size, self.began, seconds)

    def summary(self) -> Request:
        error = self.error if self.status is None else None
        refused = self.role == "write" and (self.refused or (self.status or 0) >= 400) and not self.mocked
        return Request(
            self.method, self.url, self.status, error, self.acts, self.mocked, self.answer, self.role, refused
        )


class Network:
    def __init__(self, on_change: Callable[[Exchange], None], main: Frame) -> None:
        self.feeds = Feeds()
        self.exchanges: deque[Exchange] = deque(maxlen=KEPT)
        self.total = 0
        self.listeners: list[Callable[[Exchange], None]] = []
        """Each is told of every new exchange."""
        self._open: dict[str, Exchange] = {}
        self._early: deque[tuple[str, dict[str, Any]]] = deque(maxlen=50)
        self._numbers = itertools.count(1)
        self._on_change = on_change
        self._main = main
        self._requested: Json | None = None
        """The latest navigation that a page asked for."""

    def follow(self, channel: Channel, *, worker: bool = False) -> None:
        self.feeds.follow(channel, worker=worker)
        channel.on("Page.frameRequestedNavigation", self._on_navigation_requested)
        channel.on("Network.requestWillBeSent", partial(self._on_request, channel, worker))
        channel.on("Network.dataReceived", self._on_data)
        channel.on(CLOSED, lambda _: self.abandon(lambda each: worker and each.channel is channel, LEFT_BEHIND))
        channel.on("Network.responseReceived", self._on_response)
        channel.on("Network.loadingFinished", partial(self._on_end, channel))
        channel.on("Network.loadingFailed", partial(self._on_end, channel))

    def abandon(self, doomed: Callable[[Exchange], bool], error: str | None) -> None:
        """Close requests for which no further event comes."""
        for exchange in [exchange for exchange in self._open.values() if doomed(exchange)]:
            self._on_end(exchange.channel, {"requestId": exchange.id} | ({"errorText": error} if error else {}))

    @property
    def under_way(self) -> bool:
        """A body that its page never reads is never seen to end."""
        return any(each.status is None or each.type != "Fetch" for each in self._open.values())

    def open_exchange(self, request_id: str) -> Exchange | None:
        return self._open.get(request_id)

    def is_icon(self, request_id: str | None) -> bool:
        return any(each.id == request_id and each.type == ICON for each in reversed(self.exchanges))

    def note_mocked(self, request_id: str) -> None:
        self._note(request_id, mocked=True)

    def note_approval(self, request_id: str, approval: Approval) -> None:
        """One that is allowed leaves only now, so the wait for its answer begins now."""
        self._note(request_id, approval=approval, **({} if approval else {"began": time.monotonic()}))

    def note_withheld(self, request_id: str) -> None:
        """It was only tried out, and never left."""
        self._note(request_id, withheld=True)

    def note_spared(self, request_id: str) -> None:
        self._note(request_id, spared=True)

    def note_acting(self, request_id: str) -> None:
        """It is a GET, and is taken to change something."""
        self._note(request_id, acts=True)

    async def next_request(self, seconds: float) -> None:
        """Wait for another to be announced, or for the time to pass."""
        came = asyncio.Event()
        self.listeners.append(listener := lambda _: came.set())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(came.wait(), seconds)
        finally:
            self.listeners.remove(listener)

    def _note(self, request_id: str, **facts: Any) -> None:
        """The browser may hold a request before it has announced it."""
        if exchange := self._open.get(request_id):
            vars(exchange).update(facts)
            self._on_change(exchange)
        else:
            self._early.append((request_id, facts))

    def acts(self, url: str, kind: str, frame_id: str) -> bool:
        """Whether a GET that is about to leave plainly changes something."""
        if kind != "Document":
            return kind in DATA and overriding_method(url, "", {}) is not None
        requested = self._requested or {}
        asked = requested.get("url", "").partition("#")[0] == url
        # A frame's address often has a token that only says who may see it.
        framed = frame_id != self._main.id and not asked
        return not framed and get_acts(url, form=asked and requested["reason"] == "formSubmissionGet")

    def add_socket(self, channel: Channel, event: Json) -> Exchange:
        """List it among the requests. It is nobody's work, and never ends."""
        self.total = next(self._numbers)
        url = event["url"][:_LONGEST_URL]
        socket = Exchange(self.total, event["requestId"], channel, "GET", url, "WebSocket", "", "")
        self.exchanges.append(socket)
        return socket

    def _on_navigation_requested(self, event: Json) -> None:
        self._requested = event if event["reason"] in _BY_A_PERSON else None

    def _on_request(self, channel: Channel, worker: bool, event: Json) -> None:
        request = event["request"]
        if request["url"].startswith("data:"):
            return
        if earlier := self._open.pop(event["requestId"], None):
            earlier.status = event.get("redirectResponse", {}).get("status")
            earlier.answered = earlier.ended = time.monotonic()
        self.total = next(self._numbers)
        exchange = Exchange(
            self.total,
            event["requestId"],
            channel,
            request["method"],
            request["url"][:_LONGEST_URL],
            _type_of(event),
            event.get("frameId", ""),
            event["loaderId"],
            background=bool(earlier and earlier.background),
            body=request.get("postData", "")[:LONGEST_BODY],
            by_worker=worker,
            page=self._main.url,
            redirected_from=earlier,
            signature=_digest(request, _STAMPS),
            shape=_digest(request, _NUMBERED),
            queries=is_graphql_query(request.get("postData", "")),
            authorized=any(name.lower() == "authorization" for name in request["headers"]),
        )
        for request_id, facts in self._early:
            if request_id == exchange.id and not earlier:
                vars(exchange).update(facts)
        self._judge(exchange)
        self._open[exchange.id] = exchange
        if len(self._open) > 4 * KEPT:
            del self._open[next(iter(self._open))]
        self.exchanges.append(exchange)
        for listener in self.listeners:
            listener(exchange)

    def _judge(self, exchange: Exchange) -> None:
        first = exchange.redirected_from
        if first is None and exchange.method == "GET":
            exchange.acts |= self.acts(exchange.url, exchange.type, exchange.frame_id)
        elif first and first.method == "GET" and first.redirected_from is None:
            first.acts |= redirects_back(first.url, exchange.url, first.page)

    def _on_data(self, event: Json) -> None:
        if event["requestId"] in self.feeds.open:
            self.feeds.hear(event["requestId"])

    def _on_response(self, event: Json) -> None:
        if exchange := self._open.get(event["requestId"]):
            exchange.status, exchange.mime = event["response"]["status"], event["response"]["mimeType"]
            exchange.answered = time.monotonic()
            if event["response"].get("fromServiceWorker") and exchange.may_write:
                lately = (each for each in self.exchanges if each.by_worker and each.began > exchange.began - 1)
                exchange.relayed = any(each.label == exchange.label for each in lately)
            if exchange.mime in _STREAMS:
                self.feeds.open.add(exchange.id)
            self._on_change(exchange)

    def _on_end(self, channel: Channel, event: Json) -> None:
        if exchange := self._open.pop(event["requestId"], None):
            self.feeds.close(exchange.id)
            exchange.channel = channel  # A frame's document is asked for in one process and ends up in another.
            exchange.ended = time.monotonic()
            exchange.size = int(event.get("encodedDataLength", 0))
            if "errorText" in event:
                exchange.error = event["errorText"] or event.get("blockedReason", "failed")
            self._on_change(exchange)


def _digest(request: Json, ignored: re.Pattern[str]) -> str:
    """A body that the browser does not tell is like no other."""
    untold = str(time.monotonic_ns()) if request.get("hasPostData") and "postData" not in request else ""
    return f"{hash(ignored.sub('', request['url'] + request.get('postData', '')))} {untold}"


def _type_of(event: Json) -> str:
    kind: str = event.get("type", "Other")
    return ICON if (kind, event["initiator"]["type"], event["request"]["method"]) == ("Other", "other", "GET") else kind
