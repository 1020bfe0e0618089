"""What the page script reports. An `id` is its number for an element of that document."""

from typing import Literal, NotRequired, TypedDict

from surefoot.cdp.connection import Json
from surefoot.engine.values.findings import Severity


class Box(TypedDict):
    left: float
    top: float
    right: float
    bottom: float


class ControlFacts(TypedDict):
    id: int
    role: str
    name: str
    states: list[str]
    value: NotRequired[str]
    options: NotRequired[list[str]]
    more: NotRequired[int]
    row: NotRequired[str]
    beside: NotRequired[str]
    retired: NotRequired[Json]
    """Why the ref under which the caller last saw this element no longer holds."""
    chosen: NotRequired[bool]
    text: NotRequired[str]
    """An option's words."""


class InFrames(TypedDict):
    frames: list[int]
    """The frames that the same question goes on into."""


class ShownTexts(InFrames):
    texts: list[str]
    frameBoxes: list[Box]
    lens: tuple[float, float, float]
    """The left and top of what a picture shows, and its pixels for each of the page's. A phone may be zoomed in."""


class RowsMatched(TypedDict):
    rank: int | None
    """Lower is a closer match."""
    count: int
    texts: list[str]
    """Of the first few, or with no match of those that come near."""


class Listed(InFrames):
    rows: NotRequired[RowsMatched]
    count: int
    matches: list[ControlFacts]


class NoticeFacts(InFrames):
    errors: list[str]
    alerts: list[str]
    confirmations: list[str]


class Rival(TypedDict):
    heading: str
    control: ControlFacts


class Likeness(TypedDict):
    """What a list has in common with its other pages."""

    kind: str | None
    place: str


class MainList(InFrames, Likeness):
    weight: float
    covered: bool
    """Whether a layer lies over the page."""
    heading: str
    rivals: list[Rival]
    """The lists that could as well be meant."""


class Turner(TypedDict):
    control: ControlFacts | None
    """None if it is disabled."""
    number: int


class Gathered(TypedDict):
    records: list[dict[str, str]]
    loading: bool
    rowCount: int
    """As the markup declares it, with up to `spare` rows that are no records. Below 1 if it does not."""
    spare: int
    partial: int
    """How many records were seen with only some of their columns."""
    columnCount: int
    text: str
    """What stands around the list."""
    current: int
    numbers: list[Turner]
    ways: dict[str, Turner | None]
    pair: list[Turner] | None
    """Two like controls whose words say nothing to us."""
    foreign: bool
    """Whether the page may be in a language whose words we lack."""


class Matches(Listed):
    hidden: NotRequired[bool]
    """Whether a link or a button of that name is there, but not drawn."""
    tier: int
    """Lower is a closer kind of match."""
    way: NotRequired[str]
    """That kind's name."""
    usable: bool
    partial: NotRequired[bool]
    """Whether there may be more than it has counted."""
    dead: NotRequired[bool]
    """Whether they are hidden, or only stand where a link to another page would."""
    all: int
    near: list[ControlFacts]
    aspects: NotRequired["Aspects"]


class FoundLines(InFrames):
    matches: list[list[Json]]
    total: int
    cut: NotRequired[int]
    """How many lines were left out that match as well as the best."""
    alarms: NotRequired[list[Json]]


class TextFacts(InFrames):
    found: bool
    inPart: NotRequired[bool]
    nearest: NotRequired[str]
    field: NotRequired[ControlFacts | None]


class Count(InFrames):
    count: int


class Sightings(InFrames):
    candidates: list[Json]
    mark: Json
    hasSection: bool


class ElementFacts(TypedDict):
    visible: bool
    masked: bool
    concealed: bool
    value: str | None
    code: str | None
    checked: bool | Literal["mixed"] | None


class Section(TypedDict):
    id: int
    part: str
    """Which part of a date or a time it holds, if it is known."""


class SliderFacts(TypedDict):
    now: str
    text: str
    min: str
    max: str
    native: bool
    """Whether it is a range input that is pressed itself, and not through something drawn over it."""
    vertical: bool
    draggable: bool


class FieldFacts(TypedDict):
    """With the kind `none`, nothing else is there."""

    kind: Literal["none", "text", "native", "sections", "editor", "slider", "choice", "group"]
    type: str
    control: ControlFacts | None
    """The field, where the target only stands for it."""
    sections: list[Section]
    thumbs: list[int]
    """Both handles of a slider that has two."""
    namesakes: bool
    """Whether those have the same name."""
    single: bool
    """Whether it is a group that takes one option."""
    listed: list[tuple[str, str]] | None
    """The values and labels of its datalist."""
    numeric: bool
    suggests: bool
    secret: bool
    """Whether it is for a password, a code or a card's number."""
    names: list[str]
    masked: bool
    filled: bool
    readonly: bool
    hearsKeys: bool
    nativeSelect: bool


