"""Which of a tab's requests are writes."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from surefoot.engine.driver.network import Exchange
from surefoot.engine.values.addresses import post_only_reads
from surefoot.engine.values.writes import Sender, Write, Writes

_SENDERS: dict[str, Sender] = {"Document": "form", "Ping": "beacon"}
_MARKUP = re.compile(r"html|(java|ecma)script|text/xml")
_STAMPS = re.compile(r"\d{9,}|0\.\d{4,}")
"""Times and random numbers, which make each round of a poll look new."""


def is_write(exchange: Exchange) -> bool:
    return exchange.writes and not exchange.relayed and exchange.type != "CSPViolationReport"


def is_beat(exchange: Exchange, *, untraced: bool) -> bool:
    """Whether the page sends this by itself, again and again. A timer that sends something new is saving it."""
    if exchange.type == "Document" or not (exchange.background or untraced):
        return False
    place = exchange.url.partition("?")[0]
    others = (each for each in exchange.journal if each is not exchange and each.method == exchange.method)
    earlier = [
        _signature(each) for each in others if each.url.startswith(place) and (each.background or not each.caused)
    ]
    return _signature(exchange) in earlier or 3 <= len(earlier) == len(set(earlier))


def _signature(exchange: Exchange) -> str:
    return _STAMPS.sub("", f"{exchange.url} {exchange.body}")


def writes_among(exchanges: Iterable[Exchange], pages: Iterable[str]) -> Writes:
    """`pages` are the addresses that the work was done at."""
    sites, writes = set(map(_site, pages)), list(filter(is_write, exchanges))

    def judged(each: Exchange) -> Write:
        sender = _SENDERS.get(each.type, "script")
        own = sender == "form" or _site(each.url) in sites
        reads = sender != "form" and post_only_reads(each.url, each.body)
        return Write(each.summary(), sender, own, reads, markup=bool(_MARKUP.search(each.mime)))

    return Writes(tuple(judged(each) for each in writes if not each.beat), sum(each.beat for each in writes))


def _site(url: str) -> tuple[str, ...]:
    """The last two labels of the host. Under co.uk that takes in too much, which errs toward caution."""
    return tuple((urlsplit(url).hostname or "").split(".")[-2:])
