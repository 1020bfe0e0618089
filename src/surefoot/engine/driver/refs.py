"""Refs: the names by which a caller points at what it was shown."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.page_facts import ControlFacts
from surefoot.engine.values.results import Control

_KEPT = 20_000


@dataclass(frozen=True, slots=True)
class Element:
    """An element with one identity, as the page script numbered it."""

    document: Document
    id: int


class Refs:
    """One tab's refs. All tabs draw from the same `numbers`, so no ref ever means two things."""

    def __init__(self, numbers: Iterator[int]) -> None:
        self._numbers = numbers
        self._latest = 0
        self._elements: dict[str, Element] = {}
        self._refs: dict[Element, str] = {}

    def get(self, ref: str) -> Element | None:
        return self._elements.get(ref)

    def gave(self, ref: str) -> bool:
        """Whether the ref may have been one of this tab's, on some earlier page."""
        return int(ref[1:]) <= self._latest

    def name(self, element: Element) -> str:
        ref = self._refs.pop(element, None)
        if ref is None:
            self._latest = next(self._numbers)
            ref = f"e{self._latest}"
        self._refs[element] = ref  # The most recently shown are forgotten last.
        self._elements[ref] = element
        if len(self._refs) > _KEPT:
            for old in list(itertools.islice(self._refs, _KEPT // 4)):
                del self._elements[self._refs.pop(old)]
        return ref

    def control(self, document: Document, facts: ControlFacts) -> Control:
        return Control(
            self.name(Element(document, facts["id"])),
            facts["role"],
            facts["name"],
            facts.get("value"),
            tuple(facts["states"]),
            tuple(facts.get("options", ())),
            facts.get("more", 0),
            facts.get("row") or "",
            facts.get("beside") or "",
        )

    def clear(self) -> None:
        self._refs.clear()
        self._elements.clear()
