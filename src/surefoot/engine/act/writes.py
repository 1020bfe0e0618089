"""Which of a tab's requests are writes."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from surefoot.engine.driver.network import Exchange
from surefoot.engine.values.writes import Sender, Write, Writes

_SENDERS: dict[str, Sender] = {"Document": "form", "Ping": "beacon"}


def is_write(exchange: Exchange) -> bool:
    return exchange.writes and not exchange.background and exchange.type != "CSPViolationReport"


def writes_among(exchanges: Iterable[Exchange], pages: Iterable[str]) -> Writes:
    """`pages` are the addresses that the work was done at."""
    sites = set(map(_site, pages))
    return Writes(
        tuple(
            Write(
                each.summary(), _SENDERS.get(each.type, "script"), each.type == "Document" or _site(each.url) in sites
            )
            for each in filter(is_write, exchanges)
        )
    )


def _site(url: str) -> tuple[str, ...]:
    """The last two labels of the host. Under co.uk that takes in too much, which errs toward caution."""
    return tuple((urlsplit(url).hostname or "").split(".")[-2:])
