"""The requests that some work caused, and those that it still waits for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from surefoot.engine.values.quoting import clip, counted, quote
from surefoot.engine.values.writes import LEFT_BEHIND, PendingRequest, Request, Writes
from surefoot.policy.origins import origin_of
from surefoot.render.lines import Vital, address, inert

_MOST_LINES = 8
_MOST_FAILURES = 20
_MOST_ANSWERS = 2
_LONGEST_ANSWER = 300
_MANY = 4
"""So many writes that differ only in what they are about are told as one."""
_METHOD = re.compile("[A-Z]{3,20}")
"""A page may give its request any word for a method, such as "refused"."""


def short_url(url: str, page: str) -> str:
    """Without the origin, when that is the page's own."""
    origin = origin_of(page)
    return address(url.removeprefix(origin) if origin and url.startswith(f"{origin}/") else url, 100)


def request_lines(requests: Sequence[Request], page: str) -> list[str]:
    """Like requests are one line with a count. One that failed is never counted among others."""

    def text(request: Request) -> str:
        outcome = request.status or (request.error or "pending").removeprefix("net::")
        method = request.method if _METHOD.fullmatch(request.method) else quote(request.method, 20)
        line = f"{method} {short_url(request.url, page)} {outcome}" + " mocked" * request.mocked
        if request.writes and request.error == LEFT_BEHIND:
            return f"{line} (it may have landed)"
        return line if not request.failed else f"{line} (failed)" if request.writes else f"Failed read: {line}"

    alike = _generalised(requests)
    counts = Counter(map(text, alike))
    failures = list(dict.fromkeys(text(each) for each in alike if each.failed and each.writes))
    kept = {*failures[:_MOST_FAILURES], *[line for line in counts if line not in failures][:_MOST_LINES]}
    lines = [
        (Vital if line in failures else str)(line + f" ×{count}" * (count > 1))
        for line, count in counts.items()
        if line in kept
    ]
    answers = dict.fromkeys(each.answer for each in requests if each.answer)
    lines += [f"Server said: {quote(answer, _LONGEST_ANSWER)}" for answer in list(answers)[:_MOST_ANSWERS]]
    rest = sum(count for line, count in counts.items() if line not in kept)
    failed = sum(counts[line] for line in failures[_MOST_FAILURES:])
    more = f"More: {rest} requests{f', {failed} of them failed writes' * bool(failed)}. See browser_inspect network."
    return lines + [Vital(more) if failed else more] * bool(rest)


def _generalised(requests: Sequence[Request]) -> list[Request]:
    """With `*` for the part of an address that differs among many answered writes: its query, numbers, or one name."""

    def patterns(request: Request) -> list[Request]:
        if request.failed or not request.status:
            return []
        origin, url = origin_of(request.url) or "", urlsplit(request.url)
        names = url.path.split("/")
        paths = [url.path, re.sub(r"[^/]*\d[^/]*", "*", url.path)]
        paths += ["/".join([*names[:at], "*", *names[at + 1 :]]) for at in range(len(names) - 1, 1, -1)]
        ending = "?*" * bool(url.query)
        return [request, *(replace(request, url=origin + path + ending) for path in dict.fromkeys(paths))]

    options = [patterns(request) for request in requests]
    counts = Counter(pattern for each in options for pattern in set(each))
    return [
        next((pattern for pattern in each if counts[pattern] >= _MANY), request)
        for request, each in zip(requests, options, strict=True)
    ]


def write_lines(requests: Sequence[Request], writes: Writes, page: str) -> list[str]:
    """Each request that may matter, and a count of the rest."""
    lines = request_lines(requests, page)
    reads = f"{counted(writes.reads, 'POST')} that only read" * bool(writes.reads)
    background = f"{writes.background} in the background, such as polling" * bool(writes.background)
    if reads or background:
        lines.append(f"Also sent: {', and '.join(filter(None, (reads, background)))}.")
    if count := writes.socket_messages:
        lines.append(f"Sent on a socket: {counted(count, 'message')}.")
    return lines


def pending_line(pending: Sequence[str], page: str) -> list[str]:
    def name(work: str) -> str:
        if isinstance(work, PendingRequest) and _METHOD.fullmatch(work.method):
            return f"{work.method} {short_url(work.url, page)}"
        return inert(clip(work, 100))

    more = f" and {len(pending) - 3} more" if len(pending) > 3 else ""
    return [f"Pending: {', '.join(map(name, pending[:3]))}{more}. Observe to wait for it."] if pending else []
