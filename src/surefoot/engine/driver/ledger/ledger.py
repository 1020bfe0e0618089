"""The ledger itself. A request is entered when it leaves, and judged again only as more of it becomes known."""

import itertools
import logging
import time
from collections import deque
from weakref import WeakSet, WeakValueDictionary

from surefoot.engine.driver.ledger.causes import Cause, Causes
from surefoot.engine.driver.ledger.cursor import Cursor
from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.driver.ledger.habits import Habits
from surefoot.engine.driver.ledger.roles import Verdict, role_of
from surefoot.engine.driver.network import DATA, Exchange
from surefoot.engine.values import addresses, limits
from surefoot.engine.values.answers import Answer
from surefoot.engine.values.mocks import wide_pattern
from surefoot.engine.values.writes import READING_METHODS
from surefoot.settings import Settings

log = logging.getLogger(__name__)

_RECENT = 200
_NEAR = 30
"""How far back a request that set off another is looked for."""


class Ledger:
    """One browser's. It keeps an entry for as long as a cursor is before it."""

    def __init__(self, settings: Settings) -> None:
        self.habits = Habits()
        self.complaints: deque[str] = deque(maxlen=20)
        """What pages have said against forms. It is a complaint again though the page said it before."""
        self._rulings = [
            *((wide_pattern(each), Verdict("background", "--background says so")) for each in settings.background),
            *((wide_pattern(each), Verdict("read", "--reads says so")) for each in settings.reads),
        ]
        self._numbers = itertools.count(1)
        self._cursors: WeakSet[Cursor] = WeakSet()
        self._entries: WeakValueDictionary[Exchange, Entry] = WeakValueDictionary()
        self._recent: deque[Entry] = deque(maxlen=_RECENT)
        self._acting: dict[str, tuple[str, Cause]] = {}
        """For each tab in which a step is under way, its family and that step."""

    def cursor(self, families: set[str] | None) -> Cursor:
        self._cursors.add(cursor := Cursor(families))
        return cursor

    def lately(self, family: str) -> Cursor:
        return Cursor(set(), (each for each in self._recent if each.family == family))

    def act(self, causes: Causes, cause: Cause | None) -> None:
        """Put the tab's requests down to a step from now on, unless its page says otherwise."""
        if cause:
            self._acting[causes.tab] = causes.family, cause
        else:
            self._acting.pop(causes.tab, None)

    def acting(self, causes: Causes) -> Cause | None:
        """The step that is under way in the tab, or else in one of its family."""
        if causes.tab in self._acting:
            return self._acting[causes.tab][1]
        return next((cause for family, cause in self._acting.values() if family == causes.family), None)

    def ruling(self, method: str, url: str, body: str = "") -> Verdict | None:
        """A script that serves many purposes is excused only for the one that a pattern names."""
        selector = addresses.selector_in(url, body) if self._rulings else ""
        named = f"{url.partition('?')[0]}?{addresses.selector_in(url)}"
        for pattern, verdict in self._rulings:
            narrow = not selector or "?" in pattern.glob or pattern.glob.endswith("**")
            if narrow and (pattern.matches(method, url) or (selector and pattern.matches(method, named))):
                return verdict
        return None

    def note(self, exchange: Exchange, causes: Causes) -> None:
        """Hear of a new request, or of news about one."""
        if entry := self._entries.get(exchange):
            if entry.outlasted and exchange.status:  # It was only slow, unless another follows it.
                self.habits.of(exchange).long_poll = entry.outlasted = False
            self.judge(entry)
        elif exchange.mocked or (_bears_on_work(exchange) and not (exchange.status or exchange.ended)):
            self._enter(exchange, causes)

    def entry_of(self, exchange: Exchange) -> Entry | None:
        return self._entries.get(exchange)

    def disown(self, exchange: Exchange, causes: Causes) -> None:
        """Its page says that the step under way did not cause it."""
        if (entry := self._entries.get(exchange)) and entry.cause and not entry.unprompted:
            self._put_down(entry, causes, self._late_cause(entry, causes))

    def confirm(self, exchange: Exchange) -> None:
        """Its page says that the step under way did."""
        if entry := self._entries.get(exchange):
            entry.traced = not entry.loading
            self.judge(entry)

    def note_answer(self, entry: Entry, answer: Answer) -> None:
        entry.answer = answer
        if answer.refuses and entry.fate == "accepted":
            entry.refuse(f"an error inside a {entry.exchange.status}", maybe_kept=answer.partial)
        self.judge(entry)

    def judge(self, entry: Entry) -> None:
        exchange = entry.exchange
        ruling = self.ruling(exchange.method, exchange.url, exchange.body)
        verdict, entry.ruled = ruling or role_of(entry, self.habits), ruling is not None
        if (exchange.role, entry.own) != (verdict.role, verdict.own) and exchange.may_write:
            log.debug("%s is a %s: %s", exchange.summary().brief, verdict.role, verdict.reason)
        exchange.role, entry.own = verdict.role, verdict.own
        if cause := entry.cause:
            cause.asked |= entry.role == "read"
            taken = entry.own and (entry.fate == "accepted" or exchange.spared)
            (cause.accepted.add if taken else cause.accepted.discard)(entry.number)
        if entry.role == "read" and exchange.status and exchange.type in DATA:
            self.habits.note_data(exchange.url)

    def _enter(self, exchange: Exchange, causes: Causes) -> None:
        latest = causes.latest
        loading = exchange.type != "Document" and (latest is None or latest.began < causes.arrived)
        entry = Entry(next(self._numbers), exchange, causes.family, None, loading, carries=False)
        entry.of_form, entry.beside_form = (
            causes.goes_where_form_does(exchange.method, exchange.url),
            causes.fills_a_form,
        )
        earlier = self._entries.get(exchange.redirected_from) if exchange.redirected_from else None
        self._entries[exchange] = entry
        cause = earlier.cause if earlier else self._acting_on(exchange, causes) or self._late_cause(entry, causes)
        self._put_down(entry, causes, cause)
        if earlier:
            self._note_redirect(earlier, exchange)
        if entry.cause or entry.role == "write":  # A page that is left alone may poll for hours.
            for other in self._near(entry):
                other.again = other.again or (entry if other.is_tried_again_by(entry) else None)
                entry.again = entry.again or (other if entry.trails(other) else None)
            self._recent.append(entry)
            for cursor in self._cursors:
                cursor.offer(entry)

    def _put_down(self, entry: Entry, causes: Causes, cause: Cause | None) -> None:
        exchange, habit = entry.exchange, self.habits.of(entry.exchange)
        if cause and cause.began > causes.arrived and cause.kind != "other":
            entry.loading = False
        if exchange.method in READING_METHODS:
            deed = exchange.type in DATA and addresses.looks_like_a_deed(exchange.url, causes.typed)
            pressed = cause is not None and cause.kind == "press"
            entry.carries = pressed and (deed or addresses.get_sends(exchange.url, causes.typed))
        else:
            known = exchange.signature in habit.signatures or any(
                each.exchange.signature == exchange.signature for each in habit.run
            )
            entry.carries = not known and addresses.carries(f"{exchange.url} {exchange.body}", causes.typed)
        # What a page sends of its own accord with newly typed text in it is that text being saved.
        if entry.cause:
            entry.cause.accepted.discard(entry.number)
        entry.cause = cause or (causes.latest if entry.carries else None)
        opened = entry.loading and (cause is None or cause.kind == "open")
        if exchange.type != "Document" and (cause is None or opened) and not entry.unprompted:
            entry.unprompted = True
            habit.note(entry, causes.latest)
            for other in habit.run[:-1]:
                if other.cause is None and exchange.signature in habit.signatures:
                    self.judge(other)
        self.judge(entry)

    def _acting_on(self, exchange: Exchange, causes: Causes) -> Cause | None:
        return self.acting(causes) if causes.tab in self._acting or exchange.may_write else None

    def _late_cause(self, entry: Entry, causes: Causes) -> Cause | None:
        """No page traces its work between steps, so a timer or an answer that has just come has to tell."""
        exchange = entry.exchange
        if self.habits.of(exchange).signatures:
            return causes.timer_at(exchange.began) if exchange.may_write and not self._polls(exchange) else None
        answered = (
            other.cause
            for other in self._near(entry)
            if 0 <= exchange.began - (other.exchange.answered or 0) < limits.AFTER_ANSWER
            and other.role != "background"
            and (other.exchange.label.partition("?")[0] != exchange.label.partition("?")[0] or other.role == "write")
        )
        return causes.timer_at(exchange.began) or next(filter(None, answered), None)

    def _polls(self, exchange: Exchange) -> bool:
        """A poll may well be due at the same time as a step's timer."""
        run = self.habits.of(exchange).run
        return any(each.role == "background" and each.exchange.shape == exchange.shape for each in run)

    def _near(self, entry: Entry) -> list[Entry]:
        latest = itertools.islice(reversed(self._recent), _NEAR)
        return [each for each in latest if each.family == entry.family and each is not entry]

    def _note_redirect(self, earlier: Entry, to: Exchange) -> None:
        self.judge(earlier)
        first = earlier
        while first.role != "write" and (before := first.exchange.redirected_from) and before in self._entries:
            first = self._entries[before]
        if first.role == "write" and addresses.names_sign_in(to.url) and not means_to_sign_in(first):
            # A site that sent it somewhere else first may have taken it, and only then have found the login gone.
            first.refuse(
                "it was sent on to the sign-in page",
                maybe_kept=first.maybe_kept or not (first is earlier or first.refusal),
            )

    def review(self, cursor: Cursor) -> None:
        """Judge the unanswered again, since time is what tells a long poll."""
        for entry in cursor:
            if entry.awaited and time.monotonic() - entry.exchange.began > limits.SAVE_PATIENCE:
                self.judge(entry)


def means_to_sign_in(entry: Entry) -> bool:
    """Whether a sign-in page is where the write should lead: it signs in or out, or sets a password."""
    exchange, cause = entry.exchange, entry.cause
    words = f"{exchange.url.partition('?')[0]} {cause.name if cause else ''}"
    on_the_way = addresses.says_sign_in(exchange.page) or addresses.names_sign_in(exchange.url)
    return on_the_way or addresses.names_sign_out(words) or (cause is not None and cause.passwords > 0)


def _bears_on_work(exchange: Exchange) -> bool:
    return exchange.may_write or exchange.type in ("Document", *DATA)
