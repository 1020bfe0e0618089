"""The rules that every product is scripted under.

A script works in turns. A turn is what a model could decide after one look at the page, and every element that it acts
on must have been shown by one of the product's own replies. The one exception is a dropdown's option, which the task
names: a product that can address it by name need not look first. No driver runs a script in the page.
"""

import re
import tempfile
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from bench.browser import write_wrapper
from bench.client import Client, Failure, connect
from bench.steps import Click, Node, Step, Target

LOOKS = 6
"""How often a script looks for an element before it gives up. A page may still be loading at the first look."""
LONGEST_SEQUEL = 200
QUOTED_NAME = r'"(?P<name>(?:[^"\\\n]|\\.)*)"'


@dataclass(frozen=True)
class Exchange:
    """Something that the model would have read. `tool` is None for a file that a reply pointed to."""

    tool: str | None
    arguments: dict[str, Any]
    text: str


class Driver(ABC):
    """Uses one product as a skilled user would, and keeps a transcript of all that it cost."""

    name: ClassVar[str]
    node_pattern: ClassVar[re.Pattern[str]]
    """Matches an element in a reply, with the groups `ref`, `role` and `name`."""
    task_options: ClassVar[Sequence[str]] = ()
    """Server options that a skilled user would set. `baseline` measures the defaults instead."""

    def __init__(self, client: Client, folder: Path) -> None:
        self.client = client
        self.folder = folder
        self.transcript: list[Exchange] = []
        self._known: list[Node] = []
        self._unparsed: list[str] = []
        self._view: str | None = None

    @classmethod
    @asynccontextmanager
    async def start(cls, browser: Path, *options: str) -> AsyncIterator[Self]:
        """Run the product's server in a scratch folder, which also receives its downloads."""
        with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            command, env = cls.command(write_wrapper(browser, folder), folder)
            async with connect([*command, *options], env, folder) as client:
                driver = cls(client, folder)
                try:
                    yield driver
                finally:
                    await driver.close()

    @classmethod
    @abstractmethod
    def command(cls, browser: Path, folder: Path) -> tuple[list[str], dict[str, str]]:
        """The command line and the environment that start the server."""

    @abstractmethod
    async def open(self, url: str) -> None: ...

    @abstractmethod
    async def observe(self) -> str:
        """Ask for the product's default view of the page."""

    @abstractmethod
    async def act(self, steps: Sequence[tuple[Step, Node]], until: str | None) -> None:
        """Carry out a turn whose elements have all been shown."""

    @abstractmethod
    async def read(self, phrase: str) -> str:
        """Return the page's text around a phrase, by the cheapest means that the product has."""

    @abstractmethod
    async def in_popup(self, *steps: Step) -> None:
        """Take a turn in the popup that the last turn opened. It closes the popup, and the first tab is back."""

    async def do(self, *steps: Step, until: str | None = None) -> None:
        """Take one turn. `until` is text that the user wants to see before believing that it worked."""
        nodes = await self.locate(*(step.target for step in steps))
        await self.act(list(zip(steps, nodes, strict=True)), until)

    async def download(self, target: Target) -> None:
        await self.do(Click(target))

    async def outcome(self) -> str:
        """The page after the last action: from that action's reply if it showed it, or else from another call."""
        return self._view if self._view is not None else await self.observe()

    async def locate(self, *targets: Target) -> list[Node]:
        for _ in range(LOOKS):
            if not (missing := self._missing(targets)):
                break
            await self.look_for(missing)
        if missing := self._missing(targets):
            raise Failure(f"never showed {missing[0].name!r}")
        return [node for target in targets if (node := target.among(self._nodes))]

    async def look_for(self, targets: Sequence[Target]) -> None:
        """Products that can search do that instead."""
        await self.observe()

    async def finish(self) -> None:  # noqa: B027 - Most drivers hold nothing back.
        """The script has ended: send whatever is still held back."""

    async def close(self) -> None:  # noqa: B027 - Most servers clean up when their input ends.
        pass

    async def call(self, tool: str, /, **arguments: Any) -> str:
        reply = await self.client.call(tool, arguments)
        self.transcript.append(Exchange(tool, arguments, reply.text))
        if reply.is_error:
            raise Failure(f"{tool}: {' '.join(reply.text.split())[:200]}")
        return reply.text

    def _saw(self, view: str) -> str:
        """Note a view or a search result. It is parsed only on demand, so that timing a view times the product."""
        self._unparsed.append(view)
        self._view = view
        return view

    @property
    def _nodes(self) -> list[Node]:
        """The elements shown so far. The latest come first, so that they win over stale ones."""
        for shown in map(self._parse, self._unparsed):
            refs = {node.ref for node in shown}
            self._known = [*shown, *(node for node in self._known if node.ref not in refs)]
        self._unparsed = []
        return self._known

    def _parse(self, view: str) -> list[Node]:
        shown: list[Node] = []
        next_of_role: dict[str, int] = {}
        for match in reversed(list(self.node_pattern.finditer(view))):
            role = match["role"] or "text"
            end = min(match.end() + LONGEST_SEQUEL, *(next_of_role.get(stop, len(view)) for stop in (role, "row")))
            sequel = view[match.end() : end]
            next_of_role[role] = match.start()
            shown.append(Node(match["ref"], role, match["name"] or "", sequel))
        return shown[::-1]

    def _forget(self) -> None:
        """The page has moved on, and nothing shown so far can be relied on."""
        self._known, self._unparsed, self._view = [], [], None

    def _missing(self, targets: Sequence[Target]) -> list[Target]:
        return [target for target in targets if target.among(self._nodes) is None]
