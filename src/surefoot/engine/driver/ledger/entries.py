"""One request in the ledger, and its fate."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field

from surefoot.engine.driver.ledger.causes import Cause
from surefoot.engine.driver.network import Exchange
from surefoot.engine.values.answers import Answer
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.writes import GATEWAY_GAVE_UP, LEFT_BEHIND, Fate, Role, Sender, Write

UNWANTED = ("net::ERR_ABORTED", LEFT_BEHIND)
"""A request that ends in one of these ways has not failed: the page no longer wanted the answer."""

_SENDERS: dict[str, Sender] = {"Document": "form", "Ping": "beacon"}
_NEVER_LEFT = ("BLOCKED_BY_CLIENT", "NAME_NOT_RESOLVED", "CONNECTION_REFUSED", "INTERNET_DISCONNECTED")
_INVALID = (400, 422)
_WANTS_A_TOKEN = (401, 403, 419)


@dataclass(eq=False)
class Entry:
    number: int
    exchange: Exchange
    family: str
    cause: Cause | None
    loading: bool
    """Whether it came from a page that has had no input yet."""
    carries: bool
    """Whether it has something in it that was typed, or is a GET that looks like a deed."""
    of_form: bool = False
    """Whether it goes where a form that is being filled in would."""
    beside_form: bool = False
    """Whether there is such a form."""
    overdue: bool = False
    """Whether the work is about to leave that form."""
    traced: bool = False
    """Whether its page has said that the step caused it. Otherwise only its time says so."""
    unprompted: bool = False
    """Whether its like comes with no input."""
    own: bool = False
    ruled: bool = False
    """Whether the operator has given its role."""
    answer: Answer = field(default_factory=Answer)
    reading: asyncio.Task[None] | None = None
    """Of its answer's body."""
    refusal: str = ""
    """How the site said no with a good status, in our words."""
    maybe_kept: bool = False
    """Whether the site may have kept some of it all the same."""
    again: Entry | None = None
    """The page's next try at it."""
    examined: bool = False
    """Whether the page that answered it has been looked at for a complaint."""
    outlasted: bool = False
    """Whether a loading page has been read without its answer."""
    raised: bool = False
    """Whether it has stopped some work already."""
    messages_seen: int = 0
    """How many of its step's messages have been searched for a refusal."""

    @property
    def role(self) -> Role:
        return self.exchange.role

    @property
    def sender(self) -> Sender:
        return _SENDERS.get(self.exchange.type, "script")

    @property
    def awaited(self) -> bool:
        exchange = self.exchange
        unread = self.reading is not None and not self.reading.done()
        return unread or (exchange.status is None and exchange.ended is None and not exchange.channel.closed)

    @property
    def fate(self) -> Fate:
        exchange = self.exchange
        if exchange.mocked:
            return "mocked"
        if exchange.spared:
            return "not_sent"
        if exchange.approval:
            return "held" if exchange.approval == "awaited" else "not_sent"
        if exchange.status in GATEWAY_GAVE_UP:
            return "unanswered"
        if exchange.status:
            return "refused" if exchange.status >= 400 or self.refusal else "accepted"
        return "not_sent" if (exchange.error or "").removeprefix("net::ERR_").startswith(_NEVER_LEFT) else "unanswered"

    @property
    def excused(self) -> bool:
        return self.ruled or (self.cause is not None and self.cause.repeatable)

    @property
    def unexamined(self) -> bool:
        """Whether the site has answered a press with a page, which may yet turn out to be a complaint."""
        paged = self.exchange.is_markup or (self.exchange.status or 0) // 100 == 3
        pressed = self.cause is not None and self.cause.kind == "press"
        return paged and pressed and self.own and self.fate == "accepted" and not self.examined

    @property
    def may_be_objected_to(self) -> bool:
        cause = self.cause
        news = cause is not None and cause.kind == "press" and len(cause.said) > self.messages_seen
        return news and self.own and self.sender == "script" and self.fate == "accepted"

    @property
    def is_draft(self) -> bool:
        """Whether the page saved a form by itself. A site refuses that for as long as the form is half filled."""
        typing = self.cause is not None and self.cause.kind == "entry"
        return self.sender == "script" and ((typing and self.beside_form) or (self.unprompted and self.of_form))

    @property
    def awaits_its_form(self) -> bool:
        invalid = self.exchange.status in _INVALID or (self.answer.refuses and not self.maybe_kept)
        return self.is_draft and invalid and not (self.again or self.overdue)

    def refuse(self, how: str, *, maybe_kept: bool = False) -> None:
        self.refusal, self.maybe_kept, self.exchange.refused = how, maybe_kept, True
        if self.cause:
            self.cause.accepted.discard(self.number)

    def is_tried_again_by(self, later: Entry) -> bool:
        """A field that saves itself sends all that it holds each time."""
        if self.is_draft and (
            later.exchange.label == self.exchange.label or (later.of_form and later.sender == "form")
        ):
            return True
        same_work = later.cause is self.cause and later.exchange.label == self.exchange.label
        resent = later.exchange.signature == self.exchange.signature or self.exchange.status in _WANTS_A_TOKEN
        return same_work and self.cause is not None and (resent or self.cause.kind == "entry")

    def trails(self, earlier: Entry) -> bool:
        """A page may save a draft of a form that is already on its way whole."""
        same = earlier.cause is self.cause and earlier.exchange.label == self.exchange.label
        return same and self.of_form and (earlier.sender, self.sender) == ("form", "script")

    @property
    def surprise(self) -> str | None:
        """Why the work must stop for it, if it must."""
        exchange, fate = self.exchange, self.fate
        if self.role != "write" or self.raised or self.again or self.cause is None or exchange.spared:
            return None
        if self.awaits_its_form:
            return None
        brief = exchange.summary().brief
        if exchange.approval == "denied":
            return f"{brief} was not approved, so it was not sent."
        if self.awaited or not self.own or self.sender == "beacon" or fate in ("accepted", "mocked", "held"):
            return None
        reason = f": {quote(self.answer.reason, 300)}" if self.answer.reason else ""
        if fate == "refused":
            kept = " It may have been carried out in part, so look before you repeat it." * (
                not self.written().harmless
            )
            return f"The site refused {brief} ({self.refusal or exchange.status}){reason}.{kept}"
        error = exchange.status or (exchange.error or "").removeprefix("net::")
        if fate == "not_sent":
            return f"{brief} did not reach the site ({error})."
        lost = exchange.status or (error and exchange.error not in UNWANTED)
        return f"{brief} got no answer ({error}). It may have landed, so look before you repeat it." if lost else None

    def written(self) -> Write:
        exchange, cause, fate = self.exchange, self.cause, self.fate
        signs_in = cause is not None and cause.signs_in(exchange.url)
        # A form that depends on one of its fields is often drawn anew by the server, which saves nothing.
        redraws = cause is not None and cause.kind == "entry" and cause.redrew and exchange.is_markup
        repeatable = signs_in or (redraws and self.sender == "script") or (cause is not None and cause.repeatable)
        untaken = fate in ("mocked", "not_sent") or (fate == "refused" and (exchange.status or 0) < 500)
        harmless = repeatable or (untaken and not self.maybe_kept)
        request = exchange.summary()
        return Write(
            self.number, request, self.sender, fate, self.own, harmless, repeatable, signs_in, bool(self.again)
        )
