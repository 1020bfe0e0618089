"""What a job's steps leave behind: writes that count, writes that do no harm, and writes that are still to come."""

import asyncio
import re
import time
from collections.abc import Sequence

from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.write_log import JobWrites
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.results import Notices, Receipt
from surefoot.engine.values.writes import Write, Writes
from surefoot.errors import BrowserError

_SIGN_IN = re.compile(
    r"log[-_ ]?[io]n|sign[-_ ]?[io]n|session|auth(?!or)|\bsso\b|anmeld|connexion|ログイン", re.IGNORECASE
)
_MAKES_AN_ACCOUNT = re.compile(r"regist|sign[-_ ]?up|join|create|add|reset|change|delete", re.IGNORECASE)
_UNDO = re.compile(r"\bundo\b|rückgängig|deshacer|annuler|元に戻す", re.IGNORECASE)
_SETS_A_FIELD = ("fill", "select", "check", "uncheck")
_USUAL_DELAY = 10
"""A timer that is due later is waited for only if the page offers to undo, or if the job has failed."""
_COUNTDOWN = 12
_AFTER_A_TIMER = 0.3


def signs_in(passwords: int, names: Sequence[str]) -> bool:
    """`names` are those of the control that sends the form, and of its address."""
    words = " ".join(names)
    return passwords == 1 and bool(_SIGN_IN.search(words)) and not _MAKES_AN_ACCOUNT.search(words)


def only_redraws(op: str, write: Write, *, redrew: bool) -> bool:
    """A form that depends on one of its fields is often drawn anew by the server, which saves nothing."""
    return op in _SETS_A_FIELD and redrew and write.sender == "script" and write.markup and write.fate == "accepted"


class WriteWatch:
    def __init__(self, *, patient: bool = True) -> None:
        """Unless it is `patient`, a timer is waited for only if the page offers to undo."""
        self._usual_delay = _USUAL_DELAY * patient
        self._sent = JobWrites()
        self._others = Writes()
        self._passwords = 0
        self._acted = False
        self._due = 0.0
        """Until when a write may come that the job has started."""
        self._due_at_worst = 0.0

    @property
    def writes(self) -> Writes:
        """Those that it might do harm to send again."""
        return self._sent.all() + self._others

    def close(self) -> None:
        self._sent.close()

    def begin_step(self, tab: Tab) -> None:
        self._sent.follow(tab)
        self._sent.mark()

    def navigated(self, *, same_for_all: bool) -> None:
        """A page may report to its site as it loads."""
        self._sent.excuse(
            lambda write: write.sender != "form" and (write.seems_to_read or (same_for_all and not self._acted))
        )
        self._passwords, self._due, self._due_at_worst = 0, 0, 0

    def acted(self, receipt: Receipt, *, repeatable: bool = False) -> None:
        last, left, now = receipt.steps[-1], receipt.leftovers, time.monotonic()
        self._acted = True
        self._passwords += sum(
            bool(each.step.secret or (each.control and "password" in each.control.states)) for each in receipt.steps
        )
        name = last.control.name if last.control and last.step.op == "click" else ""
        wrote = any(write.fate == "accepted" and not write.seems_to_read for write in receipt.writes.each)
        self._sent.excuse(
            lambda write: (
                repeatable
                or signs_in(self._passwords, [name, write.request.brief])
                or only_redraws(last.step.op, write, redrew=left.redrew)
            )
        )
        self.include(Writes(socket_messages=0 if repeatable else receipt.writes.socket_messages))
        if any(event.kind == "navigated" for event in receipt.events) and wrote:
            self._passwords, self._due, self._due_at_worst = 0, 0, 0
        offers_undo = any(map(_UNDO.search, left.said))
        due = max(left.due, _COUNTDOWN * (left.looping and offers_undo))
        self._due_at_worst = max(self._due_at_worst, now + due)
        if not wrote and (offers_undo or due <= self._usual_delay):
            self._due = max(self._due, now + due)

    def include(self, writes: Writes) -> None:
        self._others += writes

    def turn_down(self) -> None:
        self._sent.turn_down()

    async def let_writes_come(self, tab: Tab, *, at_worst: bool = False, answers: bool = True) -> None:
        """Wait out the timers that may hold a write back, and for the site's answers. Leaving would lose them."""
        due, now = self._due_at_worst if at_worst else self._due, time.monotonic()
        until = due + _AFTER_A_TIMER if due > now else now

        def unanswered() -> bool:
            return (answers or due > 0) and any(
                write.own and write.fate == "pending" for write in self._sent.all().each
            )

        while not tab.closed and (now < until or (now < until + tab.settings.settle_timeout and unanswered())):
            await asyncio.sleep(0.05)  # A timer gives no sign, and the writes may be in several tabs.
            now = time.monotonic()


async def notices_on(tab: Tab) -> Notices:
    try:
        return await calls.notices(tab)
    except BrowserError:
        return Notices()  # A page that cannot be asked has no complaint to quote.


def complaint_in(notices: Notices) -> str:
    """The site's own words for what went wrong, as the end of a message."""
    words = notices.errors or notices.alerts
    return f" The page says: {', '.join(quote(each, 300) for each in words[:3])}." if words else ""
