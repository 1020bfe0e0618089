"""What some work wrote, and whether it landed. Receipts, goals, the agent, replays and rows all judge by this."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self
from urllib.parse import urlsplit

LEFT_BEHIND = "the page left before the answer"


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    url: str
    status: int | None = None
    error: str | None = None
    """Why it got no answer. With no status either, it is still pending."""
    acts: bool = False
    """Whether it changes something though it is a GET, as a link that carries a token does."""
    mocked: bool = False
    answer: str = field(default="", compare=False)
    """For a failed write to a site under development, the start of what the server said."""

    @property
    def writes(self) -> bool:
        return self.acts or self.method not in ("GET", "HEAD", "OPTIONS")

    @property
    def failed(self) -> bool:
        return self.error is not None or (self.status or 0) >= 400

    @property
    def brief(self) -> str:
        return f"{self.method} {urlsplit(self.url).path[:200]}"


Sender = Literal["form", "script", "beacon"]
Fate = Literal["accepted", "refused", "server_error", "pending", "unknown", "not_sent"]

_NEVER_LEFT = ("BLOCKED_BY_CLIENT", "NAME_NOT_RESOLVED", "CONNECTION_REFUSED", "INTERNET_DISCONNECTED")
_GATEWAY_GAVE_UP = (502, 504, 524)
"""A gateway sends these when it has lost touch with the server behind it, which may well have done the work."""


@dataclass(frozen=True, slots=True)
class Write:
    request: Request
    sender: Sender
    own: bool
    """Whether it went to the page's own site. What another answers, such as a tracker, says nothing of our work."""
    seems_to_read: bool = False
    """It looks like a search or a report. That shortens a receipt, and makes nothing safe to repeat."""
    turned_down: bool = False
    """Its form came back with a complaint, whatever the status."""
    markup: bool = False
    """Whether the answer was a page, a part of one or a script, and not data."""

    @property
    def fate(self) -> Fate:
        status, error = self.request.status, self.request.error
        if self.turned_down:
            return "refused"
        if status in _GATEWAY_GAVE_UP:
            return "unknown"
        if status:
            return "accepted" if status < 400 else "refused" if status < 500 else "server_error"
        if error is None:
            return "pending"
        return "not_sent" if error.removeprefix("net::ERR_").startswith(_NEVER_LEFT) else "unknown"


@dataclass(frozen=True, slots=True)
class Writes:
    each: tuple[Write, ...] = ()
    beats: int = 0
    """How many more the page sent as it does all the time, whatever is done to it."""
    socket_messages: int = 0

    def __add__(self, later: "Writes") -> "Writes":
        return Writes(self.each + later.each, self.beats + later.beats, self.socket_messages + later.socket_messages)

    def outnumber(self, earlier: "Writes") -> bool:
        return len(self.each) + self.socket_messages > len(earlier.each) + earlier.socket_messages

    def sent_by(self, *senders: Sender) -> "Writes":
        return replace(self, each=tuple(write for write in self.each if write.sender in senders))

    @property
    def sent(self) -> list[Request]:
        return [write.request for write in self.each]

    @property
    def pending(self) -> list[Request]:
        return [write.request for write in self.each if write.fate == "pending"]

    @property
    def unknown(self) -> list[Request]:
        """Those that may or may not have been carried out. Nearly every link cuts off a report to some other site."""
        return [
            write.request
            for write in self.each
            if write.fate == "pending" or (write.fate == "unknown" and (write.own or write.request.status))
        ]

    @property
    def rejected(self) -> list[Request]:
        """Those that the site turned down, unless the page then sent them again with success."""
        latest = {(write.request.method, write.request.url): write for write in self.each if write.own}
        return [write.request for write in latest.values() if write.fate in ("refused", "server_error", "not_sent")]

    @property
    def server_errors(self) -> list[Request]:
        return [write.request for write in self.each if write.own and (write.request.status or 0) >= 500]

    @property
    def unconfirmed(self) -> list[Request]:
        """Those to the site itself that it has not said yes to."""
        return [write.request for write in self.each if write.own and write.fate != "accepted"]

    @property
    def maybe_taken(self) -> list[Request]:
        """All but those that were answered with a no. While there is none, the work is safe to do again."""
        return [write.request for write in self.each if write.fate != "refused"]


class PendingRequest(str):
    """Pending work that is a request. To programs it is the text "POST https://…"."""

    method: str
    url: str

    def __new__(cls, method: str, url: str) -> Self:
        self = super().__new__(cls, f"{method} {url}")
        self.method, self.url = method, url
        return self

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.method, self.url
