"""Finding a recorded target again by its locators."""

import json
import re
import time
from typing import Literal

from surefoot.cdp.connection import Json
from surefoot.engine.features.finder import Finder
from surefoot.recipes.format import Target
from surefoot.recipes.healing.candidates import ATTRIBUTES, Candidate, clear_best
from surefoot.recipes.healing.meaning import Likeness
from surefoot.recipes.targets import target_of

_MARGIN = 1.0


async def locate(finder: Finder, target: Target, seconds: float = 0) -> Candidate | None:
    """The one element that a locator matches and that still means the same, waiting `seconds` for it."""
    until = time.monotonic() + seconds
    while True:
        found = await _seek(finder, target)
        if found or time.monotonic() >= until:
            return found
        await finder.await_change(until - time.monotonic())


async def _seek(finder: Finder, target: Target) -> Candidate | None:
    selectors = _selectors(target)
    wanted = {"name": "", "label": "", "role": target.role, "selectors": selectors}
    if selectors and target.name and target.unique:
        # Names take a search of the page. An attribute is found at once, and the name then need only agree.
        found = _choose(await candidates(finder, target, "seek", wanted))
        if found and found.named and found.agreeing and found.same_section and not found.behind:
            return found
    return _choose(await candidates(finder, target, "seek", wanted | {"name": target.name, "label": target.label}))


async def candidates(finder: Finder, target: Target, how: Literal["seek", "survey"], wanted: Json) -> list[Candidate]:
    seen = await finder.sightings(how, {"row": target.row, "section": target.section} | wanted)
    return [
        Candidate(
            target,
            target_of(each.fingerprint),
            each.element,
            each.behind,
            each.section_remains,
            each.fingerprint["holder"],
        )
        for each in seen
    ]


def _choose(matched: list[Candidate]) -> Candidate | None:
    allowed = [each for each in matched if each.same_frame and not each.forbidden]
    return clear_best([each for each in allowed if _located(each) and not each.may_be_look_alike(allowed)], _MARGIN)


def _located(candidate: Candidate) -> bool:
    wanted, found = candidate.wanted, candidate.found
    vouched = any(key in ATTRIBUTES for key in candidate.agreeing)
    labelled = bool(wanted.label) and wanted.label == found.label
    if not wanted.name:
        around = bool(wanted.row) or (candidate.same_section and candidate.neighbours == 2)
        in_place = around and _place(wanted, found.path) == _place(wanted, wanted.path)
        return vouched or bool(wanted.css) or in_place or labelled
    if candidate.named:
        return vouched or found.role == wanted.role or not wanted.tag
    # Even a word more may be another meaning. Whether it is, is for healing to weigh.
    return candidate.likeness is Likeness.SAME and (
        vouched or "href" in candidate.agreeing or bool(wanted.css) or labelled
    )


def _selectors(target: Target) -> list[str]:
    if target.css and not target.name:
        return [target.css]
    tests = (
        (f"{target.test_attribute}=", target.test_id),
        ("name=", target.field),
        ("id=", target.id),
        ("id$=", target.id_tail),
        ("href$=", target.href.rpartition("/")[2]),
    )
    by_attribute = [f"[{test}{json.dumps(value, ensure_ascii=False)}]" for test, value in tests if value]
    return [*by_attribute, *filter(None, (target.css, "" if target.name else _place(target, target.path)))]


def _place(target: Target, path: str) -> str:
    """A row is known by its words, so a place in it counts from the row, wherever that has gone."""
    return re.sub(r"\b(tr|li|article):nth-of-type\(\d+\)", r"\1", path) if target.row else path
