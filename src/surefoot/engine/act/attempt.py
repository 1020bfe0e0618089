"""One step under way: what it has found, and whether anything has reached the page yet."""

from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from surefoot.cdp.connection import Json
from surefoot.engine.act import pointer
from surefoot.engine.act.find import scroll_to_row
from surefoot.engine.act.settling import CausedWork
from surefoot.engine.act.targets import Located, Scope, Suits, element_behind, locate
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.ledger.causes import Aim
from surefoot.engine.driver.page_facts import Aspect, Aspects, Assigned, ControlFacts
from surefoot.engine.driver.refs import Element
from surefoot.engine.observe.fingerprints import frame_marks
from surefoot.engine.values.refusals import Refusal, checked, refuse_another_record
from surefoot.engine.values.results import Control, Point
from surefoot.engine.values.steps import Step, as_ref
from surefoot.errors import BrowserError
from surefoot.policy.session import SessionPolicy


@dataclass
class Attempt:
    driver: Driver
    policy: SessionPolicy
    work: CausedWork
    step: Step
    first: bool
    """Whether no earlier step of the call can have changed the page."""
    following: Step | None = None
    """The batch's next step."""
    sent: bool = False
    """Set just before input leaves. From then on the step is never tried again."""
    delivered: bool = False
    """Whether the input that the step is about has certainly arrived."""
    wary: bool = False
    """Whether an earlier try met an obstacle."""
    swept: bool = False
    """Whether the page's lists have been scrolled through for its row."""
    focused: bool = False
    """Whether the target is aimed at, focused and guarded already, with its text selected."""
    control: Control | None = None
    note: str = ""
    matched_by: str = "ref"
    fingerprint: Json | None = None
    destination_fingerprint: Json | None = None
    recorded_as: list[tuple[Step, Json | None]] | None = None
    """The steps and fingerprints that stand for this one in the journal, where it must not go in as it is."""

    async def target(self, suits: Suits = None) -> Element:
        return (await self.examine(suits))[0]

    async def examine(self, suits: Suits, *about: Aspect) -> tuple[Element, Aspects]:
        """The step's element, and what the page script says of it, all in one round trip."""
        driver, step = self.driver, self.step
        aspects: list[Aspect] = ["describe", "fingerprint", *about]
        if driver.causes.listeners:
            aspects.insert(0, "setting")
        facts = None
        if (ref := as_ref(step.target)) and not step.scoped:
            element = element_behind(driver, ref)
        else:
            found = await self._locate(suits, aspects)
            element, self.control, facts = found.element, found.control, found.aspects
            self.matched_by = found.way
            if found.retired and self.first and not step.row:
                refuse_another_record(found.retired)
        facts = facts or await driver.on(element).several(aspects)
        self.focused = facts.get("focusIfPlain") is True
        self.control = driver.refs.control(element.document, facts["describe"])
        self.fingerprint = facts["fingerprint"] | {"frame": await frame_marks(driver, element.document)}
        if self.work.cause and self.work.cause.kind == "entry":
            driver.causes.note_form(facts["fingerprint"].get("form", ""))
        if (setting := facts.get("setting")) and (cause := self.work.cause):
            cause.aim = Aim.of(step, self.control, setting, facts["fingerprint"])
        return element, facts

    async def _locate(self, suits: Suits, aspects: list[Aspect]) -> Located:
        """A row that is not drawn is scrolled for, once."""
        driver, step = self.driver, self.step

        async def look() -> Located:
            return await locate(driver, step.target or "", step.role, suits, Scope(step.row, step.within), aspects)

        try:
            return await look()
        except Refusal as refusal:
            if refusal.code != "no_row" or self.swept:
                raise
        self.swept = True
        await scroll_to_row(driver, self.work, Scope(step.row, step.within))
        return await look()

    async def set(self, assigning: Awaitable[Assigned]) -> Assigned:
        """Give a field its value by script. The answer has a `value` unless the field was left alone."""
        self.sent = True
        try:
            result = await assigning
        except Refusal:
            self.sent = self.delivered = False
            raise
        except DialogOpen:
            self.delivered = True
            raise
        except DocumentGone as error:
            raise BrowserError("unconfirmed", "The page gave no answer. Look before retrying.") from error
        self.sent = self.delivered = "value" in result
        return result

    def beside(self, element: Element, facts: ControlFacts | None) -> Element:
        """The control that the page script found for `element`, in the same document."""
        return Element(element.document, facts["id"]) if facts else element

    async def aim(self, element: Element, *, disabled_too: bool = False) -> Point:
        return await pointer.aim(self.driver, element, wary=self.wary, disabled_too=disabled_too)

    @asynccontextmanager
    async def guarded(self, document: Document, *others: Document, press: bool = False) -> AsyncIterator[None]:
        """Send input under the guard that is armed in `document`, and raise unless it arrived where it should."""
        driver, sent_before = self.driver, self.sent
        driver.forget_verdict()
        self.sent = True
        try:
            yield
            if driver.verdict == "hit" and not press:  # Only a press can still slip, so this guard has stood down.
                return
            verdict = (await driver.page(document).disarm())["verdict"]
        except (DocumentGone, DialogOpen):
            # The input itself took the page away or held it. The guard had spoken by then.
            verdict = driver.verdict
            document.send("disarm")
        except BaseException:
            document.send("disarm")
            raise
        finally:
            for other in others:
                other.send("disarm")
        verdict = verdict or driver.verdict
        if verdict is None:
            raise BrowserError("unconfirmed", "The input was sent, but the target never saw it. Look before retrying.")
        if verdict == "slipped":
            raise Refusal("slipped", "It moved away between the press and the release, so it got no click. Try again.")
        if verdict != "hit":
            self.sent = sent_before  # The guard kept it from the page.
            checked(verdict)

    @asynccontextmanager
    async def pressing(self, element: Element, along: float | None = None) -> AsyncIterator[Point]:
        """Aim at an element, and guard the press that the caller then sends."""
        driver = self.driver
        others = [each for each in driver.frames.documents() if each is not element.document and each.responsive]
        if others:
            # A hover can lay a frame over the target, and a press into a frame is beyond this document's guard.
            await driver.race(pointer.mouse(driver, "mouseMoved", await self.aim(element)))
        try:
            for other in others:
                other.send("forbidPress")
            point = await pointer.aim(driver, element, guard="press", wary=self.wary, along=along)
        except BaseException:
            for document in (element.document, *others):
                document.send("disarm")
            raise
        async with self.guarded(element.document, *others, press=True):
            yield point

    async def click(self, element: Element, button: str = "left", count: int = 1, modifiers: int = 0) -> None:
        try:
            async with self.pressing(element) as point:
                await pointer.click_at(self.driver, point, button, count, modifiers)
        except Refusal as refusal:
            # A row's links may wait off screen until the pointer is over it. They are there for the next try.
            if refusal.code == "hidden" and (holder := await self.driver.on(element).holder_in_sight()):
                await self.driver.race(
                    pointer.mouse(self.driver, "mouseMoved", await self.aim(Element(element.document, holder)))
                )
            raise
