"""What some work wrote, and whether it landed, as the ledger of writes gives it to its readers."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, Self
from urllib.parse import urlsplit

from surefoot.engine.values.addresses import selector_in

LEFT_BEHIND = "the page left before the answer"
READING_METHODS = ("GET", "HEAD", "OPTIONS")
GATEWAY_GAVE_UP = (502, 504, 524)
"""A gateway sends these when it has lost touch with the server behind it, which may well have done the work."""

Role = Literal["write", "read", "background"]
Fate = Literal["accepted", "refused", "unanswered", "held", "mocked", "not_sent"]
Sender = Literal["form", "script", "beacon"]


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
    role: Role | None = field(default=None, compare=False)
    refused: bool = False
    """Whether the site said no to a write, whatever the status."""

    @property
    def writes(self) -> bool:
        return self.role == "write" if self.role else self.acts or self.method not in READING_METHODS

    @property
    def failed(self) -> bool:
        return self.refused or self.error is not None or (self.status or 0) >= 400

    @property
    def brief(self) -> str:
        selector = selector_in(self.url)
        return f"{self.method} {urlsplit(self.url).path[:200]}{selector and '?'}{selector}"


@dataclass(frozen=True, slots=True)
class Write:
    number: int
    """Its place in the ledger."""
    request: Request
    sender: Sender
    fate: Fate
    own: bool
    """Whether it is plainly a step's own. Another may as well be a read or a report, which only the operator knows."""
    harmless: bool
    """Whether the work is safe to do again in spite of it: the site took nothing, or it only signed in or redrew."""
    repeatable: bool = False
    """Whether it only signed in, redrew a form, or is marked so. No job is done for the sake of such a write."""
    signs_in: bool = False
    superseded: bool = False
    """Whether the page has sent it again since."""

    @property
    def pending(self) -> bool:
        return self.fate in ("unanswered", "held") and self.request.status is None and self.request.error is None


@dataclass(frozen=True, slots=True)
class Writes:
    each: tuple[Write, ...] = ()
    reads: int = 0
    """How many more requests looked like writes, and only read."""
    background: int = 0
    """How many more the page sent as it also does with no input."""
    socket_messages: int = 0
    carried: tuple[Request, ...] = ()
    """A press's GETs that send what was typed, or look like a deed. They count as reads, but are not safe to repeat."""
    spared: int = 0
    """How many more a dry run or a plan has kept in the browser."""

    def outnumber(self, earlier: "Writes") -> bool:
        return self._count > earlier._count

    @property
    def _count(self) -> int:
        return len(self.each) + self.reads + self.socket_messages + self.spared

    def only(self, wanted: Callable[[Write], bool]) -> "Writes":
        return replace(self, each=tuple(filter(wanted, self.each)))

    @property
    def sent(self) -> list[Request]:
        return [write.request for write in self.each]

    @property
    def meant(self) -> list[Write]:
        """Those that the work may have been for."""
        return [write for write in self.each if write.own and not (write.repeatable or write.superseded)]

    @property
    def unknown(self) -> list[Request]:
        """Those that may or may not have been carried out."""
        return [write.request for write in self.each if write.own and write.fate in ("unanswered", "held")]

    @property
    def rejected(self) -> list[Request]:
        lost = (each for each in self.each if each.own and not each.superseded and each.fate != "unanswered")
        return [write.request for write in lost if write.request.failed]

    @property
    def maybe_taken(self) -> list[Write]:
        """While there is none, and nothing was `carried` or sent on a socket, the work is safe to do again."""
        return [write for write in self.each if not write.harmless]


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
