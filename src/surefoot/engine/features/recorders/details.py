"""What a site under development is sent and answers: headers, bodies and the messages on its sockets."""

import asyncio
import html
import re
import time
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.network import KEPT, Exchange
from surefoot.engine.features.recorders import bodies
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.values.diagnostics import RequestDetails
from surefoot.engine.values.quoting import clip
from surefoot.policy.origins import is_development

_MOST_MESSAGES = 100
_LONGEST_MESSAGE = 1000
_ANSWER_PATIENCE = 0.3
"""A body that its page never reads is never seen to end."""
_MARKUP = re.compile(r"<(script|style)\b.*?</\1>|<[^>]*>", re.DOTALL | re.IGNORECASE)


@dataclass
class _Kept:
    request: Json = field(default_factory=dict)
    response: Json = field(default_factory=dict)
    messages: deque[tuple[bool, str]] = field(default_factory=lambda: deque(maxlen=_MOST_MESSAGES))


class Details:
    """One tab's. Of other sites' requests it keeps nothing."""

    def __init__(self, driver: Driver, mask: Mask) -> None:
        self._driver = driver
        self._mask = mask
        self._kept: WeakKeyDictionary[Exchange, _Kept] = WeakKeyDictionary()
        self._wire: dict[tuple[str, str], list[Json]] = {}
        """The headers that really passed, cookies included, for each side of each request's hops."""
        self._sockets: dict[str, Exchange] = {}
        self._holding: set[Channel] = set()
        self._quoting: set[asyncio.Task[None]] = set()
        driver.channel_hooks.append(self._follow)
        driver.worker_hooks.append(self._follow)

    def of(self, exchange: Exchange) -> RequestDetails | None:
        if (kept := self._kept.get(exchange)) is None:
            return None
        hop, earlier = 0, exchange.redirected_from
        while earlier:
            hop, earlier = hop + 1, earlier.redirected_from

        def headers(side: str, told: Json) -> dict[str, str]:
            passed = self._wire.get((side, exchange.id), [])[hop : hop + 1]
            pairs = (passed[0] if passed else told.get("headers", {})).items()
            return {name.lower(): self._mask.header(name, value) for name, value in pairs}

        missing = "(A file, or more than 64 kB, which is not kept.)" * kept.request.get("hasPostData", False)
        body = self._mask.body(kept.request.get("postData", missing))
        messages = tuple((sent, self._mask.body(text)) for sent, text in kept.messages)
        return RequestDetails(
            exchange.logged(), headers("sent", kept.request), body, headers("received", kept.response), messages
        )

    def _follow(self, channel: Channel) -> None:
        if self._driver.developing:
            self._hold_bodies(channel)
        channel.on("Network.requestWillBeSent", partial(self._on_request, channel))
        channel.on("Network.responseReceived", self._on_response)
        channel.on("Network.requestWillBeSentExtraInfo", partial(self._on_wire, "sent"))
        channel.on("Network.responseReceivedExtraInfo", partial(self._on_wire, "received"))
        channel.on("Network.webSocketCreated", partial(self._on_socket, channel))
        channel.on("Network.webSocketHandshakeResponseReceived", self._on_handshake)
        channel.on("Network.webSocketFrameSent", partial(self._on_message, True))
        channel.on("Network.webSocketFrameReceived", partial(self._on_message, False))
        channel.on("Network.webSocketClosed", self._on_socket_closed)

    def _is_ours(self, url: str) -> bool:
        return is_development(url, self._driver.settings.develop_origin)

    def _hold_bodies(self, channel: Channel) -> None:
        if channel not in self._holding:
            self._holding = {channel, *(each for each in self._holding if not each.closed)}
            bodies.hold_bodies(channel)

    def _on_request(self, channel: Channel, event: Json) -> None:
        exchange = self._driver.network.open_exchange(event["requestId"])
        if exchange and self._is_ours(exchange.url):
            self._hold_bodies(channel)
            self._kept[exchange] = _Kept(
                {key: value for key, value in event["request"].items() if key != "postDataEntries"}
            )
            if exchange.redirected_from and (earlier := self._kept.get(exchange.redirected_from)):
                earlier.response = event.get("redirectResponse", {})

    def _on_response(self, event: Json) -> None:
        exchange = self._driver.network.open_exchange(event["requestId"])
        if exchange and (kept := self._kept.get(exchange)):
            kept.response = {"headers": event["response"]["headers"]}
            asked = exchange.may_write and exchange.role != "background" and exchange.type != "Document"
            if asked and exchange.summary().failed and not exchange.mocked:
                self._quoting.add(quoting := asyncio.create_task(self._quote_answer(exchange)))
                quoting.add_done_callback(self._quoting.discard)
                self._driver.wait_for(quoting, "the server's answer", 2 * _ANSWER_PATIENCE)

    async def _quote_answer(self, exchange: Exchange) -> None:
        content = await bodies.content_within(exchange, _ANSWER_PATIENCE)
        if isinstance(content, str):
            text = html.unescape(_MARKUP.sub(" ", content[:20_000])) if "html" in exchange.mime else content[:2000]
            exchange.answer = " ".join(self._mask.body(text).split())[:1000]

    def _on_wire(self, side: str, event: Json) -> None:
        """These events come from another process, before or after the ones that they belong to."""
        if self._holding:
            self._wire.setdefault((side, event["requestId"]), []).append(event["headers"])
            if len(self._wire) > 2 * KEPT:
                del self._wire[next(iter(self._wire))]

    def _on_socket(self, channel: Channel, event: Json) -> None:
        if self._is_ours(event["url"]):
            socket = self._sockets[event["requestId"]] = self._driver.network.add_socket(channel, event)
            self._kept[socket] = _Kept()

    def _on_handshake(self, event: Json) -> None:
        if socket := self._sockets.get(event["requestId"]):
            socket.status, kept = event["response"]["status"], self._kept[socket]
            kept.request, kept.response = {"headers": event["response"].get("requestHeaders", {})}, event["response"]

    def _on_message(self, sent: bool, event: Json) -> None:
        if socket := self._sockets.get(event["requestId"]):
            data, is_text = event["response"]["payloadData"], event["response"]["opcode"] == 1
            text = clip(data, _LONGEST_MESSAGE) if is_text else f"(about {len(data) * 3 // 4} bytes, not text)"
            self._kept[socket].messages.append((sent, text))

    def _on_socket_closed(self, event: Json) -> None:
        if socket := self._sockets.pop(event["requestId"], None):
            socket.ended, socket.error = time.monotonic(), None if socket.status else "not connected"
