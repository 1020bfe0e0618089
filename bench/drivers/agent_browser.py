"""agent-browser, scripted in two ways, because its batches save calls but answer in far longer JSON."""

import json
import platform
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.drivers.base import QUOTED_NAME, Driver
from bench.packages import package
from bench.steps import Check, Click, Fill, Node, Pick, Rewrite, Select, Step, Target, Type


@dataclass(frozen=True)
class Command:
    """One command, both as a tool call and as the words that a batch takes."""

    tool: str
    arguments: dict[str, Any]
    words: list[str]


WAIT_FOR_LOAD = Command("wait_for_load", {"state": "load"}, ["wait", "--load", "load"])
WAIT_FOR_ANIMATION = Command("wait_ms", {"ms": 400}, ["wait", "400"])
"""It clicks where a moving element is now, and has no command that waits for one to stop."""


class AgentBrowser(Driver):
    """One call for each command: the fewest tokens."""

    name = "agent-browser"
    task_options = ("--tools", "all")
    node_pattern = re.compile(rf"- (?P<role>\w+)(?: {QUOTED_NAME})?[^\n]*?\bref=(?P<ref>\w+)")

    _probes = True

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

    async def do(self, *steps: Step, until: str | None = None) -> None:
        match steps:
            case [Click(Target(role="link", name=name))] if self._probes and self._view is None and not until:
                # Asking for one link's text shows that it is there, for a fraction of a snapshot's tokens.
                await self._run([_find("link", name, "text"), _find("link", name, "click"), WAIT_FOR_LOAD])
            case _:
                await super().do(*steps, until=until)

    async def look_for(self, targets: Sequence[Target]) -> None:
        if self._view is not None:
            await self._run([WAIT_FOR_LOAD])
        await self.observe()

    async def act(self, steps: Sequence[tuple[Step, Node]], until: str | None) -> None:
        await self._run([command for step, node in steps for command in _commands(step, f"@{node.ref}")])
        if until:
            await self._ask(_wait_for(until))
        elif _loads_a_page(steps[-1][0]):  # Its actions do not wait for the next page.
            await self._run([WAIT_FOR_LOAD])

    async def read(self, phrase: str) -> str:
        read = Command("read", {"filter": phrase}, ["read", "--filter", phrase])
        if phrase in (text := await self._ask(read)):
            return text
        await self._run([_wait_for(phrase)])  # It was still on the page before.
        return await self._ask(read)

    async def in_popup(self, *steps: Step) -> None:
        await self._run([_switch("t2")])
        await self.do(*steps)
        await self._run([_switch("t1")])

    async def download(self, target: Target) -> None:
        (node,) = await self.locate(target)
        await self._ask(_command("click", selector=f"@{node.ref}"))

    async def close(self) -> None:
        """Its daemon outlives the server unless it is told to stop."""
        await self.client.call("agent_browser_close", {})

    async def _run(self, commands: Sequence[Command]) -> None:
        """Send commands whose replies the script does not need."""
        self._forget()
        for command in commands:
            await self._ask(command)

    async def _ask(self, command: Command) -> str:
        return await self.call(f"agent_browser_{command.tool}", **command.arguments)


class AgentBrowserBatch(AgentBrowser):
    """Commands are held back until a reply is needed, and snapshots show only what changed: the fewest calls."""

    name = "agent-browser-batch"

    _probes = False  # It would take as many calls as a snapshot, and more time.
    _held: Sequence[Command] = ()
    _tree: Sequence[str] = ()

    async def observe(self) -> str:
        other_tab = any(command.tool == "tab_switch" for command in self._held)  # Each tab has its own baseline.
        snapshot = (await self._flush(["snapshot", "-i", "--delta", *(["--full"] if other_tab else [])]))["snapshot"]
        if snapshot["kind"] == "full":
            self._tree = snapshot["tree"].split("\n")
        elif change := snapshot.get("treeChange"):
            start = change["startLine"]
            self._tree = [*self._tree[:start], *change["lines"], *self._tree[start + change["deleteCount"] :]]
        return self._saw("\n".join(self._tree))

    async def read(self, phrase: str) -> str:
        await self._run([_wait_for(phrase)])  # Within a batch, waiting first costs no call.
        return await super().read(phrase)

    async def _run(self, commands: Sequence[Command]) -> None:
        self._forget()
        self._held = [*self._held, *commands]

    async def _ask(self, command: Command) -> str:
        return str((await self._flush(command.words)).get("content", ""))

    async def _flush(self, last: list[str]) -> Any:
        batch, self._held = [*(command.words for command in self._held), last], ()
        reply = await self.call("agent_browser_batch", commands=batch, bail=True, omitCommand=True)
        return json.loads(reply)[-1]["result"]


def _command(tool: str, **arguments: str) -> Command:
    return Command(tool, arguments, [tool, *arguments.values()])


def _wait_for(text: str) -> Command:
    return Command("wait_for_text", {"text": text}, ["wait", "--text", text])


def _wait_for_element(selector: str, state: str) -> Command:
    return Command("wait_for_selector", {"selector": selector, "state": state}, ["wait", selector, "--state", state])


def _keys(text: str) -> Command:
    return Command("keyboard_type", {"text": text}, ["keyboard", "type", text])


def _find(role: str, name: str, action: str) -> Command:
    arguments = {"locator": "role", "value": role, "action": action, "name": name}
    return Command("find", arguments, ["find", "role", role, action, "--name", name])


def _loads_a_page(step: Step) -> bool:
    match step:
        case Click(loads=True) | Click(Target(role="link")) | Fill(submit=True):
            return True
    return False


def _switch(tab: str) -> Command:
    return Command("tab_switch", {"tab": tab}, ["tab", tab])


def _commands(step: Step, ref: str) -> Iterator[Command]:
    match step:
        case Click(moving=moving):
            if moving:
                yield WAIT_FOR_ANIMATION
            yield _command("click", selector=ref)
        case Check():
            yield _command("check", selector=ref)
        case Fill(text=text, submit=submit):
            yield _command("fill", selector=ref, text=text)
            if submit:
                yield _command("press", key="Enter")
        case Rewrite(text=text):  # Its fill does not clear an editor.
            yield _command("click", selector=ref)
            yield _command("press", key="Meta+a" if platform.system() == "Darwin" else "Control+a")
            yield _keys(text)
        case Type(text=text):
            yield _command("click", selector=ref)
            yield _keys(text)
        case Select(option=option):
            yield Command("select", {"selector": ref, "values": [option]}, ["select", ref, option])
        case Pick():
            yield _command("click", selector=ref)
            yield from _choose(step)


def _choose(pick: Pick) -> Iterator[Command]:
    if pick.remote:  # The search box gets the focus a moment after the click.
        yield _wait_for_element("[type=search]:focus", "visible")
    if pick.search:
        yield _keys(pick.option)
    if pick.remote:
        yield _wait_for(pick.option)
    if pick.titled or pick.modal:
        yield WAIT_FOR_ANIMATION
    if pick.titled:
        yield _command("find", locator="title", value=pick.option, action="click")
    else:
        yield _find("option", pick.option, "click")
    if pick.modal:
        yield _wait_for_element("[role=listbox]", "detached")
