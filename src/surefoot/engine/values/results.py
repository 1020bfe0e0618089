"""The typed values that the engine returns. Text in them is the page's, unescaped, unless a field says otherwise."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from surefoot.engine.values.quoting import quote
from surefoot.engine.values.steps import Check, Step
from surefoot.engine.values.writes import Request, Writes
from surefoot.storage import Artifact


class Point(NamedTuple):
    """In the CSS pixels of the tab's viewport."""

    x: float
    y: float


State = Literal["done", "refused", "failed", "unknown", "skipped"]


@dataclass(frozen=True, slots=True)
class Control:
    ref: str
    role: str
    name: str
    value: str | None = None
    states: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    more_options: int = 0
    row: str = ""
    """The leading text of its row or card, where it is listed apart from the page."""
    beside: str = ""
    """The nearest words on the page, where it is listed among others that look the same."""


@dataclass(frozen=True, slots=True)
class Line:
    """Text and controls that stand together, or the mark of a frame's start, end or absence."""

    parts: tuple[str | Control, ...]
    kind: Literal["text", "heading", "row", "code", "frame", "frame_end", "frame_loading", "frame_failed"] = "text"
    level: int = 0
    aside: bool = False
    """Whether it is in a menu or a margin, which go first when there is too little room."""
    site_part: bool = field(default=False, compare=False, metadata={"internal": True})
    """Whether it is in what a site puts around each page: menus, header, margins and footer."""
    on_top: bool = field(default=False, compare=False, metadata={"internal": True})
    """Whether it is in a layer over the page, such as a banner or a dialog."""


@dataclass(frozen=True, slots=True)
class Beyond:
    """What lies above or below the screen."""

    controls: int
    estimated: bool
    headings: tuple[str, ...]
    more_headings: int
    unheaded: int = 0
    """How many of the controls stand under none of the headings there."""
    fields: tuple[str, ...] = field(default=(), metadata={"internal": True})
    """The names of those that go on with the form on screen."""


@dataclass(frozen=True, slots=True)
class Dialog:
    kind: Literal["alert", "confirm", "prompt", "beforeunload"]
    message: str
    default: str = ""


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to a tab. For a `note`, the text is ours."""

    kind: Literal["navigated", "opened", "closed", "download", "accepted", "dismissed", "error", "blocked", "note"]
    text: str = ""
    tab: str | None = None
    file: Artifact | None = None
    source: str = ""
    """For an `error`, the first place in its stack that is the site's own code."""


@dataclass(frozen=True, slots=True)
class Image:
    """A JPEG. A point in it is at `(left + x / scale, top + y / scale)` in the coordinates that steps take."""

    data: bytes
    width: int
    height: int
    scale: float
    left: float = 0
    top: float = 0
    tile: int = 1
    tiles: int = 1


@dataclass(frozen=True, slots=True)
class View:
    tab: str
    url: str
    title: str = ""
    lines: tuple[Line, ...] = ()
    screen: int = 1
    screens: int = 1
    complete: bool = True
    """Whether the lines are the whole page, and not only what is on screen."""
    above: Beyond | None = None
    below: Beyond | None = None
    modal: str | None = None
    """The name of the modal dialog that is all that can be used."""
    dialog: Dialog | None = None
    """The native dialog that holds the page until it is answered."""
    wall: Literal["captcha", "bot", "sign_in", "pdf"] | None = None
    status: int | None = None
    """The HTTP status of the document."""
    failure: str | None = None
    """Why the page could not be loaded, in our words."""
    image: Image | None = None
    """A picture, with the first view of a page that is mostly canvas."""
    canvas: bool = False
    events: tuple[Event, ...] = ()
    pending: tuple[str, ...] = ()
    """What was still loading when we stopped waiting."""
    document: int = 0
    """Two views with the same number show the same document."""
    narrowed: bool = False
    """Whether the lines are only the best matches for what the caller was looking for."""
    missing: tuple[str, ...] = ()
    """What the caller was looking for, and is not there."""
    more_matches: int = 0
    """How many lines match as well as those of a narrowed view do, and were left out."""
    weaker_matches: int = field(default=0, metadata={"internal": True})
    not_narrowed: str = field(default="", metadata={"internal": True})
    """Why it is the usual view though the caller was looking for something, in our words."""
    too_wide: tuple[int, ...] = field(default=(), metadata={"internal": True})
    """If the page scrolls sideways, its width and the viewport's."""
    brief: bool = field(default=False, metadata={"internal": True})
    """Whether it is for a caller that acts by names, and needs few refs."""

    @property
    def controls(self) -> tuple[Control, ...]:
        return tuple(_controls(self.lines))


