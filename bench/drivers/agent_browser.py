"""agent-browser, scripted in two ways, because its batches save calls but answer in far longer JSON."""

import json
import platform
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.client import Failure
from bench.drivers.base import QUOTED_NAME, Driver
from bench.packages import package
from bench.steps import Check, Click, Fill, Node, Pick, Select, Step, Target, Type


@dataclass(frozen=True)
class Command:
    """One command, both as a tool call and as the words that a batch takes."""

    tool: str
    arguments: dict[str, Any]
    words: list[str]


class AgentBrowser(Driver):
    """One call for each command: the fewest tokens."""

    name = "agent-browser"
    task_options = ("--tools", "all")
    node_pattern = re.compile(rf"- (?P<role>\w+)(?: {QUOTED_NAME})?[^\n]*?\bref=(?P<ref>\w+)")

    @classmethod
    def command(cls, browser: Path, folder: Path) -> tuple[list[str], dict[str, str]]:
        # The native program itself, as a global install runs it. The Node shim would add to its start-up.
        machine = "arm64" if platform.machine() in ("arm64", "aarch64") else "x64"
        program = package("agent-browser") / "bin" / f"agent-browser-{platform.system().lower()}-{machine}"
        program.chmod(0o755)
        return [str(program), "mcp"], {
            "AGENT_BROWSER_EXECUTABLE_PATH": str(browser),
            "AGENT_BROWSER_SOCKET_DIR": str(folder),
            "AGENT_BROWSER_DOWNLOAD_PATH": str(folder),
            "AGENT_BROWSER_NO_VERSION_CHECK": "1",
            "AGENT_BROWSER_IDLE_TIMEOUT_MS": "120000",  # Ends the daemon even if this process is killed.
        }

    async def open(self, url: str) -> None:
        await self._run([_command("open", url=url)])

    async def observe(self) -> str:
        return self._saw(await self.call("agent_browser_snapshot"))

    async def look_for(self, targets: Sequence[Target]) -> None:
        if self._view is None:
            await self.observe()
        else:
            await self._run([_wait_for(targets[0].words)])
            await self.outcome()

    async def act(self, steps: Sequence[tuple[Step, Node]], until: str | None) -> None:
        commands = _turn(steps)
        await self._run([*commands, _wait_for(until)] if until else commands, look=not until)

    async def read(self, phrase: str) -> str:
        return await self.call("agent_browser_find", locator="text", value=phrase, action="text")

    async def in_popup(self, *steps: Step) -> None:
        await self._run([Command("tab_switch", {"tab": "t2"}, ["tab", "t2"])])
        nodes = await self.locate(*(step.target for step in steps))
        await self._run(_turn(zip(steps, nodes, strict=True)), look=False)
        await self._run([Command("tab_switch", {"tab": "t1"}, ["tab", "t1"])])

    async def close(self) -> None:
        """Its daemon outlives the server unless it is told to stop."""
        await self.client.call("agent_browser_close", {})

    async def _run(self, commands: Sequence[Command], look: bool = True) -> None:
        self._forget()
        for command in commands:
            await self.call(f"agent_browser_{command.tool}", **command.arguments)


class AgentBrowserBatch(AgentBrowser):
    """One batch for each turn, ending in a snapshot of what changed: the fewest calls."""

    name = "agent-browser-batch"

    _tree: Sequence[str] = ()

    async def _run(self, commands: Sequence[Command], look: bool = True) -> None:
        self._forget()
        batch = [command.words for command in commands] + ([["snapshot", "-i", "--delta"]] if look else [])
        results = json.loads(await self.call("agent_browser_batch", commands=batch, bail=True, omitCommand=True))
        if not results[-1]["success"]:
            raise Failure(results[-1]["error"])
        if look:
            self._apply(results[-1]["result"]["snapshot"])

    def _apply(self, snapshot: dict[str, Any]) -> None:
        if snapshot["kind"] == "full":
            self._tree = snapshot["tree"].split("\n")
        elif change := snapshot.get("treeChange"):
            start = change["startLine"]
            self._tree = [*self._tree[:start], *change["lines"], *self._tree[start + change["deleteCount"] :]]
        self._saw("\n".join(self._tree))


def _command(tool: str, **arguments: str) -> Command:
    return Command(tool, arguments, [tool, *arguments.values()])


def _wait_for(text: str) -> Command:
    return Command("wait_for_text", {"text": text}, ["wait", "--text", text])


def _keys(text: str) -> Command:
    return Command("keyboard_type", {"text": text}, ["keyboard", "type", text])


def _turn(steps: Iterable[tuple[Step, Node]]) -> list[Command]:
    return [command for step, node in steps for command in _commands(step, f"@{node.ref}")]


def _commands(step: Step, ref: str) -> Iterator[Command]:
    match step:
        case Click():
            yield _command("click", selector=ref)
        case Check():
            yield _command("check", selector=ref)
        case Fill(text=text, submit=submit):
            yield _command("fill", selector=ref, text=text)
            if submit:
                yield _command("press", key="Enter")
        case Type(text=text):
            yield _command("click", selector=ref)
            yield _keys(text)
        case Select(option=option):
            yield Command("select", {"selector": ref, "values": [option]}, ["select", ref, option])
        case Pick(option=option, search=search):
            yield _command("click", selector=ref)
            if search:
                yield _keys(option)
                yield _wait_for(option)
            find = {"locator": "role", "value": "option", "action": "click", "name": option}
            yield Command("find", find, ["find", "role", "option", "click", "--name", option])
