"""The role of a request. Behaviour decides: what caused it, and whether it also comes with no input.

A word in its address only ever counts together with some behaviour that bears it out.
"""

from typing import NamedTuple

from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.driver.ledger.habits import Habits
from surefoot.engine.values import addresses
from surefoot.engine.values.writes import READING_METHODS, Role


class Verdict(NamedTuple):
    role: Role
    reason: str
    own: bool = False
    """For a write, whether it is plainly its step's own."""


def role_of(entry: Entry, habits: Habits) -> Verdict:
    exchange = entry.exchange
    if exchange.method in READING_METHODS and not exchange.acts:
        polls = entry.cause is None or (entry.awaited and habits.of(exchange).long_poll and entry.loading)
        return Verdict("background", "no input caused it") if polls else Verdict("read", "its method only reads")
    if exchange.relayed or exchange.status in (307, 308) or exchange.type == "CSPViolationReport":
        return Verdict("read", "the browser sent it on, or made it up")
    if exchange.withheld:
        return Verdict("background", "it was only tried out, and never left")
    if entry.cause and entry.cause.turned_a_page:
        return Verdict("read", "it turned a list's page")
    if entry.sender == "form":
        return Verdict("write", "it is a form, or a link that acts", own=entry.cause is not None)
    return _as_read(entry) or _as_background(entry, habits) or _as_write(entry, habits)


def _as_read(entry: Entry) -> Verdict | None:
    exchange, hint = entry.exchange, addresses.hint_in(entry.exchange.url)
    if exchange.queries or entry.answer.reason == "PersistedQueryNotFound":
        return Verdict("read", "it is a GraphQL query")
    if exchange.method != "POST":
        return None
    step = entry.cause and entry.cause.step
    if hint in ("search", "check") and step and step.op in ("fill", "type"):
        return Verdict("read", "it asks about what is being typed")
    if hint == "search" and (entry.answer.lists or addresses.has_search_field(exchange.body)):
        return Verdict("read", "it asks for a list")
    return None


def _as_background(entry: Entry, habits: Habits) -> Verdict | None:
    exchange, habit, hint = entry.exchange, habits.of(entry.exchange), addresses.hint_in(entry.exchange.url)
    if hint == "refresh" and (entry.answer.gives_token or habit.signatures or entry.cause is None):
        return Verdict("background", "it renews a token")
    if hint == "report" and (habit.signatures or entry.sender == "beacon" or entry.cause is None or entry.loading):
        return Verdict("background", "it is a report that the page sends unasked")
    if entry.carries or _carries_address(entry, habits):
        return None
    in_series = bool(habit.series) if entry.cause is None else exchange.shape in habit.series and not entry.traced
    if exchange.signature in habit.signatures or in_series:
        return Verdict("background", "it also comes with no input")
    if not _serves_the_site(entry, habits) and (habit.signatures or entry.sender == "beacon"):
        return Verdict("background", "it is a report to another site")
    return None


def _as_write(entry: Entry, habits: Habits) -> Verdict:
    if entry.cause is None or entry.loading:
        return Verdict("write", "it may change the site, though no input plainly caused it")
    if habits.of(entry.exchange).held_open and entry.awaited and not entry.carries:
        return Verdict("write", "it may change the site, though it may be a long poll")
    if _serves_the_site(entry, habits):
        return Verdict("write", "a step caused it", own=True)
    answered = entry.exchange.status is not None and addresses.hint_in(entry.exchange.url) != "report"
    return Verdict("write", "a step caused it, though it went to another site", own=answered)


def _carries_address(entry: Entry, habits: Habits) -> bool:
    """A page that is opened for one record may act on it as it loads."""
    exchange = entry.exchange
    sent = f"{exchange.url.split('/', 3)[-1]} {exchange.body}"
    values = addresses.values_in(exchange.page) if entry.loading and _serves_the_site(entry, habits) else ()
    return any(value in sent for value in values if value) and not habits.of(exchange).held_open


def _serves_the_site(entry: Entry, habits: Habits) -> bool:
    """Whether it goes to the page's own site, or to what behaves as that site's API."""
    exchange = entry.exchange
    same = addresses.site_of(exchange.url) == addresses.site_of(exchange.page)
    return same or exchange.authorized or exchange.method != "POST" or entry.carries or habits.gives_data(exchange.url)