class Tickable(TypedDict):
    checked: bool | Literal["mixed"] | None
    control: ControlFacts | None
    radio: bool


class Ticked(TypedDict):
    checked: bool | Literal["mixed"] | None
    underPointer: bool


class ProbedFile(TypedDict):
    type: str
    size: int
    lastModified: float
    start: list[int] | None


class FileInput(TypedDict):
    id: int | None
    multiple: bool
    disabled: bool


class Setting(TypedDict):
    value: str | None
    field: NotRequired[str]
    """For a radio button, the name of its group."""
    masked: NotRequired[bool]
    signIn: NotRequired[bool]
    title: str
    """The page's."""
    picks: bool
    """Whether it is a box that only picks its row out."""
    picked: list[dict[str, str]]
    """The records that are picked out so. Such a box gives its own."""


Aspect = Literal["describe", "fingerprint", "setting", "field", "choice", "tickable", "fileInput", "focusIfPlain"]


class Aspects(TypedDict):
    """Only those that were asked for are there."""

    describe: ControlFacts
    fingerprint: Json
    setting: Setting
    field: FieldFacts
    choice: FieldFacts
    tickable: Tickable
    fileInput: FileInput
    focusIfPlain: bool


class Held(TypedDict):
    value: str
    pieces: NotRequired[list[str]]
    around: NotRequired[str]


class Assigned(TypedDict, total=False):
    """It has a `value` unless the field was left alone, and the rest says why."""

    value: str | None
    prompt: str | None
    """A list's first option, if that was the one chosen before."""
    taken: bool
    format: str
    single: bool
    missing: str
    disabled: bool
    several: bool
    choices: list[str]


class OpenList(TypedDict):
    matches: list[ControlFacts]
    choices: list[str]
    search: ControlFacts | None
    list: int | None


class ShownChoice(TypedDict):
    shown: str | None
    face: str
    """What it says itself."""
    chosen: list[str]
    """The lines of text in and around it."""
    expanded: bool


class Spot(TypedDict):
    x: float
    y: float
    scrolled: NotRequired[bool]
    unstirred: NotRequired[bool]


class MaybeInFrame(TypedDict):
    frame: NotRequired[int]
    """The frame to ask instead."""


class Focus(MaybeInFrame, total=False):
    control: ControlFacts
    masked: bool
    secret: bool
    names: list[str]


class Scrolled(MaybeInFrame, total=False):
    moved: bool
    atEnd: bool


class Sent(TypedDict):
    """A request that a document's scripts made."""

    method: str
    url: str
    body: str
    background: bool


class Busy(TypedDict):
    sign: str
    sure: bool
    """Whether the markup says so outright. Other signs count only while something may still come."""


class Settled(TypedDict):
    pending: list[str]
    requests: list[dict[Literal["method", "url"], str]]
    """Those that are pending."""
    sent: list[Sent]
    timers: list[float]
    """In how many ms each new timer is due that is too long to wait for."""
    grace: float
    late: bool
    loading: bool
    involved: bool
    """Whether the document got input, or is loading. Others have asked for nothing."""
    blank: bool
    reading: bool
    """Whether it waits for more of a stream."""
    inputAgo: float
    pressed: bool
    """Whether the latest input was of the kind that a person expects an answer to: a button, a link or Enter."""
    messages: int
    """Sent on sockets since the watch began."""
    asked: Literal["socket", "worker"] | None
    """What has been sent a message since the latest input."""
    saidAgo: float | None
    """When the page last changed what it says, if it has since the latest input."""
    busy: Busy | None
    wasBusy: bool
    more: bool
    """Whether the page has work that is not waited for: a long timer, or a loop."""


class Ended(TypedDict):
    changed: bool
    gone: list[str]
    standing: list[str]
    later: list[float]
    timers: list[float]
    looping: bool
    redrew: bool
    sent: list[Sent]


class HeldBack(InFrames):
    objection: str | None


class FormOutcome(TypedDict):
    drawn: bool
    """Whether the complaints are known only by their colour."""
    signIn: bool
    complaints: list[str]


class ElementInfo(TypedDict):
    control: ControlFacts
    selector: str
    place: str


class Fault(TypedDict):
    rule: str
    severity: Severity
    problem: str
    detail: str
    element: ElementInfo | None


class Vital(TypedDict):
    value: float
    detail: str
    element: ElementInfo | None


class Drawn(TypedDict):
    """An element as it is drawn, in the page's coordinates."""

    place: str
    selector: str
    box: tuple[int, int, int, int]
    """Left, top, width and height."""
    text: str
    style: dict[str, str]


LocatorCall = tuple[str, str, Json]
"""One of Playwright's methods, its argument and its options."""
