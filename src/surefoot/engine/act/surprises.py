"""What a person would stop at, though the input was delivered: a refused write, or a form that was not sent."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from surefoot.engine.driver.across_frames import in_every_frame
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import DocumentGone
from surefoot.engine.driver.ledger.causes import Cause
from surefoot.engine.driver.ledger.cursor import Cursor
from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.driver.ledger.ledger import means_to_sign_in
from surefoot.engine.driver.network import DATA
from surefoot.engine.observe.search import notices_of
from surefoot.engine.values import addresses
from surefoot.engine.values.answers import Answer
from surefoot.engine.values.quoting import quote

WALL = "The site wants a sign-in."

_FIELDS = ("textbox", "searchbox", "combobox", "spinbutton", "checkbox", "radio")


class Surprise(NamedTuple):
    cause: Cause
    code: str
    message: str


async def surprise_in(driver: Driver, cursor: Cursor, causes: Collection[Cause] | None = None) -> Surprise | None:
    """The first surprise of these steps, or of any. None is given twice."""
    own = cursor.where(lambda entry: causes is None or entry.cause in causes)
    if not (driver.dialogs.open or driver.main.navigating or driver.crashed or driver.channel.closed):
        with suppress(DocumentGone, DialogOpen):  # The page has moved on, and has no complaint to show.
            if held_back := await _held_back(driver, own):
                return held_back
            for entry in own:
                await _see_if_sent_back(driver, entry)
                await _see_if_objected_to(driver, entry)
    if (found := own.surprise()) is None:
        return None
    entry, message = found
    assert entry.cause
    if entry.exchange.approval == "denied":
        return Surprise(entry.cause, "not_approved", message)
    said = "" if entry.answer.reason or driver.dialogs.open or driver.main.navigating else await _complaint(driver)
    # Beside a write that went well, it may be a report that only looks like one.
    doubtful = entry.cause.wrote or addresses.hint_in(entry.exchange.url) is not None
    flags = " If it is no write, the operator can pass --reads or --background." * doubtful
    return Surprise(entry.cause, "write_failed", message + said + flags)


async def _complaint(driver: Driver) -> str:
    return "" if driver.crashed or driver.channel.closed else (await notices_of(driver)).complaint


async def _held_back(driver: Driver, cursor: Cursor) -> Surprise | None:
    cause = driver.causes.latest
    if not driver.typing.take_invalid() or cause is None or cause.kind != "press":
        return None
    in_field = cause.step is not None and cause.step.op == "click" and cause.role in _FIELDS
    if in_field or cause.socket_messages or any(each.own for each in cursor.of(cause)):
        return None
    found = await in_every_frame(driver, lambda page, _: page.held_back())
    objections = [each["objection"] for _, each in found if each["objection"]]
    message = f"The form was not sent, as a field is invalid: {quote(objections[0], 300)}." if objections else ""
    return Surprise(cause, "form_invalid", message) if message else None


async def _see_if_sent_back(driver: Driver, entry: Entry) -> None:
    """Many sites answer a form that they refuse with a good status, and the form again."""
    exchange = entry.exchange
    if not entry.unexamined:
        return
    entry.examined = True
    if entry.cause is not driver.causes.latest:
        return
    frame = driver.frames.by_id.get(exchange.frame_id)
    if frame is None or frame.document is None or frame.navigating:
        return
    known = [each for each in driver.typing.notices_before if each not in driver.ledger.complaints]
    path = urlsplit(exchange.url).path if entry.sender == "form" else None
    facts = await driver.page(frame.document).form_outcome(path, known)
    if facts["signIn"] and entry.sender == "form" and not means_to_sign_in(entry):
        arrival = driver.arrival
        entry.refuse(
            "it led to the sign-in page", maybe_kept=not arrival or exchange not in (arrival, arrival.redirected_from)
        )
    elif (complaints := facts["complaints"]) and not (facts["drawn"] and exchange.status != 200):
        driver.ledger.complaints.extend(complaints)
        entry.answer = Answer(reason="; ".join(complaints[:3]))
        doubtful = exchange.status != 200 or entry.sender != "form" or facts["drawn"]
        entry.refuse("the form came back", maybe_kept=doubtful)


async def _see_if_objected_to(driver: Driver, entry: Entry) -> None:
    """A script may get its refusal in a form that only it can read, and show that as an error."""
    cause = entry.cause
    if not (cause and cause.said and entry.may_be_objected_to and cause is driver.causes.latest):
        return
    entry.messages_seen = len(cause.said)
    frame = driver.frames.by_id.get(entry.exchange.frame_id)
    if frame and frame.document and (words := await driver.page(frame.document).refusals_among(list(cause.said))):
        entry.answer = Answer(reason="; ".join(words[:3]))
        entry.refuse("the page shows an error", maybe_kept=True)


async def sign_in_instead(driver: Driver, *, empty: bool, since: float) -> str | None:
    """Why the page is not the one that some work meant to read, if it is a sign-in page that it did not ask for.

    `empty` says that the work found no records on it.
    """
    cause, url = driver.causes.latest, driver.main.url
    ours = cause is not None and cause.began >= since
    if driver.dialogs.open or (cause and cause.kind == "entry") or not (ours or empty):
        return None
    if asked_to_sign_in(driver):
        return None
    opened = cause is not None and cause.kind == "open" and urlsplit(cause.name).path == urlsplit(url).path
    if opened and not empty and not addresses.names_sign_in(url):
        return None
    if not await (await driver.top()).is_sign_in_page():
        return None
    return "The site shows its sign-in page in place of the one that was asked for. Sign in, then go on."


def asked_to_sign_in(driver: Driver) -> bool:
    """Whether the latest step was meant to lead to a sign-in page, or was taken on one."""
    cause = driver.causes.latest
    return bool(
        cause and (cause.passwords or addresses.says_sign_in(cause.name) or addresses.names_sign_out(cause.name))
    )


async def shows_sign_in(driver: Driver) -> bool:
    """One that asks for the name first is known by having been sent there. A site may also just forbid the page."""
    if driver.dialogs.open or driver.main.navigating:
        return False
    arrival = driver.arrival
    if arrival and arrival.url == driver.main.url:
        asked = arrival.redirected_from
        if arrival.status == 401 or (
            asked and addresses.says_sign_in(arrival.url) and not addresses.says_sign_in(asked.url)
        ):
            return True
    try:
        page, forbidden = await driver.top(), arrival is not None and arrival.status == 403
        return await page.is_sign_in_page() or (forbidden and await page.offers_sign_in())
    except (DocumentGone, DialogOpen):
        return False


def turned_away(driver: Driver, entries: Sequence[Entry]) -> Entry | None:
    """A step's write, or some of this page's data, that wanted a sign-in and has not been had since."""
    answered: set[str] = set()
    for entry in reversed(entries):
        exchange, cause = entry.exchange, entry.cause
        asked = exchange.redirected_from
        if exchange.status == 401 or (asked and exchange.type in DATA and addresses.says_sign_in(exchange.url)):
            own = exchange.authorized or addresses.site_of(exchange.url) == addresses.site_of(exchange.page)
            data = entry.role == "read" and exchange.type in DATA and own and exchange.began >= driver.causes.arrived
            settled = entry.again or exchange.mocked or (asked or exchange).label in answered
            signs_in = (cause and cause.passwords) or addresses.says_sign_in(exchange.page)
            if (entry.own or data) and not (settled or signs_in):
                return entry
        elif exchange.status and exchange.status < 300:
            answered.add(exchange.label)
    return None
