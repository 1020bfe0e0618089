"""The tools that a page offers through WebMCP. All that it says of them is a claim, "read-only" included."""

import asyncio
import json
from dataclasses import dataclass
from typing import Any

from surefoot.cdp.connection import Json, ProtocolError
from surefoot.engine.browser import recovery
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features.page_code.runner import ScriptResult, checked_input, require_scripts, run_code, thrown
from surefoot.engine.values.quoting import quote, quote_all
from surefoot.errors import BrowserError, InputError


@dataclass(frozen=True, slots=True)
class PageTool:
    name: str
    description: str
    schema: Json | None


async def list_tools(tab: Tab) -> tuple[PageTool, ...]:
    """The top document's tools."""
    require_scripts(tab)
    async with tab.call() as driver:
        offered = await _offered(driver)
        return tab.scrubbed(
            tuple(PageTool(each["name"], each["description"], each.get("inputSchema")) for each in offered)
        )


async def call_tool(tab: Tab, name: str, input: Any = None) -> ScriptResult:
    if not isinstance(input, dict | None):
        raise InputError("bad_argument", "A page's tool takes a JSON object as input.")
    return await run_code(tab, "page tool", _Invocation(name, checked_input(input or {})))


async def _offered(driver: Driver) -> list[Json]:
    """Switching the domain on announces every tool that there is, so no list has to be kept up to date."""
    await driver.document()
    tools: list[Json] = []
    driver.channel.send("WebMCP.disable")
    unsubscribe = driver.channel.on("WebMCP.toolsAdded", lambda event: tools.extend(event["tools"]))
    try:
        await driver.race(driver.channel.send("WebMCP.enable"))
    except ProtocolError as error:
        raise BrowserError("unsupported", "This browser has no WebMCP. Use a newer one, or a script.") from error
    finally:
        unsubscribe()
    return list({tool["name"]: tool for tool in tools if tool["frameId"] == driver.main.id}.values())


class _Invocation:
    def __init__(self, name: str, input: Json) -> None:
        self.subject = name
        self._input = input
        self._tool: Json = {}
        self._id: str | None = None

    async def prepare(self, driver: Driver) -> None:
        tools = {tool["name"]: tool for tool in await _offered(driver)}
        if self.subject not in tools:
            others = f"It offers {quote_all(list(tools))}." if tools else "It offers none."
            raise InputError("unknown_page_tool", f"The page has no tool {quote(self.subject, 60)}. {others}")
        self._tool = tools[self.subject]

    async def run(self, driver: Driver) -> str:
        channel, document = driver.channel, driver.main.document
        answers: dict[str, Json] = {}

        def on_answer(event: Json) -> None:
            answers[event["invocationId"]] = event
            driver.notify()

        # Newer browsers give each registration an id, which a tool that took over the name does not share.
        which = {"toolId": self._tool["toolId"]} if "toolId" in self._tool else {"toolName": self.subject}
        unsubscribe = channel.on("WebMCP.toolResponded", on_answer)
        try:
            invoking = channel.send("WebMCP.invokeTool", frameId=self._tool["frameId"], input=self._input, **which)
            self._id = invocation = (await driver.race(invoking))["invocationId"]
            while invocation not in answers and driver.main.document is document:
                await driver.changed()
            if invocation not in answers:
                await driver.document()  # A form's tool is answered by the page that it leads to.
                await asyncio.wait([channel.send("Runtime.evaluate", expression="0")])
        finally:
            unsubscribe()
        answer = answers.get(invocation)
        if answer is None:
            raise BrowserError("navigated", "The page navigated before it returned.")
        if answer["status"] != "Completed":
            raise thrown(answer.get("exception") or {"value": answer.get("errorText") or answer["status"]})
        return json.dumps(answer.get("output"), ensure_ascii=False, separators=(",", ":"))

    async def stop(self, tab: Tab) -> None:
        if self._id:
            tab.driver.channel.send("WebMCP.cancelInvocation", invocationId=self._id)
        await recovery.unstick(tab.driver)