@dataclass(frozen=True, slots=True)
class Match:
    line: Line
    under: str
    """The heading that it stands under."""


@dataclass(frozen=True, slots=True)
class Found:
    tab: str
    query: str
    matches: tuple[Match, ...]
    total: int
    scrolled: Literal["no", "found", "end", "gave_up"] = "no"
    """How scrolling through lists ended, when the query was not in the document at first."""
    missing: tuple[str, ...] = ()
    """The query's phrases that nothing matches."""

    @property
    def controls(self) -> tuple[Control, ...]:
        return tuple(_controls(tuple(match.line for match in self.matches)))


@dataclass(frozen=True, slots=True)
class Notices:
    """What a page announces."""

    errors: tuple[str, ...] = ()
    alerts: tuple[str, ...] = ()
    """Those whose markup does not say whether they are good news or bad."""
    confirmations: tuple[str, ...] = ()

    @property
    def complaint(self) -> str:
        """The site's own words for what went wrong, as the end of a message."""
        words = self.errors or self.alerts
        return f" The page says: {', '.join(quote(each, 300) for each in words[:3])}." if words else ""


@dataclass(frozen=True, slots=True)
class StepResult:
    step: Step
    state: State
    control: Control | None = None
    """What the target turned out to be."""
    code: str | None = None
    """Why it is not done, for programs."""
    message: str = ""
    """Why it is not done and what to do next, or a note on a step that is. Page text in it is quoted."""
    candidates: tuple[Control, ...] = ()
    matched_by: str = ""
    """For a step that is done, how its target was found, such as "name", "label" or "text"."""


@dataclass(frozen=True, slots=True)
class CheckResult:
    check: Check
    passed: bool
    message: str = ""
    """What was there instead. Page text in it is quoted."""
    held_before: bool = False
    """It was true before the action too, so it is no evidence that the action worked."""


@dataclass(frozen=True, slots=True)
class Verdict:
    checks: tuple[CheckResult, ...]

    @property
    def ok(self) -> bool:
        return all(check.passed for check in self.checks)


@dataclass(frozen=True, slots=True)
class Receipt:
    """All that came of a batch."""

    steps: tuple[StepResult, ...]
    checks: tuple[CheckResult, ...] = ()
    requests: tuple[Request, ...] = ()
    """The writes that the batch caused, and its reads that failed."""
    events: tuple[Event, ...] = ()
    messages: tuple[str, ...] = ()
    """Text that came and went."""
    off_screen: tuple[str, ...] = ()
    """Text that appeared outside the view."""
    pending: tuple[str, ...] = ()
    changed: bool = False
    """Whether the document changed at all, also where the view does not show it."""
    before: View | None = None
    view: View | None = None
    """None when the page could not be looked at."""
    writes: Writes = field(default=Writes(), metadata={"internal": True})

    @property
    def ok(self) -> bool:
        return all(step.state == "done" for step in self.steps) and all(check.passed for check in self.checks)

    @property
    def untroubled(self) -> bool:
        """Whether it is `ok`, and no request failed either."""
        return self.ok and not any(request.failed for request in self.requests)


def _controls(lines: tuple[Line, ...]) -> Iterator[Control]:
    return (part for line in lines for part in line.parts if isinstance(part, Control))
