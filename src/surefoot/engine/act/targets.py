"""From what a caller wrote to the one element that it means, in whichever frame."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from surefoot.cdp.connection import Json
from surefoot.engine.driver.across_frames import in_every_frame
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.page_api import Page
from surefoot.engine.driver.page_facts import Aspect, Aspects, Listed, Matches
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.quoting import quote, row_text
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Control
from surefoot.engine.values.steps import Row, as_phrases, as_ref

Suits = Literal["field", "choice", "checkable", "clickable", "scroller", "region"] | None
Answer = TypeVar("Answer", bound=Listed)

_ROLE_AND_NAME = re.compile(r'(button|link|textbox|searchbox|checkbox|radio|combobox|tab|option|menuitem) "(.+)"')
_LOOKS_LIKE_CSS = re.compile(r"[#.][\w-]+|\w*\[.+\]|\w+[#.][\w-]+$")


class Scope(NamedTuple):
    """Where a target is looked for."""

    row: Row | None = None
    within: str | None = None

    @property
    def words(self) -> str:
        row = f" in the row {row_text(self.row)}" if self.row else ""
        return row + (f" within {quote(self.within)}" if self.within else "")


ANYWHERE = Scope()


@dataclass(frozen=True, slots=True)
class Located:
    element: Element
    control: Control
    retired: Json | None = None
    """Why the ref under which the caller last saw this element no longer holds."""
    aspects: Aspects | None = None
    """Those that were asked for, if the page could give them at once."""
    way: str = "ref"


class Candidates(NamedTuple):
    first: list[Located]
    total: int
    near: list[Control]
    partial: bool
    """Whether there may be more than `total`."""
    usable: bool
    hidden: bool


def element_behind(driver: Driver, ref: str) -> Element:
    """What a ref was given to. Only the page can say whether that still holds."""
    element = driver.refs.get(ref)
    if element is None or not element.document.alive:
        message = f"{ref} is not on this page: it is from an earlier page or another tab. Use a current ref."
        raise Refusal("unknown_ref", message)
    return element


async def locate(
    driver: Driver,
    target: str,
    role: str | None = None,
    suits: Suits = None,
    scope: Scope = ANYWHERE,
    aspects: Sequence[Aspect] = (),
) -> Located:
    """The one element that a target means now. Raises `Refusal` for none or several."""
    if ref := as_ref(target):
        element = element_behind(driver, ref)
        control = driver.refs.control(element.document, await driver.on(element).describe())
        if any(scope) and not (await candidates(driver, ref, scope=scope)).total:
            raise Refusal("not_in_scope", f"{ref} is not{scope.words}. Give its name in place of the ref.")
        return Located(element, control)
    found, count, near, partial, _, hidden = await candidates(driver, target, role, suits, scope, aspects=aspects)
    if count == 1:
        return found[0]
    if count:
        way = f" by their {found[0].way}" * (found[0].way in ("label", "caption", "text"))
        what = f"elements match {quote(target)}{way}" if target else f"{role or 'such'} controls are"
        how = "Use the ref of one" + ", or give row" * any(each.control.row and not scope.row for each in found)
        message = f"{'Over ' * partial}{count} {what}{scope.words}. {how}:"
        raise Refusal("ambiguous", message, [each.control for each in found[:8]])
    advice = "Did you mean:" if near else "Use a ref, or a name exactly as it is shown."
    if not near and _LOOKS_LIKE_CSS.match(target):
        advice = "For a selector, begin with css=."
    if hidden:
        advice = "One that is so called is hidden: open what holds it first." + " Or did you mean:" * bool(near)
    what = f"{'matches' if target.startswith(('css=', 'has=')) else 'is called'} {quote(target)}" if target else "suits"
    raise Refusal("not_found", f"{f'No {role}' if role else 'Nothing'} {what}{scope.words}. {advice}", near[:5])


async def element_named(driver: Driver, target: str | None) -> Element | None:
    return (await locate(driver, target)).element if target else None


async def region_named(driver: Driver, within: str | None) -> Element | None:
    """Like `element_named`, but a section or a dialog comes before a link to it."""
    return (await locate(driver, within, suits="region")).element if within else None


async def candidates(
    driver: Driver,
    target: str,
    role: str | None = None,
    suits: Suits = None,
    scope: Scope = ANYWHERE,
    *,
    every: bool = False,
    aspects: Sequence[Aspect] = (),
) -> Candidates:
    """The first few of the best matches for a name or a selector, how many there are, and the near misses.

    With `every`, the count also takes in the matches that a step would pass over, such as disabled ones.
    """
    given = element_behind(driver, ref) if (ref := as_ref(target)) else None
    if not given and (spelled_out := _ROLE_AND_NAME.fullmatch(target)):
        role, target = spelled_out[1], spelled_out[2]
    query = _query_for(target) | {
        "role": role and role.lower(),
        "suits": suits,
        "every": every,
        "aspects": aspects or None,
    }

    def ask(page: Page, document: Document, place: Json) -> Awaitable[Matches]:
        return page.locate(query | place | ({"id": given.id * (given.document is document)} if given else {}))

    results = await _in_scope(driver, scope, ask)
    best = min((_rank(result) for _, result in results if result["count"]), default=None)
    winners = [(document, result) for document, result in results if result["count"] and _rank(result) == best]
    found = [
        Located(
            Element(doc, facts["id"]),
            driver.refs.control(doc, facts),
            facts.get("retired"),
            result.get("aspects"),
            result["way"],
        )
        for doc, result in winners
        for facts in result["matches"]
    ]
    near = [] if found else [driver.refs.control(doc, facts) for doc, result in results for facts in result["near"]]
    count = sum(result["all" if every else "count"] for _, result in winners)
    usable = any(result["usable"] and not result.get("dead") for _, result in winners)
    hidden = any(result.get("hidden") for _, result in results)
    return Candidates(found, count, near, any(result.get("partial") for _, result in winners), usable, hidden)


def _query_for(target: str) -> Json:
    if target.startswith("css="):
        return {"css": target[4:]}
    if phrases := as_phrases(target):
        return {"name": " | ".join(phrases), "phrases": phrases}
    return {"name": target.removeprefix("text=")}


async def controls(driver: Driver, role: str | None, name: str | None, scope: Scope) -> list[Control]:
    """Every control of the role that has `name` in its name, on screen or not."""
    query = {"role": role and role.lower(), "name": name or "", "suits": None}
    results = await _in_scope(driver, scope, lambda page, _, place: page.controls(query | place))
    if (count := sum(result["count"] for _, result in results)) > sum(len(each["matches"]) for _, each in results):
        raise Refusal("too_many", f"There are {count:,} such controls. Narrow them with role, name or within.")
    return [driver.refs.control(document, facts) for document, result in results for facts in result["matches"]]


async def _in_scope(
    driver: Driver, scope: Scope, ask: Callable[[Page, Document, Json], Awaitable[Answer]]
) -> list[tuple[Document, Answer]]:
    """The answers of the documents that the scope reaches. Raises `Refusal` unless its row is just one."""
    region = await region_named(driver, scope.within)

    def ask_there(page: Page, document: Document) -> Awaitable[Answer]:
        within = region.id if region and region.document is document else None
        return ask(page, document, {"row": scope.row, "within": within})

    results = await in_every_frame(driver, ask_there, region.document if region else None)
    if scope.row is None:
        return results
    answers = [(document, result, result["rows"]) for document, result in results if "rows" in result]
    best = min((rows["rank"] for *_, rows in answers if rows["rank"] is not None), default=None)
    answers = [each for each in answers if each[2]["rank"] == best]
    count = sum(rows["count"] for *_, rows in answers)
    if count == 1:
        return [(document, result) for document, result, _ in answers]
    listed = "".join(
        f"\n  {quote(text, 120)}" for *_, rows in answers for text in rows["texts"][: None if count else 3]
    )
    row = row_text(scope.row) + Scope(within=scope.within).words
    if count:
        raise Refusal("ambiguous_row", f"{count} rows match {row}. Give more of one's text, or within:{listed}")
    raise Refusal("no_row", f"No row on this page matches {row}.{' The nearest:' * bool(listed)}{listed}")


def _rank(result: Matches) -> tuple[int, bool]:
    return result["tier"], not result["usable"]
