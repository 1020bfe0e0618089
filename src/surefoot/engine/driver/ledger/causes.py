"""The steps that a tab's requests are put down to, and the timers by which a step may still send one."""

import math
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from surefoot.cdp.connection import Json
from surefoot.engine.driver.page_facts import Setting
from surefoot.engine.values import limits
from surefoot.engine.values.addresses import names_sign_in, says_sign_in
from surefoot.engine.values.results import Control
from surefoot.engine.values.steps import Step, as_ref

Kind = Literal["press", "entry", "open", "other"]
"""A click or a key; a field that was set; an address that was opened; anything else, such as a scroll."""

_PRESSES = ("click", "press", "dialog", "drag")
_UNDO = re.compile(r"\bundo\b|rückgängig|deshacer|annuler|元に戻す", re.IGNORECASE)
_CHANGES_AN_ACCOUNT = re.compile(r"regist|sign[-_ ]?up|join|create|add|reset|change|delete", re.IGNORECASE)
_NUMBERED = re.compile(r"[^/]*\d[^/]*")
_MOST_TYPED = 50


class Aim(NamedTuple):
    """A step's control, as it was before the step."""

    name: str
    role: str
    field: str
    in_group: bool
    """Whether it is one value of that field, as a radio button is."""
    value: str | None
    masked: bool
    signs_in: bool
    """Whether it is the password field of a sign-in form."""
    submits: bool
    row: list[str]
    """What its row is known by, if it is in one."""
    title: str
    picks: bool
    picked: list[dict[str, str]]

    @classmethod
    def of(cls, step: Step, control: Control, setting: Setting, fingerprint: Json) -> "Aim":
        # A name that needs no row to be told from others is that of a form's line or a header.
        by_place = as_ref(step.target) is not None or (step.target or "").startswith("css=")
        row = fingerprint["row"] if by_place and fingerprint.get("setApart") and fingerprint["cells"][1:] else []
        unnamed = control.name in ("", setting["value"])  # A bare dropdown goes by what it shows.
        field = (unnamed and fingerprint["field"]) or control.name
        return cls(
            control.name,
            control.role,
            setting.get("field") or field,
            bool(setting.get("field")),
            setting["value"],
            setting.get("masked", False),
            setting.get("signIn", False),
            "sends" in fingerprint,
            row,
            setting["title"],
            setting["picks"],
            setting["picked"],
        )


@dataclass(eq=False)
class Cause:
    tab: str
    kind: Kind
    step: Step | None = None
    began: float = field(default_factory=time.monotonic)
    name: str = ""
    """Of the control that it worked, or else the address that it opened."""
    role: str = ""
    page: str = ""
    document: float = 0
    """Is the same for the steps in one document."""
    aim: Aim | None = None
    """Known only while someone listens to the tab's causes."""
    asked: bool = False
    """Whether it has asked the site for something to read."""
    taken: bool = False
    """Whether its input has left."""
    passwords: int = 0
    """How many had been typed for it to send."""
    accepted: set[int] = field(default_factory=set)
    """The numbers of its own writes that the site has accepted."""
    socket_messages: int = 0
    redrew: bool = False
    """Whether the page drew fields anew."""
    repeatable: bool = False
    turns_a_page: bool = False
    """Whether it is our own press on a pager."""
    turned_a_page: bool = False
    said: tuple[str, ...] = ()
    """The messages that it brought up."""

    @property
    def wrote(self) -> bool:
        return bool(self.accepted or self.socket_messages)

    @property
    def offers_undo(self) -> bool:
        return any(map(_UNDO.search, self.said))

    def signs_in(self, url: str) -> bool:
        return (says_sign_in(self.name) or names_sign_in(url)) and self.may_sign_in(url)

    def may_sign_in(self, url: str) -> bool:
        name = self.aim.name if self.aim else self.name
        return self.passwords == 1 and not _CHANGES_AN_ACCOUNT.search(f"{name} {url.split('/', 3)[-1]}")


