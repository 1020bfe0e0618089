"""What the page script reports. An `id` is its number for an element of that document."""

from typing import Literal, NotRequired, TypedDict

from surefoot.cdp.connection import Json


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
    retired: NotRequired[Json]
    """Why the ref under which the caller last saw this element no longer holds."""
    chosen: NotRequired[bool]


class InFrames(TypedDict):
    frames: list[int]
    """The frames that the same question goes on into."""


class Matches(InFrames):
    tier: int
    """Lower is a closer kind of match."""
    usable: bool
    count: int
    all: int
    matches: list[ControlFacts]
    near: list[ControlFacts]


class FoundLines(InFrames):
    matches: list[list[Json]]
    total: int
    alarmed: NotRequired[bool]


class TextFacts(InFrames):
    found: bool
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
    value: str | None
    code: str | None
    checked: bool | Literal["mixed"] | None


class FieldFacts(TypedDict):
    """With the kind `none`, nothing else is there."""

    kind: Literal["none", "text", "assigned", "segments", "editor", "stepped", "choice"]
    type: str
    control: ControlFacts | None
    """The field, where the target only stands for it."""
    segments: list[int]
    masked: bool
    filled: bool
    readonly: bool
    hearsKeys: bool
    nativeSelect: bool


class Tickable(TypedDict):
    checked: bool | Literal["mixed"] | None
    control: ControlFacts | None
    radio: bool


class FileInput(TypedDict):
    id: int | None
    multiple: bool
    disabled: bool


Aspect = Literal["describe", "fingerprint", "field", "tickable", "fileInput", "focusIfPlain"]


class Aspects(TypedDict):
    """Only those that were asked for are there."""

    describe: ControlFacts
    fingerprint: Json
    field: FieldFacts
    tickable: Tickable
    fileInput: FileInput
    focusIfPlain: bool


class Held(TypedDict):
    value: str
    pieces: NotRequired[list[str]]


class Assigned(TypedDict, total=False):
    """It has a `value` unless the field was left alone, and the rest says why."""

    value: str | None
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


class Scrolled(MaybeInFrame, total=False):
    moved: bool
    atEnd: bool


class Settled(TypedDict):
    pending: list[str]
    background: list[str]
    grace: float
    late: bool


class Ended(TypedDict):
    changed: bool
    gone: list[str]
    standing: list[str]
    later: list[float]
    background: list[str]
