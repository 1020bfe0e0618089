"""Response bodies. The browser drops them with the page that asked, so each is fetched as soon as it is complete."""

import asyncio
import base64
import time
from dataclasses import dataclass
from functools import partial

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.network import Exchange
from surefoot.errors import BrowserError, PolicyError
from surefoot.policy.origins import is_development
from surefoot.policy.session import SessionPolicy

LARGEST = 20 * 2**20
_KEPT_BYTES = 64 * 2**20
_PATIENCE = 5


@dataclass(frozen=True, slots=True)
class Body:
    content: str | bytes
    mime: str


def hold_bodies(channel: Channel) -> None:
    """Have bodies outlive their page, so that the answer to a sign-in is not lost to the navigation that follows."""
    channel.send("Network.configureDurableMessages", maxTotalBufferSize=_KEPT_BYTES, maxResourceBufferSize=LARGEST)


def request_body(channel: Channel, request_id: str) -> asyncio.Future[Json]:
    return channel.send("Network.getResponseBody", requestId=request_id)


def content_of(reply: asyncio.Future[Json]) -> str | bytes | None:
    """What `request_body` has brought, if anything."""
    if not _arrived(reply):
        return None
    answer = reply.result()
    return _text_if_possible(base64.b64decode(answer["body"])) if answer["base64Encoded"] else str(answer["body"])


async def content_within(exchange: Exchange, seconds: float) -> str | bytes | None:
    """The body of an exchange that has been answered, once it has ended or else as far as it has come."""
    until = time.monotonic() + seconds
    while exchange.ended is None and time.monotonic() < until:
        await asyncio.sleep(0.01)
    await asyncio.wait([reply := request_body(exchange.channel, exchange.id)], timeout=_PATIENCE)
    return content_of(reply)


def without_secrets(content: str | bytes, policy: SessionPolicy) -> str | bytes:
    """Text is redacted. Anything else cannot be, so it is refused wherever it could hold a secret."""
    if isinstance(content, str):
        return policy.secrets.redact(content)
    policy.check_artifact("A body that is not text")
    legible = content.decode(errors="replace") if policy.secrets or policy.secrets.typed else ""
    if policy.secrets.redact(legible) != legible:
        raise PolicyError("sensitive_artifact", "The body holds a secret and is not text, so it is refused.")
    return content


def weight(reply: asyncio.Future[Json]) -> int:
    """About how many bytes the body that `request_body` has brought takes."""
    return len(reply.result()["body"]) if _arrived(reply) else 0


class Bodies:
    """The bodies of one tab's latest requests."""

    def __init__(self, driver: Driver) -> None:
        """Unless all are captured, there are only those that the browser has been asked to hold."""
        self._driver = driver
        self._replies: dict[Exchange, asyncio.Future[Json]] = {}
        if driver.settings.capture_network:
            driver.channel_hooks.append(self._follow)

    async def get(self, exchange: Exchange) -> Body:
        reply = self._replies.get(exchange)
        ours = self._driver.developing or is_development(exchange.url, self._driver.settings.develop_origin)
        if (
            reply is None
            and (ours or self._driver.settings.capture_network)
            and exchange.status
            and not 300 <= exchange.status < 400
        ):
            reply = request_body(exchange.channel, exchange.id)
        if reply:
            await asyncio.wait([reply], timeout=_PATIENCE)
            if (content := content_of(reply)) is not None:
                return Body(content, exchange.mime)
        raise BrowserError("no_body", f"Request {exchange.number} has no body to show: {_why_missing(exchange)}.")

    def _follow(self, channel: Channel) -> None:
        hold_bodies(channel)
        channel.on("Network.loadingFinished", partial(self._on_finished, channel))

    def _on_finished(self, channel: Channel, event: Json) -> None:
        exchanges = self._driver.network.exchanges
        if exchange := next((each for each in reversed(exchanges) if each.id == event["requestId"]), None):
            reply = self._replies[exchange] = request_body(channel, exchange.id)
            reply.add_done_callback(lambda _: self._evict())

    def _evict(self) -> None:
        oldest = self._driver.network.exchanges[0].number
        held = sum(map(weight, self._replies.values()))
        for exchange in list(self._replies):
            if held <= _KEPT_BYTES and exchange.number >= oldest:
                break
            held -= weight(self._replies.pop(exchange))


def _arrived(reply: asyncio.Future[Json]) -> bool:
    return reply.done() and not reply.cancelled() and not reply.exception()


def _why_missing(exchange: Exchange) -> str:
    if exchange.error:
        return f"it failed with {exchange.error}"
    if exchange.ended is None:
        return "it has not ended yet"
    if 300 <= (exchange.status or 0) < 400:
        return "it is a redirect"
    return f"it is empty or over {LARGEST >> 20} MB, or newer ones have taken its place"


def _text_if_possible(data: bytes) -> str | bytes:
    try:
        return data if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return data
