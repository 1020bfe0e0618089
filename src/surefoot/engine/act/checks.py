"""Exact checks, polled until they hold."""

import re
import time
from collections.abc import Awaitable, Callable, Sequence

from surefoot.cdp.connection import Json
from surefoot.engine.act.targets import Suits, candidates, locate
from surefoot.engine.driver.across_frames import in_every_frame, next_change
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import FRAME_PATIENCE, Driver
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.page_api import Page
from surefoot.engine.driver.page_facts import TextFacts
from surefoot.engine.observe.fingerprints import fingerprint, frame_marks
from surefoot.engine.values.journal import Entry
from surefoot.engine.values.names import fold
from surefoot.engine.values.numbers import NOT_BETWEEN_DIGITS
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import CheckResult
from surefoot.engine.values.steps import Check, as_ref
from surefoot.errors import InputError

Outcome = tuple[bool, str]
"""Whether a check holds, and what is there instead if it does not."""


_SUITS: dict[str, Suits] = {"value": "field", "checked": "checkable", "text": None, "no_text": None}


class _Hopeless(Exception):
    """Waiting will not help: the check itself is mistaken."""


async def verify(driver: Driver, checks: Sequence[Check], seconds: float) -> tuple[CheckResult, ...]:
    """Judge the checks until all hold at once, or `seconds` have passed."""
    until = time.monotonic() + seconds
    while True:
        results, hopeless = [], False
        for check in checks:
            try:
                passed, message = await _JUDGES[check.kind](driver, check)
            except _Hopeless as mistake:
                passed, message, hopeless = False, str(mistake), True
            except DocumentGone:
                passed, message = False, "The page was navigating."
            except Refusal as refusal:
                refs = " ".join(each.ref for each in refusal.candidates)
                passed, message = False, f"{refusal.message} {refs}".strip()
                hopeless |= refusal.code in ("bad_selector", "unknown_ref", "changed")
            results.append(CheckResult(check, passed, "" if passed else message))
        if hopeless or all(result.passed for result in results) or time.monotonic() >= until:
            return tuple(results)
        await next_change(driver, until - time.monotonic())


def refuse_claims(checks: Sequence[Check | None]) -> None:
    if any(check and check.kind == "claim" for check in checks):
        message = "A claim is judged by a model, so it works only in browser_verify, on a server started with --model."
        raise InputError("needs_model", message)


async def check_target(driver: Driver, check: Check) -> Json | None:
    """The fingerprint of the one element that a check was about, if it was about one."""
    try:
        if ref := as_ref(check.target):
            element = driver.refs.get(ref)
            facts = await driver.page(element.document).last_fingerprint(element.id) if element else None
            return facts | {"frame": await frame_marks(driver, element.document)} if element and facts else None
        if check.target and check.kind in _SUITS:
            return await fingerprint(driver, (await locate(driver, check.target, suits=_SUITS[check.kind])).element)
    except (Refusal, DocumentGone, DialogOpen):
        return None  # The page has moved on since the check passed. A recipe keeps its name, or says what it lacks.
    return None


async def check_entry(driver: Driver, check: Check) -> Entry:
    return Entry("check", driver.handle, driver.main.url, check=check, target=await check_target(driver, check))


async def _url(driver: Driver, check: Check) -> Outcome:
    actual = (await (await driver.top()).address())["url"]
    wanted = (check.value or "").strip()
    if "://" in wanted[:12]:
        holds = actual.rstrip("/") == wanted.rstrip("/")
    else:
        holds = bool(re.search(NOT_BETWEEN_DIGITS + re.escape(wanted) + NOT_BETWEEN_DIGITS, actual))
    return holds, f"The URL is {quote(actual, 300)}."


async def _title(driver: Driver, check: Check) -> Outcome:
    page = await driver.top()
    actual = (await page.address())["title"]
    return bool(await page.saying([actual], check.value or "")), f"The title is {quote(actual)}."


