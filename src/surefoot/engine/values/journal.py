"""What a session has done, in order, for a recipe to be made of."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any, Literal

from surefoot.cdp.connection import Json
from surefoot.engine.act.targets import Suits, ask, locate
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.steps import Check, Step, as_ref

_KEPT = 1000
_SUITS: dict[str, Suits] = {"value": "field", "checked": "checkable", "text": None, "no_text": None}


@dataclass(frozen=True, slots=True)
class Entry:
    """A navigation, a step that was done, a check that passed, or a read."""

    kind: Literal["navigate", "step", "check", "read"]
    tab: str
    url: str
    """The tab's address beforehand."""
    step: Step | None = None
    check: Check | None = None
    arguments: dict[str, Any] = field(default_factory=dict)
    result: Any = None
    target: Json | None = None
    """The fingerprint of the element that it was about."""
    destination: Json | None = None


def new_journal() -> deque[Entry]:
    return deque(maxlen=_KEPT)


async def fingerprint(driver: Driver, element: Element) -> Json:
    """What an element can be found again by, in a later run."""
    facts: Json = await ask(driver, element, "fingerprint")
    return facts | {"frame": await frame_marks(driver, element.document)}


async def frame_marks(driver: Driver, document: Document) -> list[Json]:
    """The frames that lead down to a document, outermost first. The top document has none, and costs nothing."""
    marks: list[Json] = []
    frame = document.frame
    while frame.parent:
        marks.insert(0, await driver.call(frame.document, "frameMark") if frame.document else {})
        frame = frame.parent
    return marks


async def check_target(driver: Driver, check: Check) -> Json | None:
    """The fingerprint of the one element that a check was about, if it was about one."""
    try:
        if ref := as_ref(check.target):
            element = driver.refs.get(ref)
            facts = element and await driver.call(element.document, "lastFingerprint", element.id)
            return facts | {"frame": await frame_marks(driver, element.document)} if element and facts else None
        if check.target and check.kind in _SUITS:
            return await fingerprint(driver, (await locate(driver, check.target, suits=_SUITS[check.kind])).element)
    except (Refusal, DocumentGone, DialogOpen):
        return None  # The page has moved on since the check passed. A recipe keeps its name, or says what it lacks.
    return None


async def check_entry(driver: Driver, check: Check) -> Entry:
    return Entry("check", driver.handle, driver.main.url, check=check, target=await check_target(driver, check))
