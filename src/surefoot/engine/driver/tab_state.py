"""What the floors above remember about a tab between calls. Each part says what a navigation does to it."""

import time
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from surefoot.engine.driver.refs import Element
from surefoot.engine.values import limits
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import View
from surefoot.engine.values.steps import Step


class Waits:
    """For settling."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.rested = 0.0
        """When the latest call stopped waiting for the work that it caused."""
        self.looks_left = 0
        """How many more looks at the page may wait for an answer that the latest action did not get."""
        self.silent = False
        """Whether the page has left a message without an answer, as it may all."""
        self._expected: dict[object, tuple[str, float]] = {}
        self._download_began = 0.0
        self._on_change = on_change

    def on_navigated(self) -> None:
        self.looks_left, self.silent = 0, False

    def begin(self) -> None:
        self.looks_left = 0

    def rest(self, answered: bool | None) -> None:
        self.rested = time.monotonic()
        self.looks_left = (self.looks_left - 1 if self.looks_left else limits.LOOKS_THAT_WAIT) * (answered is False)

    def note_answer(self, answered: bool | None) -> None:
        self.silent = self.silent if answered is None else not answered

    def wait_at_next_look(self) -> None:
        self.looks_left = self.looks_left or 1

    def expect(self, name: str, seconds: float, key: object = None) -> None:
        """Hold settling for something that no document knows of, such as a popup, until it is released."""
        self._expected[key or name] = name, time.monotonic() + seconds

    def release(self, key: object) -> None:
        self._expected.pop(key, None)
        self._on_change()

    def expects(self, kind: str) -> bool:
        return any(name.startswith(kind) for name, _ in self._expected.values())

    def still_expected(self) -> list[str]:
        self._expected = {key: each for key, each in self._expected.items() if each[1] >= time.monotonic()}
        return [name for name, _ in self._expected.values()]

    def note_download(self, began: bool = True) -> None:
        self._download_began = time.monotonic() * began

    def expect_download(self, seconds: float) -> None:
        """The page says that it starts one. The browser may have told us first."""
        if time.monotonic() - self._download_began > limits.DOWNLOAD_ECHO:
            self.expect("download", seconds)


class Typed(NamedTuple):
    """What a step set a field to."""

    step: Step
    text: str
    ref: str
    name: str
    masked: bool
    requests: int
    """How many the tab had made before."""
    kind: Literal["text", "choice", "tick", "one_of"] = "text"


class Typing:
    def __init__(self) -> None:
        self.invalid = False
        """Whether the browser has found a field invalid since this was last asked."""
        self.notices_before: Sequence[str] = ()
        """What the page announced when it last sent a form."""
        self.keyed = 0.0
        """When we last sent the page a key or some text."""
        self.on_navigated()

    def on_navigated(self) -> None:
        self.unsaved = False
        """Whether we have filled in something that a reload would lose."""
        self.fields: dict[Element, Typed] = {}
        """What has been filled in since the latest click."""
        self.left: Element | None = None
        """The field that a step took the focus from, only so that the page would judge it."""

    def note_form(self, *, invalid: bool, notices: Sequence[str] | None = None) -> None:
        self.invalid |= invalid
        self.notices_before = self.notices_before if notices is None else notices

    def take_invalid(self) -> bool:
        invalid, self.invalid = self.invalid, False
        return invalid

    def note_key(self) -> None:
        self.keyed = time.monotonic()

    def note_entry(self) -> None:
        self.unsaved = True

    def remember(self, field: Element, typed: Typed) -> None:
        self.forget(field)
        self.fields[field] = typed

    def forget(self, field: Element) -> None:
        self.fields.pop(field, None)

    def forget_all(self) -> None:
        self.fields.clear()

    def leave(self, field: Element) -> None:
        self.left = field


class Shown:
    """What the caller has seen. A view names its document, so after a navigation it no longer stands for the page."""

    def __init__(self) -> None:
        self.view: View | None = None
        self._introduced = 0

    def note(self, view: View | None) -> None:
        self.view = view

    def introduce(self, document: int) -> bool:
        """Whether this is the first that the caller hears of the document."""
        first, self._introduced = document != self._introduced, document
        return first


class Withheld(Refusal):
    """A write waits for a person's approval, and nothing more is done in its tab meanwhile."""


class HeldWrites:
    """The writes that wait for a person's approval. They outlast a navigation, as a beacon or a popup's write does."""

    def __init__(self) -> None:
        self._advice: dict[int, str] = {}

    def __bool__(self) -> bool:
        return bool(self._advice)

    def hold(self, number: int, advice: str) -> None:
        self._advice[number] = advice

    def release(self, number: int) -> None:
        del self._advice[number]

    def raise_if_any(self) -> None:
        for advice in self._advice.values():
            raise Withheld("awaiting_approval", advice)
