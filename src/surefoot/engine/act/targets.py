"""From what a caller wrote to the one element that it means, in whichever frame."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from surefoot.cdp.connection import Json
from surefoot.engine.driver.across_frames import in_every_frame
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.page_facts import Matches
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Control
from surefoot.engine.values.steps import as_ref

Suits = Literal["field", "choice", "checkable", "clickable", "scroller"] | None

_ROLE_AND_NAME = re.compile(r'(button|link|textbox|searchbox|checkbox|radio|combobox|tab|option|menuitem) "(.+)"')
_LOOKS_LIKE_CSS = re.compile(r"[#.][\w-]+|\w*\[.+\]|\w+[#.][\w-]+$")


@dataclass(frozen=True, slots=True)
class Located:
    element: Element
    control: Control
    retired: Json | None = None
    """Why the ref under which the caller last saw this element no longer holds."""


class Candidates(NamedTuple):
    first: list[Located]
    total: int
    near: list[Control]
    partial: bool
    """Whether there may be more than `total`."""


def element_behind(driver: Driver, ref: str) -> Element:
    """What a ref was given to. Only the page can say whether that still holds."""
    element = driver.refs.get(ref)
    if element is None or not element.document.alive:
        message = f"{ref} is not on this page: it is from an earlier page or another tab. Use a current ref."
        raise Refusal("unknown_ref", message)
    return element


async def locate(driver: Driver, target: str, role: str | None = None, suits: Suits = None) -> Located:
    """The one element that a target means now. Raises `Refusal` for none or several."""
    if ref := as_ref(target):
        element = element_behind(driver, ref)
        return Located(element, driver.refs.control(element.document, await driver.on(element).describe()))
    found, count, near, partial = await candidates(driver, target, role, suits)
    if count == 1:
        return found[0]
    if count:
        message = f"{'Over ' * partial}{count} elements match {quote(target)}. Use the ref of one:"
        raise Refusal("ambiguous", message, [each.control for each in found[:8]])
    advice = "Did you mean:" if near else "Use a ref, or a name exactly as it is shown."
    if not near and _LOOKS_LIKE_CSS.match(target):
        advice = "For a selector, begin with css=."
    what = "matches" if target.startswith("css=") else "is called"
    raise Refusal("not_found", f"{f'No {role}' if role else 'Nothing'} {what} {quote(target)}. {advice}", near[:5])


async def element_named(driver: Driver, target: str | None) -> Element | None:
    return (await locate(driver, target)).element if target else None


async def candidates(
    driver: Driver, target: str, role: str | None = None, suits: Suits = None, *, every: bool = False
) -> Candidates:
    """The first few of the best matches for a name or a selector, how many there are, and the near misses.

    With `every`, the count also takes in the matches that a step would pass over, such as disabled ones.
    """
    if spelled_out := _ROLE_AND_NAME.fullmatch(target):
        role, target = spelled_out[1], spelled_out[2]
    query = {"css": target[4:]} if target.startswith("css=") else {"name": target.removeprefix("text=")}
    wanted = query | {"role": role and role.lower(), "suits": suits, "every": every}
    results = await in_every_frame(driver, lambda page, _: page.locate(wanted))
    best = min((_rank(result) for _, result in results if result["count"]), default=None)
    winners = [(document, result) for document, result in results if result["count"] and _rank(result) == best]
    found = [
        Located(Element(document, facts["id"]), driver.refs.control(document, facts), facts.get("retired"))
        for document, result in winners
        for facts in result["matches"]
    ]
    near = [] if found else [driver.refs.control(doc, facts) for doc, result in results for facts in result["near"]]
    count = sum(result["all" if every else "count"] for _, result in winners)
    return Candidates(found, count, near, any(result.get("partial") for _, result in winners))


def _rank(result: Matches) -> tuple[int, bool]:
    return result["tier"], not result["usable"]
