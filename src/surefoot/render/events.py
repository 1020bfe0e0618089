"""What happened around an action: requests, tabs, files, dialogs, errors."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from surefoot.engine.values.quoting import clip, quote
from surefoot.engine.values.results import Event, Image, Receipt
from surefoot.engine.values.writes import PendingRequest, Request
from surefoot.policy.origins import origin_of
from surefoot.render.lines import Vital, address, inert
from surefoot.storage import Artifact

_MOST_REQUESTS = 8
_MOST_EVENTS = 10
_MOST_ERRORS = 2
_MOST_TABS = 3
_METHOD = re.compile("[A-Z]{3,20}")
"""A page may give its request any word for a method, such as "refused"."""


def short_url(url: str, page: str) -> str:
    """Without the origin, when that is the page's own."""
    origin = origin_of(page)
    return address(url.removeprefix(origin) if origin and url.startswith(f"{origin}/") else url, 100)


def artifact_text(file: Artifact) -> str:
    return f"{inert(str(file.path))} ({file.size} bytes, SHA-256 {file.sha256})"


def image_text(image: Image) -> str:
    def formula(axis: str, offset: float) -> str:
        return (
            f"image {axis}"
            + (f" × {1 / image.scale:g}" if image.scale != 1 else "")
            + (f" {offset:+.0f}" if round(offset) else "")
        )

    mapping = f"x = {formula('x', image.left)}, y = {formula('y', image.top)}"
    text = f"Image {image.width} × {image.height} px, scale {image.scale:g}. To click: {mapping}."
    if image.tiles > 1:
        more = f" Pass tile {image.tile + 1} for the next." if image.tile < image.tiles else ""
        text += (
            f" Tile {image.tile} of {image.tiles}; scroll to what lies outside the viewport before clicking it.{more}"
        )
    return text


def request_lines(requests: Sequence[Request], page: str) -> list[str]:
    def text(request: Request) -> str:
        outcome = request.status or (request.error or "pending").removeprefix("net::")
        method = request.method if _METHOD.fullmatch(request.method) else quote(request.method, 20)
        line = f"{method} {short_url(request.url, page)} {outcome}"
        return f"Failed read: {line}" if not request.writes else f"{line} (failed)" if request.failed else line

    # When there are too many to list, the failures must not be the ones that go.
    ordered = requests if len(requests) <= _MOST_REQUESTS else sorted(requests, key=lambda each: not each.failed)
    runs = [list(run) for _, run in groupby(ordered, text)]
    lines: list[str] = []
    for first, *repeats in runs[:_MOST_REQUESTS]:
        line = text(first) + (f" ×{len(repeats) + 1}" if repeats else "")
        lines.append(Vital(line) if first.writes and first.failed else line)
    rest = sum(map(len, runs[_MOST_REQUESTS:]))
    return lines + [f"More: {rest} requests. See browser_inspect network."] * bool(rest)


def write_lines(receipt: Receipt, page: str) -> list[str]:
    """Each request that may matter, and a count of the rest."""
    writes = receipt.writes
    folded = [write.request for write in writes.each if write.seems_to_read and not write.request.failed]
    lines = request_lines([request for request in receipt.requests if request not in folded], page)
    if count := len(folded) + writes.beats:
        lines.append(f"Also sent: {count} POST{'s' * (count > 1)} that only read or beat.")
    if count := writes.socket_messages:
        lines.append(f"Sent on a socket: {count} message{'s' * (count > 1)}.")
    return lines


def pending_line(pending: Sequence[str], page: str) -> list[str]:
    def name(work: str) -> str:
        if isinstance(work, PendingRequest) and _METHOD.fullmatch(work.method):
            return f"{work.method} {short_url(work.url, page)}"
        return inert(clip(work, 100))

    more = f" and {len(pending) - 3} more" if len(pending) > 3 else ""
    return [f"Pending: {', '.join(map(name, pending[:3]))}{more}. Observe to wait for it."] if pending else []


def event_lines(events: Sequence[Event], current: str) -> list[str]:
    errors = [event for event in events if event.kind == "error"]
    unnamed = [event for event in events if event.kind == "opened" and event.tab != current][_MOST_TABS:]
    others = [event for event in events if event.kind != "error" and event not in unnamed]
    lines = [line for event in others[:_MOST_EVENTS] + errors[:_MOST_ERRORS] for line in _event(event, current)]
    lines += [f"Opened: {len(unnamed)} more tabs. See browser_tabs."] * bool(unnamed)
    rest = max(0, len(others) - _MOST_EVENTS) + max(0, len(errors) - _MOST_ERRORS)
    return lines + [f"More: {rest} events. See browser_inspect and browser_tabs."] * bool(rest)


def _event(event: Event, current: str) -> Iterator[str]:
    url = address(event.text, 200)
    match event.kind:
        case "navigated":
            yield f"Navigated: {url}"
        case "opened" if event.tab == current:
            yield f"Opened: new tab {event.tab}. You are in it now."
        case "opened":
            yield f'Opened: new tab {event.tab} {url}. You are still in {current}; pass tab "{event.tab}" to use it.'
        case "closed":
            yield f"Closed: tab {event.tab}. Back in {current}."
        case "download" if event.file:
            yield f"Downloaded: {artifact_text(event.file)}"
        case "accepted" | "dismissed":
            yield f"{event.kind.capitalize()}: dialog {quote(event.text)}"
        case "error":
            yield f"Page error: {quote(event.text, 160)}"
        case "blocked":
            yield f"Blocked: {url} is not allowed by the operator."
        case _:
            yield Vital(f"Note: {event.text}")
