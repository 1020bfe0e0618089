"""What has been typed into password, code and card fields, so that it can be masked wherever it later shows.

How widely a value is masked depends on how unlikely it is to turn up by chance:

- one that is *distinctive*, such as `hunter2` or a card's number, in any text and any spelling;
- a plain word or number of six or more characters, as a whole word, unless it was in plain sight before;
- any other, such as a PIN, only as the value of a field that it was typed into or sent in.
"""

import re
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from surefoot.policy.named_values import in_addresses
from surefoot.policy.redaction import MASK, Redactor
from surefoot.policy.secret_names import is_issued, is_typed_secret, names_password

_SHORTEST_WORD = 6
_SHORTEST_FOLLOWED = 3
"""A shorter value is too common to be followed into a field of another name."""
_MOST_SPELT = 50
"""Only the latest are sought in every spelling, or a job that sets a password in each row would grow ever slower."""
_PLAIN = re.compile(r"[A-Za-z][a-z]{0,14}|[A-Z]{1,15}|[0-9]{1,11}")
_WORD = re.compile(r"\[(?:masked|secret:[\w.-]+)\]|%[0-9A-Fa-f]{2}|\\[nrt]|[^\W_]+")


@dataclass(eq=False)
class _Typed:
    value: str
    by_person: bool
    label: str
    names: set[str] = field(default_factory=set)
    """Of the fields that it was typed into or sent in."""
    in_sight: bool | None = None
    """Whether it stood on the page, or in a plain field, before it was typed."""
    final: bool = False
    """Otherwise it may be only the beginning of what is being typed."""
    sent: bool = False

    @property
    def is_word(self) -> bool:
        telling = not (self.in_sight or names_password(self.value) or is_issued(self.value, self.value))
        return len(self.value) >= _SHORTEST_WORD and telling


def is_distinctive(value: str) -> bool:
    value = _bare(value)
    return len(value) >= _SHORTEST_WORD and not _PLAIN.fullmatch(value)


class TypedSecrets:
    """One browser's. They are kept in memory only."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[str], None]] = []
        """Each is told of a value that was not known before."""
        self.of_people = Redactor(_MOST_SPELT)
        """What the caller has not typed itself, and so must not be able to read."""
        self.has_masked = False
        self._has_words = False
        self._all = Redactor(_MOST_SPELT)
        self._known: dict[str, _Typed] = {}
        self._drafts: dict[Hashable, _Typed] = {}
        self._fresh: dict[_Typed, str] = {}
        """Those that their tabs may be about to send, under names that we do not know yet."""
        self._plain: deque[str] = deque(maxlen=100)

    def __bool__(self) -> bool:
        return bool(self._known)

    def add(
        self,
        text: str,
        names: Sequence[str] = (),
        tab: str = "",
        *,
        by_person: bool = False,
        in_sight: bool | None = None,
        draft: Hashable = None,
    ) -> None:
        """A text takes the place of the last one of the same `draft`, as a field's does at each key."""
        value, earlier = _bare(text), self._drafts.pop(draft, None)
        if earlier and earlier.value != value and not (earlier.final or earlier in self._drafts.values()):
            self._forget(earlier)
        if not value:
            return
        new = value not in self._known
        typed = self._known.setdefault(value, _Typed(value, by_person, next(filter(None, names), "password")))
        typed.names |= {_key(name) for name in names if name}
        typed.in_sight = (value in self._plain or in_sight) if typed.in_sight is None else typed.in_sight
        typed.final |= draft is None
        typed.sent = False
        if not typed.final:
            self._drafts[draft] = typed
        if len(value) >= _SHORTEST_FOLLOWED:
            self._fresh[typed] = tab
        if is_distinctive(value):
            for redactor in (self._all, *[self.of_people] * typed.by_person):
                redactor.mask(value)
        else:
            self._has_words |= typed.is_word
        if new:
            for listener in self.listeners:
                listener(value)

    def note_plain(self, text: str) -> None:
        """Text for an ordinary field. The work has moved on from the secrets that were sent before it."""
        self._plain.append(_bare(text))
        self._fresh = {typed: tab for typed, tab in self._fresh.items() if not typed.sent}

    def note_page_left(self, tab: str) -> None:
        self._fresh = {typed: own for typed, own in self._fresh.items() if own != tab}

    @property
    def expecting(self) -> bool:
        """Whether `note_request` has anything to learn."""
        return bool(self._fresh)

    def note_request(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Learn the names that a value travels under. Beside one that is plainly its own, the others are by chance."""
        carriers: dict[_Typed, list[str]] = {}
        for name, value in pairs:
            if (typed := self._known.get(_bare(value))) and typed in self._fresh:
                carriers.setdefault(typed, []).append(name)
        for typed, names in carriers.items():
            own = [name for name in names if _key(name) in typed.names or is_typed_secret(name, typed.value)]
            typed.names |= set(map(_key, own or names))
            typed.sent = typed.final = True

    def holds(self, text: str) -> bool:
        """Whether this very text was typed, and is long enough to be known again."""
        return _bare(text) in self._known and len(text) >= _SHORTEST_FOLLOWED

    @property
    def texts(self) -> list[str]:
        return list(self._known)

    def label_of(self, text: str) -> str:
        """Of the first field that it went into."""
        return self._known[_bare(text)].label

    def is_value_of(self, name: str, value: str) -> bool:
        """Whether a request's field holds something that was typed."""
        typed = self._known.get(_bare(value))
        if typed is None:
            return False
        return typed.is_word or _key(name) in typed.names or (typed in self._fresh and not typed.sent)

    def went_into(self, text: str, name: str) -> bool:
        typed = self._known.get(_bare(text))
        return typed is not None and _key(name) in typed.names

    def mask(self, text: str) -> str:
        if not self._known:
            return text
        masked = self._all.redact(text)
        masked = _WORD.sub(self._mask_word, masked) if self._has_words else masked
        masked = in_addresses(masked, lambda name, value: MASK if self.went_into(value, name) else value)
        self.has_masked |= masked != text
        return masked

    def _mask_word(self, word: re.Match[str]) -> str:
        typed = self._known.get(word[0])
        return MASK if typed and typed.is_word else word[0]

    def _forget(self, typed: _Typed) -> None:
        del self._known[typed.value]
        self._fresh.pop(typed, None)
        self._all.remove(typed.value)
        self.of_people.remove(typed.value)


def _bare(text: str) -> str:
    """A number is the same however it is grouped."""
    text = text.strip()
    return re.sub("[ -]", "", text) if re.fullmatch(r"[0-9][0-9 -]*", text) else text


def _key(name: str) -> str:
    """`user[pin]` in a form is `user.pin` in JSON, and may be only `pin` on the page."""
    parts = re.findall(r"[^\[\].]+", name.lower())
    return next((part for part in reversed(parts) if not part.isdecimal()), "body").strip()
