"""What a request that is held may do, and what it carries."""

import base64
import json
import re
import time
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import parse_qsl, urlsplit

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.driver.ledger.causes import Cause
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.features.request_fields import every_field
from surefoot.engine.values import addresses
from surefoot.engine.values.changes import Outgoing
from surefoot.policy.redaction import MASK

_TOKEN = re.compile(
    r"csrf|xsrf|viewstate|eventvalidation|(nonce|tok(en)?|form_(key|build_id)|sesskey|session_?hash|idempotency[-_]?key|no_?cache|cache_?bust(er)?|(request|mutation|correlation|trace)[-_]?id)\W*$",
    re.IGNORECASE,
)
_SHORTEST_TOKEN = 6
_LONGEST_KEY = 15
"""A longer `key` or `code` in an address is a credential, and a shorter one names a record."""


def outgoing(event: Json, mask: Mask, typed: Collection[str]) -> Outgoing:
    """A token is new each time, and would let the reader act in the user's name."""
    request = event["request"]
    address = urlsplit(mask.redact(request["url"]))

    def fields() -> Iterator[tuple[str, str]]:
        for name, value in parse_qsl(address.query, keep_blank_values=True):
            credential = len(value) > _LONGEST_KEY and MASK in mask.url(f"?{name}=x")
            yield f"?{name}", MASK if credential else mask.field(name, value)
        yield from every_field(request, mask)

    def is_token(name: str, value: str) -> bool:
        return len(value) >= _SHORTEST_TOKEN and value not in typed and _TOKEN.search(name) is not None

    place = address._replace(netloc=address.netloc.rpartition("@")[2], query="", fragment="").geturl()
    told = tuple((name, MASK if is_token(name, value) else value) for name, value in fields())
    return Outgoing(request["method"], place, told, round(time.time(), 3), event["resourceType"] == "Document")


def get_may_act(event: Json, cause: Cause | None, typed: Collection[str], *, has_written: bool) -> bool:
    """Whether a GET looks like a deed, though it has none of the sure signs. Only its answer could tell."""
    url = event["request"]["url"]
    if cause is None or event["resourceType"] not in ("Document", "XHR", "Fetch") or "redirectedRequestId" in event:
        return False
    if cause.kind == "press" and event["resourceType"] != "Document" and addresses.get_sends(url, typed):
        return True
    by_press = cause.kind == "press" and event["resourceType"] == "Document" and not has_written
    link = cause.aim.name if by_press and cause.aim else ""
    return addresses.looks_like_a_deed(url, typed, link)


def only_turns_a_page(event: Json, steps: Sequence[Cause]) -> bool:
    """A pager's form may also send what was set in the list's rows."""
    asks = event["resourceType"] == "Document" or addresses.asks_for_a_part(event["request"].get("postData", ""))
    edited = any(each.kind == "entry" and each.aim and each.aim.row for each in steps)
    return steps[-1].turns_a_page and asks and not edited


def answer_in_place_of_site(channel: Channel, event: Json, *, redraws: bool) -> None:
    """A script is told that all went well, so that it goes on to its next write. A form stays where it is.

    One that `redraws` the form that is being filled is told that it failed, as an empty answer would take fields away.
    """
    request = event["request"]
    asked = {name.lower(): value for name, value in request["headers"].items()}
    in_json = "json" in asked.get("accept", "") + asked.get("content-type", "")
    if event["resourceType"] == "Document" or (redraws and not in_json and "hx-request" not in asked):
        channel.send("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")
        return
    wants_json = bool(re.match(r"\*/\*|[^,]*json", asked.get("accept", "*/*"))) and "hx-request" not in asked
    headers = {"Content-Type": "application/json"} if wants_json else {}
    if origin := asked.get("origin"):
        headers |= {"Access-Control-Allow-Origin": origin, "Access-Control-Allow-Credentials": "true"}
    echo = request.get("postData", "") if "json" in asked.get("content-type", "") else ""
    channel.send(
        "Fetch.fulfillRequest",
        requestId=event["requestId"],
        responseCode=200 if wants_json else 204,
        responseHeaders=[{"name": name, "value": value} for name, value in headers.items()],
        body=base64.b64encode((echo or json.dumps({})).encode()).decode() if wants_json else "",
    )
