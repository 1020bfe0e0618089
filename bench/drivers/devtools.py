"""Chrome DevTools MCP: fields go in one `fill_form`, and only a turn's last call asks for a snapshot."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench.client import Failure
from bench.drivers.base import QUOTED_NAME, Driver
from bench.packages import node_command
from bench.steps import Check, Click, Fill, Node, Pick, Rewrite, Select, Step, Target, Type

Call = tuple[str, dict[str, Any]]


class DevTools(Driver):
    name = "devtools"
    node_pattern = re.compile(rf"uid=(?P<ref>\w+)(?: (?P<role>\w+))?(?: {QUOTED_NAME})?")

    _page = 1

    @classmethod
    def command(cls, browser: Path, folder: Path) -> tuple[list[str], dict[str, str]]:
        server = node_command("chrome-devtools-mcp", "chrome-devtools-mcp")
        options = ["--headless", "--isolated", "-e", str(browser), "--no-usage-statistics", "--no-performance-crux"]
        return [*server, *options], {"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"}

    async def open(self, url: str) -> None:
        await self._send([("navigate_page", {"url": url})])

    async def observe(self) -> str:
        return self._saw(await self.call("take_snapshot", pageId=self._page))

    async def look_for(self, targets: Sequence[Target]) -> None:
        if self._view is None:
            await self.observe()
        else:
            await self._wait_for(targets[0].words)

    async def act(self, steps: Sequence[tuple[Step, Node]], until: str | None) -> None:
        calls: list[Call] = []
        for step, node in steps:
            if all(known.ref != node.ref for known in self._nodes):  # A modal menu has voided the uids behind it.
                await self._send(calls)
                calls, (node,) = [], await self.locate(step.target)
            match step:
                case Click():
                    calls.append(("click", {"uid": node.ref}))
                case Check():
                    _add_field(calls, node, "true")
                case Select(option=option) if node.role == "listbox":
                    calls.append(("click", {"uid": (await self._option(option)).ref}))
                case Select(option=text) | Rewrite(text=text):
                    _add_field(calls, node, text)
                case Fill(text=text, submit=submit):
                    _add_field(calls, node, text)
                    calls += [("press_key", {"key": "Enter"})] if submit else []
                case Type(text=text):
                    calls += [("click", {"uid": node.ref}), ("type_text", {"text": text})]
                case Pick(option=option, remote=True):
                    await self._send([*calls, ("click", {"uid": node.ref}), ("type_text", {"text": option})])
                    await self._wait_for(option)
                    calls = [("press_key", {"key": "Enter"})]
                case Pick(option=option, search=search):
                    # An option can be clicked only by its uid, so this product has to look at the open list.
                    calls.append(("click", {"uid": node.ref}))
                    calls += [("type_text", {"text": option})] if search else []
                    await self._send(calls)
                    calls = [("click", {"uid": (await self._option(option)).ref})]
        await self._send(calls)
        if until and until not in (self._view or ""):
            await self._wait_for(until)

    async def read(self, phrase: str) -> str:
        return await self.outcome()

    async def in_popup(self, *steps: Step) -> None:
        listed = re.compile(r"^(\d+): ", re.MULTILINE)
        pages = listed.findall(self.transcript[-1].text) or listed.findall(await self.call("list_pages"))
        if not pages or pages[-1] == "1":
            raise Failure("listed no popup")
        self._page = int(pages[-1])
        self._forget()
        await self.do(*steps)
        self._page = 1
        self._forget()

    async def _option(self, name: str) -> Node:
        await self.outcome()
        option = Target("option", name)
        return option.among(self._nodes) or (await self.locate(Target("option|text|StaticText", name)))[0]

    async def _wait_for(self, text: str) -> None:
        self._saw(await self.call("wait_for", pageId=self._page, text=[text]))

    async def _send(self, calls: Sequence[Call]) -> None:
        self._forget()
        for number, (tool, arguments) in enumerate(calls, 1):
            if number == len(calls) and tool in ("click", "fill_form", "press_key") and not self._closing:
                self._saw(await self.call(tool, pageId=self._page, **arguments, includeSnapshot=True))
            else:
                await self.call(tool, pageId=self._page, **arguments)

    @property
    def _closing(self) -> bool:
        """A popup's one turn closes it, which leaves nothing to take a snapshot of."""
        return self._page != 1


def _add_field(calls: list[Call], node: Node, value: str) -> None:
    if not calls or calls[-1][0] != "fill_form":
        calls.append(("fill_form", {"elements": []}))
    calls[-1][1]["elements"].append({"uid": node.ref, "value": value})