class Timer(NamedTuple):
    """One that a step started, and that is too long for settling to wait out."""

    cause: Cause
    length: float
    due: float
    earliest: float
    """A countdown may end at any time between the two."""


class Unsaved(NamedTuple):
    """An entry that a timer which was already running may yet save."""

    cause: Cause
    until: float


class Causes:
    """One tab's."""

    def __init__(self, page: Callable[[], str]) -> None:
        self.listeners: list[Callable[[Cause], None]] = []
        """Each is told of a cause as it begins."""
        self.tab = self.family = ""
        """A popup and its opener write for each other, and are one family."""
        self.latest: Cause | None = None
        """Of the latest input, or of the page's being opened."""
        self.presses: list[Cause] = []
        """The last few."""
        self.typed: list[str] = []
        self._forms: set[str] = set()
        self.timers: list[Timer] = []
        self.unsaved: Unsaved | None = None
        self._entry: Cause | None = None
        self.arrived = -math.inf
        """When the top document did."""
        self.acted = -math.inf
        """When a step that may write last began."""
        self.turning = False
        self._passwords = 0
        self._page = page

    def adopt(self, tab: str, family: str) -> None:
        self.tab, self.family = tab, family

    def on_navigated(self) -> None:
        self.typed, self.timers, self._passwords, self.arrived = [], [], 0, time.monotonic()
        self._forms, self._entry, self.unsaved = set(), None, None
        del self.presses[:-1]

    @contextmanager
    def turning_a_page(self) -> Iterator[None]:
        self.turning = True
        try:
            yield
        finally:
            self.turning = False

    def begin(self, doing: Step | Kind) -> Cause:
        step = doing if isinstance(doing, Step) else None
        kind = _kind_of(doing) if isinstance(doing, Step) else doing
        if self.latest and self.latest.kind == "press" and self.latest.wrote:
            self._passwords = 0
        if kind in ("press", "entry"):
            self.acted = time.monotonic()
        if step and step.text and step.op in ("fill", "type", "select"):
            self.typed = [*self.typed[-_MOST_TYPED:], step.text]
        cause = Cause(self.tab, kind, step, page=self._page(), document=self.arrived, passwords=self._passwords)
        cause.turns_a_page = self.turning
        for listener in self.listeners:
            listener(cause)
        return cause

    def note_input(self, cause: Cause, name: str = "", role: str = "", *, password: bool = False) -> None:
        cause.name, cause.role, cause.taken = name, role, True
        self._passwords += password
        if cause.kind != "other":
            self.latest = cause
        if cause.kind == "press":
            self.presses = [*self.presses[-10:], cause]
        if cause.kind == "entry" and not password:
            self._entry = cause

    def take_entry(self) -> Cause | None:
        """The latest step that set a field on this page, once."""
        entry, self._entry = self._entry, None
        return entry

    def await_save(self, unsaved: Unsaved | None) -> None:
        self.unsaved = unsaved

    def note_form(self, form: str) -> None:
        """A field is being set in a form with this method and path, in which each number stands as 0."""
        self._forms.add(form)

    @property
    def fills_a_form(self) -> bool:
        return any(each.startswith("POST") for each in self._forms)

    def goes_where_form_does(self, method: str, url: str) -> bool:
        return f"{method} {_NUMBERED.sub('0', urlsplit(url).path)}" in self._forms

    def note_timers(self, cause: Cause, seconds: Iterable[float], *, countdown: bool = False) -> None:
        now = time.monotonic()
        self.timers = [each for each in self.timers if each.due + limits.AFTER_TIMER > now]
        self.timers += [Timer(cause, each, now + each, now if countdown else now + each) for each in seconds]

    def timer_at(self, moment: float) -> Cause | None:
        """The step whose timer runs just then."""
        running = (
            each.cause
            for each in reversed(self.timers)
            if each.earliest - limits.AFTER_TIMER < moment < each.due + limits.AFTER_TIMER
        )
        return next(running, None)


def _kind_of(step: Step) -> Kind:
    return "other" if step.traits.harmless else "press" if step.op in _PRESSES else "entry"