async def _text(driver: Driver, check: Check) -> Outcome:
    within = (await locate(driver, check.target)).element if check.target else None

    def ask(_: Page, document: Document) -> Awaitable[TextFacts]:
        subject = within if within and within.document is document else document
        return driver.region(subject, patience=FRAME_PATIENCE).text_facts(check.value or "")

    results = await in_every_frame(driver, ask, within.document if within else None)
    found = next((facts for _, facts in results if facts["found"]), None)
    if check.kind == "no_text":
        return not found, f"It is there: {quote(found['nearest'])}." if found else ""
    for document, facts in results:
        if not found and (holder := facts.get("field")):
            field = driver.refs.control(document, holder)
            raise _Hopeless(f"That is the value of {field.ref} {quote(field.name)}, not page text. Use kind value.")
    if found and (stale := await _stale_messages(driver, check.value or "")):
        fresh = await (await driver.top()).says_besides(check.value or "", stale)
        return (
            fresh,
            f"Only {quote(stale[-1])} has it, which an earlier write brought up. The latest press wrote nothing.",
        )
    if part := next((facts for _, facts in results if facts.get("inPart")), None):
        return bool(found), f"It is only part of a longer word or number, in {quote(part['nearest'])}."
    return bool(found), f"The nearest text is {quote(results[0][1].get('nearest', ''))}."


async def _stale_messages(driver: Driver, text: str) -> list[str]:
    """Those with the text that earlier presses of a control brought up, if its latest press has written nothing."""
    latest = driver.causes.latest
    if latest is None or latest.kind != "press" or latest.wrote:
        return []
    earlier = (each for each in driver.causes.presses if each.wrote and each.name == latest.name)
    if not (messages := [message for press in earlier for message in press.said]):
        return []
    saying = await (await driver.top()).saying([*latest.said, *messages], fold(text))
    return [] if any(each in saying for each in latest.said) else saying


async def _value(driver: Driver, check: Check) -> Outcome:
    facts = await driver.on((await locate(driver, check.target or "", suits="field")).element).element_facts()
    if facts["masked"]:
        raise _Hopeless("The value of a password or hidden field cannot be checked.")
    if facts["value"] is None:
        raise _Hopeless("It is not a field, so it has no value. Use kind text.")
    shown = "concealed" if facts["concealed"] else quote(facts["value"])
    return check.value in (facts["value"], facts["code"]), f"The value is {shown}."


def _wanted(check: Check) -> bool:
    return (check.value or "true").lower() == "true"


async def _checked(driver: Driver, check: Check) -> Outcome:
    facts = await driver.on((await locate(driver, check.target or "", suits="checkable")).element).element_facts()
    if facts["checked"] is None:
        raise _Hopeless("It is not a checkbox, radio button or switch.")
    state = "partly checked" if facts["checked"] == "mixed" else "checked" if facts["checked"] else "not checked"
    return facts["checked"] is _wanted(check), f"It is {state}."


async def _how_many(driver: Driver, target: str) -> int:
    """How many visible elements a target matches."""
    if target.startswith("css="):
        return sum(
            facts["count"] for _, facts in await in_every_frame(driver, lambda page, _: page.count_visible(target[4:]))
        )
    if (ref := as_ref(target)) is None:
        return (await candidates(driver, target, every=True)).total
    try:
        return int((await driver.on((await locate(driver, target)).element).element_facts())["visible"])
    except Refusal as refusal:
        if refusal.code != "gone" and not (refusal.code == "unknown_ref" and driver.refs.gave(ref)):
            raise
        return 0


async def _visible(driver: Driver, check: Check) -> Outcome:
    shown = await _how_many(driver, check.target or "") > 0
    return shown == ((check.kind == "visible") == _wanted(check)), "It is visible." if shown else "It is not visible."


async def _count(driver: Driver, check: Check) -> Outcome:
    count = await _how_many(driver, check.target or "")
    return count == int(check.value or 0), f"The count is {count}."


_JUDGES: dict[str, Callable[[Driver, Check], Awaitable[Outcome]]] = {
    "url": _url,
    "title": _title,
    "text": _text,
    "no_text": _text,
    "value": _value,
    "checked": _checked,
    "visible": _visible,
    "hidden": _visible,
    "count": _count,
}
