"""Surefoot, scripted in two ways: reading the view of every page, or saying what it needs from the next one."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bench.client import Failure
from bench.drivers.base import QUOTED_NAME, Driver
from bench.steps import Check, Click, Fill, Node, Pick, Rewrite, Select, Step, Target, Type

HEADER = re.compile(r"\| (?P<url>\w+:\S+) \| t\d+\b")
PAST = re.compile(r"^(?:\d+ done |- ).*", re.MULTILINE)
"""Lines about steps taken and elements gone. Their refs may no longer be on the page."""


class Surefoot(Driver):
    """A turn is one batch, whose reply shows what changed."""

    name = "surefoot"
    node_pattern = re.compile(rf"\b(?P<ref>e\d+) (?P<role>[a-z]+)(?: {QUOTED_NAME})?")

    _url: str | None = None

    @classmethod
    def command(cls, browser: Path, folder: Path) -> tuple[list[str], dict[str, str]]:
        env = {"SUREFOOT_HOME": str(folder / "home"), "SUREFOOT_OUTPUT_DIR": str(folder / "output")}
        return [sys.executable, "-m", "surefoot", "mcp", "--browser", str(browser)], env

    async def open(self, url: str) -> None:
        self._forget()
        await self._change("browser_navigate", url=url)

    async def observe(self) -> str:
        return self._saw(await self.call("browser_observe"))

    async def look_for(self, targets: Sequence[Target]) -> None:
        self._saw(await self.call("browser_observe", find=_words(targets)))

    async def act(self, steps: Sequence[tuple[Step, Node]], until: str | None) -> None:
        batch = [op for step, node in steps for op in _ops(step, node.ref)]
        expect = {"expect": [{"kind": "text", "value": until}]} if until else {}
        await self._change("browser_act", steps=batch, **expect)

    async def read(self, phrase: str) -> str:
        if self._view and phrase in self._view:
            return self._view
        return await self.call("browser_read", query=phrase)

    async def in_popup(self, *steps: Step) -> None:
        opened = re.search(r"new tab (t\d+)", self._view or "")
        if opened is None:
            raise Failure("the receipt named no new tab")
        opener = self._nodes
        self._saw(await self.call("browser_tabs", action="switch", tab=opened[1]))
        await self.do(*steps)
        # That reply went back to the opener by itself, and may list only what changed there.
        self._known = [*self._parse(self._view or ""), *opener]
        self._unparsed = []

    async def _change(self, tool: str, /, **arguments: Any) -> None:
        self._saw(await self.call(tool, **arguments))

    def _parse(self, view: str) -> list[Node]:
        return super()._parse(PAST.sub("", view))

    def _saw(self, view: str) -> str:
        # Refs last as long as their page, and a reply may list only what changed on it.
        if (header := HEADER.search(view)) and header["url"] != self._url:
            self._url = header["url"]
            self._forget()
        return super()._saw(view)


class SurefootFind(Surefoot):
    """A call is held back until the next turn's targets are known, and asks for only those with `find`."""

    name = "surefoot-find"

    _held: tuple[str, dict[str, Any]] | None = None

    async def locate(self, *targets: Target) -> list[Node]:
        await self._flush(_words(targets))
        return await super().locate(*targets)

    async def read(self, phrase: str) -> str:
        await self._flush(phrase)
        return await super().read(phrase)

    async def in_popup(self, *steps: Step) -> None:
        await self.do(*steps)  # A reply shows the popup if that is where the words are.

    async def outcome(self) -> str:
        await self._flush(None)
        return await super().outcome()

    async def finish(self) -> None:
        if self._held:
            proof = self._held[1].get("expect")
            await self._flush(proof and proof[0]["value"])

    async def _change(self, tool: str, /, **arguments: Any) -> None:
        self._held = tool, arguments

    async def _flush(self, find: str | None) -> None:
        if self._held:
            (tool, arguments), self._held = self._held, None
            await super()._change(tool, **arguments, **({"find": find} if find else {}))


def _words(targets: Sequence[Target]) -> str:
    return " | ".join(target.words for target in targets)


def _ops(step: Step, ref: str) -> Iterator[dict[str, str]]:
    match step:
        case Click():
            yield {"op": "click", "target": ref}
        case Check():
            yield {"op": "check", "target": ref}
        case Fill(text=text, submit=submit):
            yield {"op": "fill", "target": ref, "text": text}
            if submit:
                yield {"op": "press", "text": "Enter"}
        case Rewrite(text=text):
            yield {"op": "fill", "target": ref, "text": text}
        case Type(text=text):
            yield {"op": "type", "target": ref, "text": text}
        case Select(option=option) | Pick(option=option):
            yield {"op": "select", "target": ref, "text": option}
