"""Reading the answer to a write, which may say no under a good status."""

import asyncio
import base64
import time

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.values import limits
from surefoot.engine.values.answers import Answer, answer_in

_KEPT_BYTES = 2**22
_LARGEST = 2**18
"""A larger answer is data, and no refusal."""


def keep_answers(channel: Channel) -> None:
    """Have the browser keep small bodies, also those that their page never reads or leaves at once."""
    channel.send("Network.configureDurableMessages", maxTotalBufferSize=_KEPT_BYTES, maxResourceBufferSize=_LARGEST)


def is_worth_reading(entry: Entry) -> bool:
    exchange = entry.exchange
    if entry.role != "write" or entry.cause is None or exchange.status in (None, 204, 205) or exchange.mocked:
        return False
    return exchange.mime.endswith("json") or (exchange.mime == "text/plain" and entry.fate == "refused")


async def read_answer(entry: Entry) -> Answer:
    """A body that its page never reads is never seen to end, so it is asked for until it looks whole."""
    exchange, until = entry.exchange, time.monotonic() + limits.BODY_COMES_WITHIN
    while True:
        ended = exchange.ended is not None
        await asyncio.wait([reply := exchange.channel.send("Network.getResponseBody", requestId=exchange.id)])
        given: Json = {"body": "", "base64Encoded": False} if reply.cancelled() or reply.exception() else reply.result()
        body = base64.b64decode(given["body"]).decode(errors="replace") if given["base64Encoded"] else given["body"]
        whole = body.rstrip().endswith(("}", "]")) and body.count("{") == body.count("}")
        if ended or whole or (body and exchange.mime == "text/plain") or time.monotonic() > until:
            return answer_in(body)
        await asyncio.sleep(limits.POLL / 5)
