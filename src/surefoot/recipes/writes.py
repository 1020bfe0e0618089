"""Which of a run's requests may have changed a site."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from surefoot.engine.values.results import Request


def writes(requests: Iterable[Request]) -> list[Request]:
    return [each for each in requests if each.writes]


def own_writes(requests: Iterable[Request], page_url: str) -> list[Request]:
    """Those to the page's host. What another answers, such as a tracker, says nothing of our step."""
    return [each for each in writes(requests) if urlsplit(each.url).hostname == urlsplit(page_url).hostname]


def write_text(request: Request) -> str:
    return f"{request.method} {urlsplit(request.url).path[:200]}"
