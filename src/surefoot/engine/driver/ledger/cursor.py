"""A reader's place in the ledger."""

from collections.abc import Callable, Iterable, Iterator

from surefoot.engine.driver.ledger.causes import Cause
from surefoot.engine.driver.ledger.entries import UNWANTED, Entry
from surefoot.engine.driver.network import DATA
from surefoot.engine.values.writes import READING_METHODS, PendingRequest, Request, Writes


class Cursor:
    """The entries from when it was made on. Each shows its request as it stands now."""

    def __init__(self, families: set[str] | None, entries: Iterable[Entry] = ()) -> None:
        self.families = families
        """The tabs that it follows, each with its popups. None stands for all."""
        self._entries = list(entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def follow(self, family: str) -> None:
        if self.families is not None:
            self.families.add(family)

    def offer(self, entry: Entry) -> None:
        if self.families is None or entry.family in self.families:
            self._entries.append(entry)

    def keep(self, wanted: Callable[[Entry], bool]) -> None:
        """Move past the others."""
        self._entries = list(filter(wanted, self._entries))

    def where(self, wanted: Callable[[Entry], bool]) -> "Cursor":
        """Some of its entries, and no later ones."""
        return Cursor(set(), filter(wanted, self._entries))

    def of(self, cause: Cause) -> "Cursor":
        return self.where(lambda entry: entry.cause is cause)

    def writes(self, socket_messages: int = 0) -> Writes:
        unlisted = [
            each.role
            for each in self
            if each.exchange.may_write and not (each.exchange.relayed or _never_left(each) or _is_news(each))
        ]
        carried = (each for each in self if each.exchange.method in READING_METHODS and each.role == "read")
        return Writes(
            tuple(each.written() for each in self if each.role == "write" and not each.exchange.spared),
            unlisted.count("read"),
            unlisted.count("background"),
            socket_messages,
            tuple(each.exchange.summary() for each in carried if each.carries and not each.excused),
            sum(each.exchange.spared and each.role == "write" for each in self),
        )

    def requests(self) -> tuple[Request, ...]:
        """The writes, what a mock answered, and the data that could not be had."""
        return tuple(each.exchange.summary() for each in self if _is_news(each))

    def pending(self) -> tuple[PendingRequest, ...]:
        """What a step has asked for, and has no answer yet."""
        return tuple(PendingRequest(each.exchange.method, each.exchange.url) for each in self if is_due(each))

    def surprise(self) -> tuple[Entry, str] | None:
        """The first write that stops the work, and why. None stops it twice."""
        for entry in self:
            if why := entry.surprise:
                for other in self.of(entry.cause) if entry.cause else ():
                    other.raised |= other.surprise is not None
                return entry, why
        return None


def is_due(entry: Entry) -> bool:
    """Whether the page awaits an answer that bears on a step's outcome."""
    if not entry.awaited or entry.sender == "beacon" or entry.exchange.approval:
        return False
    return entry.own if entry.role == "write" else entry.role == "read" and entry.exchange.type in DATA


def _never_left(entry: Entry) -> bool:
    return entry.exchange.withheld or entry.exchange.spared


def _is_news(entry: Entry) -> bool:
    exchange = entry.exchange
    if exchange.spared:
        return False
    if entry.role == "write" or (exchange.mocked and entry.cause):
        return True
    failed = exchange.summary().failed and exchange.error not in UNWANTED
    return failed and entry.role == "read" and exchange.type in DATA and not (exchange.by_worker or exchange.relayed)
