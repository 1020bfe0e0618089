"""What happened around an action: tabs, files, dialogs, errors."""

from collections.abc import Iterator, Sequence

from surefoot.engine.values.quoting import quote
from surefoot.engine.values.results import Event, Image
from surefoot.policy.files import REPLACING
from surefoot.render.lines import Vital, address, inert
from surefoot.storage import Artifact

_MOST_EVENTS = 10
_MOST_ERRORS = 2
_MOST_TABS = 3


def artifact_text(file: Artifact) -> str:
    return f"{inert(str(file.path))} ({file.size} bytes, SHA-256 {file.sha256}){REPLACING * file.replaced}"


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
            yield f"Page error: {quote(event.text, 160)}" + f" at {address(event.source, 120)}" * bool(event.source)
        case "blocked":
            yield f"Blocked: {url} is not allowed by the operator."
        case _:
            yield Vital(f"Note: {event.text}")
