"""Playwright MCP: fields go in one `browser_fill_form`, and a large page is searched instead of read."""

import itertools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bench.drivers.base import QUOTED_NAME, Driver, Exchange
from bench.packages import node_command
from bench.steps import Check, Click, Fill, Node, Pick, Rewrite, Select, Step, Target, Type

SMALL_SNAPSHOT = 2500
"""Bytes up to which reading a snapshot's file is no dearer than searching it. Reading is not counted as a call."""


class Playwright(Driver):
    name = "playwright"
    task_options = ("--codegen", "none")
    node_pattern = re.compile(rf"- '?(?P<role>\w+)(?: {QUOTED_NAME})?(?!.*\[aria-hidden\]).*?\[ref=(?P<ref>\w+)\]")

    _snapshot: Path | None = None
    """The file that the last action's reply linked, until it is read."""

    @classmethod
    def command(cls, browser: Path, folder: Path) -> tuple[list[str], dict[str, str]]:
        server = node_command("@playwright/mcp", "playwright-mcp")
        return [*server, "--headless", "--isolated", "--executable-path", str(browser)], {}

    async def open(self, url: str) -> None:
        await self._change("browser_navigate", url=url)

    async def observe(self) -> str:
        return self._saw(await self.call("browser_snapshot"))

    async def outcome(self) -> str:
        return self._read_snapshot() if self._snapshot else await super().outcome()

    async def look_for(self, targets: Sequence[Target]) -> None:
        if self._snapshot_is_small():
            self._read_snapshot()
            return
        first_only = {"maxResults": 1} if len(targets) == 1 and "|" not in targets[0].name else {}
        self._saw(await self.call("browser_find", regex=f"/{'|'.join(map(_search_pattern, targets))}/i", **first_only))

    async def act(self, steps: Sequence[tuple[Step, Node]], until: str | None) -> None:
        for is_field, run in itertools.groupby(
            _outlasting_menus(steps), key=lambda pair: _form_field(*pair) is not None
        ):
            if is_field:
                await self._change("browser_fill_form", fields=[_form_field(*pair) for pair in run])
                continue
            for step, node in run:
                await self._step(step, node.ref)
        if until and not (self._snapshot_is_small() and until in self._read_snapshot()):
            await self._change("browser_wait_for", text=until)

    async def read(self, phrase: str) -> str:
        return await self.call("browser_find", text=phrase, maxResults=1)

    async def in_popup(self, *steps: Step) -> None:
        await self._change("browser_tabs", action="select", index=1)
        await self.do(*steps)  # Playwright goes back to the first tab by itself.

    async def _step(self, step: Step, ref: str) -> None:
        match step:
            case Click():
                await self._change("browser_click", target=ref)
            case Fill(text=text):
                await self._change("browser_type", target=ref, text=text, submit=True)
            case Type(text=text):
                await self._change("browser_type", target=ref, text=text, slowly=True)
            case Pick(option=option, search=search, remote=remote):
                await self._change("browser_click", target=ref)
                if search:
                    await self._change("browser_type", target="*:focus", text=option)
                if remote:
                    await self._change("browser_wait_for", text=option)
                await self._change("browser_click", target=f"text={json.dumps(option)} >> visible=true >> nth=-1")

    async def _change(self, tool: str, /, **arguments: object) -> None:
        link = re.search(r"\[Snapshot\]\((.+)\)", await self.call(tool, **arguments))
        self._forget()
        self._snapshot = self.folder / link[1] if link else None

    def _snapshot_is_small(self) -> bool:
        return self._snapshot is not None and self._snapshot.stat().st_size <= SMALL_SNAPSHOT

    def _read_snapshot(self) -> str:
        assert self._snapshot
        text, self._snapshot = self._snapshot.read_text(encoding="utf-8"), None
        self.transcript.append(Exchange(None, {}, text))
        return self._saw(text)


def _search_pattern(target: Target) -> str:
    if target.before:
        return re.escape(target.before)
    unnamed = r"|\[" if "" in target.name.split("|") else ""
    return rf'(?:{target.role}) (?:"\s*(?:{target.name_pattern}):?\s*"{unnamed})'


def _outlasting_menus(steps: Sequence[tuple[Step, Node]]) -> Iterator[tuple[Step, Node]]:
    """A modal menu voids the refs behind it. Going on by role and name saves looking again."""
    picked = False
    for step, node in steps:
        selector = f"role={node.role}[name={json.dumps(node.name, ensure_ascii=False)}]"
        yield step, replace(node, ref=selector) if picked and node.name else node
        picked = picked or (isinstance(step, Pick) and step.modal)


def _form_field(step: Step, node: Node) -> dict[str, str] | None:
    match step:
        case Fill(text=value, submit=False) | Rewrite(text=value):
            kind = "textbox"
        case Select(option=value):
            kind = "combobox"
        case Check():
            kind, value = "radio" if node.role == "radio" else "checkbox", "true"
        case _:
            return None
    return {"target": node.ref, "name": node.name, "type": kind, "value": value}
